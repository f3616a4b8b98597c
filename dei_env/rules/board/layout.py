"""Laying the tiles: shuffled, each turned at random, in rows."""

from dei_env.constants import MAX_COLOURS, NEUTRAL, RESOURCES, TILE_REGIONS, Construction
from dei_env.events import EventKind
from dei_env.rules.board.links import construct
from dei_env.rules.board.regions import has, pick
from dei_env.state import Board, Content, State, Tile
from game_core.chance import draw
from game_core.events import NOBODY, Log, report
from game_core.jit import inline_rule, rule

SIDES = 4
EAST, SOUTH = 1, 2


@inline_rule
def touch(board: Board, one: int, other: int) -> None:
    board.adjacent[one] |= 1 << other
    board.adjacent[other] |= 1 << one


@rule
def lay_tile(board: Board, tile: Tile, district: int, turns: int) -> None:
    ground = TILE_REGIONS * district
    board.ground |= 1 << ground
    for index in range(tile.length):
        plot, region = tile.plots[index], ground + index
        board.district[region] = district
        if index:
            board.roofs |= 1 << region
            board.faces[region] = (plot.faces + turns) % SIDES
            touch(board, ground, region)
        for resource in range(RESOURCES):
            board.resources[region, resource] = plot.resources[resource]
            board.stocked[resource] |= int(plot.resources[resource] > 0) << region
        for colour in range(MAX_COLOURS):
            board.outposts[colour] |= (plot.outposts >> colour & 1) << region
        board.drone_starts |= int(plot.drone) << region
        board.altars |= int(plot.altar) << region
        if plot.refuge:
            construct(board, NEUTRAL, Construction.REFUGE, region, region)
        if plot.elevator:
            construct(board, NEUTRAL, Construction.ELEVATOR, ground, region)
    if tile.bridge:
        construct(board, NEUTRAL, Construction.BRIDGE, ground + 1, ground + 2)


@inline_rule
def at_side(board: Board, region: int, side: int) -> bool:
    return has(board.ground, region) or (has(board.roofs, region) and board.faces[region] == side)


@rule
def join_districts(board: Board, one: int, other: int, side: int) -> None:
    """Two tiles' Grounds touch, and so does whatever stands at their common side."""
    for near in range(TILE_REGIONS * one, TILE_REGIONS * (one + 1)):
        if at_side(board, near, side):
            for far in range(TILE_REGIONS * other, TILE_REGIONS * (other + 1)):
                if at_side(board, far, side ^ 2):
                    touch(board, near, far)


@rule
def lay_tiles(state: State, content: Content, log: Log) -> None:
    left = (1 << content.tile_count) - 1
    for district in range(content.tile_count):
        tile, turns = pick(state, log, left), draw(state.chance, log, SIDES)
        left ^= 1 << tile
        lay_tile(state.board, content.tiles[tile], district, turns)
        report(log, EventKind.TILE, NOBODY, content.tiles[tile].item, turns, district)
        if district % content.columns:
            join_districts(state.board, district - 1, district, EAST)
        if district >= content.columns:
            join_districts(state.board, district - content.columns, district, SOUTH)
