"""Test a course's checks against right answers, named mistakes, mutants and cheats."""

import ast
import linecache
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lib267.authoring.cheats import cheats
from lib267.authoring.gaps import gaps
from lib267.authoring.mutants import mutants
from lib267.authoring.source import SourceCell, read_source
from lib267.errors import CourseError
from lib267.exercises import Chapter, Choice, Code, Course, Number
from lib267.exercises.judge import Exam, judge
from lib267.exercises.result import Result
from lib267.exercises.running import Attempt, attempt
from lib267.exercises.timing import TimeUp, within


@dataclass(frozen=True)
class Report:
    name: str
    summary: str
    faults: list[str]


def audit_chapter(
    root: Path, course: Course, chapter: Chapter, solution_seeds: int, mistake_seeds: int
) -> Iterator[Report]:
    cells = read_source(root / "solutions" / f"{chapter.stem}.py", chapter, course)
    answers = {cell.id.removeprefix("answer-"): cell for cell in cells}
    names = worked_solutions(cells)
    for name, exercise in chapter.exercises.items():
        if isinstance(exercise, Code):
            try:
                yield _audit_code(exercise, answers[name], names, solution_seeds, mistake_seeds)
            except CourseError as error:
                yield Report(name, "it would leave a student not graded", [str(error)])
        else:
            summary = f"{len(exercise.mistakes)} mistakes"
            yield Report(name, summary, list(_question_faults(exercise, names[name])))


def worked_solutions(cells: Sequence[SourceCell]) -> dict[str, Any]:
    """The solution notebook's answers, imports and functions. No figure or lab is run."""
    names: dict[str, Any] = {"__name__": "__main__"}
    for cell in cells:
        if cell.kind == "code":
            tree = ast.parse(cell.solution)
            if not cell.id.startswith("answer-"):
                wanted = ast.Import | ast.ImportFrom | ast.FunctionDef
                tree.body = [statement for statement in tree.body if isinstance(statement, wanted)]
            # As in a notebook, the source can be looked up from the functions that it defines.
            filename = f"<{cell.id} {hash(cell.solution)}>"
            linecache.cache[filename] = (0, None, cell.solution.splitlines(True), filename)
            exec(compile(tree, filename, "exec"), names)
    return names


def define(name: str, source: str, names: dict[str, Any]) -> Any:
    """What `source` binds to `name`, when run after the worked solutions."""
    scope = dict(names)
    exec(compile(source, "<answer>", "exec"), scope)
    return scope[name]


def _mark(exam: Exam, answer: Any, seconds: float | None = None) -> Result:
    try:
        tried = within(seconds or 4 * exam.exercise.seconds, lambda: attempt(answer, exam.request))
    except TimeUp:
        tried = Attempt("timeout")
    if (result := judge(exam.exercise, tried, exam)).status == "error":
        raise CourseError(result.fault)
    return result


def _question_faults(question: Number | Choice, worked: Any) -> Iterator[str]:
    if not judge(question, attempt(worked, None)):
        yield "the worked answer fails"
    for mistake in question.mistakes:
        result = judge(question, attempt(mistake.answer, None))
        if result.mistake != mistake.name:
            yield f"mistake {mistake.name} is judged as {result.mistake or result.status}"


def _audit_code(
    exercise: Code, cell: SourceCell, names: dict[str, Any], solution_seeds: int, mistake_seeds: int
) -> Report:
    name, worked = exercise.name, names[exercise.name]
    faults: dict[str, str] = {}  # one line for each subject, however many seeds show it
    for seed in range(solution_seeds):
        exam = Exam(exercise, seed)
        if not (result := _mark(exam, worked)):
            faults.setdefault("the worked solution", f"fails on seed {seed}: {result.message}")
        for mistake in exercise.mistakes if seed < mistake_seeds else ():
            result = _mark(exam, mistake.answer)
            if result.mistake != mistake.name:
                verdict = result.mistake or f"{result.status} ({result.message})"
                faults.setdefault(f"mistake {mistake.name}", f"gets {verdict} on seed {seed}")

    exam = Exam(exercise)
    if _mark(exam, define(name, cell.blank, names)).status != "todo":
        faults["the blank"] = "is not `todo`"
    for description, cheat in cheats(exam, worked):
        if _mark(exam, cheat):
            faults[description] = "passes"

    started = time.perf_counter()
    _mark(exam, worked)
    patience = 0.5 + 20 * (time.perf_counter() - started)
    all_mutants = list(mutants(cell.solution))
    survivors = [d for d, code in all_mutants if _mark(exam, define(name, code, names), patience)]
    for description in survivors:
        if description not in exercise.equivalent:
            faults[f'mutant "{description}"'] = "passes"
    for description in exercise.equivalent.keys() - set(survivors):
        faults[f'"{description}"'] = "is listed as equivalent, but no such mutant passes"

    summary = (
        f"solution on {solution_seeds} seeds, {len(exercise.mistakes)} mistakes on {mistake_seeds},"
        f" {len(all_mutants) - len(survivors)} of {len(all_mutants)} mutants fail"
    )
    if absent := gaps(exercise):  # advice, since only the author knows what the prompt promises
        summary += f"; gaps in the cases: {', '.join(absent)}"
    return Report(name, summary, [f"{subject} {fault}" for subject, fault in faults.items()])
