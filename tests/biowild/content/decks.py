"""The sample deck as rows, and ways to save it."""

import csv
import io
import re
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook

from biowild_env.content.deck import read_deck
from game_core.errors import InputError

FIXTURES = Path(__file__).parents[2] / "fixtures"
SAMPLE = FIXTURES / "deck-v1.csv"


def sample_rows(columns=10):
    """The header and 18 cards. Row n of a spreadsheet is at index n - 1."""
    return [row[:columns] for row in csv.reader(io.StringIO(SAMPLE.read_text("utf-8")))]


def edited(*changes, rows=None):
    """The rows with each (spreadsheet row, column name, text) entered."""
    rows = rows or sample_rows()
    for row, column, text in changes:
        rows[row - 1][rows[0].index(column)] = text
    return rows


def rows_of(cards):
    header, *known = sample_rows()
    return [header, *([f"Card {index}", *known[index % len(known)][1:]] for index in range(cards))]


def as_csv(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


def save(folder, content, name="deck.csv"):
    """Write rows, text or bytes."""
    text = as_csv(content) if isinstance(content, list) else content
    path = folder / name
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def read(folder, content):
    notes = []
    return read_deck(save(folder, content), notes), notes


def refusal(folder, content):
    with pytest.raises(InputError) as caught:
        read(folder, content)
    return caught.value.problems


def clean_deck():
    return read_deck(SAMPLE, [])


def workbook(path, change=lambda book: None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in (sheets or {"Cards": sample_rows()}).items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([int(c) if isinstance(c, str) and c.isdecimal() else c or None for c in row])
    change(book)
    book.save(path)
    return path


def rewrite(path, old, new, part="xl/worksheets/sheet1.xml"):
    """Change a workbook's XML, to have what openpyxl does not write."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[part], made = re.subn(old, new, parts[part])
    assert made
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
