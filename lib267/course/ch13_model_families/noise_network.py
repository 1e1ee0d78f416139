"""Chapter 13's exercise on a network that predicts a mean and a log-variance."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, numbers
from lib267.course.structured import MODERATE
from lib267.exercises import Cases, Rng, code


def output_cases(rng: Rng) -> Cases:
    yield np.array([[3.0, 0.0], [1.0, 1.0], [2.0, -1.0]]), np.array([1.0, 4.0, 2.0])
    for n in (1, 4, 7):
        yield numbers(rng, n, 2, sd=1), numbers(rng, n)
    yield balanced(rng, 6, 2) / 4, balanced(rng, 6)
    yield np.zeros((3, 2)), numbers(rng, 3)
    yield numbers(rng, 3, 2, sd=1), np.zeros(3)
    yield numbers(rng, 2, 2, sd=1), numbers(rng, 2)  # as many points as outputs


@code(cases=output_cases, topics="13.10 13.14", inapplicable=MODERATE)
def noise_output_gradient(outputs: Array, y: Array) -> Array:
    """The derivatives of the mean NLL with respect to a network's outputs.

    outputs: shape (n, 2), with means in column 0 and log-variances in column 1. y: shape (n,).
    Returns shape (n, 2).
    """
    r, var = outputs[:, 0] - y, np.exp(outputs[:, 1])
    # An output affects only its own point's term, which has the factor 1/n in the mean.
    return np.column_stack([r / var, (1 - r**2 / var) / 2]) / len(y)
