"""Every rule and ruling, with its source. They are also the first items, so that a run counts their uses.

A rule is used when it is applied. One that forbids something is used when a piece is where it would matter.
"""

from enum import IntEnum, auto

from fateforge_env.settings import Settings
from game_core.game import Entry, Source
from game_core.settings import rule_entries


class Rule(IntEnum):
    """In the order of _TEXTS."""

    GOLD = 0
    SKILL_GOLD = auto()
    EQUIPMENT = auto()
    FOOD_FOR_SALE = auto()
    PET_CAMPAIGNS = auto()
    WARDENS = auto()
    FOUR_DICE = auto()
    PET_DIE = auto()
    PET_REROLL = auto()
    PET_TURN = auto()
    PET_DASH = auto()
    PET_TARGETING = auto()
    PET_ORDER = auto()
    PET_SKILLS = auto()
    MORALE = auto()
    PANIC = auto()
    MORALE_REFILL = auto()
    WARDEN_KO = auto()
    BLOCKS = auto()
    PET_BLOCKS = auto()
    PET_STEPS = auto()
    PET_FOOTING = auto()
    PET_DOORS = auto()
    PET_PICK_UPS = auto()
    PET_TOKENS = auto()
    PET_FOUNTAINS = auto()
    SKILLS_ON_PETS = auto()
    PET_EXIT = auto()
    PETS_AND_VICTORY = auto()
    PET_EXPLORATION = auto()
    RUNES = auto()
    BLOCKADES = auto()
    WARRENS = auto()
    WARREN_RANGE = auto()
    SPELLS = auto()
    SPELL_TOKEN = auto()
    SPELL_ZONE = auto()
    EVASIVE_MOVE = auto()
    TRAP_LIMIT = auto()
    FAR_BAND = auto()
    MULTI_SHOT = auto()
    EFFECTS_ON_PETS = auto()

    PARTY = auto()
    SCENES = auto()
    HEALTH_CARRIES = auto()
    SHOTS = auto()
    SKILLS = auto()
    PICK_UPS = auto()

    ROUNDS = auto()
    REROLL = auto()
    ONE_REROLL = auto()
    MOVES = auto()
    DOORS = auto()
    PORTALS = auto()
    HITS = auto()
    COVER = auto()
    BANDS = auto()
    CLOSEST_PETS = auto()
    IDLE_ENEMIES = auto()
    SPARED_BLOCKS = auto()
    SPELLS_RETURN = auto()
    ONE_TOKEN = auto()
    MORALE_TOKENS = auto()
    WARREN_SIDES = auto()
    LONE_PET = auto()

    SKILL_LEVELS = auto()
    WEAPONS = auto()
    RANGE = auto()
    LASTING_BLOCKS = auto()
    TWO_SHOTS = auto()
    CLOSEST_HENCHMEN = auto()
    SCENE_END = auto()
    BETWEEN_SCENES = auto()
    ONCE_A_TURN = auto()
    DASH = auto()
    TARGETS = auto()
    ENEMY_MOVES = auto()
    BLOCKER = auto()
    DIFFICULT_TERRAIN = auto()
    TRAPS = auto()
    BARRICADES = auto()
    FOUNTAINS = auto()
    FOOD = auto()
    EXPLORATION = auto()
    HENCHMEN = auto()
    REINFORCEMENTS = auto()
    EXIT = auto()
    KO = auto()
    TIME = auto()
    POINTS = auto()


