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
        ("3 of 10 normal, handicap \N{MINUS SIGN}5", (3, 10, "normal", None, -5)),
        ("300 of 1,000 normal", (300, 1000, "normal", None, 0)),
        ("Fauns: won 3 of 10 at easy", (3, 10, "easy", "fauns", 0)),
        *(
            (text, (3, 10, "normal", None, 0))
            for text in (
                "won 3 lost 7 normal",
                "3 won 7 lost normal",
                "3 wins 7 losses on normal",
                "3W 7L normal",
                "played 10 won 3 normal",
                "10 games, 3 wins, normal",
                "won three of ten at normal",
                "lost 7 of 10 at normal",
                "7 losses in 10 games at normal",
                "won 3 games of 10 at normal",
                "I've won 3 of 10 games on Normal difficulty.",
            )
        ),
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
        ("lost 11 of 10 at normal", "more losses"),
        ("won 3, lost 5, played 10 at normal", "do not add up"),
        ("the Cult won 18 of 20 at normal", "the Automa's results"),
        ("Automa lost 2 of 20 at normal", "the Automa's results"),
        ("3 of 10 normal +5", "as in 'with a handicap of -5'"),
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


def test_a_record_that_no_skill_explains_does_not_fit():
    assert posterior(10, 20).fits and posterior(0, 10).fits
    assert not posterior(0, 200).fits and not posterior(200, 200).fits
    split = [(Record(wins, 40, "normal", None), [LADDER]) for wins in (4, 36)]
    assert not Posterior.given(LEVELS, split).fits


def test_a_players_rate_is_no_surer_than_the_table_that_it_comes_from():
    coarse = [cell._replace(games=60, sums={"share": round(cell.rate.value * 60 * WHOLE)}) for cell in LADDER]
    rate = posterior(5000, 10_000).rate(coarse)
    assert rate.low < 0.4 < 0.6 < rate.high  # 30 of 60 is known to 12 points.
