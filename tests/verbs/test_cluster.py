"""Runs on Dask give the local result, on workers that have the same code."""

import shutil
import socket
import threading
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

import wildlab
from game_core import InputError
from tests.beginners import balance
from tests.verbs.clusters import Cluster, wait_for
from tests.verbs.test_runs import contents
from wildlab import simulate


@pytest.fixture
def cluster(tmp_path):
    with closing(Cluster(tmp_path)) as made:
        yield made


def test_with_a_worker_killed_midway_the_result_is_the_local_one(cluster, tmp_path):
    options, (victim, _) = {"games": 1_500_000, "agents": "random"}, (cluster.worker(), cluster.worker())
    simulate("biowild", out=tmp_path / "here", **options)
    chunks_at_kill = []

    def kill():
        chunks_at_kill.append(len(wait_for(lambda: list((tmp_path / "there" / "chunks").glob("games*")))))
        victim.kill()

    killer = threading.Thread(target=kill)
    killer.start()
    simulate("biowild", out=tmp_path / "there", scheduler=cluster.address, **options)
    killer.join()
    assert chunks_at_kill[0] < 15 and contents(tmp_path / "there") == contents(tmp_path / "here")

    options = {"deck": "six", "games": 600, "stronger": "ppo"}
    assert (
        balance("biowild", scheduler=cluster.address, **options).to_dict()
        == balance("biowild", **options).to_dict()
    )


def test_workers_get_what_the_experts_learnt_and_play_the_same_games(cluster):
    worker = cluster.worker()
    options = {"deck": "six", "games": 600, "agents": "expert:0.01", "skip": "rulings"}
    there = balance("biowild", scheduler=cluster.address, **options)
    assert there.to_dict() == balance("biowild", **options).to_dict()
    assert "learns" not in worker.log.read_text()


def test_a_worker_compiles_once_for_all_its_threads_and_runs(cluster, tmp_path):
    worker = cluster.worker(threads=2, WILDLAB_CACHE=str(tmp_path / "cache"))
    for deck in ("four", "six"):
        simulate("biowild", games=5000, deck=deck, scheduler=cluster.address)
    assert worker.log.read_text().count("Compiling BioWild for simulation") == 1


def test_a_worker_with_another_version_is_refused(cluster, tmp_path):
    other = tmp_path / "other" / "wildlab-9.0.dist-info"
    other.mkdir(parents=True)
    (other / "METADATA").write_text("Metadata-Version: 2.1\nName: wildlab\nVersion: 9.0\n")
    cluster.worker(PYTHONPATH=str(other.parent))
    with pytest.raises(InputError, match=f"has Wildlab 9.0 .* this is Wildlab {version('wildlab')}"):
        simulate("biowild", games=10, scheduler=cluster.address, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_worker_with_other_code_in_the_toolkit_is_refused(cluster, tmp_path):
    edited = shutil.copytree(Path(wildlab.__file__).parent, tmp_path / "other" / "wildlab")
    with (edited / "agents" / "search" / "__init__.py").open("a") as file:
        file.write("EDITED = True\n")
    cluster.worker(PYTHONPATH=str(edited.parent))
    with pytest.raises(InputError, match=r"has Wildlab \S+ \(code .* Install the same one there"):
        simulate("biowild", games=10, scheduler=cluster.address)


def test_a_scheduler_that_dies_ends_the_run_with_an_error(cluster, tmp_path):
    cluster.worker()

    def kill():
        wait_for(lambda: list((tmp_path / "run" / "chunks").glob("games*")))
        cluster.scheduler.kill()

    threading.Thread(target=kill).start()
    with pytest.raises(InputError, match=r"was lost.*the same command resumes"):
        simulate("biowild", games=10**8, agents="random", scheduler=cluster.address, out=tmp_path / "run")


@pytest.mark.parametrize("listening", [False, True], ids=["closed", "silent"])
def test_a_scheduler_that_does_not_answer_is_an_error(run_cli, listening):
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        if listening:
            own.listen()
        run = run_cli("simulate", "biowild", "--scheduler", f"tcp://127.0.0.1:{own.getsockname()[1]}")
    assert run.code == 2 and "does not answer" in run.err and "Traceback" not in run.err
