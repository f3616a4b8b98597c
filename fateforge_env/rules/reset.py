"""Setting up: the party and its purchases, each scene, and each round's dice."""

import numpy as np

from fateforge_env.constants import (
    CHARACTERS,
    DICE,
    FIRST_HENCHMAN,
    FOOD_GOLD,
    GOLD,
    HENCHMAN_SET,
    MAX_SKILLS,
    NONE,
    NOWHERE,
    POWERS,
    SEATS,
    SKILL_GOLD,
    Aura,
    Status,
)
from fateforge_env.events import EventKind
from fateforge_env.rules.effects import resolve
from fateforge_env.rules.rulings import Rule
from fateforge_env.rules.spells import full_health
from fateforge_env.rules.turns import roll
from fateforge_env.rules.zones import place_of, put, put_enemy
from fateforge_env.state import (
    HENCHMAN_SHEETS,
    PET_SHEETS,
    Character,
    Content,
    State,
    has,
    is_pet,
    partner,
    power_of,
    scene_of,
    seat_of,
)
from game_core.chance import Stream, fork, pick
from game_core.contract import seat_of_player
from game_core.events import NOBODY, NOTHING, Log, report, used
from game_core.jit import Ints, Record, Table, clear, copy, field, inline_rule, lowest, members, rule, scratch

FOOD_SLOT = POWERS


class Purse(Record):
    gold: int = field(np.int32)
    for_skills: int = field(np.int32)
    # Sets of slots.
    on_offer: int = field(np.int32)
    barred: int = field(np.int32)
    within: Ints = field(np.int32, GOLD + 1)  # By gold: what costs no more than that.
    unlocks: Ints = field(np.int32, POWERS)  # By skill: its level II.


class Purses(Record):
    of: Table[Purse] = field(Purse, SEATS)


@rule
def enrol(state: State, content: Content, who: int, number: int) -> None:
    character, sheet = state.characters[who], content.sheets[number]
    character.sheet, character.item, character.range = number, sheet.item, sheet.range
    character.health = character.most_health = sheet.health
    character.most_energy, character.status = sheet.energy, Status.EXITED
    copy(character.dice, sheet.dice)


@rule
def equip(content: Content, log: Log, character: Character, slot: int) -> None:
    """What a power adds for good counts as its use. A level II keeps what its level I added."""
    power = power_of(content, character, slot)
    replaced = 1 << power.upgrades if power.upgrades != NONE else 0
    character.owned |= 1 << slot
    character.powers = character.powers & ~replaced | 1 << slot
    character.active = character.active & ~replaced | int(power.effects.length > 0) << slot
    character.most_health += power.health
    character.health += power.health
    character.most_energy += power.energy
    character.range += power.range
    character.traits |= power.traits
    if power.die != NONE:
        weapons = 0
        for other in members(character.owned):
            weapons += power_of(content, character, other).die != NONE
        character.dice[max(DICE - weapons, 0)] = power.die
        used(log, Rule.WEAPONS)
    if power.health | power.energy | power.range | power.traits or power.die != NONE:
        used(log, power.item)


@rule
def buy(state: State, content: Content, log: Log, purse: Purse, seat: int, slot: int) -> None:
    """A level II skill comes only on top of its level I."""
    hero = state.characters[seat]
    purse.barred |= 1 << slot
    if slot == FOOD_SLOT:
        hero.food = 1
        purse.gold -= FOOD_GOLD
        used(log, Rule.FOOD_FOR_SALE)
        report(log, EventKind.BUY, seat, content.food, FOOD_GOLD)
        return
    power = power_of(content, hero, slot)
    purse.gold -= power.gold
    purse.for_skills -= power.gold * (slot < MAX_SKILLS)
    purse.on_offer |= purse.unlocks[slot]
    used(log, Rule.EQUIPMENT if slot >= MAX_SKILLS else Rule.SKILL_GOLD)
    if power.upgrades != NONE:
        used(log, Rule.SKILL_LEVELS)
    report(log, EventKind.BUY, seat, power.item, power.gold)
    equip(content, log, hero, slot)


@inline_rule
def read_prices(content: Content, hero: Character, purse: Purse) -> None:
    clear(purse)
    purse.gold, purse.for_skills = GOLD, SKILL_GOLD
    purse.within[FOOD_GOLD] = 1 << FOOD_SLOT
    purse.on_offer = content.equipment | (1 << content.sheets[hero.sheet].skills) - 1 | 1 << FOOD_SLOT
    for slot in members(purse.on_offer ^ 1 << FOOD_SLOT):
        power = power_of(content, hero, slot)
        purse.within[power.gold] |= 1 << slot
        if power.upgrades != NONE:
            purse.on_offer ^= 1 << slot
            purse.unlocks[power.upgrades] |= 1 << slot
    for gold in range(GOLD):
        purse.within[gold + 1] |= purse.within[gold]


@inline_rule
def affordable(purse: Purse) -> int:
    skills = purse.within[min(purse.gold, purse.for_skills)]
    return purse.on_offer & ~purse.barred & purse.within[purse.gold] & (skills | -1 << MAX_SKILLS)


@rule
def go_shopping(state: State, content: Content, log: Log) -> None:
    """Those whose purchases are not given take turns to buy one thing at random, for as long as they can."""
    purses, sold, shoppers = scratch(Purses).of, 0, 0
    for player in range(content.seats):
        seat, member = seat_of_player(state, content, player), content.party[player]
        read_prices(content, state.characters[seat], purses[seat])
        used(log, Rule.GOLD)
        for slot in members(member.bought | member.food << FOOD_SLOT):
            buy(state, content, log, purses[seat], seat, slot)
        shoppers |= int(member.shops) << player
    while shoppers:
        for player in members(shoppers):
            seat = seat_of_player(state, content, player)
            wares = affordable(purses[seat]) & ~sold
            if wares:
                slot = pick(state.chance, log, wares)
                sold |= 1 << slot & content.equipment
                buy(state, content, log, purses[seat], seat, slot)
            else:
                shoppers ^= 1 << player


