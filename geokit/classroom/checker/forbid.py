"""What an exercise does not allow. This catches an honest short cut, and is no defence against a cheat."""

from collections.abc import Sequence
from contextlib import suppress
from dis import Instruction, get_instructions, hasname
from functools import lru_cache
from importlib import import_module
from inspect import CO_VARARGS, CO_VARKEYWORDS
from operator import attrgetter
from traceback import walk_stack
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from geokit.classroom.checker.model import Place
from geokit.core.errors import GeokitError
from geokit.core.guard import PACKAGE, Guard, is_library

WRAPPER = CO_VARARGS | CO_VARKEYWORDS


class Referee(Guard):
    """A guard that also notes the first forbidden thing that is used, and where."""

    def __init__(self, seconds: float, steps: float, forbid: Sequence[str]) -> None:
        super().__init__(seconds, steps)
        self.forbid, self.met = forbid, set[int]()
        self.named = {name: words_in(name) for name in forbid if name != "recursion" and not is_ours(name)}
        self.our_codes = {id(function_called(name).__code__) for name in forbid if is_ours(name)}
        self.broken: tuple[str, Place] | None = None  # the name, and where it is used

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        code = frame.f_code
        if id(code) in self.our_codes:
            for name in filter(is_ours, self.forbid):
                if is_direct_call(frame, function_called(name)):
                    self.note(name, frame)
        if is_library(code.co_filename):
            return self.on_library_call(frame)
        if self.named and id(code) not in self.met:
            self.met.add(id(code))
            self.read(frame)
        if "recursion" in self.forbid and not self.broken and is_recursive(frame):
            self.note("recursion", frame.f_back)
        return super().on_call(frame, event, arg)

    def note(self, name: str, frame: FrameType | None) -> None:
        places = (
            (each.f_code.co_filename, line)
            for each, line in walk_stack(frame)
            if each.f_trace and not is_library(each.f_code.co_filename)
        )
        self.broken = self.broken or (name, next(places, ("", 0)))

    def read(self, frame: FrameType) -> None:
        """Built-in functions send no events, so names are looked for in the code, under any alias."""
        space = frame.f_globals
        for owner, op in names_in(frame.f_code):
            own = words_for(op.argval, space) if op.opname == "LOAD_GLOBAL" else words_in(op.argval)
            for name, (*qualifiers, last) in self.named.items():
                if last in own and set(qualifiers[-1:]).issubset(
                    own + words_in(owner) + words_for(owner, space)
                ):
                    place = frame.f_code.co_filename, getattr(op.positions, "lineno", 0)
                    self.broken = self.broken or (name, place)


def check_forbidden_name(name: str) -> str:
    if not all(word.isidentifier() for word in name.split(".")):
        raise GeokitError(f'forbid holds {name!r}, which is not a name, as "sorted" and "np.sort" are.')
    if is_ours(name):
        function_called(name)
    return name


def is_ours(name: str) -> bool:
    return name.startswith(("gk.", "geokit."))


@lru_cache(maxsize=256)
def function_called(name: str) -> FunctionType:
    with suppress(AttributeError):
        if isinstance(found := attrgetter(name.partition(".")[2])(import_module("geokit")), FunctionType):
            return found
    raise GeokitError(f'forbid names {name!r}, which is not a function of geokit, as "gk.solve" is.')


def is_direct_call(frame: FrameType, function: FunctionType) -> bool:
    """geokit's calls to itself do not count. Functions that share their code differ in their closures."""
    caller = frame.f_back.f_code.co_filename if frame.f_back else ""
    closure = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return (
        frame.f_code is function.__code__
        and (not caller.startswith(PACKAGE) or caller.startswith(PACKAGE + "classroom"))
        and all(frame.f_locals[name] is cell.cell_contents for name, cell in closure)
    )


def is_recursive(frame: FrameType) -> bool:
    """One decorator's wrapper may stand round two different functions, so it does not count."""
    code = frame.f_code
    return code.co_flags & WRAPPER != WRAPPER and any(
        each.f_code is code for each, _ in walk_stack(frame.f_back)
    )


@lru_cache(maxsize=256)
def names_in(code: CodeType) -> list[tuple[str, Instruction]]:
    """Each instruction that names a global, an attribute or an import, after the name of what it belongs to.

    That is `np` for the `sort` of `np.sort`, and `items` for that of `items.sort`.
    """
    found, previous, module = [], "", ""
    for op in get_instructions(code):
        if op.opcode in hasname and "STORE" not in op.opname:
            owners = {"LOAD_ATTR": previous, "LOAD_METHOD": previous, "IMPORT_FROM": module}
            found.append((owners.get(op.opname, ""), op))
        if op.opname != "EXTENDED_ARG":
            previous = str(op.argval)
        if op.opname == "IMPORT_NAME":
            module = previous
    return found


def words_for(name: str, space: dict[str, Any]) -> list[str]:
    """What a global may be called: `push`, `heappush` and `heapq`. One that the user made is not looked into."""
    if name not in space:
        return [name]
    value = space[name]
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    if not isinstance(home, str) or home == space.get("__name__") or not hasattr(value, "__name__"):
        return []
    return words_in(f"{name}.{value.__name__}.{home.lstrip('_')}")


def words_in(dotted: str) -> list[str]:
    return ["numpy" if word == "np" else word for word in dotted.split(".")]
