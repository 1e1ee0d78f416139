"""Vary the input, to see what sets a failure off and what the answer takes no notice of."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from lib267.exercises.feedback.evidence import (
    BROKEN,
    CONFIRMATIONS,
    LARGEST_CASE,
    Evidence,
    flat,
    floats,
    listed,
)
from lib267.exercises.feedback.traits import Arguments, Trait, beyond_the_least, traits
from lib267.exercises.function_key import Failure, FunctionKey, Secret
from lib267.exercises.values import agree, is_finite
from lib267.runtime.observations import Outcome
from lib267.runtime.timing import TimeUp, within

SECONDS = 0.5
#: How likely it may be that a trait divides the cases as it does by chance.
CHANCE = 0.04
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


@dataclass(frozen=True)
class Trial:
    """One failing case with some arguments changed: case `index` of `key`."""

    before: Failure
    key: FunctionKey
    index: int
    outcome: Outcome

    @property
    def expected(self) -> Outcome:
        return self.key.outcomes_of(self.key.reference)[self.index]


@dataclass(frozen=True)
class Experiment:
    finding: str
    vary: Callable[[Arguments], Arguments]
    #: Does a trial bear the finding out? None if it says nothing either way.
    supports: Callable[[Trial], bool | None]
    #: Another change. If that bears the finding out as well, it is a coincidence.
    control: Callable[[Arguments], Arguments] | None = None


def no_effect(evidence: Evidence) -> str | None:
    if not _may_ignore(evidence):
        return None
    return _first_confirmed(evidence, list(_nudges(evidence.telling[0].arguments)), strict=True)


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
    return _first_confirmed(evidence, experiments, strict=True) if _may_ignore(evidence) else None


def needless_effect(evidence: Evidence) -> str | None:
    """A change to which the right result is blind, and the answer's is not."""

    def shift(name: str, case: Arguments) -> Arguments:
        return {name: case[name] + 1}

    experiments = [
        Experiment(
            f"Adding 1 to every entry of `{name}` changes your result, but it should not. So look at"
            f" how the mean of `{name}` comes in.",
            partial(shift, name),
            _moves_alone,
        )
        for name, _ in floats(evidence.smallest.arguments)
    ]
    return _first_confirmed(evidence, experiments, strict=True) if _may_ignore(evidence) else None


def cross_talk(evidence: Evidence) -> str | None:
    """Where a result has a row for each point, one point may spoil the row of another."""

    def nudge(name: str, row: int, case: Arguments) -> Arguments:
        changed = case[name].copy()
        changed[row] += 0.37 * np.ptp(changed, axis=0)  # a column of ones stays
        return {name: changed}

    usable = evidence.usable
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
    return _first_confirmed(evidence, experiments, strict=True) if _may_ignore(evidence) else None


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
    for name in _nudgeable(usable[0].arguments):
        nudge = Experiment("", partial(_nudge, name, ...), _keeps_ratio_of_widths)
        verdicts[name] = _verdicts(evidence, [(nudge, failure) for failure in usable])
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
    return len({repr(failure.outcome.value) for failure in evidence.telling[:4]}) > 2


def _nudges(case: Arguments) -> Iterator[Experiment]:
    for name in _nudgeable(case):
        for words, part in {"": ..., **PARTS.get(np.ndim(case[name]), {})}.items():
            finding = f"Changing {words}`{name}` has no effect on your result, but it should."
            yield Experiment(finding, partial(_nudge, name, part), _is_unmoved)


def _nudgeable(case: Arguments) -> list[str]:
    return [
        name
        for name, value in case.items()
        if type(value) in (int, float, np.float64)
        or (isinstance(value, np.ndarray) and value.dtype.kind == "f")
    ]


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
    shared = [t for t in beyond_the_least(failing[0]) if all(_holds(t, case) for case in failing)]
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
    return _first_confirmed(evidence, cures)


def _placebo(trait: Trait, case: Arguments) -> Arguments:
    """A slight change to every real argument that can have one and keep the trait."""
    changes: dict[str, Any] = {}
    for name in _nudgeable(case):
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
    return any(_verdicts(evidence, [(experiment, case) for case in usable]))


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


def can_run(evidence: Evidence) -> bool:
    """A copy must do what the answer did, or its other results would mean nothing."""
    key = evidence.key
    # A handout cannot say what is right on other inputs, and a secret belongs to its own input.
    if not callable(key.reference) or any(isinstance(part, Secret) for part in key.cases[0]):
        return False
    if "can run" not in evidence.notes:
        lead = evidence.telling[0]
        again = evidence.context.rerun([(lead.index, {})], ())
        same = [
            key.same(lead.outcome, outcome) or lead.outcome.value is outcome.value is None
            for outcome in again
        ]
        evidence.notes["can run"] = same == [True]
    return evidence.notes["can run"]


def _first_confirmed(
    evidence: Evidence, experiments: Sequence[Experiment], strict: bool = False
) -> str | None:
    """Unless `strict`, a finding may fail on a few cases, for an answer can have a second fault."""
    usable = evidence.usable
    if not (experiments and usable and can_run(evidence)):
        return None
    for number, lead in enumerate(usable[:3]):
        first = _verdicts(evidence, [(experiment, lead) for experiment in experiments])
        for experiment in itertools.compress(experiments, first):
            more = _verdicts(evidence, [(experiment, f) for f in usable if f is not lead])
            allowed = 0 if strict else more.count(True) // 2
            holds = more.count(False) <= allowed and more.count(True) >= min(1 + strict, len(more))
            if holds and not _is_coincidence(evidence, experiment):
                return experiment.finding
        if strict and set(first) != {None}:  # with zero weights, say, nothing has an effect
            break
        if number:  # a third case is only for those on which the second said nothing
            experiments = [
                e for e, verdict in zip(experiments, first, strict=True) if verdict is None
            ]
    return None


def _is_coincidence(evidence: Evidence, experiment: Experiment) -> bool:
    if not experiment.control:
        return False
    control = replace(experiment, vary=experiment.control)
    verdicts = _verdicts(evidence, [(control, failure) for failure in evidence.usable])
    return 2 * verdicts.count(True) > len(verdicts)


def _verdicts(evidence: Evidence, plan: Sequence[tuple[Experiment, Failure]]) -> list[bool | None]:
    inputs = {}
    for number, (experiment, failure) in enumerate(plan):
        with suppress(Exception):
            inputs[number] = failure.varied(experiment.vary(failure.arguments))
    verdicts: list[bool | None] = [None] * len(plan)
    key, outcomes = evidence.key.varied(list(inputs.values())), []
    if inputs and can_run(evidence):
        # Either function may never end on an input that it was not written for.
        with suppress(TimeUp):
            returned = evidence.context.rerun(list(inputs.values()), ())
            within(SECONDS, lambda: returned and key.outcomes_of(key.reference))
            outcomes = returned
        evidence.notes["can run"] = bool(outcomes)
    for index, (number, outcome) in enumerate(zip(inputs, outcomes, strict=False)):
        experiment, failure = plan[number]
        outcome.single = failure.outcome.single
        trial = Trial(failure, key, index, outcome)
        with suppress(Exception):  # the author's code was not written for this input
            verdict = experiment.supports(trial)
            is_fair = not (trial.expected.raised or trial.expected.warning)
            if verdict is False or (is_fair and is_finite(flat(trial.expected.value))):
                verdicts[number] = verdict
    return verdicts
