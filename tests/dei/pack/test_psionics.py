"""The Psionics: their five Leaders' skills, their Signal tokens and their missions."""

import copy

import pytest

from dei_env.constants import Lodged, Step, Task
from dei_env.events import EventKind
from tests.dei.builder import CITY, ware
from tests.dei.pack_builder import Pack

PSIONICS, RIVAL, THIRD = range(3)
TOWN = CITY | {"gate": "refuge > depot"}
LEADERS = ("Willow", "Kit", "Vladimir", "Kar'Ra", "Elly")
CONTROL_MOVE, CONTROL_COLLECT = "effect 0 of the card", "effect 1 of the card"
DRONE_COLLECT = "effect 0 of the card"
PROBE = ware("Probe", effects="activate Masamune")


@pytest.fixture
def psionics(tmp_path):
    def build(leaders, card="enlist", rivals=1, **more):
        table = Pack(tmp_path, "Psionics", *[None] * rivals, regions=TOWN, cards=[card], **more)
        for name, region in leaders.items():
            table.figure(PSIONICS, name, region)
        return table.hold(PSIONICS, "f0: card 0")

    return build


def outcomes(table, read):
    """What `read` gives at the end of each way to finish the card."""
    if table.question() is Task.TURN:
        return {read(table)}
    found = set()
    for name in table.options():
        twin = copy.copy(table)
        twin.match, twin.events = table.match.copy(), []
        twin.state = twin.match.state
        found |= outcomes(twin.do(name), read)
    return found


def places(table, *leaders):
    return outcomes(table, lambda end: " ".join(map(end.where, leaders)))


def signalled(table):
    return {name: symbols for name in TOWN if (symbols := table.signals(PSIONICS, name))}


def on_card(table, name):
    return table.signals(PSIONICS, Lodged.CARD + table.card_number(name))


def refresh(table, into):
    return table.run_from(Step.NEXT_PHASE, PSIONICS, round=into - 1, phase=3)


def reward(table, mission):
    return table.open_missions(PSIONICS, mission).end_turn(PSIONICS, phase=3).supplies(PSIONICS)


# Skills in place of an Enlist.


@pytest.mark.parametrize(
    ("leaders", "skills"),
    [
        (["Willow"], {"Telekinesis", "Teleportation"}),
        (["Kar'Ra"], {"Ghost Soldiers", "Instill Fear"}),
        (["Kit", "Vladimir", "Elly"], {"Mind Control", "Signal Control", "Psionic Impulse"}),
    ],
)
def test_an_enlist_offers_the_skills_of_the_leaders_in_play_and_no_scrapper(psionics, leaders, skills):
    table = psionics(dict.fromkeys(leaders, "home"), wares=[PROBE]).put(RIVAL, "lane", 1)
    table.signal(PSIONICS, "tower", 1).signal(PSIONICS, Lodged.CLOAK, 1)
    assert set(table.play().do("Enlist").options()) == skills


def test_a_skill_may_be_left_unused(psionics):
    table = psionics({"Vladimir": "home"}).play()
    assert set(table.options()) == {"Enlist", "done"}
    assert signalled(table.do("done")) == {}


def test_an_enlist_from_a_candy_boost_may_be_a_skill_too(psionics):
    table = psionics({"Vladimir": "home"}).boost(PSIONICS, "Enlist").start_turn(PSIONICS)
    assert signalled(table.do("spend a Candy Boost: Enlist", "yard")) == {"yard": [1]}


# Willow.


@pytest.mark.parametrize(
    ("leader", "start", "ends"),
    [
        ("Willow", "yard", {"home", "lane", "tower", "mast"}),
        ("Willow", "tower", {"yard"}),
        ("Kit", "yard", {"home", "lane"}),
    ],
)
def test_levitation_takes_willow_between_levels_without_an_elevator(psionics, leader, start, ends):
    assert places(psionics({leader: start}, "move").play().do("Move"), leader) == ends


def test_levitation_is_lost_in_company(psionics):
    table = psionics({"Willow": "yard", "Kit": "yard"}, "move").play().do("Move")
    ends = places(table, "Willow", "Kit")
    assert "lane lane" in ends
    assert {end for end in ends if "tower" in end} == {"tower yard"}


