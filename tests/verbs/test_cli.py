import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from biowild_env.settings import Settings
from tests.biowild.content.decks import SAMPLE, edited, save

SOURCES = {"published", "reported", "inferred", "stand-in", "user"}
SIMULATE = ("simulate", "biowild", "--games", 50, "--agents", "random")
ODD_NAMES = ["[bold]Owl[/bold]", "[/nope]", ":smile:", "=1+1", "@SUM(A1)", "{task}", "Орёл"]


@pytest.fixture
def odd_deck(tmp_path):
    return save(tmp_path, edited(*((row, "name", name) for row, name in enumerate(ODD_NAMES, 2))))


def test_simulate_json(run_cli):
    run = run_cli(
        "simulate", "biowild", "--games", 101, "--agents", "random,heuristic", "--seed", 7, "--json"
    )
    result = json.loads(run.out)
    assert (run.code, result["games"], result["seed"], result["stand_ins"]) == (0, 101, 7, True)
    assert result["decisions"] > 101
    assert [player["agent"] for player in result["players"]] == ["random", "heuristic"]
    assert all(player["mean_points"] >= 0 for player in result["players"])
    assert len(result["items"]) == 18
    for item in result["items"]:
        assert (item["kind"], item["source"], item["uses"]) == ("card", "stand-in", 101)
        assert item["name"] and isinstance(item["mean_margin"], float)
    for frame in ("players", "seats", "players_by_seat", "items"):
        for row in result[frame]:
            low, high = row["ci95"]
            assert 0 <= low <= row["win_rate"] <= high <= 1 and row["games"] > 0
    assert "101 of 101 games" in run.err


def test_what_one_game_cannot_tell_is_null_in_json_and_a_dash_in_the_table(run_cli):
    arguments = ("simulate", "biowild", "--games", 1)
    result = json.loads(run_cli(*arguments, "--json").out, parse_constant=pytest.fail)
    assert result["players"][0]["margin_ci95"] == [None, None]
    assert " nan" not in run_cli(*arguments).out


def test_the_table_gives_every_card_a_count_and_an_interval(run_cli):
    result, run = json.loads(run_cli(*SIMULATE, "--json").out), run_cli(*SIMULATE)
    assert run.code == 0 and "Stand-ins in use" in run.out and "of 50 games" not in run.out
    lines = [" ".join(line.split()) for line in run.out.splitlines()]
    for item in result["items"]:
        low, high = item["ci95"]
        rate = f"{item['win_rate']:.2%} {100 * low:.2f}-{high:.2%}"
        assert f"{item['name']} stand-in 50 {rate} {item['mean_margin']:+.2f}" in lines


def test_the_output_is_the_same_on_any_threads(run_cli):
    runs = [run_cli("simulate", "biowild", "--games", 999, "--threads", n, "--json").out for n in (1, 3)]
    assert runs[0] == runs[1] != ""


def test_rules(run_cli):
    run = run_cli("rules", "biowild", "--json")
    entries = json.loads(run.out)
    assert run.code == 0 and all(entry["name"] and entry["source"] in SOURCES for entry in entries)
    assert {entry["kind"] for entry in entries} == {"rule", "ruling", "card"}
    assert "Stand-ins in use" in run_cli("rules", "BioWild").out


def test_export_edit_check_simulate(run_cli, tmp_path):
    exported = json.loads(run_cli("export", "biowild", "--out", "mine", "--set", "hands=2", "--json").out)
    assert [Path(file).name for file in exported["files"]] == ["deck.csv", "settings.toml"]
    rows = list(csv.reader((tmp_path / "mine" / "deck.csv").read_text("utf-8-sig").splitlines()))
    save(tmp_path / "mine", edited((2, "name", "Mine"), rows=rows))

    assert "No faults found in 18 items" in run_cli("check", "biowild", "--content", "mine").out
    result = json.loads(run_cli(*SIMULATE, "--content", "mine", "--json").out)
    assert result["settings"]["hands"] == 2
    assert [item["name"] for item in result["items"] if item["source"] == "user"] == ["Mine"]
    again = run_cli("export", "biowild", "--out", "mine")
    assert again.code == 2 and "deck.csv exists and differs" in again.err


VERBS = [SIMULATE, ("rules", "biowild"), ("check", "biowild"), ("export", "biowild", "--out", "out")]


@pytest.mark.parametrize("verb", VERBS, ids=lambda verb: verb[0])
def test_notes_stay_off_the_json(run_cli, tmp_path, verb):
    run = run_cli(*verb, "--deck", save(tmp_path, edited((2, "domain", "Water"))), "--json")
    assert run.code == 0 and json.loads(run.out)
    assert "Note: The deck has 5 Air" in run.err


