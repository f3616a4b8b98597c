"""The compile cache, as separate processes meet it. Each test has a checkout and a cache of its own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import biowild_env
import game_core
from game_core.jit.native.cache import cache_folder

FILES = {
    "prices.py": "BONUS = 100\n",
    "scoring.py": """
import prices
from game_core.jit import rule

@rule
def worth(card: int) -> int:
    return card + prices.BONUS
""",
    "tiny.py": """
import numpy as np
from game_core import chance
from game_core.jit import Record, field, kernel, row, scratch
from scoring import worth

class Hand(Record):
    cards = field(np.int8, 2)

@kernel("a test")
def play(hands, hand, index, card):
    row(hands, hand).cards[index] = card
    return worth(row(hands, hand).cards[index]) + chance.AGENT_LANE * 1000

def score(hand=0, index=0, card=1):
    try:
        return play.bind("Tiny")(Hand.zeros(), hand, index, card) - 3000
    except (IndexError, OverflowError) as error:
        return f"{type(error).__name__}: {error}"
""",
}
SCORE = "import tiny; print(tiny.score())"


class Run(NamedTuple):
    printed: object
    compiled: bool


class Checkout:
    def __init__(self, folder):
        self.code, self.cache, self.log = folder / "code", folder / "cache", ""

    def add_package(self, package):
        source = Path(package.__file__).parent
        shutil.copytree(source, self.code / source.name, ignore=shutil.ignore_patterns("__pycache__"))

    def append(self, name, text):
        """Edit a file, and leave its date as it was."""
        path = self.code / name
        before = path.stat()
        path.write_text(f"{path.read_text('utf-8')}\n{text}\n", "utf-8")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def start(self, script=SCORE, **variables):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
        own = {"WILDLAB_CACHE": str(self.cache), "PYTHONPATH": str(self.code), "PYTHONHASHSEED": "random"}
        return subprocess.Popen(
            [sys.executable, "-B", "-c", script],
            cwd=self.code,
            env=inherited | own | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def finish(self, process):
        """Standard output must hold the script's JSON and no notice."""
        try:
            printed, self.log = process.communicate(timeout=600)
        finally:
            process.kill()
        assert process.returncode == 0, self.log
        return Run(json.loads(printed), "Compiling " in self.log)

    def run(self, script=SCORE, **variables):
        return self.finish(self.start(script, **variables))

    def kernels(self):
        return sorted(self.cache.iterdir())


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    checkout = Checkout(tmp_path_factory.mktemp("first"))
    checkout.add_package(game_core)
    for name, text in FILES.items():
        (checkout.code / name).write_text(text)
    assert checkout.run() == Run(101, compiled=True)
    return checkout


@pytest.fixture
def warm(first_run, tmp_path):
    """The first run's checkout and cache, moved elsewhere and with new dates."""
    shutil.copytree(first_run.code.parent, tmp_path, dirs_exist_ok=True, copy_function=shutil.copy)
    return Checkout(tmp_path)


def test_a_first_run_says_what_it_compiles_and_a_second_compiles_nothing(first_run):
    assert "Compiling Tiny for a test" in first_run.log
    again = Checkout(first_run.code.parent)
    assert again.run() == Run(101, compiled=False)
    assert again.log == ""


def test_a_moved_checkout_with_new_comments_compiles_nothing(warm):
    for name in ("prices.py", "scoring.py", "game_core/chance.py"):
        warm.append(name, "# A comment.")
    assert warm.run() == Run(101, compiled=False)


@pytest.mark.parametrize(
    ("name", "edit", "score"),
    [
        ("scoring.py", "@rule\ndef worth(card: int) -> int:\n    return -card + prices.BONUS", 99),
        ("prices.py", "BONUS = 200", 201),
        ("game_core/chance.py", "AGENT_LANE = 4", 1101),
        ("game_core/jit/native/views.py", "_store = lambda *args: None", 100),
    ],
    ids=["rule", "constant", "core", "compiler"],
)
def test_an_edit_in_any_file_takes_effect_on_the_next_run(warm, name, edit, score):
    warm.append(name, edit)
    assert warm.run() == Run(score, compiled=True)


