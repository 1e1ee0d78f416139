"""Chapter 8's exercises on polynomial features."""

from collections.abc import Callable, Iterable
from itertools import combinations, combinations_with_replacement, product

import numpy as np

from lib267 import features, regression
from lib267.arguments import Array
from lib267.course.cases import TOY_X, balanced, numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def power_cases(rng: Rng) -> Cases:
    yield np.array([2.0, 3.0]), 2
    for n, degree in [(4, 1), (3, 3), (7, 5), (5, 0)]:
        yield numbers(rng, n), degree
    yield balanced(rng, 6), 3
    yield np.zeros(2), 2


def polynomial_predictions(x: Array, y: Array, degree: int, x_new: Array) -> Array:
    w = regression.least_squares(features.polynomial_features(x, degree), y)
    return features.polynomial_features(x_new, degree) @ w


def curve_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_X**2, 2, np.array([4.0, 5.0])
    for n, degree, m in [(6, 1, 3), (9, 2, 25), (12, 3, 4), (8, 2, 8)]:
        x = rng.permutation(np.linspace(-2, 2, n)) + numbers(rng, n, sd=0.1)
        yield x.round(2), numbers(rng, n, mean=3), degree, np.linspace(-2, 2.5, m)
    yield balanced(rng, 8), balanced(rng, 8), 2, balanced(rng, 6)
    yield TOY_X, np.zeros(3), 1, numbers(rng, 2)
    yield np.zeros(4), numbers(rng, 4, mean=3), 0, np.zeros(2)


def monomial_cases(rng: Rng) -> Cases:
    yield np.array([[2.0, 3.0], [5.0, 7.0]]), 2
    for n, d, degree in [(3, 1, 3), (4, 3, 1), (5, 2, 3), (6, 3, 2), (5, 4, 3), (3, 2, 0)]:
        yield rng.uniform(1.1, 3, (n, d)).round(2) * rng.choice([-1, 1], (n, d)), degree
    yield balanced(rng, 8, 2), 2


def verify_monomials(got: Array, inputs: Array, degree: int) -> str | None:
    """Any order of columns is right."""
    wanted = features.monomial_features(inputs, degree)
    if len(got) != len(wanted):
        if got.shape == wanted.T.shape:
            return "transposed"
        return "Your result should have one row for each row of `inputs`."
    same = _matches(got, wanted)
    missing = ~same.any(axis=0)
    if missing.any():
        for mistake, build in FAULTY_MONOMIALS.items():
            alike = _matches(got, build(inputs, degree))
            if alike.any(axis=0).all() and alike.any(axis=1).all():
                return mistake
    if not same.any(axis=1).all():
        if not missing.any():
            return "degree_per_input"
        return "Some of your columns are not products of at most `degree` inputs."
    if missing.any():
        return _name_the_gap(wanted[:, missing], inputs, degree)
    if got.shape == wanted.shape:
        return None
    return "ones_twice" if (same[:, 1:].sum(axis=0) == 1).all() else "repeats_products"


def _matches(a: Array, b: Array) -> Array:
    """Entry [i, j] says whether column i of a equals column j of b."""
    return np.isclose(a[:, :, np.newaxis], b[:, np.newaxis, :]).all(axis=0)


def _name_the_gap(missing: Array, inputs: Array, degree: int) -> str:
    powers = _powers_only(inputs, degree)
    is_power = _matches(missing, powers).any(axis=1)
    if (missing == 1).all():
        return "no_constant"
    if not is_power.any():
        return "no_cross_terms"
    return f"Your result lacks {missing.shape[1]} of the products. Every degree from 0 up counts."


def _powers_only(inputs: Array, degree: int) -> Array:
    return np.column_stack([np.ones(len(inputs)), *(inputs**k for k in range(1, degree + 1))])


def _monomials(
    inputs: Array,
    degrees: Iterable[int],
    choose: Callable[..., Iterable[tuple[int, ...]]] = combinations_with_replacement,
    combine: Callable[[Array], Array] = lambda columns: columns.prod(axis=1),
) -> Array:
    choices = [list(c) for k in degrees for c in choose(range(inputs.shape[1]), k)]
    columns = [combine(inputs[:, c]) if c else np.ones(len(inputs)) for c in choices]
    return np.reshape(columns, (-1, len(inputs))).T


#: Recognised whatever the order of their columns.
FAULTY_MONOMIALS: dict[str, Callable[[Array, int], Array]] = {
    "stops_short": lambda X, p: _monomials(X, range(p)),
    "top_degree_only": lambda X, p: _monomials(X, [p]),
    "ones_and_top_degree": lambda X, p: _monomials(X, [0, p]),
    "no_repeated_inputs": lambda X, p: _monomials(X, range(p + 1), combinations),
    "adds_columns": lambda X, p: _monomials(X, range(p + 1), combine=lambda c: c.sum(axis=1)),
    "last_factor_only": lambda X, p: _monomials(X, range(p + 1), combine=lambda c: c[:, -1]),
}


