"""What each student handed in, and which of their notebooks counts for a chapter."""

import hashlib
import pickle
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeAlias

from lib267.classroom import limits, naming
from lib267.classroom.naming import Origin, Owner, Parts
from lib267.classroom.unpacking import ZIP_ERRORS, Entry, walk
from lib267.exercises import Chapter, Course
from lib267.grading import reading

Status: TypeAlias = Literal["graded", "missing", "unreadable", "ambiguous"]
#: What students hand in by mistake. Loose files of other kinds are taken to be the instructor's.
WRONG_FORMATS = (".html", ".htm", ".pdf", ".py", ".docx", ".rar", ".7z", ".gz", ".tar")
UNKNOWN = Origin(Owner(""), "")


class Spool:
    """Keeps each notebook's cells on disk, so that memory does not grow with the class."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, value: object) -> str:
        digest = hashlib.sha256(ascii(value).encode()).hexdigest()
        (self.folder / digest).write_bytes(pickle.dumps(value))
        return digest

    def get(self, digest: str) -> object:
        return pickle.loads((self.folder / digest).read_bytes())


@dataclass(frozen=True, slots=True)
class File:
    parts: Parts
    kind: Literal["notebook", "unreadable", "script", "other", "folder"]
    chapter: Chapter | None = None
    digest: str = ""
    untouched: bool = False
    problem: str = ""
    origin: Origin = UNKNOWN

    @property
    def path(self) -> str:
        return "/".join(self.parts)


@dataclass
class Choice:
    """The notebooks that could count for a chapter: one, unless nothing tells which is latest."""

    status: Status
    notebooks: list[File] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Submission:
    owner: Owner
    files: list[File]

    def helpers(self, notebook: File) -> dict[str, str]:
        """The digests of the Python files beside a notebook, by name."""
        beside = [f for f in self.files if f.digest and f.parts[:-1] == notebook.parts[:-1]]
        return {
            file.origin.filename: file.digest
            for file in sorted(beside, key=lambda file: file.origin.order)
            if file.kind == "script" and file.origin.filename.removesuffix(".py").isidentifier()
        }

    def choose(self, chapter: Chapter) -> Choice:
        unreadable = [
            f for f in self.files if f.kind == "unreadable" and f.chapter in (chapter, None)
        ]
        notebooks = [f for f in self.files if f.kind == "notebook" and f.chapter == chapter]
        notes = [f"{file.path}: {file.problem}" for file in unreadable]
        worked = [file for file in notebooks if not file.untouched]
        if not worked and unreadable:
            return Choice("unreadable", notes=notes)
        if not notebooks:
            return self._nothing_for(chapter)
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

    def _nothing_for(self, chapter: Chapter) -> Choice:
        others = sorted({f.chapter.stem for f in self.files if f.chapter})
        strange = [f for f in self.files if f.kind != "folder" and f.origin.filename]
        if strange and not others:
            notes = [f"{f.path}: {f.problem or 'The file is not a notebook.'}" for f in strange[:3]]
            return Choice("unreadable", notes=notes)
        handed_in = f" (handed in: {', '.join(others)})" if others else ""
        return Choice("missing", notes=[f"No notebook for {chapter.stem}{handed_in}."])


def _examine(entry: Entry, course: Course, spool: Spool) -> File:
    parts, name = entry.parts, entry.parts[-1]
    if not entry.open:
        return File(parts, "unreadable" if entry.refusal else "folder", problem=entry.refusal)
    claimed = reading.is_notebook_name(name)
    try:
        if not claimed and entry.size > reading.MAX_BYTES:
            return File(parts, "other")
        reading.refuse_size(entry.size)
        try:
            with entry.open() as file:
                data = file.read(entry.size + 1 if claimed else 2000)
                if name.endswith(".py") and entry.size <= limits.HELPER_BYTES:
                    return File(parts, "script", digest=spool.put(data + file.read()))
                if not claimed and b"cell" in data.replace(b"\0", b"") and b"{" in data[:16]:
                    data += file.read(entry.size)  # a notebook under another name
        except ZIP_ERRORS as error:
            raise reading.Unreadable(f"The file cannot be opened: {error}.") from None
        cells = reading.parse(data)
    except reading.Unreadable as error:
        if not claimed:
            return File(parts, "other", problem=str(error))
        chapter = reading.identify_remains(error.text, course) or reading.named_like(name, course)
        return File(parts, "unreadable", chapter, problem=str(error))
    chapter = reading.identify(cells, course)
    if chapter is None and not reading.course_named(cells):
        chapter = reading.named_like(name, course)
    if chapter is None:
        return File(parts, "other", problem="The notebook is not a chapter of this course.")
    return File(parts, "notebook", chapter, spool.put(cells), reading.is_untouched(cells, chapter))


def _unwrapped(files: list[File], is_zip: bool) -> list[File]:
    """Drop the one folder, or the one zip, that holds a whole class."""
    while len(tops := {file.parts[0] for file in files}) == 1:
        inside = [replace(file, parts=file.parts[1:]) for file in files if file.parts[1:]]
        holders = {
            (f.chapter, f.parts[0]) for f in inside if f.chapter and f.parts[0] != "solutions"
        }
        is_zip |= tops.pop().lower().endswith(".zip")
        if not is_zip or len(holders) == len({chapter for chapter, _ in holders}):
            break
        files = inside
    return files


def _without_solutions(files: list[File]) -> list[File]:
    """A copy of the course's repository has `solutions` beside `notebooks`."""
    paths = {file.parts[:end] for file in files for end in range(2, len(file.parts))}
    theirs = {(*path[:-1], "solutions") for path in paths if path[-1] == "notebooks"}
    return [file for file in files if file.parts[:-1] not in theirs]


def collect(
    source: Path, course: Course, spool: Spool, skip: set[Path]
) -> tuple[list[Submission], list[str]]:
    """Every student's submission, and the paths of files that are nobody's work."""
    files = [_examine(entry, course, spool) for entry in walk(source, skip) if entry.parts]
    files = _without_solutions(_unwrapped(files, source.is_file()))
    origins = naming.origins(
        [file.parts for file in files],
        {file.parts for file in files if file.kind != "folder"},
        [chapter.stem for chapter in course.chapters],
    )
    downloads = {
        f.parts[0] for f, origin in zip(files, origins, strict=True) if origin.owner.system
    }
    by_owner: dict[Owner, list[File]] = defaultdict(list)
    ignored = []
    for file, origin in zip(files, origins, strict=True):
        is_work = file.kind in ("notebook", "unreadable") or reading.is_notebook_name(file.path)
        if not origin.owner.system and file.parts[0] in downloads and not is_work:
            continue  # the folder that the LMS's files came in
        if origin.loose and not is_work and not file.path.lower().endswith(WRONG_FORMATS):
            ignored.append(file.path)
        else:
            by_owner[origin.owner].append(replace(file, origin=origin))
    return [Submission(owner, own) for owner, own in by_owner.items()], ignored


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
