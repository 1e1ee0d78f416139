"""Chapter 5's exercises on fitting one variable given another."""

import numpy as np

from lib267 import probability
from lib267.arguments import Array
from lib267.course.cases import FAR_OFF, TOY_X, TOY_Y, balanced, numbers, positive
from lib267.exercises import Cases, Code, Mistake, Rng


def conditional_slope_mle(x: Array, y: Array) -> float:
    return np.sum(x * y) / np.sum(x**2)


def slope_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_Y
    for n, slope in [(2, 3), (4, -2), (7, 0.5), (25, 1)]:
        x = numbers(rng, n, mean=2) + 0.005
        yield x, (slope * x + numbers(rng, n, mean=1)).round(2)
    for y in (balanced(rng, 6), np.zeros(6)):
        yield balanced(rng, 6), y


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
    y = np.repeat([1, 0], [6, 7])
    yield np.append(balanced(rng, 6), balanced(rng, 7)), y, 2


def _refit(part: int, replacement: Array, x: Array, y: Array, k: int) -> tuple[Array, ...]:
    """The right fit, but for one of its three parts."""
    return tuple(replacement if i == part else a for i, a in enumerate(fit_each_class(x, y, k)))


def _per_class(values: Array, y: Array) -> Array:
    return np.bincount(y, values) / np.bincount(y)


def _squares(x: Array, y: Array) -> Array:
    """Each class's sum of squared deviations from its own mean."""
    return np.bincount(y, (x - _per_class(x, y)[y]) ** 2)


def class_given_x(x: float, shares: Array, means: Array, variances: Array) -> Array:
    # All the classes share the density's factor sqrt(2 pi), so it cancels.
    joint = shares * np.exp(-((x - means) ** 2) / (2 * variances)) / np.sqrt(variances)
    return joint / joint.sum()


def bayes_cases(rng: Rng) -> Cases:
    yield 1.0, np.array([0.75, 0.25]), np.array([0.0, 2.0]), np.array([1.0, 4.0])
    for k in (2, 3, 5):
        shares = (5 + rng.multinomial(100 - 5 * k, rng.dirichlet(np.ones(k)))) / 100
        yield round(rng.normal(), 2), shares, numbers(rng, k), rng.uniform(1.5, 9, k).round(1)
    shares, variances = np.array([0.25, 0.25, 0.5]), np.array([2.0, 4.0, 4.0])
    yield -1.5, shares, np.zeros(3), variances
    for shift, scale in FAR_OFF:
        yield shift, shares, shift + scale * np.array([-2.0, -2.0, 4.0]), scale**2 * variances


def _densities(x: float, means: Array, variances: Array) -> Array:
    return probability.gaussian_pdf(x, means, variances)


def _weighted(shares: Array, squares: Array, variances: Array) -> Array:
    """Bayes' rule, with `squares` in place of (x - μ)² / σ²."""
    joint = shares * np.exp(-squares / 2) / np.sqrt(variances)
    return joint / joint.sum()


