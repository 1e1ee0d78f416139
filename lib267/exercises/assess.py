"""From what was seen of an answer to its result. `check`, the graders and the audit all end here."""

from contextlib import suppress
from dataclasses import replace

from lib267.common.errors import CourseError
from lib267.exercises.exercise import Context, Exercise, Key
from lib267.exercises.result import Result, unanswered
from lib267.runtime.observations import Attempt, Raised


def assess(exercise: Exercise, key: Key, seen: Attempt, context: Context | None = None) -> Result:
    """The verdict. With a `context`, a failure also gets its cause, which takes longer."""
    try:
        result = _unrun(exercise, seen)
        if result is None:
            result = _with_credit(exercise, key, seen, exercise.mark(key, seen))
    except Exception as error:
        return fault_of(exercise, error)
    if result.status != "failed" or context is None:
        return result
    explained = _explained(exercise, key, seen, result, context)
    return replace(explained, parts=result.parts, credit=result.credit)


def _with_credit(exercise: Exercise, key: Key, seen: Attempt, result: Result) -> Result:
    if result.status != "failed":
        return result
    named = (mistake for mistake in exercise.mistakes if mistake.name == result.mistake)
    mistake = next(named, None) if result.mistake else exercise.credited(key, seen)
    if not (mistake and mistake.credit):
        return result
    return replace(result, mistake=mistake.name, credit=mistake.credit)


def _explained(
    exercise: Exercise, key: Key, seen: Attempt, result: Result, context: Context
) -> Result:
    for helper in seen.helpers:
        if helper != exercise.name and not context.passes(helper):
            with suppress(Exception):
                if not exercise.may_blame(helper, key, seen, context):
                    continue
            message = (
                f"Your function calls `{helper}`, which does not pass yet. Get that right first."
            )
            return replace(Result.refusal(exercise, message), blocked_by=helper)
    if seen.state in ("ran", "value"):
        with suppress(Exception):  # the verdict stands even where it cannot be explained
            return exercise.explain(key, seen, result, context)
    return result


def _unrun(exercise: Exercise, seen: Attempt) -> Result | None:
    match seen.state:
        case "missing":
            message = f"`{exercise.name}` is not defined. Run the cell that defines it."
            return Result(exercise, "todo", message)
        case "stub":
            return unanswered(exercise)
        case "died":
            message = "killed the kernel: it crashed, ran out of memory or quit Python."
        case "timeout":
            advice = "Look for a loop that never ends, or for needless work."
            if loop := str(seen.loop)[:200].replace("`", "'"):
                advice = f"It was in the loop `{loop}`. Does that end on every allowed input?"
            message = f"timed out: it was still running after {seen.value:g} seconds. {advice}"
        case _:
            return None
    return Result.refusal(exercise, f"Your function {message}")


def fault_of(exercise: Exercise, error: Exception) -> Result:
    """The result when the course's code, or ours, raises."""
    if isinstance(error, CourseError):
        return Result.error(exercise, str(error))
    return Result.error(exercise, f"Checking `{exercise.name}` {Raised.of(error).cause()}")
