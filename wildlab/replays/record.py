"""A game as the choices that made it, with its story; and its file.

docs/reference/files.md describes the format.
"""

from __future__ import annotations

import hashlib
import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from game_core.chance import MAX_SEED
from game_core.content.files import as_path, format_problem, own_files, write_files
from game_core.errors import InputError, encodable, printable, quoted, whole_number
from game_core.events import EVERYONE, MAX_SEATS
from game_core.game import Event, FilePath, Setup, load_game
from game_core.match import Match
from game_core.render import html
from game_core.render.picture import Picture
from wildlab.replays.coach import Coach, Mistake
from wildlab.storage.manifest import read_json

REPLAY_FORMAT = 1
MAX_MEGABYTES = 32
MAX_CHOICES = 100_000
HUMAN = "human"
_MOST_FILES = 256


class Step(BaseModel):
    """A choice and all that followed from it. The first step is the set-up, and has none."""

    seat: int = -1
    action: int = -1
    choice: str = ""
    # Each event's sentence, and the set of the seats that saw it.
    told: list[tuple[str, int]] = Field(fail_fast=True)
    check: str  # Of the position that it led to.

    def lines(self, viewer: int | None) -> list[str]:
        """A choice shows only to the seat that made it, since its words may give away a secret."""
        own = [f"Seat {self.seat} chooses: {self.choice}"] * (self.seat >= 0 and viewer in (self.seat, None))
        return [
            printable(line)
            for line in own
            + [f"  {text}" for text, seen in self.told if viewer is None or seen >> viewer & 1]
        ]


class _File(BaseModel):
    game: str
    revision: int = Field(default=1, ge=1, le=10**6)
    players: list[str] = Field(min_length=1, max_length=MAX_SEATS)
    automas: list[str | None] = Field(max_length=MAX_SEATS)
    seed: int = Field(ge=0, le=MAX_SEED)
    deal: int = Field(ge=0, le=2**62)
    rotation: int = Field(ge=0, lt=MAX_SEATS)
    result: str
    content: dict[Annotated[str, Field(pattern=r"^\w[\w .-]{0,80}$")], str] = Field(max_length=_MOST_FILES)
    settings: dict[str, Any] = {}  # Only of a game that has no files to hold them.
    steps: list[Step] = Field(min_length=1, max_length=MAX_CHOICES, fail_fast=True)


def _check(match: Match) -> str:
    """What the seats see and may do, whose layout lasts from one release to the next."""
    views = b"".join(match.observe(seat).tobytes() for seat in range(match.setup.seats))
    return hashlib.sha256(views + repr((match.legal(), match.points)).encode()).hexdigest()[:12]


def _told(setup: Setup, events: Sequence[Event]) -> list[tuple[str, int]]:
    return [(setup.narrate(event), event.audience) for event in events]


def take(match: Match, action: int) -> Step:
    seat, choice = match.state.to_move, match.setup.choice(match.state, action)
    told = _told(match.setup, match.step(action))
    return Step(seat=seat, action=action, choice=choice, told=told, check=_check(match))


