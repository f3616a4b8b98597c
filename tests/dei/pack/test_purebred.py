"""The Purebred: their two Leaders, eight tokens, abilities, Orders and Denunciation."""

import numpy as np
import pytest

from dei_env.constants import MISSIONS_LAID, NONE, Construction, Step, Task
from dei_env.events import EventKind
from tests.dei.builder import CITY, FACES, ware
from tests.dei.pack_builder import Pack

PUREBRED, RIVAL, THIRD = range(3)
# The four Drones start on the spire, where they count for the Purebred.
TOWN = CITY | {"depot": "3t > spire", "spire": "roof drone", "gate": "refuge > depot"}
CITADEL = {"modules": "citadel", "walls": ("yard", "lane", "depot", "gate")}
RETRIBUTION = {"modules": "retribution", "big_ben": "lane"}
FIRST = "effect 0 of the card"
FACE_DOWN = "play a card face down"
A_SCRAPPER, THE_LEADER = "1 Scrappers", "the Leader and 0 Scrappers"
GIFT = ware("Gift", "blue")
BONUS = ware("Bonus", "red", "gain 2 supplies", technology=3, energy=1)
PER_OUTPOST = [{"counts": "outpost", "supplies": 5, "late": 2}]
INCREASED, REDUCED = 1, -1


@pytest.fixture
def purebred(tmp_path):
    def build(card="", rivals=1, regions=TOWN, **more):
        table = Pack(tmp_path, "Purebred", *[None] * rivals, regions=regions, cards=[card], **more)
        return table.hold(PUREBRED, "f0: card 0")

    return build


@pytest.fixture
def boris(purebred):
    def build(wares=(GIFT, BONUS), energy=1, region="yard"):
        table = purebred(wares=wares).led_by(PUREBRED, "Boris").outpost("red", "yard")
        return table.put(PUREBRED, "yard", 1).put(PUREBRED, region, leader=True).give(PUREBRED, 0, energy)

    return build


def buy(table, seat=PUREBRED, place=7):
    return table.start_turn(seat).do(FACE_DOWN, f"card {place}")


def enter(table):
    return table.run_from(Step.START_TURN, PUREBRED)


def final_count(table):
    return table.run_from(Step.NEXT_PHASE, PUREBRED, round=4, phase=3).supplies(PUREBRED)


def subdue(table, region):
    return table.put(PUREBRED, region, 2).put(RIVAL, region, 1)


def order(table, place, sign):
    table.state.commander, table.state.orders[place] = PUREBRED, sign
    return table


def score(table, seat, place, round=1):
    return table.end_turn(seat, round=round, phase=3).do(f"Mission {place}").supplies(seat)


# The Leaders.


@pytest.mark.parametrize("leader", ["Boris", "Ahab"])
def test_the_purebred_choose_one_of_two_leaders(purebred, leader):
    table = enter(purebred())
    assert set(table.options()) == {"Boris", "Ahab"}
    assert [table.item(event.item) for event in table.do(leader).happened(EventKind.LEADER)] == [leader]
    assert table.question() is Task.ENTER


def test_in_citadel_mode_the_leader_is_boris(purebred):
    table = enter(purebred(**CITADEL))
    assert [table.item(event.item) for event in table.happened(EventKind.LEADER)] == ["Boris"]


def test_boris_may_pay_an_energy_cell_after_a_buy_for_the_effects_of_a_card_left_on_the_market(boris):
    table = buy(boris()).do(FIRST, FIRST)
    assert (table.supplies(PUREBRED), table.pad(PUREBRED)) == (2, (0, 0))
    assert (set(table.market()), "Bonus" in table.hand(PUREBRED)) == ({"Bonus"}, False)


def test_boris_may_keep_his_energy_cell(boris):
    table = buy(boris()).do("done")
    assert (table.supplies(PUREBRED), table.pad(PUREBRED), table.question()) == (0, (0, 1), Task.TURN)


def test_boris_chooses_among_the_cards_of_his_outposts_colour(boris):
    table = boris([GIFT, BONUS, BONUS | {"name": "Prize"}, BONUS | {"name": "Herb", "market": "green"}])
    slots = table.market()
    table.outpost("green", "lane").put(PUREBRED, "lane", 1)
    assert set(buy(table).do(FIRST).options()) == {slots["Bonus"], slots["Prize"]}


@pytest.mark.parametrize(
    ("energy", "region", "rivals"),
    [(0, "yard", 0), (1, "lane", 0), (1, "yard", 2)],
    ids=["no Energy Cell", "Boris elsewhere", "no control"],
)
def test_boris_needs_an_energy_cell_and_to_stand_at_a_controlled_outpost(boris, energy, region, rivals):
    assert buy(boris(energy=energy, region=region).put(RIVAL, "yard", rivals)).question() is Task.TURN


