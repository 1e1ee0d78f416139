"""Chapter 5's exercises on fitting one variable given another."""

import numpy as np

from lib267 import probability
from lib267.arguments import Array
from lib267.course.cases import TOY_X, TOY_Y, numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def conditional_slope_mle(x: Array, y: Array) -> float:
    return np.sum(x * y) / np.sum(x**2)


def slope_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_Y
    for n, slope in [(2, 3), (4, -2), (7, 0.5), (25, 1)]:
        x = numbers(rng, n, mean=2) + 0.005
        yield x, (slope * x + numbers(rng, n, mean=1)).round(2)


def fit_each_class(x: Array, y: Array, k: int) -> tuple[Array, Array, Array]:
    groups = [x[y == j] for j in range(k)]
    shares = np.array([len(group) / len(x) for group in groups])
    means = np.array([group.mean() for group in groups])
    variances = np.array([group.var() for group in groups])
    return shares, means, variances


def class_cases(rng: Rng) -> Cases:
    yield np.array([10.0, 1.0, 14.0, 2.0, 6.0]), np.array([1, 0, 1, 0, 0]), 2
    for sizes in [(3, 6), (5, 2, 4), (7, 3, 9, 4)]:
        y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        yield (numbers(rng, len(y)) + 3 * y).round(2), y, len(sizes)


def _refit(part: int, replacement: Array, x: Array, y: Array, k: int) -> tuple[Array, ...]:
    """The right fit, but for one of its three parts."""
    return tuple(replacement if i == part else a for i, a in enumerate(fit_each_class(x, y, k)))


def _per_class(values: Array, y: Array) -> Array:
    return np.bincount(y, values) / np.bincount(y)


def class_given_x(x: float, shares: Array, means: Array, variances: Array) -> Array:
    # All the classes share the density's factor sqrt(2 pi), so it cancels.
    joint = shares * np.exp(-((x - means) ** 2) / (2 * variances)) / np.sqrt(variances)
    return joint / joint.sum()


def bayes_cases(rng: Rng) -> Cases:
    yield 1.0, np.array([0.75, 0.25]), np.array([0.0, 2.0]), np.array([1.0, 4.0])
    for k in (2, 3, 5):
        shares = (5 + rng.multinomial(100 - 5 * k, rng.dirichlet(np.ones(k)))) / 100
        yield round(rng.normal(), 2), shares, numbers(rng, k), rng.uniform(1.5, 9, k).round(1)


def _densities(x: float, means: Array, variances: Array) -> Array:
    return probability.gaussian_pdf(x, means, variances)


EXERCISES = [
    Code(
        "conditional_slope_mle",
        conditional_slope_mle,
        slope_cases,
        topics="5.4",
        forbid="lstsq least_squares LinearRegression",
        hints=[
            "By the chain rule, the derivative of (wx - y)² with respect to w is 2(wx - y)x.",
            "Setting the sum of those to zero gives w Σx² - Σxy = 0.",
        ],
        mistakes=[
            Mistake(
                "ratio_of_sums",
                lambda x, y: y.sum() / x.sum(),
                "That makes the plain misses sum to zero. The chain rule weights each miss by "
                "its own x.",
            ),
            Mistake(
                "mean_of_ratios",
                lambda x, y: np.mean(y / x),
                "You average each point's own slope. Points near x = 0 say little about the "
                "slope, and the likelihood gives them less weight.",
            ),
            Mistake(
                "square_of_sum",
                lambda x, y: x @ y / x.sum() ** 2,
                "You add the inputs and then square. Each should be squared first.",
            ),
            Mistake(
                "fits_intercept",
                lambda x, y: np.polyfit(x, y, 1)[0],
                "That is the slope of a line with an intercept. Ours passes through the origin.",
            ),
            Mistake(
                "x_given_y",
                lambda x, y: x @ y / (y @ y),
                "That fits x given y. We are modelling y given x.",
            ),
        ],
    ),
    Code(
        "fit_each_class",
        fit_each_class,
        class_cases,
        topics="5.5",
        hints=[
            "`x[y == j]` holds the measurements of class j.",
            "For each j in `range(k)`, its share is that group's length over `len(x)`, and "
            "`gaussian_mle` gives its mean and variance. Collect three lists.",
        ],
        mistakes=[
            Mistake(
                "counts_for_shares",
                lambda x, y, k: _refit(0, np.bincount(y), x, y, k),
                "Your shares are counts. They are probabilities, so they should sum to 1.",
            ),
            Mistake(
                "equal_shares",
                lambda x, y, k: _refit(0, np.full(k, 1 / k), x, y, k),
                "You give every class the same share, but the shares are estimated from `y` too.",
            ),
            Mistake(
                "unbiased_variances",
                lambda x, y, k: _refit(
                    2, np.array([x[y == j].var(ddof=1) for j in range(k)]), x, y, k
                ),
                "Your variances divide by one less than the group's size. The MLE does not.",
            ),
            Mistake(
                "returns_sds",
                lambda x, y, k: _refit(2, np.sqrt(fit_each_class(x, y, k)[2]), x, y, k),
                "Your third array holds standard deviations, not variances.",
            ),
            Mistake(
                "around_overall_mean",
                lambda x, y, k: _refit(2, _per_class((x - x.mean()) ** 2, y), x, y, k),
                "You measure each class's spread around the overall mean, not around its own.",
            ),
            Mistake(
                "one_tuple_per_class",
                lambda x, y, k: list(zip(*fit_each_class(x, y, k), strict=True)),
                "You return one triple for each class. We want three arrays: all the shares, "
                "all the means and all the variances.",
            ),
        ],
    ),
    Code(
        "class_given_x",
        class_given_x,
        bayes_cases,
        topics="5.5",
        hints=[
            "Each class gets a weight: its share times its Gaussian density at x.",
            "The density formula works on the whole arrays `means` and `variances` at once. "
            "Finish with `joint / joint.sum()`.",
        ],
        mistakes=[
            Mistake(
                "returns_densities",
                lambda x, shares, means, variances: _densities(x, means, variances),
                "Those are the densities p(x | y). The probability of y given x is another thing.",
                "M5.4",
            ),
            Mistake(
                "ignores_shares",
                lambda x, shares, means, variances: class_given_x(x, shares**0, means, variances),
                "You rescale the densities p(x | y), as if all classes were equally common. "
                "Bayes' rule needs p(y) too.",
                "M5.4",
            ),
            Mistake(
                "not_normalised",
                lambda x, shares, means, variances: shares * _densities(x, means, variances),
                "That is the joint p(x, y). Probabilities given x must sum to 1 over the classes.",
            ),
            Mistake(
                "drops_constant",
                lambda x, shares, means, v: class_given_x(x, shares * np.sqrt(v), means, v),
                "You leave out the factor in front of the exponential. It differs between "
                "classes, so it does not cancel.",
            ),
            Mistake(
                "variance_as_sd",
                lambda x, shares, means, variances: class_given_x(x, shares, means, variances**2),
                "You treat the variances as standard deviations.",
            ),
        ],
    ),
]
