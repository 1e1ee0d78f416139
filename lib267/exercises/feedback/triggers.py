"""What sets a failure off: a trait of the input, without which the answer is right."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from lib267.exercises.feedback.evidence import (
    BROKEN,
    CONFIRMATIONS,
    LARGEST_CASE,
    Evidence,
    flat,
)
from lib267.exercises.feedback.experiments import (
    Experiment,
    Trial,
    can_run,
    first_confirmed,
    nudgeable,
    verdicts_on,
)
from lib267.exercises.feedback.traits import Arguments, Trait, beyond_the_least, traits
from lib267.exercises.function_key import Failure

#: How likely it may be that a trait divides the cases as it does by chance.
CHANCE = 0.04


def trigger(evidence: Evidence) -> str | None:
    """What all the failing inputs have and few others do, and without which all is well."""
    is_rare = sum(failure.shown for failure in evidence.found) < 3
    tested, untested = [], []
    for trait, share in _shared_traits(evidence):
        if _sets_off(trait, evidence) if is_rare and trait.cause else share <= 0.5:
            if trait.cure and can_run(evidence):
                tested.append(trait)
            elif not share and _is_clear_cut(evidence):  # so the cases alone can speak
                untested.append(_finding(trait, evidence))
    return _first_cure(evidence, tested) or next(iter(untested), None) or _by_result(evidence)


def easier_input(evidence: Evidence) -> str | None:
    """Where most cases fail: a special kind of input on which the function is right."""
    smallest = evidence.smallest
    # A label or a verdict is often right by chance, and an unused argument is the better clue.
    if isinstance(smallest.expected, str | int) or smallest.flaw not in ("values", "misfit"):
        return None
    if evidence.seen.unused or len(evidence.found) < len(evidence.spared) / 2:
        return None
    return _first_cure(evidence, [t for t, share in _shared_traits(evidence) if share > 0.5])


def least_input(evidence: Evidence) -> str | None:
    if evidence.smallest.flaw != "values" or evidence.seen.unused:
        return None
    failing = [failure.arguments for failure in evidence.telling]
    possible = beyond_the_least(failing[0], evidence.seen.words)
    shared = [trait for trait in possible if all(_holds(trait, case) for case in failing)]
    return _first_cure(evidence, shared)


def _shared_traits(evidence: Evidence) -> list[tuple[Trait, float]]:
    """Those that every failing input has, each with the share of other inputs that have it."""
    key, failing = evidence.key, [failure.arguments for failure in evidence.telling]
    if failing and "traits" not in evidence.notes:
        spared = [key.arguments(i) for i in evidence.spared if i < key.tellable]
        fits = evidence.smallest.flaw in ("values", "verify")
        evidence.notes["traits"] = [
            (trait, np.mean([_holds(trait, case) for case in spared] or 1))
            for trait in traits(failing, spared, fits, evidence.seen.words)
            if all(_holds(trait, case) for case in failing)
        ]
    return list(evidence.notes.get("traits", ()))


def _first_cure(evidence: Evidence, suspected: Sequence[Trait]) -> str | None:
    is_cured = partial(_is_cured, evidence)
    cures = [
        Experiment(_finding(trait, evidence), trait.cure, is_cured, partial(_placebo, trait))
        for trait in suspected
        if trait.cure
    ]
    return first_confirmed(evidence, cures)


def _placebo(trait: Trait, case: Arguments) -> Arguments:
    """A slight change to every real argument that can have one and keep the trait."""
    changes: dict[str, Any] = {}
    for name in nudgeable(case):
        if type(value := case[name]) is not int:
            step = 0.013 * (np.abs(value) + (value == 0))
            uneven = 1.5 + np.cos(np.arange(np.size(value))).reshape(np.shape(value))
            for new in (value + step * uneven[()], value + step):
                if _holds(trait, {**case, **changes, name: new}):
                    changes[name] = new
                    break
    return changes


def _sets_off(trait: Trait, evidence: Evidence) -> bool:
    """Does the function fail on an input that it managed, once that is given the trait?"""
    key, outcomes = evidence.key, evidence.seen.outcomes
    if not (trait.cause and can_run(evidence)):
        return False

    def fails(trial: Trial) -> bool | None:
        flaw = trial.key.flaw(trial.index, trial.outcome, trial.expected.value)
        return bool(flaw and (flaw[0] in BROKEN) == evidence.is_broken) or None

    managed = [
        Failure(i, True, key.arguments(i), key.expected[i].value, outcomes[i], "values", "")
        for i in evidence.spared
        if i < key.shown and not _holds(trait, key.arguments(i))
    ]
    experiment = Experiment("", trait.cause, fails)
    usable = [case for case in managed if case.size <= LARGEST_CASE][:CONFIRMATIONS]
    return any(verdicts_on(evidence, [(experiment, case) for case in usable]))


def _is_clear_cut(evidence: Evidence) -> bool:
    """Are there enough cases on each side? A hidden one is much like its shown twin."""
    failing = sum(failure.shown for failure in evidence.found)
    spared = sum(i < evidence.key.shown for i in evidence.spared)
    return spared > 1 and 1 / math.comb(failing + spared, spared) < CHANCE


def _holds(trait: Trait, case: Arguments) -> bool:
    with suppress(Exception):  # an argument's type may differ from case to case
        return bool(trait.holds(case))
    return False


def _finding(trait: Trait, evidence: Evidence) -> str:
    if evidence.is_broken:
        advice = trait.advice * ("fixed" in trait.advice)  # the error has had its own
        return f"That happens when {trait.present}, and not when {trait.absent}. {advice}".strip()
    said = f"It is right when {trait.absent}, and goes wrong when {trait.present}. {trait.advice}"
    return said.strip()


def _is_cured(evidence: Evidence, trial: Trial) -> bool | None:
    flaw = trial.key.flaw(trial.index, trial.outcome, trial.expected.value)
    if evidence.is_broken:
        return not flaw or flaw[0] not in BROKEN
    # A result that is 0 or all alike, or an input handed back, is too easy to get right.
    numbers, inputs = flat(trial.expected.value), trial.key.task.cases[trial.index]
    if evidence.smallest.flaw == "misfit" and numbers is not None and len(numbers) > 1:
        return not flaw
    if numbers is not None and np.ptp([*numbers, *[0] * (len(numbers) == 1)]) < 1e-9:
        return None
    return None if any(np.array_equal(numbers, flat(a)) for a in inputs) else not flaw  # type: ignore[arg-type]


def _by_result(evidence: Evidence) -> str | None:
    """The failing cases may share their right result, and nothing else."""
    key = evidence.key
    failing = [failure.expected for failure in evidence.telling]
    spared = [key.expected[i].value for i in evidence.spared if i < key.tellable]
    if min(len(failing), len(spared)) < 2 or not isinstance(failing[0], str | int | float):
        return None
    commonest = 0 if 0 in failing else max(failing, key=failing.count)
    kinds: dict[str, Callable[[Any], bool]] = {
        f"`{commonest!r}`": lambda value: value == commonest,
        "negative": lambda value: not isinstance(value, str) and value < 0,
    }
    for words, holds in kinds.items():
        count = sum(map(holds, failing))
        is_special = words == "negative" or commonest == 0 or isinstance(commonest, str | bool)
        if is_special and count >= max(2, len(failing) / 4) and not any(map(holds, spared)):
            some = "exactly" if count == len(failing) else "every time"
            return f"It goes wrong {some} when the result should be {words}: look at that case."
    return None
