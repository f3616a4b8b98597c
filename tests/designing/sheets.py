"""A designer's own sheet, with all that Wildlab does not read. Its cards are made up."""

import csv
import io

import openpyxl
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill

HEADINGS = ["ID", "Card Name", "Rarity", "Element", "ATK A", "DEF A", "SPD A", "Effect A"]
HEADINGS += ["ATK B", "DEF B", "SPD B", "Effect B", "Flavour"]
CARDS = [
    [
        "C-01",
        "Sand Viper",
        "Rare",
        "Earth",
        6,
        2,
        7,
        "Gets +2 Attack if it attacks first.",
        3,
        5,
        4,
        "",
        "Hiss.",
    ],
    [
        "C-02",
        "Kelp Heron",
        "Common",
        "Water",
        4,
        5,
        5,
        "",
        7,
        3,
        3,
        "Sacrifice: Deal three damage.",
        "Tall, grey.",
    ],
    ["C-03", "Rime Fox", "Common", "Air", 5, 3, 6, "When Rime Fox hits, heal 2.", 4, 4, 4, "", 'Says "brr".'],
    ["C-04", "Émeu", "Common", "Air", 5, 4, 4, "", 4, 6, 2, "", "Ne vole pas."],
    ["C-05", "Mud Ox", "Rare", "Earth", 7, 5, 1, "", 3, 7, 2, "", "Slow."],
    ["C-06", "Pike", "Common", "Water", 6, 3, 5, "", 5, 4, 5, "", "Sharp."],
]
FIRST_ROW = 4  # Of the cards in the workbook.


def csv_text(separator=",", end="\n"):
    text = io.StringIO()
    rows = [["My deck"], [], HEADINGS, *CARDS[:3], [], *CARDS[3:], ["Note: first draft."]]
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue()


def book():
    made = openpyxl.Workbook()
    sheet = made.active
    sheet.title = "Cards"
    for row in (["My deck"], [], [*HEADINGS, "Sum"], *CARDS):
        sheet.append([None if cell == "" else cell for cell in row])
    for row in range(FIRST_ROW, FIRST_ROW + len(CARDS)):
        sheet[f"N{row}"] = f"=E{row}+F{row}"
        sheet[f"E{row}"].font = Font(bold=True, color="FF0000")
        sheet[f"B{row}"].fill = PatternFill("solid", fgColor="DDEEFF")
    sheet["E4"].comment = Comment("Too high?", "A designer")
    sheet.column_dimensions["H"].width, sheet.freeze_panes = 40, "C4"
    made.create_sheet("Ideas")["A1"] = "More birds"
    return made


def cells(path):
    return {
        (sheet.title, cell.coordinate): cell.value
        for sheet in openpyxl.load_workbook(path)
        for row in sheet.iter_rows()
        for cell in row
        if cell.value is not None
    }


def changed_cells(before, after):
    old, new = cells(before), cells(after)
    return {place[1]: new.get(place) for place in old | new if old.get(place) != new.get(place)}
