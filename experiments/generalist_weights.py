"""Learn the weights of `generalist`: clone `expert` on many decks, and then practise on more.

    python -m experiments.generalist_weights --out generalist.safetensors

The expert labels its own games, and then games that the clone plays (DAgger: Ross, Gordon and Bagnell,
2011). Practice is advantage actor-critic, half in self-play and half against the heuristic.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from torch import nn

from biowild_env.generalist.agent import Generalist
from biowild_env.generalist.cards import Faces, scale_of
from biowild_env.generalist.features import Situation
from experiments.generalist_decks import practice_deck
from experiments.generalist_model import Choices, Model, choices_of, faces_in
from game_core.batch.turns import rows_of_turn, turn_of
from game_core.content.files import write_files
from game_core.game import Setup
from game_core.jit import Array
from wildlab import Batch, Expert, make_agent
from wildlab.agents.training.rollouts import Moves, Rollout, leads_of

# Cloning. The games are for each deck and pass, and a step takes one part of each of its decks' choices.
TAUGHT_DECKS, GAMES, EFFORT = 400, 48, 0.1
EPOCHS = (3, 9)  # Of each pass.
LEARNING_RATE, DECAY, DECKS_A_STEP, PARTS = 0.004, 0.05, 6, 12
SHARPNESS = (2.0, 3.0, 5.0)  # Then the logits are multiplied by these: for laying, Stances and combat.
# Practice.
DECKS, STEPS, PRACTICE_RATE, PRACTICE_GAMES = 1000, 1200, 0.0004, 64
WARM_UP = 40  # Steps in which only the critic learns.
RESULT, POINT, GAE_LAMBDA, ENTROPY = 0.7, 0.1, 0.8, 0.004  # A point is in the deck's own unit.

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


def descend(model: Model, optimiser: torch.optim.Optimizer, loss: torch.Tensor) -> None:
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    nn.utils.clip_grad_norm_(model.weights.parameters(), 1.0)
    optimiser.step()


def fit(model: Model, parts: Sequence[Part], epochs: int) -> float:
    """Returns the last epoch's mean cross-entropy."""
    steps = epochs * -(-len(parts) // DECKS_A_STEP)
    optimiser = torch.optim.AdamW(model.weights.parameters(), LEARNING_RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, steps, pct_start=0.05)
    for _ in range(epochs):
        losses = []
        for chosen in torch.split(torch.randperm(len(parts)), DECKS_A_STEP):
            logs, target, positions = model([parts[index] for index in chosen])
            descend(model, optimiser, loss := -(target * logs).sum() / len(positions))
            schedule.step()
            losses.append(loss.item())
        print(f"Cross-entropy {np.mean(losses):.4f}", file=sys.stderr)
    return float(np.mean(losses))


def sparring(setup: Setup, learner: Generalist, alone: bool, seed: int) -> tuple[Part, Rollout]:
    """The target marks the option taken. Unless it plays `alone`, the heuristic has one seat of each game."""
    games, heuristic = PRACTICE_GAMES // (1 + alone), make_agent(setup, "heuristic")
    batch, faces = Batch(setup, games, seed=seed, threads=1), faces_in(setup)
    results, steps, seen = np.zeros((games, setup.seats)), [], []
    while not batch.finished.all():
        turn, actions = turn_of(batch), np.zeros(games, np.int64)
        own = alone | (turn.game_ids % 2 == turn.seats)
        if not own.all():
            actions[turn.game_ids[~own]] = heuristic.act(rows_of_turn(turn, np.flatnonzero(~own)))
        if own.any():
            turn = rows_of_turn(turn, np.flatnonzero(own))
            seen.append(Situation.zeros(len(turn.masks)))
            taken = actions[turn.game_ids] = learner.decide(turn, np.zeros((0, 0)), seen[-1])
            leads, unknown = leads_of(batch.points, False)[turn.game_ids, turn.seats], np.zeros(len(taken))
            steps.append(
                Moves(turn.game_ids, turn.seats, leads, unknown, unknown, taken, unknown, unknown.copy())
            )
        results += batch.step(actions)
    rollout = Rollout(steps, results, leads_of(batch.points, False))
    marks = np.eye(len(setup.game.actions), dtype=np.float32)[rollout.column("actions")]
    return (faces, choices_of(np.concatenate(seen), marks, len(faces.numbers))), rollout


def advantages_of(setup: Setup, rollout: Rollout, values: Array) -> Array:
    ends = np.cumsum([len(moves.games) for moves in rollout.steps])
    for moves, own in zip(rollout.steps, np.split(values, ends[:-1]), strict=True):
        moves.values[:] = own
    return rollout.advantages(RESULT, POINT * scale_of(setup.content[0]), GAE_LAMBDA)


def practise(model: Model, setups: Sequence[Setup], steps: int) -> None:
    groups = [{"params": model.weights.parameters()}, {"params": model.critic.parameters()}]
    optimiser, random = torch.optim.Adam(groups, betas=(0.9, 0.99)), np.random.default_rng(0)
    for step in range(steps):
        left = min(2 * (1 - step / steps), 1)
        optimiser.param_groups[0]["lr"] = PRACTICE_RATE * left * (step >= WARM_UP)
        optimiser.param_groups[1]["lr"] = LEARNING_RATE * left
        learner, decks = (
            Generalist(1, model.arrays()),
            [setups[n] for n in random.integers(len(setups), size=12)],
        )
        played = [
            sparring(deck, learner, n % 2 == 0, int(random.integers(2**62))) for n, deck in enumerate(decks)
        ]
        logs, taken, positions = model([part for part, _ in played])
        values = model.critic(positions).squeeze(1)
        each = torch.split(values.detach(), [len(part[1].given) for part, _ in played])
        gains = [
            advantages_of(deck, own[1], v.numpy()) for deck, own, v in zip(decks, played, each, strict=True)
        ]
        advantages = torch.from_numpy(np.concatenate(gains))
        gain = (advantages - advantages.mean()) @ logs[taken > 0] - ENTROPY * logs.exp() @ logs
        error = (values - values.detach() - advantages).square().sum()
        descend(model, optimiser, (error - gain) / len(values))


def cloned(setups: Sequence[Setup]) -> Model:
    model, parts = Model(faces_in(setups[0]).numbers.shape[1]), list[Part]()
    for number, epochs in enumerate(EPOCHS):
        clone = Generalist(1, model.arrays())
        for index, setup in enumerate(setups):
            parts += lesson(setup, clone, 0.7 * bool(number), GAMES, number * len(setups) + index, EFFORT)
        fit(model, parts, epochs)
    model.weights["heads"].data *= torch.tensor(SHARPNESS)[:, None]
    return model.eval()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.generalist_weights", description=__doc__)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE")
    out = parser.parse_args().out
    if out.exists():
        parser.error(f"{out} exists")
    torch.manual_seed(0)
    torch.set_num_threads(1)
    setups = [practice_deck(index) for index in range(DECKS)]
    practise(model := cloned(setups[:TAUGHT_DECKS]), setups, STEPS)
    write_files(out.parent, {out.name: save(model.arrays())})


if __name__ == "__main__":
    main()
