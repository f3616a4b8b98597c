"""Masked PPO on the compiled batch. One iteration plays whole games at several tables, then learns from them.

Work is cut into tables and shards whose sizes do not depend on the threads, and torch gets one thread for
each, so a seed gives the same weights on any number of them.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from agents.model import Inputs, Model
from agents.network import Network
from agents.policy import Policy, manifest_for
from agents.recipe import Recipe
from agents.rollouts import leads_of, play_out
from game_core.batch import Batch
from game_core.driver import Opponent
from game_core.game import Setup

TABLES = 4
SHARD = 1024
POOL_ITERATIONS = 10  # Between one past version and the next.
VARIANTS = 64
_SURVEY_GAMES = 64
_SURVEY_VALUES = 30_000_000


class Samples(NamedTuple):
    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_probabilities: Tensor
    advantages: Tensor
    returns: Tensor


@contextmanager
def workers(threads: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """A `map` over threads, each with one core for torch."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    pool = ThreadPoolExecutor(threads, "wildlab", torch.set_num_threads, (1,))
    try:
        yield pool.map if threads > 1 else map
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(before)


class Learner:
    """`opponent` None means self-play. `vary` is how far the content's numbers are moved."""

    def __init__(
        self,
        setup: Setup,
        opponent: Opponent | None,
        recipe: Recipe,
        seed: int,
        vary: int,
        device: str = "cpu",
        start: Network | None = None,
    ) -> None:
        self.setup, self.opponent, self.recipe, self.seed, self.vary = setup, opponent, recipe, seed, vary
        self.device = torch.device(device)
        self.iterations = self.steps = self.games = 0
        self.pool: list[Network] = []
        self._manifest = manifest_for(setup, {})
        self._variants: dict[int, Setup] = {}
        inputs, self.spread, self.steps_a_game = self._survey()
        torch_seed = int(self._random(0).integers(2**63))
        self.model = Model(inputs, len(setup.game.actions), recipe.width, recipe.layers, torch_seed).to(
            device
        )
        if start:
            self.model.adopt(start)
        self.optimiser = torch.optim.Adam(
            self.model.parameters(), recipe.learning_rate, (0.9, 0.99), 1e-6, fused=True
        )

    def _random(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, *purpose])

    def _content(self, random: np.random.Generator) -> Setup:
        """Half the tables have the content as it is. At the others, anything from a few numbers to all move."""
        if not self.vary or random.random() < 0.25:
            return self.setup
        return self.setup.varied(int(random.integers(2**63)), self.vary, share=random.random())

    def _survey(self) -> tuple[Inputs, float, float]:
        """The sizes of things: observed values, a final lead, a game. Play is half advised, to reach more."""
        random, seen, leads, steps = self._random(1), [], [], 0
        for _ in range(4 * TABLES):
            batch = Batch(self._content(random), _SURVEY_GAMES, seed=int(random.integers(2**63)), threads=1)
            advised, rows = np.arange(len(batch))[:, None] % 2 == 0, []
            while not batch.finished.all():
                live = np.flatnonzero(~batch.finished)
                steps += len(live)
                rows.append(batch.observe()[random.choice(live, min(len(live), 4), replace=False)])
                scores = np.where(advised, batch.advise(), np.where(batch.masks(), 0, -np.inf))
                batch.step((scores + random.random(scores.shape)).argmax(axis=1))
            seen.append(
                random.permutation(np.concatenate(rows))[: _SURVEY_VALUES // (4 * TABLES * rows[0].shape[1])]
            )
            leads.append(leads_of(batch.points, self.setup.game.cooperative))
        spread = max(float(np.concatenate(leads).std()), 1.0)
        return (
            Inputs.of(np.concatenate(seen), self.recipe.floor),
            spread,
            steps / (4 * TABLES * _SURVEY_GAMES),
        )

    def iterate(self, progress: float, spread_over: Callable[..., Iterator[Any]]) -> dict[str, float]:
        """Play and learn once. `progress` runs from 0 to 1 over the training. Returns figures to log."""
        network = self.model.snapshot()
        if self.opponent is None and self.recipe.pool and self.iterations % POOL_ITERATIONS == 0:
            self._remember(network)
        games = max(round(self.recipe.batch / self.steps_a_game / TABLES), 1)
        tables = list(spread_over(lambda table: self._play(network, table, games), range(TABLES)))
        samples = Samples(*(torch.cat(column).to(self.device) for column in zip(*tables, strict=True)))
        del tables
        figures = self._learn(samples, progress, spread_over)
        self.iterations += 1
        self.games += TABLES * games
        self.steps += len(samples.actions)
        self.steps_a_game = len(samples.actions) / (TABLES * games)
        return figures

    def _remember(self, network: Network) -> None:
        """A full pool drops a version at random, so that old ones thin out but stay."""
        if len(self.pool) >= self.recipe.pool:
            self.pool.pop(int(self._random(2, self.iterations).integers(len(self.pool))))
        self.pool.append(network)

    def _play(self, network: Network, table: int, games: int) -> Samples:
        """In self-play, the first table's opponent is a past version. At the others the learner has every seat."""
        recipe, random, opponent = self.recipe, self._random(3, self.iterations, table), self.opponent
        if self.pool and table == 0:
            opponent = Policy(self.pool[random.integers(len(self.pool))], self._manifest, threads=1)
        rollout = play_out(self._content(random), network, opponent, games, random)
        advantages = rollout.advantages(1 - recipe.points, recipe.points / self.spread, recipe.trace)
        columns = (
            self.model.inputs.scaled(rollout.column("observations")),
            rollout.column("masks").view(np.bool_),
            rollout.column("actions"),
            rollout.column("log_probabilities"),
            advantages,
            advantages + rollout.column("values"),
        )
        return Samples(*map(torch.from_numpy, columns))

    def _learn(self, samples: Samples, progress: float, spread_over: Callable[..., Any]) -> dict[str, float]:
        recipe, parameters = self.recipe, list(self.model.parameters())
        rate = recipe.learning_rate * max(min(1.0, 1.5 * (1 - progress)), 0.0)
        for group in self.optimiser.param_groups:
            group["lr"] = rate
        entropy = recipe.entropy + (recipe.final_entropy - recipe.entropy) * min(progress, 1.0)
        centred = samples.advantages - samples.advantages.mean()
        samples = samples._replace(advantages=centred / (centred.square().mean().sqrt() + 1e-8))
        size, random, sums = len(samples.actions), self._random(4, self.iterations), torch.zeros(3)

        def gradients(rows: Tensor, among: int) -> tuple[tuple[Tensor, ...], Tensor]:
            loss, figures = self._loss(
                Samples(*(column.index_select(0, rows) for column in samples)), entropy
            )
            return torch.autograd.grad(loss / among, parameters), figures

        for _ in range(recipe.epochs):
            order = torch.from_numpy(random.permutation(size)).to(self.device)
            for rows in order.tensor_split(max(round(size / recipe.minibatch), 1)):
                shards = rows.tensor_split(
                    max(recipe.minibatch // SHARD, 1) if self.device.type == "cpu" else 1
                )
                parts, figures = zip(*spread_over(gradients, shards, [len(rows)] * len(shards)), strict=True)
                for parameter, (first, *others) in zip(parameters, zip(*parts, strict=True), strict=True):
                    parameter.grad = sum(others, first)
                torch.nn.utils.clip_grad_norm_(parameters, 1.0)
                if recipe.muon:
                    self._muon(rate * recipe.muon, spread_over)
                self.optimiser.step()
                sums += torch.stack(figures).sum(0).cpu()
        means = (sums / (size * recipe.epochs)).tolist()
        return dict(zip(("value_loss", "entropy", "divergence"), means, strict=True))

    def _muon(self, rate, spread_over):
        if not hasattr(self, "_m"):
            self._m = {id(w): torch.zeros_like(w) for w in self.model.weights}

        @torch.no_grad()
        def one(w):
            m = self._m[id(w)]
            m.lerp_(w.grad, 0.1)
            x = w.grad.lerp(m, 0.9)
            flip = x.shape[0] > x.shape[1]
            x = x.T if flip else x
            x = x / (x.norm() + 1e-12)
            for _ in range(4):
                a = x @ x.T
                x = torch.addmm(x, torch.addmm(a, a, a, beta=-4.775, alpha=2.0315), x, beta=3.4445)
            w.add_(x.T if flip else x, alpha=-rate * 0.2 * max(w.shape) ** 0.5)
            w.grad = None

        list(spread_over(one, list(self.model.weights)[:-1]))

    def _loss(self, samples: Samples, entropy_weight: float) -> tuple[Tensor, Tensor]:
        """Summed over the rows."""
        logits, values = self.model(samples.observations)
        logs = torch.where(samples.masks, logits, -1e4).log_softmax(1)
        change = logs.gather(1, samples.actions[:, None]).squeeze(1) - samples.log_probabilities
        ratio, clip = change.exp(), self.recipe.clip
        gain = torch.minimum(ratio * samples.advantages, ratio.clamp(1 - clip, 1 + clip) * samples.advantages)
        entropy = -(logs.softmax(1) * logs).sum()
        value_loss = (values - samples.returns).square().sum()
        loss = self.recipe.value * value_loss - gain.sum() - entropy_weight * entropy
        return loss, torch.stack([value_loss, entropy, (ratio - 1 - change).sum()]).detach()
