"""In an answer with several faults, a change mends one if what is left can be recognised."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lib267.exercises.feedback.evidence import Evidence, flat, inexact
from lib267.exercises.feedback.imitation import PLAIN_FACTORS
from lib267.exercises.feedback.suspects import Suspect, Suspects
from lib267.runtime import quiet
from lib267.runtime.edits import is_sweeping, where_only
from lib267.runtime.observations import Outcome, Variation

TOLERANCE, LEAST_CASES, MOST_CASES, MOST_HOPES = 1e-5, 4, 10, 5
Run = Callable[[Sequence[Variation]], list[Outcome]]


class Goal(NamedTuple):
    #: The numbers to give on a case, for this part of the result or for the whole.
    target: Callable[[int], np.ndarray]
    part: int | None = None
    is_mistake: bool = False

    def is_met(self, case: int, outcome: Outcome) -> bool:
        with suppress(Exception):  # a mistake may crash, or give no numbers
            return _is_near(_numbers(outcome, self.part), self.target(case))
        return False


class Progress:
    """Hears of each change that does not make the answer pass, and keeps the first that helps."""

    def __init__(self, evidence: Evidence) -> None:
        self.remark, self._evidence = "", evidence
        #: How many more changes may be followed up: of those wrong on the lead, and of those right.
        self._hopes = [MOST_HOPES, MOST_HOPES]
        self._before = evidence.seen.outcomes
        self._failing = [failure.index for failure in evidence.telling[:MOST_CASES]]
        self._passing = [
            i for i in evidence.spared[:MOST_CASES] if evidence.key.is_right(i, self._before[i])
        ]
        #: The goals that are still to be met, each with its numbers on the lead.
        self._open: dict[Goal, np.ndarray] | None = None

    def hear(self, remark: str, lead: int, outcome: Outcome, is_right: bool, run: Run) -> None:
        """`outcome` is that of the changed answer on the case `lead`, and `run` gives others."""
        if self.remark or not self._hopes[is_right]:
            return
        if self._open is None:
            self._open = dict(self._openings(lead))
        numbers = {part: _numbers(outcome, part) for part in {goal.part for goal in self._open}}
        met = [goal for goal, target in self._open.items() if _is_near(numbers[goal.part], target)]
        if not (met or is_right):
            return
        self._hopes[is_right] -= 1
        # Many a change meets a goal in the same way, so each goal gets one try.
        self._open = {goal: target for goal, target in self._open.items() if goal not in met}
        with suppress(Exception):  # a guess can return what no author thought of
            cases = self._failing + self._passing
            after = dict(zip(cases, run([(i, {}) for i in cases]), strict=True))
            # If it spoils a case, the change itself has put the mistake in.
            is_harmless = all(self._evidence.key.is_right(i, after[i]) for i in self._passing)
            holds = any(self._holds(goal, after) for goal in met)
            if is_harmless and (holds or (is_right and self._mends_some(remark, after))):
                # To leave a faulty piece out shows where it is, but need not be the cure.
                self.remark = where_only(remark)

    def _openings(self, lead: int) -> Iterator[tuple[Goal, np.ndarray]]:
        goals = list(_goals(self._evidence))
        # With the right numbers in a wrong shape, a change can only put a fault in.
        for goal in () if goals[0].is_met(lead, self._before[lead]) else goals:
            with suppress(Exception):  # a mistake may crash, or give no numbers
                target = goal.target(lead)
                is_telling = len(inexact(target)) or (len(target) > 2 and np.ptp(target))
                if is_telling and not goal.is_met(lead, self._before[lead]):
                    yield goal, target

    def _holds(self, goal: Goal, after: dict[int, Outcome]) -> bool:
        missed = [i for i in self._failing if not goal.is_met(i, after[i])]
        gained = [i for i in {*self._failing} - {*missed} if not goal.is_met(i, self._before[i])]
        # Even a result that is nearly right can be far off on one extreme case.
        if len(gained) < LEAST_CASES or sum(not _is_unsound(after[i]) for i in missed) > 1:
            return False
        # A change that switches work off can give a mistake too, but seldom a better result.
        closer = [self._gap(i, after[i]) <= self._gap(i, self._before[i]) for i in gained]
        return not goal.is_mistake or sum(closer) > 0.7 * len(closer)

    def _gap(self, case: int, outcome: Outcome) -> tuple[bool, bool, float]:
        """No result is further off than one of the wrong size, and that than any other."""
        got, want = flat(outcome.value), flat(self._evidence.key.expected[case].value)
        if got is None or want is None or got.shape != want.shape or _is_unsound(outcome):
            return True, _is_unsound(outcome), 0
        return False, False, np.abs(got - want).sum()

    def _mends_some(self, remark: str, after: dict[int, Outcome]) -> bool:
        """Another fault may spoil the other inputs. Each case that was right is evidence too."""
        mended = [i for i in self._failing if self._evidence.key.is_right(i, after[i])]
        numbers = np.concatenate([flat(after[i].value) for i in mended])
        is_telling = len(inexact(numbers)) or len(numbers) > 3 * len(mended)
        enough = LEAST_CASES if len(self._passing) < MOST_CASES else LEAST_CASES // 2
        return bool(is_telling and len(mended) >= enough and not is_sweeping(remark))


def _goals(evidence: Evidence) -> Iterator[Goal]:
    """The right result; a plain multiple of it; a named mistake's; and each of its parts."""
    key, suspects = evidence.key, Suspects.of(evidence.key)

    def target(suspect: Suspect, factor: tuple[float, int], case: int) -> Any:
        amount = factor[0] * suspects.points(case) ** factor[1]
        with quiet.unattended(quiet.Head()), quiet.repeatable(), np.errstate(all="ignore"):
            found = suspects.print_of(suspect, case)
        return found and amount * found.numbers

    def part_of(part: int, case: int) -> Any:
        return _numbers(key.expected[case], part)

    for factor in [(1, 0), *PLAIN_FACTORS]:
        yield Goal(partial(target, suspects.right, factor))
    for mistake in suspects.named:
        # Switching a faulty term off would turn the answer into a mistake that leaves it out.
        if not mistake.unused:
            yield Goal(partial(target, mistake, (1, 0)), is_mistake=True)
    expected = evidence.smallest.expected
    for part in range(len(expected)) if isinstance(expected, tuple) else ():
        yield Goal(partial(part_of, part), part)


def _numbers(outcome: Outcome, part: int | None) -> np.ndarray | None:
    with suppress(TypeError, LookupError):
        return flat(outcome.value if part is None else outcome.value[part])
    return None


def _is_unsound(outcome: Outcome) -> bool:
    numbers = flat(outcome.value)
    return numbers is None or not np.isfinite(numbers).all()


def _is_near(numbers: np.ndarray | None, target: np.ndarray) -> bool:
    if numbers is None or len(numbers) != len(target):
        return False
    return bool(np.abs(numbers - target).max() <= TOLERANCE * np.abs(target).max())