def test_telekinesis_moves_a_signal_far_from_willow_to_any_adjacent_region(psionics):
    table = psionics({"Willow": "gate"}).signal(PSIONICS, "yard", 1).put(RIVAL, "lane", 5)
    table.play().do("Enlist", "Telekinesis")
    assert outcomes(table, lambda end: " ".join(signalled(end))) == {"home", "lane", "tower", "mast"}


@pytest.mark.parametrize(("moved", "left"), [(1, 3), (3, 1)])
def test_telekinesis_moves_one_token_of_the_players_choice(psionics, moved, left):
    table = psionics({"Willow": "gate"}).signal(PSIONICS, "yard", 1, 3)
    table.play().do("Enlist", "Telekinesis", f"a Signal of {moved}", "lane")
    assert signalled(table) == {"yard": [left], "lane": [moved]}
    assert (table.strength(PSIONICS, "yard"), table.strength(PSIONICS, "lane")) == (left, moved)


def test_teleportation_sends_one_leader_from_willows_region_to_a_signal_or_another_leader(psionics):
    table = psionics({"Willow": "home", "Elly": "home", "Vladimir": "spire"}).signal(PSIONICS, "tower", 1)
    table.put(RIVAL, "tower", 5).play().do("Enlist", "Teleportation")
    assert places(table, "Willow", "Elly", "Vladimir") == {
        "tower home spire",
        "spire home spire",
        "home tower spire",
        "home spire spire",
    }


def test_willow_has_no_skill_to_use_without_a_signal_or_a_leader_elsewhere(psionics):
    assert "Enlist" not in psionics({"Willow": "home", "Elly": "home"}).play().options()


# Kit.


def rival_units(table):
    return table.leader(RIVAL), " ".join(f"{name} {n}" for name, n in table.scrappers(RIVAL).items())


def test_mind_control_moves_a_single_scrapper_or_leader(psionics):
    table = psionics({"Kit": "spire"}).put(RIVAL, "home", 2, leader=True).play().do("Enlist")
    assert outcomes(table, rival_units) == {("yard", "home 2"), ("home", "home 1 yard 1")}


@pytest.mark.parametrize(
    ("third", "waiting", "can"), [(0, 0, True), (1, 0, False), (1, 1, True), (2, 1, False)]
)
def test_mind_controls_move_needs_majority_for_the_units_own_faction(psionics, third, waiting, can):
    table = psionics({"Kit": "spire"}, rivals=2).put(RIVAL, "home", leader=True)
    table.put(THIRD, "yard", third).put(RIVAL, "yard", waiting).play().do("Enlist")
    assert ("yard" in outcomes(table, lambda end: end.leader(RIVAL))) == can


def test_a_controlled_ahab_needs_majority_since_it_is_not_his_action_phase(tmp_path):
    table = (
        Pack(tmp_path, "Psionics", "Purebred", None).led_by(RIVAL, "Ahab").figure(PSIONICS, "Kit", "spire")
    )
    table.put(RIVAL, "home", leader=True).put(THIRD, "yard", 2).hold(PSIONICS, "Psionics: Trance")
    table.play().do("Enlist")
    assert outcomes(table, lambda end: end.leader(RIVAL)) == {"home"}


def test_the_psionics_own_majority_bars_a_controlled_move(psionics):
    assert "Enlist" not in psionics({"Kit": "yard"}).put(RIVAL, "home", 1).play().options()


@pytest.mark.parametrize(("owner", "roofs"), [(RIVAL, {"tower"}), (THIRD, set())])
def test_a_controlled_unit_uses_only_the_links_of_its_own_faction(psionics, owner, roofs):
    table = psionics({"Kit": "spire"}, rivals=2).put(RIVAL, "yard", leader=True)
    table.build(owner, "elevator", "yard", "tower").play().do("Enlist", CONTROL_MOVE)
    assert set(table.options()) == {"home", "lane"} | roofs


@pytest.mark.parametrize("leader", ["Boris", "Ahab"])
@pytest.mark.parametrize(("kit", "can"), [("spire", True), ("yard", False)])
def test_a_controlled_purebred_leader_needs_majority_outside_his_own_phase(tmp_path, leader, kit, can):
    table = Pack(tmp_path, "Psionics", "Purebred", regions=TOWN).figure(PSIONICS, "Kit", kit)
    table.led_by(RIVAL, leader).put(RIVAL, "home", leader=True)
    assert ("Enlist" in table.play().options()) == can


