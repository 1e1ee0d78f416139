"""Chapter 3's lab: a survey whose size comes from a pilot."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from lib267 import datasets, estimation
from lib267.arguments import Array
from lib267.course.cases import balanced
from lib267.exercises import Cases, Code, Mistake, Rng


def two_stage_survey(
    records: Array, pilot: int, eps: float, delta: float
) -> tuple[int, float, float]:
    n = estimation.gaussian_samples(eps, delta, estimation.sample_variance(records[:pilot]))
    main = records[pilot : pilot + n]
    return n, *estimation.gaussian_interval(main, estimation.sample_variance(main), delta)


def _faulty_size(records: Array, pilot: int, eps: float, delta: float, fault: str) -> int:
    planning = {"peeks": records, "short pilot": records[: pilot - 1]}.get(fault, records[:pilot])
    var = planning.var(ddof=0 if fault in ("ddof", "pilot ddof") else 1)
    z = estimation.two_sided_z(2 * delta if fault in ("one tail", "pilot one tail") else delta)
    z = 1.96 if fault == "fixed z" else z
    sizes = {
        "z not squared": z * var / eps**2,
        "eps not squared": z**2 * var / eps,
        "sd": z**2 * np.sqrt(var) / eps**2,
        "variance squared": (z * var / eps) ** 2,
        "nothing squared": z * np.sqrt(var) / eps,
        "chebyshev": var / (delta * eps**2),
    }
    return math.ceil(sizes.get(fault, z**2 * var / eps**2)) - (fault == "rounds down")


def _faulty_survey(
    records: Array, pilot: int, eps: float, delta: float, fault: str
) -> tuple[int, float, float]:
    n = _faulty_size(records, pilot, eps, delta, fault)
    main = {
        "reuses": records[:n],
        "ends at n": records[pilot:n],
        "pools": records[: pilot + n],
        "all the rest": records[pilot:],
        "skips one": records[pilot + 1 : pilot + n + 1],
        "one short": records[pilot + 1 : pilot + n],
    }.get(fault, records[pilot : pilot + n])
    var = {
        "pilot variance": records[:pilot].var(ddof=1),
        "main sd": main.std(ddof=1),
        "divides twice": main.var(ddof=1) / n,
    }.get(fault, main.var(ddof=0 if fault in ("ddof", "main ddof") else 1))
    z = estimation.two_sided_z(2 * delta if fault == "one tail" else delta)
    margin = eps if fault == "planned margin" else z * np.sqrt(var / len(main))
    return n + pilot * (fault == "counts pilot"), main.mean() - margin, main.mean() + margin


def _slip(fault: str) -> Callable[..., tuple[int, float, float]]:
    return partial(_faulty_survey, fault=fault)


def _survey(records: Array, pilot: int, delta: float, size: int) -> tuple[Array, int, float, float]:
    # A margin that calls for a little over `size` records, so that only rounding up is right.
    eps = estimation.two_sided_z(delta) * records[:pilot].std(ddof=1) / np.sqrt(size + 0.3)
    return records, pilot, round(float(eps), 4), delta


def lab_cases(rng: Rng) -> Cases:
    visits = datasets.load("randhie")["visits"]
    for pilot, delta, size in [(20, 0.05, 30), (35, 0.1, 60), (50, 0.01, 150)]:
        yield _survey(rng.choice(visits, 300), pilot, delta, size)
    # The pilot, the main sample and the rest each have the mean 0.
    yield _survey(np.concatenate([balanced(rng, n) for n in (20, 31, 249)]), 20, 0.05, 30)


EXERCISES = [
    Code(
        "two_stage_survey",
        two_stage_survey,
        lab_cases,
        points=5,
        equivalent={"1 - delta / 2 -> delta / 2": "that gives -z, and z is squared"},
        topics="3.3 3.4 3.8",
        hints=[
            "The pilot only decides n. The interval comes from the main sample alone.",
            "n is z²S²/ε², rounded up by `math.ceil`, with `sample_variance(records[:pilot])`.",
            "With `main = records[pilot : pilot + n]`, the ends are "
            "`gaussian_interval(main, sample_variance(main), delta)`.",
        ],
        mistakes=[
            Mistake(
                "plans_with_everything",
                _slip("peeks"),
                "You plan with the variance of all the records, but so far only the pilot has "
                "been read.",
            ),
            Mistake(
                "reuses_pilot",
                _slip("reuses"),
                "Your main sample starts at the first record. It should start after the pilot.",
            ),
            Mistake(
                "rounds_down",
                _slip("rounds down"),
                "Your n is one too few. Sample sizes are rounded up.",
            ),
            Mistake(
                "pilot_variance",
                _slip("pilot variance"),
                "Your interval uses the pilot's variance. The main sample has its own estimate.",
            ),
            Mistake(
                "planned_margin",
                _slip("planned margin"),
                "`eps` is the margin that you hoped for. Report the one that the main sample "
                "supports.",
            ),
            Mistake(
                "biased_variance",
                _slip("ddof"),
                "Your variances divide by the count, as `np.var` does. Use the sample variance.",
            ),
            Mistake(
                "biased_pilot_variance",
                _slip("pilot ddof"),
                "Your pilot's variance divides by the count, as `np.var` does. Use the sample "
                "variance.",
            ),
            Mistake(
                "biased_main_variance",
                _slip("main ddof"),
                "Your n is right, but the main sample's variance divides by n. Use the sample "
                "variance.",
            ),
            Mistake(
                "short_pilot",
                _slip("short pilot"),
                "Your pilot is one record short. `records[:pilot]` holds exactly `pilot` of them.",
            ),
            Mistake("z_not_squared", _slip("z not squared"), "Your n has z where it needs z²."),
            Mistake(
                "margin_not_squared",
                _slip("eps not squared"),
                "Your n divides by ε, where it needs ε².",
            ),
            Mistake("plans_with_sd", _slip("sd"), "Your n has S where it needs S²."),
            Mistake(
                "plans_with_variance_squared",
                _slip("variance squared"),
                "Your n squares S², which is a variance already.",
            ),
            Mistake(
                "size_not_squared", _slip("nothing squared"), "zS/ε is √n. It still needs squaring."
            ),
            Mistake(
                "chebyshev_size",
                _slip("chebyshev"),
                "That is Chebyshev's sample size. We asked for the Gaussian one.",
            ),
            Mistake(
                "fixed_z", _slip("fixed z"), "1.96 is z for δ = 0.05 only. Compute z from `delta`."
            ),
            Mistake(
                "plans_with_one_tail",
                _slip("pilot one tail"),
                "The z in your n leaves δ in each tail. The two tails must share δ.",
            ),
            Mistake(
                "one_tail",
                _slip("one tail"),
                "Your z leaves δ in each tail. The two tails must share δ.",
            ),
            Mistake(
                "slice_ends_at_n",
                _slip("ends at n"),
                "Your main sample is too short. A slice's second number is where it stops, not "
                "its length.",
            ),
            Mistake(
                "pools_the_pilot",
                _slip("pools"),
                "Your interval includes the pilot's records. Use only the n that follow them.",
            ),
            Mistake(
                "reads_all_the_rest",
                _slip("all the rest"),
                "Your main sample runs to the end of the records. It should stop after n of them.",
            ),
            Mistake(
                "skips_a_record",
                _slip("skips one"),
                "Your main sample starts one record late. `records[:pilot]` stops before "
                "`records[pilot]`.",
            ),
            Mistake(
                "loses_a_record",
                _slip("one short"),
                "Your main sample lacks its first record. `records[:pilot]` stops before "
                "`records[pilot]`.",
            ),
            Mistake(
                "sd_as_variance",
                _slip("main sd"),
                "Your interval has S where S² belongs. `gaussian_interval` takes a variance.",
            ),
            Mistake(
                "divides_by_n_twice",
                _slip("divides twice"),
                "Your interval divides by n twice. `gaussian_interval` takes the variance of one "
                "draw.",
            ),
            Mistake(
                "counts_the_pilot",
                _slip("counts pilot"),
                "Your n includes the pilot. Return the size of the main sample alone.",
            ),
            Mistake(
                "nested_result",
                lambda *args: (two_stage_survey(*args)[0], two_stage_survey(*args)[1:]),
                "You return n and a pair. Unpack the interval, and return three numbers.",
            ),
        ],
    ),
]
