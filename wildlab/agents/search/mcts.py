"""Information-set Monte Carlo tree search, guided by the heuristic.

docs/reference/methods.md gives the method.
Every simulation starts from a redeal. Each seat has a tree of its own, whose nodes are what it has seen and
done since the root. Values are in units of about one standard deviation of a game's result.
"""

import math
from typing import Annotated, Any

import numpy as np

from game_core.chance import ODD, REDEAL_LANE, fold, mix, scrambled, seek, start
from game_core.contract import (
    MAX_ACTIONS,
    Choices,
    Contents,
    Counter,
    ObservationLayout,
    Outcome,
    States,
    advise,
    apply,
    begin,
    is_one_set,
    list_choices,
    margin,
    observe,
    outcome,
    redeal,
)
from game_core.events import MAX_SEATS, Log
from game_core.jit import (
    Array,
    Floats,
    Ints,
    Record,
    absent,
    clear,
    copy,
    field,
    inline_rule,
    kernel,
    members,
    overlay,
    reads,
    row,
    rule,
    scratch,
    writes,
)
from game_core.jit.digests import digest
from game_core.jit.hardware import claim
from game_core.players import Player, Players, Seats, play_compiled, random_action

WIDTH = 16  # The most actions that a node keeps: the heuristic's best.
BREADTH = 0.5  # The root compares this many actions for each unit of the root of the simulations.
POINTS_WEIGHT = 0.7  # Of a value. The rest is the result, which is what counts but is noisier.
TRUST = 5.0  # The evidence that it takes to overrule the heuristic, for each e-fold of its gap in score.
PRIOR_VISITS = 50.0  # Below the root, the heuristic's opinion counts as this many simulations.
EXPLORATION = 1.0
_PRIOR_VARIANCE, _PRIOR_FREEDOM = 0.25, 4.0
_GAUGE_GAMES = 256
_MOST_STEPS = 256
_MOST_NOISES = 64
_SMALL_VIEW = 64  # Words. Such an observation goes on the stack, from where the compiler can lift it.
_NONE = -1
MOST_KEYS = 2**17
_NUMBER, _TAKEN = np.uint64(MOST_KEYS - 1), np.uint64(MOST_KEYS)
_ACTION_KEYS = scrambled(np.arange(MAX_ACTIONS, dtype=np.uint64))
# The tangent to an edge's bonus for exploration, at no visits.
_FIRST_BONUS, _BONUS_SLOPE = (
    EXPLORATION * math.sqrt(PRIOR_VISITS),
    EXPLORATION / (2 * math.sqrt(PRIOR_VISITS)),
)
_ROUNDING = 1e-6
_BONUSES, _SHARES = EXPLORATION * np.sqrt(PRIOR_VISITS + np.arange(256)), 1 / (PRIOR_VISITS + np.arange(256))


class SearchPlan(Record):
    simulations: int = field(np.int64)
    rows: int = field(np.int64)  # The most moves to search in one call.
    cooperative: bool = field(np.bool_)
    at_random: bool = field(np.bool_)  # How play goes on beyond the trees.
    # What a value counts. Both are 0 until `gauge` has set them.
    win_worth: float = field(np.float64)
    point_worth: float = field(np.float64)
    actions: int = field(np.int64)  # The game's.


class SearchNode(Record):
    """An information state: its actions, the heuristic's scores, and the results so far."""

    count: int = field(np.int32)
    visits: int = field(np.int32)
    total: float = field(np.float32)
    mean: float = field(np.float64)
    action: Ints = field(np.int16, WIDTH)
    score: Floats = field(np.float32, WIDTH)
    action_visits: Ints = field(np.int32, WIDTH)
    action_total: Floats = field(np.float32, WIDTH)


class Walk(Record):
    """One simulation's way through the trees."""

    nodes: int = field(np.int64)  # In the trees. This alone lasts from one simulation to the next.
    seed: Any = field(np.uint64)
    at_random: bool = field(np.bool_)
    inside: int = field(np.int64)  # The seats that have not yet left their trees.
    recall: Any = field(np.uint64, MAX_SEATS)
    steps: int = field(np.int64)
    node: Ints = field(np.int32, _MOST_STEPS)
    edge: Ints = field(np.int8, _MOST_STEPS)
    seat: Ints = field(np.int8, _MOST_STEPS)
    actions: int = field(np.int64)  # The game's, if they are so few that a world's noise is worked out once.
    noise: Floats = field(np.float64, _MOST_NOISES)  # By seat and action.


class Root(Record):
    """The actions still in the running."""

    doubt: Floats = field(np.float64, WIDTH)
    total: Floats = field(np.float64, WIDTH)


