"""`expert` as an agent: its name, and where its networks come from."""

from __future__ import annotations

import copy
import math
import numbers
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from game_core.batch.turns import Turn, answering, positions_of
from game_core.chance import MAX_SEED
from game_core.errors import InputError, quoted, unknown, whole_number
from game_core.expert.expertise import UNTRIED, Skill, Syllabus, Thought
from game_core.game import Game, Setup
from game_core.jit import Array
from game_core.layouts import NATIVE
from game_core.network import Network, aligned
from game_core.players import agent_names
from game_core.pool import Pool
from game_core.threads import thread_count, together
from wildlab.agents.expert import cache
from wildlab.agents.expert.choosing import decide
from wildlab.agents.expert.edits import Edit, small_edit
from wildlab.agents.expert.learning import Learnt, Regimen, Start, learn
from wildlab.agents.expert.shipped import shipped_weights, start_from, syllabus_of
from wildlab.progress import checkpoint, status_bar

T = TypeVar("T")
NAME, SEARCHING = "expert", "expert+search"
LEAST_EFFORT, MOST_EFFORT = 0.0001, 1000
_A_CHANGE = Regimen(0.13, rate=0.004, unedited=0.4)  # For each item that an edit changes.
_A_RESPONSE = Regimen(1, rate=0.003, responding=True)
_REMEMBERED = 4  # Setups.
_ROWS_FOR_A_THREAD = 64
_DIGESTS: WeakKeyDictionary[Setup, str] = WeakKeyDictionary()


def _digest(setup: Setup) -> str:
    if setup not in _DIGESTS:
        _DIGESTS[setup] = setup.digest
    return _DIGESTS[setup]


def _identity(setup: Setup) -> tuple[str, str]:
    if found := syllabus_of(setup):
        return found[1], ""
    return _digest(setup), _digest(setup.origin) if setup.origin else ""


def _checked_effort(effort: object) -> float:
    if isinstance(effort, str):
        with suppress(ValueError):
            effort = float(effort)
    if (
        isinstance(effort, bool)
        or not isinstance(effort, numbers.Real)
        or not LEAST_EFFORT <= float(effort) <= MOST_EFFORT
    ):
        limits = f"from {LEAST_EFFORT:g} to {MOST_EFFORT}"
        raise InputError(f"the effort of expert must be a number {limits}, not {quoted(effort)}")
    return float(effort)


