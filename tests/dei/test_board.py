"""Set-up, the tiles, Majority and Outposts."""

from collections import Counter
from itertools import combinations

import pytest
import tomli_w

from dei_env.constants import NEUTRAL, NONE, Construction, Task
from dei_env.events import EventKind
from game_core import load_game
from game_core.jit import count, members
from game_core.match import Match
from tests.dei.builder import CITY, BaseGame

SEATS = (2, 3, 4)
DRONES = ("Masamune", "Simon", "Fly", "Draco")


def dealt(seats, seed=0, **settings):
    return Match(load_game("dei").setup(seats=seats, **settings), seed)


def events(match, kind):
    return [event for event in match.events if event.kind is kind]


def entries(match):
    """Play until every seat has entered."""
    while len(events(match, EventKind.ENTER)) < match.setup.seats:
        match.step(match.legal()[-1])
    return events(match, EventKind.ENTER)


@pytest.mark.parametrize(("seats", "districts"), [(2, 9), (3, 12), (4, 16)])
def test_the_board_has_a_number_of_districts_each_with_one_ground_and_one_or_two_roofs(seats, districts):
    board = dealt(seats).state.board
    grounds = Counter(board.district[region] for region in members(board.ground))
    roofs = Counter(board.district[region] for region in members(board.roofs))
    assert grounds == dict.fromkeys(range(districts), 1)
    assert roofs.keys() == grounds.keys() and set(roofs.values()) <= {1, 2}
    assert not board.ground & board.roofs


def test_the_board_for_four_has_the_reported_pieces():
    match = dealt(4)
    board, neutral = match.state.board, match.state.board.constructions[NEUTRAL]
    assert board.resources.sum(axis=0).tolist() == [60, 40]
    assert sum(map(count, board.outposts[:3])) == 15 and all(board.outposts[:3])
    assert count(neutral[Construction.REFUGE]) == 2
    assert count(neutral[Construction.BRIDGE]) == 2 * 2  # A Bridge is in both its Roofs.
    assert neutral[Construction.ELEVATOR] and not neutral[Construction.ELEVATOR] & board.roofs
    assert tuple(item.name for item in match.setup.items if item.kind == "Drone") == DRONES


def test_technology_lies_mostly_on_the_ground_and_energy_on_roofs():
    board = dealt(4).state.board
    technology, energy = board.resources[list(members(board.ground))].sum(axis=0)
    assert technology > 60 / 2 and energy < 40 / 2


@pytest.mark.parametrize("seats", SEATS)
def test_a_faction_starts_with_15_scrappers_8_cards_and_a_face_down_advantage_of_each_colour(seats):
    match = dealt(seats)
    players = [match.state.players[seat] for seat in range(seats)]
    for seat, player in enumerate(players):
        assert player.reserve + player.scrappers.sum() == 15
        assert count(player.hand) == 8
        assert player.revealed == player.supplies == player.resources.sum() == player.boosts.sum() == 0
        held = [match.setup.items[e.item] for e in events(match, EventKind.HOLDS) if e.seat == seat]
        colours = [item.text.partition(":")[0] for item in held if item.kind == "Advantage"]
        assert sorted(colours) == ["Blue", "Green", "Red"]
    assert len({player.faction for player in players}) == seats
    assert len({token for player in players for token in player.advantage[:3]}) == 3 * seats


def test_each_faction_starts_with_a_different_drone():
    cards = [item for item in dealt(4).setup.items if item.kind == "faction card"]
    owners = [{c.name.partition(":")[0] for c in cards if f"activate {drone}" in c.text} for drone in DRONES]
    assert [len(factions) for factions in owners] == [1] * 4
    assert len(set.union(*owners)) == 4


@pytest.mark.parametrize("seats", SEATS)
def test_the_table_shows_12_of_48_market_cards_8_of_12_missions_and_has_16_boosts(seats):
    match = dealt(seats)
    state = match.state
    assert (state.market[:12] != NONE).all() and sum(map(count, state.market_deck)) == 48 - 12
    assert len(set(state.missions)) == 8
    assert sum(item.kind == "Mission" for item in match.setup.items) == 12
    assert state.bag.tolist() == [4, 4, 4, 4]


@pytest.mark.parametrize("seats", SEATS)
def test_first_priority_is_random(seats):
    setup = load_game("dei").setup(seats=seats)
    orders = [Match(setup, seed).state.priority[:seats].tolist() for seed in range(40)]
    assert all(sorted(order) == list(range(seats)) for order in orders)
    assert {order[0] for order in orders} == set(range(seats))


@pytest.mark.parametrize("seats", SEATS)
def test_units_enter_at_a_neutral_refuge_and_later_seats_bring_more(seats):
    match = dealt(seats, seed=1)
    refuges = set(members(match.state.board.constructions[NEUTRAL, Construction.REFUGE]))
    assert set(match.legal()) == refuges
    entered = entries(match)
    assert [event.seat for event in entered] == match.state.priority[:seats].tolist()
    assert [event.amount for event in entered] == [2, 3, 3, 4][:seats]
    assert {event.detail for event in entered} <= refuges
    assert (match.state.round, match.state.phase) == (0, 0)


def test_the_later_seats_scrappers_are_a_setting():
    assert [event.amount for event in entries(dealt(4, later_scrappers=(0, 5, 15)))] == [2, 0, 5, 15]


