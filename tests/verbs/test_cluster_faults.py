"""Users' agents on Dask, and clusters that are slow, stuck or unlike the client. None may hang or mislead."""

import asyncio
import ctypes
import importlib
import os
import signal
import socket
import sys
import threading
import time
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import dask
import pytest
from distributed import LocalCluster

from game_core import InputError
from tests.verbs.clusters import Cluster, wait_for
from tests.verbs.test_runs import contents
from wildlab import Search, simulate
from wildlab.agents import sources
from wildlab.runner import cluster as running
from wildlab.runner import roster

SMALL = {"deck": "six", "games": 200}
BOT = """
import numpy as np
from remote_helper import POWER

class Bot:
    def act(self, turn):
        return (turn.masks * np.arange(1, turn.masks.shape[1] + 1) ** POWER).argmax(axis=1)
"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One worker of four threads, which outlives the runs of several tests."""
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as made:
        made.worker(4, PYTHONDONTWRITEBYTECODE="")
        yield made


@pytest.fixture
def cluster(tmp_path):
    with closing(Cluster(tmp_path)) as made:
        yield made


@pytest.fixture
def working_in(monkeypatch):
    def enter(folder):
        monkeypatch.chdir(folder)
        monkeypatch.syspath_prepend(folder)

    yield enter
    sources.forget(["remote_bot", "remote_helper"])


def points(**options):
    return simulate("biowild", **SMALL, **options).players["mean_points"].tolist()


@pytest.mark.parametrize("named", [True, False], ids=["by name", "as an object"])
def test_a_worker_plays_an_agents_code_as_it_is_now(shared, working_in, named):
    working_in(shared.folder)
    Path("remote_bot.py").write_text(BOT)
    results = []
    for power in ("+1.0", "-1.0"):
        Path("remote_helper.py").write_text(f"POWER = {power}\n")
        sources.forget(["remote_bot", "remote_helper"])
        agents = ["remote_bot:Bot" if named else importlib.import_module("remote_bot").Bot(), "random"]
        results.append(points(agents=agents, scheduler=shared.address))
        assert results[-1] == points(agents=agents)
    assert results[0] != results[1]


def test_a_worker_that_lacks_a_module_or_has_another_copy_is_refused(shared, working_in, tmp_path):
    working_in(tmp_path)
    Path("remote_bot.py").write_text(BOT)
    Path("remote_helper.py").write_text("POWER = 2.0\n")
    agents = [importlib.import_module("remote_bot").Bot(), "random"]
    (shared.folder / "remote_bot.py").unlink(missing_ok=True)
    with pytest.raises(
        InputError, match=r"on a worker, an agent needs the module 'remote_bot'.*Folders searched"
    ):
        points(agents=agents, scheduler=shared.address)
    lazy = BOT.replace("from remote_helper import POWER", "").replace(
        "return", "from remote_helper import POWER; return"
    )
    for folder in (tmp_path, shared.folder):
        (folder / "remote_bot.py").write_text(lazy)
    sources.forget(["remote_bot", "remote_helper"])
    agents = ["remote_bot:Bot", "random"]
    (shared.folder / "remote_helper.py").write_text("POWER = 3.0\n")
    with pytest.raises(InputError, match="the module remote_helper has other code on a worker"):
        points(agents=agents, scheduler=shared.address)


@pytest.mark.parametrize("kind", [TimeoutError, FileNotFoundError, CancelledError])
def test_an_agents_own_error_is_raised_as_it_is(shared, kind):
    def act(turn):
        raise kind("the agent's own")

    with pytest.raises(kind, match=r"(?s)the agent's own.*on a Dask worker"):
        points(agents=[act, "random"], scheduler=shared.address)


def test_a_search_has_the_workers_threads_and_not_the_clients(shared, monkeypatch):
    monkeypatch.setenv("WILDLAB_TRUST_AGENTS", "1")

    class Counting(Search):
        def act(self, turn):
            assert self.threads == 4
            return super().act(turn)

    assert points(agents=[Counting(2, threads=1), "random"], scheduler=shared.address) == points(
        agents="mcts:2,random"
    )


@pytest.mark.usefixtures("interruptible")
def test_the_pieces_of_an_interrupted_run_stop_and_free_the_worker(shared, tmp_path):
    moves = str(tmp_path / "moves")

    def slow(turn):
        with open(moves, "a") as file:
            file.write("x")
        time.sleep(1)
        return turn.masks.argmax(axis=1)

    def interrupt():
        wait_for(lambda: os.path.exists(moves))
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        simulate("biowild", games=50_000, agents=[slow, "random"], scheduler=shared.address)
    assert points(scheduler=shared.address) == points()
    time.sleep(1.5)
    made = os.path.getsize(moves)
    time.sleep(1.5)
    assert os.path.getsize(moves) == made < 20  # Of about 45 in one piece.


