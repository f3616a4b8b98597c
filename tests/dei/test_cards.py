"""Playing cards, the Markets and the Recycle Bin, Candy Boosts and Drones."""

import pytest

from dei_env.constants import Task
from dei_env.events import EventKind
from game_core.jit import count
from tests.dei.builder import CITY, COLOURS, FACES, BaseGame, ware

FACE_DOWN = "play a card face down"
FIRST, SECOND, THIRD = (f"effect {n} of the card" for n in range(3))
HAND = {f"card {n}" for n in range(8)}


def spend(face):
    return f"spend a Candy Boost: {face}"


def seated(table):
    """With every Leader on the board, so that nobody has still to enter."""
    for seat in range(table.setup.seats):
        table.put(seat, "home", leader=True)
    return table


def next_round(table):
    now = table.state.round
    return table.idle(lambda: table.state.round > now)


# Playing cards


def test_a_turn_is_two_cards_of_the_hand_and_neither_can_be_left_out(tmp_path):
    table = seated(BaseGame(tmp_path)).start_turn(0)
    assert set(table.options()) == HAND
    assert set(table.do("card 3").options()) == HAND - {"card 3"} and table.state.to_move == 0
    assert table.do("card 5").state.to_move == 1


@pytest.mark.parametrize(
    ("order", "scrappers"), [(("Enlist", "Move"), {"yard": 2}), (("Move", "Enlist"), {"home": 1, "yard": 1})]
)
def test_a_cards_effects_resolve_in_any_order(tmp_path, order, scrappers):
    table = BaseGame(tmp_path, cards=["enlist, move"]).put(0, "home", 1).play().do(*order)
    if table.question() is Task.MOVE_GROUP:
        table.do("2 Scrappers")
    assert table.scrappers(0) == scrappers


def test_each_effect_is_had_as_often_as_it_is_printed(tmp_path):
    table = BaseGame(tmp_path, cards=["enlist, enlist, enlist"]).play().do("Enlist", "Enlist", "Enlist")
    assert table.scrappers(0) == {"home": 3} and table.question() is Task.TURN


def test_effects_may_be_skipped_and_do_not_pass_to_the_next_card(tmp_path):
    table = BaseGame(tmp_path, cards=["enlist, enlist", "move"]).play()
    assert set(table.options()) == {"Enlist", "done"}
    assert set(table.do("Enlist", "done", "card 1").options()) == {"Move", "done"}
    assert table.scrappers(0) == {"home": 1}


def test_a_played_card_is_away_until_the_refresh(tmp_path):
    table = seated(BaseGame(tmp_path)).play()
    table.idle(lambda: table.state.phase == 2)
    assert "card 0" not in table.hand(0) and len(table.hand(0)) == 4
    assert next_round(table).hand(0) == HAND


@pytest.mark.parametrize(
    ("effect", "supplies", "pad"),
    [("gain 3 supplies", 3, (4, 3)), ("gain 2 technology", 0, (6, 3)), ("gain 5 energy cells", 0, (4, 6))],
)
def test_gains_come_from_off_the_board_and_stop_at_a_full_pad(tmp_path, effect, supplies, pad):
    table = BaseGame(tmp_path, cards=[effect]).put(0, "yard", 1).give(0, 4, 3).play().do(FIRST)
    assert (table.supplies(0), table.pad(0), table.stock("yard")) == (supplies, pad, (2, 1))


# Buying


def test_a_face_down_card_is_a_buy_and_gives_none_of_its_effects(tmp_path):
    table = BaseGame(tmp_path, cards=["enlist"], wares=[ware("Saw", technology=2, energy=1)])
    table.give(0, 3, 4).start_turn(0).do(FACE_DOWN, "card 0")
    assert table.pad(0) == (1, 3) and table.hand(0) == HAND - {"card 0"} | {"Saw"}
    assert table.question() is Task.TURN and table.scrappers(0) == {}


def test_a_bought_card_can_be_the_turns_second_card(tmp_path):
    table = seated(BaseGame(tmp_path, wares=[ware("Saw", effects="gain 4 supplies")]))
    table.start_turn(0).do(FACE_DOWN, "card 0", "card 8", FIRST)
    assert table.supplies(0) == 4 and table.state.to_move == 1


