"""A solo player's record, and the level that it gives."""

import numpy as np
import pytest
from scipy.special import expit

from game_core.errors import InputError
from wildlab.lab.solo.cells import Cell
from wildlab.lab.solo.records import Record, read_records
from wildlab.lab.solo.skill import Posterior
from wildlab.stats.tally import WHOLE

LEVELS = "abcde"


def read(text):
    return read_records(
        text, ("easy", "normal", "hard"), {"fauns": "Fauns Automa", "chrono": "Chrono Cult Automa"}
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("won 3 of 10 at normal", (3, 10, "normal", None, 0)),
        ("3/10 NORMAL", (3, 10, "normal", None, 0)),
        ("I won 0 out of 4 games on Easy against the Chrono Cult.", (0, 4, "easy", "chrono", 0)),
        ("hard, automa:fauns: 7 / 7", (7, 7, "hard", "fauns", 0)),
        ("2 wins in 9 at hard with a handicap of -6", (2, 9, "hard", None, -6)),
    ],
)
def test_a_record_is_read_as_people_type_it(text, expected):
    assert read(text) == [Record(*expected)]


def test_several_records_may_share_a_text_or_a_list():
    assert read("1/2 easy; 3/4 hard;") == read(["1/2 easy", "3/4 hard"]) != read("1/2 easy")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("11 of 10 at normal", r"more wins \(11\) than games \(10\)"),
        ("-1 of 10 at normal", "its wins must be"),
        ("0 of 0 at normal", "its games must be"),
        ("3-7 at normal", "one count of wins and games"),
        ("2.5 of 10 at normal", "one count of wins and games"),
        ("3/10 easy, 4/10 hard", "semicolon between records"),
        ("3 of 10", "needs one difficulty"),
        ("3 of 10 at nromal", "Did you mean 'normal'"),
        ("lost 3 of 10 at normal", "'lost'"),
        ("3 of 10 at easy against fauns and chrono", "one Automa"),
        ("", "from 1 to 100 records"),
        ("x" * 10**6, "longer than the limit"),
        ((3, 10), "a record is a text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_record_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def chance(skill):
    return expit(0.9 * (skill - 2))


LADDER = [
    Cell("x", "normal", name, 10**6, {"share": round(chance(rung) * 10**6 * WHOLE)})
    for rung, name in enumerate(LEVELS)
]


def posterior(wins, games):
    return Posterior.given(LEVELS, [(Record(wins, games, "normal", None), [LADDER])])


def test_the_interval_holds_the_true_skill_95_times_in_100():
    random = np.random.default_rng(0)
    skills = random.uniform(-0.5, 4.5, 1000)
    estimates = [posterior(random.binomial(20, chance(skill)), 20).skill for skill in skills]
    assert (
        0.93 < np.mean([e.low <= skill <= e.high for e, skill in zip(estimates, skills, strict=True)]) < 0.975
    )


def test_a_long_record_finds_its_level_and_a_short_one_tells_nothing():
    long = posterior(round(1000 * chance(3)), 1000)
    assert long.tells and long.level_at(long.skill.value) == "d" and long.chances[3] > 0.99
    assert not posterior(1, 2).tells and not posterior(1, 1).tells
