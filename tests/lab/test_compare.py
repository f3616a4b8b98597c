import json

import pytest

from game_core import InputError
from tests.beginners import compare
from tests.lab.decks import row, shipped
from wildlab import export, simulate


def test_each_side_is_the_simulation_of_its_version():
    before, after = shipped(), shipped().with_card("Moss Elk", attack_a=9)
    result = compare(before, after, games=4000, seed=2)
    for column, setup in (("before", before), ("after", after)):
        rates = simulate(setup, games=4000, seed=2).items["win_rate"]
        assert result.items[column].tolist() == pytest.approx(rates.tolist())
    assert row(result.items, name="Moss Elk").change_low > 0 and "Moss Elk gains" in repr(result)
    assert result.edits["name"].tolist() == ["Moss Elk"]


def test_pairing_makes_a_small_change_surer_than_the_rates():
    after = shipped().with_card("Moss Elk", speed_b=5)
    items = compare(shipped(), after, games=4000, agents="random").items
    assert (items["change_high"] - items["change_low"]).mean() < 0.6 * (
        items["after_high"] - items["after_low"]
    ).mean()


def test_the_same_version_twice_changes_nothing():
    result = compare("biowild", shipped(), games=300)
    assert not result.items["change"].any() and "The two versions are the same." in result.notes


def test_every_form_of_version_gives_the_same(tmp_path):
    after = shipped().with_card("Moss Elk", attack_a=9)
    export(after, tmp_path)
    forms = [tmp_path, tmp_path / "deck.csv", after.cards(), {"deck": after.cards()}, after]
    results = [compare("biowild", form, games=50).to_dict() for form in forms]
    results.append(compare("biowild", before=shipped(), after=after, games=50).to_dict())
    assert all(result == results[0] for result in results)


def test_cards_are_matched_by_name_and_a_renamed_one_by_place():
    cards = shipped().cards()
    renamed = compare("biowild", cards.replace("Moss Elk", "Elk"), games=50)
    assert row(renamed.items, name="Elk").change == 0 and "Moss Elk: " in row(renamed.edits, name="Elk").old
    shuffled = compare("biowild", cards[::-1], games=50)
    assert shuffled.edits.empty and len(shuffled.items) == 18 and "order" in shuffled.notes[0]


def test_precision_is_that_of_the_changes():
    items = compare("biowild", {"hands": 2}, agents="random", precision=0.02).items
    assert 0.015 < (items["change_high"] - items["change"]).max() <= 0.02


def test_the_command_compares_decks_and_settings(run_cli):
    run = run_cli(
        "compare",
        "biowild",
        "four",
        "six",
        "--after-set",
        "hands=2",
        "--games",
        40,
        "--agents",
        "heuristic",
        "--json",
    )
    edits = [(edit["name"], edit["new"]) for edit in json.loads(run.out)["edits"]]
    assert run.code == 0 and ("hands", "2") in edits
    run = run_cli(
        "compare",
        "dei",
        "--agents",
        "heuristic,automa:fauns",
        "--after-set",
        "difficulty=hard",
        "--games",
        400,
    )
    assert "automa:fauns (player 1) gains" in run.out
    assert run_cli("compare", "biowild").code == 2


def test_versions_that_cannot_be_compared():
    with pytest.raises(InputError, match="same players"):
        compare("dei", {"seats": 3}, games=2)
    with pytest.raises(InputError, match="version after"):
        compare(shipped())
    with pytest.raises(InputError, match="cannot be compared"):
        compare("dei", shipped())