def test_the_leader_enters_too_and_needs_no_majority(tmp_path):
    table = BaseGame(tmp_path, CITY | {"lane": "refuge > depot"}).put(0, "lane", 9, leader=True)
    table.start_turn(0).idle(lambda: table.question() is Task.ENTER)
    assert table.state.to_move == 1 and set(table.options()) == {"home", "lane"}
    table.do("lane")
    assert (table.leader(1), table.scrappers(1)) == ("lane", {"lane": 3})


def test_the_tiles_are_shuffled_by_the_seed():
    def layout(seed):
        return [(event.item, event.amount) for event in events(dealt(2, seed), EventKind.TILE)]

    assert layout(0) == layout(0)
    assert [tile for tile, _ in layout(0)] != [tile for tile, _ in layout(1)]
    assert len({tile for tile, _ in layout(0)}) == 9
    assert {turns for seed in range(4) for _, turns in layout(seed)} == {0, 1, 2, 3}


def test_a_map_file_fixes_the_layout(tmp_path):
    setup = BaseGame(tmp_path).setup
    boards = [Match(setup, seed)._driver.states["board"].tobytes() for seed in range(3)]
    assert len(set(boards)) == 1


@pytest.mark.parametrize(("seats", "columns"), [(2, 3), (3, 4), (4, 4)])
def test_regions_of_tiles_are_adjacent_where_they_touch(tmp_path, seats, columns):
    """Worked out on a grid: a Ground fills its tile, and a Roof stands at the middle of one side."""
    ground = {"refuge": True, "drone": True}
    roofs = [{"faces": "north", "elevator": True}, {"faces": "east"}]
    tiles = [
        {"name": f"t{n}", "seats": 2 + (n >= 9) + (n >= 12), "ground": ground, "roofs": roofs, "bridge": True}
        for n in range(16)
    ]
    (tmp_path / "tiles.toml").write_text(tomli_w.dumps({"tile": tiles}), "utf-8")
    steps = [(0, -1), (1, 0), (0, 1), (-1, 0)]
    for seed in range(4):
        match = dealt(seats, seed, content=tmp_path)
        board, edges, expected = match.state.board, {}, set()
        for event in events(match, EventKind.TILE):
            first, (y, x) = 3 * event.detail, divmod(event.detail, columns)
            sides = [(2 * x + dx, 2 * y + dy) for dx, dy in steps]
            edges |= {first + 1 + roof: {sides[(roof + event.amount) % 4]} for roof in range(2)}
            edges[first] = set(sides)
            assert set(members(board.joined[first + 1])) == {first, first + 2}
            assert set(members(board.joined[first + 2])) == {first + 1}
        expected = {(a, b) for a, b in combinations(sorted(edges), 2) if edges[a] & edges[b]}
        found = {(a, b) for a in range(64) for b in members(board.adjacent[a])}
        assert found == expected | {(b, a) for a, b in expected}


@pytest.mark.parametrize(
    ("scrappers", "holder"),
    [
        ((0, 0, 0), None),
        ((1, 0, 0), 0),
        ((2, 1, 0), 0),
        ((1, 2, 0), 1),
        ((2, 2, 0), None),
        ((2, 2, 1), None),
        ((2, 2, 3), 2),
    ],
)
def test_the_strictly_highest_value_holds_majority(tmp_path, scrappers, holder):
    table = BaseGame(tmp_path, seats=3)
    for seat, number in enumerate(scrappers):
        table.put(seat, "yard", number)
    assert [seat for seat in range(3) if table.majority(seat)] == ([] if holder is None else [holder])


@pytest.mark.parametrize(("rivals", "holders"), [(1, [0]), (2, []), (3, [1])])
def test_a_leader_counts_as_one_unit(tmp_path, rivals, holders):
    table = BaseGame(tmp_path).put(0, "yard", 1, leader=True).put(1, "yard", rivals)
    assert [seat for seat in range(2) if table.majority(seat)] == holders


def test_ground_and_roof_have_majorities_of_their_own(tmp_path):
    table = BaseGame(tmp_path).put(0, "yard", 5).put(1, "tower", 1)
    assert (table.majority(0), table.majority(1)) == ({"yard"}, {"tower"})


def test_units_may_stay_in_and_leave_a_region_where_they_lack_majority(tmp_path):
    table = BaseGame(tmp_path, cards=["move"]).put(0, "home", 1).put(1, "home", 5)
    assert table.play().ways("Move") == {"home>yard 1"}
    table.do("done")
    assert table.scrappers(0) == {"home": 1}


@pytest.mark.parametrize(("leaving", "controlled"), [(1, 1), (2, 0), (3, 0)])
def test_an_outpost_is_controlled_for_as_long_as_majority_lasts(tmp_path, leaving, controlled):
    table = BaseGame(
        tmp_path, CITY | {"home": "refuge red > yard"}, cards=["move, gain 1 supply per outpost"]
    )
    table.put(0, "home", 3).put(1, "home", 1).play().do(
        "Move", f"{leaving} Scrappers", "effect 1 of the card"
    )
    assert table.supplies(0) == controlled


@pytest.mark.parametrize(
    ("own", "rivals", "leader", "supremacy"),
    [(2, 1, False, 1), (2, 0, True, 1), (2, 0, False, 0), (2, 2, False, 0), (1, 2, False, 0)],
)
def test_supremacy_is_majority_where_a_rival_has_a_unit(tmp_path, own, rivals, leader, supremacy):
    table = BaseGame(tmp_path, cards=["gain 1 supply per supremacy"])
    table.put(0, "yard", own).put(1, "yard", rivals, leader).play().do("effect 0 of the card")
    assert table.supplies(0) == supremacy
