"""The heuristic plays with purpose, and the shipped decks are set against it."""

import pytest

from tests.dei.builder import Table
from wildlab import simulate


def advice(table):
    scores = table.match.advise()
    return max(table.options(), key=lambda name: scores[table.options()[name]])


def follow(table):
    """Play the card that is open as advised."""
    while table.state.depth > 1:
        table.do(advice(table))
    return table


def test_it_moves_onto_an_outpost(tmp_path):
    regions = {"home": "refuge drone > bare prize", "bare": "", "prize": "red"}
    table = Table(tmp_path, regions, cards=["move"]).put(0, "home", 1)
    assert follow(table.start_turn(0).do("card 0")).majority(0) == {"prize"}


def test_it_does_not_give_up_an_outpost_for_nothing(tmp_path):
    table = Table(tmp_path, {"home": "refuge drone > prize", "prize": "red"}, cards=["move"]).put(
        0, "prize", 1
    )
    assert follow(table.start_turn(0).do("card 0")).majority(0) == {"prize"}


def test_it_enlists_where_that_wins_an_outpost(tmp_path):
    regions = {"home": "refuge drone > prize", "prize": "refuge red"}
    table = Table(tmp_path, regions, cards=["enlist"]).put(0, "prize", 2).put(1, "prize", 2)
    assert "prize" in follow(table.start_turn(0).do("card 0")).majority(0)


def test_it_builds_the_elevator_that_leads_to_an_outpost(tmp_path):
    regions = {"home": "refuge drone > bare prize", "bare": "roof", "prize": "roof red"}
    table = Table(tmp_path, regions, cards=["build, move"]).put(0, "home", 3)
    assert "prize" in follow(table.start_turn(0).do("card 0")).majority(0)


@pytest.mark.parametrize(("counts", "pad"), [("technology", (1, 0)), ("energy cell", (0, 1))])
def test_it_collects_what_the_missions_pay_for(tmp_path, counts, pad):
    missions = [{"name": f"m{n}", "counts": counts, "supplies": 3, "late": 2} for n in range(8)]
    files = {"missions": {"mission": missions}}
    table = Table(tmp_path, {"home": "refuge drone 2t 2e > far", "far": ""}, cards=["collect"], files=files)
    assert follow(table.put(0, "home", 1).start_turn(0).do("card 0")).pad(0) == pad


def test_it_loses_the_scrapper_that_holds_nothing(tmp_path):
    regions = {"home": "refuge drone > prize", "prize": "red"}
    table = Table(tmp_path, regions, cards=["kill"]).put(0, "home", 1).put(0, "prize", 1)
    table.put(1, "home", 2).put(1, "prize", 2).start_turn(0).do("card 0", "Kill")
    assert (table.state.to_move, advice(table)) == (1, "home")


def test_it_beats_random_with_points_from_every_side_of_the_game():
    result = simulate("dei", games=1000, agents="heuristic,random")
    assert result.players.ci_low[0] >= 0.95
    points = result.points[result.points.player == 0].set_index("origin").mean_points
    assert min(points[origin] for origin in ("Missions", "Market cards", "Outposts", "Advantages")) > 5


@pytest.mark.parametrize("agents", ["heuristic", "heuristic,automa:fauns", "heuristic,automa:chrono"])
def test_it_scores_40_to_70_against_a_real_opponent(agents):
    assert 40 <= simulate("dei", games=500, agents=agents).players.mean_points[0] <= 70


@pytest.mark.parametrize("automa", ["fauns", "chrono"])
def test_difficulty_orders_an_automas_win_rate_and_the_middle_is_a_fair_fight(automa):
    easy, normal, hard = (
        simulate("dei", games=1000, agents=f"automa:{automa},heuristic", difficulty=level).players.iloc[0]
        for level in ("easy", "normal", "hard")
    )
    assert easy.ci_high < normal.ci_low and normal.ci_high < hard.ci_low
    assert normal.ci_low >= 0.3 and normal.ci_high <= 0.7