def test_a_file_edited_while_python_runs_does_not_poison_the_cache(warm):
    shutil.rmtree(warm.cache)
    script = "import pathlib, tiny; pathlib.Path('prices.py').write_text('BONUS = 300'); print(tiny.score())"
    assert warm.run(script) == Run(101, compiled=True)
    assert warm.run() == Run(301, compiled=True)


def test_several_processes_can_start_on_one_empty_cache(warm):
    shutil.rmtree(warm.cache)
    processes = [warm.start() for _ in range(3)]
    assert [warm.finish(process).printed for process in processes] == [101] * 3
    assert len(warm.kernels()) == 1
    assert warm.run() == Run(101, compiled=False)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:3000] + bytes(byte ^ 1 for byte in data[3000:3100]) + data[3100:]],
    ids=["empty", "altered"],
)
def test_a_damaged_file_is_compiled_again_and_replaced(warm, damage):
    (path,) = warm.kernels()
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    assert warm.run() == Run(101, compiled=True)
    assert warm.kernels() == [path] and path.read_bytes() != damaged


def test_an_install_with_no_writable_cache_runs_and_is_left_untouched(warm):
    """Permissions do not stop root, but nobody can make a folder beneath a file."""
    before = sorted(warm.code.rglob("*"))
    assert warm.run(WILDLAB_CACHE=str(warm.code / "prices.py" / "cache")) == Run(101, compiled=True)
    assert "Set WILDLAB_CACHE to a writable folder" in warm.log
    assert sorted(warm.code.rglob("*")) == before


def test_a_compilation_drops_long_unused_kernels_and_nothing_else(warm):
    (stale,) = warm.kernels()
    notes = warm.cache / "notes.kernel"
    notes.write_text("mine")
    for path in (stale, notes):
        os.utime(path, (0, 0))
    warm.append("prices.py", "BONUS = 200")
    assert warm.run().compiled
    assert notes.exists() and not stale.exists() and len(warm.kernels()) == 2


def test_a_bounds_checked_run_has_its_own_kernels_and_catches_faults(warm):
    faults = "{}, {'index': 2}, {'index': -1}, {'hand': 1}, {'hand': -1}, {'card': 128}, {'card': -129}"
    script = f"import json, tiny; print(json.dumps([tiny.score(**fault) for fault in ({faults})]))"
    expected = [
        101,
        *["IndexError: an index is outside 'cards'"] * 2,
        *["IndexError: an index is outside 'an array of records'"] * 2,
        *["OverflowError: a value does not fit the field 'cards'"] * 2,
    ]
    assert warm.run(script, NUMBA_BOUNDSCHECK="1") == Run(expected, compiled=True)
    assert warm.run(script, NUMBA_BOUNDSCHECK="1") == Run(expected, compiled=False)
    assert len(warm.kernels()) == 2


def test_two_games_cached_by_different_processes_load_into_one(warm):
    shutil.copy(Path(__file__).with_name("toy_games.py"), warm.code)

    def script(*names):
        return f"""
from game_core import Batch
import toy_games
batches = [Batch(name, 4, seed=0) for name in {names}]
for batch in batches:
    batch.step([0] * 4)
print([[batch.masks().tolist(), batch.observe().tolist()] for batch in batches])
"""

    processes = [warm.start(script(name)) for name in ("dare", "relay")]
    dare, relay = map(warm.finish, processes)
    assert dare.compiled and relay.compiled and dare.printed != relay.printed
    assert warm.run(script("dare", "relay")) == Run(dare.printed + relay.printed, compiled=False)


