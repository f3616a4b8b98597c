"""What the expert reads of a position, but for the Regions: the time, the pads, the cards and the Missions.

It reads what its seat may know: of a rival's Candy Boosts only their number, and no face-down token.
"""

import numpy as np

from dei_env.constants import (
    BOOSTS,
    COLOURS,
    MAX_COLOURS,
    MAX_SUPPLIES,
    MISSIONS_A_ROUND,
    NONE,
    NOWHERE,
    OUTPOSTS_FOR_ADVANTAGE,
    PHASES,
    ROUNDS,
    WALLS,
    Automa,
    Construction,
    Lodged,
    Module,
    Resource,
    Role,
    Target,
)
from dei_env.expert import layout
from dei_env.rules.board.regions import controlled, has, in_play, symbols_at
from dei_env.rules.expansion.retribution import penalties_held
from dei_env.rules.markets import buyable, printed_supplies
from dei_env.rules.measures import controls_citadel, measure, scrappers_placed
from dei_env.rules.resources import amount_of, total_of
from dei_env.rules.scoring import (
    SUPPLIES_FOR_SACRIFICES,
    known_order,
    mission_supplies,
    open_missions,
    score_if_ended,
)
from dei_env.state import Content, Effect, State
from dei_env.vocabulary import FIRST_DEED, MEASURES, Measure, Perk, Primitive, Style
from game_core.expert.deep_set import Description, note
from game_core.jit import Floats, Record, Table, clear, count, field, inline_rule, members, rule, scratch

_GAINS = 3 * 4 + 6


class View(Record):
    """A position as one seat sees it."""

    seat: int = field(np.int64)
    rival: int = field(np.int64)  # The one who is furthest ahead.
    rival_side: int = field(np.int64)
    lead: float = field(np.float64)  # Over the rivals' mean, were the game to end now.
    # For each Outpost of a colour, what the next Mission may pay the seat, and what the rival would get.
    wanted: Table[Floats] = field(np.float32, 2, MAX_COLOURS)


class Counts(Record):
    of: Floats = field(np.float32, 2 * MEASURES)


@inline_rule
def effect_kind_of(effect: Effect) -> int:
    if effect.primitive <= Primitive.COLLECT:
        return 4 * effect.primitive + (effect.style & Style.COLOUR)
    if effect.primitive >= Primitive.GAIN_SUPPLIES:
        return _GAINS + (effect.primitive > Primitive.GAIN_SUPPLIES)
    return 12 + min(effect.primitive - Primitive.BUILD, 4) + (effect.primitive >= FIRST_DEED)


@rule
def note_cards(state: State, content: Content, inputs: Description, seat: int, rows: int) -> None:
    """Those left for this round, and those that the next will begin with."""
    player, counts = state.players[seat], scratch(Counts)
    kinds, sizes = layout.EFFECT_KINDS, 2 * layout.EFFECT_KINDS
    for index in range(sizes + 2 * layout.CARD_SIZES):
        counts.of[index] = 0
    kept = player.hand | player.face_up | player.face_down * has(player.traits, Perk.CAPTURES)
    plays_left = state.phase < PHASES - 1 or not has_played(state, seat)
    later = 0.25 * (ROUNDS - 1 - state.round) / 2
    for place in members(kept):
        card = content.cards[player.cards[place]]
        program, now, size = (
            content.programs[card.program],
            0.25 * (has(player.hand, place) and plays_left),
            0,
        )
        for index in range(program.length):
            effect = program.effects[index]
            kind, times = effect_kind_of(effect), 1
            if effect.primitive >= Primitive.GAIN_SUPPLIES:
                times = amount_of(state, content, seat, effect, NOWHERE)
            counts.of[kind] += now * times
            counts.of[kinds + kind] += later * times
            size += 1 + (effect.primitive in (Primitive.ACTIVATE, Primitive.OPERATE))
        size = min(size + (card.moment != NONE) + card.abilities.length, layout.CARD_SIZES - 1)
        counts.of[sizes + size] += now
        counts.of[sizes + layout.CARD_SIZES + size] += later
    for index in range(sizes + 2 * layout.CARD_SIZES):
        note(inputs, rows + layout.EFFECT_IN_HAND + index, counts.of[index])


@inline_rule
def has_played(state: State, seat: int) -> bool:
    """Whether the seat's turn in this phase has begun."""
    played = False
    for turn in range(state.turn + 1):
        played |= state.priority[turn] == seat
    return played


@inline_rule
def want(view: View, side: int, what: int, rate: float) -> None:
    for colour in range(MAX_COLOURS):
        own = Measure.RED_OUTPOST + colour if colour < COLOURS else Measure.YELLOW_OUTPOST + colour - COLOURS
        if what in (own, Measure.OUTPOST):
            view.wanted[side][colour] = max(view.wanted[side][colour], rate)