@pytest.mark.parametrize(("pad", "offered"), [((2, 1), True), ((1, 9), False), ((9, 0), False)])
def test_a_buy_needs_the_whole_cost_in_each_resource(tmp_path, pad, offered):
    table = BaseGame(tmp_path, wares=[ware("Saw", technology=2, energy=1)]).give(0, *pad).start_turn(0)
    assert (FACE_DOWN in table.options()) == offered


def test_the_player_chooses_both_the_face_down_card_and_the_purchase(tmp_path):
    wares = [ware("Saw"), ware("Rope", technology=1), ware("Lamp", technology=2)]
    table = BaseGame(tmp_path, wares=wares).give(0, 1).start_turn(0)
    assert table.ways(FACE_DOWN) == {"Saw", "Rope"}
    assert set(table.do(FACE_DOWN).options()) == HAND


@pytest.mark.parametrize(("settings", "again"), [({}, False), ({"one_buy_a_phase": False}, True)])
def test_one_card_a_phase_goes_face_down_unless_a_setting_allows_two(tmp_path, settings, again):
    table = seated(BaseGame(tmp_path, wares=[ware("Saw", copies=3)], **settings))
    table.start_turn(0).do(FACE_DOWN, "card 0", "Market slot 9")
    assert (FACE_DOWN in table.options()) == again
    table.idle(lambda: table.state.phase == 1)
    assert table.state.to_move == 0 and FACE_DOWN in table.options()


def test_a_buy_printed_on_a_card_is_besides_the_face_down_one(tmp_path):
    table = BaseGame(tmp_path, cards=["buy"], wares=[ware("Saw"), ware("Rope")]).play()
    table.do("Buy", table.market()["Saw"], FACE_DOWN, "card 1")
    assert {"Saw", "Rope"} <= table.hand(0)


@pytest.mark.parametrize("colour", COLOURS)
@pytest.mark.parametrize("controlled", [0, 1, 2])
def test_a_coloured_card_needs_controlled_outposts_of_its_colour(tmp_path, colour, controlled):
    regions = CITY | {"lane": f"{colour} > depot", "mast": f"roof {colour}", "spire": f"roof {colour}"}
    wares = [ware(f"{market} {n}", market, outposts=n) for market in COLOURS for n in (1, 2)]
    table = BaseGame(tmp_path, regions, cards=["buy"], wares=[*wares, ware("Saw")])
    for region in ("lane", "mast")[:controlled]:
        table.put(0, region, 1)
    table.put(0, "spire", 1).put(1, "spire", 1)
    assert table.play().ways("Buy") == {"Saw", *(f"{colour} {n + 1}" for n in range(controlled))}


def test_each_market_shows_three_cards_of_its_own_deck(tmp_path):
    markets = (*COLOURS, "black")
    table = BaseGame(tmp_path, wares=[ware(f"{market} {n}", market) for market in markets for n in range(5)])
    assert sorted(name.split()[0] for name in table.market()) == sorted(markets * 3)


@pytest.mark.parametrize(("deck", "shown"), [(4, 3), (3, 2)])
def test_a_market_refills_only_at_the_refresh_and_while_its_deck_lasts(tmp_path, deck, shown):
    table = seated(BaseGame(tmp_path, wares=[ware(f"w{n}") for n in range(deck)]))
    bought, *others = table.market()
    table.start_turn(0).do(FACE_DOWN, "card 0", table.market()[bought])
    assert list(table.idle(lambda: table.state.phase == 2).market()) == others
    after = next_round(table).market()
    assert len(after) == shown and bought not in after and set(others) <= set(after)


def test_a_face_down_card_goes_to_the_recycle_bin_for_good(tmp_path):
    table = seated(BaseGame(tmp_path, wares=[ware("Saw")])).start_turn(0).do(FACE_DOWN, "card 2")
    assert not table.state.recycled.any()
    assert next_round(table).hand(0) == HAND - {"card 2"} | {"Saw"}
    assert table.state.recycled[table.state.players[0].cards[2]] == 1
    assert "card 2" not in next_round(table).hand(0)


def test_a_market_card_scores_at_the_end_even_from_the_recycle_bin(tmp_path):
    table = seated(BaseGame(tmp_path, wares=[ware("Saw", supplies=5), ware("Rope", supplies=2)]))
    table.start_turn(0).do(FACE_DOWN, "card 0", table.market()["Saw"], "card 1")
    table.idle(lambda: table.state.phase == 1).do(FACE_DOWN, "card 8")
    assert "Saw" not in next_round(table).hand(0) and table.supplies(0) == 0
    assert table.idle(lambda: table.state.finished).supplies(0) == 7


