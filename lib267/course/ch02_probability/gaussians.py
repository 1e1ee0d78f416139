"""Chapter 2's exercises on models built from several Gaussians."""

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import FAR_OFF, far, negatives, not_uniform, numbers, positive
from lib267.course.ch02_probability.events import random_pmf
from lib267.course.ch02_probability.families import gaussian_pdf
from lib267.exercises import Cases, Rng, code


def mixture_cases(rng: Rng) -> Cases:
    yield (
        np.array([0.0, 1.0, 4.0]),
        np.array([0.25, 0.75]),
        np.array([0.0, 4.0]),
        np.array([1.0, 4.0]),
    )
    for k in (1, 2, 4):
        variances = rng.uniform(1.5, 4, k).round(1)
        yield np.linspace(-6, 6, 25), random_pmf(rng, k), numbers(rng, k), variances
    yield np.zeros(4), np.array([0.25, 0.75]), np.zeros(2), np.array([2.0, 3.0])
    x, means = np.array([-2.0, -2.0, 0.0, 0.5, 3.5]), np.array([-2.0, -2.0, 0.0, 4.0])
    weights, variances = np.array([0.25, 0.25, 0.0, 0.5]), np.array([2.0, 3.0, 3.0, 4.0])
    for shift, scale in FAR_OFF:
        yield shift + scale * x, weights, shift + scale * means, scale**2 * variances


@code(
    cases=mixture_cases,
    topics="2.10",
    equivalent={
        "strict=True -> strict=False": "the three arrays are equally long",
        "gaussian_pdf(x, mu, var) -> gaussian_pdf(mu, x, var)": "x - μ is squared",
    },
)
def mixture_pdf(x: Array, weights: Array, means: Array, variances: Array) -> Array | float:
    """The density at each x of the mixture with components N(means[j], variances[j]).

    x: shape (n,). weights, means, variances: shape (k,). Returns shape (n,).
    """
    components = zip(weights, means, variances, strict=True)
    return sum(w * gaussian_pdf(x, mu, var) for w, mu, var in components)


def sampling_cases(rng: Rng) -> Cases:
    yield np.array([0.2, 0.8]), np.array([-6.0, 6.0]), np.array([0.09, 9.0]), 4000, rng
    means = numbers(rng, 3, sd=0.5) + np.array([-15, 0, 12])
    yield np.array([0.6, 0.1, 0.3]), means, np.array([16.0, 1.0, 0.04]), 4000, rng
    yield np.array([0.25, 0.25, 0.5]), np.zeros(3), np.array([0.04, 0.04, 16.0]), 1000, rng
    means = np.array([0.0, 30.0, 0.0, 12.0])
    yield np.array([0.1, 0.0, 0.7, 0.2]), means, np.array([9.0, 1.0, 0.04, 9.0]), 1000, rng
    yield np.ones(1), np.array([2.0]), np.array([9.0]), 1000, rng


