"""Behaviour cloning: learn to choose as a teacher does, from a dataset of its games. Copy it and change it.

python -m agents.behaviour_cloning --teacher expert
"""

import argparse
from dataclasses import dataclass, fields

import torch
from safetensors.torch import save_model
from torch import nn

import wildlab


@dataclass(frozen=True)
class Config:
    game: str = "biowild"
    teacher: str = "expert"
    games: int = 10_000
    held_out: float = 0.05  # The share of the games that only measure the clone.
    seed: int = 0
    epochs: int = 6
    minibatch: int = 512
    width: int = 256
    learning_rate: float = 0.003
    out: str = ""  # A safetensors file for the weights.


def train(config: Config) -> tuple[nn.Module, float]:
    """The clone, which plays as it is, and how often it agrees with the teacher in unseen games."""
    torch.manual_seed(config.seed)
    data = wildlab.dataset(config.game, agents=config.teacher, games=config.games, seed=config.seed)
    observations, masks, actions = map(torch.from_numpy, (data.observations, data.masks, data.actions))
    # Rows come game by game, so the two parts share no game.
    learnt = int((data.games < (1 - config.held_out) * config.games).sum())

    hidden = nn.Linear(observations.shape[1], config.width), nn.Linear(config.width, config.width)
    network = nn.Sequential(
        hidden[0], nn.ReLU(), hidden[1], nn.ReLU(), nn.Linear(config.width, masks.shape[1])
    )
    optimiser = torch.optim.AdamW(network.parameters(), config.learning_rate)
    steps = config.epochs * -(-learnt // config.minibatch)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, config.learning_rate, steps)

    for epoch in range(config.epochs):
        for rows in torch.split(torch.randperm(learnt), config.minibatch):
            logits = network(observations[rows]).masked_fill(masks[rows] == 0, -1e8)
            optimiser.zero_grad()
            torch.autograd.backward(nn.functional.cross_entropy(logits, actions[rows]))
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            choices = network(observations[learnt:]).masked_fill(masks[learnt:] == 0, -1e8).argmax(dim=1)
        agreement = (choices == actions[learnt:]).float().mean().item()
        print(f"Epoch {epoch + 1}: it agrees on {agreement:.1%} of {len(choices):,} unseen choices")
    return network, agreement


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m agents.behaviour_cloning", description=__doc__)
    for field in fields(Config):
        parser.add_argument(
            f"--{field.name}".replace("_", "-"), type=type(field.default), default=field.default
        )
    config = Config(**vars(parser.parse_args()))
    network, _ = train(config)
    if config.out:
        save_model(network, config.out)
    setup = wildlab.load_game(config.game).setup()
    print(setup.stand_in_notice)
    for opponent in ("random", "heuristic"):
        agents = [network, *[opponent] * (setup.seats - 1)]
        rate = wildlab.simulate(setup, agents=agents, games=10_000).players.iloc[0]
        interval = f"{rate.ci_low:.1%} to {rate.ci_high:.1%}"
        print(f"Against {opponent}: {rate.win_rate:.1%} ({interval}) of {rate.games:,} games")


if __name__ == "__main__":
    main()
