"""Many games in flight: the checks and bookkeeping that the batch and the environments share."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, reduce
from operator import or_
from typing import Any, NamedTuple, Self, TypeAlias, cast

import numpy as np

from game_core.batch.portions import counters
from game_core.batch.positions import Positions as Positions
from game_core.batch.positions import _unpickled_positions as _unpickled_positions  # Pickles name it here.
from game_core.batch.slots import Slot
from game_core.batch.stepping import MAX_DEALS, Flag, Order, Seating, advance
from game_core.batch.store import StateStore
from game_core.chance import MAX_SEED
from game_core.errors import InputError, one_of, unknown, whole_number
from game_core.events import NOBODY, Log
from game_core.game import Setup
from game_core.jit import Array, row
from game_core.jit.boundary import Boundary, owned
from game_core.jit.mode import in_python
from game_core.jit.records import carried_over
from game_core.layouts import NATIVE
from game_core.players import Player, Seats, agent_names, automa_of, player_of
from game_core.pool import Pool
from game_core.render.picture import INK, Box, Chip, Picture
from game_core.threads import thread_count, together

Seeds: TypeAlias = int | Sequence[int | None] | Array | None
Outputs: TypeAlias = tuple[Array, Array, Array, Array]  # The arrays of a `Step`.

MAX_GAMES = 2**20
_GAMES_FOR_A_THREAD = 512
_NEW_ARRAYS = 8  # The last of `advance`: its outputs, its counters, and a `ViewerStep`.
NO_CHOICE = f"{MAX_DEALS} games in a row ended before the caller had a choice to make"


class Step(NamedTuple):
    observations: Array  # games × observation size
    rewards: Array  # games × seats
    points: Array  # games × seats
    masks: Array  # games × actions; a copy of the driver's own
    flags: int


class ViewerStep(NamedTuple):
    """A step as each game's viewer has it."""

    viewers: Array
    rewards: Array
    endings: Array  # 2 × games: whether it is over, and whether by a masked action.


def outside_the_space(action: object, actions: int) -> str:
    return f"action {action} is outside the space, the whole numbers from 0 to {actions - 1}"


def masked_action(action: int, mask: Array, setup: Setup, place: str, layout: str = NATIVE) -> str:
    name = setup.game.layout(layout).actions[action].name
    return f"action {action} ({name}) is masked in {place}; legal: {np.flatnonzero(mask).tolist()}"


def as_seed(seed: object) -> int:
    """Any whole number from 0 up, as 64 bits."""
    number = whole_number("a seed", seed, 0)
    if number <= MAX_SEED:
        return number
    return int(np.random.SeedSequence(number).generate_state(1, np.uint64)[0])


class _Pin(NamedTuple):
    """The arguments of `advance` as they were last checked."""

    states: Array
    logs: Array
    plain: bool  # Whether the rules ran as Python.
    threads: int
    orders: Array
    renewed: Callable[[], tuple[Callable[[], int], list[Array]]]


