"""Chapter 13's exercises on noise that depends on the input."""

from typing import no_type_check

import numpy as np
import scipy

from lib267 import datasets, features, heteroscedastic, regression
from lib267.arguments import Array
from lib267.course.cases import TOY_X, balanced, far, negatives, not_uniform, numbers, several
from lib267.course.structured import MODERATE
from lib267.exercises import Cases, Rng, code


def shifted_by_variance(mu: Array, log_var: Array, rng: Rng) -> Array:
    noise = np.exp(log_var)
    return mu + noise


def target_cases(rng: Rng) -> Cases:
    for low, high in ((0.5, 3), (-3, 1)):
        yield numbers(rng, 5000, mean=3), rng.uniform(low, high, 5000).round(2), rng
    centred = np.tile(balanced(rng, 10) / 4, 300)
    yield np.zeros(3000), centred, rng
    yield centred, np.zeros(3000), rng
    yield centred - 3, centred - 1, rng


def verify_targets(y: Array, mu: Array, log_var: Array, _: Rng) -> str | None:
    def is_standard(z: Array) -> bool:
        spread = far(np.mean(z**2), 1, np.sqrt(2 / len(z)))
        return not spread and not not_uniform(scipy.special.ndtr(z))

    noise, var = y - mu, np.exp(log_var)
    if is_standard(noise / np.sqrt(var)):
        return None
    if np.allclose(noise, np.sqrt(var)) or any(is_standard(noise - s) for s in (var, np.sqrt(var))):
        return "shift_for_spread"
    if min(np.ptp(noise / scale) for scale in (var, np.sqrt(var))) < 1e-6:
        return "one_shared_draw"
    sd = np.sqrt(var)
    suspects = {
        "variance_as_scale": noise / var,
        "halves_the_variance": noise / (var / 2),
        "log_as_scale": (noise / log_var)[log_var != 0],
        "root_of_log": (noise / np.sqrt(log_var))[log_var > 0],
        "unit_noise": noise,
        "uniform": scipy.special.ndtri(noise / sd),
        "no_mean": y / sd,
        "mean_twice": (noise - mu) / sd,
        "scales_the_mean": y / (mu + sd),
    }
    for name, z in suspects.items():
        if z.size and np.isfinite(z).all() and is_standard(z):
            return name
    return "Your targets minus `mu` are not Gaussian with mean 0 and variance exp(log_var)."


@code(
    cases=target_cases,
    topics="13.14",
    verify=verify_targets,
    starter=shifted_by_variance,
    inapplicable=MODERATE,
    equivalent={"mu + noise -> mu - noise": "the noise is symmetric"},
)
def heteroscedastic_targets(mu: Array, log_var: Array, rng: Rng) -> Array:
    """Independent Gaussian targets with these means and these logarithms of variances.

    mu, log_var: shape (n,). rng: a generator. Returns shape (n,).
    """
    noise = np.exp(log_var / 2) * rng.normal(size=len(mu))
    return mu + noise


def nll_cases(rng: Rng) -> Cases:
    yield np.array([3.0, 1.0]), np.array([1.0, 0.0]), np.array([np.log(4), 0.0])
    # All positive, so that a second logarithm gives a number to recognise, and not NaN.
    yield numbers(rng, 4), numbers(rng, 4), rng.uniform(0.2, 2, 4).round(2)
    # The product of 900 densities underflows to 0.
    for n in (1, 3, 6, 900):
        yield numbers(rng, n), numbers(rng, n), numbers(rng, n, mean=0.5, sd=1)
    yield balanced(rng, 6) / 4, balanced(rng, 6) / 4, balanced(rng, 6) / 8
    yield np.zeros(3), np.zeros(3), np.zeros(3)
    # Densities above 1 make the result negative.
    yield -TOY_X, 0.05 - TOY_X, negatives(rng, 3) / 4 - 3


@code(cases=nll_cases, topics="13.14", inapplicable=MODERATE)
def heteroscedastic_nll(y: Array, mu: Array, log_var: Array) -> float:
    """The negative log-likelihood of y, where point i has mean mu[i] and variance exp(log_var[i]).

    y, mu, log_var: shape (n,). Returns a number.
    """
    return np.sum(log_var + (y - mu) ** 2 / np.exp(log_var) + np.log(2 * np.pi)) / 2


