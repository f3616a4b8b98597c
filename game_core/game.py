"""The Python side of a game: how it describes itself, and what it becomes once given content."""

from __future__ import annotations

import copy
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

import numpy as np

from game_core import compat
from game_core.content.files import TABLE_ENDINGS, FilePath, as_path
from game_core.contract import MAX_ACTIONS, BaseState, Rules
from game_core.errors import InputError, encodable, quoted, unknown, whole_number
from game_core.events import MAX_ITEMS, MAX_KINDS
from game_core.expert.expertise import Expertise
from game_core.generation import Generator
from game_core.jit import Array, Kernel
from game_core.jit.boundary import frozen
from game_core.jit.records import carried_over
from game_core.layouts import NATIVE, Action, Layout
from game_core.metrics import Metrics
from game_core.observation import BaseObservation
from game_core.players import play_compiled
from game_core.registry import game_entry, game_names
from game_core.render.picture import Picture, picture_of_text
from game_core.sources import Entry, Source

if TYPE_CHECKING:
    from game_core.cards import CardSheet
    from game_core.settings import BaseSettings

__all__ = [
    "LOADED",
    "Action",
    "Entry",
    "Event",
    "FileOption",
    "FilePath",
    "Game",
    "Number",
    "Reordering",
    "Setup",
    "Source",
    "as_game",
    "as_setup",
    "game_of",
    "load_game",
]


class Event(NamedTuple):
    kind: IntEnum
    seat: int
    item: int
    detail: int
    amount: int
    audience: int

    def seen_by(self, seat: int) -> bool:
        return bool(self.audience >> seat & 1)


class Number(NamedTuple):
    """A whole number of the content that a designer may tune."""

    item: str
    field: str
    value: int
    low: int
    high: int
    helps: int = 0  # 1 if more of it is better for the item's holder, -1 if worse, 0 if unknown.
    varies: bool = True  # False if only some values are legal, given the others. `varied` leaves it alone.
    group: str = ""  # A name by which `tune` can lock many numbers at once.
    # Numbers of one scale, such as Attacks, are alike: `tune` keeps to their range, and an item's order.
    scale: str = ""


class Reordering(NamedTuple):
    """How the observations and actions of some content map onto those of the same items in another order."""

    observed: Array  # For each value of the other's observation, its index in this one's.
    fix: Callable[[Array], None]  # Then rewrites, in rows of observations, the values that number an item.
    actions: Array  # For each of the other's actions, this one's.


class FileOption(NamedTuple):
    """A keyword of a game's `setup` that takes its content as one file or frame, and not as a folder."""

    name: str
    help: str = "A file of content."


