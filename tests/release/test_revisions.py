"""Games that were stored under revision 1 of the rules."""

import gzip
import json
import shutil

import pytest

import wildlab
from game_core.errors import InputError
from tests.release import record
from tests.release.test_results import RELEASE

STORED = RELEASE / "stored"


def opened(name, folder):
    file = folder / f"{name}.json"
    file.write_bytes(gzip.decompress((STORED / f"{name}.json.gz").read_bytes()))
    return wildlab.replay(file), json.loads(file.read_text())


@pytest.mark.parametrize("name", ["fauns", "base"])
def test_a_game_that_no_correction_touches_replays_under_the_settings_of_its_day(name, tmp_path):
    found, stored = opened(name, tmp_path)
    assert (found.diverges, found.notes, found.result) == (None, [], stored["result"])
    again = wildlab.replay(found.save(tmp_path / "again.json"))
    assert again.diverges is None and again.steps == found.steps
    for number in range(8):
        assert not any("not the game" in note for note in wildlab.replay(STORED / name, number).notes)


@pytest.mark.parametrize("name", ["pack", "party"])
def test_a_game_that_a_correction_changes_keeps_its_story_and_says_where_it_parts(name, tmp_path):
    found, stored = opened(name, tmp_path)
    assert found.diverges is not None and "played under revision 1" in found.notes[0]
    assert (found.result, len(found.steps)) == (stored["result"], len(stored["steps"]))
    assert "From here on, today's rules play otherwise" in found.text()
    assert wildlab.replay(found.save(tmp_path / "again.json")).notes == found.notes


@pytest.mark.parametrize("name", ["pack", "party"])
def test_a_runs_game_is_never_shown_as_the_stored_one_unless_it_ends_alike(name):
    run, changed = wildlab.open_run(STORED / name), 0
    assert run.summary["games"] == 8
    for number in range(8):
        found, (row,) = wildlab.replay(STORED / name, number), run.game(number)
        assert "under revision 1 of the rules" in found.notes[0]
        if "not the game" in found.notes[0]:
            changed += 1
            assert f"ended on {row['points_0']}, {row['points_1']}" in found.result
        else:
            assert len(found.steps) - 1 == row["decisions"]
    assert changed


@pytest.mark.filterwarnings("ignore:.*holds this run")
@pytest.mark.parametrize("name", record.STORED)
def test_only_a_run_whose_rules_stand_is_taken_up_again(name, tmp_path):
    (game, options), folder = record.STORED[name], shutil.copytree(STORED / name, tmp_path / name)
    if name == "base":
        result = wildlab.simulate(game, games=8, out=folder, **options)
        assert result.to_dict()["scores"] == wildlab.open_run(STORED / name).summary["scores"]
    else:
        with pytest.raises(InputError, match="whose rules"):
            wildlab.simulate(game, games=8, out=folder, **options)
