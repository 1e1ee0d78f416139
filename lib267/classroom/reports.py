"""The files that a run writes: grades.csv, a page for each student, and one for the class."""

import csv
import hashlib
import io
import re
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lib267.classroom.adjustments import Adjustment
from lib267.classroom.marks import Mark
from lib267.classroom.store import Store
from lib267.exercises.declare import Exercise
from lib267.files import write_atomically
from lib267.markup import render

BINS = 10
SHOWN = 15


def _as_text(text: str) -> str:
    """Keep a spreadsheet from running a name or a message as a formula."""
    text = re.sub(r"[\x00-\x1f]", " ", text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):g}"


class Reports:
    def __init__(
        self,
        out: Path,
        store: Store,
        title: str,
        assigned: Mapping[str, Exercise],
        detail: str = "everything",
    ):
        self.detail = detail
        self.out, self.store, self.title, self.assigned = out, store, title, assigned
        self.max_score = sum(exercise.points for exercise in assigned.values())
        self.statuses = {name: Counter[str]() for name in assigned}
        self.mistakes = Counter[tuple[str, str]]()
        #: The digest of each file of this run, by its path.
        self._written: dict[str, str] = {}
        self.kept: list[Path] = []

    def write(self, name: str, content: bytes) -> None:
        path = self.out / name
        self._written[name] = hashlib.sha256(content).hexdigest()[:16]
        if path.exists() and path.read_bytes() == content:
            return
        self._keep_if_edited(name)
        write_atomically(path, content)

    def _keep_if_edited(self, name: str) -> None:
        """An instructor may well have typed into grades.csv."""
        path = self.out / name
        if path.exists():
            digest = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
            if digest != self.store.state["written"].get(name):
                self.kept.append(path.replace(path.with_stem(f"{path.stem}.edited-{digest[:6]}")))

    def student_page(
        self,
        mark: Mark,
        results: Mapping[str, Any],
        remarks: Sequence[str],
        adjustments: Sequence[Adjustment],
    ) -> None:
        for name, result in results.items():
            self.statuses[name][result["status"]] += 1
            if result["mistake"]:
                self.mistakes[name, result["mistake"]] += 1
        # Only a plain lower-case name is a file name, and its own, on every system.
        stem = re.sub(r"[^\w-]+", "_", mark.student)[:50]
        if not re.fullmatch(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9_-]{1,50}", mark.student):
            stem += f".{hashlib.sha256(mark.student.encode()).hexdigest()[:8]}"
        mark.page = f"feedback/{stem}.html"
        page = render(
            "feedback.html",
            report=self,
            mark=mark,
            results=results,
            remarks=remarks,
            adjustments=adjustments,
        )
        self.write(mark.page, page.encode(errors="replace"))

    def finish(self, marks: Sequence[Mark], notices: Sequence[str]) -> None:
        self.write("grades.csv", self._grades(marks))
        self.write("class.html", self._class_page(marks, notices).encode(errors="replace"))
        for name in self.store.state["written"].keys() - self._written.keys():
            self._keep_if_edited(name)
            (self.out / name).unlink(missing_ok=True)
        self.store.state["written"] = self._written
        self.store.save()

    def _grades(self, marks: Sequence[Mark]) -> bytes:
        file = io.StringIO()
        writer = csv.writer(file)
        writer.writerow(
            ["student", "status", "score", "max_score", "late", "id", "notes", *self.assigned]
        )
        for mark in marks:
            row = [_as_text(mark.student), mark.status, _number(mark.score), self.max_score]
            row += ["yes" if mark.late else "", _as_text(mark.id), _as_text(" ".join(mark.notes))]
            writer.writerow(row + [_number(mark.points.get(name)) for name in self.assigned])
        return file.getvalue().encode(errors="replace")

    def _class_page(self, marks: Sequence[Mark], notices: Sequence[str]) -> str:
        scores = [mark.score or 0 for mark in marks if mark.status == "graded"]
        bins = Counter(min(int(BINS * score / self.max_score), BINS - 1) for score in scores)
        tried = [
            (name, count)
            for name, count in self.statuses.items()
            if count.total() > count["passed"]
        ]
        hardest = sorted(
            tried, key=lambda item: (item[1]["passed"] / item[1].total(), -item[1]["failed"])
        )
        mistakes = [
            (name, count, next(m for m in self.assigned[name].mistakes if m.name == mistake))
            for (name, mistake), count in self.mistakes.most_common(SHOWN)
        ]
        return render(
            "class.html",
            report=self,
            marks=marks,
            notices=notices,
            counts=Counter(mark.status for mark in marks),
            median=statistics.median(scores) if scores else None,
            bins=[bins[i] for i in range(BINS)],
            hardest=hardest[:SHOWN],
            mistakes=mistakes,
        )
