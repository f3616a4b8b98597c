"""Runs on disk: their rows, and resuming them after anything."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from game_core import InputError
from tests.beginners import balance, compare, tune
from wildlab import open_run, simulate, sweep
from wildlab.runner import games
from wildlab.storage.folder import claimed

ROOT = Path(__file__).parents[2]
SMALL = {"games": 9000, "agents": "heuristic,random", "deck": "six"}
pytestmark = pytest.mark.filterwarnings("ignore:.*holds this run")


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(games, "_CHUNK_GAMES", 4096)


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()
    }


def test_pandas_and_duckdb_read_the_rows_and_find_the_result(tmp_path):
    result = simulate("biowild", out=tmp_path, **SMALL)
    assert result.to_dict() == simulate("biowild", **SMALL).to_dict() == open_run(tmp_path).summary
    rows = pd.read_parquet(tmp_path / "games")
    assert rows["game"].tolist() == list(range(9000)) and rows["decisions"].sum() == result.decisions
    assert [rows["share_0"].mean(), rows["share_1"].mean()] == pytest.approx(
        result.players["win_rate"].tolist()
    )
    assert rows["points_1"].mean() == pytest.approx(result.players["mean_points"][1])
    rate = "avg(if(list_contains(items_0, 'Dusk Owl'), share_0, share_1))"
    ((found,),) = duckdb.sql(f"select {rate} from '{tmp_path}/games/*.parquet'").fetchall()
    expected = result.items.set_index("name")["win_rate"]
    assert found == pytest.approx(expected["Dusk Owl"])
    assert open_run(tmp_path).items().set_index("name")["win_rate"].to_dict() == pytest.approx(
        expected.to_dict()
    )
    assert open_run(tmp_path).items("game < 100")["games"].tolist() == [100] * 6


def test_the_rows_of_a_sweep_and_a_comparison_are_labelled(tmp_path):
    sweep("dei", {"seats": [2, 3]}, games=5, agents="random", out=tmp_path / "sweep")
    rows = pd.read_parquet(tmp_path / "sweep" / "games")
    assert rows.groupby("seats")["share_2"].count().to_dict() == {"2": 0, "3": 5}
    assert set(open_run(tmp_path / "sweep").items()["seats"]) == {"2", "3"}
    compare("biowild", {"hands": 2}, games=5, out=tmp_path / "compare")
    rows = pd.concat(open_run(tmp_path / "compare").rows())
    assert rows.groupby("version")["items_0"].first().map(len).to_dict() == {"after": 18, "before": 9}
    assert open_run(tmp_path / "compare").items().groupby("version").size().tolist() == [18, 18]


def test_another_function_of_the_same_name_is_another_agent(tmp_path):
    simulate("biowild", games=2, agents=lambda turn: turn.masks.argmax(axis=1), out=tmp_path)
    with pytest.raises(InputError, match="its agent code differs"):
        simulate("biowild", games=2, agents=lambda turn: turn.masks.cumsum(1).argmax(axis=1), out=tmp_path)


@pytest.mark.parametrize("damage", ["cut", "flip", "remove", "swap"])
@pytest.mark.parametrize("part", ["games", "chunks"])
def test_a_damaged_chunk_is_noticed_and_played_again(tmp_path, part, damage):
    simulate("biowild", out=tmp_path, **SMALL)
    whole, (first, file, _) = contents(tmp_path), sorted((tmp_path / part).iterdir())
    data = file.read_bytes()
    flipped = data[:200] + bytes([data[200] ^ 1]) + data[201:]
    file.write_bytes({"cut": data[:-9], "flip": flipped, "remove": b"", "swap": first.read_bytes()}[damage])
    if damage == "remove":
        file.unlink()
    with pytest.raises(InputError, match="games-00000001 is damaged"):
        open_run(tmp_path).items()
    with pytest.warns(UserWarning, match="games-00000001 is damaged"):
        simulate("biowild", out=tmp_path, **SMALL)
    assert contents(tmp_path) == whole


def test_a_finished_run_is_not_played_again(tmp_path, monkeypatch):
    first, spans, play = simulate("biowild", out=tmp_path, **SMALL), [], games.SimulationJob.play
    monkeypatch.setattr(
        games.SimulationJob, "play", lambda job, *span: spans.append(span[1]) or play(job, *span)
    )
    assert simulate("biowild", out=tmp_path, **SMALL).to_dict() == first.to_dict() and max(spans) <= 16


COMMANDS = {
    "simulate": lambda out: simulate("biowild", out=out, **SMALL),
    "precision": lambda out: simulate("biowild", precision=0.009, agents="random", out=out),
    "policy": lambda out: simulate("biowild", games=300, agents="ppo,mcts:2", deck="four", out=out),
    "compare": lambda out: compare("biowild", {"hands": 2}, out=out, **SMALL),
    "balance": lambda out: balance("biowild", deck="four", games=500, skip="stronger,rulings", out=out),
    "tune": lambda out: tune("biowild", deck="six", games=200, budget=5000, second="random", out=out),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("verb", COMMANDS)
def test_after_a_full_disk_the_same_command_gives_the_uninterrupted_files(verb, tmp_path, monkeypatch):
    writes = []
    monkeypatch.setattr(os, "fsync", writes.append)
    COMMANDS[verb](tmp_path / "whole")
    room = iter(range(7))

    def fill(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill)
    with pytest.raises(InputError, match=r"No space left on device.*the same command resumes"):
        COMMANDS[verb](tmp_path / "broken")
    monkeypatch.setattr(os, "fsync", writes.append)
    COMMANDS[verb](tmp_path / "broken")
    assert contents(tmp_path / "broken") == contents(tmp_path / "whole")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_after_a_signal_the_same_command_gives_the_uninterrupted_files(how, tmp_path):
    def start(folder, threads):
        flags = ["--games", "700000", "--agents", "random", "--threads", threads, "--out", tmp_path / folder]
        command = [sys.executable, "-m", "wildlab", "simulate", "biowild", *flags]
        return subprocess.Popen(
            command,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            cwd=ROOT,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )

    process = start("cut", "1")
    while process.poll() is None and not list((tmp_path / "cut" / "chunks").glob("games*")):
        time.sleep(0.01)
    process.send_signal(how)
    assert "Traceback" not in process.communicate()[1] and process.returncode in (130, -signal.SIGKILL)
    assert not open_run(tmp_path / "cut").manifest["finished"] and len(
        pd.read_parquet(tmp_path / "cut" / "games")
    )
    for process in [start("cut", "2"), start("whole", "1")]:
        process.communicate()
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (["simulate", "biowild", "--games", 10, "--seed", 1], "seed is '0' there and '1' here"),
        (["simulate", "biowild", "--games", 11], "games is '10' there"),
        (["simulate", "biowild", "--games", 10, "--deck", "six"], "its content differs"),
        (["simulate", "biowild", "--games", 10, "--agents", "random"], "agents is"),
        (["balance", "biowild", "--games", 10], "verb is 'simulate' there"),
    ],
)
def test_another_command_is_refused_and_changes_nothing(run_cli, tmp_path, other, cause):
    assert run_cli("simulate", "biowild", "--games", 10, "--out", "run").code == 0
    before, run = contents(tmp_path), run_cli(*other, "--out", "run")
    assert (run.code, contents(tmp_path)) == (2, before) and cause in run.err


def test_a_second_writer_and_a_folder_of_other_files_are_refused(tmp_path):
    with claimed(tmp_path, "manifest.json"), pytest.raises(InputError, match="another process is writing"):
        simulate("biowild", games=1, out=tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="already holds other files"):
        simulate("biowild", games=1, out=tmp_path)


def test_a_result_that_the_user_has_edited_is_kept(tmp_path):
    simulate("biowild", games=10, out=tmp_path)
    (tmp_path / "items.csv").write_text("mine")
    with pytest.warns(UserWarning, match="is kept as items.csv.1"):
        simulate("biowild", games=10, out=tmp_path)
    assert (tmp_path / "items.csv.1").read_text() == "mine"


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "a newer one may read it"), ({"play_digest": ""}, "play these games")],
)
def test_a_run_of_other_code_is_not_continued(tmp_path, change, message):
    simulate("biowild", games=10, out=tmp_path)
    (tmp_path / "manifest.json").write_text(json.dumps(open_run(tmp_path).manifest | change))
    with pytest.raises(InputError, match=message):
        simulate("biowild", games=10, out=tmp_path)


def test_a_run_in_format_1_opens_whole_and_resumes(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "fixtures" / "run-v1", tmp_path / "run")
    stored = open_run(folder)
    rates = {item["name"]: item["win_rate"] for item in stored.summary["items"]}
    assert stored.items().set_index("name")["win_rate"].to_dict() == pytest.approx(rates)
    again = simulate(
        "biowild", games=40, deck=folder / "content" / "deck.csv", agents="heuristic,random", out=folder
    )
    assert again.items.set_index("name")["win_rate"].to_dict() == rates


def test_precision_stops_at_the_same_game_however_it_is_played(tmp_path):
    options = {"precision": 0.005, "agents": "random"}
    results = [simulate("biowild", threads=n, out=out, **options) for n, out in ((1, None), (3, tmp_path))]
    assert results[0].to_dict() == results[1].to_dict()
    assert 0.0047 < (results[0].items["ci_high"] - results[0].items["win_rate"]).max() <= 0.005


def test_a_query_sees_the_callers_variables(tmp_path):
    simulate("biowild", games=200, out=tmp_path)
    run, longest = open_run(tmp_path), 70
    assert run.items(where="decisions > @longest").equals(run.items(where=f"decisions > {longest}"))


def test_a_file_system_without_flock_holds_a_run_for_one_process(tmp_path, monkeypatch):
    def unsupported(*args):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr("fcntl.flock", unsupported)
    with warnings.catch_warnings(action="ignore"):
        assert simulate("biowild", games=20, out=tmp_path).games == 20
        with claimed(tmp_path, "manifest.json"), pytest.raises(InputError, match="another process"):
            simulate("biowild", games=20, out=tmp_path)
