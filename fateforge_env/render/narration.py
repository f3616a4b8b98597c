"""Fateforge's actions and events in words."""

from collections.abc import Callable, Sequence

from fateforge_env.constants import (
    CHARACTERS,
    ENEMIES,
    FIRST_HENCHMAN,
    FIRST_PET,
    MAX_EQUIPMENT,
    MAX_SKILLS,
    SEATS,
    ZONES,
    Aura,
    Deed,
    Gift,
)
from fateforge_env.content.validate import Box
from fateforge_env.events import EventKind, Loss
from fateforge_env.rules.scoring import SCORES
from game_core.content.fields import words
from game_core.game import Action, Entry, Event

BAND_NAMES = ("0", "1", "2+")
_LOSSES = {
    Loss.TIME: "time has run out",
    Loss.ALL_KO: "every hero is KO'd",
    Loss.OBJECTIVES: "the heroes left with an objective unmet",
    Loss.ESCORT: "a henchman who had to get out is KO'd",
}
_SENTENCES: dict[int, str] = {
    **{kind: f"Seat {{seat}} scores {{amount}} for {what}" for kind, what in SCORES.items()},
    EventKind.HERO: "Seat {seat} plays {item}",
    EventKind.PET: "Seat {seat} is the warden of {item}",
    EventKind.BUY: "Seat {seat} buys {item} for {amount} gold",
    EventKind.CAMPAIGN: "The campaign is {item}",
    EventKind.SCENE: "The scene is {item}",
    EventKind.ROUND: "Round {number} begins",
    EventKind.ARRIVE: "{item}{tag} arrives in {zone}",
    EventKind.ROLL: "Seat {seat} rolls {item}: {face}",
    EventKind.REROLL: "{item} spends an energy to re-roll its misses",
    EventKind.REROLL_PET: "{item}'s warden spends an energy to re-roll its die",
    EventKind.DASH: "{item} spends an energy to Dash",
    EventKind.ORDER: "{item} takes place {number} in player order",
    EventKind.TURN: "{item} acts",
    EventKind.MOVE: "{item} goes to {zone}",
    EventKind.OPEN: "{item} opens the door to {zone}",
    EventKind.POWER: "Seat {seat} uses {item}",
    EventKind.GIFT: "{item} gains {amount} {gift}",
    EventKind.DAMAGE: "Seat {seat} deals {amount} to {item} #{detail}",
    EventKind.DEFEAT: "{item} #{detail} is defeated",
    EventKind.STUNNED: "{item} #{detail} is stunned",
    EventKind.ENEMY_BLOCKS: "{item} #{detail} blocks {amount}",
    EventKind.ENEMY_TURN: "{item} #{detail} acts, at distance {band}",
    EventKind.ENEMY_MOVE: "{item}{tag} goes to {zone}",
    EventKind.ENEMY_GAIN: "{item} gains {amount} {boon}",
    EventKind.BLOCKED: "{item} blocks {amount}",
    EventKind.WOUND: "{item} loses {amount} health",
    EventKind.SHAKEN: "{item} loses a morale token",
    EventKind.DRAINED: "{item} loses {amount} energy",
    EventKind.KO: "{item} is KO'd",
    EventKind.PANIC: "{item} panics",
    EventKind.EXPLORE: "{item} explores {zone}",
    EventKind.RUNE: "{item} takes control of the rune in {zone}",
    EventKind.RUNE_LOST: "The rune in {zone} is flipped back",
    EventKind.PICK_UP: "{item} picks up {amount} gems and {detail} food",
    EventKind.DRINK: "{item} drinks from the fountain",
    EventKind.EAT: "Seat {seat} eats",
    EventKind.EXIT: "{item} Exits",
    EventKind.TRAP_LAID: "A Trap is laid in {zone}",
    EventKind.TRAP_SPRUNG: "{item} springs the Trap in {zone}",
    EventKind.TRAP_DISARMED: "{item} disarms the Trap in {zone}",
    EventKind.SPELL: "{item} is cast on {zone}",
    EventKind.TOKEN: "The spell token lies in {zone}: {aura}",
    EventKind.TOKEN_GONE: "The spell token leaves {zone}",
    EventKind.WON: "{item} is won",
    EventKind.LOST: "{item} is lost: {loss}",
}


def narrate(box: Box, items: Sequence[Entry], event: Event) -> str:
    sentence, amount, detail = _SENTENCES[event.kind], event.amount, event.detail
    if event.kind is EventKind.DAMAGE and event.seat < 0:
        sentence = sentence.replace("Seat {seat}", "A henchman")
    parts: dict[str, Callable[[], object]] = {
        "item": lambda: items[event.item].name,
        "number": lambda: amount + 1,
        "tag": lambda: f" #{amount}" * (amount >= 0),
        "zone": lambda: box.scenes.entries[detail >> 5].zones[detail & 31].name,
        "face": lambda: box.dice.entries[amount].faces[detail] or "miss",
        "gift": lambda: words(Gift(detail)),
        "band": lambda: BAND_NAMES[amount],
        "boon": lambda: "block" if detail == Deed.BLOCK else "health",
        "aura": lambda: words(Aura(amount)),
        "loss": lambda: _LOSSES[Loss(detail)],
    }
    needed = {name: part() for name, part in parts.items() if f"{{{name}}}" in sentence}
    return sentence.format(seat=event.seat, amount=amount, detail=detail, **needed) + "."


def _character(who: int) -> str:
    if who >= FIRST_HENCHMAN:
        return f"henchman {who - FIRST_HENCHMAN}"
    return f"{'pet' if who >= FIRST_PET else 'hero'} of seat {who % SEATS}"


ACTION_NAMES = (
    *(Action(f"go to zone {zone}", ("go",)) for zone in range(ZONES)),
    *(Action(f"open the door to zone {zone}", ("door",)) for zone in range(ZONES)),
    *(Action(_character(who), ("character",)) for who in range(CHARACTERS)),
    Action("done", ("pass",)),
    Action("re-roll the misses", ("reroll",)),
    Action("re-roll the pet die", ("reroll",)),
    Action("activate the token", ("token",)),
    Action("pick up", ("pick up",)),
    Action("drink from the fountain", ("heal",)),
    *(Action(f"enemy {number}", ("enemy",)) for number in range(ENEMIES)),
    *(Action(f"skill {slot}", ("power",)) for slot in range(MAX_SKILLS)),
    *(Action(f"equipment {slot}", ("power",)) for slot in range(MAX_EQUIPMENT)),
    Action("eat", ("heal",)),
    Action("Exit", ("exit",)),
)
