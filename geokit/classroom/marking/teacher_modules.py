"""The modules that `--exercises` names. A notebook may import them, but an answer cannot use their solutions."""

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Any

from geokit.classroom.checker.check import EXERCISES
from geokit.core.errors import GeokitError


def load_exercises(file: Path) -> ModuleType:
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
    return module


class TeacherModules:
    """A notebook imports a copy of each, in which a solution does nothing while its exercise is checked."""

    def __init__(self, files: Iterable[str]) -> None:
        self.checking = ""  # the exercise
        self.solution_was_called = False
        self.solutions: list[tuple[str, Any]] = []  # a later module may replace an exercise, so all are kept
        modules: dict[str, ModuleType] = {}
        for file in files:
            module = load_exercises(Path(file))
            modules.setdefault(module.__name__, module)
            self.solutions += [(name, getattr(each, "solution", None)) for name, each in EXERCISES.items()]
        self.names = list(modules)
        for name, module in modules.items():
            sys.modules[name] = ModuleType(name)
            vars(sys.modules[name]).update(
                {key: self._lent(key, value) for key, value in vars(module).items()}
            )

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
