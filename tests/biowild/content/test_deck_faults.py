"""A bad deck is refused with the file, row, column and a suggestion, and one fault gives one message."""

import pytest

from biowild_env.content.deck import read_deck
from game_core.content.files import MAX_BYTES
from game_core.content.tables import MAX_PROBLEMS
from game_core.errors import InputError
from tests.biowild.content.decks import as_csv, clean_deck, edited, read, refusal, rows_of, sample_rows

TEXT = as_csv(sample_rows())
RANGE = "Enter a whole number from 0 to 99"
CELLS = [
    ("attack_a", "", f"the number is missing. {RANGE}"),
    ("defence_b", "-2", f"-2 is negative. {RANGE}"),
    ("speed_a", "−2", f"-2 is negative. {RANGE}"),
    ("speed_b", "100", f"100 is out of range. {RANGE}"),
    *(
        ("attack_b", text, f"'{text}' is not a plain whole number. {RANGE}")
        for text in ("3.5", "3,5", "3.000", "1E+01", "1_0", "NaN", "inf", "#DIV/0!", "four", "3-4")
    ),
    ("domain", "Watr", "Did you mean 'Water'?"),
    ("domain", "Fire", "Valid: Air, Earth, Water"),
    ("domain", "", "Enter one of Air, Earth, Water"),
    ("name", "paper  SWIFT", "already in row 2. Rename one"),
    ("name", "", "Name the card"),
    ("name", "x" * 61, "Shorten it"),
    ("name", "#REF!", "Type the name as text"),
    ("name", "\x1b[31mRed", "'\\x1b[31mRed' contains a control character"),
    ("name", "Red\u202e", "'Red\\u202e' contains a control character"),
    ("ability_a", "boost: atack +1", "Did you mean 'attack'?"),
    ("ability_b", "sacrifise self: heal 1", "Did you mean 'sacrifice self: heal 1'?"),
    ("ability_b", "#NAME?", "Start with the stat"),
]


@pytest.mark.parametrize(("column", "text", "advice"), CELLS)
def test_a_bad_cell(tmp_path, column, text, advice):
    (problem,) = refusal(tmp_path, edited((5, column, text)))
    assert problem.startswith(f"{tmp_path / 'deck.csv'}, row 5, column {column}: ")
    assert advice in problem


def test_all_faults_come_at_once_in_row_order(tmp_path):
    faults = [(3, "domain", "Fire"), (4, "speed_a", ""), (9, "ability_b", "fly"), (12, "name", "Clay Ram")]
    problems = refusal(tmp_path, edited(*faults)[:-1])
    places = [f"row {row}, column {column}:" for row, column, _ in faults] + ["row 19, column name:"]
    assert all(place in problem for place, problem in zip(places, problems, strict=True))


def test_rows_are_numbered_as_the_spreadsheet_shows_them(tmp_path):
    rows = edited((2, "name", "Paper\nSwift"), (5, "attack_a", "x"))
    (problem,) = refusal(tmp_path, [["Title"], [], *rows])
    assert "row 7, column attack_a" in problem


@pytest.mark.parametrize(
    ("cards", "row", "advice"),
    [
        (0, 2, "Give it 18"),
        (1, 3, "Give it 18"),
        (17, 19, "even number"),
        (61, 62, "Remove"),
        (500, 62, "60"),
    ],
)
def test_too_few_or_too_many_cards(tmp_path, cards, row, advice):
    (problem,) = refusal(tmp_path, rows_of(cards))
    assert f"deck.csv, row {row}, column name: the deck has {cards} card" in problem
    assert advice in problem


