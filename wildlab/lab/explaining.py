"""`explain`: one card's page, without the rest of a balance."""

from dataclasses import replace

from game_core.errors import index_of
from game_core.game import Game, Setup, game_of
from wildlab.lab.balancing import TOLERANCE, checked_tolerance
from wildlab.lab.cards.page import CardPage, Examined, require_pages
from wildlab.lab.examination import Examination
from wildlab.lab.experts import with_default_agents
from wildlab.lab.rivals import usual_games
from wildlab.options import Options, verb
from wildlab.progress import status_bar
from wildlab.runner.runs import Venue, prepared
from wildlab.storage.writer import Command

_FEWER = 5  # Times fewer games than the survey of `balance`.
_SKIPPED = ("restrictions", "luck", "stronger")


@verb
def explain(
    game: str | Game | Setup, card: str, *, options: Options, tolerance: float | str = TOLERANCE
) -> CardPage:
    """Why a card is off, and the smallest changes that level it. One expert plays."""
    run, limit = prepared(game, with_default_agents(game_of(game), options)), checked_tolerance(tolerance)
    require_pages(run.setup)
    names = [item.name for item in run.setup.items]
    item, venue = index_of("card", card, names), Venue.of(options)
    options.announce(run.notes)
    run = replace(run, games=run.games or max(usual_games(run.setup.metrics(), run.lineup) // _FEWER, 100))
    command = Command(
        "explain", run.described(0) | {"card": names[item], "tolerance": limit}, {"content": run.setup}
    )
    with venue.opened(command, run) as engine, status_bar(venue.progress) as show:
        done = Examination(run, engine, show, limit, _SKIPPED, None, None, focus=item)
        whole = Examined(run.setup, run.lineup.names, done.survey.games, run.seed, done.frames, run.notes)
        result = CardPage.of(whole, names[item], limit)
        engine.finish(result.files)
    return result
