"""A user's own agent, named as `module:object` or `file.py:object`."""

import hashlib
import importlib
import importlib.util
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import reduce
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from game_core.batch.turns import Adapter, Turn, declared_layout, notes_on
from game_core.compat import stands_in_for_users
from game_core.errors import InputError, printable, quoted, unknown
from game_core.game import Game, Setup
from game_core.registry import adapted_agent
from wildlab.agents import sources

_IMPORTED: dict[str, str | None] = {}


@contextmanager
def _blamed(name: str, doing: str) -> Iterator[None]:
    """The command line shows no traceback, so an error says where in the user's code it arose."""
    try:
        with redirect_stdout(sys.stderr):  # Standard output is for results.
            yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__)[1:] if f.filename != __file__]
        own = [
            f for f in frames if not f.filename.startswith("<") and "importlib" not in Path(f.filename).parts
        ]
        last = [f for f in own if f.filename == own[0].filename][-1:]
        place = "".join(f" ({frame.filename}, line {frame.lineno})" for frame in last)
        if isinstance(error, SyntaxError) and error.filename:
            error.msg, place = f"{error.msg} in {error.filename}", ""
        missing = f". {folders_searched(error.name)}" if isinstance(error, ModuleNotFoundError) else ""
        raise InputError(
            f"the agent {name} failed {doing}: {type(error).__name__}: {error}{place}{missing}"
        ) from error


@contextmanager
def _following_edits() -> Iterator[None]:
    """Python imports a module once. Those that loading an agent brought in are loaded again after an edit."""
    if any(
        sources.source_digest(name) != digest for name, digest in _IMPORTED.items() if name in sys.modules
    ):
        sources.forget(_IMPORTED)
        _IMPORTED.clear()
    before = set(sys.modules)
    try:
        yield
    finally:
        new = set(sources.reloadable()) - before
        _IMPORTED.update({name: sources.source_digest(name) for name in new})


def load_object(name: str) -> tuple[ModuleType, Any]:
    """What `module:object` names, with its module."""
    where, _, path = name.rpartition(":")
    module = _module(name, where, path)
    try:
        return module, reduce(getattr, path.split("."), module)
    except AttributeError:
        public = [key for key in vars(module) if not key.startswith("_")]
        file = getattr(module, "__file__", None) or where
        raise InputError(f"the agent {name}: in {file}, {unknown('object', path, public)}") from None


class UserAgent(Adapter):
    """The object is an agent or a model, a class that makes one unaided, or a function of the turn."""

    def __init__(self, name: str) -> None:
        self.name = name
        with _blamed(name, "to load"), _following_edits():
            module, found = load_object(name)
            self.module = module.__name__
            made = found() if isinstance(found, type) else found
            self.agent: Any = adapted_agent(made) or made
            source = Path(getattr(module, "__file__", None) or "")
            self.digest = hashlib.sha256(source.read_bytes()).hexdigest()[:16] if source.is_file() else None
        if not callable(getattr(self.agent, "act", self.agent)):
            raise InputError(f"the agent {name} has no act(turn), and is not a function either")
        if hasattr(self.agent, "probabilities"):
            self.probabilities = self._probabilities

    def __reduce__(self) -> tuple[Any, ...]:
        """A cluster's worker loads its own copy of the user's code."""
        return _same_agent, (self.name, self.digest)

    def layout_in(self, game: Game) -> str | None:
        return declared_layout(self.agent, game)

    def act(self, turn: Turn) -> Any:
        with _blamed(self.name, "in act"):
            return getattr(self.agent, "act", self.agent)(turn)

    def check(self, setup: Setup) -> list[str]:
        with _blamed(self.name, "in check"):
            return notes_on(self.agent, setup)

    def _probabilities(self, turn: Turn) -> Any:
        with _blamed(self.name, "in probabilities"):
            return self.agent.probabilities(turn)


def load_network(name: str) -> Any:
    try:
        with _blamed(name, "to load"), _following_edits():
            return load_object(name)[1]
    except InputError as error:
        raise InputError(str(error).replace("the agent", "the network", 1)) from error


def _same_agent(name: str, digest: str | None) -> UserAgent:
    try:
        agent = UserAgent(name)
    except InputError as error:
        raise InputError(f"on a worker, {error}") from None
    if agent.digest != digest:
        raise InputError(f"the agent {name} has other code on a worker than here. Copy it there again")
    return agent


def _module(name: str, where: str, wanted: str) -> ModuleType:
    """A package in the working folder comes first, then what is installed, then the rest of that folder."""
    is_file = where.casefold().endswith(".py")
    path = Path(where).expanduser().absolute()
    if is_file and not path.is_file():
        raise InputError(
            f"the agent {name}: there is no file {quoted(where)}. Folders searched: {path.parent}"
        )
    if (folder := str(path.parent) if is_file else os.getcwd()) not in sys.path:
        sys.path.append(folder)
    importlib.invalidate_caches()
    if is_file:
        key = f"wildlab_agent_{os.fsencode(path).hex()}"
        spec = importlib.util.spec_from_file_location(key, path, loader=SourceFileLoader(key, str(path)))
        assert spec and spec.loader
        sys.modules[key] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module
    top, _, inner = where.partition(".")
    if inner and top not in sys.modules and Path(top, "__init__.py").is_file():
        _import_from(folder, top)
    absent = f"the agent {name}: no module {quoted(where)} is installed or in the working folder. "
    try:
        module = importlib.import_module(where)
    except ModuleNotFoundError as error:
        if not f"{where}.".startswith(f"{error.name}.") and not stands_in_for_users(where):
            raise
        _require_not_hidden(name, where, None)
        raise InputError(absent + folders_searched(where)) from None
    _require_not_hidden(name, where, module)
    if stands_in_for_users(where) and not hasattr(module, wanted.partition(".")[0]):
        raise InputError(absent + folders_searched(where))
    return module


def _import_from(folder: str, package: str) -> None:
    sys.path.insert(0, folder)
    try:
        importlib.import_module(package)
    finally:
        sys.path.remove(folder)


def _require_not_hidden(name: str, where: str, found: ModuleType | None) -> None:
    local = Path(where.replace(".", "/") + ".py")
    if local.is_file() and not local.samefile(getattr(found, "__file__", None) or os.curdir):
        raise InputError(
            f"the agent {name}: an installed module hides your {local}. Name it as {local}:OBJECT"
        )


def folders_searched(module: str | None) -> str:
    """Those of its package, if that was found, and then Python's path."""
    package = sys.modules.get((module or "").rpartition(".")[0])
    folders = map(os.path.abspath, [*getattr(package, "__path__", ()), *sys.path])
    return f"Folders searched: {printable(', '.join(filter(os.path.exists, dict.fromkeys(folders))))}"
