"""Every card's win rate in one version of a deck, beside that in another."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd
from rich.console import RenderableType

from game_core.render import html
from wildlab.output.bars import bar_table
from wildlab.output.notebook import Result
from wildlab.output.terminal import table, text
from wildlab.stats.jackknife import column_names

ROUGH, ADAPTED, FINAL = "rough", "adapted", "final"
STAGES = ROUGH, ADAPTED, FINAL
_WORDS = {ROUGH: "Rough", ADAPTED: "Sharpening", FINAL: "Final"}


def _cell(row: dict[Any, Any], name: str) -> str:
    """With ±, since the table must fit beside the fields."""
    value, low, high = (100 * row[column] for column in column_names(name))
    shown = f"{value:+z.1f}" if name == "change" else f"{value:.1f}%"
    return (
        "-"
        if math.isnan(value)
        else shown + f" ±{max(high - value, value - low):.1f}" * (not math.isnan(low))
    )


@dataclass(frozen=True, eq=False, repr=False)
class WinRates(Result):
    """`items` is as in the result of `compare`."""

    items: pd.DataFrame
    games: int
    stage: str
    players: str  # Who played, in words.
    notice: str
    edited: frozenset[str] = frozenset()
    cut: tuple[str, ...] = ()
    titles: tuple[str, str] = ("Original", "Now")
    stale: bool = False  # Whether the deck has been edited since.

    @property
    def half_width(self) -> float:
        """That of the widest interval of a win rate."""
        return float((self.items["after_high"] - self.items["after_low"]).max(skipna=False) / 2)

    @property
    def status(self) -> str:
        if self.stale:
            return "Stale: these figures are from before the last edit."
        precision = f", ±{100 * self.half_width:.1f} points" * (not math.isnan(self.half_width))
        return f"{_WORDS[self.stage]}: {self.games:,} games{precision}, {self.players}." + (
            f" Cut: {', '.join(self.cut)}." * bool(self.cut)
        )

    def _rows(self) -> tuple[list[str], list[list[str]], pd.DataFrame]:
        """Edited cards come first, and the others keep their order, so that no row jumps about."""
        frame = self.items.sort_values("name", key=lambda names: ~names.isin(self.edited), kind="stable")
        rows = []
        for row in frame.to_dict("records"):
            mark = " (new)" if math.isnan(row["before"]) else " (edited)" * (row["name"] in self.edited)
            rows.append([row["name"] + mark, *(_cell(row, name) for name in ("before", "after", "change"))])
            rows[-1][-1] = rows[-1][-1] if self.edited or self.cut else "-"
        return ["Card", *self.titles, "Change"], rows, frame

    def tables(self) -> list[RenderableType]:
        headings, rows, _ = self._rows()
        return [
            text(self.status, "bold"),
            text(self.notice, "yellow"),
            table("", headings[:1], headings[1:], rows),
        ]

    def _repr_html_(self) -> str:
        headings, rows, frame = self._rows()
        figures = frame[list(column_names("after"))].to_numpy(float)
        shown = bar_table(headings, rows, [False, True, True, True], figures, 0.5, "Against 50%")
        look = "opacity:0.4" if self.stale else "opacity:0.75;font-style:italic" * (self.stage == ROUGH)
        shown = f'<div style="{look}">{shown}</div>'
        return f"<div>{html.heading(self.status)}{shown}{html.notice(self.notice)}</div>"
