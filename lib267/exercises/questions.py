"""Judge the answer to a number or choice question."""

import math
from typing import Any

import numpy as np

from lib267.exercises.compare import describe
from lib267.exercises.declare import Choice, Number, Right
from lib267.exercises.result import Result

# Rounding to three significant digits moves a number by at most this share of itself.
THREE_DIGITS = 0.005


def judge_choice(question: Choice, value: Any) -> Result:
    options = question.lettered
    option = options.get(value.strip("(). \t\n").lower()) if isinstance(value, str) else None
    if option is None:
        letters = ", ".join(f'`"{letter}"`' for letter in options)
        return Result(question, "failed", f"Answer with one letter in quotes: {letters}.")
    if isinstance(option, Right):
        return Result(question, "passed", option.message)
    return Result(question, "failed", option.message, option.name)


def judge_number(question: Number, value: Any) -> Result:
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, int | float):
        advice = {
            "str": " Leave out the quotes.",
            "tuple": " Write decimals with a point, and no commas.",
        }.get(type(value).__name__, "")
        found = f"`{value}`" if isinstance(value, bool) else describe(value)
        return Result(question, "failed", f"Answer with a number, not {found}.{advice}")

    def matches(target: float, slack: float = THREE_DIGITS) -> bool:
        if isinstance(question.answer, int) and isinstance(target, int):
            slack = 0
        return abs(value - target) <= (slack + 1e-12) * abs(target) + 1e-12

    if matches(question.answer):
        return Result(question, "passed", question.explanation)
    for mistake in question.mistakes:
        if matches(mistake.answer):
            return Result(question, "failed", mistake.message, mistake.name)
    if matches(-question.answer):
        message = "The size is right, but not the sign."
    elif matches(100 * question.answer):
        message = "That looks like a percentage. Give it as a plain number."
    elif matches(question.answer, slack=0.05):
        message = "That is close. Keep more digits as you go, and give three significant digits."
    elif not math.isfinite(value):
        message = "The answer is a finite number."
    else:
        message = f"{value:.6g} is not the answer. Go through your working one step at a time."
    return Result(question, "failed", message)
