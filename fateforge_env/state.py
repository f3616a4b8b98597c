"""Fateforge's two records. A set of zones, characters, enemies or slots is one bit for each.

A pool of results is one integer, with a byte for the number of each kind.
"""

import numpy as np

from fateforge_env.constants import (
    BANDS,
    CHARACTERS,
    DICE,
    ENEMIES,
    FACES,
    FIRST_HENCHMAN,
    FIRST_PET,
    HENCHMEN,
    MAX_CHAPTERS,
    MAX_DICE,
    MAX_EFFECTS,
    MAX_ENEMY_KINDS,
    MAX_EQUIPMENT,
    MAX_HENCHMEN,
    MAX_HEROES,
    MAX_PETS,
    MAX_SCENES,
    MAX_SKILLS,
    MAX_SPELLS,
    OBJECTIVES,
    SEATS,
    ZONES,
    Origin,
    School,
)
from game_core.chance import Stream
from game_core.contract import BaseContent, BaseState
from game_core.events import NOBODY
from game_core.jit import Ints, Record, Table, field, inline_rule

# Among the content's sheets: the heroes', then the pets', then the henchmen's.
PET_SHEETS = MAX_HEROES
HENCHMAN_SHEETS = PET_SHEETS + MAX_PETS
SHEETS = HENCHMAN_SHEETS + MAX_HENCHMEN
# Among its powers: the equipment, and then MAX_SKILLS for each hero and pet.
ALL_POWERS = MAX_EQUIPMENT + HENCHMAN_SHEETS * MAX_SKILLS


class Effect(Record):
    gift: int = field(np.int8)  # Or an enemy's `Deed`.
    amount: int = field(np.int8)
    to: int = field(np.int8)


class Program(Record):
    length: int = field(np.int8)
    effects: Table[Effect] = field(Effect, MAX_EFFECTS)


class Power(Record):
    """A skill or a piece of equipment."""

    cost: int = field(np.int64)  # A pool.
    item: int = field(np.int16)
    gold: int = field(np.int8)
    energy_cost: int = field(np.int8)
    upgrades: int = field(np.int8)  # The slot of its level I.
    # What it adds for good.
    health: int = field(np.int8)
    energy: int = field(np.int8)
    range: int = field(np.int8)
    traits: int = field(np.int8)
    die: int = field(np.int8)  # In place of the last of the hero's that no other weapon has replaced.
    effects: Program = field(Program)
    each_round: Program = field(Program)
    on_panic: Program = field(Program)


class Sheet(Record):
    """A hero, a pet or a henchman."""

    results: int = field(np.int64)  # The pool that it has each round without a roll.
    item: int = field(np.int16)
    health: int = field(np.int8)  # A pet's morale.
    energy: int = field(np.int8)
    range: int = field(np.int8)
    skills: int = field(np.int8)
    dice: Ints = field(np.int8, DICE)


class Die(Record):
    faces: Ints = field(np.int64, FACES)  # Pools. An empty one is a miss.
    item: int = field(np.int16)


class EnemyKind(Record):
    item: int = field(np.int16)
    health: int = field(np.int8)
    health_per_hero: int = field(np.int8)
    range: int = field(np.int8)
    threat: int = field(np.int8)  # The most damage that one of its bands can do.
    leader: bool = field(np.bool_)
    white: bool = field(np.bool_)
    blocker: bool = field(np.bool_)
    flips_runes: bool = field(np.bool_)
    bands: Table[Program] = field(Program, BANDS)


class Spell(Record):
    item: int = field(np.int16)
    aim: int = field(np.int8)
    aura: int = field(np.int8)
    effects: Program = field(Program)


class Arrival(Record):
    kind: int = field(np.int8)
    zone: int = field(np.int8)


