"""Results as tables for a terminal. Users' text goes in as `Text`, so none of it is read as markup."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from game_core.errors import printable

if TYPE_CHECKING:
    import pandas as pd

    from experiments.exploits import Exploit
    from experiments.simulation import Simulation
    from experiments.training import Training
    from game_core.game import Setup

PIPE_WIDTH = 120
_QUANTILES = {"Lowest": 0, "5%": 0.05, "25%": 0.25, "Median": 0.5, "75%": 0.75, "95%": 0.95, "Highest": 1}
_RATE_HEADINGS = ("Games", "Win rate", "95% interval")


def text(value: object, style: str = "") -> Text:
    return Text(printable(str(value)), style)


def table(title: str, left: Sequence[str], right: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Words to the left, where they may fold; numbers to the right, where they may not."""
    result = Table(title=text(title, "bold") if title else None, title_justify="left", box=box.SIMPLE_HEAD)
    result.pad_edge, result.padding = False, (0, 1, 0, 0)
    for heading in left:
        result.add_column(heading, overflow="fold")
    for heading in right:
        result.add_column(heading, justify="right", no_wrap=True)
    for cells in rows:
        result.add_row(*map(text, cells))
    return result


def number(value: float, form: str) -> str:
    return "-" if math.isnan(value) else format(value, form)


def interval(low: float, high: float) -> str:
    return "-" if math.isnan(low) else f"{100 * low:.2f}-{high:.2%}"


def _rate(row: Any) -> tuple[str, str, str]:
    return f"{row.games:,}", number(row.win_rate, ".2%"), interval(row.ci_low, row.ci_high)


def simulation_tables(result: Simulation) -> list[RenderableType]:
    setup = result.setup
    pairing = ", each deal from every seat" if result.paired else ""
    summary = (
        f"{result.games:,} games{pairing}, seed {result.seed}, "
        f"{result.decisions / result.games:.1f} decisions a game"
    )
    together = setup.game.cooperative
    if together:  # All have the same results, so one player stands for the party.
        party = {"player": "party", "agent": f"({', '.join(result.players['agent'])})"}
        frames = {
            name: getattr(result, name).query("player == 0").assign(**party)
            for name in ("players", "scores", "points")
        }
        result = replace(result, **frames, seats=result.seats[:0], players_by_seat=result.players_by_seat[:0])
    parts = [*_heading(setup, summary), _agents(result), _scores(result)]
    if len(result.points):
        parts.append(_origins(result))
    for kind, items in result.items.groupby("kind", sort=False) if len(result.items) else ():
        if setup.game.featured:
            items = items[items["games"] > 0]
            if kind not in setup.game.featured or items.empty:
                continue
        rows = [
            (row.name, row.source, *_rate(row), number(row.mean_margin, ".2f" if together else "+.2f"))
            for row in _rows(items.sort_values("win_rate", ascending=False, kind="stable"))
        ]
        title, points = (f"With each {kind}", "Points") if together else (f"Each {kind}'s holder", "Margin")
        parts.append(
            table(title, (str(kind)[0].upper() + str(kind)[1:], "Source"), (*_RATE_HEADINGS, points), rows)
        )
        if kind in setup.game.chosen:
            parts.append(text(f"Players choose each {kind}: a rate shows who takes it, not what it causes."))
    draws = result.draws
    shared = f"Draws: {draws.value:.2%} ({interval(draws.low, draws.high)}). A draw counts as a shared win."
    return parts if together else [*parts, text(shared)]


def _agents(result: Simulation) -> Table:
    def cells(player: str, seat: object, row: Any) -> tuple[object, ...]:
        return player, seat, *_rate(row), number(row.mean_points, ".2f")

    rows = []
    for player in _rows(result.players):
        rows.append(cells(f"{player.player} {player.agent}", "all", player))
        rows += [
            cells("", row.seat, row) for row in _rows(result.players_by_seat) if row.player == player.player
        ]
    rows += [cells("" if row.seat else "any", row.seat, row) for row in _rows(result.seats)]
    return table("Agents and seats", ("Agent", "Seat"), (*_RATE_HEADINGS, "Points"), rows)


