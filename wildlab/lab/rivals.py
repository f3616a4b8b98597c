"""Other agents in the seats of a run: a stronger one, or a second opinion."""

from collections.abc import Collection

from game_core.batch.turns import notes_on
from game_core.errors import InputError
from game_core.game import Setup
from game_core.metrics import Metrics
from game_core.players import Player, automa_of, player_of
from wildlab.agents.lineup import Agents, Entrant, Lineup, entrants
from wildlab.agents.policy.agent import SHIPPED
from wildlab.agents.search import Search
from wildlab.lab.experts import as_panel
from wildlab.runner.lockstep import searches
from wildlab.runner.runs import Run

SEARCH = "mcts:10"
_SLOWER_IN_PYTHON, _SLOWER_WITH_SEARCH = 10, 4


def choosers(setup: Setup) -> list[int]:
    """The players that are no Automas."""
    return [player for player in range(setup.seats) if not (setup.automas and setup.automas[player])]


def one_agent(run: Run, name: str, agent: Agents) -> Entrant:
    found = entrants(run.setup.game, agent, run.threads)
    if len(found) != 1 or automa_of(found[0].agent):
        raise InputError(f"{name} must be one agent, and no Automa")
    notes_on(found[0].agent, run.setup)
    return as_panel(found[0], run.setup.game)


def usual_rivals(run: Run) -> list[Entrant]:
    """An expert with more search; or else the game's shipped policy, if any, and then a small search."""
    if experts := run.lineup.experts:
        deeper = experts[0].searching()
        return [Entrant(deeper.name, deeper)]
    names = ["ppo"] * (SHIPPED / run.setup.game.name).is_dir() + [SEARCH]
    return [one_agent(run, name, name) for name in names]


def replaced(lineup: Lineup, players: Collection[int], entrant: Entrant) -> Lineup:
    name, agent = entrant
    new = (name, player_of(agent), None) if isinstance(agent, str) else (name, Player.PYTHON, agent)
    old = zip(lineup.names, lineup.players, lineup.agents, strict=True)
    return Lineup(*zip(*(new if player in players else own for player, own in enumerate(old)), strict=True))


def usual_games(metrics: Metrics, lineup: Lineup) -> int:
    """About as many as these agents play in a few seconds."""
    if any(searches(lineup)):
        most = max(agent.simulations for agent in lineup.agents if isinstance(agent, Search))
        return max(metrics.searched_games * 10 // max(most, 10), 100)
    if lineup.experts and not lineup.in_python:
        return metrics.expert_games // (
            _SLOWER_WITH_SEARCH if any(own.search for own in lineup.experts) else 1
        )
    return metrics.games // (_SLOWER_IN_PYTHON if lineup.in_python else 1)
