"""Decide an attempt from its plain data. `check` and every grader end up here."""

import functools
import inspect
import re
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np

from lib267.errors import CourseError, UserError
from lib267.exercises import failures
from lib267.exercises.compare import Misfit, agree, conform, is_finite, leaves
from lib267.exercises.declare import Choice, Code, Exercise, Mistake, Number, Secret
from lib267.exercises.diagnose import Failure, curve, example, explain_values, lead, near_miss
from lib267.exercises.forms import Form, form_of
from lib267.exercises.inspection import mentions
from lib267.exercises.plain import Opaque, to_plain
from lib267.exercises.questions import judge_choice, judge_number
from lib267.exercises.result import Result
from lib267.exercises.running import Attempt, Outcome, Raised, Request, run_cases

DRIVEN = "This check calls your function and gathers what it returns into one result. "
HIDDEN = "Your function is right on the public test cases, but not on all of the hidden ones."
#: The least tolerances for a result in single precision, which keeps seven digits.
SINGLE_RTOL, SINGLE_ATOL = 1e-5, 2e-6


def judge(
    exercise: Exercise, attempt: Attempt, paper: "Exam | None" = None, time_factor: float = 1
) -> Result:
    """`paper` is the exam that a function was run on."""
    name = exercise.name
    if attempt.state == "missing":
        return Result(exercise, "todo", f"`{name}` is not defined. Run the cell that defines it.")
    if attempt.state == "stub":
        return Result(exercise, "todo", "Replace the `...` with your answer, and run that cell.")
    if isinstance(exercise, Choice):
        return judge_choice(exercise, attempt.value)
    if isinstance(exercise, Number):
        return judge_number(exercise, attempt.value)
    if attempt.state == "ran" and paper:
        return paper.mark(attempt)
    message = {
        "value": f"`{name}` should be a function. Does another cell use that name for a value?",
        "died": "Your function killed the kernel: it crashed, ran out of memory or quit Python.",
        "timeout": f"Your function timed out: it was still running after "
        f"{exercise.seconds * time_factor:g} seconds. Look for a loop that never ends, or for needless work.",
    }[attempt.state]
    return Result(exercise, "failed", message)


def blame(result: Result, unpassed_helpers: Iterable[str]) -> Result:
    """Point a failure at the earlier exercise that it calls, if that does not pass either."""
    helper = next((name for name in unpassed_helpers if name != result.name), None)
    if result.status != "failed" or helper is None:
        return result
    message = f"Your function calls `{helper}`, which does not pass yet. Get that right first."
    return Result(result.exercise, "failed", message, lacks=result.lacks, blocked_by=helper)


@functools.lru_cache(maxsize=256)
def exam(exercise: Code, salt: int = 0, public: bool = False) -> "Exam":
    return Exam(exercise, salt=salt, public=public)


def fault_of(exercise: Exercise, error: Exception) -> Result:
    """The result when the course's code, or ours, raises."""
    if isinstance(error, CourseError):
        return Result.error(exercise, str(error))
    problem = failures.cause(Raised.of(error))
    return Result.error(exercise, f"Checking `{exercise.name}` {problem}")


def concealed(result: Result) -> Result:
    """The result of a run on private cases, with nothing in it that those could have shaped."""
    if result.status == "passed" or result.status == "error":
        return result
    # Even a mistake's message may describe the private case that shows it.
    return Result(result.exercise, "failed", HIDDEN, result.mistake)


class Recording:
    """In a handout, stands for a private function: what it did on each public case."""

    def __init__(self, outcomes: list[Outcome], signature: inspect.Signature) -> None:
        self.outcomes, self.__signature__ = outcomes, signature

    def __call__(self, *_: Any) -> NoReturn:
        raise UserError("A handout has no reference to call.")


