"""The lab's figures in words, for sentences and for the cells of tables."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from wildlab.output.figures import NUMBER, POINTS, RATE, USE, with_interval
from wildlab.stats.intervals import Estimate
from wildlab.stats.jackknife import column_names

# Kinds of evidence.
DEALT = "causal: dealt at random"
REMOVED = "causal: blanked on the same deals"
BANNED = "causal: banned on the same deals"
REPLACED = "causal: replaced by ordinary ones on the same deals"
OBSERVED = "correlation"
PRINTED = "follows from the text"

_UNITS = {
    **dict.fromkeys(
        ("win_rate", "use", "before", "after", "target", "share", "beginner", "even", "leeway"), USE
    ),
    **dict.fromkeys(("edge", "worth", "synergy", "cost", "gain", "change", "miss", "miss_before"), RATE),
    **dict.fromkeys(("skill", "together"), RATE),
    **dict.fromkeys(("mean_margin", "lead", "worth_margin", "synergy_margin", "cost_margin"), POINTS),
    **dict.fromkeys(("gain_margin", "change_margin", "together_margin", "difference"), POINTS),
}


def amount(value: float, unit: str) -> str:
    return f"{value:z.1%}" if unit == USE else f"{value:z.2f} points"


def span(estimate: Estimate, unit: str) -> str:
    """The size of an effect with its interval, without its sign."""
    scale, name = (100, "percentage points") if unit == RATE else (1, "points")
    sign = scale if estimate.value > 0 else -scale
    low, high = sorted((sign * estimate.low, sign * estimate.high))
    return f"{sign * estimate.value:.1f} {name} ({low:z.1f} to {high:z.1f})"


class Cell(NamedTuple):
    text: str
    number: float | None = None  # What it sorts by, if not by its text.


class Shown(NamedTuple):
    headings: list[str]
    rows: list[list[Cell]]
    numeric: list[bool]
    labels: str  # What is the same in every row, and so has no column.


def shown(frame: pd.DataFrame) -> Shown:
    """Each figure shares a cell with its interval. A column `unit` speaks for figures of mixed kinds."""
    ends = {end for name in frame.columns for end in column_names(name)[1:]}
    same = [name for name in ("evidence", "kind", "source") if name in frame and frame[name].nunique() == 1]
    names = [name for name in frame.columns if name not in {*ends, *same, "unit"}]
    labels = " ".join(f"{name.capitalize()}: {frame[name].iloc[0]}." for name in same)

    def cells(row: dict[Any, Any]) -> Iterator[Cell]:
        for name in names:
            value, *bounds = (row.get(column, math.nan) for column in column_names(name))
            if isinstance(value, bool | str):
                yield Cell({True: "yes", False: "no"}[value] if isinstance(value, bool) else value)
            elif isinstance(value, int):
                yield Cell(f"{value:,}", value)
            else:
                unit = _UNITS.get(name) or row.get("unit", NUMBER)
                yield Cell(
                    with_interval(value, bounds[0], bounds[1], unit), None if math.isnan(value) else value
                )

    rows = [list(cells(row)) for row in frame.to_dict("records")]
    headings = [name.replace("_margin", ", margin").replace("mean, ", "").replace("_", " ") for name in names]
    numeric = [frame[name].dtype.kind in "if" for name in names]
    return Shown(
        [heading.capitalize() for heading in headings], rows, numeric, labels.replace("causal:", "causal,")
    )
