"""What is worth saying about a wrong answer, whatever its cause is."""

import numpy as np

from lib267.exercises.feedback.evidence import Evidence, listed
from lib267.exercises.feedback.objections import modified_input, ruled_out_call
from lib267.runtime.inspection import Reach
from lib267.runtime.observing import words_in


def unused_argument(evidence: Evidence) -> str | None:
    unused = [f"`{name}`" for name in evidence.seen.unused]
    plural = "s" * (len(unused) > 1)
    return f"Your function never uses its argument{plural} {listed(unused)}." if unused else None


def notebook_variable(evidence: Evidence) -> str | None:
    read = evidence.seen.variables
    return f"It reads `{read[0]}` from the notebook, not from its inputs." if read else None


def changed_input(evidence: Evidence) -> str | None:
    name = modified_input(evidence.key, evidence.seen)
    return name and f"It also modifies its input `{name}`: work on a copy."


def forbidden_call(evidence: Evidence) -> str | None:
    name = ruled_out_call(evidence.key, evidence.seen)
    return name and f"It also calls `{name}`, which this exercise rules out."


def needless_chance(evidence: Evidence) -> str | None:
    arguments = evidence.smallest.arguments.values()
    is_random = evidence.key.verify or any(isinstance(a, np.random.Generator) for a in arguments)
    if is_random or evidence.is_broken or "random" not in evidence.seen.words:
        return None
    reference = evidence.key.reference  # whose given code may draw them too
    if not callable(reference) or "random" in words_in(Reach.of(reference)):
        return None
    return "It draws random numbers, but this exercise leaves nothing to chance."


def hidden_case(evidence: Evidence) -> str | None:
    if evidence.smallest.shown:
        return None
    return "The cases that it fails on are hidden, but of the same kind as the rest."
