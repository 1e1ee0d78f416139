"""Run a notebook's cells in a learner's process, and judge the attempts that it reports."""

import ast
import functools
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any

import cloudpickle

from lib267.exercises import Chapter, Choice, Code, failures
from lib267.exercises.declare import Exercise
from lib267.exercises.inspection import binds
from lib267.exercises.judge import blame, exam, judge
from lib267.exercises.repair import SEARCH_SECONDS, Runner, locate
from lib267.exercises.result import Result
from lib267.exercises.running import Attempt, Outcome, Raised
from lib267.grading.process import CannotStart, Process, Stopwatch
from lib267.grading.pruning import pruned
from lib267.grading.reading import Cell, blank_cells, code_of, is_untouched, version_of

CELL_SECONDS = 20.0
#: How long an interrupted process gets to respond before it is killed.
GRACE_SECONDS = 1.0
TRIES_PER_CELL = 4
#: Time-outs and crashes, and the time in all, after which the rest of a notebook is not run.
MAX_INCIDENTS, NOTEBOOK_SECONDS = 30, 300.0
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


@dataclass(frozen=True)
class Grade:
    results: list[Result]
    #: Cells that raised, hung or crashed, as sentences.
    remarks: list[str] = field(default_factory=list)


def grade(
    cells: Sequence[Cell],
    chapter: Chapter,
    launch: Callable[[], Process],
    salt: int = 0,
    time_factor: float = 1,
) -> Grade:
    if is_untouched(cells, chapter):
        return Grade([Result(e, "todo", "Not started.") for e in chapter.exercises.values()])
    run = _Run(cells, chapter, salt, time_factor)
    while not run.exhausted:
        try:
            process = launch()
        except CannotStart as error:
            remark = (
                f"The grader's kernel cannot start ({error}). Is a file beside the notebook named"
                " like a library, such as numpy.py?"
            )
            return Grade(
                [Result(e, "failed", remark) for e in chapter.exercises.values()], [remark]
            )
        with closing(process):
            try:
                run.all_cells(process)
            except _Lost:
                continue
            return run.grade(process)
    return run.grade(None)


@functools.lru_cache(maxsize=32)
def requests(chapter: Chapter, salt: int) -> dict[str, bytes | None]:
    """Each exercise's inputs. Functions among them travel whole, without their declarations."""
    if course := sys.modules.get(chapter.package.rpartition(".")[0]):
        cloudpickle.register_pickle_by_value(course)
    return {
        name: cloudpickle.dumps(exam(e, salt).request) if isinstance(e, Code) else None
        for name, e in chapter.exercises.items()
    }


class _Lost(Exception):
    """The process died or ignored an interrupt. What caused it has been noted."""


@dataclass
class _Step:
    """The clock of one command. Time spent trying an answer counts against it, not the cell."""

    watch: Stopwatch
    deadline: float
    interrupted: bool = False
    #: The answer being tried, and the learner's functions that it calls.
    trying: tuple[str, list[str]] | None = None
    #: A cell that checks in a loop pays for those tries itself.
    in_extra_try: bool = False
    tries: Counter[str] = field(default_factory=Counter)
    cell_left: float = 0

    def begin_try(self, name: str, helpers: list[str], seconds: float) -> None:
        self.tries[name] += 1
        self.in_extra_try = self.tries[name] > TRIES_PER_CELL
        if not self.in_extra_try:
            now = self.watch.seconds()
            self.cell_left = max(self.deadline - now, GRACE_SECONDS)
            self.trying, self.deadline, self.interrupted = (name, helpers), now + seconds, False

    def end_try(self) -> None:
        if self.trying:
            self.deadline, self.interrupted = self.watch.seconds() + self.cell_left, False
        self.trying, self.in_extra_try = None, False


