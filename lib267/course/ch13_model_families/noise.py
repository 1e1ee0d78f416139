"""Chapter 13's exercises on noise that depends on the input."""

import numpy as np
import scipy

from lib267 import datasets, features, heteroscedastic, regression
from lib267.arguments import Array
from lib267.course.cases import balanced, far, not_uniform, numbers
from lib267.course.structured import MODERATE
from lib267.exercises import Cases, Code, Mistake, Rng

LOG_2PI = np.log(2 * np.pi)
#: How far above the least NLL a fit may stop.
SLACK = 0.05


def shifted_by_variance(mu: Array, log_var: Array, rng: Rng) -> Array:
    noise = np.exp(log_var)
    return mu + noise


def heteroscedastic_targets(mu: Array, log_var: Array, rng: Rng) -> Array:
    noise = np.exp(log_var / 2) * rng.normal(size=len(mu))
    return mu + noise


def target_cases(rng: Rng) -> Cases:
    for low, high in ((0.5, 3), (-3, 1)):
        yield numbers(rng, 5000, mean=3), rng.uniform(low, high, 5000).round(2), rng
    centred = np.tile(balanced(rng, 10) / 4, 300)
    yield np.zeros(3000), centred, rng
    yield centred, np.zeros(3000), rng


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


def nll_cases(rng: Rng) -> Cases:
    yield np.array([3.0, 1.0]), np.array([1.0, 0.0]), np.array([np.log(4), 0.0])
    # All positive, so that a second logarithm gives a number to recognise, and not NaN.
    yield numbers(rng, 4), numbers(rng, 4), rng.uniform(0.2, 2, 4).round(2)
    # The product of 900 densities underflows to 0.
    for n in (1, 3, 6, 900):
        yield numbers(rng, n), numbers(rng, n), numbers(rng, n, mean=0.5, sd=1)
    yield balanced(rng, 6) / 4, balanced(rng, 6) / 4, balanced(rng, 6) / 8
    yield np.zeros(3), np.zeros(3), np.zeros(3)


def fit_cases(rng: Rng) -> Cases:
    for n, w, v in [(60, [1, 2], [0, 1.2]), (90, [0, -1, 1], [0.5, -1.2])]:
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


