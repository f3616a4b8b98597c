import math

import pytest

from wildlab.output.figures import POINTS, RATE, USE, interval, with_interval


@pytest.mark.parametrize(
    ("low", "high", "unit", "text"),
    [
        (0.5671, 0.569, USE, "56.71-56.90%"),
        (-0.0197, 0.2214, USE, "-1.97 to 22.14%"),
        (-0.01, 0.02, RATE, "-1.00 to +2.00"),
        (0.5, 1.5, POINTS, "+0.50 to +1.50"),
    ],
)
def test_an_interval_reads_alike_in_a_column_and_in_brackets(low, high, unit, text):
    assert interval(low, high, unit) == text and with_interval(high, low, high, unit).endswith(f" ({text})")


def test_a_figure_without_an_interval_stands_alone():
    assert with_interval(0.5, math.nan, math.nan, USE) == "50.00%"
