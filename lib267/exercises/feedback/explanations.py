"""The explanations of a function's failure, in the order in which they are tried."""

import gc
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

import numpy as np

from lib267.exercises.exercise import Context
from lib267.exercises.feedback import crashes, numbers
from lib267.exercises.feedback.easing import imitation_when_eased
from lib267.exercises.feedback.effects import (
    cross_talk,
    ignored_entries,
    needless_effect,
    no_effect,
    no_effect_on_part,
    wrong_width,
)
from lib267.exercises.feedback.evidence import BROKEN, Evidence, Explanation, first_said
from lib267.exercises.feedback.examples import curve, example
from lib267.exercises.feedback.imitation import DOUBTFUL, VAGUE, imitation, partial_imitation
from lib267.exercises.feedback.mistakes import confirmed, named_mistake, told
from lib267.exercises.feedback.origins import needless_search
from lib267.exercises.feedback.progress import Progress
from lib267.exercises.feedback.remarks import (
    changed_input,
    forbidden_call,
    hidden_case,
    needless_chance,
    notebook_variable,
    unused_argument,
)
from lib267.exercises.feedback.repair import locate
from lib267.exercises.feedback.symptoms import (
    authors_sentence,
    crash,
    misfit,
    missing_return,
    not_finite,
    other_misfit,
    traced_not_finite,
)
from lib267.exercises.feedback.tables import wrong_table
from lib267.exercises.feedback.triggers import easier_input, least_input, trigger
from lib267.exercises.feedback.units import wrong_scaling
from lib267.exercises.function_key import Failure, FunctionKey
from lib267.exercises.result import Result
from lib267.runtime.observations import Attempt
from lib267.runtime.plain import WRAPPED

ONE_CHANGE = "One small change"
BY_HAND = "Work through a small input by hand, and print each step to find the first that differs."


def wrong_interval(evidence: Evidence) -> str | None:
    if not (sides := numbers.centre_or_width(evidence)):
        return None
    right, wrong = sides
    factor = first_said([wrong_width], evidence) if wrong == "width" else None
    return f"Your interval has the right {right}, but the wrong {wrong}. {factor or ''}".strip()


def prepare(evidence: Evidence) -> None:
    """The last resort takes a while to start, and can do that during the slower experiments."""
    if not _is_plain(evidence):
        evidence.context.prepare()


def _is_plain(evidence: Evidence) -> bool:
    if raised := evidence.smallest.outcome.raised:
        return crashes.speaks_for_itself(raised)
    failure = evidence.smallest
    return failure.flaw == "verify" or WRAPPED in failure.detail


def one_small_change(evidence: Evidence) -> str | None:
    if not (run := evidence.context.variants) or _is_plain(evidence):
        return None
    is_patient, progress = evidence.context.is_patient, evidence.notes.get(Progress)
    remark = locate(evidence.key, evidence.found, run, is_patient, progress)
    return f"{ONE_CHANGE} would make it pass. {remark[:400]}" if remark else None


def partial_change(evidence: Evidence) -> str | None:
    remark = getattr(evidence.notes.get(Progress), "remark", None)
    return remark and f"{ONE_CHANGE} would mend a part of it. {remark[:400]}"


#: Unless the answer behaves like a named mistake, its message opens with the first of these,
SYMPTOMS: list[Explanation] = [
    crash,
    missing_return,
    misfit,
    traced_not_finite,
    authors_sentence,
    wrong_table,
]
#: goes on with the first of these, which say what is wrong with the values,
CAUSES: list[Explanation] = [
    numbers.relation,
    numbers.lost_digits,
    prepare,
    imitation,
    numbers.handed_back,
    no_effect,
]
#: or failing that with the first of these, which say where to look,
CLUES: list[Explanation] = [
    numbers.wrong_entries,
    trigger,
    numbers.resemblance,
    wrong_interval,
]
#: or, if no small change mends it either, with the first of these, the quick ones first,
WEAK_CLUES: list[Explanation] = [ignored_entries, easier_input, no_effect_on_part]
LAST_CLUES: list[Explanation] = [partial_imitation, imitation_when_eased]
#: and, unless that named a mistake, the first of these, which find one fault among several,
ONE_OF_SEVERAL: list[Explanation] = [cross_talk, wrong_scaling, partial_change, numbers.rounding]
#: or, when all else fails, with the first of these,
FAINT_CLUES: list[Explanation] = [
    other_misfit,
    needless_search,
    needless_effect,
    numbers.impossibility,
    least_input,
]
#: and ends with every one of these. The last resort is `one_small_change`.
REMARKS: list[Explanation] = [
    unused_argument,
    notebook_variable,
    changed_input,
    forbidden_call,
    needless_chance,
    hidden_case,
]
#: For wrong values, beside a crash on most inputs.
SECOND_CAUSES: list[Explanation] = [authors_sentence, numbers.relation, imitation, trigger]
#: These say how an answer ran. The others compare it with the right one.
DISCREET: list[Explanation] = [crash, missing_return, not_finite]