class Exam:
    """One draw of an exercise's cases. `salt` changes the hidden ones; `seed` changes all.

    A `public` exam has no hidden case, and its results may be shown whatever the course's privacy.
    """

    def __init__(self, exercise: Code, seed: int = 0, salt: int = 0, public: bool = False) -> None:
        def draw(cases: Callable[..., Any] | None, *stream: int) -> list[tuple[Any, ...]]:
            rng = np.random.default_rng([zlib.crc32(exercise.name.encode()), seed, *stream])
            try:
                return list(map(tuple, cases(rng))) if cases else []
            except Exception as error:
                problem = failures.cause(Raised.of(error))
                raise CourseError(f"Drawing the cases of `{exercise.name}` {problem}") from error

        self.exercise, self._public = exercise, public
        self._cases = draw(exercise.cases, 0)
        self.shown = len(self._cases)
        self._cases += [] if public else draw(exercise.cases, 1, salt)
        self._first_private = len(self._cases)
        self._cases += [] if public else draw(exercise.private_cases, 2, salt)
        inputs = [tuple(a for a in case if not isinstance(a, Secret)) for case in self._cases]
        package = str(getattr(exercise.cases, "__module__", "")).partition(".")[0]
        self._is_ours = package == "lib267"
        form = self._form(inputs[: min(self.shown, 1)])
        self.request = Request(inputs, exercise.driver, form, package.removeprefix("__main__"))
        self.outcomes_of = functools.cache(self._run)

    def _form(self, first_case: list[tuple[Any, ...]]) -> Form:
        reference = self.exercise.reference
        if isinstance(reference, Recording):
            return form_of(reference.outcomes[0].value) if first_case else None
        results = []

        def noted(*args: Any, **named: Any) -> Any:
            results.append(value := reference(*args, **named))
            return value

        run_cases(noted, Request(first_case, self.exercise.driver))
        return form_of(to_plain(results[0])) if results else None

    def _run(self, function: Callable[..., Any]) -> list[Outcome]:
        if isinstance(function, Recording):
            return function.outcomes * 2  # both draws are the public cases
        return run_cases(function, self.request)

    @functools.cached_property
    def expected(self) -> list[Outcome]:
        outcomes: list[Outcome] = self.outcomes_of(self.exercise.reference)
        for outcome in outcomes:
            if outcome.raised:
                problem = failures.cause(outcome.raised)
                raise CourseError(f"The reference for `{self.exercise.name}` {problem}")
        return outcomes

    def mark(self, attempt: Attempt) -> Result:
        try:
            result = self._mark(attempt)
            if not attempt.adapted or result:
                return result
            adapted = self._mark(replace(attempt, outcomes=attempt.adapted))
        except Exception as error:
            return fault_of(self.exercise, error)
        crashes = [sum(bool(o.raised) for o in run) for run in (attempt.adapted, attempt.outcomes)]
        # Code that was written for the earlier answer's own types may crash on the reference's.
        return replace(adapted, adapted=True) if adapted or crashes[0] <= crashes[1] else result

    def _mark(self, attempt: Attempt) -> Result:
        exercise, outcomes = self.exercise, attempt.outcomes
        if outcomes and all(map(_is_placeholder, outcomes)):
            return judge(exercise, Attempt("stub"))
        found = self.failures(outcomes)
        if not found:
            if objection := self._objection(attempt):
                return Result(exercise, "failed", objection)
            return Result(exercise, "passed", f"Right on all {len(outcomes)} test cases.")
        self._rule_out_the_course(outcomes)
        if exercise.starter and all(map(self._same, self.outcomes_of(exercise.starter), outcomes)):
            return Result(exercise, "todo", "It still behaves like the faulty code you were given.")
        with suppress(Exception):  # the verdict stands even where it cannot be explained
            return self.diagnose(attempt, found)
        return Result(exercise, "failed", _count(found, outcomes))

    def _rule_out_the_course(self, outcomes: list[Outcome]) -> None:
        name = self.exercise.name
        for outcome in outcomes:
            if outcome.in_course and outcome.raised and outcome.raised.lack:
                raise CourseError(
                    f"The driver or inputs of `{name}` need {outcome.raised.lack}, which a"
                    " submission's process does not have."
                )
        if not (self._is_ours or self.exercise.verify or self._repeats):
            raise CourseError(f"The reference for `{name}` gives other results on a second run.")

    @functools.cached_property
    def _repeats(self) -> bool:
        return all(map(self._same, self.expected, self._run(self.exercise.reference)))

    def diagnose(self, attempt: Attempt, found: list[Failure]) -> Result:
        exercise = self.exercise
        mistake = self._named_mistake(attempt.outcomes, found)
        open_to_view = [failure for failure in found if failure.index < self._first_private]
        if not open_to_view:
            return concealed(Result(exercise, "failed", "", mistake.name if mistake else None))
        smallest = min(open_to_view, key=lambda failure: (not failure.shown, failure.size))
        return Result(
            exercise,
            "failed",
            mistake.message if mistake else self._explain(smallest, attempt, found),
            mistake.name if mistake else None,
            example(smallest, exercise),
            curve(found, smallest, exercise),
            None if mistake else lead(found),
        )

    def failures(self, outcomes: list[Outcome]) -> list[Failure]:
        found = []
        for i, (expected, outcome) in enumerate(zip(self.expected, outcomes, strict=True)):
            shown = i < self.shown
            problem = self._problem(self._cases[i], expected.value, outcome, shown)
            if problem is not None:
                found.append(
                    Failure(i, shown, self._arguments(i), expected.value, outcome, problem)
                )
        return found

    def is_right(self, i: int, outcome: Outcome) -> bool:
        if outcome.raised:
            return False
        return self._problem(self._cases[i], self.expected[i].value, outcome, False) is None

    def _arguments(self, i: int) -> dict[str, Any]:
        return dict(zip(self._parameters, self.request.cases[i], strict=False))

    @functools.cached_property
    def _parameters(self) -> list[str]:
        return self.exercise.parameters

    def _problem(
        self, case: tuple[Any, ...], expected: Any, outcome: Outcome, shown: bool
    ) -> str | None:
        """None if right; else a sentence, a mistake's name, or "" for plain wrong values."""
        exercise = self.exercise
        if raised := outcome.raised:
            if outcome.in_course and self._public:  # the line would be private source
                raised = replace(raised, line="")
            # An error's text could quote a hidden input.
            return f"Your function {failures.cause(raised, quote=shown)}{failures.advice(raised)}"
        if outcome.value is None and expected is not None:
            printed = " Printing a value does not return it." * bool(outcome.printed)
            return f"Your function returned `None`. Is a `return` missing?{printed}"
        if not exercise.verify and agree(expected, outcome.value, *self._tolerance(outcome)):
            return None
        try:
            got = conform(expected, outcome.value, exercise.any_size)
        except Misfit as misfit:
            return DRIVEN * bool(exercise.driver) + str(misfit)
        wanted = conform(expected, expected)
        if not is_finite(got) and is_finite(wanted):
            return _not_finite(outcome.warning)
        if not exercise.verify:
            return ""
        for (part, want), (_, leaf) in zip(leaves(wanted), leaves(got), strict=False):
            if np.asarray(want).dtype.kind in "bi" and np.asarray(leaf).dtype.kind == "f":
                return f"Only whole numbers belong in {part}."
        return self._verified(exercise.verify, got, case)

    def _verified(self, verify: Callable[..., Any], got: Any, case: tuple[Any, ...]) -> str | None:
        whose = f"The `verify` of `{self.exercise.name}`"
        try:
            with np.errstate(all="ignore"):
                verdict = verify(got, *(a.value if isinstance(a, Secret) else a for a in case))
        except Exception as error:
            raise CourseError(f"{whose} {failures.cause(Raised.of(error))}") from error
        if verdict in (None, "", *(mistake.name for mistake in self.exercise.mistakes)):
            return verdict
        if not isinstance(verdict, str) or re.fullmatch(r"[\w-]+", verdict):
            raise CourseError(
                f"{whose} returns {verdict!r}, which is no mistake's name or sentence."
            )
        if self._public and any(isinstance(argument, Secret) for argument in case):
            return "Your result does not meet what the exercise asks for."
        return verdict

    def _objection(self, attempt: Attempt) -> str | None:
        """Why an answer with the right values still does not pass."""
        exercise, reference = self.exercise, self.exercise.reference
        itself = f"{reference.__module__}.{getattr(reference, '__qualname__', '')}"
        namesake = re.compile(rf"lib267\.\w+\.{exercise.name}")
        if itself in attempt.library or any(map(namesake.fullmatch, attempt.library)):
            return "This hands the job to lib267's own version. Write it yourself."
        delegates = {outcome.delegate for outcome in attempt.outcomes}
        if delegates and all(name and not mentions(reference, name) for name in delegates):
            return f"This hands the job to lib267's `{min(delegates)}`. Write it yourself."
        for name in self.exercise.forbid.split():
            if name in attempt.library:
                return f"This hands the job to `{name}`, which this exercise rules out."
        for i, (expected, outcome) in enumerate(zip(self.expected, attempt.outcomes, strict=True)):
            for position, (name, value) in enumerate(self._arguments(i).items()):
                if not isinstance(value, np.random.Generator):
                    if position in outcome.changed and position not in expected.changed:
                        return (
                            f"The values are right, but your function modifies its input `{name}`,"
                            " which would corrupt the caller's data. Work on a copy, and write"
                            " `a = a - b` for `a -= b`."
                        )
                elif position in expected.changed and not any(
                    position in other.changed for other in attempt.outcomes
                ):
                    return f"Draw from `{name}`, the generator passed in, so that runs can repeat."
        return None

    def _same(self, one: Outcome, other: Outcome) -> bool:
        if one.raised and other.raised:
            return (one.raised.kind, one.raised.text) == (other.raised.kind, other.raised.text)
        if one.raised or other.raised:
            return False
        return agree(one.value, other.value, *self._tolerance(other))

    def _tolerance(self, outcome: Outcome) -> tuple[float, float]:
        rtol, atol = self.exercise.rtol, self.exercise.atol
        # An author who asks for more digits than usual is asking about precision.
        if outcome.single and rtol >= Code.rtol and atol >= Code.atol:
            return max(rtol, SINGLE_RTOL), max(atol, SINGLE_ATOL)
        return rtol, atol

    def _named_mistake(self, outcomes: list[Outcome], found: list[Failure]) -> Mistake | None:
        alike = None
        for mistake in self.exercise.mistakes:
            if self._behaves_like(mistake.answer, outcomes, found):
                if all(map(self._same, self.outcomes_of(mistake.answer), outcomes)):
                    return mistake
                alike = alike or mistake  # unless a later one matches on the edge cases too
        if alike:
            return alike
        # Of the mistakes that `verify` named, the one it named most often.
        named = [m for f in found for m in self.exercise.mistakes if m.name == f.problem]
        return max(named, key=named.count, default=None)

    def _behaves_like(
        self, wrong: Callable[..., Any], outcomes: list[Outcome], found: list[Failure]
    ) -> bool:
        same = []
        for theirs, ours in zip(self.outcomes_of(wrong), outcomes, strict=True):
            same.append(self._same(theirs, ours))
            # The same idea, written another way, may break differently on an edge case.
            if not same[-1] and _is_sound(theirs) and _is_sound(ours):
                return False
        return 2 * sum(same[failure.index] for failure in found) > len(found)

    def _explain(self, smallest: Failure, attempt: Attempt, found: list[Failure]) -> str:
        message = smallest.problem
        if not message:
            cases = [
                (self._arguments(i), self.expected[i].value, attempt.outcomes[i])
                for i in range(self.shown)
            ]
            near = near_miss(found, self.exercise)
            pattern = explain_values(smallest, cases, self.exercise)
            message = " ".join(filter(None, [near, pattern])) or _count(found, attempt.outcomes)
        if not smallest.shown:
            message += " The cases that it fails on are hidden, but of the same kind as the rest."
        if attempt.unused:
            message += f" Your function never uses its argument `{attempt.unused[0]}`."
        if attempt.variables:
            message += f" It reads `{attempt.variables[0]}` from the notebook, not from its inputs."
        return message


def _count(found: list[Failure], outcomes: list[Outcome]) -> str:
    return f"The values are wrong on {len(found)} of {len(outcomes)} test cases."


def _is_placeholder(outcome: Outcome) -> bool:
    if outcome.raised:
        return outcome.raised.kind == "NotImplementedError"
    return isinstance(outcome.value, Opaque) and outcome.value.description == "..."


def _is_sound(outcome: Outcome) -> bool:
    if outcome.value is None:  # as it is after an exception, too
        return False
    try:
        return is_finite(conform(outcome.value, outcome.value))
    except Misfit:
        return True


def _not_finite(warning: str) -> str:
    reason = f' Numpy says "{warning}".' if warning else ""
    if "overflow" in warning:
        reason += " Rearrange the formula so that no step gets huge."
    else:
        reason += " Look for a division by zero, or a log or root of zero or less."
    return f"Your result is not finite: it contains `nan` or `inf`.{reason}"
