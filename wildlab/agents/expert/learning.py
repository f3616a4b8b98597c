"""Learning some content by self-play: from nothing, or from what was learnt of other content."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from game_core.errors import InputError
from game_core.events import Log
from game_core.expert.expertise import Expertise
from game_core.game import Setup
from game_core.jit import Array, row
from game_core.jit.mode import in_python
from game_core.network import Gradient, Network, aligned
from game_core.threads import together
from wildlab.agents.expert.edits import Edit
from wildlab.agents.expert.plans import Plan, commitments
from wildlab.agents.expert.practice import Session, descend, gauge, practise

BATCH = 32  # Games.
_MOST_THREADS = 8  # A batch is too short for more.
_WARM_UP, _REPORTED = 20, 16  # Batches.
_LAST_RATE = 0.2  # As a share of the first.
_MOST_IN_PYTHON = 200  # Games.


class Regimen(NamedTuple):
    """How to learn."""

    length: float  # As a share of the game's usual work.
    rate: float = 0.008
    unedited: float = 1.0  # What the rate is multiplied by for all but the edited items.
    plan: Plan = ()  # In half the games, a seat holds its items and keeps to it.
    responding: bool = False  # Whether the opponent stays as it was at the start.
    lapses: float = 0.0  # As in `Skill`.


@dataclass(frozen=True, eq=False)
class Learnt:
    """A network, without its empty rows."""

    numbers: Array
    rows: Array
    unit: float
    games: int

    @classmethod
    def of(cls, networks: Array, size: int, games: int) -> "Learnt":
        rows = networks["rows"][0, :size]
        numbers = np.flatnonzero(rows.any(axis=1))
        return cls(numbers, rows[numbers], float(networks["unit"][0]), games)

    def write(self, networks: Array) -> None:
        """Into an empty one."""
        networks["rows"][0, self.numbers], networks["unit"] = self.rows, self.unit

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.numbers.tobytes() + self.rows.tobytes()).hexdigest()[:16]


class Start(NamedTuple):
    learnt: Learnt
    edit: Edit  # From the content that it was learnt on.


class _Steadier:
    """Self-play tends to circle round an equilibrium. Two things draw the weights to the centre.

    Now and then they go back part of the way that they came (the Lookahead optimiser), and those of the last
    part of a course are averaged.
    """

    LAP, KEPT, AVERAGED, SAMPLED = 100, np.float32(0.65), 0.25, 16

    def __init__(self, weights: Array) -> None:
        self._weights, self._anchor = weights, weights.copy()
        self._sum, self._samples = np.zeros(weights.shape), 0

    def follow(self, batch: int, done: float) -> None:
        if (batch + 1) % self.LAP == 0:
            self._anchor += self.KEPT * (self._weights - self._anchor)
            self._weights[:] = self._anchor
        if done == 1 or (done > 1 - self.AVERAGED and batch % self.SAMPLED == 0):
            self._sum += self._weights
            self._samples += 1
        if done == 1:
            self._weights[:] = self._sum / self._samples


def expertise_of(setup: Setup) -> Expertise:
    assert setup.game.expertise
    return setup.game.expertise


def _begun(setup: Setup, seed: int, course: Regimen, start: Start | None) -> tuple[Array, Array]:
    """The network, and each row's learning rate."""
    expertise, networks = expertise_of(setup), aligned(Network)
    rows, rates, items = expertise.untrained(setup, np.random.default_rng(seed))
    if start is None:
        game = setup.game
        networks["unit"] = max(game.bind(gauge)(game.state.zeros(), setup.content, game.cooperative) / 2, 1)
    else:
        before = np.zeros_like(expertise.untrained(start.edit.before, np.random.default_rng(seed)).rows)
        before[start.learnt.numbers], networks["unit"] = start.learnt.rows, start.learnt.unit
        expertise.carry(before, rows, start.edit.kept)
        edited: Collection[int] = {*start.edit.items, *(part.item for part in course.plan)}
        rates = rates * np.where(np.isin(items, list(edited)), 1.0, course.unedited)
    networks["rows"][0, : len(rows)] = rows
    return networks, rates


def learn(
    setup: Setup,
    seed: int,
    course: Regimen,
    start: Start | None,
    threads: int,
    show: Callable[[float], None],
    others: Sequence[Setup] = (),
) -> Learnt:
    """The result depends on neither the threads nor the clock. Batches go round `setup` and the `others`."""
    expertise, game = expertise_of(setup), setup.game
    most_work, most_games = course.length * expertise.work, course.length * expertise.games * len(setup.items)
    if in_python() and most_games > _MOST_IN_PYTHON:
        raise InputError(
            "the expert cannot learn in plain Python, which would take hours. Let it learn compiled"
        )
    networks, rates = _begun(setup, seed, course, start)
    if not course.length:
        return Learnt.of(networks, len(rates), 0)
    rivals, threads = networks.copy() if course.responding else networks, min(threads, _MOST_THREADS)
    sessions, taken, states = Session.zeros(), np.zeros(1, np.int64), game.state.zeros()
    session = row(sessions, 0)
    session.seed, session.responding, sessions["commitment"] = (
        seed,
        course.responding,
        commitments([course.plan]),
    )
    session.lapses, contents = course.lapses, [each.content for each in (setup, *others)]
    gradients, logs, squares, ages = (
        aligned(Gradient, threads),
        Log.zeros(threads),
        aligned(Network),
        0 * rates,
    )
    play, step = game.bind(practise), descend.bind("Wildlab")
    own = [(logs[n : n + 1], gradients[n : n + 1]) for n in range(threads)]
    given = networks, rivals, sessions, taken
    play(states, setup.content, *given, *own[0])  # No game yet: it compiles here, where Ctrl-C can stop it.

    def batch(content: Array) -> int:
        free = own.copy()
        return sum(together(lambda: play(states, content, *given, *free.pop()), threads))

    work, done, steadier = 0, 0.0, _Steadier(networks["rows"][0, : len(rates)])
    for number in count():
        taken[0], session.end = number * BATCH, (number + 1) * BATCH
        session.exploration = 0 if course.responding else 1 - done
        work += batch(contents[number % len(contents)])
        rate = course.rate * min((number + 1) / _WARM_UP, 1) * (1 - (1 - _LAST_RATE) * done)
        step(networks, gradients, squares, rates, ages, rate)
        done = min(max(work / most_work, session.end / most_games), 1.0)
        steadier.follow(number, done)
        if done == 1 or number % _REPORTED == 0:
            show(done)
        if done == 1:
            break
    return Learnt.of(networks, len(rates), session.end)
