"""The files that a run writes: grades.csv, the class's page, and each student's feedback."""

import csv
import hashlib
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from lib267.classroom.adjustments import Adjustment
from lib267.classroom.class_page import ClassPage
from lib267.classroom.feedback import Feedback
from lib267.classroom.marks import Mark
from lib267.classroom.outcomes import Verdict, figure, outcomes
from lib267.classroom.outputs import Outputs, StableZip
from lib267.classroom.returning import feedback_name
from lib267.classroom.store import Store
from lib267.exercises.declare import Exercise

COLUMNS = ("student", "status", "score", "max_score", "late", "id", "notes")
POLICY_COLUMNS = ("raw_score", "time", "penalty")
ZIP = "feedback.zip"


def _as_text(text: str) -> str:
    """Keep a spreadsheet from running a name or a message as a formula."""
    text = re.sub(r"[\x00-\x1f]", " ", text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _page_name(student: str) -> str:
    """Only a plain lower-case name is a file name, and its own, on every system."""
    stem = re.sub(r"[^\w-]+", "_", student)[:50]
    if not re.fullmatch(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9_-]{1,50}", student):
        stem += f".{hashlib.sha256(student.encode()).hexdigest()[:8]}"
    return f"feedback/{stem}.html"


class Reports:
    """Give it each student, and then finish it. No student's feedback stays in memory."""

    def __init__(
        self,
        out: Path,
        store: Store,
        title: str,
        assigned: Mapping[str, Exercise],
        detail: str = "everything",
    ) -> None:
        self._title, self._assigned, self._detail = title, assigned, detail
        self._outputs, self._class = Outputs(out, store), ClassPage(title, assigned)
        self.max_score, self.write = self._class.max_score, self._outputs.write
        self.kept = self._outputs.kept
        #: For the instructor, once it is finished.
        self.notices: list[str] = []
        self._draft = out / ".lib267" / f"{ZIP}.partial"
        self._zip: StableZip | None = None
        self._not_in_zip: list[Mark] = []

    def student_page(
        self,
        mark: Mark,
        results: Mapping[str, Verdict],
        remarks: Sequence[str],
        adjustments: Sequence[Adjustment],
    ) -> None:
        """The mark must be final by now."""
        found = outcomes(mark, results, self._assigned)
        self._class.add(
            mark, found, any(a.points and not a.exercise and not a.stale for a in adjustments)
        )
        feedback = Feedback(self._title, mark, found, remarks, adjustments, self._detail)
        mark.page, page = _page_name(mark.student), feedback.page()
        self.write(mark.page, page)
        if not (named := feedback_name(mark)):
            self._not_in_zip.append(mark)
            return
        self._zip = self._zip or StableZip(self._draft)
        if named[0] not in self._zip.names:  # a group may have one place for all its members
            self._zip.add(named[0], feedback.notebook() if named[1] == "ipynb" else page)

    def finish(self, marks: Sequence[Mark], notices: Sequence[str]) -> None:
        self._finish_zip()
        self.write("grades.csv", self._grades(marks))
        self.write("class.html", self._class.render(marks, [*notices, *self.notices]))
        self._outputs.finish()

    def _finish_zip(self) -> None:
        """With no LMS to name the files, it holds the pages under their own names."""
        if not self._zip:
            self._zip = StableZip(self._draft)
            for mark in self._not_in_zip:
                page = self._draft.parents[1] / mark.page
                self._zip.add(page.name, page.read_bytes())
        elif left := [mark.student for mark in self._not_in_zip]:
            names = ", ".join(left[:10]) + f" and {len(left) - 10} more" * bool(left[10:])
            self.notices.append(
                f"Not in {ZIP}, as the LMS has no place for their feedback: {names}."
                " Send them their pages from the feedback folder."
            )
        self._zip.close()
        self._outputs.move_in(ZIP, self._draft)

    def _grades(self, marks: Sequence[Mark]) -> bytes:
        file, fixed = io.StringIO(), (*COLUMNS, *POLICY_COLUMNS)
        writer = csv.writer(file)
        writer.writerow([*fixed, *(f"{n} (exercise)" if n in fixed else n for n in self._assigned)])
        for mark in marks:
            row = [_as_text(mark.student), mark.status, figure(mark.score), self.max_score]
            row += ["yes" if mark.late else "", _as_text(mark.id), _as_text(" ".join(mark.notes))]
            row += [figure(mark.score if mark.raw is None else mark.raw)]
            row += [mark.time.isoformat(" ", "seconds") if mark.time else ""]
            row += ["" if mark.score is None else figure(mark.penalty)]
            writer.writerow(row + [figure(mark.points.get(name)) for name in self._assigned])
        return file.getvalue().encode(errors="replace")
