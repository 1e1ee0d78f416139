"""Chapter 12's exercises on intervals, from a Gaussian or a t."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from lib267 import bayes
from lib267.arguments import Array
from lib267.bayes import student_interval
from lib267.course import cases
from lib267.course.cases import balanced, numbers
from lib267.course.ch12_bayesian_regression.known_noise import positive
from lib267.exercises import Cases, Code, Mistake, Rng


def slope_interval(mu_n: float, var_n: float, delta: float) -> tuple[Array, Array]:
    return bayes.posterior_interval(mu_n, var_n, delta)


def interval_cases(rng: Rng) -> Cases:
    yield 1.0, 4.0, 0.05
    for delta in (0.01, 0.2, 0.4):
        yield -positive(rng), positive(rng, 0.1, 0.8), delta
    yield 0.0, 2.25, 0.1


def nig_interval(mu: float, lam: float, a: float, b: float, delta: float) -> tuple[Array, Array]:
    return student_interval(*bayes.nig_marginal(mu, lam, a, b), delta)


def nig_cases(rng: Rng) -> Cases:
    yield 1.0, 15.0, 4.0, 6.0, 0.05
    for delta in (0.01, 0.2, 0.4):
        yield -positive(rng), positive(rng), positive(rng), positive(rng, 6, 9), delta
    yield 0.0, 3.0, 2.5, 7.0, 0.1


def nig_band(
    x_new: Array, mu: float, lam: float, a: float, b: float, delta: float
) -> tuple[Array, Array]:
    return student_interval(*bayes.nig_predictive(x_new, mu, lam, a, b), delta)


def band_cases(rng: Rng) -> Cases:
    inputs = [np.array([-2.0, 0.0, 2.0]), *(numbers(rng, m) for m in (1, 4, 7)), balanced(rng, 6)]
    for x_new, case in zip(inputs, nig_cases(rng), strict=True):
        yield x_new, *case
    yield np.zeros(2), 1.5, 3.0, 2.5, 7.0, 0.1


def _quantile_mistakes(law: Callable[..., tuple[Any, ...]]) -> list[Mistake]:
    """Slips in the quantile. `law` gives (df, centre, scale), and df is infinite for a Gaussian."""

    def interval(*case: Any, fault: str) -> tuple[Array, Array]:
        (df, centre, scale), delta = law(*case[:-1]), case[-1]
        is_gaussian = np.isinf(df)
        ppf = scipy.special.ndtri if is_gaussian else partial(scipy.special.stdtrit, df)
        cdf = scipy.special.ndtr if is_gaussian else partial(scipy.special.stdtr, df)
        z = ppf(1 - delta / 2)
        reach = {
            "one_tail": ppf(1 - delta),
            "always_95": ppf(0.975),
            "ends_swapped": -z,
            "halves_the_level": ppf((1 - delta) / 2),
            "delta_quantile": ppf(delta),
            "cdf_for_quantile": cdf(1 - delta / 2),
            "level_for_quantile": 1 - delta / 2,
            "halves_the_reach": z / 2,
        }.get(fault, z) * scale
        centre = centre * (fault != "not_centred")
        return centre + reach if fault == "ends_coincide" else centre - reach, centre + reach

    return [Mistake(name, partial(interval, fault=name), text) for name, text in QUANTILES.items()]


QUANTILES = {
    "one_tail": "You leave δ in each tail, so 2δ in all.",
    "always_95": "Your quantile is always the one for 95%, which is right only for δ = 0.05.",
    "ends_swapped": "Your ends are the wrong way round. The δ/2 quantile is negative.",
    "ends_coincide": (
        "Both your ends are the upper one. The δ/2 quantile is negative already, so do not "
        "subtract it."
    ),
    "halves_the_level": "You take the quantile at (1 - δ)/2. Only δ is halved.",
    "delta_quantile": "You take the quantile at δ. The upper end has 1 - δ/2 below it.",
    "cdf_for_quantile": (
        "You use the CDF, which turns a value into a probability. `ppf` goes the other way."
    ),
    "level_for_quantile": (
        "You multiply by the probability 1 - δ/2 itself. Turn it into a quantile."
    ),
    "halves_the_reach": "You halve the quantile times the scale, which is a half-width already.",
    "not_centred": "Your interval has the right width, but is centred on 0.",
}


def _t_mistakes(law: Callable[..., tuple[Any, ...]]) -> list[Mistake]:
    """Slips in the quantile of a t, its degrees of freedom included."""

    def interval(*case: Any, times: float, fewer: int) -> tuple[Array, Array]:
        df, centre, scale = law(*case[:-1])
        return student_interval(times * df - fewer, centre, scale, case[-1])

    return [
        *_quantile_mistakes(law),
        Mistake(
            "half_the_freedom",
            partial(interval, times=0.5, fewer=0),
            "Your t has a degrees of freedom. Each point adds one degree, but only ½ to a.",
        ),
        Mistake(
            "freedom_less_one",
            partial(interval, times=1, fewer=1),
            "Your t has 2a - 1 degrees of freedom. Unlike the n - 1 of a sample, nothing is "
            "subtracted here.",
        ),
        Mistake(
            "freedom_from_a_less_one",
            partial(interval, times=0.5, fewer=1),
            "Your t has a - 1 degrees of freedom. It should have two for each unit of a.",
        ),
    ]


def _faulty_interval(*case: float, fault: str) -> tuple[Array, Array]:
    mu, lam, a, b, delta = case
    squared_scale = {
        "brackets": b / a * lam,
        "no lam": b / a,
        "no a": b / lam,
        "lam outside": b / a / lam**2,
        "swapped": a / (b * lam),
        "df for a": b / (2 * a * lam),
    }[fault]
    return student_interval(2 * a, mu, np.sqrt(squared_scale), delta)


def _faulty_band(x: Array, *case: float, fault: str) -> tuple[Array, Array]:
    mu, lam, a, b, delta = case
    noise, spread = b / a, 1 + x**2 / lam
    squared_scale = {
        "brackets": noise * (1 + x**2) / lam,
        "no brackets": noise + x**2 / lam,
        "not squared": noise * (1 + x / lam),
        "lam twice": noise / lam * spread,
        "times lam": noise * (1 + x**2 * lam),
        "below": noise / spread,
        "all inputs": noise * (1 + x @ x / lam) + 0 * x,
        "root on noise": noise * spread**2,
        "root on spread": noise**2 * spread,
        "mean noise": b / (a - 1) * spread,
        "adds scales": noise * (1 + np.abs(x) / np.sqrt(lam)) ** 2,
    }.get(fault, noise * spread)
    centre = mu if fault == "centre" else x * mu
    reach = scipy.special.stdtrit(2 * a, 1 - delta / 2) * np.sqrt(squared_scale)
    return centre - reach, centre + reach


EXERCISES = [
    Code(
        "slope_interval",
        slope_interval,
        interval_cases,
        rtol=1e-4,
        atol=1e-4,
        topics="12.3",
        forbid="posterior_interval",
        inapplicable=cases.positive("var_n"),
        hints=[
            "The interval reaches z standard deviations to each side, leaving δ/2 in each tail.",
            "z is `stats.norm.ppf(1 - delta / 2)`, and the standard deviation is `np.sqrt(var_n)`.",
        ],
        mistakes=[
            Mistake(
                "mass_delta",
                lambda mu, var, delta: slope_interval(mu, var, 1 - delta),
                "Your interval holds δ of the posterior. δ is the share that it may miss.",
                "M12.2",
            ),
            Mistake(
                "variance_as_scale",
                lambda mu, var, delta: slope_interval(mu, var**2, delta),
                "You go z variances to each side. Distances are measured in standard deviations.",
            ),
            *_quantile_mistakes(lambda mu, var: (np.inf, mu, np.sqrt(var))),
        ],
    ),
    Code(
        "nig_interval",
        nig_interval,
        nig_cases,
        rtol=1e-4,
        atol=1e-4,
        topics="12.7",
        forbid="nig_marginal",
        hints=[
            "It is the Gaussian interval, with a t quantile for z and the scale s for σₙ.",
            "The quantile is `stats.t.ppf(1 - delta / 2, 2 * a)`, and s is `np.sqrt(b / (a * lam))`.",
        ],
        mistakes=[
            Mistake(
                "scale_upside_down",
                lambda mu, lam, a, b, delta: student_interval(2 * a, mu, a / (b * lam), delta),
                "Your scale falls as b grows, but a larger b means more noise. It also lacks a root.",
                "M12.4",
            ),
            Mistake(
                "scale_not_rooted",
                lambda mu, lam, a, b, delta: student_interval(2 * a, mu, b / (a * lam), delta),
                "You use s² as the scale. It needs the units of w, like a standard deviation.",
                "M12.4",
            ),
            Mistake(
                "sd_as_scale",
                lambda mu, lam, a, b, delta: nig_interval(mu, lam, a, b * a / (a - 1), delta),
                "You multiply the quantile by the standard deviation of w. The t quantile allows "
                "for the heavy tails already, and goes with the scale.",
                "M12.4",
            ),
            Mistake(
                "gaussian_quantile",
                lambda mu, lam, a, b, delta: bayes.posterior_interval(mu, b / (a * lam), delta),
                "You use the Gaussian's z, as if σ² were known. The interval is too narrow.",
            ),
            *_t_mistakes(bayes.nig_marginal),
            Mistake(
                "missing_brackets",
                partial(_faulty_interval, fault="brackets"),
                "Your scale grows with λ. `b / a * lam` divides by a alone: bracket the "
                "denominator.",
            ),
            Mistake(
                "scale_of_noise",
                partial(_faulty_interval, fault="no lam"),
                "Your scale leaves out λ, so it describes the noise and not the slope.",
            ),
            Mistake(
                "scale_without_a",
                partial(_faulty_interval, fault="no a"),
                "Your scale leaves out a. It is b/a that stands in for σ².",
            ),
            Mistake(
                "lam_not_rooted",
                partial(_faulty_interval, fault="lam outside"),
                "You divide by λ after taking the root. It belongs under the root.",
            ),
            Mistake(
                "a_and_b_swapped",
                partial(_faulty_interval, fault="swapped"),
                "Your scale has a/b. A larger b means more noise, so b goes on top.",
            ),
            Mistake(
                "freedom_in_scale",
                partial(_faulty_interval, fault="df for a"),
                "Your scale divides by the degrees of freedom 2a. It should divide by a.",
            ),
        ],
    ),
    Code(
        "nig_band",
        nig_band,
        band_cases,
        rtol=1e-4,
        atol=1e-4,
        topics="12.8 12.9",
        forbid="nig_predictive",
        hints=[
            "The quantile is the same as for w. The centre and the scale now depend on x.",
            "The centres are `x_new * mu`, and the scales `np.sqrt(b / a * (1 + x_new**2 / lam))`.",
        ],
        mistakes=[
            Mistake(
                "no_noise",
                lambda x, mu, lam, a, b, delta: student_interval(
                    *bayes.nig_predictive(x, mu, lam, a, b, noise=False), delta
                ),
                "That is the band for the mean response xw. A new y has noise on top.",
                "M12.5",
            ),
            Mistake(
                "width_of_slope",
                lambda x, mu, *rest: tuple(x * mu + end for end in nig_interval(0, *rest)),
                "You use the slope's half-width at every input. It must be scaled by |x|, and "
                "the noise added.",
                "M12.5",
            ),
            Mistake(
                "noise_only",
                lambda x, mu, lam, a, b, delta: nig_band(x, mu, 1e300, a, b, delta),
                "Your band has the same width everywhere. It leaves out the doubt about the slope.",
            ),
            Mistake(
                "scale_not_rooted",
                lambda x, mu, lam, a, b, delta: student_interval(
                    2 * a, x * mu, b / a * (1 + x**2 / lam), delta
                ),
                "You use the square of the scale. It needs the units of y.",
                "M12.4",
            ),
            Mistake(
                "gaussian_quantile",
                lambda x, mu, lam, a, b, delta: bayes.posterior_interval(
                    x * mu, b / a * (1 + x**2 / lam), delta
                ),
                "You use the Gaussian's z, as if σ² were known. The band is too narrow.",
            ),
            *_t_mistakes(bayes.nig_predictive),
            Mistake(
                "centred_on_slope",
                partial(_faulty_band, fault="centre"),
                "Your band is centred on the slope μ. The prediction at x is xμ.",
            ),
            Mistake(
                "noise_over_lam",
                partial(_faulty_band, fault="brackets"),
                "You divide 1 + x² by λ. The 1 is the noise, which no evidence shrinks.",
            ),
            Mistake(
                "missing_brackets",
                partial(_faulty_band, fault="no brackets"),
                "You multiply only the 1 by b/a. It multiplies x²/λ too.",
            ),
            Mistake(
                "input_not_squared",
                partial(_faulty_band, fault="not squared"),
                "Your scale has x/λ. Multiplying w by x multiplies its variance by x².",
            ),
            Mistake(
                "lam_twice",
                partial(_faulty_band, fault="lam twice"),
                "You start from the slope's scale s, which has λ in it already. Start from b/a.",
            ),
            Mistake(
                "times_lam",
                partial(_faulty_band, fault="times lam"),
                "You multiply x² by λ. More evidence should make the band narrower.",
            ),
            Mistake(
                "spread_below",
                partial(_faulty_band, fault="below"),
                "You divide by 1 + x²/λ, so your band narrows away from 0. Multiply b/a by it.",
            ),
            Mistake(
                "sums_over_inputs",
                partial(_faulty_band, fault="all inputs"),
                "You add x² over all the inputs. Each interval depends on its own input alone.",
            ),
            Mistake(
                "root_on_noise_only",
                partial(_faulty_band, fault="root on noise"),
                "Your root covers only b/a. It should cover 1 + x²/λ too.",
            ),
            Mistake(
                "root_on_spread_only",
                partial(_faulty_band, fault="root on spread"),
                "Your root leaves out b/a, which stands in for a variance.",
            ),
            Mistake(
                "sd_as_scale",
                partial(_faulty_band, fault="mean noise"),
                "You use b/(a - 1), which gives the standard deviation. The t quantile goes with "
                "the scale.",
            ),
            Mistake(
                "adds_scales",
                partial(_faulty_band, fault="adds scales"),
                "You add the noise's scale to the slope's. It is their squares that add.",
            ),
        ],
    ),
]
