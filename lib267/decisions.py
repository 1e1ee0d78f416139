"""From probabilities and costs to predictions.

`cost[a, y]` is the price of answering a when the truth is y. `probs[i, y]` is p(y | input i).
"""

import numpy as np

from lib267._precise import moments, offsets
from lib267.arguments import COUNT, NONNEGATIVE, POSITIVE_COUNT, PROBABILITY, Array, checked


@checked(y_hat="...", y="...", over=NONNEGATIVE, under=NONNEGATIVE)
def lopsided_cost(y_hat: Array | float, y: Array | float, over: float, under: float) -> Array:
    """`over` for each unit by which y_hat is too high, and `under` for each unit too low."""
    return np.maximum(over * (y_hat - y), under * (y - y_hat))


@checked(y_hat=COUNT["n"], y=COUNT["n"], cost=NONNEGATIVE["a k"])
def mean_matrix_cost(y_hat: Array, y: Array, cost: Array) -> float:
    """The mean of cost[ŷ_i, y_i]."""
    _check_below("y_hat", y_hat, cost.shape[0])
    _check_below("y", y, cost.shape[1])
    return cost[y_hat, y].mean()


@checked(probs=PROBABILITY["n k"], cost=NONNEGATIVE["a k"])
def expected_costs(probs: Array, cost: Array) -> Array:
    """Entry [i, a] is Σ_y cost[a, y] p(y | input i)."""
    _check_total("each row of probs", probs)
    return probs @ cost.T


def cheapest_decisions(probs: Array, cost: Array) -> Array:
    """For each input, the answer of least expected cost. Ties go to the first."""
    return expected_costs(probs, cost).argmin(axis=1)


@checked(rule=COUNT["n"], p_x=PROBABILITY["n"], probs=PROBABILITY["n k"], cost=NONNEGATIVE["a k"])
def rule_expected_cost(rule: Array, p_x: Array, probs: Array, cost: Array) -> float:
    """E[C] = Σ_x p(x) Σ_y cost[rule[x], y] p(y | x)."""
    _check_below("rule", rule, len(cost))
    _check_total("p_x", p_x)
    return p_x @ expected_costs(probs, cost)[np.arange(len(rule)), rule]


@checked(f="n", p_x=PROBABILITY["n"], probs=PROBABILITY["n k"], values="k")
def split_squared_error(f: Array, p_x: Array, probs: Array, values: Array) -> tuple[float, float]:
    """(E[(f(X) - E[Y | X])²], E[Var[Y | X]]): the reducible and the irreducible error."""
    _check_total("p_x", p_x)
    _check_total("each row of probs", probs)
    offset = offsets(values)
    means, variances = moments(values - offset, probs)
    return p_x @ (f - offset - means) ** 2, p_x @ variances


@checked(x=COUNT["n"], y=COUNT["n"], groups=POSITIVE_COUNT, outcomes=POSITIVE_COUNT)
def target_frequencies(x: Array, y: Array, groups: int, outcomes: int) -> Array:
    """Entry [g, k] is the share of the points with x = g that have y = k."""
    _check_below("x", x, groups)
    _check_below("y", y, outcomes)
    counts = np.bincount(x * outcomes + y, minlength=groups * outcomes).reshape(groups, outcomes)
    sizes = counts.sum(axis=1, keepdims=True)
    if not sizes.all():
        raise ValueError(f"x never equals {sizes.argmin()}, so that group has no frequencies")
    return counts / sizes


def _check_below(name: str, labels: Array, count: int) -> None:
    if labels.max() >= count:
        raise ValueError(f"{name} must lie between 0 and {count - 1}, but it holds {labels.max()}")


def _check_total(name: str, probs: Array) -> None:
    if np.abs(probs.sum(axis=-1) - 1).max() > 1e-6:
        raise ValueError(f"{name} must sum to 1")
