"""What the heuristic expects from each way of doing a deed."""

from dei_env.constants import MISSIONS_LAID, Group, Lodged, Pick, Resource
from dei_env.heuristic import weights
from dei_env.heuristic.evaluate import Outlook, spot_at, threatened
from dei_env.heuristic.gains import (
    HOPELESS,
    card_value,
    counted_gain,
    enlist_gain,
    resource_gain,
    strength_gain,
)
from dei_env.heuristic.landing_gains import drone_gain, sequel_gain
from dei_env.heuristic.move_gains import party_gain
from dei_env.rules.abilities import point_at_bearer
from dei_env.rules.board.links import around
from dei_env.rules.board.places import scope_of
from dei_env.rules.board.regions import all_outposts, all_regions, has, pad_room, stock, stocked, symbols_of
from dei_env.rules.expansion.displacing import SUPPLIES_FOR_LOOT, fugitives, group_of, party_of
from dei_env.rules.expansion.missions import IN_HAND, goal_named
from dei_env.rules.expansion.retribution import penalty_named
from dei_env.rules.expansion.signals import hacked_card, signal_at
from dei_env.rules.expansion.walking import Walk, next_way, set_out
from dei_env.rules.scoring import mission_supplies
from dei_env.rules.stack import YES, blank
from dei_env.state import Content, Frame, Goal, Pile, State
from dei_env.vocabulary import LASTING, Measure, Perk, Primitive
from game_core.jit import count, lowest, members, rule, scratch

SLIGHT = 0.1  # Enough to prefer a deed to leaving it.


@rule
def change_gain(
    state: State, content: Content, outlook: Outlook, whose: int, region: int, change: int
) -> float:
    """Of a change to any seat's strength. A rival's loss is like one's own gain, or frees Outposts."""
    if whose == outlook.seat:
        return strength_gain(state, outlook, region, change)
    spot, strongest = spot_at(state, outlook, region), 0
    for rival in range(content.seats):
        if rival != outlook.seat:
            strongest = max(strongest, state.players[rival].strength[region] + change * (rival == whose))
    if state.players[outlook.seat].strength[region]:
        lost = state.players[outlook.seat].strength[region] - (strongest - spot.rival) <= 0
        return (
            -spot.worth
            if lost and has(state.players[outlook.seat].majority, region)
            else strength_gain(state, outlook, region, spot.rival - strongest)
        )
    freed = int(spot.rival > 0) - int(strongest > 0)
    return weights.RIVALS_OUTPOST * freed * weights.OUTPOST * 3 * has(all_outposts(state.board), region)


@rule
def displacing_gain(state: State, content: Content, outlook: Outlook, frame: Frame) -> float:
    primitive, seat, here, to = frame.primitive, outlook.seat, frame.here, frame.to
    gain = 0.0
    if primitive == Primitive.FLEE:
        group, party = fugitives(state, content, frame)
        return party_gain(state, content, outlook, here, to, group, party)
    if primitive == Primitive.BANISH:
        return (
            change_gain(state, content, outlook, frame.whose, here, -1)
            - SLIGHT * state.players[frame.whose].supplies / 10
        )
    if primitive != Primitive.HOWL and frame.whose == seat:
        if here != to:
            gain = party_gain(state, content, outlook, here, to, group_of(frame.unit), party_of(frame.unit))
        return gain + SUPPLIES_FOR_LOOT * (primitive == Primitive.LOOT)
    for rival in range(content.seats):
        if rival == frame.whose or (
            primitive == Primitive.HOWL and rival != seat and has(state.players[rival].present, here)
        ):
            gain += change_gain(state, content, outlook, rival, here, -1) + change_gain(
                state, content, outlook, rival, to, 1
            )
    unpaid = primitive == Primitive.CONTROL_MOVE and not state.players[frame.whose].compensated
    return gain - weights.USUAL_BOOST / 2 * unpaid


