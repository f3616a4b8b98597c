"""Tables for a terminal. Users' text goes in as `Text`, so none of it is read as markup."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from game_core.errors import encodable, output_encoding, printable
from wildlab.output.figures import interval

if TYPE_CHECKING:
    import pandas as pd

    from game_core.game import Setup

PIPE_WIDTH = 120
RATE_HEADINGS = ("Games", "Win rate", "95% interval")


def text(value: object, style: str = "") -> Text:
    return Text(encodable(printable(str(value))), style)


def table(title: str, left: Sequence[str], right: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Words to the left, where they may fold; numbers to the right, where they may not."""
    result = Table(title=text(title, "bold") if title else None, title_justify="left", box=box.SIMPLE_HEAD)
    result.pad_edge, result.padding = False, (0, 1, 0, 0)
    for name in left:
        result.add_column(name, overflow="fold")
    for name in right:
        result.add_column(name, justify="right", no_wrap=True)
    for cells in rows:
        result.add_row(*map(text, cells))
    return result


def number(value: float, form: str) -> str:
    return "-" if math.isnan(value) else format(value, form)


def rate_cells(row: Any) -> tuple[str, str, str]:
    return f"{row.games:,}", number(row.win_rate, ".2%"), interval(row.ci_low, row.ci_high)


def heading(setup: Setup, summary: str) -> list[RenderableType]:
    notice = [text(setup.stand_in_notice, "yellow")] if setup.stand_in_notice else []
    return [text(f"{setup.game.title}: {summary}", "bold"), *notice, ""]


def rows_of(frame: pd.DataFrame) -> Iterable[Any]:
    return frame.itertuples(index=False)


def entry_table(frame: pd.DataFrame, title: str = "") -> Table:
    return table(
        title, ("Name", "Kind", "Source", "Text"), (), rows_of(frame[["name", "kind", "source", "text"]])
    )


def reading_table(frame: pd.DataFrame) -> Table:
    """A line that has a head, up to two spaces or more, folds clear of it."""
    result = table("", ("Name", "Kind", "Source", "Text"), (), ())
    for row in rows_of(frame):
        lines = Table.grid(Column(overflow="fold"))
        for line in row.wording.split("\n"):
            head, rest = re.split(r"(?<=  )(?! )", line, maxsplit=1) if "  " in line.rstrip() else ("", line)
            hanging = Table.grid(Column(no_wrap=True), Column(overflow="fold"))
            hanging.add_row(text(head), text(rest))
            lines.add_row(hanging if head else text(rest))
        result.add_row(text(row.name), text(row.kind), text(row.source), lines)
    return result


class _Page(io.StringIO):
    @property
    def encoding(self) -> str:  # type: ignore[override]
        return output_encoding()


def as_text(parts: Iterable[RenderableType]) -> str:
    """For standard output. Where that is not Unicode, rich rules its tables in ASCII."""
    page = _Page()
    Console(file=page, width=PIPE_WIDTH, force_jupyter=False, color_system=None).print(*parts, sep="\n")
    return encodable("\n".join(line.rstrip() for line in page.getvalue().splitlines()))


def show(*parts: RenderableType) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = PIPE_WIDTH
    for part in parts:
        console.print(part)
