"""The state behind `check`, `hint` and `progress` in a learner's own Python process."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from lib267.errors import UserError
from lib267.exercises import failures
from lib267.exercises.course import BUILT_IN, Chapter, Course
from lib267.exercises.declare import Choice, Code, Exercise
from lib267.exercises.inspection import Reach, binds
from lib267.exercises.judge import blame, exam, judge
from lib267.exercises.repair import Variants, locate
from lib267.exercises.result import Note, Progress, Result
from lib267.exercises.running import MISSING, Attempt, Raised, attempt
from lib267.exercises.timing import TimeUp, within

Namespace = Mapping[str, Any]


@dataclass(frozen=True)
class _Verdict:
    reach: Reach
    result: Result
    #: The time factor under which the answer timed out, or 0.
    timed_out_at: float


class Session:
    #: False under a grader, where nobody is looking.
    attended = True

    def __init__(self) -> None:
        self._course_name, self._folder = BUILT_IN, Path()
        self.chapter: Chapter | None = None
        self._hints_given: Counter[str] = Counter()
        self._verdicts: dict[str, _Verdict] = {}
        self._broken: dict[str, str] = {}
        self._shell: Any = None

    @property
    def course(self) -> Course:
        return Course.load(self._course_name, near=self._folder)

    def open(self, chapter: str, course: str, shell: Any) -> None:
        self._course_name, self._folder = course, Path.cwd()
        self.chapter = self.course.chapter(chapter)
        if shell and not self._shell:
            self._shell = shell
            before: dict[str, Any] = {}
            shell.events.register("pre_run_cell", lambda _: before.update(shell.user_ns))
            shell.events.register("post_run_cell", lambda run: self._after_cell(run, before))

    def _after_cell(self, run: Any, before: dict[str, Any]) -> None:
        """Notice an answer cell that failed, which leaves an older definition in place."""
        error = run and (run.error_before_exec or run.error_in_exec)
        for name in self.chapter.exercises if self.chapter and run else ():
            rebound = self._shell.user_ns.get(name, MISSING) is not before.get(name, MISSING)
            if rebound or binds(run.info.raw_cell, name):
                self._broken.pop(name, None)
                if error and not rebound:
                    self._broken[name] = failures.cause(Raised.of(error))
        before.clear()

    def chapter_of(self, name: str) -> Chapter:
        if not isinstance(name, str):
            raise UserError('Give the name of the exercise in quotes, like check("predict").')
        if self.chapter and name in self.chapter.exercises:
            return self.chapter
        return self.course.chapter_of(name)

    def exercise(self, name: str) -> Exercise:
        chapter = self.chapter_of(name)
        return chapter.exercises.get(name) or chapter.sealed[name]

    def check(self, name: str, answer: Any, names: Namespace, time_factor: float = 1) -> Result:
        exercise = self.exercise(name)
        if name in self.chapter_of(name).sealed:
            return Result(exercise, "todo", "Only your instructor can check this one.")
        if answer is MISSING:
            if name in self._broken:
                choice = isinstance(exercise, Choice)
                return Result(
                    exercise, "failed", failures.broken_cell(name, self._broken[name], choice)
                )
            answer = names.get(name, MISSING)
        if isinstance(exercise, Code):
            return self._check_code(exercise, answer, time_factor)
        return judge(exercise, attempt(answer, None))

    def _check_code(
        self, exercise: Code, answer: Any, time_factor: float, blaming: bool = True
    ) -> Result:
        reach = Reach.of(answer)
        siblings = self.chapter_of(exercise.name).exercises
        helpers = {
            sibling: helper
            for name, helper in reach.helpers.items()
            if isinstance(sibling := siblings.get(name), Code)
        }
        for suspect, function in [(exercise, answer), *helpers.items()]:
            known = self._known(suspect.name, function)
            if known and known.timed_out_at >= time_factor:
                return blame(Result(exercise, "failed", known.result.message), [suspect.name])

        request = exam(exercise).request
        try:
            tried = within(exercise.seconds * time_factor, lambda: attempt(answer, request))
        except TimeUp:
            tried = Attempt("timeout")
        result = judge(exercise, tried, time_factor=time_factor)
        timed_out_at = time_factor * (tried.state == "timeout")
        self._verdicts[exercise.name] = _Verdict(reach, result, timed_out_at)
        if result.status != "failed" or not blaming:
            return result
        unpassed = (
            sibling.name
            for sibling, helper in helpers.items()
            if not self._passes(sibling, helper, time_factor)
        )
        result = blame(result, unpassed)
        if result.lead is not None:
            search = partial(locate, result, exam(exercise), Variants(answer, request))
            with suppress(TimeUp):
                return within(exercise.seconds, search)
        return result

    def _known(self, name: str, answer: Any) -> _Verdict | None:
        verdict = self._verdicts.get(name)
        return verdict if verdict and verdict.reach.same_as(Reach.of(answer)) else None

    def _passes(self, exercise: Code, answer: Any, time_factor: float = 1) -> bool:
        if known := self._known(exercise.name, answer):
            return bool(known.result)
        return bool(self._check_code(exercise, answer, time_factor, blaming=False))

    def engine(self, name: str, names: Namespace) -> tuple[Callable[..., Any], bool]:
        """The learner's function and True if it passes; otherwise the reference and False."""
        exercise = self.exercise(name)
        if not isinstance(exercise, Code):
            raise UserError(f"{name} is a question, not a function.")
        if self._passes(exercise, names.get(name, MISSING)):
            return names[name], True
        return exercise.reference, False

    def hint(self, name: str) -> Note:
        hints = self.exercise(name).hints
        if not hints:
            return Note("No hints.", "Each wrong answer to this one explains itself.")
        number = self._hints_given[name] % len(hints)
        self._hints_given[name] += 1
        more = " Run this cell again for the next one." * (number + 1 < len(hints))
        return Note(f"Hint {number + 1} of {len(hints)}.", hints[number] + more)

    def progress(self, names: Namespace) -> Progress:
        chapter = self.chapter or max(
            self.course.chapters, key=lambda chapter: len(chapter.exercises.keys() & names.keys())
        )
        return Progress([self.check(name, MISSING, names) for name in chapter.exercises])
