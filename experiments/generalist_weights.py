"""Learn the weights of `generalist`, by cloning `expert` on many decks.

    python -m experiments.generalist_weights --out generalist.safetensors

The expert labels its own games, and then games that the clone plays (DAgger: Ross, Gordon and Bagnell,
2011).
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save

from biowild_env.generalist.agent import Generalist
from biowild_env.generalist.cards import Faces
from biowild_env.generalist.features import Situation
from experiments.generalist_decks import practice_deck
from experiments.generalist_model import Choices, Model, choices_of, faces_in
from game_core.batch.turns import turn_of
from game_core.content.files import write_files
from game_core.game import Setup
from game_core.jit import Array
from wildlab import Batch, Expert
from wildlab.agents.training.muon import muon_step

DECKS, GAMES, EFFORT = 400, 48, 0.1  # The games are for each deck and pass.
EPOCHS = (1, 4)  # Of each pass.
LEARNING_RATE, DECAY = 0.004, 0.1
DECKS_A_STEP, PARTS = 8, 12  # A step takes one part of each of its decks' choices.
SHARPNESS = (6.0, 6.0, 10.0)  # In play the logits are multiplied by these: for laying, Stances and combat.
_TABLES = ("codes", "sizes", "bias", "biases", "heads")

Part = tuple[Faces, Choices]


def lesson(setup: Setup, clone: Generalist, trust: float, games: int, seed: int, effort: float) -> list[Part]:
    """In each game a seat is the clone's with probability `trust`, and otherwise the expert's."""
    expert, batch = Expert(effort, threads=1).afresh(), Batch(setup, games, seed=seed, threads=1)
    cloned, seen = np.random.default_rng(seed).random((games, setup.seats)) < trust, []
    while not batch.finished.all():
        turn, actions = turn_of(batch), np.zeros(games, np.int64)
        situations = Situation.zeros(len(turn.masks))
        own = clone.decide(turn, np.zeros((0, 0)), situations)
        actions[turn.game_ids] = np.where(cloned[turn.game_ids, turn.seats], own, expert.act(turn))
        seen.append((turn.game_ids % PARTS, situations, expert.probabilities(turn)))
        batch.step(actions)
    faces, (parts, situations, shares) = faces_in(setup), map(np.concatenate, zip(*seen, strict=True))
    rows = (parts == part for part in np.unique(parts))
    return [(faces, choices_of(situations[own], shares[own], len(faces.numbers))) for own in rows]


def fit(model: Model, parts: Sequence[Part], epochs: int) -> float:
    """Muon for the layers, and Adam for the rest. Returns the last epoch's mean cross-entropy."""
    matrices = {
        weight: torch.zeros_like(weight) for name, weight in model.weights.items() if name not in _TABLES
    }
    adam = torch.optim.Adam([model.weights[name] for name in _TABLES], fused=True)
    for epoch in range(epochs):
        losses, steps = [], torch.split(torch.randperm(len(parts)), DECKS_A_STEP)
        for step, chosen in enumerate(steps):
            rate = LEARNING_RATE * min(1.5 * (1 - (epoch + step / len(steps)) / epochs), 1)
            decks = [parts[index] for index in chosen]
            logs, target = model(decks)
            loss = -(target * logs).sum() / sum(len(choices.given) for _, choices in decks)
            model.zero_grad()
            torch.autograd.backward(loss)
            adam.param_groups[0]["lr"] = rate
            adam.step()
            for weight, momentum in matrices.items():
                muon_step(weight, momentum, rate)
                weight.data *= 1 - rate * DECAY
            losses.append(loss.item())
        print(f"Cross-entropy {np.mean(losses):.4f}", file=sys.stderr)
    return float(np.mean(losses))


def learnt_weights() -> dict[str, Array]:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    setups, parts = [practice_deck(index) for index in range(DECKS)], list[Part]()
    model = Model(faces_in(setups[0]).numbers.shape[1])
    for number, epochs in enumerate(EPOCHS):
        clone = Generalist(1, model.arrays(SHARPNESS))
        for index, setup in enumerate(setups):
            parts += lesson(setup, clone, 0.7 * bool(number), GAMES, number * DECKS + index, EFFORT)
        fit(model, parts, epochs)
    return model.arrays(SHARPNESS)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.generalist_weights", description=__doc__)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE")
    out = parser.parse_args().out
    if out.exists():
        parser.error(f"{out} exists")
    write_files(out.parent, {out.name: save(learnt_weights())})


if __name__ == "__main__":
    main()
