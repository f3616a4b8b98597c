"""The options that verbs share, declared once for Python and for the command line. It imports little."""

from __future__ import annotations

import functools
import inspect
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, TypeVar, cast

if TYPE_CHECKING:
    from game_core.game import FilePath
    from wildlab.agents.lineup import Agents

P = ParamSpec("P")
R = TypeVar("R")

AGENT_NAMES = (
    "random, heuristic, expert, generalist, a level such as casual, mcts:N, ppo, policy:DIR, automa:NAME "
    "or module:object. AGENT+greedy takes the likeliest action"
)
REQUIRED = inspect.Parameter.empty


def _option(default: Any, kind: type, metavar: str, text: str) -> Any:
    """The last three are its type and its help on the command line."""
    return field(default=default, metadata={"kind": kind, "metavar": metavar, "help": text})


def _warn(note: str) -> None:
    """The warning points at the user's own line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("wildlab.", "game_core.")):
        frame, level = frame.f_back, level + 1
    warnings.warn(note, stacklevel=level)


@dataclass(frozen=True)
class Options:
    """As the caller gave them. `runner.runs.prepare` checks them."""

    games: int | None = _option(None, int, "N", "How many games to play.")
    precision: float | str | None = _option(
        None, str, "P", "In place of --games: play until rates are known to ±P, such as 0.002."
    )
    agents: Agents | None = _option(
        "heuristic", str, "A,B", f"One for each seat, or one for all: {AGENT_NAMES}."
    )
    seed: int = _option(0, int, "S", "The same seed gives the same result.")
    threads: int | None = _option(None, int, "T", "By default, one for each core.")
    out: FilePath | None = _option(None, str, "DIR", "Keep the run in this folder, or resume it there.")
    scheduler: str | None = _option(None, str, "ADDRESS", "Play on the workers of this Dask scheduler.")
    worker_wait: int | None = _option(
        None, int, "SECONDS", "How long to wait for a Dask worker: by default 10 at the start, and 60 later."
    )
    progress: bool | None = None
    # The game's content and settings.
    setup: Mapping[str, Any] = field(default_factory=dict)
    # The command line prints notes, where Python warns. It also shows a result before that is saved.
    note: Callable[[str], None] = _warn
    on_result: Callable[[Any], None] = lambda result: None

    def announce(self, notes: Iterable[str], of_agents: Iterable[str] = ()) -> None:
        """Tell what is known before the first game. In Python, only that of the agents is a warning."""
        for note in of_agents if self.note is _warn else notes:
            self.note(note)

    @property
    def playing(self) -> dict[str, Any]:
        """Those that `runner.runs.prepare` takes."""
        return {name: getattr(self, name) for name in ("games", "precision", "agents", "seed", "threads")}


FIELDS = {part.name: part for part in fields(Options)}


def _taking(names: str, **defaults: Any) -> dict[str, Any]:
    return {name: defaults.get(name, FIELDS[name].default) for name in names.split()}


_RUN = _taking("games precision agents seed threads out scheduler worker_wait")
# The options of each verb, with their defaults.
TAKEN = {
    **dict.fromkeys(("simulate", "sweep"), _RUN),
    # The lab's agents are by default the game's expert, if it has one.
    **dict.fromkeys(("balance", "compare"), _RUN | {"agents": None}),
    "explain": _taking("games agents seed threads out scheduler worker_wait", agents=None),
    "tune": _taking("games agents seed threads out scheduler worker_wait", agents=None),
    "tournament": _taking("agents games seed threads out", agents=REQUIRED, games=10_000),
    "train": _taking("out games seed threads", out=REQUIRED, games=10_000),
    "solo": _taking("games precision seed threads out scheduler worker_wait"),
    "exploit": _taking("games seed threads out", games=10_000),
    "benchmark": _taking("agents games seed threads out", agents=REQUIRED),
    "dataset": _taking("agents games seed threads out", games=1000),
}


def spliced(body: Callable[..., Any], shared: Iterable[inspect.Parameter]) -> inspect.Signature:
    """The signature of `body`, with `shared` in place of its parameter `options`."""
    signature = inspect.signature(body)
    own = [parameter for parameter in signature.parameters.values() if parameter.name != "options"]
    return signature.replace(parameters=sorted([*own, *shared], key=lambda parameter: parameter.kind))


class Verb(Protocol[P, R]):
    run: Callable[P, R]  # It takes the shared options as one `Options`, as the command line has them.

    def __call__(self, *args: Any, **keywords: Any) -> R: ...


def verb(body: Callable[P, R]) -> Verb[P, R]:
    """Give a function its shared options as keywords. Any other keyword is content or a setting."""
    taken, keyword = TAKEN[body.__name__] | {"progress": None}, inspect.Parameter.KEYWORD_ONLY
    shared = [inspect.Parameter(n, keyword, default=v, annotation=FIELDS[n].type) for n, v in taken.items()]
    signature = spliced(body, [*shared, inspect.Parameter("options", inspect.Parameter.VAR_KEYWORD)])

    @functools.wraps(body)
    def public(*args: Any, **keywords: Any) -> Any:
        try:
            given = signature.bind(*args, **keywords)
        except TypeError as error:
            raise TypeError(f"{body.__name__}(): {error}") from None
        setup = given.arguments.pop("options", {})
        options = Options(**{n: given.arguments.pop(n, v) for n, v in taken.items()}, setup=setup)
        return body(*given.args, **given.kwargs, options=options)  # type: ignore[arg-type]

    helps = (f"{name}: {about['help']}" for name in taken if (about := FIELDS[name].metadata))
    rest = [
        "progress: Whether to show progress. By default, only in a notebook.",
        "options: The game's content and settings.",
    ]
    public.__doc__ = "\n".join([inspect.getdoc(body) or "", "", *helps, *rest]).replace("--games", "games")
    vars(public).update(__signature__=signature, run=body)
    return cast(Verb[P, R], public)
