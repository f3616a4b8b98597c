"""How often each option of an item is taken, such as a card's Stances, before and after a change."""

from typing import Any

import pandas as pd

from wildlab.lab.claims import option_uses
from wildlab.lab.survey import Surveyed
from wildlab.stats.jackknife import column_names

# An option withers if it was taken this often, and keeps under half of that.
_ALIVE, _KEPT = 0.1, 0.5
COLUMNS = ["name", "option", "games", *column_names("before"), *column_names("after"), "withers"]


def choice_frame(before: Surveyed, after: Surveyed) -> pd.DataFrame:
    """For two versions with the same items."""
    rows: list[tuple[Any, ...]] = []
    for facet, later in zip(before.metrics.facets, after.metrics.facets, strict=True):
        if not (facet.options and facet.columns):
            continue
        size, cells = len(facet.rows.labels) * len(facet.columns.labels), after.cells(later)
        uses = zip(
            facet.rows.labels, option_uses(before, facet), option_uses(after, later), cells, strict=True
        )
        for name, then, now, line in uses:
            games = min(sum(cell["count"] for cell in line), after.games)
            for label, old, new in zip(facet.columns.labels, then, now, strict=True) if games else ():
                was, left = old(size), new(size)
                withers = was.value >= _ALIVE and left.value < _KEPT * was.value and left.high < was.low
                rows.append((name, f"{facet.columns.name.title()} {label}", games, *was, *left, withers))
    return pd.DataFrame(rows, columns=COLUMNS)
