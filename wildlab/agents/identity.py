"""Whether a user's agent is the one that played a stored run. docs/reference/files.md has the rules."""

import dis
import functools
import hashlib
import os
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from game_core.batch.turns import as_array, name_of
from game_core.game import LOADED, Setup
from wildlab.agents.expert import Expert
from wildlab.agents.plugins import UserAgent
from wildlab.agents.policy import Policy
from wildlab.agents.policy.graph import GraphNetwork
from wildlab.agents.policy.network import Network
from wildlab.agents.search import Search
from wildlab.agents.sources import is_users, is_users_to_import

TRUST = "WILDLAB_TRUST_AGENTS"
ADVICE = f"Choose another folder or, if you know that nothing has changed, set {TRUST}=1"


class Identity(NamedTuple):
    names: str
    digest: str | None  # None if some part of an agent cannot be examined.
    declared: bool  # Each agent gave its own digest, and so vouches for all that its play depends on.


def trusted() -> bool:
    return os.environ.get(TRUST, "").strip() not in ("", "0")


def is_built_in(agent: object) -> bool:
    """A run's command says all about these: a policy by its weights, and a search by its name."""
    if type(agent) is Search:
        return agent.name == Search(agent.simulations, playouts=agent.playouts).name
    if type(agent) is Policy:
        return isinstance(agent.network, Network | GraphNetwork)
    return agent is None or type(agent) in (str, Expert) or comes_with_game(agent)


def comes_with_game(agent: object) -> bool:
    """Whether it is one of a `Game.agents`."""
    package = type(agent).__module__.partition(".")[0]
    return any(
        name_of(agent) in game.agents and game.state.__module__.startswith(f"{package}.")
        for game in LOADED.values()
    )


def identity_of(agents: Iterable[object]) -> Identity | None:
    """None if all are built in."""
    own = list({id(agent): agent for agent in agents if not is_built_in(agent)}.values())
    if not own:
        return None
    inner = [agent.agent if isinstance(agent, UserAgent) else agent for agent in own]
    declared = [_declared(agent) for agent in inner]
    digests = [mark or _examined(agent) for mark, agent in zip(declared, inner, strict=True)]
    digest = hashlib.sha256(repr(digests).encode()).hexdigest()[:16] if all(digests) else None
    return Identity(", ".join(dict.fromkeys(map(name_of, own))), digest, all(declared))


def _declared(agent: object) -> str | None:
    """The digest that a subclass inherits from `Policy` says nothing of the subclass."""
    if type(agent) is not Policy and getattr(type(agent), "digest", None) is Policy.digest:
        return None
    digest = getattr(agent, "digest", None)
    return repr(digest) if isinstance(digest, str | bytes | int) else None


def _examined(agent: object) -> str | None:
    try:
        return _digest(agent)
    except Exception:  # Objects refuse to be taken apart in any way that they like.
        return None


def _digest(value: object) -> str:
    digest = hashlib.sha256()
    for part in _parts(value, {}):
        digest.update((part if isinstance(part, bytes) else ascii(part).encode()) + b"\0")
    return digest.hexdigest()


def _parts(value: Any, seen: dict[int, Any]) -> Iterator[object]:
    """All the user's code and all the data that a value reaches.

    Unlike a pickle, this has the code of functions, and is the same in every process.
    """
    if value is None or type(value) in (bool, int, float, complex, str, bytes, type(...)):
        yield type(value).__name__
        yield value
    elif id(value) in seen:
        yield seen[id(value)][0]
    else:
        if not isinstance(value, tuple | frozenset | CodeType):  # Python shares equal ones, or not, at will.
            seen[id(value)] = len(seen), value  # It is held, so that no other value gets its id.
        inside = _inside(value)
        yield type(value).__qualname__, len(inside)
        for part in inside:
            yield from _parts(part, seen)


def _inside(value: Any) -> list[Any]:
    if type(value) in (list, tuple):
        return list(value)
    if type(value) is dict:
        return list(value.items())
    if type(value) in (set, frozenset):
        return sorted(map(_digest, value))
    if isinstance(value, np.ndarray):
        return [str(value.dtype), value.shape, value.tolist() if value.dtype.hasobject else value.tobytes()]
    if isinstance(value, Setup):
        return [value.digest]
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, value.co_consts]
    if isinstance(value, ModuleType):
        return _variables(vars(value)) if is_users(value.__name__) else [value.__name__]
    if isinstance(value, FunctionType):
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        if not is_users(value.__globals__.get("__name__")):
            return [value.__qualname__, *enclosed]
        own = value.__code__, value.__defaults__, value.__kwdefaults__, vars(value)
        return [*own, *enclosed, *_reached(value.__code__, value.__globals__)]
    if isinstance(value, type):
        members = sorted(vars(value).items()) if is_users(value.__module__) else ()
        own_members = [(k, v) for k, v in members if isinstance(v, FunctionType) or not _is_pythons(k)]
        return [value.__qualname__, *own_members, *value.__bases__ * bool(members)]
    if isinstance(value, property | functools.cached_property):
        return [value.fget if isinstance(value, property) else value.func]
    if type(value).__module__.startswith("torch") and hasattr(value, "detach"):
        return [as_array(value.detach().double())]
    if callable(value) or isinstance(value, classmethod):
        for wrapped in ("py_func", "__wrapped__"):
            if isinstance(function := getattr(value, wrapped, None), FunctionType):
                return [function, getattr(value, "__self__", None)]
    recipe = value.__reduce_ex__(4)
    return [recipe] if isinstance(recipe, str) else [*recipe[:3], *(list(p or ()) for p in recipe[3:5])]


def _is_pythons(member: str) -> bool:
    return member.startswith(("__", "_abc_"))


def _variables(scope: dict[str, Any]) -> list[Any]:
    return [(name, value) for name, value in list(scope.items()) if not _is_pythons(name)]


def _reached(code: CodeType, scope: dict[str, Any]) -> Iterator[Any]:
    """The globals that some code names, and the user's modules that it imports as it runs."""
    if "globals" in code.co_names:
        yield _variables(scope)
    yield from (scope[name] for name in code.co_names if name in scope and not _is_pythons(name))
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME" and (level.argval or is_users_to_import(step.argval)):
            yield __import__(step.argval, scope, None, names.argval, level.argval)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _reached(constant, scope)