def test_mind_controls_collect_brings_the_psionics_one_resource(psionics):
    table = psionics({"Kit": "spire"}).put(RIVAL, "yard", 1)
    table.play().do("Enlist", CONTROL_COLLECT, "Energy Cell")
    assert (table.pad(PSIONICS), table.pad(RIVAL), table.stock("yard")) == ((0, 1), (0, 0), (2, 0))
    assert (table.boosts(RIVAL), table.question()) == (1, Task.TURN)


@pytest.mark.parametrize(("scrappers", "can"), [(1, False), (2, True)])
def test_mind_controls_collect_needs_the_rivals_majority(psionics, scrappers, can):
    table = psionics({"Kit": "yard"}).put(RIVAL, "yard", scrappers).play().do("Enlist")
    assert ((1, 0) in outcomes(table, lambda end: end.pad(PSIONICS))) == can


def test_mind_control_gives_its_target_one_candy_boost_in_each_phase(psionics):
    table = psionics({"Kit": "spire"}, "enlist, enlist").put(RIVAL, "depot", 1).play()
    table.do("Enlist", CONTROL_COLLECT, "Enlist", CONTROL_COLLECT)
    assert (table.pad(PSIONICS), table.boosts(RIVAL), table.boosts(PSIONICS)) == ((2, 0), 1, 0)
    table.run_from(Step.NEXT_PHASE, PSIONICS, phase=1).do("card 1", "Enlist", CONTROL_MOVE, "lane")
    assert table.boosts(RIVAL) == 2


@pytest.mark.parametrize(("second", "boosts"), [(RIVAL, (1, 0)), (THIRD, (1, 1))])
def test_each_target_of_mind_control_gains_its_own_candy_boost(psionics, second, boosts):
    table = psionics({"Kit": "spire"}, "enlist, enlist", rivals=2)
    table.put(RIVAL, "depot", 1).put(THIRD, "tower", 1).play()
    for target in (RIVAL, second):
        table.do("Enlist", CONTROL_COLLECT, f"the rival {target} seats on")
    assert (table.boosts(RIVAL), table.boosts(THIRD)) == boosts


# Vladimir.


@pytest.mark.parametrize(
    ("start", "near"), [("yard", {"home", "lane", "tower", "mast"}), ("spire", {"depot"})]
)
def test_signal_control_places_a_token_with_vladimir_or_next_to_him(psionics, start, near):
    table = psionics({"Vladimir": start, "Elly": "gate"}).put(RIVAL, "lane", 5).play().do("Enlist")
    assert outcomes(table, lambda end: " ".join(signalled(end))) == {start} | near


def test_signal_control_needs_a_token_in_the_supply(psionics):
    table = psionics({"Vladimir": "home"}).signal(PSIONICS, "gate", *[1, 2, 3] * 4)
    assert "Enlist" not in table.play().options()


# Kar'Ra.


def test_ghost_soldiers_puts_the_weakest_token_on_karra(psionics):
    table = psionics({"Kar'Ra": "yard"}).play().do("Enlist")
    assert (table.signals(PSIONICS, Lodged.CLOAK), signalled(table)) == ([1], {})
    assert table.strength(PSIONICS, "yard") == 2


def test_ghost_soldiers_add_their_symbols_wherever_karra_goes(psionics):
    table = psionics({"Kar'Ra": "home", "Elly": "spire"}, "move").signal(PSIONICS, Lodged.CLOAK, 1, 2, 3)
    assert table.strength(PSIONICS, "home") == 7
    table.play().do("Move")
    assert [table.strength(PSIONICS, name) for name in ("home", "yard", "spire")] == [0, 7, 1]


