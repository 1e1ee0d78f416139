"""Chapter 2's exercises on independence and covariance."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.course.ch02_probability.events import mean_and_variance, random_pmf
from lib267.course.ch02_probability.tables import TOY_JOINT, joint_cases
from lib267.exercises import Cases, Rng, code


def independence_cases(rng: Rng) -> Cases:
    yield from joint_cases(rng)
    yield (np.outer([0.3, 0.7], [0.2, 0.3, 0.5]),)
    yield (np.diag([0.2, 0.3, 0.5]),)
    # The largest gap is a shortfall, and the first row and column show none.
    yield (
        np.array([[1, 1, 1, 1], [1, 0, 1.5, 1.5], [1, 1.5, 0.75, 0.75], [1, 1.5, 0.75, 0.75]]) / 16,
    )
    yield (np.array([[0.25, 0.75]]),)


@code(cases=independence_cases, topics="2.13")
def dependence_gap(joint: Array) -> float:
    """The largest absolute difference between the joint and the product of its marginals.

    joint: shape (r, c). Returns a number.
    """
    product = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    return np.abs(joint - product).max()


def covariance_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0]), np.array([0.0, 1.0]), TOY_JOINT
    yield np.array([1.0, 3.0]), np.array([0.0, 5.0]), np.array([[0.2, 0.0], [0.0, 0.8]])
    for r, c in [(2, 2), (3, 3), (4, 4), (2, 3), (4, 2), (3, 5)]:
        xs, ys = (np.cumsum(0.5 + np.abs(numbers(rng, size))) - 3 for size in (r, c))
        yield xs, ys, random_pmf(rng, r, c)
    # Both means are 0, and in the second table the covariance is too.
    xs, ys = np.array([-1.0, 0.0, 1.0]), np.array([-2.0, 2.0])
    yield xs, ys, np.array([[2, 0], [2, 2], [0, 2]]) / 8
    yield xs, ys, np.array([[2, 0], [0, 4], [2, 0]]) / 8


@code(
    cases=covariance_cases,
    topics="2.14 2.16",
    inapplicable=dict.fromkeys(["ties in xs", "ties in ys"], "a table lists each value once"),
)
def covariance_and_correlation(xs: Array, ys: Array, joint: Array) -> tuple[float, float]:
    """Cov[X, Y] and Corr[X, Y].

    xs: shape (r,). ys: shape (c,). joint: shape (r, c).
    Returns two numbers: (covariance, correlation).
    """
    mean_x, var_x = mean_and_variance(xs, joint.sum(axis=1))
    mean_y, var_y = mean_and_variance(ys, joint.sum(axis=0))
    cov = np.sum(np.outer(xs, ys) * joint) - mean_x * mean_y
    return cov, cov / np.sqrt(var_x * var_y)


def partner_cases(rng: Rng) -> Cases:
    yield (np.array([-1.0, 0.0, 1.0]),)
    yield (np.array([1.0, 2.0, 3.0, 4.0]),)
    for size in (5, 8, int(rng.integers(9, 20))):
        yield (rng.integers(1, 30) + rng.choice([0.5, 1.0, 2.0]) * np.arange(size),)
    yield (np.array([-7.0, -5.0, -3.0, -1.0]),)


def _why_correlated(y: Array, x: Array, correlation: float) -> str:
    def follows(shape: Array) -> bool:
        return abs(np.corrcoef(shape, y)[0, 1]) > 1 - 1e-9

    if follows(x**2):
        return "square_about_zero"
    if follows((-1.0) ** np.arange(len(x))):
        return "alternates"
    if np.allclose(y - y.mean(), y.mean() - y[::-1]):
        return "mirrored_signs"
    for centre in (x[len(x) // 2], x[(len(x) - 1) // 2], len(x) / 2, np.ptp(x) / 2):
        if follows((x - centre) ** 2) or follows(np.abs(x - centre)) or follows(x == centre):
            return "off_centre"
    side = "above" if correlation > 0 else "below"
    return (
        f"Your Y depends on X, but their correlation is {correlation:.3g}, not 0. On balance Y is "
        f"higher {side} the mean of X, so the products on the two sides do not cancel."
    )


def verify_partner(y: Array, x: Array) -> str | None:
    y = y / (np.abs(y).max() or 1)  # or a huge Y's variance would overflow, and hide a correlation
    if np.ptp(y) <= 1e-12:
        return "constant"
    correlation = np.corrcoef(x, y)[0, 1]
    # Many curves pass through three points in a line.
    if abs(correlation) > 1 - 1e-9 and len(x) > 3:
        return "straight_line"
    if abs(correlation) > 1e-6:
        return _why_correlated(y, x, correlation)
    return None


@code(
    cases=partner_cases,
    topics="2.13 2.16",
    verify=verify_partner,
    inapplicable=dict.fromkeys(["ties in x", "all zeros in x"], "x increases"),
)
def uncorrelated_partner(x: Array) -> Array:
    """The value of Y for each value of X, making them dependent with Cov[X, Y] = 0.

    x: shape (k,), with k at least 3. Returns shape (k,).
    """
    # The covariance is the mean of (X - mu) Y. The deviations come in pairs, u and -u.
    # If both get the same Y, their products cancel. And a Y that varies with X depends on it.
    return (x - x.mean()) ** 2
