"""What the heuristic expects from the place where a Drone or a figure stops."""

import numpy as np

from dei_env.constants import Resource
from dei_env.heuristic import weights
from dei_env.heuristic.evaluate import Outlook, size_up
from dei_env.heuristic.gains import (
    HOPELESS,
    collect_gain,
    counted_gain,
    enlist_gain,
    strength_gain,
    usual_gain,
    victim_gain,
)
from dei_env.heuristic.move_gains import odd_route_gain
from dei_env.rules.board.places import scope_of
from dei_env.rules.board.regions import has, pad_room, rival_strength, seat_after, stock, stocked, supremacy
from dei_env.rules.board.routes import movable
from dei_env.rules.legal import drone_reach, enlist_regions, subjugates
from dei_env.rules.stack import blank, point
from dei_env.state import Content, Effect, Frame, State
from dei_env.vocabulary import ARGUMENT, ENLIST_LIMITS, FIRST_DEED, Primitive, Style, Where
from game_core.jit import Record, field, inline_rule, members, rule, scratch


class Payload(Record):
    """A Drone's effects, sorted once for all its landings."""

    program: int = field(np.int64)
    origin: int = field(np.int64)
    sequel: int = field(np.int64)  # The effects with one of the pack's places.
    enlisted: int = field(np.int64)
    collected: int = field(np.int64)
    # Where the faction's own limits let it have those.
    enlisting: int = field(np.int64)
    collecting: int = field(np.int64)
    others: int = field(np.int64)  # The rest of the program's effects.
    telling: int = field(np.int64)  # All landings outside these Regions are worth the same.


@rule
def carry_gain(state: State, content: Content, outlook: Outlook, sources: int, to: int) -> float:
    best = 0.0
    for source in members(movable(state, content, outlook.seat, sources)):
        best = max(best, odd_route_gain(state, content, outlook, Style.CARRIED | to << ARGUMENT, source, to))
    return best


@rule
def placed_gain(state: State, content: Content, outlook: Outlook, frame: Frame, effect: Effect) -> float:
    """A rough worth for an effect at the 'here' of a frame, where no Unit or figure may be yet."""
    primitive, here, gain = effect.primitive, frame.here, 0.0
    player, regions = state.players[outlook.seat], scope_of(state, content, frame, effect.where)
    if primitive >= Primitive.GAIN_SUPPLIES:
        gain = counted_gain(state, content, outlook, effect, here)
    elif primitive in (Primitive.ENLIST, Primitive.PLACE):
        gain = enlist_gain(state, outlook, here) * (player.reserve > 0)
    elif primitive in (Primitive.COLLECT, Primitive.TAKE, Primitive.TAKE_ALL):
        regions &= stocked(state.board) * (pad_room(player) > 0)
        if effect.where == Where.THERE and rival_strength(state, outlook.seat, here) > player.strength[here]:
            regions = 0
        for region in members(regions):
            times = (
                min(stock(state.board, region), pad_room(player)) if primitive == Primitive.TAKE_ALL else 1
            )
            gain = max(gain, times * collect_gain(state, outlook, Style.DRONE, region))
    elif primitive in (Primitive.KILL, Primitive.KILL_EACH):
        for steps in range(1, content.seats):
            gain += victim_gain(state, outlook, seat_after(content, outlook.seat, steps), regions)
    elif primitive == Primitive.RALLY:
        gain = weights.PASSING * (state.phase > 0) * strength_gain(state, outlook, here, effect.amount)
    elif effect.style & Style.CARRIED:
        gain = carry_gain(state, content, outlook, regions, here)
    return max(gain, 0.0)


@rule
def sequel_gain(
    state: State, content: Content, outlook: Outlook, program: int, effects: int, here: int, origin: int
) -> float:
    """What some of a program's effects would give from a Region. Of alternatives, the best counts."""
    frame, gain, rival = blank(scratch(Frame), outlook.seat), 0.0, 0.0
    point(frame, here)
    frame.origin = origin
    for index in members(effects & (1 << content.programs[program].length) - 1):
        effect = content.programs[program].effects[index]
        if effect.primitive == Primitive.CHOOSE:
            frame.scope = scope_of(state, content, frame, effect.where)
            continue
        rival = max(rival, placed_gain(state, content, outlook, frame, effect))
        if not has(effect.excludes, index + 1):
            gain, rival = gain + rival, 0.0
    return gain


@rule
def load_drone(state: State, content: Content, outlook: Outlook, drone: int, payload: Payload) -> None:
    payload.program = content.drones[drone].program
    program, player = content.programs[payload.program], state.players[outlook.seat]
    enlisted = collected = others = telling = payload.sequel = 0
    payload.origin = state.drone[drone]
    for index in range(program.length):
        effect = program.effects[index]
        if effect.where > Where.ON_GROUND or (effect.where == Where.HERE and effect.primitive >= FIRST_DEED):
            payload.sequel |= 1 << index
        elif effect.where != Where.HERE:
            others |= 1 << index
        elif effect.primitive == Primitive.ENLIST:
            enlisted += enlisted < player.reserve + player.lacking
        elif effect.primitive == Primitive.COLLECT:
            collected += collected < pad_room(player)
        else:
            others |= 1 << index
            telling |= player.present if effect.primitive == Primitive.AIRLIFT else outlook.rivals
    payload.enlisted, payload.collected, payload.others = enlisted, collected, others
    bound = player.traits & ENLIST_LIMITS
    payload.enlisting = enlist_regions(state, content, outlook.seat, 0) if bound else -1
    payload.collecting = supremacy(state, content, outlook.seat) if subjugates(player) else -1
    payload.telling = -1 if enlisted or payload.sequel else telling | stocked(state.board) * (collected > 0)


@inline_rule
def landing_gain(state: State, content: Content, outlook: Outlook, payload: Payload, region: int) -> float:
    """What a Drone's effects would give in this Region."""
    gain = 0.0
    for index in members(payload.others):
        effect = content.programs[payload.program].effects[index]
        if effect.where != Where.HERE:
            gain += usual_gain(state, content, outlook, effect)
        elif effect.primitive == Primitive.AIRLIFT:
            if state.players[outlook.seat].scrappers[region]:
                gain += weights.AIRLIFT + strength_gain(state, outlook, region, -1)
        elif effect.primitive in (Primitive.KILL, Primitive.KILL_EACH) and has(outlook.rivals, region):
            for steps in range(1, content.seats):
                gain += victim_gain(state, outlook, seat_after(content, outlook.seat, steps), 1 << region)
    if payload.sequel:
        gain += sequel_gain(state, content, outlook, payload.program, payload.sequel, region, payload.origin)
    if payload.enlisted and has(payload.enlisting, region):
        gain += payload.enlisted * outlook.unit + strength_gain(state, outlook, region, payload.enlisted)
    if payload.collected and has(payload.collecting, region):
        collected = min(payload.collected, stock(state.board, region))
        energy = min(collected, state.board.resources[region, Resource.ENERGY])
        gain += (
            energy * outlook.resource[Resource.ENERGY]
            + (collected - energy) * outlook.resource[Resource.TECHNOLOGY]
        )
    return gain


@rule
def drone_gain(state: State, content: Content, outlook: Outlook, drone: int) -> float:
    payload, reach, best = scratch(Payload), drone_reach(state, outlook.seat, drone), HOPELESS
    load_drone(state, content, outlook, drone, payload)
    size_up(state, outlook, reach if payload.enlisted else 0)
    alike = reach & ~payload.telling
    first_alike = alike & -alike
    for region in members(reach & payload.telling | first_alike):
        best = max(best, landing_gain(state, content, outlook, payload, region))
    return best
