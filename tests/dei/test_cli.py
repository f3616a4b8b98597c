import csv
import json
import shutil
from pathlib import Path

import pytest

from dei_env.content.validate import FILES
from game_core import load_game
from wildlab import simulate

V1 = Path(__file__).parents[1] / "fixtures" / "dei-v1"
SOLO = ("simulate", "dei", "--games", 60, "--agents", "random,automa:fauns")
VERBS = [SOLO, ("rules", "dei"), ("check", "dei"), ("export", "dei", "--out", "out")]


def lines(run):
    return [" ".join(line.split()) for line in run.out.splitlines()]


def test_simulate_json_gives_the_game_as_played(run_cli):
    faction = load_game("dei").setup().box.factions.entries[-1].name
    typed = faction.upper().replace(" ", "-")
    run = run_cli(*SOLO, "--factions", typed, "--modules", "all", "--difficulty", "Hard", "--json")
    result = json.loads(run.out, parse_constant=pytest.fail)
    played = {"seats": 2, "factions": [faction], "automas": ["fauns"], "modules": ["all"]}
    assert (run.code, result["games"], result["paired"], result["stand_ins"]) == (0, 60, True, True)
    assert result["settings"].items() >= (played | {"difficulty": "hard"}).items()
    assert result["content_digest"] == load_game("dei").setup(**result["settings"]).digest
    assert [player["agent"] for player in result["players"]] == ["random", "automa:fauns"]
    held = {item["name"]: item["win_rate"] for item in result["items"] if item["kind"] == "faction"}
    assert [held[faction], held["Fauns Automa"]] == [player["win_rate"] for player in result["players"]]


@pytest.mark.parametrize(
    "agents",
    ["heuristic,automa:fauns", "automa:chrono,random", "random,automa:chrono,heuristic,automa:fauns"],
)
def test_the_points_and_the_scores_add_up_to_each_players_mean(agents):
    result = simulate("dei", games=101, agents=agents, modules="weather")
    means, scores = result.players["mean_points"].tolist(), result.scores
    assert result.points.groupby("player")["mean_points"].sum().tolist() == pytest.approx(means)
    assert (scores.groupby("player")["games"].sum() == 101).all()
    totals = (scores["points"] * scores["games"]).groupby(scores["player"]).sum()
    assert (totals / 101).tolist() == pytest.approx(means)
    assert result.players["win_rate"].sum() == pytest.approx(1)


def test_an_automa_has_only_its_own_origins_of_points():
    points = simulate("dei", games=20, agents="random,automa:fauns,automa:chrono").points
    origins = points.groupby("origin")["agent"].agg(list)
    assert origins["Missions"] == ["random"]
    assert origins["sacrificed Outposts"] == ["automa:fauns"]
    assert origins["Outposts, by Chrono need"] == ["automa:chrono"]


def test_the_tables_give_the_scores_and_where_the_points_came_from(run_cli):
    result, shown = json.loads(run_cli(*SOLO, "--json").out), lines(run_cli(*SOLO))
    assert result["notice"] in " ".join(shown)
    missions = next(row["mean_points"] for row in result["points"] if row["origin"] == "Missions")
    assert f"Missions {missions:.2f} -" in shown
    scores = [row["points"] for row in result["scores"] if row["player"] == 0 for _ in range(row["games"])]
    marks = " ".join(str(scores[place]) for place in (0, 2, 14, 29, 44, 56, 59))
    assert f"0 random {marks}" in shown


def test_the_output_is_the_same_on_any_threads(run_cli):
    arguments = ("simulate", "dei", "--games", 999, "--agents", "heuristic,automa:chrono", "--json")
    runs = [run_cli(*arguments, "--modules", "weather", "--threads", n).out for n in (1, 3)]
    assert runs[0] == runs[1] != ""


def test_one_agent_stands_for_all_the_players_but_the_automas(run_cli):
    run = run_cli("simulate", "dei", "--games", 3, "--agents", "random", "--content", V1, "--json")
    assert [row["agent"] for row in json.loads(run.out)["players"]] == ["random", "random", "automa:chrono"]


def test_out_saves_the_points(run_cli, tmp_path):
    result = json.loads(run_cli(*SOLO, "--out", "run", "--json").out)
    rows = list(csv.DictReader((tmp_path / "run" / "points.csv").read_text("utf-8").splitlines()))
    assert [(row["origin"], float(row["mean_points"]), row["stand_ins"]) for row in rows] == [
        (row["origin"], row["mean_points"], "True") for row in result["points"]
    ]


def test_export_edit_check_simulate(run_cli, tmp_path):
    exported = json.loads(run_cli("export", "dei", "--out", "mine", "--difficulty", "easy", "--json").out)
    assert [Path(file).name for file in exported["files"]] == [*FILES, "settings.toml"]
    with (tmp_path / "mine" / "markets.toml").open("a", encoding="utf-8") as file:
        file.write('\n[[card]]\nname = "[/x] =1+1"\nmarket = "black"\neffects = "move"\n')

    checked = run_cli("check", "dei", "--content", "mine")
    assert "No faults found" in checked.out and "[/x] =1+1 Market card user" in " ".join(lines(checked))
    result = json.loads(run_cli(*SOLO, "--content", "mine", "--json").out)
    assert result["settings"]["difficulty"] == "easy"
    assert [item["name"] for item in result["items"] if item["source"] == "user"] == ["[/x] =1+1"]
    assert run_cli("export", "dei", "--out", "mine").code == 2


