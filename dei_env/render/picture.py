"""A position of D.E.I. as a picture: the board, and beside it the seats, Markets and Missions."""

import textwrap
from collections.abc import Iterator

from dei_env.constants import (
    MISSIONS_A_ROUND,
    MISSIONS_LAID,
    NEUTRAL,
    NONE,
    SLOTS,
    TILE_REGIONS,
    Automa,
    Construction,
    Market,
    Module,
    Outpost,
)
from dei_env.render.text import Drawing, signals_at
from game_core.jit import members
from game_core.render.layout import boxes_for, cells_for
from game_core.render.picture import EDGE, FAINT, INK, SEAT_COLOURS, WHITE, Box, Chip, Picture, width_of

_OUTPOSTS = ("#d62828", "#2563d8", "#2a9340", "#c9a100", "#7b3fc4")
_MARKETS = (*_OUTPOSTS[:3], INK, *_OUTPOSTS[3:])
_OWNERS = (*SEAT_COLOURS, "#7d8590")
_GROUND, _ROOF, _WALL = "#e3e6dc", "#fdfdfb", "#d9cdb4"
_BOARD = Box(10, 56, 880, 880)
# Within a tile, as parts of its side: the Ground's pieces, and a Roof at the north, east, south and west.
_MIDDLE = (0.28, 0.28, 0.44, 0.44)
_ROOFS = (
    (0.26, 0.015, 0.48, 0.225),
    (0.76, 0.26, 0.225, 0.48),
    (0.26, 0.76, 0.48, 0.225),
    (0.015, 0.26, 0.225, 0.48),
)
_LEGEND = (
    "T Technology, E Energy, ◆ Outpost, ⌂ Refuge, L Leader. A bar is an Elevator or a Bridge; "
    "grey is Neutral. A coloured frame is Majority. Black names are Drones, and grey ones nobody's figures. "
    "Tan is the Citadel's Wall."
)