_TEXTS = {
    Source.PUBLISHED: {
        "Starting gold": "A hero begins with no skills, and 15 gold for skills, equipment and food.",
        "Gold for skills": "At most 12 of it goes on the hero's own skills, of levels I and II.",
        "Starting equipment": "The whole party shops from one set of eight cards.",
        "Food for sale": "A hero can buy one, for 1 gold.",
        "Campaigns with pets": "Pets join only a campaign that allows them.",
        "Wardens": "Each hero chooses one pet, and is its warden.",
        "Four dice": "A hero rolls four combat and weapon dice in Preparation.",
        "Pet die": "So long as the pet is on the map, its die is rolled with them.",
        "Pet re-roll": "Once a turn, an energy re-rolls the pet die, whatever it shows.",
        "Pet's turn": "It acts before or after its warden, and one finishes before the other starts.",
        "Pets and Dash": "A pet cannot Dash.",
        "Targeting pets": "Enemies pick a pet only if no hero or henchman shares its zone.",
        "Pets in player order": "As a target, a pet has its warden's place.",
        "Pet skills": "A pet skill result pays for any one skill of that pet, at any point of its turn.",
        "Morale": "A hit costs a pet one morale token, however much damage it does.",
        "Panic": "With its last token gone, a pet's panic abilities resolve, and it leaves the scene.",
        "Morale between scenes": "Every pet starts the next scene with all its morale.",
        "A warden's KO": "The pet panics at once.",
        "Blocks": "Each block token stops 1 damage.",
        "Pets' blocks": "A pet may spend them, and saves its morale if they stop the whole attack.",
        "Pet steps": "Each turn a pet has the steps on its board, and each takes it one zone.",
        "Pets' footing": "A pet step ignores Blockers, difficult terrain and Traps.",
        "Pets and doors": "A pet step opens no door and enters no portal.",
        "Pets and pick-ups": "A pet takes no gem or food, unless an ability lets it.",
        "Pets and tokens": "A pet cannot use an ordinary exploration token.",
        "Pets and fountains": "A pet cannot use a fountain.",
        "Skills on pets": "A hero's skill for other heroes can go to a pet, where it makes sense.",
        "Pets' Exit": "A pet Exits unharmed.",
        "Pets and victory": "Pets count towards neither victory nor defeat.",
        "Pet exploration": "Heroes and pets can both activate these tokens.",
        "Runes": "An activated rune is the heroes' until it is flipped back.",
        "Blockades": "A barricade that also stops heroes' and pets' moves and shots from the arrow's side.",
        "Warrens": "Only pets and white minions enter one, or attack into or out of it.",
        "Warrens and range": "For all others, distances are counted as if the zone were missing.",
        "Leader spells": "A spell icon draws a random card of the Imperial or the Shamanic School.",
        "Spell token": "It works until its leader is defeated or places it again.",
        "A spell's zone": "Its card says which. A tie is settled at random.",
        "Evasive move": "To an adjacent zone with enemies, or else with the fewest foes. Ties are random.",
        "Four Traps": "Lay Trap does nothing while all four tokens are out.",
        "The 2+ band": "It is for a closest hero who is two or more zones off.",
        "Multi-shot": "It can target the Rogue in spite of Silent Step.",
        "Enemy effects on pets": "What an enemy's card says of heroes holds for pets too, where it can.",
    },
    Source.REPORTED: {
        "The party": "It has two to four heroes.",
        "Scenes": "The heroes must meet a scene's objectives and get out within its rounds.",
        "Health in a campaign": "It carries over from one scene to the next.",
        "Shots": "A shoot result deals 1 to an enemy in another zone.",
        "Skills": "A skill costs a set of results, and may give others.",
        "Pick-ups": "Gems and food can be taken in a zone that has no enemy.",
    },
    Source.INFERRED: {
        "Rounds": "Preparation, the heroes' turns in the order that they choose, and Enemy Turns.",
        "Re-rolling misses": "In Preparation, an energy re-rolls all of a hero's misses.",
        "One kind of re-roll": "A hero re-rolls misses or the pet die in a turn, and not both.",
        "Moves": "A move result goes one zone. For a pet it is one more pet step.",
        "Doors": "A move opens one. While shut, it stops moves and shots.",
        "Portals": "A move goes through one. Enemies and shots do not.",
        "Hits": "A hit result deals 1 to an enemy in the same zone.",
        "Silent Step": "It gives cover: until the next round, enemies cannot shoot the hero.",
        "Action bands": "An enemy takes the actions for its distance to the closest hero.",
        "Pets as the closest": "A pet that could be targeted counts for that distance.",
        "Idle enemies": "One with no open way to a hero, or to a pet that counts, does nothing.",
        "Pets' spared blocks": "A pet whose blocks cannot stop the whole attack keeps them.",
        "Drawn spells": "A spell goes back into its deck.",
        "One spell token": "A second leader who needs it takes it from the first.",
        "Nine morale tokens": "So the morale of the four highest pets adds up to 9 at most.",
        "A warren's two sides": "For those who must ignore a warren, no way leads through it.",
        "A pet left behind": "It goes on acting in its warden's turn after the warden has Exited.",
    },
    Source.STAND_IN: {
        "Skill levels": "Level II is bought on top of level I, and replaces it.",
        "Weapons": "Each that a hero buys takes the place of one more die, from the last.",
        "Range": "A shot goes as far as the weapon's range, along a shortest way.",
        "Keeping blocks": "Up to four are kept until the scene ends. A hero spends them without asking.",
        "Multi-shot's targets": "Two different ones, and no cover of any kind stops it.",
        "Henchmen as the closest": "They never count for a band or draw an enemy, though they may be hit.",
        "A scene's end": "It comes as the last hero leaves, even if a pet has not yet acted.",
        "Between scenes": "Energy returns, and food is kept.",
        "Once a turn": "So often may a hero use each skill and card. A pet's are limited only by results.",
        "Dash": "Once in Preparation, an energy is worth one move.",
        "Enemies' targets": "The closest; among those, the earliest in player order, and henchmen last.",
        "Enemies' moves": "One zone towards the target, heeding no Trap, terrain or blockade.",
        "Blocker": "Leaving its zone costs one more move.",
        "Difficult terrain": "Entering it costs one more move.",
        "Traps": "One deals 1 to a hero or henchman who enters, and is removed. A zone holds one.",
        "Barricades": "Enemies cannot shoot into or through the zone from the arrow's side.",
        "Fountains": "One heals 2, once.",
        "Food": "It heals 2. A hero carries up to three, and gets any that its pet fetches.",
        "Exploration": "A focus activates the token for what the scene says. A rune gives that each time.",
        "Henchmen": "They act before the heroes, with the same results each round, and move as they do.",
        "Reinforcements": "They arrive as their round begins.",
        "Exit": "It takes a move from an exit zone, and deals 1 for each enemy there.",
        "KO": "A hero without health leaves the scene, and begins the next with 1.",
        "Defeat": "It comes if a hero is still on the map after the last turn, or if nobody gets out.",
        "Points": "For learners and search: 1 a damage, 4 an objective's step or an escape, 20 a scene won.",
    },
}
_STEERED_BY = {"One kind of re-roll": ("one_kind_of_reroll",), "Pets as the closest": ("pets_are_closest",)}


def rulings(settings: Settings) -> list[Entry]:
    return rule_entries(_TEXTS, _STEERED_BY, settings)
