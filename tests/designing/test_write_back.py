"""The designer's sheet comes back as theirs."""

import random
import re
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

import wildlab
from biowild_env.content.abilities import parse_ability
from tests.designing import sheets
from tests.designing.sheets import changed_cells
from wildlab import InputError, save_sheet
from wildlab.verbs.sheets import write_sheet

FIXTURES = Path(__file__).parents[1] / "fixtures"
GAME = wildlab.load_game("biowild")


def load(path, **options):
    return GAME.setup(deck=path, **options)


def saved(book, tmp_path):
    book.save(tmp_path / "cards.xlsx")
    return tmp_path / "cards.xlsx"


def as_calculated(path, **values):
    """As a spreadsheet program leaves it: with the values of these cells' formulas, and an index of them."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    for cell, value in values.items():
        parts[sheet] = re.sub(
            rf'(<c r="{cell}"[^>]*><f>[^<]*</f>)<v ?(/>|></v>)', rf"\1<v>{value}</v>", parts[sheet]
        )
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace('fullCalcOnLoad="1"', "")
    link = '<Relationship Id="c" Type="x/calcChain" Target="calcChain.xml"/></Relationships>'
    parts["xl/_rels/workbook.xml.rels"] = parts["xl/_rels/workbook.xml.rels"].replace(
        "</Relationships>", link
    )
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in (parts | {"xl/calcChain.xml": "<calcChain/>"}).items():
            archive.writestr(name, text)
    return path


@pytest.fixture
def bench(tmp_path):
    """Opens a workbench whose figures do not matter."""
    opened = []

    def open_one(path):
        opened.append(wildlab.Workbench(path, agents="random", games=4, folder=tmp_path / "versions"))
        return opened[-1]

    yield open_one
    for each in opened:
        each.close()


@pytest.mark.parametrize(
    ("separator", "end", "encoding", "mark"),
    [
        (",", "\n", "utf-8", ""),
        (";", "\r\n", "cp1252", ""),
        ("\t", "\r\n", "utf-16-le", "\ufeff"),
        ("\t", "\r\n", "utf-16-be", "\ufeff"),
        (",", "\r", "utf-8", "\ufeff"),
    ],
)
def test_a_csv_file_differs_only_in_the_changed_numbers(tmp_path, separator, end, encoding, mark):
    text = mark + sheets.csv_text(separator, end)
    (path := tmp_path / "cards.csv").write_bytes(text.encode(encoding))
    patch = {
        ("Mud Ox", "attack_a"): 10,
        ("Sand Viper", "ability_a_attack"): 1,
        ("Kelp Heron", "ability_b_damage"): 4,
    }
    written = save_sheet(load(path).with_numbers(patch))
    wanted = (
        text.replace(f"Earth{separator}7", f"Earth{separator}10").replace("+2", "+1").replace("three", "four")
    )
    assert written.path == tmp_path / "cards-edited.csv" and written.path.read_bytes() == wanted.encode(
        encoding
    )
    assert path.read_bytes() == text.encode(encoding) and not written.notes


def test_a_workbook_keeps_its_other_parts_and_its_formatting(tmp_path):
    path = as_calculated(saved(sheets.book(), tmp_path), N4=8, N5=9)
    out = save_sheet(
        load(path).with_numbers({("Sand Viper", "attack_a"): 5, ("Rime Fox", "ability_a_heal"): 3})
    ).path
    assert changed_cells(path, out) == {"E4": 5, "H6": "When Rime Fox hits, heal 3."}
    sheet = openpyxl.load_workbook(out)["Cards"]
    marked = [
        cell.coordinate for row in sheet.iter_rows() for cell in row if cell.fill.fgColor.rgb == "FFFFF2A8"
    ]
    assert marked == ["E4", "H6"] and sheet["E4"].font.b and sheet["E4"].comment.text == "Too high?"
    assert (sheet.column_dimensions["H"].width, sheet.freeze_panes) == (40, "C4")
    before, after = zipfile.ZipFile(path), zipfile.ZipFile(out)
    differing = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert sorted(differing) == ["xl/styles.xml", "xl/worksheets/sheet1.xml"]
    values = openpyxl.load_workbook(out, data_only=True)["Cards"]
    assert (values["N4"].value, values["N5"].value) == (None, 9), "only an outdated value is dropped"


def test_a_formula_is_replaced_only_with_a_note(tmp_path):
    book = sheets.book()
    book.active["E4"], book.active["I5"], book.active["J5"] = "=3*2", "=E5+3", "=1+2"
    path = as_calculated(saved(book, tmp_path), E4=6, I5=7, J5=3)
    edited = load(path).with_numbers({("Sand Viper", "attack_a"): 5, ("Kelp Heron", "attack_a"): 2})
    written = save_sheet(edited)
    assert changed_cells(path, written.path) == {"E4": 5, "E5": 2, "I5": 7}
    first, second = written.notes
    assert (
        "E4" in first and "=3*2" in first and "I5" in second and "=E5+3" in second and "old value" in second
    )
    assert load(written.path).deck == edited.deck
    assert "calcChain" not in str(
        [
            zipfile.ZipFile(written.path).namelist(),
            zipfile.ZipFile(written.path).read("xl/_rels/workbook.xml.rels"),
        ]
    )


def test_cells_that_shared_a_replaced_formula_keep_theirs(tmp_path):
    book = sheets.book()
    book.active["E4"], book.active["E5"] = "=F4+4", "=SHARED"
    path = as_calculated(saved(book, tmp_path), E4=6, E5=9)
    parts = {name: zipfile.ZipFile(path).read(name) for name in zipfile.ZipFile(path).namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in parts.items():
            data = data.replace(b"<f>F4+4</f>", b'<f t="shared" ref="E4:E5" si="0">F4+4</f>')
            archive.writestr(name, data.replace(b"<f>SHARED</f>", b'<f t="shared" si="0"/>'))
    out = save_sheet(load(path).with_card("Sand Viper", attack_a=5)).path
    assert sheets.cells(out)["Cards", "E5"] == "=F5+4" and load(out).deck[1].stances[0].stats[0] == 9


def test_a_merged_cell_is_split_when_one_of_its_cards_changes(tmp_path):
    book = sheets.book()
    book.active.merge_cells("D6:D7")
    path = saved(book, tmp_path)
    written = save_sheet(load(path).with_card("Rime Fox", domain="Water"))
    assert changed_cells(path, written.path) == {"D6": "Water", "D7": "Air"} and "merged" in written.notes[0]


def test_markup_and_styled_words_stay(tmp_path):
    book = sheets.book()
    book.active["E4"] = "<font size=3>6</font>"
    book.active["L5"] = CellRichText(TextBlock(InlineFont(b=True), "Sacrifice:"), " Deal 3 damage.")
    patch = {("Sand Viper", "attack_a"): 3, ("Kelp Heron", "ability_b_damage"): 12}
    sheet = openpyxl.load_workbook(
        save_sheet(load(saved(book, tmp_path)).with_numbers(patch)), rich_text=True
    ).active
    assert sheet["E4"].value == "<font size=3>3</font>"
    assert [str(part) for part in sheet["L5"].value] == ["Sacrifice:", " Deal 12 damage."] and sheet[
        "L5"
    ].value[0].font.b


def test_added_copied_and_cut_cards_in_a_workbook(tmp_path, bench):
    own = bench(path := saved(sheets.book(), tmp_path))
    own.copy("Mud Ox", "Mud Calf", attack_a=4)
    own.cut("Pike")
    changes = changed_cells(path, written := own.save())
    assert changes.pop("B9") == "# Pike" and "'Pike' is cut" in written.notes[0]
    row = {
        "B": "Mud Calf",
        "C": "Rare",
        "D": "Earth",
        "E": 4,
        "F": 5,
        "G": 1,
        "I": 3,
        "J": 7,
        "K": 2,
        "N": "=E10+F10",
    }
    assert changes == {f"{column}10": value for column, value in row.items()}
    assert load(written.path).deck == own.setup.deck


def test_a_new_card_goes_beneath_the_last_in_a_csv_file_and_a_missing_column_is_added(tmp_path, bench):
    (path := tmp_path / "cards.csv").write_text(sheets.csv_text(), "utf-8")
    own = bench(path)
    own.add("Newt", domain="Water", attack_a=1)
    own.edit("Pike", copies=2)
    lines = own.save().path.read_text("utf-8").splitlines()
    assert lines[2].endswith("Flavour,copies") and lines[3].endswith("Hiss.,1")
    assert lines[-3:] == [
        "C-06,Pike,Common,Water,6,3,5,,5,4,5,,Sharp.,2",
        ",Newt,,Water,1,4,4,,5,4,4,,,",
        "Note: first draft.",
    ]


@pytest.mark.parametrize(
    "name", ["=SUM(A1:A9)", "+cmd", "@x", "#Wolf", "//Wolf", "'=x", '<b>"A", B</b>', "007"]
)
@pytest.mark.parametrize("ending", ["csv", "xlsx", "ods"])
def test_a_name_stays_text(tmp_path, name, ending):
    (tmp_path / "cards.csv").write_text(sheets.csv_text(), "utf-8")
    saved(sheets.book(), tmp_path)
    shutil.copy(FIXTURES / "designer.ods", tmp_path / "cards.ods")
    out = save_sheet(load(tmp_path / f"cards.{ending}").with_card("Pike", name=name)).path
    assert load(out).deck[-1].name == name
    if ending == "xlsx":
        assert openpyxl.load_workbook(out).active["B9"].data_type == "s"
    elif ending == "csv":
        assert out.read_text("utf-8").splitlines()[-2].split(",")[1][0] not in "=+-@"
    else:
        assert zipfile.ZipFile(out).read("content.xml").count(b"table:formula") == len(sheets.CARDS)


def test_an_ods_file_comes_back_as_one(tmp_path, bench):
    own = bench(path := Path(shutil.copy(FIXTURES / "designer.ods", tmp_path)))
    own.edit(
        "Rime Fox", defence_b=9, ability_b="+1 Speed.\nOn hit: heal 1."
    )  # One of three like cells in a row.
    own.copy("Sand Viper")
    own.cut("Pike")
    out = own.save().path
    old, new = (pd.read_excel(file, None, header=None, engine="calamine") for file in (path, out))
    assert out.suffix == ".ods" and new["Ideas"].equals(old["Ideas"]) and load(out).deck == own.setup.deck
    assert new["Cards"].iloc[5, 8:11].tolist() == [4, 9, 4] and new["Cards"].iloc[9, 1:3].tolist() == [
        "Sand Viper 2",
        "Rare",
    ]
    assert new["Cards"].iloc[:5].equals(old["Cards"].iloc[:5]) and b"#FFF2A8" in zipfile.ZipFile(out).read(
        "content.xml"
    )


def test_an_xls_file_comes_back_as_xlsx_with_a_note(tmp_path):
    setup = load(shutil.copy(FIXTURES / "deck.xls", tmp_path))
    written = save_sheet(edited := setup.with_card(setup.items[0].name, speed_b=11))
    assert written.path.name == "deck-edited.xlsx" and ".xls file" in written.notes[0]
    assert load(written.path).deck == edited.deck


def test_sheets_named_after_domains(tmp_path, bench):
    book = openpyxl.Workbook()
    for domain in ("Air", "Earth", "Water"):
        rows = [sheets.HEADINGS, *(card for card in sheets.CARDS if card[3] == domain)]
        sheet = book.create_sheet(domain)
        for row in rows:
            sheet.append(row[:3] + row[4:])
    own = bench(f"{saved(book, tmp_path)}#*")
    own.add("Gull", domain="Air")
    own.add("Mole", domain="Earth")
    own.edit("Pike", domain="Air")
    cells = sheets.cells(own.save().path)
    assert (cells["Air", "B4"], cells["Earth", "B4"]) == ("Gull", "Mole")
    assert [cells["Water", f"M{row}"] for row in (1, 2, 3)] == ["domain", "Water", "Air"]


def test_a_letter_that_the_encoding_lacks_makes_the_file_utf8(tmp_path):
    (path := tmp_path / "cards.csv").write_bytes(sheets.csv_text().encode("cp1252"))
    written = save_sheet(load(path, encoding="cp1252").with_card("Pike", name="Щука"))
    assert (
        written.path.read_text("utf-8-sig") == sheets.csv_text().replace("Pike", "Щука")
        and "UTF-8" in written.notes[0]
    )


def test_nothing_is_overwritten(tmp_path):
    setup = load(path := saved(sheets.book(), tmp_path))
    data, (one, other) = path.read_bytes(), (setup.with_card("Pike", speed_a=n) for n in (1, 2))
    (tmp_path / "link.xlsx").symlink_to(path)
    for name, cause in (
        ("cards.xlsx", "original"),
        ("link.xlsx", "original"),
        ("cards.csv", "must end in .xlsx"),
    ):
        with pytest.raises(InputError, match=cause):
            save_sheet(one, tmp_path / name)
    names = [save_sheet(each).path.name for each in (one, one, other)]
    assert (
        names == ["cards-edited.xlsx", "cards-edited.xlsx", "cards-edited-2.xlsx"]
        and path.read_bytes() == data
    )
    with pytest.raises(InputError, match="exists and differs"):
        save_sheet(other, tmp_path / "cards-edited.xlsx")


def test_a_sheet_that_would_read_back_otherwise_is_not_written(tmp_path, monkeypatch):
    sheet = load(saved(sheets.book(), tmp_path)).with_card("Pike", speed_a=1).sheet()
    monkeypatch.setattr("game_core.content.writeback.xlsx.XlsxEditor.put", lambda *_: None)
    with pytest.raises(InputError, match="another Pike"):
        write_sheet(sheet, sheet.draft, None)
    assert [path.name for path in tmp_path.iterdir()] == ["cards.xlsx"]


def test_cards_and_export_keep_the_designers_columns_and_wording(tmp_path):
    setup = load(path := saved(sheets.book(), tmp_path))
    cards = setup.cards()
    assert cards.loc[1, ["ID", "Rarity", "Flavour"]].tolist() == ["C-02", "Common", "Tall, grey."]
    assert cards["ability_b"][1] == "Sacrifice: Deal three damage." and load(cards).digest == setup.digest
    wildlab.export(setup, tmp_path / "out")
    assert (tmp_path / "out" / "cards.xlsx").read_bytes() == path.read_bytes()
    assert GAME.setup(content=tmp_path / "out").cards().equals(cards)
    from_frame = pd.read_csv(save_sheet(load(cards).with_card("Pike", attack_a=2), tmp_path / "frame.csv"))
    assert from_frame.loc[5, ["ID", "attack_a"]].tolist() == ["C-06", 2]


def test_a_changed_stand_in_is_no_longer_labelled_one(tmp_path):
    wildlab.export("biowild", tmp_path)
    edited = load(tmp_path / "deck.csv").with_card(
        "Moss Elk", ability_a="If you have taken 5 or more damage, +2 Attack."
    )
    rows = pd.read_csv(save_sheet(edited)).set_index("name")
    assert rows.loc["Moss Elk", ["source", "wildlab_format"]].tolist() == ["user", 2]
    assert set(rows.drop("Moss Elk")["source"]) == {"stand-in"}


@pytest.mark.parametrize(
    ("text", "field", "value", "wanted"),
    [
        ("Sacrifice: Deal Three damage.", "damage", 2, "Sacrifice: Deal Two damage."),
        ("+2 Attack and +2 Speed against Water!", "speed", 3, "+2 Attack and +3 Speed against Water!"),
        (
            "If you have taken more than 4 damage, +4 Attack.",
            "threshold",
            4,
            "If you have taken more than 3 damage, +4 Attack.",
        ),
        ("On hit, put a token on this creature.", "tokens", 2, "On hit, put two tokens on this creature."),
        ("On hit, put 2 tokens on this creature.", "tokens", 1, "On hit, put 1 token on this creature."),
        (
            "Thorns 2 (When this blocks, deal 2 damage.)",
            "damage",
            3,
            "Thorns 3 (When this blocks, deal 3 damage.)",
        ),
        ("This creature attacks twice.", "attacks", 3, "This creature attacks three times."),
        ("<b>Venom:</b> on hit, deal 2 damage.", "damage", 1, "<b>Venom:</b> on hit, deal 1 damage."),
    ],
)
def test_a_number_changes_in_the_designers_own_words(text, field, value, wanted):
    setup = GAME.setup(deck="four").with_card("Dusk Owl", ability_a=text)
    assert setup.with_numbers({("Dusk Owl", f"ability_a_{field}"): value}).cards()["ability_a"][1] == wanted


def test_a_number_that_two_effects_share_rewords_only_its_sentence():
    setup = GAME.setup(deck="four").with_card(
        "Dusk Owl", ability_a="Heal two when revealed. +1 Attack and Defence."
    )
    text = setup.with_numbers({("Dusk Owl", "ability_a_attack"): 2}).cards()["ability_a"][1]
    assert text.startswith("Heal two when revealed. ")
    assert parse_ability(text) == parse_ability("Heal two when revealed. +2 Attack and +1 Defence.")


def test_a_note_tells_of_wildlabs_wording_and_of_a_sheet_that_has_changed_since(tmp_path):
    book = sheets.book()
    book.active["H9"] = "+1 Attack and Defence against Water."
    setup = load(saved(book, tmp_path)).with_numbers({("Pike", "ability_a_attack"): 2})
    book.active["M4"] = "Later flavour."
    saved(book, tmp_path)
    worded, changed = save_sheet(setup).notes
    assert "Pike's Stance A now has Wildlab's wording" in worded and "changed since it was read" in changed


def test_a_renamed_card_still_calls_itself_by_name(tmp_path):
    setup = load(saved(sheets.book(), tmp_path)).with_card("Rime Fox", name="Snow Fox")
    assert setup.cards()["ability_a"][2] == "When Snow Fox hits, heal 2."


@pytest.mark.parametrize("seed", range(4))
def test_any_patch_reads_back(tmp_path, seed):
    wildlab.export("biowild", tmp_path, deck=f"random:{1000 + seed}")
    setup, chance = load(tmp_path / "deck.csv"), random.Random(seed)
    patch = {n[:2]: min(n.value + 1, n.high) for n in chance.sample(setup.numbers(), 25)}
    assert load(save_sheet(edited := setup.with_numbers(patch)).path).digest == edited.digest
