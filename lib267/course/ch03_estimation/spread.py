"""Chapter 3's exercises on estimating a variance and a standard error."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, negatives, numbers
from lib267.exercises import Cases, Rng, code


def sample_cases(rng: Rng) -> Cases:
    yield (np.array([1.0, 2.0, 6.0]),)
    for n in (2, 5, 8, 30):
        yield (numbers(rng, n, mean=3),)
    yield (balanced(rng, 6),)
    # Four equal quarters, so that no formula can round their variance to below 0.
    for value in (0.0, 2.5):
        yield (np.full(4, value),)
    yield (negatives(rng, 5),)
    # Close beside their size, but not equal. Halves keep every formula exact.
    yield (100_000 + np.array([0.0, 0.5, 1.0, -0.5]),)


@code(
    cases=sample_cases,
    topics="3.3",
    forbid="var std nanvar nanstd cov variance stdev pvariance pstdev tvar tstd",
    equivalent={"x - x.mean() -> x.mean() - x": "the deviations are squared"},
)
def sample_variance(x: Array) -> float:
    """The unbiased estimate of the variance.

    x: shape (n,), with n at least 2. Returns a number.
    """
    deviations = x - x.mean()
    return np.sum(deviations**2) / (len(x) - 1)


@code(cases=sample_cases, topics="3.2 3.3", forbid="sem")
def mean_standard_error(x: Array) -> float:
    """The estimated standard deviation of the sample mean, using the sample variance.

    x: shape (n,), with n at least 2. Returns a number.
    """
    return np.sqrt(sample_variance(x) / len(x))
