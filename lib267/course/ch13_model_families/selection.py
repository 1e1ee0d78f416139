"""Chapter 13's exercises on choosing a family and reporting on it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lib267 import estimation, evaluation
from lib267.arguments import Array
from lib267.course.cases import balanced, numbers
from lib267.exercises import Cases, Code, Mistake, Rng

Family = Callable[[Array, Array, Array], Array]
Report = tuple[float, float, float, float]


def polynomial(degree: int) -> Family:
    def family(x: Array, y: Array, x_new: Array) -> Array:
        return np.polynomial.Polynomial.fit(x, y, degree)(x_new)

    family.__doc__ = f"a polynomial of degree {degree}"
    return family


def choose_family(
    families: list[Family], x: Array, y: Array, x_val: Array, y_val: Array
) -> tuple[int, float]:
    errors = [np.mean((family(x, y, x_val) - y_val) ** 2) for family in families]
    return int(np.argmin(errors)), min(errors)


def _chosen_by(
    families: list[Family], x: Array, y: Array, x_val: Array, y_val: Array, fault: str
) -> tuple[int, float]:
    misses = np.array([family(x, y, x_val) - y_val for family in families])
    measures: dict[str, Array] = {
        "absolute": np.abs(misses).mean(axis=1),
        "signed": misses.mean(axis=1),
        "squared mean": misses.mean(axis=1) ** 2,
        "root": np.sqrt(np.mean(misses**2, axis=1)),
        "sum": np.sum(misses**2, axis=1),
        "training size": np.sum(misses**2, axis=1) / len(y),
    }
    errors = measures[fault] if fault in measures else np.mean(misses**2, axis=1)
    choices = {"worst": int(errors.argmax()), "first family": 0, "last family": len(errors) - 1}
    best = choices.get(fault, int(errors.argmin()))
    index = {"from one": best + 1, "last index": len(errors) - 1}.get(fault, best)
    return index, errors[-1 if fault == "last" else best]


def choice_cases(rng: Rng) -> Cases:
    for degrees, truth in [
        ((0, 1, 5), [0, 2]),
        ((2, 6, 1, 0), [1, 0, 2]),
        ((1, 0, 3), [0, -3, 0, 2]),
    ]:
        x, x_val = np.linspace(-2, 2, 9), numbers(rng, 6, sd=1.5)
        y, y_val = (np.polyval(truth[::-1], t) + numbers(rng, len(t), sd=0.5) for t in (x, x_val))
        yield [polynomial(degree) for degree in degrees], x, y, x_val, y_val
    families = [polynomial(2), polynomial(0)]
    yield families, balanced(rng, 9), balanced(rng, 9), balanced(rng, 6), balanced(rng, 6)
    yield families, x, y, np.zeros(2), np.zeros(2)


def capstone_report(y: Array, mean: Array, low: Array, high: Array, baseline: Array) -> Report:
    errors = (mean - y) ** 2
    mse_low, mse_high = evaluation.t_interval(errors, 0.05)
    _, p = evaluation.paired_t_test((baseline - y) ** 2, errors)
    return mse_low, mse_high, p, float(np.mean((low <= y) & (y <= high)))


def _faulty_report(
    y: Array, mean: Array, low: Array, high: Array, baseline: Array, fault: str
) -> Report:
    mse_low, mse_high, p, coverage = capstone_report(y, mean, low, high, baseline)
    errors, theirs = (mean - y) ** 2, (baseline - y) ** 2
    reach = 1.96 * estimation.mean_standard_error(errors)
    intervals = {
        "z": (errors.mean() - reach, errors.mean() + reach),
        "unsquared": evaluation.t_interval(mean - y),
        "flipped unsquared": evaluation.t_interval(y - mean),
        "absolute": evaluation.t_interval(np.abs(mean - y)),
        "baseline": evaluation.t_interval(theirs),
        "gain": evaluation.t_interval(theirs - errors),
        "delta": evaluation.t_interval(errors, 0.95),
    }
    tested = {
        "unsquared": (baseline - y, mean - y),
        "flipped unsquared": (y - baseline, y - mean),
        "absolute": (np.abs(baseline - y), np.abs(mean - y)),
        "predictions": (baseline, mean),
        "baseline predictions": (baseline, errors),
    }
    t, p = evaluation.paired_t_test(*tested.get(fault, (theirs, errors)))
    p = {"reversed": 1 - p, "two-sided": 2 * min(p, 1 - p), "t": t}.get(fault, p)
    covered = {
        "open": (low < y) & (y < high),
        "means": (low <= mean) & (mean <= high),
        "overwritten": (mse_low <= y) & (y <= mse_high),
        "upper only": y <= high,
        "lower only": low <= y,
    }
    if fault in covered:
        coverage = float(covered[fault].mean())
    shares = {"percent": 100 * coverage, "count": len(y) * coverage}
    return *intervals.get(fault, (mse_low, mse_high)), p, shares.get(fault, coverage)


def report_cases(rng: Rng) -> Cases:
    mean = np.array([2.0, 2.0, 5.0, 4.0, 6.0])
    yield np.array([1.0, 3.0, 3.0, 4.0, 6.0]), mean, mean - 1, mean + 1, np.full(5, 3.0)
    for m, sd in [(8, 2.0), (15, 0.8), (40, 1.3)]:
        y = numbers(rng, m, mean=5)
        mean = y + numbers(rng, m, sd=1)
        reach = rng.uniform(0.5, 2, m).round(3)
        yield y, mean, mean - reach, mean + reach, y + numbers(rng, m, sd=sd)
    y, mean, zeros = balanced(rng, 8), balanced(rng, 8), np.zeros(8)
    yield y, mean, mean.copy(), mean.copy(), balanced(rng, 8)
    yield y, zeros, zeros.copy(), zeros.copy(), mean
    yield zeros, mean, mean - 1, mean + 1, zeros.copy()


EXERCISES = [
    Code(
        "choose_family",
        choose_family,
        choice_cases,
        topics="13.2 13.11",
        inapplicable=dict.fromkeys(
            ("all zeros in x", "all zeros in y"), "the families would tie, against the prompt"
        ),
        hints=[
            "`family(x, y, x_val)` fits to the training set and predicts at the validation inputs.",
            "Collect each family's mean squared error in a list. `np.argmin` finds the least.",
        ],
        mistakes=[
            Mistake(
                "training_error",
                lambda families, x, y, x_val, y_val: choose_family(families, x, y, x, y),
                "You score each family on the points that it was fitted to, which favours the most "
                "flexible one.",
            ),
            Mistake(
                "fits_on_validation",
                lambda families, x, y, x_val, y_val: choose_family(
                    families, x_val, y_val, x_val, y_val
                ),
                "You fit to the validation targets and score on them too. Fit to `x` and `y`.",
            ),
            Mistake(
                "picks_the_worst",
                partial(_chosen_by, fault="worst"),
                "You pick the largest error. The MSE is a loss, so the least wins.",
                "M13.1",
            ),
            Mistake(
                "root",
                partial(_chosen_by, fault="root"),
                "The choice is right, but that is its RMSE. Return the MSE, with no root.",
            ),
            Mistake(
                "sums",
                partial(_chosen_by, fault="sum"),
                "The choice is right, but you sum the squared errors. Return their mean.",
            ),
            Mistake(
                "last_error",
                partial(_chosen_by, fault="last"),
                "The choice is right, but the error is that of the last family tried.",
            ),
            Mistake(
                "squares_the_mean",
                partial(_chosen_by, fault="squared mean"),
                "You square after averaging, so misses above and below cancel. Square each one "
                "first.",
            ),
            Mistake(
                "unsquared",
                partial(_chosen_by, fault="signed"),
                "You average the residuals without squaring them, so the lowest predictions win.",
            ),
            Mistake(
                "absolute_errors",
                partial(_chosen_by, fault="absolute"),
                "That is the mean absolute error. The MSE squares each residual.",
            ),
            Mistake(
                "divides_by_n",
                partial(_chosen_by, fault="training size"),
                "You divide by the number of training points. The mean is over the validation "
                "points.",
            ),
            Mistake(
                "counts_from_one",
                partial(_chosen_by, fault="from one"),
                "Your position counts from 1. Count from 0, so that `families[index]` is the "
                "winner.",
            ),
            Mistake(
                "last_index",
                partial(_chosen_by, fault="last index"),
                "The error is right, but the index is that of the last family tried.",
            ),
            Mistake(
                "last_family",
                partial(_chosen_by, fault="last family"),
                "You always choose the last family. Do you record the least error whenever you "
                "beat it?",
            ),
            Mistake(
                "first_family",
                partial(_chosen_by, fault="first family"),
                "You always choose the first family. Is the `return` inside the loop?",
            ),
        ],
    ),
    Code(
        "capstone_report",
        capstone_report,
        report_cases,
        points=5,
        topics="13.2",
        hints=[
            "Start from two arrays of squared errors, one for your model and one for the baseline.",
            "`evaluation.t_interval(errors)` gives the two ends. `evaluation.paired_t_test(baseline_errors, "
            "errors)` gives t and p.",
            "The coverage is `np.mean((low <= y) & (y <= high))`.",
        ],
        mistakes=[
            Mistake(
                "unsquared",
                partial(_faulty_report, fault="unsquared"),
                "You work with the residuals themselves, which cancel. Each point's error is its "
                "squared residual.",
                "M13.2",
            ),
            Mistake(
                "reversed_test",
                partial(_faulty_report, fault="reversed"),
                "Your test asks whether the baseline is the better one. The p-value should be small "
                "when your model's errors are the lower.",
            ),
            Mistake(
                "two_sided",
                partial(_faulty_report, fault="two-sided"),
                "Your p-value is two-sided. We fixed the direction in advance, so only one tail counts.",
            ),
            Mistake(
                "gaussian_quantile",
                partial(_faulty_report, fault="z"),
                "You use 1.96, but the errors' spread is estimated, so the interval needs Student's t.",
            ),
            Mistake(
                "percentage",
                partial(_faulty_report, fault="percent"),
                "Your coverage is a percentage. Return a share between 0 and 1.",
            ),
            Mistake(
                "excludes_ends",
                partial(_faulty_report, fault="open"),
                "A target exactly on the end of its interval counts as covered.",
            ),
            Mistake(
                "unsquared_left_overs",
                partial(_faulty_report, fault="flipped unsquared"),
                "You work with y minus the predictions, and those cancel. Each point's error is "
                "its squared residual.",
            ),
            Mistake(
                "absolute_errors",
                partial(_faulty_report, fault="absolute"),
                "You use absolute residuals. Here each point's error is its squared residual.",
            ),
            Mistake(
                "baselines_interval",
                partial(_faulty_report, fault="baseline"),
                "Your interval is for the baseline's mean error. We want your model's.",
            ),
            Mistake(
                "interval_for_gain",
                partial(_faulty_report, fault="gain"),
                "Your interval is for the gain over the baseline. We want one for your model's "
                "own mean error.",
            ),
            Mistake(
                "level_as_delta",
                partial(_faulty_report, fault="delta"),
                "The second argument of `t_interval` is the miss probability δ, so 0.95 asks for "
                "a 5% interval.",
            ),
            Mistake(
                "tests_predictions",
                partial(_faulty_report, fault="predictions"),
                "Your test compares the two sets of predictions. It should compare their squared "
                "errors.",
            ),
            Mistake(
                "tests_baseline_predictions",
                partial(_faulty_report, fault="baseline predictions"),
                "`baseline` holds predictions. Turn them into squared errors before the test.",
            ),
            Mistake(
                "returns_t",
                partial(_faulty_report, fault="t"),
                "Your third number is the statistic t. The p-value is the second thing that the "
                "test returns.",
            ),
            Mistake(
                "everything_covered",
                partial(_faulty_report, fault="means"),
                "Your coverage is always 1. Test the targets `y`, not the predictions, and "
                "require both ends at once, with `&`.",
            ),
            Mistake(
                "wrong_interval",
                partial(_faulty_report, fault="overwritten"),
                "Your coverage tests y against the interval for the MSE. Have its ends "
                "overwritten `low` and `high`?",
            ),
            Mistake(
                "no_lower_end",
                partial(_faulty_report, fault="upper only"),
                "Your coverage ignores the lower ends.",
            ),
            Mistake(
                "no_upper_end",
                partial(_faulty_report, fault="lower only"),
                "Your coverage ignores the upper ends.",
            ),
            Mistake(
                "count",
                partial(_faulty_report, fault="count"),
                "Your coverage is a count of targets. Divide by how many there are.",
            ),
        ],
    ),
]
