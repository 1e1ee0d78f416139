"""Chapter 6's exercises on mini-batches and their noise."""

import itertools
from collections.abc import Callable

import numpy as np

from lib267 import stochastic
from lib267.arguments import Array
from lib267.course.cases import FALSE_ALARM, TOY_X, TOY_Y, balanced, numbers, variants
from lib267.exercises import Cases, Code, Mistake, Rng

PointGradient = Callable[[Array, int], Array]


def minibatch_gradient(point_grad: PointGradient, w: Array, rows: Array) -> Array:
    return np.mean([point_grad(w, i) for i in rows], axis=0)


def _squared_misses(X: Array, y: Array) -> PointGradient:
    def point_grad(w: Array, i: int) -> Array:
        return (X[i] @ w - y[i]) * X[i]

    point_grad.__doc__ = (
        f"the gradient of (x_iᵀw - y_i)² / 2, for x = {X.tolist()}, y = {y.tolist()}"
    )
    return point_grad


def batch_gradient_cases(rng: Rng) -> Cases:
    yield _squared_misses(TOY_X[:, np.newaxis], TOY_Y), np.zeros(1), np.array([1, 2])
    for d, rows in ((2, [4, 0, 3]), (3, [2]), (2, [1, 4, 1, 3]), (4, [3, 0, 4, 1, 2])):
        yield _squared_misses(numbers(rng, 5, d), numbers(rng, 5)), numbers(rng, d), np.array(rows)
    yield _squared_misses(numbers(rng, 5, 6), numbers(rng, 5)), balanced(rng, 6), np.zeros(2, int)


def _faulty_mean(point_grad: PointGradient, w: Array, rows: Array, fault: str) -> Array:
    each, b = np.array([point_grad(w, i) for i in rows]), len(rows)
    return {
        "repeats_dropped": minibatch_gradient(point_grad, w, np.unique(rows)),
        "last_gradient": each[-1],
        "first_gradient": each[0],
        "first_share": each[0] / b,
        "divides_in_loop": (1 / b) ** np.arange(b, 0, -1) @ each,
        "total_starts_at_w": (w + each.sum(axis=0)) / b,
        "divides_by_one_less": each.sum(axis=0) / (b - 1),
        "not_combined": each,
        "takes_the_step": w - each.mean(axis=0),
    }[fault]


def misleading_majority(w: float, n: int) -> Array:
    y = np.full(n, w + 1)
    y[0] = w - n
    return y


def majority_cases(rng: Rng) -> Cases:
    yield 0.0, 3
    for sign, n in ((1, 4), (-1, 9), (1, 200), (-1, 1500)):
        yield sign * round(rng.uniform(20, 90), 1), n


def verify_majority(y: Array, w: float, n: int) -> str | None:
    g = w - y
    against = int(np.sum(g < 0))
    if np.sum(g > 0) == n - 1 and against == 1:
        return "signs_reversed"
    if against != n - 1:
        if against == n and np.sum(y > 0) != n - 1:
            return "no_odd_point"
        if np.sum(y > 0) == n - 1:
            return "ignores_w"
        return f"{against} of your {n} points have a negative gradient w - y, but {n - 1} should."
    if abs(g.sum()) < 1e-9:
        return "exact_balance"
    return None if g.mean() > 0 else "outlier_too_mild"


def simulate_batch_means(values: Array, b: int, replace: bool, repeats: int, rng: Rng) -> Array:
    means = [rng.choice(values, b, replace=replace).mean() for _ in range(repeats)]
    return np.array(means)


def batch_mean_cases(rng: Rng) -> Cases:
    for n, b, replace in ((4, 2, False), (5, 3, True), (5, 3, False)):
        # Each value is far above the last, so that a mean reveals which values went into it.
        yield (4.0 ** np.arange(n) + rng.uniform(0.1, 0.4, n)).round(2), b, replace, 500, rng
    yield np.array([-19.0, -19.0, 0.0, 3.0, 35.0]), 2, False, 500, rng


def _every_mean(values: Array, b: int, replace: bool) -> Array:
    batches = itertools.product(values, repeat=b) if replace else itertools.combinations(values, b)
    return np.sort(np.mean(list(batches), axis=1))


def _all_among(means: Array, possible: Array) -> bool:
    return bool(np.abs(means[:, np.newaxis] - possible).min(axis=1).max() < 1e-6)