class CompiledDriver:
    """With a compiled opponent the caller holds one seat of each game; without one, all of them."""

    shown = NATIVE  # The name of its layout.
    viewed: ViewerStep  # Of the last step. It is the caller's to keep, and is undefined for skipped games.
    _pin: _Pin | None = None
    _measured: Array | None = None  # The content for which `_stepped_bytes` holds.

    def __init__(
        self,
        setup: Setup,
        size: int,
        *,
        opponent: str | None = None,
        seat: int | None = None,
        reward: str = "result",
        illegal: str = "lose",
        restart: bool = False,
        threads: int | None = 1,
        layout: str = NATIVE,
    ) -> None:
        if automa_of(opponent) and opponent in agent_names(setup.game):
            setup = setup.seated([None, *[automa_of(opponent)] * (setup.seats - 1)])
        self.setup = setup
        self.size = whole_number("the number of games", size, 1, MAX_GAMES)
        self.raises = one_of("value for illegal", illegal, ("lose", "raise")) == "raise"
        self.threads = thread_count(threads)
        self.started = False
        self.warned = False

        game = setup.game
        chosen = game.layout(layout)
        self.shown, self.action_count = chosen.name, len(chosen.actions)
        self.content = setup.content
        self.states = game.state.zeros(self.size)
        self.slots = Slot.zeros(self.size)
        self.books = Seats.zeros(self.size)
        self.masks = np.zeros((self.size, self.action_count), np.int8)
        self.logs = Log.zeros(0)
        self.layout = chosen.observation.zeros()

        self.seating = Seating.zeros()
        seating = row(self.seating, 0)
        seating.dense = one_of("reward", reward, ("result", "points")) == "points"
        seating.cooperative = game.cooperative
        seating.restart = restart
        seating.remembers = chosen.remembers
        seating.variants = len(self.content) * isinstance(setup, Pool)
        self.every_seat = seating.every_seat = opponent is None or game.cooperative
        if not self.every_seat:
            seating.rotation = NOBODY if seat is None else whole_number("seat", seat, 0, setup.seats - 1)
            self._seat(opponent)

    def _seat(self, opponent: Any) -> None:
        self.seating["player"][0, 1:] = self._player(opponent)

    def remember(self) -> None:
        """Keep the history of each game that starts from now on."""
        self.seating["remembers"], self._measured = True, None

    @property
    def positions(self) -> Positions:
        return Positions(self.setup, self.states)

    def decks(self) -> Array:
        """In a pool, each game's deck."""
        return self._numbered_decks[self._store.leading("variant")]

    @cached_property
    def _numbered_decks(self) -> Array:
        return np.array(cast(Pool, self.setup).decks, np.int64)

    @property
    def states(self) -> Array:
        """Do not keep the array past the next step."""
        return self._store.whole()

    @states.setter
    def states(self, states: Array) -> None:
        self._store = StateStore(states)

    def __getstate__(self) -> dict[str, Any]:
        attributes = vars(self) | {"states": self.states}
        rebuilt = "_store", "_pin", "_measured", "content", "viewed"
        return {name: value for name, value in attributes.items() if name not in rebuilt}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """A pickle's arrays may be read-only, shared with the original, or in an earlier layout."""
        own = {name: owned(v) if isinstance(v, np.ndarray) else v for name, v in attributes.items()}
        states = own.pop("states")
        vars(self).update(own, content=attributes["setup"].content)
        if self.seating.dtype != Seating.dtype:
            self.seating = carried_over(self.seating, Seating.zeros())
        if self.slots.dtype != Slot.dtype:
            self.slots = carried_over(self.slots, Slot.zeros(self.size))
        self.states = states if states.dtype == self.setup.game.state.dtype else self.setup.restored(states)

    def _player(self, opponent: object) -> Player:
        valid = agent_names(self.setup.game)
        if not isinstance(opponent, str) or opponent not in valid:
            raise InputError(unknown("opponent", opponent, valid) + ", or an instance with act(turn)")
        return player_of(opponent)

    def take(self, games: Array) -> Self:
        """An independent driver of the games listed."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _pin=None)
        twin.size = len(games)
        for name in ("states", "slots", "books", "masks"):
            setattr(twin, name, getattr(self, name)[games])
        twin.logs, twin.seating = self.logs.copy(), self.seating.copy()
        return twin

    def reset(self, seeds: Seeds, which: Array | None = None, deal: int | None = None) -> Step:
        """Start games: number `deal` of each slot's seed. By default a new seed's first, or else the next."""
        if which is not None and not which.all():
            self.require_started()
        if seeds is not None or not self.started:
            self._seed(seeds, range(self.size) if which is None else np.flatnonzero(which).tolist())
        if deal is not None:
            self.slots["game"][slice(None) if which is None else which] = deal - 1
        self.started = True
        orders = np.full(self.size, Order.RESET, np.int64)
        if which is not None:
            orders[~which] = Order.SKIP
        return self.run(orders)

    @contextmanager
    def fixed(self, seat: int | None, variant: int | None, script: Sequence[int]) -> Iterator[None]:
        """Games that start within this have the learner in this seat, this content, and these first draws."""
        seating, usual = row(self.seating, 0), (self.seating.copy(), self.logs, self.threads)
        if seat is not None and not self.every_seat:
            seating.rotation = seat
        if variant is not None:
            seating.first_variant, seating.variants = variant, 1
        if script:
            self.logs, self.threads = Log.zeros(), 1
            log = row(self.logs, 0)
            log.scripted, log.script_length = True, len(script)
            log.script[: len(script)] = script
        try:
            yield
        finally:
            before, self.logs, self.threads = usual
            for name in ("rotation", "first_variant", "variants"):
                self.seating[name] = before[name]

    def _seed(self, seeds: Seeds, slots: Sequence[int]) -> None:
        each: Sequence[Any] | Array
        if seeds is None:
            each = [None] * self.size
        elif isinstance(seeds, Sequence | np.ndarray):
            each = seeds
        else:
            first = whole_number("a seed", seeds, 0)
            each = range(first, first + self.size)
        if len(each) != self.size:
            raise InputError(f"there are {self.size} games, but {len(each)} seeds")
        fresh = np.random.default_rng().integers(MAX_SEED, size=self.size, dtype=np.uint64, endpoint=True)
        slots = [i for i in slots if each[i] is not None or not self.started]
        values = [fresh[i] if each[i] is None else as_seed(each[i]) for i in slots]
        self.slots["seed"][slots] = np.array(values, np.uint64)
        self.slots["game"][slots] = -1

    def require_started(self) -> None:
        if not self.started:
            raise RuntimeError("call reset() first")

    def step(self, actions: Any) -> Step:
        """One action for each game. A finished game ignores its action."""
        self.require_started()
        given = np.asarray(actions)
        if given.shape != (self.size,) or given.dtype.kind not in "iu":
            raise ValueError(
                f"expected {self.size} whole-number actions, got shape {given.shape} of {given.dtype}"
            )
        orders = given.astype(np.int64, copy=False)
        if np.maximum.reduce(orders.view(np.uint64)) >= self.action_count:
            orders = orders.copy()
            orders[self.slots["over"]] = 0
            for game in np.flatnonzero(orders.view(np.uint64) >= self.action_count):
                raise ValueError(f"game {game}: {self.outside(given[game])}")
        return self.act(orders)

    def outside(self, action: object) -> str:
        return outside_the_space(action, self.action_count)

    def act(self, orders: Array) -> Step:
        """`step`, for actions that are known to be within the space."""
        if self.raises:
            masked = (self.masks[np.arange(self.size), orders] == 0) & ~self.slots["over"]
            for game in np.flatnonzero(masked).tolist():
                place = self._place(game)
                raise ValueError(masked_action(orders[game], self.masks[game], self.setup, place, self.shown))
        step = self.run(orders)
        if step.flags & Flag.ILLEGAL and not self.warned:
            self.warned = True
            warnings.warn(
                "A masked action ended a game as a loss. Choose among the actions whose mask is 1, or pass "
                "illegal='raise' to find the cause. This warning is given once.",
                stacklevel=3,
            )
        return step

    def _place(self, game: int) -> str:
        slot = row(self.slots, game)
        return f"game {slot.game} of seed {slot.seed}"

    def new_outputs(self) -> Outputs:
        return (
            np.empty((self.size, self.layout.itemsize // 4), np.float32),
            np.empty((self.size, self.setup.seats)),
            np.empty((self.size, self.setup.seats), np.int64),
            np.empty(self.masks.shape, np.int8),
        )

    def new_viewer_step(self) -> ViewerStep:
        return ViewerStep(
            np.empty(self.size, np.int64), np.empty(self.size), np.empty((2, self.size), np.bool_)
        )

    def kernel(self) -> Callable[..., Any]:
        return self.setup.game.bind(advance, self.shown)

    def arguments(self, orders: Array, outputs: Outputs) -> tuple[Array, ...]:
        """For `advance`."""
        return self._arguments(self._stepped_states(), orders, outputs)

    def _stepped_states(self) -> Array:
        if self._measured is not self.content:
            self._measured, self._stepped_bytes = self.content, self.setup.stepped_bytes(self.content)
            if self.seating["remembers"].item():
                self._stepped_bytes = self.setup.game.state.dtype.itemsize
            whole = self._stepped_bytes >= self.setup.game.state.dtype.itemsize
            self.seating["stepped_bytes"], self._pin = 0 if whole else self._stepped_bytes, None
        return self._store.for_stepping(self._stepped_bytes)

    def _arguments(self, states: Array, orders: Array, outputs: Outputs) -> tuple[Array, ...]:
        held = states, self.content, self.logs, self.slots, self.books, self.seating, self.layout
        return *held, orders, self.masks, *outputs, counters(self._busy_threads())

    def run(self, orders: Array) -> Step:
        """Carry out the orders, and the opponents' replies. The rows of skipped games are undefined."""
        try:
            return self._advanced(orders)
        except BaseException:
            self.started = False  # Some games are left where the caller cannot move.
            raise

    def _advanced(self, orders: Array) -> Step:
        """This is every step's path, so the arrays are checked only when one has been replaced."""
        states, pin, threads = self._stepped_states(), self._pin, self._busy_threads()
        if not (
            pin
            and pin.states is states
            and pin.logs is self.logs
            and (pin.plain, pin.threads) == (in_python(), threads)
        ):
            own, bound = np.zeros(self.size, np.int64), cast(Boundary, self.kernel())
            renewed = bound.renewing(
                _NEW_ARRAYS, *self._arguments(states, own, self.new_outputs()), *self.new_viewer_step()
            )
            pin = self._pin = _Pin(states, self.logs, in_python(), threads, own, renewed)
        call, (observations, rewards, points, masks, taken, *viewed) = pin.renewed()
        pin.orders[:], self.viewed = orders, ViewerStep(*viewed)
        taken.fill(0)
        return Step(observations, rewards, points, masks, self._on_threads(call))

    def _busy_threads(self) -> int:
        return min(self.threads, self.size // _GAMES_FOR_A_THREAD)

    def _on_threads(self, call: Callable[[], int]) -> int:
        threads = self._busy_threads()
        flags = call() if threads <= 1 else reduce(or_, together(call, threads))
        if flags & Flag.NO_CHOICE.value:
            raise InputError(NO_CHOICE)
        return flags

    def observe(self, seats: Array) -> Array:
        return self.positions.observe(seats, self.shown)

    def _shown(self, game: int) -> tuple[Any, str]:
        """The rules know nothing of a forfeit, and would name a winner by points."""
        self.require_started()
        state, offender = row(self.states[game : game + 1].copy(), 0), row(self.slots, game).offender
        state.finished &= offender == NOBODY
        return state, "" if offender == NOBODY else f"Game over: seat {offender} chose a masked action."

    def _viewer(self, seat: int | None) -> int | None:
        return None if seat is None else whole_number("seat", seat, 0, self.setup.seats - 1)

    def render(self, game: int, seat: int | None) -> str:
        state, forfeit = self._shown(game)
        return "\n".join(filter(None, (self.setup.render(state, self._viewer(seat)), forfeit)))

    def draw(self, game: int, seat: int | None) -> Picture:
        state, forfeit = self._shown(game)
        picture = self.setup.draw(state, self._viewer(seat))
        if forfeit:
            picture.chips(Box(picture.width - 420, 6, 410, 30), [Chip(forfeit, INK)], 15)
        return picture
