"""Masked PPO (Schulman and others, 2017) by self-play on the vector environment. Copy it and change it.

    python -m agents.selfplay_ppo --minutes 5

The learner holds one seat of each game. Its opponent is a frozen copy of itself, renewed as it learns.
"""

import argparse
import copy
import time
from dataclasses import dataclass, fields
from typing import Any

import gymnasium
import torch
from safetensors.torch import save_model
from torch import Tensor, nn
from torch.distributions import Categorical

import wildlab


@dataclass(frozen=True)
class Config:
    env: str = "biowild_env:BioWild-v0"
    decks: str = ""  # With BioWild-v1, such as "train".
    minutes: float = 5.0
    iterations: int = 0  # If not 0, the budget in place of the minutes.
    seed: int = 0
    num_envs: int = 512
    num_steps: int = 32  # Of each environment, between updates.
    minibatch: int = 1024
    epochs: int = 2
    width: int = 128
    learning_rate: float = 0.002  # It falls to 0.
    gae_lambda: float = 0.85  # A game is short, so there is no discount.
    clip: float = 0.2
    entropy: float = 0.02
    value: float = 0.5  # The weight of the value loss.
    reward_scale: float = 0.1  # The reward is the change in the lead, in points.
    renew_every: int = 5  # Iterations between one opponent and the next.
    out: str = ""  # A safetensors file for the weights.


class Network(nn.Module):
    """Any module that maps observations to logits, with or without values, is a Wildlab agent."""

    def __init__(self, inputs: int, actions: int, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.actor, self.critic = nn.Linear(width, actions), nn.Linear(width, 1)
        nn.init.orthogonal_(self.actor.weight, 0.01)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.body(observations)
        return self.actor(hidden), self.critic(hidden).squeeze(-1)


def masked(logits: Tensor, masks: Tensor) -> Any:
    return Categorical(logits=logits.masked_fill(masks == 0, -1e8), validate_args=False)


def train(config: Config) -> Network:
    torch.manual_seed(config.seed)
    options: dict[str, Any] = {"decks": config.decks} if config.decks else {}
    envs: Any = gymnasium.make_vec(
        config.env,
        config.num_envs,
        reward="points",
        autoreset_mode="SameStep",
        mask_in_observation=True,
        **options,
    )
    seen, _ = envs.reset(seed=config.seed * config.num_envs)
    network = Network(seen["observation"].shape[1], seen["action_mask"].shape[1], config.width)
    optimiser = torch.optim.Adam(network.parameters(), config.learning_rate, eps=1e-5)
    started, iteration, progress = time.monotonic(), 0, 0.0

    while progress < 1:
        optimiser.param_groups[0]["lr"] = config.learning_rate * (1 - progress)
        if iteration % config.renew_every == 0:
            envs.opponent = copy.deepcopy(network)

        # Play.
        steps, rewards, ends = [], [], []
        with torch.no_grad():
            for _ in range(config.num_steps):
                observations, masks = (
                    torch.from_numpy(seen["observation"]),
                    torch.from_numpy(seen["action_mask"]),
                )
                logits, values = network(observations)
                actions = (policy := masked(logits, masks)).sample()
                steps.append((observations, masks, actions, policy.log_prob(actions), values))
                seen, reward, ended, _, _ = envs.step(actions.numpy())
                rewards.append(torch.from_numpy(config.reward_scale * reward).float())
                ends.append(torch.from_numpy(ended))
            later_value = network(torch.from_numpy(seen["observation"]))[1]
        observations, masks, actions, old_logs, values = map(torch.stack, zip(*steps, strict=True))

        # Generalised advantage estimates.
        advantages, later = torch.zeros_like(values), torch.zeros(config.num_envs)
        for step in reversed(range(config.num_steps)):
            td_error = rewards[step] + ~ends[step] * later_value - values[step]
            advantages[step] = later = td_error + config.gae_lambda * ~ends[step] * later
            later_value = values[step]
        returns, advantages = (
            advantages + values,
            (advantages - advantages.mean()) / (advantages.std() + 1e-8),
        )
        batch = [
            column.flatten(0, 1) for column in (observations, masks, actions, old_logs, advantages, returns)
        ]

        # Learn.
        for _ in range(config.epochs):
            for rows in torch.split(torch.randperm(len(batch[0])), config.minibatch):
                observations, masks, actions, old_logs, advantages, returns = (
                    column[rows] for column in batch
                )
                logits, values = network(observations)
                ratio = ((policy := masked(logits, masks)).log_prob(actions) - old_logs).exp()
                clipped = ratio.clamp(1 - config.clip, 1 + config.clip)
                gain = torch.minimum(ratio * advantages, clipped * advantages)
                loss = config.value * (values - returns).square() - gain - config.entropy * policy.entropy()
                optimiser.zero_grad()
                loss.mean().backward()
                nn.utils.clip_grad_norm_(network.parameters(), 0.5)
                optimiser.step()

        iteration += 1
        minutes = (time.monotonic() - started) / 60
        progress = iteration / config.iterations if config.iterations else minutes / config.minutes
        if iteration % 20 == 0:
            print(f"{iteration * config.num_steps * config.num_envs:,} steps in {minutes:.1f} minutes")
    return network


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m agents.selfplay_ppo", description=__doc__)
    for field in fields(Config):
        parser.add_argument(
            f"--{field.name}".replace("_", "-"), type=type(field.default), default=field.default
        )
    config = Config(**vars(parser.parse_args()))
    network = train(config)
    if config.out:
        save_model(network, config.out)
    if config.decks:
        print(wildlab.benchmark(agents=network, opponents="random,heuristic"))
        return
    setup = gymnasium.make(config.env).get_wrapper_attr("setup")
    print(setup.stand_in_notice)
    for opponent in ("random", "heuristic"):
        agents = [network, *[opponent] * (setup.seats - 1)]
        rate = wildlab.simulate(setup, agents=agents, games=10_000).players.iloc[0]
        interval = f"{rate.ci_low:.1%} to {rate.ci_high:.1%}"
        print(f"Against {opponent}: {rate.win_rate:.1%} ({interval}) of {rate.games:,} games")


if __name__ == "__main__":
    main()