@rule
def gather_party(state: State, content: Content, log: Log) -> None:
    """Pets are drawn last, so that a seed gives the same heroes and purchases whatever the pets."""
    taken = 0
    for player in range(content.seats):
        seat = seat_of_player(state, content, player)
        hero = pick(state.chance, log, content.party[player].heroes & ~taken)
        taken |= 1 << hero
        enrol(state, content, seat, hero)
        report(log, EventKind.HERO, seat, content.sheets[hero].item)
    used(log, Rule.PARTY)
    go_shopping(state, content, log)
    choosing, taken = scratch(Stream), 0
    fork(choosing, state.chance)
    for player in range(content.seats):
        seat = seat_of_player(state, content, player)
        if content.party[player].pets:
            pet = pick(choosing, log, content.party[player].pets & ~taken)
            taken |= 1 << pet
            enrol(state, content, partner(seat), PET_SHEETS + pet)
            used(log, Rule.WARDENS)
            used(log, Rule.MORALE_TOKENS)
            report(log, EventKind.PET, seat, content.sheets[PET_SHEETS + pet].item)
            for slot in range(content.sheets[PET_SHEETS + pet].skills):
                equip(content, log, state.characters[partner(seat)], slot)


@rule
def lay_out(state: State, content: Content, log: Log, number: int) -> None:
    """The seats take the start zones in turn. Health and food are all that the party brings along."""
    state.scene, state.round, state.escaped, state.aura = number, 0, 0, Aura.NONE
    scene = scene_of(state, content)
    state.on_map = state.alive = state.blockers = state.leaders = state.stunned = 0
    state.traps, state.fountains, state.tokens = scene.traps, scene.fountains, scene.tokens
    state.gem_zones, state.food_zones = scene.gem_zones, scene.food_zones
    fork(state.dice, state.later_dice)
    copy(state.food, scene.food)
    copy(state.ways, scene.ways)
    clear(state.enemies_in)
    clear(state.friends_in)
    clear(state.progress)
    used(log, Rule.SCENES)
    report(log, EventKind.SCENE, 0, scene.item)
    starts = 0
    for seat in range(content.seats):
        starts = starts & starts - 1 or scene.starts
        state.order[seat] = state.place[seat] = seat
        for who in (seat, partner(seat)):
            character = state.characters[who]
            if character.status != Status.ABSENT:
                character.health = character.most_health if is_pet(who) else max(character.health, 1)
                character.energy, character.blocks = character.most_energy, 0
                put(state, who, lowest(starts))
                if state.chapter:
                    used(log, Rule.MORALE_REFILL if is_pet(who) else Rule.HEALTH_CARRIES)
                    used(log, Rule.BETWEEN_SCENES)
    for who in range(FIRST_HENCHMAN, CHARACTERS):
        clear(state.characters[who])
        if who - FIRST_HENCHMAN < scene.henchman_count:
            arrival = scene.henchmen[who - FIRST_HENCHMAN]
            enrol(state, content, who, HENCHMAN_SHEETS + arrival.kind)
            put(state, who, arrival.zone)
            report(
                log, EventKind.ARRIVE, NOBODY, state.characters[who].item, NONE, place_of(state, arrival.zone)
            )
    for who in range(CHARACTERS):
        if not has(state.on_map, who):
            state.characters[who].zone = NOWHERE


@inline_rule
def bring_enemies(state: State, content: Content, log: Log) -> None:
    scene = scene_of(state, content)
    for number in members(scene.arriving[state.round] & scene.met_by[content.seats]):
        enemy, arrival = state.enemies[number], scene.enemies[number]
        kind = content.enemies[arrival.kind]
        enemy.kind, enemy.blocks = arrival.kind, 0
        enemy.health = full_health(state, content, number)
        put_enemy(state, number, arrival.zone)
        state.alive |= 1 << number
        state.blockers |= int(kind.blocker) << number
        state.leaders |= int(kind.leader) << number
        if state.round:
            used(log, Rule.REINFORCEMENTS)
        report(log, EventKind.ARRIVE, NOBODY, kind.item, number, place_of(state, arrival.zone))


@rule
def begin_round(state: State, content: Content, log: Log) -> None:
    """Each player's dice come from a stream of their own, with the pet's last."""
    state.acted = state.covered = state.rerolled = state.dashed = state.ordered = 0
    used(log, Rule.ROUNDS)
    report(log, EventKind.ROUND, NOBODY, NOTHING, state.round)
    bring_enemies(state, content, log)
    for who in range(CHARACTERS):
        character = state.characters[who]
        character.pool = content.sheets[character.sheet].results * has(state.on_map, who)
        character.used = character.missed = 0
    cup = scratch(Stream)
    for player in range(content.seats):
        seat = seat_of_player(state, content, player)
        fork(cup, state.dice)
        if has(state.on_map, seat):
            used(log, Rule.FOUR_DICE)
            for number in range(DICE):
                roll(content, log, cup, seat, state.characters[seat], number)
        if has(state.on_map, partner(seat)):
            used(log, Rule.PET_DIE if has(state.on_map, seat) else Rule.LONE_PET)
            roll(content, log, cup, seat, state.characters[partner(seat)], 0)
    for who in members(state.on_map & ~HENCHMAN_SET):
        for slot in members(state.characters[who].powers):
            power = power_of(content, state.characters[who], slot)
            if power.each_round.length:
                report(log, EventKind.POWER, seat_of(who), power.item)
                resolve(state, content, log, who, power.each_round)