class Scene(Record):
    # Sets of zones.
    zones: int = field(np.int32)
    starts: int = field(np.int32)
    exits: int = field(np.int32)
    warrens: int = field(np.int32)
    difficult: int = field(np.int32)
    traps: int = field(np.int32)
    fountains: int = field(np.int32)
    gem_zones: int = field(np.int32)
    food_zones: int = field(np.int32)
    tokens: int = field(np.int32)  # Of all three kinds.
    pet_tokens: int = field(np.int32)  # With the runes.
    runes: int = field(np.int32)
    # By zone: where one can go from it, and what one cannot enter from it.
    ways: Ints = field(np.int32, ZONES)
    doors: Ints = field(np.int32, ZONES)
    portals: Ints = field(np.int32, ZONES)
    barricaded: Ints = field(np.int32, ZONES)  # With the blockades.
    blockaded: Ints = field(np.int32, ZONES)
    # Sets of enemies: by round, and those that a party of each size meets.
    arriving: Ints = field(np.int32, 16)
    met_by: Ints = field(np.int32, SEATS + 1)
    item: int = field(np.int16)
    rounds: int = field(np.int8)
    henchman_count: int = field(np.int8)
    needs: Ints = field(np.int8, SEATS + 1, OBJECTIVES)  # By the party's size.
    gems: Ints = field(np.int8, ZONES)
    food: Ints = field(np.int8, ZONES)
    finds: Table[Program] = field(Program, ZONES)
    enemies: Table[Arrival] = field(Arrival, ENEMIES)
    henchmen: Table[Arrival] = field(Arrival, HENCHMEN)
    # For the heuristic, by whether a pet walks: the moves between two zones, and from each to an exit.
    walks: Ints = field(np.int8, 2, ZONES, ZONES)
    way_out: Ints = field(np.int8, 2, ZONES)


class Member(Record):
    """What the settings fix about a player. Each of the first two is a set to draw from."""

    heroes: int = field(np.int32)
    pets: int = field(np.int32)
    bought: int = field(np.int32)  # Slots.
    food: int = field(np.int8)
    shops: bool = field(np.bool_)  # Its purchases are drawn.


class Content(BaseContent):
    one_kind_of_reroll: bool = field(np.bool_)
    pets_are_closest: bool = field(np.bool_)
    scene_pool: int = field(np.int32)  # To draw from, outside a campaign.
    equipment: int = field(np.int32)  # The slots of what is for sale, and promised to nobody.
    campaign: int = field(np.int16)  # Its item.
    food: int = field(np.int16)  # Its item.
    chapters: int = field(np.int8)
    story: Ints = field(np.int8, MAX_CHAPTERS)
    party: Table[Member] = field(Member, SEATS)
    spell_count: Ints = field(np.int8, len(School))
    spells: Table[Spell] = field(Spell, len(School), MAX_SPELLS)
    dice: Table[Die] = field(Die, MAX_DICE)
    sheets: Table[Sheet] = field(Sheet, SHEETS)
    enemies: Table[EnemyKind] = field(EnemyKind, MAX_ENEMY_KINDS)
    powers: Table[Power] = field(Power, ALL_POWERS)
    scenes: Table[Scene] = field(Scene, MAX_SCENES)


class Character(Record):
    pool: int = field(np.int64)
    # Sets of slots.
    owned: int = field(np.int32)
    powers: int = field(np.int32)  # Those that no level II has replaced.
    active: int = field(np.int32)  # Those of them that it can pay for, to take their effects.
    used: int = field(np.int32)
    item: int = field(np.int16)
    sheet: int = field(np.int8)
    status: int = field(np.int8)
    zone: int = field(np.int8)
    health: int = field(np.int8)  # A pet's morale, here and next.
    most_health: int = field(np.int8)
    energy: int = field(np.int8)
    most_energy: int = field(np.int8)
    range: int = field(np.int8)
    traits: int = field(np.int8)
    blocks: int = field(np.int8)
    food: int = field(np.int8)
    missed: int = field(np.int8)  # Its dice that show a miss.
    face: int = field(np.int8)  # That a pet's die shows.
    dice: Ints = field(np.int8, DICE)


class Enemy(Record):
    kind: int = field(np.int8)
    zone: int = field(np.int8)
    health: int = field(np.int8)
    blocks: int = field(np.int8)


class EnemyPhase(Record):
    """What is left of Enemy Turns, which stop when a pet may block. Each part waits for those below it."""

    waiting: int = field(np.int32)  # The enemies whose turn is still to come.
    burns: bool = field(np.bool_)  # The spell token has yet to strike.
    enemy: int = field(np.int8)
    band: int = field(np.int8)
    actions_left: int = field(np.int8)
    shots_left: int = field(np.int8)
    spared: int = field(np.int16)  # The characters that those shots pass over.
    school: int = field(np.int8)
    spell: int = field(np.int8)
    spell_zone: int = field(np.int8)
    effects_left: int = field(np.int8)
    victims: int = field(np.int16)  # Of an attack on a whole zone.
    damage: int = field(np.int8)  # Of that attack, or of the one that a pet is asked about.


