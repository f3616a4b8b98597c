"""A position of D.E.I. as text."""

from collections.abc import Sequence
from typing import Any

from dei_env import schema
from dei_env.narration import region_name
from dei_env.terms import (
    COLOURS,
    MISSIONS_A_ROUND,
    MISSIONS_LAID,
    NEUTRAL,
    NONE,
    TILE_REGIONS,
    Automa,
    Construction,
    Market,
    Primitive,
    Task,
)
from game_core.game import Entry
from game_core.jit import members

_SIDES = ("north", "east", "south", "west")
_QUESTIONS = {
    Task.ENTER: "choose a Neutral Refuge to enter at",
    Task.ENLIST: "choose where to Enlist",
    Task.MOVE_FROM: "choose where to Move from",
    Task.MOVE_TO: "choose where to Move to from {here}",
    Task.MOVE_GROUP: "choose who Moves from {here} to {to}",
    Task.COLLECT_IN: "choose where to Collect",
    Task.COLLECT_WHAT: "choose what to Collect in {here}",
    Task.BUILD_WHAT: "choose what to Build",
    Task.BUILD_IN: "choose where to Build",
    Task.BUILD_TO: "choose where the link from {here} leads",
    Task.LOSE_IN: "choose where to lose a Scrapper",
    Task.KILL_WHOM: "choose the target of a Kill",
    Task.DRONE_WHICH: "choose a Drone",
    Task.DRONE_TO: "choose where the Drone stops",
    Task.AIRLIFT_TO: "choose where to send a Scrapper",
    Task.AIRLIFT_AGAIN: "say whether a second Scrapper goes",
    Task.TURN: "play a card, spend a Candy Boost or end the turn",
    Task.EFFECTS: "choose an effect",
    Task.DISCARD: "choose the card to play face down",
    Task.BUY: "choose a Market card",
    Task.MISSION: "choose a Mission",
    Task.SOLAR_FLARE: "choose what the Solar Flare takes from {here}",
}


class Drawing:
    """As `viewer` sees it, or with everything shown."""

    def __init__(
        self, content: Any, items: Sequence[Entry], board: schema.Map | None, state: Any, viewer: int | None
    ) -> None:
        self.content, self.items, self.map, self.state, self.viewer = content, items, board, state, viewer
        self.players = [state.players[seat] for seat in range(content.seats)]

    def text(self, stand_ins: bool) -> str:
        title = f"D.E.I.{' (stand-in content)' * stand_ins}. "
        sections = [self._status(), self._board(), self._markets(), self._missions()]
        sections += [self._player(seat) for seat in range(len(self.players))]
        return title + "\n\n".join("\n".join(line.rstrip() for line in lines) for lines in sections)

    def _region(self, region: int) -> str:
        return region_name(self.map, region)

    def _card(self, card: int) -> Entry:
        return self.items[int(self.content.cards[card].item)]

    def _status(self) -> list[str]:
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
        frame = state.stack[state.depth - 1]
        question = _QUESTIONS[frame.task].format(here=self._region(frame.here), to=self._region(frame.to))
        return [*lines, f"Seat {state.to_move} to {question}."]

    def _board(self) -> list[str]:
        board, columns = self.state.board, self.content.columns
        regions = list(members(board.ground | board.roofs))
        width = max(len(self._region(region)) for region in regions)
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
            name = f"{self._region(region):{width}}"
            lines.append(f"  {region:2} {name} {where:5} {stock:6} {units:15} {self._things(region)}")
        return lines

    def _things(self, region: int) -> str:
        state, board = self.state, self.state.board
        things = [
            f"{Market(c).name.lower()} Outpost"
            for c in range(COLOURS)
            if int(board.outposts[c]) >> region & 1
        ]
        for owner in (*range(len(self.players)), NEUTRAL):
            whose = "Neutral" if owner == NEUTRAL else f"seat {owner}'s"
            if int(board.constructions[owner, Construction.REFUGE]) >> region & 1:
                things.append(f"{whose} Refuge")
            for other in members(board.joined_by[owner, region]):
                kind = "Elevator" if (1 << region | 1 << other) & board.ground else "Bridge"
                things.append(f"{whose} {kind} to {other}")
        drones = range(self.content.drone_count)
        things += [self.items[self.content.drones[d].item].name for d in drones if state.drone[d] == region]
        things += ["Lair"] * (state.lairs >> region & 1)
        if any(player.automa == Automa.CHRONO for player in self.players):
            things += ["Altar"] * (board.altars >> region & 1)
        if self.map is not None:
            things.append(f"next to {' '.join(map(str, members(board.adjacent[region])))}")
        return ", ".join(things)

    def _markets(self) -> list[str]:
        lines = ["Markets"]
        for slot, card in enumerate(self.state.market):
            if card != NONE:
                face = "(captured)" if self.state.captured >> slot & 1 else self._card(card).text
                lines.append(f"  {slot:2} {self._card(card).name}: {face}")
        if any(player.automa == Automa.CHRONO for player in self.players):
            lines.append(
                "  Chrono needs: " + ", ".join(f"{m.name.lower()} {self.state.need[m]}" for m in Market)
            )
        return lines

    def _missions(self) -> list[str]:
        lines = ["Missions"]
        for place in range(MISSIONS_LAID):
            mission = self.items[self.content.missions[self.state.missions[place]].item]
            lines.append(f"  {place:2} round {place // MISSIONS_A_ROUND + 1}, {mission.name}: {mission.text}")
        return lines

    def _player(self, seat: int) -> list[str]:
        player, content = self.players[seat], self.content
        own = self.viewer in (seat, None)
        item = (
            content.factions[player.faction].powers.item
            if player.automa == NONE
            else content.automas[player.automa].item
        )
        faction = self.items[item].name
        lines = [
            f"Seat {seat}{' (you)' * (seat == self.viewer)}, {faction}: {player.supplies} Supplies, "
            f"{player.resources[0]} Technology, {player.resources[1]} Energy, "
            f"{player.reserve} Scrappers in reserve, "
            f"{player.bought} Market cards worth {player.card_supplies}"
        ]
        if player.automa == Automa.FAUNS:
            lines.append(
                "  Sacrificed: "
                + ", ".join(f"{player.sacrificed[c]} {Market(c).name.lower()}" for c in range(COLOURS))
            )
        if player.automa != NONE:
            return lines
        faces = [
            Primitive(face).name.title() for face, number in enumerate(player.boosts) for _ in range(number)
        ]
        advantages = [
            self.items[content.advantages[player.advantage[colour]].item].name
            + ("" if shown else " (face down)")
            for colour in range(COLOURS)
            if (shown := player.revealed >> colour & 1) or own
        ]
        columns = ", ".join(str(column + 1) for column in members(player.columns_used))
        boosts = ", ".join(faces) if own and faces else len(faces)
        lines.append(f"  Candy Boosts: {boosts}. Mission columns used: {columns or 'none'}")
        lines.append(f"  Advantages: {', '.join(advantages) or 'none revealed'}")
        for label, places in (
            ("in hand", player.hand),
            ("played", player.face_up),
            ("face down", player.face_down),
        ):
            for place in members(places):
                card = self._card(player.cards[place])
                if card.kind == "faction card":
                    name, effects = card.name.removeprefix(f"{faction}: "), card.text
                else:  # Less the two sentences on its price and its Supplies.
                    name, effects = card.name, card.text.rsplit(". ", 2)[0]
                lines.append(f"  {place:2} {label:9} {name}: {effects}")
        return lines
