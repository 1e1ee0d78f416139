"""Turn a chapter's one source into the cells of its solution and of its blank notebook."""

import ast
import inspect
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lib267.errors import UserError
from lib267.exercises import Chapter, Choice, Code, Course, Number
from lib267.exercises.course import BUILT_IN
from lib267.exercises.inspection import binds

REGION = re.compile(
    r"^( +)(?:# BEGIN SOLUTION\n(.*?)^ +# END SOLUTION|# SOLUTION FROM REFERENCE)$", re.M | re.S
)
# It must work in whatever kernel the notebook was opened with by mistake.
GUARD = """from importlib.util import find_spec

assert find_spec("lib267"), "Wrong kernel: run `lib267 start`, or pick a kernel that has lib267."

"""
STUB = "...  # your code here"


@dataclass(frozen=True)
class SourceCell:
    id: str
    kind: str
    solution: str
    blank: str


def read_source(
    path: Path, chapter: Chapter, course: Course, checks: str | None = None
) -> list[SourceCell]:
    """`checks` names a handout's file, for the notebook to use in place of the course's package."""
    import jupytext

    if not path.is_file():
        raise UserError(f"{path} is missing. Run this in the folder that holds solutions/.")
    named = checks or course.package
    other = "" if named == BUILT_IN else f', course="{named}"'
    call = f'setup("{chapter.stem}", version="{course.version}"{other})'
    try:
        cells = list(_expand(jupytext.read(path, fmt="py:percent").cells, chapter, call))
        ids = Counter(cell.id for cell in cells)
        for needed in ["setup", *(f"answer-{name}" for name in chapter.exercises), *ids]:
            if ids[needed] != 1:
                raise UserError(f"there must be one cell for {needed}, not {ids[needed]}.")
    except UserError as error:
        raise UserError(f"{path.name}: {error}") from None
    return cells


def _expand(cells: list[Any], chapter: Chapter, call: str) -> Iterator[SourceCell]:
    # A cell is named after the heading or exercise before it, so an edit renames few others.
    anchor, numbers = "start", Counter[str]()
    for cell in cells:
        text = cell.source.strip("\n")
        if cell.cell_type == "markdown" and (heading := re.match(r"#{1,2} +(.*)", text)):
            anchor = "-".join(re.findall(r"[a-z]+", heading[1].lower()))[:50]
        if name := cell.metadata.get("question"):
            yield from _question(chapter, name)
            anchor = f"after-{name}"
        elif cell.cell_type == "code" and re.search(r"#.*\bSOLUTION\b", text, re.I):
            name, answer = _code_answer(chapter, text)
            yield from (answer, _check(name))
            anchor = f"after-{name}"
        elif cell.cell_type == "code" and re.search(r"^setup\(\)$", text, re.M):
            text = GUARD + re.sub(r"^setup\(\)$", call, text, flags=re.M)
            yield SourceCell("setup", "code", text, text)
        elif shown := re.fullmatch(r'explore\("(\w+)"\)', text):
            yield SourceCell(f"explore-{shown[1]}", "code", text, text)
        else:
            numbers[anchor] += 1
            yield SourceCell(f"{anchor}-{numbers[anchor]}", cell.cell_type, text, text)


def _check(name: str) -> SourceCell:
    return SourceCell(f"check-{name}", "code", f'check("{name}")', f'check("{name}")')


def _question(chapter: Chapter, name: str) -> Iterator[SourceCell]:
    question = chapter.exercises.get(name)
    if isinstance(question, Choice):
        options = "\n".join(f"- **({key})** {o.text}" for key, o in question.lettered.items())
        prompt, answer = f"{question.prompt}\n\n{options}", f'"{question.answer}"'
        how = "a letter in quotes"
    elif isinstance(question, Number):
        prompt, answer = question.prompt, f"{question.answer:.12g}"
        exact = isinstance(question.answer, int)
        how = "a whole number" if exact else "a number, to three significant digits"
    else:
        raise UserError(f"no question called {name} is declared.")
    prompt = f"**Question.** {prompt}"
    yield SourceCell(f"question-{name}", "markdown", prompt, prompt)
    yield SourceCell(f"answer-{name}", "code", f"{name} = {answer}", f"{name} = ...  # {how}")
    yield _check(name)


def _code_answer(chapter: Chapter, text: str) -> tuple[str, SourceCell]:
    found = [e for e in chapter.exercises.values() if isinstance(e, Code) and binds(text, e.name)]
    if len(found) != 1:
        raise UserError(f"this cell must define one declared exercise: {text.splitlines()[0]}")
    exercise = found[0]

    def worked(region: re.Match[str]) -> str:
        if region[2] is None:
            return textwrap.indent(body_of(exercise.reference), region[1])
        return region[2].rstrip("\n")

    def blank(region: re.Match[str]) -> str:
        return textwrap.indent(body_of(exercise.starter) if exercise.starter else STUB, region[1])

    cell = SourceCell(
        f"answer-{exercise.name}", "code", REGION.sub(worked, text), REGION.sub(blank, text)
    )
    # A misspelt marker would hand out the solution.
    if len(REGION.findall(text)) != 1 or re.search(r"#.*\bSOLUTION\b", cell.blank, re.I):
        raise UserError(f"{exercise.name} needs exactly one well-formed solution region.")
    return exercise.name, cell


def body_of(function: Callable[..., Any]) -> str:
    """A function's source without its decorators, signature and docstring."""
    source = textwrap.dedent(inspect.getsource(function))
    definition = ast.parse(source).body[0]
    assert isinstance(definition, ast.FunctionDef)
    first, lines = definition.body[0], source.splitlines()
    start = first.end_lineno if ast.get_docstring(definition) else first.lineno - 1
    return textwrap.dedent("\n".join(lines[start:])).strip("\n")
