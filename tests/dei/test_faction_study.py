import pandas as pd
import pytest
from matplotlib.image import imread

from experiments import faction_study
from wildlab import simulate


@pytest.fixture(scope="module")
def frame():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(faction_study, "MODULES", ("none", "all"))
        return faction_study.study(games=10, seed=3)


def test_every_faction_meets_every_other_and_each_automa_that_it_can_face(frame):
    rivals = frame.query("modules == 'none'").groupby("faction")["rival"].agg(set)
    everyone = {*rivals.index, "random", "automa:fauns", "automa:chrono"}
    assert len(rivals) == 8
    for faction, met in rivals.items():
        assert everyone - met == {faction} | ({"automa:fauns"} if faction == "Fauns" else set())


@pytest.mark.parametrize(
    ("faction", "rival", "modules", "options", "player"),
    [
        ("Wild", "Psionics", "none", {"factions": "Psionics,Wild"}, 1),
        ("Fauns", "random", "all", {"factions": "Fauns,random"}, 0),
        (
            "Purebred",
            "automa:chrono",
            "all",
            {"factions": "Purebred", "agents": "heuristic,automa:chrono"},
            0,
        ),
    ],
)
def test_a_cell_is_its_factions_row_of_that_simulation(frame, faction, rival, modules, options, player):
    cell = frame.set_index(["faction", "rival", "modules"]).loc[faction, rival, modules]
    alone = simulate("dei", games=10, seed=3, modules=modules, **options).players.iloc[player]
    assert (cell.win_rate, cell.mean_points) == (alone.win_rate, alone.mean_points)


def test_the_table_and_three_labelled_pictures_are_written(frame, tmp_path):
    table, *pictures = faction_study.save(frame, tmp_path)
    assert len(pd.read_csv(table)) == len(frame)
    assert [imread(picture).shape[1] > 300 for picture in pictures] == [True] * 3
    assert all("Stand-in" in figure.get_supxlabel() for figure in faction_study.heat_maps(frame))
