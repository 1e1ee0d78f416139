"""The regression set in tests/course/answers: model-written answers, made without sight of the checks."""

import linecache
import tomllib

from lib267.authoring.audit import worked_solutions
from lib267.exercises.running import MISSING
from lib267.exercises.session import Session

from support import ROOT, source_cells


def answers_for(number, pattern="*"):
    files = sorted((ROOT / "tests" / "course" / "answers").glob(f"ch{number:02}-{pattern}.toml"))
    return [answer for file in files for answer in tomllib.loads(file.read_text("utf-8"))["answer"]]


def verdicts(number, answers, time_factor=4):
    """Check each answer as if the rest of its notebook were right."""
    for i, answer in enumerate(answers):
        names, filename = worked_solutions(source_cells(number)), f"<answer {number}.{i}>"
        linecache.cache[filename] = (0, None, answer["code"].splitlines(True), filename)
        exec(compile(answer["code"], filename, "exec"), names)
        factor = time_factor if answer["right"] else 0.4
        yield answer, Session().check(answer["exercise"], MISSING, names, factor)