class _Run:
    def __init__(
        self, cells: Sequence[Cell], chapter: Chapter, salt: int, time_factor: float
    ) -> None:
        self.cells, self.chapter, self.salt, self.time_factor = cells, chapter, salt, time_factor
        self.exercises = chapter.exercises
        self.written = code_of(cells)
        self.outdated = version_of(cells) != version_of(blank_cells(chapter) or cells) and bool(
            version_of(cells)
        )
        #: What is run for each cell: nothing if it is not needed, and less once it has hung.
        self.sources = pruned(self.written, set(code_of(blank_cells(chapter))), self.exercises)
        self.problems: dict[int, str] = {}
        #: The answers that hung or crashed when tried during each cell.
        self.fatal: dict[int, list[str]] = {}
        self.best: dict[str, tuple[tuple[int, bool], Result, list[str]]] = {}
        self.incidents, self.seconds = 0, 0.0

    @property
    def exhausted(self) -> bool:
        return self.incidents >= MAX_INCIDENTS or self.seconds > NOTEBOOK_SECONDS * self.time_factor

    def all_cells(self, process: Process) -> None:
        self._command(process, -1, "requests", requests(self.chapter, self.salt))
        told: tuple[list[str], list[str]] = ([], [])
        for index, source in enumerate([*self.sources, None]):
            if self.exhausted:
                return
            news = (self._passed(), list(self.fatal.get(index, [])))
            if news != told:
                self._command(process, index, "news", *(told := news))
            if source is None:
                self._command(process, index, "finish")
            elif source:
                self._command(process, index, "cell", source)

    def _passed(self) -> list[str]:
        return [n for n, (_, r, _) in self.best.items() if r and isinstance(r.exercise, Code)]

    def _command(self, process: Process, index: int, command: str, *args: Any) -> None:
        process.send(command, *args)
        step = _Step(Stopwatch(process.pid), CELL_SECONDS * self.time_factor)
        try:
            while not self._take(process.receive(), step, index):
                if step.watch.seconds() <= step.deadline:
                    continue
                if step.interrupted:
                    raise _Lost
                self._incident(index, step.trying, "timeout")
                if step.in_extra_try:
                    raise _Lost  # an interrupt would hit the answer, and not the cell's loop
                step.interrupted = True
                step.deadline += GRACE_SECONDS
                process.interrupt()
        except GARBLED:
            if not step.interrupted:
                self._incident(index, step.trying, "died")
            raise _Lost from None
        finally:
            self.seconds += step.watch.seconds()

    def _take(self, events: list[dict[str, Any]], step: "_Step", index: int) -> bool:
        """Act on the process's events, and say whether its command is done."""
        for event in events:
            match event:
                case {"event": "done"}:
                    return True
                case {"event": "died"}:
                    raise EOFError
                case {"event": "error", "raised": raised} if not step.interrupted:
                    self._note(index, failures.cause(Raised(**raised)))
                case {"event": "trying", "name": name, "helpers": helpers}:
                    seconds = getattr(self.exercises[name], "seconds", 1) * self.time_factor
                    step.begin_try(name, list(map(str, helpers)), seconds)
                case {"event": "tried", "name": name, "checked": checked, **data}:
                    self._record(name, Attempt.from_json(data), bool(checked))
                    step.end_try()
        return False

    def _note(self, index: int, problem: str) -> None:
        if 0 <= index < len(self.written):
            self.problems.setdefault(index, problem)

    def _incident(self, index: int, trying: tuple[str, list[str]] | None, state: Any) -> None:
        self.incidents += 1
        if trying:
            name, helpers = trying
            self.fatal.setdefault(index, []).append(name)
            self._record(name, Attempt(state, helpers=helpers), True)
            return
        if state == "timeout":
            seconds = CELL_SECONDS * self.time_factor
            self._note(index, f"timed out: it was still running after {seconds:g} seconds.")
        else:
            self._note(index, "killed the kernel: it crashed, ran out of memory or quit Python.")
        if 0 <= index < len(self.written):
            first_time = self.sources[index] == self.written[index]
            definitions = _opening_definitions(self.written[index]) if first_time else ""
            self.sources[index] = definitions if definitions != self.written[index] else ""
        else:
            self.incidents = MAX_INCIDENTS  # no cell to leave out, so a replay would end the same

    def _record(self, name: str, attempt: Attempt, checked: bool) -> None:
        exercise = self.exercises[name]
        result = judge(exercise, attempt, self.salt, self.time_factor)
        # A question keeps its last value. Code keeps its best attempt, or the one last checked.
        rank = (0, False)
        if isinstance(exercise, Code) and result.status != "todo":
            rank = (3 if result else 1 if attempt.state == "value" else 2, checked)
        if name not in self.best or rank >= self.best[name][0]:
            self.best[name] = (rank, result, list(map(str, attempt.helpers)))

    def grade(self, process: Process | None) -> Grade:
        results = {name: self._result(exercise) for name, exercise in self.exercises.items()}
        for name, (_, _, helpers) in self.best.items():
            unpassed = [h for h in helpers if h in results and not results[h]]
            results[name] = blame(results[name], unpassed)
        with suppress(*GARBLED):  # the marks are settled, so nothing here may change them
            for name, result in results.items():
                if process and isinstance(result.exercise, Code) and result.lead is not None:
                    paper = exam(result.exercise, self.salt)
                    results[name] = locate(result, paper, _variants_in(process, name))
        remarks = [
            f"The cell starting `{_first_line(self.written[index])}` {problem}"
            for index, problem in sorted(self.problems.items())
        ]
        if new := [name for name in self.exercises if self._is_new(name)]:
            names = ", ".join(new)
            remarks.insert(0, f"New since this notebook's version: {names}. Run `lib267 update`.")
        if self.exhausted:
            remarks.append("The notebook kept hanging or crashing, so not all of it was run.")
        return Grade(list(results.values()), remarks)

    def _is_new(self, name: str) -> bool:
        return self.outdated and not any(re.search(rf"\b{name}\b", code) for code in self.written)

    def _result(self, exercise: Exercise) -> Result:
        name = exercise.name
        result = self.best[name][1] if name in self.best else None
        if result is not None and result.status != "todo":
            return result
        for index, problem in self.problems.items():
            if binds(self.written[index], name):
                message = failures.broken_cell(name, problem, isinstance(exercise, Choice))
                return Result(exercise, "failed", message)
        if result is not None:
            return result
        for cell in self.cells:
            if cell.kind != "code" and binds(cell.source, name):
                message = f"The cell that defines `{name}` is a {cell.kind} cell, so it never runs."
                return Result(exercise, "failed", f"{message} Change it back to a code cell.")
        if self.exhausted:
            return Result(exercise, "failed", "Not reached: the notebook kept hanging or crashing.")
        if self._is_new(name):
            return Result(exercise, "todo", "This exercise is new. `lib267 update` adds it.")
        return Result(exercise, "todo", f"No cell defines `{name}`. `lib267 reset {name}` adds it.")


def _variants_in(process: Process, name: str) -> Runner:
    watch = Stopwatch(process.pid)

    def run(start: int, stop: int, cases: Sequence[int]) -> list[tuple[str, list[Outcome]]]:
        process.send("variants", name, start, stop, list(cases))
        found: list[Any] = []
        while watch.seconds() < 5 * SEARCH_SECONDS:
            for event in process.receive():
                if event["event"] == "done":
                    return [(str(text), Attempt.from_json(data).outcomes) for text, data in found]
                found = event["found"]
        raise EOFError

    return run


def _first_line(source: str) -> str:
    return source.strip().splitlines()[0][:60].replace("`", "'")


def _opening_definitions(source: str) -> str:
    """The imports, functions and constants that a cell makes before it does anything else."""
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
    end = 0
    for statement in statements:
        constant = isinstance(statement, ast.Assign) and not any(
            isinstance(node, ast.Call | ast.comprehension) for node in ast.walk(statement)
        )
        if not constant and not isinstance(
            statement, ast.Import | ast.ImportFrom | ast.FunctionDef
        ):
            return "\n".join(source.split("\n")[: min(end, statement.lineno - 1)])
        end = statement.end_lineno or end
    return source
