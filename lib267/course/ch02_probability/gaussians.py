"""Chapter 2's exercises on models built from several Gaussians."""

from collections.abc import Callable

import numpy as np
import scipy

from lib267 import probability
from lib267.arguments import Array
from lib267.course.cases import FAR_OFF, far, not_uniform, numbers, positive
from lib267.course.ch02_probability.events import random_pmf
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.probability import gaussian_pdf, sample_multivariate_gaussian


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


def sample_mixture(weights: Array, means: Array, variances: Array, size: int, rng: Rng) -> Array:
    chosen = rng.choice(len(weights), size=size, p=weights)
    return rng.normal(means[chosen], np.sqrt(variances[chosen]))


def sampling_cases(rng: Rng) -> Cases:
    yield np.array([0.2, 0.8]), np.array([-6.0, 6.0]), np.array([0.09, 9.0]), 4000, rng
    means = numbers(rng, 3, sd=0.5) + np.array([-15, 0, 12])
    yield np.array([0.6, 0.1, 0.3]), means, np.array([16.0, 1.0, 0.04]), 4000, rng
    yield np.array([0.25, 0.25, 0.5]), np.zeros(3), np.array([0.04, 0.04, 16.0]), 1000, rng
    means = np.array([0.0, 30.0, 0.0, 12.0])
    yield np.array([0.1, 0.0, 0.7, 0.2]), means, np.array([9.0, 1.0, 0.04, 9.0]), 1000, rng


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
    return "Your draws do not follow the mixture. Compare their histogram with `mixture_pdf`."


def correlated_cases(rng: Rng) -> Cases:
    yield np.array([3.0, -2.0]), np.array([[4.0, 5.0], [5.0, 9.0]]), 3000, rng
    cov = np.array([[1.0, -1.2, 0.5], [-1.2, 4.0, 1.0], [0.5, 1.0, 6.0]])
    yield numbers(rng, 3, mean=4, sd=0.5), cov, 3000, rng
    cov = np.array([[4.0, 0.0, 3.0], [0.0, 4.0, -3.0], [3.0, -3.0, 9.0]])
    for mu in (np.zeros(3), np.array([3.0, 3.0, -6.0])):
        yield mu, cov, 3000, rng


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
            return "Your columns are uncorrelated. Is each row the matrix product of L with one z?"
        return f"Your draws have the covariance matrix {np.cov(x.T).round(1).tolist()}, not `cov`."
    if far(x.mean(axis=0), mu, np.sqrt(cov.diagonal() / size)):
        return "mean_misplaced"
    if any(not_uniform(scipy.special.ndtr(row)) for row in z):
        return "Your draws have the right mean and covariance, but they are not Gaussian."
    return None


def _bells(x: Array, means: Array, variances: Array) -> Array:
    """One column for each component."""
    return gaussian_pdf(x[:, np.newaxis], means, variances)


def _components(weights: Array, size: int, rng: Rng) -> Array:
    return rng.choice(len(weights), size=size, p=weights)


def _spread_by(noise: Callable[[Array, Rng], Array]) -> Callable[..., Array]:
    """A sampler that adds `noise(variances, rng)` to the means of the chosen components."""

    def sample(weights: Array, means: Array, variances: Array, size: int, rng: Rng) -> Array:
        chosen = _components(weights, size, rng)
        return means[chosen] + noise(variances[chosen], rng)

    return sample


def _stretched(source: Callable[[int, int, Rng], Array]) -> Callable[..., Array]:
    """μ + Lz, with the rows z from `source(size, d, rng)`."""
    return lambda mu, cov, size, rng: mu + source(size, len(mu), rng) @ np.linalg.cholesky(cov).T


