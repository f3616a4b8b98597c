"""The interface of an agent written in Python: what it is asked, and the check of what it answers."""

import functools
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar, cast, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from game_core.batch.batch import Batch, imagined
from game_core.batch.compiled import masked_action, outside_the_space
from game_core.batch.positions import Positions
from game_core.errors import InputError, quoted
from game_core.game import Game, Setup
from game_core.jit import Array
from game_core.layouts import NATIVE, Layout
from game_core.pool import Pool
from game_core.registry import adapted_agent

A = TypeVar("A")


@dataclass(frozen=True)
class Turn:
    """The choices that an agent is asked to make at once: one row for each game in which it is to move."""

    observations: Array  # float32, rows × observation size
    masks: Array  # int8, rows × actions
    seats: Array  # The seat that each row speaks for.
    game_ids: Array  # The slot of the batch. With the seat, a key for what the agent remembers.
    new_game: Array  # True at a seat's first choice of a game.
    seeds: Array  # uint64. Draw a row's randomness from its seed, and results repeat in any batch.
    _positions: Positions | None = field(default=None, repr=False)
    layout: str = NATIVE  # That of the observations, the masks and the answer.

    def imagine(self, rows: ArrayLike | None = None, *, seed: int = 0) -> Batch:
        """A batch to search in: each row listed, with all that its seat cannot know drawn afresh.

        A row may be listed many times, and gets another guess each time. So it does with another `seed`.
        """
        return imagined(positions_of(self), self.seeds, rows, seed, self.layout)


def positions_of(turn: Turn) -> Positions:
    if turn._positions is None:
        raise InputError("this Turn does not come from games in play, so there is nothing to search")
    if np.shape(turn.seeds) != turn._positions.states.shape:
        raise InputError("this Turn's rows are no longer those of its games. Pass it on whole")
    return turn._positions


def in_layout(turn: Turn, layout: str) -> Turn:
    """The same choices, as another layout shows them."""
    if layout == turn.layout:
        return turn
    positions = positions_of(turn)
    if positions.setup.game.layout(layout).remembers and not positions.states["remembers"].all():
        raise InputError(
            f"an agent for the layout {layout} cannot play these games of the layout {turn.layout}, which "
            f"have kept no history. Make them with layout='{layout}'"
        )
    observations = positions.observe(np.asarray(turn.seats, np.int64), layout)
    return replace(turn, observations=observations, masks=positions.masks(layout), layout=layout)


def rows_of_turn(turn: Turn, rows: Array, setup: Setup | None = None) -> Turn:
    whole = positions_of(turn)
    positions = Positions(setup or whole.setup, whole.states.take(rows))
    columns = turn.observations, turn.masks, turn.seats, turn.game_ids, turn.new_game, turn.seeds
    observations, masks, seats, game_ids, new_game, seeds = (column[rows] for column in columns)
    return Turn(observations, masks, seats, game_ids, new_game, seeds, positions, turn.layout)


def turn_of(batch: Batch) -> Turn:
    """A row for each unfinished game. Its seed comes from the game's own, and from the steps taken."""
    driver, live = batch._driver, np.flatnonzero(~batch.finished)
    positions, seats = driver.positions.take(live), batch.to_move[live]
    seeds, new_game = batch._turns(live, seats)
    observations = positions.observe(seats, driver.shown)
    return Turn(observations, driver.masks[live], seats, live, new_game, seeds, positions, driver.shown)


def answering(
    masked: float | None = None, *, one_deck: bool = False
) -> Callable[[Callable[[A, Turn], Array]], Callable[[A, Turn | Batch], Array]]:
    """Let an agent's method take a `Batch` too, and a turn in any layout. It is given the agent's own.

    It returns an action for each row, or else a table of rows × actions that has `masked` elsewhere.
    With `one_deck` it is asked once for each deck of a pool.
    """

    def decorate(method: Callable[[A, Turn], Array]) -> Callable[[A, Turn | Batch], Array]:
        def blank(rows: int, actions: int) -> Array:
            return np.zeros(rows, np.int64) if masked is None else np.full((rows, actions), masked, float)

        @functools.wraps(method)
        def answer(agent: A, turn: Turn | Batch) -> Array:
            if isinstance(turn, Batch):
                whole, live = blank(len(turn), len(turn.layout.actions)), turn_of(turn)
                if len(live.masks):
                    whole[live.game_ids] = answer(agent, live)
                return whole
            if turn._positions is None:
                return method(agent, turn)
            setup, states = positions = turn._positions
            if one_deck and isinstance(setup, Pool):
                whole = blank(*turn.masks.shape)
                for variant in np.unique(states["variant"]):
                    rows = np.flatnonzero(states["variant"] == variant)
                    whole[rows] = answer(agent, rows_of_turn(turn, rows, setup.variant(variant)))
                return whole
            own = layout_of(agent, setup.game, turn.layout).name
            reply = method(agent, in_layout(turn, own))
            if masked is None:
                return positions.renumbered(reply, own, turn.layout)
            return positions.by_action(reply, own, turn.layout, masked)

        vars(answer)["answers_batches"] = True
        return answer

    return decorate


