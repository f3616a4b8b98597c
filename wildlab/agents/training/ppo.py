"""Masked PPO on the compiled batch. An iteration plays whole games at several tables, then learns from them.

Work is cut into tables and shards whose sizes do not depend on the threads, and torch gets one thread for
each, so a seed gives the same weights on any number of them.
"""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from itertools import repeat
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from game_core.batch.driver import Opponents
from game_core.batch.opponents import is_pool, weighted
from game_core.errors import InputError
from game_core.game import Setup
from game_core.jit import Array
from game_core.layouts import NATIVE
from wildlab.agents.policy import Policy
from wildlab.agents.policy.logits import LogitNetwork
from wildlab.agents.policy.modules import ModuleNetwork, load_arrays, title_of
from wildlab.agents.policy.network import Network
from wildlab.agents.training.config import SELF, PPOConfig
from wildlab.agents.training.custom import CustomModel, first_rows
from wildlab.agents.training.magnet import Magnet
from wildlab.agents.training.model import Model
from wildlab.agents.training.muon import muon_step
from wildlab.agents.training.randomization import Randomization
from wildlab.agents.training.rollouts import play_out
from wildlab.agents.training.survey import Inputs, survey

Map: TypeAlias = Callable[..., Iterator[Any]]
Snapshot: TypeAlias = Network | LogitNetwork

TABLES = 4
SHARD = 1024
POOL_ITERATIONS = 10  # Between one past version and the next.
REVIVAL_ITERATIONS = 10
_REVIVAL_ROWS = 4096
_ADAM_SHARE = 0.5  # Of the learning rate: for the last layer and the biases, which Muon does not suit.
_DECAY = 1.5  # The learning rate holds for the first third, and then falls in a line.
_COUNTS = ("iterations", "steps", "games", "steps_a_game", "spread", "relevance")


class Samples(NamedTuple):
    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_probabilities: Tensor
    advantages: Tensor
    returns: Tensor


