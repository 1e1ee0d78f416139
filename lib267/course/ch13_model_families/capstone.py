"""Chapter 13's capstone: choose a family, fill the gaps in a real record, and report."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from lib267 import bases, datasets, evaluation, features, gaussian_process
from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.exercises import Cases, Code, Mistake, Rng, Secret

Family = Callable[[Array, Array, Array], Array]
Forecast = tuple[Array, Array, Array]
Report = tuple[float, float, float, float]

#: The most that the RMSE may be, as a share of the straight line's.
ERROR_SHARE = 0.6
ANOTHER_SPLIT = "any sizeable validation set will do"
ANOTHER_LENGTH = "this length scale follows the sunspots too"


def _polynomial(degree: int) -> Family:
    def family(x: Array, y: Array, x_new: Array) -> Array:
        return np.polynomial.Polynomial.fit(x, y, degree)(x_new)

    family.__doc__ = f"a polynomial of degree {degree}"
    return family


line = _polynomial(1)


def _mse(f: Array, y: Array) -> float:
    return np.mean((f - y) ** 2)


def choose_family(
    families: list[Family], x: Array, y: Array, x_val: Array, y_val: Array
) -> tuple[int, float]:
    errors = [np.mean((family(x, y, x_val) - y_val) ** 2) for family in families]
    return int(np.argmin(errors)), min(errors)


def _chosen_by(
    families: list[Family], x: Array, y: Array, x_val: Array, y_val: Array, fault: str
) -> tuple[int, float]:
    errors = [_mse(family(x, y, x_val), y_val) for family in families]
    best = int(np.argmin(errors))
    if fault == "worst":
        return int(np.argmax(errors)), max(errors)
    return best, {"root": np.sqrt(errors[best]), "sum": errors[best] * len(y_val)}.get(
        fault, errors[-1]
    )


def choice_cases(rng: Rng) -> Cases:
    for degrees, truth in [
        ((0, 1, 5), [0, 2]),
        ((2, 6, 1, 0), [1, 0, 2]),
        ((1, 0, 3), [0, -3, 0, 2]),
    ]:
        x, x_val = np.linspace(-2, 2, 9), numbers(rng, 6, sd=1.5)
        y, y_val = (np.polyval(truth[::-1], t) + numbers(rng, len(t), sd=0.5) for t in (x, x_val))
        yield [_polynomial(degree) for degree in degrees], x, y, x_val, y_val


@dataclass(frozen=True)
class Withheld:
    """A record's missing targets, and the limits for intervals on that many of them."""

    record: str
    y: Array
    least_coverage: float
    most_width: float  # as a multiple of the answer's own RMSE


def _disguised(rng: Rng, t: Array, y: Array, unit: float) -> tuple[Array, Array]:
    """The record with noise added, on shifted axes, and in units that no fixed width suits."""
    y = y + rng.uniform(-20, 20) + rng.normal(0, 0.5, len(t))
    return t + rng.uniform(-50, 50), unit * rng.uniform(1, 2) * y


def co2_case(rng: Rng) -> tuple[Array, Array, Array, Secret]:
    table = datasets.load("co2")
    t = table["year"]
    # A large wave defeats look-ups. It peaks in spring, so that it never cancels the real one.
    wave = rng.uniform(7, 9) * np.cos(2 * np.pi * (t - rng.uniform(0.2, 0.4)))
    x, y = _disguised(rng, t, table["ppm"] + wave, unit=20)
    known, new = np.split(rng.permutation(len(x))[:1100], [500])
    return x[known], y[known], x[new], Secret(Withheld("CO₂", y[new], 0.8, 15))


def sunspot_case(rng: Rng) -> tuple[Array, Array, Array, Secret]:
    table = datasets.load("sunspots")
    t = table["year"]
    wave = rng.uniform(5, 6) * np.cos(2 * np.pi * (t / rng.uniform(18, 26) + rng.random()))
    x, y = _disguised(rng, t, np.sqrt(table["sunspots"]) + wave, unit=0.05)
    # One year from each run of four: a long gap would make the score a matter of luck.
    new = np.arange(2, len(x) - 4, 4)
    new = rng.permutation(new + rng.integers(4, size=len(new)))
    known = rng.permutation(np.delete(np.arange(len(x)), new))
    return x[known], y[known], x[new], Secret(Withheld("sunspot", y[new], 0.7, 30))


def gap_cases(rng: Rng) -> Cases:
    yield co2_case(rng)
    yield sunspot_case(rng)


def seasonal(x: Array, y: Array, x_new: Array) -> Array:
    def basis(t: Array) -> Array:
        trend = features.polynomial_features((t - x.mean()) / x.std(), 3)[:, 1:]
        return np.hstack([trend, bases.fourier_basis(t, np.array([1, 2]))])

    return bases.basis_predictions(basis(x), y, 0.001, basis(x_new))


def smooth(x: Array, y: Array, x_new: Array, length: float) -> Array:
    left_over = y - line(x, y, x)
    kernel = gaussian_process.RadialKernel(length, left_over.std())
    mean, _ = gaussian_process.gp_predict(kernel, x, left_over, 0.03 * left_over.var(), x_new)
    return line(x, y, x_new) + mean


FAMILIES: list[Family] = [line, seasonal, partial(smooth, length=3)]


def _validated(x: Array, y: Array, x_new: Array, families: list[Family]) -> tuple[Array, float]:
    k = len(x) // 4
    best, mse = choose_family(families, x[k:], y[k:], x[:k], y[:k])
    return families[best](x, y, x_new), np.sqrt(mse)


def fill_the_gaps(x: Array, y: Array, x_new: Array) -> Forecast:
    mean, sd = _validated(x, y, x_new, FAMILIES)
    return mean, mean - 1.96 * sd, mean + 1.96 * sd


