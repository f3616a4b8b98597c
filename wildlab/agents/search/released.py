"""Two rules of the search in the form in which they were released. `game_core/compat` offers them."""

from typing import Any

from game_core.chance import REDEAL_LANE, start
from game_core.contract import redeal
from game_core.jit import Array, copy, rule, scratch
from wildlab.agents.search.mcts import SearchNode, SearchPlan, Walk, best_edge, try_action


@rule
def select(node: SearchNode, seed: Any, seat: int) -> int:
    walk = scratch(Walk)
    walk.seed, walk.actions, node.mean = seed, 0, node.total / max(node.visits, 1)
    return best_edge(node, walk, seat)


@rule
def simulate(
    position: Any,
    content: Any,
    layout: Any,
    plan: SearchPlan,
    walk: Walk,
    action: int,
    seen: Array,
    keys: Array,
    nodes: Array,
) -> float:
    world, walk.actions = scratch(position), 0
    copy(world, position)
    start(world.chance, walk.seed, 0, REDEAL_LANE)
    redeal(world, content, position.to_move)
    return try_action(world, content, layout, plan, walk, action, seen, keys, nodes)
