"""Kin of the Wild's pets: their die, their turn, their steps, their morale, and what they may not do."""

import pytest

from fateforge_env.constants import Objective, Status
from tests.fateforge.builder import HERO, LINE, OTHER, OTHER_PET, PET, Fight, foe, hero, pet, skill

FACES = ["miss", "pet skill", "hit", "focus", "move", "miss"]
REROLL, REROLL_PET = "re-roll the misses", "re-roll the pet die"
HIT = {"same_zone": "hit"}


def pets_turn(tmp_path, zones, own, **more):
    return Fight(tmp_path, zones, hero("move", pet=own), **more).begin().do("pet 0")


def rolls(fight, seat):
    return sum(event.kind.name == "ROLL" and event.seat == seat for event in fight.match.events)


# Preparation.


def test_a_warden_rolls_one_pet_die_beside_the_four(tmp_path):
    fight = Fight(tmp_path, LINE, hero(pet=pet("hit")))
    assert (rolls(fight, 0), rolls(fight, 1), fight.holds(PET), fight.holds(HERO)) == (5, 4, {"hit": 1}, {})


def test_no_pet_die_is_rolled_for_a_pet_that_has_left_the_map(tmp_path):
    fight = (
        Fight(tmp_path, LINE, hero(pet=pet(morale=1)), enemies=[foe("c", **HIT)]).put(PET, "c").end_round()
    )
    assert rolls(fight, 0) == 5 + 4


@pytest.mark.parametrize("first", [0, 1, 2])
def test_one_energy_re_rolls_the_pet_die_once_a_turn_whatever_it_shows(tmp_path, first):
    fight = Fight(tmp_path, LINE, hero(energy=3, pet=pet(FACES, steps=1)), chance=[0] * 4 + [first])
    fight.do(REROLL_PET, chance=[3])
    assert (fight.holds(PET), fight[HERO].energy) == ({"move": 1, "focus": 1}, 2)
    assert REROLL_PET not in fight.options() and REROLL_PET in fight.end_round().options()


@pytest.mark.parametrize(("first", "second"), [(REROLL, REROLL_PET), (REROLL_PET, REROLL)])
@pytest.mark.parametrize("exclusive", [True, False])
def test_a_warden_who_re_rolls_misses_may_not_re_roll_the_pet_die(tmp_path, first, second, exclusive):
    fight = Fight(tmp_path, LINE, hero(energy=3, pet=pet(FACES)), one_kind_of_reroll=exclusive).do(first)
    assert (second in fight.options()) != exclusive


def test_re_rolling_the_heros_misses_leaves_the_pets_miss(tmp_path):
    fight = Fight(tmp_path, LINE, hero(energy=2, pet=pet(FACES)), chance=[0] * 5).do(REROLL, chance=[1] * 9)
    assert (len(fight.match.draws), fight.holds(PET)) == (4, {})


def test_a_pet_does_not_dash(tmp_path):
    fight = Fight(tmp_path, LINE, hero(energy=3, pet=pet(steps=2))).do("Dash: go to b")
    assert (fight.where(PET), fight.ways()) == ("a", set())


# Its turn.


@pytest.mark.parametrize(("first", "second"), [(PET, HERO), (HERO, PET)])
def test_a_pet_acts_before_or_after_its_warden_and_neither_acts_again(tmp_path, first, second):
    fight = Fight(tmp_path, LINE, hero("2 moves", pet=pet(steps=2)), hero("move")).begin()
    assert set(fight.options()) == {"hero 0", "pet 0"}
    fight.do("pet 0" if first == PET else "hero 0", "go to b")
    assert (fight.where(first), fight.where(second), set(fight.options())) == (
        "b",
        "a",
        {"go to a", "go to c", "done"},
    )
    fight.do("done", "go to b", "done")
    assert (fight.where(first), fight.where(second), fight.state.actor) == ("b", "b", OTHER)