def verify_batch_means(
    means: Array, values: Array, b: int, replace: bool, repeats: int, _: Rng
) -> str | None:
    distinct, any_batch = _every_mean(values, b, False), _every_mean(values, b, True)
    if not _all_among(means, any_batch):
        divisors = {"sums": 1, "divides_by_n": len(values), "divides_by_repeats": repeats}
        for name, divisor in divisors.items():
            if _all_among(means * divisor / b, any_batch):
                return name
        if _all_among(means, np.unique(_every_mean(values, len(values), True))):
            return "batches_of_n"
        if _all_among(means, _every_mean(np.arange(len(values)), b, True)):
            return "averages_indices"
        return "Some of your results are not the mean of any `b` of the values."
    if np.ptp(means) < 1e-9:
        return "one_batch"
    if _all_among(means, values):
        return "one_value_each"
    if _all_among(means, _every_mean(values[:-1], b, True)):
        return "last_value_never_drawn"
    if _all_among(means, distinct) == replace:
        return "never_replaces" if replace else "always_replaces"
    # The Dvoretzky-Kiefer-Wolfowitz bound holds for discrete distributions too.
    possible = any_batch if replace else distinct
    cdfs = [np.mean(x[:, np.newaxis] <= possible + 1e-6, axis=0) for x in (means, possible)]
    if np.abs(cdfs[0] - cdfs[1]).max() > np.sqrt(np.log(2 / FALSE_ALARM) / (2 * repeats)):
        return "Some batches come up too often. Every value should be equally likely at each draw."
    return None


def variance_cases(rng: Rng) -> Cases:
    for replace in (True, False):
        yield 12.0, 10, 4, replace
        for n, b in ((7, 1), (6, 6), (2, 1), (200, 32)):
            yield round(rng.uniform(2, 9), 1), n, b, replace
    yield 0.0, 10, 4, False


def _faulty_variance(V: float, n: int, b: int, replace: bool, fault: str) -> float:
    correction = np.float64(n - b) / (n - 1)
    without = {
        "denominator_unbracketed": V / b * (n - b) / n - 1,
        "numerator_unbracketed": V / b * (n - b / (n - 1)),
        "no_brackets": V / b * n - b / n - 1,
        "correction_upside_down": V / b / correction,
        "complement_missing": V / b * (1 - correction),
        "b_missing": V * correction,
    }.get(fault, V / b * correction)
    variance = V / b if replace else without
    return {
        "divides_by_n": variance * b / n,
        "divides_by_b_squared": variance / b,
        "variance_of_sum": variance * b**2,
        "squares_the_variance": variance * V,
        "standard_deviation": np.sqrt(variance),
    }.get(fault, variance)


