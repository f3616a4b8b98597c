"""The Chrono Cult Automa, clause by clause. Outcomes of a tie-break are the tied Regions in map order."""

import pytest

from dei_env.events import EventKind
from tests.dei.solo import AUTOMA, COLOURS, PLAYER, Solo, card

MARKETS = (*COLOURS, "black")
OBJECTS = {
    "red": "red",
    "blue": "blue",
    "green": "green",
    "technology": "1t",
    "energy": "1e",
    "altar": "altar",
}
SECOND_PLAYER = 2


@pytest.fixture
def cult(tmp_path):
    """Unless a test says otherwise, the needs are red 3, blue 2, green 1 and black 0."""

    def build(orders, regions, players=(None, "chrono"), **more):
        return Solo(tmp_path, regions, players=players, orders=orders, **more).needs(*MARKETS)

    return build


def built(table):
    """The Cult's Elevators and Bridges on the board."""
    return tuple(table.state.players[AUTOMA].built[1:].tolist())


# Collect.


@pytest.mark.parametrize(("region", "rivals"), [("2t", 2), ("2t", 3), ("2e", 0)])
def test_collect_needs_majority_and_the_resource_shown(cult, region, rivals):
    table = cult("collect technology", {"a": region}).units(AUTOMA, a=2).units(PLAYER, a=rivals).act()
    assert table.could_not()
    assert table.pad(AUTOMA) == (0, 0)


@pytest.mark.parametrize(
    ("shown", "left", "pad"), [("technology", (1, 2), (1, 0)), ("energy", (2, 1), (0, 1))]
)
def test_collect_takes_one_from_the_only_suitable_region(cult, shown, left, pad):
    table = cult(f"collect {shown}", {"a": "2t 2e"}).units(AUTOMA, a=2).units(PLAYER, a=1).act()
    assert (table.stock("a"), table.pad(AUTOMA)) == (left, pad)


def test_collect_prefers_the_region_with_fewest_of_that_resource(cult):
    table = cult("collect energy", {"a": "3e > b", "b": "5t 2e"}).units(AUTOMA, a=1, b=1).act()
    assert (table.stock("a"), table.stock("b")) == ((0, 3), (5, 1))
    assert table.draws == []


@pytest.mark.parametrize(("token", "left"), [(0, [1, 2]), (1, [2, 1])])
def test_collect_breaks_a_tie_by_token(cult, token, left):
    table = cult("collect energy", {"a": "2e > b", "b": "2e"}).units(AUTOMA, a=1, b=1).act(token)
    assert [table.stock(name)[1] for name in "ab"] == left
    assert table.draws == [2]


# Buy.


@pytest.mark.parametrize("shown", MARKETS)
def test_buy_recycles_the_leftmost_card_of_the_market_shown(cult, shown):
    markets = {colour: [card(2, 1), card(1), card(1)] for colour in MARKETS}
    table = cult(f"buy {shown}", {"a": ""}, markets=markets).give(AUTOMA, 3, 3).act()
    assert (table.recycle_bin(AUTOMA), table.pad(AUTOMA)) == ({f"{shown} 0"}, (1, 2))
    assert table.shown(shown) == [None, f"{shown} 1", f"{shown} 2"]


@pytest.mark.parametrize(
    ("pad", "taken"), [((3, 1), "red 0"), ((3, 0), "red 1"), ((2, 1), "red 1"), ((1, 1), "red 2")]
)
def test_buy_tries_the_middle_card_and_then_the_rightmost(cult, pad, taken):
    table = cult("buy red", {"a": ""}, markets={"red": [card(3, 1), card(2), card(1)]})
    assert table.give(AUTOMA, *pad).act().recycle_bin(AUTOMA) == {taken}


@pytest.mark.parametrize(("held", "taken"), [("ab", "red 0"), ("ac", "red 1"), ("c", "red 2")])
def test_buy_needs_the_outposts_that_a_card_asks_for(cult, held, taken):
    cards = [card(1, outposts=2), card(1, outposts=1), card(1)]
    table = cult("buy red", {"a": "red > b c", "b": "red", "c": "blue"}, markets={"red": cards})
    table.units(AUTOMA, **dict.fromkeys(held, 1)).give(AUTOMA, 1).act()
    assert table.recycle_bin(AUTOMA) == {taken}


