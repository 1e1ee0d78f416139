"""How one student did on each exercise, once the instructor's marks are counted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from lib267.classroom.marks import Mark
from lib267.exercises.declare import Exercise

#: "own" and "inherited" are short of full points, through a fault in the answer or elsewhere.
State: TypeAlias = Literal["passed", "own", "inherited", "blank", "ungraded"]
Verdict: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Outcome:
    exercise: Exercise
    #: Empty if no notebook was graded for it.
    verdict: Verdict
    points: float | None
    state: State
    #: The earlier exercise that holds the fault, if one does.
    source: str
    #: The same for all the answers that fail for one reason.
    cause: str

    @property
    def adjusted(self) -> bool:
        return self.points is not None and self.points != self.verdict.get("score", 0)


def figure(value: float | None) -> str:
    """A number as grades.csv and both pages write it."""
    return "" if value is None else f"{round(value, 4) + 0:.10g}"


def _source(name: str, results: Mapping[str, Verdict]) -> str:
    """The start of a chain of answers that each call the one before. A circle has none."""
    chain = [name]
    while earlier := results.get(chain[-1], {}).get("blocked_by"):
        if earlier in chain:
            return "" if earlier == name else earlier
        chain.append(earlier)
    return chain[-1] if chain[1:] else ""


def _outside(verdict: Verdict) -> str:
    """What the answer needed and did not get, from the grader or from another cell."""
    return " ".join(verdict.get("lacks", ())) or verdict.get("undefined", "")


def outcomes(
    mark: Mark, results: Mapping[str, Verdict], assigned: Mapping[str, Exercise]
) -> list[Outcome]:
    found = []
    for name, exercise in assigned.items():
        verdict, points = results.get(name, {}), mark.points.get(name)
        source, status = _source(name, results), verdict.get("status", "todo")
        state: State = "own"
        if points is None:
            state = "ungraded"
        elif points >= exercise.points:
            state = "passed"
        elif status == "todo" and not points:
            state = "blank"
        elif status == "failed" and (source or _outside(verdict)):
            state = "inherited"
        cause = _outside(results.get(source, {})) or source or _outside(verdict) or name
        if status == "error" or verdict.get("message", "").startswith("Not reached"):
            cause = verdict["message"]
        found.append(Outcome(exercise, verdict, points, state, source, cause))
    return found