@inline_rule
def noise(seed: Any, seat: int, action: int) -> float:
    """The heuristic's noise. It holds all through a simulation, so that two lines of play stay alike."""
    return int(fold(seed, action * MAX_SEATS + seat) >> np.uint64(40)) / (1 << 24)


@rule
def advised(state: Any, content: Any, choices: Choices) -> None:
    list_choices(state, content, choices)
    advise(state, content, choices)


@inline_rule
def favourite(choices: Choices, seed: Any, seat: int) -> int:
    best, top = 0, -np.inf
    for index in range(choices.count):
        if choices.score[index] + 1 > top:
            score = choices.score[index] + noise(seed, seat, choices.action[index])
            if score > top:
                best, top = index, score
    return choices.action[best]


@rule
def open_node(node: SearchNode, choices: Choices) -> None:
    """With the heuristic's best actions, from the highest score down."""
    clear(node)
    for index in range(choices.count):
        place = min(node.count, WIDTH)
        while place and node.score[place - 1] < choices.score[index]:
            if place < WIDTH:
                node.action[place], node.score[place] = node.action[place - 1], node.score[place - 1]
            place -= 1
        if place < WIDTH:
            node.action[place], node.score[place] = choices.action[index], choices.score[index]
        node.count = min(node.count + 1, WIDTH)


@inline_rule
def add_node(node: SearchNode, choices: Choices) -> None:
    """`open_node` without the sorting, where all the actions fit."""
    if choices.count > WIDTH:
        open_node(node, choices)
        return
    clear(node)
    node.count = choices.count
    for edge in range(WIDTH):
        node.action[edge], node.score[edge] = choices.action[edge], choices.score[edge]


@inline_rule
def upper_bound(node: SearchNode, edge: int, usual: float, doubt: float) -> float:
    visits = node.action_visits[edge]
    evidence = node.action_total[edge] - visits * usual - doubt
    return (evidence + EXPLORATION * math.sqrt(PRIOR_VISITS + visits)) / (PRIOR_VISITS + visits)


@inline_rule
def best_edge(node: SearchNode, walk: Walk, seat: int) -> int:
    """The highest upper bound, from the heuristic's opinion and the results so far.

    Few edges come near the heuristic's favourite, so the rest are ruled out without a logarithm or a root:
    log(1 + gap) is at least 2 gap / (2 + gap), and a root is below its tangent.
    """
    scores, top, best = scratch(Root).total, -np.inf, 0
    for edge in range(node.count):
        action = node.action[edge]
        added = walk.noise[seat * walk.actions + action] if walk.actions else noise(walk.seed, seat, action)
        scores[edge] = score = node.score[edge] + added
        best, top = edge if score > top else best, max(top, score)
    if not node.visits:
        return best
    usual, near = node.mean, 0
    visits = node.action_visits[best]
    if visits < len(_BONUSES):
        highest = (node.action_total[best] - visits * usual + _BONUSES[visits & 255]) * _SHARES[visits & 255]
    else:
        highest = upper_bound(node, best, usual, 0.0)
    spare, cost = _FIRST_BONUS - highest * PRIOR_VISITS + _ROUNDING, usual + highest - _BONUS_SLOPE
    for edge in range(node.count):
        gap, lead = top - scores[edge], node.action_total[edge] - node.action_visits[edge] * cost + spare
        near |= (lead * (2 + gap) >= 2 * TRUST * gap) << edge
    near &= ~(1 << best)
    if near:
        highest = upper_bound(node, best, usual, 0.0)
    for edge in members(near):
        bound = upper_bound(node, edge, usual, TRUST * math.log1p(top - scores[edge]))
        if bound > highest or (bound == highest and node.score[edge] > node.score[best]):
            best, highest = edge, bound
    return best


@inline_rule
def digest_of_view(state: Any, content: Any, view: Any) -> Any:
    clear(view)
    observe(state, content, state.to_move, view)
    return digest(view)


@inline_rule
def digest_of_choices(choices: Choices) -> Any:
    if is_one_set(choices):
        return fold(np.uint64(choices.last_set), choices.last_first)
    total = np.uint64(0)
    for index in range(choices.count):
        total += _ACTION_KEYS[choices.action[index] & MAX_ACTIONS - 1]
    return total