def test_boris_cannot_use_a_card_that_has_an_energy_cell(boris):
    table = boris([GIFT, ware("Herb", "green"), BONUS], energy=2)
    buy(table).do(table.market()["Gift"], FIRST, FIRST)
    assert (buy(table, place=6).question(), table.pad(PUREBRED)) == (Task.TURN, (0, 1))


@pytest.mark.parametrize("buyer", [PUREBRED, RIVAL])
def test_whoever_buys_boriss_card_takes_its_energy_cell_but_only_after_paying(boris, buyer):
    table = buy(boris()).do(FIRST, FIRST).give(buyer, 3)
    assert FACE_DOWN not in table.start_turn(buyer).options()
    assert buy(table.give(buyer, 0, 1), buyer, place=6).pad(buyer) == (0, 1)


def test_ahab_is_no_patron_of_markets(purebred):
    table = purebred(wares=[GIFT, BONUS]).led_by(PUREBRED, "Ahab").outpost("red", "yard")
    assert buy(table.put(PUREBRED, "yard", leader=True).give(PUREBRED, 0, 1)).question() is Task.TURN


@pytest.mark.parametrize(("leader", "ways"), [("Ahab", {"home>yard L0", "home>yard L1"}), ("Boris", set())])
def test_a_move_with_ahab_always_brings_majority(purebred, leader, ways):
    table = purebred("move").led_by(PUREBRED, leader).put(PUREBRED, "home", 1, leader=True)
    assert table.put(RIVAL, "yard", 9).play().ways("Move") == ways


def test_ahabs_majority_allows_a_collect_and_ends_with_the_phase(purebred):
    table = purebred("move, collect").led_by(PUREBRED, "Ahab").put(PUREBRED, "home", leader=True)
    table.put(RIVAL, "yard", 9).play().do("Move", "Collect", "Energy Cell")
    assert (table.pad(PUREBRED), table.majority(RIVAL)) == ((0, 2), set())
    assert table.end_turn(PUREBRED).majority(RIVAL) == {"yard"}


def test_ahab_has_no_special_majority_after_a_move_without_him(purebred):
    table = purebred("move").led_by(PUREBRED, "Ahab").put(PUREBRED, "tower", leader=True)
    table.put(RIVAL, "tower", 2).put(PUREBRED, "home", 1).play().do("Move")
    assert (table.scrappers(PUREBRED), table.majority(RIVAL)) == ({"yard": 1}, {"tower"})


def test_ahabs_majority_goes_with_him_on_a_second_move(purebred):
    table = purebred("move, move").led_by(PUREBRED, "Ahab").put(PUREBRED, "home", 1, leader=True)
    table.put(RIVAL, "yard", 5).put(RIVAL, "lane", 5).play().do("Move", "the Leader and 1 Scrappers")
    table.do("Move", "the action itself", "lane", THE_LEADER)
    assert table.majority(RIVAL) == {"yard"}


# The tokens.


def test_three_different_tokens_are_dealt_and_a_pair_of_outposts_reveals_one(purebred):
    table = purebred().outpost("blue", "yard", "lane").put(PUREBRED, "yard", 1).put(PUREBRED, "lane", 1)
    tokens = table.state.players[PUREBRED].advantage[:3]
    dealt = [table.item(table.content.advantages[token].item) for token in tokens]
    own = "Storage, Drone Control, Sewers, Bribe, Mechanical Arm, Motivation, Inspection, Corruption"
    assert len(set(dealt) & set(own.split(", "))) == 3
    table.end_turn(PUREBRED, phase=2)
    assert [table.item(event.item) for event in table.happened(EventKind.ADVANTAGE)] == [dealt[1]]


@pytest.mark.parametrize(("revealed", "held"), [(True, 11), (False, 10)])
def test_storage_lifts_the_limit_of_ten_resources(purebred, revealed, held):
    table = subdue(purebred("collect"), "depot").token(PUREBRED, "Storage", revealed=revealed)
    assert table.give(PUREBRED, 9).play().do("Collect").pad(PUREBRED) == (held, 0)


@pytest.mark.parametrize(
    ("counts", "pad", "supplies"),
    [
        ("resource", (8, 6), 10),
        ("technology", (13, 0), 10),
        ("energy cell", (0, 12), 10),
        ("resource", (5, 4), 9),
    ],
)
def test_resources_above_ten_count_for_no_mission(purebred, counts, pad, supplies):
    table = purebred(missions=[{"counts": counts, "supplies": 1, "late": 1}]).token(PUREBRED, "Storage")
    assert score(table.give(PUREBRED, *pad), PUREBRED, 0) == supplies


