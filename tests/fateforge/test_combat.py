"""The base game's Combat Scenes: dice, moves, attacks, skills, things on the map, and how a scene ends."""

import pytest

from fateforge_env.constants import Objective, Question, Status
from tests.fateforge.builder import HENCHMAN, HERO, LINE, OTHER, Fight, foe, hero, skill

FIRST = "hit foe 0 #0"
RETRY = ["miss", "move", "hit", "focus", "shoot", "miss"]


def test_a_hero_rolls_four_dice(tmp_path):
    rolls = [event for event in Fight(tmp_path, LINE).match.events if event.kind.name == "ROLL"]
    assert [event.seat for event in rolls] == [0] * 4 + [1] * 4


def test_one_energy_re_rolls_the_misses_and_nothing_else(tmp_path):
    fight = Fight(tmp_path, LINE, hero(RETRY, energy=3), chance=[0])
    fight.do("re-roll the misses", chance=[2])
    assert (fight.holds(HERO), fight[HERO].energy, len(fight.match.draws)) == ({"hit": 1}, 2, 4)
    fight.do("re-roll the misses")
    assert (fight.holds(HERO), fight[HERO].energy, len(fight.match.draws)) == ({"hit": 1}, 1, 3)


def test_without_energy_there_is_nothing_to_prepare(tmp_path):
    assert Fight(tmp_path, LINE, hero(RETRY)).state.question == Question.ORDER


def test_a_dash_is_one_move_for_one_energy_once_in_preparation(tmp_path):
    fight = Fight(tmp_path, LINE, hero("move", energy=3)).do("Dash: go to b")
    assert (fight.where(HERO), fight[HERO].energy, fight.holds(HERO), fight.ways()) == (
        "b",
        2,
        {"move": 1},
        set(),
    )


def test_a_dash_is_too_little_for_difficult_terrain(tmp_path):
    assert Fight(tmp_path, "a start > b c; b difficult; c exit", hero("move", energy=1)).ways() == {"c"}


@pytest.mark.parametrize("first", [HERO, OTHER])
def test_the_heroes_choose_their_order(tmp_path, first):
    fight = Fight(tmp_path, LINE, hero("move"), hero("move")).do(f"hero {first}")
    assert fight.state.to_move == first and fight.do("done").state.to_move == 1 - first


def test_a_move_goes_one_zone(tmp_path):
    fight = Fight(tmp_path, LINE, hero("2 moves")).begin()
    assert fight.ways() == {"b"} and fight.do("go to b").ways() == {"a", "c"}


def test_a_door_takes_a_move_to_open_and_stops_moves_and_shots_until_then(tmp_path):
    fight = Fight(
        tmp_path, "a start door=b; b exit", hero("2 moves, shoot", range=1), enemies=[foe("b")]
    ).begin()
    assert (fight.ways(), fight.marks()) == (set(), set())
    fight.do("open the door to b")
    assert (fight.ways(), fight.marks(), fight.holds(HERO)) == ({"b"}, {0}, {"move": 1, "shoot": 1})


def test_a_portal_takes_a_move_either_way_and_lets_no_shot_through(tmp_path):
    zones = "a start portal=c > b; b > c; c exit"
    fight = Fight(tmp_path, zones, hero("2 moves, shoot", range=1), enemies=[foe("c")]).begin()
    assert fight.marks() == set() and fight.do("go to c").ways() == {"a", "b"}


@pytest.mark.parametrize(
    ("terrain", "blocker", "traits", "cost"),
    [
        ("", False, "", 1),
        ("difficult", False, "", 2),
        ("", True, "", 2),
        ("difficult", True, "", 3),
        ("difficult", True, "sure-footed", 2),
        ("difficult", True, "slippery", 2),
    ],
)
def test_a_blocker_and_difficult_terrain_each_cost_a_second_move(tmp_path, terrain, blocker, traits, cost):
    for moves in (cost - 1, cost):
        walker = hero(f"{moves} moves, hit" if moves else "hit", skill("Knack", traits=traits))
        fight = Fight(tmp_path, f"a start > b; b exit {terrain}", walker, enemies=[foe("a", blocker=blocker)])
        assert fight.begin().ways() == ({"b"} if moves == cost else set())


@pytest.mark.parametrize(("traits", "health", "traps"), [("", 4, set()), ("trapwise", 5, {"b"})])
def test_a_trap_deals_1_and_is_removed(tmp_path, traits, health, traps):
    fight = Fight(tmp_path, "a start > b; b exit trap", hero("2 moves", skill("Knack", traits=traits)))
    fight.begin().do("go to b")
    assert (fight[HERO].health, fight.named(fight.state.traps)) == (health, traps)


