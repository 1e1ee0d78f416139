"""Chapter 9's exercises on the t interval and the paired t-test."""

from collections.abc import Callable

import numpy as np
import scipy

from lib267 import estimation, evaluation
from lib267.arguments import Array
from lib267.course.cases import balanced, positive
from lib267.exercises import Cases, Code, Mistake, Rng

FIVE_ERRORS = np.arange(1.0, 6.0)


def interval_cases(rng: Rng) -> Cases:
    yield FIVE_ERRORS, 0.05
    for m, delta in [(2, 0.2), (8, 0.1), (13, 0.01), (60, 0.05)]:
        yield rng.exponential(3, m).round(2), delta
    yield balanced(rng, 7), 0.05


def _t(errors: Array, delta: float, lost: int = 1) -> float:
    return scipy.special.stdtrit(len(errors) - lost, 1 - delta / 2)


def _se(errors: Array) -> float:
    return estimation.mean_standard_error(errors)


def _around(half_width: Callable[[Array, float], float]) -> Callable[..., Array]:
    return lambda errors, delta: errors.mean() + half_width(errors, delta) * np.array([-1, 1])


def paired_cases(rng: Rng) -> Cases:
    yield np.array([3.0, 5.0, 9.0]), np.array([2.0, 3.0, 6.0])
    for m, gain in [(5, 0.5), (12, -0.6), (40, 0.2)]:
        baseline = rng.uniform(5, 12, m)
        yield baseline.round(2), (baseline - rng.normal(gain, 1, m)).round(2)
    yield balanced(rng, 8), balanced(rng, 8)  # t is exactly 0
    yield np.zeros(5), FIVE_ERRORS
    yield FIVE_ERRORS, np.zeros(5)


def _paired(
    t_of: Callable[[Array, Array], float] = lambda a, b: np.mean(a - b) / _se(a - b),
    p_of: Callable[[float, int], float] = lambda t, m: scipy.special.stdtr(m - 1, -t),
) -> Callable[[Array, Array], tuple[float, float]]:
    """The paired test, with its statistic or its p-value replaced."""
    return lambda a, b: (t_of(a, b), p_of(t_of(a, b), len(a)))


def _density(t: float, df: int) -> float:
    return (1 + t**2 / df) ** (-(df + 1) / 2) / (np.sqrt(df) * scipy.special.beta(0.5, df / 2))


def _unpaired_t(baseline: Array, new: Array) -> float:
    return np.mean(baseline - new) / np.hypot(_se(baseline), _se(new))


def hidden_improvement(baseline: Array) -> Array:
    return baseline - _se(baseline) * np.linspace(0.9, 1, len(baseline))


def baseline_cases(rng: Rng) -> Cases:
    yield (FIVE_ERRORS + 10,)
    # A gain in proportion to the errors is too uneven on the first, and too large on the second.
    yield (np.array([4.0, 4.0, 5.0, 5.0, 22.0]),)
    yield (FIVE_ERRORS + 10_000,)
    for m, scale in [(6, 1e-8), (12, 1e8), (200, 1)]:
        yield (scale * rng.uniform(5, 10, m).round(2),)


def verify_improvement(new: Array, baseline: Array) -> str | None:
    if np.array_equal(new, baseline):
        return (
            "Your errors equal the baseline's. Beside huge errors, a tiny fixed gain is lost in "
            "rounding, so size it by the baseline's standard error."
        )
    try:
        t, p = evaluation.paired_t_test(baseline, new)
    except ValueError:
        return "constant_gain"
    if t <= 0:
        return "no_better"
    disjoint = evaluation.t_interval(new)[1] < evaluation.t_interval(baseline)[0]
    if not disjoint and p <= 0.01:
        return None
    shares = 1 - new / baseline
    if np.ptp(shares) < 1e-6 * shares.mean():
        return "proportional_gain"
    return "intervals_disjoint" if disjoint else "uneven_gain"


STILL_HIDDEN = [
    "np.std(baseline, ddof=1) -> np.std(baseline)",
    "ddof=1 -> ddof=0",
    "ddof=1 -> ddof=2",
    "np.sqrt(m) -> m",
    "standard_error * np.linspace(0.9, 1, m) -> standard_error / np.linspace(0.9, 1, m)",
    "np.linspace(0.9, 1, m) -> np.linspace(1, 0.9, m)",
    "np.linspace(0.9, 1, m) -> np.linspace(1.8, 1, m)",
    "np.linspace(0.9, 1, m) -> np.linspace(0.9, 2, m)",
]