def test_resources_above_ten_count_at_the_end(purebred):
    table = purebred().token(PUREBRED, "Storage").give(PUREBRED, 8, 9)
    assert final_count(table) == 8 // 2 + 9 + 3


def test_drone_control_applies_a_bought_drone_card_which_still_joins_the_hand(purebred):
    table = purebred(wares=[ware("Probe", "red", "activate Masamune")]).token(PUREBRED, "Drone Control")
    buy(table.put(PUREBRED, "lane", 1).put(RIVAL, "lane", 1)).do("Drone", "lane", FIRST)
    assert (table.pad(PUREBRED), "Probe" in table.hand(PUREBRED)) == ((2, 0), True)


@pytest.mark.parametrize(("revealed", "effects"), [(True, "gain 2 supplies"), (False, "activate Masamune")])
def test_drone_control_needs_its_token_and_a_drone_card(purebred, revealed, effects):
    table = purebred(wares=[ware("Card", "red", effects)]).token(PUREBRED, "Drone Control", revealed=revealed)
    assert (buy(table).question(), table.supplies(PUREBRED)) == (Task.TURN, 0)


@pytest.mark.parametrize(
    ("revealed", "start", "ends"),
    [(True, "tower", {"home", "gate", "lane"}), (True, "mast", set()), (False, "tower", set())],
    ids=["from Barracks", "from a rival's Refuge", "face down"],
)
def test_sewers_link_barracks_and_neutral_refuges_but_no_rivals(purebred, revealed, start, ends):
    table = purebred("move").token(PUREBRED, "Sewers", revealed=revealed).build(RIVAL, "refuge", "mast")
    table.build(PUREBRED, "refuge", "tower").build(PUREBRED, "refuge", "lane").put(PUREBRED, start, 1)
    assert table.play().ways("Move") == {f"{start}>{end} 1" for end in ends}


@pytest.mark.parametrize("face", FACES)
def test_a_bribe_of_one_technology_buys_a_chosen_candy_boost(purebred, face):
    table = buy(purebred(wares=[GIFT]).token(PUREBRED, "Bribe").give(PUREBRED, 2))
    table.do(FIRST, f"a Candy Boost: {face}")
    assert (table.pad(PUREBRED), table.boosts(PUREBRED), table.state.bag.sum()) == ((1, 0), 1, 15)
    assert f"spend a Candy Boost: {face}" in table.options()


def test_a_bribe_may_be_declined(purebred):
    table = buy(purebred(wares=[GIFT]).token(PUREBRED, "Bribe").give(PUREBRED, 2)).do("done")
    assert (table.pad(PUREBRED), table.boosts(PUREBRED)) == ((2, 0), 0)


def test_a_bribe_finds_only_the_candy_boosts_left_in_the_supply(purebred):
    table = purebred(wares=[GIFT]).token(PUREBRED, "Bribe").give(PUREBRED, 1).boost(RIVAL, *["Move"] * 4)
    options = buy(table).do(FIRST).options()
    assert [face for face in FACES if f"a Candy Boost: {face}" not in options] == ["Move"]


@pytest.mark.parametrize(("revealed", "technology"), [(True, 1), (False, 2)])
def test_a_bribe_needs_its_token_and_a_technology_beyond_the_price(purebred, revealed, technology):
    table = purebred(wares=[GIFT | {"technology": 1}]).token(PUREBRED, "Bribe", revealed=revealed)
    assert buy(table.give(PUREBRED, technology, 3)).question() is Task.TURN


@pytest.mark.parametrize(
    ("revealed", "stop", "pad"), [(True, "depot", (1, 0)), (True, "gate", (0, 0)), (False, "depot", (0, 0))]
)
def test_mechanical_arm_collects_one_resource_where_the_drone_stops(purebred, revealed, stop, pad):
    table = purebred("activate Fly").token(PUREBRED, "Mechanical Arm", revealed=revealed)
    table.put(RIVAL, stop, 5).play().do("Drone", stop)
    assert table.question() is Task.TURN
    assert (table.pad(PUREBRED), table.stock("depot")) == (pad, (3 - pad[0], 0))


def test_mechanical_arm_ignores_a_rivals_activation(purebred):
    table = purebred("activate Fly").token(PUREBRED, "Mechanical Arm").play(RIVAL).do("Drone", "depot")
    assert (table.question(), table.stock("depot")) == (Task.TURN, (3, 0))