EXERCISES = [
    Code(
        "mixture_pdf",
        probability.mixture_pdf,
        mixture_cases,
        equivalent={
            "strict=True -> strict=False": "the three arrays are equally long",
            "gaussian_pdf(x, mu, var) -> gaussian_pdf(mu, x, var)": "x - μ is squared",
        },
        topics="2.10",
        hints=[
            "Work out each component's density at all the x, and combine those curves.",
            "Loop over `zip(weights, means, variances)`, adding `w * gaussian_pdf(x, mu, var)`.",
        ],
        mistakes=[
            Mistake(
                "unweighted_sum",
                lambda x, weights, means, variances: _bells(x, means, variances).sum(axis=1),
                "Each component has area 1, so your sum has too much. The weights share it out.",
            ),
            Mistake(
                "equal_weights",
                lambda x, weights, means, variances: _bells(x, means, variances).mean(axis=1),
                "You give every component the same share, whatever `weights` says.",
            ),
            Mistake(
                "averages_parameters",
                lambda x, weights, means, variances: gaussian_pdf(
                    x, weights @ means, weights @ variances
                ),
                "You average the parameters, which gives one bell. A mixture averages the densities.",
            ),
            Mistake(
                "sd_as_variance",
                lambda x, weights, means, variances: probability.mixture_pdf(
                    x, weights, means, np.sqrt(variances)
                ),
                "You pass standard deviations, but `gaussian_pdf` takes a variance.",
            ),
            Mistake(
                "last_component",
                lambda x, weights, means, variances: (
                    weights[-1] * gaussian_pdf(x, means[-1], variances[-1])
                ),
                "Only the last component is left. Each should add to the total, not replace it.",
            ),
            Mistake(
                "averaged_twice",
                lambda x, weights, means, variances: (
                    probability.mixture_pdf(x, weights, means, variances) / len(weights)
                ),
                "You divide by the number of components, but the weights sum to 1 already.",
            ),
            Mistake(
                "first_component",
                lambda x, w, means, var: w[0] * gaussian_pdf(x, means[0], var[0]),
                "Only the first component counts. Is your `return` inside the loop?",
            ),
            Mistake(
                "skips_last",
                lambda x, w, means, var: _bells(x, means, var)[:, :-1] @ w[:-1],
                "You leave out the last component. `range(k)` already stops at k - 1.",
            ),
            Mistake(
                "skips_first",
                lambda x, w, means, var: _bells(x, means, var)[:, 1:] @ w[1:],
                "You leave out the first component. Python counts from 0.",
            ),
            Mistake(
                "multiplies_components",
                lambda x, w, means, var: (w * _bells(x, means, var)).prod(axis=1),
                "You multiply the components. A draw comes from one or another, so they add.",
            ),
            Mistake(
                "squares_variances",
                lambda x, w, means, var: _bells(x, means, var**2) @ w,
                "You square `variances`, which hold σ² already.",
            ),
            Mistake(
                "sums_over_x",
                lambda x, w, means, var: w * _bells(x, means, var).sum(axis=0),
                "You sum over the x, and keep the components apart. It is the components that are "
                "summed away.",
            ),
            Mistake(
                "one_total",
                lambda x, w, means, var: np.sum(w * _bells(x, means, var)),
                "You sum over the x as well as the components. Give `np.sum` an axis.",
            ),
            Mistake(
                "sums_to_one",
                lambda x, w, means, var: (
                    _bells(x, means, var) @ w / np.sum(_bells(x, means, var) @ w)
                ),
                "You make the values sum to 1, as for a PMF. A density's area is 1, and the "
                "weights see to that.",
            ),
        ],
    ),
    Code(
        "sample_mixture",
        sample_mixture,
        sampling_cases,
        verify=verify_mixture,
        inapplicable=positive("variances"),
        topics="2.10",
        hints=[
            "Each draw takes two steps: choose a component, then draw from that one alone.",
            "`rng.choice(len(weights), size=size, p=weights)` makes all the choices. Index "
            "`means` and `variances` with them, and mind that `rng.normal` takes σ.",
        ],
        mistakes=[
            Mistake(
                "averages_draws",
                lambda weights, means, variances, size, rng: (
                    rng.normal(means, np.sqrt(variances), (size, len(means))) @ weights
                ),
                "You blend all the components into every draw, which gives a single bell between "
                "them. A penguin belongs to one species, and is not an average of three.",
            ),
            Mistake(
                "one_component",
                lambda weights, means, variances, size, rng: rng.normal(
                    means[0], np.sqrt(variances[0]), size
                ),
                "All your draws come from one component. Each draw makes its own choice.",
            ),
            Mistake(
                "ignores_weights",
                lambda weights, means, variances, size, rng: sample_mixture(
                    np.ones(len(means)) / len(means), means, variances, size, rng
                ),
                "You choose the components equally often, whatever `weights` says.",
            ),
            Mistake(
                "variance_as_scale",
                lambda weights, means, variances, size, rng: sample_mixture(
                    weights, means, variances**2, size, rng
                ),
                "You give numpy the variances, but it asks for standard deviations.",
            ),
            Mistake(
                "grouped",
                lambda weights, means, variances, size, rng: np.sort(
                    sample_mixture(weights, means, variances, size, rng)
                ),
                "The histogram is right, but your draws are grouped, so the first few are not a "
                "fair sample. Each position should choose its own component.",
            ),
            Mistake(
                "means_only",
                _spread_by(lambda var, rng: 0 * var),
                "You return the means of the chosen components. Each has a spread around its mean.",
            ),
            Mistake(
                "returns_components",
                lambda w, means, var, size, rng: _components(w, size, rng),
                "Those are the numbers of the chosen components. Now draw a value from each.",
            ),
            Mistake(
                "shared_noise",
                _spread_by(lambda var, rng: np.sqrt(var) * rng.normal()),
                "All the draws of a component are equal: you reuse one Gaussian number. Each draw "
                "needs its own.",
            ),
            Mistake(
                "unit_variance",
                _spread_by(lambda var, rng: rng.normal(size=len(var))),
                "Every component has variance 1 in your draws, whatever `variances` says.",
            ),
            Mistake(
                "root_twice",
                _spread_by(lambda var, rng: rng.normal(0, var**0.25)),
                "You take the square root of the variances twice.",
            ),
            Mistake(
                "chooses_twice",
                lambda w, means, var, size, rng: rng.normal(
                    means[_components(w, size, rng)], np.sqrt(var)[_components(w, size, rng)]
                ),
                "You choose the mean and the variance separately. Both come from the same "
                "component.",
            ),
        ],
    ),
    Code(
        "correlated_draws",
        sample_multivariate_gaussian,
        correlated_cases,
        verify=verify_correlated,
        equivalent={"mu + z @ L.T -> mu - z @ L.T": "z is symmetric about 0"},
        topics="2.18",
        forbid="multivariate_normal",
        hints=[
            "Draw a table of standard normals with one z in each row, and transform every row.",
            "The formula Lz is for a column z. For a row it reads zᵀLᵀ.",
        ],
        mistakes=[
            Mistake(
                "factor_transposed",
                lambda mu, cov, size, rng: (
                    mu + rng.normal(size=(size, len(mu))) @ np.linalg.cholesky(cov)
                ),
                "Your draws have covariance LᵀL, not LLᵀ. Each z is a row here, but a column in "
                "the formula.",
            ),
            Mistake(
                "covariance_as_factor",
                lambda mu, cov, size, rng: mu + rng.normal(size=(size, len(mu))) @ cov,
                "You multiply by Σ itself, which gives covariance Σ². You need its square root.",
            ),
            Mistake(
                "entrywise_root",
                lambda mu, cov, size, rng: mu + rng.normal(size=(size, len(mu))) @ np.sqrt(cov),
                "`np.sqrt` takes the root of each entry. We need a matrix whose product with its "
                "own transpose is Σ.",
            ),
            Mistake(
                "independent_columns",
                lambda mu, cov, size, rng: rng.normal(mu, np.sqrt(cov.diagonal()), (size, len(mu))),
                "The variances are right, but your columns are uncorrelated. The entries of Σ "
                "off its diagonal matter too.",
            ),
            Mistake(
                "reshapes",
                lambda mu, cov, size, rng: (
                    mu
                    + (np.linalg.cholesky(cov) @ rng.normal(size=(len(mu), size))).reshape(size, -1)
                ),
                "Your draws stood in columns, and `reshape` has scattered each one's entries over "
                "several rows. To turn columns into rows, transpose.",
            ),
            Mistake(
                "mean_misplaced",
                lambda mu, cov, size, rng: sample_multivariate_gaussian(0 * mu, cov, size, rng),
                "The covariance is right, but your draws are not centred on `mu`. Add it once, "
                "after the multiplication.",
            ),
            Mistake(
                "uniform_source",
                _stretched(lambda size, d, rng: rng.random((size, d))),
                "Your z are uniform, as from `rng.random`. They should be standard Gaussians.",
            ),
            Mistake(
                "one_draw_repeated",
                _stretched(lambda size, d, rng: np.tile(rng.normal(size=d), (size, 1))),
                "All your rows are equal. Each needs a new z.",
            ),
            Mistake(
                "one_number_per_draw",
                _stretched(lambda size, d, rng: rng.normal(size=(size, 1)) * np.ones(d)),
                "Your draws lie on one line, as if each z were a single number. It has d "
                "independent entries.",
            ),
        ],
    ),
]
