"""A position of D.E.I. as text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from dei_env.constants import (
    COLOURS,
    MARKETS,
    MISSIONS_A_ROUND,
    MISSIONS_LAID,
    NEUTRAL,
    NONE,
    SIGNALS_EACH,
    TILE_REGIONS,
    Automa,
    Construction,
    Lodged,
    Market,
    Module,
    Outpost,
)
from dei_env.content import schema
from dei_env.render.narration import region_name
from dei_env.render.questions import Question
from dei_env.settings import MODULES
from dei_env.vocabulary import Perk, Primitive
from game_core.game import Entry
from game_core.jit import count, members

_SIDES = ("north", "east", "south", "west")


def signals_at(player: Any, place: int) -> str:
    """The symbols of a seat's tokens in a place, as in '1+2'."""
    return "+".join(str(1 + n // SIGNALS_EACH) for n, lodged in enumerate(player.signals) if lodged == place)


class Drawing:
    """As `viewer` sees it, or with everything shown."""

    def __init__(
        self,
        content: Any,
        items: Sequence[Entry],
        board: schema.Map | None,
        state: Any,
        viewer: int | None,
        scores: Sequence[int] = (),
    ) -> None:
        """`scores` are the seats', were the game to end now."""
        self._scores = () if state.finished else scores
        self.content, self.items, self.map, self.state, self.viewer = content, items, board, state, viewer
        self.players = [state.players[seat] for seat in range(content.seats)]

    def text(self, title: str) -> str:
        sections = [self.status(), self._board(), self._markets(), self._missions(), *self.citadel()]
        sections += [self._player(seat) for seat in range(len(self.players))]
        return f"{title}. " + "\n\n".join("\n".join(line.rstrip() for line in lines) for lines in sections)

    def region(self, region: int) -> str:
        return region_name(self.map, region)

    def entry(self, card: int) -> Entry:
        return self.items[int(self.content.cards[card].item)]

    def status(self) -> list[str]:
        state, weathers = self.state, self.content.weather_items
        lines = [f"Round {state.round + 1}, phase {state.phase + 1}."]
        lines[0] += f" Priority: {', '.join(map(str, state.priority[: len(self.players)]))}."
        for label, weather in (("Weather", state.weather), ("Forecast", state.forecast)):
            lines[0] += f" {label}: {self.items[weathers[weather]].name}." if weather != NONE else ""
        if state.finished:
            ranks = [(player.supplies, player.resources.sum()) for player in self.players]
            return [
                *lines,
                f"Won by seat {' and '.join(str(s) for s, r in enumerate(ranks) if r == max(ranks))}.",
            ]
        if self.content.pack:
            lines.append(f"Modules: {', '.join(MODULES[m] for m in members(state.modules))}.")
        own = self.viewer in (state.to_move, None)
        answers = Question(self.content, self.items, state).answers() if own else {}
        return [
            *lines,
            self.question(),
            *(f"  action {action} is {name}" for action, name in answers.items()),
        ]

    def question(self) -> str:
        asked = Question(self.content, self.items, self.state).text(self.region)
        return f"Seat {self.state.to_move} to {asked}."

    def _board(self) -> list[str]:
        board, columns = self.state.board, self.content.columns
        regions = list(members(board.ground | board.roofs))
        width = max(len(self.region(region)) for region in regions)
        lines = ["T is Technology, E Energy. Units are seat:Scrappers, L the Leader, * Majority."]
        if self.map is None:
            lines.insert(0, f"Districts lie in rows of {columns}. A Roof stands at a side of its tile.")
        for region in regions:
            where = _SIDES[board.faces[region]] if self.map is None and region % TILE_REGIONS else ""
            units = " ".join(
                f"{seat}:{p.scrappers[region]}{'L' * (p.leader == region)}{'*' * (p.majority >> region & 1)}"
                for seat, p in enumerate(self.players)
                if p.present >> region & 1
            )
            stock = " ".join(
                f"{n}{letter}" for n, letter in zip(board.resources[region], "TE", strict=True) if n
            )
            name = f"{f'#{region}':>3} {self.region(region):{width}}"
            lines.append(f"  {name} {where:5} {stock:6} {units:15} {self._things(region)}")
        return lines

    def _things(self, region: int) -> str:
        state, board = self.state, self.state.board
        things = [f"{c.name.lower()} Outpost" for c in Outpost if int(board.outposts[c]) >> region & 1]
        for owner in (*range(len(self.players)), NEUTRAL):
            whose = "Neutral" if owner == NEUTRAL else f"seat {owner}'s"
            if int(board.constructions[owner, Construction.REFUGE]) >> region & 1:
                things.append(f"{whose} Refuge")
            for other in members(board.joined_by[owner, region]):
                kind = "Elevator" if (1 << region | 1 << other) & board.ground else "Bridge"
                things.append(f"{whose} {kind} to {self.region(other)}")
        drones = range(state.drone_count)
        things += [self.items[self.content.drones[d].item].name for d in drones if state.drone[d] == region]
        things += ["Lair"] * (state.lairs >> region & 1)
        things += self._pack_things(region)
        if any(player.automa == Automa.CHRONO for player in self.players):
            things += ["Altar"] * (board.altars >> region & 1)
        if self.map is not None:
            things.append(f"next to {' '.join(f'#{other}' for other in members(board.adjacent[region]))}")
        return ", ".join(things)

    def _pack_things(self, region: int) -> Iterator[str]:
        state, content = self.state, self.content
        for figure in (number for number, place in enumerate(state.figure) if place == region):
            owners = [f"seat {s}'s " for s, player in enumerate(self.players) if player.figures >> figure & 1]
            yield "".join(owners) + self.items[content.figures[figure].powers.item].name
        for seat, player in enumerate(self.players):
            yield from [f"seat {seat}'s Lair"] * (player.lairs >> region & 1)
            if symbols := signals_at(player, region):
                yield f"seat {seat}'s Signals {symbols}"
        if state.modules >> Module.CITADEL & 1 and content.wall_regions >> region & 1:
            yield f"Citadel wall {content.walls.tolist().index(region) + 1}"
            yield from ["Yeager"] * int(content.walls[state.yeager] == region)
        if state.modules >> Module.RETRIBUTION & 1 and content.big_ben == region:
            yield "Big Ben"

    def _marks(self, card: int) -> str:
        signals = [signals_at(player, Lodged.CARD + card) for player in self.players]
        return "".join(f" [Signal {symbols}]" for symbols in signals if symbols)

    def citadel(self) -> Iterator[list[str]]:
        if self.state.modules >> Module.CITADEL & 1:
            walls = [count(player.majority & self.content.wall_regions) for player in self.players]
            holder = f"seat {walls.index(max(walls))}" if walls.count(max(walls)) == 1 else "nobody"
            cards = {
                p: self.items[self.content.ahab_cards[c].item]
                for p, c in enumerate(self.state.ahab_row)
                if c != NONE
            }
            yield [
                f"The Citadel, controlled by {holder}",
                *(f"  {p:2} {c.name}: {c.text}" for p, c in cards.items()),
            ]

    def order(self, place: int) -> str:
        state = self.state
        if not state.orders[place]:
            return ""
        shown = state.orders_shown >> place & 1
        sign = (" +" if state.orders[place] > 0 else " -") * (shown or self.viewer in (state.commander, None))
        return f" [Order{sign}{', face down' * (not shown)}]"

    def _pack_pad(self, seat: int) -> Iterator[str]:
        player, content = self.players[seat], self.content
        faction = content.factions[player.faction]
        rows: dict[str, Iterable[Any]] = {
            "Leader": [content.advantages[player.chosen_leader]] * (player.chosen_leader != NONE),
            "Open missions": (content.goals[faction.goals.first + goal] for goal in members(player.goals)),
            "Spare cards": (content.cards[faction.spares.first + spare] for spare in members(player.spares)),
            f"Retribution track {player.retribution}": (
                content.penalties[c] for c in player.penalties if c != NONE
            ),
        }
        for label, records in rows.items():
            if entries := [self.items[record.item] for record in records]:
                yield f"  {label}:"
                yield from (f"     {entry.name}: {entry.text}" for entry in entries)
        if player.perks[Perk.SIGNALS]:
            places = {
                "in supply": Lodged.SUPPLY,
                "on a Leader": Lodged.CLOAK,
                "on Market boards": Lodged.MARKET_BOARD,
            }
            yield "  Signals " + ", ".join(
                f"{name}: {signals_at(player, place) or 'none'}" for name, place in places.items()
            )
        if self.state.commander == seat and self.state.orders[MISSIONS_LAID]:
            yield f"  To lay:{self.order(MISSIONS_LAID)}"

    def _markets(self) -> list[str]:
        lines = ["Markets"]
        for slot, card in enumerate(self.state.market):
            if card != NONE:
                face = "(captured)" if self.state.captured >> slot & 1 else self.entry(card).text
                marks = self._marks(card) + " [Energy Cell]" * (self.state.sponsored >> slot & 1)
                lines.append(f"  {slot:2} {self.entry(card).name}: {face}{marks}")
        if any(player.automa == Automa.CHRONO for player in self.players):
            lines.append(
                "  Chrono needs: "
                + ", ".join(f"{m.name.lower()} {self.state.need[m]}" for m in list(Market)[:MARKETS])
            )
        return lines

    def _missions(self) -> list[str]:
        lines = ["Missions"]
        for place in range(MISSIONS_LAID):
            mission = self.items[self.content.missions[self.state.missions[place]].item]
            lines.append(f"  {place:2} round {place // MISSIONS_A_ROUND + 1}, {mission.name}: {mission.text}")
            lines[-1] += self.order(place)
        return lines

    def _faction(self, seat: int) -> str:
        player, content = self.players[seat], self.content
        holder = (
            content.factions[player.faction].powers
            if player.automa == NONE
            else content.automas[player.automa]
        )
        return self.items[int(holder.item)].name

    def standing(self, seat: int) -> tuple[str, list[str]]:
        """Who has a seat, and what is on its pad."""
        player = self.players[seat]
        return f"Seat {seat}{' (you)' * (seat == self.viewer)}, {self._faction(seat)}", [
            f"{player.supplies} Supplies"
            + (f" ({self._scores[seat]} if it ended now)" if self._scores else ""),
            f"{player.resources[0]} Technology",
            f"{player.resources[1]} Energy",
            f"{player.reserve} Scrappers in reserve",
            f"{player.bought} Market card{'s' * (player.bought != 1)} worth {player.card_supplies}",
        ]

    def tokens(self, seat: int) -> Iterator[str]:
        player, own = self.players[seat], self.viewer in (seat, None)
        if player.automa == Automa.FAUNS or player.sacrificed.any():
            colours = [colour for colour in Outpost if colour < COLOURS or player.sacrificed[colour]]
            yield "Sacrificed: " + ", ".join(f"{player.sacrificed[c]} {c.name.lower()}" for c in colours)
        if player.automa != NONE:
            return
        faces = [
            Primitive(face).name.title() for face, number in enumerate(player.boosts) for _ in range(number)
        ]
        advantages = [
            self.items[self.content.advantages[player.advantage[colour]].item].name
            + ("" if shown else " (face down)")
            for colour in Outpost
            if ((shown := player.revealed >> colour & 1) or own) and player.advantage[colour] != NONE
        ]
        columns = ", ".join(str(column + 1) for column in members(player.columns_used))
        boosts = ", ".join(faces) if own and faces else len(faces)
        yield f"Candy Boosts: {boosts}. Mission columns used: {columns or 'none'}"
        yield f"Advantages: {', '.join(advantages) or 'none revealed'}"

    def card(self, seat: int, place: int) -> tuple[str, str]:
        """Its name and its effects."""
        card = self.entry(self.players[seat].cards[place])
        if card.kind == "Market card":  # Less the two sentences on its price and its Supplies.
            return card.name, card.text.rsplit(". ", 2)[0]
        return card.name.removeprefix(f"{self._faction(seat)}: "), card.text

    def _player(self, seat: int) -> list[str]:
        player, (title, facts) = self.players[seat], self.standing(seat)
        lines = [f"{title}: {', '.join(facts)}", *(f"  {line}" for line in self.tokens(seat))]
        if player.automa != NONE:
            return lines
        lines += self._pack_pad(seat)
        for label, places in (
            ("in hand", player.hand),
            ("played", player.face_up),
            ("face down", player.face_down),
        ):
            for place in members(places):
                name, effects = self.card(seat, place)
                lines.append(f"  {place:2} {label:9} {name}: {effects}{self._marks(player.cards[place])}")
        return lines
