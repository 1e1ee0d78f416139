"""Chapter 5's exercises on maximum-likelihood estimates that have a formula."""

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import balanced, far, not_uniform, numbers, positive, several
from lib267.course.ch05_parameter_estimation.likelihood import waits
from lib267.exercises import Cases, Rng, code


def wait_cases(rng: Rng) -> Cases:
    yield (np.array([1.0, 2.0, 9.0]),)
    for n, mean in [(1, 5), (4, 0.4), (7, 3), (30, 40)]:
        yield (waits(rng, n, mean),)
    yield (np.array([2.0, 5.0, 2.0, 2.0]),)


@code(cases=wait_cases, topics="5.3", forbid="fit", inapplicable=positive("x"))
def exponential_mle(x: Array) -> float:
    """The maximum-likelihood rate of an exponential distribution.

    x: positive waiting times, shape (n,). Returns a number.
    """
    # NLL(w) = -n ln w + w S, where S is the total of the waits.
    # Its derivative, S - n/w, rises through zero at w = n/S.
    return 1 / x.mean()


def simulation_cases(rng: Rng) -> Cases:
    for w, n in [(4.0, 3), (0.2, 5), (round(rng.uniform(2.5, 6), 1), 2)]:
        # Few enough that an answer whose dataset keeps growing still finishes in time.
        yield w, n, 1000, rng


def verify_rate_mles(got: Array, w: float, n: int, repeats: int, _: Rng) -> str | None:
    """n w / ŵ is the sum of n exponentials of rate 1, which is Gamma(n, 1)."""

    def is_gamma(totals: Array) -> bool:
        off_centre = far(totals.mean(), n, np.sqrt(n / repeats))
        return not (off_centre or not_uniform(scipy.special.gammainc(n, totals)))

    if np.ptp(got) == 0:
        return "one_dataset"
    if (got == 0).any():
        return "Some of your estimates are 0. Every entry should hold its own estimate, as a float."
    if (got < 0).any():
        return "Some of your estimates are not positive, but waiting times and rates always are."
    if is_gamma(n * w / got):
        return None
    for name, totals in [
        ("rate_as_scale", n / (w * got)),
        ("returns_means", n * w * got),
        ("one_over_sum", w / got),
        ("ignores_rate", n / got),
        ("dataset_grows", np.diff(n * w * np.arange(repeats + 1) / np.append(1, got))),
    ]:
        if is_gamma(totals):
            return name
    if is_gamma(n * got / w):
        return "two_inversions"
    if not not_uniform(np.exp(-w / got)):
        return "one_wait_each"
    if got.std() < 0.2 * got.mean():
        return (
            "Your estimates vary too little, as if each came from far more than n waits. Every "
            "dataset should start from nothing, and hold just n."
        )
    return (
        "Your estimates are not distributed as the MLE is. Each should come from its own "
        "n exponential waiting times."
    )


@code(cases=simulation_cases, topics="5.3", verify=verify_rate_mles)
def simulate_rate_mles(w: float, n: int, repeats: int, rng: Rng) -> Array:
    """The estimated rates from many simulated datasets.

    w: the true rate. n, repeats: whole numbers. rng: a generator. Returns shape (repeats,).
    """
    samples = rng.exponential(1 / w, size=(repeats, n))
    return 1 / samples.mean(axis=1)


def window_cases(rng: Rng) -> Cases:
    yield np.array([3, 1]), np.array([2.0, 0.5])
    for n in (1, 4, 7, 20):
        lengths = rng.uniform(0.3, 5, n).round(1)
        yield rng.poisson(3 * lengths) + (np.arange(n) == 0), lengths
    yield np.array([0, 4, 0]), waits(rng, 3)
    yield np.zeros(4, int), waits(rng, 4)


@code(cases=window_cases, topics="5.3", inapplicable=positive("lengths"))
def poisson_rate_mle(counts: Array, lengths: Array) -> float:
    """The maximum-likelihood number of events per unit of time.

    counts: whole numbers, shape (n,). lengths: positive, shape (n,). Returns a number.
    """
    # A count x in a window t adds w t - x ln(w t) + const to the NLL.
    # With the totals T and S, the NLL is w T - S ln w + const.
    # Its derivative, T - S/w, rises through zero at w = S/T.
    return counts.sum() / lengths.sum()


def gaussian_cases(rng: Rng) -> Cases:
    yield (np.array([1.0, 2.0, 6.0]),)
    for n, mean in [(2, -3), (5, 10), (8, 1), (30, 200)]:
        yield (numbers(rng, n, mean=mean) + np.arange(n) / 8,)
    yield (balanced(rng, 6),)
    # Close beside their size, but not equal. Halves keep every formula exact.
    yield (100_000 + np.array([0.0, 0.5, 1.0, -0.5]),)


@code(
    cases=gaussian_cases,
    topics="5.3",
    forbid="var std cov fit pvariance",
    inapplicable={"all zeros in x": "equal values have no maximum, as the variance shrinks to 0"}
    | several("x", "the values are not all equal"),
)
def gaussian_mle(x: Array) -> tuple[float, float]:
    """The maximum-likelihood parameters of a Gaussian.

    x: shape (n,), not all equal. Returns two numbers: (mean, variance).
    """
    mu = x.mean()
    return mu, np.mean((x - mu) ** 2)
