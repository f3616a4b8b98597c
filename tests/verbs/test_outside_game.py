"""Shared code follows what a game declares, and not the names that the shipped games happen to use."""

import dataclasses
import json
from pathlib import Path

import pytest

from game_core.game import FileOption
from tests.core.toy_games import DARE, DareSetup
from wildlab import InputError, compare, tournament


class TableSetup(DareSetup):
    """Dare, with its seats in a file. `factions` and `deck` mean nothing here."""

    def __init__(self, table=None, factions="ours", deck="plain", sided=False):
        super().__init__(int(Path(table).read_text()) if table else 2)
        self.settings |= {"factions": factions, "deck": deck}
        self.asymmetric = sided

    @property
    def game(self):
        return TABLE


TABLE = dataclasses.replace(
    DARE, name="table", setup=TableSetup, variants=(), file_option=FileOption("table", "How many sit down.")
)


def test_its_file_option_is_a_flag(run_cli):
    Path("three.txt").write_text("3")
    printed = run_cli("simulate", "table", "--table", "three.txt", "--games", 3, "--json").out
    assert len(json.loads(printed)["players"]) == 3


def test_a_version_that_is_a_file_goes_to_the_file_option_or_is_refused(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing\.txt"):  # From the setup's reading of `table`.
        compare(TABLE, tmp_path / "missing.txt", games=2)
    with pytest.raises(InputError, match="a version of Dare is a folder of content files"):
        compare(DARE, tmp_path / "missing.txt", games=2)


@pytest.mark.parametrize(("sided", "games"), [(False, 2), (True, 4)])
def test_a_tournament_swaps_the_players_only_where_the_setup_is_asymmetric(sided, games):
    """The fewest games are one deal from both seats, and then again with the players swapped."""
    result = tournament(TABLE.setup(sided=sided), agents="random,heuristic", games=1)
    assert set(result.pairs["games"]) == {games}