def test_instill_fear_costs_a_token_and_drives_out_all_of_a_rivals_units_there(psionics):
    table = psionics({"Kar'Ra": "yard", "Elly": "yard"}).signal(PSIONICS, Lodged.CLOAK, 1, 3)
    table.put(RIVAL, "yard", 3, leader=True).put(RIVAL, "depot", 1)
    table.play().do("Enlist", "Instill Fear", "a Signal of 1")
    assert (table.state.to_move, set(table.options())) == (RIVAL, {"home", "lane", "tower", "mast"})
    assert rival_units(table.do("lane")) == ("lane", "lane 3 depot 1")
    assert (table.signals(PSIONICS, Lodged.CLOAK), table.strength(PSIONICS, "yard")) == ([3], 5)
    assert (table.where("Elly"), table.boosts(RIVAL)) == ("yard", 0)


@pytest.mark.parametrize("order", [(RIVAL, THIRD), (THIRD, RIVAL)])
def test_rivals_flee_from_instill_fear_in_priority_order_ignoring_majority(psionics, order):
    table = psionics({"Kar'Ra": "yard"}, rivals=2).signal(PSIONICS, Lodged.CLOAK, 1)
    table.signal(PSIONICS, "lane", 3).put(RIVAL, "yard", 1).put(THIRD, "yard", 2)
    table.state.priority[:3] = order[0], PSIONICS, order[1]
    table.play().do("Enlist", "Instill Fear")
    for seat in order:
        assert table.state.to_move == seat
        table.do("lane")
    assert (table.scrappers(RIVAL), table.scrappers(THIRD)) == ({"lane": 1}, {"lane": 2})


def test_instill_fear_needs_a_token_on_karra(psionics):
    table = psionics({"Kar'Ra": "yard", "Vladimir": "yard"}).signal(PSIONICS, "yard", 1).put(RIVAL, "yard", 1)
    assert set(table.play().do("Enlist").options()) == {"Ghost Soldiers", "Signal Control"}


# Elly.


def test_psionic_impulse_marks_a_drone_card_on_a_market_and_activates_its_drone(psionics):
    table = psionics({"Elly": "home"}, wares=[PROBE, ware("Trinket")]).play()
    table.do("Enlist", "Drone", "depot", DRONE_COLLECT, DRONE_COLLECT)
    assert (on_card(table, "Probe"), table.pad(PSIONICS)) == ([1], (2, 0))
    assert "Probe" in table.market()


def test_psionic_impulses_activation_may_be_declined(psionics):
    table = psionics({"Elly": "home"}, wares=[PROBE]).play().do("Enlist", "done")
    assert (on_card(table, "Probe"), table.happened(EventKind.DRONE)) == ([1], [])


@pytest.mark.parametrize("holder", [PSIONICS, RIVAL])
def test_psionic_impulse_reaches_a_drone_card_on_any_pad(psionics, holder):
    table = psionics({"Elly": "home"}, wares=[PROBE]).hold(holder, "Probe").play(holder).do("done")
    table.start_turn(PSIONICS).do("card 2", "Enlist", "Drone", "lane", DRONE_COLLECT)
    assert (on_card(table, "Probe"), table.pad(PSIONICS)) == ([1], (1, 0))


@pytest.mark.parametrize("holder", [PSIONICS, RIVAL])
def test_psionic_impulse_cannot_reach_a_card_in_a_hand(psionics, holder):
    table = psionics({"Elly": "home"}, wares=[PROBE]).hold(holder, "Probe")
    assert "Enlist" not in table.start_turn(PSIONICS).do("card 2").options()


@pytest.mark.parametrize("others", [[], [ware("Second Probe", "red", "activate Masamune")]])
def test_psionic_impulse_cannot_mark_a_card_twice(psionics, others):
    table = psionics({"Elly": "home"}, wares=[PROBE, *others])
    table.signal(PSIONICS, Lodged.CARD + table.card_number("Probe"), 1)
    assert ("Enlist" in table.play().options()) == bool(others)
    assert outcomes(table, lambda end: len(on_card(end, "Probe"))) == {1}


@pytest.mark.parametrize("buyer", [PSIONICS, RIVAL])
def test_a_bought_card_leaves_ellys_token_on_the_market_board(psionics, buyer):
    table = psionics({"Elly": "home"}, wares=[PROBE]).play().do("Enlist", "done")
    table.start_turn(buyer).do("play a card face down", "card 7")
    assert "Probe" in table.hand(buyer)
    assert (on_card(table, "Probe"), table.signals(PSIONICS, Lodged.MARKET_BOARD)) == ([], [1])


