"""Everything that could be a finding, and the rules by which it becomes one or is overturned."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from game_core.game import Setup
from game_core.metrics import Ability, Facet
from wildlab.lab.standings import Part, Standings
from wildlab.lab.survey import Surveyed
from wildlab.lab.trials import Losses
from wildlab.lab.wording import DEALT, OBSERVED, REMOVED, amount, span
from wildlab.output.figures import POINTS, RATE, USE
from wildlab.stats import intervals
from wildlab.stats.intervals import Estimate
from wildlab.stats.jackknife import Figures
from wildlab.stats.panels import widened

RARE = 0.02  # What is used less often than this is unused.
# Near an even game, a standard deviation of margin is worth 0.4 of a win.
_DEVIATIONS_A_WIN = 2.5
_MOST_SYNERGIES, _COUNTERED = 3, 1 / 3
SYNERGY, IDLE, SKILL, COMBO = "synergy", "idle ability", "skill", "combo"
_SKILL_TOLERANCES = 2


LOPSIDED = "lopsided"
_FAIR_GAME = 0.05  # How far from its share an Automa may win.


class Example(NamedTuple):
    """Which players' games show a claim."""

    items: Sequence[int] = ()
    together: bool = True  # It has them all. If not, more of them than most players.
    seat: int | None = None
    facet: Facet | None = None
    row: int = 0


class Claim(NamedTuple):
    """That something is further than `limit` from 0; or, if it is `scarce`, that it is below `limit`."""

    kind: str
    subject: str
    evidence: str
    unit: str
    games: int
    estimate: Callable[[int], Estimate]  # From the number of comparisons.
    limit: float
    words: Callable[[Estimate], str]
    scarce: bool = False
    items: tuple[int, ...] = ()
    slot: str = ""
    text: str = ""  # What is printed in that slot.
    example: Example | None = None  # By default, a player who has its items.

    def stands(self, estimate: Estimate) -> bool:
        value, low, high = estimate
        return high < self.limit if self.scarce else (low > 0 or high < 0) and abs(value) > self.limit

    def verdict(self, first: Estimate, again: Estimate) -> str:
        """What has become of a finding in other games."""
        if self.stands(again):
            return "holds" if self.scarce or first.value * again.value > 0 else "reverses"
        if self.scarce:
            return "fades" if again.low > self.limit else "unsettled"
        furthest = again.high if first.value > 0 else -again.low
        return "fades" if furthest < max(self.limit, abs(first.value) / 2) else "unsettled"


def _edge_words(who: str, peers: str, estimate: Estimate) -> str:
    return f"{who} wins {span(estimate, RATE)} {'more' if estimate.value > 0 else 'less'} than {peers}."


def _item_words(name: str, kind: str, estimate: Estimate) -> str:
    verdict = f"{name} is too {'strong' if estimate.value > 0 else 'weak'}"
    return _edge_words(f"{verdict}: its holder", f"that of the average {kind}", estimate)


def _skill_words(name: str, expert: float, beginner: float, estimate: Estimate) -> str:
    verdict = "rewards skill" if estimate.value > 0 else "serves a beginner better than an expert"
    more = f"{span(estimate, RATE)} {'more' if estimate.value > 0 else 'less'}"
    rates = f"{expert:.1%} among experts and {beginner:.1%} among beginners"
    return f"{name} {verdict}: its holder wins {rates}, which is {more}."


def skill_gains(survey: Surveyed, beginners: Standings, items: Sequence[int]) -> Figures:
    """Each item's win rate among experts, less that among beginners on the same deals."""
    table, rows = survey.standings, survey.standings.items(items)
    return table.differences(table.rates(rows) - beginners.rates(rows), table.games(rows))


def skill_claims(survey: Surveyed, beginners: Standings, tolerance: float) -> Iterator[Claim]:
    for items in survey.dealt_kinds.values():
        gains, rows = skill_gains(survey, beginners, items), beginners.items(items)
        rates = zip(survey.standings.rates(rows)[0], beginners.rates(rows)[0], strict=True)
        for index, (item, both) in enumerate(zip(items, rates, strict=True)):
            name = survey.setup.items[item].name
            about = SKILL, name, DEALT, RATE, int(gains.games[index]), partial(gains.estimate, index)
            words = partial(_skill_words, name, *both)
            yield Claim(*about, _SKILL_TOLERANCES * tolerance, words, example=Example([item]))


def group_edges(survey: Surveyed, groups: Sequence[Sequence[int]]) -> Figures:
    table = survey.standings
    rates = np.hstack([table.pooled_rates(table.items(group)) for group in groups])
    average = table.pooled_rates(table.items([item for group in groups for item in group]))
    games = [min(survey.held[list(group)].sum(), survey.games) for group in groups]
    return table.differences(rates - average, np.array(games))


