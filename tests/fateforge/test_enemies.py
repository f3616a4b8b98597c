"""Enemy Turns: action bands, targets, evasive moves, Traps, Multi-shot and the leaders' spells."""

import pytest

from fateforge_env.constants import Aura, School
from game_core import load_game
from tests.fateforge.builder import HENCHMAN, HERO, LINE, OTHER, PET, Fight, foe, hero, pet, skill, spell

STAR = "hub start > x y z; x; y; z exit"
GUIDE = {"zone": "y", "health": 3, "results": "miss"}


def shipped(part, name):
    return next(entry for entry in getattr(load_game("fateforge").setup().box, part) if entry.name == name)


def shipped_foe(name, zone):
    return shipped("enemies", name).model_dump(exclude={"name", "source"}) | {"zone": zone}


def caster(zone, school="imperial", **more):
    return foe(
        zone, leader=True, **dict.fromkeys(("same_zone", "adjacent", "further"), f"{school} spell"), **more
    )


@pytest.mark.parametrize(("zone", "blocks"), [("a", 1), ("b", 2), ("c", 3), ("d", 3)])
def test_the_band_goes_by_the_closest_hero_and_2_plus_is_two_or_more_zones(tmp_path, zone, blocks):
    enemies = [foe(zone, same_zone="block", adjacent="block 2", further="block 3")]
    assert Fight(tmp_path, LINE, enemies=enemies).end_round().state.enemies[0].blocks == blocks


def test_an_enemy_behind_a_shut_door_does_nothing(tmp_path):
    fight = Fight(tmp_path, "a start exit door=b; b", enemies=[foe("b", adjacent="block", further="block")])
    assert fight.end_round().state.enemies[0].blocks == 0


@pytest.mark.parametrize(("first", "healths"), [("hero 0", (4, 5)), ("hero 1", (5, 4))])
def test_an_enemy_targets_the_earliest_in_player_order(tmp_path, first, healths):
    fight = Fight(tmp_path, LINE, hero("move"), enemies=[foe("a", same_zone="hit")]).do(first).end_round()
    assert fight.healths(HERO, OTHER) == healths


def test_it_moves_towards_and_shoots_the_closest(tmp_path):
    enemies = [foe("d", range=3, further="shoot, move")]
    fight = Fight(tmp_path, LINE, enemies=enemies).put(OTHER, "b").end_round()
    assert (fight.healths(HERO, OTHER), fight.foe_at()) == ((5, 4), "c")


def test_an_evasive_move_goes_to_other_enemies_however_many_heroes_are_there(tmp_path):
    fight = Fight(tmp_path, STAR, enemies=[foe("hub", same_zone="evasive move"), foe("y")]).put(OTHER, "y")
    assert fight.end_round().foe_at() == "y"


def test_or_else_to_the_fewest_heroes_henchmen_and_pets(tmp_path):
    party, enemies = (hero(pet=pet()), hero()), [foe("hub", same_zone="evasive move")]
    for empty, held in (("z", "x"), ("x", "z")):
        fight = Fight(tmp_path, STAR, *party, enemies=enemies, henchmen=[GUIDE]).put(PET, held)
        assert fight.end_round().foe_at() == empty


@pytest.mark.parametrize("others", [[], [foe("x"), foe("y"), foe("y"), foe("z")]])
def test_equal_zones_are_drawn_at_random(tmp_path, others):
    for draw, zone in enumerate("xyz"):
        fight = Fight(tmp_path, STAR, enemies=[foe("hub", same_zone="evasive move"), *others]).end_round(
            [draw]
        )
        assert (fight.foe_at(), fight.match.draws[0]) == (zone, 3)


@pytest.mark.parametrize(("out", "traps"), [(3, 4), (4, 4)])
def test_the_scout_lays_a_trap_only_while_one_of_the_four_is_left(tmp_path, out, traps):
    zones = "; ".join([f"t{n} trap > a" for n in range(out)] + [LINE])
    fight = Fight(tmp_path, zones, enemies=[shipped_foe("Scout", "d")]).end_round()
    laid = fight.named(fight.state.traps)
    assert (len(laid), "d" in laid) == (traps, out < 4)


@pytest.mark.parametrize("level", ["Silent Step I", "Silent Step II"])
@pytest.mark.parametrize(("name", "hurt"), [("Crossbowman", False), ("Eagle Warrior", True)])
def test_the_eagle_warriors_multi_shot_ignores_silent_step(tmp_path, level, name, hurt):
    step = next(each for each in shipped("heroes", "Rogue").skills if each.name == level)
    rogue = hero("focus", skill(level, step.effects, cost=step.cost))
    fight = Fight(
        tmp_path, "a start > b; b > c; c > d; d > e; e exit", rogue, enemies=[shipped_foe(name, "b")]
    )
    fight.put(OTHER, "e").begin().do(f"use {level}").end_round()
    assert (fight[HERO].health < 5) == hurt


