"""The lab's verbs with the heuristic as their default agent, for tests that need not wait for an expert."""

from functools import partial

import wildlab

balance, compare, tune = (
    partial(verb, agents="heuristic") for verb in (wildlab.balance, wildlab.compare, wildlab.tune)
)
