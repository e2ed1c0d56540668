"""A recorded call, as a program sees it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, overload

from geokit.canvas.theme import theme_now
from geokit.core.arguments import Cell
from geokit.core.errors import GeokitError
from geokit.files.replay import Replay
from geokit.player.frames import RunFrames
from geokit.player.narration import Narration, Setting
from geokit.player.page import Page, page
from geokit.player.worlds import narrate


@dataclass(eq=False)
class Step:
    """One line of a run, with everything as it stood once that line had run."""

    _narration: Narration
    _number: int

    @property
    def line(self) -> int:
        return self._narration.trace.lines[self._number]

    @property
    def stack(self) -> list[str]:
        """The names of the functions under way, outermost first."""
        return [call.source.name for call in self._narration.trace.calls[self._number].chain()][::-1]

    @cached_property
    def variables(self) -> dict[str, Any]:
        """Copies of the running function's variables, and of its callers'."""
        return self._narration.values_at(self._number)

    @property
    def event(self) -> str | None:
        """What this step did to the world, such as "expand", "carve", "clear" or "fall"; else None."""
        event = self._narration.event_at(self._number)
        return event.kind if event else None

    @property
    def sentence(self) -> str:
        return self._narration.sentence_at(self._number)

    @property
    def printed(self) -> str:
        """All that has been printed so far."""
        return self._narration.printed_at(self._number)

    def __repr__(self) -> str:
        return f"<Step {self._number}: {self.sentence}>"


class Steps(Sequence[Step]):
    """Made on demand, as there may be hundreds of thousands."""

    def __init__(self, narration: Narration) -> None:
        self._narration = narration

    def __len__(self) -> int:
        return self._narration.last + 1

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        chosen = range(len(self))[index]
        return Step(self._narration, chosen) if isinstance(chosen, int) else [self[each] for each in chosen]


class Run(Replay):
    """A recorded call. As a cell's last value, it shows as the player.

    `result` is what the function returned or, if it only carved the maze, that maze. `drawn_on` is one of "maze",
    "board", "table" and "graph", or None.
    """

    def __init__(self, narration: Narration, again: Callable[[Setting], "Run"]) -> None:
        self._narration, self._again = narration, again
        self.steps, self.seed, self.drawn_on = Steps(narration), narration.setting.seed, narration.drawn_on
        self.result, self.error = narration.result, narration.error

    @property
    def drawn(self) -> dict[str, str]:
        """Each variable that is drawn, with its style."""
        return dict(self._narration.drawn)

    def to_html(self) -> str:
        """A page that steps through the run with no kernel."""
        return Page(page(RunFrames(self._narration, theme_now()))[0])

    def _export(self, extension: str, isometric: bool) -> tuple[bytes, str]:
        from geokit.player.film import replay  # this brings in matplotlib

        if extension != ".html" and not self.drawn_on:
            raise GeokitError("This run has no picture to film. Save it as .html.")
        return replay(RunFrames(self._narration, theme_now(), isometric), extension)

    def __repr__(self) -> str:
        ending = f", ended by {type(self.error).__name__}" if self.error else ""
        return f"<Run of {self._narration.name}{ending}>"


def with_end(run: Run, end: str, cell: Cell) -> Run:
    """The same call, from another start or to another goal."""
    setting = run._narration.setting
    return run._again(replace(setting, ends={**setting.ends, end: cell}))


def redrawn(run: Run, on: str | None, show: Mapping[str, str]) -> Run:
    """The same recording, with another `on` or `show`."""
    setting = replace(run._narration.setting, on=on, styles=show, only=False)
    return Run(narrate(run._narration.trace, setting), run._again)