@rule
def signal_gain(state: State, content: Content, outlook: Outlook, frame: Frame) -> float:
    primitive, player, wanted = frame.primitive, state.players[outlook.seat], outlook.wanted
    taken = primitive in (Primitive.SHIFT_SIGNAL, Primitive.FRIGHTEN)
    symbols = frame.what - Pick.OPTION if taken else symbols_of(signal_at(player, Lodged.SUPPLY))
    if primitive == Primitive.SIGNAL:
        return weights.SIGNAL + wanted[Measure.SIGNAL] + strength_gain(state, outlook, frame.to, symbols)
    if primitive == Primitive.SHIFT_SIGNAL:
        return strength_gain(state, outlook, frame.here, -symbols) + strength_gain(
            state, outlook, frame.to, symbols
        )
    if primitive == Primitive.HACK:
        drone = content.cards[hacked_card(state, content, frame)].drone
        return (
            wanted[Measure.DRONE_SIGNAL]
            + max(drone_gain(state, content, outlook, drone), 0.0)
            - weights.SIGNAL
        )
    here = state.figure[frame.figure] if primitive == Primitive.CLOAK else lowest(frame.scope)
    if primitive == Primitive.CLOAK:
        return (
            weights.SIGNAL
            + symbols * wanted[Measure.CLOAKED_SYMBOL]
            + strength_gain(state, outlook, here, symbols)
        )
    fleeing = spot_at(state, outlook, here).rival * has(outlook.rivals, here)
    return (
        strength_gain(state, outlook, here, fleeing - symbols)
        - symbols * wanted[Measure.CLOAKED_SYMBOL]
        - SLIGHT
    )


@rule
def entry_gain(state: State, outlook: Outlook, region: int) -> float:
    """Enter near Outposts and Resources, and away from rivals."""
    near = around(state.board, 1 << region)
    wider = around(state.board, near & state.board.ground) | near
    worth = 1.0 * count(near & outlook.targets) + 0.5 * count(wider & outlook.targets)
    return worth + 0.1 * count(near & stocked(state.board)) - 3.0 * has(outlook.rivals, region)


@rule
def skills_value(content: Content, abilities: Pile) -> float:
    """By the best effect that any of them gives."""
    best = 0.0
    for number in range(abilities.first, abilities.first + abilities.length):
        ability = content.abilities[number]
        for index in range(content.programs[ability.program].length):
            best = max(best, content.programs[ability.program].effects[index].usual)
        best = max(best, 1.0 * (ability.trigger == LASTING))
    return best


@rule
def sequel_of(content: Content, source: Frame) -> int:
    """The effects of a frame that wait for an earlier one."""
    effects = 0
    for index in members(source.left):
        effects |= int(content.programs[source.program].effects[index].needs != 0) << index
    return effects


@rule
def figure_gain(state: State, content: Content, outlook: Outlook, source: Frame, frame: Frame) -> float:
    primitive, figure, to = frame.primitive, frame.figure, frame.to
    player = state.players[outlook.seat]
    if primitive == Primitive.ASCEND:
        skills = content.figures[frame.unit - Group.FIGURE].powers.abilities
        return (
            10 * skills_value(content, skills)
            + entry_gain(state, outlook, to)
            + strength_gain(state, outlook, to, 1)
        )
    if primitive == Primitive.HIRE:
        return weights.HIRE + content.figures[frame.unit - Group.FIGURE].supplies if frame.unit else 0.0
    if primitive in (Primitive.FETCH_DRONE, Primitive.DISMISS_DRONE):
        bonus = player.perks[Perk.DRONE_STRENGTH]
        gain = strength_gain(state, outlook, to, bonus) + strength_gain(
            state, outlook, state.drone[frame.unit - Group.DRONE], -bonus
        )
        return SLIGHT + gain
    if primitive == Primitive.DEPLOY:
        return weights.FIGURE + strength_gain(state, outlook, to, content.figures[figure].strength - 1)
    origin = state.figure[figure]
    if primitive == Primitive.RALLY:
        return SLIGHT + weights.PASSING * strength_gain(state, outlook, origin, frame.amount)
    gain = party_gain(state, content, outlook, origin, to, 0, 1 << figure) if to != origin else 0.0
    if primitive == Primitive.OPERATE:
        gain += SLIGHT + sequel_gain(state, content, outlook, content.figures[figure].program, -1, to, origin)
        gain += sequel_gain(state, content, outlook, source.program, sequel_of(content, source), to, origin)
    return gain


