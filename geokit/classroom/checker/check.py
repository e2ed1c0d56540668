"""`check` tries an answer on many inputs, and `exercise` adds one of a teacher's own."""

import copy
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from geokit.classroom.checker.compare import same
from geokit.classroom.checker.diagnose import diagnose
from geokit.classroom.checker.forbid import function_called, is_ours
from geokit.classroom.checker.growth import remark_on_growth
from geokit.classroom.checker.model import Case, Challenge, Exercise, Trial, behaves_like, failures
from geokit.classroom.checker.source import is_unwritten, leaving_no_mark
from geokit.classroom.checker.trials import attempt, right_answer, run
from geokit.classroom.checker.verdict import Verdict
from geokit.classroom.exercises import boards, carving, estimating, graphs, grids, searching, tables, touring
from geokit.core.arguments import brief, counted, function_of, instance_of, list_of, one_of
from geokit.core.errors import GeokitError, WrongType
from geokit.core.guard import Guard, name_of

IN_LESSON_ORDER: list[Any] = [
    *grids.NEIGHBOURS,
    *boards.EXERCISES,
    *grids.PROJECTION,
    *(
        each
        for topic in (carving, searching, touring, tables, graphs, estimating)
        for each in topic.EXERCISES
    ),
]
BUILT_IN: dict[str, Exercise | Challenge] = {each.name: each for each in IN_LESSON_ORDER}
EXERCISES = dict(BUILT_IN)
EVIDENCE = 4  # once an answer is known to be wrong, it gets this many calls' budgets for the other inputs
SLACK = 30  # an answer may take this many times the steps of a teacher's solution
SOLUTION_SECONDS = 10  # for a teacher's solution, on one input


def check(name: str, answer: Any) -> Verdict:
    """Judge a function, or the board or maze that answers a challenge."""
    exercise = EXERCISES[one_of("exercise", name, EXERCISES)]
    if answer is None or answer is ...:
        return _waiting(exercise)
    if isinstance(exercise, Challenge):
        instance_of(exercise.wanted, answer, f"editor.{exercise.wanted.__name__.lower()}", "answer")
        if not exercise.is_begun(answer):
            return _waiting(exercise)
        shortfall = exercise.shortfall(answer)
        verdict = Verdict(name, not shortfall, shortfall or "Passed.", score=float(not shortfall))
        return replace(verdict, _hints=exercise.hints, _painting=copy.deepcopy(answer))
    return _judged(exercise, function_of("answer", answer, exercise.signature.partition(" ->")[0]))


def _waiting(exercise: Exercise | Challenge) -> Verdict:
    task = "Paint your answer" if isinstance(exercise, Challenge) else "Write the function"
    message = f"Not attempted yet. {task}, then run this again."
    return Verdict(exercise.name, False, message, attempted=False, _hints=exercise.hints)


def _judged(exercise: Exercise, function: Callable[..., Any]) -> Verdict:
    cases = exercise.inputs
    if not _accepts(function, cases[0]):
        message = f"Its parameters do not fit {exercise.signature}."
        return Verdict(exercise.name, False, message, "wrong_parameters", _hints=exercise.hints)
    with leaving_no_mark(function) as stores:
        trials = _try_all(exercise, function, [*cases, *cases[:3]])  # some twice, in case it remembers
        if failures(trials) and all(_is_blank(trial, function) for trial in trials):
            return _waiting(exercise)
        score = (len(trials) - len(failures(trials))) / (len(cases) + len(cases[:3]))
        measure = None
        if not failures(trials):
            measure = exercise.overall(trials)
            score = 0.5
        if failures(trials):
            return replace(diagnose(function, trials, score, stores, _passes_its_own), _measure=measure)
        remarks = exercise.remark(trials) or remark_on_growth(exercise, function)
    if exercise.league:
        remarks += f" {exercise.league.unit.capitalize()}: {measure:,g}."
    message = f"Passed, on {counted(len(cases), 'input')}.{remarks}"
    return Verdict(exercise.name, True, message, score=1.0, _measure=measure)


