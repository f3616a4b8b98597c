"""The encoding of a user's text files is detected, or named with `encoding`."""

import chardet
import gymnasium
import pytest
import typer

import wildlab
from biowild_env import aec_env
from tests import beginners
from tests.biowild.content.decks import as_csv, edited, save
from wildlab import InputError, load_game
from wildlab.cli import app

load = load_game("biowild").setup
WOLF = "Серый волк"


def deck_in(folder, encoding, names=(WOLF,)):
    rows = edited(*((row, "name", name) for row, name in enumerate(names, 2)))
    return save(folder, as_csv(rows, ";").encode(encoding), f"{encoding}.csv")


@pytest.mark.parametrize("names", [["Épervier doré", "Grüne Möwe", "Ñandú", "Devil’s Ray"], ["Möwe"]])
def test_western_windows_text_is_detected_and_noted(tmp_path, names):
    setup = load(deck=deck_in(tmp_path, "cp1252", names))
    (note,) = setup.notes
    assert [card.name for card in setup.deck[: len(names)]] == names
    assert "read as cp1252" in note and "--encoding" in note


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_read_with_no_note_whether_or_not_it_is_named(tmp_path, encoding):
    for named in (None, encoding, encoding.removesuffix("-sig")):
        setup = load(deck=deck_in(tmp_path, encoding), encoding=named)
        assert (setup.deck[0].name, setup.notes) == (WOLF, [])


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("mac_roman", ["Épervier doré", "Grüne Möwe", "Ñandú"]),
        ("cp850", ["Épervier doré", "Grüne Möwe", "Ñandú"]),
        ("cp1250", ["Żółw błotny", "Wąż", "Łoś"]),
        ("cp1251", ["Серый волк", "Ёж", "Орёл"]),
        ("cp1251", ["Медведь"]),
        ("cp949", ["늑대", "독수리", "거북이"]),
        ("cp932", ["はやぶさ", "オオカミ", "海の竜"]),
    ],
)
def test_names_survive_an_older_encoding_that_is_named_and_a_guess_is_noted(tmp_path, encoding, names):
    path = deck_in(tmp_path, encoding, names)
    setup, same = load(deck=path, encoding=encoding), load(deck=deck_in(tmp_path, "utf-8", names))
    assert ([card.name for card in setup.deck[: len(names)]], setup.notes) == (names, [])
    assert (setup.digest, setup.settings) == (same.digest, same.settings)
    assert "is not UTF-8 and was read as" in load(deck=path).notes[0]


@pytest.mark.parametrize("game", ["biowild", "dei", "fateforge"])
@pytest.mark.parametrize("name", ["klingon", "base64", "", 8])
def test_an_unknown_encoding_is_refused_even_with_no_file(game, name):
    with pytest.raises(InputError, match=f"unknown encoding '{name}'. Give a name such as utf-8") as caught:
        load_game(game).setup(encoding=name)
    assert len(caught.value.problems) == 1


@pytest.mark.parametrize(
    ("saved", "named", "cause"),
    [
        ("cp1251", "utf-8", "line 2 is not valid utf-8, .* Name that with --encoding"),
        ("utf-16", "latin-1", "this is not a text file, or not one in latin-1"),
    ],
)
def test_an_encoding_that_does_not_fit_is_refused(tmp_path, saved, named, cause):
    with pytest.raises(InputError, match=f"{saved}.csv: {cause}"):
        load(deck=deck_in(tmp_path, saved), encoding=named)


def test_a_named_encoding_overrules_the_detector(tmp_path):
    # These two bytes of cp1251 are also a letter of UTF-8.
    path = deck_in(tmp_path, "cp1251", ["Дё"])
    assert load(deck=path).deck[0].name != "Дё"
    assert load(deck=path, encoding="cp1251").deck[0].name == "Дё"


@pytest.mark.parametrize(("game", "file"), [("dei", "drones.toml"), ("fateforge", "pets.toml")])
def test_it_holds_for_every_games_content_folder(tmp_path, game, file):
    text = f"# {WOLF}\n{load_game(game).setup().files()[file]}"
    save(tmp_path, text.encode("cp1251"), file)
    setup = load_game(game).setup(content=tmp_path, encoding="cp1251")
    assert (setup.files()[file], list(setup.notes)) == (text, [])


def test_verbs_and_environments_take_it(tmp_path):
    options = {"deck": deck_in(tmp_path, "cp1251"), "encoding": "cp1251"}
    assert wildlab.check("biowild", **options)["name"][0] == WOLF
    assert aec_env(**options).setup.deck[0].name == WOLF
    assert gymnasium.make("biowild_env:BioWild-v0", **options).unwrapped.setup.deck[0].name == WOLF
    compared = beginners.compare(load(), options["deck"], encoding="cp1251", games=20, threads=1)
    assert WOLF in str(compared.to_dict())


def test_every_command_that_takes_content_takes_it(run_cli, tmp_path):
    commands = typer.main.get_command(app).commands.values()
    flags = [{flag for option in command.params for flag in option.opts} for command in commands]
    assert all(("--content" in taken) == ("--encoding" in taken) for taken in flags)
    assert (
        WOLF in run_cli("check", "biowild", "--deck", deck_in(tmp_path, "cp1251"), "--encoding", "cp1251").out
    )
    run = run_cli("simulate", "biowild", "--encoding", "klingon")
    assert run.code == 2 and "unknown encoding 'klingon'" in run.err


def test_what_wildlab_stored_is_not_guessed_at(tmp_path, monkeypatch):
    deck = deck_in(tmp_path, "cp1251")
    wildlab.simulate("biowild", deck=deck, encoding="cp1251", games=2, threads=1, out=tmp_path / "run")
    monkeypatch.delattr(chardet, "detect")
    saved = wildlab.replay(tmp_path / "run", 0).save(tmp_path / "game.json")
    assert wildlab.replay(saved).setup.deck[0].name == WOLF