USES = {
    "simulation": "wildlab.simulate('dare', games=4, out='run')",
    "search": "wildlab.simulate('dare', games=2, agents='mcts:2')",
    "batch": "batch = wildlab.Batch('dare', 2); batch.step(batch.advise().argmax(axis=1)); batch.redeal()",
    "replay": "wildlab.simulate('dare', games=4, out='run'); wildlab.replay('run', 0)",
    "environment": "GameEnv('dare').reset(seed=0)",
}
# Prints how many times each of the game's rules was compiled.
COUNTING = """
import collections, json, toy_games, wildlab
from game_core.gym_env import GameEnv
from numba.core import compiler
compiled, compile_extra = collections.Counter(), compiler.compile_extra
def counted(typing, target, function, *rest, **keywords):
    compiled[function.__name__] += function.__module__ == "toy_games"
    return compile_extra(typing, target, function, *rest, **keywords)
compiler.compile_extra = counted
{}
print(json.dumps(+compiled))
"""
ONCE_EACH = {
    f"dare_{name}": 1 for name in ("reset", "legal", "apply", "observe", "redeal", "outcome", "advise")
}


@pytest.fixture
def dare(warm):
    shutil.copy(Path(__file__).with_name("toy_games.py"), warm.code)
    return warm


@pytest.mark.parametrize(
    "first", [pytest.param(use, marks=[pytest.mark.long] * (use != "batch")) for use in USES]
)
def test_each_rule_is_compiled_once_whichever_use_comes_first(dare, first):
    assert dare.run(COUNTING.format(USES[first])).printed == ONCE_EACH
    assert dare.run(COUNTING.format("\n".join(USES.values()))) == Run({}, compiled=True)
    assert len(list(dare.cache.glob("rules-*"))) == 1


def test_an_edited_heuristic_takes_effect_and_compiles_no_kernel(dare):
    script = "import toy_games, wildlab; print(wildlab.Batch('dare', 1).advise().max())"
    assert dare.run(script) == Run(2, compiled=True)
    file = dare.code / "toy_games.py"
    file.write_text(
        file.read_text().replace("= 2 * (choices.action[index] >=", "= 5 * (choices.action[index] >=")
    )
    assert dare.run(script).printed == 5
    assert dare.log.count("Compiling ") == 1 and "Compiling Dare's rules" in dare.log

    (library, *_) = sorted(dare.cache.glob("rules-*"), key=os.path.getmtime, reverse=True)
    library.write_bytes(library.read_bytes()[:-100])
    assert dare.run(script) == Run(5, compiled=True)


BIOWILD = """
from biowild_env.game import GAME
from biowild_env.rules.flow import outcome
from biowild_env.state import Content
from game_core.contract import Outcome
from game_core.jit import kernel, row, scratch

@kernel("a test")
def probe(states, contents):
    state, content, result = row(states, 0), row(contents, 0), scratch(Outcome)
    state.damage_dealt[0] = 1
    outcome(state, content, result)
    return result.share[0], content.hands, content.deck[0].stances[0].base[0]

print(list(GAME.bind(probe)(GAME.state.zeros(), {content})))
"""


def test_in_biowild_a_card_or_setting_compiles_nothing_and_a_rule_takes_effect(warm):
    warm.add_package(biowild_env)
    setup = game_core.load_game("biowild").setup()
    first, attack = setup.numbers()[0], int(setup.content["deck"]["stances"]["base"].flat[0])
    for path in cache_folder().glob("study-*"):  # Building content needs this kernel, which is slow to make.
        shutil.copy(path, warm.cache)
    assert warm.run(BIOWILD.format(content="GAME.setup().content")) == Run([1, 1, attack], compiled=True)

    edited = setup.with_numbers({(first.item, first.field): attack + 1})
    (warm.code / "biowild_env/data/deck.csv").write_text(edited.files()["deck.csv"], "utf-8")
    script = BIOWILD.format(content="GAME.setup(hands=2).content")
    assert warm.run(script) == Run([1, 2, attack + 1], compiled=False)

    # A seat that is its own rival always draws.
    warm.append("biowild_env/state.py", "@inline_rule\ndef rival(seat: int) -> int:\n    return seat")
    assert warm.run(BIOWILD.format(content="Content.zeros()")) == Run([0.5, 0, 0], compiled=True)
