"""Chapter 10's exercises on using a penalty in practice: scaling the features and choosing λ."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_X, TOY_Y, numbers
from lib267.evaluation import k_folds
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.features import design_matrix, standardize
from lib267.lasso import lasso
from lib267.regression import ridge

Fit = Callable[[Array, Array, float], Array]
Tuned = tuple[Array, float, float]


def fit_standardized(fit: Fit, inputs: Array, y: Array, lam: float) -> Array:
    mean, sd = inputs.mean(axis=0), inputs.std(axis=0)
    a = fit(design_matrix((inputs - mean) / sd), y, lam)
    slopes = a[1:] / sd
    return np.concatenate([[a[0] - mean @ slopes], slopes])


def _sample(rng: Rng, n: int, d: int) -> tuple[Array, Array]:
    """Inputs on different scales, and noisy targets that depend on the first of them."""
    inputs = numbers(rng, n, d, mean=3) * np.arange(1, d + 1)
    return inputs, (inputs[:, 0] + rng.normal(2, 1.5, n)).round(2)


def scaling_cases(rng: Rng) -> Cases:
    yield ridge, 10 * TOY_X[:, np.newaxis], TOY_Y, 3.0
    for fit, n, d in [(ridge, 6, 2), (lasso, 9, 3), (ridge, 14, 4)]:
        yield fit, *_sample(rng, n, d), round(rng.uniform(2, 5), 1)


def _faulty_scaling(fit: Fit, inputs: Array, y: Array, lam: float, fault: str) -> Array:
    mean, sd = inputs.mean(axis=0), inputs.std(axis=0, ddof=int(fault == "ddof"))
    if fault == "pooled":
        mean, sd = np.full_like(mean, inputs.mean()), np.full_like(sd, inputs.std())
    a = fit(design_matrix((inputs - mean) / sd), y, lam)
    slopes = a[1:] * sd if fault == "times" else a[1:] / sd
    shift = {"intercept": 0, "old slopes": mean @ a[1:]}.get(fault, mean @ slopes)
    return np.r_[a[0] - shift, slopes]


def _mse(w: Array, inputs: Array, y: Array) -> float:
    return np.mean((w[0] + inputs @ w[1:] - y) ** 2)


def _fold_errors(fit: Fit, inputs: Array, y: Array, lams: Array, k: int) -> Array:
    """The MSE for each fold (rows) and each λ (columns)."""
    errors = []
    for fold in k_folds(len(y), k):
        rest = np.delete(inputs, fold, axis=0), np.delete(y, fold)
        errors.append([_mse(fit(*rest, lam), inputs[fold], y[fold]) for lam in lams])
    return np.array(errors)


def tune_penalty(
    fit: Fit, train: Array, y_train: Array, test: Array, y_test: Array, lams: Array, k: int
) -> Tuned:
    scaled_fit = partial(fit_standardized, fit)
    errors = _fold_errors(scaled_fit, train, y_train, lams, k).mean(axis=0)
    lam = lams[np.argmin(errors)]
    return errors, lam, np.sqrt(_mse(scaled_fit(train, y_train, lam), test, y_test))


def lab_cases(rng: Rng) -> Cases:
    # The folds are of equal size, so pooling their errors is right too.
    for fit, n, m, d, k in [(ridge, 6, 4, 1, 2), (lasso, 12, 7, 4, 3), (ridge, 16, 9, 6, 4)]:
        yield fit, *_sample(rng, n, d), *_sample(rng, m, d), np.array([0.1, 1.5, 6, 40]), k
    yield ridge, *_sample(rng, 15, 3), *_sample(rng, 8, 3), np.array([200, 0.5, 30]), 5


def _faulty_tuning(
    fit: Fit,
    train: Array,
    y_train: Array,
    test: Array,
    y_test: Array,
    lams: Array,
    k: int,
    fault: str,
) -> Tuned:
    scaled_fit = partial(fit_standardized, fit)
    weights = [scaled_fit(train, y_train, lam) for lam in lams]
    on_test = np.array([_mse(w, test, y_test) for w in weights])
    if fault in ("scaled once", "unscaled"):
        rows = train if fault == "unscaled" else standardize(train, train)
        folds = _fold_errors(
            lambda a, y, lam: fit(design_matrix(a), y, lam), rows, y_train, lams, k
        )
    else:
        folds = _fold_errors(scaled_fit, train, y_train, lams, k)
    errors = {
        "training error": np.array([_mse(w, train, y_train) for w in weights]),
        "test error": on_test,
        "roots": np.sqrt(folds).mean(axis=0),
        "sum": folds.sum(axis=0),
    }.get(fault, folds.mean(axis=0))
    best = np.argmin(on_test if fault == "chosen on test" else errors)
    final = on_test[best]
    if fault == "no refit":
        rest = -len(k_folds(len(train), k)[-1])
        final = _mse(scaled_fit(train[:rest], y_train[:rest], lams[best]), test, y_test)
    return (
        errors,
        float(best) if fault == "position" else lams[best],
        final ** (1 if fault == "no root" else 0.5),
    )


def _tuning_mistake(name: str, message: str, misconception: str | None = None) -> Mistake:
    return Mistake(
        name, partial(_faulty_tuning, fault=name.replace("_", " ")), message, misconception
    )


EXERCISES = [
    Code(
        "fit_standardized",
        fit_standardized,
        scaling_cases,
        equivalent={
            "inputs.mean(axis=0) -> inputs.sum(axis=0)": "the unpenalised intercept absorbs any shift"
        },
        topics="10.3",
        hints=[
            "Three steps: scale each column, fit with a column of ones in front, convert back.",
            "Fit `a = fit(design_matrix((inputs - mean) / sd), y, lam)`, where `mean` and `sd` "
            "are taken with `axis=0`.",
            "The slopes are `a[1:] / sd`, and the intercept is `a[0] - mean @ slopes`.",
        ],
        mistakes=[
            Mistake(
                "not_converted",
                lambda fit, inputs, y, lam: fit(design_matrix(standardize(inputs, inputs)), y, lam),
                "Those are the weights of the standardised features. Convert them to raw units.",
            ),
            Mistake(
                "not_scaled",
                lambda fit, inputs, y, lam: fit(design_matrix(inputs), y, lam),
                "You fit the raw inputs, so the penalty still depends on their units.",
            ),
            Mistake(
                "intercept_not_converted",
                partial(_faulty_scaling, fault="intercept"),
                "Your intercept is the prediction at the mean input. In raw units it must be the "
                "prediction at input 0.",
                "M10.2",
            ),
            Mistake(
                "intercept_from_scaled_slopes",
                partial(_faulty_scaling, fault="old slopes"),
                "You correct the intercept with the standardised slopes. The means are in raw "
                "units, so they need the raw slopes.",
            ),
            Mistake(
                "multiplies_by_sd",
                partial(_faulty_scaling, fault="times"),
                "You multiply the slopes by the sd. A feature with larger values needs a smaller "
                "weight to have the same effect.",
            ),
            Mistake(
                "pooled_statistics",
                partial(_faulty_scaling, fault="pooled"),
                "You use one mean and one sd for the whole table. Each column needs its own.",
            ),
            Mistake(
                "sample_sd",
                partial(_faulty_scaling, fault="ddof"),
                "You use `ddof=1`, which changes the penalty's strength a little. Use `ddof=0`.",
            ),
        ],
    ),
    Code(
        "tune_penalty",
        tune_penalty,
        lab_cases,
        points=5,
        equivalent={"predictions - y_test -> y_test - predictions": "the misses are squared"},
        topics="10.1 10.11",
        hints=[
            "The test set appears only in the last step. Before that, every fit sees only the "
            "training rows outside its fold.",
            "Write a helper that calls `fit_standardized(fit, inputs, y, lam)` and predicts "
            "`w[0] + new @ w[1:]`. It serves for the folds and for the final fit.",
            "For each λ, take `cross_validate(helper, train, y_train, k).mean()`, where the "
            "helper uses that λ. Then `lams[np.argmin(errors)]` is the one to refit with.",
        ],
        mistakes=[
            _tuning_mistake(
                "training_error",
                "You score each λ on the rows that it was fitted to, so the weakest penalty "
                "always wins. Leave the fold out of the fit.",
            ),
            _tuning_mistake(
                "test_error",
                "You compare the candidates on the test set, which spoils it. Compare them on "
                "folds of the training set.",
                "M10.9",
            ),
            _tuning_mistake(
                "chosen_on_test",
                "Your cross-validation errors are right, but you choose λ by its test error.",
                "M10.9",
            ),
            _tuning_mistake(
                "scaled_once",
                "You standardise before splitting, so each fold leaks into its own scaling. "
                "Standardise inside every fit.",
            ),
            _tuning_mistake("unscaled", "You fit the raw inputs. Standardise inside every fit."),
            _tuning_mistake("roots", "You average the folds' RMSEs. Average their MSEs."),
            _tuning_mistake("sum", "You add up the folds' errors. Take their mean."),
            _tuning_mistake(
                "no_refit",
                "You test a model that was fitted without the last fold. Refit on all the "
                "training rows.",
            ),
            _tuning_mistake("position", "You return the position of the best λ, not its value."),
            _tuning_mistake("no_root", "Your test error is an MSE. Report its root."),
        ],
    ),
]
