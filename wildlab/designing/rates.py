"""Every card's win rate in one version of a deck, beside that in another."""

import math
from dataclasses import dataclass

import pandas as pd
from rich.console import RenderableType

from game_core.render import html
from wildlab.output.bars import bar_table
from wildlab.output.figures import RATE, USE, with_interval
from wildlab.output.notebook import Result
from wildlab.output.terminal import table, text
from wildlab.stats.jackknife import column_names

ROUGH, ADAPTED, FINAL = "rough", "adapted", "final"
STAGES = ROUGH, ADAPTED, FINAL
_WORDS = {ROUGH: "Rough", ADAPTED: "Sharpening", FINAL: "Final"}


@dataclass(frozen=True, eq=False, repr=False)
class WinRates(Result):
    """`items` is as in the result of `compare`."""

    items: pd.DataFrame
    games: int
    stage: str
    players: str  # Who played, in words.
    notice: str
    edited: frozenset[str] = frozenset()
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
        return f"{_WORDS[self.stage]}: {self.games:,} games{precision}, {self.players}."

    def _rows(self) -> tuple[list[str], list[list[str]], pd.DataFrame]:
        """Edited cards come first, and the others keep their order, so that no row jumps about."""
        frame = self.items.sort_values("name", key=lambda names: ~names.isin(self.edited), kind="stable")
        rows = []
        for row in frame.to_dict("records"):
            before, after, change = (
                [row[c] for c in column_names(name)] for name in ("before", "after", "change")
            )
            mark = " (new)" if math.isnan(before[0]) else " (edited)" * (row["name"] in self.edited)
            rates = (
                with_interval(before[0], before[1], before[2], USE),
                with_interval(after[0], after[1], after[2], USE),
            )
            rows.append([row["name"] + mark, *rates, with_interval(change[0], change[1], change[2], RATE)])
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
