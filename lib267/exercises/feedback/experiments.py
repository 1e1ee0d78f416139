"""Run an answer and the reference on varied inputs, to see whether a finding holds."""

import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from lib267.exercises.feedback.evidence import (
    Evidence,
    flat,
)
from lib267.exercises.feedback.traits import Arguments
from lib267.exercises.function_key import Failure, FunctionKey, Secret
from lib267.exercises.values import is_finite
from lib267.runtime.observations import Outcome
from lib267.runtime.timing import TimeUp, within

SECONDS = 0.5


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


def nudgeable(case: Arguments) -> list[str]:
    return [
        name
        for name, value in case.items()
        if type(value) in (int, float, np.float64)
        or (isinstance(value, np.ndarray) and value.dtype.kind == "f")
    ]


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


def first_confirmed(
    evidence: Evidence, experiments: Sequence[Experiment], strict: bool = False
) -> str | None:
    """Unless `strict`, a finding may fail on a few cases, for an answer can have a second fault."""
    usable = evidence.usable
    if not (experiments and usable and can_run(evidence)):
        return None
    for number, lead in enumerate(usable[:3]):
        first = verdicts_on(evidence, [(experiment, lead) for experiment in experiments])
        for experiment in itertools.compress(experiments, first):
            more = verdicts_on(evidence, [(experiment, f) for f in usable if f is not lead])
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
    verdicts = verdicts_on(evidence, [(control, failure) for failure in evidence.usable])
    # On a busy machine the control may run out of time, and then nothing is known.
    return 2 * verdicts.count(True) > len(verdicts) or not can_run(evidence)


def verdicts_on(
    evidence: Evidence, plan: Sequence[tuple[Experiment, Failure]]
) -> list[bool | None]:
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