def verify_mixture(
    x: Array, weights: Array, means: Array, variances: Array, size: int, _: Rng
) -> str | None:
    def follows(weights: Array, means: Array, variances: Array, draws: Array = x) -> bool:
        z = (draws[:, np.newaxis] - means) / np.sqrt(variances)
        return not not_uniform(scipy.special.ndtr(z) @ weights)

    if np.isin(x, means).all():
        return "means_only"
    if np.isin(x, np.arange(len(weights))).all():
        return "returns_components"
    if len(np.unique(x)) <= len(weights):
        return "shared_noise"
    if follows(weights, means, variances):
        return None if follows(weights, means, variances, x[: size // 4]) else "grouped"
    if follows(weights, means, variances**2):
        return "variance_as_scale"
    if follows(np.ones_like(weights) / len(weights), means, variances):
        return "ignores_weights"
    if any(follows(only, means, variances) for only in np.eye(len(weights))):
        return "one_component"
    for blended in (weights**2 @ variances, weights @ variances):
        if follows(np.ones(1), np.array([weights @ means]), np.array([blended])):
            return "averages_draws"
    if follows(weights, means, np.ones_like(variances)):
        return "unit_variance"
    if follows(weights, means, np.sqrt(variances)):
        return "root_twice"
    pairs = np.outer(weights, weights).ravel()
    if follows(pairs, np.repeat(means, len(means)), np.tile(variances, len(means))):
        return "chooses_twice"
    if (unfilled := np.sum(x == 0)) > 1:
        return f"{unfilled} of your {size} draws are exactly 0. Does your code fill every position?"
    return (
        f"Your draws do not follow the mixture. Their mean is {x.mean():.2f}, and the mixture's is"
        f" {weights @ means:.2f}. Compare their histogram with `mixture_pdf`."
    )


@code(
    cases=sampling_cases, topics="2.10", verify=verify_mixture, inapplicable=positive("variances")
)
def sample_mixture(weights: Array, means: Array, variances: Array, size: int, rng: Rng) -> Array:
    """Independent draws from the mixture with components N(means[j], variances[j]).

    weights, means, variances: shape (k,). size: a whole number. rng: a generator.
    Returns shape (size,).
    """
    # First a component for each draw, and then a value from that component alone.
    chosen = rng.choice(len(weights), size=size, p=weights)
    return rng.normal(means[chosen], np.sqrt(variances[chosen]))


def correlated_cases(rng: Rng) -> Cases:
    yield np.array([3.0, -2.0]), np.array([[4.0, 5.0], [5.0, 9.0]]), 3000, rng
    cov = np.array([[1.0, -1.2, 0.5], [-1.2, 4.0, 1.0], [0.5, 1.0, 6.0]])
    yield numbers(rng, 3, mean=4, sd=0.5), cov, 3000, rng
    cov = np.array([[4.0, 0.0, 3.0], [0.0, 4.0, -3.0], [3.0, -3.0, 9.0]])
    for mu in (np.zeros(3), np.array([3.0, 3.0, -6.0])):
        yield mu, cov, 3000, rng
    yield negatives(rng, 3), cov, 3000, rng


def verify_correlated(x: Array, mu: Array, cov: Array, size: int, _: Rng) -> str | None:
    def has_covariance(target: Array, draws: Array = x) -> bool:
        variances = target.diagonal()
        errors = np.sqrt((np.outer(variances, variances) + target**2) / size)
        # The margin allows for the skew of a sample covariance.
        return not far(np.cov(draws.T), target, 1.1 * errors)

    L = np.linalg.cholesky(cov)
    if np.ptp(x, axis=0).max() == 0:
        return "one_draw_repeated"
    if np.abs(x).max() > 1e100:  # their covariance would overflow
        return "Some of your draws are huge. Nearly all should lie within a few standard deviations of `mu`."
    if np.linalg.matrix_rank(np.cov(x.T), rtol=1e-9) == 1:
        return "one_number_per_draw"
    z = np.linalg.solve(L, (x - mu).T)
    if not any(not_uniform((row - row.min()) / (np.ptp(row) or 1)) for row in z):
        return "uniform_source"
    if not has_covariance(cov):
        # The mean may have been added before the reshape, or after it.
        if any(has_covariance(cov, rows.reshape(-1, size).T) for rows in (x, x - mu)):
            return "reshapes"
        for mistake, target in {
            "factor_transposed": L.T @ L,
            "covariance_as_factor": cov @ cov,
            "entrywise_root": np.sqrt(np.abs(cov)) @ np.sqrt(np.abs(cov)),
            "independent_columns": np.diag(cov.diagonal()),
        }.items():
            if has_covariance(target):
                return mistake
        if has_covariance(np.diag(x.var(axis=0))):
            return "Your columns are uncorrelated. They should have the covariances in `cov`."
        return f"Your draws have the covariance matrix {np.cov(x.T).round(1).tolist()}, not `cov`."
    if far(x.mean(axis=0), mu, np.sqrt(cov.diagonal() / size)):
        return "mean_misplaced"
    if any(not_uniform(scipy.special.ndtr(row)) for row in z):
        return "Your draws have the right mean and covariance, but they are not Gaussian."
    return None


@code(
    cases=correlated_cases,
    topics="2.18",
    verify=verify_correlated,
    forbid="multivariate_normal",
    equivalent={"mu + z @ L.T -> mu - z @ L.T": "z is symmetric about 0"},
)
def correlated_draws(mu: Array, cov: Array, size: int, rng: Rng) -> Array:
    """Independent draws from N(mu, cov), one in each row.

    mu: shape (d,). cov: shape (d, d), invertible. size: a whole number. rng: a generator.
    Returns shape (size, d).
    """
    L = np.linalg.cholesky(cov)
    z = rng.normal(size=(size, len(mu)))
    # Each z is a row here, and the transpose of L z is z^T L^T.
    return mu + z @ L.T
