"""What is wrong with a result that has the right type and shape."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from lib267.exercises.feedback import patterns
from lib267.exercises.feedback.evidence import Evidence, flat, listed
from lib267.exercises.feedback.tables import numeric_columns
from lib267.exercises.values import (
    RESULT,
    Misfit,
    agree,
    capitalised,
    close,
    conform,
    is_numeric,
    leaves,
)
from lib267.runtime.tables import Table

NEAR_MISS = 1e-3
MOST_PARTS, MOST_SAMPLES = 5, 12
#: What loses digits, by the names in an answer's code.
LOSSES = {
    "float32": "`float32` keeps only seven digits. Use `float`.",
    "round": "`round` throws digits away. Keep them all.",
    "around": "`around` throws digits away. Keep them all.",
}
ROUNDED = f"Your result is rounded. {LOSSES['round']}"
ENTRIES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "is 0": lambda a: a == 0,
    "is negative": lambda a: a < 0,
    "is positive": lambda a: a > 0,
    "is 0 or less": lambda a: a <= 0,
    "is 0 or more": lambda a: a >= 0,
}


def relation(evidence: Evidence) -> str | None:
    """A simple rule that turns the right result into the answer's, on every case."""
    key, expected = evidence.key, evidence.smallest.expected
    if evidence.is_broken or evidence.smallest.flaw == "misfit":
        return None
    if isinstance(expected, tuple) and len(expected) <= MOST_PARTS:
        pairs = [(key.expected[i].value, evidence.seen.outcomes[i].value) for i in _cases(evidence)]
        for order in list(permutations(range(len(expected))))[1:]:
            reordered = ((tuple(want[i] for i in order), got) for want, got in pairs)
            if pairs and all(agree(*pair, key.rtol, key.atol) for pair in reordered):
                return "You return the right items in the wrong order."
    return _about_parts(evidence, patterns.relations)


def resemblance(evidence: Evidence) -> str | None:
    if evidence.smallest.flaw == "verify":  # the reference's result is only one of the right ones
        return None
    likeness = _about_parts(evidence, patterns.resemblances)
    return likeness or _near_miss(evidence)


def impossibility(evidence: Evidence) -> str | None:
    return _about_parts(evidence, patterns.impossibilities)


def centre_or_width(evidence: Evidence) -> tuple[str, str] | None:
    """The one that is right, and the one that is wrong and so spoils both ends of an interval."""
    if evidence.is_broken or tuple(evidence.key.part_names) != ("low", "high"):
        return None
    ends = np.array([[flat(f.expected), flat(f.outcome.value)] for f in evidence.telling])
    for sign, right, wrong in ((1, "centre", "width"), (-1, "width", "centre")):
        if len(ends) > 2 and np.allclose(*(ends[..., 1] + sign * ends[..., 0]).T):
            return right, wrong
    return None


def _about_parts(evidence: Evidence, rules: patterns.Rules) -> str | None:
    if evidence.is_broken:
        return None
    parts = _parts(evidence)
    wrong = [part for part in parts if _is_wrong(evidence, parts[part])]
    said = [sentence for part in wrong if (sentence := patterns.explain(part, parts[part], rules))]
    if rules is patterns.relations and said and len(parts) > 1:
        rest = [part for part in wrong if not any(s.startswith(capitalised(part)) for s in said)]
        said += [f"{capitalised(part)} is wrong too." for part in rest]
    return " ".join(said[:3]) or None


def wrong_parts(evidence: Evidence) -> str | None:
    parts = {} if evidence.is_broken else _parts(evidence)
    wrong = [part for part in parts if _is_wrong(evidence, parts[part])]
    right = [part for part in parts if part not in wrong]
    if not (wrong and right) or len(parts) > MOST_PARTS:
        return None
    told = []
    for some in (wrong, right):
        names = [part.removeprefix("the part ").removesuffix(f" of {RESULT}") for part in some]
        told.append(f"{listed(names)} {'are' if names[1:] else 'is'}")
    return f"In your result, {told[0]} wrong; {told[1]} right."


def wrong_entries(evidence: Evidence) -> str | None:
    """Where a result has an entry for each entry of an input: which of them are wrong?"""
    key, samples = evidence.key, _parts(evidence, finite=False).get(RESULT, [])
    if not samples or key.verify:
        return None
    wrong = np.concatenate([~close(s.expected, s.got, key.rtol, key.atol).ravel() for s in samples])
    failing = len(evidence.telling)
    for name in samples[0].arguments:
        if all(np.shape(s.arguments[name]) == s.got.shape != () for s in samples):
            entries = np.concatenate([np.ravel(s.arguments[name]) for s in samples])
            for words, holds in ENTRIES.items():
                there = holds(entries)
                is_clear = min(wrong.sum(), (~there).sum()) > 3 and wrong[there].mean() > 0.6
                # Where whole cases are wrong, the entries tell no more than the cases do.
                is_clear &= any(0 < holds(s.arguments[name]).mean() < 1 for s in samples[:failing])
                is_clear &= np.concatenate([s.expected.ravel() for s in samples])[~there].any()
                if is_clear and not wrong[~there].any():
                    return f"The wrong entries are all at places where `{name}` {words}."
    return None


def lost_digits(evidence: Evidence) -> str | None:
    """A near miss, if something in the code can account for it."""
    if evidence.is_broken:
        return None
    words = {*evidence.seen.words, *["float32"] * evidence.smallest.outcome.single}
    causes = [LOSSES[name] for name in LOSSES if name in words]
    causes += [f"Does the constant `{c}` belong there?" for c in evidence.seen.constants[:1]]
    near = causes and _near_miss(evidence, causes[0])
    if not near and not words.isdisjoint({"round", "around"}) and _is_rounded(evidence):
        return ROUNDED
    return near or None


