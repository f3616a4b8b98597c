"""`solo`, and the other help that a lone player of D.E.I. gets."""

import json
import re

import pandas as pd
import pytest
from matplotlib.image import imread

import wildlab
from game_core.errors import InputError
from tests.dei.builder import BaseGame
from wildlab.replays.table import Table

LOPSIDED = {"agents": "heuristic,automa:fauns", "factions": "Psionics", "difficulty": "normal"}
QUICK = {"automa": "chrono", "difficulty": "normal", "games": 60}


@pytest.fixture(scope="module")
def result():
    return wildlab.solo("dei", factions="Farm Z", games=24, record="3 of 30 at hard against the Fauns")


def test_the_table_has_every_automa_difficulty_and_level_with_intervals(result):
    odds = result.odds
    assert len(odds.drop_duplicates(["automa", "difficulty", "level"])) == len(odds) == 2 * 6 * 5
    assert (
        (odds.games == 24).all()
        and (odds.ci_low <= odds.win_rate).all()
        and (odds.win_rate <= odds.ci_high).all()
    )
    by_level, by_difficulty = (
        odds.groupby(name, sort=False).mean_margin.mean() for name in ("level", "difficulty")
    )
    assert by_level.is_monotonic_increasing and by_difficulty.is_monotonic_decreasing


def test_the_fairest_difficulty_is_the_one_nearest_a_half(result):
    for row in result.advice.query("level != 'you'").itertuples():
        own = result.odds.query("automa == @row.automa and level == @row.level")
        assert abs(row.win_rate - 0.5) == pytest.approx(abs(own.win_rate - 0.5).min())
        assert row.handicap * (row.win_rate - 0.5) <= 0


def test_a_poor_record_gives_a_low_level_and_advice_for_it(result):
    assert (
        result.level in ("beginner", "casual") and result.skill.low < result.skill.value < result.skill.high
    )
    assert result.estimate["share"].sum() == pytest.approx(1)
    assert set(result.advice.query("level == 'you'").difficulty) <= {"easy", "normal"}
    assert "fairest difficulty for you" in repr(result) and "Stand-ins in use" in repr(result)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["record_too_short"] is False


def test_the_points_in_wins_and_losses_add_up_to_a_lead_and_a_deficit(result):
    totals = result.points.groupby(["automa", "whose"])[["in_wins", "in_losses"]].sum()
    for automa in ("fauns", "chrono"):
        wins, losses = totals.loc[automa, "player"] - totals.loc[automa, "Automa"]
        assert wins > 0 > losses
    assert "sacrificed Outposts" in set(result.points.origin)


def test_the_plot_has_each_rate(result):
    fauns, _ = result.plot().axes
    assert [bars.get_label() for bars in fauns.containers[-2:]] == ["expert", "you"]
    drawn = list(fauns.containers[-2].lines[0].get_ydata())
    assert drawn == pytest.approx(
        list(100 * result.odds.query("automa == 'fauns' and level == 'expert'").win_rate)
    )


def test_a_handicap_evens_out_a_lopsided_game():
    row = wildlab.solo("dei", automa="chrono", difficulty="hard", games=200).advice.iloc[1]
    assert row.ci_high < 0.3 and row.handicap > 5 and row.even_low < 0.5 < row.even_high


def test_the_command_says_when_a_record_is_too_short_and_resumes_its_folder(run_cli, tmp_path):
    command = [
        "solo",
        "dei",
        *(f"--{name}={value}" for name, value in QUICK.items()),
        "--record",
        "1/2 normal",
    ]
    first = run_cli(*command, "--out", "run", "--plot", "odds.png")
    assert first.code == 0 and "too short to tell" in first.out and "for you" not in first.out
    assert imread(tmp_path / "odds.png").shape[1] > 500 and (tmp_path / "run" / "report.html").exists()
    again = run_cli(*command, "--out", "run", "--threads", 1)
    assert (again.out, "holds this run" in again.err) == (first.out, True)
    assert "keeps no games" in run_cli("replay", "run", 3).err
    assert "hold together" not in (tmp_path / "run" / "report.html").read_text("utf-8")
    assert "exists" in run_cli(*command, "--plot", "odds.png").err


def test_a_record_beyond_the_ladder_gets_no_personal_rate():
    result = wildlab.solo("dei", automa="Cult", difficulty="easy", games=60, record="0 of 40 at easy")
    assert (result.misfit, result.level) == (True, "beginner") and "you" not in set(result.advice.level)
    first, second = result.statements()
    assert (
        first.text == "You won 0 of 40 at easy. No level fits that record." and "fairest" not in second.text
    )


def test_a_handicap_among_the_settings_is_left_out_with_a_note():
    plain, given = (wildlab.solo("dei", **QUICK | {"games": 20, "handicap": n}) for n in (0, 10))
    assert plain.advice.equals(given.advice) and "the handicap 10" in given.notes[0]


def test_a_factions_own_automa_is_left_out_with_a_note():
    result = wildlab.solo("dei", factions="Fauns", difficulty="easy", games=20)
    assert set(result.odds.automa) == {"chrono"} and "share one set of pieces" in result.notes[0]


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("dei", {"factions": "Fauns", "automa": "fauns"}, "share one set of pieces"),
        ("dei", {"factions": "Fauns", "record": "1/3 easy fauns"}, "share one set of pieces"),
        ("dei", {"level": "master"}, "unknown level 'master'"),
        ("dei", {"automa": "robots"}, "unknown Automa"),
        ("dei", {"record": "4 of 3 at easy"}, "more wins"),
        ("dei", {"record": "1 of 3 at easy", "level": "casual"}, "not both"),
        ("dei", {"record": "1 of 3 at easy", "difficulty": "hard"}, "this table does not have"),
        ("dei", {"factions": "Wild,Farm Z"}, "too many factions"),
        ("dei", {"seats": 3}, "one player against one Automa"),
        ("fateforge", {}, "no Automa"),
    ],
)
def test_bad_input_is_refused_before_any_game(game, options, cause):
    with pytest.raises(InputError, match=cause):
        wildlab.solo(game, **options)


