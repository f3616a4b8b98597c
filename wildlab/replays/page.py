"""A replay as one HTML page that loads nothing."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Protocol

from markupsafe import Markup

from game_core.match import Match
from game_core.render.picture import Picture
from wildlab.output.pages import render_page

_DATA = Path(__file__).parent / "data"


class _Shown(Protocol):
    """What is read of a `Replay`, which lies above this module."""

    steps: list[Any]

    def positions(self) -> Iterator[Match]: ...

    def heading(self, seat: int | None) -> list[str]: ...


def _runs(numbers: Iterable[int]) -> list[list[int]]:
    """Each stretch of consecutive numbers as its start and its end."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number:
            runs[-1][1] += 1
        else:
            runs.append([number, number + 1])
    return runs


def page(replay: _Shown, viewer: int | None) -> str:
    """Each shape is stored once, since few of them change from one position to the next."""
    shapes: dict[str, int] = {}
    frames, picture = [], Picture(960, 40, "No position can be shown")
    for match in replay.positions():
        picture = match.draw(viewer)
        frames.append(_runs(shapes.setdefault(element, len(shapes)) for element in picture.elements()))
    picture.title = "The position"
    return render_page(
        _DATA / "replay.html",
        replay=replay,
        heading=replay.heading(viewer),
        steps=[step.lines(viewer) for step in replay.steps],
        board=Markup(picture.svg([])),
        drawings={"shapes": list(shapes), "frames": frames},
    )
