"""Plain data as tables."""

from geokit.player.job import Job, World
from geokit.player.table.finding import ROWS
from geokit.player.table.picture import TableSteps
from geokit.player.table.sentences import TableNarration


def prepare(job: Job) -> None:
    """The budget grows with the largest table among the arguments."""
    for value in job.values:
        if isinstance(value, ROWS) and getattr(value, "ndim", None) != 0 and len(value):
            job.cells = max(
                job.cells, len(value) * (len(value[0]) if isinstance(value[0], (*ROWS, str)) else 1)
            )


TABLE = World(TableNarration, TableSteps, prepare=prepare)