@rule
def site_deed_gain(state: State, content: Content, outlook: Outlook, source: Frame, frame: Frame) -> float:
    primitive, to = frame.primitive, frame.to
    if primitive == Primitive.CHOOSE:
        return sequel_gain(
            state, content, outlook, source.program, sequel_of(content, source), to, source.origin
        )
    if primitive == Primitive.PLACE:
        return enlist_gain(state, outlook, to)
    if primitive == Primitive.LOSE_SCRAPPER:
        return strength_gain(state, outlook, to, -1) - outlook.unit - SLIGHT
    if primitive == Primitive.SHIELD:
        return 1.0 * has(YES, frame.what)
    if primitive == Primitive.BARRACKS:
        apart = not around(state.board, 1 << to) & state.players[outlook.seat].present
        return entry_gain(state, outlook, to) + apart
    if primitive == Primitive.GROW:
        # The Outpost to give up is the one most at risk. A Lair is worth more where there is none.
        lead = state.players[outlook.seat].strength[frame.here] - spot_at(state, outlook, frame.here).rival
        return (
            1.0
            + threatened(state.board, outlook, frame.here) / lead
            - has(state.players[outlook.seat].lairs, frame.here)
        )
    if primitive == Primitive.RAZE:
        return 1.0 - weights.USUAL_BOOST / content.seats
    return weights.LAIR * outlook.time_left + SLIGHT if primitive == Primitive.LAIR else SLIGHT


@rule
def resource_deed_gain(state: State, content: Content, outlook: Outlook, frame: Frame) -> float:
    primitive, player = frame.primitive, state.players[outlook.seat]
    if primitive == Primitive.TAKE_ALL:
        return min(stock(state.board, frame.here), pad_room(player)) * outlook.resource[Resource.TECHNOLOGY]
    if primitive == Primitive.EXCHANGE:
        return outlook.resource[Resource.ENERGY] - outlook.resource[Resource.TECHNOLOGY]
    if primitive == Primitive.BRIBE:
        return weights.USUAL_BOOST - outlook.resource[Resource.TECHNOLOGY]
    if primitive == Primitive.PICK_BOOST:
        face = frame.what - lowest(YES)
        return (
            outlook.unit
            if face == Primitive.ENLIST
            else 1.0 * (face in (Primitive.MOVE, Primitive.COLLECT)) - (face < 0)
        )
    worth = resource_gain(outlook, frame.what - Pick.RESOURCE)
    if primitive == Primitive.OFFER:
        return stock(state.board, frame.here) - SLIGHT * worth
    unpaid = primitive == Primitive.CONTROL_COLLECT and not state.players[frame.whose].compensated
    return worth - weights.USUAL_BOOST / 2 * unpaid


@rule
def card_deed_gain(state: State, content: Content, outlook: Outlook, frame: Frame) -> float:
    primitive, player = frame.primitive, state.players[outlook.seat]
    faction = content.factions[player.faction]
    if primitive == Primitive.SPONSOR:
        return (
            card_value(state, content, outlook, state.market[frame.what])
            - 1.5 * outlook.resource[Resource.ENERGY]
        )
    if primitive == Primitive.CHOOSE_LEADER:
        return skills_value(
            content, content.advantages[faction.leaders.first + frame.what - Pick.OPTION].abilities
        )
    if primitive in (Primitive.TAKE_SPARE, Primitive.UPGRADE):
        lost = (
            card_value(state, content, outlook, player.cards[frame.card])
            if primitive == Primitive.UPGRADE
            else 0.0
        )
        return card_value(state, content, outlook, faction.spares.first + frame.what - Pick.OPTION) - lost
    return 1.0


@rule
def offerings(state: State, seat: int, number: int) -> int:
    """The Resources in the richest Regions under a seat's Majority."""
    regions, total = state.players[seat].majority, 0
    for _ in range(number):
        best = lowest(regions)
        for region in members(regions):
            best = region if stock(state.board, region) > stock(state.board, best) else best
        if regions:
            regions, total = regions ^ 1 << best, total + stock(state.board, best)
    return total


