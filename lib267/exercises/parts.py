"""Points for each part of a class, or of a function's result. Each part has a key of its own."""

import math
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from lib267.common.errors import CourseError
from lib267.exercises.assess import assess
from lib267.exercises.exercise import Context, Exercise, Key, Mistake
from lib267.exercises.feedback.evidence import listed
from lib267.exercises.feedback.objections import ruled_out_call
from lib267.exercises.function_key import FunctionKey, Secret
from lib267.exercises.function_text import globals_of
from lib267.exercises.result import Part, Result
from lib267.exercises.values import Misfit, describe
from lib267.runtime.forms import Form, form_of
from lib267.runtime.observations import Attempt, Outcome, Raised, Task, Variation
from lib267.runtime.observing import run_cases
from lib267.runtime.parts import PartsTask, Steps
from lib267.runtime.plain import Opaque
from lib267.runtime.timing import TimeUp

#: A `Code` exercise. That module imports this one, so its class cannot be named here.
Declared: TypeAlias = Any


@dataclass(frozen=True)
class Item:
    """A driver that gives one entry of a dict, or one item of a tuple of this `size`."""

    place: str | int
    size: int
    parameters: Sequence[str]
    driver: Callable[..., Any] | None = None

    def __call__(self, answer: Any, /, *args: Any) -> Any:
        return self.taken(self.driver(answer, *args) if self.driver else answer(*args))

    def taken(self, value: Any) -> Any:
        if value is None or (isinstance(value, Opaque) and value.description == "..."):
            return value
        if isinstance(self.place, str):
            if isinstance(value, Mapping) and self.place not in value:
                raise Misfit(f"Your result lacks the key `{self.place!r}`.")
            wanted, fits = "a dict", isinstance(value, Mapping)
        else:
            is_row = isinstance(value, list | tuple | np.ndarray) and getattr(value, "ndim", 1) > 0
            wanted, fits = f"a tuple of {self.size} items", is_row and len(value) == self.size
        if not fits:
            raise Misfit(f"Your result is {describe(value)}, but it should be {wanted}.")
        return value[self.place]

    def of(self, whole: Outcome) -> Outcome:
        try:
            return replace(whole, value=self.taken(whole.value))
        except Misfit as misfit:
            return replace(whole, value=None, raised=Raised.of(misfit))


def points_of(name: str, parts: Mapping[str, Any]) -> dict[str, float]:
    if not isinstance(parts, Mapping) or not all(isinstance(part, str) for part in parts):
        raise CourseError(f"The `parts` of `{name}` must be a dict, by the name of each part.")
    points = {
        part: it[0] if isinstance(it, tuple | list) and it else it for part, it in parts.items()
    }
    for part, worth in points.items():
        if type(worth) not in (int, float) or not 0 < worth < math.inf:
            raise CourseError(f"The part `{part}` of `{name}` needs its points, a number above 0.")
    return points


def drivers_of(exercise: Declared, has_steps: bool, shown: Sequence[Any]) -> list[Steps | Item]:
    """One for each part. It refuses a declaration that does not fit the reference or the cases."""
    name, parts = exercise.name, exercise.parts
    with_steps = [
        isinstance(it, tuple | list) and list(map(type, it))[1:] == [str] for it in parts.values()
    ]
    if has_steps and not (parts and all(with_steps)):
        raise CourseError(
            f'`{name}` is a class, so say what to do with it: `steps="model = {name}();'
            ' model.fit(X, y); model.w"`, or `parts={"fit": (POINTS, STEPS)}`.'
        )
    if exercise.verify or exercise.starter:
        raise CourseError(
            f"`{name}` has `parts` or `steps`, which cannot go with `verify` or `starter`."
        )
    if (total := sum(points_of(name, parts).values())) != exercise.points:
        raise CourseError(
            f"The parts of `{name}` add up to {total!r} points, and not to {exercise.points}."
            " Give them in whole, half or quarter points, with a whole total."
        )
    if has_steps:
        return [_steps(exercise, part, text, shown) for part, (_, text) in parts.items()]
    if any(with_steps):
        raise CourseError(f"Only a class without a `driver` has steps. Give `{name}` points alone.")
    first = [tuple(a for a in case if not isinstance(a, Secret)) for case in shown[:1]]
    places: Sequence[str | int] = list(parts)
    for outcome in run_cases(exercise.reference, Task(exercise.observe, first, exercise.driver)):
        if outcome.raised:
            raise CourseError(f"The reference for `{name}` {outcome.raised.cause()}")
        if isinstance(outcome.value, tuple) and len(outcome.value) == len(parts):
            places = range(len(parts))
        elif not (isinstance(outcome.value, dict) and outcome.value.keys() == parts.keys()):
            raise CourseError(
                f"`{name}` returns {describe(outcome.value)}. Its `parts` need a tuple with one item"
                " for each, or a dict with just their names."
            )
    return [Item(place, len(parts), exercise.parameters, exercise.driver) for place in places]