def _scores(result: Simulation) -> Table:
    rows = []
    for (player, agent), counts in result.scores.groupby(["player", "agent"], sort=False):
        below = counts["games"].cumsum() / result.games
        marks = [counts["points"][below >= share].iloc[0] for share in _QUANTILES.values()]
        rows.append((f"{player} {agent}", *marks))
    return table("Points in a game", ("Agent",), tuple(_QUANTILES), rows)


def _origins(result: Simulation) -> Table:
    means = result.points.set_index(["origin", "player"])["mean_points"]
    players = list(_rows(result.players))
    rows = [
        (origin, *(number(means.get((origin, player.player), math.nan), ".2f") for player in players))
        for origin in result.setup.game.scores.values()
        if origin in means.index
    ]
    return table("Where the points came from", ("Mean",), [f"{p.player} {p.agent}" for p in players], rows)


def sweep_table(frame: pd.DataFrame) -> Table:
    """Rows are in the order of the players."""
    swept = frame.attrs["swept"]
    rows = [
        (*values, row.agent, *_rate(row), number(row.mean_points, ".2f"))
        for values, row in zip(frame[swept].itertuples(index=False), _rows(frame), strict=True)
    ]
    return table("", (*swept, "Agent"), (*_RATE_HEADINGS, "Points"), rows)


def _heading(setup: Setup, summary: str) -> list[RenderableType]:
    notice = [text(setup.stand_in_notice, "yellow")] if setup.stand_in_notice else []
    return [text(f"{setup.game.title}: {summary}", "bold"), *notice, ""]


def _effort(result: Training) -> str:
    length = f"{result.seconds / 60:.1f} minutes" if result.seconds >= 60 else f"{result.seconds:.1f} seconds"
    return f"{result.steps:,} steps in {result.games:,} games, {length}"


def training_tables(result: Training) -> list[RenderableType]:
    rows = [(row.opponent, *_rate(row)) for row in _rows(result.final)]
    return [
        *_heading(result.setup, f"trained for {_effort(result)}"),
        table("", ("Against",), _RATE_HEADINGS, rows),
        text(
            f"Play it as {result.policy.name}" + ", once its path has no comma" * ("," in result.policy.name)
        ),
    ]


def exploit_tables(result: Exploit) -> list[RenderableType]:
    rows, lines, fair = [], [], 1 / result.setup.seats
    if result.training and result.edge and result.lower_bound is not None:
        edge, (final,) = result.edge, _rows(result.training.final)
        rows.append(("Trained", *_rate(final), f"{100 * edge.value:+.2f}"))
        lines += [
            f"The response was trained for {_effort(result.training)}.",
            f"A best response's edge is at least {100 * result.lower_bound:.2f} points. "
            "That is a lower bound: more training may find more.",
        ]
    if result.exact and result.exact_edge is not None:
        rate, points = fair + result.exact_edge, 100 * result.exact_edge
        rows.append(("Exact", "all", f"{rate:.2%}", "-", f"{points:+.2f}"))
        lines.append(
            f"Exploitability is {result.exact.exploitability:.6f} (a win is 1 and a loss -1), "
            f"over {result.exact.histories:,} histories."
        )
    return [
        *_heading(result.setup, f"how far {result.agent} can be beaten"),
        table("", ("Response",), (*_RATE_HEADINGS, f"Edge over {fair:.0%}"), rows),
        *map(text, lines),
    ]


def _rows(frame: pd.DataFrame) -> Iterable[Any]:
    return frame.itertuples(index=False)


def entry_table(frame: pd.DataFrame, title: str = "") -> Table:
    return table(
        title, ("Name", "Kind", "Source", "Text"), (), _rows(frame[["name", "kind", "source", "text"]])
    )


def as_text(parts: Iterable[RenderableType]) -> str:
    page = io.StringIO()
    Console(file=page, width=PIPE_WIDTH, force_jupyter=False, color_system=None).print(*parts, sep="\n")
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


def show(*parts: RenderableType) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = PIPE_WIDTH
    for part in parts:
        console.print(part)
