"""What the results of the lab's verbs share: frames, JSON, files, plots and a report."""

from __future__ import annotations

import json
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import pandas as pd

from game_core.content.files import write_files
from game_core.errors import InputError, unknown
from game_core.game import FilePath, Setup
from game_core.render import html
from wildlab.lab.wording import OBSERVED, shown
from wildlab.output.frames import SUMMARY_FORMAT, frame_csv, records, workbook
from wildlab.output.notebook import Result, as_html
from wildlab.output.terminal import table, text

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType

_BETWEEN_RIVALS = ("seats", "draws", "course", "margins")  # These say nothing of a co-operative game.
_MOST_OPEN = 6  # Statements, in a notebook.
_MOST_ROWS = 40  # Of a longer table, a terminal shows the causal rows.


class Section(NamedTuple):
    """How one frame is presented."""

    name: str
    title: str
    text: str
    plot: Callable[[pd.DataFrame], Figure] | None = None
    brief: bool = False  # Whether a terminal shows it too.
    left_out: tuple[str, ...] = ()  # How the columns start for which a terminal has no room.


class Statement(NamedTuple):
    text: str
    remark: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Study(Result):
    """Each of `frames` is also an attribute."""

    verb: ClassVar[str]
    reading: ClassVar[str] = ""  # How to read the report's figures, if not in the lab's usual way.
    setup: Setup
    agents: tuple[str, ...]
    games: int
    seed: int
    frames: Mapping[str, pd.DataFrame]
    notes: tuple[str, ...]

    def __post_init__(self) -> None:
        for frame in self.frames.values():
            frame.attrs["notice"] = self.notice

    @abstractmethod
    def statements(self) -> Sequence[Statement]:
        """The conclusions in plain words."""

    @abstractmethod
    def layout(self) -> Iterator[Section]:
        """A section for each frame that there may be."""

    @abstractmethod
    def facts(self) -> dict[str, Any]:
        """What the JSON holds beside the frames and the run."""

    def examples(self) -> Sequence[int | None]:
        """For each statement, the number of a game that shows it."""
        return [None] * len(self.statements())

    def card_pages(self) -> Mapping[str, str]:
        """By card: its page, as HTML for the report."""
        return {}

    def cards_named(self) -> Sequence[Sequence[str]]:
        """For each statement, the cards to whose pages it links."""
        return [()] * len(self.statements())

    def versions(self) -> Mapping[str, Setup]:
        return {"Content": self.setup}

    def __getattr__(self, name: str) -> pd.DataFrame:
        frames: Mapping[str, pd.DataFrame] = vars(self).get("frames", {})
        if name not in frames:
            raise AttributeError(unknown("frame", name, frames))
        return frames[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.frames]

    @property
    def notice(self) -> str:
        return max(self.versions().values(), key=lambda setup: len(setup.stand_ins)).stand_in_notice

    @property
    def stand_ins(self) -> bool:
        return bool(self.notice)

    @property
    def subtitle(self) -> str:
        who = (" with " if self.setup.game.cooperative else " against ").join(self.agents)
        return f"{self.games:,} games, {who}"

    @property
    def heading(self) -> str:
        return f"{self.setup.game.title}, {self.verb}: {self.subtitle}, seed {self.seed}"

    def sections(self) -> list[Section]:
        idle = _BETWEEN_RIVALS if self.setup.game.cooperative else ()
        return [s for s in self.layout() if len(self.frames.get(s.name, ())) and s.name not in idle]

    def plot(self, name: str = "items") -> Figure:
        """A frame's picture in the report, as a matplotlib figure."""
        plots = {section.name: section.plot for section in self.sections() if section.plot}
        if name not in plots:
            raise InputError(unknown("plot", name, plots))
        figure = plots[name](self.frames[name])
        figure.supxlabel(
            "Stand-ins in use: not the published game." * self.stand_ins, fontsize=8, color="0.4"
        )
        return figure

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        run = {
            "format": SUMMARY_FORMAT,
            "wildlab": version("wildlab"),
            "verb": self.verb,
            "game": self.setup.game.name,
            "games": self.games,
            "seed": self.seed,
            "agents": list(self.agents),
            "settings": dict(self.setup.settings),
            "content_digest": self.setup.digest,
            "stand_ins": self.stand_ins,
            "notice": self.notice,
            "notes": list(self.notes),
        }
        return run | self.facts() | {name: records(frame) for name, frame in self.frames.items()}

    def report(self) -> str:
        """The text of `report.html`."""
        from wildlab.lab.report import page

        return page(self)

    def files(self) -> dict[str, str | bytes]:
        frames = {name: frame.assign(stand_ins=self.stand_ins) for name, frame in self.frames.items()}
        files: dict[str, str | bytes] = {f"{name}.csv": frame_csv(frame) for name, frame in frames.items()}
        summary = json.dumps(self.to_dict(), indent=1) + "\n"
        return files | {
            "summary.json": summary,
            "tables.xlsx": workbook(frames),
            "report.html": self.report(),
        }

    def save(self, out: FilePath) -> list[Path]:
        """Write the report and the frames. Another run's files are never replaced."""
        return write_files(out, self.files())

    def tables(self) -> list[RenderableType]:
        """What a terminal shows."""
        parts: list[RenderableType] = [text(self.heading, "bold"), text(self.notice, "yellow"), ""]
        for statement, remark in self.statements():
            parts += [text(f"- {statement}"), *[text(f"  {remark}", "dim")] * bool(remark)]
        parts.append("")
        return parts + self._brief_tables()

    def _brief_tables(self, with_room_for: tuple[str, ...] = ()) -> list[RenderableType]:
        parts: list[RenderableType] = []
        for section in self.sections():
            if section.brief:
                frame = self.frames[section.name]
                if len(frame) > _MOST_ROWS and "evidence" in frame:
                    frame = frame[frame["evidence"] != OBSERVED]
                kept = [
                    name
                    for name in frame.columns
                    if not name.startswith(section.left_out) or name.startswith(with_room_for)
                ]
                headings, rows, numeric, labels = shown(frame[kept])
                title = f"{section.title}. {labels}".strip(". ")
                words = max((n + 1 for n in range(len(numeric) - 1) if not numeric[n]), default=0)
                words = words if any(numeric) else len(numeric)
                cells = ([cell.text for cell in row] for row in rows)
                parts.append(table(title, headings[:words], headings[words:], cells))
        return parts

    def _repr_html_(self) -> str:
        """Of many statements, each opens at a click."""
        statements = self.statements()
        said = [
            html.folded(own, html.remark(remark))
            if remark and len(statements) > _MOST_OPEN
            else html.line(own) + html.remark(remark)
            for own, remark in statements
        ]
        tables = as_html(self._brief_tables(("before_", "after_")))
        return f"<div>{html.heading(self.heading)}{html.notice(self.notice)}{''.join(said)}{tables}</div>"
