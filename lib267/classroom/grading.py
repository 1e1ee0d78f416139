"""`lib267 grade`: from what an instructor has to everything that they need."""

import hashlib
import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rich.progress import MofNCompleteColumn, Progress

from lib267.classroom import adjustments as adjusting
from lib267.classroom import job
from lib267.classroom.assignment import Assignment, Selection, known_versions, most_common_version
from lib267.classroom.files import File, Spool
from lib267.classroom.gradebook import Gradebook
from lib267.classroom.marks import Mark, enrol
from lib267.classroom.reports import Reports
from lib267.classroom.roster import read_roster
from lib267.classroom.store import Store
from lib267.classroom.submissions import Status, Submission, assigned_chapters
from lib267.classroom.unpacking import Download
from lib267.classroom.workers import run_jobs
from lib267.errors import UserError
from lib267.exercises import Chapter, Course
from lib267.exercises.course import BUILT_IN
from lib267.grading import fingerprints

IMPORT_FILE = "import.csv"
WORST_FIRST: tuple[Status, ...] = ("ambiguous", "unreadable", "not graded", "graded", "missing")


@dataclass(frozen=True)
class Options:
    submissions: Path
    out: Path
    course: Course
    selection: Selection = field(default_factory=Selection)
    roster: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    adjustments: Path | None = None
    jobs: int | None = None
    scheduler: str | None = None
    isolated: bool = True
    time_factor: float = 1.0
    #: Isolate by another user's rights, and not by namespaces.
    other_user: bool = False
    #: Whose exercises count. By default, the version that the output folder has settled on.
    version: str | None = None
    #: How much a feedback page tells: "scores", "causes" or "everything".
    feedback: str = "everything"


@dataclass(frozen=True)
class Summary:
    assignment: Assignment
    marks: list[Mark]
    #: How many notebooks had to be run.
    ran: int
    notices: list[str]
    #: Causes that are not the students' own, to be read before any score.
    alerts: list[str]

    def lines(self) -> Iterator[str]:
        counts = Counter(mark.status for mark in self.marks)
        statuses = ", ".join(f"{count} {status}" for status, count in counts.most_common())
        headline = f"{self.assignment.title}: {statuses}. Notebooks run this time: {self.ran}."
        troubled = [mark for mark in self.marks if mark.status in ("unreadable", "ambiguous")]
        lines = [f"{m.student} ({m.status}): {' '.join(m.notes)}" for m in troubled[:20]]
        # A file's name must not steer the terminal.
        for line in [*self.alerts, headline, *lines, *self.notices]:
            yield "".join(c if c.isprintable() else "?" for c in line)


def grade_class(options: Options) -> Summary:
    with tempfile.TemporaryDirectory(prefix="lib267-") as folder:
        return _Class(options, Spool(Path(folder))).grade()


def _note_causes(mark: Mark, results: dict[str, Any]) -> None:
    affected: dict[str, list[str]] = defaultdict(list)
    for name, result in results.items():
        if result["status"] == "error":
            affected[f"Not graded, through a fault of the course or lib267: {result['fault']}"] += [
                name
            ]
        for lack in result["lacks"]:
            affected[f"The grader lacks {lack}."] += [name]
    mark.causes = set(affected)
    mark.notes += [f"{cause} Affected: {', '.join(names)}." for cause, names in affected.items()]


def _alerts(marks: Sequence[Mark]) -> list[str]:
    """Every fault of the course, and what the grader lacked for more than one student."""
    counts = Counter(cause for mark in marks for cause in sorted(mark.causes))
    return [
        f"{count} of {len(marks)} rows: {cause}"
        for cause, count in counts.most_common()
        if count > 1 or cause.startswith("Not graded")
    ][:10]


