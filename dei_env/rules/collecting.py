"""A Collect action, with all that the pack's perks add to one."""

from dei_env.constants import EXCHANGED, NONE, RESOURCES, Construction, Pick, Resource
from dei_env.events import EventKind
from dei_env.rules.board.regions import collect, credit, figures_in, has, pad_room, stock
from dei_env.rules.legal import subjugates
from dei_env.rules.reactions import respond
from dei_env.rules.resources import pay, receive, score
from dei_env.rules.stack import push_deed
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import Perk, Primitive, Style, Trigger
from game_core.events import Log
from game_core.jit import rule


@rule
def clear_out(state: State, log: Log, seat: int, region: int) -> None:
    """Take all of a Region's Resources. If the pad cannot hold them, the seat chooses which."""
    if pad_room(state.players[seat]) < stock(state.board, region):
        push_deed(state, seat, Primitive.TAKE, 1 << region).times = pad_room(state.players[seat])
        return
    for resource in range(RESOURCES):
        for _ in range(state.board.resources[region, resource]):
            collect(state, log, seat, region, resource)


@rule
def perform_collect(state: State, content: Content, log: Log, frame: Frame, choice: int) -> None:
    """The frame is off the stack. Its `whose` is the rival from whose pad the Resource comes, if any."""
    seat, region, what = frame.seat, frame.here, choice - Pick.RESOURCE
    player = state.players[seat]
    if choice >= Pick.FROM_SUPPLY:
        what = Resource.TECHNOLOGY if choice == Pick.FROM_SUPPLY else EXCHANGED
        receive(state, log, seat, min(what, Resource.ENERGY), 1)
    elif frame.whose != NONE:
        pay(state, log, frame.whose, what & 1)
        receive(state, log, seat, min(what, Resource.ENERGY), 1)
    else:
        collect(state, log, seat, region, what)
    if subjugates(player):
        receive(state, log, seat, min(what, Resource.ENERGY), 1)
        credit(state, log, seat, Perk.SUBJUGATES)
    rest = 0
    if choice < Pick.FROM_SUPPLY and figures_in(
        state, player.figures & content.bearers[Perk.COLLECTS_ALL], region
    ):
        rest = min(stock(state.board, region), pad_room(player))
        credit(state, log, seat, Perk.COLLECTS_ALL)
    state.collected = 1 + rest
    if frame.style & Style.PAID and has(state.board.constructions[seat, Construction.REFUGE], region):
        score(state, log, EventKind.SCORE_EFFECT, seat, state.collected)
    chooses = rest < stock(state.board, region)
    if rest and not chooses:
        clear_out(state, log, seat, region)
    respond(state, content, log, frame, Trigger.AFTER_COLLECT, region, 0, NONE)
    if rest and chooses:
        clear_out(state, log, seat, region)