def test_a_pet_skill_result_activates_one_of_its_skills_at_any_time_in_its_turn(tmp_path):
    own = pet("pet skill", skill("Bite", "strike 2"), skill("Curl", "block"), steps=2)
    fight = pets_turn(tmp_path, LINE, own, enemies=[foe("b")]).do("go to b")
    assert {"use Bite", "use Curl"} <= set(fight.options())
    assert fight.do("use Bite").foe_health() == 1 and set(fight.options()) == {"go to a", "go to c", "done"}


def test_without_that_result_it_has_no_skill(tmp_path):
    assert (
        "use Curl" not in pets_turn(tmp_path, LINE, pet("focus", skill("Curl", "block"), steps=1)).options()
    )


@pytest.mark.parametrize(("steps", "end"), [(1, "b"), (3, "d")])
def test_a_pet_may_use_all_its_steps_one_zone_each(tmp_path, steps, end):
    fight = pets_turn(tmp_path, LINE, pet(steps=steps)).do(*[f"go to {zone}" for zone in "bcd"[:steps]])
    assert (fight.where(PET), fight.state.actor) == (end, HERO)


def test_a_pet_step_ignores_blockers_difficult_terrain_and_traps(tmp_path):
    zones = "a start > b; b difficult trap > c; c exit"
    fight = pets_turn(tmp_path, zones, pet(steps=2), enemies=[foe("a", blocker=True)]).do("go to b")
    assert (fight.holds(PET), fight[PET].health, fight.named(fight.state.traps)) == ({"move": 1}, 2, {"b"})


def test_a_pet_step_opens_no_door_and_enters_no_portal(tmp_path):
    fight = pets_turn(tmp_path, "a start door=b portal=c > d; b; c; d exit", pet("move", steps=2))
    assert set(fight.options()) == {"go to d", "done"}


def test_a_pet_goes_through_a_door_that_a_hero_has_opened(tmp_path):
    fight = Fight(tmp_path, "a start door=b; b exit", hero("move", pet=pet(steps=1))).begin()
    assert fight.do("hero 0", "open the door to b").ways() == {"b"}


def test_a_pet_takes_no_gem_or_food_and_uses_no_fountain_or_plain_token(tmp_path):
    zones = "a start gems=1 food=1 fountain exploration > b; b exit"
    fight = (
        Fight(tmp_path, zones, hero("move", pet=pet("focus", steps=1))).set(PET, health=1).begin().do("pet 0")
    )
    assert set(fight.options()) == {"go to b", "done"}


def test_an_ability_can_let_it_pick_up(tmp_path):
    own = pet("miss", skill("Fetch", traits="fetches"), steps=1)
    fight = pets_turn(tmp_path, "a start gems=1 food=1 > b; b exit", own).do("pick up")
    assert (fight.state.progress[Objective.GEMS], fight[HERO].food) == (1, 1)


@pytest.mark.parametrize("who", ["hero 0", "pet 0"])
@pytest.mark.parametrize(
    ("token", "objective"), [("pet_exploration", Objective.EXPLORED), ("rune", Objective.RUNES)]
)
def test_heroes_and_pets_can_both_activate_pet_exploration_tokens_and_runes(tmp_path, who, token, objective):
    fight = Fight(
        tmp_path, f"a start {token} > b; b exit", hero("focus, move", pet=pet("focus, move"))
    ).begin()
    assert fight.do(who, "activate the token").state.progress[objective] == 1
    assert "activate the token" not in fight.do("done").options()


@pytest.mark.parametrize(
    ("gift", "allowed"), [("block", True), ("move", True), ("health", False), ("energy", False)]
)
def test_a_skill_for_other_heroes_may_target_a_pet_where_that_applies(tmp_path, gift, allowed):
    party = hero("move", skill("Aid", f"{gift} to ally"), pet=pet()), hero(energy=1), hero(energy=1)
    fight = Fight(tmp_path, LINE, *party).set(PET, health=1)
    fight.set(1, health=1, energy=0).set(2, health=1, energy=0).begin().do("hero 0", "use Aid")
    assert set(fight.options()) == {"hero 1", "hero 2"} | ({"pet 0"} if allowed else set())