@runtime_checkable
class Agent(Protocol):
    """The protocol of an agent: an object with `act(turn)`.

    It may have a `name`, a `layout`, and `check(setup)`, which raises `InputError` or returns notes.
    """

    def act(self, turn: Turn) -> ArrayLike:
        """One legal action for each row."""


def is_agent(value: object) -> bool:
    return isinstance(value, Agent) and not isinstance(value, type)


class Adapter(ABC):
    """An agent of Wildlab's own around something that need not name its layout."""

    @abstractmethod
    def layout_in(self, game: Game) -> str | None: ...


def declared_layout(agent: object, game: Game) -> str | None:
    named = agent.layout_in(game) if isinstance(agent, Adapter) else getattr(agent, "layout", None)
    if isinstance(named, Layout):
        named = named.name
    # An agent may have something else of that name.
    return named if isinstance(named, str) and re.fullmatch(r"(?i)(.*-)?v[0-9]+", named) else None


def layout_of(agent: object, game: Game, usual: str = NATIVE) -> Layout:
    """The layout that an agent names, or else the usual one of the games that it is given."""
    return game.layout(declared_layout(agent, game) or usual)


class _Function:
    def __init__(self, act: Callable[[Turn], ArrayLike]) -> None:
        self.act, self.name = act, getattr(act, "__name__", type(act).__name__)
        if hasattr(act, "layout"):
            self.layout = act.layout


def as_agent(value: object) -> Agent:
    """An agent; or as one, a function of the turn, a torch module or a model of Stable-Baselines3."""
    if is_agent(value) and not hasattr(value, "forward"):
        return cast(Agent, value)
    if isinstance(value, type):
        raise InputError(f"the agent {value.__name__} is a class. Give an instance with act(turn)")
    if (adapted := adapted_agent(value)) or is_agent(value):
        return cast(Agent, adapted or value)
    if not callable(value):
        raise InputError(f"an agent is a name, a function or an instance with act(turn), not {quoted(value)}")
    return cast(Agent, _Function(value))


def name_of(agent: object) -> str:
    name = agent if isinstance(agent, str) else getattr(agent, "name", None)
    return name if isinstance(name, str) and name else type(agent).__name__


def notes_on(agent: object, setup: Setup) -> list[str]:
    """Let an agent refuse a game, or say what a user should know of it there."""
    check = getattr(agent, "check", None)
    notes = check(setup) if callable(check) else None
    notes = [] if notes is None else [notes] if isinstance(notes, str) else notes
    if not isinstance(notes, list | tuple) or not all(isinstance(note, str) for note in notes):
        raise InputError(f"{name_of(agent)}.check must return a list of notes or None, not {quoted(notes)}")
    return list(notes)


def as_array(reply: Any) -> Array:
    """An agent's answer, which may be a torch tensor on any device."""
    try:
        return np.asarray(reply.detach().cpu() if hasattr(reply, "detach") else reply)
    except (TypeError, ValueError, RuntimeError):  # Ragged, as (actions, probabilities) is.
        return np.array(None)


def checked_reply(
    who: str, reply: Any, masks: Array, setup: Setup, place: Callable[[int], str], layout: str = NATIVE
) -> Array:
    """An agent's actions as `int64`. `place` names a row's game so that it can be played again."""
    actions = as_array(reply)
    if actions.shape != (len(masks),) or actions.dtype.kind not in "iu":
        given = quoted(reply) if actions.dtype == object else f"shape {actions.shape} of {actions.dtype}"
        raise InputError(
            f"{who} must return {len(masks)} whole-number actions, not {given}. Its first row was {place(0)}"
        )
    for index in np.flatnonzero((actions < 0) | (actions >= masks.shape[1])).tolist():
        raise InputError(f"{who}: {outside_the_space(actions[index], masks.shape[1])}, in {place(index)}")
    for index in np.flatnonzero(masks[np.arange(len(masks)), actions] == 0).tolist():
        raise InputError(f"{who}: {masked_action(actions[index], masks[index], setup, place(index), layout)}")
    return actions.astype(np.int64)


def ask(
    who: str,
    agent: Agent,
    positions: Positions,
    slots: Array,
    games: Array,
    place: Callable[[int], str],
    shown: tuple[Array, Array] | None = None,
    layout: str = NATIVE,
) -> Array:
    """The hand-over from compiled play: an agent's checked actions for these games, which wait for it.

    `positions` and `slots` are of all the games, and so are the observations and masks, if already `shown`.
    Those and the actions are in this layout, whichever the agent has.
    """
    own, waiting = positions.take(games), slots.take(games)
    seats, wanted = waiting["viewer"].astype(np.int64), layout_of(agent, own.setup.game, layout).name
    if shown and wanted == layout:
        observations, masks = (part[games] for part in shown)
    else:
        observations, masks = own.observe(seats, wanted), own.masks(wanted)
    new_game, seeds = waiting["first_turn"].copy(), waiting["turn_seed"].copy()
    turn = Turn(observations, masks.copy(), seats, games.copy(), new_game, seeds, own, wanted)
    actions = checked_reply(who, agent.act(turn), masks, own.setup, lambda i: place(games[i]), wanted)
    return own.renumbered(actions, wanted, layout)