def _steps(exercise: Declared, part: str, text: str, shown: Sequence[Any]) -> Steps:
    name, scope = exercise.name, globals_of(exercise.reference)
    steps = Steps(name, textwrap.dedent(text).strip())
    given = {key for case in shown if isinstance(case, Mapping) for key in case}
    others = [p for p in steps.parameters if p not in given]
    # A constant of the module is not in the notebook.
    shared = [p for p in others if callable(scope.get(p)) or isinstance(scope.get(p), ModuleType)]
    steps = replace(steps, shared=tuple(shared))
    if not cases_for(steps, shown):
        absent = [p for p in steps.parameters if not any(p in case for case in shown)]
        names = listed(
            [f"`{parameter}`" for parameter in absent or steps.parameters] or ["anything"]
        )
        raise CourseError(f"No case of `{name}` gives {names}, which its part `{part}` uses.")
    return steps


def cases_for(driver: Steps | Item, cases: Iterable[Any]) -> list[tuple[Any, ...]]:
    """A part of a class is tried on each case that has all the names that it uses."""
    if isinstance(driver, Item):
        return list(cases)
    found, names = [], driver.parameters
    for case in cases:
        if not isinstance(case, Mapping) or any(isinstance(v, Secret) for v in case.values()):
            raise CourseError(
                f"Each case of `{driver.class_name}` must be a dict of the names that its parts"
                " use, with no `Secret`: `yield dict(X=X, y=y)`."
            )
        if case.keys() >= {*names}:
            found.append(tuple(case[name] for name in names))
    return found


def _driver_of(name: str, saved: dict[str, Any]) -> Steps | Item:
    if "steps" in saved:
        return Steps(name, saved["steps"], tuple(saved["shared"]))
    place, size = saved["item"]
    return Item(place, size, saved["parameters"])


@dataclass(frozen=True)
class PartKey:
    name: str
    points: float
    key: FunctionKey
    #: Where its cases and its twins start, among those of the whole task.
    start: int
    first_twin: int

    @property
    def driver(self) -> Any:
        return self.key.task.driver

    def own(self, outcomes: Sequence[Outcome]) -> list[Outcome]:
        return list(map(self.driver.of, outcomes) if isinstance(self.driver, Item) else outcomes)

    def seen_in(self, whole: Attempt) -> Attempt:
        cases = slice(self.start, self.start + len(self.key.task.cases))
        twins = slice(self.first_twin, self.first_twin + len(self.key.task.twins))
        runs: Any = {
            run: self.own(getattr(whole, run)[twins if "twins" in run else cases])
            for run in whole.RUNS
        }
        if late := [
            o.raised for o in runs["outcomes"] if o.raised and o.raised.kind == TimeUp.__name__
        ]:
            return Attempt("timeout", float(late[0].text))
        return replace(whole, **runs)

    def context_in(self, whole: Context) -> Context:
        def moved(inputs: Sequence[Variation]) -> list[Variation]:
            return [(self.start + case, changes) for case, changes in inputs]

        def variants(start: int, stop: int, inputs: Sequence[Variation]) -> Any:
            found = whole.variants(start, stop, moved(inputs)) if whole.variants else []
            return [(remark, self.own(outcomes)) for remark, outcomes in found]

        def rerun(inputs: Sequence[Variation], helpers: Sequence[str]) -> list[Outcome]:
            return self.own(whole.rerun(moved(inputs), helpers))

        return replace(whole, variants=whole.variants and variants, rerun=rerun)

    def is_spoilt_by(self, mistake: Mistake) -> bool:
        own = (m.answer for m in self.key.mistakes if m.name == mistake.name)
        return any(self.key.failures(self.key.outcomes_of(answer)) for answer in own)

    def shows(self, mistake: Mistake, seen: Attempt) -> bool:
        if seen.state != "ran":
            return False
        runs = filter(None, (seen.outcomes, seen.adapted))
        if own := next((m for m in self.key.mistakes if m.name == mistake.name), None):
            return any(self.key.behaves_like(own, run) for run in runs)
        return not all(map(self.key.failures, runs))  # a handout keeps it only where it is wrong


