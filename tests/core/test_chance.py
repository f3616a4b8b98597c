"""Random streams, scripted draws and events. Seeds are fixed, so no statistical test can fail by luck."""

from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest
from scipy.stats import chisquare

from game_core import InputError
from game_core.chance import Stream, below, fork, fraction, next_bits, shuffle, start
from game_core.events import MAX_SCRIPT, Log
from game_core.jit import Ints, Record, field, kernel, optional_row, row, scratch
from game_core.match import Match
from tests.core.toy_games import DARE, FACES, Dare, EventKind


class Sample(Record):
    bits: Ints = field(np.uint64, 4)
    forked: Ints = field(np.uint64, 4)
    number: int = field(np.int64)
    fraction: float = field(np.float64)
    cards: Ints = field(np.int8, 6)


@kernel("the tests")
def take_samples(keys, outcomes, logs, samples):
    stream, child = scratch(Stream), scratch(Stream)
    for i in range(len(keys)):
        sample = row(samples, i)
        start(stream, keys[i, 0], np.int64(keys[i, 1]), np.int64(keys[i, 2]))
        fork(child, stream)
        for index in range(4):
            sample.bits[index] = next_bits(stream)
            sample.forked[index] = next_bits(child)
        sample.number = below(stream, outcomes)
        sample.fraction = fraction(stream)
        shuffle(stream, optional_row(logs, 0), sample.cards, 1, 5)


def samples_of(keys, outcomes=6, logs=None):
    """A sample for each (seed, game, lane). The middle four of its six cards are shuffled."""
    keys = np.array(list(keys), np.uint64)
    samples = Sample.zeros(len(keys))
    samples["cards"] = range(6)
    take_samples.bind("chance")(keys, outcomes, Log.zeros(0) if logs is None else logs, samples)
    return samples


def scripted(script):
    logs = Log.zeros()
    log = row(logs, 0)
    log.scripted, log.script_length = True, len(script)
    log.script[: len(script)] = script
    return logs


def uniform(values, outcomes):
    counts = Counter(values)
    return len(counts) == outcomes and chisquare(list(counts.values())).pvalue > 1e-4


def test_a_stream_depends_on_its_seed_game_and_lane_alone():
    keys = list(product((0, 1, 2**64 - 1), (0, 1, 10**12), (0, 1, 34)))
    together = samples_of(keys)
    assert np.array_equal(samples_of(keys[::-1]), together[::-1])
    assert np.array_equal(samples_of(keys[5:6]), together[5:6])


def test_a_stream_is_splitmix64_from_a_hash_of_its_key():
    step = 0x9E3779B97F4A7C15

    def mix(bits):
        bits %= 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        return bits ^ bits >> 31

    assert mix(step) == 0xE220A8397B1DCDAF
    for seed, game, lane in ((0, 0, 0), (2**64 - 1, 10**12, 4)):
        position = mix(mix(mix(seed + step) + step * (game + 1)) + step * (lane + 1))
        outputs = [mix(position + step * index) for index in range(8)]
        drawn = samples_of([(seed, game, lane)])["bits"][0].tolist()
        assert drawn == outputs[outputs.index(drawn[0]) :][:4]


def test_neighbouring_and_forked_streams_do_not_overlap():
    samples = samples_of(product(range(30), range(30), range(8)))
    drawn = np.concatenate([samples["bits"], samples["forked"]])
    assert len(np.unique(drawn)) == drawn.size


@pytest.mark.parametrize("part", range(3), ids=["seed", "game", "lane"])
@pytest.mark.parametrize("outcomes", [2, 7])
def test_draws_are_uniform_and_independent_of_the_neighbouring_stream(part, outcomes):
    keys = np.zeros((20_000, 3), np.uint64)
    keys[:, part] = range(len(keys))
    numbers = samples_of(keys, outcomes)["number"].tolist()
    assert set(numbers) == set(range(outcomes))
    assert uniform(numbers, outcomes)
    assert uniform(zip(numbers[::2], numbers[1::2], strict=True), outcomes**2)


def test_fractions_fill_the_unit_interval():
    fractions = samples_of((0, game, 0) for game in range(20_000))["fraction"]
    assert fractions.min() >= 0 and fractions.max() < 1
    assert uniform((fractions * 50).astype(int).tolist(), 50)


def test_a_shuffle_gives_every_order_alike_and_keeps_to_its_range():
    cards = samples_of((0, game, 0) for game in range(20_000))["cards"]
    assert (cards[:, 0] == 0).all() and (cards[:, 5] == 5).all()
    assert uniform(map(tuple, cards.tolist()), 24)


def test_scripts_give_every_order_once_and_zeros_give_the_first():
    orders = [
        tuple(samples_of([(0, 0, 0)], logs=scripted(script))["cards"][0, 1:5])
        for script in product(range(4), range(3), range(2))
    ]
    assert orders[0] == (1, 2, 3, 4)
    assert sorted(orders) == list(permutations(range(1, 5)))


def test_a_log_with_an_empty_script_notes_the_draws_and_changes_none():
    logs = scripted([])
    assert np.array_equal(samples_of([(1, 2, 3)], logs=logs), samples_of([(1, 2, 3)]))
    assert logs["outcomes"][0, : logs["draws"][0]].tolist() == [4, 3, 2]


def test_scripted_draws_enumerate_a_games_chance():
    setup, deals = DARE.setup(seats=3), Counter()

    def explore(script, probability):
        match = Match(setup, chance=script)
        if len(match.draws) == len(script):
            deals[tuple(match.state.die[:3])] += probability
            return
        outcomes = match.draws[len(script)]
        for result in range(outcomes):
            explore([*script, result], probability / outcomes)

    explore([], Fraction(1))
    assert deals == dict.fromkeys(product(range(FACES), repeat=3), Fraction(1, FACES**3))


def test_draws_beyond_a_script_are_those_of_the_seed():
    setup = DARE.setup(seats=5)
    for seed in range(5):
        assert Match(setup, seed, [3, 0]).state.die.tolist() == [3, 0, *Match(setup, seed).state.die[2:]]


@pytest.mark.parametrize(
    ("script", "message"),
    [([FACES], "draw 0 has 4 outcomes"), ([-1], "a scripted draw"), ([0] * (MAX_SCRIPT + 1), "the length")],
    ids=["too large", "negative", "too long"],
)
def test_an_impossible_script_is_refused(script, message):
    with pytest.raises(InputError, match=message):
        Match(DARE.setup(), chance=script)


def test_a_seat_sees_its_own_secret_events_and_all_public_ones():
    match = Match(DARE.setup(seats=3), chance=[1, 2, 3])
    assert [event.detail for event in match.step(Dare.CALL)] == [Dare.CALL]
    seen = [(event.kind, event.seat, event.item) for event in match.events if event.seen_by(1)]
    assert seen == [(EventKind.ROLL, 1, 2), (EventKind.MOVE, 0, FACES)]
    assert (match.points, match.rewards) == ([1, 2, 3], [-1, -1, 1])


def test_a_copy_of_a_match_goes_its_own_way():
    match = Match(DARE.setup())
    twin = match.copy()
    twin.step(Dare.CALL)
    assert (twin.legal(), match.legal()) == ([], [Dare.WAIT, Dare.CALL, Dare.BANK_ONE])
    assert twin.events[:-1] == match.events
