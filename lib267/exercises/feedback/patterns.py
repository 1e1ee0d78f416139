"""Explain wrong numbers that match no named mistake, by how they relate to the right ones."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from lib267.exercises.values import capitalised

# A relation that holds on fewer distinct wrong values than this may be a coincidence.
ENOUGH_VALUES = 3

TRANSFORMS: list[tuple[Any, str]] = [
    (np.negative, "has the right size but the opposite sign."),
    (np.transpose, "is the transpose of the right one: rows and columns are swapped."),
    (np.flip, "has the right values in reverse order."),
    (np.abs, "has lost its sign: it is the absolute value of the right one."),
    (np.square, "is the square of the right one."),
    (np.sqrt, "is the square root of the right one."),
    (np.reciprocal, "is 1 over the right one: a fraction is upside down."),
    (lambda e: 1 - e, "is 1 minus the right one: you have the complement."),
    (np.log, "is the logarithm of the right one."),
    (np.exp, "is exp of the right one."),
    (np.trunc, "has lost its fractions. Look for the step that makes it a whole number."),
    *[(partial(np.round, decimals=k), "is rounded. Keep every digit.") for k in range(7)],
]
ECHOES: dict[str, Callable[[np.ndarray], Any]] = {
    "`{}`, unchanged.": lambda a: a,
    "the first entry of `{}`: no later one ever takes its place.": lambda a: a.flat[0],
    "the last entry of `{}`, whatever comes before it.": lambda a: a.flat[-1],
}
LAWS: dict[str, Callable[[np.ndarray], Any]] = {
    "should never be negative, but it is.": lambda a: (a > -1e-12).all(),
    "should add up to 1, but it does not.": lambda a: np.isclose(a.sum(), 1),
    "should have rows that add up to 1, but they do not.": lambda a: np.allclose(a.sum(-1), 1),
    "should be symmetric, but it is not.": lambda a: (
        a.ndim == 2 and a.shape == a.T.shape and np.allclose(a, a.T)
    ),
}


@dataclass(frozen=True)
class Sample:
    """One part of the result on one case."""

    arguments: dict[str, Any]
    expected: np.ndarray
    got: np.ndarray


Rules = Callable[[Sequence[Sample]], Iterator[str]]


def explain(part: str, samples: Sequence[Sample], rules: Rules) -> str | None:
    """A sentence for a rule that holds on every sample, or None."""
    expected, got = _joined(samples)
    if len(np.unique(expected[~_near(got, expected)])) < ENOUGH_VALUES:
        return None
    sentence = next(rules(samples), None)
    return sentence and f"{capitalised(part)} {sentence}"


def _joined(samples: Sequence[Sample]) -> tuple[np.ndarray, np.ndarray]:
    expected = np.concatenate([sample.expected.ravel() for sample in samples])
    return expected, np.concatenate([sample.got.ravel() for sample in samples])


def _near(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.abs(a - b) <= 1e-10 + 1e-6 * np.abs(b)


def relations(samples: Sequence[Sample]) -> Iterator[str]:
    expected, got = _joined(samples)

    def always(change: Callable[[Sample], np.ndarray]) -> bool:
        return all(
            np.shape(changed := change(s)) == s.got.shape and _near(s.got, changed).all()
            for s in samples
        )

    if np.ptp(got) < 1e-12:
        yield f"is {round(got[0], 10) + 0:.4g} whatever the input."
    for name in samples[0].arguments:
        for words, pick in ECHOES.items():
            if all(_echoes(s.arguments[name], pick, s.got) for s in samples):
                yield f"is just {words.format(name)}"
    for transform, sentence in TRANSFORMS:
        if got.any() and always(lambda s: transform(s.expected)):  # noqa: B023 - called at once
            yield sentence

    vectors = [s for s in samples if s.got.ndim == 1 and s.got.size > 1]
    for side, ours, theirs in (("late", np.s_[1:], np.s_[:-1]), ("early", np.s_[:-1], np.s_[1:])):
        if sum(np.ptp(s.got[ours]) > 0 for s in vectors) >= ENOUGH_VALUES and all(
            _near(s.got[ours], s.expected[theirs]).all() for s in vectors
        ):
            yield f"has the right values, each one place too {side}."

    offset = np.median(got - expected)
    if "." not in (factor := _factor(expected, got) or "."):
        yield f"is always {factor} times the right one. Look for a constant factor."
    if _near(got, expected + offset).all():
        side = "above" if offset > 0 else "below"
        yield f"is always {abs(offset):.4g} {side} the right one. Look for a constant term."

    quantities = [dict(_quantities(sample.arguments)) for sample in samples]
    sizes = [sample.expected.size for sample in samples]
    for label in quantities[0]:
        amount = np.repeat([q.get(label, np.nan) for q in quantities], sizes)
        advice = " Check sums against means." if label.startswith("len(") else ""
        advice = (
            " Check which length you use." if " / len(" in label and label[0] == "l" else advice
        )
        for constant, more in ((1, ""), (2, ", and doubled"), (0.5, ", and halved")):
            if _near(got, constant * expected * amount).all():
                yield f"is the right one multiplied by `{label}`{more}.{advice}"
            if _near(got * amount, constant * expected).all():
                yield f"is the right one divided by `{label}`{more}.{advice}"
        if _near(got, expected + amount).all() or _near(got, expected - amount).all():
            yield f"differs from the right one by exactly `{label}`."


def resemblances(samples: Sequence[Sample]) -> Iterator[str]:
    """Looser likenesses, which say where a fault is but not what it is."""
    if factor := _factor(*_joined(samples)):
        yield f"is always {factor} times the right one. Look for a constant factor."
    yield from _fixed_sizes(samples)
    vectors = [sample for sample in samples if sample.expected.size > 2]
    if len(vectors) >= ENOUGH_VALUES:
        yield from _entrywise(vectors)
    for name, value in samples[0].arguments.items():
        if samples[0].got.ndim and all(np.shape(s.arguments[name]) == s.got.shape for s in samples):
            yield from _untouched(name, samples)
        if isinstance(value, np.ndarray) and not samples[0].got.ndim:
            among = [np.isin([s.got, s.expected], s.arguments[name]) for s in samples]
            if np.all(among, axis=0)[0] and np.mean(among, axis=0)[1] < 0.3:
                yield f"is always one of the entries of `{name}`, which the right one need not be."


def _untouched(name: str, samples: Sequence[Sample]) -> Iterator[str]:
    piece = "entry" if samples[0].got.ndim == 1 else "column"
    for end, i in (("first", 0), ("last", -1)):
        ends = [[side[..., i] for side in (s.arguments[name], s.got, s.expected)] for s in samples]
        should_change = sum(not _near(given, want).all() for given, _, want in ends)
        if should_change > ENOUGH_VALUES and all(_near(a, got).all() for a, got, _ in ends):
            yield f"has the {end} {piece} of `{name}` unchanged, which should be treated like the rest."


def impossibilities(samples: Sequence[Sample]) -> Iterator[str]:
    """What holds for every right result, and not for the answer's."""
    for words, holds in LAWS.items():
        broken = sum(not holds(sample.got) for sample in samples)
        if 2 * broken > len(samples) and all(holds(sample.expected) for sample in samples):
            yield words