@dataclass(frozen=True, eq=False)
class Game:
    """What holds for a game whatever its content. An entry point in `wildlab.games` names one of these."""

    name: str
    title: str
    state: type[BaseState]
    observation: type[BaseObservation]
    rules: Rules
    actions: Sequence[Action]
    events: type[IntEnum]
    # Reads and checks content and settings, given as keywords. It compiles nothing.
    setup: Callable[..., Setup]
    cooperative: bool = False
    # Opponents that the rules themselves play. As agents they are `automa:NAME`.
    automas: Sequence[str] = ()
    # The events whose amounts add up to a seat's points, with a word for where those come from.
    scores: Mapping[Any, str] = field(default_factory=dict)
    # The kinds of item that a short summary shows. All of them if empty.
    featured: Sequence[str] = ()
    # The kinds of item that players choose, so that a holder's win rate is no measure of what they cause.
    chosen: Sequence[str] = ()
    # Options for `setup` under which the conformance checks run, beside the defaults.
    variants: Sequence[Mapping[str, Any]] = ()
    # The model of its settings. Each is then an option on the command line, and is listed in the help.
    settings: type[BaseSettings] | None = None
    # For the kinds of item that do not simply take an s.
    plurals: Mapping[str, str] = field(default_factory=dict)
    # It is an option on the command line too, and where `compare` puts a version that is a file.
    file_option: FileOption | None = None
    # The settings that `Setup.seated` fills in. They do not carry over to a table of other agents.
    seating: Sequence[str] = ()
    # What the agent `expert` needs. Without it the game has none.
    expertise: Expertise | None = None
    # Raise it when a corrected rule changes play. Runs and replays record it.
    revision: int = 1
    # For `solo`, from the easiest up: the values of the setting `difficulty`. It needs a `handicap` too.
    difficulties: Sequence[str] = ()
    # Its layouts after v0, which is `observation` and `actions`.
    layouts: Sequence[Layout] = ()
    generator: Generator | None = None
    # Agents that come with it, by name. Each is made from a number of threads, or None.
    agents: Mapping[str, Callable[[int | None], Any]] = field(default_factory=dict)
    # For a small game: compile its rules into each kernel. It runs faster, but an edit recompiles them all.
    inlined: bool = False
    _connected: tuple[Any, ...] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if len(self.actions) > MAX_ACTIONS:
            raise ValueError(f"{self.title} has {len(self.actions)} actions; the limit is {MAX_ACTIONS}")
        if len({kind % MAX_KINDS for kind in self.events}) < len(self.events.__members__):
            raise ValueError(f"{self.title}'s events need different numbers below {MAX_KINDS}")
        if self.inlined:
            connected = self.rules.connect(self.state)
        else:
            connected = self.rules.export(self.title, self.state, self.observation, [play_compiled])
        object.__setattr__(self, "_connected", connected)
        if self.expertise:
            self.expertise.export(self.title, self.state)
        if self.file_option is None and (undeclared := compat.undeclared_file_option(self.setup)):
            object.__setattr__(self, "file_option", FileOption(undeclared))
        LOADED[self.name] = self

    def plural(self, kind: str) -> str:
        return self.plurals.get(kind, f"{kind}s")

    def version_options(self, version: Any) -> dict[str, Any]:
        """The keyword of `setup` that takes this folder, file or frame."""
        frame = hasattr(version, "itertuples")
        if not frame and as_path("a version", version).is_dir():
            return {"content": version}
        if self.file_option is None:
            given = "a frame" if frame else quoted(str(version))
            raise InputError(f"a version of {self.title} is a folder of content files, which {given} is not")
        return {self.file_option.name: version}

    def layout(self, name: str = NATIVE) -> Layout:
        """By a name such as "v1", or by its environment's id."""
        key = str(name).strip().casefold().rpartition("-")[2]
        if found := self._layouts.get(key) or self._layouts.get(f"v{key}"):
            return found
        raise InputError(unknown(f"layout of {self.title}", name, self._layouts))

    @cached_property
    def _layouts(self) -> dict[str, Layout]:
        return {own.name: own for own in (Layout(NATIVE, self.observation, self.actions), *self.layouts)}

    def bind(self, kernel: Kernel, layout: str = NATIVE) -> Callable[..., Any]:
        """A shared kernel, specialised for this game."""
        return kernel.bind(self.title, *self._keys[layout])

    @cached_property
    def _keys(self) -> dict[str, tuple[tuple[Any, ...], frozenset[tuple[str, Any]]]]:
        return {name: (self._connected + own.rules, self._known(own)) for name, own in self._layouts.items()}

    def _known(self, layout: Layout) -> frozenset[tuple[str, Any]]:
        state, values = self.state.dtype, layout.observation.size()
        records = {"state": state, "observation": layout.observation.dtype}
        words = {"state words": state.itemsize // 8, "observed words": (values + 1) // 2}
        sizes = {
            "actions": len(layout.actions),
            "actions of the rules": len(self.actions),
            "observed": values,
        }
        return frozenset((records | words | sizes).items())

    def __reduce__(self) -> tuple[Any, ...]:
        return load_game, (self.name,)

    def __repr__(self) -> str:
        return f"<Game {self.name}>"


LOADED: dict[str, Game] = {}


class Setup(ABC):
    """A game with its content and settings, checked and ready to play. It never changes."""

    game: Game
    seats: int
    # What the events' `item` numbers stand for.
    items: Sequence[Entry]
    # Every rule and ruling in force, but for any that are among the items so that their uses are counted.
    rules: Sequence[Entry]
    settings: Mapping[str, Any]
    # By player: the Automa that the rules play for, if any.
    automas: Sequence[str | None] = ()
    # Things that are legal but that the user may not have meant.
    notes: Sequence[str] = ()
    # Whether the content differs by player, so that it matters which agent is player 0, whatever its seat.
    asymmetric: bool = False
    # The items of which a deal may have several copies, so that rivals can hold one at once.
    copied: Collection[int] = ()
    # The setup of which this is an edit, if it was made so. An expert continues from that one's.
    origin: Setup | None = None

    @abstractmethod
    def build(self) -> Array:
        """The content record, as an array of one."""

    @abstractmethod
    def render(self, state: Any, seat: int | None) -> str:
        """A position as one seat sees it, or with everything shown."""

    @abstractmethod
    def narrate(self, event: Event) -> str:
        """An event in the game's own words."""

    @abstractmethod
    def files(self) -> dict[str, str]:
        """The content as editable files: their names and texts."""

    def draw(self, state: Any, seat: int | None) -> Picture:
        """A position as a picture, of one size all through a game. By default it shows the text."""
        return picture_of_text(self.game.title, self.render(state, seat))

    def question(self, state: Any) -> str:
        """What the seat to move is asked."""
        return f"Seat {state.to_move} is to choose."

    def choice(self, state: Any, action: int) -> str:
        """A legal action in the words of this position, as the seat to move knows it."""
        return self.game.actions[action].name

    def variant(self, number: int) -> Setup:
        """The setup behind a state's `variant`. Only a pool of decks has several."""
        return self

    def dealing(self, cards: object, opposing_cards: object, seat: int) -> list[int]:
        """The results of a game's first draws that deal these cards to a seat, and those to its opponent."""
        raise InputError(f"{self.game.title}'s cards cannot be chosen. Fix a game by its seed and deal")

    def reordering(self, original: Setup) -> Reordering | None:
        """For the layout v0, if this is the original's content in another order."""
        return None

    def event_kinds(self) -> Collection[IntEnum]:
        """Those that this content may give rise to. Results list them even if none occurred."""
        return list(self.game.events)

    def reading(self, item: int) -> Sequence[str]:
        """The lines in which `check` shows how an item was understood."""
        return [self.items[item].text]

    def stepped_bytes(self, contents: Array) -> int:
        """How many of a state's leading bytes the rules read or write, with these content records."""
        return int(self.game.state.dtype.itemsize)

    def restored(self, states: Array) -> Array:
        """States that were pickled with another layout, in the present one. New fields start at 0."""
        return carried_over(states, self.game.state.zeros(len(states)))

    def unpacked(self, state: bytes) -> Array:
        """A state from its bare bytes, in the present layout or in a released one."""
        return np.frombuffer(state, self.game.state.dtype)

    def packed_content(self) -> bytes:
        """The content record as first released. With `digest`, it names this setup in OpenSpiel's files."""
        # Field by field, since the padding between them may hold anything.
        return carried_over(self.content, np.zeros(1, self.content.dtype)).tobytes()

    @property
    def revised(self) -> int:
        """The last revision of the rules that changed how this setup plays."""
        return self.game.revision

    def as_of(self, revision: int) -> Setup:
        """The same, with any setting that has come since as it was in effect under that revision."""
        return self

    def content_files(self) -> dict[str, str]:
        """`files`, without what `seated` has added to the settings."""
        return self.files()

    def editable_files(self) -> dict[str, str]:
        """`files`, with the user's own wording and columns. Digests do not depend on those."""
        return self.files()

    def sheet(self) -> CardSheet | None:
        """For content that is a sheet of cards, which can then be edited live and printed."""
        return None

    def seated(self, automas: Sequence[str | None]) -> Setup:
        """The same, for these players: each an Automa's name, or None for one who makes their own choices."""
        if len(automas) != self.seats:
            raise InputError(
                f"{self.game.title} has {self.seats} seats here, but {len(automas)} agents were given"
            )
        return self

    def automa_title(self, name: str) -> str:
        return f"{name.title()} Automa"

    def instruction(self, number: Number, value: int) -> str:
        """What to do at the table so that a number has this value, if its name does not say."""
        return ""

    def require_learner(self) -> None:
        """Player 0 is the caller's in an environment with an opponent."""
        if self.automas and self.automas[0]:
            raise InputError(
                f"no seat is left for the learner: automa:{self.automas[0]} is player 0. Give more seats"
            )

    def shelved(self) -> Sequence[Entry]:
        """The rules and items that the content has, but that these settings leave out of play."""
        return ()

    def metrics(self) -> Metrics:
        """How the balance lab is to look at it. By default, chance hands out all that is not chosen."""
        chosen = [entry.kind in self.game.chosen for entry in self.items]
        every = range(len(chosen))
        return Metrics(dealt=[n for n in every if not chosen[n]], bannable=[n for n in every if chosen[n]])

    def with_settings(self, **settings: Any) -> Setup:
        """The same content, with some settings changed."""
        raise InputError(f"{self.game.title}'s settings cannot be changed once it is set up")

    def numbers(self) -> Sequence[Number]:
        return ()

    def _with_numbers(self, changes: Mapping[tuple[str, str], int]) -> Setup:
        """A game that has `numbers` gives its changed self here. The changes are already checked."""
        return self

    def _blank(self, item: int) -> Setup:
        """A game whose items can be blanked gives its changed self here."""
        raise InputError(f"{self.items[item].name} cannot be blanked")

    def check_state(self, state: Any) -> None:
        """Raise `AssertionError` if a position breaks an invariant of the game."""
        assert state.finished or 0 <= state.to_move < self.seats, f"seat {state.to_move} is to move"

    def edit_of(self, original: Setup) -> Self:
        """The same, with the first setup in the line of these edits as its `origin`."""
        edited = copy.copy(self)
        edited.origin = original.origin or original
        return edited

    def with_numbers(self, changes: Mapping[tuple[str, str], int]) -> Setup:
        """The same, with new values for some of `numbers`, keyed by item and field."""
        known = {(number.item, number.field): number for number in self.numbers()}
        checked = {}
        for (item, name), value in changes.items():
            if (item, name) not in known:
                names = [number.field for number in known.values() if number.item == item]
                items = dict.fromkeys(number.item for number in known.values())
                raise InputError(unknown("field", name, names) if names else unknown("item", item, items))
            number = known[item, name]
            checked[item, name] = whole_number(f"{name} of {item}", value, number.low, number.high)
        return self._with_numbers(checked).edit_of(self)

    def blank(self, item: str | int) -> Setup:
        """The same, with one item still in the game but doing nothing. Give its name or its number."""
        names = [entry.name for entry in self.items]
        if isinstance(item, int):
            return self._blank(whole_number("the item's number", item, 0, len(names) - 1)).edit_of(self)
        if item not in names:
            raise InputError(unknown("item", item, names))
        return self._blank(names.index(item)).edit_of(self)

    def varied(self, seed: int, spread: int = 1, share: float = 1.0) -> Setup:
        """The same, with about this share of its numbers moved at random by up to `spread`: for training."""
        numbers, random = [n for n in self.numbers() if n.varies], np.random.default_rng(seed)
        moves = random.integers(-spread, spread + 1, len(numbers)) * (random.random(len(numbers)) < share)
        return self.with_numbers(
            {
                (number.item, number.field): min(max(number.value + int(move), number.low), number.high)
                for number, move in zip(numbers, moves, strict=True)
            }
        )

    def __repr__(self) -> str:
        counts = f"{len(self.items)} items, {len(self.stand_ins)} stand-ins"
        return encodable(f"<{self.game.title}: {counts}, {dict(self.settings)}>")

    def _repr_html_(self) -> str:
        from game_core.render.html import setup_html

        return setup_html(self)

    @property
    def content(self) -> Array:
        """The record that kernels trust, and so read-only. `with_numbers` makes a checked edit."""
        if "content" not in vars(self):
            if len(self.items) > MAX_ITEMS:
                raise InputError(f"the content has {len(self.items)} items; the limit is {MAX_ITEMS}")
            built = self.build()
            if not built["seats"].all():
                raise ValueError(f"{type(self).__name__}.build must set the content's field seats")
            vars(self)["content"] = frozen(built)
        records: Array = vars(self)["content"]
        return records

    @content.setter
    def content(self, records: Array) -> None:
        """For a subclass that makes its record as it is made itself."""
        if "content" in vars(self):
            raise AttributeError("a setup's content is read-only. Edit it with with_numbers, or in its files")
        vars(self)["content"] = frozen(records)

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        if "content" in attributes:
            vars(self)["content"] = frozen(attributes["content"])

    @property
    def digest(self) -> str:
        """Tells one content from another, however its files were saved."""
        files = sorted(self.files().items())
        return hashlib.sha256(repr((files, sorted(self.settings.items()))).encode()).hexdigest()[:16]

    @property
    def stand_ins(self) -> list[Entry]:
        """The items and rulings in force that were made up so that the game can be played."""
        return [entry for entry in (*self.items, *self.rules) if entry.source is Source.STAND_IN]

    @property
    def stand_in_notice(self) -> str:
        """A sentence to print with any result; empty if nothing is a stand-in."""
        kinds: dict[str, list[str]] = {}
        for entry in self.stand_ins:
            kinds.setdefault(entry.kind, []).append(entry.name)
        parts = [
            f"the {kind} '{names[0]}'" if len(names) == 1 else f"{len(names)} {self.game.plural(kind)}"
            for kind, names in kinds.items()
        ]
        if not parts:
            return ""
        return f"Stand-ins in use: {', '.join(parts)}. Results describe these, not the published game."


def load_game(name: str) -> Game:
    """An installed game, or one that this process has already defined."""
    key = str(name).casefold()
    if key in LOADED:
        return LOADED[key]
    if entry := game_entry(key):
        return cast(Game, entry.load())
    own = ". A game of your own needs an entry point in the group wildlab.games" * (
        ":" in key or ".py" in key
    )
    raise InputError(unknown("game", name, game_names()) + own)


def as_game(game: str | Game) -> Game:
    if hasattr(game, "itertuples") or str(game).casefold().endswith(TABLE_ENDINGS):
        raise InputError("the game's name comes first, and its content after it, as a keyword, such as deck=")
    return game if isinstance(game, Game) else load_game(game)


def game_of(game: str | Game | Setup) -> Game:
    return game.game if isinstance(game, Setup) else as_game(game)


def as_setup(game: str | Game | Setup, options: dict[str, Any]) -> Setup:
    """What a user passed for a game, ready to play."""
    if not isinstance(game, Setup):
        return as_game(game).setup(**options)
    if options:
        raise InputError(
            f"this game is already set up, so {', '.join(options)} cannot be given with it. "
            "Check the spelling, or use with_settings"
        )
    return game
