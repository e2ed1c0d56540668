"""A call that is about to be watched."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from geokit.core.arguments import Cell
from geokit.core.errors import WrongType
from geokit.core.guard import name_of


@dataclass
class Job:
    """A maze and a board may each check it, and fill in what was left out."""

    function: Callable[..., Any]
    arguments: dict[str, Any]
    seed: int
    cells: int = 0  # how large its world is, which sets the budget
    homes: set[str] = field(default_factory=set)  # geokit's own files to step through as well
    ends: dict[str, str] = field(default_factory=dict)  # the parameters that hold the start and the goal
    sees_subscripts: bool = True
    replayed: Any = None  # the finished cascade that this call should make again

    @property
    def parameters(self) -> list[inspect.Parameter]:
        every = inspect.signature(self.function).parameters.values()
        return [each for each in every if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]

    @property
    def missing(self) -> list[str]:
        return [p.name for p in self.parameters if p.name not in self.arguments and p.default is p.empty]

    @property
    def values(self) -> list[Any]:
        bound = inspect.BoundArguments(inspect.signature(self.function), self.arguments)
        return [*bound.args, *bound.kwargs.values()]

    def cell_for(self, end: str) -> Cell:
        row, col = self.arguments[self.ends[end]]
        return int(row), int(col)

    def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
        """Make this the call to watch."""
        try:
            self.arguments = inspect.signature(function).bind_partial(*args, **kwargs).arguments
        except (TypeError, ValueError) as error:
            raise WrongType(f"{name_of(function)} cannot be called with these arguments: {error}.") from None
        self.function = function