def _uphill(X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
    w, v = np.zeros(X.shape[1]), np.zeros(Z.shape[1])
    for _ in range(50):
        r, var = X @ w - y, np.exp(Z @ v)
        w, v = w + X.T @ (r / var), v + Z.T @ (1 - r**2 / var) / 2
    return w, v


def _two_stages(X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
    w = regression.least_squares(X, y)
    return w, regression.least_squares(Z, np.log((X @ w - y) ** 2))


def _log_sd(X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
    w, v = heteroscedastic.heteroscedastic_fit(X, Z, y)
    return w, v / 2


EXERCISES = [
    Code(
        "heteroscedastic_targets",
        heteroscedastic_targets,
        target_cases,
        verify=verify_targets,
        starter=shifted_by_variance,
        equivalent={"mu + noise -> mu - noise": "the noise is symmetric"},
        topics="13.14",
        inapplicable=MODERATE,
        hints=[
            "Nothing in the code is random. Each point needs its own standard Gaussian ε.",
            "Multiply ε by σ, which is the square root of `np.exp(log_var)`.",
        ],
        mistakes=[
            Mistake(
                "shift_for_spread",
                lambda mu, log_var, rng: mu + np.exp(log_var) + rng.normal(size=len(mu)),
                "The size of the noise is still added to the mean, which shifts the targets. It "
                "should multiply a random ε, to spread them.",
                "M13.8",
            ),
            Mistake(
                "variance_as_scale",
                lambda mu, log_var, rng: rng.normal(mu, np.exp(log_var)),
                "You scale ε by the variance σ². It takes the standard deviation σ.",
                "M13.8",
            ),
            Mistake(
                "halves_the_variance",
                lambda mu, log_var, rng: rng.normal(mu, np.exp(log_var) / 2),
                "You scale ε by σ²/2. To take a square root, halve the logarithm, inside the `exp`.",
            ),
            Mistake(
                "one_shared_draw",
                lambda mu, log_var, rng: mu + np.exp(log_var / 2) * rng.normal(),
                "Every point shares one ε. Each needs its own.",
            ),
            Mistake(
                "log_as_scale",
                lambda mu, log_var, rng: mu + log_var * rng.normal(size=len(mu)),
                "You scale ε by ln σ². Undo the logarithm, and take the square root.",
            ),
            Mistake(
                "root_of_log",
                lambda mu, log_var, rng: mu + np.sqrt(log_var) * rng.normal(size=len(mu)),
                "You take the square root of ln σ², which may even be negative. Undo the "
                "logarithm first.",
            ),
            Mistake(
                "unit_noise",
                lambda mu, log_var, rng: rng.normal(mu),
                "Your noise has variance 1 everywhere. Scale each ε by its own σ.",
            ),
            Mistake(
                "uniform",
                lambda mu, log_var, rng: mu + np.exp(log_var / 2) * rng.random(len(mu)),
                "Your ε is uniform between 0 and 1, as from `rng.random`. It should be standard "
                "Gaussian.",
            ),
            Mistake(
                "no_mean",
                lambda mu, log_var, rng: rng.normal(0, np.exp(log_var / 2)),
                "That is the noise alone. Add the means.",
            ),
            Mistake(
                "mean_twice",
                lambda mu, log_var, rng: mu + rng.normal(mu, np.exp(log_var / 2)),
                "You add `mu` twice: the noise itself should have mean 0.",
            ),
            Mistake(
                "scales_the_mean",
                lambda mu, log_var, rng: (mu + np.exp(log_var / 2)) * rng.normal(size=len(mu)),
                "Your ε multiplies the mean as well. It should multiply σ alone.",
            ),
        ],
    ),
    Code(
        "heteroscedastic_nll",
        heteroscedastic.heteroscedastic_nll,
        nll_cases,
        topics="13.14",
        inapplicable=MODERATE,
        hints=[
            "Each point adds three terms. `log_var` is the first of them as it stands.",
            "The second is `(y - mu) ** 2 / np.exp(log_var)`. Sum all three over the points, and halve.",
        ],
        mistakes=[
            Mistake(
                "multiplies_by_variance",
                lambda y, mu, s: np.sum(s + (y - mu) ** 2 * np.exp(s) + LOG_2PI) / 2,
                "You multiply the squared residual by σ², so a noisy point counts for more. It "
                "should count for less.",
                "M13.9",
            ),
            Mistake(
                "drops_log_variance",
                lambda y, mu, s: np.sum((y - mu) ** 2 * np.exp(-s) + LOG_2PI) / 2,
                "The term ln σ² is missing, so claiming a huge variance would cost nothing.",
                "M13.3",
            ),
            Mistake(
                "unsquared",
                lambda y, mu, s: np.sum(s + (y - mu) * np.exp(-s) + LOG_2PI) / 2,
                "Your residuals are not squared, so misses above and below cancel.",
                "M13.2",
            ),
            Mistake(
                "log_likelihood",
                lambda y, mu, s: -heteroscedastic.heteroscedastic_nll(y, mu, s),
                "That is the log-likelihood. The loss is its negative.",
                "M13.1",
            ),
            Mistake(
                "drops_constant",
                lambda y, mu, s: np.sum(s + (y - mu) ** 2 * np.exp(-s)) / 2,
                "The term ln 2π is missing. It moves no minimum, but it is part of the NLL.",
            ),
            Mistake(
                "constant_once",
                lambda y, mu, s: (np.sum(s + (y - mu) ** 2 * np.exp(-s)) + LOG_2PI) / 2,
                "You add ln 2π once, but every point brings its own.",
            ),
            Mistake(
                "log_sd",
                lambda y, mu, s: heteroscedastic.heteroscedastic_nll(y, mu, 2 * s),
                "You read `log_var` as ln σ, but it is ln σ².",
            ),
            Mistake(
                "averages",
                lambda y, mu, s: heteroscedastic.heteroscedastic_nll(y, mu, s) / len(y),
                "That is the mean over the points. We want the sum.",
            ),
            Mistake(
                "divides_by_sd",
                lambda y, mu, s: np.sum(s + (y - mu) ** 2 * np.exp(-s / 2) + LOG_2PI) / 2,
                "You divide the squared residual by σ. It should be σ².",
            ),
            Mistake(
                "divides_by_log",
                lambda y, mu, s: np.sum(s + (y - mu) ** 2 / s + LOG_2PI) / 2,
                "You divide by ln σ². The variance is the exponential of `log_var`.",
            ),
            Mistake(
                "squares_the_variance",
                lambda y, mu, s: np.sum(s + (y - mu) ** 2 * np.exp(-2 * s) + LOG_2PI) / 2,
                "You divide by σ⁴. `np.exp(log_var)` is σ² already, so square only the residual.",
            ),
            Mistake(
                "log_twice",
                lambda y, mu, s: np.sum(np.log(s) + (y - mu) ** 2 * np.exp(-s) + LOG_2PI) / 2,
                "You take the logarithm of `log_var`, which is ln σ² already.",
            ),
            Mistake(
                "reads_as_variance",
                lambda y, mu, s: np.sum(np.log(s) + (y - mu) ** 2 / s + LOG_2PI) / 2,
                "You read `log_var` as σ², but it is ln σ².",
            ),
            Mistake(
                "variance_not_logged",
                lambda y, mu, s: np.sum(np.exp(s) + (y - mu) ** 2 * np.exp(-s) + LOG_2PI) / 2,
                "Your first term is σ². It should be ln σ².",
            ),
            Mistake(
                "halved_twice",
                lambda y, mu, s: np.sum(s + (y - mu) ** 2 * np.exp(-s) / 2 + LOG_2PI) / 2,
                "You halve the squared residuals twice: the ½ in front is the 2 of 2σ².",
            ),
            Mistake(
                "halves_first_term",
                lambda y, mu, s: np.sum(s / 2 + (y - mu) ** 2 * np.exp(-s) + LOG_2PI),
                "Your ½ reaches only the first term. It multiplies all three.",
            ),
            Mistake(
                "constant_not_logged",
                lambda y, mu, s: np.sum(s + (y - mu) ** 2 * np.exp(-s) + 2 * np.pi) / 2,
                "Your last term is 2π. It should be ln 2π.",
            ),
            Mistake(
                "log_two_times_pi",
                lambda y, mu, s: np.sum(s + (y - mu) ** 2 * np.exp(-s) + np.log(2) * np.pi) / 2,
                "Your last term is (ln 2)π. The logarithm is of all of 2π.",
            ),
        ],
    ),
    Code(
        "heteroscedastic_fit",
        heteroscedastic.heteroscedastic_fit,
        fit_cases,
        verify=verify_fit,
        equivalent={
            "heteroscedastic_nll(y, X @ theta[:j], Z @ theta[j:]) -> "
            "heteroscedastic_nll(X @ theta[:j], y, Z @ theta[j:])": "the difference is squared",
            "np.zeros(j + k) -> np.ones(j + k)": "another start reaches the same minimum",
        },
        topics="13.14",
        inapplicable=MODERATE,
        hints=[
            "`minimize` wants one vector. Pack w and v into it, and cut it after `X.shape[1]` entries.",
            "Define `objective(theta)` to return `heteroscedastic_nll(y, X @ theta[:j], Z @ theta[j:])`, "
            "and start from zeros. The result's `.x` is the best θ.",
        ],
        mistakes=[
            Mistake(
                "unweighted_mean",
                _two_stages,
                "Your w is the ordinary least-squares fit, where every point counts alike. Once the "
                "variances differ, the best w changes, so fit the two together.",
                "M13.9",
            ),
            Mistake(
                "constant_noise",
                lambda X, Z, y: (regression.least_squares(X, y), np.zeros(Z.shape[1])),
                "Your variance is the same at every point. All of v has to be fitted.",
            ),
            Mistake(
                "log_sd",
                _log_sd,
                "Your v is half of the best one: `Z @ v` should be ln σ², not ln σ.",
            ),
            Mistake(
                "diverges",
                _uphill,
                "Your weights have blown up. The steps may go uphill (subtract the gradients, with "
                "r = Xw - y) or be too large (divide 0.05 by n). If neither, check each gradient by "
                "finite differences.",
            ),
        ],
    ),
]
