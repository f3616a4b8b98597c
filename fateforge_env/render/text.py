"""A position of Fateforge as text."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from fateforge_env.constants import (
    CHARACTERS,
    FIRST_HENCHMAN,
    MAX_EQUIPMENT,
    MAX_SKILLS,
    PET_SET,
    RESULTS,
    SEATS,
    Act,
    Aura,
    Gift,
    Objective,
    Question,
    School,
    Status,
)
from fateforge_env.content.validate import Box
from fateforge_env.render.narration import ACTION_NAMES
from game_core.content.fields import words
from game_core.game import Entry
from game_core.jit import Array, members, row

_QUESTIONS = {
    Question.PREPARE: "prepare {actor}",
    Question.ORDER: "choose who is next in player order",
    Question.WHO_ACTS: "choose who acts first",
    Question.ACT: "act with {actor}",
    Question.AIM: "choose a target for {actor}'s {effect}",
    Question.BLOCK: "say whether {actor} blocks an attack of {damage}",
}


class _Drawn(Protocol):
    """What is read of the setup, which lies above this module."""

    box: Box

    @property
    def items(self) -> Sequence[Entry]: ...

    @property
    def content(self) -> Array: ...

    @property
    def stand_ins(self) -> Sequence[Entry]: ...


class Drawing:
    def __init__(self, setup: _Drawn, state: Any) -> None:
        self.setup, self.state, self.content = setup, state, row(setup.content, 0)
        self.scene, self.record = setup.box.scenes.entries[state.scene], self.content.scenes[state.scene]

    def text(self) -> str:
        sections = (self.status(), self._zones(), self._characters(), [self.prompt()])
        return "\n\n".join("\n".join(lines) for lines in sections)

    def _item(self, record: Any) -> str:
        return self.setup.items[int(record.item)].name

    def character(self, who: int) -> str:
        return self._item(self.state.characters[who])

    def enemy(self, number: int) -> str:
        return f"{self._item(self.content.enemies[self.state.enemies[number].kind])} #{number}"

    def _power(self, who: int, slot: int) -> Entry:
        own = MAX_EQUIPMENT + self.state.characters[who].sheet * MAX_SKILLS
        return self.setup.items[
            int(self.content.powers[own + slot if slot < MAX_SKILLS else slot - MAX_SKILLS].item)
        ]

    def power(self, who: int, slot: int) -> str:
        return self._power(who, slot).name.rpartition(": ")[2]

    def objectives(self) -> str:
        needs = zip(Objective, self.record.needs[self.content.seats], self.state.progress, strict=True)
        return "".join(f"{words(kind)} {made}/{need}, " for kind, need, made in needs if need) + "then Exit"

    def status(self) -> Iterator[str]:
        state, chapters = self.state, self.content.chapters
        chapter = f", scene {state.chapter + 1} of {chapters}" * bool(chapters)
        yield f"Fateforge{' (stand-in content)' * bool(self.setup.stand_ins)}. {self.scene.name}{chapter}"
        yield f"Round {state.round + 1} of {self.scene.rounds}. Objectives: {self.objectives()}"

    def features(self, number: int) -> list[str]:
        """What a zone has, but for its links and those who are in it."""
        state, zone = self.state, self.scene.zones[number]
        there = {
            "exit": zone.exit,
            "warren": zone.warren,
            "difficult": zone.difficult,
            "Trap": state.traps >> number & 1,
            "fountain": state.fountains >> number & 1,
            f"{zone.gems} gem{'s' * (zone.gems > 1)}": state.gem_zones >> number & 1,
            f"{state.food[number]} food": state.food[number],
            zone.token: state.tokens >> number & 1,
            "rune, controlled": (self.record.runes & ~state.tokens) >> number & 1,
            f"{words(School(state.aura_school))} spell: {words(Aura(state.aura))}": (
                state.aura != Aura.NONE and state.aura_zone == number
            ),
        }
        return [name for name, present in there.items() if present]

    def _zones(self) -> Iterator[str]:
        state, record = self.state, self.record
        for number, zone in enumerate(self.scene.zones):
            links = [f"#{other}" for other in members(state.ways[number])]
            links += [f"#{other} (door)" for other in members(record.doors[number] & ~state.ways[number])]
            links += [f"#{other} (portal)" for other in members(record.portals[number])]
            arrows = [
                f"{key} against {name}" for key in ("barricade", "blockade") for name in getattr(zone, key)
            ]
            yield "; ".join(
                [
                    f"#{number} {zone.name} leads to {', '.join(links) or 'nowhere'}",
                    *self.features(number),
                    *arrows,
                ]
            )
            pieces = [self.character(who) for who in members(state.friends_in[number])]
            pieces += [self._foe(enemy) for enemy in members(state.enemies_in[number])]
            if pieces:
                yield f"     {', '.join(pieces)}"

    def _foe(self, number: int) -> str:
        enemy, state = self.state.enemies[number], self.state
        marks = {"leader": state.leaders, "Blocker": state.blockers, "stunned": state.stunned}
        facts = [f"health {enemy.health}", *[f"blocks {enemy.blocks}"] * bool(enemy.blocks)]
        facts += [mark for mark, bits in marks.items() if bits >> number & 1]
        return f"{self.enemy(number)} ({', '.join(facts)})"

    def facts(self, who: int) -> list[str]:
        character, pet = self.state.characters[who], PET_SET >> who & 1
        if character.status == Status.DOWN:
            return ["panicked" if pet else "KO'd"]
        facts = ["Exited"] * (character.status == Status.EXITED)
        facts += [f"{'morale' if pet else 'health'} {character.health}/{character.most_health}"]
        facts += [f"energy {character.energy}"] * (who < SEATS)
        facts += [f"{key} {getattr(character, key)}" for key in ("blocks", "food") if getattr(character, key)]
        return facts + ["in cover"] * (self.state.covered >> who & 1)

    def results(self, who: int) -> str:
        character = self.state.characters[who]
        held = {words(Gift(kind)): character.pool >> 8 * kind & 0xFF for kind in range(RESULTS)}
        held["miss"] = character.missed.bit_count() * (self.state.question == Question.PREPARE)
        return ", ".join(f"{number} {name}" for name, number in held.items() if number)

    def _characters(self) -> Iterator[str]:
        state = self.state
        for who in sorted(range(CHARACTERS), key=lambda who: (who >= FIRST_HENCHMAN, who % SEATS)):
            character = state.characters[who]
            if character.status == Status.ABSENT:
                continue
            seat = f"Seat {who}, " if who < SEATS else "  Pet " if who < FIRST_HENCHMAN else "Henchman "
            place = (
                [f"place {state.place[who] + 1} in order"] if who < SEATS and state.ordered >> who & 1 else []
            )
            held = self.results(who) if character.status == Status.ON_MAP else ""
            yield (
                f"{seat}{self.character(who)}: {', '.join(self.facts(who) + place)}"
                + f". Has {held}" * bool(held)
            )
            if character.powers:
                yield f"    {', '.join(self.power(who, slot) for slot in members(character.powers))}"

    def choice(self, action: int) -> str:
        """A legal action, in the names of this position."""
        zones, question = self.scene.zones, self.state.question
        dash = "Dash: " * (question == Question.PREPARE)
        if question == Question.BLOCK:
            return "lose a morale token" if action == Act.DONE else "block it"
        if action < Act.OPEN:
            return f"{dash}go to {zones[action].name}"
        if action < Act.CHARACTER:
            return f"{dash}open the door to {zones[action - Act.OPEN].name}"
        if action < Act.DONE:
            return self.character(action - Act.CHARACTER)
        if Act.ENEMY <= action < Act.POWER:
            near = self.state.enemies[action - Act.ENEMY].zone == self.state.characters[self.state.actor].zone
            return ("" if question == Question.AIM else "hit " if near else "shoot ") + self.enemy(
                action - Act.ENEMY
            )
        if Act.POWER <= action < Act.EAT:
            return f"use {self.power(self.state.actor, action - Act.POWER)}"
        return ACTION_NAMES[action].name

    def explained(self, action: int) -> str:
        """The same, with what a skill costs and gives."""
        if not Act.POWER <= action < Act.EAT:
            return self.choice(action)
        facts = self._power(self.state.actor, action - Act.POWER).text.split("; ")
        use = [
            fact.removeprefix("effects ") for fact in sorted(facts) if fact.startswith(("cost ", "effects "))
        ]
        return f"{self.choice(action)}: {'; '.join(use)}"

    def prompt(self) -> str:
        state = self.state
        if state.finished:
            return "The heroes have won." if state.won else "The heroes have lost."
        effect = words(Gift(state.pending.effects[state.step].gift)) if state.question == Question.AIM else ""
        asked = _QUESTIONS[state.question].format(
            actor=self.character(state.actor), effect=effect, damage=state.enemy_phase.damage
        )
        return f"Seat {state.to_move} is to {asked}."