def survey_claims(survey: Surveyed, tolerance: float) -> Iterator[Claim]:
    setup, table = survey.setup, survey.standings

    def edge(
        kind: str,
        subject: str,
        figures: Figures,
        index: int,
        words: Callable[[Estimate], str],
        example: Example,
    ) -> Claim:
        estimate = partial(figures.estimate, index)
        return Claim(
            kind, subject, DEALT, RATE, int(figures.games[index]), estimate, tolerance, words, example=example
        )

    for kind, items in survey.dealt_kinds.items():
        figures = table.edge(table.items(items))
        for index, name in enumerate(setup.items[item].name for item in items):
            yield edge(kind, name, figures, index, partial(_item_words, name, kind), Example([items[index]]))
    for kind, groups in survey.metrics.groups.items():
        figures = group_edges(survey, list(groups.values()))
        for index, name in enumerate(groups):
            words = partial(_edge_words, f"The {kind} {name}", "the average")
            yield edge(kind, name, figures, index, words, Example(groups[name], together=False))
    figures = table.edge(table.seats)
    for seat in range(setup.seats):
        yield edge(
            "seat",
            f"seat {seat}",
            figures,
            seat,
            partial(_edge_words, f"Seat {seat}", "its share"),
            Example(seat=seat),
        )
    yield from _lopsidedness(survey, tolerance)
    for facet in survey.metrics.facets:
        if facet.fair:
            yield from _fairness(survey, facet, tolerance)
        if facet.options:
            yield from _unused_options(survey, facet)
    yield from _unused_abilities(survey)


def _lopsidedness(survey: Surveyed, tolerance: float) -> Iterator[Claim]:
    """Whether an Automa gives the players a fair game."""
    setup, figures = survey.setup, survey.standings.edge(survey.standings.players)

    def words(title: str, estimate: Estimate) -> str:
        edge = _edge_words(f"The game is lopsided: the {title}", "its share", estimate)
        rate = f"That is {estimate.value + 1 / setup.seats:.0%} of the games."
        return f"{edge} {rate}" + " `wildlab solo` finds a fair difficulty." * bool(setup.game.difficulties)

    for player, automa in enumerate(setup.automas):
        if automa:
            title, games = setup.automa_title(automa), int(figures.games[player])
            about = LOPSIDED, title, DEALT, RATE, games, partial(figures.estimate, player)
            yield Claim(*about, max(tolerance, _FAIR_GAME), partial(words, title))


def _fairness(survey: Surveyed, facet: Facet, tolerance: float) -> Iterator[Claim]:
    def estimate(sums: dict[str, int], comparisons: int) -> Estimate:
        return Estimate(*(rate - 1 / survey.setup.seats for rate in intervals.win_rate(sums, comparisons)))

    for row, (label, (sums, *_)) in enumerate(zip(facet.rows.labels, survey.cells(facet), strict=True)):
        name = f"{facet.rows.name} {label}"
        words = partial(_edge_words, f"{facet.title}: {name}", "its share")
        evidence = DEALT if label in facet.by_chance else OBSERVED
        yield Claim(
            facet.name,
            name,
            evidence,
            RATE,
            sums["games"],
            partial(estimate, sums),
            tolerance,
            words,
            example=Example(facet=facet, row=row),
        )


def use_of(survey: Surveyed, times: int, chances: int) -> Callable[[int], Estimate]:
    return partial(intervals.wilson, times / max(chances, 1), survey.deals(chances))


def use_across(survey: Surveyed, counts: Sequence[tuple[int, int]]) -> Callable[[int], Estimate]:
    """From the times and the chances in the survey, and then in each of its parts."""

    def estimate(comparisons: int) -> Estimate:
        whole, *parts = ([use_of(survey, *own)(comparisons)] for own in counts)
        return widened(whole, parts, comparisons, pooled=False)[0]

    return estimate


def option_uses(survey: Surveyed, facet: Facet) -> list[list[Callable[[int], Estimate]]]:
    """By row and column: how often that option is the one taken."""
    times = np.array(
        [[[c["count"] for c in line] for line in own.cells(facet)] for own in (survey, *survey.parts)]
    )
    counts = np.stack([times, np.broadcast_to(times.sum(axis=2, keepdims=True), times.shape)], axis=-1)
    return [[use_across(survey, cell) for cell in line] for line in np.moveaxis(counts, 0, 2).tolist()]


def _rare_words(what: str, estimate: Estimate) -> str:
    return f"{what} in {amount(estimate.value, USE)} of its games (at most {amount(estimate.high, USE)})."


def _unused_options(survey: Surveyed, facet: Facet) -> Iterator[Claim]:
    assert facet.columns
    noun, items = facet.columns.name.title(), {code: item for item, code in facet.rows.codes.items()}
    uses = option_uses(survey, facet)
    for line, (name, cells) in enumerate(zip(facet.rows.labels, survey.cells(facet), strict=True)):
        chances = sum(cell["count"] for cell in cells)
        for label, text, use in zip(facet.columns.labels, facet.options[line], uses[line], strict=True):
            slot = f"{noun} {label}"
            words = partial(_rare_words, f"{name}'s {slot} ({text}) is chosen")
            about = f"unused {noun}", f"{name}, {slot}", OBSERVED, USE, min(chances, survey.games)
            yield Claim(*about, use, RARE, words, True, (items[line],), slot, text)


