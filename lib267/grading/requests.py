"""What a learner's process is sent of an exercise: its inputs, and none of a private course's answers."""

import functools
import io
import sys
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from lib267.errors import CourseError
from lib267.exercises import Chapter, Choice, Code, Course, Mistake, Number, Secret
from lib267.exercises.judge import Exam

DECLARATIONS = (Code, Number, Choice, Mistake, Secret, Course)


@functools.lru_cache(maxsize=512)
def packed(paper: Exam, chapter: Chapter) -> bytes:
    """Functions among the inputs travel whole, with whatever they mention."""
    package = chapter.package.rpartition(".")[0]
    if course := sys.modules.get(package):
        cloudpickle.register_pickle_by_value(course)
    private = _private_code(chapter) if chapter.is_private else {}

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, item: Any) -> Any:
            if chapter.is_private and (what := _leak(item, package, private)):
                raise CourseError(
                    f"The driver or inputs of `{paper.exercise.name}` mention {what}, which would"
                    " carry it into a submission's process. Move that use into `verify`."
                )
            return super().reducer_override(item)

    file = io.BytesIO()
    Pickler(file).dump(paper.request)
    return file.getvalue()


def _leak(item: Any, package: str, private: dict[Any, str]) -> str | None:
    if isinstance(item, DECLARATIONS):
        return f"a `{type(item).__name__}`"
    if isinstance(item, ModuleType) and f"{item.__name__}.".startswith(f"{package}."):
        return f"the whole module `{item.__name__}`"
    if isinstance(item, FunctionType) and not str(item.__module__).startswith("lib267."):
        return private.get(item.__code__)
    return None


def _private_code(chapter: Chapter) -> dict[Any, str]:
    """The code of the whole course's answers and private cases, each with its description."""
    found = {}
    for _, exercise in Course.load(chapter.package.rpartition(".")[0]):
        if isinstance(exercise, Code):
            parts = [("a mistake", mistake.answer) for mistake in exercise.mistakes]
            parts += [("the `verify`", exercise.verify), ("the reference", exercise.reference)]
            parts += [("the private cases", exercise.private_cases)]
            for what, function in parts:
                while isinstance(function, functools.partial):
                    function = function.func
                function = getattr(function, "__wrapped__", function)
                if isinstance(function, FunctionType):
                    found[function.__code__] = f"{what} of `{exercise.name}`"
    return found
