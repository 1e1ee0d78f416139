"""Chapter 13's capstone: fill the gaps in a record, with honest intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import scipy

from lib267 import bases, datasets, features, gaussian_process
from lib267.arguments import Array
from lib267.course.ch13_model_families.selection import Family, choose_family, polynomial
from lib267.exercises import Cases, Code, Mistake, Rng, Secret

Task = tuple[Array, Array, Array]
Forecast = tuple[Array, Array, Array]

#: A record has this many readings, and one in three is known.
READINGS = 1500
# One run cannot tell an unlucky validation set from a shortcut, so every limit is on an average.
#: The most that the RMSE may be, as a share of the straight line's.
ERROR_SHARE = 0.6
LEAST_COVERAGE = 0.91
#: The most that the mean width may be, as a multiple of the answer's own RMSE.
MOST_WIDTH, IDEAL_WIDTH = 5.7, 2 * 1.96
#: The most that this multiple may be on the quiet runs, relative to the noisy ones.
MOST_DRIFT = 1.6
ANOTHER_SPLIT = "any sizeable validation set will do"
ANOTHER_LENGTH = "this length scale follows the sunspots too"

line = polynomial(1)


def _rmse(f: Array, y: Array) -> float:
    return np.sqrt(np.mean((f - y) ** 2))


@dataclass(frozen=True)
class Withheld:
    """What an answer is not told about one run: above all, its missing targets."""

    record: str
    noisy: bool
    y: Array


def _co2(rng: Rng) -> tuple[Array, Array]:
    table = datasets.load("co2")
    t, ppm = table["year"][-READINGS:], table["ppm"][-READINGS:]
    # A large wave defeats look-ups. It peaks in spring, so that it never cancels the real one.
    return t, ppm + rng.uniform(7.5, 8.5) * np.cos(2 * np.pi * (t - rng.uniform(0.2, 0.4)))


def _sunspots(rng: Rng) -> tuple[Array, Array]:
    table = datasets.load("sunspots")
    # The 309 yearly counts alone are too few both to estimate a width and to test it.
    t = np.linspace(table["year"][0], table["year"][-1], READINGS)
    wave = rng.uniform(5, 6) * np.cos(2 * np.pi * (t / rng.uniform(18, 26) + rng.random()))
    return t, np.interp(t, table["year"], np.sqrt(table["sunspots"])) + wave


#: Each record's curve, a unit, and the noise's sd on a quiet and a noisy run. No one width suits
#: both units, and no one share of the spread of y suits both sds.
RECORDS = {"CO₂": (_co2, 20, (1.4, 2.8)), "sunspot": (_sunspots, 0.05, (0.85, 1.8))}


def _noise(rng: Rng, n: int) -> Array:
    """Gaussian quantiles, shuffled: unlike a sample, they are never tame or wild by luck."""
    return rng.permutation(scipy.special.ndtri((np.arange(n) + 0.5) / n))


def _run(rng: Rng, record: str, noisy: bool) -> tuple[Task, Withheld]:
    curve, unit, sds = RECORDS[record]
    t, level = curve(rng)
    # One known reading in each run of three keeps the errors' tails light. Otherwise a few long
    # gaps would make the validation MSE a matter of luck.
    known = rng.permutation(np.arange(0, READINGS, 3) + rng.integers(3, size=READINGS // 3))
    new = rng.permutation(np.delete(np.arange(READINGS), known))
    y = level + rng.uniform(-20, 20)
    for rows in (known, new):
        y[rows] += sds[noisy] * _noise(rng, len(rows))
    x, y = t + rng.uniform(-50, 50), unit * rng.uniform(1, 2) * y
    return (x[known], y[known], x[new]), Withheld(record, noisy, y[new])


def gap_cases(rng: Rng) -> Cases:
    # Sunspots need a flexible family, so that is where a training error shows.
    records = ("CO₂", "sunspot", "sunspot")
    runs = [_run(rng, record, noisy) for record in records for noisy in (False, True)]
    yield [task for task, _ in runs], Secret([truth for _, truth in runs])


def each_run(answer: Callable[..., Any], records: list[Task]) -> Any:
    results = {f"run {i}": answer(*task) for i, task in enumerate(records, 1)}
    return None if results["run 1"] is None else results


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


def join_the_dots(x: Array, y: Array, x_new: Array) -> Array:
    order = np.argsort(x)
    return np.interp(x_new, x[order], y[order])


FAMILIES = (line, seasonal, partial(smooth, length=3))
#: A failed check runs every mistake, so they choose between families that fit in no time.
QUICK_FAMILIES = (seasonal, join_the_dots)


def fill_the_gaps(x: Array, y: Array, x_new: Array) -> Forecast:
    return _forecast(x, y, x_new, FAMILIES)


def _forecast(
    x: Array,
    y: Array,
    x_new: Array,
    families: Sequence[Family] = QUICK_FAMILIES,
    reach: float = 1.96,
    power: float = 0.5,
    held_out: bool = True,
) -> Forecast:
    k = len(x) // 4
    fitted = slice(k if held_out else 0, None)
    best, mse = choose_family(list(families), x[fitted], y[fitted], x[:k], y[:k])
    mean = families[best](x, y, x_new)
    return mean, mean - reach * mse**power, mean + reach * mse**power


def _arbitrary_width(x: Array, y: Array, x_new: Array) -> Forecast:
    mean = join_the_dots(x, y, x_new)
    return mean, mean - y.std() / 2, mean + y.std() / 2


@dataclass(frozen=True)
class Scores:
    """How an answer did, with one entry for each run."""

    record: Array
    noisy: Array
    rmse: Array
    baseline: Array
    coverage: Array
    width: Array

    @classmethod
    def of(cls, forecasts: list[Forecast], records: list[Task], truths: list[Withheld]) -> "Scores":
        rows = [
            (
                truth.record,
                truth.noisy,
                _rmse(mean, truth.y),
                _rmse(line(*task), truth.y),
                np.mean((low <= truth.y) & (truth.y <= high)),
                np.mean(high - low),
            )
            for (mean, low, high), task, truth in zip(forecasts, records, truths, strict=True)
        ]
        return cls(*map(np.array, zip(*rows, strict=True)))


def verify_forecast(
    got: dict[str, Forecast], records: list[Task], truths: list[Withheld]
) -> str | None:
    forecasts = list(got.values())
    mean, low, high = np.hstack(forecasts)
    if (low > high).any():
        return "ends_swapped"
    if ((mean < low) | (mean > high)).any():
        return "Some predictions lie outside their own intervals. Return (mean, low, high)."
    scores = Scores.of(forecasts, records, truths)
    return _fault_in_predictions(scores) or _fault_in_intervals(scores)


def _fault_in_predictions(scores: Scores) -> str | None:
    for record in RECORDS:
        share = np.mean((scores.rmse / scores.baseline)[scores.record == record])
        if 0.85 < share < 1.15:
            return "misses_the_cycle"
        if share > ERROR_SHARE:
            size = f"{share:.0%} of" if share < 10 else "many times"
            return (
                f"On the {record} record your RMSE is {size} the straight line's, and at most "
                f"{ERROR_SHARE:.0%} is allowed. Do your validation errors say the same? If so, "
                "try other families or length scales. If not, check that you choose on points "
                "that were not fitted, and that you predict at `x_new`, in its order."
            )
    return None


def _fault_in_intervals(scores: Scores) -> str | None:
    multiple, sunspots = scores.width / scores.rmse, scores.record == "sunspot"
    narrow = min(scores.coverage.mean(), scores.coverage[sunspots].mean()) < LEAST_COVERAGE
    wide = multiple.mean() > MOST_WIDTH
    drifts = multiple[~scores.noisy].mean() > MOST_DRIFT * multiple[scores.noisy].mean()
    if not (narrow or wide or drifts):
        return None

    stretch = multiple / IDEAL_WIDTH
    if stretch[sunspots].mean() < 0.01 and stretch[~sunspots].mean() < 1.1:
        return "training_error"
    if 0.5 < np.min(stretch / scores.rmse) <= np.max(stretch / scores.rmse) < 2.5:
        return "variance_as_width"
    if drifts or np.allclose(scores.width, scores.width[0]):
        return "arbitrary_width"
    if not narrow:
        return "padded"
    # Held-out errors make the intervals a little wider on sunspots than on CO₂, not narrower.
    if stretch[sunspots].mean() < 0.88 * stretch[~sunspots].mean():
        return "training_error"
    return "lower_level" if stretch.mean() > 0.6 else "overconfident"


EXERCISES = [
    Code(
        "fill_the_gaps",
        fill_the_gaps,
        gap_cases,
        driver=each_run,
        verify=verify_forecast,
        points=5,
        seconds=45,
        equivalent={
            "len(x) -> len(x) - 1": ANOTHER_SPLIT,
            "len(x) // 4 -> len(x) // 5": ANOTHER_SPLIT,
            "len(x) // 4 -> len(x) // 3": ANOTHER_SPLIT,
            "length=3 -> length=4": ANOTHER_LENGTH,
            "length=3 -> length=2": ANOTHER_LENGTH,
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
                partial(_forecast, families=[line, seasonal]),
                "On at least one record you do about as well as a straight line, so your model misses "
                "its cycle. CO₂ repeats every year. Sunspots keep no fixed period, and need a family "
                "that follows nearby points.",
            ),
            Mistake(
                "overconfident",
                partial(_forecast, reach=0.3),
                "The predictions are good, but too few targets fall in your intervals. They must "
                "cover a new reading, noise included, not just its mean. Take σ from errors on points "
                "that were not fitted, and go 1.96σ each way.",
            ),
            Mistake(
                "training_error",
                partial(_forecast, held_out=False),
                "Too few targets fall in your intervals, above all on the sunspot record, which "
                "needs a flexible family. Does your σ, or your choice of family, come from the "
                "points that were fitted? That training error is too small, as chapter 9 showed. "
                "Choose the family, and measure σ, on points that you held out.",
            ),
            Mistake(
                "lower_level",
                partial(_forecast, reach=1.28),
                "The predictions are good, but too few targets fall in your intervals. They look "
                "like 80% or 90% intervals, and 95% needs 1.96σ each way. If you go that far "
                "already, your σ is too small, as a training error would be. Take it from about "
                "100 points that were not fitted.",
            ),
            Mistake(
                "padded",
                partial(_forecast, reach=3),
                "The predictions are good, but your intervals are wider than your errors call "
                "for. A 95% interval reaches 1.96σ each way, and ±3σ would be a 99.7% interval. "
                "Take σ from the chosen model's validation RMSE, not from another model's or from "
                "the spread of y. If you do, your one family may suit a record badly: offer several.",
            ),
            Mistake(
                "arbitrary_width",
                _arbitrary_width,
                "The predictions are good, but the width of your intervals does not follow your "
                "errors. It looks like a fixed number, or a share of the spread of y. Some records "
                "are noisier than others, so measure σ each time, on points that you held out.",
            ),
            Mistake(
                "ends_swapped",
                partial(_forecast, reach=-1.96),
                "Some lower ends lie above their upper ends. Return (mean, low, high).",
            ),
            Mistake(
                "variance_as_width",
                partial(_forecast, power=1),
                "The predictions are good, but your intervals scale with the MSE, which is in "
                "squared units. σ is its square root.",
            ),
        ],
    ),
]
