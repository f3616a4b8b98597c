"""A batch of games in which every seat is the caller's: for self-play and for one's own search."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from game_core.batch.compiled import MAX_GAMES, CompiledDriver, Seeds, Step, as_seed
from game_core.batch.deals import reset_with
from game_core.batch.positions import Positions
from game_core.batch.stepping import redraw
from game_core.chance import scrambled
from game_core.errors import InputError, whole_number
from game_core.events import NOBODY
from game_core.game import Game, Setup
from game_core.jit import Array
from game_core.jit.boundary import owned
from game_core.layouts import NATIVE, Layout
from game_core.pool import Pool, pooled
from game_core.render.picture import Picture


class Batch:
    """`size` games, dealt and waiting for their first actions. Every array returned is the caller's.

    >>> batch = Batch(game, 64, seed=0)
    >>> while not batch.finished.all():
    ...     rewards = batch.step(batch.advise().argmax(axis=1))
    """

    def __init__(
        self,
        game: str | Game | Setup,
        size: int,
        *,
        seed: Seeds = None,
        reward: str = "result",
        illegal: str = "lose",
        threads: int | None = None,
        layout: str = NATIVE,
        decks: object = None,
        **options: Any,
    ) -> None:
        self.setup = pooled(game, decks, options)
        self._driver = CompiledDriver(
            self.setup, size, reward=reward, illegal=illegal, threads=threads, layout=layout
        )
        self._points = np.zeros((len(self), self.setup.seats), np.int64)
        self._observations: Array | None = None
        self.reset(seed=seed)

    def __len__(self) -> int:
        return self._driver.size

    @property
    def layout(self) -> Layout:
        return self.setup.game.layout(self._driver.shown)

    @property
    def decks(self) -> Array:
        """The number of each game's deck, in a batch that was given `decks`."""
        if not isinstance(self.setup, Pool):
            raise AttributeError("this batch was not given decks")
        return self._driver.decks()

    @property
    def to_move(self) -> Array:
        """The seat to move in each game; -1 where it has finished."""
        return np.where(self.finished, NOBODY, self._driver.states["to_move"]).astype(np.int64)

    @property
    def finished(self) -> Array:
        return np.array(self._driver.slots["over"])

    @property
    def illegal_action(self) -> Array:
        """The games that a masked action ended."""
        return np.array(self._driver.slots["offender"] != NOBODY)

    @property
    def points(self) -> Array:
        """Games × seats: the points so far."""
        return self._points.copy()

    def reset(
        self, which: ArrayLike | None = None, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> None:
        """Start the next game in every slot, or in those where `which` is true.

        One seed is hashed into a different seed for each slot. A list gives each slot its own.
        """
        if seed is not None and np.ndim(seed) == 0:  # type: ignore[arg-type]
            seed = np.random.SeedSequence(as_seed(seed)).generate_state(len(self), np.uint64)
        if which is None:
            self._keep(reset_with(self._driver, seed, options))
            return
        chosen = np.asarray(which)
        if chosen.shape != (len(self),) or chosen.dtype != np.bool_:
            raise InputError(f"expected {len(self)} booleans, got shape {chosen.shape} of {chosen.dtype}")
        step = reset_with(self._driver, seed, options, chosen)
        self._points[chosen] = step.points[chosen]
        if self._observations is not None:
            self._observations[chosen] = step.observations[chosen]

    def step(self, actions: ArrayLike) -> Array:
        """Take one action in each unfinished game. Returns the rewards, games × seats."""
        slots = self._driver.slots
        movers = np.uint32(1) << slots["viewer"].astype(np.uint32)
        step = self._driver.step(actions)
        slots["asked"] |= movers
        slots["moves"] += 1
        self._keep(step)
        return step.rewards

    def _turns(self, games: Array, seats: Array) -> tuple[Array, Array]:
        """For an agent: each game's seed for this choice, and whether it is the seat's first."""
        slots = self._driver.slots.take(games)
        parts = slots["game"], slots["moves"], seats
        seeds = slots["seed"]
        for part in parts:
            seeds = scrambled(seeds + part.astype(np.uint64))
        return seeds, slots["asked"] >> seats & 1 == 0

    def _keep(self, step: Step) -> None:
        self._points, self._observations = step.points, step.observations

    def masks(self) -> Array:
        """Games × actions: 1 where the seat to move may take the action."""
        return self._driver.masks.copy()

    def observe(self, seats: ArrayLike | None = None) -> Array:
        """What the seat to move sees in each game, or else the seat or seats given."""
        if seats is None and self._observations is not None:
            # The last step wrote these. Handing them over saves a copy.
            observations, self._observations = self._observations, None
            return observations
        return self._driver.observe(self._seats(seats))

    def advise(self) -> Array:
        """Games × actions: the heuristic's scores, and minus infinity for a masked action."""
        return self._driver.positions.advice(self._driver.shown)

    def redeal(self, seats: ArrayLike | None = None, *, seed: int | None = None) -> None:
        """Redraw, in place, all that the seat to move (or the seat or seats given) cannot know."""
        key = as_seed(np.random.SeedSequence().entropy if seed is None else seed)
        self._redeal(self._seats(seats), np.full(len(self), key, np.uint64), np.arange(len(self)))

    def _redeal(self, seats: Array, seeds: Array, deals: Array) -> None:
        driver = self._driver
        self.setup.game.bind(redraw)(driver.states, driver.content, seats, seeds, deals, self._points)
        driver.masks[:] = driver.positions.masks(driver.shown)
        self._observations = None

    def copy(self, games: ArrayLike | None = None) -> "Batch":
        """An independent batch of all these games, or of those listed. A game may be listed many times."""
        index = _listed("games", games, len(self))
        twin = Batch.__new__(Batch)
        twin.setup = self.setup
        twin._driver = self._driver.take(index)
        twin._points, twin._observations = self._points[index], None
        return twin

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update({k: owned(v) if isinstance(v, np.ndarray) else v for k, v in attributes.items()})

    def __copy__(self) -> "Batch":
        return self.copy()

    def render(self, game: int = 0, seat: int | None = None) -> str:
        """One game as text: what a seat sees, or without a seat everything."""
        return self._driver.render(whole_number("game", game, 0, len(self) - 1), seat)

    def draw(self, game: int = 0, seat: int | None = None) -> Picture:
        """The same as a picture."""
        return self._driver.draw(whole_number("game", game, 0, len(self) - 1), seat)

    def _repr_svg_(self) -> str:
        return self.draw().svg()

    def _seats(self, seats: ArrayLike | None) -> Array:
        given = self._driver.states["to_move"] if seats is None else np.asarray(seats)
        valid = given.shape in ((), (len(self),)) and given.dtype.kind in "iu"
        if not valid or given.min() < 0 or given.max() >= self.setup.seats:
            raise InputError(f"expected one seat from 0 to {self.setup.seats - 1}, or one for each game")
        return np.full(len(self), given, np.int64)


def _listed(what: str, given: ArrayLike | None, size: int) -> Array:
    index = np.arange(size)
    if given is not None:
        try:
            index = index[np.atleast_1d(given)]
            if index.ndim != 1:
                raise IndexError("the list is not flat")
        except IndexError as error:
            raise InputError(f"expected a list of {what} from 0 to {size - 1}: {error}") from None
        whole_number(f"the number of {what}", len(index), 1, MAX_GAMES)
    return index


def imagined(
    positions: Positions, seeds: Array, rows: ArrayLike | None, seed: int, layout: str = NATIVE
) -> Batch:
    """`Turn.imagine`. A row's nth guess depends on its own seed, on `seed` and on n alone."""
    index = _listed("rows", rows, len(positions.states))
    order, repeats = index.argsort(kind="stable"), np.empty(len(index), np.int64)
    repeats[order] = np.arange(len(index)) - np.searchsorted(index[order], index[order])
    batch = Batch.__new__(Batch)
    batch.setup = positions.setup
    batch._driver = driver = CompiledDriver(batch.setup, len(index), threads=None, layout=layout)
    if positions.states["remembers"].any():
        driver.remember()
    batch._points = np.zeros((len(index), batch.setup.seats), np.int64)
    driver.states, driver.started = positions.states.take(index), True
    driver.slots["offender"], driver.slots["viewer"] = NOBODY, driver.states["to_move"]
    driver.slots["seed"] = seeds[index] ^ np.random.SeedSequence(as_seed(seed)).generate_state(1, np.uint64)
    batch._redeal(batch._seats(None), driver.slots["seed"].copy(), repeats)
    return batch