class _Class:
    def __init__(self, options: Options, spool: Spool) -> None:
        self.options, self.spool = options, spool
        source, self.out = options.submissions.resolve(), options.out.resolve()
        if source == self.out or source.is_relative_to(self.out / "feedback"):
            raise UserError("--out must be a folder apart from the submissions.")
        self.store = Store(self.out)
        tables = [path.resolve() for path in (options.gradebook, options.roster) if path]
        self.rosters = list(map(read_roster, tables))
        self.gradebook = Gradebook(self.rosters[0], options.column) if options.gradebook else None
        adjustments = self._adjustments_file()
        self.own_paths = {self.out, *tables, *filter(None, [adjustments])}
        if self.own_paths & {self.out / IMPORT_FILE, self.out / "grades.csv"}:
            raise UserError(f"{IMPORT_FILE} and grades.csv are outputs. Pass a copy instead.")

        download = Download.at(source, self.own_paths)
        self.marks, self.notices = enrol([download], options.course, spool, self.rosters, {})
        submissions = [mark.submission for mark in self.marks if mark.submission]
        if not submissions:
            raise UserError(f"There are no submissions in {options.submissions}.")
        common, rare = assigned_chapters(submissions)
        chapters = options.selection.resolve(options.course, common).chapters
        version = self._version(submissions, chapters)
        self.assignment = options.selection.resolve(options.course, common, version)
        if rare and not options.selection.is_explicit:
            stems = ", ".join(chapter.stem for chapter in rare)
            self.notices.append(f"Left out, as few handed it in: {stems}. Use --chapter to choose.")
        self.adjustments: dict[Mark, list[adjusting.Adjustment]] = {}
        if adjustments:
            points_of = {exercise.name: exercise.points for _, exercise in options.course}
            self.adjustments = adjusting.read_adjustments(adjustments, self.marks, points_of)
        self.setup = self._setup(source)
        self.packages = fingerprints.packages()
        self._belongings: dict[File, str] = {}

    def _version(self, submissions: Sequence[Submission], chapters: Sequence[Chapter]) -> str:
        course, asked, state = self.options.course, self.options.version, self.store.state
        if asked and asked not in (known := known_versions(course)):
            raise UserError(f"The course has no version {asked}, only {', '.join(sorted(known))}.")
        held = [
            file.version
            for submission in submissions
            for chapter in chapters
            for file in submission.choose(chapter).notebooks[:1]
            if file.version
        ]
        before = state["versions"].get(course.package)
        version = asked or before or most_common_version(held) or course.version
        state["versions"][course.package] = version
        notice = f"Graded out of the exercises of course version {version}"
        if version not in known_versions(course):
            notice = f"The course has no record of version {version}, so all its exercises count"
        if before and before != version:
            notice += f", and no longer {before}"
        elif not (before or asked):
            notice += ", which this folder now keeps. --course-version changes it"
        others = Counter(other for other in held if other != version)
        notice += "".join(f". Notebooks of version {v}: {n}" for v, n in others.most_common(3))
        self.notices.append(f"{notice}.")
        return version

    def _adjustments_file(self) -> Path | None:
        """The one given, else the one given last time, else the one in the output folder."""
        if self.options.adjustments:
            self.store.state["adjustments"] = str(self.options.adjustments.resolve())
        if remembered := self.store.state.get("adjustments"):
            if not Path(remembered).is_file():
                raise UserError(f"{remembered} is missing. Give its place with --adjustments.")
            return Path(remembered)
        default = self.out / "adjustments.csv"
        return default if default.exists() else None

    def _setup(self, source: Path) -> job.Setup:
        options, course = self.options, self.options.course
        private = course.package != BUILT_IN
        hidden = {source, *self.own_paths, *[course.folder.resolve()] * private}
        if not options.other_user:
            hidden |= {
                chapter.folder.resolve() / "worked.json" for chapter in Course.load().chapters
            }
        return job.Setup(
            str(course.folder) if private else BUILT_IN,
            {c.stem: fingerprints.of_chapter(c) for c in self.assignment.chapters},
            options.time_factor,
            options.isolated,
            sorted(map(str, hidden)),
            fingerprints.files_of(course.folder) if private and options.scheduler else {},
            other_user=options.other_user,
        )

    def _key(self, submission: Submission, notebook: File) -> str:
        assert notebook.chapter
        setup = self.setup
        if notebook not in self._belongings:
            self._belongings[notebook] = self.spool.put(submission.belongings(notebook, self.spool))
        parts = [notebook.digest, self._belongings[notebook], setup.checks[notebook.chapter.stem]]
        parts += [repr((setup.time_factor, setup.isolated, self.packages))]
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]

    def grade(self) -> Summary:
        self.store.save()
        wanted = {
            self._key(mark.submission, notebook): notebook
            for mark in self.marks
            if mark.submission
            for chapter in self.assignment.chapters
            for notebook in mark.submission.choose(chapter).notebooks
        }
        todo = [key for key in wanted if not self._is_graded(key)]
        if todo:
            self._run(todo, wanted)
        reports = Reports(self.out, self.store, self.assignment.title, self.assignment.exercises)
        for mark in self.marks:
            self._mark(mark, reports)
        if self.gradebook:
            self._fill(self.gradebook, reports)
        alerts = _alerts(self.marks)
        reports.finish(self.marks, alerts + self.notices)
        kept = [f"An edited file was in the way, and is kept as {path}." for path in reports.kept]
        return Summary(self.assignment, self.marks, len(todo), self.notices + kept, alerts)

    def _is_graded(self, key: str) -> bool:
        """After an error the cause may be gone, though nothing that the key holds has changed."""
        stored = self.store.get(key)
        return bool(stored) and all(v["status"] != "error" for v in stored["exercises"].values())

    def _run(self, todo: Sequence[str], wanted: dict[str, File]) -> None:
        def jobs() -> Iterator[tuple[str, tuple[Any, ...]]]:
            for key in todo:
                notebook = wanted[key]
                assert notebook.chapter
                contents = map(self.spool.get, (notebook.digest, self._belongings[notebook]))
                yield key, (self.setup, notebook.chapter.stem, *contents)

        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        count = min(self.options.jobs or cores or 1, len(todo))
        with Progress(*Progress.get_default_columns(), MofNCompleteColumn()) as progress:
            results = run_jobs(jobs(), count, self.options.scheduler)
            for key, result in progress.track(results, len(todo), description="Grading"):
                self.store.put(key, result)

    def _mark(self, mark: Mark, reports: Reports) -> None:
        results: dict[str, Any] = {}
        remarks: list[str] = []
        statuses = {mark.status}
        for chapter in self.assignment.chapters:
            if not mark.submission:
                break
            choice = mark.submission.choose(chapter)
            names = [name for name in chapter.exercises if name in self.assignment.exercises]
            keys = [self._key(mark.submission, notebook) for notebook in choice.notebooks]
            grades = list(map(self.store.get, keys))
            points = [[grade["exercises"][name]["score"] for name in names] for grade in grades]
            if any(other != points[0] for other in points):
                scored = zip(choice.notebooks, points, strict=True)
                files = ", ".join(f"{file.path} scores {sum(p)}" for file, p in scored)
                choice.status = "ambiguous"
                mark.notes.append(f"Nothing tells which attempt is the latest: {files}.")
            elif grades:
                results |= {name: grades[0]["exercises"][name] for name in names}
                remarks += grades[0]["remarks"]
                mark.keys.append(keys[0])
                mark.notes += [f"{len(grades)} attempts, with equal scores."] * (len(grades) > 1)
            if choice.status in ("graded", "missing"):
                mark.points |= {n: results[n]["score"] if grades else 0 for n in names}
            statuses.add(choice.status)
            mark.told += [note for note in choice.notes if note not in mark.told]
            mark.late |= any(file.origin.late for file in choice.notebooks or mark.submission.files)
        mark.notes += mark.told
        if mark.submission and mark.submission.borrowed:
            tops = sorted({file.parts[0] for file in mark.submission.borrowed})
            mark.notes.append(f"Graded with these loose files, which it uses: {', '.join(tops)}.")
        _note_causes(mark, results)
        if errors := [name for name, result in results.items() if result["status"] == "error"]:
            mark.points = {name: p for name, p in mark.points.items() if name not in errors}
            statuses.add("not graded")
        mark.status = next(status for status in WORST_FIRST if status in statuses)
        if self.gradebook:
            mark.late |= any(
                map(self.gradebook.is_late, self.gradebook.maxima.keys() & mark.people)
            )
        own = self.adjustments.get(mark, [])
        adjusting.apply(mark, own, self.assignment.exercises)
        if mark.submission or own:
            reports.student_page(mark, results, remarks, own)

    def _fill(self, gradebook: Gradebook, reports: Reports) -> None:
        content, notices = gradebook.filled(self.marks, reports.max_score)
        reports.write(IMPORT_FILE, content)
        self.notices += notices
