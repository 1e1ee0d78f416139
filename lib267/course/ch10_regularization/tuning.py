"""Chapter 10's exercises on using a penalty in practice: scaling the features and choosing λ."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_X, TOY_Y, non_negative, numbers
from lib267.course.structured import structured_data, structured_splits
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
    for (X, y), lam in zip(structured_data(rng), (3.0, 0.0, 3.0), strict=True):
        yield ridge, X[:, 1:], y, lam


def _faulty_scaling(fit: Fit, inputs: Array, y: Array, lam: float, fault: str) -> Array:
    mean, sd = inputs.mean(axis=0), inputs.std(axis=0, ddof=int(fault == "ddof"))
    if fault == "pooled":
        mean, sd = np.full_like(mean, inputs.mean()), np.full_like(sd, inputs.std())
    if fault == "variance":
        sd = sd**2
    a = fit(design_matrix((inputs - mean) / sd), y, lam)
    raw = a[1:] / sd
    slopes = {"times": a[1:] * sd, "slopes": a[1:]}.get(fault, raw)
    shifts = {
        "intercept": 0,
        "old slopes": mean @ a[1:],
        "plus": -mean @ raw,
        "twice": mean @ (raw / sd),
        "no means": raw.sum(),
        "mean": mean @ raw / len(raw),
        "last": mean[-1] * raw[-1],
        "slopes": mean @ raw,
    }
    return np.r_[a[0] - shifts.get(fault, mean @ slopes), slopes]


def _scaling_after_fit(fit: Fit, inputs: Array, y: Array, lam: float) -> Array:
    return fit_standardized(lambda *_: fit(design_matrix(inputs), y, lam), inputs, y, lam)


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
    # With targets of 0, in the second, every λ has an error of exactly 0, and the first must win.
    offers = [5.0, 0.0, 5.0, 40.0], [6.0, 0.5, 30.0], [0.0]
    for split, lams in zip(structured_splits(rng), offers, strict=True):
        yield ridge, *split, np.array(lams), 3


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
    elif fault == "dealt in turn":
        dealt = np.argsort(np.arange(len(train)) % k, kind="stable")
        folds = _fold_errors(scaled_fit, train[dealt], y_train[dealt], lams, k)
    elif fault == "no intercept":
        folds = _fold_errors(lambda *a: np.r_[0, scaled_fit(*a)[1:]], train, y_train, lams, k)
        on_test = np.array([_mse(np.r_[0, w[1:]], test, y_test) for w in weights])
    else:
        folds = _fold_errors(scaled_fit, train, y_train, lams, k)
    means, on_train = folds.mean(axis=0), np.array([_mse(w, train, y_train) for w in weights])
    errors = {
        "training error": on_train,
        "test error": on_test,
        "roots": np.sqrt(folds).mean(axis=0),
        "sum": folds.sum(axis=0),
        "last fold": folds[-1],
        "running mean": means.cumsum() / np.arange(1, len(lams) + 1),
        "same lambda": np.full(len(lams), means[-1]),
    }.get(fault, means)
    best = np.argmin({"chosen on test": on_test, "worst": -errors}.get(fault, errors))
    lam = {"position": float(best), "least error": errors[best]}.get(fault, lams[best])
    rest = -len(k_folds(len(train), k)[-1])
    w = weights[best]
    final = {
        "no refit": lambda: _mse(
            scaled_fit(train[:rest], y_train[:rest], lams[best]), test, y_test
        ),
        "refit on test": lambda: _mse(scaled_fit(test, y_test, lams[best]), test, y_test),
        "refit unscaled": lambda: _mse(
            fit(design_matrix(train), y_train, lams[best]), test, y_test
        ),
        "test standardised": lambda: _mse(w, standardize(train, test), y_test),
        "absolute misses": lambda: np.abs(w[0] + test @ w[1:] - y_test).mean() ** 2,
        "refit last lambda": lambda: on_test[-1],
        "reports training error": lambda: on_train[best],
        "reports validation error": lambda: errors[best],
        "no root": lambda: on_test[best] ** 2,
    }.get(fault, lambda: on_test[best])
    return errors, lam, np.sqrt(final())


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
                "Those are the weights of the standardised features. Convert them to raw units. "
                "If you do, take the means and sds before you standardise: afterwards they are 0 "
                "and 1, and change nothing.",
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
            Mistake(
                "shift_added",
                partial(_faulty_scaling, fault="plus"),
                "You add the correction to the intercept. Standardising subtracted the means, so "
                "it is subtracted.",
            ),
            Mistake(
                "slopes_not_converted",
                partial(_faulty_scaling, fault="slopes"),
                "Your intercept is right, but the slopes are still those of the standardised "
                "features.",
            ),
            Mistake(
                "divided_twice",
                partial(_faulty_scaling, fault="twice"),
                "Your correction to the intercept divides by the sd twice. Are the slopes in it "
                "raw already?",
            ),
            Mistake(
                "shift_without_means",
                partial(_faulty_scaling, fault="no means"),
                "Your correction to the intercept lacks the means. Each raw slope is multiplied "
                "by its column's mean.",
            ),
            Mistake(
                "shift_averaged",
                partial(_faulty_scaling, fault="mean"),
                "You average the columns' corrections to the intercept. They add up.",
            ),
            Mistake(
                "last_shift_only",
                partial(_faulty_scaling, fault="last"),
                "Only the last column corrects your intercept. Each column has a term in the sum.",
            ),
            Mistake(
                "variance_for_sd",
                partial(_faulty_scaling, fault="variance"),
                "You scale each column by its variance. Use the standard deviation.",
            ),
            Mistake(
                "fits_raw_inputs",
                _scaling_after_fit,
                "You convert the weights back, but you fitted the raw inputs. Give `fit` the "
                "standardised ones.",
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
        inapplicable=non_negative("lams"),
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
            _tuning_mistake(
                "refit_last_lambda",
                "You choose the right λ, but refit with the last one that the loop tried. A "
                "helper made in the loop still uses that one.",
            ),
            _tuning_mistake(
                "same_lambda",
                "Every λ gets the score of the last one. Does each fit use the loop's own λ?",
            ),
            _tuning_mistake(
                "worst", "You choose the λ with the highest score, but these scores are errors."
            ),
            _tuning_mistake(
                "least_error", "You return the least error in place of the λ that gave it."
            ),
            _tuning_mistake(
                "last_fold",
                "Only the last fold's error counts. Is a line outside the loop that belongs in it?",
            ),
            _tuning_mistake(
                "running_mean",
                "Each λ's average includes the folds of the earlier ones. Start a new list for "
                "each λ.",
            ),
            _tuning_mistake(
                "dealt_in_turn",
                "You deal the rows into folds in turn. Here each fold is a block of consecutive "
                "rows.",
            ),
            _tuning_mistake("no_intercept", "Your predictions leave out the intercept, `w[0]`."),
            _tuning_mistake(
                "refit_on_test",
                "You refit on the test set, so its error is a training error. Refit on the "
                "training rows.",
            ),
            _tuning_mistake(
                "refit_unscaled",
                "Your final fit is to the raw inputs. It needs `fit_standardized` too.",
            ),
            _tuning_mistake(
                "test_standardised",
                "You standardise the test inputs, but `fit_standardized` returns weights for raw "
                "ones.",
            ),
            _tuning_mistake(
                "absolute_misses",
                "You take the root of each squared miss before averaging. Average first.",
            ),
            _tuning_mistake(
                "reports_training_error",
                "Your RMSE is on the training rows. Report it on the test set.",
            ),
            _tuning_mistake(
                "reports_validation_error",
                "Your RMSE is the winner's cross-validated one. Refit, and score on the test set.",
            ),
        ],
    ),
]
