"""Inputs that once ended in a traceback, a hang or a false message."""

import io
import json
import sys
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import tomli_w

import wildlab
from game_core import InputError, load_game
from tests.beginners import balance, compare
from tests.verbs.test_runs import contents
from wildlab.agents.lineup import line_up
from wildlab.output.frames import workbook
from wildlab.runner.chunks import Chunk, Totals
from wildlab.runner.games import played
from wildlab.stats.jackknife import by_block
from wildlab.stats.tally import Measure
from wildlab.storage.chunks import read_chunk

REPLAY = Path(__file__).parents[1] / "fixtures" / "replays-v1" / "biowild.json"
GAMES = ["biowild", "dei", "fateforge"]
pytestmark = pytest.mark.filterwarnings("ignore:.*holds this run")


def problems(call, *args, **options):
    with pytest.raises(InputError) as caught:
        call(*args, **options)
    return caught.value.problems


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a" + ".a" * 40_000 + " = 1", "line 1 has a name that is nested past the limit of 16"),
        ("\n[" + "'a b' . " * 2000 + "a]", "line 2 has a name that is nested past the limit of 16"),
        ("a = { " + '"a\\"".' * 2000 + "a = 1 }", "line 1 has a name that is nested past the limit of 16"),
        ("a = " + "[" * 17 + "]" * 17, "'a': it is nested past the limit of 16"),
        ("a = " + "[" * 5000 + "]" * 5000, "too deeply nested"),
        ("a = 0x" + "f" * 5000, "'a': a number is past the limit of 64 bits"),
        ("format = [0b" + "1" * 20_000 + "]", "'format': a number is past the limit of 64 bits"),
    ],
    ids=lambda value: value[:12],
)
def test_toml_past_a_limit_is_refused(game, text, cause, tmp_path):
    (tmp_path / "settings.toml").write_text(text)
    (problem,) = problems(load_game(game).setup, content=tmp_path)
    assert problem.startswith(str(tmp_path / "settings.toml")) and cause in problem


def test_a_value_too_large_to_print_is_refused_all_the_same():
    assert (
        "hands cannot be a value too large to show" in problems(wildlab.check, "biowild", hands=16**5000)[0]
    )


@pytest.mark.parametrize("game", GAMES[1:])
def test_one_fault_in_a_file_or_an_entry_brings_no_other(game, tmp_path):
    def faults(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        found = problems(load_game(game).setup, content=tmp_path)
        (tmp_path / name).unlink()
        return found

    for name, text in load_game(game).setup().content_files().items():
        assert len(found := faults(name, text + '\nname = "unclosed\n')) == 1, found
        table = tomllib.loads(text)
        for entries in (value for value in table.values() if isinstance(value, list)):
            for entry in entries[:: max(len(entries) // 4, 1)]:
                entry["misspelt"] = 1
                assert len(found := faults(name, tomli_w.dumps(table))) == 1, found
                del entry["misspelt"]


def looping_faction(folder, gain):
    """A card takes an action for each Resource held, and each action sets off 30 abilities."""
    ability = "after place: " + ", ".join([f"must gain {gain}"] * 8)
    card = "must gain 30 technology, must gain 30 technology, then must place at leader per resource"
    faction = {
        "name": "Loop",
        "skills": [{"name": "Hoard", "abilities": ["no pad limit", "after place: must lose scrapper here"]}]
        + [{"name": f"s{n}", "abilities": [ability] * 3} for n in range(10)],
        "cards": [{"name": "Go", "effects": card, "copies": 6}],
    }
    (folder / "pack-factions.toml").write_text(tomli_w.dumps({"partial": True, "faction": [faction]}))
    return load_game("dei").setup(content=folder, factions="Loop")


def test_a_dei_game_with_too_many_events_to_tell_is_simulated_and_its_replay_refused(tmp_path):
    setup = looping_faction(tmp_path, "1 supply")
    wildlab.simulate(setup, games=2, out=tmp_path / "run")
    with pytest.raises(InputError, match="the limit for a game that is told is 8,192"):
        wildlab.replay(tmp_path / "run", 0)


@pytest.mark.parametrize("agents", ["heuristic", ["heuristic", lambda turn: turn.masks.argmax(axis=1)]])
def test_dei_points_too_large_to_square_are_refused(tmp_path, agents):
    ability = "after move: " + ", ".join(["must gain 30 supplies per resource"] * 8)
    card = "must gain 30 technology, must gain 30 technology per resource, then must move per resource"
    faction = {
        "name": "Loop",
        "skills": [{"name": "Hoard", "abilities": ["no pad limit", "leader ignores majority"]}]
        + [{"name": f"s{n}", "abilities": [ability] * 3} for n in range(11)],
        "cards": [{"name": "Go", "effects": card + ", must activate Simon" * 5, "copies": 6}],
    }
    drone = {"name": "Simon", "effects": "must move per resource"}
    for name, table in {"pack-factions": {"faction": [faction]}, "drones": {"drone": [drone]}}.items():
        (tmp_path / f"{name}.toml").write_text(tomli_w.dumps({"partial": True} | table))
    setup = load_game("dei").setup(content=tmp_path, factions="Loop")
    with pytest.raises(InputError, match="the points of one deal passed the limit of 2,000,000,000"):
        wildlab.simulate(setup, games=6, agents=agents)


def test_squares_that_add_up_past_64_bits_are_exact_and_are_stored(tmp_path):
    setup, out = looping_faction(tmp_path, "30 supplies per resource"), tmp_path / "run"
    result = wildlab.simulate(setup, games=1200, out=out, threads=2)
    chunk = played(Chunk(*line_up(setup, "heuristic"), 0, 0, 1200))
    stored = Totals(read_chunk(out, "games-00000000")[0].sums).of(Measure.PLAYER)
    for name, values in {"points": chunk.points, "margin": chunk.margins()}.items():
        assert stored[f"{name}_squared"] == sum(value**2 for value in values[:, 0].tolist()) > 2**63
    assert result.to_dict() == wildlab.simulate(setup, games=1200, threads=1).to_dict()


def test_the_labs_sums_by_block_are_exact_past_64_bits():
    assert by_block(np.full(1000, 4 * 10**18), 0, 2).sum() == 4 * 10**21


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda table: table["steps"][0].update(action=5), "'steps.0.action': the first step is the set-up"),
        (
            lambda table: table["content"].update({"deck.csv": "\ud800"}),
            "deck.csv: line 1 is not valid utf-8",
        ),
    ],
)
def test_an_edited_replay_is_refused_with_the_place(run_cli, edit, cause):
    edit(table := json.loads(REPLAY.read_bytes()))
    Path("game.json").write_text(json.dumps(table))
    run = run_cli("replay", "game.json", "--out", "x.html")
    assert run.code == 2 and "game.json" in run.err and cause in run.err


