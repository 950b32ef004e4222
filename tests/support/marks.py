"""Choosing which cases `make test` and `make test-sample` run."""

import pytest


def slow_but(quick, values):
    """Parameters, all marked slow except those in `quick`."""
    return [
        value if value in quick else pytest.param(value, marks=pytest.mark.slow) for value in values
    ]


def slow_rows_but(quick, rows):
    """The same for a test with several parameters, of which each row has one value."""
    return [pytest.param(*row, marks=() if row in quick else pytest.mark.slow) for row in rows]


def sampled(chosen, values):
    """Parameters, of which those in `chosen` are marked for `make test-sample`."""
    assert set(chosen) <= set(values)
    return [
        pytest.param(value, marks=pytest.mark.sample) if value in chosen else value
        for value in values
    ]