@pytest.mark.parametrize("verb", VERBS, ids=lambda verb: verb[0])
def test_a_bad_deck_gives_all_its_faults_and_no_output(run_cli, tmp_path, verb):
    save(tmp_path, edited((2, "domain", "\x1b[2JFire"), (6, "speed_b", "-1")))
    run = run_cli(*verb, "--deck", "deck.csv", "--set", "hands=9", "--json")
    first, second, third = run.err.splitlines()
    assert (run.code, run.out) == (2, "")
    assert first.startswith("Error: deck.csv, row 2, column domain: unknown Domain '\\x1b[2JFire'")
    assert second.startswith("Error: deck.csv, row 6, column speed_b") and "hands" in third
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("simulate biowlid", "Did you mean 'biowild'? Valid: biowild"),
        ("simulate biowild --agents random,huristic", "Did you mean 'heuristic'? Valid: random, heuristic"),
        ("simulate biowild --agents random,random,random", "2 seats here, but 3 agents"),
        ("simulate biowild --set hand=2", f"Valid: {', '.join(Settings.model_fields)}"),
        ("simulate biowild --set hands", "NAME=VALUE"),
        ("simulate biowild --games 0", "games must be a whole number from 1"),
        ("simulate biowild --games many", "--games"),
        ("simulate biowild --seed -1", "seed must be a whole number from 0"),
        (f"simulate biowild --seed {2**64}", "seed must be a whole number from 0"),
        ("simulate biowild --threads 0", "threads must be a whole number from 1"),
        ("check biowild --deck absent.csv", "absent.csv: cannot be read"),
        ("check biowild --deck=", "deck must be a path"),
        ("check biowild --content absent", "absent: cannot be read as a content folder"),
        ("export biowild", "--out"),
        ("simulat biowild", "simulat"),
    ],
)
def test_bad_arguments(run_cli, arguments, expected):
    run = run_cli(*arguments.split())
    assert (run.code, run.out) == (2, "")
    assert expected in run.err


def test_bad_arguments_are_all_reported_at_once(run_cli):
    run = run_cli("simulate", "biowild", "--games", 0, "--agents", "rnadom", "--set", "hands=9")
    assert run.code == 2
    assert [word for word in ("games must", "rnadom", "hands cannot") if word not in run.err] == []


@pytest.mark.parametrize("verb", VERBS[:3], ids=lambda verb: verb[0])
def test_names_are_shown_as_typed(run_cli, odd_deck, verb):
    run = run_cli(*verb, "--deck", odd_deck)
    assert run.code == 0 and [name for name in ODD_NAMES if name not in run.out] == []


def test_out_saves_the_json_and_tables_without_formulas(run_cli, odd_deck, tmp_path):
    run = run_cli(*SIMULATE, "--deck", odd_deck, "--out", "run", "--json")
    result = json.loads(run.out)
    assert json.loads((tmp_path / "run" / "summary.json").read_text("utf-8")) == result
    assert [item["name"] for item in result["items"]][: len(ODD_NAMES)] == ODD_NAMES
    rows = list(csv.DictReader((tmp_path / "run" / "items.csv").read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows[3:7]] == ["'=1+1", "'@SUM(A1)", "{task}", "Орёл"]
    assert [float(row["mean_margin"]) for row in rows] == [item["mean_margin"] for item in result["items"]]


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=Path(__file__).parents[2])


def test_help_imports_nothing_heavy():
    run = python("-X", "importtime", "-m", "wildlab", "--help")
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0 and all(verb[0] in run.stdout for verb in VERBS)
    assert "typer" in imported and not imported & {"numba", "pandas", "scipy"}


def test_a_terminal_that_cannot_show_a_name_gets_it_escaped(odd_deck, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    run = python("-m", "wildlab", "check", "biowild", "--deck", odd_deck)
    assert run.returncode == 0 and "\\u041e" in run.stdout


def test_with_the_users_own_cards_the_stand_in_rulings_are_still_declared(run_cli):
    result = json.loads(run_cli(*SIMULATE, "--deck", SAMPLE, "--set", "domain_speed=2", "--json").out)
    assert result["stand_ins"] is True
    assert result["notice"].startswith("Stand-ins in use: 6 rulings.")


def test_a_game_with_no_stand_ins_says_so(run_cli, monkeypatch):
    monkeypatch.setattr("biowild_env.rules.rulings._STAND_IN", {})
    result = json.loads(run_cli(*SIMULATE, "--deck", SAMPLE, "--json").out)
    assert (result["stand_ins"], result["notice"]) == (False, "")
