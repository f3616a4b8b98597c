"""Several sheets, merged cells and formulas, in each format of workbook."""

import datetime
import zipfile

import pandas as pd
import pytest
from openpyxl.styles import Font

from biowild_env.content.abilities import phrase
from biowild_env.setup import load
from game_core import InputError
from tests.biowild.content.decks import FIXTURES, SAMPLE, clean_deck, edited, rewrite, sample_rows, workbook

HEADER, *CARDS = sample_rows()
SIDE_BY_SIDE = [[*row[:5], *row[6:9], row[5], row[9]] for row in sample_rows()]
BY_DOMAIN = {name: [HEADER, *(row for row in CARDS if row[1] == name)] for name in ("Air", "Earth", "Water")}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cards.xlsx"


def merging(*ranges):
    return lambda book: [book.worksheets[0].merge_cells(cells) for cells in ranges]


@pytest.mark.parametrize("names", ["Air,Earth,Water", "air, earth, water", "Air#Earth#Water", "*"])
def test_several_sheets_make_one_deck(path, names):
    sheets = BY_DOMAIN | {"Earth": [row[::-1] for row in BY_DOMAIN["Earth"]], "Rules": [["Play nicely"]]}
    assert sorted(load(deck=f"{workbook(path, **sheets)}#{names}").deck) == sorted(clean_deck())


def test_sheets_are_joined_only_when_asked_and_in_that_order(path):
    with pytest.raises(InputError, match=r'To join several, write ".*cards.xlsx#Air,Earth"'):
        load(deck=workbook(path, **BY_DOMAIN))
    assert [card.domain.name for card in load(deck=f"{path}#Water,Air").deck] == ["WATER"] * 6 + ["AIR"] * 6


def test_a_sheets_name_may_have_a_comma(path):
    workbook(path, **{"Air, Earth": BY_DOMAIN["Water"], "Air": BY_DOMAIN["Air"]})
    assert {card.domain.name for card in load(deck=f"{path}#Air, Earth").deck} == {"WATER"}
    assert len(load(deck=f"{path}#Air,Air, Earth").deck) == 12


def test_a_sheet_under_other_headings_does_not_displace_the_deck(path):
    old = [
        ["Card", "Element", *(f"{word} {n}" for n in "12" for word in ("ATK", "DEF", "SPD", "Text"))],
        *CARDS[:4],
    ]
    setup = load(deck=workbook(path, Old=old, Cards=sample_rows()))
    assert setup.deck == clean_deck() and setup.notes == [f"Sheets not read: {path}#Old."]


def test_a_sheet_of_abilities_or_quantities_beside_the_deck_is_noted(path):
    others = {"Powers": [["Name", "Effect A"]], "List": [["Card", "Qty"]], "Rules": [["Play nicely"]]}
    setup = load(deck=workbook(path, Cards=sample_rows(), **others))
    assert setup.notes == [f"Sheets not read: {path}#Powers, {path}#List."]


def test_a_sheets_name_may_give_the_domain(path):
    sheets = {f"{name} cards": [[row[0], *row[2:]] for row in rows] for name, rows in BY_DOMAIN.items()}
    assert sorted(load(deck=f"{workbook(path, **sheets)}#*").deck) == sorted(clean_deck())


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("Air,Again", r"#Again, row 2, column name: .* is already in .*#Air, row 2"),
        ("Air,Erth", "unknown sheet 'Erth'. Did you mean 'Earth'"),
        ("Air,air", "'Air' is named twice"),
        ("Air,Rules", "#Rules: no header row"),
    ],
)
def test_a_fault_among_several_sheets_names_its_sheet(path, names, cause):
    workbook(path, **BY_DOMAIN, Again=BY_DOMAIN["Air"], Rules=[["Play nicely"]])
    with pytest.raises(InputError, match=cause):
        load(deck=f"{path}#{names}")


def test_a_merged_cell_holds_across_and_down(path):
    rows = edited((2, "ability_a", "on hit: heal 1"), rows=[list(row) for row in SIDE_BY_SIDE])
    deck = load(deck=workbook(path, merging("I2:J3"), Cards=rows)).deck
    assert [phrase(stance.ability) for card in deck[:2] for stance in card.stances] == ["on hit: heal 1"] * 4
    assert deck[2:] == clean_deck()[2:]