def _passes_its_own(helper: Callable[..., Any]) -> bool:
    """Is this helper the right answer to the exercise of its name, as `bfs` may be within `brain`?"""
    own = EXERCISES.get(name_of(helper))
    return isinstance(own, Exercise) and not failures(_try_all(own, helper, own.inputs))


def _accepts(function: Callable[..., Any], case: Case) -> bool:
    try:
        inspect.signature(function, follow_wrapped=False).bind(*case)
    except (TypeError, ValueError) as error:
        return isinstance(error, ValueError)  # a built-in may not tell
    return True


def _try_all(exercise: Exercise, function: Callable[..., Any], cases: list[Case]) -> list[Trial]:
    trials: list[Trial] = []
    share, spent = 1.0, 0
    for case in cases:
        trials.append(trial := attempt(exercise, function, case, share))
        if trial.kind == "endless":
            spent, share = spent + round(exercise.steps * share), 0.05
        elif spent or trial.fault:
            spent += trial.steps + 1
        is_timed_out = trial.kind == "endless" and trial.steps < exercise.steps * 0.05
        if trial.kind in ("forbidden", "input") or is_timed_out or spent > EVIDENCE * exercise.steps:
            break
    return trials


def _is_blank(trial: Trial, function: Callable[..., Any]) -> bool:
    if trial.error:
        return isinstance(trial.error, NotImplementedError)
    did_nothing = (trial.returned is None or trial.returned is ...) and not (trial.looks or trial.printed)
    is_as_given = all(same(trial.result, trial.case[index]) for index in trial.exercise.in_place[:1])
    return did_nothing and is_as_given and is_unwritten(function)


def exercise(
    name: str,
    solution: Callable[..., Any],
    cases: Iterable[Any],
    hints: Sequence[str] = (),
    mistakes: Mapping[str, Callable[..., Any]] | None = None,
    tidy: Callable[[Any], Any] = lambda result: result,
    *,
    judge: Callable[..., str | None] | None = None,
    forbid: Sequence[str] = (),
) -> None:
    """Add an exercise for `check`. Each case is a tuple of arguments.

    An answer must equal the solution's, after `tidy`, such as `sorted`. Where many answers are right, give
    `judge(answer, *arguments)`, which returns None to pass or a sentence to fail. `mistakes` maps a sentence
    to a wrong solution that earns it. `forbid` lists names, such as "sorted", "gk.solve" or "recursion".
    """
    if not instance_of(str, name, '"dead_ends"', "name").strip():
        raise GeokitError('name must not be empty. Give one such as "dead_ends".')
    if name in BUILT_IN:
        raise GeokitError(f"{name!r} is a built-in exercise. Choose another name.")
    function_of("solution", solution, "solution(maze)")
    function_of("tidy", tidy, "sorted")
    inputs = [
        case if isinstance(case, tuple) else (case,)
        for case in list_of("cases", cases, "[(1, 2), (3, 4)]", 10_000)
    ]
    if not inputs:
        raise GeokitError("cases must hold one or more tuples of arguments, such as [(1, 2), (3, 4)].")
    try:
        inputs = copy.deepcopy(inputs)  # each call gets a copy too
    except (TypeError, copy.Error) as error:
        raise WrongType(f"cases must hold only values that can be copied: {error}.") from None
    wrong_solutions = {} if mistakes is None else mistakes
    if not isinstance(wrong_solutions, Mapping):
        raise WrongType(f"mistakes must be a dict from sentences to wrong solutions, not {brief(mistakes)}.")
    names = [
        name_of(function_of("Each of mistakes", wrong, "wrong(maze)")) for wrong in wrong_solutions.values()
    ]
    wording = {
        each if each.isidentifier() and names.count(each) == 1 else text: text
        for each, text in zip(names, _texts("mistakes", list(wrong_solutions)), strict=True)
    }
    made = Exercise(
        name,
        f"{name}({', '.join(_parameters(solution, max(map(len, inputs))))})",
        lambda: inputs,
        solution,
        _texts("hints", hints),
        tidy=lambda result: tidy(copy.deepcopy(result)),
        judge=None
        if judge is None
        else partial(_ask_judge, function_of("judge", judge, "judge(answer, maze)")),
        shrinks=False,
        forbid=_texts("forbid", forbid),
        wording=wording,
    )
    for each in made.forbid:
        if not all(word.isidentifier() for word in each.split(".")):
            raise GeokitError(f'forbid holds {each!r}, which is not a name, as "sorted" and "np.sort" are.')
        if is_ours(each):
            function_called(each)
    made = _fitted(made, inputs)
    for key, wrong in zip(wording, wrong_solutions.values(), strict=True):
        if not failures(_try_all(made, wrong, inputs)):
            raise GeokitError(
                f"In mistakes, the wrong solution for {wording[key]!r} passes. Add a case that it fails."
            )
        made.mistakes[key] = behaves_like(
            lambda *case, wrong=wrong: right_answer(replace(made, solution=wrong), case)
        )
    EXERCISES[name] = made


