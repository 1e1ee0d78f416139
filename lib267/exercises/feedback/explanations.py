"""The explanations of a function's failure, in the order in which they are tried."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

import numpy as np

from lib267.exercises.exercise import Context
from lib267.exercises.feedback import crashes, numbers
from lib267.exercises.feedback.easing import imitation_when_eased
from lib267.exercises.feedback.evidence import BROKEN, Evidence, listed
from lib267.exercises.feedback.examples import curve, example
from lib267.exercises.feedback.experiments import (
    cross_talk,
    easier_input,
    least_input,
    needless_effect,
    no_effect,
    no_effect_on_part,
    trigger,
    wrong_width,
)
from lib267.exercises.feedback.imitation import UNNAMED, imitation, partial_imitation
from lib267.exercises.feedback.mistakes import confirmed, named_mistake, told
from lib267.exercises.feedback.objections import modified_input, ruled_out_call
from lib267.exercises.feedback.origins import origin_of_not_finite
from lib267.exercises.feedback.progress import Progress
from lib267.exercises.feedback.repair import locate
from lib267.exercises.feedback.shapes import in_symbols
from lib267.exercises.feedback.tables import wrong_rows, wrong_table
from lib267.exercises.feedback.units import wrong_scaling
from lib267.exercises.function_key import Failure, FunctionKey
from lib267.exercises.result import Result
from lib267.exercises.values import has_table
from lib267.runtime.inspection import Reach
from lib267.runtime.observations import Attempt
from lib267.runtime.observing import words_in
from lib267.runtime.plain import WRAPPED

DRIVEN = "This check calls your function and gathers what it returns into one result. "
PRINT_STEPS = "Print each step, to find the first that is not finite."
BY_HAND = "Work through a small input by hand, and print each step to find the first that differs."


def crash(evidence: Evidence) -> str | None:
    failure = evidence.smallest
    if not (raised := failure.outcome.raised):
        return None
    if failure.outcome.in_course and evidence.key.public:  # the line would be private source
        raised = replace(raised, line="")
    # An error's text could quote a hidden input, and so could the variables.
    scene = failure.outcome.scene if failure.shown and not failure.outcome.in_course else ""
    said = [
        f"Your function {raised.cause(quote=failure.shown)}",
        crashes.advice(raised),
        _on_overflow(evidence, raised.kind),
        scene[:300],
    ]
    return " ".join(filter(None, said))


def _on_overflow(evidence: Evidence, trouble: str) -> str:
    """A formula that is wrong on ordinary inputs too needs more than rearranging."""
    key, outcomes = evidence.key, evidence.seen.outcomes
    if "overflow" in trouble.lower() and all(key.is_right(i, outcomes[i]) for i in evidence.spared):
        return "Rearrange the formula so that no step gets huge."
    return ""


def missing_return(evidence: Evidence) -> str | None:
    if evidence.smallest.flaw != "none":
        return None
    tests_type = bool({"isinstance", "type"} & {*evidence.seen.words}) and not evidence.spared
    return (
        "Your function returned `None`. It reaches no `return` with a result."
        + " Printing a value does not return it." * bool(evidence.smallest.outcome.printed)
        + " Does your test of a type let numpy arrays through?" * tests_type
    )


def misfit(evidence: Evidence) -> str | None:
    if evidence.smallest.flaw != "misfit":
        return None
    said = evidence.smallest.detail
    if has_table(evidence.smallest.expected):
        return f"{said} {_first([wrong_rows], evidence) or ''}".strip()
    first, _, advice = said.partition(". ")
    is_exact = re.search("transposed|length 1", advice)
    # A slip of the usual kinds would spoil most cases.
    if not is_exact and len(evidence.spared) > len(evidence.found):
        said, advice = f"{first.rstrip('.')}.", ""
    if not is_exact and (symbols := _first([in_symbols], evidence)):
        said = f"{first.rstrip('.')}. {symbols} {'' if 'has' in symbols else advice}".strip()
    return DRIVEN * bool(evidence.key.task.driver) + said


def not_finite(evidence: Evidence, origin: str | None = None) -> str | None:
    if evidence.smallest.flaw != "not finite":
        return None
    warning = evidence.smallest.outcome.warning
    quoted = f' Numpy says "{warning.rstrip(".")}".' if warning else ""
    said = [crashes.cure(warning), origin, _on_overflow(evidence, warning)]
    advice = " ".join(filter(None, said)) or PRINT_STEPS
    return f"Your result is not finite: it contains `nan` or `inf`.{quoted} {advice}"


def traced_not_finite(evidence: Evidence) -> str | None:
    return not_finite(evidence) and not_finite(evidence, _first([origin_of_not_finite], evidence))


def authors_sentence(evidence: Evidence) -> str | None:
    return evidence.smallest.detail if evidence.smallest.flaw == "verify" else None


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


def wrong_interval(evidence: Evidence) -> str | None:
    said = numbers.centre_or_width(evidence)
    factor = _first([wrong_width], evidence) if said and "wrong width" in said else None
    return f"{said} {factor}" if factor else said


def prepare(evidence: Evidence) -> None:
    """The last resort takes a while to start, and can do that during the slower experiments."""
    if not _is_plain(evidence):
        evidence.context.prepare()


def _is_plain(evidence: Evidence) -> bool:
    if raised := evidence.smallest.outcome.raised:
        return crashes.speaks_for_itself(raised)
    failure = evidence.smallest
    return failure.flaw == "verify" or WRAPPED in failure.detail or bool(evidence.seen.unused)


def one_small_change(evidence: Evidence) -> str | None:
    run = evidence.context.variants
    is_patient, progress = evidence.context.is_patient, evidence.notes.get(Progress)
    remark = run and locate(evidence.key, evidence.found, run, is_patient, progress)
    return f"One small change would make it pass. {remark[:400]}" if remark else None


def partial_change(evidence: Evidence) -> str | None:
    remark = getattr(evidence.notes.get(Progress), "remark", None)
    return remark and f"One small change would mend a part of it. {remark[:400]}"


Explanation = Callable[[Evidence], str | None]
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
WEAK_CLUES: list[Explanation] = [easier_input, no_effect_on_part]
LAST_CLUES: list[Explanation] = [partial_imitation, imitation_when_eased]
#: and the first of these, which find one fault whatever the others are,
ONE_OF_SEVERAL: list[Explanation] = [cross_talk, wrong_scaling, partial_change]
#: or, when all else fails, with the first of these,
FAINT_CLUES: list[Explanation] = [needless_effect, numbers.impossibility, least_input]
#: and ends with every one of these. The last resort is `one_small_change`.
REMARKS: list[Explanation] = [
    unused_argument,
    notebook_variable,
    changed_input,
    forbidden_call,
    needless_chance,
    hidden_case,
]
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
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        if mistake:
            message = told(mistake, seen.words)
            # `verify` goes by symptoms, so an answer that is mostly right needs to hear when it is not.
            is_rare = key.verify and 2 * len(found) < len(main.spared)
            when = _without_advice(_first([trigger], main)) if is_rare else ""
            return replace(failed, message=f"{message} {when}".strip(), discreet=message)
        said = _diagnosis(main, failed.message)
        for other in others:
            if other.is_broken:
                said += ["On other inputs it fails in another way.", _first(SYMPTOMS, other)]
                said.append(_first([trigger], other))
            elif cause := _first([authors_sentence, numbers.relation, imitation, trigger], other):
                said += ["Where it does give a result, that is wrong too.", cause]
    discreet = next(filter(None, (_first(DISCREET, e) for e in kinds)), failed.discreet)
    return replace(failed, message=" ".join(filter(None, said)), discreet=discreet)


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
    symptom = _first(SYMPTOMS, evidence)
    # An author's sentence is a cause already, and such exercises tend to be slow to run.
    cause = None if evidence.smallest.flaw == "verify" else _first(CAUSES, evidence)
    remarks = [_first([remark], evidence) for remark in REMARKS]
    if cause:
        is_often_right = 2 * len(evidence.spared) >= len(evidence.found)
        clue = _without_advice(_first([trigger] * is_often_right, evidence))
        # Words that fit any function are vague, and one slip can look like two faults.
        unnamed = evidence.notes.get(UNNAMED, 0) * evidence.context.is_patient
        pointer = _first([one_small_change] * (unnamed > 0 and not _is_plain(evidence)), evidence)
        cause = count * (not symptom) if pointer and unnamed > 1 else cause
        return [symptom, cause, clue, *remarks, pointer]
    lead, pointer = _leads(evidence, symptom)
    parts, zeros = (_first([each], evidence) for each in (numbers.wrong_parts, numbers.lost_zeros))
    said = [symptom or count, parts, lead, zeros, *remarks, pointer]
    if symptom or lead or pointer or evidence.seen.unused:
        return said
    return [*said, _first([numbers.direction], evidence), BY_HAND]


def _leads(evidence: Evidence, symptom: str | None) -> tuple[str | None, str | None]:
    """Where the cause is unknown: a clue, and a pointer to one fault."""
    if not (clue := _first(CLUES, evidence)):
        evidence.notes[Progress] = Progress(evidence)
    is_told = bool(clue or (symptom and evidence.smallest.flaw != "misfit"))
    weak = cache(lambda: clue or _first(WEAK_CLUES, evidence))
    may_search = evidence.context.is_patient or not (is_told or weak())
    if pointer := _first([one_small_change] * (may_search and not _is_plain(evidence)), evidence):
        return _without_advice(clue), pointer
    if named := not weak() and _first(LAST_CLUES, evidence):
        return named, None
    pointer = _first(ONE_OF_SEVERAL, evidence)
    return weak() or _first(FAINT_CLUES * (not pointer), evidence), pointer


def _without_advice(clue: str | None) -> str:
    """The advice is a guess at the cause."""
    return re.sub(r"\. .*", ".", clue or "")


def _first(explanations: Sequence[Explanation], evidence: Evidence) -> str | None:
    for explanation in explanations:
        with suppress(Exception):  # an answer can return what no explanation expects
            if said := explanation(evidence):
                return said
    return None
