"""Attacks on heroes, pets and henchmen: blocks, morale, KO and panic."""

from fateforge_env.constants import SEATS, Question, Status
from fateforge_env.events import EventKind
from fateforge_env.rules.effects import resolve, tell
from fateforge_env.rules.rulings import Rule
from fateforge_env.rules.zones import lift
from fateforge_env.state import Content, State, has, is_pet, partner, power_of
from game_core.events import Log, report, used
from game_core.jit import inline_rule, members, rule


@rule
def panic(state: State, content: Content, log: Log, pet: int) -> None:
    """Its abilities resolve while it is still on the map."""
    character = state.characters[pet]
    used(log, Rule.PANIC)
    tell(state, log, EventKind.PANIC, pet)
    for slot in members(character.powers):
        power = power_of(content, character, slot)
        if power.on_panic.length:
            report(log, EventKind.POWER, partner(pet), power.item)
            resolve(state, content, log, pet, power.on_panic)
    lift(state, pet, Status.DOWN)


@rule
def shake(state: State, content: Content, log: Log, pet: int) -> None:
    """An attack that is not wholly blocked costs one morale token, and no block."""
    character = state.characters[pet]
    if character.blocks:
        used(log, Rule.SPARED_BLOCKS)
    character.health -= 1
    used(log, Rule.MORALE)
    tell(state, log, EventKind.SHAKEN, pet, 1)
    if not character.health:
        panic(state, content, log, pet)


@inline_rule
def block(state: State, log: Log, pet: int, amount: int) -> None:
    state.characters[pet].blocks -= amount
    used(log, Rule.PET_BLOCKS)
    tell(state, log, EventKind.BLOCKED, pet, amount)


@inline_rule
def hit_pet(state: State, content: Content, log: Log, pet: int, amount: int) -> None:
    """Its warden is asked if its blocks would stop the attack. Only Enemy Turns attack a pet."""
    if state.characters[pet].blocks >= amount:
        state.question, state.actor, state.enemy_phase.damage = Question.BLOCK, pet, amount
    else:
        shake(state, content, log, pet)


@rule
def attack(state: State, content: Content, log: Log, who: int, amount: int) -> None:
    """One attack, of this much damage."""
    if is_pet(who):
        hit_pet(state, content, log, who, amount)
        return
    character = state.characters[who]
    blocked = min(character.blocks, amount)
    if blocked:
        character.blocks -= blocked
        used(log, Rule.BLOCKS)
        used(log, Rule.LASTING_BLOCKS)
        tell(state, log, EventKind.BLOCKED, who, blocked)
    wounds = min(amount - blocked, character.health)
    if wounds:
        character.health -= wounds
        tell(state, log, EventKind.WOUND, who, wounds)
    if character.health:
        return
    used(log, Rule.KO)
    tell(state, log, EventKind.KO, who)
    lift(state, who, Status.DOWN)
    if who < SEATS and has(state.on_map, partner(who)):
        used(log, Rule.WARDEN_KO)
        panic(state, content, log, partner(who))
