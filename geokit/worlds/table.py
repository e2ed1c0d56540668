"""Plain data as tables."""

from geokit.draw.table_steps import TableSteps
from geokit.narrate.find_tables import ROWS
from geokit.narrate.table import TableNarration
from geokit.worlds.world import Job, World


def prepare(job: Job) -> None:
    """The budget grows with the largest table among the arguments."""
    for value in job.values:
        if isinstance(value, ROWS) and getattr(value, "ndim", None) != 0 and len(value):
            job.cells = max(
                job.cells, len(value) * (len(value[0]) if isinstance(value[0], (*ROWS, str)) else 1)
            )


TABLE = World(TableNarration, TableSteps, prepare=prepare)