@rule
def note_missions(
    state: State, content: Content, view: View, inputs: Description, seat: int, rows: int
) -> None:
    """What the best open Missions would pay now, and what all of them count."""
    player, side = state.players[seat], int(seat != view.seat)
    scored = state.phase == PHASES - 1 and has_played(state, seat)
    due, best, second, later = state.round + scored, 0.0, 0.0, 0.0
    if due == ROUNDS:
        return
    own_missions = has(player.traits, Perk.OWN_MISSIONS)
    for number in members(player.goals if own_missions else open_missions(state, seat)):
        if own_missions:
            goal = content.goals[content.factions[player.faction].goals.first + number]
            what, rate, soon = goal.measure, goal.rate, True
            here = state.figure[goal.figure] if goal.figure != NONE else player.leader
            pays = rate * measure(state, content, seat, what, here)
        else:
            mission, column = content.missions[state.missions[number]], number // MISSIONS_A_ROUND
            what, rate, soon = mission.measure, mission.rate[int(column < due)], column <= due
            order = known_order(state, view.seat, number)
            pays = float(mission_supplies(state, content, seat, number, column < due, order))
        second, best = max(second, min(best, pays)), max(best, pays)
        later = max(later, pays * (not soon))
        if not side:
            note(inputs, rows + (layout.WANTED_NOW if soon else layout.WANTED_LATER) + what, rate / 3)
        want(view, side, what, rate / 3 if soon else rate / 9)
    phase = 0 if scored else state.phase + (state.phase < PHASES - 1 and has_played(state, seat))
    note(inputs, rows + layout.MISSION_NOW + 2 * phase, best / 5)
    note(inputs, rows + layout.MISSION_NOW + 2 * phase + 1, second / 5)
    note(inputs, rows + layout.MISSION_LATER, later / 5)
    if not own_missions:
        note(inputs, rows + layout.COLUMNS_USED + player.columns_used)


@rule
def note_powers(state: State, content: Content, inputs: Description, seat: int, rows: int) -> None:
    player = state.players[seat]
    for perk in members(player.traits):
        note(inputs, rows + layout.PERK + perk, 0.5)
    for index in range(player.ability_count):
        if player.abilities[index] != NONE:
            ability = content.abilities[player.abilities[index]]
            primitive = content.programs[ability.program].effects[0].primitive
            kind = min(primitive, 3) if primitive < FIRST_DEED else 4 + primitive % 3
            kind = layout.ABILITY_KINDS - 1 if primitive >= Primitive.GAIN_SUPPLIES else kind
            note(inputs, rows + layout.ABILITY + ability.trigger * layout.ABILITY_KINDS + kind, 0.5)
    for role in range(Role.COMPANION + 1 if player.figures else 0):
        note(inputs, rows + layout.FIGURES + role, count(player.figures & content.roles[role]) / 2)
    if has(player.traits, Perk.SIGNALS):
        note(inputs, rows + layout.SIGNALS_LEFT, symbols_at(player, Lodged.SUPPLY) / 12)
        note(inputs, rows + layout.SIGNALS_LEFT + 1, symbols_at(player, Lodged.CLOAK) / 3)
    for place in members(penalties_held(player)):
        note(inputs, rows + layout.PENALTY, content.penalties[player.penalties[place]].rank / 3)


@rule
def note_automa(
    state: State, content: Content, view: View, inputs: Description, seat: int, rows: int
) -> None:
    """What its deck orders, and what its mission step would bring it now."""
    player, counts, stake = state.players[seat], scratch(Counts), 0
    deck = content.automas[player.automa]
    for index in range(layout.AUTOMA_STAKE - layout.AUTOMA_ORDER):
        counts.of[index] = 0
    for number in range(deck.length):
        card = deck.cards[number]
        for index in range(card.length):
            target = card.target[index]
            counts.of[3 * card.order[index] + (target > Target.GREEN) + (target > Target.ENERGY)] += 1
    for index in range(layout.AUTOMA_STAKE - layout.AUTOMA_ORDER):
        note(inputs, rows + layout.AUTOMA_ORDER + index, counts.of[index] / deck.length)
    for colour in range(MAX_COLOURS):
        held, taken = controlled(state, seat, colour), min(player.sacrificed[colour], 3)
        if player.automa == Automa.FAUNS:
            stake += SUPPLIES_FOR_SACRIFICES[min(taken + held, 3)] - SUPPLIES_FOR_SACRIFICES[taken]
            view.wanted[1][colour] = (
                SUPPLIES_FOR_SACRIFICES[min(taken + 1, 3)] - SUPPLIES_FOR_SACRIFICES[taken]
            ) / 10
        elif colour < COLOURS:
            stake += held * state.need[colour]
            view.wanted[1][colour] = state.need[colour] / 3
    note(inputs, rows + layout.AUTOMA_STAKE + 2 * state.phase + has_played(state, seat), stake / 5)


