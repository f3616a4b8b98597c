"""The map: who is where, what is in range, and what a move costs."""

from fateforge_env.constants import NOWHERE, PET_SET, Aura, Status, Trait
from fateforge_env.state import Character, Scene, State, has, is_pet
from game_core.jit import Ints, inline_rule, members, rule


@inline_rule
def place_of(state: State, zone: int) -> int:
    """A zone as an event names it, whatever the scene."""
    return state.scene << 5 | zone


@inline_rule
def open_to(scene: Scene, burrows: bool) -> int:
    """Warrens are zones only for pets and white minions."""
    return scene.zones if burrows else scene.zones & ~scene.warrens


@inline_rule
def around(state: State, zones: int) -> int:
    near = 0
    for zone in members(zones):
        near |= state.ways[zone]
    return near


@rule
def in_range(state: State, zones: int, barred: Ints, start: int, reach: int) -> int:
    """The other zones that a shot can get to, along a shortest way that crosses nothing `barred`."""
    if reach == 1:
        return state.ways[start] & zones & ~barred[start]
    seen = ring = clear = 1 << start
    found = 0
    for _ in range(reach):
        ring = around(state, ring) & zones & ~seen
        seen |= ring
        onward = 0
        for zone in members(clear):
            onward |= state.ways[zone] & ~barred[zone]
        clear = onward & ring
        found |= clear
    return found


@inline_rule
def aura_zones(state: State, aura: int) -> int:
    return 1 << state.aura_zone if state.aura == aura else 0


@inline_rule
def enemies_among(state: State, zones: int) -> int:
    found = 0
    for zone in members(zones):
        found |= state.enemies_in[zone]
    return found


@inline_rule
def shootable(state: State, scene: Scene, who: int, reach: int) -> int:
    zones = in_range(state, open_to(scene, is_pet(who)), scene.blockaded, state.characters[who].zone, reach)
    return enemies_among(state, zones & ~aura_zones(state, Aura.WARDING))


@inline_rule
def exposed(state: State, zone: int) -> int:
    """Those in a zone that an enemy may target: its pets only if they are by themselves."""
    return state.friends_in[zone] & ~PET_SET or state.friends_in[zone]


@inline_rule
def is_held_back(state: State, character: Character) -> bool:
    blocked = state.enemies_in[character.zone] & state.blockers != 0
    return blocked & (not has(character.traits, Trait.SLIPPERY))


@inline_rule
def rough(state: State, scene: Scene, character: Character) -> int:
    """The zones that are difficult terrain for a hero or a henchman."""
    return (
        0 if has(character.traits, Trait.SURE_FOOTED) else scene.difficult | aura_zones(state, Aura.BINDING)
    )


@inline_rule
def destinations(state: State, scene: Scene, who: int, moves: int) -> int:
    character = state.characters[who]
    zones = state.ways[character.zone] & ~scene.blockaded[character.zone]
    if is_pet(who):
        return zones if moves else 0
    zones = (zones | scene.portals[character.zone]) & ~scene.warrens
    spare = moves - 1 - is_held_back(state, character)
    return zones if spare > 0 else zones & ~rough(state, scene, character) if spare == 0 else 0


@inline_rule
def shut_doors(state: State, scene: Scene, zone: int) -> int:
    return scene.doors[zone] & ~state.ways[zone]


@inline_rule
def put(state: State, who: int, zone: int) -> None:
    state.characters[who].zone, state.characters[who].status = zone, Status.ON_MAP
    state.friends_in[zone] |= 1 << who
    state.on_map |= 1 << who


@inline_rule
def lift(state: State, who: int, status: int) -> None:
    character = state.characters[who]
    state.friends_in[character.zone] &= ~(1 << who)
    state.on_map &= ~(1 << who)
    character.zone, character.status = NOWHERE, status


@inline_rule
def put_enemy(state: State, enemy: int, zone: int) -> None:
    state.enemies_in[state.enemies[enemy].zone] &= ~(1 << enemy)
    state.enemies[enemy].zone = zone
    state.enemies_in[zone] |= 1 << enemy
