"""Run an answer on its cases and report what happened. Nothing here knows what is right."""

import copy
import functools
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from importlib import import_module
from types import CodeType
from typing import Any

import numpy as np

from lib267.runtime import quiet
from lib267.runtime.forms import (
    Form,
    Forms,
    bound,
    earlier_answers,
    has_form,
    in_form,
    is_single,
    through,
)
from lib267.runtime.inspection import Reach, is_learners, is_stub, names_in, unused_parameters
from lib267.runtime.observations import Attempt, Outcome, Raised, Task
from lib267.runtime.plain import TOO_LARGE, Opaque, is_frame, to_plain, unlabelled
from lib267.runtime.timing import TimeUp, within
from lib267.runtime.watching import Watcher

MISSING: Any = object()
TWIN_SECONDS = 0.5


def observe(answer: Any, task: Task, forms: Forms | None = None) -> Attempt:
    """Look at an answer as its kind of exercise does, unless there is none yet."""
    if answer is MISSING:
        return Attempt("missing")
    if answer is None or answer is Ellipsis or is_stub(answer):
        return Attempt("stub")
    return task.observe(answer, replace(task, forms=forms) if forms else task)


def observe_within(seconds: float, answer: Any, task: Task, forms: Forms | None = None) -> Attempt:
    task = replace(task, seconds=seconds)
    try:
        return within(seconds, lambda: observe(answer, task, forms))
    except TimeUp as error:
        return Attempt("timeout", seconds, loop=_loop(error, task))


def _loop(stop: BaseException, task: Task) -> str:
    with suppress(Exception):
        from lib267.runtime.scene import loop_around

        return loop_around(stop, task.package)
    return ""


def read_value(answer: Any, task: Task) -> Attempt:
    return Attempt("value", unlabelled(read_labelled(answer, task).value))


def read_labelled(answer: Any, task: Task) -> Attempt:
    with suppress(Exception, SystemExit):  # a value may raise when it is read
        # Reading an iterator would use it up, and might never end.
        if not isinstance(answer, Iterator):
            return Attempt("value", to_plain(answer))
    return Attempt("value", Opaque(f"a `{type(answer).__name__}` object"))


def call_on_cases(answer: Any, task: Task) -> Attempt:
    if not callable(answer):
        return read_value(answer, task)
    reach, watcher, loose = Reach.of(answer), Watcher(), set()
    earlier = earlier_answers(answer, reach, task.forms)

    def notice(value: Any, form: Form) -> Any:
        loose.add(not has_form(value, form))
        return value

    def run(handle: Callable[[Any, Form], Any]) -> tuple[list[Outcome], list[Outcome]]:
        with quiet.repeatable(), quiet.off_screen(), bound(through(reach, earlier, handle)):
            outcomes = run_cases(answer, task, watcher)
            twins = run_twins(answer, task)
        for outcome in outcomes:
            outcome.single |= "float32" in reach.library_names
        return outcomes, twins

    if any(module.startswith("matplotlib") for module in reach.imports):
        import_module("matplotlib.pyplot")  # now, so that it can be kept off the screen
    literals = [constant for code in _codes(reach) for constant in code.co_consts]
    outcomes, twins = run(notice)
    adapted, adapted_twins = run(in_form) if True in loose else ([], [])
    return Attempt(
        "ran",
        outcomes=outcomes,
        adapted=adapted,
        twins=twins,
        adapted_twins=adapted_twins,
        names=names_in(answer),
        helpers=list(reach.helpers),
        variables=reach.variables,
        unused=unused_parameters(answer),
        library=sorted(reach.library_names | watcher.called),
        words=sorted(words_in(reach)),
        constants=list(filter(_is_inexact, [*literals, *reach.objects])),
    )


def _codes(reach: Reach) -> list[CodeType]:
    codes = [item for item in reach.objects if type(item) is CodeType]
    for code in codes:
        codes += [inner for inner in code.co_consts if type(inner) is CodeType]
    return codes


