"""Rows that a user comments out, and names that only look so."""

import pytest

import wildlab
from biowild_env.content.deck import deck_csv
from biowild_env.setup import load
from tests.biowild.content.decks import clean_deck, edited, read, sample_rows

ODD_NAMES = ["// Vole", "# Wren", "'// Newt", "#AA5500"]


def after(first_cells, rows):
    return [[cell, *row] for cell, row in zip(["Frame", *first_cells], rows, strict=True)]


@pytest.mark.parametrize("name", ["# Vole", "#Vole", "// Vole", " //Vole", "#Bee"])
@pytest.mark.parametrize("first_column", [True, False])
def test_a_commented_name_is_skipped_with_a_note(tmp_path, name, first_column):
    rows = [*sample_rows(), [name, *sample_rows()[1][1:]]]
    deck, notes = read(tmp_path, rows if first_column else after(["red"] * 19, rows))
    assert deck == clean_deck()
    assert f"commented out, and not read: 20 ('{name.strip()}')" in notes[-1]


@pytest.mark.parametrize("cells", [["#AA5500", "#fff", ""] * 6, ["#bird", "#fish"] * 9])
def test_colours_and_tags_in_the_first_column_are_no_comments(tmp_path, cells):
    assert read(tmp_path, after(cells, sample_rows()))[0] == clean_deck()


def test_a_mark_before_a_colour_is_a_comment(tmp_path):
    cells = ["# #AA5500", "//#AA5500", *["#AA5500"] * 16]
    assert read(tmp_path, after(cells, sample_rows()))[0] == clean_deck()[2:]


def test_an_apostrophe_makes_it_a_name(tmp_path):
    deck, notes = read(tmp_path, edited((2, "name", "'// Vole"), (3, "name", "'# Wren")))
    assert ([card.name for card in deck[:2]], notes) == (["// Vole", "# Wren"], [])


def test_an_exported_card_can_be_commented_out(tmp_path):
    header, first, second, *rest = deck_csv(clean_deck()).splitlines()
    assert read(tmp_path, "\n".join([header, f"// {first}", f"# {second}", *rest]))[0] == clean_deck()[2:]


@pytest.mark.parametrize("verb", ["simulate", "sweep", "compare"])
def test_a_stored_deck_opens_whole_whatever_its_names(tmp_path, verb):
    cards = load(deck="six").cards()
    cards.loc[:3, "name"] = ODD_NAMES
    deck, run = load(deck=cards).deck, tmp_path / "run"
    assert [card.name for card in deck[:4]] == ODD_NAMES
    arguments = {"simulate": (), "sweep": ({"hands": [1]},), "compare": ({"hands": 1},)}[verb]
    getattr(wildlab, verb)(
        "biowild", *arguments, deck=cards, games=20, agents="heuristic", threads=1, out=run
    )
    content = run / "content" / ("after" if verb == "compare" else "")
    assert "\n// Vole," in (content / "deck.csv").read_text("utf-8")  # Digests depend on this form.
    replay = wildlab.replay(run, 0)
    saved = wildlab.replay(replay.save(tmp_path / "game.json"))
    assert replay.setup.deck == saved.setup.deck == load(content=content).deck == deck
