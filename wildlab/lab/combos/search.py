"""From random plans to the few combos that hold up against an opponent who has practised against them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, pairwise, permutations

import numpy as np

from game_core.game import Setup
from wildlab.agents.expert import Expert
from wildlab.agents.expert.learning import Regimen
from wildlab.agents.expert.plans import Plan, Play
from wildlab.lab.claims import Claim
from wildlab.lab.combos.findings import Arms, Combo, Reading, distinct
from wildlab.lab.combos.games import Games, PlanJob
from wildlab.lab.combos.screening import Lead, leads
from wildlab.lab.experts import TO_AN_ITEM
from wildlab.runner.runs import Run, fresh_seed

MOST_COMBOS = 5
_LEADS = {2: 12, 3: 6}  # By the number of items.
_FINALISTS = 6
_STRENGTHS, _HALVINGS = (-1.0, 4.0), 6
_WORTH_PLAYING = 0.6  # The win rate that a plan must reach, at least if the opponent has no counter.
_LEAST_OF_A_THIRD = 0.2  # What each of three items must add to the win rate, beyond its own worth.
# The survey's games, divided by these, are those of the random plans, of a first look, and of a last one.
_SCREEN, _LOOK, _MEASURE = 2, 100, 25
_FEWEST_SCREENED, _FEWEST_GAMES = 20_000, 400
_PRACTICE = Regimen(0.025, rate=0.004, unedited=0.25)
_SHARE_OF_SPREAD = 0.3  # The least that a combo adds to the margin, in its standard deviations.


def _timings(size: int, turns: int) -> list[tuple[int, ...]]:
    """Turns that are early, midway or late, in a row or apart."""
    anchors = {0, 1, 2, turns // 2 - 1, turns // 2, turns - 3, turns - 2, turns - 1}
    every = combinations(sorted(turn for turn in anchors if 0 <= turn < turns), size)
    ends = 0, turns // 2, turns - 1
    return [
        own
        for own in every
        if all(
            after - before == 1 or (after in (turns // 2, turns - 2, turns - 1) and before in (*ends, 1))
            for before, after in pairwise(own)
        )
    ]


@dataclass
class ComboSearch:
    run: Run
    expert: Expert
    games: int  # The survey's.
    show: Callable[[float, str], None]
    played: int = 0
    _jobs: dict[Plan, list[PlanJob]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.setup, words = self.run.setup, self.run.setup.metrics().combos
        assert words
        self.words, self._seed = words, fresh_seed(self.run.seed, "combos")

    def _play(self, job: PlanJob, games: int) -> Games:
        self.played += games
        return job.play(games, self.run.threads)

    def _games(self, part: int) -> int:
        return max(self.games // part, _FEWEST_GAMES)

    @cached_property
    def _strength(self) -> float:
        """That at which an ordinary item wins most nearly half its games, by bisection."""
        item, expert = self.setup.metrics().dealt[0], self.expert.continuing(self.setup, Regimen(0))
        (low, high), misses = _STRENGTHS, dict[float, float]()
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            job = PlanJob(self.words.ordinary([item], middle), expert, self._seed, (Play(0, item),))
            misses[middle] = self._play(job, 2 * self._games(_LOOK)).win_rate - 0.5
            low, high = (middle, high) if misses[middle] < 0 else (low, middle)
        return min(misses, key=lambda strength: abs(misses[strength]))

    def combos(self) -> list[Combo]:
        """The strongest first."""
        if self.setup.seats != 2 or self.words.bouts < 2:
            return []
        self.show(0, "Combos: playing random plans")
        options = len(self.words.options)
        job = PlanJob(self.setup, self.expert, self._seed, options=options)
        screened = self._play(job, max(self.games // _SCREEN, _FEWEST_SCREENED))
        found, hopes = (
            leads(screened, len(self.setup.items), options, self.words.bouts, _LEADS),
            dict[Plan, float](),
        )
        for number, lead in enumerate(found):
            self.show(number / len(found), f"Combos: trying lead {number + 1} of {len(found)}")
            plan = self._best_plan(lead)
            hopes[plan] = self._hope(plan)
        finalists = sorted((plan for plan in hopes if hopes[plan] > 0), key=hopes.__getitem__, reverse=True)
        combos, finalists = [], finalists[:_FINALISTS]
        for number, plan in enumerate(finalists):
            self.show(number / len(finalists), f"Combos: practising against {number + 1} of {len(finalists)}")
            combo = self._retimed(self._measured(plan, len(finalists), self._seed + 2))
            claim, estimate = combo.finding
            strong = combo.best_rate > _WORTH_PLAYING and combo.beats_each_alone and _together(combo.arms) > 0
            if strong and estimate.value > 0 and claim.stands(estimate) and not self._has_spare(combo):
                combos.append(combo)
        return sorted(distinct(combos), key=lambda combo: -combo.finding.estimate.value)[:MOST_COMBOS]

    def _best_plan(self, lead: Lead) -> Plan:
        """Successive halving over the turns, and then over the orders. Plans meet the same deals."""

        def best(plans: Sequence[Plan], games: int) -> Plan:
            while len(plans) > 1:
                jobs = (PlanJob(self.setup, self.expert, self._seed + games, plan, plan) for plan in plans)
                margins = [self._play(job, games).mean_margin for job in jobs]
                ranks = np.argsort(np.negative(margins), kind="stable")[: -(-len(plans) // 3)]
                plans, games = [plans[rank] for rank in ranks], 3 * games
            return plans[0]

        timings, look = _timings(len(lead.items), self.words.bouts), self._games(_LOOK)
        plan = best([tuple(map(Play, turns, lead.items, lead.options)) for turns in timings], look // 16)
        return best(list(_reorderings(plan)), look // 4)

    def _arm_jobs(self, plan: Plan, expert: Expert, seed: int, course: Regimen) -> list[PlanJob]:
        """As the fields of `Arms`, with the experts adapted to each arm's content."""
        items = [play.item for play in plan]
        replaced = [*([other for other in items if other != item] for item in items), items]
        setups: list[Setup] = [self.words.ordinary(own, self._strength) for own in replaced]
        adapted = [PlanJob(own, expert.continuing(self.setup, course), seed, plan, plan) for own in setups]
        return [PlanJob(self.setup, expert, seed, plan, plan), *adapted]

    def _arms(self, jobs: Sequence[PlanJob], games: int) -> Arms:
        whole, *alone, none = (self._play(job, games) for job in jobs)
        return Arms(whole, alone, none)

    def _hope(self, plan: Plan) -> float:
        """A first look, with no learning. Three items must gain much over any two of them."""
        jobs, games = self._arm_jobs(plan, self.expert, self._seed + 1, Regimen(0)), self._games(_LOOK)
        arms = self._arms(jobs, games)
        hope = _together(arms)
        for play in plan if hope > 0 and len(plan) > 2 else ():
            index, job = plan.index(play), jobs[-1]
            pair = self._play(replace(job, setup=self.words.ordinary([play.item], self._strength)), games)
            third = Arms(arms.whole, [pair, arms.alone[index]], arms.none)
            hope = min(hope, _together(third))
        return hope

    def _has_spare(self, combo: Combo) -> bool:
        """Whether one of three items adds little beyond its own worth, as the others' counter does."""
        arms, adapted = combo.arms, self._jobs[combo.plan][-1]
        for play, alone in zip(combo.plan, arms.alone, strict=True) if len(combo.plan) > 2 else ():
            job = replace(adapted, setup=self.words.ordinary([play.item], self._strength))
            pair = self._play(job, self._games(_MEASURE))
            job.expert.rest()
            own_worth = max(alone.win_rate - arms.none.win_rate, 0)
            if arms.whole.win_rate - pair.win_rate < own_worth + _LEAST_OF_A_THIRD:
                return True
        return False

    def _retimed(self, combo: Combo) -> Combo:
        """The turns were chosen on few games, by the margin. If others win more often, it takes those."""
        plans, options = dict(self._changes(combo.plan)), [play.option for play in combo.plan]
        for change in combo.improvements if _together(combo.arms) > 0 else ():
            if [play.option for play in plans[change]] == options:
                plan = tuple(sorted(plans[change], key=lambda play: play.turn))
                return self._measured(plan, combo.comparisons, self._seed + 4)
        return combo

    def _measured(self, plan: Plan, comparisons: int, seed: int) -> Combo:
        """On fresh deals, after both sides have practised with the plan in play."""
        trained, games = (
            self.expert.continuing(self.setup, _PRACTICE._replace(plan=plan)),
            self._games(_MEASURE),
        )
        jobs = self._arm_jobs(
            plan, trained, seed, TO_AN_ITEM._replace(length=TO_AN_ITEM.length / 2, plan=plan)
        )
        arms, whole = self._arms(jobs, games), jobs[0]
        changes = {text: self._play(replace(whole, plan=own), games) for text, own in self._changes(plan)}
        free = self._play(replace(whole, plan=()), games)
        names = f"{self.expert.name}, playing for the combo", self.expert.name
        game = whole.replay(_typical(arms.whole), names)
        self._jobs[plan] = jobs
        for job in jobs:
            job.expert.rest()
        return Combo(
            self.setup, self.words, plan, Reading(self.expert.members), arms, changes, free, game, comparisons
        )

    def _changes(self, plan: Plan) -> Iterator[tuple[str, Plan]]:
        """The plan with one thing changed."""
        for index, play in enumerate(plan):
            for option, label in enumerate(self.words.options):
                if option != play.option:
                    other = (*plan[:index], play._replace(option=option), *plan[index + 1 :])
                    yield f"{self.setup.items[play.item].name} in {label}", other
        turns, last, bout = [play.turn for play in plan], self.words.bouts - 1, self.words.bout
        in_a_row = turns[-1] - turns[0] == len(plan) - 1
        timings = {"the order reversed": turns[::-1]}
        if in_a_row and len(plan) <= last:
            moved = [turns[0] - 1, *turns[1:]] if turns[0] else [*turns[:-1], turns[-1] + 1]
            timings[f"a {bout} between them"] = moved
        if turns[-1] > last / 2:
            timings[f"them in the first {bout}s"] = list(range(len(plan)))
        if turns[0] < last / 2:
            timings[f"them in the last {bout}s"] = list(range(last + 1 - len(plan), last + 1))
        for text, own in timings.items():
            if own != turns:
                yield text, tuple(play._replace(turn=turn) for play, turn in zip(plan, own, strict=True))

    def with_search(self, combo: Combo) -> Claim:
        """The combo's claim again, on other deals, with search in both seats."""
        jobs = [
            replace(job, expert=job.expert.searching(), seed=self._seed + 3)
            for job in self._jobs.pop(combo.plan)
        ]
        return combo.claim(self._arms(jobs, self._games(_LOOK)))


def _reorderings(plan: Plan) -> Iterator[Plan]:
    for order in permutations(plan):
        yield tuple(play._replace(turn=own.turn) for play, own in zip(order, plan, strict=True))


def _together(arms: Arms) -> float:
    """What the items add to the margin together, beyond the least that a combo does."""
    margin = arms.together(lambda games: games.mean_margin)
    return float(margin - _SHARE_OF_SPREAD * arms.none.results["margin"].std())


def _typical(games: Games) -> int:
    """Of those that the holder won, the one with the median margin."""
    won = np.flatnonzero(games.found & (games.results["share"] == games.results["share"].max()))
    return int(won[np.argsort(games.results["margin"][won], kind="stable")[len(won) // 2]])