def _texts(name: str, value: Any) -> list[str]:
    texts = [value] * bool(value) if isinstance(value, str) else list_of(name, value, '["some text"]', 1000)
    if not all(isinstance(text, str) for text in texts):
        raise WrongType(f"{name} must hold text, not {brief(value)}.")
    return texts


def _parameters(solution: Callable[..., Any], count: int) -> list[str]:
    try:
        names = [each.name for each in inspect.signature(solution).parameters.values() if each.kind <= 1]
    except ValueError:
        names = []
    return [*names, *(f"argument_{number + 1}" for number in range(len(names), count))][:count]


def _ask_judge(judge: Callable[..., Any], answer: Any, *case: Any) -> str | None:
    said = judge(answer, *copy.deepcopy(case))
    return (
        said
        if said is None or isinstance(said, str)
        else f"The judge gave {brief(said)}, not None or a sentence."
    )


def _fitted(made: Exercise, inputs: list[Case]) -> Exercise:
    """The exercise with a budget that suits its solution, which must pass: a fault should reach the teacher."""
    steps, changed, returns = 0, set(), False
    with leaving_no_mark(made.solution):
        for case in inputs:
            whole = replace(made, in_place=tuple(range(len(case))))
            trial = run(whole, made.solution, case, Guard.allowing(SOLUTION_SECONDS))
            if trial.error:
                cause = f"{type(trial.error).__name__}: {trial.error}"
                refusal = WrongType if isinstance(trial.error, TypeError) else GeokitError
                raise refusal(f"The solution fails on {brief(case)} of the cases. {cause}") from trial.error
            after = trial.result if len(case) > 1 else (trial.result,)
            changed |= {i for i, part in enumerate(case) if _is_comparable(part) and not same(part, after[i])}
            steps, returns = max(steps, trial.steps), returns or trial.returned is not None
        if not returns and not changed:
            raise GeokitError(
                "The solution returns nothing and changes no argument, so there is nothing to check."
            )
        made = replace(
            made, in_place=() if returns else tuple(sorted(changed)), steps=max(made.steps, SLACK * steps)
        )
        for trial in failures(_try_all(made, made.solution, inputs)):
            cause = f"tidy or judge raised {trial.refusal!r}." if trial.refusal else str(trial.fault)
            advice = " If many answers are right, give judge=." * (trial.kind == "differs")
            refusal = WrongType if isinstance(trial.refusal, TypeError) else GeokitError
            raise refusal(f"The solution fails its own exercise on {brief(trial.case)}. {cause}{advice}")
    return made


def _is_comparable(value: Any) -> bool:
    return same(value, copy.deepcopy(value))