def _curve(x: Array, y: Array, powers: Array, x_new: Array) -> Array:
    w = np.linalg.lstsq(x[:, np.newaxis] ** powers, y)[0]
    return x_new[:, np.newaxis] ** powers @ w


def _scaled(x: Array) -> Array:
    return (x - x.mean()) / x.std()


def _weights(x: Array, y: Array, degree: int) -> Array:
    return regression.least_squares(features.polynomial_features(x, degree), y)


EXERCISES = [
    Code(
        "polynomial_features",
        features.polynomial_features,
        power_cases,
        topics="8.5",
        forbid="vander polyvander PolynomialFeatures",
        hints=[
            "Column k is `x ** k`, and `x ** 0` is the column of ones.",
            "Build a list of the columns for k in `range(degree + 1)`, then `np.column_stack` it.",
        ],
        mistakes=[
            Mistake(
                "stops_short",
                lambda x, degree: x[:, np.newaxis] ** np.arange(degree),
                "Your highest power is one too low: `range(degree)` stops before `degree`.",
            ),
            Mistake(
                "no_constant",
                lambda x, degree: x[:, np.newaxis] ** np.arange(1, degree + 1),
                "The power 0 is missing, so the model would have no intercept.",
            ),
            Mistake(
                "highest_first",
                lambda x, degree: np.vander(x, degree + 1),
                "Your powers run from high to low. We want `w[k]` to go with the power k.",
            ),
            Mistake(
                "powers_from_one",
                lambda x, degree: x[:, np.newaxis] ** np.arange(1, degree + 2),
                "Your powers run from 1 to degree + 1. They should start at 0.",
            ),
            Mistake(
                "top_power_repeated",
                lambda x, degree: x[:, np.newaxis] ** np.array([0] + [degree] * degree),
                "Every column after the ones holds the top power. The exponent should be the "
                "loop's variable, not `degree`.",
            ),
            Mistake(
                "top_power_everywhere",
                lambda x, degree: x[:, np.newaxis] ** np.full(degree + 1, degree),
                "Every column holds the top power. The exponent should change from column to "
                "column.",
            ),
            Mistake(
                "multiples",
                lambda x, degree: np.outer(x, np.arange(degree + 1)),
                "Your columns are multiples of x, not powers. A power takes two stars.",
            ),
            Mistake(
                "power_reversed",
                lambda x, degree: np.arange(degree + 1) ** x[:, np.newaxis],
                "You raise k to the power x. It is x that is raised to the power k.",
            ),
            Mistake(
                "zeros_first",
                lambda x, degree: (
                    x[:, np.newaxis] ** np.arange(degree + 1) * (np.arange(degree + 1) > 0)
                ),
                "Your first column is left as zeros. It holds the power 0, which is 1.",
            ),
            Mistake(
                "ones_twice",
                lambda x, degree: x[:, np.newaxis] ** np.r_[0, : degree + 1],
                "You have two columns of ones: the power 0 supplies one already.",
            ),
            Mistake(
                "ones_then_short",
                lambda x, degree: x[:, np.newaxis] ** np.r_[0, :degree],
                "After the ones, your powers start again at 0, so each is one too low.",
            ),
        ],
    ),
    Code(
        "polynomial_predictions",
        polynomial_predictions,
        curve_cases,
        topics="8.5",
        forbid="polyfit Polynomial",
        hints=[
            "Fit on the features of `x`, then predict from the features of `x_new`.",
            "You need `polynomial_features` twice, `least_squares` once, and `predict` once.",
        ],
        mistakes=[
            Mistake(
                "undoes_features",
                lambda x, y, degree, new: polynomial_predictions(x, y, degree, new) ** (1 / degree),
                "You take a root to undo the powers, but only x was transformed. The "
                "predictions are in the units of y already.",
                "M8.3",
            ),
            Mistake(
                "predicts_at_training_inputs",
                lambda x, y, degree, new: polynomial_predictions(x, y, degree, x),
                "Those are the predictions at the training inputs, not at `x_new`.",
            ),
            Mistake(
                "returns_weights",
                lambda x, y, degree, new: _weights(x, y, degree),
                "Those are the fitted weights. Now use them to predict at `x_new`.",
            ),
            Mistake(
                "scales_training_only",
                lambda x, y, degree, new: polynomial_predictions(_scaled(x), y, degree, new),
                "You standardise `x` but not `x_new`, so the weights meet inputs in other units.",
            ),
            Mistake(
                "scales_apart",
                lambda x, y, degree, new: polynomial_predictions(
                    _scaled(x), y, degree, _scaled(new)
                ),
                "You scale `x_new` by its own statistics, not by those of `x`.",
            ),
            Mistake(
                "degree_too_low",
                lambda x, y, degree, new: _curve(x, y, np.arange(degree), new),
                "Your polynomial's degree is one too low.",
            ),
            Mistake(
                "degree_too_high",
                lambda x, y, degree, new: _curve(x, y, np.arange(degree + 2), new),
                "Your degree is one too high. `polynomial_features` adds the 1 for the intercept "
                "itself.",
            ),
            Mistake(
                "always_a_line",
                lambda x, y, degree, new: _curve(x, y, np.arange(2), new),
                "You fit a straight line whatever the degree. Fit on the polynomial features.",
            ),
            Mistake(
                "always_a_parabola",
                lambda x, y, degree, new: _curve(x, y, np.arange(3), new),
                "You fit a parabola whatever `degree` says.",
            ),
            Mistake(
                "no_intercept",
                lambda x, y, degree, new: _curve(x, y, np.arange(1, degree + 1), new),
                "Your polynomial has no constant term. The powers start at 0.",
            ),
            Mistake(
                "weights_reversed",
                lambda x, y, degree, new: np.polyval(_weights(x, y, degree), new),
                "You pair `w[0]` with the highest power, as `np.polyval` does. Ours start with "
                "the intercept.",
            ),
            Mistake(
                "fits_new_inputs",
                lambda x, y, degree, new: polynomial_predictions(new, y, degree, new),
                "You fit on the features of `x_new`, but the targets `y` belong to `x`.",
            ),
            Mistake(
                "swaps_x_and_y",
                lambda x, y, degree, new: polynomial_predictions(y, x, degree, new),
                "You fit x as a polynomial in y. The features come from `x`, and the targets are "
                "`y`.",
            ),
            Mistake(
                "entrywise_product",
                lambda x, y, degree, new: (
                    features.polynomial_features(new, degree) * _weights(x, y, degree)
                ),
                "`*` multiplies each feature by its weight but never adds the products up.",
            ),
        ],
    ),
    Code(
        "monomial_features",
        features.monomial_features,
        monomial_cases,
        verify=verify_monomials,
        any_size=True,
        topics="8.6",
        forbid="PolynomialFeatures",
        hints=[
            "A monomial of degree k is a choice of k columns, with repeats, in no particular order.",
            "Loop over k from 0 to `degree`, and inside that over "
            "`combinations_with_replacement(range(d), k)`.",
            "For one choice, `inputs[:, list(chosen)].prod(axis=1)` is the column. The empty "
            "choice gives ones.",
        ],
        mistakes=[
            Mistake(
                "no_cross_terms",
                _powers_only,
                "You have each input's own powers, but products of different inputs are missing.",
                "M8.6",
            ),
            Mistake(
                "repeats_products",
                lambda X, p: _monomials(X, range(p + 1), lambda d, k: product(d, repeat=k)),
                "Some product appears twice, as with ab and ba. Equal columns leave the weights "
                "undetermined.",
                "M8.6",
            ),
            Mistake(
                "no_repeated_inputs",
                FAULTY_MONOMIALS["no_repeated_inputs"],
                "You never multiply an input by itself, so squares and cubes are missing.",
            ),
            Mistake(
                "degree_per_input",
                lambda X, p: np.column_stack(
                    [(X**k).prod(axis=1) for k in product(range(p + 1), repeat=X.shape[1])]
                ),
                "You have extra columns. The limit is on the total degree: a²b has degree 3.",
            ),
            Mistake(
                "no_constant",
                lambda X, p: features.monomial_features(X, p)[:, 1:],
                "The monomial of degree 0, the column of ones, is missing.",
            ),
            Mistake(
                "stops_short",
                FAULTY_MONOMIALS["stops_short"],
                "The products of the top degree are missing: `range(degree)` stops before "
                "`degree`.",
            ),
            Mistake(
                "top_degree_only",
                FAULTY_MONOMIALS["top_degree_only"],
                "You have only the products of exactly `degree` inputs. Every lower degree counts "
                "too, down to 0.",
            ),
            Mistake(
                "ones_and_top_degree",
                FAULTY_MONOMIALS["ones_and_top_degree"],
                "You have the ones and the top degree, but none of the degrees between.",
            ),
            Mistake(
                "adds_columns",
                FAULTY_MONOMIALS["adds_columns"],
                "You add the chosen columns together. A monomial is their product.",
            ),
            Mistake(
                "last_factor_only",
                FAULTY_MONOMIALS["last_factor_only"],
                "Each column holds a single factor. Each factor should multiply the product so "
                "far, not replace it.",
            ),
            Mistake(
                "ones_twice",
                lambda X, p: features.design_matrix(features.monomial_features(X, p)),
                "The column of ones appears twice. Degree 0, the empty choice, supplies it "
                "already.",
            ),
            Mistake(
                "transposed",
                lambda X, p: features.monomial_features(X, p).T,
                "You have a row for each monomial, but each should be a column. `np.column_stack` "
                "puts them side by side.",
            ),
        ],
    ),
]
