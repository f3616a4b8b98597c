"""A trained policy as an agent, and its folder: `policy.safetensors` beside `manifest.json`."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from game_core.batch.turns import Turn
from game_core.content.files import as_path
from game_core.errors import InputError, quoted
from game_core.game import FilePath, Game, Setup
from game_core.jit import Array
from game_core.threads import thread_count
from wildlab.agents.policy.network import Network
from wildlab.storage.manifest import MANIFEST, FolderFormat
from wildlab.storage.tensors import read_tensors, tensor_bytes

POLICY_FORMAT = 1
POLICY = FolderFormat(
    "a policy",
    POLICY_FORMAT,
    {"format": object, "game": str, "content_digest": str, "training": dict, "layout": dict},
)
WEIGHTS_FILE = "policy.safetensors"
SHIPPED = Path(__file__).parent / "data"


def layout_of(game: Game) -> dict[str, Any]:
    """What a network's inputs and outputs stand for."""
    blocks = game.observation.blocks(np.arange(game.observation.size()))
    places = {
        name: {"offset": int(block.min()), "shape": list(block.shape)} for name, block in blocks.items()
    }
    return {"observation": places, "actions": len(game.actions)}


def manifest_for(setup: Setup, training: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "format": POLICY_FORMAT,
        "wildlab": version("wildlab"),
        "game": setup.game.name,
        "content_digest": setup.digest,
        "settings": dict(setup.settings),
        "stand_ins": bool(setup.stand_ins),
        "training": dict(training),
        "layout": layout_of(setup.game),
    }


class Policy:
    """Samples its moves from a network. `Policy.load(folder)` reads one that `train` wrote."""

    def __init__(
        self, network: Network, manifest: Mapping[str, Any], name: str = "policy", threads: int | None = None
    ) -> None:
        self.network, self.manifest, self.name = network, manifest, name
        self.threads = thread_count(threads)

    @classmethod
    def load(cls, folder: FilePath, *, threads: int | None = None) -> "Policy":
        path = as_path("a policy's folder", folder)
        if path.name in (MANIFEST, WEIGHTS_FILE) and path.is_file():
            path = path.parent
        if not path.is_dir():
            cause = "this is a file, not a folder" if path.is_file() else "there is no such folder"
            raise InputError(f"{path}: {cause}. A policy is the --out folder of train")
        manifest = POLICY.read(path)
        arrays, _ = read_tensors(path / WEIGHTS_FILE)
        names = [part.name for part in fields(Network)]
        network = Network(**arrays) if sorted(arrays) == sorted(names) else None
        if network is None or not network.fits(network.centre.size, network.head_biases.size - 1):
            raise InputError(f"{path / WEIGHTS_FILE}: these are not the weights of a Wildlab policy")
        return cls(network, manifest, f"policy:{folder}", threads)

    @classmethod
    def shipped(cls, game: Game, threads: int | None = None) -> "Policy":
        if not (SHIPPED / game.name).is_dir():
            raise InputError(
                f"{game.title} has no shipped ppo policy. "
                f"Make one with 'wildlab train {game.name} --out DIR', and play it as policy:DIR"
            )
        policy = cls.load(SHIPPED / game.name, threads=threads)
        policy.name = "ppo"
        return policy

    def files(self) -> dict[str, bytes]:
        manifest = json.dumps(self.manifest, indent=1) + "\n"
        return {WEIGHTS_FILE: tensor_bytes(self.network.arrays()), MANIFEST: manifest.encode()}

    @property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(a.tobytes() for a in self.network.arrays().values())).hexdigest()[:16]

    def check(self, setup: Setup) -> list[str]:
        """Refuse a game that this policy cannot read. Returns notes on what may weaken it here."""
        game, trained = setup.game, self.manifest
        if trained["game"] != game.name:
            raise InputError(f"{self.name} was trained for {quoted(trained['game'])}, not for {game.name}")
        if difference := _difference(trained["layout"], layout_of(game)):
            raise InputError(f"{self.name} was trained on another layout of the game: {difference}")
        if not self.network.fits(game.observation.size(), len(game.actions)):
            raise InputError(f"{self.name}: its weights do not have the layout that its manifest gives")
        notes = []
        if trained["training"].get("finished") is False:
            notes.append(f"{self.name} has not finished its training. Its train command resumes it.")
        if trained["content_digest"] != setup.digest:
            varied = " It learned on varied numbers, but not on changed abilities."
            notes.append(
                f"{self.name} was trained on other content or settings, and may play worse here."
                + varied * bool(trained["training"].get("vary"))
            )
        return notes

    def act(self, turn: Turn) -> Array:
        seeds = np.ascontiguousarray(turn.seeds, np.uint64)
        observations, masks = self._inputs(turn)
        if seeds.shape != (len(masks),):
            raise InputError(
                f"{self.name} needs {len(masks)} seeds, one for each row, not shape {seeds.shape}"
            )
        return self.network.decide(observations, masks, seeds, self.threads).actions

    def probabilities(self, turn: Turn) -> Array:
        """Rows × actions: how often `act` takes each."""
        return self.network.probabilities(*self._inputs(turn), self.threads)

    def _inputs(self, turn: Turn) -> tuple[Array, Array]:
        observations = np.ascontiguousarray(turn.observations, np.float32)
        masks = np.ascontiguousarray(turn.masks, np.int8)
        inputs, actions = len(self.network.centre), len(self.network.heads) - 1
        if observations.shape != (len(masks), inputs) or masks.shape != (len(masks), actions):
            raise InputError(
                f"{self.name} takes rows of {inputs} observed values and {actions} actions, "
                f"not shapes {observations.shape} and {masks.shape}"
            )
        return observations, masks


def _difference(own: Mapping[str, Any], wanted: Mapping[str, Any]) -> str | None:
    blocks = own["observation"] if isinstance(own.get("observation"), dict) else {}
    if own.get("actions") != wanted["actions"]:
        return f"its {MANIFEST} has {quoted(own.get('actions'))} actions, and the game {wanted['actions']}"
    for name in {**blocks, **wanted["observation"]}:
        if blocks.get(name) != wanted["observation"].get(name):
            return f"the block {quoted(name)} differs in its {MANIFEST}"
    return None
