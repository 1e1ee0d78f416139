"""The grade of a learner's saved notebook, for `progress()` and `lib267 start`."""

from pathlib import Path

from lib267.exercises import Chapter
from lib267.exercises.result import Result
from lib267.grading import reading, run


def saved_results(path: Path, chapter: Chapter) -> list[Result]:
    """What `pytest --nbval` gives this file, in the chapter's order. May raise Unreadable."""
    from lib267.grading.kernel import Kernel

    return run.grade(reading.read(path), chapter, lambda: Kernel(path.parent)).results
