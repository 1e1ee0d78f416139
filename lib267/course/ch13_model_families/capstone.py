"""Chapter 13's capstone: fill the gaps in a record, with honest intervals."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from lib267 import bases, datasets, features, gaussian_process
from lib267.arguments import Array
from lib267.course.ch13_model_families.selection import Family, choose_family, polynomial
from lib267.exercises import Cases, Code, Mistake, Rng, Secret

Case = tuple[Array, Array, Array, Secret]
Forecast = tuple[Array, Array, Array]

#: A record has this many readings, and one in three is known.
READINGS = 1500
#: The most that the RMSE may be, as a share of the straight line's.
ERROR_SHARE = 0.6
LEAST_COVERAGE = 0.75
#: The most that the mean width may be, as a multiple of the answer's own RMSE. The ideal is 3.92.
MOST_WIDTH = 10
ANOTHER_SPLIT = "any sizeable validation set will do"
ANOTHER_LENGTH = "this length scale follows the sunspots too"

line = polynomial(1)


def _mse(f: Array, y: Array) -> float:
    return np.mean((f - y) ** 2)


@dataclass(frozen=True)
class Withheld:
    """A record's name, and its missing targets."""

    record: str
    y: Array


def _case(rng: Rng, record: str, t: Array, y: Array, unit: float) -> Case:
    """The record on shifted axes, in units that no fixed width suits, with gaps to fill."""
    x, y = t + rng.uniform(-50, 50), unit * rng.uniform(1, 2) * (y + rng.uniform(-20, 20))
    # One known reading in each run of three, and plenty of Gaussian noise, keep the errors' tails
    # light. Otherwise a few long gaps would make the validation MSE a matter of luck.
    known = rng.permutation(np.arange(0, READINGS, 3) + rng.integers(3, size=READINGS // 3))
    new = rng.permutation(np.delete(np.arange(READINGS), known))
    return x[known], y[known], x[new], Secret(Withheld(record, y[new]))


def co2_case(rng: Rng) -> Case:
    table = datasets.load("co2")
    t, ppm = table["year"][-READINGS:], table["ppm"][-READINGS:]
    # A large wave defeats look-ups. It peaks in spring, so that it never cancels the real one.
    wave = rng.uniform(7, 9) * np.cos(2 * np.pi * (t - rng.uniform(0.2, 0.4)))
    return _case(rng, "CO₂", t, rng.normal(ppm + wave, 2), unit=20)


def sunspot_case(rng: Rng) -> Case:
    table = datasets.load("sunspots")
    # The 309 yearly counts alone are too few both to estimate a width and to test it.
    t = np.linspace(table["year"][0], table["year"][-1], READINGS)
    level = np.interp(t, table["year"], np.sqrt(table["sunspots"]))
    wave = rng.uniform(5, 6) * np.cos(2 * np.pi * (t / rng.uniform(18, 26) + rng.random()))
    return _case(rng, "sunspot", t, rng.normal(level + wave, 1.3), unit=0.05)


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


def _variance_as_width(x: Array, y: Array, x_new: Array) -> Forecast:
    mean, sd = _validated(x, y, x_new, FAMILIES)
    return mean, mean - 1.96 * sd**2, mean + 1.96 * sd**2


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
    width = np.mean(high - low)
    if np.mean((low <= truth.y) & (truth.y <= high)) < LEAST_COVERAGE:
        return "overconfident"
    if width <= MOST_WIDTH * rmse:
        return None
    return "variance_as_width" if 0.6 < width / (2 * 1.96 * rmse**2) < 2.5 else "padded"


EXERCISES = [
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
            "1.96 * np.sqrt(mse) -> 3.92 * np.sqrt(mse)": "within the stated limit, which leaves room for "
            "a pessimistic validation error",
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
                "errors call for. Base them on the chosen model's validation RMSE, not on another "
                "model's or on the spread of y.",
            ),
            Mistake(
                "ends_swapped",
                partial(_faulty_forecast, reach=-1.96),
                "Some lower ends lie above their upper ends. Return (mean, low, high).",
            ),
            Mistake(
                "variance_as_width",
                _variance_as_width,
                "The predictions are good, but your intervals scale with the MSE, which is in "
                "squared units. σ is its square root.",
            ),
        ],
    ),
]
