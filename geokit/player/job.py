"""A call that is about to be watched."""

import inspect
from collections.abc import Callable
from typing import Any

from geokit.core.errors import WrongType
from geokit.core.guard import name_of


class Job:
    """A maze and a board may each check it, and fill in what was left out."""

    sees_subscripts = True
    replayed: Any = None  # the finished cascade that this call should make again

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.homes: set[str] = set()  # geokit's own files to step through as well
        self.ends: dict[str, str] = {}  # the parameters that hold the start and the goal

    def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
        """Make this the call to watch."""
        try:
            self.signature = inspect.signature(function)
            self.function, self.arguments = function, self.signature.bind_partial(*args, **kwargs).arguments
        except (TypeError, ValueError) as error:
            raise WrongType(f"{name_of(function)} cannot be called with these arguments: {error}.") from None
        every = self.signature.parameters.values()
        self.parameters = [each for each in every if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]

    @property
    def missing(self) -> list[str]:
        return [p.name for p in self.parameters if p.name not in self.arguments and p.default is p.empty]

    @property
    def values(self) -> list[Any]:
        bound = inspect.BoundArguments(self.signature, self.arguments)
        return [*bound.args, *bound.kwargs.values()]
