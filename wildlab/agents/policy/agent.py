"""A trained policy as an agent, and its folder: `policy.safetensors` beside `manifest.json`."""

import functools
import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from game_core.batch.turns import Turn, answering
from game_core.content.files import as_path, read_bytes
from game_core.errors import InputError, quoted
from game_core.game import FilePath, Game, Reordering, Setup
from game_core.jit import Array
from game_core.layouts import NATIVE
from game_core.threads import thread_count
from wildlab.agents.policy.graph import GraphNetwork
from wildlab.agents.policy.logits import LogitNetwork
from wildlab.agents.policy.network import Network
from wildlab.storage.manifest import MANIFEST, FolderFormat
from wildlab.storage.tensors import read_tensors, tensor_bytes

if TYPE_CHECKING:
    from torch import nn

POLICY_FORMAT = 2  # That of a user's own network. Wildlab's own is written in format 1.
POLICY = FolderFormat(
    "a policy",
    POLICY_FORMAT,
    {"format": object, "game": str, "content_digest": str, "training": dict, "layout": dict},
)
WEIGHTS_FILE, GRAPH_FILE = "policy.safetensors", "network.onnx"
SHIPPED = Path(__file__).parent / "data"
_GRAPH_MEGABYTES = 256
_REORDERINGS: WeakKeyDictionary[Setup, dict[str, Reordering | None]] = WeakKeyDictionary()


def layout_of(game: Game, layout: str = NATIVE) -> dict[str, Any]:
    """What a network's inputs and outputs stand for."""
    chosen = game.layout(layout)
    blocks = chosen.observation.blocks(np.arange(chosen.observation.size()))
    places = {
        name: {"offset": int(block.min()), "shape": list(block.shape)} for name, block in blocks.items()
    }
    return {"observation": places, "actions": len(chosen.actions)} | (
        {"name": layout} if layout != NATIVE else {}
    )


def manifest_for(setup: Setup, training: Mapping[str, Any], layout: str = NATIVE) -> dict[str, Any]:
    return {
        "format": 1,
        "wildlab": version("wildlab"),
        "game": setup.game.name,
        "content_digest": setup.digest,
        "settings": dict(setup.settings),
        "stand_ins": bool(setup.stand_ins),
        "training": dict(training),
        "layout": layout_of(setup.game, layout),
    }


