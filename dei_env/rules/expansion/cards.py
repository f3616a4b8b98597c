"""Deeds with cards and tokens: borrowing, trading, choosing a Leader and revealing Advantages."""

from dei_env.constants import NONE, SLOTS, Market, Pick, Resource, Task
from dei_env.events import EventKind
from dei_env.rules.abilities import earned_advantages, grant, reveal_advantages
from dei_env.rules.board.regions import leader_regions
from dei_env.rules.markets import colour_of, free_places, on_show, take_card
from dei_env.rules.playing import give_up, moment_of, place_of, program_of, push_card
from dei_env.rules.resources import pay
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import Primitive
from game_core.events import Log, report
from game_core.jit import lowest, members, rule


@rule
def sponsorable(state: State, content: Content, seat: int) -> int:
    """The slots without an Energy Cell, in the Markets of the Outposts that a seat controls at its Leader."""
    player, slots = state.players[seat], 0
    for slot in range(state.market_count * SLOTS if player.resources[Resource.ENERGY] else 0):
        if slot // SLOTS != Market.BLACK and on_show(state, slot):
            outposts = state.board.outposts[colour_of(slot // SLOTS)]
            slots |= int(outposts & player.majority & leader_regions(player) != 0) << slot
    return slots & ~state.sponsored


@rule
def card_answers(state: State, content: Content, frame: Frame) -> int:
    primitive, seat, card = frame.primitive, frame.seat, frame.card
    player, found = state.players[seat], 0
    faction = content.factions[player.faction]
    if primitive == Primitive.SPONSOR:
        found = sponsorable(state, content, seat)
    elif primitive == Primitive.REVEAL:
        found = earned_advantages(state, content, seat) != 0
    elif primitive == Primitive.CHOOSE_LEADER:
        for leader in range(faction.leaders.length):
            barred = content.advantages[faction.leaders.first + leader].barred & state.modules
            found |= int(not barred) << Pick.OPTION + leader
    elif primitive == Primitive.UPGRADE and frame.task == Task.CARD:
        for place in members(player.hand | player.face_up | player.face_down):
            found |= int(0 <= player.cards[place] - faction.cards.first < faction.cards.length) << place
    elif primitive in (Primitive.UPGRADE, Primitive.TAKE_SPARE):
        found = player.spares << Pick.OPTION if primitive == Primitive.UPGRADE or free_places(player) else 0
    elif card != NONE and primitive in (Primitive.REMOVE_CARD, Primitive.RECYCLE_CARD):
        found = place_of(player, card) != NONE
    elif card != NONE:
        found = primitive == Primitive.USE_CARD or content.cards[card].moment != NONE
    return found


@rule
def take_spare(state: State, content: Content, log: Log, frame: Frame) -> None:
    """An upgraded card lies where the one that it replaces did."""
    seat, spare = frame.seat, frame.what - Pick.OPTION
    player = state.players[seat]
    card = content.factions[player.faction].spares.first + spare
    player.spares ^= 1 << spare
    if frame.primitive == Primitive.TAKE_SPARE:
        take_card(state, content, log, seat, card, lowest(free_places(player)))
    else:
        hand, face_up, face_down = player.hand, player.face_up, player.face_down
        give_up(state, content, log, seat, frame.card, False)
        take_card(state, content, log, seat, card, frame.card)
        player.hand, player.face_up, player.face_down = hand, face_up, face_down
    player.drone_cards += content.cards[card].drone != NONE


@rule
def handle_card(state: State, content: Content, log: Log, frame: Frame) -> None:
    primitive, seat, card = frame.primitive, frame.seat, frame.card
    player = state.players[seat]
    if primitive == Primitive.SPONSOR:
        card = state.market[frame.what]
        pay(state, log, seat, Resource.ENERGY)
        state.sponsored |= 1 << frame.what
    if primitive <= Primitive.SPONSOR:
        report(log, EventKind.BORROW, seat, content.cards[card].item)
        moment = primitive == Primitive.USE_MOMENT
        program = (
            moment_of(state, content, seat, card).program
            if moment
            else program_of(state, content, seat, card)
        )
        push_card(state, content, log, seat, card, program, frame.quiet)
    elif primitive <= Primitive.RECYCLE_CARD:
        give_up(state, content, log, seat, place_of(player, card), primitive == Primitive.RECYCLE_CARD)
    elif primitive <= Primitive.UPGRADE:
        take_spare(state, content, log, frame)
    elif primitive == Primitive.CHOOSE_LEADER:
        player.chosen_leader = content.factions[player.faction].leaders.first + frame.what - Pick.OPTION
        report(log, EventKind.LEADER, seat, content.advantages[player.chosen_leader].item)
        grant(state, content, seat, content.advantages[player.chosen_leader].abilities)
    else:
        reveal_advantages(state, content, log, seat)