@rule
def goal_gain(state: State, content: Content, outlook: Outlook, goal: Goal) -> float:
    """The Supplies that a faction's mission would pay now."""
    frame, program = blank(scratch(Frame), outlook.seat), content.programs[goal.program]
    point_at_bearer(state, frame, goal.figure)
    regions, gain, offers = frame.scope, 0.0, 0
    for index in range(program.length):
        effect, best = program.effects[index], 0.0
        if effect.primitive == Primitive.CHOOSE:
            regions = scope_of(state, content, frame, effect.where) & all_regions(state.board)
        elif effect.primitive >= Primitive.GAIN_SUPPLIES:
            best = counted_gain(state, content, outlook, effect)
            for region in members(regions):
                best = max(best, counted_gain(state, content, outlook, effect, region))
        elif effect.primitive == Primitive.COPY_MISSION:
            for place in range(MISSIONS_LAID):
                best = max(best, mission_supplies(state, content, outlook.seat, place, False))
        gain, offers = gain + best, offers + (effect.primitive == Primitive.OFFER)
    return gain + offerings(state, outlook.seat, offers)


@rule
def mission_deed_gain(state: State, content: Content, outlook: Outlook, frame: Frame) -> float:
    """An increased reward goes where the seat expects most, and a reduced one where it expects least."""
    seat, place = outlook.seat, frame.what - Pick.MISSION
    if frame.primitive == Primitive.GOAL:
        goal = goal_named(state, content, frame)
        return goal_gain(state, content, outlook, goal) - goal.rate * min(outlook.rounds_ahead, 1.0) / 2
    if frame.primitive == Primitive.COPY_MISSION:
        return mission_supplies(state, content, seat, place, False)
    if frame.primitive == Primitive.ORDER:
        return 1.0
    mission = content.missions[state.missions[place]]
    unbuilt = Measure.REFUGE <= mission.measure <= Measure.CONSTRUCTION and has(
        state.players[seat].traits, Perk.NO_BUILDING
    )
    suited = mission.measure in (Measure.SUPREMACY, Measure.RESOURCE, Measure.TECHNOLOGY, Measure.ENERGY_CELL)
    return state.orders[IN_HAND] * mission.rate[0] * (suited - unbuilt + SLIGHT)


@rule
def retribution_gain(state: State, content: Content, outlook: Outlook, frame: Frame) -> float:
    player = state.players[outlook.seat]
    if frame.primitive == Primitive.DENOUNCE:
        return 1.0 * has(YES, frame.what)
    drawn = content.penalties[penalty_named(frame)].rank if frame.party else 0
    return content.penalties[player.penalties[frame.card]].rank + drawn


@rule
def deed_gain(state: State, content: Content, outlook: Outlook, source: Frame, frame: Frame) -> float:
    """`frame` has all its answers. `source` is the frame of the effects that the deed is among."""
    primitive = frame.primitive
    if primitive < Primitive.SIGNAL:
        return displacing_gain(state, content, outlook, frame)
    if primitive < Primitive.OPERATE:
        return signal_gain(state, content, outlook, frame)
    if primitive < Primitive.CHOOSE:
        return figure_gain(state, content, outlook, source, frame)
    if primitive < Primitive.TAKE:
        return site_deed_gain(state, content, outlook, source, frame)
    if primitive < Primitive.USE_CARD:
        return resource_deed_gain(state, content, outlook, frame)
    if primitive < Primitive.GOAL:
        return card_deed_gain(state, content, outlook, frame)
    if primitive < Primitive.ALARM:
        return mission_deed_gain(state, content, outlook, frame)
    return SLIGHT if primitive < Primitive.DENOUNCE else retribution_gain(state, content, outlook, frame)


@rule
def best_way(
    state: State, content: Content, outlook: Outlook, source: Frame, walk: Walk, enough: float
) -> float:
    best = HOPELESS
    set_out(state, content, walk)
    while best <= enough and next_way(state, content, walk):
        best = max(best, deed_gain(state, content, outlook, source, walk.frame))
    return best
