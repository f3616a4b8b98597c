import pytest

from tests.fuzz import checks
from tests.fuzz.checks import PLAYED, REFUSED, check
from tests.fuzz.inputs import KINDS, Case
from tests.fuzz.rounds import fuzz
from wildlab import InputError


@pytest.mark.parametrize("kind", KINDS)
def test_an_input_is_refused_with_its_place_or_else_it_plays(kind):
    outcomes = fuzz(kind, 0, cases=30, played=1)
    assert outcomes[REFUSED] and outcomes[PLAYED]


@pytest.mark.parametrize("error", [InputError("something is wrong"), KeyError("steps")])
def test_the_property_fails_on_a_crash_or_a_refusal_without_a_place(error, monkeypatch):
    def failing(path):
        raise error

    monkeypatch.setattr(checks.wildlab, "replay", failing)
    with pytest.raises((AssertionError, KeyError)):
        check(Case("replay", {"game.json": b""}))
