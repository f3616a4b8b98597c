"""One game with its events kept and its chance scriptable: for transcripts, tests and solvers."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np

from game_core.batch.compiled import Positions, Step
from game_core.batch.driver import Driver
from game_core.batch.stepping import mark_legal, score
from game_core.batch.turns import Agent, Turn, checked_reply, in_layout, layout_of
from game_core.errors import InputError, whole_number
from game_core.events import MAX_EVENTS, MAX_SCRIPT, Log
from game_core.game import Event, Setup
from game_core.jit import Array, row
from game_core.layouts import NATIVE
from game_core.render.picture import Picture
from game_core.spaces import checked_action


class Match:
    """`chance` gives the results of a step's first draws; the rest come from the game's stream.

    Game k of a run has that run's seed, its `deal`, and the `rotation` k % seats.
    """

    def __init__(
        self, setup: Setup, seed: int = 0, chance: Sequence[int] = (), *, deal: int = 0, rotation: int = 0
    ) -> None:
        self.setup = setup
        self.events: list[Event] = []
        # The number of outcomes of each draw in the last step.
        self.draws: list[int] = []
        self._driver = Driver(setup, 1, illegal="raise")
        self._driver.logs = Log.zeros()
        seating = row(self._driver.seating, 0)
        seating.patient, seating.rotation = True, whole_number("rotation", rotation, 0, setup.seats - 1)
        seating.remembers = any(layout.remembers for layout in setup.game.layouts)
        self._load(chance)
        self._collect(self._driver.reset(seed, deal=whole_number("deal", deal, 0, 2**62)), chance)

    @property
    def state(self) -> Any:
        """The state itself, hidden parts included. Nothing checks what is written to it."""
        return row(self._driver.states, 0)

    def legal(self) -> list[int]:
        driver = self._driver
        driver.masks[:] = 0
        self.setup.game.bind(mark_legal)(driver.states, driver.content, driver.masks)
        return [int(action) for action in np.flatnonzero(driver.masks)]

    def step(self, action: int, chance: Sequence[int] = ()) -> list[Event]:
        """Take a legal action. Returns the events that followed from it."""
        self.legal()
        self._load(chance)
        order = np.array([checked_action(self._driver, action)], np.int64)
        return self._collect(self._driver.act(order), chance)

    def observe(self, seat: int, layout: str = NATIVE) -> Array:
        seats = np.array([whole_number("seat", seat, 0, self.setup.seats - 1)], np.int64)
        return np.array(self.positions().observe(seats, self.setup.game.layout(layout).name)[0])

    def positions(self) -> Positions:
        return Positions(self.setup, self._driver.states.copy())

    def advise(self) -> dict[int, float]:
        scores = np.full(self._driver.masks.shape, -np.inf, np.float32)
        self.setup.game.bind(score)(self._driver.states, self._driver.content, scores)
        return {action: float(scores[0, action]) for action in self.legal()}

    def render(self, seat: int | None = None) -> str:
        return self._driver.render(0, seat)

    def draw(self, seat: int | None = None) -> Picture:
        return self._driver.draw(0, seat)

    def _repr_svg_(self) -> str:
        return self.draw().svg()

    def turn(self, seed: int, new_game: bool = False) -> Turn:
        """What an agent is asked here. `seed` is for its own randomness."""
        self.legal()
        driver, seats = self._driver, np.array([self.state.to_move], np.int64)
        given = driver.observe(seats), driver.masks.copy(), seats, np.zeros(1, np.int64), np.array([new_game])
        return Turn(*given, np.array([seed], np.uint64), self.positions())

    def ask(self, agent: Agent, who: str, place: str, seed: int, new_game: bool = False) -> int:
        """An agent's checked action here, whatever its layout. `who` and `place` are for errors."""
        turn = in_layout(self.turn(seed, new_game), layout := layout_of(agent, self.setup.game).name)
        masks = turn.masks.copy()
        actions = checked_reply(who, agent.act(turn), masks, self.setup, lambda _: place, layout)
        return int(self.positions().renumbered(actions, layout, NATIVE)[0])

    def copy(self) -> "Match":
        twin = copy.copy(self)
        twin._driver, twin.events = self._driver.take(np.zeros(1, np.int64)), list(self.events)
        return twin

    def _load(self, chance: Sequence[int]) -> None:
        log = row(self._driver.logs, 0)
        log.recording = log.scripted = True
        log.length = log.draws = log.holdings = 0
        log.script_length = whole_number("the length of a script", len(chance), 0, MAX_SCRIPT)
        log.script[: len(chance)] = [whole_number("a scripted draw", n, 0, 2**31 - 1) for n in chance]

    def _collect(self, step: Step, chance: Sequence[int]) -> list[Event]:
        log = row(self._driver.logs, 0)
        if log.length > MAX_EVENTS:
            raise InputError(
                f"one choice led to {log.length:,} events, and the limit for a game that is told is "
                f"{MAX_EVENTS:,}. Look in the content for abilities that set each other off"
            )
        self.draws = log.outcomes[: log.draws].tolist()
        for index, (result, outcomes) in enumerate(zip(chance, self.draws, strict=False)):
            if result >= outcomes:
                raise InputError(f"draw {index} has {outcomes} outcomes, so it cannot come out as {result}")
        records = self._driver.logs["events"][0, : log.length].tolist()
        events = [Event(self.setup.game.events(kind), *rest) for kind, *rest in records]
        self.events += events
        self.points: list[int] = step.points[0].tolist()
        self.rewards: list[float] = step.rewards[0].tolist()
        return events
