"""A learner's folder: the notebooks, and what `pytest --nbval` needs to grade them."""

from pathlib import Path

from lib267.exercises import Course
from lib267.exercises.inspection import binds
from lib267.files import write_atomically
from lib267.grading import reading

PYTEST_INI = """[pytest]
# Without lib267's plugin, plain nbval would pass wrong work.
required_plugins = lib267 nbval
"""


def prepare(folder: Path, course: Course) -> list[Path]:
    """Add what is missing, overwrite nothing, and return each chapter's notebook."""
    notebooks = folder / "notebooks"
    existing = {}
    for path in sorted(notebooks.glob("*.ipynb"), reverse=True):
        try:
            existing[reading.identify(reading.read(path), course)] = path
        except reading.Unreadable:
            continue
    paths = []
    for chapter in course.chapters:
        path = notebooks / f"{chapter.stem}.ipynb"
        if not path.exists() and chapter in existing:
            path = existing[chapter]  # the learner renamed it
        elif not path.exists():
            write_atomically(path, chapter.blank.read_bytes())
        paths.append(path)
    if not any((folder / name).exists() for name in ("pytest.ini", "pyproject.toml")):
        write_atomically(folder / "pytest.ini", PYTEST_INI.encode())
    return paths


def first_unfinished(paths: list[Path], course: Course) -> Path:
    """The first notebook that still has an answer cell as it was handed out."""
    for path, chapter in zip(paths, course.chapters, strict=True):
        stubs = {
            source
            for source in reading.code_of(reading.read(chapter.blank))
            if any(binds(source, name) for name in chapter.exercises)
        }
        try:
            if stubs.intersection(reading.code_of(reading.read(path))):
                return path
        except reading.Unreadable:
            continue
    return paths[-1]
