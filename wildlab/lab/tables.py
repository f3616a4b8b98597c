"""The frames of `balance`, from the sums of its jobs. A frame's intervals hold together."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from game_core.game import Setup
from game_core.metrics import Ability, Facet
from wildlab.lab.claims import firings, group_edges, option_uses, skill_gains
from wildlab.lab.standings import Part, Standings
from wildlab.lab.survey import Surveyed
from wildlab.lab.trials import Losses
from wildlab.lab.wording import DEALT, OBSERVED, REMOVED
from wildlab.output.figures import NUMBER, USE
from wildlab.stats import intervals
from wildlab.stats.intervals import UNKNOWN, Estimate
from wildlab.stats.jackknife import Figures, column_names, ratio, replicates
from wildlab.stats.panels import widened
from wildlab.stats.tally import WHOLE


def named(name: str, estimate: Estimate) -> dict[str, float]:
    return dict(zip(column_names(name), estimate, strict=True))


def item_columns(setup: Setup, items: Iterable[int]) -> dict[str, list[str]]:
    entries = [setup.items[item] for item in items]
    return {
        "name": [entry.name for entry in entries],
        "kind": [entry.kind for entry in entries],
        "source": [entry.source.value for entry in entries],
    }


def _rates(table: Standings, rows: Sequence[int]) -> dict[str, Any]:
    rates = table.rate(rows).columns("win_rate") | table.margin(rows).columns("mean_margin")
    return {"games": table.games(rows)} | rates


def survey_frames(survey: Surveyed) -> Iterator[tuple[str, pd.DataFrame]]:
    table, seats = survey.standings, range(survey.setup.seats)
    yield "items", _items(survey)
    yield "groups", _groups(survey)
    yield "matchups", _matchups(survey).iloc[: 0 if survey.setup.game.cooperative else None]
    yield (
        "players",
        pd.DataFrame({"player": seats, "agent": survey.lineup.names} | _rates(table, table.players)),
    )
    yield "seats", pd.DataFrame({"seat": seats} | _rates(table, table.seats))
    yield "course", _course(survey)
    yield "margins", _margins(survey)
    for facet in survey.metrics.facets:
        yield facet.name, _facet(survey, facet)
    rows = [(survey.setup.items[item].name, *rest) for item, *rest in survey.metrics.dominated]
    yield "dominated", pd.DataFrame(rows, columns=["name", "slot", "text", "by"])


def _items(survey: Surveyed) -> pd.DataFrame:
    table, items = survey.standings, np.flatnonzero(survey.held).tolist()
    evidence = [DEALT if item in survey.metrics.dealt else OBSERVED for item in items]
    columns = item_columns(survey.setup, items) | {"evidence": evidence} | _rates(table, table.items(items))
    frame = pd.DataFrame(columns | dict.fromkeys(column_names("edge"), math.nan), items)
    for dealt in survey.dealt_kinds.values():
        for name, values in table.edge(table.items(dealt)).columns("edge", len(items)).items():
            frame.loc[dealt, name] = values
    return frame.reset_index(drop=True)


def with_beginners(items: pd.DataFrame, survey: Surveyed, beginners: Standings) -> pd.DataFrame:
    held = np.flatnonzero(survey.held).tolist()
    rates = beginners.rate(beginners.items(held)).columns("beginner")
    return items.assign(**rates, **skill_gains(survey, beginners, held).columns("skill"))


def _groups(survey: Surveyed) -> pd.DataFrame:
    frames = [pd.DataFrame(columns=["kind", "name", "items", "evidence", "games", *column_names("edge")])]
    for kind, groups in survey.metrics.groups.items():
        edges = group_edges(survey, list(groups.values()))
        about = {"kind": kind, "name": list(groups), "items": list(map(len, groups.values()))}
        frames.append(pd.DataFrame(about | {"evidence": DEALT, "games": edges.games} | edges.columns("edge")))
    return pd.concat(frames[1:] or frames, ignore_index=True)


def _across(
    survey: Surveyed,
    measure: Callable[[Surveyed], list[Estimate]],
    comparisons: int,
    limits: tuple[float, float] = (0, 1),
) -> list[Estimate]:
    return widened(measure(survey), [measure(part) for part in survey.parts], comparisons, limits)


def _matchups(survey: Surveyed) -> pd.DataFrame:
    pairs, items = list(survey.matchups()), survey.setup.items

    def rates(own: Surveyed) -> list[Estimate]:
        known = {(i, j): intervals.wilson(rate, own.deals(n), len(pairs)) for i, j, n, rate in own.matchups()}
        return [known.get(pair[:2], UNKNOWN) for pair in pairs]

    rows = [
        (items[i].kind, items[i].name, items[j].name, DEALT, n, *rate)
        for (i, j, n, _), rate in zip(pairs, _across(survey, rates, len(pairs)), strict=True)
    ]
    return pd.DataFrame(
        rows, columns=["kind", "name", "against", "evidence", "games", *column_names("win_rate")]
    )


def _course(survey: Surveyed) -> pd.DataFrame:
    table, games = survey.standings, replicates(survey.sums, "games")
    figures = {"draws": (USE, table.rate(table.DRAWS)), "winning margin": (NUMBER, table.margin(table.DRAWS))}
    if survey.metrics.bout is not None:
        changes, led, shares = replicates(survey.sums, "course").T
        figures["lead changes a game"] = (
            NUMBER,
            Figures.of(ratio(changes, games), games[0], 1, (0, np.inf), table.panel),
        )
        figures["halfway leader's win rate"] = (
            USE,
            Figures.of(ratio(shares, WHOLE * led), led[0], 1, (0, 1), table.panel),
        )
    return pd.DataFrame(
        {"measure": name, "unit": unit, "games": int(one.games[0])}
        | named("value", one.estimate(0, len(figures)))
        for name, (unit, one) in figures.items()
    )


def _margins(survey: Surveyed) -> pd.DataFrame:
    counts, deals = survey.margins(), survey.deals(survey.games)
    rows = [(margin, n, *intervals.wilson(n / survey.games, deals, len(counts))) for margin, n in counts]
    return pd.DataFrame(rows, columns=["winning_margin", "games", *column_names("share")])


def _facet(survey: Surveyed, facet: Facet) -> pd.DataFrame:
    table, rows, places = survey.cells(facet), [], []
    size = max(sum(cell["count"] > 0 for line in table for cell in line), 1)
    uses = option_uses(survey, facet) if facet.options else None
    for number, (label, line) in enumerate(zip(facet.rows.labels, table, strict=True)):
        chances = sum(cell["count"] for cell in line)
        for column, sums in enumerate(line):
            if not (sums["count"] or (chances and facet.options)):
                continue
            row: dict[str, Any] = {facet.rows.name: label}
            if facet.columns:
                row[facet.columns.name] = facet.columns.labels[column]
            row |= {"evidence": DEALT if label in facet.by_chance else OBSERVED, "games": sums["games"]}
            rows.append(row | named("use", uses[number][column](size)) if uses else row)
            places.append((number, column))

    def cells(own: Surveyed) -> list[dict[str, int]]:
        sums = own.cells(facet)
        return [sums[line][column] for line, column in places]

    rates = _across(survey, lambda own: [intervals.win_rate(sums, size) for sums in cells(own)], size)
    leads = _across(
        survey,
        lambda own: [intervals.mean(sums, "points", size) for sums in cells(own)],
        size,
        (-math.inf, math.inf),
    )
    return pd.DataFrame(
        [
            row | named("win_rate", rate) | ({} if facet.opening else named("lead", lead))
            for row, rate, lead in zip(rows, rates, leads, strict=True)
        ]
    )


def cost_frame(about: Mapping[str, Any], losses: Losses, name: str, sign: int = 1) -> pd.DataFrame:
    figures = losses.cost(Part.SHARE, sign).columns(name) | losses.cost(Part.MARGIN, sign).columns(
        f"{name}_margin"
    )
    return pd.DataFrame({**about, "games": losses.games} | figures)


def synergy_frame(
    setup: Setup, items: Sequence[int], partners: Sequence[int], losses: Losses
) -> pd.DataFrame:
    names = [(setup.items[item].name, setup.items[partner].name) for item in items for partner in partners]
    rate, margin = losses.synergy(Part.SHARE), losses.synergy(Part.MARGIN)
    figures: dict[str, Any] = (
        {"evidence": REMOVED, "games": rate.games}
        | rate.columns("synergy")
        | margin.columns("synergy_margin")
    )
    frame = pd.DataFrame(names, columns=["name", "beside"]).assign(**figures)
    return frame[frame["games"] > 0].reset_index(drop=True)


def ability_frame(survey: Surveyed, abilities: Sequence[Ability], losses: Losses) -> pd.DataFrame:
    about = {
        "name": [survey.setup.items[ability.item].name for ability in abilities],
        "slot": [ability.slot for ability in abilities],
        "text": [ability.text for ability in abilities],
        "evidence": REMOVED,
    }
    uses = [named("use", use(len(abilities)) if use else UNKNOWN) for use in firings(survey, abilities)]
    held = pd.DataFrame({"games_held": survey.held[[ability.item for ability in abilities]]})
    return cost_frame(about, losses, "worth").join([held, pd.DataFrame(uses)])