@inline_rule
def descend(
    state: Any,
    content: Any,
    layout: Any,
    walk: Walk,
    choices: Choices,
    seen: Array,
    keys: Array,
    nodes: Array,
) -> int:
    """The action of a seat that is still in its tree, or _NONE. It leaves the tree by adding a node.

    `keys` is a hash table. An entry has the high bits of a key, and below them the number of its node.
    """
    seat = state.to_move
    if seen.shape[1] <= _SMALL_VIEW:
        key = digest_of_view(state, content, scratch(layout))
    else:
        key = digest_of_view(state, content, overlay(layout, seen, 0))
    list_choices(state, content, choices)
    key = fold(walk.recall[seat] + digest_of_choices(choices), key)
    place, mark = int(key & _NUMBER) & (len(keys) - 1), key | _NUMBER | _TAKEN
    while keys[place] and keys[place] | _NUMBER != mark:
        place = (place + 1) & (len(keys) - 1)
    if not keys[place] or walk.steps == _MOST_STEPS:
        walk.inside &= ~(1 << seat)
        if walk.steps == _MOST_STEPS or 2 * walk.nodes >= len(keys):
            return _NONE
        keys[place] = mark ^ _NUMBER | np.uint64(walk.nodes)
        advise(state, content, choices)
        add_node(row(nodes, walk.nodes), choices)
        walk.nodes += 1
    number = int(keys[place] & _NUMBER)
    node = row(nodes, number)
    edge = best_edge(node, walk, seat)
    walk.node[walk.steps], walk.edge[walk.steps], walk.seat[walk.steps] = number, edge, seat
    walk.steps += 1
    walk.recall[seat] = key + _ACTION_KEYS[node.action[edge] & MAX_ACTIONS - 1] * ODD
    return int(node.action[edge])


@rule
def play_out(
    state: Any,
    content: Any,
    layout: Any,
    walk: Walk,
    action: int,
    result: Outcome,
    seen: Array,
    keys: Array,
    nodes: Array,
) -> None:
    """Take the action, if there is one, and play on: by the trees, and then beyond them."""
    choices, seats, players = scratch(Choices), scratch(Seats), scratch(Players)
    seek(seats.streams[0], walk.seed)
    players.one_stream = True
    while True:
        if walk.at_random and not walk.inside:  # The game's own loop plays to the end.
            for seat in range(MAX_SEATS):
                players.in_seat[seat] = Player.RANDOM
            play_compiled(state, content, absent(Log), seats, players, action)
        elif action != _NONE:
            apply(state, content, absent(Log), action)
        if state.finished:
            break
        action = _NONE
        if walk.inside >> state.to_move & 1:
            action = descend(state, content, layout, walk, choices, seen, keys, nodes)
        if action == _NONE and walk.at_random:
            action = random_action(state, content, seats.streams[0])
        elif action == _NONE:
            advised(state, content, choices)
            action = favourite(choices, walk.seed, state.to_move)
    outcome(state, content, result)


@inline_rule
def value(result: Outcome, plan: SearchPlan, seats: int, seat: int) -> float:
    lead = margin(result, seats, seat, plan.cooperative)
    return plan.win_worth * (2 * result.share[seat] - 1) + plan.point_worth * lead