def test_cover_lasts_one_round_and_stops_no_hit(tmp_path):
    enemies = [foe("b", range=1, adjacent="shoot +1"), foe("a", same_zone="hit")]
    fight = (
        Fight(tmp_path, LINE, hero("move", skill("Hide", "cover")), enemies=enemies).begin().do("use Hide")
    )
    assert fight.end_round().healths(HERO, OTHER) == (4, 3) and fight.end_round().healths(HERO, OTHER) == (
        1,
        3,
    )


def test_a_multi_shot_has_two_different_targets(tmp_path):
    fight = Fight(tmp_path, LINE, hero(), hero(), hero(), enemies=[foe("b", range=1, adjacent="multi-shot")])
    assert fight.end_round().healths(0, 1, 2) == (4, 4, 5)


@pytest.mark.parametrize(
    ("school", "draw", "health"), [("imperial", 0, 4), ("imperial", 1, 3), ("shamanic", 0, 2)]
)
def test_a_leader_casts_a_random_spell_of_its_school(tmp_path, school, draw, health):
    spells = [
        spell("closest hero", "hit"),
        spell("closest hero", "hit +1"),
        spell("closest hero", "hit +2", school="shamanic"),
    ]
    assert (
        Fight(tmp_path, LINE, enemies=[caster("d", school)], spells=spells).end_round([draw])[HERO].health
        == health
    )


def test_a_drawn_spell_returns_to_its_deck(tmp_path):
    spells = [spell("closest hero", "hit"), spell("caster"), spell("caster")]
    fight = Fight(tmp_path, LINE, enemies=[caster("d")], spells=spells).end_round([0]).end_round([0])
    assert (fight[HERO].health, fight.match.draws[0]) == (3, 3)


@pytest.mark.parametrize(
    ("target", "zone"),
    [
        ("caster", "d"),
        ("closest hero", "c"),
        ("most heroes", "a"),
        ("weakest hero", "b"),
        ("most enemies", "a"),
    ],
)
def test_a_spell_card_says_which_zone_it_targets(tmp_path, target, zone):
    """Pets count as heroes: a has two, and c one."""
    party = hero(pet=pet()), hero(pet=pet()), hero(health=2)
    enemies = [caster("d"), foe("a"), foe("a")]
    fight = Fight(tmp_path, LINE, *party, enemies=enemies, spells=[spell(target, "lay trap")])
    fight.put(PET, "c").put(2, "b").end_round()
    assert fight.named(fight.state.traps) == {zone}


@pytest.mark.parametrize(("draw", "healths"), [(0, (4, 5)), (1, (5, 4))])
def test_among_equal_zones_it_is_drawn_at_random(tmp_path, draw, healths):
    fight = Fight(tmp_path, LINE, enemies=[caster("d")], spells=[spell("most heroes", "hit")]).put(OTHER, "b")
    assert fight.end_round([draw]).healths(HERO, OTHER) == healths


def test_an_effect_on_each_hero_in_a_zone_is_on_its_pets_too(tmp_path):
    fight = Fight(
        tmp_path,
        LINE,
        hero(pet=pet(), energy=2),
        enemies=[caster("d")],
        spells=[spell("most heroes", "hit, drain")],
    )
    assert (fight.end_round().healths(HERO, OTHER, PET), fight[HERO].energy) == ((4, 4, 1), 1)


def test_a_spell_can_shield_and_heal_the_enemies_in_its_zone(tmp_path):
    fight = Fight(tmp_path, LINE, enemies=[caster("d"), foe("d")], spells=[spell("caster", "block, heal 2")])
    fight.state.enemies[1].health = 2
    assert (fight.end_round().state.enemies[0].blocks, fight.foe_health(0), fight.foe_health(1)) == (1, 3, 3)


def token(fight):
    return (Aura(fight.state.aura), fight.zones[fight.state.aura_zone]) if fight.state.aura else None