@contextmanager
def workers(threads: int) -> Iterator[Map]:
    """A `map` over threads, each with one core for torch."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    pool = ThreadPoolExecutor(threads, "wildlab", torch.set_num_threads, (1,))
    try:
        yield pool.map if threads > 1 else map
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(before)


@contextmanager
def _torch_defaults() -> Iterator[None]:
    """A notebook may have changed these for good. A user's opponent plays outside, under the user's."""
    dtype = torch.get_default_dtype()
    device = nullcontext() if torch.get_default_device().type == "cpu" else torch.device("cpu")
    torch.set_default_dtype(torch.float32)
    try:
        with torch.inference_mode(False), torch.enable_grad(), torch.autocast("cpu", enabled=False), device:
            yield
    finally:
        torch.set_default_dtype(dtype)


def _joined(tables: list[Samples], device: torch.device) -> Samples:
    """It empties the list as it goes, so that the batch is never in memory twice."""
    end = sum(len(table.actions) for table in tables)
    whole = Samples(*(own.new_empty((end, *own.shape[1:]), device=device) for own in tables[0]))
    while tables:
        first = end - len(tables[-1].actions)
        for column, part in zip(whole, tables.pop(), strict=True):
            column[first:end] = part
        end = first
    return whole


def _is_stateless(agent: object) -> bool:
    return isinstance(agent, Policy) and type(agent.network) is not ModuleNetwork


class Learner:
    """`opponent` None means self-play. `vary` is how far the content's numbers are moved.

    `module` is a user's own network. It is trained in place.
    """

    model: Model | CustomModel

    @_torch_defaults()
    def __init__(
        self,
        setup: Setup,
        opponent: Opponents | None,
        config: PPOConfig,
        seed: int,
        vary: int = 0,
        device: str = "cpu",
        start: Snapshot | None = None,
        layout: str = NATIVE,
        module: nn.Module | None = None,
    ) -> None:
        self.setup, self.opponent, self.config, self.seed = setup, opponent, config, seed
        self.device, self.layout, self._module = torch.device(device), layout, module
        self.iterations = self.steps = self.games = 0
        self.pool: list[Snapshot] = []
        self.randomization = Randomization(setup, vary, seed)
        self.randomization.turn_to(0)
        inputs, self.spread, self.relevance, self.steps_a_game = survey(
            self.randomization.setups, self._random(1), layout
        )
        if start and module:
            load_arrays(module, start.arrays())
        self._build(inputs)
        if isinstance(start, Network) and isinstance(self.model, Model):
            self.model.adopt(start)
            self.magnet.follow(self.model, 0)

    def _build(self, inputs: Inputs) -> None:
        config, seed = self.config, int(self._random(0).integers(2**63))
        with workers(1):
            if self._module is None:
                actions = len(self.setup.game.layout(self.layout).actions)
                self.model = Model(inputs, actions, config.width, config.layers, seed)
            else:
                self.model = CustomModel(self._module, *first_rows(self.setup, self.layout), seed)
        self._inputs, self._matrices = inputs, self.model.to(self.device).matrices() * config.muon
        self._parameters = [parameter for parameter in self.model.parameters() if parameter.requires_grad]
        self.magnet = Magnet(self.model, config.magnet)
        self._momenta = [torch.zeros_like(matrix) for matrix in self._matrices]
        self._others = [
            own for own in self._parameters if all(own is not matrix for matrix in self._matrices)
        ]
        self._adam = torch.optim.Adam([{"params": self._others}], betas=(0.9, 0.99), eps=1e-6, fused=True)

    def state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        """All that a new learner needs to go on exactly as this one would."""
        groups: dict[str, Mapping[Any, Any]] = {
            "inputs": self._inputs._asdict(),
            "model": self.model.state(),
            "magnet": self.magnet.model.state(),
            "muon": dict(enumerate(self._momenta)),
            **{f"adam{index}": state for index, state in self._adam.state_dict()["state"].items()},
            **{f"pool{index}": network.arrays() for index, network in enumerate(self.pool)},
        }
        arrays = {
            f"{group}/{name}": value.detach().cpu().numpy() if isinstance(value, Tensor) else value
            for group, values in groups.items()
            for name, value in values.items()
        }
        return arrays, {name: getattr(self, name) for name in _COUNTS} | {
            "pool": len(self.pool),
            "pull": self.magnet.pull,
        }

    @_torch_defaults()
    def restore(self, arrays: Mapping[str, Array], counts: Mapping[str, Any]) -> None:
        def grouped(group: str) -> dict[str, Array]:
            names = (name.partition("/") for name in arrays)
            return {name: arrays[f"{own}/{name}"] for own, _, name in names if own == group}

        def tensors(group: str) -> dict[str, Tensor]:
            return {name: torch.tensor(array) for name, array in grouped(group).items()}

        for name in _COUNTS:
            setattr(self, name, counts[name])
        self._build(Inputs(*(arrays[f"inputs/{name}"] for name in Inputs._fields)))
        self.model.restore(grouped("model"))
        self.magnet.model.restore(grouped("magnet"))
        self.magnet.pull = counts["pull"]
        for index, momentum in tensors("muon").items():
            self._momenta[int(index)].copy_(momentum)
        adam = {index: state for index in range(len(self._others)) if (state := tensors(f"adam{index}"))}
        self._adam.load_state_dict(self._adam.state_dict() | {"state": adam})
        self.pool = [self.model.restored(grouped(f"pool{index}")) for index in range(counts["pool"])]

    def _random(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, *purpose])

    @property
    def _blind(self) -> bool:
        """Whether the opponent needs no `Setup` and keeps no memory: then games can be mixed at will."""
        members = (member for member, _ in weighted(self.opponent))
        return all(isinstance(own, str | None) or _is_stateless(own) for own in members)

    def iterate(self, progress: float, spread_over: Map) -> dict[str, float]:
        """Play and learn once. `progress` runs from 0 to 1 over the training. Returns figures to log."""
        network = self.model.snapshot()
        if self.opponent is None and self.config.pool and self.iterations % POOL_ITERATIONS == 0:
            self._remember(network)
        self.randomization.turn_to(self.iterations)
        games = max(round(self.config.batch / self.steps_a_game / TABLES), 1)
        each = spread_over if self._blind else map
        tables = list(each(self._play, repeat(network), range(TABLES), repeat(games)))
        return self._update(tables, games, progress, spread_over)

    @_torch_defaults()
    def _update(
        self, tables: list[Samples], games: int, progress: float, spread_over: Map
    ) -> dict[str, float]:
        samples = _joined(tables, self.device)
        due = self.config.resets and self.iterations % REVIVAL_ITERATIONS == REVIVAL_ITERATIONS - 1
        if due and isinstance(self.model, Model):
            rows = samples.observations[:: max(len(samples.actions) // _REVIVAL_ROWS, 1)]
            self.model.revive(rows, self._random(5, self.iterations))
        figures = self._learn(samples, progress, spread_over)
        if not all(parameter.isfinite().all() for parameter in self.model.parameters()):
            raise InputError("training diverged: a weight is no longer a number. Try a lower learning_rate")
        self.magnet.follow(self.model, self.iterations)
        self.iterations += 1
        self.games += TABLES * games
        self.steps += len(samples.actions)
        self.steps_a_game = len(samples.actions) / (TABLES * games)
        return figures | {"magnet": self.magnet.pull}

    def _remember(self, network: Snapshot) -> None:
        """A full pool drops a version at random, so that old ones thin out but stay."""
        if len(self.pool) >= self.config.pool:
            self.pool.pop(int(self._random(2, self.iterations).integers(len(self.pool))))
        self.pool.append(network)

    def _playing(self, network: Snapshot) -> Policy:
        return Policy(network, {"layout": {"name": self.layout}}, SELF, threads=1)

    def _play(self, network: Snapshot, table: int, games: int) -> Samples:
        """In self-play the first table has a past version. At the others the learner may have every seat."""
        config, random, opponent = self.config, self._random(3, self.iterations, table), self.opponent
        if self.pool and table == 0:
            opponent = self._playing(self.pool[random.integers(len(self.pool))])
        elif is_pool(opponent):
            opponent = [
                (self._playing(network) if own == SELF else own, share) for own, share in weighted(opponent)
            ]
        elif opponent is None and table >= TABLES - config.sparring:
            opponent = "heuristic"
        setup, contents = self.setup, self.randomization.contents if self._blind else None
        if contents is None:
            setup = self.randomization.setups[random.integers(len(self.randomization.setups))]
        rollout = play_out(setup, network, opponent, games, random, contents, self.layout)
        if self.pool and table == 0 and self.setup.seats > 1 and not self.setup.game.cooperative:
            first = rollout.steps[0]
            self.magnet.hear(rollout.results[first.games, first.seats] - (2 / self.setup.seats - 1))
        points = config.points * self.relevance
        advantages = rollout.advantages(1 - points, points / self.spread, config.gae_lambda)
        columns = (
            np.concatenate([self.model.prepared(moves.observations) for moves in rollout.steps]),
            rollout.column("masks").view(np.bool_),
            rollout.column("actions"),
            rollout.column("log_probabilities"),
            advantages,
            advantages + rollout.column("values"),
        )
        return Samples(*map(torch.from_numpy, columns))

    def _learn(self, samples: Samples, progress: float, spread_over: Map) -> dict[str, float]:
        config, parameters = self.config, self._parameters
        rate = config.learning_rate * min(1.0, _DECAY * (1 - progress))
        self._adam.param_groups[0]["lr"] = rate * (_ADAM_SHARE if config.muon else 1)
        entropy = config.entropy + (config.final_entropy - config.entropy) * progress
        centred = samples.advantages - samples.advantages.mean()
        samples = samples._replace(advantages=centred / (centred.square().mean().sqrt() + 1e-8))
        size, random, sums = len(samples.actions), self._random(4, self.iterations), torch.zeros(3)
        shards = max(config.minibatch // SHARD, 1) if self.device.type == "cpu" else 1

        def gradients(rows: Tensor, among: int) -> tuple[tuple[Tensor, ...], Tensor]:
            shard = Samples(*(column.index_select(0, rows) for column in samples))
            loss, figures = self._loss(shard, entropy)
            return torch.autograd.grad(loss / among, parameters, materialize_grads=True), figures

        for _ in range(config.epochs):
            order = torch.from_numpy(random.permutation(size)).to(self.device)
            for rows in order.tensor_split(max(round(size / config.minibatch), 1)):
                results = spread_over(gradients, rows.tensor_split(shards), repeat(len(rows)))
                parts, figures = zip(*results, strict=True)
                for parameter, (first, *others) in zip(parameters, zip(*parts, strict=True), strict=True):
                    parameter.grad = sum(others, first)
                size_of_step = torch.nn.utils.clip_grad_norm_(parameters, 1.0)
                if self._module is not None and not size_of_step.isfinite():
                    raise InputError(f"the gradient of {title_of(self._module)} is NaN or infinite")
                list(spread_over(muon_step, self._matrices, self._momenta, repeat(rate)))
                self._adam.step()
                sums += torch.stack(figures).sum(0).cpu()
        means = (sums / (size * config.epochs)).tolist()
        return dict(zip(("value_loss", "entropy", "divergence"), means, strict=True))

    def _loss(self, samples: Samples, entropy_weight: float) -> tuple[Tensor, Tensor]:
        """Summed over the rows."""
        logits, values = self.model(samples.observations, samples.masks)
        logs = torch.where(samples.masks, logits, -1e4).log_softmax(1)
        change = logs.gather(1, samples.actions[:, None]).squeeze(1) - samples.log_probabilities
        ratio, clip = change.exp(), self.config.clip
        clipped = ratio.clamp(1 - clip, 1 + clip)
        gain = torch.minimum(ratio * samples.advantages, clipped * samples.advantages)
        entropy = -(logs.softmax(1) * logs).sum()
        value_loss = (values - samples.returns).square().sum()
        loss = self.config.value * value_loss - gain.sum() - entropy_weight * entropy
        if self.magnet.pull:
            loss = loss + self.magnet.penalty(samples.observations, samples.masks, logs)
        return loss, torch.stack([value_loss, entropy, (ratio - 1 - change).sum()]).detach()
