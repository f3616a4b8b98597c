"""Every name, argument, flag and command of a release still works. `record.py` made the lists."""

import importlib
import inspect
import json
import pkgutil
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import pytest
import typer

import wildlab
from game_core.compat import names
from game_core.game import Setup
from game_core.jit import Kernel, Rule
from wildlab.cli import app

ROOT = Path(__file__).parents[2]
RELEASE = ROOT / "tests" / "fixtures" / "release-7619c7f"
NAMES = json.loads((RELEASE / "names.json").read_text())
FACTS = json.loads((RELEASE / "facts.json").read_text())
# Fields of records that only a kernel reads, between its own calls. The records themselves still import.
WORKING_FIELDS = {
    "agents.mcts.Walk.luck",
    "experiments.chunks.Seats.player",
    "experiments.chunks.Seats.stream",
    "experiments.lockstep.Slot.waits_for",
    "fateforge_env.opening.Purse.weapons",
}


def faults_of_call(place, function, released):
    """A call that suited the released parameters must bind, by position and by keyword."""
    now = inspect.signature(function)
    renamed = names.KEYWORDS.get(f"{function.__module__}:{function.__qualname__}", {})
    old = inspect.signature(eval(f"lambda {released.replace('=', '=0')}: 0")).parameters.values()
    named = [p for p in old if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    places = [renamed.get(p.name, p.name) for p in named if p.kind is not p.KEYWORD_ONLY]
    if isinstance(function, Rule):  # Compiled code passes by position.
        required = sum(p.default is p.empty for p in now.parameters.values())
        fits = required <= sum(p.default is p.empty for p in named) and len(named) <= len(now.parameters)
        return [f"{place} takes {now}, not ({released})"] * (not fits)
    # A command's options are matched by keyword and by flag, whatever their order.
    if list(now.parameters)[: len(places)] != places and not place.startswith("experiments.cli"):
        return [f"{place} takes {now}, not ({released})"]
    open_ended = "options" in inspect.signature(inspect.unwrap(function)).parameters
    for given in (named, [p for p in named if p.default is p.empty]):
        keywords = {renamed.get(p.name, p.name): 0 for p in given if p.kind is not p.POSITIONAL_ONLY}
        if place.startswith("experiments.cli") and open_ended:
            keywords.pop("deck", None)  # Taken, but not listed: see the test of a command's function.
        try:
            now.bind(*[0 for p in given if p.kind is p.POSITIONAL_ONLY], **keywords)
        except TypeError as error:
            return [f"{place}: {error}"]
    return []


def faults_of(place, value, released):
    if isinstance(released, str):
        value = value.py_func if isinstance(value, Kernel) else value
        return faults_of_call(place, value, released) if callable(value) else [f"{place} is {value!r}"]
    if released is None:
        return [f"{place} is a module"] * inspect.ismodule(value)
    faults = [f"{place} is no class"] * (not inspect.isclass(value))
    for name, parameters in released.items():
        if not hasattr(value, name) and f"{place}.{name}" not in WORKING_FIELDS:
            faults.append(f"{place}.{name} is gone")
        elif parameters is not None:
            faults += faults_of_call(f"{place}.{name}", getattr(value, name), parameters)
    return faults


@pytest.mark.parametrize("module", NAMES)
def test_a_released_module_has_its_names_and_takes_its_arguments(module):
    found, faults = importlib.import_module(module), []
    for name, released in NAMES[module].items():
        if hasattr(found, name):
            faults += faults_of(f"{module}.{name}", getattr(found, name), released)
        else:
            faults.append(f"{module}.{name} is gone")
    assert not faults


def test_the_check_notices_a_lost_argument_and_a_lost_method():
    assert faults_of("f", lambda game, seed=0: 0, "game, games=, seed=")
    assert faults_of("f", lambda game, *, games: 0, "game, *, games=")
    assert faults_of("Setup", Setup, {"vanished": None})
    assert not faults_of("f", lambda game, games=1, more=2: 0, "game, games=")


def test_every_entry_of_the_table_leads_somewhere_and_was_released():
    for old, moved in names.NAMES.items():
        assert set(moved) <= set(NAMES[old])
    assert set(names.MODULES) <= set(NAMES)
    for place in (*names.KEYWORDS, *names.MEMBERS):
        assert callable(pkgutil.resolve_name(place))


@pytest.mark.parametrize(
    "script",
    [
        "from dei_env.advice import outlook; import dei_env.heuristic.evaluate as new; assert outlook is new",
        "import dei_env.deeds.walking; assert dei_env.deeds.walking.deed_options",
        "from dei_env.happenings import *; assert Happened.PHASE",
        "from biowild_env.content import *; assert load().seats == 2 and BioWild",
        "from dei_env import rules; assert rules.reset.py_func and rules.legal.py_func and rules.run.py_func",
        "from experiments import statistics, simulate; import wildlab; assert simulate is wildlab.simulate",
        "from game_core.batch import Batch; from game_core.registry import load_game; assert Batch",
    ],
)
def test_each_form_of_import_works_as_the_first_in_a_process(script):
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


@pytest.mark.parametrize(("verb", "flags"), FACTS["flags"].items(), ids=list(FACTS["flags"]))
def test_a_verb_has_its_released_flags(verb, flags):
    """`--deck` is BioWild's own option, which every verb that takes a game accepts."""
    own = {flag for option in typer.main.get_command(app).commands[verb].params for flag in option.opts}
    assert set(flags) - own == {"--deck"} & set(flags)


@pytest.mark.parametrize("verb", [verb for verb, flags in FACTS["flags"].items() if "--deck" in flags])
def test_a_verb_reads_the_deck_that_it_is_given(run_cli, verb):
    more = {"export": "--out x", "train": "--out x", "tournament": "--agents random,random"}
    more |= {"exploit": "--agent random", "compare": "six"}
    run = run_cli(verb, "biowild", "--deck", "nowhere.csv", *more.get(verb, "").split())
    assert run.code == 2 and "nowhere.csv" in run.err and "option" not in run.err


def test_a_commands_function_still_takes_deck():
    from experiments.cli.content import check

    with pytest.raises(wildlab.InputError, match=r"nowhere\.csv"):
        check("biowild", deck="nowhere.csv")


@pytest.mark.parametrize(("group", "name", "value"), FACTS["entry_points"])
def test_a_released_entry_point_leads_to_the_same_object(group, name, value):
    (entry,) = entry_points(group=group, name=name)
    assert entry.load() is pkgutil.resolve_name(value)


@pytest.mark.parametrize("module", FACTS["python -m"])
def test_a_released_module_is_still_a_command(module):
    """Two of the studies take no arguments and run for minutes, so only their start is checked."""
    script = (
        f"import importlib.util as u; assert '__main__' in u.find_spec({module!r}).loader.get_source(None)"
    )
    quick = module.rpartition(".")[2] not in ("agent_study", "biowild_study")
    arguments = ["-m", module, "--help"] if quick else ["-c", f"{script}; import {module}"]
    run = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, cwd=ROOT)
    assert run.returncode == 0 and ("usage" in run.stdout.casefold()) == quick, run.stderr