def test_a_pet_takes_no_damage_when_it_exits(tmp_path):
    fight = pets_turn(tmp_path, "a start exit", pet(steps=1, morale=1), enemies=[foe("a", blocker=True)] * 2)
    assert (fight.do("Exit").where(PET), fight[PET].health) == (Status.EXITED, 1)


def test_a_pet_left_on_the_map_does_not_stop_a_victory(tmp_path):
    fight = Fight(tmp_path, "a start exit", hero("move", pet=pet(steps=1)), hero("move")).begin()
    assert fight.do("hero 0", "Exit", "done", "Exit").result() is True


def test_a_pet_that_got_out_does_not_stop_a_defeat(tmp_path):
    fight = pets_turn(tmp_path, "a start exit", pet(steps=1), enemies=[foe("a", same_zone="hit +4, hit +4")])
    assert fight.do("Exit").end_round().result() is False


def test_a_pet_goes_on_acting_after_its_warden_has_left(tmp_path):
    fight = Fight(tmp_path, "a start exit > b; b", hero("move", pet=pet(steps=1))).begin()
    assert fight.do("hero 0", "Exit", "done").begin().do("go to b").where(PET) == "b"


# Morale.


def alone(tmp_path, own, same_zone, **more):
    return Fight(tmp_path, LINE, hero(pet=own), enemies=[foe("d", same_zone=same_zone)], **more).put(PET, "d")


@pytest.mark.parametrize(("attacks", "morale"), [("hit", 2), ("hit +3", 2), ("hit, hit", 1)])
def test_each_hit_removes_one_morale_whatever_its_damage(tmp_path, attacks, morale):
    assert alone(tmp_path, pet(morale=3), attacks).end_round()[PET].health == morale


@pytest.mark.parametrize(("blocks", "morale", "left"), [(0, 1, 0), (1, 1, 1), (2, 2, 0), (3, 2, 1)])
def test_a_hit_with_plus_1_takes_two_blocks_to_save_the_morale(tmp_path, blocks, morale, left):
    """The rulebook's worked example."""
    fight = alone(tmp_path, pet(morale=2), "hit +1").set(PET, blocks=blocks).end_round()
    assert (fight[PET].health, fight[PET].blocks) == (morale, left)


@pytest.mark.parametrize(("morale", "status", "health"), [(1, Status.DOWN, 1), (2, "d", 3)])
def test_the_last_morale_resolves_the_panic_abilities_and_then_removes_the_pet(
    tmp_path, morale, status, health
):
    fight = alone(tmp_path, pet("miss", skill("Snap", on_panic="sweep 2"), morale=morale), "hit").end_round()
    assert (fight.where(PET), fight.foe_health()) == (status, health)


def test_an_enemy_that_a_panic_defeats_takes_no_further_action(tmp_path):
    own = pet("miss", skill("Snap", on_panic="sweep 3"), morale=1)
    assert alone(tmp_path, own, "hit, lay trap").end_round().state.traps == 0


def test_a_wardens_ko_makes_the_pet_panic_at_once(tmp_path):
    party = hero(pet=pet("miss", skill("Snap", on_panic="sweep 2"), morale=3)), hero(pet=pet())
    fight = (
        Fight(tmp_path, LINE, *party, enemies=[foe("a", same_zone="hit +4"), foe("d")])
        .put(PET, "d")
        .end_round()
    )
    assert (fight.where(PET), fight.foe_health(1), fight.where(OTHER_PET)) == (Status.DOWN, 1, "a")


@pytest.mark.parametrize("morale", [1, 2])
def test_morale_is_replenished_and_a_panicked_pet_returns_for_the_next_scene(tmp_path, morale):
    party = hero("move", pet=pet(morale=morale)), hero("move")
    fight = Fight(tmp_path, "a start exit > b; b", *party, enemies=[foe("b", **HIT)], chapters=2).put(
        PET, "b"
    )
    assert fight.end_round()[PET].health == morale - 1
    fight.begin().do(*["hero 0"] * (morale > 1), "Exit", "Exit")
    assert (fight.state.chapter, fight.where(PET), fight[PET].health) == (1, "a", morale)