def _faulty_forecast(
    x: Array, y: Array, x_new: Array, families: list[Family] = FAMILIES, reach: float = 1.96
) -> Forecast:
    mean, sd = _validated(x, y, x_new, families)
    return mean, mean - reach * sd, mean + reach * sd


def verify_forecast(got: Forecast, x: Array, y: Array, x_new: Array, truth: Withheld) -> str | None:
    mean, low, high = got
    if (low > high).any():
        return "ends_swapped"
    if ((mean < low) | (mean > high)).any():
        return "Some predictions lie outside their own intervals. Return (mean, low, high)."
    rmse = np.sqrt(_mse(mean, truth.y))
    share = rmse / np.sqrt(_mse(line(x, y, x_new), truth.y))
    if share > ERROR_SHARE:
        if 0.85 < share < 1.15:
            return "misses_the_cycle"
        return (
            f"On the {truth.record} record your RMSE is {share:.0%} of the straight line's, and at "
            f"most {ERROR_SHARE:.0%} is allowed. Do your validation errors say the same? If so, try "
            "other families or length scales. If not, check that you predict at `x_new`, in its order."
        )
    if np.mean((low <= truth.y) & (truth.y <= high)) < truth.least_coverage:
        return "overconfident"
    return "padded" if np.mean(high - low) > truth.most_width * rmse else None


def capstone_report(y: Array, mean: Array, low: Array, high: Array, baseline: Array) -> Report:
    errors = (mean - y) ** 2
    mse_low, mse_high = evaluation.t_interval(errors, 0.05)
    _, p = evaluation.paired_t_test((baseline - y) ** 2, errors)
    return mse_low, mse_high, p, float(np.mean((low <= y) & (y <= high)))


def _faulty_report(
    y: Array, mean: Array, low: Array, high: Array, baseline: Array, fault: str
) -> Report:
    mse_low, mse_high, p, coverage = capstone_report(y, mean, low, high, baseline)
    errors = (mean - y) ** 2
    if fault == "z":
        reach = 1.96 * evaluation.standard_error(errors)
        mse_low, mse_high = errors.mean() - reach, errors.mean() + reach
    if fault == "unsquared":
        mse_low, mse_high = evaluation.t_interval(mean - y)
        p = evaluation.paired_t_test(baseline - y, mean - y)[1]
    p = {"reversed": 1 - p, "two-sided": 2 * min(p, 1 - p)}.get(fault, p)
    coverages = {"percent": 100 * coverage, "open": float(np.mean((low < y) & (y < high)))}
    return mse_low, mse_high, p, coverages.get(fault, coverage)


def report_cases(rng: Rng) -> Cases:
    mean = np.array([2.0, 2.0, 5.0, 4.0, 6.0])
    yield np.array([1.0, 3.0, 3.0, 4.0, 6.0]), mean, mean - 1, mean + 1, np.full(5, 3.0)
    for m, sd in [(8, 2.0), (15, 0.8), (40, 1.3)]:
        y = numbers(rng, m, mean=5)
        mean = y + numbers(rng, m, sd=1)
        reach = rng.uniform(0.5, 2, m).round(3)
        yield y, mean, mean - reach, mean + reach, y + numbers(rng, m, sd=sd)


EXERCISES = [
    Code(
        "choose_family",
        choose_family,
        choice_cases,
        topics="13.2 13.11",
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
        ],
    ),
    Code(
        "fill_the_gaps",
        fill_the_gaps,
        gap_cases,
        verify=verify_forecast,
        points=5,
        seconds=15,
        equivalent={
            "len(x) -> len(x) - 1": ANOTHER_SPLIT,
            "len(x) // 4 -> len(x) // 5": ANOTHER_SPLIT,
            "len(x) // 4 -> len(x) // 3": ANOTHER_SPLIT,
            "length=3 -> length=4": ANOTHER_LENGTH,
            "length=3 -> length=2": ANOTHER_LENGTH,
            "1.96 * np.sqrt(mse) -> 3.92 * np.sqrt(mse)": "within the stated limit: honest validation "
            "of an interpolator can be this pessimistic, as it holds out the nearest points",
        },
        topics="13.1 13.5 13.8 13.13",
        hints=[
            "The rows are shuffled, so the first quarter will do as a validation set. No one family "
            "need suit both records: let `choose_family` decide each time.",
            "Offer it `seasonal_family`, and `partial(gp_family, length=...)` for a few lengths. "
            "Sunspots rise and fall within about 11 years, so the length must be well below that.",
            "Call the winner on all of `x` and `y`. The intervals reach `1.96 * np.sqrt(mse)` either "
            "side, where `mse` is the winner's validation error.",
        ],
        mistakes=[
            Mistake(
                "misses_the_cycle",
                partial(_faulty_forecast, families=[line, seasonal]),
                "On at least one record you do about as well as a straight line, so your model misses "
                "its cycle. CO₂ repeats every year. Sunspots keep no fixed period, and need a family "
                "that follows nearby points.",
            ),
            Mistake(
                "overconfident",
                partial(_faulty_forecast, reach=0.3),
                "The predictions are good, but too few targets fall in your intervals. They must "
                "cover a new reading, noise included, not just its mean. Take σ from errors on points "
                "that were not fitted, and go 1.96σ each way.",
            ),
            Mistake(
                "padded",
                partial(_faulty_forecast, reach=20),
                "The predictions are good, but your intervals are several times wider than your "
                "errors call for. Base them on the chosen model's validation RMSE, not on its MSE or "
                "on the spread of y.",
            ),
            Mistake(
                "ends_swapped",
                partial(_faulty_forecast, reach=-1.96),
                "Some lower ends lie above their upper ends. Return (mean, low, high).",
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
        ],
    ),
]
