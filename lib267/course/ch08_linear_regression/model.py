"""Chapter 8's exercises on the linear model and its noise."""

import numpy as np
import scipy

from lib267 import features, regression
from lib267.arguments import Array
from lib267.course.cases import (
    TOY_DESIGN,
    TOY_Y,
    balanced,
    balanced_design,
    design,
    far,
    not_uniform,
    numbers,
    positive,
)
from lib267.course.structured import small_weights, structured_fits
from lib267.exercises import Cases, Code, Mistake, Rng

SIZES = [(5, 1), (6, 2), (4, 3), (9, 4), (40, 5)]


def input_cases(rng: Rng) -> Cases:
    yield (np.array([[2.0], [5.0], [7.0]]),)
    for n, d in SIZES:
        yield (numbers(rng, n, d),)
    yield (balanced(rng, 6, 2),)
    yield (design(rng, 3, 1),)  # an input that happens to be constant is still an input


def fit_cases(rng: Rng) -> Cases:
    yield np.array([2.0, -1.0]), TOY_DESIGN, TOY_Y
    for n, d in SIZES:
        yield numbers(rng, d + 1), design(rng, n, d), numbers(rng, n)
    yield from structured_fits(rng)


def predict_cases(rng: Rng) -> Cases:
    for w, X, _ in fit_cases(rng):
        yield w, X


def simulate_targets(w: Array, X: Array, var: float, rng: Rng) -> Array:
    noise = rng.normal(0, np.sqrt(var), size=len(X))
    return X @ w + noise


def simulation_cases(rng: Rng) -> Cases:
    for d, var in ((1, 4.0), (2, 0.09), (3, round(rng.uniform(6, 12), 1))):
        yield numbers(rng, d + 1, mean=3, sd=0.5), design(rng, 8000, d), var, rng
    yield small_weights(rng), np.tile(balanced_design(rng, 8, 5), (250, 1)), 2.25, rng
    yield np.zeros(2), design(rng, 2000, 1), 0.25, rng


def verify_targets(y: Array, w: Array, X: Array, var: float, _: Rng) -> str | None:
    symptom = _noise_symptom(y, w, X, var)
    noise = y - X @ w
    if symptom is None or np.ptp(noise) < 1e-9:
        return symptom
    if not not_uniform((noise - noise.min()) / np.ptp(noise)):
        return "uniform_noise"
    for mistake, z in {
        "squares_variance": noise / var**2,
        "unit_noise": noise - noise.mean(),
        "noise_only": y / np.sqrt(var),
        "predictions_twice": (noise - X @ w) / np.sqrt(var),
        "multiplies_noise": y / (X @ w + 1e-12) / np.sqrt(var),
    }.items():
        if not not_uniform(scipy.special.ndtr(z)):
            return mistake
    return symptom


def _noise_symptom(y: Array, w: Array, X: Array, var: float) -> str | None:
    noise, n = y - X @ w, len(y)
    if np.ptp(noise) < 1e-9:
        return "no_noise" if abs(noise[0]) < 1e-9 else "one_shared_draw"
    # The noise should be orthogonal to a constant, and to the predictions even if they are constant.
    trends = np.array([np.ones(n), X @ w - np.mean(X @ w)])
    if far(trends @ noise, 0, noise.std() * np.linalg.norm(trends, axis=1)):
        return "Your targets are not centred on `X @ w`. The noise is added to it, and has mean 0."
    if far(np.log(noise.var() / var), 0, np.sqrt(2 / n)):
        if not far(np.log(noise.var() / var**2), 0, np.sqrt(2 / n)):
            return "variance_as_scale"
        return f"Your noise has variance {noise.var():.3g}, but it should have {var:g}."
    if not_uniform(scipy.special.ndtr(noise / np.sqrt(var))):
        return "Your noise has the right mean and variance, but it is not Gaussian."
    return None


