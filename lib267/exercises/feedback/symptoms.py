"""How an answer fails, before any cause is known."""

import re
from dataclasses import replace

from lib267.exercises.feedback import crashes
from lib267.exercises.feedback.evidence import Evidence, first_said
from lib267.exercises.feedback.origins import origin_of_not_finite
from lib267.exercises.feedback.shapes import in_symbols
from lib267.exercises.feedback.tables import wrong_rows
from lib267.exercises.values import has_table

DRIVEN = "This check calls your function and gathers what it returns into one result. "
PRINT_STEPS = "Print each step, to find the first that is not finite."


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
        return f"{said} {first_said([wrong_rows], evidence) or ''}".strip()
    first, _, advice = said.partition(". ")
    is_exact = re.search("transpose|length 1", advice)
    # A slip of the usual kinds would spoil most cases.
    if not is_exact and len(evidence.spared) > len(evidence.found):
        said, advice = f"{first.rstrip('.')}.", ""
    if not is_exact and (symbols := first_said([in_symbols], evidence)):
        said = f"{first.rstrip('.')}. {symbols} {'' if 'has' in symbols else advice}".strip()
    return DRIVEN * bool(evidence.key.task.driver) + said


def other_misfit(evidence: Evidence) -> str | None:
    """The handiest failure may have the right shape by chance."""
    found = [failure for failure in evidence.found if failure.flaw == "misfit"]
    if evidence.smallest.flaw == "misfit" or not any(failure.shown for failure in found):
        return None
    fitting = [failure.index for failure in evidence.found if failure.flaw != "misfit"]
    others = replace(evidence, found=found, spared=[*evidence.spared, *fitting], notes={})
    return f"On some inputs the shape is wrong too. {misfit(others)}"


def not_finite(evidence: Evidence, origin: str | None = None) -> str | None:
    if evidence.smallest.flaw != "not finite":
        return None
    warning = evidence.smallest.outcome.warning
    quoted = f' Numpy says "{warning.rstrip(".")}".' if warning else ""
    said = [crashes.cure(warning), origin, _on_overflow(evidence, warning)]
    advice = " ".join(filter(None, said)) or PRINT_STEPS
    return f"Your result is not finite: it contains `nan` or `inf`.{quoted} {advice}"


def traced_not_finite(evidence: Evidence) -> str | None:
    if evidence.smallest.flaw != "not finite":
        return None
    return not_finite(evidence, first_said([origin_of_not_finite], evidence))


def authors_sentence(evidence: Evidence) -> str | None:
    return evidence.smallest.detail if evidence.smallest.flaw == "verify" else None