EXERCISES = [
    Code(
        "conditional_slope_mle",
        conditional_slope_mle,
        slope_cases,
        topics="5.4",
        forbid="lstsq least_squares LinearRegression",
        hints=[
            "Differentiate one point's term with respect to w. Its x and y are constants.",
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
            Mistake(
                "product_of_sums",
                lambda x, y: x.sum() * y.sum() / (x @ x),
                "You add the x and the y separately, and then multiply. Multiply each pair first.",
            ),
            Mistake(
                "product_of_means",
                lambda x, y: x.mean() * y.mean() / np.mean(x**2),
                "You multiply the two means, but the mean of the products is another thing.",
            ),
            Mistake(
                "x_not_squared",
                lambda x, y: x @ y / x.sum(),
                "Your denominator adds the x themselves. The chain rule brings a second factor of "
                "x.",
            ),
            Mistake(
                "y_not_weighted",
                lambda x, y: y.sum() / (x @ x),
                "Your numerator adds the y themselves. The chain rule's factor x multiplies them "
                "too.",
            ),
            Mistake(
                "upside_down",
                lambda x, y: x @ x / (x @ y),
                "Your fraction is upside down. Divide by the sum that multiplies w.",
            ),
            Mistake(
                "sum_of_ratios",
                lambda x, y: np.sum(y / x),
                "You divide point by point, and then add. Form the two sums first, and divide "
                "once.",
            ),
            Mistake(
                "no_denominator",
                lambda x, y: x @ y,
                "That is Σxy. It has yet to be divided by the sum that multiplies w.",
            ),
        ],
    ),
    Code(
        "fit_each_class",
        fit_each_class,
        class_cases,
        inapplicable={"all zeros in x": "a Gaussian has no MLE when all the points are equal"},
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
            Mistake(
                "length_of_mask",
                lambda x, y, k: _refit(0, np.ones(k), x, y, k),
                "Every share is 1. `len(y == j)` counts all the points, true or false. Count the "
                "points in the class, and divide by the number in all.",
            ),
            Mistake(
                "shares_over_k",
                lambda x, y, k: _refit(0, np.bincount(y) / k, x, y, k),
                "You divide each class's size by the number of classes, not the number of points.",
            ),
            Mistake(
                "shares_of_total",
                lambda x, y, k: _refit(0, np.bincount(y, x) / len(x), x, y, k),
                "Your shares add up the measurements. They should count the points.",
            ),
            Mistake(
                "variances_over_n",
                lambda x, y, k: _refit(2, _squares(x, y) / len(x), x, y, k),
                "Your variances divide by the size of the whole dataset, not that of the class.",
            ),
            Mistake(
                "variances_not_averaged",
                lambda x, y, k: _refit(2, _squares(x, y), x, y, k),
                "You add up each class's squared deviations, but the variance is their average.",
            ),
            Mistake(
                "overall_variance",
                lambda x, y, k: _refit(2, np.full(k, x.var()), x, y, k),
                "Every class gets the variance of all of `x`. Use only the class's own points.",
            ),
            Mistake(
                "all_points_around_class_mean",
                lambda x, y, k: _refit(2, x.var() + (_per_class(x, y) - x.mean()) ** 2, x, y, k),
                "You measure the spread of all of `x` around each mean. Use only the class's own "
                "points.",
            ),
            Mistake(
                "never_splits",
                lambda x, y, k: (
                    np.bincount(y) / len(y),
                    np.full(k, x.mean()),
                    np.full(k, x.var()),
                ),
                "Every class gets the fit to all of `x`. Pick out each class's points first.",
            ),
            Mistake(
                "fits_labels",
                lambda x, y, k: fit_each_class(y, y, k),
                "You fit the class numbers `y`. The measurements are in `x`.",
            ),
            Mistake(
                "one_shared_array",
                lambda x, y, k: (fit_each_class(x, y, k)[2],) * 3,
                "Your three results are one array. After `a = b = c = ...`, all three names share "
                "it.",
            ),
            Mistake(
                "order_of_appearance",
                lambda x, y, k: [a[list(dict.fromkeys(y))] for a in fit_each_class(x, y, k)],
                "Your classes come in the order in which they first appear. Put class 0 first.",
            ),
        ],
    ),
    Code(
        "class_given_x",
        class_given_x,
        bayes_cases,
        inapplicable=positive("shares"),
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
            Mistake(
                "denominator_without_shares",
                lambda x, p, mu, v: p * _densities(x, mu, v) / _densities(x, mu, v).sum(),
                "Your denominator adds the densities without their shares, so the result does not "
                "sum to 1.",
            ),
            Mistake(
                "multiplies_by_variance",
                lambda x, p, mu, v: _weighted(p, (x - mu) ** 2 * v, v),
                "Your exponent is multiplied by the variance. `/ 2 * v` needs brackets: `/ (2 * "
                "v)`.",
            ),
            Mistake(
                "no_half",
                lambda x, p, mu, v: _weighted(p, 2 * (x - mu) ** 2 / v, v),
                "The denominator of your exponent has lost its 2.",
            ),
            Mistake(
                "positive_exponent",
                lambda x, p, mu, v: _weighted(p, -((x - mu) ** 2) / v, v),
                "Your exponent is positive, so distant classes win. Its minus sign is missing, or "
                "is being squared away.",
            ),
            Mistake(
                "not_squared",
                lambda x, p, mu, v: _weighted(p, (x - mu) / v, v),
                "Your exponent has x - μ without its square.",
            ),
            Mistake(
                "squared_variance_in_exponent",
                lambda x, p, mu, v: _weighted(p, (x - mu) ** 2 / v**2, v),
                "Your exponent squares the variance, which is σ² already.",
            ),
            Mistake(
                "sd_in_exponent",
                lambda x, p, mu, v: _weighted(p, (x - mu) ** 2 / np.sqrt(v), v),
                "Your exponent divides by σ, where it needs the variance σ².",
            ),
            Mistake(
                "no_variance_in_exponent",
                lambda x, p, mu, v: _weighted(p, (x - mu) ** 2, v),
                "Your exponent is not divided by the variance.",
            ),
            Mistake(
                "no_root",
                lambda x, p, mu, v: class_given_x(x, p / np.sqrt(v), mu, v),
                "Your factor in front divides by the variance. It needs the square root.",
            ),
            Mistake(
                "factor_upside_down",
                lambda x, p, mu, v: class_given_x(x, p * v, mu, v),
                "You multiply by σ in front of the exponential, where you should divide. Check "
                "the brackets.",
            ),
            Mistake(
                "sd_as_variance",
                lambda x, p, mu, v: class_given_x(x, p, mu, np.sqrt(v)),
                "You use σ where the density takes the variance σ². No square root is needed "
                "first.",
            ),
            Mistake(
                "returns_best_class",
                lambda x, p, mu, v: np.argmax(class_given_x(x, p, mu, v)),
                "That is the most probable class. Return the probabilities of them all.",
            ),
        ],
    ),
]
