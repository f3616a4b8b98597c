"""`simulate`: play many games and estimate who and what wins."""

import math
from collections.abc import Callable
from typing import Any

import pandas as pd

from game_core.events import MAX_KINDS, MAX_SEATS
from game_core.game import Game, Setup
from game_core.players import BUILT_IN
from wildlab.agents.lineup import Lineup
from wildlab.options import Options, verb
from wildlab.output.simulation import Simulation
from wildlab.progress import progress_bar
from wildlab.runner.chunks import Totals, games_per_deal
from wildlab.runner.engine import Engine
from wildlab.runner.games import SimulationJob
from wildlab.runner.runs import Run, Venue, prepared
from wildlab.stats import intervals
from wildlab.stats.sums import Sums
from wildlab.stats.tally import Measure
from wildlab.storage.writer import Command

DEFAULT_GAMES = 100_000
_RATE_COLUMNS = (
    *("win_rate", "ci_low", "ci_high"),
    *("mean_margin", "margin_low", "margin_high"),
    *("mean_points", "points_low", "points_high"),
)


@verb
def simulate(game: str | Game | Setup, *, options: Options) -> Simulation:
    """Play 100,000 games, or `games`, or as many as give every win rate to within ± `precision`.

    Further keywords are the game's content and settings, such as `content=FOLDER`.
    """
    run = prepared(game, options)
    options.announce((*run.notes, *_weakness(run)), run.lineup.notes)
    return simulation(run, Venue.of(options))


def _weakness(run: Run) -> list[str]:
    names = dict.fromkeys(run.lineup.names)
    if not (run.setup.game.expertise and names.keys() <= BUILT_IN.keys()):
        return []
    who = " and ".join(names) + (" are weak agents" if len(names) > 1 else " is a weak agent")
    return [f"{who}. Win rates under strong play can differ much: try --agents expert."]


def simulation(run: Run, venue: Venue) -> Simulation:
    command = Command("simulate", run.described(DEFAULT_GAMES), {"content": run.setup})
    with venue.opened(command, run) as engine, progress_bar(venue.progress) as advance:
        result = simulated(run, engine, "games", SimulationJob(run.setup, run.lineup, run.seed), advance)
        engine.finish(result.files)
    return result


def simulated(
    run: Run, engine: Engine, name: str, job: SimulationJob, on_progress: Callable[[int, int], None]
) -> Simulation:
    setup, lineup, metrics = run.setup, run.lineup, run.setup.metrics()
    watched = [start + n for start in (Measure.PLAYER, Measure.SEAT) for n in range(setup.seats)]
    watched += [Measure.ITEM + item for item in metrics.dealt]

    def half_width(sums: Sums) -> float:
        rates = (intervals.win_rate(Totals(sums).of(measure)) for measure in watched)
        return max(max(high - rate, rate - low) for rate, low, high in rates if not math.isnan(rate))

    piece = run.play(engine, name, job, DEFAULT_GAMES, half_width, on_progress)
    totals = Totals(piece.sums)
    frames = _frames(setup, lineup, totals, piece.games)
    for frame in frames.values():
        frame.attrs["notice"] = setup.stand_in_notice
    draws = intervals.win_rate(totals.of(Measure.SHARED_WIN))
    paired = games_per_deal(setup, lineup) > 1
    return Simulation(
        setup,
        piece.games,
        totals.decisions,
        run.seed,
        paired,
        draws,
        **frames,
        notes=(*run.notes, *_weakness(run)),
    )


def _frames(setup: Setup, lineup: Lineup, totals: Totals, games: int) -> dict[str, pd.DataFrame]:
    def rates(measure: int) -> dict[str, Any]:
        sums = totals.of(measure)
        values = (
            *intervals.win_rate(sums),
            *intervals.mean(sums, "margin"),
            *intervals.mean(sums, "points"),
        )
        return {"games": sums["games"]} | dict(zip(_RATE_COLUMNS, values, strict=True))

    players = [{"player": player, "agent": name} for player, name in enumerate(lineup.names)]
    seats, possible = range(setup.seats), setup.event_kinds()
    events = [
        {**who, "event": kind.name.lower(), "count": int(number), "amount": int(amount)}
        for who, counts in zip([{"player": -1, "agent": ""}, *players], totals.events, strict=True)
        for kind in setup.game.events
        for number, amount in [counts[kind % MAX_KINDS]]
        if number or (who["agent"] and kind in possible)
    ]
    rows = {
        "players": [who | rates(Measure.PLAYER + player) for player, who in enumerate(players)],
        "seats": [{"seat": seat} | rates(Measure.SEAT + seat) for seat in seats],
        "players_by_seat": [
            who | {"seat": seat} | rates(Measure.PLAYER_IN_SEAT + player * MAX_SEATS + seat)
            for player, who in enumerate(players)
            for seat in seats
        ],
        "items": [
            {
                "name": item.name,
                "kind": item.kind,
                "source": item.source.value,
                "uses": int(totals.uses[index]),
            }
            | rates(Measure.ITEM + index)
            for index, item in enumerate(setup.items)
        ],
        "events": events,
        "scores": [
            who | {"points": points, "games": number}
            for player, who in enumerate(players)
            for points, number in sorted(totals.scores(player).items())
        ],
    }
    frames = {name: pd.DataFrame(table) for name, table in rows.items()}
    origins = [
        (player, name, origin, games, totals.events[player + 1, kind % MAX_KINDS, 1] / games)
        for player, name in enumerate(lineup.names)
        for kind, origin in setup.game.scores.items()
        if totals.events[player + 1, kind % MAX_KINDS, 0]
    ]
    return frames | {
        "points": pd.DataFrame(origins, columns=["player", "agent", "origin", "games", "mean_points"])
    }
