"""Checking tiles and fixed maps, and turning a map into a board."""

from collections.abc import Iterable, Sequence
from typing import Any

from dei_env.constants import NEUTRAL, TILE_REGIONS, WALLS, Construction, Outpost
from dei_env.content import schema
from game_core.content.entries import KEEP_SHIPPED, Entries
from game_core.errors import Faults, InputError, quoted, unknown
from game_core.jit import count, lowest, members
from game_core.jit.bits import as_bits

DISTRICTS = {2: 9, 3: 12, 4: 16}  # By seats.
COLUMNS = {2: 3, 3: 4, 4: 4}
_MOST_BAD_LINKS = 20  # Of one map, so that a huge file is refused quickly.


def outpost_bits(plot: schema.Plot) -> int:
    return as_bits(Outpost[colour.upper()] for colour in plot.outposts)


def _missing(plots: Sequence[schema.Plot]) -> list[str]:
    needs = {"a Neutral Refuge (refuge = true)": "refuge", "a start for the Drones (drone = true)": "drone"}
    return [f"no Region has {what}" for what, key in needs.items() if not any(getattr(p, key) for p in plots)]


def _repeated_outposts(plot: schema.Plot) -> list[str]:
    return ["a Region holds one Outpost of each colour"] * (len(set(plot.outposts)) < len(plot.outposts))


def check_tiles(tiles: Entries[schema.Tile], faults: Faults) -> None:
    for tile in tiles:
        problems = [problem for plot in (tile.ground, *tile.roofs) for problem in _repeated_outposts(plot)]
        if tile.bridge and len(tile.roofs) < 2:
            problems.append("its Bridge leads nowhere: there is only one Roof")
        if len({roof.faces for roof in tile.roofs}) < len(tile.roofs):
            problems.append("its two Roofs face the same side")
        with tiles.checking(faults, tile):
            if problems:
                raise InputError(*problems)
    for seats, districts in DISTRICTS.items():
        used = [tile for tile in tiles if tile.seats <= seats]
        with tiles.checking(faults, part=f"with {seats} seats"):
            if len(used) != districts:
                raise InputError(
                    f"{len(used)} tiles have seats = {seats} or less, and the board takes {districts}"
                    + KEEP_SHIPPED * (2 * len(tiles) < len(tiles.shipped))
                )
            if problems := _missing([plot for tile in used for plot in (tile.ground, *tile.roofs)]):
                raise InputError(*problems)


class _Graph:
    """A map by numbers. Adjacency need only be given from one side."""

    def __init__(self, board: schema.Map) -> None:
        self.problems: list[str] = []
        self.names = [region.name for region in board.regions]
        self._numbers = {name.casefold(): number for number, name in enumerate(self.names)}
        self.ground = sum(1 << n for n, region in enumerate(board.regions) if not region.roof)
        self.adjacent = [0] * len(self.names)
        for number, region in enumerate(board.regions):
            if self._numbers[region.name.casefold()] != number:
                self.problems.append(f"the Region {quoted(region.name)} is there twice")
            for other in self._find(f"Region {quoted(region.name)}, adjacent", region.adjacent):
                if other == number:
                    self.problems.append(f"Region {quoted(region.name)} cannot be adjacent to itself")
                self.adjacent[number] |= 1 << other
                self.adjacent[other] |= 1 << number
        self.elevators = [ends for pair in board.elevators if len(ends := self._find("elevators", pair)) == 2]
        self.bridges = [ends for pair in board.bridges if len(ends := self._find("bridges", pair)) == 2]
        self.walls = self._find("walls", board.walls)
        self.big_ben = self._find("big_ben", filter(None, [board.big_ben]))

    def _find(self, place: str, names: Iterable[str]) -> list[int]:
        found = []
        for name in names:
            if (key := " ".join(name.casefold().split())) in self._numbers:
                found.append(self._numbers[key])
            elif len(self.problems) < _MOST_BAD_LINKS:
                self.problems.append(f"{place}: a link to nowhere: {unknown('Region', name, self.names)}")
        return found

    def spanned(self, one: int, other: int) -> int:
        """The Ground Regions that a Bridge between these two could pass over."""
        roofs = one != other and not (1 << one | 1 << other) & self.ground
        return self.adjacent[one] & self.adjacent[other] & self.ground if roofs else 0

    def reachable(self, start: int) -> int:
        """By walking, and by any Elevator that could be built. A Bridge reaches nothing that these do not."""
        reached, before = 1 << start, 0
        while reached != before:
            before = reached
            for region in members(before):
                reached |= self.adjacent[region] & (-1 if self.ground >> region & 1 else self.ground)
        return reached


