"""The property: an input is refused with an `InputError` that names its place, or it works throughout."""

import io
import json
import tempfile
import warnings
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import openpyxl

import wildlab
from game_core.jit.mode import BOUNDS_CHECKED
from tests.fuzz.inputs import STORED_RUNS
from wildlab import InputError

REFUSED, READ, PLAYED = "refused", "read", "played"


class _Refused(Exception):
    pass


@contextmanager
def refusing(*places):
    try:
        yield
    except InputError as error:
        assert error.problems
        for problem in error.problems:
            assert any(place in problem for place in places), f"the message names no place: {problem}"
            assert len(problem) < 3000, f"the message is too long to read: {problem[:200]}"
        raise _Refused from None


def check(case, deep=lambda: True):
    """Returns how far the case went. `deep` says whether one that is read is played too."""
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", RuntimeWarning)
        folder = Path(scratch, "input")
        for name, data in case.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        try:
            return globals()[case.use](folder, deep, *case.arguments)
        except _Refused:
            return REFUSED


def content(folder, deep, game, file=None, options=None):
    """A fault may show in a shipped file that refers to the user's, or in an option that does."""
    given = {"deck": folder / file} if file else {"content": folder}
    with refusing(str(folder), "the shipped "):
        setup = wildlab.load_game(game).setup(**given)
        wildlab.check(setup)
    if options:
        with refusing(""):
            setup = setup.with_settings(**options)
    with refusing(" limit"):
        for agents in ("random", "heuristic") if BOUNDS_CHECKED else ():
            wildlab.simulate(setup, games=100, agents=agents, threads=1)
        if not deep():
            return READ
        play(setup, folder.parent)
    return PLAYED


def play(setup, scratch):
    assert setup.content.size  # BioWild studies its deck here, which takes too long in Python.
    if not BOUNDS_CHECKED:
        with wildlab.plain_python():  # That checks every index too.
            wildlab.simulate(setup, games=1, agents="random", threads=1)
    json.dumps(wildlab.simulate(setup, games=8, out=scratch / "run", threads=1).to_dict(), allow_nan=False)
    told = wildlab.replay(scratch / "run", 1)
    assert told.result and not told.notes
    ElementTree.fromstring(told.draw().svg())
    assert wildlab.replay(told.save(scratch / "game.json")).text() == told.text()
    options = {"agents": "heuristic", "games": 8, "skip": "stronger,rulings", "threads": 1}
    result = wildlab.balance(setup, **options, out=scratch / "lab")
    assert str(result) and json.dumps(result.to_dict(), allow_nan=False)
    assert openpyxl.load_workbook(io.BytesIO((scratch / "lab" / "tables.xlsx").read_bytes())).sheetnames


def replay(folder, deep):
    with refusing("game.json"):
        told = wildlab.replay(folder / "game.json")
    assert told.text().encode() and told.to_json() and repr(told).encode()
    if not deep():
        return READ
    assert told.html().encode()
    return PLAYED


def run(folder, deep, verb):
    """Each way to open it is tried, whatever became of the others."""
    ways = (
        lambda: wildlab.replay(folder, 1).text(),
        lambda: wildlab.open_run(folder).summary,
        lambda: wildlab.open_run(folder).items("decisions > 0"),
        lambda: list(wildlab.open_run(folder).rows()),
        lambda: STORED_RUNS[verb](folder),
    )
    outcome = PLAYED
    for way in ways:
        try:
            with refusing(str(folder)):
                way()
        except _Refused:
            outcome = REFUSED
    return outcome


def policy(folder, deep):
    with refusing(str(folder)):
        agents = [wildlab.Policy.load(folder), "random"]
        wildlab.simulate("biowild", deck="six", agents=agents, games=8, out=folder.parent / "run", threads=1)
    assert not wildlab.replay(folder.parent / "run", 1).notes
    return PLAYED
