"""The grade of a learner's saved notebook, for `progress()` and `lib267 start`.

It is worked out in a process of its own, which a notebook cannot have altered, and kept until the
notebook, its files or the course change.
"""

import hashlib
import json
import os
import pickle
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from lib267.errors import UserError
from lib267.exercises import Chapter, Course
from lib267.exercises.result import Progress, Result
from lib267.files import write_atomically
from lib267.grading import belongings, fingerprints, reading


def this_notebook(
    folder: Path, course: Course, chapter: Chapter, names: Mapping[str, Any]
) -> Path | None:
    """The file that the editor names or, as after a rename, the copy that the grader would take."""
    named = [names.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME")]
    # JupyterLab's path may be relative to the folder that it serves.
    given = [folder / part for name in named if name for part in (name, Path(name).name)]
    for paths in (given, reading.notebooks_in(folder)):
        copies = {}
        for path in paths:
            with suppress(reading.Unreadable):
                if reading.identify(cells := reading.read(path), course) == chapter:
                    copies[path] = reading.precedence(path, cells, chapter, folder)
        if copies:
            return max(copies, key=copies.__getitem__)
    return None


def saved_grade(path: Path, chapter: Chapter) -> Progress:
    """What `pytest --nbval` gives this file. May raise Unreadable."""
    cells = reading.read(path)
    if reading.is_untouched(cells, chapter):
        results = [Result(e, "todo", "Not started.") for e in chapter.exercises.values()]
        return Progress(results, file=path.name)
    files = belongings.on_disk(path, cells)
    state = [
        reading.code_of(cells),
        files,
        fingerprints.of_chapter(chapter),
        fingerprints.of_outside(chapter),
        fingerprints.packages(),
    ]
    key = hashlib.sha256(pickle.dumps(state)).hexdigest()
    home = path.parent.parent if path.parent.name == "notebooks" else path.parent
    record = home / ".lib267" / "grades" / f"{path.name}.json"
    try:
        data = json.loads(record.read_bytes())[key]
    except (OSError, ValueError, LookupError, TypeError):
        data = _graded_apart(cells, chapter, files)
        if not any(result["status"] == "error" for result in data["results"].values()):
            with suppress(OSError, UserError):  # the grade is only slower without it
                write_atomically(record, json.dumps({key: data}).encode())
    results = [Result.from_json(e, data["results"][name]) for name, e in chapter.exercises.items()]
    return Progress(results, data["remarks"], file=path.name)


def _graded_apart(cells: list[reading.Cell], chapter: Chapter, files: Any) -> Any:
    course = str(chapter.folder.parent) if chapter.is_private else None
    job = pickle.dumps((course, cells, replace(chapter), files))  # a copy without its caches
    done = subprocess.run([sys.executable, "-P", "-m", __name__], input=job, capture_output=True)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise UserError(f"The grader stopped, through no fault of yours: {reason}")
    return json.loads(done.stdout.splitlines()[-1])


def _main() -> None:
    from lib267.grading import run
    from lib267.grading.kernel import Kernel

    course, cells, chapter, files = pickle.load(sys.stdin.buffer)
    if course:
        Course.load(course)
    grade = run.grade(cells, chapter, Kernel, files)
    results = {result.name: result.to_json() for result in grade.results}
    print("\n" + json.dumps({"results": results, "remarks": grade.remarks}))


if __name__ == "__main__":
    _main()
