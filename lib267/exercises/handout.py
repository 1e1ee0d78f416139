"""A private course as learners get it: public inputs and recorded outputs, and none of its code."""

import functools
import hashlib
import inspect
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lib267.errors import UserError
from lib267.exercises.course import Chapter, Course
from lib267.exercises.declare import Code, Exercise, Mistake
from lib267.exercises.judge import Exam, Recording
from lib267.exercises.plain import from_json, to_json, to_plain
from lib267.exercises.running import Attempt, Outcome, Raised

FORMAT = 2
SETTINGS = ("points", "rtol", "atol", "seconds", "forbid", "hints")
DIGEST = "sha256:"


def _digest(text: str) -> str:
    return DIGEST + hashlib.sha256(text.encode(errors="replace")).hexdigest()


class _UnquotedText(str):
    """The digest of an error's text, which is equal to that text."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and str(self) in (str(other), _digest(other))

    __hash__ = str.__hash__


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
    exam = Exam(exercise, public=True)
    cases = [to_json(to_plain(case)) for case in exam.request.cases]
    if '{"opaque"' in json.dumps(cases):  # a function or a generator among the inputs
        return sealed

    def record(outcomes: list[Outcome]) -> dict[str, Any]:
        # What is printed, warned of or raised may quote private source or values.
        public = [
            Outcome(o.value, o.raised and Raised(o.raised.kind, _digest(o.raised.text)), o.changed)
            for o in outcomes
        ]
        return Attempt("ran", outcomes=public).to_json()

    # A mistake that only hidden cases show would tell, in its message, what those cases are.
    mistakes = [
        [mistake.name, record(outcomes), mistake.message]
        for mistake in exercise.mistakes
        for outcomes in [exam.outcomes_of(mistake.answer)]
        if not all(map(exam.is_right, range(exam.shown), outcomes))
    ]
    return {name: getattr(exercise, name) for name in SETTINGS} | {
        "parameters": exercise.parameters,
        "cases": cases,
        "expected": record(exam.expected),
        "starter": exercise.starter and record(exam.outcomes_of(exercise.starter)),
        "mistakes": mistakes,
    }


def _thaw(name: str, data: dict[str, Any]) -> Code:
    def recording(attempt: dict[str, Any]) -> Recording:
        kind = inspect.Parameter.POSITIONAL_ONLY
        signature = inspect.Signature([inspect.Parameter(p, kind) for p in data["parameters"]])
        outcomes = Attempt.from_json(attempt).outcomes
        for outcome in outcomes:
            if outcome.raised and outcome.raised.text.startswith(DIGEST):
                outcome.raised = replace(outcome.raised, text=_UnquotedText(outcome.raised.text))
        return Recording(outcomes, signature)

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
