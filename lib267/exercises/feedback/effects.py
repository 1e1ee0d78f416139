"""Which inputs an answer takes no notice of, and which it heeds when it should not."""

import math
from functools import partial
from typing import Any

import numpy as np

from lib267.exercises.feedback.evidence import Evidence, flat, floats, listed
from lib267.exercises.feedback.experiments import (
    Experiment,
    Trial,
    first_confirmed,
    nudgeable,
    verdicts_on,
)
from lib267.exercises.feedback.suspects import Suspects
from lib267.exercises.feedback.traits import Arguments
from lib267.exercises.values import agree

NO_EFFECT = "Changing {} has no effect on your result, but it should."
ORDER_MATTERS = (
    "Reversing the order of the points changes your result, but it should not. So look for a step"
    " that treats early and late ones differently."
)
PARTS: dict[int, dict[str, Any]] = {
    1: {
        "anything but the first entry of ": np.s_[1:],
        "the first entry of ": np.s_[:1],
        "the last entry of ": np.s_[-1:],
    },
    2: {
        "anything but the first row of ": np.s_[1:],
        "the first row of ": np.s_[:1],
        "the last row of ": np.s_[-1:],
        "the last column of ": np.s_[:, -1:],
    },
}


def no_effect(evidence: Evidence) -> str | None:
    experiments = [
        Experiment(NO_EFFECT.format(f"`{name}`"), partial(_nudge, name, ...), _is_unmoved)
        for name in nudgeable(evidence.smallest.arguments)
    ]
    return first_confirmed(evidence, experiments, strict=True) if _may_ignore(evidence) else None


def ignored_entries(evidence: Evidence) -> str | None:
    """A choice often stays the same whatever changes, so the whole argument is the control."""
    case = evidence.smallest.arguments
    experiments = [
        Experiment(
            NO_EFFECT.format(f"{words}`{name}`"),
            partial(_nudge, name, part),
            _is_unmoved,
            partial(_nudge, name, ...),
        )
        for name in nudgeable(case)
        for words, part in PARTS.get(np.ndim(case[name]), {}).items()
    ]
    return first_confirmed(evidence, experiments, strict=True) if _may_ignore(evidence) else None


def no_effect_on_part(evidence: Evidence) -> str | None:
    """A part such as a threshold moves only for a large change, so an argument is reversed."""

    def reverse(name: str, case: Arguments) -> Arguments:
        return {name: case[name][::-1].copy()}

    experiments = [
        Experiment(
            f"The part `{part}` stays the same when `{name}` is reversed, but it should change.",
            partial(reverse, name),
            partial(_is_unmoved, part=i),
        )
        for name, _ in reversed(list(floats(evidence.smallest.arguments)))
        for i, part in enumerate(evidence.key.part_names)
    ]
    return first_confirmed(evidence, experiments, strict=True) if _may_ignore(evidence) else None


def needless_effect(evidence: Evidence) -> str | None:
    """A change to which the right result is blind, and the answer's is not."""

    def shift(name: str, case: Arguments) -> Arguments:
        return {name: case[name] + 1}

    def reverse(case: Arguments) -> Arguments:
        return {name: case[name][::-1].copy() for name in Suspects.of(evidence.key).per_point}

    experiments = [
        Experiment(
            f"Adding 1 to every entry of `{name}` changes your result, but it should not. So look at"
            f" how the mean of `{name}` comes in.",
            partial(shift, name),
            _moves_alone,
        )
        for name, _ in floats(evidence.smallest.arguments)
    ]
    if all(array.ndim == 1 for _, array in floats(evidence.smallest.arguments)):
        experiments.append(Experiment(ORDER_MATTERS, reverse, _moves_alone))
    return first_confirmed(evidence, experiments, strict=True) if _may_ignore(evidence) else None


