"""The legal actions of a position, in the names of its Regions, cards and rivals."""

from typing import Any

from dei_env.constants import BLOCK, Group, Pick, Play, Task
from dei_env.content.phrases import ACTIONS_BY_NAME, GAINS
from dei_env.render.narration import ACTION_NAMES
from dei_env.render.questions import Question
from dei_env.render.text import Drawing
from dei_env.vocabulary import Measure, Primitive, Style, Where
from game_core.content.fields import words

_PHRASES = {(action.primitive, action.style): name for name, action in reversed(ACTIONS_BY_NAME.items())}
_GAINS = {primitive: name for name, primitive in GAINS.items()}


class Choices(Drawing):
    def name(self, action: int) -> str:
        question, (block, choice) = Question(self.content, self.items, self.state), divmod(action, BLOCK)
        if special := question.answers().get(action):
            return special
        named = (self._place, self._play, self._pick, self._group)[block](question.frame, choice)
        return named or ACTION_NAMES[action].name

    def _place(self, frame: Any, choice: int) -> str:
        return self.region(choice)

    def _play(self, frame: Any, choice: int) -> str:
        if choice < Play.EFFECT:
            hacked = frame.task == Task.CARD and frame.primitive == Primitive.HACK
            seat = (frame.seat + frame.what - Pick.RIVAL) % len(self.players) if hacked else frame.seat
            return "{}: {}".format(*self.card(seat, choice))
        if Play.SPECIAL <= choice < Play.BOOST or choice == Play.OTHER + Primitive.ACTIVATE - Primitive.BUILD:
            program = self.content.programs[frame.program]
            return next(self._effect(e) for e in program.effects[: program.length] if e.action == choice)
        return ""

    def _effect(self, effect: Any) -> str:
        primitive, content = Primitive(effect.primitive), self.content
        if primitive is Primitive.ACTIVATE:
            text = "activate " + (
                self.items[content.drones[effect.amount].item].name if effect.amount >= 0 else "a Drone"
            )
        elif Primitive.OPERATE <= primitive <= Primitive.BRING:
            verb = "activate" if primitive is Primitive.OPERATE else words(primitive)
            text = f"{verb} {self.items[content.figures[effect.amount].powers.item].name}"
        elif primitive >= Primitive.GAIN_SUPPLIES:
            amount = "by the table:" if effect.steps else effect.amount
            text = f"gain {amount} {_GAINS[primitive]}" if primitive in _GAINS else f"lose {amount} supply"
        else:
            text = _PHRASES.get((primitive, effect.style & ~Style.BORNE), words(primitive))
        text += f" {words(Where(effect.where))}" * bool(effect.where)
        return text + f" per {f'{effect.every} × ' * (effect.every > 1)}{words(Measure(effect.per))}" * bool(
            effect.per
        )

    def _pick(self, frame: Any, choice: int) -> str:
        state, content = self.state, self.content
        if choice < Pick.MISSION:
            entry = self.entry(state.market[choice])
            return f"{entry.name}: {entry.text}"
        if choice < Pick.RIVAL:
            place = choice - Pick.MISSION
            mission = self.items[content.missions[state.missions[place]].item]
            return f"{mission.name}, of round {place // 2 + 1}: {mission.text}{self.order(place)}"
        return (
            self.standing((frame.seat + choice - Pick.RIVAL) % len(self.players))[0]
            if choice < Pick.RESOURCE
            else ""
        )

    def _group(self, frame: Any, choice: int) -> str:
        if choice >= Group.DRONE:
            return self.items[int(self.content.drones[choice - Group.DRONE].item)].name
        if frame.primitive == Primitive.HIRE:
            return "hire nobody"
        scrappers = choice % Group.WITH_LEADER
        parts = ["the Leader"] * (choice >= Group.WITH_LEADER) + [
            f"{scrappers} Scrapper{'s' * (scrappers > 1)}"
        ] * bool(scrappers)
        return " and ".join(parts)