def test_a_hit_deals_1_in_the_heros_own_zone(tmp_path):
    fight = Fight(tmp_path, LINE, hero("2 hits"), enemies=[foe("a"), foe("b")]).begin()
    assert fight.marks() == {0} and fight.do(FIRST).foe_health() == 2


@pytest.mark.parametrize(("reach", "marks"), [(1, {1}), (2, {1, 2}), (3, {1, 2, 3})])
def test_a_shot_deals_1_at_a_distance_within_range(tmp_path, reach, marks):
    fight = Fight(
        tmp_path, LINE, hero("2 shots", range=reach), enemies=[foe(zone) for zone in "abcd"]
    ).begin()
    assert fight.marks() == marks and fight.do("shoot foe 1 #1").foe_health(1) == 2


@pytest.mark.parametrize(("blocks", "health", "left"), [(0, 3, 0), (1, 4, 0), (2, 5, 0), (3, 5, 1)])
def test_each_block_stops_1_damage(tmp_path, blocks, health, left):
    fight = Fight(tmp_path, LINE, enemies=[foe("a", same_zone="hit +1")]).set(HERO, blocks=blocks).end_round()
    assert (fight[HERO].health, fight[HERO].blocks) == (health, left)


def test_an_enemys_block_stops_1_damage_too(tmp_path):
    fight = Fight(tmp_path, LINE, hero("3 hits"), enemies=[foe("a", same_zone="block")]).end_round()
    assert fight.begin().do(FIRST, FIRST).foe_health() == 2


def test_a_skill_costs_its_results_gives_others_and_works_once_a_turn(tmp_path):
    charge = skill("Charge", "2 moves, hit", cost="focus, move")
    assert "use Charge" not in Fight(tmp_path, LINE, hero("2 moves", charge)).begin().options()
    fight = Fight(tmp_path, LINE, hero("2 focus, move", charge)).begin().do("use Charge")
    assert fight.holds(HERO) == {"move": 2, "hit": 1, "focus": 1} and "use Charge" not in fight.options()
    assert "use Charge" in fight.end_round().begin().options()


def test_a_level_two_skill_replaces_its_level_one(tmp_path):
    skills = skill("Dig I", "move", cost="focus"), skill("Dig II", "2 moves", cost="focus", upgrades="Dig I")
    assert set(Fight(tmp_path, LINE, hero("focus", *skills)).begin().options()) == {"use Dig II", "done"}


@pytest.mark.parametrize(
    ("effects", "answers", "healths"),
    [("sweep 2", [], [1, 1, 3]), ("strike 2", ["foe 1 #1"], [3, 1, 3]), ("snipe 2", [], [3, 3, 1])],
)
def test_skills_that_attack(tmp_path, effects, answers, healths):
    enemies = [foe("a"), foe("a"), foe("b")]
    fight = Fight(
        tmp_path, LINE, hero("focus", skill("Blow", effects, cost="focus")), enemies=enemies
    ).begin()
    fight.do("use Blow", *answers)
    assert [fight.foe_health(number) for number in range(3)] == healths


def test_a_stunned_enemy_misses_one_turn(tmp_path):
    fight = Fight(tmp_path, LINE, hero("move", skill("Feint", "stun")), enemies=[foe("a", same_zone="hit")])
    assert fight.begin().do("use Feint").end_round()[HERO].health == 5 and fight.end_round()[HERO].health == 4


def test_a_skill_can_cost_energy_and_disarm_the_traps_nearby(tmp_path):
    careful = hero("move", skill("Care", "disarm", cost="energy"), energy=1)
    fight = Fight(tmp_path, "a start > b; b trap > c; c trap exit", careful).begin().do("use Care")
    assert (fight[HERO].energy, fight.named(fight.state.traps)) == (0, {"c"})


def test_equipment_adds_for_good_and_a_weapon_replaces_the_last_die(tmp_path):
    cards = [{"name": "Kit", "health": 2, "energy": 1, "range": 1, "die": "hero 0", "each_round": "block"}]
    fight = Fight(tmp_path, LINE, hero("hit", buys=["Kit"]), equipment=cards)
    own = fight[HERO]
    assert (own.health, own.energy, own.range, own.blocks, fight.holds(HERO)) == (7, 1, 1, 1, {"hit": 2})