def test_buy_passes_over_an_empty_slot(cult):
    table = cult("buy red", {"a": ""}, markets={"red": [card(1)] * 4}).give(AUTOMA, 2).act().act()
    assert table.recycle_bin(AUTOMA) == {"red 0", "red 1"}


def test_buy_of_a_colour_tries_no_other_market_and_failing_earns_no_bonus(cult):
    table = cult("buy red", {"a": ""}, markets={"red": [card(2)] * 3, "blue": [card(1)] * 3})
    assert table.give(AUTOMA, 1).act().could_not()
    assert (table.recycle_bin(AUTOMA), table.pad(AUTOMA), table.supplies(AUTOMA)) == (set(), (1, 0), 0)


@pytest.mark.parametrize(("shown", "bonus"), [("green", 3), ("black", 2), ("red", 1), ("blue", 0)])
def test_buy_earns_the_need_bonus_of_its_market(cult, shown, bonus):
    table = cult(f"buy {shown}", {"a": ""}, markets={shown: [card(1, supplies=9)]})
    table.needs("green", "black", "red", "blue").give(AUTOMA, 1).act()
    assert (table.recycle_bin(AUTOMA), table.supplies(AUTOMA)) == ({f"{shown} 0"}, bonus)


@pytest.mark.parametrize(
    ("technology", "market", "bonus"), [(4, "green", 3), (3, "black", 2), (2, "red", 1), (1, "blue", 0)]
)
def test_buy_for_the_need_checks_the_markets_from_the_highest_bonus_down(cult, technology, market, bonus):
    markets = {"green": [card(9), card(4)], "black": [card(9), card(3)], "red": [card(9), card(2)]}
    table = cult("buy need", {"a": ""}, markets=markets | {"blue": [card(9), card(1), card(1)]})
    table.needs("green", "black", "red", "blue").give(AUTOMA, technology).act()
    assert (table.recycle_bin(AUTOMA), table.supplies(AUTOMA)) == ({f"{market} 1"}, bonus)


def test_buy_for_the_need_fails_when_no_market_has_a_card_for_it(cult):
    table = cult("buy need", {"a": ""}, markets={colour: [card(2)] for colour in MARKETS})
    assert table.give(AUTOMA, 1).act().could_not()
    assert table.supplies(AUTOMA) == 0


@pytest.mark.parametrize(("chance", "bonuses"), [([3, 2, 1], [0, 1, 2, 3]), ([1, 1, 0], [1, 3, 2, 0])])
def test_the_needs_are_dealt_anew_each_round(cult, chance, bonuses):
    table = cult("", {"a": ""}).close_phase(chance=chance)
    assert table.state.need[:4].tolist() == bonuses
    assert table.draws == [4, 3, 2]


# Enlist: Leader.


@pytest.mark.parametrize("start", ["", "1t"], ids=["in a bare Region", "to spare"])
def test_a_free_balthazar_kills_where_a_rival_has_supremacy_and_brings_a_scrapper(cult, start):
    table = cult("enlist leader", {"a": f"{start} > b", "b": "> far", "far": "roof 1t"})
    table.put(AUTOMA, "a", 1, leader=True).units(AUTOMA, far=1).units(PLAYER, far=5).act()
    assert (table.leader(AUTOMA), table.scrappers(AUTOMA)) == ("far", {"a": 1, "far": 2})
    assert table.scrappers(PLAYER) == {"far": 4}
    assert table.state.players[PLAYER].reserve == 11


def test_balthazar_attacks_where_the_supreme_faction_has_fewer_units(cult):
    table = cult("enlist leader", {"a": "> b c", "b": "1t", "c": "1t"}).put(AUTOMA, "a", leader=True)
    table.units(AUTOMA, b=2, c=1).put(PLAYER, "b", 3, leader=True).units(PLAYER, c=3).act()
    assert (table.leader(AUTOMA), table.scrappers(PLAYER)) == ("c", {"b": 3, "c": 2})
    assert table.draws == []


