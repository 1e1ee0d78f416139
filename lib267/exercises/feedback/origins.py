"""What an answer's own steps show: where `nan` or `inf` begins, and a search where none is needed."""

import ast
from typing import Any

import numpy as np

from lib267.exercises.feedback.evidence import Evidence, listed
from lib267.exercises.feedback.suspects import Suspects

SHOWN_NUMBERS = 4
#: A formula needs fewer steps than the first, and makes no array as large, on an input this small.
MANY, SMALL_INPUT = 1_000, 20


def origin_of_not_finite(evidence: Evidence) -> str | None:
    failure = evidence.smallest
    steps = evidence.context.steps(failure.varied({})) if failure.shown else ()
    # An early overflow may do no harm, as in a sigmoid, so the latest is taken.
    if not (step := next(filter(_spoils, reversed(steps)), None)):
        return None
    held = [
        f"{operand.text} is {_shown(operand.numbers)}"
        for operand in step.operands
        if operand.numbers is not None and not isinstance(operand.node, ast.Constant)
    ]
    return f"It starts at {step.whole.text}{f', where {listed(held)}' if held else ''}."


def needless_search(evidence: Evidence) -> str | None:
    failure = evidence.smallest
    has_count = any(type(argument) is int for argument in failure.arguments.values())
    if failure.flaw != "values" or failure.size > SMALL_INPUT or has_count or evidence.key.verify:
        return None
    steps = evidence.context.steps(failure.varied({}))
    work = max([len(steps), *(np.size(step.whole.numbers) for step in steps)])
    if work < MANY or Suspects.of(evidence.key).effort(failure.index) > MANY / 10:
        return None
    return (
        "It goes through a thousand values or more, even on a tiny input. A search or a descent only"
        " approaches the result, and here a formula gives it exactly."
    )


def _spoils(step: Any) -> bool:
    """A call of a bare name is left out: the learner's own function has steps inside it."""
    inputs = [operand.numbers for operand in step.operands if operand.numbers is not None]
    is_own = isinstance(getattr(step.whole.node, "func", None), ast.Name)
    if is_own or not inputs or step.whole.numbers is None:
        return False
    return not np.isfinite(step.whole.numbers).all() and all(np.isfinite(a).all() for a in inputs)


def _shown(numbers: np.ndarray) -> str:
    if not numbers.size:
        return "empty"
    if numbers.size > SHOWN_NUMBERS:
        return f"an array that runs from {numbers.min() + 0:.4g} to {numbers.max() + 0:.4g}"
    text = ", ".join(f"{number + 0:.4g}" for number in numbers.flat)
    return f"[{text}]" if numbers.ndim else text