def test_rules_labels_everything(run_cli):
    entries = json.loads(run_cli("rules", "dei", "--json").out)
    assert {entry["source"] for entry in entries} == {"published", "reported", "inferred", "stand-in"}
    made_up = {
        entry["source"] for entry in entries if entry["in_play"] and entry["kind"] in ("Market card", "tile")
    }
    assert made_up == {"stand-in"} and "Stand-ins in use" in run_cli("rules", "dei").out


@pytest.mark.parametrize("verb", VERBS, ids=lambda verb: verb[0])
def test_bad_content_gives_all_its_faults_and_no_output(run_cli, tmp_path, verb):
    shutil.copytree(V1, tmp_path / "mine")
    for name, old, new in (("maps", '["Fish Hall"]', "[]"), ("markets", "kill,", "slay,")):
        file = tmp_path / "mine" / f"{name}.toml"
        file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    run = run_cli(*verb, "--content", "mine", "--modules", "weather,none")
    first, second, third = run.err.splitlines()
    assert (run.code, run.out, (tmp_path / "out").exists()) == (2, "", False)
    assert "maps.toml, map 'Two Quays': Region 'Fish Hall' is unreachable" in first
    assert "markets.toml, card 'Café Raid', effects: unknown effect 'slay'" in second
    assert "cannot be combined" in third


def test_a_sweep_as_a_table_as_json_and_as_files(run_cli, tmp_path):
    lineups = "agents=random,automa:fauns|random,automa:chrono"
    arguments = ("simulate", "dei", "--games", 10, "--sweep", lineups, "--sweep", "modules=none, weather")
    result = json.loads(run_cli(*arguments, "--json", "--out", "grid").out)
    assert (result["swept"], len(result["rows"]), result["stand_ins"]) == (["agents", "modules"], 8, True)
    assert json.loads((tmp_path / "grid" / "sweep.json").read_text("utf-8")) == result
    shown = " ".join(lines(run_cli(*arguments)))
    assert "not the published game" in shown
    for row in result["rows"]:
        assert f"{row['modules']} {row['agent']} 10 {row['win_rate']:.2%}" in shown


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("check dei --deck x", "D.E.I. has no deck"),
        ("check dei --modules weather --set modules=none", "--modules and --set modules are one setting"),
        ("simulate dei --agents random,fauns", "Valid: random, heuristic, automa:fauns"),
        ("simulate dei --agents automa:fauns,automa:fauns", "one set of pieces"),
        ("simulate dei --agents random,random,random,random,random", "seats 2 to 4, not 5"),
        ("simulate dei --agents random,random --set seats=3", "seats is 3, but 2 agents"),
        ("simulate dei --agents random,automa:fauns --factions random,random", "too many factions"),
        ("simulate dei --factions nobody", "unknown faction 'nobody'"),
        ("simulate dei --modules castle", "unknown module 'castle'"),
        ("simulate dei --agents random,automa:fauns --factions fauns", "share one set of pieces"),
        ("simulate dei --difficulty 3", "'easy', 'normal', 'hard', 'harder', 'brutal' or 'nightmare'"),
        ("simulate dei --sweep difficulty", "--sweep takes NAME=VALUE"),
        ("simulate dei --sweep seats=2 --sweep seats=3", "swept twice"),
        ("simulate dei --sweep difficulty=easy --difficulty hard", "both swept and set"),
        ("simulate dei --sweep seats=2 --set games=3", "unknown setting 'games'"),
        ("simulate biowild --agents random,automa:fauns", "unknown agent 'automa:fauns'"),
        ("simulate biowild --modules weather", "unknown option '--modules'"),
    ],
)
def test_bad_arguments(run_cli, arguments, expected):
    run = run_cli(*arguments.split())
    assert (run.code, run.out) == (2, "")
    assert expected in run.err


def test_an_automa_is_no_holder_of_the_cards_that_it_takes(run_cli):
    run = run_cli("simulate", "dei", "--games", 20, "--agents", "automa:fauns,automa:chrono", "--json")
    result = json.loads(run.out)
    assert all(
        event["count"] for event in result["events"] if (event["player"], event["event"]) == (0, "capture")
    )
    assert not any(item["games"] for item in result["items"] if item["kind"] == "Market card")


def test_the_market_table_says_that_its_rates_are_no_causes(run_cli):
    assert "not what it causes" in run_cli("simulate", "dei", "--games", 20).out


def test_a_map_or_a_difficulty_that_has_no_part_in_the_game_gets_a_note(run_cli, tmp_path):
    regions = '[{name="a", district="a", refuge=true, drone=true}, {name="b", district="b", adjacent="a"}]'
    (tmp_path / "maps.toml").write_text(f'[[map]]\nname = "Canal"\nregions = {regions}\n')
    common = "simulate", "dei", "--games", 2, "--content", tmp_path, "--difficulty", "hard"
    idle = run_cli(*common).err
    assert "'Canal' is not in play" in idle and "No Automa is seated" in idle
    assert "Note" not in run_cli(*common, "--set", "map=Canal", "--agents", "random,automa:fauns").err
