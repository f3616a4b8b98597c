"""A user's network as an ONNX graph, so that its policy can be loaded without its code."""

import contextlib
import io
import logging
import warnings
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from game_core.errors import InputError
from game_core.jit import Array
from wildlab.agents.policy.graph import ROWS, GraphNetwork, input_name
from wildlab.agents.policy.modules import ModuleNetwork, copied, split, takes_masks, tensors_of


class _Stateless(nn.Module):
    """The weights are inputs of the graph. So one graph serves for every checkpoint and snapshot."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self._inner, self._names = [module], sorted(tensors_of(module))  # In a list, it is no submodule.

    def forward(self, observations: Tensor, masks: Tensor, weights: list[Tensor]) -> Tensor:
        (module,) = self._inner
        given = (observations, masks)[: 1 + takes_masks(module)]
        result = torch.func.functional_call(module, dict(zip(self._names, weights, strict=True)), given)
        return split("", result, *masks.shape)[0]


@contextlib.contextmanager
def _exporting() -> Iterator[None]:
    """The exporter talks of its own affairs, and cannot translate the fused form of attention."""
    fused, silenced = torch.backends.mha.get_fastpath_enabled(), logging.root.manager.disable
    torch.backends.mha.set_fastpath_enabled(False)
    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stderr(io.StringIO()):
            yield
    finally:
        logging.disable(silenced)
        torch.backends.mha.set_fastpath_enabled(fused)


def exported(module: nn.Module, observations: Array, masks: Array) -> bytes:
    """The graph is tried on these rows. Raises `InputError` if there is none that plays as the module."""
    sizes = observations.shape[1], masks.shape[1]
    try:
        twin = ModuleNetwork(copied(module).cpu().eval(), *sizes)
        weights = [tensor.detach() for _, tensor in sorted(tensors_of(twin.module).items())]
        rows = np.arange(ROWS) % len(masks)
        example = torch.tensor(observations[rows]), torch.tensor(masks[rows]).bool(), weights
        names = list(map(input_name, range(2 + len(weights))))
        with _exporting():
            program = torch.onnx.export(
                _Stateless(twin.module).eval(), example, input_names=names, dynamo=True, verbose=False
            )
        assert program
        for graph in program.model.graphs():
            for node in graph:
                node.metadata_props.clear()  # They have the paths of the user's files.
        data: bytes = program.model_proto.SerializeToString()
        theirs = GraphNetwork(data, twin.arrays(), "the graph").probabilities(observations, masks)
    except Exception as error:  # The exporter fails in many ways.
        cause = str(error.__cause__ or error).strip().partition("\n")[0][:200]
        raise InputError(f"it cannot be exported to ONNX ({cause})") from error
    if not np.allclose(theirs, twin.probabilities(observations, masks), atol=1e-3):
        raise InputError("its ONNX graph plays otherwise than it does")
    return data