@rule
def try_action(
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
    """What an action gives the searcher in a position that has been redealt."""
    state, result, searcher = scratch(position), scratch(Outcome), position.to_move
    copy(state, position)
    walk.inside, walk.steps = (1 << content.seats) - 1, 0
    for seat in range(content.seats):
        walk.recall[seat] = np.uint64(seat)
    walk.recall[searcher] = fold(walk.recall[searcher], action)
    play_out(state, content, layout, walk, action, result, seen, keys, nodes)
    worths = scratch(Outcome).share
    for seat in range(content.seats):
        worths[seat] = value(result, plan, content.seats, seat)
    for step in range(walk.steps):
        node, edge, worth = row(nodes, walk.node[step]), walk.edge[step], worths[walk.seat[step]]
        node.visits += 1
        node.total += worth
        node.mean = node.total / node.visits
        node.action_visits[edge] += 1
        node.action_total[edge] += worth
    return worths[searcher]


@rule
def rank(node: SearchNode, root: Root, variance: float) -> None:
    """Sort the root's actions by the evidence for each, less the heuristic's doubt of it."""
    for end in range(1, node.count):
        for edge in range(end, 0, -1):
            ahead = edge - 1
            if (root.total[edge] - root.total[ahead]) / variance <= root.doubt[edge] - root.doubt[ahead]:
                break
            node.action[edge], node.action[ahead] = node.action[ahead], node.action[edge]
            root.total[edge], root.total[ahead] = root.total[ahead], root.total[edge]
            root.doubt[edge], root.doubt[ahead] = root.doubt[ahead], root.doubt[edge]


@rule
def best_move(
    position: Any,
    content: Any,
    layout: Any,
    plan: SearchPlan,
    seed: Any,
    seen: Array,
    keys: Array,
    nodes: Array,
) -> int:
    """Sequential halving: the actions in the running meet the same worlds, and the worse half drops out."""
    choices, node, root, walk = scratch(Choices), scratch(SearchNode), scratch(Root), scratch(Walk)
    world = scratch(position)
    advised(position, content, choices)
    for index in range(choices.count):
        choices.score[index] += noise(mix(seed), position.to_move, choices.action[index])
    open_node(node, choices)
    node.count = min(node.count, max(int(BREADTH * math.sqrt(plan.simulations)), 2), plan.simulations)
    for edge in range(node.count):
        root.total[edge], root.doubt[edge] = 0.0, TRUST * math.log1p(node.score[0] - node.score[edge])
    for place in range(len(keys)):
        keys[place] = 0
    walk.nodes = worlds = 0
    walk.at_random, walk.actions = (
        plan.at_random,
        plan.actions * (plan.actions * content.seats <= _MOST_NOISES),
    )
    left, squares, freedom = plan.simulations, _PRIOR_VARIANCE * _PRIOR_FREEDOM, _PRIOR_FREEDOM
    while node.count > 1:
        halvings = math.ceil(math.log2(node.count))
        for _ in range(left // (halvings * node.count)):
            walk.seed = fold(seed, worlds)
            worlds += 1
            for seat in range(content.seats):
                for action in range(walk.actions):
                    walk.noise[seat * walk.actions + action] = noise(walk.seed, seat, action)
            copy(world, position)
            start(world.chance, walk.seed, 0, REDEAL_LANE)
            redeal(world, content, position.to_move)
            together = 0.0
            for edge in range(node.count):
                worth = try_action(world, content, layout, plan, walk, node.action[edge], seen, keys, nodes)
                root.total[edge] += worth
                together += worth
                squares += worth * worth
            squares -= together * together / node.count
            freedom += node.count - 1
            left -= node.count
        rank(node, root, 2 * squares / freedom)  # The variance of a difference between two actions.
        node.count = (node.count + 1) // 2
    return node.action[0]


@rule
def gauge(
    like: Any, content: Any, layout: Any, plan: SearchPlan, seen: Array, keys: Array, nodes: Array
) -> None:
    """From the heuristic's games on fixed deals: how large a lead is, and whether it goes with winning."""
    state, walk, result = scratch(like), scratch(Walk), scratch(Outcome)
    leads = shares = lead_squares = share_squares = products = 0.0
    for deal in range(_GAUGE_GAMES):
        begin(state, content, absent(Log), np.uint64(0), deal, 0)
        walk.inside, walk.at_random, walk.seed = 0, False, fold(np.uint64(0), deal)
        play_out(state, content, layout, walk, _NONE, result, seen, keys, nodes)
        lead, share = margin(result, content.seats, 0, plan.cooperative), result.share[0]
        leads, shares = leads + lead / _GAUGE_GAMES, shares + share / _GAUGE_GAMES
        lead_squares += lead * lead / _GAUGE_GAMES
        share_squares += share * share / _GAUGE_GAMES
        products += lead * share / _GAUGE_GAMES
    spread, variance = math.sqrt(max(lead_squares - leads * leads, 1.0)), share_squares - shares * shares
    correlation = (products - leads * shares) / (spread * math.sqrt(variance)) if variance > 1e-9 else 1.0
    weight = POINTS_WEIGHT * min(max(2 * correlation, 0.0), 1.0)
    plan.win_worth, plan.point_worth = 1 - weight, weight / spread


@kernel("search")
def search(
    states: States,
    contents: Contents,
    layouts: ObservationLayout,
    plans: Annotated[Array, writes(SearchPlan, 1)],
    seeds: Annotated[Array, reads(np.uint64, "games")],
    actions: Annotated[Array, writes(np.int64, "games")],
    taken: Counter,
    seen: Annotated[Array, writes(np.uint64, 1, "observed words")],
    keys: Annotated[Array, writes(np.uint64, "nodes")],
    nodes: Annotated[Array, writes(SearchNode, "nodes")],
) -> bool:
    """Search some rows, and tell whether more may be left. A plan that is not yet gauged is only gauged.

    Threads share `taken`, a counter from 0. The last three are each thread's own.
    """
    content, layout, plan = row(contents, 0), row(layouts, 0), row(plans, 0)
    if not plan.win_worth:
        gauge(row(states, 0), content, layout, plan, seen, keys, nodes)
        return False
    for _ in range(plan.rows):
        i = claim(taken, 1)
        if i >= len(states):
            return False
        actions[i] = best_move(row(states, i), content, layout, plan, seeds[i], seen, keys, nodes)
    return True
