"""The order of play, Missions, the Refresh and the final count."""

from itertools import product

import pytest

from dei_env.constants import Step, Task
from dei_env.events import EventKind
from game_core import load_game
from tests.dei.builder import CITY, BaseGame, ware

GREEN = CITY | {"lane": "green > depot", "spire": "roof green", "mast": "roof green"}
PER_GREEN_OUTPOST = {"counts": "green outpost", "supplies": 3, "late": 2}


def seated(folder, regions=CITY, **options):
    table = BaseGame(folder, regions, **options)
    for seat in range(table.setup.seats):
        table.put(seat, "home", leader=True)
    return table


def with_supplies(table, supplies):
    for seat, number in enumerate(supplies):
        table.state.players[seat].supplies = number
    return table


def end_round(table, round):
    return table.run_from(Step.NEXT_PHASE, 0, round=round, phase=3)


def priority(table):
    return table.state.priority[: table.setup.seats].tolist()


def winners(table):
    """Play the game's last choice, and see who is rewarded."""
    table.end_turn(table.setup.seats - 1, round=4, phase=3).do("Mission 7")
    assert table.state.finished
    return [seat for seat, reward in enumerate(table.match.rewards) if reward > min(table.match.rewards)]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_game_is_four_rounds_of_three_phases_each_played_by_all_in_priority_order(tmp_path, seats):
    table = seated(tmp_path, seats=seats)
    order = table.state.priority[:seats] = range(seats)[::-1]
    table.run_from(Step.START_TURN, order[0]).idle(lambda: table.state.finished)
    turns = [(event.amount, event.detail, event.seat) for event in table.happened(EventKind.PHASE)]
    assert turns == list(product(range(4), range(3), order))
    assert [event.seat for event in table.happened(EventKind.PLAY)] == [
        s for *_, s in turns for _ in range(2)
    ]
    scored = [event.seat for event in table.happened(EventKind.SCORE_MISSION)]
    assert scored == list(order) * 4


# Missions


@pytest.mark.parametrize("phase", [1, 2, 3])
def test_a_mission_must_be_scored_in_phase_3_even_for_nothing(tmp_path, phase):
    table = seated(tmp_path).end_turn(0, phase=phase)
    assert (table.question() is Task.MISSION) == (phase == 3)
    if phase == 3:
        assert table.state.to_move == 0 and set(table.options()) == {f"Mission {n}" for n in range(8)}


@pytest.mark.parametrize(("round", "place"), list(product(range(1, 5), range(8))))
def test_the_current_or_a_later_column_pays_the_upper_value_and_an_earlier_the_lower(tmp_path, round, place):
    table = seated(tmp_path, GREEN, missions=[PER_GREEN_OUTPOST]).put(0, "lane", 1).put(0, "spire", 1)
    table.put(1, "mast", 1).end_turn(0, round=round, phase=3).do(f"Mission {place}")
    column = place // 2 + 1
    assert table.supplies(0) == (6 if column >= round else 4)


def test_the_known_mission_is_in_the_box():
    missions = [item.text for item in load_game("dei").setup().items if item.kind == "Mission"]
    assert "3 Supplies (2 late) per green outpost" in missions


@pytest.mark.parametrize(("place", "supplies"), [(0, 3), (1, 10)])
def test_either_mission_of_a_column_may_be_chosen(tmp_path, place, supplies):
    missions = [PER_GREEN_OUTPOST, {"counts": "technology", "supplies": 5, "late": 1}]
    table = seated(tmp_path, GREEN, missions=missions).put(0, "lane", 1).give(0, 2)
    assert table.end_turn(0, phase=3).do(f"Mission {place}").supplies(0) == supplies
    assert table.pad(0) == (2, 0)


@pytest.mark.parametrize(("technology", "supplies"), [(2, 0), (3, 4), (5, 4), (6, 8)])
def test_a_mission_may_pay_for_each_full_set(tmp_path, technology, supplies):
    table = seated(tmp_path, missions=[{"counts": "technology", "every": 3, "supplies": 4, "late": 1}])
    assert table.give(0, technology).end_turn(0, phase=3).do("Mission 0").supplies(0) == supplies


def test_a_player_uses_each_column_once_and_closes_it_to_nobody_else(tmp_path):
    table = seated(tmp_path).end_turn(0, phase=3).do("Mission 5")
    assert len(table.end_turn(1, phase=3).options()) == 8
    assert set(table.end_turn(0, round=2, phase=3).options()) == {f"Mission {n}" for n in (0, 1, 2, 3, 6, 7)}
    table.do("Mission 6").end_turn(0, round=3, phase=3).do("Mission 2")
    assert set(table.end_turn(0, round=4, phase=3).options()) == {"Mission 0", "Mission 1"}


def test_end_of_phase_abilities_resolve_before_the_mission(tmp_path):
    missions = [{"counts": "technology", "supplies": 2, "late": 1}]
    table = seated(tmp_path, missions=missions, abilities={0: ["end of phase: gain 3 technology"]})
    assert table.end_turn(0, phase=3).do("effect 0 of the card", "Mission 0").supplies(0) == 6