def check_map(board: schema.Map) -> None:
    graph = _Graph(board)
    problems = graph.problems + _missing(board.regions)
    problems += [
        f"Region {quoted(r.name)}: {problem}" for r in board.regions for problem in _repeated_outposts(r)
    ]
    if graph.problems:  # What rests on the links cannot be judged until they are mended.
        raise InputError(*problems)
    for one, other in graph.elevators:
        if count((1 << one | 1 << other) & graph.ground) != 1 or not graph.adjacent[one] >> other & 1:
            ends = f"{quoted(graph.names[one])} and {quoted(graph.names[other])}"
            problems.append(f"elevators: {ends} are not a Ground Region and a Roof adjacent to it")
    for one, other in graph.bridges:
        if not graph.spanned(one, other):
            ends = f"{quoted(graph.names[one])} and {quoted(graph.names[other])}"
            problems.append(f"bridges: {ends} are not two Roofs adjacent to one Ground Region")
    if 0 < len(board.walls) < WALLS:
        problems.append(f"walls: the Citadel has {WALLS}, and {len(board.walls)} are named")
    if len(set(graph.walls)) < len(graph.walls):
        problems.append("walls: a Region is named twice")
    start = next((number for number, region in enumerate(board.regions) if region.refuge), 0)
    reached = graph.reachable(start)
    for number, name in enumerate(graph.names):
        if not reached >> number & 1:
            problems.append(
                f"Region {quoted(name)} is unreachable from {quoted(graph.names[start])}. "
                "Make it adjacent to a Ground Region that can be reached"
            )
    if problems:
        raise InputError(*problems)


def landmarks(board: schema.Map | None, seats: int) -> tuple[list[int], int]:
    """The Citadel's walls, clockwise, and Big Ben. A map that names none has them where most Grounds meet."""
    if board is None:
        columns = COLUMNS[seats]
        corner = (DISTRICTS[seats] // columns - 1) // 2 * columns + (columns - 1) // 2
        ring = (corner, corner + 1, corner + columns + 1, corner + columns)
        return [TILE_REGIONS * district for district in ring], TILE_REGIONS * (columns // 2)
    graph = _Graph(board)
    central = sorted(
        range(len(graph.names)),
        key=lambda n: (not graph.ground >> n & 1, -count(graph.adjacent[n] & graph.ground)),
    )
    return graph.walls or central[:WALLS], (graph.big_ben or central)[0]


def write_map(record: Any, board: schema.Map) -> None:
    graph, regions = _Graph(board), list(enumerate(board.regions))
    districts = list(dict.fromkeys(region.district.casefold() for region in board.regions))
    record.ground = as_bits(members(graph.ground))
    record.roofs = as_bits(number for number, region in regions if region.roof)
    record.drone_starts = as_bits(number for number, region in regions if region.drone)
    record.altars = as_bits(number for number, region in regions if region.altar)
    record.constructions[NEUTRAL, Construction.REFUGE] = as_bits(n for n, region in regions if region.refuge)
    for number, region in regions:
        record.district[number] = districts.index(region.district.casefold())
        record.adjacent[number] = as_bits(members(graph.adjacent[number]))
        record.resources[number] = region.technology, region.energy
        for resource in range(len(record.stocked)):
            record.stocked[resource] |= as_bits([number] if record.resources[number, resource] else [])
        for colour in members(outpost_bits(region)):
            record.outposts[colour] |= as_bits([number])
    for one, other in (*graph.elevators, *graph.bridges):
        for end, far in ((one, other), (other, one)):
            record.joined[end] |= as_bits([far])
    record.joined_by[NEUTRAL] = record.joined
    standing = as_bits(end for ends in graph.elevators for end in ends) & record.ground
    record.constructions[NEUTRAL, Construction.ELEVATOR] = standing
    record.constructions[NEUTRAL, Construction.BRIDGE] = as_bits(
        end for ends in graph.bridges for end in ends
    )
    record.bridged = as_bits(lowest(graph.spanned(*ends)) for ends in graph.bridges)
