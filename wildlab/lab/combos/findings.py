"""What the games of a combo say: its figures, its finding in words, and its frames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from game_core.game import Setup
from game_core.jit import Array
from game_core.metrics import Combos
from wildlab.agents.expert.plans import Plan
from wildlab.lab.claims import COMBO, Claim, Finding
from wildlab.lab.combos.games import Games
from wildlab.lab.tables import named
from wildlab.lab.wording import REPLACED, span
from wildlab.output.figures import RATE
from wildlab.replays.record import Replay
from wildlab.stats.intervals import Estimate
from wildlab.stats.jackknife import Figures, by_block, column_names, panel_of, ratio, replicates
from wildlab.stats.tally import WHOLE

LEAST_TOGETHER = 0.10  # In win rate.
_MATTERS = 0.05
_MOST_COUNTERS = 3


class Arms(NamedTuple):
    """A plan's games on the same deals, with some of its items made ordinary."""

    whole: Games
    alone: Sequence[Games]  # Each item, with ordinary ones in place of the others.
    none: Games

    def together(self, measure: Any) -> Any:
        """What the items add to a measure of games, beyond the sum of what each adds alone."""
        none = measure(self.none)
        return measure(self.whole) - none - sum(measure(own) - none for own in self.alone)


@dataclass(frozen=True)
class Reading:
    """Figures from games that a panel of this many experts has shared out."""

    members: int

    def means(self, games: Games, column: str = "share", among: Array | bool = True) -> Array:
        """Replicates."""
        scale, counted = WHOLE if column == "share" else 1, (games.found & among).astype(np.int64)
        values = np.rint(games.results[column] * scale).astype(np.int64) * counted
        sums = self._sums(games) | {"top": by_block(values, 0, 1), "bottom": by_block(counted, 0, 1)}
        return ratio(replicates(sums, "top"), scale * replicates(sums, "bottom"))

    def _sums(self, games: Games) -> dict[str, Array]:
        played = by_block(np.ones(len(games.results), np.int64), 0, 1)
        return {"games": played} | ({"members": self.members * played} if self.members > 1 else {})

    def figures(
        self, games: Games, values: Sequence[Array], limits: tuple[float, float], swing: float = 1
    ) -> Figures:
        panel = panel_of(self._sums(games))
        return Figures.of(np.stack(values, axis=1), games.found.sum(), swing, limits, panel)


