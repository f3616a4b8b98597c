"""Games in which experts keep to a plan."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from game_core.chance import AGENT_LANE, Stream, below, next_bits, start
from game_core.contract import (
    Choices,
    Contents,
    Counter,
    Outcome,
    StateLayout,
    apply,
    begin,
    margin,
    outcome,
)
from game_core.events import MAX_SEATS, NOBODY, Log
from game_core.expert.expertise import MAX_COMMITTED, Commitment, Thought
from game_core.game import Setup
from game_core.jit import (
    SOME,
    Array,
    Record,
    Table,
    absent,
    clear,
    copy,
    field,
    kernel,
    reads,
    row,
    rule,
    scratch,
    writes,
)
from game_core.jit.hardware import claim
from game_core.network import Network
from game_core.threads import together
from wildlab.agents.expert import Expert
from wildlab.agents.expert.choosing import expert_action, member_for
from wildlab.agents.expert.plans import Plan, commitments
from wildlab.agents.expert.practice import deal_to_holder
from wildlab.replays.record import MAX_CHOICES, Replay

_GAMES_A_CALL = 256  # Then Python gets to see a Ctrl-C.


class PlanTrial(Record):
    seed: Any = field(np.uint64)
    first: int = field(np.int64)
    deep: bool = field(np.bool_)
    options: int = field(
        np.int64
    )  # If not 0, each seat draws a plan for all its items, among this many options.
    held: Commitment = field(Commitment)  # The deals are those in which a seat has these items.
    plan: Commitment = field(Commitment)  # That seat's.


class Played(Record):
    deal: int = field(np.int64)
    holder: int = field(np.int64)  # NOBODY if no deal was found. Seat 0 if all seats drew plans.
    share: float = field(np.float64)
    margin: int = field(np.int64)
    choices: int = field(np.int64)


class Thoughts(Record):
    of: Table[Thought] = field(Thought, MAX_SEATS)


@rule
def draw_plan(log: Log, seat: int, options: int, stream: Stream, plan: Commitment) -> None:
    """A seat's items in a random order, each with a random option."""
    for index in range(log.holdings):
        if log.holder[index] == seat and plan.count < MAX_COMMITTED:
            last = plan.count
            place = below(stream, last + 1)
            plan.item[last] = plan.item[place] if place < last else 0
            plan.item[place] = log.held[index]
            plan.turn[last], plan.option[last], plan.count = last, below(stream, options), last + 1


@kernel("the search for combos")
def play_planned(
    states: StateLayout,
    contents: Contents,
    networks: Annotated[Array, reads(Network, SOME)],
    trials: Annotated[Array, reads(PlanTrial, 1)],
    taken: Counter,
    results: Annotated[Array, writes(Played, "games")],
    plans: Annotated[Array, writes(Commitment, None)],
    against: Annotated[Array, writes(np.uint8, "games", None)],
    trace: Annotated[Array, writes(np.int16, None)],
    logs: Annotated[Array, writes(Log, 1)],
) -> bool:
    """Play some games, and tell whether more may be left. Threads share `taken`, and each has its own log.

    `plans` gets those that are drawn, by game and seat; `against` the items of the holder's rivals;
    and `trace` the actions, as far as it has room.
    """
    content, trial, log = row(contents, 0), row(trials, 0), row(logs, 0)
    state, thoughts, stream = scratch(row(states, 0)), scratch(Thoughts).of, scratch(Stream)
    choices, result = scratch(Choices), scratch(Outcome)
    for _ in range(_GAMES_A_CALL):
        i = claim(taken, 1)
        if i >= len(results):
            return False
        game, played = trial.first + i, row(results, i)
        if trial.options:
            played.holder, played.deal, log.holdings = 0, game, 0
            begin(state, content, log, trial.seed, game, 0)
        else:
            played.holder, played.deal = deal_to_holder(state, content, log, trial.seed, game, trial.held)
        if played.holder == NOBODY:
            continue
        start(stream, trial.seed, game, AGENT_LANE)
        for seat in range(content.seats):
            clear(thoughts[seat])
            thoughts[seat].deep = trial.deep
            if trial.options:
                draw_plan(log, seat, trial.options, stream, thoughts[seat].commitment)
                copy(row(plans, i * content.seats + seat), thoughts[seat].commitment)
            elif seat == played.holder:
                copy(thoughts[seat].commitment, trial.plan)
        for index in range(log.holdings):
            against[i, log.held[index]] |= log.holder[index] != played.holder
        network = row(networks, member_for(game, len(networks)))
        while not state.finished:
            thought = thoughts[state.to_move]
            thought.seed = next_bits(stream)
            action = expert_action(state, content, network, thought, choices)
            apply(state, content, absent(Log), action)
            if played.choices < len(trace):
                trace[played.choices] = action
            played.choices += 1
        outcome(state, content, result)
        played.share, played.margin = (
            result.share[played.holder],
            margin(result, content.seats, played.holder, False),
        )
    return True


@dataclass(frozen=True)
class Games:
    """By game. Those for which no deal was found count as 0 in `found`."""

    results: Array
    plans: Array
    against: Array

    @property
    def found(self) -> Array:
        return np.asarray(self.results["holder"] != NOBODY)

    @property
    def mean_margin(self) -> float:
        return float(self.results["margin"].sum() / max(self.found.sum(), 1))

    @property
    def win_rate(self) -> float:
        return float(self.results["share"].sum() / max(self.found.sum(), 1))


@dataclass(frozen=True)
class PlanJob:
    """Game k has the same deal for any plan and content, given the seed and the items that are `held`."""

    setup: Setup
    expert: Expert
    seed: int
    held: Plan = ()
    plan: Plan = ()
    options: int = 0

    def play(self, games: int, threads: int, first: int = 0, trace: Array | None = None) -> Games:
        setup, trials = self.setup, PlanTrial.zeros()
        trial = row(trials, 0)
        trial.seed, trial.first, trial.deep, trial.options = (
            self.seed,
            first,
            self.expert.search,
            self.options,
        )
        trials["held"], trials["plan"] = commitments([self.held]), commitments([self.plan])
        plans = Commitment.zeros(games * setup.seats * bool(self.options))
        done = Games(Played.zeros(games), plans, np.zeros((games, len(setup.items)), np.uint8))
        taken, trace = np.zeros(1, np.int64), np.zeros(0, np.int16) if trace is None else trace
        given = setup.game.state.zeros(), setup.content, self.expert.networks(setup), trials, taken
        run = setup.game.bind(play_planned)

        def work() -> None:
            logs = Log.zeros()
            try:
                while run(*given, done.results, done.plans, done.against, trace, logs):
                    pass
            except BaseException:
                taken[0] = games
                raise

        together(work, threads)
        return done

    def replay(self, game: int, names: Sequence[str]) -> Replay:
        """`names` are those of the holder and of its rivals."""
        trace = np.zeros(MAX_CHOICES, np.int16)
        played = row(self.play(1, 1, game, trace).results, 0)
        players = [names[seat != played.holder] for seat in range(self.setup.seats)]
        found = Replay(self.setup, players, self.seed, played.deal)
        match = found.begin()
        for action in trace[: played.choices].tolist():
            found.add(match, action)
        return found