def test_motivation_takes_a_resource_from_one_subdued_faction_in_a_bare_region(purebred):
    table = subdue(purebred("collect", rivals=2), "home").put(THIRD, "home", 1).token(PUREBRED, "Motivation")
    table.give(RIVAL, 2).give(THIRD, 2, 2).play().do("Collect", "the rival 2 seats on", "Energy Cell")
    assert [table.pad(seat) for seat in range(3)] == [(0, 2), (2, 0), (2, 1)]


@pytest.mark.parametrize(
    ("revealed", "rivals", "holder", "can"),
    [(True, 1, RIVAL, True), (False, 1, RIVAL, False), (True, 2, RIVAL, False), (True, 1, THIRD, False)],
    ids=["met", "face down", "no Supremacy", "only an absent faction has Resources"],
)
def test_motivation_needs_supremacy_over_a_faction_with_resources(purebred, revealed, rivals, holder, can):
    table = purebred("collect", rivals=2).token(PUREBRED, "Motivation", revealed=revealed).give(holder, 2)
    assert ("Collect" in table.put(PUREBRED, "home", 2).put(RIVAL, "home", rivals).play().options()) == can


def test_motivation_takes_nothing_from_a_rival_while_the_region_has_a_resource(purebred):
    table = subdue(purebred("collect"), "lane").token(PUREBRED, "Motivation").give(RIVAL, 2, 2)
    assert (table.play().do("Collect").pad(RIVAL), table.stock("lane")) == ((2, 2), (0, 0))


@pytest.fixture
def inspected(purebred):
    def build(revealed=True):
        table = purebred("build", rivals=2).token(PUREBRED, "Inspection", revealed=revealed)
        for seat, region in enumerate(("tower", "gate", "home")):
            table.put(seat, region, 2, leader=True)
        return table.put(RIVAL, "lane", 1).play(RIVAL).do("Build")

    return build


@pytest.mark.parametrize(
    ("whose", "seat", "scrappers"),
    [
        ("one's own", PUREBRED, {"tower": 1, "lane": 1}),
        ("the rival 1 seats on", RIVAL, {"gate": 1, "lane": 2}),
        ("the rival 2 seats on", THIRD, {"home": 1, "lane": 1}),
    ],
)
def test_inspection_brings_any_scrapper_to_a_rivals_new_construction(inspected, whose, seat, scrappers):
    table = inspected()
    assert table.state.to_move == PUREBRED
    assert (table.do(FIRST, whose).scrappers(seat), table.state.to_move) == (scrappers, RIVAL)


@pytest.mark.parametrize(
    ("revealed", "answers"), [(True, ["done"]), (False, [])], ids=["declined", "face down"]
)
def test_no_scrapper_comes_if_inspection_is_declined_or_face_down(inspected, revealed, answers):
    table = inspected(revealed).do(*answers)
    assert (table.scrappers(PUREBRED), table.state.to_move) == ({"tower": 2}, RIVAL)


@pytest.mark.parametrize(
    ("revealed", "richest", "can"), [(True, 2, True), (True, 3, False), (False, 2, False)]
)
def test_corruption_offers_an_enlist_after_a_collect_that_leaves_the_most_resources(
    purebred, revealed, richest, can
):
    table = subdue(purebred("collect", rivals=2), "lane").token(PUREBRED, "Corruption", revealed=revealed)
    table.give(PUREBRED, 0, 1).give(THIRD, richest).play().do("Collect")
    assert table.ways("Enlist") == ({"home", "gate"} if can else set())


def test_corruptions_enlist_may_be_declined(purebred):
    table = subdue(purebred("collect"), "lane").token(PUREBRED, "Corruption").play().do("Collect", "done")
    assert (table.scrappers(PUREBRED), table.question()) == ({"lane": 2}, Task.TURN)


# Military Architecture.


@pytest.mark.parametrize("drones", [[], ["Fly"], ["Fly", "Draco"]])
@pytest.mark.parametrize("scrappers", [0, 2])
def test_each_drone_adds_one_to_the_purebreds_majority_value(purebred, drones, scrappers):
    table = purebred().put(PUREBRED, "yard", scrappers).put(RIVAL, "yard", 1)
    for drone in drones:
        table.drone(drone, "yard")
    assert (table.strength(PUREBRED, "yard"), table.strength(RIVAL, "yard")) == (scrappers + len(drones), 1)


def test_a_drone_that_a_rival_flies_takes_its_strength_along(purebred):
    table = purebred("activate Fly").play(RIVAL).do("Drone", "lane")
    assert (table.strength(PUREBRED, "spire"), table.strength(PUREBRED, "lane")) == (3, 1)