def test_the_refresh_returns_the_tokens_on_cards_and_market_boards_and_no_others(psionics):
    table = psionics({"Kar'Ra": "home"}, wares=[PROBE])
    for place in (Lodged.CARD + table.card_number("Probe"), Lodged.MARKET_BOARD, Lodged.CLOAK, "yard"):
        table.signal(PSIONICS, place, 1)
    refresh(table, into=2)
    assert table.signals(PSIONICS, Lodged.SUPPLY).count(1) == 2
    assert (table.signals(PSIONICS, Lodged.CLOAK), signalled(table)) == ([1], {"yard": [1]})


# Leader Ascension.


@pytest.mark.parametrize("round", [1, 2, 3, 4])
def test_a_new_leader_must_ascend_each_round_at_a_neutral_refuge(psionics, round):
    table = psionics(dict.fromkeys(LEADERS[: round - 1], "lane")).build(RIVAL, "refuge", "yard")
    table.run_from(Step.START_TURN, PSIONICS, round=round, phase=1)
    assert set(table.options()) == set(LEADERS[round - 1 :])
    assert set(table.do("Elly").options()) == {"home", "gate"}
    assert (table.do("gate").where("Elly"), table.scrappers(PSIONICS)) == ("gate", {})
    assert table.question() is Task.TURN


@pytest.mark.parametrize("phase", [2, 3])
def test_no_leader_ascends_in_a_later_phase(psionics, phase):
    assert psionics({"Kit": "home"}).run_from(Step.START_TURN, PSIONICS, phase=phase).question() is Task.TURN


@pytest.mark.parametrize("leader", LEADERS)
@pytest.mark.parametrize(("chance", "letters"), [((0, 0), "AB"), ((2, 0), "AC"), ((1, 1), "BC")])
def test_an_ascension_shows_two_of_that_leaders_three_missions(psionics, leader, chance, letters):
    table = psionics({}).run_from(Step.START_TURN, PSIONICS).do(leader).do("home", chance=chance)
    assert set(table.end_turn(PSIONICS, phase=3).options()) == {f"{leader} {letter}" for letter in letters}


def test_a_new_leaders_missions_join_those_still_open(psionics):
    table = psionics({"Kit": "home"}).open_missions(PSIONICS, "Kit C")
    table.run_from(Step.START_TURN, PSIONICS, round=2).do("Elly").do("home", chance=(0, 0))
    assert set(table.end_turn(PSIONICS, phase=3).options()) == {"Kit C", "Elly A", "Elly B"}


# Bad Reputation.


@pytest.mark.parametrize("leader", LEADERS)
def test_bad_reputation_lets_a_leader_move_in_without_majority(psionics, leader):
    table = psionics({leader: "home"}, "move").put(RIVAL, "yard", 5).play().do("Move")
    assert (table.where(leader), table.majority(PSIONICS)) == ("yard", set())


@pytest.mark.parametrize("owner", ["Neutral", "rival's", "none"])
@pytest.mark.parametrize(("link", "to"), [("elevator", "yard"), ("bridge", "mast")])
def test_bad_reputation_opens_neutral_and_rival_links(psionics, owner, link, to):
    table = psionics({"Kit": "tower"}, "move", **{f"{link}s": [(to, "tower")] * (owner == "Neutral")})
    if owner == "rival's":
        table.build(RIVAL, link, to, "tower")
    assert places(table.play(), "Kit") == {"tower"} | (set() if owner == "none" else {to})
    assert table.supplies(RIVAL) == 0


def test_the_psionics_never_build(psionics):
    options = psionics({"Kit": "yard"}, "build, collect").play().options()
    assert set(options) == {"Collect", "done"}


# Signal Strength.


@pytest.mark.parametrize(("gone", "placed"), [([], 1), ([1] * 3, 1), ([1] * 4, 2), ([1, 2] * 4, 3)])
def test_the_token_with_the_fewest_symbols_is_placed_first(psionics, gone, placed):
    table = psionics({"Vladimir": "home"}).signal(PSIONICS, "gate", *gone).play().do("Enlist", "yard")
    assert table.signals(PSIONICS, "yard") == [placed]


