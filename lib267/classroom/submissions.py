"""What each student handed in, and which of their notebooks counts for a chapter."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, TypeAlias

from lib267.classroom import company, naming
from lib267.classroom.files import WRONG_FORMATS, File, Spool, examine
from lib267.classroom.naming import Owner, Parts
from lib267.classroom.unpacking import Download
from lib267.exercises import Chapter, Course
from lib267.grading import reading
from lib267.grading.belongings import Belongings, Tree, gather

Status: TypeAlias = Literal["graded", "missing", "unreadable", "ambiguous", "not graded"]


@dataclass
class Choice:
    """The notebooks that could count for a chapter: one, unless nothing tells which is latest."""

    status: Status
    notebooks: list[File] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Attempt:
    #: Several if nothing orders them. None if the attempt cannot be read.
    notebooks: list[File]
    #: With no zone, by the LMS's own clock.
    time: datetime | None
    #: Its place among the downloads, from 0.
    download: int
    #: The LMS itself calls it late.
    late: bool = False


@dataclass
class Submission:
    owner: Owner
    files: list[File]
    #: Loose files of the class's folder that its notebook uses.
    borrowed: list[File] = field(default_factory=list)

    def belongings(self, notebook: File, spool: Spool) -> Belongings:
        def place(file: File) -> Parts:
            return (*file.parts[:-1], file.origin.filename)  # less what the LMS added

        own = sorted([*self.files, *self.borrowed], key=lambda file: file.origin.order)
        files = {place(f): f for f in own if f.origin.filename and f.kind in ("notebook", "other")}
        folders: dict[Parts, dict[str, int | None]] = defaultdict(dict)
        for parts in [*files, *(place(file) for file in own if file.kind == "folder")]:
            for depth, name in enumerate(parts):
                # An archive with no notebook in it is laid as it is.
                found = files.get(parts[: depth + 1])
                folders[parts[:depth]][name] = found.size if found else None
        tree = Tree(folders.__getitem__, lambda parts: spool.content(files[parts]))
        return gather(tree, place(notebook), spool.get(notebook.digest))

    def attempts(self, chapter: Chapter) -> list[Attempt]:
        """Every attempt at the chapter, oldest first."""
        notebooks = self.choose(chapter).notebooks
        origins = [file.origin for file in notebooks[:1]]
        return [Attempt(notebooks, o.time, o.download, o.late) for o in origins]

    def choose(self, chapter: Chapter) -> Choice:
        unreadable = [
            f for f in self.files if f.kind == "unreadable" and f.chapter in (chapter, None)
        ]
        notebooks = [f for f in self.files if f.kind == "notebook" and f.chapter == chapter]
        notes = [f"{file.path}: {file.problem}" for file in unreadable]
        worked = [file for file in notebooks if not file.untouched]
        if not worked and (solutions := [f.path for f in self.files if f.kind == "solution"]):
            notes.append(f"The course's own solutions do not count: {solutions[0]}.")
        if not worked and unreadable:
            return Choice("unreadable", notes=notes)
        if not notebooks:
            return self._nothing_for(chapter, notes)
        attempts = worked or notebooks
        if all(file.origin.order for file in attempts):
            latest = max(file.origin.order for file in attempts)
            if any(file.origin.order > latest for file in unreadable):
                return Choice("unreadable", notes=[*notes, "An earlier attempt is readable."])
            earlier = sum(file.origin.order < latest for file in attempts)
            attempts = [file for file in attempts if file.origin.order == latest]
            if earlier:
                notes.append(f"Graded the latest of {earlier + 1} attempts: {attempts[0].path}.")
        return Choice("graded", list({file.digest: file for file in attempts}.values()), notes)

    def _nothing_for(self, chapter: Chapter, notes: list[str]) -> Choice:
        others = sorted({f.chapter.stem for f in self.files if f.chapter})
        strange = [f for f in self.files if f.kind in ("other", "unreadable") and f.origin.filename]
        if strange and not others and not notes:
            notes = [f"{f.path}: {f.problem or 'The file is not a notebook.'}" for f in strange[:3]]
            return Choice("unreadable", notes=notes)
        handed_in = f" (handed in: {', '.join(others)})" if others else ""
        return Choice("missing", notes=[f"No notebook for {chapter.stem}{handed_in}.", *notes])


def _unwrapped(files: list[File], is_zip: bool) -> list[File]:
    """Drop the one folder, or the one zip, that holds a whole class."""
    while len(tops := {file.parts[0] for file in files}) == 1:
        inside = [replace(file, parts=file.parts[1:]) for file in files if file.parts[1:]]
        holders = {(f.chapter, f.parts[0]) for f in inside if f.chapter}
        is_zip |= tops.pop().lower().endswith(".zip")
        if not is_zip or len(holders) == len({chapter for chapter, _ in holders}):
            break
        files = inside
    return files


def collect(download: Download, course: Course, spool: Spool) -> tuple[list[Submission], list[str]]:
    """Every student's submission, and the paths of files that are nobody's work."""
    files = [examine(entry, course, spool) for entry in download.entries() if entry.parts]
    files = _unwrapped(company.without_the_course(files), download.is_archive)
    origins = naming.origins(
        [file.parts for file in files],
        {file.parts for file in files if file.kind != "folder"},
        [chapter.stem for chapter in course.chapters],
    )
    files = [replace(file, origin=origin) for file, origin in zip(files, origins, strict=True)]
    downloads = {file.parts[0] for file in files if file.origin.owner.system}
    helpers = company.loose_helpers(files, spool.code)
    borrowed = {file for used in helpers.values() for file in used}
    by_owner: dict[Owner, list[File]] = defaultdict(list)
    ignored = []
    for file in files:
        is_work = file.kind in ("notebook", "unreadable") or reading.is_notebook_name(file.path)
        if file in borrowed:
            continue
        if not file.origin.owner.system and file.parts[0] in downloads and not is_work:
            continue  # the folder that the LMS's files came in
        if file.origin.loose and not is_work and not _is_misformed_work(file, course, spool):
            ignored.append(file.path)
        else:
            by_owner[file.origin.owner].append(file)
    return [
        Submission(
            owner,
            company.without_helper_notebooks(own, spool.code),
            [helper for file in own for helper in helpers.get(file, ())],
        )
        for owner, own in by_owner.items()
    ], ignored


def _is_misformed_work(file: File, course: Course, spool: Spool) -> bool:
    as_script = [reading.Cell("code", spool.code(file))]
    return file.path.lower().endswith(WRONG_FORMATS) or bool(reading.identify(as_script, course))


def assigned_chapters(submissions: Sequence[Submission]) -> tuple[list[Chapter], list[Chapter]]:
    """The chapters that the class worked on, and those that only a few handed in."""
    for blanks_count in (False, True):
        counts = Counter(
            chapter
            for submission in submissions
            for chapter in {f.chapter for f in submission.files if blanks_count or not f.untouched}
            if chapter
        )
        if counts:
            break
    # One stray notebook must not raise everybody's total.
    seen = sorted(counts, key=lambda chapter: chapter.number)
    common = [chapter for chapter in seen if 2 * counts[chapter] >= max(counts.values())]
    return common, [chapter for chapter in seen if chapter not in common]