@dataclass(repr=False)
class Replay:
    """A recorded game.

    `players` names the agents. Player p had seat (p + rotation) % seats.
    """

    setup: Setup
    players: Sequence[str]
    seed: int
    deal: int = 0
    rotation: int = 0
    steps: list[Step] = field(default_factory=list)
    result: str = ""  # Empty while the game is unfinished.
    notes: list[str] = field(default_factory=list)
    # The first step that today's rules do not repeat. Only a replay from a file can have one.
    diverges: int | None = None
    # What happened there then and now, with the set of the seats that saw both.
    difference: tuple[str, int] = ("", 0)
    # Of the rules that its steps followed, if today's do not repeat them.
    revision: int | None = None
    marked: list[Mistake] | None = None  # What `mistakes` last found. The text and the page show them.

    def __repr__(self) -> str:
        result = self.result or "Unfinished."
        return encodable(f"<Replay of {self.setup.game.title}, {len(self.steps) - 1} choices. {result}>")

    def begin(self) -> Match:
        """The opening position. It becomes the first step, if there is none yet."""
        match = Match(self.setup, self.seed, deal=self.deal, rotation=self.rotation)
        if not self.steps:
            self.steps.append(Step(told=_told(self.setup, match.events), check=_check(match)))
            self.conclude(match)
        return match

    def add(self, match: Match, action: int) -> Step:
        if len(self.steps) >= MAX_CHOICES:
            raise InputError(f"the game is longer than a replay's limit of {MAX_CHOICES:,} choices")
        self.steps.append(take(match, action))
        self.conclude(match)
        return self.steps[-1]

    def conclude(self, match: Match) -> None:
        shares = [(reward + 1) / 2 for reward in match.rewards]
        winners = [f"seat {seat}" for seat, share in enumerate(shares) if share > 0]
        if not match.state.finished:
            self.result = ""
        elif self.setup.game.cooperative:
            self.result = f"The party {'wins' if winners else 'loses'}, with {match.points[0]} points."
        else:
            outcome = f"Won by {' and '.join(winners) or 'nobody'}"
            self.result = f"{outcome}. Points by seat: {', '.join(map(str, match.points))}."

    def player_in(self, seat: int) -> int:
        return (seat - self.rotation) % self.setup.seats

    def positions(self) -> Iterator[Match]:
        """After each step that today's rules repeat. It is one match, which moves on: copy it to keep it."""
        match = self.begin()
        for step in self.steps[: self.diverges]:
            if step.action >= 0:
                match.step(step.action)
            yield match

    def mistakes(self, seat: int | None = None, count: int = 3) -> list[Mistake]:
        """A seat's costliest choices, by the expert's estimate. By default a person's, or player 0's."""
        player = self.players.index(HUMAN) if HUMAN in self.players else 0
        seats, coach = self.setup.seats, Coach(self.setup)
        seat = whole_number("seat", (player + self.rotation) % seats if seat is None else seat, 0, seats - 1)
        known = enumerate(zip(self.steps[1 : self.diverges], self.positions(), strict=False), 1)
        choices = ((number, match, step.action) for number, (step, match) in known if step.seat == seat)
        self.marked = coach.mistakes(choices, whole_number("count", count, 1))
        return self.marked

    def _review(self, seat: int | None) -> list[str]:
        shown = [printable(str(mistake)) for mistake in self.marked or () if seat in (None, mistake.seat)]
        if self.marked is None or (self.marked and not shown):
            return []
        if not shown:
            return ["The expert finds no costly choice."]
        return [f"Seat {self.marked[0].seat}'s costliest choices, by the expert's estimate:", *shown]

    def draw(self, step: int = -1, seat: int | None = None) -> Picture:
        """The position after a step, by default the last."""
        known, seat = len(self.steps[: self.diverges]), self.viewer(seat)
        wanted = whole_number("step", step, -known, known - 1) % known
        return next(match.draw(seat) for number, match in enumerate(self.positions()) if number == wanted)

    def _repr_svg_(self) -> str | None:
        return self.draw().svg() if self.diverges != 0 else None

    def _repr_html_(self) -> str:
        """As `text` has it, so an unfinished game keeps its secrets."""
        seat = self.viewer(None)
        lines = "".join(map(html.line, [*self.heading(seat), self.result or "The game is unfinished."]))
        picture = self.draw(seat=seat).svg() if self.diverges != 0 else ""
        story = html.folded(f"All {len(self.steps) - 1} choices", html.line(self.text()))
        return f"<div>{lines}{picture}{story}</div>"

    def viewer(self, seat: int | None) -> int | None:
        """By default all is shown, unless a person may mean to go on with the game."""
        if seat is None and not self.result and HUMAN in self.players:
            return (self.players.index(HUMAN) + self.rotation) % self.setup.seats
        return None if seat is None else whole_number("seat", seat, 0, self.setup.seats - 1)

    def heading(self, seat: int | None = None) -> list[str]:
        seats = ", ".join(f"seat {s} is {self.players[self.player_in(s)]}" for s in range(self.setup.seats))
        view = "Everything is shown." if seat is None else f"As seat {seat} saw it."
        lines = [f"{self.setup.game.title}: {seats}. {view}", self.setup.stand_in_notice, *self.notes]
        lines += [self.difference[0]] * (seat is None or self.difference[1] >> seat & 1)
        return [printable(line) for line in lines if line] + self._review(seat)

    def text(self, seat: int | None = None) -> str:
        """The story as it was recorded: all of it, or what one seat saw."""
        seat, lines = self.viewer(seat), self.heading(seat)
        for number, step in enumerate(self.steps):
            lines += ["*** From here on, today's rules play otherwise. ***"] * (number == self.diverges)
            lines += [
                printable(f"*** {m} ***")
                for m in self.marked or ()
                if m.step == number and seat in (None, m.seat)
            ]
            lines += [""] * (not number) + step.lines(seat)
        return "\n".join([*lines, "", printable(self.result) or "The game is unfinished."])

    def html(self, seat: int | None = None) -> str:
        """One page to step through, which loads nothing."""
        from wildlab.replays.page import page

        return page(self, self.viewer(seat))

    def to_json(self, seat: int | None = None) -> str:
        if seat is not None:
            raise InputError("a replay file holds the whole game. For one seat's view, write .html or .txt")
        about = {
            "format": REPLAY_FORMAT,
            "wildlab": version("wildlab"),
            "stand_ins": bool(self.setup.stand_ins),
        }
        stored = _File(
            game=self.setup.game.name,
            revision=self.revision or self.setup.game.revision,
            players=list(self.players),
            automas=list(self.setup.automas),
            seed=self.seed,
            deal=self.deal,
            rotation=self.rotation,
            result=self.result,
            content=(files := self.setup.files()),
            settings={} if files else dict(self.setup.settings),
            steps=self.steps,
        )
        return json.dumps(about | stored.model_dump(mode="json"), separators=(",", ":")) + "\n"

    def save(self, path: FilePath, seat: int | None = None) -> Path:
        """By the name's ending: .json, .html or .txt. A different file of that name is never replaced."""
        file = as_path("out", path)
        match file.suffix.casefold():
            case ".json":
                text = self.to_json(seat)
            case ".html":
                text = self.html(seat)
            case ".txt":
                text = self.text(seat) + "\n"
            case _:
                raise InputError(f"{file}: a replay's name must end in .json, .html or .txt")
        return write_files(file.parent, {file.name: text})[0]