def words_in(reach: Reach) -> set[str]:
    """The functions, global names, attributes and numbers in the learner's code."""
    codes = _codes(reach)
    numbers = [c for code in codes for c in code.co_consts if type(c) in (int, float)]
    names = {name for code in codes for name in (code.co_name, *code.co_names)}
    return names | {f"{number:g}" for number in numbers if abs(number) < 1e9}


def _is_inexact(constant: Any) -> bool:
    """Is it tiny, or written with so many digits that it probably stands for another number?"""
    if type(constant) is not float:
        return False
    return 0 < abs(constant) < 1e-3 or round(constant, 6) == constant != round(constant, 1) > 1


def run_cases(
    function: Callable[..., Any], task: Task, watcher: Watcher | None = None
) -> list[Outcome]:
    """Call `function` on a copy of each case."""
    call = functools.partial(task.driver, function) if task.driver else function
    printed = quiet.Head()
    outcomes = []
    with quiet.unattended(printed) as warned:
        for case in task.cases:
            args = _copied(case)
            outcome = Outcome()
            try:
                with watcher.watching() if watcher else nullcontext():
                    value = call(*args)
                outcome.value = to_plain(value, task.row_order)
                if watcher:
                    outcome.single = is_single(value)
                    outcome.loose = bool(task.driver) or not has_form(value, task.form)
                    outcome.delegate = watcher.delegate(args, unlabelled(outcome.value))
                outcome.changed = [i for i, arg in enumerate(args) if _differs(case[i], arg)]
            except (KeyboardInterrupt, TimeUp):
                raise
            except BaseException as error:
                outcome.value, outcome.raised = None, Raised.of(error)
                outcome.in_course = _raiser(error) == task.package
                outcome.scene = _scene(error) if watcher else ""
            outcome.printed, printed.text = printed.text, ""
            outcome.warning = warned.pop("first", "")
            outcomes.append(outcome)
            if isinstance(outcome.value, Opaque) and outcome.value.description == TOO_LARGE:
                return outcomes + [outcome] * (len(task.cases) - len(outcomes))
    return outcomes


def _copied(case: tuple[Any, ...]) -> tuple[Any, ...]:
    copies = {}
    if "pandas" in sys.modules and (frames := list(_frames_in(case))):
        from lib267.runtime.frames import whole_copy

        copies = {id(frame): whole_copy(frame) for frame in frames}
    return copy.deepcopy(case, copies)


def _frames_in(value: Any, depth: int = 3) -> Iterator[Any]:
    if isinstance(value, list | tuple | dict):
        for part in (value.values() if isinstance(value, dict) else value) if depth else ():
            yield from _frames_in(part, depth - 1)
    elif is_frame(value):
        yield value


def run_twins(function: Callable[..., Any], task: Task) -> list[Outcome]:
    with suppress(TimeUp):  # like a crash, a loop without end is no silent error
        if task.twins:
            twins = replace(task, cases=task.twins)
            return within(TWIN_SECONDS, lambda: run_cases(function, twins))
    return []


def _scene(error: BaseException) -> str:
    with suppress(Exception):
        from lib267.runtime.scene import scene  # a right answer needs none

        return scene(error)
    return ""


def _raiser(error: BaseException) -> str | None:
    """The package of the last code that is not a library's."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    own = [frame.f_globals for frame in frames if is_learners(frame.f_code.co_filename)]
    return str(own[-1].get("__name__")).partition(".")[0] if own else None


def _differs(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        if before.dtype == object:  # its bytes are addresses, which a copy need not share
            return _differs(before.tolist(), after.tolist())
        return before.shape != after.shape or before.tobytes() != after.tobytes()
    if isinstance(before, np.random.Generator):
        states = [
            (bits.state, getattr(bits.seed_seq, "n_children_spawned", 0))
            for bits in (before.bit_generator, after.bit_generator)
        ]
        return states[0] != states[1]
    if type(before) is not type(after):
        return True
    if is_frame(before):
        from lib267.runtime.frames import is_same

        return not is_same(before, after)
    if isinstance(before, list | tuple):
        return len(before) != len(after) or any(map(_differs, before, after))
    if isinstance(before, dict):
        return _differs(list(before.items()), list(after.items()))
    return isinstance(before, set | int | float | str) and before is not after and before != after
