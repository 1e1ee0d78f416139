"""Chapter 6's exercise on following the mean model through a stream of targets."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_Y, balanced, numbers, positive
from lib267.exercises import Cases, Rng, code


def stream_cases(rng: Rng) -> Cases:
    yield 0.0, TOY_Y, np.array([0.5, 0.5, 0.25])
    for n in (1, 5, 40):
        yield round(rng.uniform(1, 5), 1), numbers(rng, n), rng.uniform(0.05, 0.9, n).round(2)
    yield -1.5, balanced(rng, 6), np.full(6, 0.5)
    yield 2.0, np.zeros(4), np.array([0.5, 0.25, 1.0, 0.5])
    yield 3.0, np.array([3.0, 3.0, 3.0, -1.0, 5.0]), np.full(5, 0.25)  # still at first, then not
    # An array made from this start holds integers.
    yield 1, np.array([2.5, -1.0, 4.0]), np.array([0.5, 0.25, 0.1])


@code(
    cases=stream_cases,
    topics="6.1 6.4",
    inapplicable=positive("etas"),
    equivalent={"strict=True -> strict=False": "the lengths are equal"},
)
def streaming_path(start: float, y: Array, etas: Array) -> Array:
    """The start, and the weight after each one-point update of the mean model.

    start: a number. y, etas: shape (n,). Returns shape (n + 1,).
    """
    path = [start]
    for target, eta in zip(y, etas, strict=True):
        w = path[-1]
        path.append(w - eta * (w - target))
    return np.array(path)
