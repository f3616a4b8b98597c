import sys

import pandas as pd
import pytest
from matplotlib.image import imread

from experiments import automa_study
from wildlab import simulate


@pytest.fixture(scope="module")
def frame():
    return automa_study.study(games=20, seed=3)


def test_each_cell_is_the_automas_row_of_that_simulation(frame):
    assert len(frame.drop_duplicates(["agent", "modules", "factions", "difficulty"])) == 2 * 2 * 4 * 3
    cell = frame.iloc[-1]
    settings = {name: cell[name] for name in ("modules", "factions", "difficulty")}
    alone = simulate("dei", games=20, seed=3, agents=f"heuristic,{cell.agent}", **settings).players.iloc[1]
    assert (cell.win_rate, cell.mean_points) == (alone.win_rate, alone.mean_points)


def test_the_heat_map_puts_each_rate_in_its_cell_and_says_that_the_decks_are_stand_ins(frame):
    figure = automa_study.heat_map(frame)
    panel = next(axes for axes in figure.axes if axes.get_title() == "automa:chrono, with Weather")
    cells = frame[(frame.agent == "automa:chrono") & (frame.modules == "weather")]
    factions = [label.get_text() for label in figure.axes[0].get_yticklabels()]  # The panels share them.
    levels = [label.get_text() for label in panel.get_xticklabels()]
    for cell in cells.itertuples():
        shown = panel.images[0].get_array()[factions.index(cell.factions), levels.index(cell.difficulty)]
        assert shown == pytest.approx(100 * cell.win_rate)
    assert "Stand-in" in figure.get_supxlabel()


def test_one_command_writes_the_table_and_the_picture(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["study", "--games", "2", "--out", str(tmp_path)])
    automa_study.main()
    assert "not the published game" in " ".join(capsys.readouterr().out.split())
    assert set(pd.read_csv(tmp_path / "automas.csv").agent) == {"automa:fauns", "automa:chrono"}
    assert imread(tmp_path / "automas.png").shape[1] > 500


def test_a_used_folder_is_refused_before_any_game(tmp_path, monkeypatch, capsys):
    (tmp_path / "automas.csv").write_text("mine")
    monkeypatch.setattr(sys, "argv", ["study", "--games", "2", "--out", str(tmp_path)])
    with pytest.raises(SystemExit, match="2"):
        automa_study.main()
    assert capsys.readouterr().err.startswith("Error:") and (tmp_path / "automas.csv").read_text() == "mine"
