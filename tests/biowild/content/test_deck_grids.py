import datetime

import numpy as np
import pandas as pd
import pytest

from biowild_env.setup import load
from game_core import InputError
from tests.biowild.content.decks import SAMPLE, clean_deck, edited, rewrite, sample_rows, workbook


@pytest.fixture
def path(tmp_path):
    return tmp_path / "My Deck.XLSX"


@pytest.mark.parametrize(
    "sheets",
    [
        {"Cards": sample_rows()},
        {"Read me": [["Name", "of the designer"]], "Empty": [], "Cards": sample_rows()},
        {
            "Cards": [
                ["My deck, second draft"],
                [],
                *(["", *row] for row in sample_rows()),
                [],
                ["", "Total", "", 9],
            ]
        },
        {
            "Cards": [
                [*row, "a remark, with no heading"] if n == 3 else row for n, row in enumerate(sample_rows())
            ]
        },
    ],
    ids=["plain", "other sheets", "title, margin and totals", "a cell beyond the header"],
)
def test_a_workbook_reads_as_its_csv_does(path, sheets):
    assert load(deck=workbook(path, **sheets)).deck == clean_deck()


def test_a_workbook_is_known_by_its_content_whatever_size_it_states(tmp_path):
    path = workbook(tmp_path / "deck.csv")
    rewrite(path, rb'<dimension ref="[^"]*"', b'<dimension ref="A1"')
    assert load(content=tmp_path).deck == clean_deck()


def test_a_domain_that_is_merged_down_holds_for_each_card(path):
    rows = sample_rows()
    rows[1:] = sorted(rows[1:], key=lambda row: row[1])

    def merge(book):
        for top in (2, 8, 14):
            book["Cards"].merge_cells(f"B{top}:B{top + 5}")

    assert sorted(load(deck=workbook(path, merge, Cards=rows)).deck) == sorted(clean_deck())


def test_of_two_decks_one_must_be_named_or_hidden(path):
    sheets = {"Old": edited((2, "attack_a", "1")), "New #2": sample_rows()}
    with pytest.raises(InputError, match=r"2 sheets have such a table. Name one: .*XLSX#Old, .*XLSX#New #2"):
        load(deck=workbook(path, **sheets))
    assert load(deck=f"{path}#new #2").deck == clean_deck()
    with pytest.raises(InputError, match="Did you mean 'Old'"):
        load(deck=f"{path}#Oldd")
    workbook(path, lambda book: setattr(book["Old"], "sheet_state", "hidden"), **sheets)
    assert load(deck=path).deck == clean_deck()
    assert load(deck=f"{path}#Old").deck[0].stances[0].stats[0] == 1


def test_a_formula_gives_its_saved_value_and_is_refused_without_one(path):
    workbook(path, Cards=edited((2, "attack_a", "=0.07*100"), (3, "ability_a", '=""')))
    with pytest.raises(
        InputError, match="row 2, column attack_a: the formula's value was not saved"
    ) as caught:
        load(deck=path)
    assert len(caught.value.problems) == 2
    rewrite(path, rb"(100</f>)<v ?(/>|></v>)", rb"\1<v>7.000000000000001</v>")
    rewrite(path, rb'<c r="F3"', b'<c r="F3" t="str"')
    first, second, *_ = load(deck=path).deck
    assert (first.stances[0].stats[0], second.stances[0].ability) == (7, ())


@pytest.mark.parametrize("value", [2.5, True, datetime.date(2026, 3, 1), "#DIV/0!", -1])
def test_a_cell_that_is_no_stat_is_named_by_sheet_row_and_column(path, value):
    with pytest.raises(InputError, match="XLSX#Cards, row 5, column speed_b: "):
        load(deck=workbook(path, Cards=edited((5, "speed_b", value))))


def test_a_damaged_or_huge_workbook_is_refused(path):
    rewrite(workbook(path), rb"</sheetData>", b"<row")
    with pytest.raises(InputError, match="the workbook is damaged"):
        load(deck=path)
    rewrite(workbook(path), rb"</sheetData>", b" " * 10**7 + b"</sheetData>")
    with pytest.raises(InputError, match="over the limit of 10 MB"):
        load(deck=path)
    path.write_bytes(workbook(path).read_bytes()[:2000])
    with pytest.raises(InputError, match="cut short"):
        load(deck=path)


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame,
        lambda frame: frame.set_index("name"),
        lambda frame: frame.convert_dtypes().astype({"domain": "category"}),
        lambda frame: frame.reindex([-1, *frame.index]).rename(columns=str.upper),
        lambda frame: frame.astype({"attack_a": np.float32, "speed_b": str}),
    ],
)
def test_a_frame_reads_as_its_csv_does(change):
    assert load(deck=change(pd.read_csv(SAMPLE))).deck == clean_deck()


def test_a_frames_faults_have_their_place():
    frame = pd.read_csv(SAMPLE)
    frame.loc[1, "attack_a"] = np.nan
    with pytest.raises(InputError, match=r"the DataFrame \(whose header is row 1\), row 3, column attack_a"):
        load(deck=frame)


@pytest.mark.parametrize("name", ["Ash Raven", "=1+1", "#Wolf", "'#Wolf", "<b>Total</b>"])
def test_cards_come_back_from_their_frame_whatever_their_names(name):
    setup = load().with_card("Ash Raven", name=name)
    assert setup.cards()["name"][3] == name
    assert load(deck=setup.cards()).digest == setup.digest


def test_one_card_changes_in_one_line_and_becomes_the_users():
    shipped = load(hands=2)
    changed = shipped.with_card(
        "ash raven", attack_a=4, Defense_B=9, ability_a=None, ability_b="on hit: heal 2"
    )
    differences = (
        shipped.cards().compare(changed.cards(), result_names=("old", "new")).xs("new", axis=1, level=1)
    )
    expected = {
        "attack_a": 4,
        "ability_a": "",
        "defence_b": 9,
        "ability_b": "on hit: heal 2",
        "source": "user",
    }
    assert differences.to_dict("index") == {3: expected}
    assert changed.settings["hands"] == 2


@pytest.mark.parametrize(
    ("card", "columns", "cause"),
    [
        ("Ash Ravan", {}, "Did you mean 'Ash Raven'"),
        ("Ash Raven", {"atack_a": 1}, "Did you mean 'attack_a'"),
        (
            "Ash Raven",
            {"attack_a": 100},
            "Ash Raven, column attack_a: 100 is out of range",
        ),
        ("Ash Raven", {"ability_a": "win the game"}, "column ability_a"),
        ("Ash Raven", {"name": "Dusk Owl"}, "the name of another card"),
    ],
)
def test_a_bad_change_is_refused(card, columns, cause):
    with pytest.raises(InputError, match=cause):
        load().with_card(card, **columns)