@contextmanager
def slow_link(address, bytes_a_second):
    """Yields the address of a proxy on loopback."""

    def relay(source, target):
        with source, suppress(OSError):
            while data := source.recv(16384):
                time.sleep(len(data) / bytes_a_second)
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)

    def serve():
        with suppress(OSError):
            while True:
                ends = (
                    server.accept()[0],
                    socket.create_connection(("127.0.0.1", int(address.split(":")[-1]))),
                )
                for way in (ends, ends[::-1]):
                    threading.Thread(target=relay, args=way, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        yield f"tcp://127.0.0.1:{server.getsockname()[1]}"


def test_a_result_that_is_slow_to_download_arrives(shared, tmp_path, monkeypatch, caplog):
    notice, download = "for the download of their results", running._download

    async def until_noticed(played):
        """Notices come at doubling intervals, so a download of any fixed length can fall between two."""
        result = await download(played)
        await asyncio.to_thread(wait_for, lambda: notice in caplog.text)
        return result

    monkeypatch.setattr(running, "_download", until_noticed)
    monkeypatch.setattr(running, "_POLL_SECONDS", 0.05)
    monkeypatch.setattr(running, "_NOTICE_SECONDS", 0.2)
    simulate("biowild", games=500, out=tmp_path / "here")
    with slow_link(shared.address, 100_000) as address:
        simulate("biowild", games=500, out=tmp_path / "there", scheduler=address)
    assert contents(tmp_path / "there") == contents(tmp_path / "here")
    assert notice in caplog.text


@pytest.mark.parametrize("midway", [False, True], ids=["from the start", "midway"])
def test_a_stopped_worker_is_left_out(shared, tmp_path, monkeypatch, caplog, midway):
    monkeypatch.setattr(roster, "SILENT_SECONDS", 2)
    victim, options = shared.worker(), {"games": 600_000 if midway else 2000, "agents": "random"}

    def stop():
        wait_for(lambda: not midway or list(tmp_path.glob("chunks/*")))
        victim.send_signal(signal.SIGSTOP)

    stopper = threading.Thread(target=stop)
    stopper.start()
    if not midway:
        stopper.join()
    try:
        there = simulate("biowild", scheduler=shared.address, out=tmp_path, **options)
    finally:
        stopper.join()
        victim.kill()
    assert there.to_dict() == simulate("biowild", **options).to_dict() and "has not answered" in caplog.text


def test_a_worker_that_is_paused_for_its_memory_is_named_as_the_cause(cluster, monkeypatch):
    monkeypatch.setattr(running, "_PAUSED_SECONDS", 1)
    cluster.worker(1, "--memory-limit", "150MB")
    with pytest.raises(InputError, match=r"no worker.* is paused, as it is near its memory limit"):
        simulate("biowild", games=10**7, scheduler=cluster.address, worker_wait=2)


def test_another_python_is_refused_before_any_code_is_sent(cluster, tmp_path):
    """The worker only says that it is another. Dask logs each function that it is made to run."""
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "older.py").write_text(
        "import distributed.versions as v\n"
        "v.get_system_info = lambda real=v.get_system_info: real() | {'python': '3.2.1.final.0'}\n"
    )
    worker = cluster.worker(1, "--preload", tmp_path / "site" / "older.py")
    with pytest.raises(InputError, match=rf"runs Python 3.2, and this is Python 3.{sys.version_info[1]}"):
        points(scheduler=cluster.address)
    assert "Run out-of-band function" not in worker.log.read_text()


def test_a_scheduler_without_this_wildlab_is_refused(tmp_path):
    other = tmp_path / "other" / "wildlab"
    other.mkdir(parents=True)
    (other / "__init__.py").touch()
    with (
        closing(Cluster(tmp_path, PYTHONPATH=str(other.parent))) as made,
        pytest.raises(InputError, match=r"the scheduler \S+ has Wildlab .* Install the same one there"),
    ):
        points(scheduler=made.address)


def test_an_adaptive_cluster_is_made_to_grow(tmp_path):
    where = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with LocalCluster(n_workers=0, threads_per_worker=1, **where) as local:
        with pytest.raises(InputError, match=r"has no worker.*--worker-wait"):
            points(scheduler=local.scheduler_address, worker_wait=1)
        local.adapt(maximum=1, interval="100ms", wait_count=600)
        assert points(scheduler=local, worker_wait=100) == points()


def test_a_plain_address_is_refused_where_dask_requires_encryption(shared, run_cli):
    with dask.config.set({"distributed.comm.require-encryption": True}):
        run = run_cli("simulate", "biowild", "--scheduler", shared.address, "--worker-wait", 5)
    assert run.code == 2 and "tls://" in run.err


@pytest.mark.long
def test_an_agent_that_holds_the_gil_is_not_moved_between_workers_for_ever(cluster, monkeypatch, caplog):
    def act(turn):
        if turn.new_game.all():
            ctypes.PyDLL(None).sleep(3)
        return turn.masks.argmax(axis=1)

    monkeypatch.setattr(roster, "SILENT_SECONDS", 1.5)
    cluster.worker(), cluster.worker()
    agents = [act, act]
    there = simulate("biowild", games=1, agents=agents, scheduler=cluster.address)
    assert there.games == 1 and "has not answered" in caplog.text


def test_weights_that_were_loaded_into_a_module_here_are_not_silently_left_behind(shared, working_in):
    working_in(shared.folder)
    Path("remote_bot.py").write_text(BOT + "\nimport os\nPROCESS = os.getpid()\nBot.process = PROCESS\n")
    Path("remote_helper.py").write_text("POWER = 1.0\n")
    bot = importlib.import_module("remote_bot")
    assert points(agents=[bot.Bot(), "random"], scheduler=shared.address) == points(
        agents=[bot.Bot(), "random"]
    )
    bot.POWER = -1.0
    with pytest.raises(InputError, match="Bot plays otherwise on a worker than here"):
        points(agents=[bot.Bot(), "random"], scheduler=shared.address)
