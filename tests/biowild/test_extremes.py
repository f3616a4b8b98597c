import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize("marks", ["not long", pytest.param("long", marks=pytest.mark.long)])
def test_extreme_and_generated_decks_stay_in_bounds(marks):
    """Checked kernels raise on a bad index, on a number too large for its field, and on a division by 0."""
    run = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-m",
            marks,
            "-W",
            "error::RuntimeWarning",
            "tests/biowild/extremes.py",
        ],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