@pytest.mark.parametrize("guarded", [False, True])
def test_a_pick_up_needs_a_zone_with_no_enemy(tmp_path, guarded):
    enemies = [foe("a" if guarded else "b")]
    fight = Fight(tmp_path, "a start gems=2 food=1 > b; b exit", hero("move"), enemies=enemies).begin()
    assert ("pick up" in fight.options()) != guarded
    if not guarded:
        assert (fight.do("pick up").state.progress[Objective.GEMS], fight[HERO].food) == (2, 1)
        assert "pick up" not in fight.options()


@pytest.mark.parametrize("action", ["drink from the fountain", "eat"])
@pytest.mark.parametrize(("before", "after"), [(1, 3), (4, 5)])
def test_a_fountain_or_a_food_heals_2_once(tmp_path, action, before, after):
    fight = Fight(tmp_path, "a start fountain > b; b exit", hero("move", buys=["food"])).set(
        HERO, health=before
    )
    assert fight.begin().do(action)[HERO].health == after and action not in fight.options()


def test_a_focus_activates_an_exploration_token_once(tmp_path):
    fight = Fight(tmp_path, "a start exploration=block > b; b exit", hero("2 focus, move")).begin()
    fight.do("activate the token")
    assert (fight[HERO].blocks, fight.holds(HERO)["focus"], fight.state.progress[Objective.EXPLORED]) == (
        1,
        1,
        1,
    )
    assert "activate the token" not in fight.options()


@pytest.mark.parametrize(
    ("foes", "health", "status"), [(0, 5, Status.EXITED), (2, 3, Status.EXITED), (5, 0, Status.DOWN)]
)
def test_exiting_deals_1_for_each_enemy_in_the_zone(tmp_path, foes, health, status):
    fight = (
        Fight(tmp_path, "a start exit", hero("move"), hero("move"), enemies=[foe("a")] * foes)
        .begin()
        .do("Exit")
    )
    assert (fight[HERO].health, fight.where(HERO)) == (health, status)


@pytest.mark.parametrize(("hits", "won"), [(0, False), (1, True)])
def test_a_scene_is_won_by_meeting_the_objectives_and_getting_out(tmp_path, hits, won):
    leader = foe("a", health=1, leader=True)
    fight = Fight(
        tmp_path, "a start exit", hero("hit, move"), hero("move"), enemies=[leader], objectives={"leaders": 1}
    )
    assert fight.begin().do(*[FIRST] * hits, "Exit").result() is None
    assert fight.do("Exit").result() is won and fight.match.rewards == [2 * won - 1] * 2


def test_the_scene_is_lost_if_a_hero_is_still_in_it_after_the_last_round(tmp_path):
    fight = Fight(tmp_path, "a start exit", hero("move"), hero("move"), rounds=2).end_round()
    assert fight.begin().do("Exit", "done").result() is False


def test_the_scene_is_lost_when_every_hero_is_knocked_out(tmp_path):
    fight = Fight(tmp_path, LINE, enemies=[foe("a", same_zone="hit +4, hit +4")], rounds=5).end_round()
    assert (fight.result(), fight.state.round) == (False, 0)


def test_one_heros_ko_does_not_lose_the_scene(tmp_path):
    fight = Fight(tmp_path, "a start exit", hero(), hero("move"), enemies=[foe("a", same_zone="hit +4")])
    assert fight.end_round().do("Exit").result() is True


def test_a_henchman_acts_first_and_must_get_out_if_it_is_escorted(tmp_path):
    guide = {"zone": "a", "health": 2, "results": "move"}
    for answer, won in (("Exit", True), ("done", False)):
        fight = Fight(
            tmp_path, "a start exit", hero("move"), hero("move"), henchmen=[guide], objectives={"escorted": 1}
        )
        assert fight.begin().state.actor == HENCHMAN and fight.do(answer, "Exit", "Exit").result() is won


def test_an_escorted_henchmans_ko_loses_the_scene_at_once(tmp_path):
    guide, enemies = {"zone": "c", "health": 1, "results": "2 moves"}, [foe("c", further="hit")]
    assert (
        Fight(tmp_path, LINE, henchmen=[guide], enemies=enemies, objectives={"escorted": 1})
        .end_round()
        .result()
        is False
    )


def test_enemies_come_by_round_and_by_the_size_of_the_party(tmp_path):
    enemies = [foe("d", health_per_hero=2), foe("d", round=2), foe("d", heroes=3), foe("d", heroes=4)]
    fight = Fight(tmp_path, LINE, hero(), hero(), hero(), enemies=enemies)
    assert (fight.state.alive, fight.foe_health(), fight.end_round().state.alive) == (0b101, 9, 0b111)


