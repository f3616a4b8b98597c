"""What the expert reads of each Region: who is there, who can get there, and what is at stake."""

import numpy as np

from dei_env.constants import (
    MAX_COLOURS,
    NEUTRAL,
    NONE,
    REGIONS,
    WALLS,
    Automa,
    Construction,
    Module,
    Resource,
    Role,
)
from dei_env.expert import layout
from dei_env.expert.layout import Mark
from dei_env.expert.table import View
from dei_env.rules.board.links import around, built_up, linked
from dei_env.rules.board.regions import (
    all_outposts,
    controlled,
    drone_regions,
    has,
    in_play,
    leader_regions,
    only,
    regions_of,
    rival_strength,
    rivals_present,
    stocked,
)
from dei_env.rules.measures import holds
from dei_env.rules.weather import deadly
from dei_env.state import Content, State
from game_core.expert.deep_set import Description, detail, end_part
from game_core.jit import Ints, Record, Table, clear, count, field, inline_rule, members, rule

MARKS = len(Mark)


class Survey(Record):
    regions: int = field(np.int64)  # Those that matter.
    marked: int = field(np.int64)
    marks: Ints = field(np.int64, MARKS)
    # By Region, the most strength one step away: the seat's, its rivals', and the seat's without a link.
    reach: Table[Ints] = field(np.int8, 3, REGIONS)
    # By colour: the row of an Outpost for the seat and for its rival, before its holder is added.
    standing: Table[Ints] = field(np.int64, 2, MAX_COLOURS)


@inline_rule
def spread(reach: Ints, regions: int, strength: int) -> None:
    for region in members(regions):
        reach[region] = max(reach[region], min(strength, 64))


@rule
def survey_reach(state: State, content: Content, seat: int, survey: Survey) -> int:
    """Returns the Regions that the seat can get to in one Move."""
    board, near = state.board, 0
    clear(survey.reach)
    for other in range(content.seats):
        player = state.players[other]
        for region in members(player.present):
            steps = linked(state, content, other, region)
            if other == seat:
                near |= steps
                spread(survey.reach[0], steps, player.strength[region])
                spread(survey.reach[2], board.adjacent[region] & ~steps, player.strength[region])
            else:
                steps |= board.adjacent[region] * (player.automa != NONE)
                spread(survey.reach[1], steps, player.strength[region])
    return near


@rule
def survey_pack(state: State, content: Content, view: View, marks: Ints) -> None:
    player, hired = state.players[view.seat], 0
    if in_play(state, Module.CITADEL):
        marks[Mark.WALL], marks[Mark.AHAB] = content.wall_regions, regions_of(state, content.roles[Role.ALLY])
        marks[Mark.YEAGER] = 1 << content.walls[state.yeager]
        marks[Mark.YEAGER_NEXT] = 1 << content.walls[(state.yeager + 1) % WALLS]
    marks[Mark.BIG_BEN] = int(in_play(state, Module.RETRIBUTION)) << content.big_ben
    for seat in range(content.seats):
        hired |= state.players[seat].figures
    if in_play(state, Module.MERCENARIES) and not player.figures & content.roles[Role.MERCENARY]:
        for figure in members(content.roles[Role.MERCENARY] & ~hired):
            if holds(state, content, view.seat, content.figures[figure].hire):
                marks[Mark.MERCENARY] |= only(state.figure[figure])
    marks[Mark.OWN_LAIR], marks[Mark.SIGNAL] = player.lairs, player.signalled
    marks[Mark.OWN_FIGURE] = regions_of(state, player.figures & ~content.roles[Role.LEADER])
    marks[Mark.NO_UNIT] = player.majority & ~player.present
    marks[Mark.BUILT_UP] = built_up(state) & player.majority


