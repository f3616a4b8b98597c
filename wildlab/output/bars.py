"""A table with a small bar in each row, in plain HTML: it needs no script, picture or style sheet."""

from collections.abc import Sequence

import numpy as np

from game_core.jit import Array
from game_core.render import html

_WIDTH, _ABOVE, _BELOW = 150, "#d9731a", "#1f5fa8"


def _bar(figures: Array, zero: float, least: float, most: float) -> html.Markup:
    """A bar from `zero` to the figure, and a line for its interval."""
    value, low, high, start = _WIDTH * (np.array([*figures, zero]) - least) / (most - least)

    def box(one: float, other: float, top: int, height: int, colour: str) -> str:
        size = f"left:{min(one, other):.0f}px;width:{max(abs(one - other), 1):.0f}px;"
        size += f"top:{top}px;height:{height}px"
        return f'<div style="position:absolute;{size};background:{colour}"></div>' * bool(
            np.isfinite(one + other)
        )

    parts = (
        box(start, value, 3, 8, _ABOVE if value > start else _BELOW),
        box(low, high, 6, 2, "#777"),
        box(start, start, 0, 14, "#777"),
    )
    return html.Markup(f'<div style="position:relative;width:{_WIDTH}px;height:14px">{"".join(parts)}</div>')


def bar_table(
    headings: Sequence[str],
    rows: Sequence[Sequence[object]],
    numeric: Sequence[bool],
    figures: Array,
    zero: float,
    title: str,
) -> str:
    """`figures` has each row's value, and the two ends of its interval."""
    known = np.append(figures[np.isfinite(figures)], zero)
    least, most = known.min(), max(known.max(), known.min() + 1e-9)
    cells = [[*row, _bar(own, zero, least, most)] for row, own in zip(rows, figures, strict=True)]
    return html.table("", [*headings, title], cells, [*numeric, False], fold=False)
