"""Ten decks with a combo each, which a model wrote without sight of the search. `-rP` shows what is found."""

import json
from pathlib import Path

import pytest

from wildlab import balance

PLANTED = Path(__file__).parents[1] / "fixtures" / "combos"
ONLY_COMBOS = "removals,abilities,restrictions,luck,stronger,rulings"


@pytest.mark.long
def test_the_default_search_finds_eight_of_ten_planted_combos():
    missed = []
    for name, answer in json.loads((PLANTED / "answers.json").read_text()).items():
        found = balance("biowild", deck=PLANTED / name, skip=ONLY_COMBOS).combos
        print(name, found[["plan", "counters", "games", "win_rate"]].to_csv(index=False), sep="\n")
        assert len(found) <= 5
        if set(answer["cards"]) not in [set(combo.split(" + ")) for combo in found["combo"]]:
            missed.append(name)
    print("Missed:", missed)
    assert len(missed) <= 2
