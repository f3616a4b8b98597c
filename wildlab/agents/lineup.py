"""From the names and objects that a user gives to who plays."""

import hashlib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from types import CodeType
from typing import Any, NamedTuple, TypeAlias, cast

from game_core.batch.turns import Agent, as_agent, is_agent, name_of, notes_on
from game_core.content.files import MANIFEST
from game_core.errors import Faults, InputError, quoted, unknown
from game_core.game import Game, Setup, game_of
from game_core.players import AUTOMA, Player, agent_names, automa_of, player_of
from wildlab.agents.expert import Expert
from wildlab.agents.expert.agent import levels_of, require_expertise
from wildlab.agents.expert.names import KINDS, expert_named
from wildlab.agents.search import Search

FORMS = ("expert", "mcts:N", "ppo", "policy:DIR", "module:object")


class Entrant(NamedTuple):
    """`agent` is a name only if it is a compiled player or an Automa."""

    name: str
    agent: str | Agent


Agents: TypeAlias = str | Agent | Sequence[str | Agent | Entrant] | Mapping[str, str | Agent]


class Lineup(NamedTuple):
    """One entry for each player."""

    names: tuple[str, ...]
    players: tuple[Player, ...]
    agents: tuple[Agent | None, ...] = ()  # Those that Python runs.
    notes: tuple[str, ...] = ()

    @property
    def mixed(self) -> bool:
        return len(set(self.names)) > 1 or len(set(map(id, self.agents))) > 1

    @property
    def experts(self) -> list[Expert]:
        return [agent for agent in self.agents if isinstance(agent, Expert)]

    @property
    def in_python(self) -> bool:
        """Whether Python must be asked for some choices. Experts play in compiled code."""
        return self.players.count(Player.PYTHON) > len(self.experts)

    @property
    def members(self) -> int:
        """Of its largest panel of experts."""
        return max((expert.members for expert in self.experts), default=1)

    def with_experts(self, change: Callable[[Expert], Expert]) -> "Lineup":
        """An expert that has several seats is changed once."""
        changed = {id(expert): change(expert) for expert in self.experts}
        return self._replace(agents=tuple(changed.get(id(agent), agent) for agent in self.agents))

    def described(self, setup: Setup | None = None) -> dict[str, Any]:
        """What tells these agents from others: their names, and any weights or code behind the names."""
        return {
            "agents": ",".join(self.names),
            "agent_code_digest": "".join(digest_of(agent, setup) for agent in self.agents),
        } | ({"experts": self.members} if self.members > 1 else {})


def digest_of(agent: object, setup: Setup | None = None) -> str:
    """An agent's own `digest`, or else that of the code of a user's `act`. A search is known by its name."""
    if isinstance(agent, Expert):
        return agent.digest_on(setup) if setup else ""

    def text(code: object) -> str:
        if not isinstance(code, CodeType):
            return repr(sorted(map(repr, code)) if isinstance(code, frozenset) else code)
        return repr((code.co_code, code.co_names, [text(constant) for constant in code.co_consts]))

    code = getattr(getattr(agent, "act", None), "__code__", None)
    if hasattr(agent, "digest") or code is None or type(agent) is Search:
        return str(getattr(agent, "digest", None) or "")
    return hashlib.sha256(text(code).encode()).hexdigest()[:16]