def fit_cases(rng: Rng) -> Cases:
    for n, w, v in [(60, [1, 2], [0, 1.2]), (90, [-4, -1, 1], [0.5, -1.2])]:
        inputs = rng.uniform(-1.7, 1.7, (n, len(w) - 1)).round(2)
        X = np.column_stack([np.ones(n), inputs])
        Z = X[:, : len(v)].copy()
        yield X, Z, heteroscedastic_targets(X @ w, Z @ v, rng).round(2)
    # The notebook goes on to fit these, so an answer that passes must cope with them.
    income, food = datasets.load("engel").values()
    X, Z = (
        features.polynomial_features((t - t.mean()) / t.std(), 1) for t in (income, np.log(income))
    )
    yield X, Z, food / 100
    # Repeated inputs, and targets in quarters that sum to 0, with one point at the origin.
    x = np.repeat(np.linspace(-1.5, 1.5, 7), 10)
    quarters = np.round(4 * heteroscedastic_targets(2 * x, x, rng))
    shift, remainder = divmod(quarters.sum(), len(x))
    quarters -= shift + (np.arange(len(x)) < remainder)
    X = features.polynomial_features(np.append(x, 0), 1)
    yield X, X.copy(), np.append(quarters / 4, 0)


#: How far above the least NLL a fit may stop.
SLACK = 0.05


def _advice(w: Array, v: Array, X: Array, Z: Array, y: Array) -> str:
    """Which of the two gradients has been brought to zero, if either."""
    r, var = X @ w - y, np.exp(Z @ v)

    def vanishes(columns: Array, terms: Array) -> bool:
        return bool((np.abs(terms @ columns) < 1e-3 * np.abs(terms) @ np.abs(columns)).all())

    if vanishes(X, r / var):
        return "Your w is the best for your v, so the fault is in v: check its gradient, and its steps."
    if vanishes(X, r / np.sqrt(var)):
        return "Your gradient for w divides the residuals by σ. It should be σ²."
    if vanishes(Z, 1 - r**2 / var):
        return "Your v is the best for your w, so the fault is in w: check its gradient, and its steps."
    return (
        "If you descend, check your gradients by finite differences, then your step size and "
        "number of steps."
    )


def verify_fit(got: tuple[Array, Array], X: Array, Z: Array, y: Array) -> str | None:
    def nll(w: Array, v: Array) -> float:
        mu, log_var = X @ w, Z @ v
        if not np.isfinite([mu, log_var]).all():
            return np.inf
        return heteroscedastic.heteroscedastic_nll(y, mu, log_var)

    w, v = got
    gap = nll(w, v) - (least := nll(*heteroscedastic.heteroscedastic_fit(X, Z, y)))
    if gap <= SLACK:
        return None
    if nll(w, 2 * v) - least <= SLACK:
        return "log_sd"
    if np.abs(v[1:]).max() < 1e-9 and w.any():
        return "constant_noise"
    if np.allclose(w, regression.least_squares(X, y)):
        return "unweighted_mean"
    if len(w) == len(v) and nll(v, w) - least <= SLACK:
        return "The two vectors are swapped: w, for the mean, comes first."
    if not (w.any() or v.any()):
        return "Both vectors are still all zeros. Are you returning the start, and not the result?"
    if not nll(w, v) <= nll(0 * w, 0 * v):
        return (
            "Your NLL is higher than at all zeros, so the search has gone uphill. Check the signs: "
            "we minimise the NLL itself, and the residuals are Xw - y."
        )
    if not w.any():
        return "Your w is still all zeros. It has to be fitted along with v."
    return f"Your NLL is {gap:.3g} above the least possible, and {SLACK} is allowed. {_advice(w, v, X, Z, y)}"


@code(
    cases=fit_cases,
    topics="13.14",
    verify=verify_fit,
    inapplicable=MODERATE
    | {"all zeros in y": "a perfect fit has no maximum, as the variance shrinks to 0"}
    | several("X", "so few points let the variance fall to 0, with no minimum"),
    equivalent={
        "heteroscedastic_nll(y, X @ theta[:j], Z @ theta[j:]) -> "
        "heteroscedastic_nll(X @ theta[:j], y, Z @ theta[j:])": "the difference is squared",
        "np.zeros(j + k) -> np.ones(j + k)": "another start reaches the same minimum",
    },
)
@no_type_check  # the body is a notebook's cell, which has no annotations
def heteroscedastic_fit(X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
    """The weights that minimise heteroscedastic_nll(y, X @ w, Z @ v).

    X: shape (n, j). Z: shape (n, k). Both have their ones already. y: shape (n,).
    Returns (w, v), of shapes (j,) and (k,).
    """
    j, k = X.shape[1], Z.shape[1]

    def objective(theta):
        return heteroscedastic_nll(y, X @ theta[:j], Z @ theta[j:])

    theta = scipy.optimize.minimize(objective, np.zeros(j + k)).x
    return theta[:j], theta[j:]
