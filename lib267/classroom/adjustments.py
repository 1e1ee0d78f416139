"""The instructor's own corrections, applied on top of every run."""

import difflib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lib267.classroom.marks import Mark
from lib267.classroom.tables import heading, read_table

NEEDED = {"student", "exercise", "points"}


@dataclass(frozen=True)
class Adjustment:
    """With an exercise, `points` replaces its points. Without one, it is added to the total."""

    exercise: str
    points: float | None
    comment: str
    #: The answer has changed since this was given, so it no longer counts.
    stale: bool = False


def read_adjustments(
    path: Path, marks: Sequence[Mark], points_of: Mapping[str, int]
) -> dict[Mark, list[Adjustment]]:
    table = read_table(path, lambda found: found >= NEEDED, "student, exercise, points, comment")
    columns = [table.column(name) for name in ("student", "exercise", "points")]
    comment = table.column("comment", "comments")
    exact = {mark.student: mark for mark in marks}
    aliases: dict[str, set[Mark]] = defaultdict(set)
    for mark in marks:
        names = [mark.student, mark.id, *(n for p in mark.people for n in (p.name, *p.ids))]
        for alias in filter(None, names):
            aliases[heading(alias)].add(mark)
    exercises = {heading(name): name for name in points_of}

    adjustments: dict[Mark, list[Adjustment]] = defaultdict(list)
    for row in table.rows:
        student, typed, points = (row[column] for column in columns)
        found = {exact[student]} if student in exact else aliases[heading(student)]
        if len(found) != 1:
            close = [m.student for m in found] or difflib.get_close_matches(student, exact, 3)
            advice = f" Did you mean {' or '.join(sorted(close))}?" if close else ""
            raise table.error(row, f"{student!r} is not exactly one student.{advice}")
        if typed and heading(typed) not in exercises:
            raise table.error(row, f"there is no exercise called {typed!r}.")
        exercise = exercises.get(heading(typed), "")
        value = table.number(row, columns[2]) if points else None
        own = adjustments[next(iter(found))]
        if exercise and value is not None:
            if points.startswith("+") or not 0 <= value <= points_of[exercise]:
                raise table.error(
                    row,
                    f"give the new points for {exercise}, from 0 to {points_of[exercise]}. "
                    "To add or take off points, leave the exercise empty.",
                )
            if any(a.exercise == exercise and a.points not in (None, value) for a in own):
                raise table.error(row, f"{student} has other points for {exercise} above.")
        own.append(Adjustment(exercise, value, row[comment]))
    return adjustments


def apply(mark: Mark, adjustments: Sequence[Adjustment], assigned: Mapping[str, object]) -> None:
    """Set the mark's points and score. Work that was not graded has no score until it is given one."""
    extra = 0.0
    for adjustment in adjustments:
        if adjustment.points is not None and adjustment.exercise in assigned:
            mark.points[adjustment.exercise] = adjustment.points
        elif adjustment.points is not None and not adjustment.exercise:
            extra += adjustment.points
    complete = len(mark.points) == len(assigned)
    if mark.status == "not graded":
        mark.status = "graded" if complete else mark.status
    if (
        mark.status in ("graded", "missing")
        or complete
        or (extra > 0 and mark.status != "not graded")
    ):
        mark.score = max(sum(mark.points.values()) + extra, 0)