@pytest.mark.parametrize(("token", "goal"), [(0, "b"), (1, "c")])
def test_balthazar_breaks_a_tie_by_token(cult, token, goal):
    table = cult("enlist leader", {"a": "> b c", "b": "1t", "c": "1t"}).put(AUTOMA, "a", leader=True)
    table.units(AUTOMA, b=1, c=2).units(PLAYER, b=3, c=3).act(token)
    assert (table.leader(AUTOMA), table.scrappers(PLAYER)[goal]) == (goal, 2)
    assert table.draws == [2]


def test_balthazar_kills_only_the_faction_with_supremacy(cult):
    table = cult("enlist leader", {"a": "> b", "b": "1t"}, players=(None, "chrono", None))
    table.put(AUTOMA, "a", leader=True).units(AUTOMA, b=1).units(PLAYER, b=2).units(SECOND_PLAYER, b=3).act()
    assert (table.scrappers(PLAYER), table.scrappers(SECOND_PLAYER)) == ({"b": 2}, {"b": 2})


def test_balthazar_cannot_kill_a_leader(cult):
    table = cult("enlist leader", {"a": "> b", "b": "1t"}, abilities={PLAYER: ["leader strength +2"]})
    table.put(AUTOMA, "a", leader=True).units(AUTOMA, b=1).put(PLAYER, "b", leader=True).act()
    assert (table.leader(AUTOMA), table.leader(PLAYER), table.scrappers(AUTOMA)) == ("b", "b", {"b": 2})


def test_a_balthazar_who_is_not_free_stays_and_gets_a_scrapper(cult):
    table = cult("enlist leader", {"a": "1t > b", "b": ""}).put(AUTOMA, "a", leader=True)
    table.units(AUTOMA, b=1).units(PLAYER, b=2).act()
    assert (table.leader(AUTOMA), table.scrappers(AUTOMA)) == ("a", {"a": 1, "b": 1})
    assert table.scrappers(PLAYER) == {"b": 2}


@pytest.mark.parametrize("own", [0, 2, 3], ids=["no Unit there", "tied", "ahead"])
def test_balthazar_stays_and_gets_a_scrapper_when_no_rival_has_supremacy(cult, own):
    table = cult("enlist leader", {"a": "> b", "b": "1t"}).put(AUTOMA, "a", leader=True)
    table.units(AUTOMA, b=own).units(PLAYER, b=2).act()
    assert (table.leader(AUTOMA), table.scrappers(AUTOMA)["a"]) == ("a", 1)
    assert table.scrappers(PLAYER) == {"b": 2}


@pytest.mark.parametrize(("spare", "leader"), [(0, "b"), (1, "a")])
def test_balthazar_is_free_by_minority_only_while_nobody_is_free_by_majority(cult, spare, leader):
    table = cult("enlist leader", {"a": "1t > b c", "b": "1t", "c": ""}).put(AUTOMA, "a", leader=True)
    table.units(AUTOMA, b=1, c=spare).units(PLAYER, a=4, b=2).act()
    assert table.leader(AUTOMA) == leader


# Enlist: Altar and Refuge.


def test_enlist_goes_to_the_altar_with_fewer_of_its_units(cult):
    table = cult("enlist altar", {"a": "altar > b c", "b": "altar", "c": ""})
    table.put(AUTOMA, "a", 1, leader=True).units(AUTOMA, b=1).units(PLAYER, b=5).act()
    assert table.scrappers(AUTOMA) == {"a": 1, "b": 2}
    assert table.draws == []


@pytest.mark.parametrize(("token", "goal"), [(0, "a"), (1, "b")])
def test_enlist_breaks_a_tie_between_altars_by_token(cult, token, goal):
    table = cult("enlist altar", {"a": "altar > b", "b": "altar red"}).act(token)
    assert table.scrappers(AUTOMA) == {goal: 1}
    assert table.draws == [2]


def test_enlist_goes_to_its_refuge_with_the_fewest_units(cult):
    table = cult("enlist refuge", {"a": "red > b", "b": ""}).build(AUTOMA, "refuge", "a")
    table.build(AUTOMA, "refuge", "b").units(AUTOMA, a=2, b=1).act()
    assert table.scrappers(AUTOMA) == {"a": 2, "b": 2}
    assert table.draws == []


