"""Kin of the Wild's tokens on the map: runes, blockades and warrens; and the barricades that they go by."""

import pytest

from fateforge_env.constants import Objective
from tests.fateforge.builder import HERO, OTHER, PET, Fight, foe, hero, pet, skill, spell

# The short way from a to c is through the warren.
DEN = "a start > den b; den warren > c; b > d; d > c; c exit"
SHOOTER = {"range": 2, "adjacent": "shoot", "further": "shoot"}


@pytest.mark.parametrize(("guard", "runes"), [("a", 1), ("c", 0)])
def test_a_rune_that_is_flipped_back_is_no_longer_the_heroes(tmp_path, guard, runes):
    enemies = [foe("b", adjacent="flip rune")]
    fight = Fight(tmp_path, "a start rune > b; b > c; c exit", hero("focus, move"), enemies=enemies)
    fight.begin().do("activate the token").put(HERO, guard).put(OTHER, "c")
    assert fight.state.progress[Objective.RUNES] == 1
    assert (fight.end_round().state.progress[Objective.RUNES], fight.state.tokens) == (runes, 1 - runes)


@pytest.mark.parametrize("who", ["hero 0", "pet 0"])
@pytest.mark.parametrize(("start", "open_to"), [("a", False), ("c", True)])
@pytest.mark.parametrize("token", ["blockade", "barricade"])
def test_a_blockade_stops_moves_and_shots_from_the_arrows_side_only(tmp_path, who, start, open_to, token):
    party = hero("move, shoot", range=1, pet=pet("shoot", steps=1, range=1))
    fight = Fight(tmp_path, f"a start > b c; b {token}=a > c; c exit", party, enemies=[foe("b")])
    fight.put(HERO, start).put(PET, start).begin().do(who)
    assert ("b" in fight.ways(), fight.marks() == {0}) == (open_to or token == "barricade",) * 2


def test_one_may_leave_and_shoot_out_of_a_blockades_zone_towards_the_arrow(tmp_path):
    fight = Fight(
        tmp_path, "a exit > b; b start blockade=a", hero("move, shoot", range=1), enemies=[foe("a")]
    )
    assert (fight.begin().ways(), fight.marks()) == ({"a"}, {0})


def test_a_shot_does_not_pass_through_a_blockade_or_bend_round_it(tmp_path):
    zones = "a start > b x; b blockade=a > c x; c; x exit"
    assert (
        Fight(tmp_path, zones, hero("move, shoot", range=3), enemies=[foe("b"), foe("c")]).begin().marks()
        == set()
    )


@pytest.mark.parametrize("token", ["barricade", "blockade"])
@pytest.mark.parametrize(("side", "health"), [("a", 5), ("c", 4)])
def test_both_stop_enemy_shots_from_the_arrows_side(tmp_path, token, side, health):
    fight = Fight(tmp_path, f"a > b; b start {token}=a > c; c exit", enemies=[foe(side, **SHOOTER)])
    assert fight.end_round()[HERO].health == health


def test_an_enemy_moves_across_a_blockade(tmp_path):
    fight = Fight(tmp_path, "a > b; b start exit blockade=a", enemies=[foe("a", adjacent="move")])
    assert fight.end_round().foe_at() == "b"


@pytest.mark.parametrize(
    ("who", "ways", "marks"), [("hero 0", {"b"}, set()), ("pet 0", {"b", "den"}, {0, 1})]
)
def test_only_a_pet_enters_a_warren_or_shoots_into_or_through_it(tmp_path, who, ways, marks):
    party = hero("move, shoot", range=2, pet=pet("shoot", steps=1, range=2))
    fight = Fight(tmp_path, DEN, party, enemies=[foe("den", white=True), foe("c")]).begin().do(who)
    assert (fight.ways(), fight.marks()) == (ways, marks)


def test_a_heros_range_is_counted_round_a_warren(tmp_path):
    assert Fight(tmp_path, DEN, hero("move, shoot", range=3), enemies=[foe("c")]).begin().marks() == {0}


def test_a_pet_attacks_within_a_warren_and_out_of_it(tmp_path):
    own = pet("hit, shoot", range=1)
    fight = Fight(tmp_path, DEN, hero(pet=own), enemies=[foe("den", white=True), foe("c")]).put(PET, "den")
    assert fight.begin().do("pet 0").marks() == {0, 1}


@pytest.mark.parametrize("whom", ["ally", "pet"])
@pytest.mark.parametrize(("zone", "can"), [("den", False), ("b", True)])
def test_a_heros_skill_cannot_target_a_pet_in_a_warren(tmp_path, whom, zone, can):
    fight = Fight(tmp_path, DEN, hero("move", skill("Aid", f"block to {whom}"), pet=pet()))
    assert ("use Aid" in fight.put(PET, zone).put(OTHER, "c").begin().do("hero 0").options()) == can


@pytest.mark.parametrize(("white", "step"), [(True, "den"), (False, "d")])
def test_only_a_white_minion_goes_through_a_warren(tmp_path, white, step):
    assert Fight(tmp_path, DEN, enemies=[foe("c", white=white, further="move")]).end_round().foe_at() == step


@pytest.mark.parametrize(("white", "health"), [(True, 4), (False, 5)])
def test_only_a_white_minion_shoots_through_one(tmp_path, white, health):
    assert Fight(tmp_path, DEN, enemies=[foe("c", white=white, **SHOOTER)]).end_round()[HERO].health == health


@pytest.mark.parametrize(("white", "morale"), [(True, 1), (False, 2)])
def test_only_a_white_minion_targets_a_pet_in_one(tmp_path, white, morale):
    fight = Fight(tmp_path, DEN, hero(pet=pet()), enemies=[foe("c", white=white, **SHOOTER)]).put(PET, "den")
    assert fight.end_round()[PET].health == morale


@pytest.mark.parametrize(("white", "blocks"), [(True, 1), (False, 2)])
def test_nor_does_that_pet_count_for_anothers_action_band(tmp_path, white, blocks):
    enemies = [foe("c", white=white, adjacent="block", further="block 2")]
    fight = Fight(tmp_path, DEN, hero(pet=pet()), enemies=enemies).put(PET, "den").end_round()
    assert fight.state.enemies[0].blocks == blocks


def test_a_spell_does_not_target_a_warren(tmp_path):
    party = hero(pet=pet()), hero(pet=pet())
    enemies = [foe("c", leader=True, further="imperial spell")]
    fight = Fight(tmp_path, DEN, *party, enemies=enemies, spells=[spell("most heroes", "hit")])
    fight.put(PET, "den").put(PET + 1, "den").put(OTHER, "b").end_round()
    assert fight.healths(PET, PET + 1) == (2, 2) and sum(fight.healths(HERO, OTHER)) == 9


def test_an_evasive_move_does_not_enter_a_warren(tmp_path):
    enemies = [foe("a", same_zone="evasive move"), foe("den", white=True)]
    assert Fight(tmp_path, DEN, enemies=enemies).end_round().foe_at() == "b"
