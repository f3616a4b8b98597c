"""What holds in every position."""

from typing import Any

from fateforge_env.constants import (
    CHARACTERS,
    ENEMIES,
    HERO_SET,
    MOST_BLOCKS,
    MOST_FOOD,
    PET_SET,
    SEATS,
    TRAPS,
    ZONES,
    Aura,
    Objective,
    Question,
    Status,
)
from game_core.jit import count, members


def check_invariants(state: Any, content: Any) -> None:
    scene, friends, enemies = content.scenes[state.scene], [0] * ZONES, [0] * ZONES
    for who in range(CHARACTERS):
        character, pet = state.characters[who], PET_SET >> who & 1
        assert (character.status == Status.ON_MAP) == bool(state.on_map >> who & 1), "a status is out of date"
        if character.status == Status.ON_MAP:
            friends[character.zone] |= 1 << who
            assert 0 < character.health <= character.most_health, "health or morale is out of its range"
            assert pet or not scene.warrens >> character.zone & 1, "a hero is in a warren"
            assert not pet or state.characters[who - SEATS].status != Status.DOWN, "a pet outlasts a KO"
        assert 0 <= character.energy <= character.most_energy, "energy is out of its range"
        assert 0 <= character.blocks <= MOST_BLOCKS and 0 <= character.food <= MOST_FOOD, "too many tokens"
        assert character.pool >= 0 and not character.pool & 0x8080808080, "a result is overdrawn"
    for number in members(state.alive & (1 << ENEMIES) - 1):
        enemy = state.enemies[number]
        enemies[enemy.zone] |= 1 << number
        assert enemy.health > 0, "a defeated enemy is on the map"
        assert content.enemies[enemy.kind].white or not scene.warrens >> enemy.zone & 1, (
            "an enemy is in a warren"
        )
    assert (friends, enemies) == (state.friends_in.tolist(), state.enemies_in.tolist()), (
        "a zone is out of date"
    )
    assert count(state.traps) <= TRAPS, "there are more Traps than tokens"
    assert state.progress[Objective.RUNES] == count(scene.runes & ~state.tokens), "a rune is made or lost"
    assert state.aura == Aura.NONE or state.alive >> state.caster & 1, "the spell token outlasts its leader"
    assert state.round < scene.rounds, "the scene is past its last round"
    asking_a_pet = state.question == Question.BLOCK
    assert state.finished or state.on_map & HERO_SET or asking_a_pet, "the scene goes on without heroes"
