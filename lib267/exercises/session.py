"""The state behind `check`, `hint`, `solution` and `progress` in a learner's own Python process."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from lib267.errors import UserError
from lib267.exercises import failures
from lib267.exercises.course import BUILT_IN, Chapter, Course
from lib267.exercises.declare import Choice, Code, Exercise
from lib267.exercises.forms import Form, bound, conforming
from lib267.exercises.inspection import Reach, binds
from lib267.exercises.judge import Exam, blame, exam, fault_of, judge
from lib267.exercises.result import Note, Progress, Result
from lib267.exercises.running import MISSING, Attempt, Raised, attempt
from lib267.exercises.timing import TimeUp, within

Namespace = Mapping[str, Any]


@dataclass
class _Verdict:
    reach: Reach
    result: Result
    #: The time factor under which the answer timed out, or 0.
    timed_out_at: float
    #: Its results come in other types than the reference's.
    loose: bool
    conformed: Callable[..., Any] | None = None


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
        self._attempted: set[str] = set()
        #: The function that each exercise's name last stood for.
        self._functions: dict[str, Any] = {}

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

    def name_of(self, name: Any, names: Namespace) -> str:
        """Learners forget the quotes, and so pass the answer itself."""
        if not isinstance(name, str) and callable(name):
            return str(getattr(name, "__name__", name))
        known = self.chapter.exercises if self.chapter else {}
        if isinstance(name, str) and (name in known or len(name) > 1):
            return name
        holders = [key for key in known if names.get(key, MISSING) is name]
        if len(holders) == 1:
            return holders[0]
        if isinstance(name, str):
            return name
        raise UserError('Put the name of the exercise in quotes, like `hint("line")`.')

    def chapter_of(self, name: str) -> Chapter:
        if self.chapter and name in self.chapter.exercises:
            return self.chapter
        return self.course.chapter_of(name)

    def exercise(self, name: str) -> Exercise:
        chapter = self.chapter_of(name)
        return chapter.exercises.get(name) or chapter.sealed[name]

    def check(self, name: str, answer: Any, names: Namespace, time_factor: float = 1) -> Result:
        result = self._check(self.exercise(name), answer, names, time_factor)
        if result.status != "todo":
            self._attempted.add(name)
        return result

    def _check(self, exercise: Exercise, answer: Any, names: Namespace, factor: float) -> Result:
        name, chapter = exercise.name, self.chapter_of(exercise.name)
        if name in chapter.sealed:
            return Result(exercise, "todo", "Only your instructor can check this one.")
        if answer is MISSING:
            if name in self._broken:
                choice = isinstance(exercise, Choice)
                return Result(
                    exercise, "failed", failures.broken_cell(name, self._broken[name], choice)
                )
            answer = names.get(name, MISSING)
        try:
            if isinstance(exercise, Code):
                with self._as_answered(name, answer, names):
                    result = self._check_code(exercise, answer, factor)
            else:
                result = judge(exercise, attempt(answer, None))
        except Exception as error:
            return fault_of(exercise, error)
        if result.status == "todo" and self._shell:
            advice = failures.misspelling(name, names.keys() - chapter.names)
            return replace(result, message=f"{result.message} {advice}".strip())
        return result

    def _as_answered(self, name: str, answer: Any, names: Any) -> AbstractContextManager[None]:
        """After `line, = plt.plot(...)`, an answer that calls `line` still gets the function."""
        if callable(answer) and answer is names.get(name):
            self._functions[name] = answer
        reused = [key for key in self._functions if key != name and not callable(names.get(key))]
        return bound([(names, key, self._functions[key]) for key in reused])

    def _exam(self, exercise: Code) -> Exam:
        return exam(exercise, self.chapter_of(exercise.name).salt)

    def _form(self, beside: Code, name: str) -> Form:
        sibling = self.chapter_of(beside.name).exercises.get(name)
        return self._exam(sibling).request.form if isinstance(sibling, Code) else None

    def _check_code(
        self, exercise: Code, answer: Any, time_factor: float, blaming: bool = True
    ) -> Result:
        reach = Reach.of(answer)
        siblings = self.chapter_of(exercise.name).exercises
        helpers = {
            sibling: helper
            for name, helper in reach.helpers.items()
            if isinstance(sibling := siblings.get(name), Code) and sibling is not exercise
        }
        for helper, function in helpers.items():
            known = self._known(helper.name, function)
            if known and known.timed_out_at >= time_factor:
                return blame(Result(exercise, "failed", known.result.message), [helper.name])

        paper = self._exam(exercise)
        run = partial(attempt, answer, paper.request, partial(self._form, exercise))
        try:
            tried = within(exercise.seconds * time_factor, run)
        except TimeUp:
            tried = Attempt("timeout")
        result = judge(exercise, tried, paper, time_factor)
        timed_out_at = time_factor * (tried.state == "timeout")
        loose = any(outcome.loose for outcome in tried.outcomes)
        self._verdicts[exercise.name] = _Verdict(reach, result, timed_out_at, loose)
        if result.status != "failed" or not blaming:
            return result
        unpassed = (
            sibling.name
            for sibling, helper in helpers.items()
            if not self._passes(sibling, helper, time_factor)
        )
        result = blame(result, unpassed)
        if result.lead is not None:
            from lib267.exercises.repair import Variants, locate  # few checks get this far

            with suppress(TimeUp, Exception):  # the verdict stands without a pointer
                search = partial(locate, result, paper, Variants(answer, paper.request))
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
        exercise, answer = self.exercise(name), names.get(name, MISSING)
        if not isinstance(exercise, Code):
            raise UserError(f"{name} is a question, not a function.")
        if not self._passes(exercise, answer):
            return exercise.reference, False
        verdict = self._verdicts[name]
        if verdict.loose or verdict.result.adapted:
            forms = partial(self._form, exercise) if verdict.result.adapted else None
            # One object for as long as the verdict holds, because explorers cache frames by it.
            verdict.conformed = verdict.conformed or conforming(
                answer, self._form(exercise, name), forms
            )
        return verdict.conformed or answer, True

    def hint(self, name: str, solution_call: str) -> Note:
        hints = self.exercise(name).hints
        offer = ""
        if name in self.chapter_of(name).built("worked"):
            offer = f" Still stuck? Once you have tried, `{solution_call}` shows a worked answer."
        if not hints:
            return Note("No hints.", f"Each wrong answer to this one explains itself.{offer}")
        given = self._hints_given[name] = self._hints_given[name] + 1
        if given < len(hints):
            more = "Run this cell again for the next one."
            return Note(f"Hint {given} of {len(hints)}.", f"{hints[given - 1]} {more}")
        if given == len(hints):
            return Note(f"Hint {given} of {given}.", hints[-1] + offer)
        return Note("All the hints.", " ".join(hints) + offer)

    def solution(self, name: str, names: Namespace) -> Note:
        exercise, worked = self.exercise(name), self.chapter_of(name).built("worked").get(name)
        if worked is None:
            return Note("No solution here.", "Your instructor keeps this one private.")
        if name not in self._attempted and self.check(name, MISSING, names).status == "todo":
            advice = f"Write any attempt at `{name}`, even a wrong one, and run its cell."
            return Note("Try it first.", f"{advice} Then this shows a worked answer.")
        if isinstance(exercise, Code):
            why = "Read it, then write your own without looking. Other ways can be right too."
        else:
            why = judge(exercise, attempt(exercise.answer, None)).message
        return Note("A worked answer.", why, worked)

    def progress(self, names: Namespace) -> Progress:
        """The saved notebook's grade or, where there is no such file, that of `names`."""
        chapter = self.chapter or max(
            self.course.chapters, key=lambda chapter: len(chapter.exercises.keys() & names.keys())
        )
        if self._shell and self.chapter:
            from lib267.grading import saved

            if path := saved.this_notebook(self._folder, self.course, chapter, names):
                return self._beside_unsaved(saved.saved_grade(path, chapter), names)
        return Progress([self.check(name, MISSING, names) for name in chapter.exercises])

    def _beside_unsaved(self, grade: Progress, names: Namespace) -> Progress:
        def passes_here(exercise: Exercise) -> bool:
            answer = names.get(exercise.name, MISSING)
            if isinstance(exercise, Code):
                return self._passes(exercise, answer)
            return bool(judge(exercise, attempt(answer, None)))

        lagging = (r for r in grade.results if r.status in ("failed", "todo") and r.name in names)
        if unsaved := [f"`{result.name}`" for result in lagging if passes_here(result.exercise)]:
            remark = (
                f"Right here, but not in the saved file: {', '.join(unsaved)}. Save the notebook"
                " and run this again. If that does not help, restart the kernel and run all cells."
            )
            return replace(grade, remarks=[remark, *grade.remarks])
        return grade
