"""The compiled side of a game: the records that all games share, and the functions that each must give.

Shared code calls the functions declared here, and the type of the state selects the game's own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any, TypeAlias

import numpy as np

from game_core.chance import CHANCE_LANE, Stream, start
from game_core.events import MAX_SEATS, Log
from game_core.jit import (
    SOME,
    Array,
    Floats,
    Ints,
    Record,
    Rule,
    clear,
    count,
    field,
    inline_rule,
    per_game,
    reads,
    row,
    rule,
    writes,
)
from game_core.jit.bits import SPARE, list_members
from game_core.jit.exports import EXPORTS, RULES, Export, Exports

MAX_ACTIONS = 1024

# Arguments that many kernels take. `Game.bind` says what the names stand for.
Contents: TypeAlias = Annotated[Array, reads("content", 1)]
Variants: TypeAlias = Annotated[Array, reads("content", SOME)]  # See `content_of`.
States: TypeAlias = Annotated[Array, writes("state", "games")]  # A rule may try a move, and take it back.
StateLayout: TypeAlias = Annotated[Array, reads("state", 1)]
ObservationLayout: TypeAlias = Annotated[Array, reads("observation", 1)]
Counter: TypeAlias = Annotated[Array, writes(np.int64, 1)]  # From which threads `claim` their work.


class BaseState(Record):
    """The fields that lead every game's state."""

    to_move: int = field(np.int8)
    finished: bool = field(np.bool_)
    rotation: int = field(np.int8)  # Player p, as the content numbers them, has seat (p + rotation) % seats.
    remembers: bool = field(np.bool_)  # The rules are to keep the history that a layout of theirs shows.
    variant: int = field(np.uint32)  # Which of a batch's contents it is played with.
    chance: Stream = field(Stream)

    def __init_subclass__(cls) -> None:
        # To numba, records of equal layout are one type. This field keeps two games apart.
        setattr(cls, f"of {cls.__module__}.{cls.__qualname__}", field(np.int8))
        super().__init_subclass__()


class BaseContent(Record):
    """The fields that lead every game's content."""

    seats: int = field(np.int8)


class Choices(Record):
    """The legal actions, in no particular order, and the heuristic's score for each."""

    count: int = field(np.int64)
    action: Ints = field(np.int16, MAX_ACTIONS + SPARE)
    score: Floats = field(np.float32, MAX_ACTIONS)
    # What `offer_each` was last given.
    last_first: int = field(np.int64)
    last_set: int = field(np.int64)


class Outcome(Record):
    points: Ints = field(np.int32, MAX_SEATS)
    share: Floats = field(np.float64, MAX_SEATS)


@inline_rule
def offer(choices: Choices, action: int) -> None:
    choices.action[choices.count] = action
    choices.count += 1


@inline_rule
def offer_each(choices: Choices, first: int, actions: int) -> None:
    """Offer `first` + each member of a set. It is faster than a loop over `offer`."""
    list_members(choices.action, choices.count, actions, first)
    choices.count += count(actions)
    choices.last_first, choices.last_set = first, actions


@per_game
def reset(state: Any, content: Any, log: Log) -> None:
    """Set up and run to the first real choice. The state comes zeroed, but for `chance` and `rotation`."""


@per_game
def legal(state: Any, content: Any, choices: Choices) -> None:
    """`offer` each legal action of the seat to move, two at least. `choices` comes empty."""


@per_game
def apply(state: Any, content: Any, log: Log, action: int) -> None:
    """Take a legal action, then run chance, Automas and forced moves up to the next real choice."""


@per_game
def observe(state: Any, content: Any, seat: int, seen: Any) -> None:
    """Write what a seat may know into the game's observation record, which comes zeroed."""


@per_game
def redeal(state: Any, content: Any, seat: int) -> None:
    """Redraw all that a seat cannot know. `state.chance` comes fresh, so future chance is already new."""


