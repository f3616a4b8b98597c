"""`tune`: the smallest patch found that meets a target, confirmed on fresh deals and with a second agent."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from game_core.errors import Faults, InputError, printable, whole_number
from game_core.game import Game, Number, Setup, game_of
from wildlab.agents.lineup import Agents, Entrant, digest_of
from wildlab.lab.balancing import TOLERANCE, checked_tolerance
from wildlab.lab.choices import choice_frame
from wildlab.lab.comparing import Paired, versions_job
from wildlab.lab.experts import panel, stored_command, with_default_agents
from wildlab.lab.goals import (
    PARTY,
    Bounds,
    Goal,
    Targets,
    goals_for,
    leeways,
    levers_for,
    listed,
    misses,
    require_possible,
    targets_of,
)
from wildlab.lab.restraint import LONG_REACH
from wildlab.lab.rivals import choosers, one_agent, replaced, usual_games, usual_rivals
from wildlab.lab.study import Section, Statement, Study
from wildlab.lab.survey import Surveyed, survey_of
from wildlab.lab.tuner import Tuner
from wildlab.options import Options, verb
from wildlab.progress import status_bar
from wildlab.runner.engine import Engine
from wildlab.runner.runs import MAX_GAMES, Run, Venue, fraction, fresh_seed, prepared
from wildlab.storage.writer import Command

_BUDGET = 30  # Times the game's usual number of games.
_NAMED = 5
EXPERTS_TOLERANCE = 0.025  # Experts differ among themselves by much of the usual one.


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Study):
    """The result of `tune`. `setup` is the patched content."""

    verb = "tune"
    before: Setup
    tolerance: float
    more_draws: float
    searched_games: int
    second: str
    second_games: int
    unlocked: int = 0  # How many numbers of a group could move.
    experts: int = 0  # In the panel that confirmed it.
    # The user's own file with the changes, if the content came from one: its name and its bytes.
    sheet: tuple[str, bytes] | None = None

    @property
    def met(self) -> bool:
        """Whether, on the fresh deals, every goal is within the tolerance and draws are not much commoner."""
        return bool(self.goals["met"].all() and self.draws["change"].iloc[0].round(12) <= self.more_draws)

    def versions(self) -> Mapping[str, Setup]:
        return {"Before": self.before, "After": self.setup}

    def facts(self) -> dict[str, Any]:
        return {
            "met": self.met,
            "tolerance": self.tolerance,
            "more_draws": self.more_draws,
            "searched_games": self.searched_games,
            "second_agent": self.second,
            "before": {"settings": dict(self.before.settings), "content_digest": self.before.digest},
        }

    def _tally(self, frame: pd.DataFrame) -> str:
        off = frame[~frame["met"]].sort_values("miss", key=abs, ascending=False).to_dict("records")
        names = ", ".join(f"{row['name']} {row['after']:.1%}" for row in off[:_NAMED]) + " and others" * (
            len(off) > _NAMED
        )
        within = f"{len(frame) - len(off)} of {len(frame)} within {100 * self.tolerance:g} percentage points"
        within += " or their bands" * ("leeway" in frame)
        room = frame.get("leeway", self.tolerance)
        sure = ((frame["miss_low"] >= -room) & (frame["miss_high"] <= room)).sum()
        return f"{within}, {sure} of them beyond doubt" + f". Outside: {names}" * bool(off) + "."

    def _beyond(self, miss: str) -> float:
        """By how much the goals lie outside their limits, in all."""
        return float((self.goals[miss].abs() - self.goals.get("leeway", self.tolerance)).clip(lower=0).sum())

    def _advice(self) -> str:
        low, high = self.goals["miss_low"], self.goals["miss_high"]
        advice = "Unlock items, widen the bounds or the tolerance, or raise a limit or the budget."
        if self.draws["change_low"].iloc[0] > self.more_draws:
            return f"It makes too many draws. {advice}"
        room = self.goals.get("leeway", self.tolerance)
        if ((low > room) | (high < -room)).any() or (high - low < room).all():
            return advice
        return "The confirmation has too few games to tell at this tolerance. Raise games."

    def statements(self) -> list[Statement]:
        size = f"{len(self.changes)} of the {_usual_numbers(self.before) + self.unlocked} numbers"
        if not self.met:
            worse = " In the fresh games it missed by more than the unchanged content did."
            worse *= self._beyond("miss") > self._beyond("miss_before")
            verdict = Statement(
                f"The target was not met. The best patch found changes {size}.{worse}", self._advice()
            )
        else:
            verdict = Statement(
                f"The target is met by changing {size}."
                if len(self.changes)
                else "The target is met as it is."
            )
        draws, other = self.draws.iloc[0], self.second_opinion
        too_many = f"That is more than the {100 * self.more_draws:g} points that more_draws allows."
        learnt = f"They were played by {self.experts} experts who learnt the patched content from nothing."
        learnt *= bool(self.experts)
        too_many *= bool(draws["change"] > self.more_draws)
        return [
            verdict,
            Statement(f"On {self.games:,} fresh games: {self._tally(self.goals)}", learnt),
            Statement(
                f"With {self.second}, on {self.second_games:,} games: {self._tally(other)}",
                f"The mean miss goes from {100 * other['miss_before'].abs().mean():.1f} to "
                f"{100 * other['miss'].abs().mean():.1f} percentage points. "
                + "The search did not aim at this agent."
                * (self.second not in self.agents),
            ),
            *[Statement(f"Draws go from {draws['before']:.1%} to {draws['after']:.1%}.", too_many)]
            * (not self.setup.game.cooperative),
            *self._withered(),
        ]

    def _withered(self) -> Iterator[Statement]:
        frame = self.frames.get("choices", pd.DataFrame({"withers": []}, dtype=bool))
        changed, rows = set(self.changes["name"]), frame[frame["withers"].astype(bool)].to_dict("records")
        lost = [
            f"{row['name']}'s {row['option']} goes from {row['before']:.0%} to {row['after']:.0%}"
            for row in sorted(rows, key=lambda row: row["name"] not in changed)
        ]
        if lost:
            more = f", and the table of choices has {len(lost) - _NAMED} more" * (len(lost) > _NAMED)
            advice = "If that card's numbers were changed, lock them and tune again."
            yield Statement(
                f"The patch takes away a choice: {'; '.join(lost[:_NAMED])}{more}.",
                f"Those are shares of its plays, in {min(row['games'] for row in rows):,} games. {advice}",
            )

    def layout(self) -> Iterator[Section]:
        from wildlab.lab.plots import before_and_after

        low, high = self.goals["target"].min(), self.goals["target"].max()
        room = np.max(self.goals.get("leeway", self.tolerance))
        plot = partial(before_and_after, band=(low - room, high + room) if low == high else None)
        yield Section("changes", "Changes", "The patch.", brief=True)
        yield Section(
            "goals", "Goals", "Win rates on deals that the search never saw.", plot, True, ("games", "miss")
        )
        text = f"The same, with {self.second} for each agent that is no Automa and has no target."
        yield Section("second_opinion", "A second agent", text, plot)
        yield Section("draws", "Draws", "The share of drawn games, and the change in the winner's margin.")
        text = "How often each option is taken. One withers if it had a tenth of the plays and loses half."
        yield Section("choices", "Choices", text)

    def plot(self, name: str = "goals") -> Any:
        return super().plot(name)

    def files(self) -> dict[str, str | bytes]:
        lines = [f"# Changes to {self.setup.game.title}", ""]
        worded = {(number.item, number.field) for number in self.setup.numbers() if number.group}
        items = {entry.name: item for item, entry in enumerate(self.setup.items)}
        for name, changes in self.changes.groupby("name", sort=False):
            label = _literal(str(name))
            for _, field, old, new, *step in changes.values:
                change = f"{_literal(field)} {old} → {new}"
                lines.append(
                    f"- {label}: {_literal(step[0])} ({change})" if any(step) else f"- {label}: {change}"
                )
            # A number inside an ability may be the size of a penalty, so its text is shown as well.
            if any((name, field) in worded for field in changes["field"]):
                text = "; ".join(line.strip().rstrip(".") for line in self.setup.reading(items[str(name)]))
                lines.append(f"- {label} now reads: {_literal(text)}.")
        lines += [
            "",
            *(f"{_literal(' '.join(statement).strip())}\n" for statement in self.statements()),
            self.notice,
        ]
        files: dict[str, str | bytes] = {"changes.md": "\n".join(lines).strip() + "\n"}
        content = self.setup.editable_files() if self.sheet else self.setup.content_files()
        return {**content, **files, **dict([self.sheet] if self.sheet else [])} | super().files()


def _usual_numbers(setup: Setup) -> int:
    return sum(not number.group for number in setup.numbers())


def _literal(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"([\\`*\[\]<>&~$|#]|(?<!\w)_|_(?!\w))", r"\\\1", printable(text))


class Limits(NamedTuple):
    target: Targets
    tolerance: float | str | None
    more_draws: float | str
    lock: str | Collection[str]
    bounds: Bounds
    max_changes: int | None
    budget: int | None
    second: Agents | None
    unlock: str | Collection[str] = ()


@verb
def tune(
    game: str | Game | Setup,
    *,
    options: Options,
    target: Targets = None,
    tolerance: float | str | None = None,
    more_draws: float | str = 0.02,
    lock: str | Collection[str] = (),
    unlock: str | Collection[str] = (),
    bounds: Bounds = None,
    max_changes: int | None = None,
    budget: int | None = None,
    second: Agents | None = None,
) -> Tuning:
    """Search for about `budget` games at most, and confirm the patch on `games` fresh ones."""
    run = prepared(game, with_default_agents(game_of(game), options))
    options.announce(run.notes)
    limits = Limits(target, tolerance, more_draws, lock, bounds, max_changes, budget, second, unlock)
    return tuned(run, Venue.of(options), limits)


def _second(run: Run, given: Agents | None) -> Entrant:
    if given is not None:
        return one_agent(run, "second", given)
    others = (rival for rival in usual_rivals(run) if rival.name not in run.lineup.names)
    return next(others, Entrant("heuristic", "heuristic"))


def _given(value: Targets | Bounds) -> str | None:
    parts = [f"{name}={own}" for name, own in value.items()] if isinstance(value, Mapping) else value
    return "; ".join(listed(parts)) if parts else None


def _goal_frame(goals: Sequence[Goal], both: Paired, tolerance: float) -> pd.DataFrame:
    rows, miss = [goal.row(both.after) for goal in goals], misses(goals, both.after)
    about = {
        "name": [goal.name for goal in goals],
        "games": miss.games,
        "target": targets_of(goals, both.after)[0],
    }
    rates = both.before.rate(rows).columns("before") | both.after.rate(rows).columns("after")
    rates |= misses(goals, both.before).columns("miss_before") | miss.columns("miss")
    room = leeways(goals, tolerance)
    about |= {"leeway": room} if any(goal.leeway for goal in goals) else {}
    return pd.DataFrame(about | rates | {"met": abs(miss.value).round(12) <= room})


def _choices(
    engine: Engine, run: Run, after: Setup, games: int, show: Callable[[float, str], None]
) -> pd.DataFrame:
    def surveyed(name: str, setup: Setup) -> Surveyed:
        job = survey_of(setup, run.lineup, metrics := setup.metrics(), run.seed)
        return Surveyed(
            job, metrics, engine.run(name, job, games, lambda done, of: show(done / of, "Counting choices"))
        )

    return choice_frame(surveyed("choices_before", run.setup), surveyed("choices_after", after))


def _own_sheet(setup: Setup, notes: list[str]) -> tuple[str, bytes] | None:
    """A fault in writing it must not lose the patch."""
    if not ((sheet := setup.sheet()) and sheet.draft.file):
        return None
    try:
        file = sheet.written(notes)
    except InputError as error:
        notes.append(f"Your sheet is not among the results: {error}.")
        return None
    return f"{file.path.stem}-tuned{file.path.suffix}", file.data


def tuned(run: Run, venue: Venue, limits: Limits) -> Tuning:
    setup, metrics, faults = run.setup, run.setup.metrics(), Faults()
    run = replace(run, lineup=run.lineup.with_experts(lambda expert: panel(expert.afresh(), run.setup.game)))
    usual, stored = usual_games(metrics, run.lineup), stored_command(venue.out)
    # A run that was begun without restraint goes on so.
    restrain = any(number.scale for number in setup.numbers()) and ("restrain" in stored or not stored)
    levers: list[Number] = []
    with faults:
        default = EXPERTS_TOLERANCE if run.lineup.experts else TOLERANCE
        tolerance = checked_tolerance(default if limits.tolerance is None else limits.tolerance)
    with faults:
        more_draws = fraction("more_draws", limits.more_draws, 0.001, 1)
    with faults:
        goals = goals_for(run, limits.target)
    with faults:
        levers = levers_for(setup, limits.lock, limits.bounds, limits.unlock, restrain)
    unlocked = sum(bool(lever.group) for lever in levers)
    quarter = max((_usual_numbers(setup) + unlocked * bool(limits.unlock)) // 4, 1)
    with faults:
        most = quarter if limits.max_changes is None else whole_number("max_changes", limits.max_changes, 0)
    with faults:
        budget = (
            _BUDGET * usual if limits.budget is None else whole_number("budget", limits.budget, 1, MAX_GAMES)
        )
    with faults:
        second = _second(run, limits.second)
    faults.raise_any()
    require_possible(setup, goals, tolerance)
    # An agent that has a target of its own keeps its seat.
    seconded = set(choosers(setup)) - {
        goal.player for goal in goals if goal.item is None and goal.name != PARTY
    }
    if choosers(setup) and not seconded:
        raise InputError("leave one agent without a target, so that the second agent can take its seat")
    arguments = run.described(usual) | {
        "target": _given(limits.target),
        "lock": _given(sorted(listed(limits.lock))),
        "bounds": _given(limits.bounds),
        "tolerance": tolerance,
        "more_draws": more_draws,
        "max_changes": most,
        "budget": budget,
        "second": second.name,
        "second_digest": digest_of(second.agent, setup),
    }
    if restrain:
        arguments["restrain"] = True
    if limits.unlock:
        arguments["unlock"] = _given(sorted(listed(limits.unlock)))
    with (
        venue.opened(Command("tune", arguments, {"content": setup}), run) as engine,
        status_bar(venue.progress) as show,
    ):
        wider = levers_for(setup, limits.lock, limits.bounds, limits.unlock, restrain, LONG_REACH)
        more = max((_usual_numbers(setup) + unlocked) // 4 - most, 0) if limits.max_changes is None else 0
        tuner = Tuner(
            run,
            engine,
            goals,
            levers,
            tolerance,
            more_draws,
            most,
            budget,
            show,
            restrain=restrain,
            wider=wider,
            more_changes=more,
            persist=limits.budget is None,
        )
        patch = tuner.search()
        after, fresh = setup.with_numbers(patch), replace(run, seed=fresh_seed(run.seed, "confirmation"))

        def confirmed(name: str, run: Run, games: int) -> Paired:
            def report(done: int, wanted: int) -> None:
                show(done / wanted, f"Confirming with {run.lineup.names[0]}: {done:,} of {wanted:,} games")

            piece = engine.run(name, versions_job(setup, after, run), games, report, rows=name == "games")
            return Paired(piece.sums, setup.seats)

        games, lineup = run.games or usual, replaced(run.lineup, seconded, second)
        own = confirmed("games", fresh, games)
        fewer = min(usual_games(metrics, lineup), -(-games // 10))
        other = confirmed("second", replace(fresh, lineup=lineup), fewer)
        changes = [(*n[:3], patch[n[:2]]) for n in levers if n[:2] in patch]
        frames = {
            "changes": pd.DataFrame(changes, columns=["name", "field", "old", "new"]),
            "goals": _goal_frame(goals, own, tolerance),
            "second_opinion": _goal_frame(goals, other, tolerance),
            "draws": pd.DataFrame(own.columns(own.after.DRAWS, own.after.DRAWS)),
        }
        if any(steps := [setup.instruction(n, patch[n[:2]]) for n in levers if n[:2] in patch]):
            frames["changes"]["at_the_table"] = steps
        if any(facet.options for facet in metrics.facets):
            frames["choices"] = _choices(engine, fresh, after, -(-games // 10), show)
        notes = ["No number that bears on the target may move."] * (not tuner.played)
        sheet, free = _own_sheet(after, notes), {lever.item for lever in levers}
        locked = {number.item for number in setup.numbers()} - free
        if stuck := [name for name in frames["goals"].query("not met")["name"] if name in locked]:
            notes.insert(0, f"These miss their targets, but are locked: {', '.join(stuck)}.")
        experts = run.lineup.members if run.lineup.experts else 0
        about = after, run.lineup.names, games, run.seed, frames, (*run.notes, *notes)
        result = Tuning(
            *about, setup, tolerance, more_draws, tuner.played, second.name, fewer, unlocked, experts, sheet
        )
        engine.finish(result.files)
    return result