@pytest.mark.parametrize(
    ("outposts", "needs", "goal"),
    [
        (("red", "blue"), "red blue green black", "a"),
        (("red", "blue"), "black blue red green", "b"),
        (("", "green"), "red blue black green", "b"),
        (("blue", "red green"), "red blue green black", "b"),
    ],
)
def test_enlist_prefers_the_refuge_whose_outpost_has_the_bigger_bonus(cult, outposts, needs, goal):
    table = cult("enlist refuge", {"a": f"{outposts[0]} > b", "b": outposts[1]}).needs(*needs.split())
    table.build(AUTOMA, "refuge", "a").build(AUTOMA, "refuge", "b").act()
    assert table.scrappers(AUTOMA) == {goal: 1}
    assert table.draws == []


@pytest.mark.parametrize("outpost", ["", "blue"])
@pytest.mark.parametrize(("token", "goal"), [(0, "a"), (1, "b")])
def test_enlist_breaks_a_last_tie_between_refuges_by_token(cult, outpost, token, goal):
    table = cult("enlist refuge", {"a": f"{outpost} > b", "b": outpost})
    table.build(AUTOMA, "refuge", "a").build(AUTOMA, "refuge", "b").act(token)
    assert table.scrappers(AUTOMA) == {goal: 1}
    assert table.draws == [2]


@pytest.mark.parametrize("shown", ["refuge", "altar"])
def test_enlist_needs_an_altar_or_a_refuge_of_its_own(cult, shown):
    table = cult(f"enlist {shown}", {"a": ""}).build(PLAYER, "refuge", "a").act()
    assert table.could_not()
    assert table.scrappers(AUTOMA) == {}


@pytest.mark.parametrize("shown", ["leader", "altar", "refuge"])
@pytest.mark.parametrize(("in_a", "after"), [(9, {"a": 9, "b": 5}), (10, {"a": 10, "b": 4})])
def test_enlist_takes_from_the_most_free_units_only_when_the_supply_is_empty(cult, shown, in_a, after):
    table = cult(f"enlist {shown}", {"a": "1t > b goal", "b": "", "goal": "altar 1t"})
    table.build(AUTOMA, "refuge", "goal").put(AUTOMA, "goal", leader=True)
    table.units(AUTOMA, a=in_a, b=5).units(PLAYER, a=6).act()
    assert table.scrappers(AUTOMA) == after | {"goal": 1}


@pytest.mark.parametrize(("token", "after"), [(0, {"a": 7, "b": 7}), (1, {"a": 8, "b": 6})])
def test_enlist_breaks_a_tie_for_the_most_free_units_by_token(cult, token, after):
    table = cult("enlist altar", {"a": "1t > b goal", "b": "", "goal": "altar"}).units(AUTOMA, a=8, b=7)
    assert table.act(token).scrappers(AUTOMA) == after | {"goal": 1}
    assert table.draws == [2]


def test_enlist_with_an_empty_supply_falls_back_on_units_free_by_minority(cult):
    table = cult("enlist altar", {"a": "1t > b goal", "b": "1t", "goal": "altar"})
    table.units(AUTOMA, a=7, b=8).units(PLAYER, a=7, b=8).act()
    assert table.scrappers(AUTOMA) == {"a": 7, "b": 7, "goal": 1}


# Free Units.


@pytest.mark.parametrize("prize", ["1t", "1e", "blue"])
@pytest.mark.parametrize(("rivals", "stay"), [(0, 1), (2, 3)])
def test_units_free_by_majority_leave_enough_behind_to_keep_it(cult, prize, rivals, stay):
    table = cult("move red", {"a": f"{prize} > b", "b": "red"}).units(AUTOMA, a=5).units(PLAYER, a=rivals)
    assert table.act().scrappers(AUTOMA) == {"a": stay, "b": 5 - stay}


def test_units_in_a_bare_region_are_free_by_majority_even_when_outnumbered(cult):
    table = cult("move red", {"a": "> goal", "b": "> goal", "goal": "red"})
    table.put(AUTOMA, "a", 2, leader=True).units(AUTOMA, b=2).units(PLAYER, a=6).act()
    assert (table.scrappers(AUTOMA), table.leader(AUTOMA)) == ({"b": 2, "goal": 2}, "goal")


@pytest.mark.parametrize("rivals", [2, 3], ids=["tied", "outnumbered"])
def test_all_units_without_majority_are_free_by_minority(cult, rivals):
    table = cult("move red", {"a": "1t > b", "b": "red"}).units(AUTOMA, a=2).units(PLAYER, a=rivals)
    assert table.act().scrappers(AUTOMA) == {"b": 2}