@pytest.mark.parametrize(("drone", "ways"), [("yard", set()), ("lane", {"home>yard 1"})])
def test_a_drone_alone_bars_a_rivals_single_unit(purebred, drone, ways):
    assert purebred("move").drone("Fly", drone).put(RIVAL, "home", 1).play(RIVAL).ways("Move") == ways


# Military Discipline.


@pytest.mark.parametrize(("effects", "supplies"), [("activate Fly", 4), ("move", 0)])
def test_only_drone_cards_score_for_the_purebred(purebred, effects, supplies):
    assert final_count(buy(purebred(wares=[ware("Card", "red", effects, supplies=4)]))) == supplies


@pytest.mark.parametrize(("answer", "left"), [("decline its effect", 2), ("accept its effect", 1)])
def test_the_purebred_may_spare_their_units_a_drones_effect(purebred, answer, left):
    table = purebred("activate Draco", rivals=2).put(PUREBRED, "lane", 2).put(THIRD, "lane", 2)
    assert table.play(RIVAL).do("Drone", "lane", FIRST).state.to_move == PUREBRED
    assert (table.do(answer).scrappers(PUREBRED), table.scrappers(THIRD)) == ({"lane": left}, {"lane": 1})


def test_a_kill_that_is_no_drones_cannot_be_declined(purebred):
    assert subdue(purebred("kill"), "lane").play(RIVAL).do("Kill").scrappers(PUREBRED) == {"lane": 1}


def test_the_purebred_cannot_build(purebred):
    assert set(purebred("build, move").put(PUREBRED, "yard", 1).play().options()) == {"Move", "done"}


@pytest.mark.parametrize(("owner", "tolls"), [(RIVAL, [0, 1, 0]), (THIRD, [0, 0, 1]), (None, [0, 0, 0])])
@pytest.mark.parametrize(("link", "to"), [("elevator", "yard"), ("bridge", "mast")])
def test_the_purebred_use_any_link_and_its_owner_gains_a_supply(purebred, owner, tolls, link, to):
    table = purebred("move", rivals=2, **{f"{link}s": [(to, "tower")] * (owner is None)})
    if owner:
        table.build(owner, link, to, "tower")
    table.put(PUREBRED, "tower", 3).play().do("Move", "3 Scrappers")
    assert (table.scrappers(PUREBRED), [table.supplies(seat) for seat in range(3)]) == ({to: 3}, tolls)


def test_each_use_of_a_rivals_link_pays_it_again(purebred):
    table = purebred("move, move").build(RIVAL, "elevator", "yard", "tower").put(PUREBRED, "tower", 1)
    assert table.play().do("Move", "Move", "tower").supplies(RIVAL) == 2


@pytest.mark.parametrize(("move", "to"), [("Move", "lane"), ("Logistic Move", "tower")])
def test_a_move_that_needs_no_rivals_link_pays_nothing(purebred, move, to):
    table = purebred(move).build(RIVAL, "elevator", "yard", "tower").put(PUREBRED, "yard", 1)
    assert (table.play().do(move, to).scrappers(PUREBRED), table.supplies(RIVAL)) == ({to: 1}, 0)


@pytest.mark.parametrize(("seat", "own"), [(PUREBRED, "lane"), (RIVAL, "yard")])
def test_barracks_are_refuges_for_the_purebred_alone_and_a_rivals_refuge_is_not(purebred, seat, own):
    table = purebred("enlist").build(PUREBRED, "refuge", "lane").build(RIVAL, "refuge", "yard")
    assert table.play(seat).ways("Enlist") == {"home", "gate", own}


@pytest.mark.parametrize(("refuge", "toll"), [("yard", 1), ("lane", 0), ("home", 0)])
def test_where_rivals_refuges_are_open_an_enlist_at_one_pays_its_owner_a_supply(purebred, refuge, toll):
    table = purebred("enlist", rival_constructions=True)
    table.build(PUREBRED, "refuge", "lane").build(RIVAL, "refuge", "yard").play().do("Enlist", refuge)
    assert (table.scrappers(PUREBRED), table.supplies(PUREBRED), table.supplies(RIVAL)) == (
        {refuge: 1},
        0,
        toll,
    )