class State(BaseState):
    dice: Stream = field(Stream)  # Apart from `chance`, so that no choice or pet shifts a later round's roll.
    later_dice: Stream = field(Stream)  # Nor a later scene's.
    options: Ints = field(np.int64, 2)
    # Sets of enemies.
    alive: int = field(np.int32)
    blockers: int = field(np.int32)
    leaders: int = field(np.int32)
    stunned: int = field(np.int32)
    # Sets of zones.
    traps: int = field(np.int32)
    fountains: int = field(np.int32)
    gem_zones: int = field(np.int32)
    food_zones: int = field(np.int32)
    tokens: int = field(np.int32)  # Those that can be activated.
    # Sets of characters.
    on_map: int = field(np.int16)
    acted: int = field(np.int16)
    covered: int = field(np.int16)
    rerolled: int = field(np.int16)
    dashed: int = field(np.int16)
    won: bool = field(np.bool_)
    scene: int = field(np.int8)
    chapter: int = field(np.int8)
    round: int = field(np.int8)
    question: int = field(np.int8)
    turn: int = field(np.int8)  # While they act: 0 for the henchmen, and then a place in the order from 1.
    actor: int = field(np.int8)
    ordered: int = field(np.int8)  # The seats that have a place in this round's order.
    escaped: int = field(np.int8)
    # The spell token.
    aura: int = field(np.int8)
    aura_zone: int = field(np.int8)
    aura_school: int = field(np.int8)
    caster: int = field(np.int8)
    # The effects that wait for a target.
    step: int = field(np.int8)
    pending: Program = field(Program)
    order: Ints = field(np.int8, SEATS)
    place: Ints = field(np.int8, SEATS)
    progress: Ints = field(np.int16, OBJECTIVES)
    tally: Ints = field(np.int32, len(Origin))
    characters: Table[Character] = field(Character, CHARACTERS)
    enemies: Table[Enemy] = field(Enemy, ENEMIES)
    # By zone.
    ways: Ints = field(np.int32, ZONES)  # With the open doors.
    enemies_in: Ints = field(np.int32, ZONES)
    friends_in: Ints = field(np.int16, ZONES)
    food: Ints = field(np.int8, ZONES)
    # OpenSpiel's files hold the bytes above, so new fields go here.
    enemy_phase: EnemyPhase = field(EnemyPhase)
    horizon: int = field(np.int8)


@inline_rule
def has(bits: int, member: int) -> bool:
    return bits >> member & 1 != 0


@inline_rule
def results(kind: int, number: int = 1) -> int:
    """A pool of one kind."""
    return number << 8 * kind


@inline_rule
def held(pool: int, kind: int) -> int:
    return pool >> 8 * kind & 0xFF


@inline_rule
def covers(pool: int, cost: int) -> bool:
    """Each byte lends its top bit, which is still there if nothing had to be borrowed."""
    return (pool | 0x8080808080) - cost & 0x8080808080 == 0x8080808080


@inline_rule
def is_pet(who: int) -> bool:
    return FIRST_PET <= who < FIRST_HENCHMAN


@inline_rule
def seat_of(who: int) -> int:
    return who % SEATS if who < FIRST_HENCHMAN else NOBODY


@inline_rule
def partner(who: int) -> int:
    """A hero's pet, or a pet's warden."""
    return who ^ FIRST_PET


@inline_rule
def scene_of(state: State, content: Content) -> Scene:
    return content.scenes[state.scene]


@inline_rule
def power_of(content: Content, character: Character, slot: int) -> Power:
    own = MAX_EQUIPMENT + character.sheet * MAX_SKILLS
    return content.powers[own + slot if slot < MAX_SKILLS else slot - MAX_SKILLS]


@inline_rule
def kind_of(state: State, content: Content, enemy: int) -> EnemyKind:
    return content.enemies[state.enemies[enemy].kind]
