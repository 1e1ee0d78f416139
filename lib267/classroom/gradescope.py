"""A Gradescope autograder: the zip to upload, and the script that it runs there."""

import io
import json
import re
import shutil
import sys
import tempfile
import zipfile
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from lib267.classroom.assignment import Selection
from lib267.classroom.grading import Options, grade_class
from lib267.classroom.sandbox import Sandbox
from lib267.classroom.store import Store
from lib267.errors import UserError
from lib267.exercises import Course
from lib267.exercises.course import BUILT_IN
from lib267.grading.fingerprints import files_of

SETUP = """#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
python3 -m venv tools || { apt-get update && apt-get install -y python3-venv && python3 -m venv tools; }
tools/bin/pip install uv
export UV_PYTHON_INSTALL_DIR="$PWD/../python"
# uv fetches a Python if the image's own is too old.
tools/bin/uv venv --python '>=3.11' ../venv
tools/bin/uv pip install --compile-bytecode --python ../venv lib267-*.whl
chmod -R a+rX ../venv
"""
RUN = """#!/usr/bin/env bash
set -euo pipefail
root="$(cd "$(dirname "$0")" && pwd)"
[ -d "$root/source" ] || root="$(dirname "$root")"
exec "$root/venv/bin/python" -P -m lib267.classroom.gradescope "$root"
"""


def _zip(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the mode is honoured
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _wheel() -> dict[str, bytes]:
    """A wheel of the lib267 that is running, which may have no checkout to build from."""
    installed = metadata.distribution("lib267")
    info = f"lib267-{installed.version}.dist-info"
    files = {f"lib267/{n}": content for n, content in files_of(Path(__file__).parents[1]).items()}
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{info}/RECORD"] = "".join(f"{name},,\n" for name in [*files, f"{info}/RECORD"]).encode()
    return {f"lib267-{installed.version}-py3-none-any.whl": _zip(files)}


def autograder_zip(course: Course, selection: Selection) -> bytes:
    if not selection.is_explicit:
        raise UserError("Say what the assignment is, with --chapter or --exercise.")
    selection.resolve(course, [])
    assert course.secret is not None  # made now, so that it is packed
    files = {"setup.sh": SETUP.encode(), "run_autograder": RUN.encode(), **_wheel()}
    name = BUILT_IN
    if course.package != BUILT_IN:
        name = course.folder.name
        files |= {f"{name}/{n}": content for n, content in files_of(course.folder).items()}
    files["assignment.json"] = json.dumps({"course": name, **asdict(selection)}).encode()
    return _zip(files)


def can_isolate() -> bool:
    try:
        Sandbox([], []).launch().close()
    except UserError:
        return False
    return True


def results(root: Path) -> dict[str, Any]:
    settings = json.loads((root / "source" / "assignment.json").read_bytes())
    course = Course.load(settings.pop("course"), near=root / "source")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder, "class")
        shutil.copytree(root / "submission", work / "student", symlinks=True)
        out = Path(folder, "out")
        options = Options(work, out, course, Selection(**settings), jobs=1, isolated=can_isolate())
        summary = grade_class(options)
        mark, store = summary.marks[0], Store(out)
        verdicts = {n: v for key in mark.keys for n, v in store.get(key)["exercises"].items()}
    tests = []
    for name, exercise in summary.assignment.exercises.items():
        verdict = verdicts.get(name, {"score": 0, "message": "Not graded.", "example": []})
        example = [f"{label}: {text}" for label, text in verdict["example"]]
        tests.append(
            {
                "name": name,
                "score": verdict["score"],
                "max_score": exercise.points,
                "status": "passed" if verdict["score"] == exercise.points else "failed",
                "output": "\n".join([verdict["message"], *example]),
                "output_format": "text",
                "visibility": "visible",
            }
        )
    notes = "\n".join(re.sub(r"\bstudent/", "", note) for note in mark.notes)
    score = sum(test["score"] for test in tests)
    return {"score": score, "output": notes, "output_format": "text", "tests": tests}


if __name__ == "__main__":
    home = Path(sys.argv[1])
    (home / "results" / "results.json").write_text(json.dumps(results(home)))
