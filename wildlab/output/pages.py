"""Filling in an HTML template, with the script and the style that lie beside it."""

import base64
import hashlib
from pathlib import Path

import jinja2
from markupsafe import Markup

from game_core.errors import printable


def _as_text(value: object) -> object:
    return value if isinstance(value, Markup) else printable(str(value))


def render_page(template: Path, **values: object) -> str:
    """Every value is shown as text, unless it is `Markup`."""
    page, script, style = (template.with_suffix(end).read_text("utf-8") for end in (".html", ".js", ".css"))
    templates = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.from_string(page).render(
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=Markup(style),
        **values,
    )
