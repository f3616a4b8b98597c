import pytest

from experiments import biowild_study as study
from game_core import load_game
from wildlab.lab.restricted import restricted_rate


def test_the_control_is_an_even_match():
    rate = restricted_rate(load_game("biowild").setup(), None, 2000)
    assert rate.low < rate.value < rate.high
    assert rate.value == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("name", ["random order", "random stances", "never sacrifice"])
def test_order_stance_and_sacrifice_each_matter(name):
    assert restricted_rate(load_game("biowild").setup(), study.RESTRICTIONS[name], 2000).high < 0.48


def test_speed_matters():
    setup, card = load_game("biowild").setup(), "Rust Mantis"
    assert (
        study.holders(study.faster(setup, card), 20_000)[card].low > study.holders(setup, 20_000)[card].high
    )
