"""Results in a notebook: the tables that a terminal shows, as HTML."""

import base64
import io
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from game_core.render import html
from wildlab.output.terminal import as_text

_STYLES: dict[str, Callable[[object], str]] = {
    "bold": html.heading,
    "yellow": html.notice,
    "dim": html.remark,
}


def as_html(parts: Iterable[RenderableType]) -> str:
    return f"<div>{''.join(map(_part, parts))}</div>"


def _part(part: RenderableType) -> str:
    if not isinstance(part, Table):
        return _STYLES.get(str(part.style) if isinstance(part, Text) else "", html.line)(str(part))
    rows = list(zip(*(map(str, column.cells) for column in part.columns), strict=True))
    headings, numeric = [str(c.header) for c in part.columns], [c.justify == "right" for c in part.columns]
    return html.table(str(part.title or ""), headings, rows, numeric)


def picture_html(figure: Any, about: str) -> str:
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(picture, format="png", dpi=80, metadata={"Software": None})
    source = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
    return f'<img src="{source}" alt="{about}" style="max-width:100%">'


class Result(ABC):
    """It shows the same tables in a terminal and in a notebook."""

    @abstractmethod
    def tables(self) -> list[RenderableType]: ...

    def __repr__(self) -> str:
        return as_text(self.tables())

    def _repr_html_(self) -> str:
        return as_html(self.tables())


class ResultFrame(pd.DataFrame):
    """A frame that a verb returns. Whatever is made from it is a plain frame, and shows as one."""

    @abstractmethod
    def _shown(self) -> str: ...

    def _repr_html_(self) -> str | None:
        try:
            return self._shown()
        except (KeyError, AttributeError, TypeError, ValueError):  # Its columns were changed in place.
            return pd.DataFrame(self)._repr_html_()  # type: ignore[operator, no-any-return]
