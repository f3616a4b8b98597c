"""Two sizes of one test. `python3 run.py test` runs the small one, and `.ci/long sweeps` the large."""

import pytest


def sizes(name, small, large):
    return pytest.mark.parametrize(name, [small, pytest.param(large, marks=pytest.mark.long)])
