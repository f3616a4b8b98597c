"""A pet may spend its blocks, so Enemy Turns stop to ask its warden."""

import pytest

from fateforge_env.constants import Gift, Question, Status
from tests.fateforge.builder import HERO, LINE, OTHER, OTHER_PET, PET, Fight, foe, hero, pet, skill, spell

BLOCK, SUFFER = "block it", "lose a morale token"


def asked(fight):
    """Pass until a pet is asked."""
    while fight.state.question != Question.BLOCK:
        fight._pass()
    return fight


@pytest.mark.parametrize(("answers", "morale"), [((BLOCK,), 1), ((SUFFER, BLOCK, BLOCK), 2)])
def test_two_blocks_against_hits_of_two_one_and_one_can_be_saved_for_the_small_ones(
    tmp_path, answers, morale
):
    enemies = [foe("c", same_zone="hit +1"), foe("c", same_zone="hit, hit")]
    fight = Fight(tmp_path, LINE, hero(pet=pet(morale=3)), enemies=enemies).put(PET, "c").set(PET, blocks=2)
    asked(fight).do(*answers)
    assert (fight[PET].health, fight[PET].blocks, fight.state.round) == (morale, 0, 1)


def test_a_pet_may_choose_to_panic_for_its_ability(tmp_path):
    snap = pet("miss", skill("Snap", on_panic="sweep 3"), morale=1)
    fight = Fight(tmp_path, LINE, hero(pet=snap), enemies=[foe("c", same_zone="hit, block")])
    asked(fight.put(PET, "c").set(PET, blocks=1)).do(SUFFER)
    assert (fight.where(PET), fight.foe_health(), fight.state.enemies[0].blocks) == (Status.DOWN, 0, 0)


def test_the_warden_is_asked_and_sees_the_attack(tmp_path):
    fight = Fight(tmp_path, LINE, hero(), hero(pet=pet()), enemies=[foe("c", same_zone="hit +1")])
    asked(fight.put(OTHER_PET, "c").set(OTHER_PET, blocks=2))
    seen = fight.match.observe(OTHER)
    assert fight.state.to_move == OTHER and "blocks an attack of 2" in fight.setup.question(fight.state)
    assert not seen[: Question.BLOCK].any() and 2 in seen[Question.BLOCK :][14 : 14 + len(Gift)]


def test_a_multi_shot_goes_on_to_its_second_target(tmp_path):
    party = hero(pet=pet()), hero(pet=pet())
    fight = Fight(tmp_path, LINE, *party, enemies=[foe("d", adjacent="multi-shot", range=1)])
    asked(fight.put(PET, "c").put(OTHER_PET, "c").set(PET, blocks=1)).do(BLOCK)
    assert fight.healths(PET, OTHER_PET) == (2, 1)


def test_a_spell_goes_on_to_its_other_victims_and_effects_and_its_token_then_burns(tmp_path):
    cards = [spell("most heroes", "hit, drain", "burning")]
    party = hero(pet=pet(morale=3), energy=1), hero(pet=pet(morale=3))
    fight = Fight(
        tmp_path, LINE, *party, enemies=[foe("d", further="imperial spell", leader=True)], spells=cards
    )
    asked(fight.set(PET, blocks=1))
    assert (fight.healths(HERO, OTHER, OTHER_PET), fight[HERO].energy) == ((4, 4, 3), 1)
    fight.do(SUFFER, BLOCK)
    assert (fight.healths(HERO, OTHER, PET, OTHER_PET), fight[HERO].energy) == ((3, 3, 2, 1), 0)