def test_the_spell_token_stays_and_works_until_another_spell_needs_it(tmp_path):
    spells = [spell("most heroes", token="burning"), spell("caster", "block"), spell("caster", token="fury")]
    fight = Fight(tmp_path, LINE, enemies=[caster("d")], spells=spells, rounds=5)
    assert (token(fight.end_round([0])), fight[HERO].health) == ((Aura.BURNING, "a"), 4)
    assert (token(fight.end_round([1])), fight[HERO].health) == ((Aura.BURNING, "a"), 3)
    assert (token(fight.end_round([2])), fight[HERO].health) == ((Aura.FURY, "d"), 3)


@pytest.mark.parametrize(("target", "left"), [(0, None), (1, (Aura.BINDING, "a"))])
def test_the_token_goes_when_its_leader_is_defeated(tmp_path, target, left):
    enemies = [caster("a", health=1), foe("a", health=1, leader=True)]
    fight = Fight(
        tmp_path, LINE, hero("hit, move"), enemies=enemies, spells=[spell("caster", token="binding")]
    )
    fight.end_round().begin().do(f"hit foe {target} #{target}")
    assert token(fight) == left


def test_there_is_one_token_and_it_shows_the_school_that_placed_it(tmp_path):
    spells = [spell("caster", token="fury"), spell("caster", token="warding", school="shamanic")]
    fight = Fight(tmp_path, LINE, enemies=[caster("c"), caster("d", "shamanic")], spells=spells).end_round()
    assert (token(fight), fight.state.aura_school) == ((Aura.WARDING, "d"), School.SHAMANIC)


@pytest.mark.parametrize(
    ("aura", "ways", "marks"), [("binding", set(), {0}), ("warding", {"b"}, set()), ("fury", {"b"}, {0})]
)
def test_a_binding_zone_is_difficult_and_a_warded_one_cannot_be_shot(tmp_path, aura, ways, marks):
    fight = Fight(
        tmp_path,
        LINE,
        hero("move, shoot", range=1),
        enemies=[caster("b")],
        spells=[spell("caster", token=aura)],
    )
    assert (fight.end_round().begin().ways(), fight.marks()) == (ways, marks)


def test_fury_adds_1_to_attacks_from_its_zone(tmp_path):
    enemies = [caster("b"), foe("b", range=1, adjacent="shoot"), foe("a", same_zone="hit")]
    assert (
        Fight(tmp_path, LINE, enemies=enemies, spells=[spell("caster", token="fury")])
        .end_round()[HERO]
        .health
        == 2
    )


def test_an_enemy_heeds_no_trap_or_terrain_and_takes_no_portal(tmp_path):
    zones = "a start portal=d > b; b > c; c trap difficult > d; d exit"
    fight = Fight(tmp_path, zones, enemies=[foe("d", further="move")]).end_round()
    assert (fight.foe_at(), fight.foe_health(), fight.named(fight.state.traps)) == ("c", 3, {"c"})


def test_a_drain_takes_energy_from_the_heroes_in_its_zone(tmp_path):
    fight = Fight(tmp_path, LINE, hero(energy=3), hero(energy=3), enemies=[foe("a", same_zone="drain 2")])
    assert (fight.put(OTHER, "b").end_round()[HERO].energy, fight[OTHER].energy) == (1, 3)


def test_a_henchman_is_targeted_after_the_heroes(tmp_path):
    fight = Fight(tmp_path, STAR, enemies=[foe("hub", same_zone="hit")], henchmen=[GUIDE | {"zone": "hub"}])
    assert fight.end_round().healths(HERO, HENCHMAN) == (4, 3)


@pytest.mark.parametrize("zone", ["c", "d"])
def test_the_far_band_goes_by_the_closest_hero_however_near_a_henchman_is(tmp_path, zone):
    enemy = foe("d", same_zone="block", adjacent="2 blocks", further="3 blocks")
    fight = Fight(tmp_path, LINE, enemies=[enemy], henchmen=[GUIDE | {"zone": zone}])
    assert fight.end_round().state.enemies[0].blocks == 3


def test_an_enemy_in_its_targets_zone_does_not_move(tmp_path):
    assert Fight(tmp_path, LINE, enemies=[foe("a", same_zone="move")]).end_round().foe_at() == "a"


def test_a_spell_with_no_zone_to_target_does_nothing(tmp_path):
    """The leader sees only a henchman, and no way leads to a hero."""
    leader = foe("c", leader=True, same_zone="imperial spell")
    henchman = {"zone": "c", "health": 3, "results": "miss"}
    fight = Fight(
        tmp_path,
        "a start door=b; b > c; c exit",
        enemies=[leader],
        henchmen=[henchman],
        spells=[spell("closest hero", "hit")],
    ).end_round()
    assert fight.healths(HERO, OTHER, HENCHMAN) == (5, 5, 3)