def _fixed_sizes(samples: Sequence[Sample]) -> Iterator[str]:
    expected, got = _joined(samples)
    for name, value in samples[0].arguments.items():
        if isinstance(value, np.ndarray) and value.ndim:
            n = np.concatenate([[len(s.arguments[name])] * s.expected.size for s in samples])
            for way, power in (("multiplied", 1.0), ("divided", -1.0)):
                if got.any() and np.ptp(n) and (factor := _factor(expected * n**power, got)):
                    ratio = float(Fraction(factor)) ** -power
                    advice = " Is a fixed number used where that length belongs?"
                    is_count = ratio > 2 and abs(ratio - round(ratio)) < 1e-3 * ratio
                    yield f"is {factor} times the right one, {way} by `len({name})`.{advice * is_count}"


def _echoes(argument: Any, pick: Callable[[np.ndarray], Any], got: np.ndarray) -> bool:
    if not isinstance(argument, np.ndarray | int | float) or not np.size(argument):
        return False
    return np.array_equal(pick(np.asarray(argument)), got)


def _entrywise(samples: Sequence[Sample]) -> Iterator[str]:
    matches = [_near(s.got, s.expected) for s in samples]
    if all(match.all() for match in matches):
        return
    piece = "entry" if samples[0].got.ndim == 1 else "column"
    if all(match[..., 1:].all() for match in matches):
        yield f"is right except for its first {piece}."
    if all(match[..., :-1].all() for match in matches):
        is_unfilled = all(np.isin(s.got[..., -1], (0, 1)).all() for s in samples)
        yield (
            f"is right except for its last {piece}." + " Does a loop stop one short?" * is_unfilled
        )
    if all(match.ndim == 2 and len(match) == len(match.T) for match in matches):
        if all((match | np.eye(len(match), dtype=bool)).all() for match in matches):
            yield "is right except on its diagonal."
        if all(match.diagonal().all() for match in matches):
            yield "is right on its diagonal, and wrong off it."
    if all(_near(np.sort(s.got, None), np.sort(s.expected, None)).all() for s in samples):
        yield "has the right values in the wrong order."
    if all(s.got.ndim == 1 and np.ptp(s.got) == 0 for s in samples):
        yield "has the same number in every entry. Look for the step that merges them into one."
    if all(np.ptp(s.got - s.expected) < 1e-9 * np.abs(s.got).max() for s in samples):
        yield "is off by the same amount in every entry. Look at the term that they all share."
    if all(_near(s.got / np.abs(s.got).sum(), s.expected / np.abs(s.expected).sum()).all()
           for s in samples if s.expected.any()):  # fmt: skip
        yield "has the right proportions but the wrong scale. Check what you multiply and divide by."
    for axis, line in enumerate(("column", "row")):
        if all(s.got.ndim == 2 and not np.ptp(s.got, axis).any() for s in samples):
            yield f"has the same number all along each {line}."
        if all(s.got.ndim == 2 and _is_scaled_along(axis, s) for s in samples):
            yield f"has each {line} in the wrong scale. Check what you divide each {line} by."
        if all(s.got.ndim == 2 and np.ptp(s.got - s.expected, axis).max() < 1e-9 for s in samples):
            yield f"has each {line} shifted. Check what you subtract from each {line}."


