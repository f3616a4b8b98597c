import numpy as np

from game_core import Turn
from game_core.batch.compiled import Positions
from wildlab.agents.policy.agent import Policy, manifest_for
from wildlab.agents.policy.network import Network


def random_network(setup, seed=0, width=16, layers=2, layout="v0"):
    rng, shown = np.random.default_rng(seed), setup.game.layout(layout)
    inputs, outputs = shown.observation.size(), len(shown.actions) + 1
    shapes = (inputs, width), (layers - 1, width, width), (layers, width), (outputs, width), (outputs,)
    centre = rng.integers(2, size=inputs).astype(np.float32) / 2
    return Network(centre, *((0.2 * rng.normal(size=shape)).astype(np.float32) for shape in shapes))


def random_policy(setup, seed=0, layout="v0", **shape):
    return Policy(random_network(setup, seed, layout=layout, **shape), manifest_for(setup, {}, layout))


def save(policy, folder):
    folder.mkdir(exist_ok=True)
    for name, content in policy.files().items():
        (folder / name).write_bytes(content)
    return folder


def turn_of(batch, seed=0):
    """A batch's unfinished games, as an agent is asked about them."""
    live = np.flatnonzero(~batch.finished)
    seeds = np.random.SeedSequence(seed).generate_state(len(batch), np.uint64)[live]
    positions = Positions(batch.setup, batch._driver.states[live])
    fresh = np.zeros(len(live), bool)
    return Turn(
        batch.observe()[live], batch.masks()[live], batch.to_move[live], live, fresh, seeds, positions
    )


def advance(batch, steps, seed=0):
    """Play on as the heuristic does."""
    rng = np.random.default_rng(seed)
    for _ in range(steps):
        scores = batch.advise()
        batch.step((scores + rng.random(scores.shape)).argmax(axis=1))
    return batch


def by_seed(turn):
    """A uniform legal action, drawn from each row's own seed."""
    picks = turn.seeds % turn.masks.sum(axis=1).astype(np.uint64)
    return (turn.masks.cumsum(axis=1) > picks[:, None].astype(int)).argmax(axis=1)


class Acting:
    def __init__(self, act):
        self.act = act