EXERCISES = [
    Code(
        "minibatch_gradient",
        minibatch_gradient,
        batch_gradient_cases,
        topics="6.1",
        hints=[
            "Call `point_grad(w, i)` for each `i` in `rows`, and average the vectors.",
            "A list of b gradients is like a table of shape (b, d). `np.mean(..., axis=0)` keeps the d.",
        ],
        mistakes=[
            Mistake(
                "summed_batch",
                lambda f, w, rows: minibatch_gradient(f, w, rows) * len(rows),
                "You add the gradients up, so a larger batch would mean a longer step. We want their mean.",
            ),
            Mistake(
                "one_number",
                lambda f, w, rows: minibatch_gradient(f, w, rows).mean(),
                "You average over the weights as well as the points. A gradient keeps one entry "
                "for each weight.",
            ),
            Mistake(
                "wrong_axis",
                lambda f, w, rows: np.mean([f(w, i) for i in rows], axis=1),
                "You have one entry for each point. Average over the points, and keep the weights apart.",
            ),
            Mistake(
                "first_points",
                lambda f, w, rows: minibatch_gradient(f, w, np.arange(len(rows))),
                "You use the points 0, 1, 2, ..., not the ones that `rows` names.",
                "M6.2",
            ),
            Mistake(
                "last_point_only",
                lambda f, w, rows: f(w, rows[-1]) / len(rows),
                "Only the last point counts. Does your loop overwrite the total where it should add to it?",
            ),
            Mistake(
                "divides_by_weights",
                lambda f, w, rows: minibatch_gradient(f, w, rows) * len(rows) / len(w),
                "You divide by the number of weights, but the mean is over the points of the batch.",
            ),
            *variants(
                _faulty_mean,
                repeats_dropped="You count a repeated index only once. It counts each time that it appears.",
                last_gradient="You return the last point's gradient. Does your loop overwrite the "
                "result where it should add to it?",
                first_gradient="You return the first point's gradient. Is `return` inside the loop?",
                first_share="Only the first point counts. Is `return` inside the loop?",
                divides_in_loop="You divide the total inside the loop, so the early points are "
                "divided again and again.",
                total_starts_at_w="Your total starts from the weights. It should start from zeros.",
                divides_by_one_less="You divide by b - 1. That is for a sample variance; a mean "
                "divides by b.",
                not_combined="You return every point's gradient. Go on to average them.",
                takes_the_step="You return w - g. We want the gradient g alone.",
            ),
            Mistake(
                "all_rows_at_once",
                lambda f, w, rows: np.mean(f(w, rows), axis=0),
                "`point_grad` takes one index, not an array of them. Call it once for each.",
            ),
        ],
    ),
    Code(
        "misleading_majority",
        misleading_majority,
        majority_cases,
        verify=verify_majority,
        equivalent={f"y[0] -> y[{i}]": "any point may be the odd one" for i in (1, -1)},
        topics="6.1",
        hints=[
            "A target above w gives a negative gradient. So put n - 1 targets a little above w.",
            "If each of those is 1 above w, their gradients add up to -(n - 1). How far below w "
            "must the last be?",
        ],
        mistakes=[
            Mistake(
                "signs_reversed",
                lambda w, n: 2 * w - misleading_majority(w, n),
                "Your majority has positive gradients. The gradient is w - y, so it is negative "
                "when y is above w, whether w is positive or negative.",
            ),
            Mistake(
                "outlier_too_mild",
                lambda w, n: np.append(np.full(n - 1, w + 1), w - 100),
                "Your odd point does not always outweigh the rest. The larger n is, the further "
                "below w it must lie.",
            ),
            Mistake(
                "exact_balance",
                lambda w, n: np.append(np.full(n - 1, w + 1), w - (n - 1)),
                "Your gradients cancel exactly, so their mean is zero. It should be positive.",
            ),
            Mistake(
                "ignores_w",
                lambda w, n: misleading_majority(0.0, n),
                "Your targets are placed around 0, but each gradient depends on how far its "
                "target is from w.",
            ),
            Mistake(
                "no_odd_point",
                lambda w, n: np.append(np.full(n - 1, w + 1), w + n),
                "For some w, all your targets are above w, so every gradient w - y is "
                "negative. The odd one must be far below w, even when w is zero or negative.",
            ),
        ],
    ),
    Code(
        "simulate_batch_means",
        simulate_batch_means,
        batch_mean_cases,
        verify=verify_batch_means,
        inapplicable={"all zeros in values": "the means could not show how they were drawn"},
        topics="6.1 6.2",
        hints=[
            "Draw a new batch inside the loop, and record its mean.",
            "One batch is `rng.choice(values, b, replace=replace)`.",
        ],
        mistakes=[
            Mistake(
                "always_replaces",
                lambda values, b, replace, repeats, rng: rng.choice(values, (repeats, b)).mean(
                    axis=1
                ),
                "A value can appear twice in one of your batches even when `replace` is False.",
            ),
            Mistake(
                "never_replaces",
                lambda values, b, replace, *rest: simulate_batch_means(values, b, False, *rest),
                "No value ever appears twice in one of your batches, even when `replace` is True.",
            ),
            Mistake(
                "one_batch",
                lambda values, b, replace, repeats, rng: np.full(
                    repeats, rng.choice(values, b, replace).mean()
                ),
                "All your means are equal. Each repeat needs a new batch, from the generator passed in.",
                "M6.2",
            ),
            Mistake(
                "sums",
                lambda values, b, *rest: b * simulate_batch_means(values, b, *rest),
                "You record each batch's sum, not its mean.",
            ),
            Mistake(
                "averages_indices",
                lambda values, *rest: simulate_batch_means(np.arange(len(values)), *rest),
                "You average the positions that you drew, not the values at those positions.",
            ),
            Mistake(
                "one_big_draw",
                lambda values, b, replace, repeats, rng: rng.choice(
                    values, (repeats, b), replace
                ).mean(axis=1),
                "You draw all the batches at once, so without replacement the values run out. "
                "Each batch starts again from all of them.",
            ),
            Mistake(
                "one_value_each",
                lambda values, b, replace, repeats, rng: rng.choice(values, repeats),
                "Each of your results is a single value. Draw b values for each batch, and average them.",
            ),
            Mistake(
                "batches_of_n",
                lambda values, b, replace, repeats, rng: simulate_batch_means(
                    values, len(values), replace, repeats, rng
                ),
                "Each of your batches holds n values. It should hold b.",
            ),
            Mistake(
                "divides_by_n",
                lambda values, b, replace, repeats, rng: (
                    simulate_batch_means(values, b, replace, repeats, rng) * b / len(values)
                ),
                "You divide each batch's sum by n. It holds only b values.",
            ),
            Mistake(
                "divides_by_repeats",
                lambda values, b, replace, repeats, rng: (
                    simulate_batch_means(values, b, replace, repeats, rng) * b / repeats
                ),
                "You divide each batch's sum by `repeats`. It holds only b values.",
            ),
            Mistake(
                "last_value_never_drawn",
                lambda values, b, replace, repeats, rng: simulate_batch_means(
                    values[:-1], b, replace, repeats, rng
                ),
                "You never draw the last value. The upper end of a range of indices is left out already.",
            ),
            Mistake(
                "wrong_axis",
                lambda values, b, replace, repeats, rng: np.mean(
                    [rng.choice(values, b, replace) for _ in range(repeats)], axis=0
                ),
                "You average across the batches, which leaves b numbers. Average within each batch.",
            ),
            Mistake(
                "one_number",
                lambda values, b, replace, repeats, rng: simulate_batch_means(
                    values, b, replace, repeats, rng
                ).mean(),
                "You average all the batches together. Return one mean for each.",
            ),
        ],
    ),
    Code(
        "batch_variance",
        stochastic.batch_variance,
        variance_cases,
        topics="6.2",
        hints=[
            "There are two formulas, and `replace` picks between them.",
            "Check your code at the extremes: b = 1 gives V either way, and b = n without "
            "replacement gives 0.",
        ],
        mistakes=[
            Mistake(
                "no_correction",
                lambda V, n, b, replace: V / b,
                "You treat the draws as independent even without replacement. Then a batch of all "
                "n points would still be noisy.",
                "M6.1",
            ),
            Mistake(
                "cases_swapped",
                lambda V, n, b, replace: stochastic.batch_variance(V, n, b, not replace),
                "Your two cases are swapped. With replacement the draws are independent, so n "
                "does not matter.",
            ),
            Mistake(
                "always_corrects",
                lambda V, n, b, replace: stochastic.batch_variance(V, n, b, False),
                "You apply the correction even with replacement, where the draws are independent.",
            ),
            Mistake(
                "n_for_n_minus_one",
                lambda V, n, b, replace: V / b * (1 if replace else (n - b) / n),
                "Try b = 1: a single draw has variance V, with or without replacement. Look at "
                "your denominator.",
            ),
            Mistake(
                "root_of_b",
                lambda V, n, b, replace: stochastic.batch_variance(V, n, b, replace) * np.sqrt(b),
                "It is the standard deviation that shrinks like 1/√b. V is a variance.",
            ),
            *variants(
                _faulty_variance,
                denominator_unbracketed="Python reads `a / n - 1` as `(a / n) - 1`. The "
                "denominator needs brackets.",
                numerator_unbracketed="You divide only b by n - 1. The numerator n - b needs brackets.",
                no_brackets="`n - b` and `n - 1` both need brackets, or Python divides before it subtracts.",
                correction_upside_down="Your correction is upside down. Drawing without "
                "replacement lowers the variance.",
                complement_missing="(b - 1) / (n - 1) is the share of the variance that is "
                "removed. We want what is left.",
                b_missing="Without replacement you never divide by b. The correction multiplies V / b.",
                divides_by_n="You divide V by n. The mean is of the b values in the batch.",
                divides_by_b_squared="You divide by b², but the variance of the sum has a factor b "
                "that cancels one of them.",
                variance_of_sum="That is the variance of the batch's sum. Its mean has 1 / b² of that.",
                squares_the_variance="You square V, which is a variance already.",
                standard_deviation="That is the standard deviation. We want the variance.",
            ),
        ],
    ),
]
