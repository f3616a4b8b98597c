"""The experts at a table, as a kernel takes them."""

from collections.abc import Sequence

import numpy as np

from game_core.game import Setup
from game_core.jit import Array, row
from game_core.network import Network, aligned
from wildlab.agents.expert.agent import Expert
from wildlab.agents.expert.choosing import Bench


def benched(setup: Setup, agents: Sequence[object]) -> tuple[Array, Array]:
    """Their networks, and a `Bench`. `agents` has one for each player."""
    benches, parts = Bench.zeros(), list[Array]()
    bench = row(benches, 0)
    for player, agent in enumerate(agents):
        if isinstance(agent, Expert):
            own = agent.networks(setup)
            parts += [own] * all(own is not part for part in parts)
            earlier = parts[: [own is part for part in parts].index(True)]
            bench.first[player], bench.members[player] = sum(map(len, earlier)), len(own)
            bench.deep[player] = agent.search
            bench.lapses[player], bench.noise[player] = agent.skill(setup.game)
    if len(parts) == 1:
        return parts[0], benches
    return np.concatenate(parts, out=aligned(Network, sum(map(len, parts)))), benches