def read_replay(path: Path) -> Replay:
    table = read_json(path, "it is no replay file, or a damaged one", MAX_MEGABYTES)
    if not isinstance(table, dict) or "steps" not in table:
        raise InputError(f"{path}: it is no replay file. For a game of a run, give the run's folder")
    if problem := format_problem(table.get("format", 1), REPLAY_FORMAT):
        raise InputError(f"{path}: {problem}")
    for key, most in {"steps": MAX_CHOICES, "content": _MOST_FILES}.items():
        if isinstance(table.get(key), list | dict) and len(table[key]) > most:
            raise InputError(f"{path}, '{key}': there are {len(table[key]):,}, and the limit is {most:,}")
    try:
        stored = _File.model_validate(table)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{path}, {quoted('.'.join(map(str, fault['loc'])))}: {fault['msg']}") from None
    if stored.steps[0].action >= 0:
        raise InputError(f"{path}, 'steps.0.action': the first step is the set-up, and has no action")
    setup = _setup(path, stored)
    if len(stored.players) != setup.seats or stored.rotation >= setup.seats:
        raise InputError(f"{path}: its players and rotation do not fit its {setup.seats} seats")
    replay = Replay(
        setup, stored.players, stored.seed, stored.deal, stored.rotation, stored.steps, stored.result
    )
    try:
        _compare(replay, stored.revision)
    except InputError as error:
        raise InputError(*(f"{path}: {problem}" for problem in error.problems)) from None
    return replay


def _setup(path: Path, stored: _File) -> Setup:
    with tempfile.TemporaryDirectory() as folder, own_files(folder):
        try:
            # Half of a surrogate pair makes a file that is no UTF-8, and that its reader refuses.
            write_files(
                folder, {name: text.encode(errors="surrogatepass") for name, text in stored.content.items()}
            )
            setup = load_game(stored.game).setup(
                **({"content": folder} if stored.content else stored.settings)
            )
            return setup.seated(stored.automas or [None] * len(stored.players)).as_of(stored.revision)
        except TypeError as error:
            raise InputError(f"{path}: its settings do not fit {stored.game}: {error}") from None
        except InputError as error:
            raise InputError(
                *(f"{path}: {p.replace(folder, 'its content')}" for p in error.problems)
            ) from None


def _compare(replay: Replay, revision: int) -> None:
    """Play the recorded choices, and note the first after which the position is another."""
    match, end = replay.begin(), ("nothing more.", EVERYONE)
    for number, step in enumerate(replay.steps):
        if number and step.action not in match.legal():
            cause = "its action is no longer legal"
        else:
            now = take(match, step.action).told if number else _told(replay.setup, match.events)
            if _check(match) == step.check:
                continue
            cause, pairs = "another position follows", zip([*step.told, end], [*now, end], strict=False)
            differing = ((f"Then: {a[0]} Now: {b[0]}", a[1] & b[1]) for a, b in pairs if a[0] != b[0])
            replay.difference = next(differing, replay.difference)
        where = f"choice {number}, by seat {step.seat}" if number else "the set-up"
        replay.diverges, replay.revision, today = number, revision, replay.setup.game.revision
        why = "The rules, or an edit of the file, have"
        if revision != today:
            why = f"It was played under revision {revision} of the rules. Those of revision {today} have"
        replay.notes.append(f"{why} changed its course at {where}: {cause}.")
        return
    replay.conclude(match)
