"""Objectives, and the party's points."""

from fateforge_env.constants import OBJECTIVES, POINTS, Origin
from fateforge_env.events import EventKind
from fateforge_env.rules.rulings import Rule
from fateforge_env.state import Content, State, scene_of
from game_core.contract import Outcome
from game_core.events import NOTHING, Log, report, used
from game_core.jit import inline_rule, rule

SCORES = {
    EventKind.SCORE_DAMAGE: "damage dealt",
    EventKind.SCORE_OBJECTIVES: "objectives",
    EventKind.SCORE_ESCAPES: "escapes",
    EventKind.SCORE_VICTORIES: "scenes won",
}


@inline_rule
def lacking(state: State, content: Content, objective: int) -> int:
    return max(scene_of(state, content).needs[content.seats, objective] - state.progress[objective], 0)


@rule
def objectives_met(state: State, content: Content) -> bool:
    for objective in range(OBJECTIVES):
        if lacking(state, content, objective):
            return False
    return True


@rule
def steps_made(state: State, content: Content) -> int:
    """Towards this scene's objectives."""
    steps = 0
    for objective in range(OBJECTIVES):
        steps += min(scene_of(state, content).needs[content.seats, objective], state.progress[objective])
    return steps


@rule
def report_points(state: State, content: Content, log: Log) -> None:
    used(log, Rule.POINTS)
    for seat in range(content.seats):
        for origin in range(len(POINTS)):
            if state.tally[origin]:
                report(
                    log, EventKind.SCORE_DAMAGE + origin, seat, NOTHING, POINTS[origin] * state.tally[origin]
                )


@rule
def outcome(state: State, content: Content, result: Outcome) -> None:
    """A scene's steps join the tally when it ends."""
    points = 0 if state.finished else POINTS[Origin.OBJECTIVES] * steps_made(state, content)
    for origin in range(len(POINTS)):
        points += POINTS[origin] * state.tally[origin]
    for seat in range(content.seats):
        result.points[seat], result.share[seat] = points, state.won