class Policy:
    """Samples its moves from a network. `Policy.load(folder)` reads one that `train` wrote."""

    def __init__(
        self,
        network: Network | LogitNetwork,
        manifest: Mapping[str, Any],
        name: str = "policy",
        threads: int | None = None,
    ) -> None:
        self.network, self.manifest, self.name = network, manifest, name
        self.threads = thread_count(threads)

    @classmethod
    def load(
        cls, folder: FilePath, *, threads: int | None = None, network: "nn.Module | None" = None
    ) -> "Policy":
        """`network` is for a policy with a network of your own. It gets the weights, and plays for it."""
        path = as_path("a policy's folder", folder)
        if path.name in (MANIFEST, WEIGHTS_FILE) and path.is_file():
            path = path.parent
        if not path.is_dir():
            cause = "this is a file, not a folder" if path.is_file() else "there is no such folder"
            raise InputError(f"{path}: {cause}. A policy is the --out folder of train")
        if not (path / MANIFEST).exists() and (seeds := sorted(path.glob("seed-*"))):
            raise InputError(f"{path} has a run for each seed. Name one, such as policy:{seeds[0]}")
        if path.name == "snapshots" and not (path / MANIFEST).exists():
            kept = sorted((own.name for own in path.glob("[0-9]*")), key=lambda name: name.zfill(20))
            raise InputError(f"{path} has a policy in each of its folders. Name one of {', '.join(kept)}")
        manifest = POLICY.read(path)
        arrays, _ = read_tensors(path / WEIGHTS_FILE)
        if "network" in manifest:
            return cls(_users_network(path, manifest, arrays, network), manifest, f"policy:{folder}", threads)
        if network is not None:
            raise InputError(f"{path} has Wildlab's own network, so it takes none. to_torch() gives it")
        names = [part.name for part in fields(Network)]
        own = Network(**arrays) if sorted(arrays) == sorted(names) else None
        if own is None or not own.fits(own.centre.size, own.head_biases.size - 1):
            raise InputError(f"{path / WEIGHTS_FILE}: these are not the weights of a Wildlab policy")
        return cls(own, manifest, f"policy:{folder}", threads)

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
        graph = {GRAPH_FILE: self.network.graph} if isinstance(self.network, GraphNetwork) else {}
        return graph | {WEIGHTS_FILE: tensor_bytes(self.network.arrays()), MANIFEST: manifest.encode()}

    def to_torch(self) -> "nn.Module":
        """A copy of the network. It maps observations to logits, not yet masked, and values."""
        from wildlab.agents.policy.modules import ModuleNetwork, Perceptron, copied

        if isinstance(self.network, Network):
            return Perceptron(self.network)
        if isinstance(self.network, ModuleNetwork):
            return copied(self.network.module)
        raise InputError(
            f"{self.name} has a network of your own. Policy.load(DIR, network=module) fills in its weights"
        )

    @functools.cached_property
    def layout(self) -> str:
        return str(self.manifest.get("layout", {}).get("name", NATIVE))

    @property
    def digest(self) -> str:
        arrays = self.network.arrays()
        names = arrays if isinstance(self.network, Network) else sorted(arrays)
        return hashlib.sha256(b"".join(arrays[name].tobytes() for name in names)).hexdigest()[:16]

    def check(self, setup: Setup) -> list[str]:
        """Refuse a game that this policy cannot read. Returns notes on what may weaken it here."""
        game, trained = setup.game, self.manifest
        if trained["game"] != game.name:
            raise InputError(f"{self.name} was trained for {quoted(trained['game'])}, not for {game.name}")
        if self.layout not in (known := [NATIVE, *(own.name for own in game.layouts)]):
            raise InputError(
                f"{self.name} was made for the layout {quoted(self.layout)}, "
                f"and {game.title} has {' and '.join(known)}"
            )
        layout = game.layout(self.layout)
        if difference := _difference(trained["layout"], layout_of(game, layout.name)):
            raise InputError(
                f"{self.name} was trained on another layout of the game than {layout.name}: {difference}"
            )
        if not self.network.fits(layout.observation.size(), len(layout.actions)):
            raise InputError(f"{self.name}: its weights do not have the layout that its manifest gives")
        notes = []
        if trained["training"].get("finished") is False:
            notes.append(f"{self.name} has not finished its training. Its train command resumes it.")
        same = self._reordering(setup) and trained.get("settings") == dict(setup.settings)
        if trained["content_digest"] != setup.digest and not (same or trained["training"].get("decks")):
            varied = " It learned on varied numbers, but not on changed abilities."
            notes.append(
                f"{self.name} was trained on other content or settings, and may play worse here."
                + varied * bool(trained["training"].get("vary"))
            )
        return notes

    @answering()
    def act(self, turn: Turn) -> Array:
        seeds = np.ascontiguousarray(turn.seeds, np.uint64)
        observations, masks, order = self._inputs(turn)
        if seeds.shape != (len(masks),):
            raise InputError(
                f"{self.name} needs {len(masks)} seeds, one for each row, not shape {seeds.shape}"
            )
        actions, log_probabilities, _ = self.network.decide(observations, masks, seeds, self.threads)
        if np.isnan(log_probabilities).any():
            raise self.overflow()
        return order.actions[actions] if order else actions

    @answering(0.0)
    def probabilities(self, turn: Turn) -> Array:
        """Rows × actions: how often `act` takes each."""
        observations, masks, order = self._inputs(turn)
        shares = self.network.probabilities(observations, masks, self.threads)
        if np.isnan(shares).any():
            raise self.overflow()
        return shares[:, order.actions.argsort()] if order else shares

    def overflow(self) -> InputError:
        return InputError(
            f"{self.name}: its logits are not finite, as its weights or its inputs are too large"
        )

    def compiles_on(self, setup: Setup) -> bool:
        """Whether a kernel may run its network on this game's observations as they are, in place of `act`."""
        if type(self.network) is not Network or "act" in vars(self) or self._reordering(setup):
            return False
        layout = setup.game.layout(self.layout)
        return self.network.packs(layout.observation.size(), len(layout.actions))

    def _reordering(self, setup: Setup) -> Reordering | None:
        """If it learnt the shipped content in v0, and this is that content in another order."""
        if self.layout != NATIVE or not (learnt := self.manifest.get("content_digest")):
            return None
        if learnt not in (known := _REORDERINGS.setdefault(setup, {})):
            known[learnt] = None
            if type(setup).reordering is not Setup.reordering and learnt != setup.digest:
                shipped = _shipped_setup(setup.game)
                known[learnt] = setup.reordering(shipped) if shipped.digest == learnt else None
        return known[learnt]

    def _inputs(self, turn: Turn) -> tuple[Array, Array, Reordering | None]:
        observations = np.ascontiguousarray(turn.observations, np.float32)
        masks = np.ascontiguousarray(turn.masks, np.int8)
        inputs, actions = self.network.sizes
        if observations.shape != (len(masks), inputs) or masks.shape != (len(masks), actions):
            raise InputError(
                f"{self.name} takes rows of {inputs} observed values and {actions} actions, "
                f"not shapes {observations.shape} and {masks.shape}"
                + f". It was made for the layout {self.layout}, and these are of {turn.layout}"
                * (turn.layout != self.layout)
            )
        if order := turn._positions and self._reordering(turn._positions.setup):
            observations, masks = observations.take(order.observed, 1), masks.take(order.actions, 1)
            order.fix(observations)
        return observations, masks, order or None


@functools.cache
def _shipped_setup(game: Game) -> Setup:
    return game.setup()


def _users_network(
    path: Path, manifest: Mapping[str, Any], arrays: Mapping[str, Array], module: "nn.Module | None"
) -> LogitNetwork:
    about = manifest["network"] if isinstance(manifest["network"], dict) else {}
    if module is not None:
        from wildlab.agents.policy.modules import ModuleNetwork, load_arrays

        network = ModuleNetwork(module, about.get("inputs", 0), manifest["layout"].get("actions", 0))
        load_arrays(module, arrays)
        return network
    if not about.get("graph_digest"):
        raise InputError(
            f"{path}: its network, {quoted(about.get('name'))}, has no graph, so it needs its code. "
            "Load it with Policy.load(DIR, network=module)"
        )
    graph = read_bytes(path / GRAPH_FILE, _GRAPH_MEGABYTES)
    if hashlib.sha256(graph).hexdigest() != about["graph_digest"]:
        raise InputError(f"{path / GRAPH_FILE}: the file is damaged: its checksum does not match")
    return GraphNetwork(graph, arrays, f"the network in {path}")


def _difference(own: Mapping[str, Any], wanted: Mapping[str, Any]) -> str | None:
    blocks = own["observation"] if isinstance(own.get("observation"), dict) else {}
    if own.get("actions") != wanted["actions"]:
        return f"its {MANIFEST} has {quoted(own.get('actions'))} actions, and the game {wanted['actions']}"
    for name in {**blocks, **wanted["observation"]}:
        if blocks.get(name) != wanted["observation"].get(name):
            return f"the block {quoted(name)} differs in its {MANIFEST}"
    return None