EXERCISES = [
    Code(
        "design_matrix",
        features.design_matrix,
        input_cases,
        topics="8.1",
        hints=[
            "You need one 1 for each row of `inputs`.",
            "`np.ones(n)` makes the column, and `np.column_stack([a, b])` puts arrays side by side.",
        ],
        mistakes=[
            Mistake(
                "ones_last",
                lambda inputs: np.column_stack([inputs, np.ones(len(inputs))]),
                "Your ones come last. That fits as well, but we want `w[0]` to be the intercept.",
            ),
            Mistake(
                "row_of_ones",
                lambda inputs: np.vstack([np.ones(inputs.shape[1]), inputs]),
                "You added a row, which is an extra data point. A feature is a column.",
            ),
            Mistake(
                "column_of_zeros",
                lambda inputs: np.column_stack([np.zeros(len(inputs)), inputs]),
                "Your new column holds zeros, so its weight would have no effect on anything.",
            ),
            Mistake(
                "overwrites_first_column",
                lambda inputs: np.column_stack([np.ones(len(inputs)), inputs[:, 1:]]),
                "Your ones replace the first input column. They should stand in front of it.",
            ),
            Mistake(
                "block_of_ones",
                lambda inputs: np.hstack([np.ones_like(inputs), inputs]),
                "You add a column of ones for every input column. One intercept needs only one.",
            ),
            Mistake(
                "flattened",
                lambda inputs: np.append(np.ones(len(inputs)), inputs),
                "Your table has been flattened into one long row, as `np.append` does without an "
                "`axis`.",
            ),
            Mistake(
                "one_entry",
                lambda inputs: np.append(1, inputs),
                "You flatten the table and add a single 1, as `np.insert` does without an `axis`. "
                "Every row needs its own.",
            ),
        ],
    ),
    Code(
        "predict",
        regression.predict,
        predict_cases,
        topics="8.1",
        hints=[
            "Each prediction is the dot product of one row of `X` with `w`.",
            "A matrix times a vector takes all those dot products at once. Numpy writes it `@`.",
        ],
        mistakes=[
            Mistake(
                "entrywise_product",
                lambda w, X: X * w,
                "`*` multiplies each feature by its weight but never adds the products up.",
            ),
            Mistake(
                "intercept_twice",
                lambda w, X: X @ w + w[0],
                "The intercept counts twice. The column of ones in `X` already brings it in.",
            ),
            Mistake(
                "wrong_order",
                lambda w, X: w @ X,
                "Your product pairs `w` with the columns of `X`, but each point is a row.",
            ),
            Mistake(
                "no_intercept",
                lambda w, X: X[:, 1:] @ w[1:],
                "You leave out the intercept. `w[0]` goes with the column of ones.",
            ),
            Mistake(
                "sums_over_points",
                lambda w, X: (X * w).sum(axis=0),
                "You add down the columns, over the points. A prediction adds along its own row.",
            ),
            Mistake(
                "one_total",
                lambda w, X: np.sum(X * w),
                "You add up all the products into one number. Each row has its own sum.",
            ),
            Mistake(
                "first_feature_only",
                lambda w, X: w[0] + w[1] * X[:, 1],
                "You use only the first feature, but `X` may have any number of columns.",
            ),
            Mistake(
                "last_term_only",
                lambda w, X: w[-1] * X[:, -1],
                "Only the last feature's term is left. Each should add to the total, not replace "
                "it.",
            ),
        ],
    ),
    Code(
        "simulate_targets",
        simulate_targets,
        simulation_cases,
        verify=verify_targets,
        equivalent={"X @ w + noise -> X @ w - noise": "the noise is symmetric"},
        topics="8.1",
        inapplicable=positive("var"),
        hints=[
            "Start from the predictions, and add a separate random number to each.",
            "`rng.normal(mean, sd, size=n)` takes a standard deviation, but you are given a variance.",
        ],
        mistakes=[
            Mistake(
                "variance_as_scale",
                lambda w, X, var, rng: X @ w + rng.normal(0, var, len(X)),
                "Your noise has standard deviation `var`. N(0, σ²) is written with a variance, "
                "but numpy asks for σ.",
            ),
            Mistake(
                "one_shared_draw",
                lambda w, X, var, rng: X @ w + rng.normal(0, np.sqrt(var)),
                "Every point gets the same noise, which just shifts the line. Each needs its own.",
            ),
            Mistake(
                "no_noise",
                lambda w, X, var, rng: X @ w,
                "Your targets lie exactly on the line. That is their mean; they also have noise.",
                "M8.1",
            ),
            Mistake(
                "squares_variance",
                lambda w, X, var, rng: X @ w + rng.normal(0, var**2, len(X)),
                "You give numpy the square of `var`. It asks for σ, and `var` is σ².",
            ),
            Mistake(
                "unit_noise",
                lambda w, X, var, rng: X @ w + rng.normal(size=len(X)),
                "Your noise has variance 1 whatever `var` is. In `rng.normal` the mean comes "
                "first, and the standard deviation second.",
            ),
            Mistake(
                "uniform_noise",
                lambda w, X, var, rng: X @ w + np.sqrt(var) * rng.random(len(X)),
                "Your noise is uniform, as from `rng.random` or `rng.uniform`. The model's is "
                "Gaussian.",
            ),
            Mistake(
                "noise_only",
                lambda w, X, var, rng: rng.normal(0, np.sqrt(var), len(X)),
                "You return the noise alone. It should be added to the predictions.",
            ),
            Mistake(
                "predictions_twice",
                lambda w, X, var, rng: X @ w + rng.normal(X @ w, np.sqrt(var)),
                "The predictions count twice. If you add the noise to them, its own mean must be "
                "0.",
            ),
            Mistake(
                "multiplies_noise",
                lambda w, X, var, rng: X @ w * rng.normal(0, np.sqrt(var), len(X)),
                "You multiply the predictions by the noise. The model adds it.",
            ),
        ],
    ),
]
