"""The public face of a recording."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, overload

from geokit.trace.recording import Recording


class Step:
    """One line of a run, with everything as it stood once that line had run."""

    def __init__(self, recording: Recording, number: int) -> None:
        self._recording, self._number = recording, number

    @property
    def line(self) -> int:
        return self._recording.tape.lines[self._number]

    @property
    def stack(self) -> list[str]:
        """The names of the functions under way, outermost first."""
        return [call.source.name for call in self._recording.tape.calls[self._number].chain()][::-1]

    @cached_property
    def variables(self) -> dict[str, Any]:
        """Copies of the running function's variables, and of its callers'."""
        return self._recording.values_at(self._number, with_maze=True)

    @property
    def event(self) -> str | None:
        """What this step did to the world, such as "expand", "carve", "clear" or "fall"; else None."""
        event = self._recording.event_at(self._number)
        return event.kind if event else None

    @property
    def sentence(self) -> str:
        return self._recording.sentence_at(self._number, self.variables)

    @property
    def printed(self) -> str:
        """All that has been printed so far."""
        return self._recording.printed_at(self._number)

    def __repr__(self) -> str:
        return f"<Step {self._number}: {self.sentence}>"


class Steps(Sequence[Step]):
    """Made on demand, as there may be hundreds of thousands."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording

    def __len__(self) -> int:
        return self._recording.last + 1

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return [Step(self._recording, number) for number in range(len(self))[index]]
        return Step(self._recording, range(len(self))[index])


class Run:
    """A recorded call. As a cell's last value, it shows as the player."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording

    @property
    def steps(self) -> Sequence[Step]:
        return Steps(self._recording)

    @property
    def result(self) -> Any:
        """What the function returned. If it only carved the maze, that maze."""
        return self._recording.result

    @property
    def error(self) -> BaseException | None:
        return self._recording.error

    @property
    def seed(self) -> int:
        return self._recording.seed

    def __repr__(self) -> str:
        ending = f", ended by {type(self.error).__name__}" if self.error else ""
        return f"<Run of {self._recording.name}{ending}>"


def recording_of(run: Run) -> Recording:
    return run._recording
