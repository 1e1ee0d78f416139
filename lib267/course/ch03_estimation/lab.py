"""Chapter 3's lab: a survey whose size comes from a pilot."""

import math

import numpy as np
import scipy

from lib267 import datasets, estimation
from lib267.arguments import Array
from lib267.course.cases import balanced, negatives, numbers, positive
from lib267.course.ch03_estimation.intervals import gaussian_interval
from lib267.course.ch03_estimation.spread import sample_variance
from lib267.exercises import Cases, Rng, code


def _survey(records: Array, pilot: int, delta: float, size: int) -> tuple[Array, int, float, float]:
    # A margin that calls for a little over `size` records, so that only rounding up is right.
    eps = estimation.two_sided_z(delta) * records[:pilot].std(ddof=1) / np.sqrt(size + 0.3)
    return records, pilot, round(float(eps), 4), delta


def lab_cases(rng: Rng) -> Cases:
    visits = datasets.load("randhie")["visits"]
    for pilot, delta, size in [(20, 0.05, 30), (35, 0.1, 60), (50, 0.01, 150)]:
        yield _survey(rng.choice(visits, 300), pilot, delta, size)
    # The pilot, the main sample and the rest each have the mean 0.
    yield _survey(np.concatenate([balanced(rng, n) for n in (20, 31, 249)]), 20, 0.05, 30)
    yield _survey(negatives(rng, 100), 20, 0.1, 30)
    for delta in (0.001, 0.8):  # the main sample is smaller than the pilot
        yield _survey(numbers(rng, 60, mean=5), 30, delta, 12)


@code(
    cases=lab_cases,
    topics="3.3 3.4 3.8",
    points=5,
    equivalent={"1 - delta / 2 -> delta / 2": "that gives -z, and z is squared"},
    inapplicable=positive("eps"),
)
def two_stage_survey(
    records: Array, pilot: int, eps: float, delta: float
) -> tuple[int, float, float]:
    """Choose n from a pilot, then estimate the mean from the next n records.

    records: a 1-D array. pilot: a whole number. eps, delta: numbers.
    Returns three numbers: (n, low, high).
    """
    z = scipy.special.ndtri(1 - delta / 2)
    n = math.ceil(z**2 * sample_variance(records[:pilot]) / eps**2)
    main = records[pilot : pilot + n]
    low, high = gaussian_interval(main, sample_variance(main), delta)
    return n, low, high
