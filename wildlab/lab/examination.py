"""The course of `balance`: a survey, trials on the same deals, findings, and their rechecks."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from game_core.errors import InputError
from game_core.game import Setup
from game_core.metrics import Ability
from wildlab.agents.expert import Expert
from wildlab.agents.lineup import Entrant, Lineup
from wildlab.lab import claims, tables
from wildlab.lab.cards.remedies import remedy_frames
from wildlab.lab.cards.trials import CardTrials
from wildlab.lab.cards.verdicts import headline
from wildlab.lab.claims import Claim, Finding
from wildlab.lab.combos.findings import combo_frames
from wildlab.lab.combos.search import ComboSearch
from wildlab.lab.examples import Examples
from wildlab.lab.experts import BEGINNER, TO_A_RULING, TO_AN_ITEM, adapting
from wildlab.lab.rivals import choosers, replaced, usual_games, usual_rivals
from wildlab.lab.standings import Part, Standings
from wildlab.lab.survey import Surveyed, survey_of
from wildlab.lab.trials import Arm, Contrast, Losses, Repeat, Trial, Versions, luck, side_by_side
from wildlab.lab.wording import BANNED, PRINTED, REMOVED
from wildlab.replays.record import Replay
from wildlab.runner.chunks import games_per_deal
from wildlab.runner.engine import Engine
from wildlab.runner.referee import banning, restricting
from wildlab.runner.runs import Run, fresh_seed
from wildlab.stats.jackknife import column_names, sampling_only
from wildlab.stats.sums import Piece, Sums

PARTS = ("removals", "abilities", "restrictions", "luck", "stronger", "rulings", "combos", "pages")
STRONGER = "stronger agent"
# The survey's games, divided by these, are those of each arm of a trial or a recheck.
_TRIAL, _ABILITY, _RECHECK = 10, 25, 8
# The same for a card's page: each trial, and each confirmation. Alone, it has a smaller survey.
_PAGE, _PAGE_ALONE = (50, 12), (7, 2)
_FEWEST_GAMES, _FEWEST_FOR_PAGES = 200, 2500
_ADAPTED_ARMS = 6
_FINDING_COLUMNS = ("kind", "subject", "evidence", "unit", "games", *column_names("effect"))


@dataclass
class Examination:
    run: Run
    engine: Engine
    show: Callable[[float, str], None]
    tolerance: float
    skip: Collection[str]
    stronger: Entrant | None
    stronger_games: int | None
    frames: dict[str, pd.DataFrame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    examples: list[int | None] = field(default_factory=list)  # For each finding.
    played: int = 0  # In all arms of all jobs.
    shown: list[Replay] = field(default_factory=list)  # Games of combos. Their numbers follow the survey's.
    named: list[list[str]] = field(default_factory=list)  # For each finding: the items that it is about.
    focus: int | None = None  # The one item to examine, for its page.

    def __post_init__(self) -> None:
        self.setup, self.lineup, self.metrics = self.run.setup, self.run.lineup, self.run.setup.metrics()
        self.player = choosers(self.setup)[0] if choosers(self.setup) else None
        self.survey = self._survey()
        self.frames |= tables.survey_frames(self.survey)
        self._claims = list(claims.survey_claims(self.survey, self.tolerance))
        if self.lineup.experts:
            beginners = self._beginners("beginners", self.survey, self.run.seed)
            self.frames["items"] = tables.with_beginners(self.frames["items"], self.survey, beginners)
            self._claims += claims.skill_claims(self.survey, beginners, self.tolerance)
        steps = self._removals, self._abilities, self._restrictions, self._luck, self._skill
        for part, step in zip(PARTS, steps, strict=False):
            if part not in self.skip:
                step()
        self._pages()
        if self.focus is not None:
            return
        findings, shared = claims.findings_among(self._claims, len(self.metrics.dealt))
        self.notes += shared
        rechecks = list(self._rechecks(findings)) if findings else []
        if "combos" not in self.skip:
            combos = self._combos(rechecks)
            findings = [*combos, *findings]
        columns = ["condition", "setting", *_FINDING_COLUMNS, "verdict"]
        self.frames["rechecks"] = pd.DataFrame(rechecks, columns=columns).drop(columns="evidence")
        self.frames = {"findings": self._findings(findings, rechecks)} | self.frames

    def _reporter(self, title: str, arms: int) -> Callable[[int, int], None]:
        return lambda done, games: self.show(
            done / games, f"{title}: {done * arms:,} of {games * arms:,} games"
        )

    def _play(self, name: str, title: str, job: Trial, games: int) -> Piece:
        piece = self.engine.run(name, job, games, self._reporter(title, len(job.arms)))
        self.played += piece.games * len(job.arms)
        return piece

    def _examined(self, item: int) -> bool:
        return bool(self.survey.held[item]) and self.focus in (None, item)

    def _games(self, part: int) -> int:
        part = part if self.focus is None else min(part, _PAGE_ALONE[0])
        return max(self.survey.games // part, min(self.survey.games, _FEWEST_GAMES))

    def _survey(self) -> Surveyed:
        def half_width(sums: Sums) -> float:
            table = Standings(sampling_only(sums), self.setup.seats)
            held = int((table.games(table.items(range(len(self.setup.items)))) > 0).sum())
            items = table.rate(table.items(self.metrics.dealt)).half_width(max(held, 1))
            return float(
                np.nanmax(
                    [*items, *table.rate(table.players).half_width(), *table.rate(table.seats).half_width()]
                )
            )

        job, games = (
            survey_of(self.setup, self.lineup, self.metrics, self.run.seed),
            usual_games(self.metrics, self.lineup),
        )
        piece = self.run.play(self.engine, "games", job, games, half_width, self._reporter("Survey", 1))
        self.played += piece.games
        return Surveyed(job, self.metrics, piece)

    def _losses(
        self, name: str, title: str, arms: Sequence[Arm], games: int, partners: Sequence[int] = ()
    ) -> Losses:
        return self._contrast(
            name, title, [Arm(self.setup, self.lineup), *arms], self.run.seed, games, partners
        )

    def _contrast(
        self, name: str, title: str, arms: Sequence[Arm], seed: int, games: int, partners: Sequence[int]
    ) -> Losses:
        """Experts adapt to each arm's content. Their networks take room, so few arms are played at once."""
        (base, *others), parts = arms, []
        group = max(games_per_deal(arm.setup, arm.lineup) for arm in others)
        size = _ADAPTED_ARMS if base.lineup.experts else len(others)
        for first in range(0, len(others), size):
            adapted = [
                arm
                if arm.setup is base.setup
                else arm._replace(lineup=arm.lineup.with_experts(adapting(base.setup, TO_AN_ITEM)))
                for arm in others[first : first + size]
            ]
            label = (
                f"{title}, {first + 1} to {first + len(adapted)} of {len(others)}"
                if size < len(others)
                else title
            )
            job = Contrast([base, *adapted], seed, group, partners)
            parts.append(self._play(name + f"_{first}" * bool(first), label, job, games).sums)
        return Losses(side_by_side(parts))

    def _beginners(self, name: str, survey: Surveyed, seed: int) -> Standings:
        """The survey's deals, with the heuristic in each expert's seat."""
        seats = [
            player for player, agent in enumerate(survey.lineup.agents) if agent in survey.lineup.experts
        ]
        lineup = replaced(survey.lineup, seats, Entrant(BEGINNER, BEGINNER))
        job = Versions([Arm(survey.setup, lineup)], seed, survey.group)
        return Standings(self._play(name, "Beginners", job, survey.games).sums, survey.setup.seats)

    def _combos(self, rechecks: list[dict[str, Any]]) -> list[Finding]:
        """It adds its rows to the rechecks."""
        if not (self.metrics.combos and self.metrics.abilities):
            return []
        if not self.lineup.experts:
            self.notes.append("Only an expert can search for combos, and none plays here.")
            return []
        search = ComboSearch(self.run, self.lineup.experts[0], self.survey.games, self.show)
        found, rechecked = search.combos(), "stronger" not in self.skip and self.stronger
        self.frames |= combo_frames(found)
        for combo in found:
            self.shown.append(combo.game)
            if rechecked and isinstance(rechecked.agent, Expert) and rechecked.agent.search:
                claim = search.with_search(combo)
                estimate, about = (
                    claim.estimate(len(found)),
                    {"condition": STRONGER, "setting": rechecked.name},
                )
                verdict = claim.verdict(combo.finding.estimate, estimate)
                rechecks.append(about | _row(claim, estimate) | {"verdict": verdict})
        self.played += search.played
        return [combo.finding for combo in found]

    def _removals(self) -> None:
        setup, held, frames = self.setup, self.survey.held, []
        dealt = [item for item in self.metrics.dealt if held[item]]
        if arms := list(_blanked(setup, self.lineup, list(filter(self._examined, dealt)))):
            items = [arm.item for arm in arms if arm.item is not None]
            losses = self._losses("blanks", "Blanking items", arms, self._games(_TRIAL), dealt)
            frames.append(
                tables.cost_frame(tables.item_columns(setup, items) | {"evidence": REMOVED}, losses, "worth")
            )
            self.frames["synergies"] = tables.synergy_frame(setup, items, dealt, losses)
            self._claims += claims.synergy_claims(setup, items, dealt, losses, self.tolerance)
        if self.player is not None and (
            items := [item for item in self.metrics.bannable if self._examined(item)]
        ):
            arms = [
                Arm(setup, self.lineup, self.player, referee=banning(self.player, item)) for item in items
            ]
            losses = self._losses("bans", "Banning items", arms, self._games(_TRIAL))
            frames.append(
                tables.cost_frame(tables.item_columns(setup, items) | {"evidence": BANNED}, losses, "worth")
            )
        if frames:
            self.frames["removals"] = pd.concat(frames, ignore_index=True)

    def _abilities(self) -> None:
        if abilities := [ability for ability in self.metrics.abilities if self._examined(ability.item)]:
            losses = self._losses(
                "abilities", "Blanking abilities", _without(self.lineup, abilities), self._games(_ABILITY)
            )
            self.frames["abilities"] = tables.ability_frame(self.survey, abilities, losses)
            self._claims += claims.ability_claims(self.setup, abilities, losses, self.tolerance)

    def _pages(self) -> None:
        """What the cards' pages need beyond the other parts."""
        if {"removals", "pages"} & set(self.skip) or not self.metrics.removals:
            return
        if self.focus is None and self.survey.games < _FEWEST_FOR_PAGES:
            self.notes.append(
                f"With fewer than {_FEWEST_FOR_PAGES:,} games, a card's page has no remedies and few causes. "
                "Play more, or ask `explain` about one card."
            )
            return
        sizes = map(self._games, _PAGE if self.focus is None else _PAGE_ALONE)
        trials = CardTrials(self.survey, self.run.seed, self._play, self._contrast, *sizes)
        rows = {row["name"]: row for row in self.frames["items"].to_dict("records")}
        parts: dict[str, list[pd.DataFrame]] = {}
        for item in filter(self._examined, self.metrics.dealt):
            edge, low, high = (rows[trials.name(item)][column] for column in column_names("edge"))
            off = abs(edge) > self.tolerance and (low > 0 or high < 0)
            causes, steps = trials.causes(item), trials.steps(item, -int(np.sign(edge)) if off else 0)
            found = {"causes": causes, "steps": trials.step_frame(item, steps)}
            found |= remedy_frames(trials, item, edge, self.tolerance, steps) if off else {}
            for name, frame in found.items():
                parts.setdefault(name, []).append(frame)
        self.frames |= {name: pd.concat(own, ignore_index=True) for name, own in parts.items()}

    def _restrictions(self) -> None:
        if self.player is not None and (rules := self.metrics.restrictions):
            referees = [restricting(self.setup.game, self.player, rule) for rule in rules]
            arms = [Arm(self.setup, self.lineup, self.player, referee=referee) for referee in referees]
            losses = self._losses("restrictions", "Restricted play", arms, self._games(_TRIAL))
            about = {"restriction": [rule.name for rule in rules], "agent": self.lineup.names[self.player]}
            self.frames["restrictions"] = tables.cost_frame(about, losses, "cost")

    def _luck(self) -> None:
        arms = [Arm(self.setup, self.lineup, self.player or 0, replay=replay) for replay in range(2)]
        job = Repeat(arms, self.run.seed, self.survey.group)
        figures = luck(self._play("luck", "Replaying deals", job, self._games(_TRIAL)).sums)
        about = {"outcome": ["result", "margin"], "games": figures.games}
        self.frames["luck"] = pd.DataFrame(about | figures.columns("share"))

    def _games_with(self, lineup: Lineup) -> int:
        return self.stronger_games or min(usual_games(self.metrics, lineup) // 2, self._games(_RECHECK))

    def _skill(self) -> None:
        """Unless the user names one, the stronger agent is the first of the usual rivals to prove so."""
        if self.player is None:
            return
        frames, own = [], self.lineup.names[self.player]
        rivals = [self.stronger] if self.stronger else usual_rivals(self.run)
        for number, rival in enumerate([Entrant("random", "random"), *rivals]):
            if rival.name == own and rival is not self.stronger:
                continue
            lineup = replaced(self.lineup, [self.player], rival)
            games = self._games_with(lineup) if number else self._games(_TRIAL)
            losses = self._losses(
                f"skill{number}", f"Skill of {rival.name}", [Arm(self.setup, lineup, self.player)], games
            )
            frame = tables.cost_frame({"agent": rival.name, "in_place_of": own}, losses, "gain", -1)
            frames.append(frame.assign(**losses.win_rate().columns("win_rate")))
            if number:
                self.stronger = rival
                if losses.cost(Part.SHARE).estimate(0, 1).high < 0:
                    break
        else:
            name = self.stronger.name if self.stronger else "No usual rival"
            self.notes.append(
                f"{name} has not proved stronger than {own} here. Give it more games, or name another."
            )
        self.frames["skill"] = pd.concat(frames, ignore_index=True)

    def _conditions(self) -> Iterator[tuple[str, str, Setup, Lineup, int]]:
        if self.stronger and self.player is not None and "stronger" not in self.skip:
            lineup = replaced(self.lineup, choosers(self.setup), self.stronger)
            yield STRONGER, self.stronger.name, self.setup, lineup, self._games_with(lineup)
        for ruling, settings in () if "rulings" in self.skip else self.metrics.alternatives:
            setting = ", ".join(f"{name}={str(value).lower()}" for name, value in settings.items())
            lineup = self.lineup.with_experts(adapting(self.setup, TO_A_RULING))
            yield ruling, setting, self.setup.with_settings(**settings), lineup, self._games(_RECHECK)

    def _rechecks(self, findings: Sequence[Finding]) -> Iterator[dict[str, Any]]:
        """On other deals than those that raised the findings, so that their luck does not carry over."""
        for number, (condition, setting, setup, lineup, games) in enumerate(self._conditions()):
            made = self._remade(
                findings, f"recheck{number}", f"Rechecking with {setting}", setup, lineup, games
            )
            again = {(claim.kind, claim.subject): claim for claim in made}
            for first, before in findings:
                if claim := again.get((first.kind, first.subject)):
                    estimate = claim.estimate(len(findings))
                    about = {"condition": condition, "setting": setting}
                    yield about | _row(claim, estimate) | {"verdict": claim.verdict(before, estimate)}

    def _remade(
        self, findings: Sequence[Finding], name: str, title: str, setup: Setup, lineup: Lineup, games: int
    ) -> Iterator[Claim]:
        """A condition's games go to its survey, and about as many to each trial's arms together."""
        metrics, seed, found = (
            setup.metrics(),
            fresh_seed(self.run.seed, "recheck"),
            [claim for claim, _ in findings],
        )

        def losses(suffix: str, arms: Sequence[Arm], partners: Sequence[int] = ()) -> Losses:
            each = max(games // max(len(arms) + 1, 4), 1)
            return self._contrast(name + suffix, title, [Arm(setup, lineup), *arms], seed, each, partners)

        if any(claim.kind not in (claims.SYNERGY, claims.IDLE) for claim in found):
            job = survey_of(setup, lineup, metrics, seed)
            survey = Surveyed(job, metrics, self._play(name, title, job, games))
            yield from claims.survey_claims(survey, self.tolerance)
            if lineup.experts and any(claim.kind == claims.SKILL for claim in found):
                beginners = self._beginners(f"{name}beginners", survey, seed)
                yield from claims.skill_claims(survey, beginners, self.tolerance)
        idle = {claim.subject for claim in found if claim.kind == claims.IDLE}
        if abilities := [
            ability for ability in metrics.abilities if claims.subject_of(setup, ability) in idle
        ]:
            lost = losses("abilities", _without(lineup, abilities))
            yield from claims.ability_claims(setup, abilities, lost, self.tolerance)
        if pairs := [claim.items for claim in found if claim.kind == claims.SYNERGY]:
            items, partners = (sorted(set(side)) for side in zip(*pairs, strict=True))
            lost = losses("blanks", list(_blanked(setup, lineup, items)), partners)
            yield from claims.synergy_claims(setup, items, partners, lost, self.tolerance)

    def _findings(self, findings: Sequence[Finding], rechecks: Sequence[dict[str, Any]]) -> pd.DataFrame:
        rows = []
        for claim, estimate in findings:
            own = [row for row in rechecks if (row["kind"], row["subject"]) == (claim.kind, claim.subject)]
            verdicts = [row["verdict"] for row in own if row["condition"] == STRONGER]
            rulings = [row for row in own if row["condition"] != STRONGER]
            overturning = [row["condition"] for row in rulings if row["verdict"] in ("fades", "reverses")]
            open_ones = any(row["verdict"] == "unsettled" for row in rulings)
            summary = "depends" if overturning else "unsettled" if open_ones else "holds" if rulings else ""
            row = {"text": claim.words(estimate), "stronger_agent": "".join(verdicts), "rulings": summary}
            names = [self.setup.items[item].name for item in claim.items or _items_of(claim)]
            row["headline"] = headline(claim, estimate.value, self.frames, names)
            self.named.append(names)
            rows.append(_row(claim, estimate) | row | {"rests_on": "; ".join(dict.fromkeys(overturning))})
            effect = 0.0 if claim.scarce else estimate.value
            if claim.kind == claims.COMBO:  # These come first.
                self.examples.append(self.survey.games + len(self.examples))
            else:
                self.examples.append(
                    self._examples.typical(claim.example or claims.Example(claim.items), effect)
                )
        for item, row in self._dominated():
            rows.append(row)
            self.named.append([self.setup.items[item].name])
            self.examples.append(self._examples.typical(claims.Example([item])))
        words = ["text", "stronger_agent", "rulings", "rests_on"]
        frame = pd.DataFrame(rows, columns=[*_FINDING_COLUMNS, *words]).fillna(dict.fromkeys(words, ""))
        typical = [-1 if game is None else game for game in self.examples]
        return frame.assign(typical_game=typical, headline=[row["headline"] for row in rows])

    @cached_property
    def _examples(self) -> Examples:
        return Examples(self.survey, self.run.seed)

    def _dominated(self) -> Iterator[tuple[int, dict[str, Any]]]:
        flaws = [flaw[1:] for flaw in self.metrics.dominated]
        for item, slot, text, by in self.metrics.dominated:
            subject = ", ".join(filter(None, (name := self.setup.items[item].name, slot)))
            if flaws.count((slot, text, by)) < len(self.metrics.dealt):
                words = f"{subject} ({text}) is dominated by {by}, which has all that it has and more."
                about = {"kind": "dominated", "subject": subject, "evidence": PRINTED, "unit": "", "games": 0}
                yield (
                    item,
                    about
                    | {
                        "text": words,
                        "headline": f"{name}{f' in {slot}' * bool(slot)} is outclassed by {by}.",
                    },
                )


def _items_of(claim: Claim) -> Sequence[int]:
    """Those that its example must have, unless it is about a group."""
    return claim.example.items if claim.example and claim.example.together else ()


def _row(claim: Claim, estimate: Sequence[float]) -> dict[str, Any]:
    values = claim.kind, claim.subject, claim.evidence, claim.unit, claim.games, *estimate
    return dict(zip(_FINDING_COLUMNS, values, strict=True))


def _blanked(setup: Setup, lineup: Lineup, items: Sequence[int]) -> Iterator[Arm]:
    for item in items:
        try:
            yield Arm(setup.blank(item), lineup, item=item)
        except InputError:
            continue  # The game has no blank for it.


def _without(lineup: Lineup, abilities: Sequence[Ability]) -> list[Arm]:
    return [Arm(ability.without(), lineup, item=ability.item) for ability in abilities]