def cross_talk(evidence: Evidence) -> str | None:
    """Where a result has a row for each point, one point may spoil the row of another."""

    def nudge(name: str, row: int, case: Arguments) -> Arguments:
        changed = case[name].copy()
        changed[row] += 1.37 * np.ptp(changed, axis=0)  # a column of ones stays
        return {name: changed}

    usable = evidence.usable
    if evidence.smallest.flaw != "values":
        return None
    experiments = [
        Experiment(
            f"Changing only the {one} point in `{name}` changes your result for the {other} one, but"
            " it should not. Look for a step that mixes those points together.",
            partial(nudge, name, row),
            partial(_moves_alone, row=-1 - row),
        )
        for name, _ in floats(evidence.smallest.arguments)
        if all(getattr(f.expected, "shape", ())[:1] == f.arguments[name].shape[:1] for f in usable)
        for row, one, other in ((-1, "last", "first"), (0, "first", "last"))
    ]
    return first_confirmed(evidence, experiments, strict=True) if _may_ignore(evidence) else None


def _moves_alone(trial: Trial, row: int | None = None) -> bool | None:
    values = trial.before.expected, trial.expected.value, trial.before.outcome.value
    want, want_now, got, got_now = (
        value if row is None else value[row] for value in (*values, trial.outcome.value)
    )
    if trial.outcome.raised or not agree(want, want_now, 1e-7, 1e-12):
        return False
    # On a special case, such as a fit of degree 0, no point has an effect.
    return not agree(got, got_now, 1e-4, 1e-9) or (False if row is None else None)


def wrong_width(evidence: Evidence) -> str | None:
    """The one number that changes how many times too wide an interval is."""
    usable, verdicts = evidence.usable, {}
    for name in nudgeable(usable[0].arguments):
        nudge = Experiment("", partial(_nudge, name, ...), _keeps_ratio_of_widths)
        verdicts[name] = verdicts_on(evidence, [(nudge, failure) for failure in usable])
    moving = [name for name, found in verdicts.items() if False in found]
    idle = [f"`{name}`" for name in verdicts if name not in moving and any(verdicts[name])]
    if len(moving) != 1 or not idle or not isinstance(usable[0].arguments[moving[0]], float):
        return None
    return (
        f"It is off by a factor that changes with `{moving[0]}`, and not with the values of"
        f" {listed(idle, 'or')}. So look at the step that uses `{moving[0]}`."
    )


def _keeps_ratio_of_widths(trial: Trial) -> bool | None:
    before = trial.before
    intervals = before.outcome.value, before.expected, trial.outcome.value, trial.expected.value
    got, want, got_now, want_now = (high - low for low, high in intervals)
    if not got or math.isclose(want, want_now):
        return None
    return math.isclose(got * want_now, got_now * want, rel_tol=1e-7)


def _may_ignore(evidence: Evidence) -> bool:
    # Where it is mostly right, each argument clearly has its effect, if not on these cases.
    if evidence.is_broken or evidence.seen.unused or 2 * len(evidence.found) < len(evidence.spared):
        return False
    if "round" in evidence.seen.words:  # it hides any small effect
        return False
    return len({repr(failure.outcome.value) for failure in evidence.telling[:4]}) > 2


def _nudge(name: str, part: Any, case: Arguments) -> Arguments:
    if not np.ndim(case[name]):
        return {name: case[name] + 1 if type(case[name]) is int else 0.6 * case[name]}
    array = case[name].copy()
    array[part] *= 0.8 + 0.1 * np.cos(np.arange(array[part].size)).reshape(array[part].shape)
    return {name: array}


def _is_unmoved(trial: Trial, part: int | None = None) -> bool | None:
    def moves(before: Any, after: Any, rtol: float) -> bool:
        one, other = (flat(value if part is None else value[part]) for value in (before, after))
        return not agree(one, other, rtol, 0)

    if trial.outcome.raised or moves(trial.before.outcome.value, trial.outcome.value, 1e-12):
        return False
    return moves(trial.before.expected, trial.expected.value, 1e-4) or None