@per_game
def outcome(state: Any, content: Any, result: Outcome) -> None:
    """Each seat's points and share of the win. Before the end: the points that all can see, any shares."""


@per_game
def advise(state: Any, content: Any, choices: Choices) -> None:
    """Score the listed choices from what the seat to move knows. A gap of less than 1 is a near-tie."""


@dataclass(frozen=True)
class Rules:
    """One game's versions of the functions above."""

    reset: Any
    legal: Any
    apply: Any
    observe: Any
    redeal: Any
    outcome: Any
    advise: Any

    def connect(self, state: type[BaseState]) -> tuple[Rule, ...]:
        """Make these the rules that shared code reaches through a state of this type."""
        own = {part.name: getattr(self, part.name) for part in fields(self)}
        for name, function in own.items():
            if not isinstance(function, Rule):
                raise TypeError(f"a game's {name} must be a @rule, not {type(function).__name__}")
            if globals()[name].rules.get(state.dtype, function) is not function:
                raise ValueError(
                    f"{state.__module__}.{state.__qualname__} is already the state of a game with other "
                    "rules. Give each game a state class of its own; in a notebook, restart the kernel."
                )
        for name, function in own.items():
            globals()[name].rules[state.dtype] = function
        return tuple(own.values())

    def export(
        self, title: str, state: type[BaseState], observation: type[Record], shared: Sequence[Any] = ()
    ) -> tuple[Any, ...]:
        """Connect the rules, and make them and the `shared` library rules the game's library.

        Returns the game's key for `Kernel.bind`.
        """
        connected, functions = self.connect(state), {}
        for declared in (*(globals()[part.name] for part in fields(self)), *shared):
            _, _, *parameters = declared.signature.parameters.values()
            kinds = (observation if p.annotation is Any else p.annotation for p in parameters)
            functions[declared.__name__] = Export(declared.rules[state.dtype], tuple(kinds))
        # A state has one library. A second game with that state, but another observation, links its rules in.
        first = EXPORTS.setdefault((state.dtype, RULES), Exports(title, functions))
        return (state,) if first.functions == functions else connected


@inline_rule
def begin(state: Any, content: Any, log: Log, seed: Any, deal: int, rotation: int) -> None:
    """Start the game whose chance is deal number `deal` of this seed."""
    clear(state)
    begin_cleared(state, content, log, seed, deal, rotation)


@inline_rule
def begin_cleared(state: Any, content: Any, log: Log, seed: Any, deal: int, rotation: int) -> None:
    start(state.chance, seed, deal, CHANCE_LANE)
    state.rotation = rotation
    reset(state, content, log)


@inline_rule
def content_of(contents: Array, state: Any) -> Any:
    return row(contents, min(int(state.variant), len(contents) - 1))


@inline_rule
def seat_of_player(state: Any, content: Any, player: int) -> int:
    """(player + rotation) % seats, without the cost of a division."""
    seat: int = player + state.rotation
    return seat - content.seats * (seat >= content.seats)  # type: ignore[no-any-return]


@inline_rule
def player_in_seat(state: Any, content: Any, seat: int) -> int:
    player: int = seat - state.rotation
    return player + content.seats * (player < 0)  # type: ignore[no-any-return]


@inline_rule
def list_choices(state: Any, content: Any, choices: Choices) -> None:
    choices.count = choices.last_set = 0
    legal(state, content, choices)


@inline_rule
def is_one_set(choices: Choices) -> bool:
    """After `list_choices`: whether one call of `offer_each` gave them all."""
    return choices.count == count(choices.last_set)


@rule
def margin(result: Outcome, seats: int, seat: int, cooperative: bool) -> int:
    """A seat's points less its best rival's. With no rival, its points."""
    if cooperative or seats == 1:
        return result.points[seat]
    best = result.points[1 if seat == 0 else 0]
    for other in range(seats):
        if other != seat:
            best = max(best, result.points[other])
    return result.points[seat] - best