@pytest.mark.parametrize(("rivals", "holder"), [(4, PSIONICS), (5, None), (6, RIVAL)])
def test_each_signal_adds_its_symbols_to_the_majority_value(psionics, rivals, holder):
    table = psionics({}).signal(PSIONICS, "yard", 2, 3).put(RIVAL, "yard", rivals)
    assert ["yard" in table.majority(seat) for seat in (0, 1)] == [seat == holder for seat in (0, 1)]


def test_signals_alone_allow_a_collect(psionics):
    table = psionics({"Kit": "home"}, "collect").signal(PSIONICS, "tower", 1)
    assert table.play().ways("Collect") == {"tower energy"}


@pytest.mark.parametrize(("round", "left"), [(2, [1, 2, 3]), (3, [2, 3]), (4, [3])])
def test_weak_signals_expire_everywhere_in_rounds_three_and_four(psionics, round, left):
    table = psionics({"Kar'Ra": "home"})
    for place in ("yard", Lodged.CLOAK, Lodged.MARKET_BOARD):
        table.signal(PSIONICS, place, 1, 2, 3)
    for passed in range(2, round + 1):
        refresh(table, into=passed)
    assert table.signals(PSIONICS, "yard") == table.signals(PSIONICS, Lodged.CLOAK) == left
    assert table.signals(PSIONICS, Lodged.SUPPLY) == sorted(left * 2)
    assert (table.strength(PSIONICS, "yard"), table.strength(PSIONICS, "home")) == (sum(left), 1 + sum(left))


# Personal Goals, and the missions.


def test_personal_goals_demand_exactly_one_psionic_mission_which_is_then_used_up(psionics):
    table = psionics({"Willow": "tower"}).open_missions(PSIONICS, "Willow A", "Willow B", "Willow C")
    assert set(table.end_turn(PSIONICS, phase=3).options()) == {"Willow A", "Willow B", "Willow C"}
    assert (table.do("Willow C").supplies(PSIONICS), table.state.to_move) == (3, RIVAL)
    assert set(table.end_turn(PSIONICS, round=2).options()) == {"Willow A", "Willow B"}


@pytest.mark.parametrize(("phase", "supplies"), [(1, 0), (2, 0), (3, 3)])
def test_personal_goals_come_after_phase_three_only(psionics, phase, supplies):
    table = psionics({"Willow": "tower"}).open_missions(PSIONICS, "Willow C")
    assert table.end_turn(PSIONICS, phase=phase).supplies(PSIONICS) == supplies


@pytest.mark.parametrize(("mission", "supplies"), [("Willow A", 6), ("Willow B", 5)])
def test_willow_a_pays_two_an_outpost_controlled_and_b_one_an_outpost_reached(psionics, mission, supplies):
    table = psionics({"Willow": "yard", "Kit": "lane"}).put(RIVAL, "lane", 2).put(RIVAL, "mast", 1)
    table.signal(PSIONICS, "yard", 1).signal(PSIONICS, "tower", 1).signal(PSIONICS, "mast", 1)
    table.outpost("red", "yard", "lane", "tower", "mast", "spire").outpost("blue", "yard")
    assert reward(table, mission) == supplies


def test_willow_c_pays_three_for_each_leader_on_a_roof(psionics):
    table = psionics({"Willow": "yard", "Kit": "tower", "Elly": "tower", "Vladimir": "spire"})
    assert reward(table.signal(PSIONICS, "mast", 1).put(RIVAL, "spire", 2, leader=True), "Willow C") == 9


@pytest.mark.parametrize(("pad", "supplies"), [((5, 2), 4), ((1, 5), 2), ((3, 3), 6), ((4, 0), 0)])
def test_kit_a_pays_two_for_each_of_the_scarcer_resource(psionics, pad, supplies):
    assert reward(psionics({"Kit": "home"}).give(PSIONICS, *pad), "Kit A") == supplies


@pytest.mark.parametrize(("rivals", "supplies"), [((4, 2), 6), ((1, 9), 8), ((5, 7), 0)])
def test_kit_b_pays_two_for_each_resource_ahead_of_one_poorer_rival(psionics, rivals, supplies):
    table = psionics({"Kit": "home"}, rivals=2).give(PSIONICS, 3, 2)
    assert reward(table.give(RIVAL, rivals[0]).give(THIRD, 0, rivals[1]), "Kit B") == supplies


