"""What a release played is played alike today, and what it stored goes on from where it stopped."""

import gzip
import json
import pickle
import shutil
import warnings
from pathlib import Path

import pytest

import wildlab
from tests.release import record

RELEASE = Path(__file__).parents[1] / "fixtures" / "release-7619c7f"
FACTS = json.loads((RELEASE / "facts.json").read_text())


@pytest.mark.parametrize(
    ("game", "agents"), [(game, agents) for game, tables in FACTS["simulations"].items() for agents in tables]
)
def test_a_seed_gives_the_released_result(game, agents):
    assert record.simulated(game, agents) == FACTS["simulations"][game][agents]


@pytest.mark.parametrize("name", FACTS["pickles"])
def test_a_released_pickle_plays_on_as_it_did(name):
    held = pickle.loads(gzip.decompress((RELEASE / f"{name}.pickle.gz").read_bytes()))
    assert record.gone_on(held) == FACTS["pickles"][name]


def test_the_positions_that_open_spiel_serialised_play_on_as_they_did():
    pyspiel = pytest.importorskip("pyspiel")
    record.open_spiel_games()
    files = json.loads(gzip.decompress((RELEASE / "open_spiel.json.gz").read_bytes()))
    for name, sequel in FACTS["open_spiel"].items():
        _, state = pyspiel.deserialize_game_and_state(files[name])
        assert str(state) and record.spiel_played_on(state, 40) == sequel, name


@pytest.mark.parametrize("name", FACTS["runs"])
def test_an_unfinished_run_of_the_release_resumes_with_search(name, tmp_path):
    folder = shutil.copytree(RELEASE / name, tmp_path / name)
    kept = folder / "chunks" / "games-00000000.json.gz"
    before = kept.stat().st_ino
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        summary = wildlab.simulate("biowild", out=folder, **record.UNFINISHED[name]).to_dict()
    assert {key: summary[key] for key in FACTS["runs"][name]} == FACTS["runs"][name]
    assert kept.stat().st_ino == before and not any("played again" in str(note.message) for note in notes)
    assert not wildlab.replay(folder, 3).notes