@dataclass(eq=False)
class PartsKey(Key):
    parts: Sequence[PartKey]

    @classmethod
    def of(cls, points: Mapping[str, float], keys: Sequence[FunctionKey], form: Form) -> "PartsKey":
        """A class runs once for each part. A function runs once, and the judge divides its result."""
        tasks, parts, start, first_twin = [key.task for key in keys], [], 0, 0
        task: Task = PartsTask.of(tasks)
        if isinstance(item := tasks[0].driver, Item):
            task = replace(tasks[0], driver=item.driver, form=form, twins=task.twins)
        for (name, worth), key in zip(points.items(), keys, strict=True):
            parts.append(PartKey(name, worth, key, start, first_twin))
            start += len(key.task.cases) * isinstance(task, PartsTask)
            first_twin += len(key.task.twins)
        return cls(task, parts)

    @property
    def mistakes(self) -> list[Mistake]:
        return list({m.name: m for part in self.parts for m in part.key.mistakes}.values())

    def mark(self, exercise: Exercise, seen: Attempt) -> Result:
        if seen.state != "ran":
            refusal = exercise.mark(self.parts[0].key, seen)
            return self._reworded(refusal, lambda text: text.replace("a function", self._kind))
        results = {part.name: result for part, _, result in self._marked(exercise, seen)}
        if all(result.status == "todo" for result in results.values()):
            return results[self.parts[0].name]
        scores = [Part(p.name, p.points * bool(results[p.name]), p.points) for p in self.parts]
        whole = Result.of_parts(exercise, scores, "Every part is right on all of its test cases.")
        whole = replace(whole, adapted=any(result.adapted for result in results.values()))
        if not self.parts[1:]:
            whole = results[self.parts[0].name]
        if whole:
            return whole
        part, _, result = self._failing(exercise, seen)[0]
        return self._told(whole, part, result)

    @property
    def _kind(self) -> str:
        return "a class" if isinstance(self.task, PartsTask) else "a function"

    def _marked(
        self, exercise: Exercise, seen: Attempt
    ) -> Iterator[tuple[PartKey, Attempt, Result]]:
        for part in self.parts:
            own = part.seen_in(seen)
            judge = exercise.mark if own.state == "ran" else partial(assess, exercise)
            yield part, own, judge(part.key, own)

    def _failing(self, exercise: Exercise, seen: Attempt) -> list[tuple[PartKey, Attempt, Result]]:
        """A part that was attempted comes before one that was not."""
        failing = [marked for marked in self._marked(exercise, seen) if not marked[2]]
        return sorted(failing, key=lambda marked: marked[2].status == "todo")

    def _told(self, whole: Result, part: PartKey, result: Result) -> Result:
        """The verdict on the whole, with what is said of this part."""
        opening = f"The part `{part.name}` is not right yet. " * bool(whole.parts)
        if isinstance(part.driver, Steps):
            opening += f"The check runs `{'; '.join(part.driver.text.splitlines())}`. "
        others = [f"`{p.name}`" for p in whole.parts if not p.score and p.name != part.name]
        rest = f" Then look at {listed(others)}." if others else ""

        def worded(text: str) -> str:
            if isinstance(part.driver, Steps):
                text = re.sub(r"\b([Yy]our) function\b", r"\1 class", text)
            return f"{opening}{text}".strip() + rest

        told = replace(result, status="failed", parts=whole.parts, adapted=whole.adapted)
        return self._reworded(told, worded)

    @staticmethod
    def _reworded(result: Result, change: Callable[[str], str]) -> Result:
        return replace(result, message=change(result.message), discreet=change(result.discreet))

    def _made(self, mistakes: Iterable[Mistake], seen: Attempt) -> Mistake | None:
        """The first that the answer matches in every part."""
        shares = [(part, part.seen_in(seen)) for part in self.parts]
        if not any(own.state == "ran" and part.key.failures(own.outcomes) for part, own in shares):
            return None
        return next((m for m in mistakes if all(part.shows(m, own) for part, own in shares)), None)

    def credited(self, mistakes: Sequence[Mistake], seen: Attempt) -> Mistake | None:
        """Its credit is less the points of any part that it spares, and that is wrong all the same."""
        earned = []
        for mistake in () if ruled_out_call(self.parts[0].key, seen) else mistakes:
            unlike = [part for part in self.parts if not part.shows(mistake, part.seen_in(seen))]
            spoilt = [part for part in self.parts if part.is_spoilt_by(mistake)]
            credit = mistake.credit - sum(part.points for part in unlike)
            if (
                spoilt
                and credit > 0
                and not any(part is other for part in unlike for other in spoilt)
            ):
                earned.append(replace(mistake, credit=credit))
        return max(earned, key=lambda mistake: mistake.credit, default=None)

    def explain(
        self, exercise: Exercise, seen: Attempt, failed: Result, context: Context
    ) -> Result:
        from lib267.exercises.feedback.symptoms import DRIVEN  # a right answer needs none

        if seen.state != "ran":
            return failed
        failing = [marked for marked in self._failing(exercise, seen) if marked[1].state == "ran"]
        # A part whose failure can be shown teaches most, and one that hangs has been told why.
        shown = [m for m in failing if any(f.shown for f in m[0].key.failures(m[1].outcomes))]
        part, own, result = next(iter(shown or failing or self._failing(exercise, seen)))
        if result.status != "failed" or own.state != "ran":
            return failed
        mistake = self._made(self.mistakes, seen)
        # In this part alone, another mistake may look the same.
        alone = [m for m in part.key.mistakes if mistake and m.name == mistake.name]
        key = replace(part.key, mistakes=alone) if alone else part.key
        result = exercise.explain(key, own, result, part.context_in(context))
        if not result.mistake and (absence := _absence(part, own)):
            result = replace(result, message=absence, discreet=absence)
        return self._told(failed, part, replace(result, message=result.message.replace(DRIVEN, "")))

    def may_blame(self, exercise: Exercise, helper: str, seen: Attempt, context: Context) -> bool:
        return any(
            own.state != "ran"
            or exercise.may_blame(helper, part.key, own, part.context_in(context))
            for part, own, result in self._failing(exercise, seen)
            if result.status != "todo"
        )

    def saved(self, save: Callable[[FunctionKey], dict[str, Any] | None]) -> dict[str, Any] | None:
        entries = []
        for part in self.parts:
            if not (entry := save(part.key)):
                return None
            driver = part.driver
            how = (
                {"steps": driver.text, "shared": driver.shared}
                if isinstance(driver, Steps)
                else {"item": [driver.place, driver.size]}
            )
            entries.append(entry | how | {"name": part.name, "points": part.points})
        return {"parts": entries}

    @classmethod
    def load(cls, name: str, saved: dict[str, Any], load: Callable[..., FunctionKey]) -> "PartsKey":
        keys = [load(name, part, _driver_of(name, part)) for part in saved["parts"]]
        points = {part["name"]: part["points"] for part in saved["parts"]}
        values = [key.expected[0].value for key in keys]
        is_dict = isinstance(getattr(keys[0].task.driver, "place", 0), str)
        whole = dict(zip(points, values, strict=True)) if is_dict else tuple(values)
        return cls.of(points, keys, form_of(whole))


def _absence(part: PartKey, seen: Attempt) -> str | None:
    """Where the part is not there at all: the usual words would blame a `return`, or a full stop."""
    first = next(iter(part.key.failures(seen.outcomes)), None)
    if not (first and first.shown):
        return None
    raised = first.outcome.raised
    if isinstance(part.driver, Item):
        return raised.text if raised and raised.kind == Misfit.__name__ else None
    lost = (
        raised and not raised.line and re.search(r"(\w+)' .*has no attribute '(\w+)'", raised.text)
    )
    if lost and lost[1] == part.key.name:
        return f"Your class has no `{lost[2]}`. Keep the names that the exercise gives."
    if first.flaw == "none" and (read := re.search(r"\w+\.(\w+)$", part.driver.text)):
        return f"`{read[0]}` is `None`. Does your code store the result in `self.{read[1]}`?"
    return None