def explained(failed: Result, key: FunctionKey, seen: Attempt, context: Context) -> Result:
    if not (found := key.failures(seen.outcomes)):  # it was refused, and has been told why
        return failed
    found = confirmed(key, found)
    mistake = named_mistake(key, seen.outcomes, found, seen.words)
    failed = replace(failed, mistake=mistake.name if mistake else None)
    if not (kinds := list(_kinds(key, seen, context, found))):
        return failed.concealed()
    main, *others = kinds
    shown = main.smallest
    failed = replace(failed, example=example(shown, key), curve=curve(found, shown, key))
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"), _uncollected():
        if mistake:
            message = told(mistake, seen.words)
            # `verify` goes by symptoms, so an answer that is mostly right needs to hear when it is not.
            is_rare = key.verify and 2 * len(found) < len(main.spared)
            when = _without_advice(first_said([trigger], main)) if is_rare else ""
            return replace(failed, message=f"{message} {when}".strip(), discreet=message)
        said = _diagnosis(main, failed.message)
        # Code that mostly crashes runs only where sizes are 1 or equal, and can resemble anything.
        is_located = any(sentence and sentence.startswith(ONE_CHANGE) for sentence in said)
        for other in others:
            if other.is_broken:
                said += ["On other inputs it fails in another way.", first_said(SYMPTOMS, other)]
                said.append(first_said([trigger], other))
            elif cause := first_said([] if is_located else SECOND_CAUSES, other):
                said += ["Where it does give a result, that is wrong too.", cause]
    discreet = next(filter(None, (first_said(DISCREET, e) for e in kinds)), failed.discreet)
    return replace(failed, message=" ".join(filter(None, said)), discreet=discreet)


@contextmanager
def _uncollected() -> Iterator[None]:
    """In a large notebook, one search for garbage would use up an experiment's time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _kinds(
    key: FunctionKey, seen: Attempt, context: Context, found: Sequence[Failure]
) -> Iterator[Evidence]:
    """The failures with a result, and those without. The ordinary come before the extreme."""
    open_to_view = [failure for failure in found if failure.index < key.first_private]
    broken = [failure for failure in open_to_view if failure.flaw in BROKEN]
    valued = [failure for failure in open_to_view if failure.flaw not in BROKEN]
    passing = sorted({*range(key.first_private)} - {failure.index for failure in found})
    unbroken = passing + [failure.index for failure in valued]
    kinds = [(valued, passing), (broken, unbroken)]
    for failures, spared in sorted(kinds, key=lambda kind: -sum(f.shown for f in kind[0])):
        if failures:
            yield Evidence(key, seen, context, failures, spared)


def _diagnosis(evidence: Evidence, count: str) -> list[str | None]:
    symptom = first_said(SYMPTOMS, evidence)
    # An author's sentence is a cause already, and such exercises tend to be slow to run.
    cause = None if evidence.smallest.flaw == "verify" else first_said(CAUSES, evidence)
    remarks = [first_said([remark], evidence) for remark in REMARKS]
    if cause:
        is_often_right = 2 * len(evidence.spared) >= len(evidence.found)
        clue = _without_advice(first_said([trigger] * is_often_right, evidence))
        is_doubtful = evidence.notes.get(DOUBTFUL)
        may_search = (is_doubtful or evidence.notes.get(VAGUE)) and evidence.context.is_patient
        pointer = first_said([one_small_change], evidence) if may_search else None
        cause = count * (not symptom) if pointer and is_doubtful else cause
        return [symptom, cause, clue, *remarks, pointer]
    lead, pointer = _leads(evidence, symptom)
    parts = first_said([numbers.wrong_parts], evidence)
    zeros = first_said([numbers.lost_zeros], evidence)
    said = [symptom or count, parts, lead, zeros, *remarks, pointer]
    if symptom or lead or pointer or evidence.seen.unused:
        return said
    return [*said, first_said([numbers.direction], evidence), BY_HAND]


def _leads(evidence: Evidence, symptom: str | None) -> tuple[str | None, str | None]:
    """Where the cause is unknown: a clue, and a pointer to one fault."""
    if not (clue := first_said(CLUES, evidence)):
        evidence.notes[Progress] = Progress(evidence)
    weak = cache(lambda: clue or first_said(WEAK_CLUES, evidence))
    is_told = symptom and evidence.smallest.flaw != "misfit"
    may_search = evidence.context.is_patient or not (is_told or evidence.seen.unused or weak())
    if may_search and (pointer := first_said([one_small_change], evidence)):
        return _without_advice(clue), pointer
    if not weak() and (named := first_said(LAST_CLUES, evidence)):
        return named, None
    pointer = first_said(ONE_OF_SEVERAL, evidence)
    return weak() or (None if pointer else first_said(FAINT_CLUES, evidence)), pointer


def _without_advice(clue: str | None) -> str:
    """The advice is a guess at the cause."""
    return re.sub(r"\. .*", ".", clue or "")
