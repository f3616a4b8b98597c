"""A user's network from its ONNX graph. A graph is data: it can name arithmetic, but no code."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from game_core.errors import InputError
from game_core.jit import Array
from game_core.threads import together
from wildlab.agents.policy.logits import LogitNetwork

# A graph takes exactly so many. Many networks cannot be exported for any number, and this way a row's
# result is the same in every batch.
ROWS = 32


def input_name(index: int) -> str:
    """The observations and the masks, and then the weights in the order of their names."""
    return ("observations", "masks")[index] if index < 2 else f"weight_{index - 2}"


class GraphNetwork(LogitNetwork):
    def __init__(self, graph: bytes, weights: Mapping[str, Array], title: str) -> None:
        try:
            import onnxruntime
        except ModuleNotFoundError:
            raise InputError(f"{title} needs ONNX Runtime: pip install onnxruntime") from None

        self.graph, self._weights, self.title = graph, dict(sorted(weights.items())), title
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self._fed = {input_name(2 + index): array for index, array in enumerate(self._weights.values())}
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
            observations, masks, *_ = self._session.get_inputs()
            self.sizes = observations.shape[1], masks.shape[1]
        except Exception as error:  # Its errors share no other base.
            raise InputError(f"{title} is damaged: {error}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        return GraphNetwork, (self.graph, self._weights, self.title)

    def arrays(self) -> dict[str, Array]:
        return self._weights

    def outputs(self, observations: Array, masks: Array, threads: int = 1) -> tuple[Array, Array]:
        """Its values are all 0."""
        logits, firsts = np.empty(masks.shape, np.float32), iter(range(0, len(masks), ROWS))

        def work() -> None:
            for first in firsts:
                rows = np.minimum(np.arange(first, first + ROWS), len(masks) - 1)
                given = {input_name(0): observations[rows], input_name(1): masks[rows] != 0}
                try:
                    logits[rows] = self._session.run(None, self._fed | given)[0]
                except Exception as error:
                    raise InputError(f"{self.title} does not run with its weights: {error}") from None

        together(work, max(min(threads, len(masks) // (4 * ROWS)), 1))
        return logits, np.zeros(len(masks), np.float32)
