"""A position of Fateforge as a picture: the zones, and under them the party."""

from collections.abc import Iterator

from fateforge_env.constants import CHARACTERS, FIRST_HENCHMAN, FIRST_PET, SEATS, Status
from fateforge_env.content.maps import map_of, rows_as_bits
from fateforge_env.render.text import Drawing
from game_core.jit import members
from game_core.render.layout import boxes_for, cells_for
from game_core.render.picture import EDGE, FAINT, INK, SEAT_COLOURS, WHITE, Box, Chip, Picture

_MAP = Box(8, 56, 1184, 560)
_ENEMY, _LEADER, _HENCHMAN = "#3b4048", "#a11d2b", "#4d7a2f"
_DOOR, _PORTAL, _BLOCKADE = "#8a5a1e", "#7b3fc4", "#d62828"
_LEGEND = (
    "Brown bar: a shut door. Dashed: a portal. Grey arrow: a barricade; red: a blockade. "
    "A number is health or morale. Red enemies are leaders, and ■ is a Blocker."
)


class Illustration(Drawing):
    def picture(self) -> Picture:
        title, standing = self.status()
        self._picture = picture = Picture(1200, 800, title)
        picture.text(12, 8, title, 16, bold=True)
        picture.text(12, 32, f"{standing}. {self.prompt()}", 13)
        boxes = boxes_for(self._cells(), _MAP, 0.24)
        self._links(boxes)
        for number, box in enumerate(boxes):
            self._zone(number, box)
        self._arrows(boxes)
        picture.text(12, 618, _LEGEND, 11, FAINT)
        self._party()
        return picture

    def _cells(self) -> list[tuple[int, ...]] | list[tuple[int, int]]:
        """The scene's own, if it gives every zone a different one."""
        given, board = [tuple(zone.at) for zone in self.scene.zones], map_of(self.scene)
        if all(given) and len(set(given)) == len(given):
            return given
        return cells_for(tuple(rows_as_bits(board.ways | board.doors | board.portals)))

    def _links(self, boxes: list[Box]) -> None:
        record = self.record
        for number, box in enumerate(boxes):
            ways, doors, portals = (
                int(sets[number]) for sets in (self.state.ways, record.doors, record.portals)
            )
            for other in (n for n in members(ways | doors | portals) if n > number):
                start, end = box.edge_towards(boxes[other]), boxes[other].edge_towards(box)
                portal = bool(portals >> other & 1)
                self._picture.line(start, end, _PORTAL if portal else FAINT, 3, portal)
                if (doors & ~ways) >> other & 1:
                    way = complex(*end) - complex(*start)
                    middle, across = complex(*start) + way / 2, 14j * way / abs(way)
                    self._picture.line(_point(middle - across), _point(middle + across), _DOOR, 8)

    def _arrows(self, boxes: list[Box]) -> None:
        """Each stands at its zone's edge, and points at those whom it stops."""
        for side, box in enumerate(boxes):
            for guarded in members(self.record.barricaded[side]):
                foot = complex(*boxes[guarded].edge_towards(box))
                way = complex(*box.centre) - foot
                way *= 11 / abs(way)
                colour = _BLOCKADE if self.record.blockaded[side] >> guarded & 1 else FAINT
                self._picture.polygon(
                    map(_point, (foot + 1.4 * way, foot + 1j * way, foot - 1j * way)), colour, WHITE
                )

    def _zone(self, number: int, box: Box) -> None:
        zone = self.scene.zones[number]
        fill = (
            "#d9c7a3" if zone.warren else "#d5dde6" if zone.difficult else "#dcefd2" if zone.exit else WHITE
        )
        self._picture.rect(box, fill, EDGE, 2, 18 if zone.warren else 6)
        self._picture.text(box.x + 8, box.y + 5, zone.name, 13, bold=True, room=box.width - 12)
        self._picture.chips(box.inset(7, 18), list(self._pieces(number)), 12)

    def _pieces(self, zone: int) -> Iterator[Chip]:
        state = self.state
        for who in members(state.friends_in[zone]):
            colour = _HENCHMAN if who >= FIRST_HENCHMAN else SEAT_COLOURS[who % SEATS]
            text = f"{self.character(who)} {state.characters[who].health}"
            yield Chip(text, WHITE, colour) if FIRST_PET <= who < FIRST_HENCHMAN else Chip(text, colour)
        for number in members(state.enemies_in[zone]):
            enemy, marks = (
                state.enemies[number],
                " ■" * (state.blockers >> number & 1) + " stunned" * (state.stunned >> number & 1),
            )
            text = f"{self.enemy(number)}: {enemy.health}" + f"+{enemy.blocks}" * bool(enemy.blocks) + marks
            yield Chip(text, _LEADER if state.leaders >> number & 1 else _ENEMY)
        yield from (Chip(feature, "#ffe9a8", INK) for feature in self.features(zone))

    def _party(self) -> None:
        present = [who for who in range(CHARACTERS) if self.state.characters[who].status != Status.ABSENT]
        columns = [
            [who for who in present if who < FIRST_HENCHMAN and who % SEATS == seat] for seat in range(SEATS)
        ]
        columns = [
            column for column in (*columns, [who for who in present if who >= FIRST_HENCHMAN]) if column
        ]
        width = (self._picture.width - 24) / len(columns)
        for number, column in enumerate(columns):
            x, y = 12 + number * width, 644.0
            for who in column:
                character = self.state.characters[who]
                colour = _HENCHMAN if who >= FIRST_HENCHMAN else SEAT_COLOURS[who % SEATS]
                self._picture.text(
                    x, y, f"Seat {who}, " * (who < SEATS) + self.character(who), 13, colour, True, width - 8
                )
                held = self.results(who) if character.status == Status.ON_MAP else ""
                powers = ", ".join(self.power(who, slot) for slot in members(character.powers))
                text = ". ".join(
                    filter(None, (", ".join(self.facts(who)), f"Has {held}" * bool(held), powers))
                )
                y = self._picture.paragraph(Box(x, y + 18, width - 14, 58), text, 11) + 4


def _point(number: complex) -> tuple[float, float]:
    return number.real, number.imag