def test_a_name_that_xml_bars_leaves_a_workbook_that_opens():
    setup = load_game("biowild").setup(deck="six")
    setup = setup.with_card(setup.deck[0].name, name="Odd\ufffe\uffff")
    book = openpyxl.load_workbook(
        io.BytesIO(balance(setup, games=20, skip="stronger,rulings").files()["tables.xlsx"])
    )
    assert "Odd\\ufffe\\uffff" in [cell.value for line in book["items"] for cell in line]


@pytest.mark.parametrize("game", GAMES)
def test_stray_files_in_a_run_are_ignored(game, tmp_path):
    def litter(*folders):
        for folder in folders:
            for name in ("Thumbs.db", ".DS_Store", "desktop.ini", "._games-00000000.parquet"):
                (folder / name).write_bytes(b"\xd0\xcf\x11\xe0\xff")

    def run():
        return wildlab.sweep(game, {"agents": ["random", "heuristic"]}, games=4, out=tmp_path)

    litter(tmp_path)
    frame, story = run(), wildlab.replay(tmp_path, 1).text()
    litter(tmp_path / "content", tmp_path / "chunks", tmp_path / "games")
    (tmp_path / "content" / "old").mkdir()
    for stray in ("chunks/point000-00000000 - Copy.json.gz", "games/Copy of point000-00000000.parquet"):
        (tmp_path / stray).touch()
    before = contents(tmp_path)
    assert (
        wildlab.replay(tmp_path, 1).text() == story and sum(map(len, wildlab.open_run(tmp_path).rows())) == 8
    )
    assert run().equals(frame) and contents(tmp_path) == before


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One of each type, with a name that no old encoding has."""
    folder, setup = tmp_path_factory.mktemp("results"), load_game("biowild").setup(deck="four")
    edited = setup.with_card(setup.deck[0].name, name="龍")
    agents, config = {"龍": "random", "b": "heuristic"}, {"width": 8, "batch": 256}
    return [
        wildlab.simulate(edited, games=8, agents=agents, out=folder / "run"),
        wildlab.tournament(edited, agents=agents, games=8),
        balance(edited, games=20, skip="stronger,rulings"),
        compare("biowild", setup, edited, games=8),
        wildlab.tune(edited, agents="heuristic", games=20, budget=200),
        wildlab.train(edited, steps=100, games=8, config=config, out=folder / "龍"),
        wildlab.exploit(edited, "random", method="exact"),
        wildlab.replay(folder / "run", 0, agents=agents),
        wildlab.open_run(folder / "run"),
        edited,
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_every_result_prints_in_an_old_encoding(results, encoding, monkeypatch):
    page = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", page)
    print(*results, sep="\n", flush=True)
    text = page.buffer.getvalue().decode(encoding)
    assert "\\u9f8d" in text and "Win rate" in text and "\\u2500" not in text


@pytest.mark.parametrize(
    ("game", "setting"), [("dei", 'factions = "nobody"'), ("dei", 'map = "x"'), ("fateforge", 'scene = "x"')]
)
def test_a_setting_that_the_content_lacks_is_put_down_to_its_file_only_if_it_is_there(
    game, setting, tmp_path
):
    file, (name, value) = tmp_path / "settings.toml", *tomllib.loads(setting).items()
    file.write_text(setting)
    (problem,) = problems(load_game(game).setup, content=tmp_path)
    file.write_text("seats = 2")
    assert [problem] == [
        f"{file}: {p}" for p in problems(load_game(game).setup, content=tmp_path, **{name: value})
    ]


def test_a_list_of_a_thousand_names_is_one_fault_in_dei():
    (problem,) = problems(load_game("dei").setup, factions=",".join(map(str, range(1000))))
    assert "it lists 1,000 names, and the limit is 256" in problem


@pytest.mark.parametrize(
    ("steps", "cause"),
    [([[]] * 100_001, "the limit is 100,000"), ([[0] * 2**22], "limit of 4,000,000 values")],
    ids=["steps", "values"],
)
def test_a_replay_past_a_limit_is_refused(steps, cause, tmp_path):
    (tmp_path / "game.json").write_text(json.dumps({"steps": steps}))
    assert cause in problems(wildlab.replay, tmp_path / "game.json")[0]


def test_a_workbook_is_held_to_its_limits_whatever_its_parts_are_called(tmp_path):
    def refusal(edit):
        with zipfile.ZipFile(io.BytesIO(workbook({"Cards": pd.DataFrame({"name": ["Owl"]})}))) as book:
            edit(parts := {name: book.read(name).decode() for name in book.namelist()})
        with zipfile.ZipFile(tmp_path / "deck.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
            for name, text in parts.items():
                book.writestr(name, text)
        return problems(wildlab.check, "biowild", deck=tmp_path / "deck.xlsx")[0]

    def as_picture(parts, links="xl/_rels/workbook.xml.rels"):
        parts["xl/media/1.png"] = parts.pop("xl/worksheets/sheet1.xml")
        parts[links] = parts[links].replace("worksheets/sheet1.xml", "media/1.png")

    def many(parts, name="xl/workbook.xml"):
        parts[name] = parts[name].replace("</sheets>", '<sheet name="x"/>' * 1000 + "</sheets>")

    assert "damaged" in refusal(as_picture) and "1,001 sheets, and the limit is 1,000" in refusal(many)


@pytest.mark.parametrize("name", ["content/settings.toml", "content/deck.csv"])
def test_a_sweeps_damaged_or_missing_content_is_named_in_its_own_folder(name, tmp_path):
    wildlab.sweep("biowild", {"hands": [1, 2]}, deck="six", games=2, out=tmp_path)
    for damage in (lambda file: file.write_bytes(b"\0x"), Path.unlink):
        damage(tmp_path / name)
        assert problems(wildlab.replay, tmp_path, 0)[0].startswith(str(tmp_path / name))


@pytest.mark.parametrize(
    "command", ["replay {}", "compare biowild {} six", "simulate biowild --agents policy:{}"]
)
def test_a_path_that_the_system_refuses_is_an_error_with_its_cause(run_cli, command):
    run = run_cli(*command.format("x" * 300).split())
    assert run.code == 2 and "xxx" in run.err and "too long" in run.err


@pytest.mark.parametrize(
    ("game", "name", "clean", "typed"),
    [
        ("dei", "pack-factions.toml", 'figure = "Kar\'Ra"', 'figure = "Kar’Ra"'),
        ("dei", "advantages.toml", 'colour = "red"', 'colour = "\uff52\uff45\uff44"'),
        ("dei", "drones.toml", '"reported"', '"Reported."'),
        ("fateforge", "spells.toml", '"imperial"', '"Imperial."'),
    ],
)
def test_typeset_words_read_as_plain_ones(game, name, clean, typed, tmp_path):
    options = {"factions": "Psionics"} if game == "dei" else {}
    setup = load_game(game).setup(**options)
    text = setup.content_files()[name]
    assert clean in text
    (tmp_path / name).write_text(text.replace(clean, typed), "utf-8")
    assert load_game(game).setup(content=tmp_path, **options).packed_content() == setup.packed_content()


def test_an_agents_file_may_end_in_capitals(tmp_path):
    (tmp_path / "MINE.PY").write_text("def bot(turn): return turn.masks.argmax(axis=1)")
    assert wildlab.simulate("biowild", games=2, agents=[f"{tmp_path}/MINE.PY:bot"]).games == 2


def test_a_row_that_lost_a_cell_is_one_fault(tmp_path):
    lines = load_game("biowild").setup().files()["deck.csv"].split("\n")
    lines[1] = lines[1].replace(",4,", ",", 1)
    (tmp_path / "deck.csv").write_text("\n".join(lines))
    (problem,) = problems(wildlab.check, "biowild", content=tmp_path)
    assert "row 2: the row has 11 cells and the header 12" in problem


def test_a_misspelt_dei_region_is_a_fault_only_where_it_is_named(tmp_path):
    text = load_game("dei").setup().files()["maps.toml"]
    (tmp_path / "maps.toml").write_text(text.replace('name = "Square"', 'name = "Sqare"'), "utf-8")
    assert all("unknown Region 'Square'" in p for p in problems(wildlab.check, "dei", content=tmp_path))


def test_play_asks_again_after_bytes_that_are_no_text(run_cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\xe9\nquit\n"), "utf-8"))
    run = run_cli("play", "biowild", "--deck", "six", "--seed", 1)
    assert run.code == 0 and "\ufffd" in run.out
