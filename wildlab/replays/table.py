"""A game in which people have some seats: the agents' replies, undoing, and hints. It prints nothing."""

import secrets
from collections.abc import Iterator
from typing import Any

import numpy as np

from game_core.batch.turns import Agent
from game_core.chance import MAX_SEED
from game_core.errors import InputError, whole_number
from game_core.game import Game, Setup, as_setup
from game_core.players import automa_of
from wildlab.agents.lineup import Agents, Entrant, entrants, line_up
from wildlab.agents.search import Search
from wildlab.replays.coach import Coach, can_coach
from wildlab.replays.record import HUMAN, Replay, Step

HINT_SIMULATIONS = 200


def _entrants(game: Game, agents: Agents) -> list[Entrant]:
    given: Any = (
        agents.split(",")
        if isinstance(agents, str)
        else agents
        if isinstance(agents, list | tuple)
        else [agents]
    )
    people = [isinstance(agent, str) and agent.strip().casefold() == HUMAN for agent in given]
    others = iter(entrants(game, [agent for agent, person in zip(given, people, strict=True) if not person]))
    return [Entrant(HUMAN, "random") if person else next(others) for person in people]


class Table:
    def __init__(self, replay: Replay, agents: list[str | Agent]) -> None:
        self.replay, self.setup, self._agents = replay, replay.setup, agents
        self.people = [s for s in range(self.setup.seats) if replay.players[replay.player_in(s)] == HUMAN]
        if not self.people:
            raise InputError(f"no seat is a person's. Name one {HUMAN} among the agents")
        # Whether the people are rivals, who must not see the screen in each other's turns.
        self.hot_seat = len(self.people) > 1 and not self.setup.game.cooperative
        *_, self.match = replay.positions() if replay.steps else [replay.begin()]

    @classmethod
    def new(
        cls,
        game: str | Game | Setup,
        options: dict[str, Any],
        agents: Agents | None,
        seat: int | None,
        seed: int | None,
    ) -> "Table":
        """Without a `human` among them, the agents are the person's opponents or partners."""
        setup = as_setup(game, options)
        table = _entrants(setup.game, agents or (HUMAN if setup.game.cooperative else "heuristic"))
        if len(table) == 1 and not automa_of(table[0].agent):
            rest = [f"automa:{name}" if name else "" for name in (setup.automas or [None] * setup.seats)[1:]]
            table = [Entrant(HUMAN, "random"), *(Entrant(name, name) if name else table[0] for name in rest)]
        elif HUMAN not in [entrant.name for entrant in table]:
            table.insert(0, Entrant(HUMAN, "random"))
        setup, lineup = line_up(setup, table)
        seed = secrets.randbits(63) if seed is None else whole_number("seed", seed, 0, MAX_SEED)
        drawn = 0 if setup.game.cooperative else int(np.random.default_rng(seed).integers(setup.seats))
        seat = drawn if seat is None else whole_number("seat", seat, 0, setup.seats - 1)
        rotation = (seat - lineup.names.index(HUMAN)) % setup.seats
        replay = Replay(setup, lineup.names, seed, 0, rotation, notes=[*setup.notes, *lineup.notes])
        return cls(replay, [entrant.agent for entrant in table])

    @classmethod
    def resumed(cls, replay: Replay, agents: Agents | None) -> "Table":
        """It goes on from the last position that today's rules still reach."""
        if replay.diverges is not None:
            del replay.steps[replay.diverges :]
            replay.diverges, replay.result, replay.revision = None, "", None
        if HUMAN not in replay.players:
            raise InputError(
                "that is a game between agents, so there is nothing to resume. Replay it instead"
            )
        table = _entrants(replay.setup.game, agents or list(replay.players))
        if [e.name == HUMAN for e in table] != [name == HUMAN for name in replay.players]:
            raise InputError(f"name an agent for each player as it was saved: {','.join(replay.players)}")
        replay.players = line_up(replay.setup, table)[1].names
        return cls(replay, [entrant.agent for entrant in table])

    @property
    def viewer(self) -> int:
        """The person's seat. Of several, the one to move."""
        return int(self.match.state.to_move if self.match.state.to_move in self.people else self.people[0])

    def _answer(self, agent: str | Agent, purpose: int) -> int:
        """An agent's seed depends on the step alone, so a game goes on alike after an undo or a resume."""
        random, match = np.random.default_rng([self.replay.seed, len(self.replay.steps), purpose]), self.match
        if isinstance(agent, str):
            scores = match.advise() if agent == "heuristic" else dict.fromkeys(match.legal(), 0.0)
            return max(scores, key=lambda action: scores[action] + random.random())
        new = all(step.seat != match.state.to_move for step in self.replay.steps)
        return match.ask(agent, "an agent", "this game", int(random.integers(MAX_SEED, dtype=np.uint64)), new)

    def replies(self) -> Iterator[Step]:
        """Let the agents play, up to a person's next choice."""
        while not self.match.state.finished and self.match.state.to_move not in self.people:
            yield self.take(self._answer(self._agents[self.replay.player_in(self.match.state.to_move)], 0))

    def take(self, action: int) -> Step:
        return self.replay.add(self.match, action)

    def hint(self) -> int:
        return self._answer(Search(HINT_SIMULATIONS), 1)

    def explained_hint(self) -> tuple[str, int, list[str]]:
        """Who suggests it, the action, and any reasons."""
        if can_coach(self.setup.game):
            return "The expert", *Coach(self.setup).hint(self.match)
        return "Search", self.hint(), []

    def undo(self) -> Step | None:
        """Take back a person's last choice, and all that followed. A rival's is never taken back."""
        steps = self.replay.steps
        last = max((number for number, step in enumerate(steps) if step.seat in self.people), default=0)
        if not last or (self.hot_seat and steps[last].seat != self.viewer):
            return None
        undone = steps[last]
        del steps[last:]
        self.replay.result = ""
        *_, self.match = self.replay.positions()
        return undone
