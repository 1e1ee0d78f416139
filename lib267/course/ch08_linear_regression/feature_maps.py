"""Chapter 8's exercises on scaling and polynomial features, and its lab."""

from itertools import combinations, product

import numpy as np

from lib267 import datasets, features, regression
from lib267.arguments import Array
from lib267.course.cases import TOY_X, numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def leaky_standardize(train: Array, new: Array) -> Array:
    mean = new.mean(axis=0)
    sd = new.std(axis=0)
    return (new - mean) / sd


def scaling_cases(rng: Rng) -> Cases:
    yield np.array([[0.0], [4.0]]), np.array([[2.0], [6.0], [10.0]])
    for n, m, d in [(5, 3, 2), (6, 1, 3), (9, 4, 5)]:
        yield numbers(rng, n, d, mean=5), numbers(rng, m, d, mean=7, sd=3)


def power_cases(rng: Rng) -> Cases:
    yield np.array([2.0, 3.0]), 2
    for n, degree in [(4, 1), (3, 3), (7, 5), (5, 0)]:
        yield numbers(rng, n), degree


def polynomial_predictions(x: Array, y: Array, degree: int, x_new: Array) -> Array:
    w = regression.least_squares(features.polynomial_features(x, degree), y)
    return features.polynomial_features(x_new, degree) @ w


def curve_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_X**2, 2, np.array([4.0, 5.0])
    for n, degree, m in [(6, 1, 3), (9, 2, 25), (12, 3, 4), (8, 2, 8)]:
        x = rng.permutation(np.linspace(-2, 2, n)) + numbers(rng, n, sd=0.1)
        yield x.round(2), numbers(rng, n, mean=3), degree, np.linspace(-2, 2.5, m)


def monomial_cases(rng: Rng) -> Cases:
    yield np.array([[2.0, 3.0], [5.0, 7.0]]), 2
    for n, d, degree in [(3, 1, 3), (4, 3, 1), (5, 2, 3), (6, 3, 2), (5, 4, 3), (3, 2, 0)]:
        yield rng.uniform(1.1, 3, (n, d)).round(2) * rng.choice([-1, 1], (n, d)), degree


def verify_monomials(got: Array, inputs: Array, degree: int) -> str | None:
    """Any order of columns is right."""
    wanted = features.monomial_features(inputs, degree)
    if len(got) != len(wanted):
        return "Your result should have one row for each row of `inputs`."
    same = np.isclose(got[:, :, np.newaxis], wanted[:, np.newaxis, :]).all(axis=0)
    missing = ~same.any(axis=0)
    if not same.any(axis=1).all():
        if not missing.any():
            return "degree_per_input"
        return "Some of your columns are not products of at most `degree` inputs."
    if missing.any():
        return _name_the_gap(wanted[:, missing], inputs, degree)
    return "repeats_products" if got.shape != wanted.shape else None


def _name_the_gap(missing: Array, inputs: Array, degree: int) -> str:
    powers = _powers_only(inputs, degree)
    is_power = np.isclose(missing[:, :, np.newaxis], powers[:, np.newaxis]).all(axis=0).any(axis=1)
    if (missing == 1).all():
        return "no_constant"
    if not is_power.any():
        return "no_cross_terms"
    return f"Your result lacks {missing.shape[1]} of the products. Every degree from 0 up counts."


def _products(inputs: Array, choices: list[tuple[int, ...]]) -> Array:
    return np.column_stack([inputs[:, list(chosen)].prod(axis=1) for chosen in choices])


def _powers_only(inputs: Array, degree: int) -> Array:
    return np.column_stack([np.ones(len(inputs)), *(inputs**k for k in range(1, degree + 1))])


def held_out_errors(
    train: Array, y_train: Array, test: Array, y_test: Array, degree: int
) -> tuple[float, float]:
    X_train = features.monomial_features(features.standardize(train, train), degree)
    X_test = features.monomial_features(features.standardize(train, test), degree)
    w = regression.least_squares(X_train, y_train)
    return _rmse(X_test @ w, y_test), _rmse(y_train.mean(), y_test)


def _rmse(y_hat: Array | float, y: Array) -> float:
    return np.sqrt(np.mean((y_hat - y) ** 2))


