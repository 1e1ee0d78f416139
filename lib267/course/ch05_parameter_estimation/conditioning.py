"""Chapter 5's exercises on fitting one variable given another."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import (
    FAR_OFF,
    TOY_X,
    TOY_Y,
    balanced,
    negatives,
    numbers,
    positive,
    several,
)
from lib267.exercises import Cases, Rng, code


def slope_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_Y
    for n, slope in [(2, 3), (4, -2), (7, 0.5), (25, 1)]:
        x = numbers(rng, n, mean=2) + 0.005
        yield x, (slope * x + numbers(rng, n, mean=1)).round(2)
    for y in (balanced(rng, 6), np.zeros(6)):
        yield balanced(rng, 6), y
    yield negatives(rng, 5), negatives(rng, 5)
    yield np.array([2.0]), np.array([3.0])


@code(cases=slope_cases, topics="5.4", forbid="lstsq least_squares LinearRegression")
def conditional_slope_mle(x: Array, y: Array) -> float:
    """The maximum-likelihood w when y given x is N(wx, variance). There is no intercept.

    x, y: shape (n,). Returns a number.
    """
    # The NLL's derivative is (w A - B) / variance, where A adds the squared inputs
    # and B adds input times target. It rises through zero at w = B/A.
    return np.sum(x * y) / np.sum(x**2)


def class_cases(rng: Rng) -> Cases:
    yield np.array([10.0, 1.0, 14.0, 2.0, 6.0]), np.array([1, 0, 1, 0, 0]), 2
    for sizes in [(3, 6), (5, 2, 4), (7, 3, 9, 4)]:
        y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        yield (numbers(rng, len(y)) + 3 * y).round(2), y, len(sizes)
    y = np.repeat([1, 0], [6, 7])
    yield np.append(balanced(rng, 6), balanced(rng, 7)), y, 2
    yield negatives(rng, 13), y, 2


@code(
    cases=class_cases,
    topics="5.5",
    inapplicable={"all zeros in x": "a Gaussian has no MLE when all the points are equal"}
    | several("x", "a class of one point has no Gaussian"),
)
def fit_each_class(x: Array, y: Array, k: int) -> tuple[Array, Array, Array]:
    """The maximum-likelihood p(y), and a Gaussian p(x | y) for each class.

    x: shape (n,). y: class numbers, shape (n,). k: the number of classes.
    Returns (shares, means, variances), each of shape (k,).
    """
    groups = [x[y == j] for j in range(k)]
    shares = np.array([len(group) / len(x) for group in groups])
    means = np.array([group.mean() for group in groups])
    variances = np.array([group.var() for group in groups])
    return shares, means, variances


def bayes_cases(rng: Rng) -> Cases:
    yield 1.0, np.array([0.75, 0.25]), np.array([0.0, 2.0]), np.array([1.0, 4.0])
    for k in (2, 3, 5):
        shares = (5 + rng.multinomial(100 - 5 * k, rng.dirichlet(np.ones(k)))) / 100
        yield round(rng.normal(), 2), shares, numbers(rng, k), rng.uniform(1.5, 9, k).round(1)
    shares, variances = np.array([0.25, 0.25, 0.5]), np.array([2.0, 4.0, 4.0])
    yield -1.5, shares, np.zeros(3), variances
    yield (
        21.0,
        shares,
        np.array([0.0, 0.3, 0.1]),
        variances,
    )  # an outlier, where every density is tiny
    for shift, scale in FAR_OFF:
        yield shift, shares, shift + scale * np.array([-2.0, -2.0, 4.0]), scale**2 * variances


@code(cases=bayes_cases, topics="5.5", inapplicable=positive("shares"))
def class_given_x(x: float, shares: Array, means: Array, variances: Array) -> Array:
    """p(y = j | x) for each class j.

    x: a number. shares, means, variances: shape (k,). Returns shape (k,).
    """
    # The density's factor with pi is the same for every class, so it cancels.
    joint = shares * np.exp(-((x - means) ** 2) / (2 * variances)) / np.sqrt(variances)
    return joint / joint.sum()
