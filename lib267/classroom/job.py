"""Grading one notebook, as a job that any process or machine can be given."""

import functools
import hashlib
import importlib.metadata
import re
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lib267.classroom.sandbox import Sandbox
from lib267.errors import UserError
from lib267.exercises import Chapter, Course
from lib267.exercises.course import BUILT_IN, CHAPTER_PACKAGE
from lib267.exercises.inspection import binds
from lib267.grading import reading, run

MAX_SHOWN = 20_000
IMPORT = re.compile(r"^(?:from ([\w.]+) import ([\w, ]+)|import ([\w.]+))", re.M)
WORTH_WARMING = ("numpy", "scipy", "sklearn", "matplotlib", "ipywidgets", "lib267")

_this_thread = threading.local()


@dataclass(frozen=True)
class Setup:
    """What all the jobs of one run share."""

    course: str
    #: Each chapter's `fingerprint`, by notebook name.
    checks: Mapping[str, str]
    salt: int
    time_factor: float
    isolated: bool
    #: The instructor's paths, to be covered if they lie among Python's own.
    hidden: Sequence[str] = ()
    #: A course's own files, for machines that share no disk with the instructor's.
    course_files: Mapping[str, bytes] = field(default_factory=dict)
    other_user: bool = False


def files_of(folder: Path) -> dict[str, bytes]:
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and not re.search(r"(^|/)(\.|__pycache__)", name)
    }


@functools.cache
def fingerprint(course: Course, chapter: Chapter) -> str:
    """Changes with anything that this chapter's verdicts depend on."""
    digest = hashlib.sha256()
    folders = {Path(__file__).parents[1], course.folder}
    files = sorted(item for folder in folders for item in files_of(folder).items())
    own = b"".join(files_of(chapter.folder).values())
    for name, content in files:
        other = CHAPTER_PACKAGE.match(name.removeprefix("course/"))
        # Another chapter matters only if this one imports from it.
        if not other or other[0] == chapter.folder.name or other[0].encode() in own:
            digest.update(hashlib.sha256(name.encode() + content).digest())
    return digest.hexdigest()


def versions() -> list[str]:
    return [sys.version, *map(importlib.metadata.version, ("numpy", "scipy"))]


@functools.lru_cache(maxsize=1)
def _unpacked(name: str, files: tuple[tuple[str, bytes], ...]) -> tuple[Course, Any]:
    folder = tempfile.TemporaryDirectory(prefix="lib267-")
    for relative, content in files:
        path = Path(folder.name, name, relative)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    for module in [m for m in sys.modules if m.partition(".")[0] == name]:
        del sys.modules[module]  # an earlier version, on a worker that outlives the run
    for cached in (run.requests, reading.blank_cells, fingerprint):
        cached.cache_clear()
    return Course.load(str(Path(folder.name, name))), folder


def _course(setup: Setup) -> Course:
    if setup.course_files:
        return _unpacked(Path(setup.course).name, tuple(setup.course_files.items()))[0]
    return Course.load(setup.course)


def _modules_used(course: Course, chapters: Sequence[Chapter]) -> list[str]:
    modules = ["scipy.linalg", "scipy.special", "scipy.stats"]
    for chapter in chapters:
        code = "\n".join(reading.code_of(reading.blank_cells(chapter)))
        for parent, names, module in IMPORT.findall(code):
            modules += [module or parent, *(f"{parent}.{n.strip()}" for n in names.split(","))]
        if course.package == BUILT_IN:  # public, and `yours` falls back on it
            modules += [
                f"{chapter.package}.{path.stem}" for path in chapter.folder.glob("[!_]*.py")
            ]
    return [m for m in modules if m.startswith(WORTH_WARMING) and not m.endswith(".explorers")]


def _sandbox(setup: Setup, course: Course) -> Sandbox:
    if getattr(_this_thread, "setup", None) != setup:
        modules = _modules_used(course, [course.chapter(stem) for stem in setup.checks])
        _this_thread.sandbox = Sandbox(setup.hidden, modules, setup.other_user)
        _this_thread.setup = setup
    sandbox: Sandbox = _this_thread.sandbox
    return sandbox


def grade_notebook(
    setup: Setup, stem: str, cells: Sequence[reading.Cell], helpers: Mapping[str, bytes]
) -> dict[str, Any]:
    """The verdicts, as JSON-ready data."""
    course = _course(setup)
    chapter = course.chapter(stem)
    if fingerprint(course, chapter) != setup.checks[stem]:
        raise UserError("A worker has another version of lib267 or the course. Install the same.")
    if setup.isolated:
        sandbox = _sandbox(setup, course)
        grade = run.grade(
            cells, chapter, lambda: sandbox.launch(helpers), setup.salt, setup.time_factor
        )
    else:
        from lib267.grading.kernel import Kernel

        with tempfile.TemporaryDirectory(prefix="lib267-", ignore_cleanup_errors=True) as folder:
            for name, content in helpers.items():
                Path(folder, name).write_bytes(content)
            grade = run.grade(
                cells, chapter, lambda: Kernel(Path(folder)), setup.salt, setup.time_factor
            )

    code = reading.code_of(cells)
    exercises = {
        result.name: {
            "status": result.status,
            "score": result.score,
            "mistake": result.mistake,
            "message": result.message[:MAX_SHOWN],
            "example": result.example,
            "code": "\n\n".join(s for s in code if result.name in s and binds(s, result.name))[
                :MAX_SHOWN
            ],
        }
        for result in grade.results
    }
    return {"exercises": exercises, "remarks": grade.remarks[:20]}