# The other verbs.


def test_balance_finds_a_lopsided_game_first():
    skip = "removals,abilities,restrictions,luck,stronger,rulings"
    first = wildlab.balance("dei", games=400, skip=skip, **LOPSIDED).findings.iloc[0]
    assert (first["kind"], first["subject"]) == ("lopsided", "Fauns Automa") and first["effect"] > 0.2


def test_the_board_shows_the_score_were_the_game_to_end_now(tmp_path):
    table = BaseGame(tmp_path, players=(None, "fauns")).put(0, "home", leader=True).give(1, 3, 2)
    table.state.players[1].sacrificed[:2], table.state.players[1].card_supplies = (2, 1), 4
    assert "0 Supplies (27 if it ended now)" in table.start_turn(0).match.render(0)  # 15 + 5 + 4 + 1 + 2
    assert table.supplies(1) == 0


def test_the_labs_lead_counts_what_the_end_would_add():
    """The Fauns score nothing until the end, so by Supplies alone they would never lead at half-time."""
    skip = "removals,abilities,restrictions,luck,stronger,rulings"
    options = LOPSIDED | {"difficulty": "nightmare"}
    course = wildlab.balance("dei", games=200, skip=skip, **options).course
    assert course.set_index("measure").loc["halfway leader's win rate", "value"] > 0.9


def test_tune_takes_the_players_rate_as_a_target_and_words_its_patch_for_the_table(tmp_path):
    options = {"lock": "*", "budget": 3000, "games": 400, "second": "random"} | LOPSIDED
    options["lock"] = [n.item for n in wildlab.load_game("dei").setup(factions="Psionics").numbers()]
    patch = wildlab.tune("dei", target="heuristic=0.5", out=tmp_path, **options)
    goal = patch.goals.iloc[0]
    assert (goal["name"], goal["target"]) == ("automa:fauns", 0.5) and goal["after"] < goal["before"]
    assert all(re.match("Start with|Its Leader", step) for step in patch.changes["at_the_table"])
    assert patch.changes["at_the_table"][0] in (tmp_path / "changes.md").read_text()


def test_no_lairs_is_said_in_the_games_words():
    setup = wildlab.load_game("dei").setup(automas="fauns", difficulty="easy")
    bases = next(number for number in setup.numbers() if number.field == "bases")
    assert setup.instruction(bases, 0) == "Start without Lairs"


def test_rows_and_sweeps_keep_the_points_by_source(tmp_path, run_cli):
    options = {"agents": "random,automa:chrono", "games": 300, "modules": "retribution"}
    frame = wildlab.sweep("dei", {"difficulty": ["easy", "nightmare"]}, out=tmp_path / "run", **options)
    rows = pd.concat(wildlab.open_run(tmp_path / "run").rows())
    for player in range(2):
        assert (rows.filter(regex=f"^from_.*_{player}$").sum(axis=1) == rows[f"points_{player}"]).all()
    assert rows["from_reserve_moves_1"].min() < 0
    assert frame.filter(like="from_").sum(axis=1).tolist() == pytest.approx(frame["mean_points"].tolist())
    for more in ((), ("--sweep", "difficulty=easy,hard")):
        out = run_cli("simulate", "dei", "--games", 10, "--agents", "heuristic,automa:fauns", *more).out
        assert out.index("Where the points came from") < out.index("Win rate")


def test_a_hint_gives_its_reason_and_the_odds_and_changes_nothing():
    table = Table.new("dei", {}, "automa:fauns", 0, 5)
    table.take(table.match.legal()[0])
    before = table.match._driver.states.tobytes()
    who, action, reasons = table.explained_hint()
    assert (who, table.match._driver.states.tobytes()) == (
        "The expert",
        before,
    ) and action in table.match.legal()
    assert re.search(r"chance of winning is \d+%", reasons[0]) and "next best" in reasons[1]


def test_a_replay_marks_a_persons_three_costliest_choices(run_cli, tmp_path):
    """The person plays as the expert does, but takes the worst Mission on offer in the last round."""
    table, expert, blunders = Table.new("dei", {}, "automa:chrono", 0, 2), wildlab.Expert(), []
    while not table.match.state.finished:
        action = int(expert.act(table.match.turn(0))[0])
        if "Mission" in table.setup.question(table.match.state) and table.match.state.round == 3:
            scores = table.match.advise()
            action = min(scores, key=scores.get)
            blunders.append((len(table.replay.steps), (max(scores.values()) - scores[action]) / 30))
        table.take(action)
    file = table.replay.save(tmp_path / "game.json")
    ((step, cost),), mistakes = blunders, wildlab.replay(file).mistakes()
    assert cost >= 2 and len(mistakes) <= 3
    assert next(m for m in mistakes if m.step == step).cost == pytest.approx(cost, abs=0.7)
    assert run_cli("replay", file).out.count(f"Choice {step}, ") == 2
    assert "Choice" not in run_cli("replay", file, "--no-mistakes").out


def test_the_choices_that_lost_the_game_are_marked_and_not_those_made_once_it_was_lost():
    table = Table.new("dei", {}, "automa:chrono", 0, 1)
    while not table.match.state.finished:
        table.take(table.match.legal()[0])
    mistakes = table.replay.mistakes()
    assert len(mistakes) == 3 and all(m.better_odds - m.odds > 0.05 and m.question for m in mistakes)