@pytest.mark.parametrize(
    ("heading", "written", "expected"),
    [
        ("speed_b", "sped_b", "column speed_b: the column is missing. Is 'sped_b' meant to be it?"),
        ("domain", "Sort", "column domain: the column is missing. Add it"),
        ("ability_a", "abilty_a", "column ability_a: the column is missing. Is 'abilty_a' meant to be it?"),
        ("ability_b", "Ability A", "column ability_a: the column is there twice"),
    ],
)
def test_a_bad_header(tmp_path, heading, written, expected):
    (problem,) = refusal(tmp_path, edited((1, heading, written)))
    assert f"row 1, {expected}" in problem


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("columns", [10, 12])
@pytest.mark.parametrize("column", ["ability_a", "ability_b"])
def test_an_unquoted_separator_in_an_ability_never_loses_an_effect(tmp_path, separator, columns, column):
    rows = sample_rows(columns)[:3]
    rows[2] = rows[2][:10]  # Typed by hand, without the columns that export adds.
    rest = "heal 1" if separator == "," else "on block: heal 1"
    text = as_csv(edited((3, column, "HERE"), rows=rows), separator)
    (problem,) = refusal(tmp_path, text.replace("HERE", f"on hit: damage 2{separator} {rest}"))
    assert f"row 3, column {column}: the text runs on into the next cell, '{rest}'" in problem


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("New Wolf", "the row has 'New Wolf' and none of its numbers"),
        ("New Wolf,Earth", "the row has 'New Wolf' and none of its numbers"),
        ("New Wolf;Earth;1;2;3;;4;5;6;on hit: heal 1", "not split into its columns. Put ','"),
        ("New Wolf Earth 1 2 3 4 5 6 on hit: heal 1", "not split into its columns"),
        ('"New Wolf,Earth,1,2,3,,4,5,6,on hit: heal 1"', "not split into its columns"),
        ("Wolf, New,Earth,1,2,3,,4,5,6,on hit: heal 1", "more cells than columns"),
        ('"New Wolf,Earth,1,2,3,,4,5,6,', "a quotation mark opens here"),
        ('# old,"rough', "a quotation mark opens here"),
    ],
)
def test_a_row_that_may_be_a_card_is_never_skipped(tmp_path, line, cause):
    lines = TEXT.splitlines()
    (problem,) = refusal(tmp_path, "\n".join([*lines[:4], line, *lines[4:]]))
    assert "row 5: " in problem and cause in problem


def test_a_faulty_card_with_a_name_like_a_totals_row_is_not_skipped(tmp_path):
    (problem,) = refusal(tmp_path, edited((14, "name", "Max"), (14, "speed_a", "")))
    assert "row 14, column speed_a" in problem


def test_a_newer_format_is_refused(tmp_path):
    (problem,) = refusal(tmp_path, edited((2, "wildlab_format", "3"), rows=sample_rows(12)))
    assert "row 2, column wildlab_format: format '3' is not known" in problem


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header row"),
        (TEXT.split("\n", 1)[1], "no header row"),
        (b"PK\x03\x04 a workbook", "Save the sheet as CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (TEXT.encode("utf-16")[:-1], "damaged"),
        (TEXT + '"' + "x" * 200_000, "unclosed quote"),
        (TEXT + "word\n" * 100_000, "100,019 rows are filled, and the limit is 5,000"),
    ],
    ids=["empty", "headless", "workbook", "picture", "cut short", "endless quote", "endless rows"],
)
def test_a_file_that_is_no_deck(tmp_path, content, cause):
    (problem,) = refusal(tmp_path, content)
    assert problem.startswith(f"{tmp_path / 'deck.csv'}: ") and cause in problem


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: cannot be read"):
        read_deck(tmp_path / "absent.csv", [])
    with pytest.raises(InputError, match="a folder, not a file"):
        read_deck(tmp_path, [])


def test_the_limit_is_one_megabyte(tmp_path):
    full = TEXT + (" " * 999 + "\n") * 1000
    assert MAX_BYTES == 1_000_000
    assert read(tmp_path, full[:MAX_BYTES])[0] == clean_deck()
    assert refusal(tmp_path, full[: MAX_BYTES + 1]) == (
        f"{tmp_path / 'deck.csv'}: the file is over the limit of 1 MB",
    )


def test_a_flood_of_faults_is_cut_short(tmp_path):
    problems = refusal(tmp_path, TEXT + "word\n" * 1000)
    assert len(problems) == MAX_PROBLEMS + 1
    assert problems[-1].endswith(f"and {1000 - MAX_PROBLEMS} more faults")