@pytest.mark.parametrize(("setting", "ends_in"), [("board", "a"), ("move", "goal")])
def test_a_far_group_free_by_majority_holds_the_minority_back_unless_the_setting_says_move(
    cult, setting, ends_in
):
    table = cult("move red", {"a": "1t > far goal", "far": "", "goal": "red"}, minority_units=setting)
    table.units(AUTOMA, a=2, far=1).units(PLAYER, a=3).act()
    assert table.scrappers(AUTOMA) == {ends_in: 2, "far": 1}


# Move.


def test_move_needs_free_units(cult):
    table = cult("move red", {"a": "1t > b", "b": "red"}).units(AUTOMA, a=2).units(PLAYER, a=1).act()
    assert table.could_not()
    assert table.scrappers(AUTOMA) == {"a": 2}


@pytest.mark.parametrize("shown", OBJECTS)
def test_move_goes_to_the_object_shown(cult, shown):
    table = cult(f"move {shown}", {"a": "> " + " ".join(OBJECTS)} | OBJECTS).units(AUTOMA, a=2)
    assert table.act().scrappers(AUTOMA) == {shown: 2}


def test_move_takes_the_only_group_one_step_from_the_object(cult):
    table = cult("move red", {"a": "> b", "b": "> c", "c": "red"}).units(AUTOMA, a=5, b=1)
    assert table.act().scrappers(AUTOMA) == {"a": 5, "c": 1}
    assert table.act().could_not()


# For each step of the priority, two groups beside "goal", on the Ground or on Roofs without an Elevator.
# By Region: its description, the Cult's Scrappers and the player's. The second of each pair should Move.
STEPS = {
    EventKind.MOST_BY_MAJORITY: {"small": ("1t", 3, 1), "large": ("", 2, 0)},
    EventKind.FEWEST_BY_MINORITY: {"many": ("1t", 2, 2), "few": ("1t", 1, 2)},
    EventKind.RESERVE_MOST_BY_MAJORITY: {"high_small": ("roof", 1, 0), "high_large": ("roof", 3, 0)},
    EventKind.RESERVE_FEWEST_BY_MINORITY: {"high_many": ("roof 1e", 2, 2), "high_few": ("roof 1e", 1, 2)},
}


def around_a_goal(cult, steps, **settings):
    groups = {name: group for step in steps for name, group in STEPS[step].items()}
    table = cult(
        "move red",
        {"goal": "red"} | {name: f"{group[0]} > goal" for name, group in groups.items()},
        **settings,
    )
    for name, (_, own, rivals) in groups.items():
        table.put(AUTOMA, name, own).put(PLAYER, name, rivals)
    return table, set(groups)


@pytest.mark.parametrize("first", range(4), ids=[step.name.lower() for step in STEPS])
def test_move_takes_the_first_of_its_four_steps_that_has_a_group(cult, first):
    steps = list(STEPS)[first:]
    table, groups = around_a_goal(cult, steps, minority_units="move")
    assert groups - set(table.act().scrappers(AUTOMA)) == {list(STEPS[steps[0]])[1]}
    assert [step for step in STEPS if table.happened(step)] == steps[:1]
    assert (built(table), table.draws) == ((int(first >= 2), 0), [])


@pytest.mark.parametrize("step", STEPS, ids=[step.name.lower() for step in STEPS])
def test_each_step_takes_the_most_units_by_majority_or_the_fewest_by_minority(cult, step):
    table, groups = around_a_goal(cult, [step])
    assert groups - set(table.act().scrappers(AUTOMA)) == {list(STEPS[step])[1]}


def test_a_reserve_move_by_majority_comes_first_while_it_keeps_the_minority_from_being_free(cult):
    table, groups = around_a_goal(cult, [EventKind.FEWEST_BY_MINORITY, EventKind.RESERVE_MOST_BY_MAJORITY])
    assert groups - set(table.act().scrappers(AUTOMA)) == {"high_large"}