def rounding(evidence: Evidence) -> str | None:
    """Another fault may be larger, and then the result is no near miss."""
    is_rounded = not {"round", "around"}.isdisjoint(evidence.seen.words) and not evidence.is_broken
    return ROUNDED if is_rounded and _is_rounded(evidence, np.inf) else None


def _is_rounded(evidence: Evidence, gap: float = 0.01) -> bool:
    numbers = np.concatenate([flat(f.outcome.value) for f in evidence.telling])
    wanted = np.concatenate([flat(f.expected) for f in evidence.telling])
    is_short = [np.allclose(side, side.round(6), 0, 1e-12) for side in (numbers, wanted)]
    return is_short == [True, False] and np.median(np.abs(numbers - wanted)) < gap


def _near_miss(evidence: Evidence, cause: str = "") -> str | None:
    gaps = []
    for failure in evidence.telling:
        got, want = flat(failure.outcome.value), flat(failure.expected)
        if got is None or want is None or failure.flaw != "values" or (want == want.round()).all():
            continue
        gaps.append(np.abs(got - want).max() / np.abs(want).max())
    if 2 * len(gaps) <= len(evidence.telling) or not np.quantile(gaps, 0.7) < NEAR_MISS:
        return None
    cause = cause or "Look for a step that is only approximate."
    return (
        f"A near miss: your result is off by about {np.median(gaps):.0e} of its size, and the check"
        f" needs more digits than that. {cause}"
    )


def handed_back(evidence: Evidence) -> str | None:
    """An input that is sometimes the right result, returned on the wrong occasions."""
    key, cases = evidence.key, range(evidence.key.tellable)
    for name in evidence.smallest.arguments:
        does, should = (
            np.array([np.array_equal(key.arguments(i)[name], run[i].value) for i in cases])
            for run in (evidence.seen.outcomes, key.expected)
        )
        if should.sum() > 1 and does[~should].mean() > 0.6 and does[should].mean() < 0.4:
            return (
                f"It tends to return `{name}` unchanged when it should not, and something else when"
                f" `{name}` is the right result. Is a test the wrong way round?"
            )
    return None


def lost_zeros(evidence: Evidence) -> str | None:
    samples = [] if evidence.is_broken else _parts(evidence).get(RESULT, [])
    if all(
        (s.expected % 1 == 0).all() for s in samples
    ):  # a 0 among counts or positions is no sign
        return None
    zeros = [s.got[s.expected == 0] for s in samples if s.expected.any() and not s.expected.all()]
    # A few special inputs give zeros whatever the formula.
    if len(zeros) > max(1, len(samples) / 3) and all(np.abs(got).min() > 1e-6 for got in zeros):
        return "Where an entry should be exactly 0, yours never is: look for the step that makes it so."
    return None


def direction(evidence: Evidence) -> str | None:
    said = []
    for part, samples in _parts(evidence).items():
        if _is_wrong(evidence, samples):
            gaps = np.concatenate([(s.got - s.expected).ravel() for s in samples])
            gaps = gaps[np.abs(gaps) > evidence.key.atol]
            if len(gaps) > 4 and len(set(np.sign(gaps))) == 1:
                side = "large" if gaps[0] > 0 else "small"
                said.append(f"Where {part} is wrong, it is always too {side}.")
    return " ".join(said[:2]) or None


def _cases(evidence: Evidence) -> list[int]:
    spared = [i for i in evidence.spared if i < evidence.key.shown]
    return ([failure.index for failure in evidence.telling] + spared)[:MOST_SAMPLES]


def _is_wrong(evidence: Evidence, samples: Sequence[patterns.Sample]) -> bool:
    tolerance = evidence.key.rtol, evidence.key.atol
    return not all(close(s.expected, s.got, *tolerance).all() for s in samples)


def _parts(evidence: Evidence, finite: bool = True) -> dict[str, list[patterns.Sample]]:
    """Each part of the result, by its name, on every case where it has the right shape."""
    if ("parts", finite) not in evidence.notes:
        parts: dict[str, list[patterns.Sample]] = {}
        for i in _cases(evidence):
            for part, want, got in _named_leaves(evidence, i):
                if is_numeric(want) and (not finite or np.isfinite([want, got]).all()):
                    sides = np.asarray(want, float), np.asarray(got, float)
                    sample = patterns.Sample(evidence.key.arguments(i), *sides)
                    parts.setdefault(part, []).append(sample)
        evidence.notes["parts", finite] = parts
    return evidence.notes["parts", finite]


def _named_leaves(evidence: Evidence, case: int) -> Iterator[tuple[str, Any, Any]]:
    expected, names = evidence.key.expected[case].value, evidence.key.part_names
    try:
        want, got = (conform(expected, v) for v in (expected, evidence.seen.outcomes[case].value))
    except Misfit:
        return
    if isinstance(want, Table):
        yield from numeric_columns(want, got)
        return
    pairs = list(zip(leaves(want), leaves(got), strict=True))
    if isinstance(want, list) and all(is_numeric(leaf) for (_, leaf), _ in pairs) and pairs:
        # How many items a list has may differ from case to case, so it is one part.
        yield RESULT, flat(want), flat(got)
        return
    is_named = isinstance(want, tuple) and len(names) == len(want) == len(pairs)
    for i, ((part, ours), (_, theirs)) in enumerate(pairs[: 2 * MOST_PARTS]):
        yield f"the part `{names[i]}`" if is_named else part, ours, theirs
