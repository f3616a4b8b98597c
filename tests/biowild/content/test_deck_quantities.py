import pytest

from biowild_env.content.deck import changed_deck, deck_csv, deck_notes, shipped_deck
from game_core.game import Source
from tests.biowild.content.decks import SAMPLE, clean_deck, edited, read, refusal, sample_rows

HEADER, *CARDS = sample_rows()


def counted(heading, cells):
    return [[heading, *HEADER], *([cell, *card] for cell, card in zip(cells, CARDS, strict=False))]


def copies(deck):
    return [card.copies for card in deck]


@pytest.mark.parametrize(
    "heading", ["Qty", "QTY.", "Count", "Copies", "Quantity", "# of cards", "No. in deck", "Card count", "×"]
)
def test_quantities_go_by_many_headings(tmp_path, heading):
    deck, notes = read(tmp_path, counted(heading, [1, 2, 3]))
    assert (copies(deck), notes) == ([1, 2, 3], [])


def test_a_quantity_may_be_written_as_a_multiple(tmp_path):
    assert copies(read(tmp_path, counted("Qty", ["x2", "3X", "× 4", "<b>1</b>", "2.0"]))[0]) == [
        2,
        3,
        4,
        1,
        2,
    ]


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [("#", [2, 2, 1, 3], [2, 2, 1, 3]), ("No.", [8, 3, 7], [8, 3, 7]), ("", ["x1", "x3"], [1, 3])],
)
def test_quantities_under_a_vague_heading_are_read_with_a_note(tmp_path, heading, cells, expected):
    deck, (note,) = read(tmp_path, counted(heading, cells))
    assert copies(deck) == expected and "as copies" in note


@pytest.mark.parametrize(
    "cells", [[1, 2, 3, 4], [3, 1, 4, 2], [1, 2, 5, 9], [140, 12], ["02", "02"], [1, 2, 3] * 2, ["A1", "A1"]]
)
def test_serial_numbers_are_no_quantities(tmp_path, cells):
    deck, (note,) = read(tmp_path, counted("#", cells))
    assert copies(deck) == [1] * len(cells) and "not read: '#'" in note


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("#", [5, 1]),
        ("#", [3, 4, 5, 6]),
        ("Copies owned", [1, 3]),
        ("Print", ["x2", "x2"]),
        ("Stück", [6, 6, 3, 3]),
        ("Qty (playtest)", [1, 3]),
        ("Starter count", [2, 2]),
        ("Repeat", [1, 3]),
    ],
)
def test_a_column_that_may_hold_quantities_is_refused_with_the_cure(tmp_path, heading, cells):
    (problem,) = refusal(tmp_path, counted(heading, cells))
    assert f"row 1, column '{heading}': it may hold how many" in problem and "head it copies" in problem


@pytest.mark.parametrize("cells", [["TRUE", "FALSE"], ["yes", "no"], [1, 0]])
def test_a_column_that_switches_cards_off_is_refused_with_the_cure(tmp_path, cells):
    (problem,) = refusal(tmp_path, counted("Include?", cells))
    assert "column 'Include?': it seems to leave some cards out" in problem and "0 in a column" in problem


def test_quantities_in_words_are_not_dropped(tmp_path):
    assert "column copies: 'one' is not" in refusal(tmp_path, counted("Count", ["one", "three"]))[0]


def test_two_columns_of_quantities_must_agree(tmp_path):
    rows = [[*row, cell] for row, cell in zip(counted("Qty", [1, 3]), ["Count", 1, 3], strict=True)]
    assert copies(read(tmp_path, rows)[0]) == [1, 3]
    (problem,) = refusal(tmp_path, edited((2, "Count", 5), rows=rows))
    assert "column 'Count'" in problem and "Keep them in one column" in problem


def test_a_quantity_of_0_leaves_even_an_unfinished_row_out(tmp_path):
    deck, (note,) = read(tmp_path, edited((3, "speed_a", "?"), rows=counted("Qty", [2, 0, 2])))
    assert [card.name for card in deck] == [CARDS[0][0], CARDS[2][0]]
    assert f"quantity of 0: '{CARDS[1][0]}' (row 3)" in note


def test_an_empty_quantity_is_one_with_a_note(tmp_path):
    deck, (note,) = read(tmp_path, counted("Qty", [3, ""]))
    assert copies(deck) == [3, 1] and f"counted once, with no quantity: '{CARDS[1][0]}'" in note


def test_a_quantity_in_a_name_is_noted(tmp_path):
    deck, (note,) = read(tmp_path, edited((2, "name", "Vole x2")))
    assert (deck[0].name, deck[0].copies) == ("Vole x2", 1) and "not in the name" in note


@pytest.mark.parametrize("row", [[4], [4, "Total"], [4, "", "AIR"], [4, "Total cards", "", 11]])
def test_a_sum_of_quantities_is_no_card(tmp_path, row):
    deck, (note,) = read(tmp_path, [*counted("Qty", [1, 3]), row])
    assert copies(deck) == [1, 3] and "remarks or totals" in note


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([2, "1.5"], "row 3, column copies: '1.5' is not a plain whole number"),
        ([2, -1], "row 3, column copies: -1 is negative"),
        ([2, 10**9], "from 0 to 60"),
        ([30, 31, 1], "row 3, column copies: the deck has 62 cards, copies counted, and a pool holds 60"),
        ([2, 3], "the deck has 5 cards, copies counted, which two players cannot share"),
        ([0, 0], "the deck has 0 cards"),
    ],
)
def test_a_bad_quantity_or_size(tmp_path, cells, cause):
    (problem,) = refusal(tmp_path, counted("Qty", cells))
    assert cause in problem


def test_the_notes_count_copies():
    one_of_each = {card.domain: card._replace(copies=6) for card in clean_deck()}
    deck = tuple(one_of_each.values())
    assert deck_notes(deck) == []
    size, split = deck_notes((*deck, deck[0]._replace(name="More", copies=2)))
    assert "pool of 20" in size and "8 Air, 6 Earth, 6 Water" in split


def test_copies_are_written_only_if_a_card_has_several(tmp_path):
    assert deck_csv(clean_deck()) == SAMPLE.read_text("utf-8")
    deck = changed_deck(clean_deck(), CARDS[1][0], {"copies": 3}, [])
    assert copies(deck)[:3] == [1, 3, 1]
    assert deck_csv(deck).splitlines()[0].endswith("ability_b,copies,source,wildlab_format")
    assert read(tmp_path, deck_csv(deck)) == (deck, [])
    assert copies(changed_deck(deck, CARDS[0][0], {"attack_a": 1}, [])) == copies(deck)


def test_copies_of_a_shipped_card_are_stand_ins():
    assert shipped_deck()[0]._replace(copies=2).source is Source.STAND_IN
