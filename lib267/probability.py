"""Distributions, and the rules for combining them. A joint table has one row per value of X."""

import numpy as np
import scipy

from lib267._precise import log_beta_density, log_gamma_density, moments
from lib267._solvers import covariance_root
from lib267.arguments import COUNT, NONNEGATIVE, POSITIVE, PROBABILITY, REAL, Array, checked

# How far rounding may take a total from 1.
ROUNDING = 1e-8


@checked(k=COUNT["..."], n=COUNT, alpha=PROBABILITY)
def binomial_pmf(k: Array | int, n: int, alpha: float) -> Array:
    """C(n, k) α^k (1 - α)^(n - k), and 0 for k > n. With n = 1 it is the Bernoulli PMF."""
    # As a function of α it has the shape of Beta(k + 1, n - k + 1), and the area 1 / (n + 1).
    failures = np.maximum(float(n) - k, 0)
    return (k <= n) * np.exp(log_beta_density(alpha, k + 1.0, failures + 1)) / (n + 1.0)


@checked(k=COUNT["..."], lam=NONNEGATIVE["..."])
def poisson_pmf(k: Array | int, lam: Array | float) -> Array:
    """λ^k e^(-λ) / k!."""
    return np.exp(log_gamma_density(lam, k + 1))  # k! is Γ(k + 1)


@checked(x="...", shape=POSITIVE, rate=POSITIVE)
def gamma_pdf(x: Array | float, shape: float, rate: float) -> Array:
    """β^α x^(α - 1) e^(-βx) / Γ(α) for shape α and rate β, and 0 for x < 0.

    Shape 1 is the exponential. For a shape below 1, the density at 0 is infinite.
    """
    return (x >= 0) * rate * np.exp(log_gamma_density(rate * np.where(x < 0, 1, x), shape))


@checked(x="...", a=POSITIVE, b=POSITIVE)
def beta_pdf(x: Array | float, a: float, b: float) -> Array:
    """x^(a - 1) (1 - x)^(b - 1) / B(a, b), and 0 outside [0, 1].

    It is infinite at 0 if a < 1, and at 1 if b < 1.
    """
    inside = (x >= 0) & (x <= 1)
    return inside * np.exp(log_beta_density(np.where(inside, x, 0.5), a, b))


@checked(x="...", mu="...", var=POSITIVE["..."])
def gaussian_log_pdf(x: Array | float, mu: Array | float, var: Array | float) -> Array:
    """ln N(x; μ, σ²), which stays finite where the density rounds to 0."""
    return -((x - mu) ** 2) / (2 * var) - np.log(2 * np.pi * var) / 2


@checked(x="...", mu="...", var=POSITIVE["..."])
def gaussian_pdf(x: Array | float, mu: Array | float, var: Array | float) -> Array:
    """N(x; μ, σ²). `var` is the variance σ², and the arguments broadcast."""
    return np.exp(-((x - mu) ** 2) / (2 * var)) / np.sqrt(2 * np.pi * var)


@checked(x="...", mu=REAL, b=POSITIVE)
def laplace_pdf(x: Array | float, mu: float, b: float) -> Array:
    """exp(-|x - μ| / b) / (2b). The variance is 2b²."""
    return np.exp(-np.abs(x - mu) / b) / (2 * b)


@checked(x="...", nu=POSITIVE, loc=REAL, scale=POSITIVE)
def student_t_pdf(x: Array | float, nu: float, loc: float = 0.0, scale: float = 1.0) -> Array:
    """(1 + z²/ν)^(-(ν + 1)/2) / (scale √ν B(ν/2, 1/2)), with z = (x - loc) / scale."""
    z = (x - loc) / scale
    log_height = -(nu + 1) / 2 * np.log1p(z**2 / nu) - scipy.special.betaln(nu / 2, 0.5)
    return np.exp(log_height) / (scale * np.sqrt(nu))


@checked(x="n", weights=PROBABILITY["k"], means="k", variances=POSITIVE["k"])
def mixture_pdf(x: Array, weights: Array, means: Array, variances: Array) -> Array:
    """Σ_k w_k N(x; μ_k, σ_k²)."""
    _require_total_of_one("weights", weights)
    return gaussian_pdf(x[:, np.newaxis], means, variances) @ weights


@checked(mu="d", cov="d d", size=COUNT)
def sample_multivariate_gaussian(
    mu: Array, cov: Array, size: int, rng: np.random.Generator
) -> Array:
    """`size` rows μ + Lz, where LLᵀ = Σ and z is standard normal. Σ may be singular."""
    factor = covariance_root("cov", cov)
    return mu + rng.standard_normal((size, len(mu))) @ factor.T


@checked(joint=PROBABILITY["r c"])
def marginals(joint: Array) -> tuple[Array, Array]:
    """p(x) = Σ_y p(x, y), and p(y) = Σ_x p(x, y)."""
    _require_total_of_one("joint", joint)
    return joint.sum(axis=1), joint.sum(axis=0)


@checked(joint=PROBABILITY["r c"])
def conditional(joint: Array) -> Array:
    """p(y | x) = p(x, y) / p(x), with one row for each x."""
    p_x, _ = marginals(joint)
    if not p_x.all():
        raise ValueError("joint has a row of zeros, and p(y | x) is undefined where p(x) = 0")
    return joint / p_x[:, np.newaxis]


@checked(prior=PROBABILITY["k"], likelihood=NONNEGATIVE["k"])
def bayes_rule(prior: Array, likelihood: Array) -> Array:
    """p(x | y) = p(y | x) p(x) / p(y) for each x, where y is what was observed."""
    _require_total_of_one("prior", prior)
    possible = np.where(prior > 0, likelihood, 0)
    if not possible.any():
        raise ValueError("likelihood is 0 wherever prior is not, so the observation is impossible")
    joint = prior * (
        possible / possible.max()
    )  # a common factor cancels, and this cannot underflow
    return joint / joint.sum()


@checked(values="k", p=PROBABILITY["k"])
def mean_and_variance(values: Array, p: Array) -> tuple[float, float]:
    """E[X] = Σ x p(x), and Var[X] = E[(X - E[X])²]."""
    _require_total_of_one("p", p)
    return moments(values, p)


def _require_total_of_one(name: str, p: Array) -> None:
    if abs(p.sum() - 1) > ROUNDING:
        raise ValueError(f"{name} must sum to 1, not {p.sum():.9g}")
