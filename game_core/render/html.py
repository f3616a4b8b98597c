"""Pieces of HTML for a notebook. Their styles are inline, since notebooks drop style sheets."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from game_core.cards import CardFace
from game_core.errors import printable
from game_core.sources import Source

OPEN_ROWS = 20  # A longer table starts folded.
CHANGED = "background:#fff2a8"
_SIDE = "padding:3px 8px;min-height:92px;border-top:1px solid #d5d9df"
_STAT = "display:inline-block;width:33%;text-align:center"
_CARD = (
    "display:inline-block;vertical-align:top;box-sizing:border-box;width:176px;margin:0 6px 6px 0;"
    "border-radius:8px;background:#fff;color:#1c2128;font:12px/1.3 sans-serif;overflow:hidden;"
    "overflow-wrap:anywhere;text-align:left"
)


class Markup(str):
    """HTML that was made here. Any other value is shown as text."""


def as_text(value: object) -> str:
    """A notebook takes what stands between dollar signs for mathematics, unless an element parts them."""
    if isinstance(value, Markup):
        return value
    text = "<br>".join(escape(printable(line)) for line in str(value).split("\n"))
    return text.replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def line(value: object, style: str = "") -> str:
    return f'<div style="margin:4px 0;overflow-wrap:anywhere;{style}">{as_text(value)}</div>' * bool(value)


def heading(value: object) -> str:
    return line(value, "font-weight:bold")


def notice(value: object) -> str:
    return line(value, "border-left:4px solid #d9a21a;padding-left:8px")


def remark(value: object) -> str:
    return line(value, "opacity:0.7;font-size:90%")


def folded(summary: str, html: str) -> str:
    head = f'<summary style="cursor:pointer;display:list-item">{as_text(summary)}</summary>'
    return f"<details>{head}{html}</details>"


def table(
    title: str,
    headings: Sequence[str],
    rows: Sequence[Sequence[object]],
    numeric: Sequence[bool],
    fold: bool = True,
) -> str:
    def cells(tag: str, values: Sequence[object]) -> str:
        styles = ("text-align:right;white-space:nowrap" if own else "text-align:left" for own in numeric)
        pairs = zip(values, styles, strict=True)
        return "".join(f'<{tag} style="{style};padding:2px 8px">{as_text(v)}</{tag}>' for v, style in pairs)

    body = "".join(f"<tr>{cells('td', row)}</tr>" for row in rows)
    head = f"<thead><tr>{cells('th', headings)}</tr></thead>"
    html = f'<table style="margin:4px 0 12px;border-collapse:collapse">{head}<tbody>{body}</tbody></table>'
    if fold and len(rows) > OPEN_ROWS:
        return folded(f"{title.rstrip('.') or 'Table'}: {len(rows):,} rows", html)
    return heading(title) + html


def card(face: CardFace, before: CardFace | None = None) -> str:
    """Both sides are upright here. What differs from `before` is marked."""
    parts = []
    for side, old in zip(face.sides, (before or face).sides, strict=True):
        stats = "".join(
            f'<span style="{_STAT};{CHANGED * (old.stats[name] != value)}">'
            f'<b style="font-size:17px">{value}</b><br><small>{as_text(name)}</small></span>'
            for name, value in side.stats.items()
        )
        text = line(side.text, CHANGED * (old.understood != side.understood))
        label = f'<small style="color:#66707c">{as_text(side.label)}</small>'
        parts.append(f'<div style="{_SIDE}">{label}<br>{stats}{text}</div>')
    about = (
        face.group
        + f", {face.copies} copies" * (face.copies > 1)
        + ", stand-in" * (face.source is Source.STAND_IN)
    )
    name = f"<b>{as_text(face.name)}</b><br><small>{as_text(about)}</small>"
    head = f'<div style="background:{face.colour};color:#fff;padding:4px 8px">{name}</div>'
    return f'<div style="{_CARD};border:2px solid {face.colour}">{head}{"".join(parts)}</div>'


def cards(faces: Iterable[CardFace], before: Mapping[str, CardFace] | None = None) -> str:
    return f"<div>{''.join(card(face, (before or {}).get(face.name)) for face in faces)}</div>"


def setup_html(setup: Any) -> str:
    settings = ", ".join(f"{name}={value}" for name, value in setup.settings.items())
    if sheet := setup.sheet():
        faces = sheet.faces()
        size, shown = f"{sum(face.copies for face in faces)} cards", cards(faces)
    else:
        rows = [
            (item.name, item.kind, item.source.value, item.text) for item in setup.items if not item.is_rule
        ]
        size, shown = (
            f"{len(rows)} items",
            table("Items", ("Name", "Kind", "Source", "Text"), rows, [False] * 4),
        )
    parts = heading(f"{setup.game.title}: {size}"), notice(setup.stand_in_notice), *map(remark, setup.notes)
    return f"<div>{''.join(parts)}{shown}{remark(settings and f'Settings: {settings}.')}</div>"
