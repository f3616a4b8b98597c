"""Replays: of any run's games, as text and as a page, and their files."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import wildlab
from game_core import InputError, load_game
from tests import beginners
from tests.core.test_pictures import words
from tests.core.toy_games import DARE
from wildlab import replay

FIXTURES = Path(__file__).parents[1] / "fixtures"
MARKUP = "</script><b id=x>&amp;"


def assert_as_played(folder, row, **options):
    found = replay(folder, row["game"], **options)
    *_, last = found.positions()
    points = [last.points[(player + row["rotation"]) % len(found.players)] for player in (0, 1)]
    assert last.state.finished and len(found.steps) - 1 == row["decisions"]
    assert points == [row["points_0"], row["points_1"]]
    assert not [note for note in found.notes if "changed" in note]
    return found


def rows(folder):
    return pd.read_parquet(Path(folder, "games")).to_dict("records")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replays") / "run"
    wildlab.simulate("biowild", games=20, agents="heuristic,random", seed=5, out=folder)
    return folder


@pytest.mark.parametrize(
    ("game", "agents", "options"),
    [
        ("biowild", "random", {"hands": 2}),
        ("biowild", "mcts:5,ppo", {}),
        ("dei", "heuristic,automa:fauns", {"difficulty": "hard"}),
        ("dei", "random,heuristic,random", {"modules": "all", "factions": "random"}),
        ("fateforge", "heuristic", {}),
    ],
)
def test_any_game_of_a_run_replays_as_it_was_played_and_from_its_file(tmp_path, game, agents, options):
    wildlab.simulate(game, games=6, agents=agents, seed=7, out=tmp_path / "run", **options)
    for row in rows(tmp_path / "run")[3::2]:
        found = assert_as_played(tmp_path / "run", row)
    again = replay(found.save(tmp_path / "game.json"))
    assert again.diverges is None and again.text() == found.text() and "Stand-ins in use" in again.text()


def test_a_sweeps_point_and_a_comparisons_version_can_be_picked(tmp_path):
    grid = {"hands": [1, 2], "agents": ["random", "heuristic,random"]}
    wildlab.sweep("biowild", grid, games=2, out=tmp_path / "sweep")
    for row in rows(tmp_path / "sweep"):
        assert_as_played(tmp_path / "sweep", row, at={name: row[name] for name in grid})
    assert "The run has 4 games of this number" in replay(tmp_path / "sweep", 0).text()
    with pytest.raises(InputError, match="hands"):
        replay(tmp_path / "sweep", 0, at={"hands": 3})

    before = load_game("biowild").setup()
    after = before.with_card("Ash Raven", attack_a=30, attack_b=30)
    beginners.compare(before, after, games=100, out=tmp_path / "both")
    for row in rows(tmp_path / "both")[1::50]:
        assert_as_played(tmp_path / "both", row, at={"version": row["version"]})


def test_a_sweep_of_seats_and_automas_replays_at_each_point(tmp_path):
    grid = {"agents": ["random,automa:fauns", "random,random,automa:chrono"]}
    wildlab.sweep("dei", grid, games=2, out=tmp_path / "sweep")
    for row in rows(tmp_path / "sweep")[1::2]:
        assert_as_played(tmp_path / "sweep", row, at={"agents": row["agents"]})


def test_the_games_of_balance_and_tune_replay(tmp_path):
    skip = "removals,abilities,restrictions,luck,stronger,rulings"
    beginners.balance("biowild", games=200, skip=skip, out=tmp_path / "lab")
    assert_as_played(tmp_path / "lab", rows(tmp_path / "lab")[7])
    beginners.tune("biowild", deck="six", budget=20_000, games=500, second="random", out=tmp_path / "tuned")
    kept = rows(tmp_path / "tuned")
    for row in (kept[3], kept[-1]):
        assert_as_played(tmp_path / "tuned", row, at={"version": row["version"]})


def test_a_game_that_no_longer_goes_as_the_run_had_it_says_so(run):
    assert "This is not the game as the run played it" in replay(run, 3, agents="random,heuristic").text()


def test_a_row_from_a_damaged_chunk_is_not_replayed(run, tmp_path):
    folder = shutil.copytree(run, tmp_path / "run")
    (file,) = (folder / "games").glob("*.parquet")
    table = pd.read_parquet(file)
    table.assign(points_0=table["points_0"] + 1).to_parquet(file)
    with pytest.raises(InputError, match="damaged"):
        replay(folder, 0)


@pytest.mark.parametrize(
    ("automa", "clause"),
    [("fauns", "the rightmost card that it can pay for"), ("chrono", "in the most needed Market")],
)
def test_the_story_says_which_clause_an_automa_followed(tmp_path, automa, clause):
    wildlab.simulate("dei", games=1, agents=f"heuristic,automa:{automa}", out=tmp_path / "run")
    assert clause in replay(tmp_path / "run", 0).text()


def test_a_seats_story_has_nothing_that_it_did_not_see(run):
    found = replay(run, 0)
    secret = next(step for step in found.steps if step.seat == 1).told[0][0]
    for show in (found.text, found.html):
        assert secret in show() and secret in show(1)
        assert secret not in show(0) and "Seat 1 chooses" not in show(0)


@pytest.mark.parametrize("file", sorted((FIXTURES / "replays-v1").iterdir()), ids=lambda file: file.stem)
def test_files_of_format_1_open_and_follow_their_course(file):
    found, stored = replay(file), json.loads(file.read_text())
    corrected = file.stem == "fateforge"  # A pet is now asked before it blocks.
    assert (found.diverges is not None) == corrected and len(found.steps) == len(stored["steps"]) > 10
    assert stored["result"] in found.text() and found.draw().svg() != found.draw(0).svg()


def edited(run, tmp_path, edit):
    stored = json.loads(replay(run, 0).to_json())
    edit(stored)
    (tmp_path / "edited.json").write_text(json.dumps(stored))
    return tmp_path / "edited.json"


def with_kinship(stored):
    """Another setting stands for a changed rule."""
    stored["content"]["settings.toml"] += 'domain_mode = "kinship"\n'


def test_where_the_rules_have_changed_its_course_it_says_so_and_keeps_the_story(run, tmp_path):
    then, now = replay(run, 0), replay(edited(run, tmp_path, with_kinship))
    assert now.diverges >= 18 and f"course at choice {now.diverges}, by seat" in now.notes[0]
    assert now.steps == then.steps and then.result in now.text()
    assert len(list(now.positions())) == now.diverges

    illegal = replay(edited(run, tmp_path, lambda stored: stored["steps"][4].update(action=93)))
    assert illegal.diverges == 4 and "no longer legal" in illegal.notes[0]
    assert "at the set-up" in replay(edited(run, tmp_path, lambda stored: stored.update(seed=6))).html()


def test_a_change_of_course_gives_no_secret_away(run, tmp_path):
    last = replay(run, 0).steps[18]  # Seat 1 lays its last card, face down.
    other_stance = edited(run, tmp_path, lambda stored: stored["steps"][18].update(action=last.action ^ 1))
    found = replay(other_stance)
    assert f"Then: {last.told[0][0]}" in found.text(1) and "at choice 18" in found.text(0)
    assert "Seat 1 places" not in found.text(0) + found.html(0) + "".join(found.notes)


def test_the_result_comes_from_the_choices(run, tmp_path):
    assert not replay(edited(run, tmp_path, lambda stored: stored.update(steps=stored["steps"][:20]))).result
    assert (
        replay(edited(run, tmp_path, lambda stored: stored.update(result="?"))).result
        == replay(run, 0).result
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "format"),
        ({"game": "chess"}, "chess"),
        ({"seed": -1}, "seed"),
        ({"steps": []}, "steps"),
        ({"players": ["a"], "automas": [None, None]}, "do not fit"),
        ({"content": {"../deck.csv": ""}}, "content"),
        ({"content": {"deck.csv": "name\nWolf"}}, "its content"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(run, tmp_path, change, cause):
    with pytest.raises(InputError, match=rf"edited\.json.*{cause}"):
        replay(edited(run, tmp_path, lambda stored: stored.update(change)))


def test_the_verb_prints_the_story_or_writes_files(run_cli, run):
    story = replay(run, 3).text() + "\n"
    assert run_cli("replay", run, 3).out == run_cli("replay", "biowild", run, 3).out == story
    assert run_cli("replay", run, 3, "--out", "a.json", "--out", "a.html", "--out", "a.txt").code == 0
    assert run_cli("replay", "a.json").out == Path("a.txt").read_text("utf-8") == story
    assert run_cli("replay", "a.json", "--json").out == Path("a.json").read_text()
    for arguments, cause in [
        ([run], "Give the number"),
        ([run, 20], "has no game 20"),
        ([run, "x"], "a game's number"),
        ([".", 0], "not a run's folder"),
        (["a.txt"], "no replay file"),
        ([run / "summary.json"], "no replay file"),
        (["dei", "a.json"], "is of BioWild"),
        (["a.json", "--seat", 2], "seat"),
        (["a.json", "--seat", 0, "--json"], "holds the whole game"),
        (["a.json", "--seat", 0, "--out", "b.json"], "holds the whole game"),
        (["a.json", "--out", "a.pdf"], "must end in"),
        ([run, 4, "--out", "a.html"], "a.html"),
    ]:
        refused = run_cli("replay", *arguments)
        assert refused.code == 2 and cause in refused.err, arguments


def board(page):
    return page.locator("#board svg text").all_text_contents()


def test_the_page_steps_through_the_game_by_button_key_and_slider(browse, run, tmp_path):
    found = replay(run, 0)
    page, last = browse(found.save(tmp_path / "game.html")), len(found.steps) - 1
    for move, step in [
        (lambda: page.click("#back"), 0),
        (lambda: page.click("#next"), 1),
        (lambda: page.keyboard.press("End"), last),
        (lambda: page.keyboard.press("ArrowLeft"), last - 1),
        (lambda: page.fill("#step", "20"), 20),
        (lambda: page.click("#story li >> nth=19"), 19),
    ]:
        move()
        assert page.inner_text("#place") == f"Step {step} of {last}"
        assert board(page) == words(found.draw(step))
        assert page.locator("#story li:visible").count() == step + 1
    assert "Stand-ins in use" in page.inner_text("header") and page.locator("#stale").is_hidden()


def test_the_page_of_a_changed_game_says_where_its_boards_end(browse, run, tmp_path):
    page = browse(replay(edited(run, tmp_path, with_kinship)).save(tmp_path / "game.html"))
    page.click("#last")
    assert page.locator("#stale").is_visible() and "changed its course" in page.inner_text("header")


def test_names_stay_text_on_the_page(browse, tmp_path):
    setup = load_game("biowild").setup().with_card("Ash Raven", name=MARKUP)
    wildlab.simulate(setup, games=1, out=tmp_path / "run")
    page = browse(replay(tmp_path / "run", 0).save(tmp_path / "game.html"))
    page.click("#last")
    assert MARKUP in page.inner_text("#story") and any(text.startswith("</script>") for text in board(page))
    assert page.locator("#x").count() == 0


def test_a_game_without_content_files_replays_with_its_settings(tmp_path):
    wildlab.simulate(DARE, games=3, seats=3, agents="random", out=tmp_path / "run")
    found = assert_as_played(tmp_path / "run", rows(tmp_path / "run")[2])
    assert replay(found.save(tmp_path / "game.json")).setup.seats == 3