class Illustration(Drawing):
    def picture(self, title: str) -> Picture:
        self._picture = picture = Picture(1420, 960, title)
        first, *rest = self.status()
        picture.text(12, 8, f"{title}. {first}", 15, bold=True)
        picture.text(12, 31, " ".join(line for line in rest if not line.startswith(" ")), 12)
        self._map(self._tiles() if self.map is None else self._regions())
        picture.text(12, 941, _LEGEND, 11, FAINT)
        lines = [
            (part, colour, bold)
            for text, colour, bold in (*self._seat_lines(), *self._market_lines(), *self._mission_lines())
            for part in textwrap.wrap(text, 84, subsequent_indent="\xa0" * 4, max_lines=3, placeholder="…")
        ]
        step = min(18.0, 890 / len(lines))
        for number, (text, colour, bold) in enumerate(lines):
            picture.text(
                904 + 10 * (not bold), 56 + number * step, text, min(11.0, round(0.8 * step, 1)), colour, bold
            )
        return picture

    def _tiles(self) -> dict[int, Box]:
        board, columns, boxes = self.state.board, self.content.columns, {}
        side = _BOARD.width / max(columns, self.content.tile_count // columns)
        for region in members(board.ground | board.roofs):
            row, column = divmod(region // TILE_REGIONS, columns)
            tile = Box(_BOARD.x + column * side, _BOARD.y + row * side, side, side)
            x, y, width, height = _ROOFS[board.faces[region]] if region % TILE_REGIONS else _MIDDLE
            boxes[region] = Box(tile.x + x * side, tile.y + y * side, width * side, height * side)
            if not region % TILE_REGIONS:
                self._picture.rect(tile.inset(1), self._fill(region), EDGE)
        return boxes

    def _regions(self) -> dict[int, Box]:
        board = self.state.board
        adjacent = tuple(int(board.adjacent[region]) for region in members(board.ground | board.roofs))
        boxes = boxes_for(cells_for(adjacent), _BOARD, 0.22)
        for region, box in enumerate(boxes):
            for other in (boxes[n] for n in members(adjacent[region]) if n > region):
                self._picture.line(box.edge_towards(other), other.edge_towards(box), EDGE, 2)
        return dict(enumerate(boxes))

    def _fill(self, region: int) -> str:
        walled = self.state.modules >> Module.CITADEL & self.content.wall_regions >> region & 1
        return _WALL if walled else _GROUND if self.state.board.ground >> region & 1 else _ROOF

    def _map(self, boxes: dict[int, Box]) -> None:
        picture, board = self._picture, self.state.board
        holders = {
            region: seat for seat, player in enumerate(self.players) for region in members(player.majority)
        }
        for region, box in boxes.items():
            framed = region in holders
            edge = (
                SEAT_COLOURS[holders[region]] if framed else FAINT * bool(self.map or region % TILE_REGIONS)
            )
            picture.rect(box, self._fill(region), edge, 3 if framed else 1)
        for owner, ends in enumerate(board.joined_by.tolist()):
            for region, box in boxes.items():
                for other in (boxes[n] for n in members(ends[region]) if n > region) if ends[region] else ():
                    picture.line(box.edge_towards(other), other.edge_towards(box), _OWNERS[owner], 8)
        pieces = dict[int, list[Chip]]()
        for region, chip in (*self._forces(), *self._fixtures()):
            pieces.setdefault(region, []).append(chip)
        for region, box in boxes.items():
            name = self.region(region)
            label = Box(box.x + 3, box.y + 3, min(width_of(name, 9) + 2, box.width - 6), 10)
            picture.rect(label, self._fill(region), radius=0)  # Over any Bridge that passes.
            picture.text(box.x + 4, box.y + 2, name, 9, FAINT, room=box.width - 2)
            picture.chips(box.inset(4, 11), pieces.get(region, []), 12)

    def _forces(self) -> Iterator[tuple[int, Chip]]:
        state, content, owners = self.state, self.content, dict[int, str]()
        for player, colour in zip(self.players, SEAT_COLOURS, strict=False):
            for region in members(player.present):
                force = [str(player.scrappers[region])] * bool(player.scrappers[region]) + ["L"] * (
                    player.leader == region
                )
                yield from [(region, Chip("+".join(force), colour))] * bool(force)
            yield from (
                (r, Chip(f"Signal {signals_at(player, r)}", colour)) for r in members(player.signalled)
            )
            yield from ((region, Chip("Lair", WHITE, colour)) for region in members(player.lairs))
            owners |= dict.fromkeys(members(player.figures), colour)
        for figure, region in enumerate(state.figure.tolist()):
            if region != NONE:
                yield (
                    region,
                    Chip(self.items[content.figures[figure].powers.item].name, owners.get(figure, FAINT)),
                )
        for drone in range(state.drone_count):
            yield int(state.drone[drone]), Chip(self.items[content.drones[drone].item].name, INK)
        if state.modules >> Module.CITADEL & 1:
            yield int(content.walls[state.yeager]), Chip("Yeager", INK)

    def _fixtures(self) -> Iterator[tuple[int, Chip]]:
        state, board = self.state, self.state.board
        for region, (technology, energy) in enumerate(board.resources.tolist()):
            yield from [(region, Chip(f"{technology}T", WHITE, INK))] * bool(technology)
            yield from [(region, Chip(f"{energy}E", "#ffe27a", INK))] * bool(energy)
        for colour in Outpost:
            yield from ((region, Chip("◆", _OUTPOSTS[colour])) for region in members(board.outposts[colour]))
        for owner in range(NEUTRAL + 1):
            yield from (
                (r, Chip("⌂", _OWNERS[owner]))
                for r in members(board.constructions[owner, Construction.REFUGE])
            )
        chrono = any(player.automa == Automa.CHRONO for player in self.players)
        ben = (state.modules >> Module.RETRIBUTION & 1) << self.content.big_ben * bool(
            state.modules >> Module.RETRIBUTION & 1
        )
        for name, regions in (("Lair", state.lairs), ("Altar", board.altars * chrono), ("Big Ben", ben)):
            yield from ((region, Chip(name, WHITE, INK)) for region in members(regions))

    def _seat_lines(self) -> Iterator[tuple[str, str, bool]]:
        for seat, player in enumerate(self.players):
            title, facts = self.standing(seat)
            yield f"{title}: {facts[0]}", SEAT_COLOURS[seat], True
            yield ", ".join(facts[1:]), INK, False
            yield from ((line, INK, False) for line in self.tokens(seat))
            if player.hand:
                names = [self.card(seat, place)[0] for place in members(player.hand)]
                yield f"Hand: {', '.join(names)}", INK, False

    def _market_lines(self) -> Iterator[tuple[str, str, bool]]:
        state, chrono = self.state, any(player.automa == Automa.CHRONO for player in self.players)
        for market in list(Market)[: state.market_count]:
            slots = [
                slot for slot in range(market * SLOTS, (market + 1) * SLOTS) if state.market[slot] != NONE
            ]
            industrial = market is Market.BLACK and state.modules >> Module.INDUSTRIAL & 1
            need = f", Chrono need {state.need[market]}" * (chrono and market <= Market.BLACK)
            if slots:
                yield (
                    f"{'Industrial' if industrial else market.name.title()} Market{need}",
                    _MARKETS[market],
                    True,
                )
            for slot in slots:
                card, entry = self.content.cards[state.market[slot]], self.entry(state.market[slot])
                price = (
                    f"{card.cost[0]}T {card.cost[1]}E" + " ◆" * card.outposts + f", {card.supplies} Supplies"
                )
                face = "captured" if state.captured >> slot & 1 else entry.text.partition(". ")[0]
                yield f"{entry.name} ({price}): {face}", INK, False

    def _mission_lines(self) -> Iterator[tuple[str, str, bool]]:
        yield "Missions, by round", INK, True
        for place in range(MISSIONS_LAID):
            mission = self.items[self.content.missions[self.state.missions[place]].item]
            yield (
                f"{place // MISSIONS_A_ROUND + 1}{self.order(place)}: {mission.name}, {mission.text}",
                INK,
                False,
            )
        for title, *cards in self.citadel():
            yield title, INK, True
            yield from ((card.partition(": ")[2], INK, False) for card in cards)
