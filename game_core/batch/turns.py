"""The interface of an agent written in Python: what it is asked, and the check of what it answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol, cast, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from game_core.batch.batch import Batch, imagined
from game_core.batch.compiled import Positions, masked_action, outside_the_space
from game_core.errors import InputError, quoted
from game_core.game import Setup
from game_core.jit import Array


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

    def imagine(self, rows: ArrayLike | None = None, *, seed: int = 0) -> Batch:
        """A batch to search in: each row listed, with all that its seat cannot know drawn afresh.

        A row may be listed many times, and gets another guess each time. So it does with another `seed`.
        """
        return imagined(positions_of(self), self.seeds, rows, seed)


def positions_of(turn: Turn) -> Positions:
    if turn._positions is None:
        raise InputError("this Turn does not come from games in play, so there is nothing to search")
    if np.shape(turn.seeds) != turn._positions.states.shape:
        raise InputError("this Turn's rows are no longer those of its games. Pass it on whole")
    return turn._positions


@runtime_checkable
class Agent(Protocol):
    """It may also have a `name`, and `check(setup)`, which raises `InputError` or returns notes."""

    def act(self, turn: Turn) -> ArrayLike:
        """One legal action for each row."""


def is_agent(value: object) -> bool:
    return isinstance(value, Agent) and not isinstance(value, type)


class _Function:
    def __init__(self, act: Callable[[Turn], ArrayLike]) -> None:
        self.act, self.name = act, getattr(act, "__name__", type(act).__name__)


def as_agent(value: object) -> Agent:
    """An agent, or a function of the turn as one."""
    if is_agent(value):
        return cast(Agent, value)
    if isinstance(value, type):
        raise InputError(f"the agent {value.__name__} is a class. Give an instance with act(turn)")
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


def checked_reply(who: str, reply: Any, masks: Array, setup: Setup, place: Callable[[int], str]) -> Array:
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
        raise InputError(f"{who}: {masked_action(actions[index], masks[index], setup, place(index))}")
    return actions.astype(np.int64)


def ask(
    who: str,
    agent: Agent,
    positions: Positions,
    slots: Array,
    games: Array,
    place: Callable[[int], str],
    shown: tuple[Array, Array] | None = None,
) -> Array:
    """The hand-over from compiled play: an agent's checked actions for these games, which wait for it.

    `positions` and `slots` are of all the games, and so are the observations and masks, if already `shown`.
    """
    own, waiting = Positions(positions.setup, positions.states.take(games)), slots.take(games)
    seats = waiting["viewer"].astype(np.int64)
    observations, masks = (part[games] for part in shown) if shown else (own.observe(seats), own.masks())
    new_game, seeds = waiting["first_turn"].copy(), waiting["turn_seed"].copy()
    turn = Turn(observations, masks.copy(), seats, games.copy(), new_game, seeds, own)
    return checked_reply(who, agent.act(turn), masks, own.setup, lambda index: place(games[index]))