def _is_scaled_along(axis: int, sample: Sample) -> bool:
    sides = sample.got, sample.expected
    got, expected = (side / (np.abs(side).sum(axis, keepdims=True) + 1e-300) for side in sides)
    return bool(_near(got, expected).all())


def _quantities(arguments: dict[str, Any]) -> Iterator[tuple[str, float]]:
    """Numbers that a learner may have multiplied in or left out."""
    for name, value in arguments.items():
        if isinstance(value, np.ndarray) and value.ndim:
            n = len(value)
            yield f"len({name})", n
            yield f"sqrt(len({name}))", n**0.5
            yield f"(len({name}) - 1)", n - 1
            yield f"(len({name}) - 1) / len({name})", (n - 1) / max(n, 1)
            if value.ndim == 2:
                yield f"{name}.shape[1]", value.shape[1]
        elif isinstance(value, int | float):
            yield name, value
            yield f"{name}**2", value * value
            yield f"sqrt({name})", abs(value) ** 0.5
    lengths = {n: len(a) for n, a in arguments.items() if isinstance(a, np.ndarray) and a.ndim}
    for one, other in combinations(reversed(lengths), 2):
        yield f"len({one}) / len({other})", lengths[one] / max(lengths[other], 1)


def _factor(expected: np.ndarray, got: np.ndarray) -> str | None:
    """The ratio, if it is always the same: a simple fraction, or else a decimal."""
    largest = np.argmax(np.abs(expected))
    factor = got[largest] / expected[largest]
    if not _near(got, factor * expected).all():
        return None
    simple = Fraction(factor).limit_denominator(12)
    return str(simple) if abs(simple - factor) < 1e-6 * abs(factor) else f"{factor:#.4g}"
