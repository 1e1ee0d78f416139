"""Find the slip in a wrong answer: the one small change to the learner's code that makes it pass."""

import warnings
from collections.abc import Sequence
from functools import partial

import numpy as np

from lib267.exercises.exercise import Runner
from lib267.exercises.feedback.evidence import MODERATE, floats
from lib267.exercises.feedback.progress import Progress
from lib267.exercises.function_key import Failure, FunctionKey
from lib267.exercises.values import leaves
from lib267.runtime.edits import is_sweeping
from lib267.runtime.observations import Outcome, Variation

BATCH, MOST_VARIANTS = 50, 400
LEAD_SIZE = 500


def locate(
    key: FunctionKey,
    found: Sequence[Failure],
    run: Runner,
    patient: bool = True,
    progress: Progress | None = None,
) -> str | None:
    """A remark on the line at which one change mends the answer on every case."""
    lead = _lead(found)
    if lead is None:
        return None
    remark = _first_mend(lead, key, run, MOST_VARIANTS if patient else BATCH * 2, progress)
    run(0, 0, [])
    return None if remark and _is_accident(remark, key, found) else remark


def _is_accident(remark: str, key: FunctionKey, found: Sequence[Failure]) -> bool:
    """A sweeping change is no cure for a fault that few cases show, nor are brackets for 0/0."""
    if is_sweeping(remark):
        return 3 * len(found) < len(key.cases)
    is_nan = all(failure.flaw == "not finite" for failure in found)
    return is_nan and len(found) < len(key.cases) and "brackets" in remark.rpartition("`: ")[2]


def _lead(found: Sequence[Failure]) -> int | None:
    """Guessed variants of the answer are run on this case, so all its sizes must be small."""

    def is_small(failure: Failure) -> bool:
        sizes = [
            v if isinstance(v, int) else getattr(v, "size", 1) for _, v in leaves(failure.arguments)
        ]
        return max(sizes, default=0) <= LEAD_SIZE

    def is_special(failure: Failure) -> bool:
        values = failure.arguments.values()
        has_easy = any(isinstance(value, int | float) and value in (0, 1) for value in values)
        extremes = [np.abs(array).max() for _, array in floats(failure.arguments)]
        return has_easy or not all(1 / MODERATE < extreme <= MODERATE for extreme in extremes)

    usable = [failure for failure in found if failure.shown and is_small(failure)]
    # Special inputs, and the very smallest, are too easy to get right by luck.
    usable = [failure for failure in usable if not is_special(failure)] or usable
    return (
        sorted(usable, key=lambda failure: failure.size)[len(usable) // 2].index if usable else None
    )


def _first_mend(
    lead: int, key: FunctionKey, run: Runner, most: int, progress: Progress | None
) -> str | None:
    def results(number: int, inputs: Sequence[Variation]) -> list[Outcome]:
        return next((outcomes for _, outcomes in run(number, number + 1, inputs)), [])

    def passes(number: int, judge: FunctionKey, inputs: Sequence[Variation]) -> bool:
        return _all_right(judge, range(len(inputs)), results(number, inputs))

    for start in range(0, most, BATCH):
        batch = run(start, start + BATCH, [(lead, {})])
        for number, (remark, outcomes) in enumerate(batch, start):
            is_right = _all_right(key, [lead], outcomes)
            if is_right and number == 0:  # so the text, or the state that it meets, did not fail
                return None
            if is_right and passes(number, key, [(i, {}) for i in range(len(key.cases))]):
                fresh = key.fresh_inputs()
                if len(fresh) < 2 or passes(number, key.varied(fresh), fresh):
                    return remark
            elif progress:
                progress.hear(remark, lead, outcomes[0], is_right, partial(results, number))
        if len(batch) < BATCH:
            break
    return None


def _all_right(key: FunctionKey, cases: Sequence[int], outcomes: list[Outcome]) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return all(key.is_right(*pair) for pair in zip(cases, outcomes, strict=True))
    except Exception:  # a guess can return what no author thought of
        return False
