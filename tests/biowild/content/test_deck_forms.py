"""A deck as people save it reads as the clean one does."""

import csv
import unicodedata

import pytest

from biowild_env.content.deck import deck_csv, deck_notes
from game_core import InputError
from tests.biowild.content.decks import as_csv, clean_deck, edited, read, rows_of, sample_rows

ROWS = sample_rows()
HEADER, *CARDS = ROWS
TEXT = as_csv(ROWS)


def numbers_as(form, separator=","):
    return as_csv([[form(cell) if cell.isdigit() else cell for cell in row] for row in ROWS], separator)


def headed(form):
    return [[form(name) for name in HEADER], *CARDS]


FORMS = {
    "semicolons": as_csv(ROWS, ";"),
    "tabs": as_csv(ROWS, "\t"),
    "bars": as_csv(ROWS, "|"),
    "markdown table": "".join(f"| {' | '.join(row)} |\n" for row in [HEADER, ["---"] * 10, *CARDS]),
    "sep line": "sep=;\n" + as_csv(ROWS, ";"),
    "all quoted": as_csv(ROWS, quoting=csv.QUOTE_ALL),
    "space after separator": as_csv(ROWS, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "padded cells": [[f" {cell}\xa0" for cell in row] for row in ROWS],
    "no-break spaces": TEXT.replace(" ", "\xa0"),
    "zero-width spaces": TEXT.replace("Air", "Air\u200b"),
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "doubled cr": TEXT.replace("\n", "\r\r\n"),
    "no last line end": TEXT.rstrip(),
    "end-of-file mark": TEXT + "\x1a",
    **{name: TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "title rows": [["My deck"], [], ["Saved", "Monday"], *ROWS],
    "title with column words": [["Name", "Spring deck"], ["Domain", "attack_a is rough"], *ROWS],
    "title with other separators": "Deck: name, domain, attack_a, and so on\n" + as_csv(ROWS, ";"),
    "stances above the header": [["", "", "Stance A", "", "", "", "Stance B"], *ROWS],
    "empty rows": [[], HEADER, [""] * 10, *CARDS[:5], [], ["  "], *CARDS[5:], [""] * 10, []],
    "empty first column": [["", *row] for row in ROWS],
    "trailing separators": [[*row, "", ""] for row in ROWS],
    "empty last cells left off": TEXT.replace(",\n", "\n"),
    "header repeated": [HEADER, *CARDS[:9], HEADER, *CARDS[9:]],
    "comments": [HEADER, ["# flyers"], *CARDS, ["#end"]],
    "columns reversed": [row[::-1] for row in ROWS],
    "upper case": [[cell.upper() for cell in HEADER], *([row[0], *map(str.upper, row[1:])] for row in CARDS)],
    "lower case": [HEADER, *([row[0], *map(str.lower, row[1:])] for row in CARDS)],
    "headings in words": headed(lambda name: name.replace("_", " ").title()),
    "headings with stance": headed(lambda name: name.replace("_a", " (Stance A)")),
    "defense": TEXT.replace("defence", "defense"),
    "3.0": numbers_as("{}.0".format),
    "3,00": numbers_as("{},00".format, ";"),
    "03": numbers_as("0{}".format),
    "'3": numbers_as("'{}".format),
    "3.00E+00": numbers_as(lambda cell: f"{int(cell):.2E}"),
    "full-width": numbers_as(lambda cell: "".join(chr(ord(c) + 0xFEE0) for c in cell)),
    "full-width Domain": edited((2, "domain", "\uff21\uff49\uff52"), (3, "domain", "Air.")),
    "typeset minus": TEXT.replace("-", "−"),
    "version as 1.0": as_csv(sample_rows(12)).replace(",1\n", ",1.0\n"),
    "padded by a semicolon spreadsheet": as_csv(sample_rows(12)).replace("\n", ";\n"),
    "line break in an ability": [
        [cell.replace("; sacrifice", "\nsacrifice") for cell in row] for row in ROWS
    ],
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_gives_the_clean_deck_and_no_note(tmp_path, form):
    assert read(tmp_path, FORMS[form]) == (clean_deck(), [])


PROSE = "First line\nswift, small, pale, shy, rare, thin, light, quick, and loud"
NOTED = {
    "extra column": ([[*HEADER, "Lore"], *([*row, PROSE] for row in CARDS)], "not read: 'Lore'"),
    "row numbers": ([["#", *HEADER], *([n, *row] for n, row in enumerate(CARDS))], "not read: '#'"),
    "column without heading": ([[*HEADER, ""], *([*row, "ok"] for row in CARDS)], "no heading, not read: 11"),
    "totals": ([*ROWS, ["Total", "", 178, 70, 92, "", 68, 180, 84, ""]], "20 ('Total')"),
    "totals with a count": ([*ROWS, ["TOTAL:", 18, 78, 70, 92, "", 68, 80, 84, ""]], "20 ('TOTAL:')"),
    "averages": ([*ROWS, [], ["", "Average", 9.9, 3.9, 5.1, "", 3.8, 10, 4.7]], "21 ('Average')"),
    "footnote": ([*ROWS, ["* stats are provisional"]], "20 ('* stats are provisional')"),
    "footnote with commas": (TEXT + "Note: rough, untested, and old\n", "20 ('Note: rough')"),
    "sentence": ([*ROWS, ["Played twice on Monday."]], "20 ('Played twice on Monday.')"),
    "Domain headings": ([HEADER, ["AIR"], *CARDS[:6], ["Earth"], *CARDS[6:]], "2 ('AIR'), 9 ('Earth')"),
    "comment with commas": (TEXT + "# rough, untested, old\n", "20 ('# rough')"),
    "card commented out": ([*ROWS, ["#Old Swift", *CARDS[0][1:]]], "20 ('#Old Swift')"),
    "code fence": (f"```csv\n{TEXT}```\n", "21 ('```')"),
}


@pytest.mark.parametrize("form", NOTED)
def test_what_is_left_unread_is_noted(tmp_path, form):
    content, expected = NOTED[form]
    deck, (note,) = read(tmp_path, content)
    assert deck == clean_deck()
    assert expected in note


def with_ids(*more):
    return [["ID", *HEADER], *([f"C-{n}", *row] for n, row in enumerate(CARDS)), *more]


@pytest.mark.parametrize(
    "row", [["Total", "", "", 178, 70, 92, "", 68, 180, 84], ["Average", "", "", 9.9], ["Count:", 18]]
)
def test_totals_may_be_labelled_in_a_column_that_is_not_read(tmp_path, row):
    deck, notes = read(tmp_path, with_ids(row))
    assert deck == clean_deck() and f"20 ({row[0]!r})" in notes[-1]


def test_an_unread_cell_does_not_hide_a_card(tmp_path):
    rows = with_ids()
    rows[1][0] = "Total"
    assert read(tmp_path, rows)[0] == clean_deck()
    with pytest.raises(InputError, match="row 20, column name: the name is missing"):
        read(tmp_path, with_ids(["C-18", "", "", *CARDS[0][2:5], "", *CARDS[0][6:9], ""]))


def test_decomposed_accents_are_composed(tmp_path):
    deck, _ = read(tmp_path, edited((2, "name", unicodedata.normalize("NFD", "Épervier"))))
    assert deck[0].name == "Épervier"


@pytest.mark.parametrize(
    "name",
    ["Total", "Note", "Air", "#1 Wolf", "007", "NA", "Dr. Owl Jr.", 'Bo, "the; Bold"', "Орёл 🦅", "[b]x[/b]"],
)
def test_an_odd_name_is_still_a_card(tmp_path, name):
    deck, notes = read(tmp_path, edited((2, "name", name)))
    assert (deck[0].name, len(deck), notes) == (name, 18, [])


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(A1)", "'=1", "\uff1d1", "#Wolf"])
def test_a_formula_like_name_is_written_as_text_and_read_back(tmp_path, name):
    first, *rest = clean_deck()
    deck = (first._replace(name=name), *rest)
    text = deck_csv(deck)
    assert text.splitlines()[1].startswith(f"'{name},")
    assert read(tmp_path, text) == (deck, [])


def test_the_ability_columns_may_be_absent(tmp_path):
    deck, notes = read(tmp_path, [row[:5] + row[6:9] for row in ROWS])
    assert [[stance.stats for stance in card.stances] for card in deck] == [
        [stance.stats for stance in card.stances] for card in clean_deck()
    ]
    assert not notes and not any(stance.ability for card in deck for stance in card.stances)


def test_an_ability_that_may_run_on_into_an_extra_column_is_noted(tmp_path):
    rows = [[*HEADER, "Ideas"], *CARDS]
    rows[2] = [*rows[2], "heal 1"]
    deck, notes = read(tmp_path, rows)
    assert deck == clean_deck()
    assert any("row 3, column ability_b: 'heal 1' is in the next column" in note for note in notes)


def test_a_doubtful_ability_is_noted_with_its_place(tmp_path):
    _, (note,) = read(tmp_path, edited((4, "ability_a", "boost: opposing attack -1 and defence -1")))
    assert "row 4, column ability_a: 'defence -1' is read as for your own fighter" in note


@pytest.mark.parametrize(
    ("cards", "expected"),
    [(2, "1 of the 9 rounds"), (16, "8 of the 9"), (19, "pool of 19"), (60, "pool of 60")],
)
def test_short_decks_and_pools_are_legal_with_a_note(tmp_path, cards, expected):
    deck, _ = read(tmp_path, rows_of(cards))
    assert len(deck) == cards
    assert expected in deck_notes(deck)[0]


def test_uneven_domains_are_legal_with_a_note(tmp_path):
    deck, _ = read(tmp_path, edited((2, "domain", "Water")))
    assert deck_notes(clean_deck()) == []
    assert "5 Air, 6 Earth, 7 Water" in deck_notes(deck)[0]