@rule
def note_side(state: State, content: Content, view: View, inputs: Description, seat: int, side: int) -> None:
    player, rows = state.players[seat], layout.SIDE + layout.SIDE_ROWS * side
    note(inputs, rows + layout.TECHNOLOGY + min(player.resources[Resource.TECHNOLOGY], layout.PAD_SIZES - 1))
    note(inputs, rows + layout.ENERGY + min(player.resources[Resource.ENERGY], layout.PAD_SIZES - 1))
    note(inputs, rows + layout.SCRAPPERS_OUT + scrappers_placed(player))
    for construction in range(Construction.BRIDGE + 1):
        note(inputs, rows + layout.BUILT + construction, player.built[construction] / 2)
    best = total = 0
    for slot in members(buyable(state, content, seat)):
        supplies = printed_supplies(player, content.cards[state.market[slot]])
        best, total = max(best, supplies), total + 1
    note(inputs, rows + layout.ON_SALE, best / 4)
    note(inputs, rows + layout.ON_SALE + 1, total / 4)
    note(inputs, rows + layout.OUTPOSTS + state.round, measure(state, content, seat, Measure.OUTPOST) / 3)
    if in_play(state, Module.CITADEL):
        note(inputs, rows + layout.CITADEL + count(player.majority & content.wall_regions))
        note(inputs, rows + layout.CITADEL + WALLS + 1, 1.0 * controls_citadel(state, content, seat))
    if player.automa != NONE:
        note_automa(state, content, view, inputs, seat, rows)
        return
    for face in range(BOOSTS if not side else 0):
        note(inputs, rows + layout.BOOSTS_HELD + face, player.boosts[face] / 2)
    note(inputs, rows + layout.BOOSTS_HELD + BOOSTS, total_of(player.boosts) / 2)
    pairs = 0
    for colour in members(~player.revealed & (1 << MAX_COLOURS) - 1):
        pairs += controlled(state, seat, colour) >= OUTPOSTS_FOR_ADVANTAGE
    note(inputs, rows + layout.PAIRS + 2 * state.phase + (state.round == ROUNDS - 1), 1.0 * pairs)
    note_missions(state, content, view, inputs, seat, rows)
    note_cards(state, content, inputs, seat, rows)
    note_powers(state, content, inputs, seat, rows)


@rule
def size_up_rivals(state: State, content: Content, view: View) -> None:
    best, total = -MAX_SUPPLIES, 0
    for seat in range(content.seats):
        if seat != view.seat:
            supplies = score_if_ended(state, content, seat)
            total += supplies
            if supplies > best:
                best, view.rival = supplies, seat
    view.lead = score_if_ended(state, content, view.seat) - total / (content.seats - 1)
    view.rival_side = 2 + state.players[view.rival].automa


@rule
def read_table(state: State, content: Content, seat: int, view: View, inputs: Description) -> None:
    """The seat has just had its turn."""
    view.seat = seat
    clear(view.wanted)
    size_up_rivals(state, content, view)
    player, rival = state.players[seat], state.players[view.rival]
    note(inputs, layout.TIME + state.round * PHASES + state.phase)
    note(inputs, layout.WAITING + 2 * state.phase + has_played(state, view.rival))
    note(inputs, layout.RIVALS + content.seats - 1)
    note(inputs, layout.RIVAL + view.rival_side * ROUNDS + state.round)
    for module in members(state.modules):
        note(inputs, layout.MODULE + module, 0.5)
    if state.weather != NONE:
        note(inputs, layout.WEATHER + state.weather * PHASES + state.phase)
    if state.forecast != NONE:
        note(inputs, layout.FORECAST + state.forecast)
    if rival.automa != NONE:
        note(inputs, layout.SETTING, 1.0 * content.mission_in_turn)
        note(inputs, layout.SETTING + 1, 1.0 * (not content.fauns_enlist_at_lairs))
    if player.supplies != rival.supplies and state.round < ROUNDS - 1:  # It will set the Priority.
        note(inputs, layout.LEAD + (player.supplies > rival.supplies), (1 + state.phase) / PHASES)
    note_side(state, content, view, inputs, seat, 0)
    note_side(state, content, view, inputs, view.rival, view.rival_side)