EXERCISES = [
    Code(
        "t_interval",
        evaluation.t_interval,
        interval_cases,
        topics="9.5",
        forbid="ttest_1samp",
        inapplicable={"all zeros in errors": "with no spread, t is undefined"},
        hints=[
            "You need three numbers: the mean, the standard error S/√m, and a quantile of t.",
            "S is `np.std(errors, ddof=1)`. The quantile leaves δ/2 above it, and has m - 1 "
            "degrees of freedom.",
            "The half-width is `stats.t.ppf(1 - delta / 2, m - 1) * S / np.sqrt(m)`.",
        ],
        mistakes=[
            Mistake(
                "gaussian_quantile",
                _around(lambda e, delta: scipy.special.ndtri(1 - delta / 2) * _se(e)),
                "You use the Gaussian quantile z, which treats S as if it were the true σ. The "
                "interval is too narrow.",
                "M9.5",
            ),
            Mistake(
                "fixed_quantile",
                _around(lambda e, delta: 1.96 * _se(e)),
                "1.96 is the Gaussian quantile for δ = 0.05. Ours depends on both `delta` and m.",
            ),
            Mistake(
                "divides_by_m",
                _around(lambda e, delta: _t(e, delta) * e.std() / np.sqrt(len(e))),
                "Your S² divides by m, as numpy does by default. The t interval needs m - 1.",
            ),
            Mistake(
                "negative_variance",
                _around(lambda e, delta: np.sqrt(e.var() * len(e) / (1 - len(e)))),
                "You get `nan`. Is S² negative, as when it divides by 1 - m? If not, check the "
                "order of the arguments of `stats.t.ppf`.",
                "M9.6",
            ),
            Mistake(
                "one_tail",
                _around(lambda e, delta: _t(e, 2 * delta) * _se(e)),
                "You leave δ in each tail, so the interval misses twice as often as it should.",
            ),
            Mistake(
                "m_degrees_of_freedom",
                _around(lambda e, delta: _t(e, delta, lost=0) * _se(e)),
                "You use m degrees of freedom. Estimating the mean has used one of them up.",
            ),
            Mistake(
                "spread_of_one_error",
                _around(lambda e, delta: _t(e, delta) * e.std(ddof=1)),
                "S is the spread of a single error. The mean of m errors varies less than that.",
            ),
            Mistake(
                "delta_as_confidence",
                _around(lambda e, delta: _t(e, 1 - delta) * _se(e)),
                "Your interval covers with probability δ. That should be its chance of missing.",
            ),
            Mistake(
                "no_root_of_m",
                _around(lambda e, delta: _t(e, delta) * e.std(ddof=1) / len(e)),
                "You divide S by m. It is the variance of a mean that falls like 1/m, not its sd.",
            ),
            Mistake(
                "variance_for_sd",
                _around(lambda e, delta: _t(e, delta) * _se(e) * e.std(ddof=1)),
                "You use S² where S belongs, so the width is not in the units of the errors.",
            ),
            Mistake(
                "ends_swapped",
                _around(lambda e, delta: -_t(e, delta) * _se(e)),
                "Your low end is above your high end. Mind that the δ/2 quantile is negative.",
            ),
            Mistake(
                "root_of_m_minus_one",
                _around(lambda e, delta: _t(e, delta) * e.std(ddof=1) / np.sqrt(len(e) - 1)),
                "You divide S by √(m - 1). The m - 1 belongs inside S² and in the degrees of "
                "freedom; the mean is of m errors.",
            ),
            Mistake(
                "times_root_of_m",
                _around(lambda e, delta: _t(e, delta) * _se(e) * len(e)),
                "You multiply S by √m, so more points would widen the interval. Divide.",
            ),
            Mistake(
                "root_of_sd",
                _around(lambda e, delta: _t(e, delta) * np.sqrt(e.std(ddof=1) / len(e))),
                "You take the root of S. `np.std` has taken the root of S² already.",
            ),
            Mistake(
                "fixed_delta",
                lambda errors, delta: evaluation.t_interval(errors, 0.05),
                "Your interval is always the 95% one. Its level depends on `delta`.",
            ),
            Mistake(
                "level_brackets",
                _around(lambda e, delta: _t(e, 1 + delta) * _se(e)),
                "You ask for the (1 - δ)/2 quantile. Only δ is halved: 1 - δ/2.",
            ),
            Mistake(
                "delta_quantile",
                _around(lambda e, delta: -_t(e, 2 * delta) * _se(e)),
                "You ask for the δ quantile, which is negative. The right one has δ/2 above it.",
            ),
            Mistake(
                "cdf_for_quantile",
                _around(lambda e, delta: scipy.special.stdtr(len(e) - 1, 1 - delta / 2) * _se(e)),
                "You call `cdf`, which turns a value into a probability. The quantile goes the "
                "other way.",
            ),
            Mistake(
                "level_for_quantile",
                _around(lambda e, delta: (1 - delta / 2) * _se(e)),
                "You multiply by the level 1 - δ/2 itself. Look up its quantile.",
            ),
            Mistake(
                "no_quantile",
                _around(lambda e, delta: _se(e)),
                "You go one standard error each way. The quantile of t says how many are needed.",
            ),
            Mistake(
                "halves_the_width",
                _around(lambda e, delta: _t(e, delta) * _se(e) / 2),
                "You halve tS/√m, but it is the half-width already.",
            ),
            Mistake(
                "not_centred",
                lambda e, delta: np.array(evaluation.t_interval(e, delta)) - e.mean(),
                "Your interval has the right width, but lies around 0. Centre it on the mean "
                "error.",
            ),
        ],
    ),
    Code(
        "paired_t_test",
        evaluation.paired_t_test,
        paired_cases,
        topics="9.9",
        forbid="ttest_rel ttest_1samp",
        hints=[
            "Subtract first. From then on there is only one list of numbers, the differences.",
            "t is their mean divided by their standard error, with `ddof=1`.",
            "p is the area above t, `stats.t.sf(t, m - 1)`.",
        ],
        mistakes=[
            Mistake(
                "ignores_pairing",
                _paired(t_of=_unpaired_t),
                "You combine the spreads of the two models' errors, as if they came from different "
                "points. The test needs the spread of the differences.",
                "M9.7",
            ),
            Mistake(
                "subtracts_backwards",
                lambda baseline, new: evaluation.paired_t_test(new, baseline),
                "Your differences have the wrong sign: t should be positive when the new model's "
                "errors are the lower.",
            ),
            Mistake(
                "divides_by_m",
                _paired(t_of=lambda a, b: np.mean(a - b) / np.std(a - b) * np.sqrt(len(a))),
                "Your variance divides by m, as numpy does by default. The t-test needs m - 1.",
            ),
            Mistake(
                "spread_of_one_difference",
                _paired(t_of=lambda a, b: np.mean(a - b) / np.std(a - b, ddof=1)),
                "You divide by the spread of a single difference. Their mean varies less than that.",
            ),
            Mistake(
                "lower_tail",
                _paired(p_of=lambda t, m: scipy.special.stdtr(m - 1, t)),
                "t is right, but your p is the area below it. A large t should give a small p.",
            ),
            Mistake(
                "direction_from_data",
                _paired(p_of=lambda t, m: scipy.special.stdtr(m - 1, -abs(t))),
                "Taking the size of t tests for whichever model won, which doubles the false "
                "alarms. When the new model does worse, p should exceed ½.",
                "M9.10",
            ),
            Mistake(
                "two_sided",
                _paired(p_of=lambda t, m: 2 * scipy.special.stdtr(m - 1, -abs(t))),
                "t is right, but your p is two-sided. Here only a large positive t is extreme.",
            ),
            Mistake(
                "m_degrees_of_freedom",
                _paired(p_of=lambda t, m: scipy.special.stdtr(m, -t)),
                "t is right, but you use m degrees of freedom. The mean has used one of them up.",
            ),
            Mistake(
                "gaussian_tail",
                _paired(p_of=lambda t, m: scipy.special.ndtr(-t)),
                "t is right, but you look it up in a Gaussian, whose tails are too light.",
                "M9.5",
            ),
            Mistake(
                "denominator_brackets",
                _paired(t_of=lambda a, b: np.mean(a - b) / _se(a - b) / len(a)),
                "Your t is m times too small: you divide by √m where you should multiply. Put "
                "brackets around the whole denominator.",
            ),
            Mistake(
                "no_root_of_m",
                _paired(t_of=lambda a, b: np.sum(a - b) / np.std(a - b, ddof=1)),
                "Your t is √m times too large. It is the mean difference over S/√m, with a root "
                "on m.",
            ),
            Mistake(
                "root_of_m_minus_one",
                _paired(
                    t_of=lambda a, b: np.mean(a - b) / np.std(a - b, ddof=1) * np.sqrt(len(a) - 1)
                ),
                "You divide S by √(m - 1). The m - 1 belongs inside S² and in the degrees of "
                "freedom; the mean is of m differences.",
            ),
            Mistake(
                "variance_for_sd",
                _paired(t_of=lambda a, b: np.mean(a - b) / _se(a - b) / np.std(a - b, ddof=1)),
                "You divide by the variance of the differences, where their standard deviation "
                "belongs.",
            ),
            Mistake(
                "absolute_differences",
                lambda a, b: evaluation.paired_t_test(np.abs(a - b), 0 * b),
                "You take the sizes of the differences, so a loss counts as a gain. Keep their "
                "signs.",
            ),
            Mistake(
                "difference_of_spreads",
                _paired(t_of=lambda a, b: np.mean(a - b) / (_se(a) - _se(b))),
                "You subtract the two models' spreads. The test needs the spread of the "
                "differences.",
            ),
            Mistake(
                "spread_of_baseline",
                _paired(t_of=lambda a, b: np.mean(a - b) / _se(a)),
                "You use the spread of the baseline's errors. The test needs the spread of the "
                "differences.",
            ),
            Mistake(
                "density_for_area",
                _paired(p_of=lambda t, m: _density(t, m - 1)),
                "t is right, but your p is the height of the density there. It should be the area "
                "above t.",
            ),
            Mistake(
                "halves_p",
                _paired(p_of=lambda t, m: scipy.special.stdtr(m - 1, -t) / 2),
                "t is right, but you halve p. The area above t is one-sided already.",
            ),
            Mistake(
                "doubles_p",
                _paired(p_of=lambda t, m: 2 * scipy.special.stdtr(m - 1, -t)),
                "t is right, but you double p. Our test is one-sided.",
            ),
        ],
    ),
    Code(
        "hidden_improvement",
        hidden_improvement,
        baseline_cases,
        verify=verify_improvement,
        equivalent=dict.fromkeys(
            STILL_HIDDEN, "another small, steady gain is a counterexample too"
        ),
        topics="9.6 9.9",
        inapplicable=positive("baseline"),
        hints=[
            "The intervals overlap if the gain is small beside the baseline's standard error. The "
            "paired test only asks whether the gain is steady.",
            "Subtract about one standard error of `baseline` from every error, but not exactly "
            "the same amount from each.",
            "`np.linspace(0.9, 1, m)` gives m factors that vary just a little.",
        ],
        mistakes=[
            Mistake(
                "constant_gain",
                lambda baseline: baseline - _se(baseline),
                "Every difference is the same, so their spread is 0 and t is undefined. Let the "
                "gain vary a little from point to point.",
            ),
            Mistake(
                "no_better",
                lambda baseline: 1.01 * baseline,
                "On average your new errors are no lower than the baseline's, so p is at least ½.",
            ),
            Mistake(
                "intervals_disjoint",
                lambda baseline: baseline - _se(baseline) * np.linspace(8, 9, len(baseline)),
                "Your gain is so large that the intervals do not overlap. Size it by the width "
                "of the baseline's interval, and not by its mean or a fixed number: the paired "
                "test does not need a large gain.",
                "M9.7",
            ),
            Mistake(
                "uneven_gain",
                lambda baseline: baseline - _se(baseline) * (np.arange(len(baseline)) == 0),
                "The intervals overlap, but the paired p is above 0.01. Your gain varies too much "
                "from point to point, compared with its mean.",
            ),
            Mistake(
                "proportional_gain",
                lambda baseline: 0.99 * baseline,
                "You cut every error by the same share. That gain is as uneven as the errors are, "
                "and too large if they lie close together. Subtract a steady amount, sized by the "
                "baseline's standard error.",
            ),
        ],
    ),
]