def test_two_barracks_enter_with_a_scrapper_each_and_count_as_constructions(purebred):
    regions = TOWN | {"park": "red > gate", "quay": "> gate"}
    table = purebred("gain 1 supply per construction", regions=regions).put(RIVAL, "quay", 1)
    assert set(enter(table).do("Boris", "home").options()) == {"yard", "lane", "depot"}
    assert table.do("yard", "depot").scrappers(PUREBRED) == {"home": 2, "yard": 1, "depot": 1}
    assert table.regions(table.state.board.constructions[PUREBRED, Construction.REFUGE]) == {"yard", "depot"}
    assert table.play().do(FIRST).supplies(PUREBRED) == 2


@pytest.mark.parametrize("modules", [(), "industrial"], ids=["black", "Industrial"])
@pytest.mark.parametrize(("seat", "can"), [(PUREBRED, False), (RIVAL, True)])
def test_the_black_and_industrial_markets_are_closed_to_the_purebred(purebred, modules, seat, can):
    table = purebred(wares=[ware("Contraband")], modules=modules).give(seat, 6, 4)
    assert (FACE_DOWN in table.start_turn(seat).options()) == can


# Evacuation.


def test_evacuation_moves_one_rival_scrapper_to_a_linked_region_whatever_the_majority(purebred):
    table = purebred("move", elevators=[("yard", "tower")]).put(PUREBRED, "yard", 1).put(PUREBRED, "lane", 4)
    table.put(RIVAL, "yard", 3, leader=True).put(RIVAL, "depot", 1).play().do("Move", "Evacuation")
    assert (table.state.to_move, set(table.options())) == (PUREBRED, {"home", "lane", "tower"})
    assert table.do("lane").scrappers(RIVAL) == {"yard": 2, "lane": 1, "depot": 1}
    assert (table.scrappers(PUREBRED), table.question()) == ({"yard": 1, "lane": 4}, Task.TURN)


def test_evacuation_may_be_declined_for_an_ordinary_move(purebred):
    table = subdue(purebred("move"), "home").play().do("Move", "the action itself", A_SCRAPPER)
    assert (table.scrappers(PUREBRED), table.scrappers(RIVAL)) == ({"home": 1, "yard": 1}, {"home": 1})


@pytest.mark.parametrize(
    ("own", "rivals", "can"),
    [("lane", 1, True), ("home", 1, False), ("lane", 0, False)],
    ids=["met", "only a Drone there", "only a Leader there"],
)
def test_evacuation_needs_an_own_unit_with_a_rival_scrapper(purebred, own, rivals, can):
    table = purebred("move").drone("Fly", "lane").put(PUREBRED, own, leader=True)
    assert ("Evacuation" in table.put(RIVAL, "lane", rivals, leader=True).play().do("Move").options()) == can


# Subjugation.


@pytest.mark.parametrize("collect", ["Collect", "Tactic Collect", "Machinery Collect"])
@pytest.mark.parametrize(("rivals", "can"), [(0, False), (1, True), (3, False), (4, False)])
def test_the_purebred_collect_only_with_supremacy(purebred, collect, rivals, can):
    table = purebred(collect).drone("Fly", "lane").put(PUREBRED, "lane", 2).put(RIVAL, "lane", rivals)
    assert (collect in table.play().options()) == can


@pytest.mark.parametrize(
    ("resource", "pad", "left"), [("Technology", (2, 0), (1, 1)), ("Energy Cell", (0, 2), (2, 0))]
)
def test_subjugation_adds_a_like_resource_from_the_common_supply(purebred, resource, pad, left):
    table = subdue(purebred("collect"), "yard").give(RIVAL, 1, 1).play().do("Collect", resource)
    assert (table.pad(PUREBRED), table.stock("yard"), table.pad(RIVAL)) == (pad, left, (1, 1))


