"""What is still to be done in a scene, and by whom."""

from fateforge_env.constants import FIRST_HENCHMAN, Objective, Trait
from fateforge_env.rules.scoring import lacking
from fateforge_env.state import Content, State, has, is_pet, scene_of
from game_core.jit import rule


@rule
def errands(state: State, content: Content, who: int) -> int:
    """The zones with a gem or a token that an objective needs, and that this character can take."""
    scene, zones, pet = scene_of(state, content), 0, is_pet(who)
    if who >= FIRST_HENCHMAN:
        return 0
    if lacking(state, content, Objective.RUNES):
        zones |= state.tokens & scene.runes
    if lacking(state, content, Objective.EXPLORED):
        zones |= state.tokens & ~scene.runes & (scene.pet_tokens if pet else -1)
    if lacking(state, content, Objective.GEMS) and (
        not pet or has(state.characters[who].traits, Trait.FETCHES)
    ):
        zones |= state.gem_zones
    return zones if pet else zones & ~scene.warrens


@rule
def quarry(state: State, content: Content) -> int:
    """The enemies whose defeat an objective needs."""
    if lacking(state, content, Objective.ENEMIES) > lacking(state, content, Objective.LEADERS):
        return state.alive
    return state.alive & state.leaders if lacking(state, content, Objective.LEADERS) else 0