def agent_named(game: Game, name: str, threads: int | None = None) -> str | Agent:
    """The environments find this through an entry point, since `game_core` may not import it."""
    name = name.strip()
    kind, colon, rest = name.partition(":")
    kind = kind.casefold()
    if name.casefold() in agent_names(game):
        return name.casefold()
    if name.casefold() in game.agents:
        return cast(Agent, game.agents[name.casefold()](threads))
    if name.casefold().endswith("+greedy") and not (kind == "policy" and os.path.exists(rest)):
        return cast(Agent, make_agent(game, name.rpartition("+")[0], greedy=True, threads=threads))
    if kind.strip() in (*KINDS, *levels_of(game)):
        require_expertise(game)
        return expert_named(game, name, threads)
    if kind == "mcts":
        if not re.fullmatch(r"\s*[0-9]{1,18}", rest):
            raise InputError(f"the agent {quoted(name)} needs its simulations a move, as in mcts:100")
        return Search(int(rest), threads=threads)
    if kind == "policy" or name.casefold() == "ppo":
        from wildlab.agents.policy import Policy

        if kind == "policy" and not rest:
            raise InputError(f"the agent {quoted(name)} needs its folder, as in policy:runs/first")
        return Policy.load(rest, threads=threads) if rest else Policy.shipped(game, threads)
    if kind and rest and kind + colon not in (AUTOMA, "ppo:"):
        from wildlab.agents.plugins import UserAgent

        return UserAgent(name)
    if os.path.isfile(os.path.join(name, MANIFEST)):
        raise InputError(f"{quoted(name)} is a folder. To play its policy, write policy:{name}")
    if "+" in name and name.partition("+")[0] in ("ppo", *game.agents):
        raise InputError(unknown("agent", name, [f"{name.partition('+')[0]}+greedy"]))
    forms = [form for form in FORMS if game.expertise or form not in KINDS]
    raise InputError(
        unknown("agent", name, [*agent_names(game), *list(levels_of(game))[:-1], *game.agents, *forms])
    )


def adapted(value: object) -> Agent | None:
    """`game_core` finds this beside `agent_named`."""
    from wildlab.agents import adapters

    return adapters.adapted(value)


def make_agent(
    game: str | Game | Setup, agent: object, *, greedy: bool = False, threads: int | None = None
) -> Any:
    """Any agent as an object whose `act` takes a `Batch` or a `Turn`. Greedy play draws no lots."""
    from wildlab.agents.wrappers import Greedy, Heuristic, Uniform, Wrapped

    made = agent_named(game_of(game), agent, threads) if isinstance(agent, str) else as_agent(agent)
    if automa_of(made):
        raise InputError(f"{made} is played by the rules. Seat it when you set the game up")
    if isinstance(made, str):
        made = Uniform() if made == Uniform.name else Heuristic()
    return Greedy(made) if greedy else made if hasattr(made.act, "answers_batches") else Wrapped(made)


def entrants(game: Game, agents: Agents, threads: int | None = None) -> list[Entrant]:
    """A name that is given twice is one agent."""
    given: Sequence[tuple[str | None, object]]
    if isinstance(agents, Mapping):
        given = [(str(label), agent) for label, agent in agents.items()]
    else:
        listed = agents.split(",") if isinstance(agents, str) else agents
        single = is_agent(listed) or isinstance(listed, Entrant) or hasattr(listed, "forward")
        several = hasattr(listed, "__iter__") and not single
        each = list(listed) if several else [listed]  # type: ignore[arg-type]
        given = [agent if isinstance(agent, Entrant) else (None, agent) for agent in each]
    faults, found, made, wrapped = Faults(), [], dict[str, str | Agent](), dict[int, Agent]()
    for label, agent in given:
        with faults:
            if isinstance(agent, str):
                key = agent.strip()
                new = made.get(key) or agent_named(game, key, threads)
                apart = isinstance(new, Expert) and new.origin is not None  # Its name does not tell.
                agent = made[key] = new if apart else made.setdefault(name_of(new), new)
            else:
                agent = wrapped.setdefault(id(agent), as_agent(agent))
            found.append(Entrant(name_of(agent) if label is None else label, agent))
    faults.raise_any()
    return found


def line_up(setup: Setup, agents: Agents, threads: int | None = None) -> tuple[Setup, Lineup]:
    """The setup for these agents, and who they are. One agent stands for all the players but the Automas."""
    table = entrants(setup.game, agents, threads)
    if len(table) == 1:
        (only,) = table
        if automa_of(only.agent):
            raise InputError(f"an Automa takes one seat. Name its opponent too, as in heuristic,{only.agent}")
        table = [Entrant(AUTOMA + name, AUTOMA + name) if name else only for name in setup.automas]
        table = table or [only] * setup.seats
    setup = setup.seated([automa_of(agent) for _, agent in table])
    faults, notes = Faults(), []
    for _, agent in table:
        with faults:
            notes += notes_on(agent, setup)
    faults.raise_any()
    return setup, Lineup(
        tuple(name for name, _ in table),
        tuple(player_of(agent) if isinstance(agent, str) else Player.PYTHON for _, agent in table),
        tuple(None if isinstance(agent, str) else agent for _, agent in table),
        tuple(dict.fromkeys(notes)),
    )
