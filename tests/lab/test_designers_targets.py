"""`tune`, `compare` and `sweep` with a designer's own sheet: groups, bands, new cards and curves."""

import pandas as pd
import pytest

import wildlab
from tests.beginners import compare, tune
from tests.designing import sheets
from tests.lab.decks import row, shipped
from wildlab import InputError
from wildlab.lab.goals import levers_for

LEVEL = wildlab.load_game("biowild").setup(deck="tuned")  # For the heuristic.
QUICK = {"second": "random", "games": 200, "budget": 500}


@pytest.fixture
def deck(tmp_path):
    sheets.book().save(tmp_path / "cards.xlsx")
    return wildlab.load_game("biowild").setup(deck=tmp_path / "cards.xlsx")


@pytest.mark.parametrize("name", ["rare", "Rares", "rarity:rare", "Rarity=RARE", "earth"])
def test_a_group_of_the_sheets_own_can_be_locked(deck, name):
    assert {lever.item for lever in levers_for(deck, name, None)} == {
        "Kelp Heron",
        "Rime Fox",
        "Émeu",
        "Pike",
    }


def test_a_groups_field_can_be_locked_and_an_ambiguous_group_is_refused(deck):
    free = {lever[:2] for lever in levers_for(deck, "rare.speed", None)}
    assert ("Mud Ox", "speed_a") not in free and {("Mud Ox", "attack_a"), ("Pike", "speed_a")} <= free
    twice = wildlab.load_game("biowild").setup(deck=deck.cards().assign(Foil=["rare", *[""] * 5]))
    with pytest.raises(InputError, match="Rarity:rare or Foil:rare"):
        levers_for(twice, "rare", None)
    with pytest.raises(InputError, match="Did you mean 'rare'"):
        levers_for(deck, "rarre", None)


def test_rares_are_tuned_into_their_band():
    cards = LEVEL.cards().assign(Rarity=["rare"] * 2 + ["common"] * 16)
    found = tune(
        "biowild", deck=cards, target={"rare": (0.53, 0.59)}, second="random", games=8000, budget=150_000
    )
    assert found.met and set(found.changes["name"]) == set(found.goals["name"]) == set(cards["name"][:2])
    assert (
        wildlab.simulate(found.setup, games=20_000, seed=7).items["win_rate"][:2].between(0.525, 0.595).all()
    )


@pytest.mark.parametrize("band", ["0.52..0.56", "52-56%", "52% to 56%"])
def test_a_band_as_text_leaves_the_rest_level_among_themselves(deck, band):
    goals = tune(deck, target=["cards", f"rare={band}"], **QUICK | {"max_changes": 0}).goals.set_index("name")
    assert goals.loc["Mud Ox", ["target", "leeway"]].tolist() == [0.54, 0.02]
    assert goals.loc["Pike", "target"] == pytest.approx(goals.drop(["Mud Ox", "Sand Viper"])["after"].mean())


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ({"rare": (0.56, 0.52)}, "must rise"),
        ({"rare": (0.5,)}, "two win rates"),
        ({"cards": (0.6, 0.7)}, "cannot hold"),
    ],
)
def test_a_bad_band_is_refused(deck, target, cause):
    with pytest.raises(InputError, match=cause):
        tune(deck, target=target)


def test_tune_gives_back_the_workbook_with_only_the_tuned_cells_changed(deck, tmp_path, run_cli):
    options = [
        "--agents",
        "heuristic",
        "--second",
        "random",
        "--games",
        200,
        "--budget",
        5000,
        "--lock",
        "rare",
    ]
    done = run_cli("tune", "biowild", "--deck", "cards.xlsx", *options, "--out", "out")
    tuned, changes = tmp_path / "out" / "cards-tuned.xlsx", pd.read_csv("out/changes.csv")
    cells = sheets.changed_cells("cards.xlsx", tuned)
    assert "cards-tuned.xlsx" in done.err and len(cells) == len(changes) > 0
    assert not {cell[1:] for cell in cells} & {"4", "8"}, "the rares' rows"
    game = wildlab.load_game("biowild")
    assert game.setup(deck=tuned).digest == game.setup(content="out").digest != deck.digest


def test_tune_warns_of_a_stance_that_its_patch_takes_out_of_use():
    deck = LEVEL.with_card("Reef Crab", ability_b="attack +1 when second")
    limits = {"lock": ["attack", "defence", "speed"], "bounds": {"abilities": (1, 9)}}
    found = tune(deck, target={"Reef Crab": 0.66}, second="random", games=4000, budget=20_000, **limits)
    assert row(found.choices, name="Reef Crab", withers=True).option == "Stance A"
    assert "takes away a choice: Reef Crab's Stance A goes from" in found.statements()[-1].text


def test_tune_names_the_cards_that_miss_a_target_and_are_locked(deck):
    found = tune(deck, target={"rare": (0.1, 0.2)}, lock="rare", **QUICK)
    assert "but are locked: Sand Viper, Mud Ox." in " ".join(found.notes)


def test_compare_lists_a_new_card_first():
    cards = shipped().cards()
    more = pd.concat([cards, cards[:1].assign(name="Giant", attack_a=30)])
    found = compare(shipped(), more, games=1000)
    first = row(found.items[:1], name="Giant")
    assert len(found.items) == 19 and first.after_low > 0.7 and pd.isna(first.before)
    assert found.statements()[0].text.startswith("Giant is new") and "Giant" in found.report()
    assert found.to_dict()["items"][0]["change"] is None


def test_a_sweep_of_a_cards_number_is_a_curve(run_cli):
    frame = wildlab.sweep("biowild", {"Moss Elk.attack_a": [6, 8, 12]}, games=2000)
    direct = wildlab.simulate(shipped().with_card("Moss Elk", attack_a=8), games=2000).items
    assert (
        frame["win_rate"].is_monotonic_increasing
        and frame["win_rate"][1] == row(direct, name="Moss Elk").win_rate
    )
    assert frame.curve().axes[0].lines[0].get_xdata().tolist() == [6, 8, 12] and "<img" in frame._repr_html_()
    printed = run_cli(
        "simulate", "biowild", "--sweep", "moss elk.Attack_A=6,8", "--games", 2000, "--out", "out"
    )
    assert f"{frame['win_rate'][1]:.2%}" in printed.out
    for name, cause in (("Moss Ekl.attack_a", "Did you mean 'Moss Elk'"), ("Moss Elk.atack_a", "'attack_a'")):
        with pytest.raises(InputError, match=cause):
            wildlab.sweep("biowild", {name: [1]})


def test_a_sweep_of_frames():
    cards = shipped().cards()
    frame = wildlab.sweep("biowild", {"deck": [cards, cards.assign(attack_a=0)]}, games=200)
    assert frame["deck"].tolist() == ["deck 1", "deck 1", "deck 2", "deck 2"]
    assert (
        frame["mean_points"][0]
        == wildlab.simulate("biowild", games=200).players["mean_points"][0]
        > frame["mean_points"][2]
    )
