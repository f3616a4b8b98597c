"""What a faction that pays tolls owes for using a rival's Construction."""

from dei_env.events import EventKind
from dei_env.rules.board.regions import credit, has
from dei_env.rules.resources import score
from dei_env.state import Content, State
from dei_env.vocabulary import Perk
from game_core.events import Log
from game_core.jit import rule

SUPPLIES_FOR_TOLL = 1


@rule
def pay_toll(state: State, log: Log, seat: int, owner: int) -> None:
    if has(state.players[seat].traits, Perk.PAYS_TOLLS) and owner != seat:
        score(state, log, EventKind.SCORE_TOLL, owner, SUPPLIES_FOR_TOLL)
        credit(state, log, seat, Perk.PAYS_TOLLS)


@rule
def pay_for_link(state: State, content: Content, log: Log, seat: int, source: int, to: int) -> None:
    for owner in range(content.seats):
        if has(state.board.joined_by[owner, source], to):
            pay_toll(state, log, seat, owner)
