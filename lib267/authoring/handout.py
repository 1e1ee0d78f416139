"""`lib267 export handout`: notebooks that check themselves while the course stays private."""

import re
from collections.abc import Iterator
from pathlib import Path

from lib267.authoring.build import Target, notebook_bytes
from lib267.authoring.source import read_source
from lib267.errors import UserError
from lib267.exercises import Chapter, Course
from lib267.exercises.course import HANDOUT_SUFFIX
from lib267.exercises.handout import freeze
from lib267.files import write_atomically
from lib267.workspace.folder import PYTEST_INI


def write_handout(root: Path, course: Course, chapters: list[Chapter], out: Path) -> Iterator[Path]:
    checks = f"{course.package}{HANDOUT_SUFFIX}"
    files = {out / "pytest.ini": PYTEST_INI.encode()}
    files[out / "notebooks" / checks] = freeze(course, chapters)
    for chapter in chapters:
        cells = read_source(root / "solutions" / f"{chapter.stem}.py", chapter, course, checks)
        if any(c.kind == "code" and re.search(r"\b(yours|explore)\(", c.blank) for c in cells):
            raise UserError(
                f"{chapter.stem} calls `yours` or `explore`, which need the course's own code. "
                "Remove those calls, or hand out the package with the built notebooks."
            )
        target = Target(out / "notebooks" / f"{chapter.stem}.ipynb", notebook_bytes(cells, False))
        if target.state == "edited":
            raise UserError(f"{target.path} has been edited. Move it away, or use another --out.")
        files[target.path] = target.content
    for path, content in files.items():
        write_atomically(path, content)
        yield path