# As targets.


@pytest.mark.parametrize(("action", "zone"), [("same_zone", "b"), ("adjacent", "c")])
@pytest.mark.parametrize("company", ["nobody", "hero", "henchman"])
def test_enemies_target_a_pet_only_with_no_hero_or_henchman_in_its_zone(tmp_path, action, zone, company):
    enemy = foe(zone, range=1, **{action: "hit" if action == "same_zone" else "shoot"})
    guide = [{"zone": "b", "health": 3, "results": "miss"}] * (company == "henchman")
    fight = Fight(tmp_path, LINE, hero(pet=pet()), enemies=[enemy], henchmen=guide).put(PET, "b")
    fight.put(OTHER, "b" if company == "hero" else "a").end_round()
    assert (fight[PET].health, fight[OTHER].health) == (2 - (company == "nobody"), 5 - (company == "hero"))


def test_an_ability_can_say_otherwise(tmp_path):
    fight = Fight(tmp_path, LINE, hero(pet=pet()), enemies=[foe("a", same_zone="maul")]).end_round()
    assert fight.healths(PET, HERO) == (1, 5)


@pytest.mark.parametrize(("first", "healths"), [("hero 0", (1, 5)), ("hero 1", (2, 4))])
def test_a_pet_has_its_wardens_place_in_player_order(tmp_path, first, healths):
    fight = Fight(tmp_path, LINE, hero("move", pet=pet()), enemies=[foe("c", range=1, adjacent="shoot")])
    assert fight.put(PET, "b").put(OTHER, "d").do(first).end_round().healths(PET, OTHER) == healths


@pytest.mark.parametrize(("counts", "blocks", "trap"), [(True, 1, 0), (False, 0, 1 << 3)])
def test_a_pet_by_itself_counts_as_the_closest_hero(tmp_path, counts, blocks, trap):
    enemies = [foe("d", adjacent="block", further="lay trap")]
    fight = (
        Fight(tmp_path, LINE, hero(pet=pet()), enemies=enemies, pets_are_closest=counts)
        .put(PET, "c")
        .end_round()
    )
    assert (fight.state.enemies[0].blocks, fight.state.traps) == (blocks, trap)


@pytest.mark.parametrize("who", ["hero 0", "pet 0"])
def test_a_gift_to_the_pet_or_the_warden_goes_there_whoever_brings_it_about(tmp_path, who):
    gift = skill("Share", "block to pet, 2 blocks to warden")
    fight = Fight(tmp_path, LINE, hero("move", gift, pet=pet("pet skill", gift))).begin().do(who, "use Share")
    assert (fight[PET].blocks, fight[HERO].blocks) == (1, 2)


@pytest.mark.parametrize(
    ("zone", "rule"),
    [
        ("b door=c", "Pets and doors"),
        ("b gems=1 > c", "Pets and pick-ups"),
        ("b exploration > c", "Pets and tokens"),
        ("b fountain > c", "Pets and fountains"),
        ("b warren > c", "Warrens"),
        ("b > d; d blockade=b > c", "Blockades"),
    ],
)
def test_a_pet_that_comes_where_a_rule_forbids_something_counts_as_its_use(tmp_path, zone, rule):
    fight = pets_turn(tmp_path, f"a start exit > b; {zone}; c > a", pet(steps=1))
    assert rule in fight.do("go to b").uses()


def test_a_shooter_that_a_panic_defeats_has_no_second_shot(tmp_path):
    """The first shot knocks out the warden, whose pet panics in the shooter's zone."""
    warden = hero(pet=pet("miss", skill("Snap", on_panic="sweep 3")), health=1)
    fight = Fight(tmp_path, LINE, warden, enemies=[foe("b", same_zone="multi-shot", range=1)])
    fight.put(PET, "b").end_round()
    assert (fight.where(HERO), fight.foe_health(), fight[OTHER].health) == (Status.DOWN, 0, 5)