# Refresh


@pytest.mark.parametrize(
    ("before", "supplies", "after"),
    [
        ([0, 1, 2, 3], (9, 5, 7, 1), [3, 1, 2, 0]),
        ([3, 2, 1, 0], (1, 2, 3, 4), [0, 1, 2, 3]),
        ([2, 0, 3, 1], (4, 4, 4, 4), [2, 0, 3, 1]),
        ([2, 0, 3, 1], (6, 2, 6, 2), [3, 1, 2, 0]),
    ],
)
def test_priority_goes_from_the_fewest_supplies_and_ties_keep_their_order(tmp_path, before, supplies, after):
    table = with_supplies(seated(tmp_path, seats=4), supplies)
    table.state.priority = before
    assert priority(end_round(table, 1)) == after
    assert (table.state.round, table.state.phase, table.state.to_move) == (1, 0, after[0])


@pytest.mark.parametrize("phase", [1, 2])
def test_priority_holds_within_a_round(tmp_path, phase):
    table = with_supplies(seated(tmp_path), (9, 0)).run_from(Step.NEXT_PHASE, 0, phase=phase)
    assert (priority(table), table.state.round, table.state.phase) == ([0, 1], 0, phase)


def test_what_counts_only_at_the_end_does_not_cost_priority(tmp_path):
    table = with_supplies(seated(tmp_path, cards=["buy"], wares=[ware("Saw", supplies=9)]), (0, 1))
    assert priority(end_round(table.give(0, 0, 9).play().do("Buy"), 1)) == [0, 1]


def test_the_refresh_refills_no_resources_and_leaves_units_and_pads(tmp_path):
    table = end_round(seated(tmp_path, cards=["collect"]).put(0, "lane", 2).play().do("Collect"), 1)
    assert (table.stock("lane"), table.pad(0), table.scrappers(0)) == ((0, 0), (1, 0), {"lane": 2})


# The final count


@pytest.mark.parametrize("round", [3, 4])
def test_the_final_count_follows_round_4_alone(tmp_path, round):
    table = end_round(with_supplies(seated(tmp_path), (7, 0)).give(0, 0, 2), round)
    assert (bool(table.state.finished), table.supplies(0)) == ((True, 9) if round == 4 else (False, 7))


@pytest.mark.parametrize(
    ("pad", "supplies"), [((1, 0), 0), ((2, 0), 1), ((5, 0), 2), ((0, 3), 3), ((7, 3), 6)]
)
def test_two_technology_or_one_energy_cell_is_a_supply(tmp_path, pad, supplies):
    assert end_round(seated(tmp_path).give(0, *pad), 4).supplies(0) == supplies


def test_a_controlled_outpost_is_two_supplies(tmp_path):
    table = seated(tmp_path, GREEN | {"lane": "red blue > depot"}).put(0, "lane", 1).put(1, "spire", 1)
    end_round(table.put(0, "mast", 1).put(1, "mast", 1), 4)
    assert (table.supplies(0), table.supplies(1)) == (4, 2)


def test_a_revealed_advantage_is_three_supplies_even_without_its_outposts(tmp_path):
    table = seated(tmp_path, GREEN).put(0, "lane", 1).put(0, "spire", 1).end_turn(0, phase=2)
    end_round(table.put(1, "lane", 1).put(1, "spire", 1), 4)
    assert (table.supplies(0), table.supplies(1)) == (3, 0)


def test_unspent_boosts_units_and_constructions_are_worth_nothing(tmp_path):
    table = seated(tmp_path).boost(0, "Move").put(0, "yard", 9).build(0, "refuge", "yard")
    assert end_round(table, 4).supplies(0) == 0


def test_the_most_supplies_wins_whatever_the_resources(tmp_path):
    table = with_supplies(seated(tmp_path, seats=3), (4, 10, 0)).give(0, 10)
    assert winners(table) == [1] and table.match.points == [9, 10, 0]


def test_a_tie_goes_to_the_most_resources(tmp_path):
    table = with_supplies(seated(tmp_path, seats=3), (8, 9, 0)).give(0, 0, 2).give(1, 3).give(2, 10)
    assert winners(table) == [1] and table.match.points == [10, 10, 5]


def test_a_tie_in_resources_too_is_a_shared_win(tmp_path):
    table = with_supplies(seated(tmp_path, seats=3), (8, 10, 9)).give(0, 0, 2).give(2, 2)
    assert winners(table) == [0, 2] and table.match.points == [10, 10, 10]
    assert table.match.rewards[0] == table.match.rewards[2]


def test_a_score_stops_at_the_largest_number_and_does_not_wrap_round(tmp_path):
    table = with_supplies(seated(tmp_path, cards=["gain 30 supplies"]), [2**31 - 10])
    assert table.play().do("effect 0 of the card").supplies(0) == 2**31 - 1
