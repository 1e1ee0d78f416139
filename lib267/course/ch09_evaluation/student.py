"""Chapter 9's exercises on the t interval and the paired t-test."""

import numpy as np

from lib267 import evaluation
from lib267.arguments import Array
from lib267.course.cases import balanced, negatives, positive, several
from lib267.course.deferred import stats
from lib267.exercises import Cases, Rng, code

FIVE_ERRORS = np.arange(1.0, 6.0)


def interval_cases(rng: Rng) -> Cases:
    yield FIVE_ERRORS, 0.05
    for m, delta in [(2, 0.2), (8, 0.1), (13, 0.01), (60, 0.05)]:
        yield rng.exponential(3, m).round(2), delta
    yield balanced(rng, 7), 0.05
    yield negatives(rng, 30), 0.1
    yield rng.exponential(3, 150).round(2), 0.001  # t is near the Gaussian, but is not it
    yield rng.exponential(3, 6).round(2), 0.8


@code(
    cases=interval_cases,
    topics="9.5",
    forbid="ttest_1samp",
    inapplicable={"all zeros in errors": "with no spread, t is undefined"},
)
def t_interval(errors: Array, delta: float) -> tuple[float, float]:
    """The two-sided t interval for the mean error, with failure probability delta.

    errors: shape (m,), with m >= 2. delta: a number between 0 and 1. Returns (low, high).
    """
    m = len(errors)
    half_width = stats.t.ppf(1 - delta / 2, m - 1) * np.std(errors, ddof=1) / np.sqrt(m)
    return np.mean(errors) - half_width, np.mean(errors) + half_width


def paired_cases(rng: Rng) -> Cases:
    yield np.array([3.0, 5.0, 9.0]), np.array([2.0, 3.0, 6.0])
    for m, gain in [(5, 0.5), (12, -0.6), (40, 0.2)]:
        baseline = rng.uniform(5, 12, m)
        yield baseline.round(2), (baseline - rng.normal(gain, 1, m)).round(2)
    yield balanced(rng, 8), balanced(rng, 8)  # t is exactly 0
    yield np.zeros(5), FIVE_ERRORS
    yield FIVE_ERRORS, np.zeros(5)
    yield negatives(rng, 6), negatives(rng, 6)
    yield np.array([3.0, 7.0]), np.array([2.0, 4.5])
    baseline = rng.uniform(5, 12, 150).round(2)  # t is near the Gaussian, but is not it
    yield baseline, baseline - 0.125 - np.tile([-1.0, 0.25, 0.75], 50)


@code(cases=paired_cases, topics="9.9", forbid="ttest_rel ttest_1samp")
def paired_t_test(baseline: Array, new: Array) -> tuple[float, float]:
    """The t statistic of baseline - new, and a p-value that is small if the new errors are lower.

    baseline, new: the two models' errors, shape (m,). The differences are not all equal.
    Returns two numbers: (t, p).
    """
    d, m = baseline - new, len(new)
    t = np.mean(d) / (np.std(d, ddof=1) / np.sqrt(m))
    return t, stats.t.sf(t, m - 1)


def baseline_cases(rng: Rng) -> Cases:
    yield (FIVE_ERRORS + 10,)
    # A gain in proportion to the errors is too uneven on the first, and too large on the second.
    yield (np.array([4.0, 4.0, 5.0, 5.0, 22.0]),)
    yield (FIVE_ERRORS + 10_000,)
    for m, scale in [(6, 1e-8), (12, 1e8), (200, 1)]:
        yield (scale * rng.uniform(5, 10, m).round(2),)
    yield (rng.uniform(5, 10, 2000).round(2),)  # the intervals are narrow beside the spread


def verify_improvement(new: Array, baseline: Array) -> str | None:
    if np.array_equal(new, baseline):
        return (
            "Your errors equal the baseline's. Beside huge errors, a tiny fixed gain is lost in "
            "rounding, so size it by the baseline's standard error."
        )
    try:
        t, p = evaluation.paired_t_test(baseline, new)
    except ValueError:
        return "constant_gain"
    if t <= 0:
        return "no_better"
    disjoint = evaluation.t_interval(new)[1] < evaluation.t_interval(baseline)[0]
    if not disjoint and p <= 0.01:
        return None
    shares = 1 - new / baseline
    if np.ptp(shares) < 1e-6 * shares.mean():
        return "proportional_gain"
    return "intervals_disjoint" if disjoint else "uneven_gain"


STILL_HIDDEN = [
    "np.std(baseline, ddof=1) -> np.std(baseline)",
    "ddof=1 -> ddof=0",
    "ddof=1 -> ddof=2",
    "np.sqrt(m) -> m",
    "standard_error * np.linspace(0.9, 1, m) -> standard_error / np.linspace(0.9, 1, m)",
    "np.linspace(0.9, 1, m) -> np.linspace(1, 0.9, m)",
    "np.linspace(0.9, 1, m) -> np.linspace(1.8, 1, m)",
    "np.linspace(0.9, 1, m) -> np.linspace(0.9, 2, m)",
]


@code(
    cases=baseline_cases,
    topics="9.6 9.9",
    verify=verify_improvement,
    inapplicable=positive("baseline") | several("baseline", "there are at least five errors"),
    equivalent=dict.fromkeys(STILL_HIDDEN, "another small, steady gain is a counterexample too"),
)
def hidden_improvement(baseline: Array) -> Array:
    """Errors that are significantly lower than the baseline's, though the intervals overlap.

    baseline: positive errors, not all equal, shape (m,) with m >= 5. Returns shape (m,).
    """
    # Each interval reaches about 2 or more standard errors from its centre, so a gain of at most
    # one leaves them overlapping. The paired statistic compares the mean gain with the gains' own
    # spread. Gains within 10% of each other make it large, however small they are.
    m = len(baseline)
    standard_error = np.std(baseline, ddof=1) / np.sqrt(m)
    return baseline - standard_error * np.linspace(0.9, 1, m)