def test_a_game_may_override_a_renamed_method_under_either_name():
    base = wildlab.load_game("biowild").setup()

    class Old(type(base)):
        def lens(self):
            return "old", super().lens().games

    class New(type(base)):
        def metrics(self):
            return "new"

    old, new = (kind(base.deck, base._settings) for kind in (Old, New))
    assert old.metrics() == old.lens() == ("old", base.metrics().games)
    assert new.metrics() == new.lens() == "new"


def test_a_released_handicap_still_weakens_the_heuristic():
    from experiments.biowild_study import handicapped, never_sacrifice, unchanged

    setup = wildlab.load_game("biowild").setup()
    control = handicapped(setup, unchanged, 100)
    assert handicapped(setup, never_sacrifice, 100).high < 0.3 and control.low < 0.5 < control.high


def test_a_renamed_option_keeps_its_released_spelling(tmp_path):
    from wildlab.agents.training.config import PPOConfig

    old, new = PPOConfig(trace=0.5), PPOConfig(gae_lambda=0.5)
    assert old == new and old.trace == new.gae_lambda == 0.5
    for keyword in ("recipe", "config"):
        with pytest.raises(wildlab.InputError, match="less than or equal to 1"):
            wildlab.train("biowild", steps=1, out=tmp_path, **{keyword: {"trace": 2}})