def firings(survey: Surveyed, abilities: Sequence[Ability]) -> list[Callable[[int], Estimate] | None]:
    """For each ability that fires, how often it does among the games in which its item is held."""
    facet = survey.metrics.firings
    tables = [(own.cells(facet), own.held) for own in (survey, *survey.parts) if facet]
    return [
        use_across(survey, [(cells[item][column]["games"], int(held[item])) for cells, held in tables])
        if tables and column is not None
        else None
        for item, *_, column in abilities
    ]


def subject_of(setup: Setup, ability: Ability) -> str:
    return f"{setup.items[ability.item].name}, {ability.slot}: {ability.text}"


def _named(setup: Setup, ability: Ability) -> str:
    return f"{setup.items[ability.item].name}'s '{ability.text}' ({ability.slot})"


def _unused_abilities(survey: Surveyed) -> Iterator[Claim]:
    abilities = survey.metrics.abilities
    for ability, use in zip(abilities, firings(survey, abilities), strict=True):
        if use:
            words = partial(_rare_words, f"{_named(survey.setup, ability)} is used")
            about = "unused ability", subject_of(survey.setup, ability), OBSERVED, USE
            place = (ability.item,), ability.slot, ability.text
            yield Claim(*about, int(survey.held[ability.item]), use, RARE, words, True, *place)


def ability_claims(
    setup: Setup, abilities: Sequence[Ability], losses: Losses, tolerance: float
) -> Iterator[Claim]:
    def words(ability: Ability, estimate: Estimate) -> str:
        worth = f"{amount(estimate.value, POINTS)} of margin (at most {amount(estimate.high, POINTS)})"
        verdict = "does harm, as these agents play it" if estimate.high < 0 else "adds next to nothing"
        return f"{_named(setup, ability)} {verdict}: it is worth {worth}."

    figures, limit = losses.cost(Part.MARGIN), tolerance / 2 * _DEVIATIONS_A_WIN * losses.spread
    for arm, ability in enumerate(abilities):
        about = IDLE, subject_of(setup, ability), REMOVED, POINTS, int(figures.games[arm])
        place = (ability.item,), ability.slot, ability.text
        yield Claim(*about, partial(figures.estimate, arm), limit, partial(words, ability), True, *place)


def synergy_claims(
    setup: Setup, items: Sequence[int], partners: Sequence[int], losses: Losses, tolerance: float
) -> Iterator[Claim]:
    def words(name: str, other: str, estimate: Estimate) -> str:
        size = f"{span(estimate, POINTS)} of margin {'more' if estimate.value > 0 else 'less'}"
        return f"{name} is worth {size} beside {other} than against or without it."

    figures, limit = losses.synergy(Part.MARGIN), tolerance * _DEVIATIONS_A_WIN * losses.spread
    for index, pair in enumerate((item, partner) for item in items for partner in partners):
        if figures.games[index]:
            name, other = (setup.items[item].name for item in pair)
            about = SYNERGY, f"{name} beside {other}", REMOVED, POINTS, int(figures.games[index])
            yield Claim(
                *about, partial(figures.estimate, index), limit, partial(words, name, other), items=pair
            )


class Finding(NamedTuple):
    claim: Claim
    estimate: Estimate


def findings_among(claims: Sequence[Claim], dealt: int) -> tuple[list[Finding], list[str]]:
    """The findings, and a note for each flaw that all dealt items share, which sets none of them apart."""
    holders: dict[tuple[str, str, str], set[int]] = {}
    for claim in claims:
        holders.setdefault((claim.kind, claim.slot, claim.text), set()).update(claim.items[:1])
    found, synergies, notes = list[Finding](), list[Finding](), list[str]()
    told: set[object] = set()
    for claim in claims:
        if not claim.stands(estimate := claim.estimate(len(claims))):
            continue
        if claim.kind == SYNERGY:
            # Where the other way round takes much of it back, one item counters the other.
            back = sum(other.estimate(1).value for other in claims if other.items == claim.items[::-1])
            if not back / estimate.value < -_COUNTERED:
                synergies.append(Finding(claim, estimate))
        elif not claim.scarce:
            found.append(Finding(claim, estimate))
        elif len(holders[claim.kind, claim.slot, claim.text]) == dealt > 1:
            notes.append(f"All share the same {claim.kind}: {claim.slot}, {claim.text}.")
        elif not told & {claim.subject, (claim.items, claim.slot)}:
            # An option that nobody takes accounts for its abilities too.
            told.add(claim.subject if claim.kind.endswith("ability") else (claim.items, claim.slot))
            found.append(Finding(claim, estimate))
    found.sort(key=lambda f: (2, 0.0) if f.claim.scarce else (f.claim.kind == SKILL, -abs(f.estimate.value)))
    found.sort(key=lambda finding: finding.claim.kind != LOPSIDED)
    pairs: dict[frozenset[int], Finding] = {}
    for finding in sorted(synergies, key=lambda finding: -abs(finding.estimate.value)):
        pairs.setdefault(frozenset(finding.claim.items), finding)
    return [*found, *list(pairs.values())[:_MOST_SYNERGIES]], list(dict.fromkeys(notes))