def _scaled_apart(
    train: Array, y_train: Array, test: Array, y_test: Array, degree: int
) -> tuple[float, float]:
    scaled = [features.standardize(inputs, inputs) for inputs in (train, test)]
    return held_out_errors(scaled[0], y_train, scaled[1], y_test, degree)


def lab_cases(rng: Rng) -> Cases:
    birds = datasets.load("penguins")
    columns = ["flipper_length_mm", "bill_depth_mm", "bill_length_mm"]
    inputs, mass = np.column_stack([birds[name] for name in columns]), birds["body_mass_g"] / 1000
    for n, m, d, degree in [(8, 3, 1, 1), (60, 25, 2, 2), (200, 70, 3, 3)]:
        train, test = np.split(rng.permutation(len(mass))[: n + m], [n])
        yield inputs[train, :d], mass[train], inputs[test, :d], mass[test], degree


EXERCISES = [
    Code(
        "standardize",
        features.standardize,
        scaling_cases,
        starter=leaky_standardize,
        topics="8.7",
        forbid="StandardScaler",
        hints=[
            "Which of the two arguments does the code never look at?",
            "The model was fitted in the units of `train`, so both statistics come from there.",
        ],
        mistakes=[
            Mistake(
                "new_sd",
                lambda train, new: (new - train.mean(axis=0)) / new.std(axis=0),
                "The mean is right now, but the scale still depends on the new data.",
            ),
            Mistake(
                "new_mean",
                lambda train, new: (new - new.mean(axis=0)) / train.std(axis=0),
                "The scale is right now, but the centre still depends on the new data.",
            ),
            Mistake(
                "pooled_statistics",
                lambda train, new: features.standardize(np.vstack([train, new]), new),
                "You pool both sets, so a point's features still depend on the other new points.",
            ),
            Mistake(
                "scales_train",
                lambda train, new: features.standardize(train, train),
                "You return the training data, scaled. It is `new` that should come back.",
            ),
            Mistake(
                "sample_sd",
                lambda train, new: (new - train.mean(axis=0)) / train.std(axis=0, ddof=1),
                "Your sd divides by n - 1. That would serve too, but here we use `ddof=0`.",
            ),
        ],
    ),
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
                lambda x, y, p, new: regression.least_squares(
                    features.polynomial_features(x, p), y
                ),
                "Those are the fitted weights. Now use them to predict at `x_new`.",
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
                lambda X, p: _products(
                    X, [c for k in range(p + 1) for c in product(range(X.shape[1]), repeat=k)]
                ),
                "Some product appears twice, as with ab and ba. Equal columns leave the weights "
                "undetermined.",
                "M8.6",
            ),
            Mistake(
                "no_repeated_inputs",
                lambda X, p: _products(
                    X, [c for k in range(p + 1) for c in combinations(range(X.shape[1]), k)]
                ),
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
        ],
    ),
    Code(
        "held_out_errors",
        held_out_errors,
        lab_cases,
        points=5,
        rtol=1e-4,
        topics="8.4 8.6 8.7",
        hints=[
            "Everything that is learned (means, sds, weights, the baseline) comes from the "
            "training set. The test set is only scored.",
            "Make `X_train` and `X_test` with `monomial_features(standardize(train, ...), degree)`.",
            "The two predictions are `predict(w, X_test)` and `y_train.mean()`. For each, take "
            "`np.sqrt(np.mean((prediction - y_test) ** 2))`.",
        ],
        mistakes=[
            Mistake(
                "test_scaled_alone",
                _scaled_apart,
                "You scale the test inputs by their own statistics, so they are not in the units "
                "that the weights were fitted in.",
            ),
            Mistake(
                "baseline_peeks",
                lambda a, y, b, z, p: (held_out_errors(a, y, b, z, p)[0], z.std()),
                "Your baseline predicts the mean of the test targets, which it could not know.",
            ),
            Mistake(
                "no_root",
                lambda *args: tuple(np.square(held_out_errors(*args))),
                "Those are mean squared errors. Their roots are in the units of the target.",
            ),
            Mistake(
                "scores_training_set",
                lambda a, y, b, z, p: (held_out_errors(a, y, a, y, p)[0], _rmse(y.mean(), z)),
                "You score the model on the points that it was fitted to.",
            ),
        ],
    ),
]
