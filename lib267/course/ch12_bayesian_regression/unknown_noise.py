"""Chapter 12's exercises on the normal-inverse-gamma distribution."""

from typing import Any

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import (
    TOY_X,
    TOY_Y,
    balanced,
    far,
    negatives,
    not_uniform,
    numbers,
    positive,
)
from lib267.course.ch12_bayesian_regression.known_noise import NEEDS_A_SLOPE, above_zero
from lib267.exercises import Cases, Rng, code

Nig = tuple[float, float, float, float]


def update_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_Y, 0.0, 1.0, 2.5, 3.0
    yield TOY_X, TOY_Y, 2.0, 4.0, 1.0, 2.0
    for n in (1, 5, 12):
        prior = -above_zero(rng), above_zero(rng, 0.2, 0.8), above_zero(rng), above_zero(rng, 6, 9)
        yield numbers(rng, n, mean=1), numbers(rng, n), *prior
    yield balanced(rng, 6), balanced(rng, 6), 0.5, 3.0, 2.5, 4.0
    yield TOY_X, np.zeros(3), 0.0, 3.0, 2.5, 4.0
    yield negatives(rng, 4), negatives(rng, 4), 0.5, 3.0, 2.5, 4.0


@code(cases=update_cases, topics="12.4 12.5", inapplicable=NEEDS_A_SLOPE | positive("lam a0 b0"))
def nig_update(x: Array, y: Array, mu0: float, lam: float, a0: float, b0: float) -> Nig:
    """The normal-inverse-gamma posterior of w and the noise variance.

    x, y: shape (n,). The others are numbers. Returns four numbers: (mu_n, lam_n, a_n, b_n).
    """
    lam_n = x @ x + lam
    mu_n = (x @ y + lam * mu0) / lam_n
    a_n = a0 + len(y) / 2
    b_n = b0 + (np.sum((y - mu_n * x) ** 2) + lam * (mu_n - mu0) ** 2) / 2
    return mu_n, lam_n, a_n, b_n


def draw_cases(rng: Rng) -> Cases:
    yield 1.0, 15.0, 4.0, 6.0, 4000, rng
    yield -above_zero(rng), above_zero(rng, 0.1, 0.3), above_zero(rng, 2, 3), 0.2, 3000, rng
    yield 0.0, 6.0, 3.0, 0.5, 3000, rng


def _wrong_scales(var: Array, lam: float) -> dict[str, Array]:
    return {
        "variance_as_scale": var / lam,
        "ignores_lam": np.sqrt(var),
        "lam_not_rooted": np.sqrt(var) / lam,
        "times_lam": np.sqrt(var * lam),
        "variance_not_rooted": var / np.sqrt(lam),
    }


def verify_draws(got: tuple[Array, Array], *case: Any) -> str | None:
    (w, var), (mu, lam, a, b, size, _) = got, case

    def is_gamma(values: Array) -> bool:
        return not not_uniform(scipy.special.gammainc(a, values))

    def is_normal(scale: Array) -> bool:
        return not not_uniform(scipy.special.ndtr((w - mu) / scale))

    if (var <= 0).any():
        return "Your second array should hold variances, which are positive. Is it the weights?"
    if np.ptp(var) == 0:
        return "one_variance"
    if not is_gamma(b / var):
        if is_gamma(1 / (b * var)):
            return "rate_as_scale"
        if is_gamma(var / b) or is_gamma(var * b):
            return "not_inverted"
        if (var > b).all() and is_gamma(1 / (var - b)):
            return "scale_as_location"
        if is_gamma(b / var**2):
            return "returns_sds"
        return "Your variances are not independent draws from inverse-gamma(a, b)."
    if np.ptp((w - mu) / np.sqrt(var)) < 1e-9 or np.ptp(w) == 0:
        return "one_gaussian_draw"
    if far(np.mean(w > mu), 0.5, 0.5 / np.sqrt(size)):
        if not far(float(np.mean(w > 0)), 0.5, 0.5 / np.sqrt(size)):
            return "centred_on_zero"
        return "Your variances are right, but your weights are not independent draws around `mu`."
    is_right = is_normal(np.sqrt(var / lam))
    for name, scale in _wrong_scales(var, lam).items():
        if not is_right and is_normal(scale):
            return name
    # With the right scale divided out, the size of w - mu says nothing about the variance.
    sizes = scipy.special.ndtr(np.abs(w - mu) / np.sqrt(var / lam))
    if far(np.corrcoef(sizes, scipy.special.gammainc(a, b / var))[0, 1], 0, 1 / np.sqrt(size)):
        return "drawn_apart"
    return None if is_right else "Given σ², your w is not N(mu, σ²/lam)."


@code(cases=draw_cases, topics="12.4 12.6", verify=verify_draws)
def nig_draws(
    mu: float, lam: float, a: float, b: float, size: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Draws from NIG(mu, lam, a, b).

    size: a whole number. rng: a generator. Returns two arrays of shape (size,): (w, variance).
    """
    # The reciprocal of the variance is Gamma with rate b, and numpy takes the scale 1/b.
    var = 1 / rng.gamma(a, 1 / b, size)
    w = rng.normal(mu, np.sqrt(var / lam))
    return w, var
