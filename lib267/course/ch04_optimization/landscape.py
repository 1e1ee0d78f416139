"""Chapter 4's exercises on finding and classifying the minima of an objective."""

import itertools

import numpy as np

from lib267.arguments import Array
from lib267.course.ch04_optimization.objectives import symmetric
from lib267.exercises import Cases, Rng, code


def interval_cases(rng: Rng) -> Cases:
    yield 1.0, -6.0, 0.0, 5.0
    yield 2.0, -4.0, -5.0, 6.0  # so wide that a miscalculated stationary point is inside too
    yield 0.0, 1.0, 0.0, 1.0
    yield 0.0, -2.0, -1.0, 3.0
    for sign, offset in itertools.product((1, -1), (-3.5, -0.7, 0.4, 3.0)):
        a, centre = sign * round(rng.uniform(1.2, 3), 1), round(rng.uniform(4, 7), 1)
        centre *= float(rng.choice([-1, 1]))
        yield a, round(-2 * a * (centre + offset), 1), round(centre - 2, 1), round(centre + 2, 1)
    yield 1.5, 0.0, -1.0, 2.0
    yield 2.0, -4.0, -3.0, 0.0
    yield -1.0, 0.0, -3.0, 0.0
    # The stationary point is just inside each end, and then between a negative end and 0.
    yield from [(1.0, -5.0, 0.0, 3.0), (1.0, 5.0, -3.0, -1.0), (1.0, 0.5, -3.0, -1.0)]
    yield 2, -3, -1, 4  # integers, with a fraction for an answer


@code(
    cases=interval_cases,
    topics="4.1 4.2",
    equivalent={
        "np.clip(-b / (2 * a), low, high) -> np.clip(low, -b / (2 * a), high)": "max is symmetric"
    },
)
def quadratic_on_interval(a: float, b: float, low: float, high: float) -> tuple[float, float]:
    """Where a*w^2 + b*w is least on [low, high], and its value there.

    a, b, low, high: numbers, with low < high. Returns two numbers: (argmin, min).
    """
    candidates = [low, high]
    if a != 0:
        candidates.append(np.clip(-b / (2 * a), low, high))  # if out of bounds, it becomes an end
    values = [a * w**2 + b * w for w in candidates]
    return candidates[np.argmin(values)], min(values)


def hessian_cases(rng: Rng) -> Cases:
    for sign in (1, -1):
        yield (sign * np.array([[2.0]]),)
        for rows in ([[1, 3], [3, 1]], [[2, 0], [0, 0]], [[2, 0], [0, 1e-12]], [[2, -1], [-1, 2]]):
            yield (sign * np.array(rows, dtype=float),)
    yield (np.zeros((1, 1)),)
    patterns = [(1, 1, 1), (-1, -1, -1), (1, -1, -1), (1, 1, 0), (-1, -1, 0), (1, 0, -1), (1, -1)]
    for signs in [*patterns, (1e-3, 1), (-1e-3, -1), (1e-3, -1e-3), (1, 1, 1, -1)]:
        yield (symmetric(rng, signs * rng.uniform(1, 4, len(signs))),)
    for signs in ((1, -1), (1, 1), (-1, -1)):  # outside the tolerance, though their product is not
        yield (1e-6 * np.diag(signs),)


NEEDS = {
    "minimum": "needs all of them to be positive",
    "maximum": "needs all of them to be negative",
    "saddle": "needs one positive and one negative",
    "undecided": "needs a zero, and no two of opposite signs",
}


def verify_verdict(got: str, H: Array) -> str | None:
    if got == classify_stationary(H):
        return None
    if got not in NEEDS:
        return f"Return one of these words, spelt exactly so: {', '.join(NEEDS)}."
    values = np.linalg.eigvalsh(H)
    up, down = np.sum(values > 1e-9), np.sum(values < -1e-9)
    return (
        f"Of the eigenvalues of one H, {up} are positive, {down} negative and "
        f'{len(H) - up - down} zero. You say "{got}", but that {NEEDS[got]}.'
        + " One that is within 1e-9 of 0 counts as zero."
        * int(up + down < len(H))
    )


@code(
    cases=hessian_cases,
    topics="4.3 4.11",
    verify=verify_verdict,
    equivalent={
        f"abs(value) > 1e-09 -> abs(value) {test}": "no case sits at the edge of the tolerance"
        for test in (">= 1e-09", "> 2e-09")
    },
)
def classify_stationary(H: Array) -> str:
    """What the Hessian says about a stationary point.

    H: shape (d, d), symmetric. Returns "minimum", "maximum", "saddle" or "undecided".
    """
    signs = {np.sign(value) if abs(value) > 1e-9 else 0 for value in np.linalg.eigvalsh(H)}
    if 1 in signs and -1 in signs:
        return "saddle"
    if 0 in signs:
        return "undecided"
    return "minimum" if 1 in signs else "maximum"
