"""A study as one HTML page that loads nothing."""

import base64
import io
import warnings
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

import pandas as pd
from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.figure import Figure

from wildlab.lab.wording import shown
from wildlab.output.pages import render_page

_DATA = Path(__file__).parent / "data"
_OPEN_ROWS = 40  # A longer table starts folded.


class _Reported(Protocol):
    """What is read of a `Study`, which lies above this module."""

    @property
    def frames(self) -> Mapping[str, pd.DataFrame]: ...

    def sections(self) -> Sequence[Any]: ...

    def plot(self, name: str) -> Figure: ...

    def statements(self) -> Sequence[Any]: ...

    def card_pages(self) -> Mapping[str, str]: ...


def _picture(figure: Figure) -> str:
    """The browser draws the text, and so has the letters that matplotlib's font lacks."""
    svg = io.BytesIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "wildlab"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def page(study: _Reported, only_cards: bool = False) -> str:
    sections = [
        (
            section,
            _picture(study.plot(section.name)) if section.plot else "",
            shown(study.frames[section.name]),
        )
        for section in study.sections()
        if not only_cards
    ]
    return render_page(
        _DATA / "report.html",
        study=study,
        sections=sections,
        statements=[] if only_cards else study.statements(),
        pages={name: Markup(body) for name, body in study.card_pages().items()},
        open_rows=_OPEN_ROWS,
        release=version("wildlab"),
    )