class Expert:
    """Learns the content in play by self-play when it first meets it, and keeps the result in the cache.

    `effort` multiplies the length of learning. With `search` it thinks harder about each move.
    After a small edit it continues from the expert of `origin`: by default the setup that was edited.
    `level` names a weaker rung of the game's ladder, such as "casual".
    """

    layout = NATIVE

    def __init__(
        self,
        effort: float = 1,
        *,
        seed: int = 0,
        search: bool = False,
        origin: Setup | None = None,
        threads: int | None = None,
        level: str = NAME,
    ) -> None:
        self.effort, self.seed = (
            _checked_effort(effort),
            whole_number("the seed of expert", seed, 0, MAX_SEED),
        )
        if not isinstance(origin, Setup | None):
            raise InputError(f"the origin of expert must be a Setup, not {quoted(origin)}")
        if not isinstance(search, bool | np.bool_):
            raise InputError(f"the search of expert must be True or False, not {quoted(search)}")
        self.search, self.origin, self.threads = bool(search), origin, thread_count(threads)
        self.level = str(level).strip().casefold()
        self.members = 1  # A panel has several, learnt on successive seeds, who share out the deals.
        self._parent: tuple[Expert, Setup, Regimen] | None = None
        self._continues = False  # Whether it has a parent, or had one before it was pickled.
        self._afresh = False
        self._learnt: OrderedDict[object, Sequence[Learnt]] = OrderedDict()
        self.__setstate__({})

    def __getstate__(self) -> dict[str, Any]:
        """It takes what it has learnt with it, and then no longer needs the expert that it came from."""
        kept = {name: value for name, value in vars(self).items() if name not in ("_networks", "_lock")}
        return kept | ({"_parent": None} if self._learnt else {})

    def __copy__(self) -> Self:
        """It shares what this one has learnt."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self._networks: OrderedDict[object, Array] = OrderedDict()
        self._lock = threading.RLock()

    def __repr__(self) -> str:
        return f"<Agent {self.name}>"

    @property
    def name(self) -> str:
        parts = [f"effort={self.effort:g}"] * (self.effort != 1) + [f"seed={self.seed}"] * bool(self.seed)
        return ":".join([SEARCHING if self.search and self.level == NAME else self.level, *parts])

    def digest_on(self, setup: Setup) -> str:
        """It tells how the networks for this setup come about, without learning them."""
        return cache.key_of(setup.game, self._key(setup, self.seed), self.members, self.search, self.level)[
            :16
        ]

    def check(self, setup: Setup) -> list[str]:
        require_expertise(setup.game)
        self.skill(setup.game)
        if isinstance(setup, Pool):
            return [f"{self.name} learns each of the {len(setup.decks):,} decks when it first meets it."]
        if self.origin and self.origin.game is not setup.game:
            raise InputError(f"the origin of expert is of {self.origin.game.title}, not {setup.game.title}")
        if self.origin and not syllabus_of(setup) and not Edit.between(self.origin, setup).small:
            return [
                f"{self.name} does not continue from the content that it was given: the edit is not small."
            ]
        return []

    def skill(self, game: Game) -> Skill:
        if self.level not in (levels := levels_of(game)):
            raise InputError(unknown("level", self.level, levels))
        return levels[self.level]

    def at(self, level: str) -> Self:
        """The same at another level. The two share what they learn."""
        other = copy.copy(self)
        other.level = level
        return other

    def changed(self, **attributes: Any) -> Self:
        """Another expert, which has learnt nothing yet."""
        other = copy.copy(self)
        other.__setstate__(attributes | {"_learnt": OrderedDict()})
        return other

    def afresh(self) -> Self:
        """One that continues from no other, whatever the edit."""
        return self.changed(_afresh=True, _parent=None, _continues=False)

    def searching(self) -> Self:
        other = copy.copy(self)
        other.search = True
        return other

    def continuing(self, setup: Setup, course: Regimen) -> Self:
        """One that takes a course from this one's networks for `setup`. Its own are not cached."""
        return self._child(setup, course._replace(length=course.length * self.effort))

    def after_edit(self, edit: Edit) -> Self:
        """One that practises an edit for as long as one changed item takes, however large the edit is."""
        course = self._course(edit)
        return self._child(
            edit.before, course._replace(length=min(course.length, self.effort * _A_CHANGE.length))
        )

    def response(self, setup: Setup, effort: float = 1) -> Self:
        """A copy that goes on learning against this one as it stands, to show how far it can be beaten."""
        return self._child(setup, _A_RESPONSE._replace(length=_checked_effort(effort)))

    def _child(self, setup: Setup, course: Regimen) -> Self:
        return self.changed(_parent=(self, setup, course), _continues=True)

    def edit_behind(self, setup: Setup) -> Edit | None:
        """The edit after which it continues on this setup, if it does not start from nothing."""
        return None if self._afresh or syllabus_of(setup) else small_edit(setup, self.origin)

    def learnt(self, setup: Setup) -> Sequence[Learnt]:
        """For each member. It learns what it has not."""
        return self._remembered(
            self._learnt, setup, lambda: [self._member(setup, n) for n in range(self.members)]
        )

    def networks(self, setup: Setup) -> Array:
        def built() -> Array:
            networks = aligned(Network, self.members)
            for number, learnt in enumerate(self.learnt(setup)):
                learnt.write(networks[number : number + 1])
            networks.flags.writeable = False
            return networks

        return self._remembered(self._networks, setup, built)

    def rest(self) -> None:
        """Give up the room that it needs for play. It keeps what it has learnt."""
        self._networks.clear()

    def _remembered(self, memory: OrderedDict[object, T], setup: Setup, make: Callable[[], T]) -> T:
        with self._lock:
            require_expertise(setup.game)
            if (key := _identity(setup) + (_digest(setup),) * self._continues) not in memory:
                self.check(setup)
                memory[key] = make()
                while len(memory) > _REMEMBERED:
                    memory.popitem(last=False)
            memory.move_to_end(key)
            return memory[key]

    def _course(self, edit: Edit | None) -> Regimen:
        if edit is None:
            return Regimen(self.effort)
        unedited = 1.0 if edit.settings else min(_A_CHANGE.unedited * math.sqrt(max(edit.size, 1)), 1.0)
        return _A_CHANGE._replace(length=self.effort * _A_CHANGE.length * edit.size, unedited=unedited)

    def _adapting(self, syllabus: Syllabus) -> Regimen:
        """An effort above 1 adds practice, even on the content that the shipped weights know."""
        return Regimen(syllabus.length * min(self.effort, 1) + max(self.effort - 1, 0))

    def _key(self, setup: Setup, seed: int) -> str:
        if found := syllabus_of(setup):
            return cache.key_of(setup.game, found[1], seed, self._adapting(found[0]))
        edit = self.edit_behind(setup)
        before = edit and self._original()._key(edit.before, seed)
        return cache.key_of(setup.game, _digest(setup), seed, self._course(edit), before)

    def _original(self) -> Self:
        return self.changed(origin=None)

    def _member(self, setup: Setup, number: int) -> Learnt:
        seed, title = (
            (self.seed + number) % (MAX_SEED + 1),
            f" {number + 1} of {self.members}" * (self.members > 1),
        )
        if self._parent:
            parent, before, course = self._parent
            known = Start(parent.learnt(before)[number], Edit.between(before, setup))
            return learn(setup, _onward(seed, known), course, known, self.threads, lambda done: checkpoint())
        found = syllabus_of(setup)
        if found and not self._adapting(found[0]).length:
            return shipped_weights(setup.game)
        if learnt := cache.load(key := self._key(setup, seed)):
            return learnt
        edit, others = self.edit_behind(setup), list[Setup]()
        start, course = (
            edit and Start(self._original()._member(edit.before, number), edit),
            self._course(edit),
        )
        if found:
            (setup, *others), course = found[0].setups, self._adapting(found[0])
            start = start_from(shipped_weights(setup.game), setup)
        with status_bar(True) as show:

            def report(done: float) -> None:
                show(done, f"Expert{title} learns {'the edit' if edit else 'the content'}: {done:.0%}")

            learnt = learn(setup, _onward(seed, start), course, start, self.threads, report, others)
        cache.save(key, learnt)
        return learnt

    @answering(one_deck=True)
    def act(self, turn: Turn) -> Array:
        return self._decide(turn, np.zeros((0, 0)))

    @answering(0.0, one_deck=True)
    def probabilities(self, turn: Turn) -> Array:
        """Rows × actions: how often `act` takes each. Where search meets chance, it is for these seeds."""
        shares = np.zeros(turn.masks.shape)
        self._decide(turn, shares)
        normalised: Array = shares / shares.sum(axis=1, keepdims=True)
        return normalised

    @answering(np.nan, one_deck=True)
    def values(self, turn: Turn) -> Array:
        """Rows × actions: the final lead that it expects after each, or NaN where it cannot say."""
        game, values = positions_of(turn)[0].game, np.full(turn.masks.shape, np.nan)
        if game.expertise and game.expertise.odds:
            self._decide(turn, values, valuing=True)
        return np.where(values > UNTRIED, values, np.nan)

    def _decide(self, turn: Turn, shares: Array, valuing: bool = False) -> Array:
        setup, states = positions_of(turn)
        actions, taken = np.zeros(len(states), np.int64), np.zeros(1, np.int64)
        seeds, run = np.ascontiguousarray(turn.seeds, np.uint64), setup.game.bind(decide)
        thoughts = Thought.zeros()
        thoughts["deep"], thoughts["valuing"] = self.search, valuing
        thoughts["lapses"], thoughts["noise"] = self.skill(setup.game)
        given = states, setup.content, self.networks(setup), seeds, thoughts, taken, actions, shares
        together(lambda: run(*given), max(min(self.threads, len(states) // _ROWS_FOR_A_THREAD), 1))
        return actions


def _onward(seed: int, start: Start | None) -> int:
    """A course that continues meets other deals than those already learnt from."""
    return seed ^ int(start.learnt.digest, 16) if start else seed


def require_expertise(game: Game) -> None:
    if game.expertise is None:
        names = ", ".join(agent_names(game))
        raise InputError(
            f"{game.title} has no expert yet. Its agents are {names}, mcts:N, policy:DIR and your own"
        )


def levels_of(game: Game) -> dict[str, Skill]:
    """A game's ladder, from the weakest level up to the expert."""
    return dict(game.expertise.levels) | {NAME: Skill()} if game.expertise else {}
