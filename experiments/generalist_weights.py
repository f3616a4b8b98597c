"""Learn the weights of `generalist`, by cloning `expert` on many decks.

    python -m experiments.generalist_weights --out generalist.safetensors

The first pass labels the expert's own games. The second also labels games that the clone has played
(DAgger: Ross, Gordon and Bagnell, 2011).
"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor, nn

from biowild_env.constants import STANCES, Phase
from biowild_env.content.describe import EffectRow
from biowild_env.generalist.agent import Generalist
from biowild_env.generalist.cards import CODES, FACE, Faces, embedded, faces_of
from biowild_env.generalist.features import Given, Situation
from biowild_env.generalist.network import DEPTH, Weights
from experiments.generalist_decks import practice_deck
from game_core.batch.turns import turn_of
from game_core.content.files import write_files
from game_core.game import Setup
from game_core.jit import Array
from game_core.jit.vectors import WIDTH
from wildlab import Batch, Expert

DECKS, GAMES, EFFORT = 400, 40, 0.1  # The games are for each deck and pass.
EPOCHS = (2, 7)  # Of each pass.
LEARNING_RATE, DECAY, DROPOUT = 0.004, 0.05, 0.3
DECKS_A_STEP, PARTS = 6, 12  # A step takes one part of each of its decks' choices.
SHARPNESS = (1.5, 2.0, 4.0)  # The logits are multiplied by these: for laying, Stances and combat.
_TEXT = 32


class Choices(NamedTuple):
    """Some choices in one deck. From `owner` on there is a row for each option."""

    given: Tensor
    bags: Tensor
    owner: Tensor
    told: Tensor
    option_bags: Tensor
    target: Tensor


class Lesson(NamedTuple):
    faces: Faces
    parts: list[Choices]


class Model(nn.Module):
    """The twin of `generalist/network.py`."""

    def __init__(self, numbers: int) -> None:
        super().__init__()
        shapes = {name: Weights.dtype[name].shape for name in Weights.dtype.names or ()}
        shapes |= {
            "codes": (CODES * len(EffectRow._fields), _TEXT),
            "sizes": (3, _TEXT),
            "texts": (_TEXT, WIDTH),
        }
        shapes |= {"numbers": (numbers, WIDTH), "bias": (1, WIDTH)}
        shapes |= dict.fromkeys(("own", "other", "deck"), (WIDTH, FACE))
        self.weights = nn.ParameterDict(
            {n: torch.randn(s) * 0.7 / max(s[0], WIDTH) ** 0.5 for n, s in shapes.items()}
        )

    def arrays(self, sharpness: Sequence[float] = (1, 1, 1)) -> dict[str, Array]:
        arrays = {name: weight.detach().numpy().copy() for name, weight in self.weights.items()}
        return arrays | {"heads": arrays["heads"] * np.array(sharpness, np.float32)[:, None]}

    def forward(self, decks: Sequence[tuple[Faces, Choices]]) -> tuple[Tensor, Tensor]:
        """Each option's log probability, and its target."""
        w, parts, first = self.weights, [], 0
        for faces, choices in decks:
            if self.training:  # There are few texts to learn from, so some are hidden at each step.
                faces = faces._replace(sizes=faces.sizes * (torch.rand(len(faces.sizes), 1, 1) > DROPOUT))
            vectors = embedded(dict(w), faces)
            bags, own = ((bag.float() @ vectors).flatten(1) for bag in (choices.bags, choices.option_bags))
            parts.append(choices._replace(bags=bags, option_bags=own, owner=choices.owner + first))
            first += len(bags)
        given, bags, owner, told, option_bags, target = map(torch.cat, zip(*parts, strict=True))
        position = (given.float() @ w["given"] + bags @ w["bags"]).relu()
        layer = told.float() @ w["told"] + option_bags @ w["option_bags"]
        gate, shift = ((position @ w[name]).index_select(0, owner) for name in ("gate", "position"))
        layer = layer * (gate + 1) + shift
        for hidden, bias in zip(w["hidden"].chunk(DEPTH), w["biases"], strict=True):
            layer = layer + torch.addmm(bias, layer.relu(), hidden)
        head = given[:, : Given.ASKING].argmax(1).clamp(max=Phase.REVEAL)[owner, None]
        logits = (layer.relu() @ w["heads"].T).gather(1, head).squeeze(1)
        logits = (
            logits - torch.full((first,), -torch.inf).scatter_reduce(0, owner, logits.detach(), "amax")[owner]
        )
        return logits - torch.zeros(first).index_add(0, owner, logits.exp()).log()[owner], target