@pytest.mark.parametrize("level", ["", "roof"], ids=["Linked", "Reserve Move"])
@pytest.mark.parametrize(("prize", "rivals"), [("", 0), ("1t", 3)], ids=["by Majority", "by Minority"])
@pytest.mark.parametrize(("token", "stays"), [(0, "b"), (1, "a")])
def test_move_breaks_a_tie_between_groups_by_token(cult, level, prize, rivals, token, stays):
    table = cult("move red", {"goal": "red > a b", "a": f"{level} {prize}", "b": f"{level} {prize}"})
    table.units(AUTOMA, a=2, b=2).units(PLAYER, a=rivals, b=rivals).act(token)
    assert table.scrappers(AUTOMA) == {stays: 2, "goal": 2}
    assert table.draws == [2]


def test_move_ends_in_the_linked_region_with_the_most_resources(cult):
    table = cult(
        "move technology", {"a": "> b c d top", "b": "3t", "c": "1t 3e", "d": "9e", "top": "roof 9t"}
    )
    assert table.units(AUTOMA, a=1).act().scrappers(AUTOMA) == {"c": 1}
    assert table.draws == []


@pytest.mark.parametrize(("token", "goal"), [(0, "b"), (1, "d")])
def test_move_breaks_a_tie_between_destinations_by_token(cult, token, goal):
    table = cult("move red", {"a": "> b c d", "b": "red 2t", "c": "red 1t", "d": "red 2e"})
    assert table.units(AUTOMA, a=1).act(token).scrappers(AUTOMA) == {goal: 1}
    assert table.draws == [2]


@pytest.mark.parametrize("level", ["", "roof"], ids=["Linked", "Reserve Move"])
@pytest.mark.parametrize(("needed", "rivals", "ends_in"), [(True, 1, "b"), (True, 2, "a"), (False, 5, "b")])
def test_move_needs_majority_on_arrival_unless_the_setting_is_off(cult, level, needed, rivals, ends_in):
    table = cult("move red", {"a": "> b", "b": f"{level} red"}, automa_needs_majority=needed)
    assert table.units(AUTOMA, a=2).units(PLAYER, b=rivals).act().scrappers(AUTOMA) == {ends_in: 2}


# Reserve Move.

YARD = {"yard": "> left right", "left": "roof blue", "right": "roof red"}


@pytest.mark.parametrize(
    ("source", "shown", "goal", "pieces"),
    [("yard", "red", "right", (1, 0)), ("left", "green", "yard", (1, 0)), ("left", "red", "right", (0, 1))],
    ids=["up", "down", "across"],
)
def test_a_reserve_move_places_the_elevator_or_bridge_that_it_uses(cult, source, shown, goal, pieces):
    table = (
        cult(f"move {shown}", YARD | {"yard": "green > left right"}).put(AUTOMA, source, 3).give(AUTOMA, 1)
    )
    table.state.players[AUTOMA].supplies = 5
    assert table.act().scrappers(AUTOMA) == {source: 1, goal: 2}
    assert table.regions(table.state.board.joined_by[AUTOMA, table.region(source)]) == {goal}
    assert (built(table), table.supplies(AUTOMA), table.pad(AUTOMA)) == (pieces, 5, (1, 0))


def test_a_neutral_elevator_needs_no_reserve_move(cult):
    table = cult("move red", YARD, elevators=[("yard", "right")]).units(AUTOMA, yard=2).act()
    assert (table.scrappers(AUTOMA), built(table)) == ({"right": 2}, (0, 0))


def test_its_own_bridge_needs_no_reserve_move(cult):
    table = cult("move red", YARD).build(AUTOMA, "bridge", "left", "right").units(AUTOMA, left=3).act()
    assert (table.scrappers(AUTOMA), built(table)) == ({"left": 1, "right": 2}, (0, 1))


@pytest.mark.parametrize(
    ("before", "supplies", "left", "goal"),
    [((3, 3), 5, 4, "right"), ((2, 3), 5, 5, "right"), ((3, 2), 5, 5, "yard"), ((3, 3), 0, -1, "right")],
    ids=["all placed", "one Elevator left", "only a Bridge left", "no Supply yet"],
)
def test_a_reserve_move_costs_a_supply_only_once_every_link_is_out(cult, before, supplies, left, goal):
    table = cult("move red", YARD).units(AUTOMA, yard=2)
    player = table.state.players[AUTOMA]
    player.built[1:], player.supplies = before, supplies
    assert table.act().scrappers(AUTOMA) == {goal: 2}
    assert (built(table), table.supplies(AUTOMA)) == ((3, before[1]), left)
    assert len(table.happened(EventKind.BUILD)) == 3 - before[0]


