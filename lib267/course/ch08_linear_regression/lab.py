"""Chapter 8's exercise on scaling, and its lab."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lib267 import datasets, features, regression
from lib267.arguments import Array
from lib267.course.cases import balanced, numbers
from lib267.course.structured import structured_splits
from lib267.exercises import Cases, Code, Mistake, Rng


def leaky_standardize(train: Array, new: Array) -> Array:
    mean = new.mean(axis=0)
    sd = new.std(axis=0)
    return (new - mean) / sd


def scaling_cases(rng: Rng) -> Cases:
    yield np.array([[0.0], [4.0]]), np.array([[2.0], [6.0], [10.0]])
    for n, m, d in [(5, 3, 2), (6, 1, 3), (9, 4, 5)]:
        yield numbers(rng, n, d, mean=5), numbers(rng, m, d, mean=7, sd=3)
    yield balanced(rng, 7, 2), balanced(rng, 6, 2)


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


def _faulty_errors(
    train: Array, y_train: Array, test: Array, y_test: Array, degree: int, fault: str
) -> tuple[float, float]:
    scaled = test if fault == "raw test" else features.standardize(train, test)
    X_train = features.monomial_features(features.standardize(train, train), degree)
    X_test = features.monomial_features(scaled, degree)
    X, y = (X_test, y_test) if fault == "fits test" else (X_train, y_train)
    y_hat = X_test @ np.linalg.lstsq(X, y)[0]
    guess = {"inputs": train.mean(), "predictions": y_hat.mean()}.get(fault, y_train.mean())
    scores: dict[str, Callable[[Array], Any]] = {
        "absolute": lambda errors: np.mean(np.abs(errors)),
        "summed": np.linalg.norm,
        "root first": lambda errors: np.linalg.norm(errors) / len(errors),
        "mean first": lambda errors: np.abs(np.mean(errors)),
    }
    score = scores.get(fault, lambda errors: np.sqrt(np.mean(errors**2)))
    return score(y_hat - y_test), score(guess - y_test)


def lab_cases(rng: Rng) -> Cases:
    birds = datasets.load("penguins")
    columns = ["flipper_length_mm", "bill_depth_mm", "bill_length_mm"]
    inputs, mass = np.column_stack([birds[name] for name in columns]), birds["body_mass_g"] / 1000
    for n, m, d, degree in [(8, 3, 1, 1), (60, 25, 2, 2), (200, 70, 3, 3)]:
        train, test = np.split(rng.permutation(len(mass))[: n + m], [n])
        yield inputs[train, :d], mass[train], inputs[test, :d], mass[test], degree
    for split, degree in zip(structured_splits(rng), (2, 1, 1), strict=True):
        yield *split, degree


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
            Mistake(
                "whole_table",
                lambda train, new: (new - train.mean()) / train.std(),
                "You use one mean and one sd for the whole table. Each column needs its own, so "
                "keep `axis=0`.",
            ),
            Mistake(
                "one_mean",
                lambda train, new: (new - train.mean()) / train.std(axis=0),
                "Your mean is that of the whole table. Each column needs its own.",
            ),
            Mistake(
                "one_sd",
                lambda train, new: (new - train.mean(axis=0)) / train.std(),
                "Your sd is that of the whole table. Each column needs its own.",
            ),
            Mistake(
                "divides_by_variance",
                lambda train, new: (new - train.mean(axis=0)) / train.var(axis=0),
                "You divide by the variance. Only its square root cancels the units.",
            ),
            Mistake(
                "no_brackets",
                lambda train, new: new - train.mean(axis=0) / train.std(axis=0),
                "Only the mean is divided by the sd. Put the difference in brackets.",
            ),
            Mistake(
                "only_centred",
                lambda train, new: new - train.mean(axis=0),
                "You subtract the mean, but no longer divide by the standard deviation.",
            ),
            Mistake(
                "roles_swapped",
                lambda train, new: (train - new.mean(axis=0)) / new.std(axis=0),
                "You scale `train` by the statistics of `new`. It is the other way round.",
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
        inapplicable={"zero in degree": "that is the mean predictor, which the model is to beat"},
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
            Mistake(
                "test_not_scaled",
                partial(_faulty_errors, fault="raw test"),
                "Your test inputs are still in their raw units. Did you skip them, or overwrite "
                "`train` with its scaled version before you used it to scale them?",
            ),
            Mistake(
                "fits_test_set",
                partial(_faulty_errors, fault="fits test"),
                "You fit the weights on the test set. They must come from the training set alone.",
            ),
            Mistake(
                "baseline_on_training_set",
                lambda a, y, b, z, p: (held_out_errors(a, y, b, z, p)[0], y.std()),
                "You score the baseline on the training targets. Both errors are measured on the "
                "test set.",
            ),
            Mistake(
                "both_on_training_set",
                lambda a, y, b, z, p: held_out_errors(a, y, a, y, p),
                "Both your errors are measured on the training set, not on the test set.",
            ),
            Mistake(
                "baseline_from_inputs",
                partial(_faulty_errors, fault="inputs"),
                "Your baseline predicts the mean of the inputs. It should be that of `y_train`.",
            ),
            Mistake(
                "baseline_from_model",
                partial(_faulty_errors, fault="predictions"),
                "Your baseline is the mean of the model's predictions. It should be that of "
                "`y_train`.",
            ),
            Mistake(
                "baseline_not_scored",
                lambda a, y, b, z, p: (held_out_errors(a, y, b, z, p)[0], y.mean()),
                "Your second number is the baseline's prediction. We want its RMSE on the test "
                "set.",
            ),
            Mistake(
                "halved_loss",
                lambda a, y, b, z, p: held_out_errors(a, y, b, z, p) * np.sqrt([0.5, 1]),
                "Your model's error is the root of the squared loss, which is only half the MSE.",
            ),
            Mistake(
                "model_not_rooted",
                lambda a, y, b, z, p: np.power(held_out_errors(a, y, b, z, p), [2, 1]),
                "Your model's error is an MSE. Take its square root, as you do for the baseline.",
            ),
            Mistake(
                "baseline_not_rooted",
                lambda a, y, b, z, p: np.power(held_out_errors(a, y, b, z, p), [1, 2]),
                "Your baseline's error is an MSE. Take its square root, as you do for the model.",
            ),
            Mistake(
                "absolute_errors",
                partial(_faulty_errors, fault="absolute"),
                "Those are mean absolute errors. For an RMSE, the root comes last, after the mean.",
            ),
            Mistake(
                "summed_squares",
                partial(_faulty_errors, fault="summed"),
                "You take the root of the sum of the squares, not of their mean.",
            ),
            Mistake(
                "root_before_dividing",
                partial(_faulty_errors, fault="root first"),
                "You divide by the number of points after the root. The mean belongs inside it.",
            ),
            Mistake(
                "square_of_mean",
                partial(_faulty_errors, fault="mean first"),
                "You average the errors before you square them, so they cancel.",
            ),
            Mistake(
                "always_degree_one",
                lambda a, y, b, z, p: held_out_errors(a, y, b, z, 1),
                "Your model is linear whatever `degree` says. Fit it on the monomial features.",
            ),
            Mistake(
                "always_degree_two",
                lambda a, y, b, z, p: held_out_errors(a, y, b, z, 2),
                "Your model has degree 2 whatever `degree` says.",
            ),
        ],
    ),
]
