"""How many there are of each card, and whether that makes a deck that can be played."""

import re
from itertools import accumulate

from biowild_env.constants import MAX_CARDS, PLACES, SEATS
from biowild_env.content.columns import COPIES
from biowild_env.content.evidence import TIMES
from game_core.content.sheet import Sheet, some
from game_core.errors import quoted

_IN_NAME = re.compile(r"^(\d\d? ?[x×]|[x×] ?\d\d?) |[ (\[]([x×] ?\d\d?|\d\d? ?[x×])[)\]]?$")


def read_copies(sheet: Sheet, notes: list[str], playable: bool = True) -> dict[int, int]:
    """The copies of each row. Those with none are taken out of the sheet, whatever else is in them."""
    copies, left_out, unsure = {}, [], bool(sheet.unclear) or not playable
    for row, cells in list(sheet.rows.items()):
        faults = len(sheet.problems)
        copies[row] = sheet.whole_number(row, COPIES, 0, MAX_CARDS, TIMES) if cells[COPIES] else 1
        if len(sheet.problems) > faults:
            copies[row], unsure = 1, True
        elif not copies[row]:
            left_out.append(f"{quoted(cells['name'])} ({sheet.row_name(row)})")
            del copies[row], sheet.rows[row]
    _check_size(sheet, copies, unsure)
    if left_out:
        notes.append(f"{sheet.path}: left out, with a quantity of 0: {some(left_out)}.")
    uncounted = [cells["name"] for cells in sheet.rows.values() if not cells[COPIES]]
    if uncounted and (left_out or len(uncounted) < len(copies)):
        notes.append(f"{sheet.path}: counted once, with no quantity: {some(list(map(quoted, uncounted)))}.")
    elif named := [quoted(name) for name in uncounted if _IN_NAME.search(name)]:
        advice = f"A quantity goes in a column {COPIES}, not in the name"
        notes.append(f"{sheet.path}: each of these is one card: {some(named)}. {advice}.")
    return copies


def _check_size(sheet: Sheet, copies: dict[int, int], unsure: bool) -> None:
    """`unsure` is for a sheet with a row or a quantity that could not be read."""
    total = sum(copies.values())
    copied = total > len(copies)
    size = f"the deck has {total} card{'s' * (total != 1)}{', copies counted' * copied}"
    if total > MAX_CARDS:
        row = next(row for row, n in zip(copies, accumulate(copies.values()), strict=True) if n > MAX_CARDS)
        advice = "Lower the quantities" if copied else "Remove the rows from here on"
        sheet.fault(row, COPIES if copied else "name", f"{size}, and a pool holds {MAX_CARDS}. {advice}")
    elif not unsure and (total < SEATS or (total < PLACES and total % SEATS)):
        advice = f"Give it {PLACES}, or a smaller even number for a short game"
        sheet.fault(max(copies, default=1) + 1, "name", f"{size}, which two players cannot share. {advice}")