@pytest.mark.parametrize("bought", [0, 1, 2])
def test_kit_c_pays_three_for_each_market_card_bought(psionics, bought):
    table = psionics({"Kit": "home"}, wares=[ware(name) for name in "ABC"])
    for place, slot in enumerate(list(table.market().values())[:bought]):
        table.start_turn(PSIONICS).do("play a card face down", f"card {place}", slot)
    assert reward(table, "Kit C") == 3 * bought


def test_vladimir_a_pays_one_for_each_signal_token_in_a_region(psionics):
    table = psionics({"Vladimir": "home", "Kar'Ra": "home"}).put(RIVAL, "tower", 5)
    table.signal(PSIONICS, "yard", 1, 3).signal(PSIONICS, "tower", 2).signal(PSIONICS, Lodged.CLOAK, 1)
    assert reward(table.signal(PSIONICS, Lodged.MARKET_BOARD, 1), "Vladimir A") == 3


@pytest.mark.parametrize(("outposts", "supplies"), list(enumerate([0, 1, 2, 4, 6, 10, 15, 15])))
def test_vladimir_b_pays_by_its_table_of_outposts(psionics, outposts, supplies):
    table = psionics({"Vladimir": "home"}).outpost("red", *list(TOWN)[1:])
    for number, region in enumerate(list(TOWN)[1 : 1 + outposts]):
        table.signal(PSIONICS, region, 1 + number % 3)
    assert reward(table, "Vladimir B") == supplies


def test_vladimir_c_pays_two_for_each_region_with_majority_and_a_signal(psionics):
    table = psionics({"Vladimir": "home"}).signal(PSIONICS, "yard", 1, 2).signal(PSIONICS, "lane", 1)
    assert reward(table.signal(PSIONICS, "tower", 1).put(RIVAL, "tower", 1), "Vladimir C") == 4


@pytest.mark.parametrize(("symbols", "supplies"), [((1, 2, 3), 6), ((2, 2), 4), ((), 0)])
def test_karra_a_pays_the_symbols_on_her_token(psionics, symbols, supplies):
    table = psionics({"Kar'Ra": "home"}).signal(PSIONICS, Lodged.CLOAK, *symbols).signal(PSIONICS, "home", 3)
    assert reward(table, "Kar'Ra A") == supplies


@pytest.mark.parametrize(("symbols", "supplies"), [(3, 8), (2, 0)])
def test_karra_b_pays_two_for_each_rival_unit_under_her_majority(psionics, symbols, supplies):
    table = psionics({"Kar'Ra": "yard", "Kit": "lane"}, rivals=2).signal(PSIONICS, Lodged.CLOAK, symbols)
    table.put(RIVAL, "yard", 2, leader=True).put(THIRD, "yard", 1)
    assert reward(table.signal(PSIONICS, "lane", 1).put(THIRD, "lane", 1), "Kar'Ra B") == supplies


def test_karra_c_pays_three_for_each_supremacy(psionics):
    table = psionics({"Kar'Ra": "home", "Kit": "yard", "Elly": "lane", "Willow": "tower"})
    for region, rivals in (("yard", 1), ("lane", 1), ("tower", 2)):
        table.signal(PSIONICS, region, 1).put(RIVAL, region, rivals)
    assert reward(table, "Kar'Ra C") == 6


def test_elly_a_pays_two_for_each_token_on_a_drone_card(psionics):
    table = psionics({"Elly": "home"}, wares=[PROBE, ware("Spy", "red", "activate Fly")])
    for name, symbols in (("Probe", 1), ("Spy", 3)):
        table.signal(PSIONICS, Lodged.CARD + table.card_number(name), symbols)
    assert reward(table.signal(PSIONICS, "yard", 1), "Elly A") == 4


def test_elly_b_pays_three_for_each_region_with_majority_and_a_drone(psionics):
    table = psionics({"Elly": "depot", "Kit": "yard", "Willow": "home"})
    assert reward(table.drone("Fly", "yard").drone("Simon", "lane"), "Elly B") == 6


def test_elly_c_pays_one_for_each_technology(psionics):
    assert reward(psionics({"Elly": "home"}).give(PSIONICS, 4, 3), "Elly C") == 4