def test_health_and_food_carry_over_in_a_campaign_and_energy_returns(tmp_path):
    party = hero("move", energy=2, buys=["food"]), hero("move")
    fight = Fight(tmp_path, "a start exit", *party, chapters=2).set(HERO, health=2, energy=0, blocks=1)
    fight.begin().do("Exit", "Exit")
    own = fight[HERO]
    assert (fight.result(), own.health, own.food, own.energy, own.blocks) == (None, 2, 1, 2, 0)
    assert fight.begin().do("Exit", "Exit").result() is True


def test_a_knocked_out_hero_begins_the_next_scene_with_1_health(tmp_path):
    fight = Fight(tmp_path, "a start exit", hero("move"), hero("move"), enemies=[foe("a")], chapters=2)
    assert fight.set(HERO, health=1).begin().do("Exit", "Exit").healths(HERO, OTHER) == (1, 4)
    assert fight.where(HERO) == "a"


def test_points_are_1_a_damage_4_a_step_or_an_escape_and_20_a_victory(tmp_path):
    party, enemies = (hero("2 hits, move"), hero("move")), [foe("a", health=2)]
    fight = Fight(tmp_path, "a start exit", *party, enemies=enemies, objectives={"enemies": 1}).begin()
    assert fight.do(FIRST, FIRST).match.points == [6, 6] and fight.do("Exit", "Exit").match.points == [34, 34]


def test_food_that_a_hero_cannot_carry_stays_for_the_next(tmp_path):
    fight = Fight(tmp_path, "a start food=3 > b; b exit", hero("move", buys=["food"]), hero("move")).begin()
    assert (fight.do("pick up", "done", "pick up")[HERO].food, fight[OTHER].food) == (3, 1)


def test_blocks_are_kept_from_round_to_round_up_to_four(tmp_path):
    fight = Fight(tmp_path, LINE, hero("miss", skill("Wall", each_round="3 blocks")))
    assert (fight[HERO].blocks, fight.end_round()[HERO].blocks) == (3, 4)


@pytest.mark.parametrize(("gift", "before", "after"), [("health", 2, 4), ("health", 4, 5), ("food", 2, 3)])
def test_a_skill_gives_health_or_food_up_to_the_limit(tmp_path, gift, before, after):
    fight = Fight(tmp_path, LINE, hero("focus", skill("Rest", f"2 {gift}", cost="focus")))
    assert getattr(fight.set(HERO, **{gift: before}).begin().do("use Rest")[HERO], gift) == after


def test_a_skill_gives_energy_up_to_what_the_hero_began_with(tmp_path):
    own = hero("focus", skill("Rest", "2 energy", cost="focus"), energy=3)
    assert Fight(tmp_path, LINE, own).set(HERO, energy=2).begin().do("use Rest")[HERO].energy == 3


@pytest.mark.parametrize(("zone", "blocks"), [("a", 1), ("b", 0)])
def test_a_skill_for_all_here_stops_at_the_zone(tmp_path, zone, blocks):
    fight = Fight(tmp_path, LINE, hero("focus", skill("Wall", "block to all here", cost="focus")))
    fight.put(OTHER, zone).begin().do("use Wall")
    assert (fight[HERO].blocks, fight[OTHER].blocks) == (1, blocks)


def test_a_hero_who_is_knocked_out_by_a_trap_gets_nothing_more(tmp_path):
    own = hero("move", skill("Guard", each_round="block"), health=1)
    fight = Fight(tmp_path, "a start > b; b trap exit", own).set(HERO, blocks=0).begin().do("go to b")
    assert (fight.end_round().where(HERO), fight[HERO].blocks) == (Status.DOWN, 0)


@pytest.mark.parametrize(
    ("way", "blocker", "rule"),
    [("> b", True, "Blocker"), ("> b", False, "Difficult terrain"), ("portal=b", False, "Portals")],
)
def test_a_move_counts_as_a_use_of_the_rules_that_set_its_cost(tmp_path, way, blocker, rule):
    zones = f"a start {way}; b exit" + " difficult" * (rule == "Difficult terrain")
    fight = Fight(tmp_path, zones, hero("2 moves"), enemies=[foe("a", blocker=blocker)]).begin()
    fight.do(next(name for name in fight.options() if name.endswith("to b")))
    assert fight.uses() & {"Blocker", "Difficult terrain", "Portals"} == {rule}
