"""A learner's folder: the notebooks, and what `pytest --nbval` needs to grade them."""

from pathlib import Path

from lib267.exercises import Chapter, Course
from lib267.exercises.inspection import binds
from lib267.files import write_atomically
from lib267.grading import reading

PYTEST_INI = """[pytest]
# Without lib267's plugin, plain nbval would pass wrong work.
required_plugins = lib267 nbval
"""


def home_of(folder: Path) -> Path:
    """The workspace, also when given the `notebooks` folder inside it."""
    folder = folder.resolve()
    return folder.parent if folder.name == "notebooks" and any(folder.glob("*.ipynb")) else folder


def notebooks_in(folder: Path) -> list[Path]:
    paths = sorted((folder / "notebooks").glob("*"))
    return [path for path in paths if reading.is_notebook_name(path.name) and path.is_file()]


def chapter_of(path: Path, course: Course) -> Chapter | None:
    try:
        return reading.identify(reading.read(path), course)
    except reading.Unreadable:
        return None


def prepare(folder: Path, course: Course) -> list[Path]:
    """Add what is missing, overwrite nothing, and return each chapter's notebook."""
    notebooks = folder / "notebooks"
    existing = {chapter_of(path, course): path for path in notebooks_in(folder)}
    paths = []
    for chapter in course.chapters:
        path = notebooks / f"{chapter.stem}.ipynb"
        if not path.exists() and chapter in existing:
            path = existing[chapter]  # the learner renamed it
        elif not path.exists():
            write_atomically(path, chapter.released)
        paths.append(path)
    if not any((folder / name).exists() for name in ("pytest.ini", "pyproject.toml")):
        write_atomically(folder / "pytest.ini", PYTEST_INI.encode())
    return paths


def first_unfinished(paths: list[Path], course: Course) -> Path:
    """The first notebook that still has an answer cell as it was handed out."""
    for path, chapter in zip(paths, course.chapters, strict=True):
        stubs = {
            source
            for source in reading.code_of(reading.blank_cells(chapter))
            if any(binds(source, name) for name in chapter.exercises)
        }
        try:
            if stubs.intersection(reading.code_of(reading.read(path))):
                return path
        except reading.Unreadable:
            continue
    return paths[-1]