@dataclass(frozen=True)
class Combo:
    setup: Setup
    words: Combos
    plan: Plan
    reading: Reading
    arms: Arms
    changes: Mapping[str, Games]  # The plan with one thing changed, by what that is.
    free: Games  # Its holder plays as it likes.
    game: Replay
    comparisons: int

    @property
    def names(self) -> list[str]:
        return [self.setup.items[play.item].name for play in self.plan]

    @property
    def plan_text(self) -> str:
        return ", then ".join(
            f"{name} in {self.words.options[play.option]} in {self.words.bout} {play.turn + 1}"
            for name, play in zip(self.names, self.plan, strict=True)
        )

    @cached_property
    def trials(self) -> list[dict[str, Any]]:
        """Rows of a frame. The first is the plan itself."""
        means, whole = self.reading.means, self.arms.whole
        arms = {"as planned": whole, "the holder plays as it likes": self.free, **self.changes}
        arms |= {
            f"only {name}, beside {'an ordinary one' if len(self.plan) == 2 else 'ordinary ones'}": games
            for name, games in zip(self.names, self.arms.alone, strict=True)
        } | {"only ordinary ones": self.arms.none}
        rates = {trial: (games, means(games), int(games.found.sum())) for trial, games in arms.items()}
        for name, among in self.counters.items():
            for verb, own in (("has", among), ("lacks", ~among)):
                rates[f"the opponent {verb} {name}"] = (
                    whole,
                    means(whole, among=own),
                    int((own & whole.found).sum()),
                )
        if len(self.counters) > 1:
            games = int(self._uncountered.sum())
            rates["the opponent has none of those"] = whole, means(whole, among=self._uncountered), games
        levels = self.reading.figures(whole, [rate for _, rate, _ in rates.values()], (0, 1))
        changes = self.reading.figures(whole, [rate - means(whole) for _, rate, _ in rates.values()], (-1, 1))
        return [
            {"trial": trial, "games": games}
            | named("win_rate", levels.estimate(index, len(rates)))
            | named("change", changes.estimate(index, len(rates)) if index else Estimate(*[np.nan] * 3))
            for index, (trial, (*_, games)) in enumerate(rates.items())
        ]

    @property
    def improvements(self) -> list[str]:
        """The changes with which it surely wins much more often, the best first."""
        rows = [row for row in self.trials if row["trial"] in self.changes and row["change_low"] > 0]
        rows.sort(key=lambda row: -row["change"])
        return [row["trial"] for row in rows if row["change"] > _MATTERS]

    @cached_property
    def counters(self) -> dict[str, Array]:
        """The items that surely hurt it more than ordinary ones, and the games in which a rival has each.

        Only sampling error counts here, since experts differ widely on the size of a real counter.
        """
        whole, means = self.arms.whole, self.reading.means
        held = whole.against.astype(bool)
        items = np.flatnonzero(held.any(axis=0) & ~held[whole.found].all(axis=0)).tolist()

        def harm(games: Games, item: int) -> Array:
            return np.asarray(means(games, among=~held[:, item]) - means(games, among=held[:, item]))

        if not items:
            return {}
        excess = [
            np.minimum(harm(whole, item), harm(whole, item) - harm(self.arms.none, item)) for item in items
        ]
        figures = Reading(members=1).figures(whole, excess, (-1, 1))
        sure = np.flatnonzero(figures.bounds()[0] > _MATTERS)
        worst = sure[np.argsort(-figures.value[sure], kind="stable")][:_MOST_COUNTERS]
        return {self.setup.items[items[index]].name: held[:, items[index]] for index in worst.tolist()}

    @property
    def _uncountered(self) -> Array:
        return self.uncountered(self.arms.whole)

    def uncountered(self, games: Games) -> Array:
        items = [number for number, item in enumerate(self.setup.items) if item.name in self.counters]
        return np.asarray(games.found & ~games.against[:, items].any(axis=1))

    @property
    def beats_each_alone(self) -> bool:
        """Two weak items seem to add something together, since a win rate cannot fall below 0."""
        whole, *alone = (
            self.reading.means(own, among=self._uncountered)[0] for own in (self.arms.whole, *self.arms.alone)
        )
        return bool(whole > max(alone) + LEAST_TOGETHER)

    @property
    def best_rate(self) -> float:
        """Its win rate as planned, against an opponent who has no counter."""
        return float(
            self.arms.whole.results["share"][self._uncountered].sum() / max(self._uncountered.sum(), 1)
        )

    def _together(self, arms: Arms, column: str) -> Figures:
        """It is the first figure. The arms' own follow, so that the panel's spread is judged from all."""
        means = partial(self.reading.means, column=column, among=self.uncountered(arms.whole))
        values = [arms.together(means), *map(means, (arms.whole, *arms.alone, arms.none))]
        return self.reading.figures(arms.whole, values, (-np.inf, np.inf), column == "share")

    def claim(self, arms: Arms) -> Claim:
        figures = self._together(arms, "share")
        about = COMBO, " + ".join(self.names), REPLACED, RATE, int(self.uncountered(arms.whole).sum())
        items = tuple(play.item for play in self.plan)
        return Claim(*about, partial(figures.estimate, 0), LEAST_TOGETHER, self._text, items=items)

    @cached_property
    def finding(self) -> Finding:
        claim = self.claim(self.arms)
        return Finding(claim, claim.estimate(self.comparisons))

    def _text(self, together: Estimate) -> str:
        planned, rates = self.trials[0], {row["trial"]: row for row in self.trials}
        *others, last = self.names
        sentences = [
            f"{', '.join(others)} and {last} are a combo.",
            f"A player who holds them and plays {self.plan_text}, wins {planned['win_rate']:.1%} "
            f"({100 * planned['ci_low']:.1f} to {100 * planned['ci_high']:.1f}).",
            f"Together they are worth {span(together, RATE)} more than apart"
            + ", if the opponent has no counter" * bool(self.counters)
            + ".",
        ]
        needs = [
            f"{rates[change]['win_rate']:.0%} with {change.removeprefix('with ')}"
            for change in self.changes
            if rates[change]["change_high"] < 0 and rates[change]["change"] < -_MATTERS
        ]
        sentences += [
            f"With {'both' if len(others) == 1 else 'all three'}, it falls to {'; '.join(needs)}."
        ] * bool(needs)
        for name in self.counters:
            has, lacks = (rates[f"the opponent {verb} {name}"]["win_rate"] for verb in ("has", "lacks"))
            sentences.append(
                f"{name} counters it: {has:.0%} if the opponent has that, and {lacks:.0%} if not."
            )
        sentences += [f"Against none of those it wins {self.best_rate:.0%}."] * (len(self.counters) > 1)
        alone = ", ".join(
            f"{name} {self.reading.means(own, among=self._uncountered)[0]:.0%}"
            for name, own in zip(self.names, self.arms.alone, strict=True)
        )
        unopposed = " and no counter against it," * bool(self.counters)
        sentences.append(f"With only one part of the combo,{unopposed} the plan wins less: {alone}.")
        return " ".join(sentences)

    def row(self) -> dict[str, Any]:
        claim, together = self.finding
        margin = self._together(self.arms, "margin").estimate(0, self.comparisons)
        about = {"combo": claim.subject, "plan": self.plan_text, "counters": ", ".join(self.counters)}
        rate = {name: self.trials[0][name] for name in ("games", *column_names("win_rate"))}
        return (
            about
            | {"evidence": REPLACED}
            | rate
            | named("together", together)
            | named("together_margin", margin)
        )


def distinct(combos: Sequence[Combo]) -> list[Combo]:
    """Without one that only adds an idle item to another, or that wins only with the rest of another."""
    spare = set()
    for part, whole in permutations(combos, 2):
        if set(part.names) < set(whole.names):
            if whole.arms.whole.win_rate < part.arms.whole.win_rate + _MATTERS:
                spare.add(whole.plan)
            elif set(whole.names) - set(part.names) <= set(part.counters):  # Its holder then lacks the rest.
                spare.add(part.plan)
    return [combo for combo in combos if combo.plan not in spare]


def combo_frames(combos: Sequence[Combo]) -> dict[str, pd.DataFrame]:
    rate = "games", *column_names("win_rate")
    columns = (
        "combo",
        "plan",
        "counters",
        "evidence",
        *rate,
        *column_names("together"),
        *column_names("together_margin"),
    )
    trials = [{"combo": combo.finding.claim.subject} | row for combo in combos for row in combo.trials]
    return {
        "combos": pd.DataFrame([combo.row() for combo in combos], columns=columns),
        "combo_trials": pd.DataFrame(trials, columns=["combo", "trial", *rate, *column_names("change")]),
    }
