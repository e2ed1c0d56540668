"""The work of recording a write follows what changed, and not the size of the container."""

import numpy as np
import pytest

from geokit.player.recorder.tracer import USUAL_STEPS, Recorder
from tests.player.recorder.writes import WRITERS


def effort_of(function, *args):
    trace = Recorder(function.__code__, [], {}, USUAL_STEPS, True).record(function, args, {})
    assert trace.error is None
    return trace.objects.effort


@pytest.mark.parametrize("writer", WRITERS)
def test_a_write_costs_much_the_same_in_a_large_container(writer):
    small, large = (effort_of(writer, size, 40) - effort_of(writer, size, 20) for size in (200, 50_000))
    assert large < (2.5 if "heap" in writer.__name__ or "queue" in writer.__name__ else 1.1) * small


def test_a_numpy_table_fills_within_the_budget():
    def fill(rows):
        table = np.zeros((300, 300), int)
        for i in range(1, rows):
            for j in range(1, 300):
                table[i, j] = max(table[i - 1, j], table[i, j - 1], table[i - 1, j - 1] + 1)

    each_row = (effort_of(fill, 5) - effort_of(fill, 1)) / 4
    assert 300 * each_row < Recorder(None, [], {}, USUAL_STEPS, True).max_effort
