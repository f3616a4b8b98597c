"""The question at hand in words, and what the answers to one of the pack's stand for."""

from collections.abc import Callable, Sequence
from typing import Any

from dei_env.constants import BLOCK, BLOCK_OF, EXCHANGED_FROM_SUPPLY, NONE, Group, Outpost, Pick, Play, Task
from dei_env.vocabulary import Primitive
from game_core.content.fields import words
from game_core.game import Entry
from game_core.jit import members

_TASKS = {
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
    Task.WHOSE: "choose a seat, to {deed}",
    Task.SOURCE: "choose a Region, to {deed}",
    Task.TARGET: "choose where to {deed}",
    Task.UNIT: "choose a piece, to {deed}",
    Task.OPTION: "choose how to {deed}",
    Task.CARD: "choose a card, to {deed}",
}
# Any other deed goes by its phrase.
_DEEDS = {
    Primitive.CONTROL_MOVE: "Move a rival's Unit",
    Primitive.CONTROL_COLLECT: "Collect with a rival's Unit",
    Primitive.GO_HOME: "take the Leader home",
    Primitive.SIGNAL: "place a Signal",
    Primitive.SHIFT_SIGNAL: "move a Signal",
    Primitive.HACK: "put a Signal on a Drone card",
    Primitive.OPERATE: "take the figure",
    Primitive.CHOOSE: "act",
    Primitive.PLACE: "place a Scrapper",
    Primitive.LOSE_SCRAPPER: "lose a Scrapper",
    Primitive.SHIELD: "meet the Drone",
    Primitive.LAIR: "place a Lair",
    Primitive.BARRACKS: "place Barracks",
    Primitive.TAKE: "take a Resource",
    Primitive.OFFER: "sacrifice a Resource",
    Primitive.PICK_BOOST: "use the bribe",
    Primitive.TAKE_SPARE: "replace the card",
    Primitive.CHOOSE_LEADER: "be led",
    Primitive.GOAL: "complete a mission",
    Primitive.COPY_MISSION: "score a Mission",
    Primitive.LAY_ORDER: "lay the Order",
    Primitive.DENOUNCE: "leave Big Ben",
    Primitive.SHED_PENALTY: "denounce",
    Primitive.INSTEAD: "take the action",
}


class Question:
    """The one on top of a position's stack."""

    def __init__(self, content: Any, items: Sequence[Entry], state: Any) -> None:
        self._content, self._items, self._state = content, items, state
        self.frame = state.stack[state.depth - 1]
        self._player = state.players[self.frame.seat]

    def text(self, region_name: Callable[[int], str]) -> str:
        frame, primitive = self.frame, Primitive(self.frame.primitive)
        deed = _DEEDS.get(primitive, words(primitive))
        return _TASKS[frame.task].format(here=region_name(frame.here), to=region_name(frame.to), deed=deed)

    def answers(self) -> dict[int, str]:
        """By action: those of the legal answers whose own names do not say what they are here."""
        block = BLOCK_OF[self.frame.task]
        names = {BLOCK * block + choice: self._name(block, choice) for choice in members(self.frame.options)}
        return {action: name for action, name in names.items() if name}

    def _of(self, record: Any) -> str:
        return self._items[int(record.item)].name

    def _name(self, block: int, choice: int) -> str:
        content, frame = self._content, self.frame
        if block == BLOCK_OF[Task.UNIT] and choice >= Group.FIGURE:
            return self._of(content.figures[choice - Group.FIGURE].powers)
        collecting = frame.task == Task.COLLECT_WHAT or (frame.task, frame.primitive) == (
            Task.OPTION,
            Primitive.CONTROL_COLLECT,
        )
        if collecting and choice == EXCHANGED_FROM_SUPPLY:
            return "Technology from the supply, as an Energy Cell"
        if frame.task == Task.TURN and Play.AHAB <= choice < Play.LOOT:
            return self._of(content.ahab_cards[self._state.ahab_row[choice - Play.AHAB]])
        if frame.task == Task.CARD and frame.primitive == Primitive.SHED_PENALTY:
            return f"{self._of(content.penalties[self._player.penalties[choice]])} (place {choice})"
        return (
            self._option(choice - Pick.OPTION) if frame.task == Task.OPTION and choice >= Pick.OPTION else ""
        )

    def _option(self, number: int) -> str:
        content, primitive, player = self._content, self.frame.primitive, self._player
        faction = content.factions[player.faction]
        if primitive == Primitive.INSTEAD:
            held = [content.abilities[n] for n in player.abilities[: player.ability_count] if n != NONE]
            return next(self._of(a) for a in held if a.option == number) if number else "the action itself"
        if primitive in (Primitive.SHIFT_SIGNAL, Primitive.FRIGHTEN):
            return f"a Signal of {number}"
        if primitive == Primitive.SHIELD:
            return "decline its effect" if number else "accept its effect"
        if primitive == Primitive.DENOUNCE:
            return "denounce" if number else "do not denounce"
        if primitive == Primitive.GROW:
            return f"the {Outpost(number).name.lower()} Outpost"
        if primitive == Primitive.PICK_BOOST:
            return f"a Candy Boost: {Primitive(number - 1).name.title()}" if number else "no Candy Boost"
        if primitive == Primitive.CHOOSE_LEADER:
            return self._of(content.advantages[faction.leaders.first + number])
        if primitive == Primitive.GOAL:
            return self._of(content.goals[faction.goals.first + number])
        if primitive == Primitive.SHED_PENALTY:
            return f"{self._of(content.penalties[list(members(self.frame.party))[number]])} (drawn {number})"
        return self._of(content.cards[faction.spares.first + number]).partition(": ")[2]
