"""The judge inside a learner's own Python process: the state behind `check` and its companions."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from lib267.common.errors import UserError
from lib267.exercises.absences import broken_by, misspelling
from lib267.exercises.assess import assess, fault_of
from lib267.exercises.course import BUILT_IN
from lib267.exercises.exercise import Context, Exercise
from lib267.exercises.handout import sheets_named
from lib267.exercises.result import Note, Progress, Result
from lib267.exercises.saved_grade import graded_apart
from lib267.exercises.sheets import Sheet, Sheets
from lib267.runtime.answers import Functions, error_in
from lib267.runtime.forms import Form, conforming
from lib267.runtime.inspection import Reach, binds
from lib267.runtime.observations import Attempt, Raised, Task, Variation
from lib267.runtime.observing import MISSING, observe_within
from lib267.runtime.quiet import current_shell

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
    def __init__(self) -> None:
        self._course_name, self.folder = BUILT_IN, Path()
        self.chapter: Sheet | None = None
        self._hints_given: Counter[str] = Counter()
        self._verdicts: dict[str, _Verdict] = {}
        self._broken: dict[str, Result] = {}
        self._shell: Any = None
        self._attempted: set[str] = set()
        self._functions = Functions()
        self._announced: dict[str, object] = {}

    @property
    def course(self) -> Sheets[Sheet]:
        return sheets_named(self._course_name, self.folder)

    def is_news(self, name: str) -> bool:
        """Is this the first stand-in for `name` in the cell that is running? A loop has many."""
        run = getattr(current_shell(), "execution_count", object())
        before, self._announced[name] = self._announced.get(name), run
        return run != before

    def open(self, chapter: str, course: str, shell: Any) -> None:
        self._course_name, self.folder = course, Path.cwd()
        self.chapter = self.course.chapter(chapter)
        if shell and not self._shell:
            self._shell = shell
            before: dict[str, Any] = {}
            shell.events.register("pre_run_cell", lambda _: before.update(shell.user_ns))
            shell.events.register("post_run_cell", lambda run: self._after_cell(run, before))

    def _after_cell(self, run: Any, before: dict[str, Any]) -> None:
        """Notice an answer cell that failed, which leaves an older definition in place."""
        error = error_in(run)
        for name, exercise in self.chapter.exercises.items() if self.chapter and run else ():
            source = run.info.raw_cell
            rebound = self._shell.user_ns.get(name, MISSING) is not before.get(name, MISSING)
            if rebound or binds(source, name):
                self._broken.pop(name, None)
            if error and not rebound:
                broken = broken_by(exercise, source, Raised.of(error).cause())
                self._broken |= {} if broken is None else {name: broken}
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

    def chapter_of(self, name: str) -> Sheet:
        if self.chapter and name in self.chapter.exercises:
            return self.chapter
        return self.course.chapter_of(name)

    def exercise(self, name: str) -> Exercise:
        chapter = self.chapter_of(name)
        return chapter.exercises.get(name) or chapter.sealed[name]

    def check(self, name: str, answer: Any, names: Namespace, time_factor: float = 1) -> Result:
        exercise, chapter = self.exercise(name), self.chapter_of(name)
        if exercise.counts == "text":
            return Result(
                exercise, "unmarked", "A person marks this one, from your saved notebook."
            )
        if name in chapter.sealed:
            return Result(exercise, "todo", "Only your instructor can check this one.")
        if answer is MISSING and name in self._broken:
            result = self._broken[name]
        else:
            answer = names.get(name, MISSING) if answer is MISSING else answer
            with self._functions.as_answered(name, answer, names):
                result = self._assess(name, answer, time_factor, explaining=True)
        if result.status != "todo":
            self._attempted.add(name)
        elif self._shell:
            advice = misspelling(name, names.keys() - chapter.names)
            return replace(result, message=f"{result.message} {advice}".strip())
        return result

    def _assess(self, name: str, answer: Any, time_factor: float, explaining: bool) -> Result:
        chapter, reach = self.chapter_of(name), Reach.of(answer)
        exercise = chapter.exercises[name]
        earlier = {n: f for n, f in reach.helpers.items() if n in chapter.exercises and n != name}

        def passes(helper: str) -> bool:
            return helper not in earlier or self._passes(helper, earlier[helper], time_factor)

        def hangs(helper: str) -> bool:
            known = self._known(helper, earlier[helper])
            return known is not None and known.timed_out_at >= time_factor

        try:
            key, seconds = chapter.key(name), exercise.seconds * time_factor
            if hung := list(filter(hangs, earlier)):  # so there is no need to wait again
                seen = Attempt("timeout", seconds, helpers=hung)
            else:
                seen = observe_within(seconds, answer, key.task, partial(_form, chapter))
                seen.helpers = seen.helpers or list(earlier)
        except Exception as error:
            return fault_of(exercise, error)
        context = _context(passes, answer, key.task, chapter) if explaining else None
        # On record before `passes` is asked, since two answers may call each other.
        result = assess(exercise, key, seen)
        if not hung:
            timed_out_at = time_factor * (seen.state == "timeout")
            loose = any(outcome.loose for outcome in seen.outcomes)
            self._verdicts[name] = _Verdict(reach, result, timed_out_at, loose)
        return assess(exercise, key, seen, context) if context and not result else result

    def _known(self, name: str, answer: Any) -> _Verdict | None:
        verdict = self._verdicts.get(name)
        return verdict if verdict and verdict.reach.same_as(Reach.of(answer)) else None

    def _passes(self, name: str, answer: Any, time_factor: float = 1) -> bool:
        if callable(answer) and (known := self._known(name, answer)):
            return bool(known.result)
        return bool(self._assess(name, answer, time_factor, explaining=False))

    def engine(self, name: str, names: Namespace) -> tuple[Callable[..., Any], bool]:
        """The learner's function and True if it passes; otherwise the reference and False."""
        chapter, answer = self.chapter_of(name), names.get(name, MISSING)
        stand_in = self.exercise(name).stand_in()
        if not self._passes(name, answer):
            return stand_in, False
        verdict = self._verdicts[name]
        if verdict.loose or verdict.result.adapted:
            forms = partial(_form, chapter) if verdict.result.adapted else None
            # One object for as long as the verdict holds, because explorers cache frames by it.
            verdict.conformed = verdict.conformed or conforming(answer, _form(chapter, name), forms)
        return verdict.conformed or answer, True

    def hint(self, name: str, solution_call: str) -> Note:
        hints = self.exercise(name).hints
        offer = ""
        if self.chapter_of(name).release.answer(self.exercise(name)):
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
        cells = self.chapter_of(name).release.answer(self.exercise(name))
        if cells is None:
            return Note("No solution here.", "Your instructor keeps this one private.")
        if name not in self._attempted and self.check(name, MISSING, names).status == "todo":
            advice = f"Write any attempt at `{name}`, even a wrong one, and run its cell."
            return Note("Try it first.", f"{advice} Then this shows a worked answer.")
        return self.exercise(name).solution_note(cells.worked)

    def progress(self, names: Namespace) -> Progress:
        """The saved notebook's grade or, where there is no such file, that of `names`."""
        chapter = self.chapter or max(
            self.course.chapters, key=lambda chapter: len(chapter.exercises.keys() & names.keys())
        )
        if self._shell and self.chapter:
            opened = str(names.get("__vsc_ipynb_file__") or "")
            if grade := graded_apart(self._course_name, chapter, self.folder, opened):
                return replace(self._beside_unsaved(grade, names), optional=chapter.optional)
        results = [self.check(name, MISSING, names) for name in chapter.exercises]
        return Progress(results, optional=chapter.optional)

    def _beside_unsaved(self, grade: Progress, names: Namespace) -> Progress:
        lagging = (r.name for r in grade.results if r.status in ("failed", "todo"))
        if unsaved := [f"`{n}`" for n in lagging if n in names and self._passes(n, names[n])]:
            remark = (
                f"Right here, but not in the saved file: {', '.join(unsaved)}. Save the notebook"
                " and run this again. If that does not help, restart the kernel and run all cells."
            )
            return replace(grade, remarks=[remark, *grade.remarks])
        return grade


def _form(chapter: Sheet, name: str) -> Form:
    return chapter.key(name).task.form if name in chapter.exercises else None


def _context(passes: Callable[[str], bool], answer: Any, task: Task, chapter: Sheet) -> Context:
    def search(module: str) -> Any:
        return import_module(f"lib267.runtime.search.{module}")  # few checks get this far

    variants = cache(lambda: search("variants").Variants(answer, task))

    def rerun(inputs: Sequence[Variation], helpers: Sequence[str]) -> Any:
        stand_ins = {helper: chapter.exercises[helper].stand_in() for helper in helpers}
        return search("reruns").rerun(answer, task, inputs, stand_ins)

    return Context(
        passes,
        lambda *asked: variants()(*asked),
        rerun,
        lambda variation: search("steps").steps_of(answer, task, variation),
        lambda: search("variants").prepare(),
        is_patient=True,
    )