# Candy Boosts


@pytest.mark.parametrize("draw", [0, 3, 4, 7, 8, 11, 12, 15])
def test_a_boost_is_drawn_blind_from_four_of_each_face(tmp_path, draw):
    table = BaseGame(tmp_path, cards=["gain 1 candy boost"]).play().do(FIRST, chance=[draw])
    assert table.draws == [16]
    assert [name for name in table.options() if "Boost" in name] == [spend(FACES[draw // 4])]


def test_only_its_owner_sees_a_boosts_face(tmp_path):
    table = BaseGame(tmp_path, cards=["gain 1 candy boost"]).play().do(FIRST)
    (face,), (gain,) = table.happened(EventKind.BOOST_FACE), table.happened(EventKind.GAIN_BOOST)
    assert face.seen_by(0) and not face.seen_by(1) and gain.seen_by(1)


def test_there_are_only_16_boosts(tmp_path):
    table = BaseGame(tmp_path, cards=["gain 30 candy boosts"]).boost(1, "Move", "Build").play().do(FIRST)
    assert table.state.players[0].boosts.tolist() == [4, 3, 4, 3]


@pytest.mark.parametrize(
    ("face", "ways"),
    [
        ("Enlist", {"home"}),
        ("Move", {"lane>yard 1"}),
        ("Collect", {"lane technology"}),
        ("Build", {"refuge lane"}),
    ],
)
def test_a_boost_is_one_plain_action_of_its_face(tmp_path, face, ways):
    table = BaseGame(tmp_path).put(0, "lane", 1).put(1, "depot", 1).boost(0, face).start_turn(0)
    assert table.ways(spend(face)) == ways
    assert set(table.do(spend(face)).options()) == HAND
    assert table.state.bag.tolist() == [4, 4, 4, 4]


def test_boosts_are_spent_before_during_between_and_after_the_cards_or_kept(tmp_path):
    table = seated(BaseGame(tmp_path, cards=["enlist"])).boost(0, *["Enlist"] * 4, "Move").start_turn(0)
    extra = spend("Enlist")
    table.do(extra, "card 0", extra, "Enlist", extra, "card 1", extra, "done")
    assert table.scrappers(0) == {"home": 5} and table.state.to_move == 1
    assert spend("Move") not in table.options()
    assert spend("Move") in next_round(table).options()


@pytest.mark.parametrize("face", FACES)
def test_a_boost_is_offered_whatever_its_face_so_that_the_question_betrays_nothing(tmp_path, face):
    table = BaseGame(tmp_path).boost(0, face).play().do("card 1")
    assert table.state.to_move == 0 and set(table.options()) == {spend(face), "done"}


def test_winning_spent_boosts_back_cannot_make_a_turn_endless(tmp_path):
    table = BaseGame(tmp_path, abilities={0: ["after move: gain 30 candy boosts"]})
    table.put(0, "tower", leader=True).build(0, "bridge", "tower", "mast").boost(0, "Move").start_turn(0)
    for _ in range(16):
        table.do(spend("Move"), FIRST)
    assert set(table.options()) == HAND
    table.idle(lambda: table.state.phase == 1)
    assert spend("Move") in table.options()


# Drones. All four start at the depot.


def flown(folder, drone, stop, setting=lambda table: table, **options):
    table = setting(BaseGame(folder, cards=[f"activate {drone}"], **options))
    return table.play().do("Drone", stop)


def test_a_drone_flies_up_to_two_regions_on_any_level_and_ignores_majority(tmp_path):
    table = BaseGame(tmp_path, cards=["activate Simon"]).put(1, "lane", 5).put(1, "yard", 5).play()
    assert table.ways("Drone") == {"depot", "spire", "lane", "yard"}


def test_any_player_with_the_card_flies_the_drone_on_from_where_it_stopped(tmp_path):
    table = flown(tmp_path, "Simon", "yard").do("done")
    assert [table.names[region] for region in table.state.drone[:4]] == ["depot", "yard", "depot", "depot"]
    assert table.play(1).ways("Drone") == set(CITY) - {"spire"}


def test_a_card_for_any_drone_gives_the_choice_of_the_four(tmp_path):
    table = BaseGame(tmp_path, cards=["activate any"]).play().do("Drone")
    assert set(table.options()) == {f"Drone {n}" for n in range(4)}
    assert table.do("Drone 3", "lane").item(table.happened(EventKind.DRONE)[0].item) == "Draco"


def test_masamune_collects_up_to_two_where_it_stops(tmp_path):
    table = flown(tmp_path, "Masamune", "yard", lambda table: table.put(1, "yard", 3).put(0, "lane", 1))
    assert table.ways(FIRST) == {"yard technology", "yard energy"}
    assert "done" in table.do(FIRST, "Technology").options()
    table.do(FIRST, "Energy Cell")
    assert (table.pad(0), table.stock("yard"), table.question()) == ((1, 1), (1, 0), Task.TURN)


def test_masamune_stops_at_a_full_pad(tmp_path):
    table = flown(tmp_path, "Masamune", "depot", lambda table: table.give(0, 9)).do(FIRST)
    assert table.pad(0) == (10, 0) and table.question() is Task.TURN


def test_simon_enlists_up_to_two_where_it_stops(tmp_path):
    table = flown(tmp_path, "Simon", "spire", lambda table: table.put(1, "spire", 3))
    assert "done" in table.do(FIRST).options()
    assert table.do(FIRST).scrappers(0) == {"spire": 2} and table.question() is Task.TURN


def test_simon_stops_at_an_empty_reserve(tmp_path):
    table = flown(tmp_path, "Simon", "spire", lambda table: table.put(0, "home", 14)).do(FIRST)
    assert table.scrappers(0) == {"home": 14, "spire": 1} and table.question() is Task.TURN


def test_fly_sends_one_or_two_scrappers_to_any_ground_or_one_to_a_roof(tmp_path):
    table = flown(tmp_path, "Fly", "lane", lambda table: table.put(0, "lane", 3).put(1, "home", 5))
    grounds = [f"lane>{region}" for region in ("home", "yard", "depot")]
    pairs = {f"{first}, {second}" for first in grounds for second in grounds}
    assert table.ways(FIRST) == {*grounds, *pairs, "lane>tower", "lane>mast", "lane>spire"}
    table.do(FIRST, "home", "send a second Scrapper", "yard")
    assert table.scrappers(0) == {"home": 1, "yard": 1, "lane": 1}


@pytest.mark.parametrize(("scrappers", "ways"), [(0, 0), (1, 6)])
def test_fly_carries_only_own_scrappers_that_are_where_it_stops(tmp_path, scrappers, ways):
    def setting(table):
        return table.put(0, "lane", scrappers, leader=True).put(1, "lane", 2).put(0, "yard", 2)

    assert len(flown(tmp_path, "Fly", "lane", setting).ways(FIRST)) == ways


def test_draco_kills_one_of_each_rival_there_and_gains_a_supply_and_a_boost(tmp_path):
    def setting(table):
        table.put(0, "lane", 1).put(1, "lane", 2).put(1, "yard", 1).put(2, "lane", 1)
        return table.put(3, "lane", leader=True).put(3, "depot", 1)

    table = flown(tmp_path, "Draco", "lane", setting, seats=4).do(FIRST, SECOND, THIRD)
    assert [table.scrappers(seat) for seat in range(4)] == [
        {"lane": 1},
        {"lane": 1, "yard": 1},
        {},
        {"depot": 1},
    ]
    assert table.leader(3) == "lane"
    assert table.supplies(0) == 1 and table.state.players[0].boosts.sum() == 1


def test_draco_gains_even_where_there_is_nobody_to_kill(tmp_path):
    assert set(flown(tmp_path, "Draco", "spire").options()) == {SECOND, THIRD, "done"}


def test_a_hand_has_room_for_20_cards(tmp_path):
    wares = [ware(market, market, "buy, " * 8, copies=9) for market in (*COLOURS, "black")]
    table = seated(BaseGame(tmp_path, cards=["buy, " * 8] * 2, wares=wares)).play()
    while table.market():
        table.do(next(name for name in table.options() if name in ("Buy", "card 1") or "slot" in name))
    assert count(next_round(table).state.players[0].hand) == 20
    assert table.market() and FACE_DOWN not in table.start_turn(0).options()
    assert "Buy" not in table.do("card 0").options()