@rule
def survey_board(state: State, content: Content, view: View, survey: Survey) -> None:
    seat, board, marks = view.seat, state.board, survey.marks
    player, rival, outposts = state.players[seat], state.players[view.rival], all_outposts(board)
    near, rivals = survey_reach(state, content, seat, survey), rivals_present(state, content, seat)
    clear(marks)
    marks[Mark.OWN_LEADER], marks[Mark.RIVAL_LEADER] = leader_regions(player), leader_regions(rival)
    marks[Mark.OWN_REFUGE] = board.constructions[seat, Construction.REFUGE]
    marks[Mark.NEUTRAL_REFUGE] = board.constructions[NEUTRAL, Construction.REFUGE]
    marks[Mark.RIVAL_REFUGE] = board.constructions[view.rival, Construction.REFUGE]
    marks[Mark.DRONE], marks[Mark.RIVAL_LAIR] = drone_regions(state, content), state.lairs | rival.lairs
    marks[Mark.DEADLY] = deadly(state, content, seat) & player.present
    marks[Mark.DEADLY_TO_RIVAL] = deadly(state, content, view.rival) & rival.present
    marks[Mark.ALTAR] = board.altars * (rival.automa == Automa.CHRONO)
    marks[Mark.TWO_AWAY] = around(board, near) & outposts & ~(near | player.present)
    for region in members(player.present | marks[Mark.OWN_REFUGE]):
        marks[Mark.BESIDE_TARGET] |= int(board.adjacent[region] & outposts & ~player.majority != 0) << region
        marks[Mark.BESIDE_STOCK] |= int(count(board.adjacent[region] & stocked(board)) > 2) << region
    if content.pack:
        survey_pack(state, content, view, marks)
    survey.regions = player.present | player.majority | rivals | outposts | marks[Mark.OWN_REFUGE]
    survey.regions |= marks[Mark.WALL] | marks[Mark.MERCENARY] | marks[Mark.OWN_FIGURE] | marks[Mark.OWN_LAIR]
    survey.marked = 0
    for mark in range(MARKS):
        survey.marked |= int(marks[mark] != 0) << mark
    for colour in range(MAX_COLOURS):
        mine, theirs = controlled(state, seat, colour), controlled(state, view.rival, colour)
        survey.standing[0][colour] = min(mine, 3) + 4 * has(player.revealed, colour)
        survey.standing[1][colour] = min(theirs, 3) + 4 * has(rival.revealed, colour)
        if rival.automa == Automa.FAUNS:
            survey.standing[1][colour] = min(theirs + rival.sacrificed[colour], 4)


@inline_rule
def bracket(lead: int) -> int:
    """From 1 to LEADS - 1. 0 is kept for no force at all."""
    return min(max(lead + 3, 1), layout.LEADS - 1)


@inline_rule
def read_region(state: State, view: View, survey: Survey, region: int, inputs: Description) -> None:
    board, player = state.board, state.players[view.seat]
    own, rival = player.strength[region], rival_strength(state, view.seat, region)
    holder, roof, most = (own > rival) + 2 * (own < rival), has(board.roofs, region), layout.STRENGTHS - 1
    spared = max(min(own, rival) - (most - 2), 0)  # Great forces are told by their difference.
    detail(inputs, layout.FORCES + min(own - spared, most) * layout.STRENGTHS + min(rival - spared, most))
    technology, energy = (
        board.resources[region, Resource.TECHNOLOGY],
        board.resources[region, Resource.ENERGY],
    )
    detail(inputs, layout.STOCK + 16 * holder + 4 * min(technology, 3) + min(energy, 3))
    reach, threat, beside = survey.reach[0][region], survey.reach[1][region], survey.reach[2][region]
    detail(inputs, layout.OWN_REACH + roof * layout.LEADS + (reach > 0) * bracket(reach + own - rival))
    kind = view.rival_side - 1
    detail(inputs, layout.RIVAL_REACH + kind * layout.LEADS + (threat > 0) * bracket(threat + rival - own))
    if beside:
        detail(inputs, layout.BESIDE + roof * layout.LEADS + bracket(beside + own - rival))
    for colour in range(MAX_COLOURS):
        if has(board.outposts[colour], region):
            detail(inputs, layout.OUTPOST + 8 * holder + survey.standing[0][colour])
            detail(
                inputs,
                layout.RIVALS_OUTPOST + 8 * (layout.HOLDERS * kind + holder) + survey.standing[1][colour],
            )
            for side in range(2):
                detail(inputs, layout.OUTPOST_WANTED + 2 * holder + side, view.wanted[side][colour])
    found = 0
    for mark in members(survey.marked):
        found |= (survey.marks[mark] >> region & 1) << mark
    for mark in members(found):
        detail(inputs, layout.MARK + layout.HOLDERS * mark + holder)
    end_part(inputs)
