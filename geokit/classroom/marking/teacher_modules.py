"""The modules that `--exercises` names. A notebook may import them, but an answer cannot use their solutions."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Any

from geokit.classroom.checker.check import EXERCISES
from geokit.core.errors import GeokitError


def load_exercises(file: Path) -> None:
    if file.suffix != ".py" or not file.is_file():
        raise GeokitError(f"--exercises is a .py file that calls gk.exercise, and {file} is not.")
    module = ModuleType(file.stem)
    module.__file__ = str(file.resolve())
    sys.modules.setdefault(file.stem, module)
    sys.path.append(str(file.resolve().parent))
    try:
        exec(compile(file.read_bytes(), module.__file__, "exec"), vars(module))
    except Exception as error:
        raise GeokitError(f"{file} stopped with {type(error).__name__}: {error}") from error


class TeacherModules:
    """A notebook imports a copy of each, in which a solution does nothing while its exercise is checked."""

    def __init__(self, files: list[str]) -> None:
        self.checking = ""  # the exercise
        self.solution_was_called = False
        self.solutions: list[tuple[str, Any]] = []  # a later module may replace an exercise, so all are kept
        for file in files:
            load_exercises(Path(file))
            self.solutions += [(name, getattr(each, "solution", None)) for name, each in EXERCISES.items()]
        self.names = {Path(file).stem for file in files}
        for name in self.names:
            copy = ModuleType(name)
            for key, value in vars(sys.modules[name]).items():
                setattr(copy, key, self._lent(key, value))
            sys.modules[name] = copy

    def _lent(self, key: str, value: Callable[..., Any]) -> Callable[..., Any]:
        solved = {name for name, solution in self.solutions if solution is value or name == key}
        if not solved or not callable(value):
            return value

        @wraps(value)
        def unless_checking(*args: Any, **kwargs: Any) -> Any:
            if self.checking in solved:
                self.solution_was_called = True
                return None
            return value(*args, **kwargs)

        return unless_checking
