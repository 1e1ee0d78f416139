"""On an easier input one fault may do no harm, and the other can then be recognised."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from lib267.exercises.exercise import Context
from lib267.exercises.feedback.evidence import LARGEST_CASE, Evidence, listed
from lib267.exercises.feedback.experiments import can_run
from lib267.exercises.feedback.imitation import COSTLY, plain_imitation
from lib267.exercises.feedback.suspects import Suspects
from lib267.exercises.feedback.traits import Arguments, remainders
from lib267.exercises.values import is_finite
from lib267.runtime.timing import TimeUp, within

CASES, MOST_EASINGS, SECONDS = 4, 6, 0.5
Easing = Callable[[Arguments], Arguments]


def imitation_when_eased(evidence: Evidence) -> str | None:
    # An answer that is often right has a fault in a special case, and easing would only find that.
    is_often_right = len(evidence.found) < len(evidence.spared)
    if is_often_right or evidence.smallest.flaw != "values" or not can_run(evidence):
        return None
    for clause, ease in list(_easings(evidence))[:MOST_EASINGS]:
        with suppress(Exception, TimeUp):  # the author's code was not written for this input
            if said := plain_imitation(_eased(evidence, ease), f"When {clause}, your"):
                return f"{said} On other inputs something else is wrong too."
    return None


def _easings(evidence: Evidence) -> Iterator[tuple[str, Easing]]:
    failing = [failure.arguments for failure in evidence.telling]
    yield from ((trait.absent, trait.cure) for trait in remainders(failing) if trait.cure)
    reals = [name for name, value in failing[0].items() if isinstance(value, float)]
    # A share or a shrinking factor is no easier at 1, where a loop may never end.
    scales = [name for name in reals if any(case[name] >= 1 for case in failing)]
    yield from (_setting([name], 1.0) for name in scales)
    if scales[1:]:
        yield _setting(scales, 1.0)
    yield from (_setting([name], 0.0) for name in reals)


def _setting(names: list[str], value: float) -> tuple[str, Easing]:
    clause = f"{listed([f'`{name}`' for name in names])} {'are' if names[1:] else 'is'} {value:g}"
    return clause, lambda _: dict.fromkeys(names, value)


def _eased(evidence: Evidence, ease: Easing) -> Evidence:
    """Raises unless the answer fails on all of a few such inputs, and the reference is sound."""
    effort = Suspects.of(evidence.key).effort
    usable = (f for f in evidence.telling if f.size <= LARGEST_CASE and effort(f.index) < COSTLY)
    inputs = [failure.varied(ease(failure.arguments)) for failure in islice(usable, CASES)]
    key = replace(evidence.key.varied(inputs), shown=len(inputs), first_private=len(inputs))
    outcomes = evidence.context.rerun(inputs, ())
    found = within(SECONDS, lambda: key.failures(outcomes))
    if len(found) < len(inputs) or any(o.warning or not is_finite(o.value) for o in key.expected):
        raise ValueError
    return Evidence(key, replace(evidence.seen, outcomes=outcomes), Context(), found, [])
