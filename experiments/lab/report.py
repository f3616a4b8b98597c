"""A study as one HTML page that loads nothing."""

import base64
import hashlib
import io
import warnings
from importlib.metadata import version
from pathlib import Path

import jinja2
from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.figure import Figure

from experiments.lab.study import Study
from experiments.lab.wording import shown
from game_core.errors import printable

_DATA = Path(__file__).parent / "data"
_OPEN_ROWS = 40  # A longer table starts folded.


def _picture(figure: Figure) -> str:
    """The browser draws the text, and so has the letters that matplotlib's font lacks."""
    svg = io.BytesIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "wildlab"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def _as_text(value: object) -> object:
    return value if isinstance(value, Markup) else printable(str(value))


def page(study: Study) -> str:
    script, style = ((_DATA / name).read_text("utf-8") for name in ("report.js", "report.css"))
    sections = [
        (
            section,
            _picture(study.plot(section.name)) if section.plot else "",
            shown(study.frames[section.name]),
        )
        for section in study.sections()
    ]
    templates = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.from_string((_DATA / "report.html").read_text("utf-8")).render(
        study=study,
        sections=sections,
        open_rows=_OPEN_ROWS,
        release=version("wildlab"),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=Markup(style),
    )
