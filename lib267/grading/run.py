"""Run a notebook's statements in a learner's process, and judge the attempts that it reports.

A private course's hidden cases are sent only after all feedback is settled, so that nothing which
the process says can carry them out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from lib267.exercises import Chapter, Code
from lib267.exercises.judge import Exam, blame, concealed, exam, fault_of, judge
from lib267.exercises.repair import LONGEST_SEARCH_SECONDS, Runner, locate
from lib267.exercises.result import Progress, Result
from lib267.exercises.running import Attempt, Outcome, Raised
from lib267.exercises.timing import Stopwatch
from lib267.grading.belongings import Belongings
from lib267.grading.process import CannotStart, Process
from lib267.grading.pruning import pruned
from lib267.grading.reading import Cell, code_of, is_released, is_untouched
from lib267.grading.requests import packed
from lib267.grading.statements import statements
from lib267.grading.troubles import Troubles

STATEMENT_SECONDS = 20.0
#: How long an interrupted process gets to respond before it is killed.
GRACE_SECONDS = 1.0
TRIES_PER_STATEMENT = 4
#: Time-outs and crashes, and the time in all, after which the rest of a notebook is not run.
MAX_INCIDENTS, NOTEBOOK_SECONDS = 30, 300.0
#: What a command counts for at least, as the clock sees only long ones.
QUICKEST_SECONDS = 0.005
# Events that make no sense come from a corrupted process, which is as good as dead.
GARBLED = (
    ArithmeticError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
    EOFError,
)
#: Stands for a statement's number in commands that run none.
NO_STATEMENT = -1


def grade(
    cells: Sequence[Cell],
    chapter: Chapter,
    launch: Callable[[], Process],
    belongings: Belongings,
    time_factor: float = 1,
) -> Progress:
    exercises = chapter.exercises.values()
    if is_untouched(cells, chapter):
        return Progress([Result(e, "todo", "Not started.") for e in exercises])
    run = _Run(cells, chapter, belongings, time_factor)
    while not run.exhausted:
        try:
            process = launch()
        except CannotStart as error:
            return Progress([Result.error(e, f"Python did not start: {error}") for e in exercises])
        with closing(process):
            try:
                run.all_statements(process)
                run.settle_feedback(process)
                run.hidden_cases(process)
            except _Lost:
                continue
            break
    return run.grade()


class _Lost(Exception):
    """The process died or ignored an interrupt. What caused it has been noted."""


@dataclass
class _Step:
    """The clock of one command. Time spent trying an answer counts against that alone."""

    watch: Stopwatch
    deadline: float
    interrupted: bool = False
    #: The answer being tried, and the learner's functions that it calls.
    trying: tuple[str, list[str]] | None = None
    #: A statement that checks in a loop pays for those tries itself.
    in_extra_try: bool = False
    tries: Counter[str] = field(default_factory=Counter)
    own_left: float = 0

    def begin_try(self, name: str, helpers: list[str], seconds: float) -> None:
        self.tries[name] += 1
        self.in_extra_try = self.tries[name] > TRIES_PER_STATEMENT
        if not self.in_extra_try:
            now = self.watch.seconds()
            self.own_left = max(self.deadline - now, GRACE_SECONDS)
            self.trying, self.deadline, self.interrupted = (name, helpers), now + seconds, False

    def end_try(self) -> None:
        if self.trying:
            self.deadline, self.interrupted = self.watch.seconds() + self.own_left, False
        self.trying, self.in_extra_try = None, False


class _Run:
    def __init__(
        self, cells: Sequence[Cell], chapter: Chapter, belongings: Belongings, time_factor: float
    ) -> None:
        self.chapter, self.belongings, self.time_factor = chapter, belongings, time_factor
        self.exercises = chapter.exercises
        self.written = code_of(cells)
        released = {source for source in self.written if is_released(source, chapter)}
        self.statements = statements(pruned(self.written, released, self.exercises))
        self.troubles = Troubles(cells, self.statements, chapter, belongings.left_out)
        self.papers: dict[str, Exam] = {}
        self.requests: dict[str, bytes | None] = {}
        #: The course's own faults.
        self.errors: dict[str, Result] = {}
        for name, exercise in self.exercises.items():
            try:
                if isinstance(exercise, Code):
                    self.papers[name] = exam(exercise, chapter.salt, chapter.is_private)
                self.requests[name] = (
                    packed(self.papers[name], chapter) if name in self.papers else None
                )
            except Exception as error:
                self.errors[name] = fault_of(exercise, error)
        #: Statements that hung or crashed, and the answers that did so when tried during each.
        self.skipped: set[int] = set()
        self.fatal: dict[int, list[str]] = defaultdict(list)
        self.best: dict[str, tuple[tuple[int, bool], Result, list[str]]] = {}
        self.incidents, self.seconds = 0, 0.0
        #: Every verdict so far, once nothing that the process says may change what is shown.
        self.settled: Progress | None = None
        #: The probe's numbers for the versions of each answer that passed the public cases.
        self.versions: dict[str, list[int]] = defaultdict(list)
        #: The verdicts of those versions on the hidden cases, and the exam that is being sat.
        self.hidden: dict[str, list[Result]] = defaultdict(list)
        self.sitting: Exam | None = None

    @property
    def exhausted(self) -> bool:
        return self.incidents >= MAX_INCIDENTS or self.seconds > NOTEBOOK_SECONDS * self.time_factor

    def all_statements(self, process: Process) -> None:
        self.sitting = None
        self.versions.clear()
        forms = {name: paper.request.form for name, paper in self.papers.items()}
        self._command(process, NO_STATEMENT, "files", self.belongings.folder, self.belongings.files)
        self._command(
            process, NO_STATEMENT, "requests", self.requests, forms, self.chapter.is_private
        )
        told: tuple[dict[str, bool], list[str]] = ({}, [])
        cell = 0
        for index, statement in enumerate([*self.statements, None]):
            if self.exhausted:
                return
            if statement and self._is_idle_check(statement.source):
                continue
            if (news := (self._passed(), list(self.fatal[index]))) != told:
                self._command(process, NO_STATEMENT, "news", *(told := news))
            if statement is None:
                self._command(process, index, "finish")
                return
            if statement.cell != cell and re.search(r"\bplt\b|plot", self.written[cell]):
                self._command(process, index, "close_figures")
            cell = statement.cell
            if index not in self.skipped:
                self.troubles.start(index)
                self._command(process, index, "cell", statement.source)

    def _is_idle_check(self, source: str) -> bool:
        """A check of a question, or of an answer that has passed, can tell us nothing."""
        name = source.removeprefix('check("').removesuffix('")')
        is_question = name in self.exercises and name not in self.papers
        return name != source and (is_question or name in self._passed())

    def _passed(self) -> dict[str, bool]:
        return {n: r.adapted for n, (_, r, _) in self.best.items() if r and n in self.papers}

    def _command(self, process: Process, index: int, command: str, *args: Any) -> None:
        process.send(command, *args)
        step = _Step(Stopwatch(process.pid), STATEMENT_SECONDS * self.time_factor)
        try:
            while not self._take(process.receive(), step, index):
                if step.watch.seconds() <= step.deadline:
                    continue
                if step.interrupted:
                    raise _Lost
                self._incident(index, step.trying, "timeout")
                if step.in_extra_try:
                    raise _Lost  # an interrupt would hit the answer, and not the statement's loop
                step.interrupted = True
                step.deadline += GRACE_SECONDS
                process.interrupt()
        except GARBLED:
            if not step.interrupted:
                self._incident(index, step.trying, "died")
            raise _Lost from None
        finally:
            self.seconds += max(step.watch.seconds(), QUICKEST_SECONDS)

    def _take(self, events: list[dict[str, Any]], step: _Step, index: int) -> bool:
        """Act on the process's events, and say whether its command is done."""
        for event in events:
            match event:
                case {"event": "done"}:
                    return True
                case {"event": "died"}:
                    raise EOFError
                case {"event": "error", "raised": raised} if not step.interrupted:
                    self.troubles.raised(index, Raised(**raised), event.get("undefined"))
                case {"event": "caught", "raised": raised, "undefined": names}:
                    self.troubles.caught(Raised(**raised), names)
                case {"event": "trying", "name": name, "helpers": helpers}:
                    seconds = self.papers[name].exercise.seconds * self.time_factor
                    step.begin_try(name, list(map(str, helpers)), seconds)
                case {"event": "tried", "name": name, "attempt": data}:
                    if not (step.interrupted and step.trying):  # which is on record already
                        checked, version = bool(event.get("checked")), int(event.get("version", 0))
                        self._record(name, Attempt.from_json(data), checked, version)
                    step.end_try()
        return False

    def _incident(self, index: int, trying: tuple[str, list[str]] | None, state: Any) -> None:
        self.incidents += 1
        if trying:
            name, helpers = trying
            self.fatal[index].append(name)
            self._record(name, Attempt(state, helpers=helpers), True)
        elif 0 <= index < len(self.statements):
            self.skipped.add(index)
            problem = "killed the kernel: it crashed, ran out of memory or quit Python."
            if state == "timeout":
                seconds = STATEMENT_SECONDS * self.time_factor
                problem = f"timed out: it was still running after {seconds:g} seconds."
            self.troubles.note(index, problem)
        else:
            self.incidents = MAX_INCIDENTS  # nothing to leave out, so a replay would end the same

    def _record(self, name: str, attempt: Attempt, checked: bool, version: int = 0) -> None:
        exercise, paper = self.exercises[name], self.sitting or self.papers.get(name)
        if paper and paper.exercise is not exercise:
            return
        if paper and attempt.state == "ran":
            count = len(paper.request.cases)
            if len(attempt.outcomes) != count or len(attempt.adapted) not in (0, count):
                raise EOFError
        result = judge(exercise, attempt, paper, self.time_factor)
        if self.sitting:
            self.hidden[name].append(concealed(result))
            return
        if result and paper:
            self.versions[name].append(version)
        # A question keeps its last value. Code keeps its best attempt, or the one last checked.
        rank = (0, False)
        if paper and result.status != "todo":
            worth = {"passed": 4, "error": 3}.get(result.status, 1 + (attempt.state != "value"))
            rank = (worth, checked)
        if name not in self.best or rank >= self.best[name][0]:
            result = self.troubles.with_lacks(result, attempt)
            self.best[name] = (rank, result, list(map(str, attempt.helpers)))

    def settle_feedback(self, process: Process | None) -> None:
        if self.settled is not None:
            return
        tried = {name: result for name, (_, result, _) in self.best.items()} | self.errors
        results = self.troubles.completed(tried, self.exhausted)
        for name, (_, _, helpers) in self.best.items():
            results[name] = blame(results[name], [h for h in helpers if not results.get(h, True)])
        try:
            for name, result in results.items():
                if process and result.lead is not None:
                    results[name] = locate(result, self.papers[name], _variants_in(process, name))
        except Exception:  # a pointer is never worth a mark
            if self.chapter.is_private:
                raise _Lost from None
        finally:
            self.settled = Progress(list(results.values()), self.troubles.remarks(self.exhausted))

    def hidden_cases(self, process: Process) -> None:
        for name, versions in self.versions.items() if self.chapter.is_private else ():
            verdicts, exercise = self.hidden[name], self.papers[name].exercise
            for version in versions[len(verdicts) :]:
                if any(verdicts) or self.seconds > 2 * NOTEBOOK_SECONDS * self.time_factor:
                    break
                try:
                    self.sitting = exam(exercise, self.chapter.salt)
                    request = packed(self.sitting, self.chapter)
                except Exception as error:
                    verdicts.append(fault_of(exercise, error))
                    break
                self._command(process, NO_STATEMENT, "hidden", name, version, request)

    def grade(self) -> Progress:
        self.settle_feedback(None)
        assert self.settled is not None
        public = {r.name: r for r in self.settled.results if isinstance(r.exercise, Code)}
        return Progress(list(map(self._final, self.settled.results)), self.settled.remarks, public)

    def _final(self, result: Result) -> Result:
        if not (result and result.name in self.papers and self.chapter.is_private):
            return result
        unsat = Result.error(result.exercise, "The notebook kept crashing before the hidden cases.")
        verdicts = self.hidden[result.name]
        return max(verdicts, key=lambda r: (bool(r), r.status == "error"), default=unsat)


def _variants_in(process: Process, name: str) -> Runner:
    watch = Stopwatch(process.pid)

    def run(start: int, stop: int, cases: Sequence[int]) -> list[tuple[str, list[Outcome]]]:
        process.send("variants", name, start, stop, list(cases))
        found: list[Any] = []
        while watch.seconds() < LONGEST_SEARCH_SECONDS + GRACE_SECONDS:
            for event in process.receive():
                if event["event"] == "done":
                    return [(str(text), Attempt.from_json(data).outcomes) for text, data in found]
                found = event["found"]
        raise EOFError

    return run
