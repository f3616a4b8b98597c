"""A seeded round of cases of one kind."""

from collections import Counter
from itertools import count

from hypothesis import HealthCheck, Phase, given, seed, settings

from tests.fuzz.checks import check
from tests.fuzz.inputs import KINDS


def fuzz(kind, number, cases, played, attempt=check):
    """Counts how far each case went. Only the first `played` of those that are read go through every verb."""
    outcomes, read = Counter(), count()

    @seed(number)
    @settings(
        max_examples=cases,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(KINDS[kind])
    def run(case):
        outcomes[attempt(case, lambda: next(read) < played)] += 1

    run()
    return outcomes
