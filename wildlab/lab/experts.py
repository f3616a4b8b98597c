"""The lab's experts: by default they play, as a panel, and they adapt to each change that a trial makes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from game_core.content.files import as_path
from game_core.errors import InputError
from game_core.game import FilePath, Game, Setup
from wildlab.agents.expert import Expert
from wildlab.agents.expert.learning import Regimen
from wildlab.agents.lineup import Entrant
from wildlab.options import Options
from wildlab.runner.runs import Run
from wildlab.storage.chunks import RUN

PANEL = 3
BEGINNER = "heuristic"
TO_AN_ITEM = Regimen(0.008, rate=0.005, unedited=0.1)
TO_A_RULING = Regimen(0.03, rate=0.002)


def stored_command(out: FilePath | None) -> dict[str, Any]:
    """That of the run in this folder, if any. What is wrong with a folder is reported when it is opened."""
    with suppress(InputError):
        return {} if out is None else dict(RUN.read(as_path("out", out))["command"])
    return {}


def with_default_agents(game: Game, options: Options) -> Options:
    """A run that was begun when the heuristic was the default goes on with it."""
    if options.agents is not None:
        return options
    begun = set(str(stored_command(options.out).get("agents")).split(",")) == {BEGINNER}
    quick = game.expertise and game.expertise.default_in_lab
    return replace(options, agents="expert" if quick and not begun else BEGINNER)


def panel(expert: Expert, game: Game) -> Expert:
    """Experts that start from the same shipped weights have no spread to measure, so one of them plays."""
    return expert.changed(members=1 if game.expertise and game.expertise.shipped else PANEL)


def with_panel(run: Run) -> Run:
    return replace(run, lineup=run.lineup.with_experts(lambda expert: panel(expert, run.setup.game)))


def as_panel(entrant: Entrant, game: Game) -> Entrant:
    agent = entrant.agent
    return entrant._replace(agent=panel(agent, game)) if isinstance(agent, Expert) else entrant


def adapting(setup: Setup, course: Regimen) -> Callable[[Expert], Expert]:
    return lambda expert: expert.continuing(setup, course)
