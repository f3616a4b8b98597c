"""Fateforge's actions and events in words."""

from collections.abc import Callable, Sequence

from fateforge_env.box import Box
from fateforge_env.happenings import Happened, Loss
from fateforge_env.scoring import SCORES
from fateforge_env.terms import (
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
from game_core.fields import words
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
    Happened.HERO: "Seat {seat} plays {item}",
    Happened.PET: "Seat {seat} is the warden of {item}",
    Happened.BUY: "Seat {seat} buys {item} for {amount} gold",
    Happened.CAMPAIGN: "The campaign is {item}",
    Happened.SCENE: "The scene is {item}",
    Happened.ROUND: "Round {number} begins",
    Happened.ARRIVE: "{item}{tag} arrives in {zone}",
    Happened.ROLL: "Seat {seat} rolls {item}: {face}",
    Happened.REROLL: "{item} spends an energy to re-roll its misses",
    Happened.REROLL_PET: "{item}'s warden spends an energy to re-roll its die",
    Happened.DASH: "{item} spends an energy to Dash",
    Happened.ORDER: "{item} takes place {number} in player order",
    Happened.TURN: "{item} acts",
    Happened.MOVE: "{item} goes to {zone}",
    Happened.OPEN: "{item} opens the door to {zone}",
    Happened.POWER: "Seat {seat} uses {item}",
    Happened.GIFT: "{item} gains {amount} {gift}",
    Happened.DAMAGE: "Seat {seat} deals {amount} to {item} #{detail}",
    Happened.DEFEAT: "{item} #{detail} is defeated",
    Happened.STUNNED: "{item} #{detail} is stunned",
    Happened.ENEMY_BLOCKS: "{item} #{detail} blocks {amount}",
    Happened.ENEMY_TURN: "{item} #{detail} acts, at distance {band}",
    Happened.ENEMY_MOVE: "{item}{tag} goes to {zone}",
    Happened.ENEMY_GAIN: "{item} gains {amount} {boon}",
    Happened.BLOCKED: "{item} blocks {amount}",
    Happened.WOUND: "{item} loses {amount} health",
    Happened.SHAKEN: "{item} loses a morale token",
    Happened.DRAINED: "{item} loses {amount} energy",
    Happened.KO: "{item} is KO'd",
    Happened.PANIC: "{item} panics",
    Happened.EXPLORE: "{item} explores {zone}",
    Happened.RUNE: "{item} takes control of the rune in {zone}",
    Happened.RUNE_LOST: "The rune in {zone} is flipped back",
    Happened.PICK_UP: "{item} picks up {amount} gems and {detail} food",
    Happened.DRINK: "{item} drinks from the fountain",
    Happened.EAT: "Seat {seat} eats",
    Happened.EXIT: "{item} Exits",
    Happened.TRAP_LAID: "A Trap is laid in {zone}",
    Happened.TRAP_SPRUNG: "{item} springs the Trap in {zone}",
    Happened.TRAP_DISARMED: "{item} disarms the Trap in {zone}",
    Happened.SPELL: "{item} is cast on {zone}",
    Happened.TOKEN: "The spell token lies in {zone}: {aura}",
    Happened.TOKEN_GONE: "The spell token leaves {zone}",
    Happened.WON: "{item} is won",
    Happened.LOST: "{item} is lost: {loss}",
}


def narrate(box: Box, items: Sequence[Entry], event: Event) -> str:
    sentence, amount, detail = _SENTENCES[event.kind], event.amount, event.detail
    if event.kind is Happened.DAMAGE and event.seat < 0:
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