def test_merged_titles_totals_and_wide_columns_are_not_repeated(path):
    rows = [[row[0], "", *row[1:]] for row in [HEADER, ["Air"], *CARDS, ["Total", "", 80]]]
    wide = [f"A{row}:B{row}" for row in (1, *range(3, 21))]
    assert load(deck=workbook(path, merging("A2:K2", "A21:C21", *wide), Cards=rows)).deck == clean_deck()


def test_a_merged_header_of_two_rows(path):
    rows = [
        ["Name", "Domain", "Stance A", "", "", "", "Stance B"],
        ["", "", *["ATK", "DEF", "SPD", "Text"] * 2],
    ]
    setup = load(deck=workbook(path, merging("A1:A2", "B1:B2", "C1:F1", "G1:J1"), Cards=rows + CARDS))
    assert (setup.deck, setup.notes) == (clean_deck(), [])


@pytest.mark.parametrize("value", [datetime.date(2026, 5, 1), datetime.time(4, 20)])
def test_a_date_is_no_name(path, value):
    frame = pd.read_csv(SAMPLE).astype(object)
    frame.loc[1, "name"] = value
    for deck in (workbook(path, Cards=edited((3, "name", value))), frame):
        with pytest.raises(InputError, match="row 3, column name: the spreadsheet has made a date"):
            load(deck=deck)


def test_a_card_that_is_struck_through_plays_with_a_note(path):
    def strike(book):
        for place in ("A3", "K5"):
            book.worksheets[0][place].font = Font(strike=True)

    setup = load(deck=workbook(path, strike, Cards=[[*HEADER, "Notes"], *([*row, "Old"] for row in CARDS)]))
    assert setup.deck == clean_deck() and "struck through, and read all the same: 3. " in setup.notes[-1]


def scripted(path, rows):
    """As XlsxWriter leaves it: each formula has the value 0, and the workbook asks to be calculated."""
    rewrite(workbook(path, Cards=rows), rb"</f><v ?(/>|></v>)", b"</f><v>0</v>")
    return path


def test_a_formula_that_was_never_calculated_is_not_read_as_0(path):
    scripted(path, edited((2, "attack_b", "=C2-C2")))
    with pytest.raises(InputError, match=r"row 2, column attack_b: .* never calculated it"):
        load(deck=path)
    rewrite(path, rb' fullCalcOnLoad="1"', b"", "xl/workbook.xml")
    assert load(deck=path).deck[0].stances[1].stats[0] == 0


@pytest.mark.parametrize(
    ("heading", "text", "cause"),
    [
        ("Ability", "=Z1", "column 'Ability': it seems to hold abilities"),
        ("Count", "=1+1", "column copies: the formula's value was not saved"),
        ("Count", "#REF!", "column copies: '#REF!' is not a plain whole number"),
    ],
)
def test_abilities_and_quantities_are_not_dropped_for_want_of_values(path, heading, text, cause):
    with pytest.raises(InputError, match=cause):
        load(deck=workbook(path, Cards=[[*HEADER, heading], *([*row, text] for row in CARDS)]))


def test_such_a_formula_does_no_harm_where_it_is_not_read(path):
    rows = [[*HEADER, "Sum"], *([*row, "=1+1"] for row in CARDS), ["Total", "", "=SUM(C2:C19)"]]
    assert load(deck=scripted(path, rows)).deck == clean_deck()


def test_empty_cells_far_from_the_table_are_not_visited(path):
    far = b'<row r="2000000000"><c r="XFD2000000000" s="0"/></row></sheetData>'
    rewrite(workbook(path), rb"</sheetData>", far)
    assert load(deck=path).deck == clean_deck()