def _choices(situations: Array, shares: Array, faces: int) -> Choices:
    owner, index = np.nonzero(np.arange(situations["actions"].shape[1]) < situations["count"][:, None])
    options = situations["options"]
    halves = situations["numbers"], situations["bags"][..., :faces]
    given, bags, told, option_bags = (
        torch.from_numpy(np.ascontiguousarray(part)).half()
        for part in (*halves, options["numbers"][owner, index], options["bags"][..., :faces][owner, index])
    )
    target = torch.from_numpy(shares[owner, situations["actions"][owner, index]]).float()
    return Choices(given, bags, torch.from_numpy(owner), told, option_bags, target)


def lesson(setup: Setup, clone: Generalist, trust: float, games: int, seed: int, effort: float) -> Lesson:
    """In each game a seat is the clone's with probability `trust`, and otherwise the expert's."""
    expert, batch = Expert(effort, threads=1).afresh(), Batch(setup, games, seed=seed, threads=1)
    cloned, seen = np.random.default_rng(seed).random((games, setup.seats)) < trust, []
    while not batch.finished.all():
        turn, actions = turn_of(batch), np.zeros(games, np.int64)
        situations, shares = Situation.zeros(len(turn.masks)), expert.probabilities(turn)
        own = clone.decide(turn, np.zeros((0, 0)), situations)
        actions[turn.game_ids] = np.where(cloned[turn.game_ids, turn.seats], own, expert.act(turn))
        seen.append((turn.game_ids, situations, shares))
        batch.step(actions)
    ids, situations, shares = map(np.concatenate, zip(*seen, strict=True))
    numbers, codes, sizes = map(torch.from_numpy, faces_of(setup.content[0]))
    parts = [np.flatnonzero(ids % PARTS == part) for part in range(min(PARTS, games))]
    faces = STANCES * int(setup.content["cards"].item())
    return Lesson(
        Faces(numbers.float(), codes, sizes.float()),
        [_choices(situations[p], shares[p], faces) for p in parts],
    )


def fit(model: Model, lessons: Sequence[Lesson], epochs: int) -> float:
    """Returns the last epoch's mean cross-entropy."""
    parts = [(each.faces, part) for each in lessons for part in each.parts]
    steps = -(-len(parts) // DECKS_A_STEP)
    optimiser = torch.optim.AdamW(model.parameters(), LEARNING_RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, epochs * steps, pct_start=0.05)
    for _ in range(epochs):
        losses = []
        for chosen in torch.split(torch.randperm(len(parts)), DECKS_A_STEP):
            decks = [parts[index] for index in chosen]
            logs, target = model(decks)
            loss = -(target * logs).sum() / sum(len(choices.given) for _, choices in decks)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"Cross-entropy {np.mean(losses):.4f}", file=sys.stderr)
    return float(np.mean(losses))


def learn(
    decks: int = DECKS, games: int = GAMES, effort: float = EFFORT, epochs: Sequence[int] = EPOCHS
) -> Mapping[str, Array]:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    setups, lessons = [practice_deck(index) for index in range(decks)], []
    model = Model(faces_of(setups[0].content[0]).numbers.shape[1])
    for number, length in enumerate(epochs):
        clone = Generalist(1, model.arrays(SHARPNESS))
        for index, setup in enumerate(setups):
            lessons.append(lesson(setup, clone, 0.7 * bool(number), games, number * decks + index, effort))
        fit(model, lessons, length)
    return model.arrays(SHARPNESS)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.generalist_weights", description=__doc__)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE")
    out = parser.parse_args().out
    if out.exists():
        parser.error(f"{out} exists")
    write_files(out.parent, {out.name: save(dict(learn()))})


if __name__ == "__main__":
    main()