@pytest.mark.parametrize(("rivals", "pad", "left"), [(0, 0, 3), (1, 4, 1), (9, 0, 3)])
def test_a_drones_collect_needs_supremacy_and_yields_a_second_resource(purebred, rivals, pad, left):
    table = purebred("activate Masamune").put(PUREBRED, "depot", 1).put(RIVAL, "depot", rivals)
    table.play().do("Drone", "depot", *[FIRST] * (pad // 2))
    assert (table.pad(PUREBRED), table.stock("depot"), table.question()) == ((pad, 0), (left, 0), Task.TURN)


# Orders.


def lay_orders(table, *draws):
    enter(table).do("Boris", "home", "yard").do("lane", chance=draws[:1])
    for place in range(4):
        table.do(f"Mission {2 * place}", chance=draws[place + 1 : place + 2])
    return table


def test_the_purebred_must_lay_two_orders_of_each_sign_on_different_missions(purebred):
    table = enter(purebred()).do("Boris", "home", "yard", "lane")
    for place in range(4):
        assert set(table.options()) == {f"Mission {n}" for n in range(place, MISSIONS_LAID)}
        table.do(f"Mission {place}")
    assert (sorted(table.state.orders[:4]), table.question()) == ([-1, -1, 1, 1], Task.TURN)


@pytest.mark.parametrize("seat", [PUREBRED, RIVAL])
@pytest.mark.parametrize(
    ("sign", "round", "supplies"),
    [(INCREASED, 1, 14), (INCREASED, 2, 14), (INCREASED, 3, 10), (REDUCED, 2, 4), (REDUCED, 3, 4)],
)
def test_an_order_changes_a_missions_reward_for_any_player(purebred, seat, sign, round, supplies):
    table = purebred(rivals=2, missions=PER_OUTPOST).outpost("red", "yard").outpost("blue", "yard")
    assert score(order(table.put(seat, "yard", 1), 2, sign), seat, 2, round) == supplies


@pytest.mark.parametrize(("round", "supplies"), [(2, 5), (3, 2)])
def test_an_order_leaves_the_other_mission_of_its_column_alone(purebred, round, supplies):
    table = purebred(missions=PER_OUTPOST).outpost("red", "yard").put(PUREBRED, "yard", 1)
    assert score(order(table, 2, INCREASED), PUREBRED, 3, round) == supplies
    assert not table.state.orders_shown


def test_an_order_is_flipped_by_the_first_to_complete_its_mission_and_stays(purebred):
    table = purebred(rivals=2, missions=PER_OUTPOST).outpost("red", "yard").put(PUREBRED, "yard", 1)
    order(order(table, 0, INCREASED), 4, REDUCED)
    assert "[Order +]" not in table.match.render(THIRD)
    score(table, RIVAL, 0)
    assert "[Order +]" in table.match.render(THIRD)
    assert "[Order, face down]" in table.match.render(THIRD)
    table.run_from(Step.NEXT_PHASE, PUREBRED, round=1, phase=3)
    assert (score(table, PUREBRED, 0, round=2), len(table.happened(EventKind.ORDER_SHOWN))) == (5, 1)


@pytest.mark.parametrize(("viewer", "same"), [(RIVAL, True), (PUREBRED, False)])
def test_only_the_purebred_can_tell_face_down_orders_apart(purebred, viewer, same):
    one, other = (
        lay_orders(purebred(missions=PER_OUTPOST).outpost("red", "tower").put(RIVAL, "tower", 1), *draws)
        for draws in ((0, 0), (3, 2))
    )
    assert (one.state.orders == -other.state.orders).all()
    assert np.array_equal(one.match.observe(viewer), other.match.observe(viewer)) == same
    assert (one.match.render(viewer) == other.match.render(viewer)) == same
    seen = [[event for event in table.events if event.seen_by(viewer)] for table in (one, other)]
    assert (seen[0] == seen[1]) == same


@pytest.mark.parametrize("viewer", [PUREBRED, RIVAL])
def test_a_redeal_shuffles_the_face_down_orders_for_a_rival_alone(purebred, viewer):
    table = lay_orders(purebred(), 0, 0)
    table.state.orders_shown = 1
    laid = table.state.orders.tolist()
    found = {tuple(state.orders) for state in table.redealt(viewer)}
    # With one Order face up, the other of its sign is on any of three Missions.
    assert len(found) == (1 if viewer == PUREBRED else 3) and tuple(laid) in found
    assert all(sorted(orders) == sorted(laid) and orders[0] == laid[0] for orders in found)
    assert all(np.array_equal(np.abs(orders), np.abs(laid)) for orders in found)


def test_a_redeal_keeps_a_revealed_token_and_draws_the_others_from_the_rest(purebred):
    table = purebred().put(PUREBRED, "yard", 1).play()
    table.state.players[PUREBRED].revealed = 0b001
    red = table.state.players[PUREBRED].advantage[0]
    hands = [state.players[PUREBRED].advantage[:3].tolist() for state in table.redealt(RIVAL, 64)]
    assert all(hand[0] == red and len(set(hand)) == 3 for hand in hands)
    assert len({token for hand in hands for token in hand}) == 8


def test_a_rival_observes_an_order_once_it_is_flipped(purebred):
    views = []
    for sign in (INCREASED, REDUCED):
        table = order(purebred(), 0, sign)
        score(table, PUREBRED, 0)
        views.append(table.match.observe(RIVAL))
    assert not np.array_equal(*views)


@pytest.mark.parametrize(
    ("mission", "top", "bottom"),
    [
        ("Citadel", 4, 2),
        ("Infrastructure", 3, 2),
        ("Attack on Yeager", 10, 4),
        ("Outpost", 3, 2),
        ("Alliance", 6, 5),
    ],
)
@pytest.mark.parametrize("sign", [INCREASED, REDUCED])
@pytest.mark.parametrize("late", [False, True], ids=["on time", "late"])
def test_orders_change_the_citadel_missions_too(purebred, mission, top, bottom, sign, late):
    table = (
        purebred(**CITADEL).lay_mission(1, mission).outpost("red", "yard").build(PUREBRED, "refuge", "lane")
    )
    table.put(PUREBRED, "yard", 3).put(PUREBRED, "lane", 2).put(PUREBRED, "tower", 1)
    table.put(PUREBRED, "depot", leader=True)
    supplies = bottom if sign == REDUCED else top if late else top + bottom
    assert score(order(table, 1, sign), PUREBRED, 1, round=1 + late) == supplies


def test_an_increased_reward_still_needs_the_missions_condition(purebred):
    table = purebred(**CITADEL).lay_mission(1, "Alliance").put(PUREBRED, "yard", 4, leader=True)
    assert score(order(table, 1, INCREASED), PUREBRED, 1) == 0


# Retribution mode.


def penalties(table, seat=PUREBRED):
    cards = table.state.players[seat].penalties
    return [table.item(table.content.penalties[card].item) for card in cards if card != NONE]


@pytest.mark.parametrize(("answer", "supplies"), [("done", 5), (FIRST, 4)])
def test_the_purebred_may_waive_a_penalty(purebred, answer, supplies):
    table = purebred(**RETRIBUTION).penalty(PUREBRED, "Levy")
    table.state.players[PUREBRED].supplies = 5
    assert table.end_turn(PUREBRED, phase=3).do(answer).supplies(PUREBRED) == supplies


@pytest.mark.parametrize(("seat", "answers", "left"), [(PUREBRED, ["done"], 2), (RIVAL, [], 1)])
def test_only_the_purebred_can_waive_the_loss_of_a_scrapper(purebred, seat, answers, left):
    table = purebred(**RETRIBUTION).penalty(seat, "Curfew").put(seat, "yard", 2)
    table.end_turn(seat, phase=3).do(*answers)
    assert (table.scrappers(seat), table.question()) == ({"yard": left}, Task.MISSION)


@pytest.mark.parametrize(("penalty", "rank"), [("Levy", 1), ("Curfew", 2), ("Ground Rent", 3)])
@pytest.mark.parametrize("choice", range(3))
def test_a_purebred_denunciation_swaps_a_card_for_one_of_three_and_goes_by_the_old_rank(
    purebred, penalty, rank, choice
):
    table = purebred(**RETRIBUTION).penalty(PUREBRED, "Duty").penalty(PUREBRED, penalty, 1)
    deck = int(table.state.penalty_deck).bit_count()
    table.put(PUREBRED, "lane", 4).end_turn(PUREBRED).do("denounce", f"{penalty} (place 1)")
    drawn = list(table.options())
    assert len(drawn) == 3
    table.do(drawn[choice], *["yard"] * rank)
    assert penalties(table) == ["Duty", drawn[choice].partition(" (")[0]]
    assert (table.state.players[PUREBRED].retribution, table.state.to_move) == (rank, RIVAL)
    assert table.scrappers(PUREBRED) == {"yard": rank, "lane": 4 - rank}
    assert int(table.state.penalty_deck).bit_count() == deck - 3


def test_the_retreat_after_a_denunciation_cannot_be_declined(purebred):
    table = purebred(**RETRIBUTION).penalty(PUREBRED, "Levy").put(PUREBRED, "lane", 1, leader=True)
    table.end_turn(PUREBRED).do("denounce")
    assert set(table.do(next(iter(table.options()))).options()) == {A_SCRAPPER, THE_LEADER}
    assert set(table.do(THE_LEADER).options()) == {"yard", "depot"}


def test_a_denunciation_may_be_declined(purebred):
    table = purebred(**RETRIBUTION).penalty(PUREBRED, "Levy").put(PUREBRED, "lane", 2)
    table.end_turn(PUREBRED).do("do not denounce")
    assert (penalties(table), table.scrappers(PUREBRED), table.state.to_move) == (
        ["Levy"],
        {"lane": 2},
        RIVAL,
    )


def test_another_factions_denunciation_draws_no_card(purebred):
    table = purebred(rivals=2, **RETRIBUTION).penalty(RIVAL, "Levy").put(RIVAL, "lane", 2)
    assert penalties(table.end_turn(RIVAL).do("denounce", "yard"), RIVAL) == []