def test_an_xls_file_is_read_with_its_merged_cells_and_hidden_sheets():
    setup = load(deck=FIXTURES / "deck.xls")
    assert [(c.name, c.domain.name, *map(str, c.stances), c.copies) for c in setup.deck] == [
        ("Élan", "EARTH", "1/2/3 on hit: heal 1", "4/5/6 on hit: heal 1", 1),
        ("Vole", "EARTH", "1/2/3", "4/5/6", 3),
    ]
    assert "a formula that failed or was never calculated reads as an empty cell" in setup.notes[0]
    with pytest.raises(InputError, match="#Dated, row 4, column name: the spreadsheet has made a date"):
        load(deck=f"{FIXTURES / 'deck.xls'}#Dated")


def test_an_xls_file_that_is_cut_short_is_refused(path):
    path.write_bytes((FIXTURES / "deck.xls").read_bytes()[:1500])
    with pytest.raises(InputError, match="the workbook is damaged"):
        load(deck=path)


def cell(text, about='office:value-type="string"'):
    lines = "".join(f"<text:p>{line}</text:p>" for line in text.splitlines())
    return f"<table:table-cell {about}>{lines}</table:table-cell>"


def ods(folder, hidden=(), **sheets):
    """A text that starts with < is a cell's own XML. Each sheet's empty rest is as LibreOffice has it."""

    def written(text):
        if text.isdecimal():
            return cell(text, f'office:value-type="float" office:value="{text}"')
        return text if text.startswith("<") else cell(text) if text else "<table:table-cell/>"

    rest = '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
    tables = "".join(
        f'<table:table table:name="{title}" table:style-name="{"off" if title in hidden else "on"}">'
        + "".join(f"<table:table-row>{''.join(map(written, row))}{rest}" for row in rows)
        + f'<table:table-row table:number-rows-repeated="1048000">{rest}</table:table>'
        for title, rows in sheets.items()
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "style", "calcext")
    )
    with zipfile.ZipFile(folder / "cards.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:automatic-styles>"
            '<style:style style:name="off" style:family="table">'
            '<style:table-properties table:display="false"/>'
            f"</style:style></office:automatic-styles><office:body><office:spreadsheet>{tables}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return folder / "cards.ods"


def test_an_ods_file_reads_as_its_csv_does(tmp_path):
    remark = "<office:annotation><text:p>Rename?</text:p></office:annotation><text:p>"
    rows = edited((2, "name", cell(CARDS[0][0]).replace("<text:p>", remark)))
    path = ods(tmp_path, ["Air"], Air=BY_DOMAIN["Air"], Cards=[[], *(["", *row] for row in rows)])
    assert load(deck=path).deck == clean_deck()
    assert len(load(deck=f"{path}#Air").deck) == 6


def test_a_merged_cell_of_an_ods_file_holds_for_all_that_it_covers(tmp_path):
    spans = 'office:value-type="string" table:number-columns-spanned="2" table:number-rows-spanned="2"'
    rows = [list(row) for row in SIDE_BY_SIDE]
    rows[1][8:] = cell("on hit: heal 1", spans), "<table:covered-table-cell/>"
    rows[2][8:] = ['<table:covered-table-cell table:number-columns-repeated="2"/>']
    deck = load(deck=ods(tmp_path, Cards=rows)).deck
    assert [phrase(stance.ability) for card in deck[:2] for stance in card.stances] == ["on hit: heal 1"] * 4


FAILED = 'table:formula="of:=A1" office:value-type="string" office:string-value="" calcext:value-type="error"'


@pytest.mark.parametrize(
    ("column", "xml", "cause"),
    [
        ("ability_a", cell("#NAME?", FAILED), "row 3, column ability_a: in '#NAME"),
        ("ability_a", cell("", 'table:formula="of:=A1"'), "row 3, column ability_a: the formula's value"),
        ("name", cell("1 May", 'office:value-type="date" office:date-value="2026-05-01"'), "made a date"),
        ("name", cell("x", 'office:value-type="string" table:number-columns-repeated="999999"'), "2,000,000"),
        ("name", "<unclosed>", "the workbook is damaged"),
    ],
)
def test_the_faults_of_an_ods_file(tmp_path, column, xml, cause):
    with pytest.raises(InputError, match=cause):
        load(deck=ods(tmp_path, Cards=edited((3, column, xml))))
