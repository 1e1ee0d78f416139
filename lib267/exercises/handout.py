"""A private course as learners get it: public inputs and recorded outputs, and none of its code."""

import functools
import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lib267.errors import UserError
from lib267.exercises.course import Chapter, Course
from lib267.exercises.declare import Code, Exercise, Mistake
from lib267.exercises.judge import Exam, Recording
from lib267.exercises.plain import from_json, to_json, to_plain
from lib267.exercises.running import Attempt

FORMAT = 1
SETTINGS = ("points", "rtol", "atol", "seconds", "forbid", "hints")


def freeze(course: Course, chapters: list[Chapter]) -> bytes:
    content = {
        chapter.stem: {name: _freeze(exercise) for name, exercise in chapter.exercises.items()}
        for chapter in chapters
    }
    return json.dumps({"format": FORMAT, "version": course.version, "chapters": content}).encode()


def _freeze(exercise: Exercise) -> dict[str, Any]:
    """Questions, and exercises that take code to check, are left for the instructor to mark."""
    sealed = {"points": exercise.points, "hints": exercise.hints}
    if not isinstance(exercise, Code) or exercise.verify or exercise.driver:
        return sealed
    exam = Exam(exercise)
    cases = [to_json(to_plain(case)) for case in exam.request.cases[: exam.shown]]
    if '{"opaque"' in json.dumps(cases):  # a function or a generator among the inputs
        return sealed

    def record(function: Callable[..., Any]) -> dict[str, Any]:
        outcomes = exam.outcomes_of(function)[: exam.shown]
        for outcome in outcomes:
            outcome.printed = ""
            if outcome.raised:  # its line would be private source
                outcome.raised = type(outcome.raised)(outcome.raised.kind, outcome.raised.text)
        return Attempt("ran", outcomes=outcomes).to_json()

    return {name: getattr(exercise, name) for name in SETTINGS} | {
        "parameters": exercise.parameters,
        "cases": cases,
        "expected": record(exercise.reference),
        "starter": exercise.starter and record(exercise.starter),
        "mistakes": [[m.name, record(m.answer), m.message] for m in exercise.mistakes],
    }


def _thaw(name: str, data: dict[str, Any]) -> Code:
    def recording(attempt: dict[str, Any]) -> Recording:
        kind = inspect.Parameter.POSITIONAL_ONLY
        signature = inspect.Signature([inspect.Parameter(p, kind) for p in data["parameters"]])
        return Recording(Attempt.from_json(attempt).outcomes, signature)

    return Code(
        name,
        recording(data["expected"]),
        lambda _: map(from_json, data["cases"]),
        mistakes=[Mistake(n, recording(outcomes), text) for n, outcomes, text in data["mistakes"]],
        starter=data["starter"] and recording(data["starter"]),
        **{setting: data[setting] for setting in SETTINGS},
    )


@dataclass(frozen=True, eq=False)
class HandoutChapter(Chapter):
    content: dict[str, dict[str, Any]]

    @functools.cached_property
    def exercises(self) -> dict[str, Exercise]:
        return {name: _thaw(name, data) for name, data in self.content.items() if "cases" in data}

    @functools.cached_property
    def sealed(self) -> dict[str, Exercise]:
        return {
            name: Code(name, print, lambda _: iter(()), **data)
            for name, data in self.content.items()
            if "cases" not in data
        }

    @property
    def is_private(self) -> bool:
        return False

    def built(self, name: str) -> Any:
        return {}

    @property
    def released(self) -> bytes:
        return b'{"cells": []}'


@dataclass(frozen=True, eq=False)
class Handout(Course):
    content: dict[str, Any]

    @functools.cached_property
    def chapters(self) -> list[Chapter]:
        return [HandoutChapter(f"{self.package}.ch{stem}", c) for stem, c in self.content.items()]


@functools.cache
def load_handout(path: Path) -> Course:
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise UserError(f"{path.name} needs a newer lib267.")
        return Handout(path.name.partition(".")[0], data["version"], data["chapters"])
    except (OSError, ValueError, LookupError, TypeError):
        raise UserError(
            f"{path.name} is missing or damaged. Keep it beside the notebook."
        ) from None