@pytest.mark.parametrize("obstacle", ["a rival's Elevator", "black ice"])
@pytest.mark.parametrize(("elevators", "goal"), [(3, "right"), (2, "yard")])
def test_a_paid_reserve_move_needs_no_site_and_uses_no_link(cult, obstacle, elevators, goal):
    table = cult("move red", YARD, modules="weather").units(AUTOMA, yard=2)
    table.weather(obstacle) if obstacle == "black ice" else table.build(PLAYER, "elevator", "yard", "right")
    table.state.players[AUTOMA].built[1:] = elevators, 3
    assert table.act().scrappers(AUTOMA) == {goal: 2}


def test_a_cult_that_ends_in_debt_loses_to_a_player_with_nothing(cult):
    table = cult("", YARD)
    table.state.players[AUTOMA].supplies = -2
    table.leaders_home().end_turn(PLAYER, round=4, phase=3).score_a_mission()
    assert (list(table.match.points), list(table.match.rewards)) == ([0, -2], [1, -1])


@pytest.mark.parametrize(("timing", "scored"), [("round", 0), ("turn", 3)])
def test_the_mission_step_can_end_the_cults_own_turn(cult, timing, scored):
    table = (
        cult("", YARD, automa_mission=timing).units(AUTOMA, right=1).needs("red", "blue", "green", "black")
    )
    table.state.priority[:2] = AUTOMA, PLAYER
    assert table.leaders_home().end_turn(AUTOMA, phase=3).supplies(AUTOMA) == scored


# The mission phase and the final count.

OUTPOSTS = {"a": "red blue > b c d", "b": "blue", "c": "green", "d": "red"}


@pytest.mark.parametrize("round", [1, 2, 3, 4])
@pytest.mark.parametrize(("needs", "supplies"), [("red blue green black", 8), ("black green red blue", 3)])
def test_mission_phase_pays_the_need_bonus_of_each_outpost_controlled(cult, round, needs, supplies):
    table = cult("", OUTPOSTS).needs(*needs.split()).units(AUTOMA, a=1, b=1, c=2, d=1)
    table.units(PLAYER, c=1, d=1).close_phase(round=round)
    assert table.supplies(AUTOMA) == supplies
    assert table.outposts("red") == {"a", "d"}


@pytest.mark.parametrize("phase", [1, 2])
def test_the_other_phases_pay_nothing_for_outposts(cult, phase):
    assert cult("", OUTPOSTS).units(AUTOMA, a=1).close_phase(phase).supplies(AUTOMA) == 0


def test_mission_step_waits_for_the_end_of_the_phase_when_the_automa_has_priority(cult):
    table = cult("", {"a": "red > b", "b": "blue"}).units(AUTOMA, a=1, b=1).leaders_home()
    table.state.priority[:2] = AUTOMA, PLAYER
    table.start_turn(AUTOMA, phase=3).units(PLAYER, a=2).end_turn(PLAYER).score_a_mission()
    assert table.supplies(AUTOMA) == 2, "the player took the red Outpost during phase 3"


@pytest.mark.parametrize(("pad", "supplies"), [((1, 0), 0), ((4, 0), 2), ((0, 3), 3), ((5, 3), 5)])
def test_final_count_pays_one_for_two_technology_and_one_for_an_energy_cell(cult, pad, supplies):
    table = cult("", {"a": ""}).give(AUTOMA, *pad)
    assert table.close_phase(round=3).supplies(AUTOMA) == 0
    assert table.close_phase(round=4).supplies(AUTOMA) == supplies


def test_final_count_adds_the_supplies_on_the_cards_bought(cult):
    cards = [card(1, supplies=4), card(1, supplies=3), card(1, supplies=9)]
    table = cult("buy green", {"a": ""}, markets={"green": cards}).give(AUTOMA, 2).act().act()
    assert table.supplies(AUTOMA) == 2
    assert table.close_phase(round=4).supplies(AUTOMA) == 2 + 4 + 3
