"""Rules as plain Python: the same games, the same arithmetic, and open to a debugger and to coverage."""

import inspect
import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import wildlab
from game_core.jit import Record, field, kernel, row, rule
from game_core.jit.mode import BOUNDS_CHECKED
from tests.core import toy_games
from tests.release import record

EDGES = [0, 1, -1, 7, -7, 127, 255, 2**31, 2**32 + 5, 2**63 - 1, -(2**63) + 1]


class Fields(Record):
    small: int = field(np.int8)
    byte: int = field(np.uint8)
    bits: int = field(np.uint64)
    single: float = field(np.float32)


@rule
def operate(a: int, b: int):
    shift, divisor = b & 63, b | 1
    a_bits, b_bits = np.uint64(a), np.uint64(b)
    unsigned = a_bits * b_bits, a_bits - b_bits, a_bits >> np.uint64(shift), ~a_bits
    return (
        a + b,
        a - b,
        a * b,
        a // divisor,
        a % divisor,
        a << shift,
        a >> shift,
        -a,
        ~a,
        a / divisor,
    ), unsigned


@kernel("the tests")
def calculate(a, b):
    return operate(a, b)


@kernel("the tests")
def store(records, number):
    fields = row(records, 0)
    fields.small, fields.byte, fields.bits, fields.single = number, number, number, number / 3
    fields.small += 100
    return fields.small * fields.byte, fields.byte - 300, fields.single * 3, fields.bits


def in_both_modes(function):
    with wildlab.plain_python():
        plain = function()
    return plain, function()


def test_integers_have_64_bits_and_wrap_round():
    with wildlab.plain_python():
        (total, *_), (_, difference, *_) = calculate.bind("a probe")(2**63 - 1, 1)
    assert (total, difference) == (-(2**63), 2**63 - 2)
    plain, compiled = in_both_modes(
        lambda: [calculate.bind("a probe")(a, b) for a, b in itertools.product(EDGES, EDGES)]
    )
    assert plain == compiled


@pytest.mark.skipif(BOUNDS_CHECKED, reason="a value that does not fit is then an error")
def test_fields_widen_when_read_and_narrow_when_stored():
    plain, compiled = in_both_modes(lambda: [store.bind("a probe")(Fields.zeros(), n) for n in EDGES])
    assert plain == compiled and plain[EDGES.index(127)][:2] == (-29 * 127, -173)


def test_an_index_past_either_end_names_the_field():
    @kernel("the tests")
    def peek(states, seat):
        return row(states, 0).die[seat]

    for seat in (-1, toy_games.MOST_SEATS):
        with wildlab.plain_python(), pytest.raises(IndexError, match=f"index {seat} is outside 'die'"):
            peek.bind("a probe")(toy_games.DareState.zeros(), seat)


@pytest.mark.parametrize(
    ("game", "agents", "options"),
    [
        ("biowild", "mcts:2,heuristic", {"deck": "four"}),
        ("dei", "heuristic,random,automa:fauns", {"modules": "all", "factions": "random"}),
        ("fateforge", "heuristic", {}),
    ],
    ids=["biowild", "dei", "fateforge"],
)
def test_a_simulation_and_a_batch_go_as_they_do_compiled(game, agents, options):
    def results():
        result = wildlab.simulate(game, games=1, agents=agents, **options)
        batch = wildlab.Batch(wildlab.load_game(game).setup(**options), 2, seed=1)
        stepped = record.stepped_on(batch, steps=6)
        batch.redeal(seed=2)
        return result.events.to_json(), result.scores.to_json(), stepped, batch.advise().tolist()

    plain, compiled = in_both_modes(results)
    assert plain == compiled


def test_a_policy_plays_as_it_does_compiled():
    setup = wildlab.load_game("biowild").setup()
    assert setup.content is not None  # Its study of the deck is slow in Python.
    plain, compiled = in_both_modes(lambda: wildlab.simulate(setup, games=1, agents="ppo,random").events)
    assert plain.equals(compiled)


PLAY = "import toy_games, wildlab\nwildlab.simulate('dare', games=50, agents='random', threads=1)\n"


def python(folder, script, *arguments, typed=""):
    (folder / "main.py").write_text(script)
    variables = {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": str(Path(toy_games.__file__).parent)}
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, cwd=folder, env=os.environ | variables, input=typed, text=True)


def line_of(function, text):
    lines, first = inspect.getsourcelines(function.py_func)
    return first + next(number for number, line in enumerate(lines) if text in line)


def test_it_needs_no_numba(tmp_path):
    script = f"import sys\nsys.modules['numba'] = sys.modules['llvmlite'] = None\n{PLAY}print('played')"
    assert python(tmp_path, script, "main.py") == "played\n"


def test_pdb_stops_in_a_rule_and_shows_its_state(tmp_path):
    stop = f"{toy_games.__file__}:{line_of(toy_games.dare_apply, 'state.to_move += 1')}"
    typed = f"break {stop}\ncontinue\np 'seats', content.seats, len(state.die)\nquit\n"
    shown = python(tmp_path, PLAY, "-m", "pdb", "main.py", typed=typed)
    assert "dare_apply()" in shown and f"('seats', 2, {toy_games.MOST_SEATS})" in shown


def test_coverage_tells_the_lines_that_ran_from_those_that_did_not(tmp_path):
    python(tmp_path, PLAY, "-m", "coverage", "run", f"--include={toy_games.__file__}", "main.py")
    (file,) = json.loads(python(tmp_path, "", "-m", "coverage", "json", "-q", "-o", "-"))["files"].values()
    assert line_of(toy_games.dare_apply, "state.lap = 1") in file["executed_lines"]
    assert line_of(toy_games.dare_outcome, "winners = 1") in file["missing_lines"]
