"""Chapter 3's exercises on estimating a variance and a standard error."""

import numpy as np

from lib267 import estimation
from lib267.course.cases import balanced, numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def sample_cases(rng: Rng) -> Cases:
    yield (np.array([1.0, 2.0, 6.0]),)
    for n in (2, 5, 8, 30):
        yield (numbers(rng, n, mean=3),)
    yield (balanced(rng, 6),)
    # Four equal quarters, so that no formula can round their variance to below 0.
    for value in (0.0, 2.5):
        yield (np.full(4, value),)


EXERCISES = [
    Code(
        "sample_variance",
        estimation.sample_variance,
        sample_cases,
        equivalent={"x - x.mean() -> x.mean() - x": "the deviations are squared"},
        topics="3.3",
        forbid="var std nanvar nanstd cov variance stdev pvariance pstdev tvar tstd",
        hints=[
            "Find each value's distance from the sample mean, and square it.",
            "Add up `(x - x.mean()) ** 2`, and divide by one less than `len(x)`.",
        ],
        mistakes=[
            Mistake(
                "divides_by_n",
                lambda x: np.var(x),
                "You divide by n. Distances from the sample's own mean run small, so that "
                "estimate is biased low.",
            ),
            Mistake(
                "standard_deviation",
                lambda x: np.std(x, ddof=1),
                "That is S, the standard deviation. The variance is S², with no root.",
            ),
            Mistake(
                "missing_brackets",
                lambda x: np.var(x) - 1,
                "You subtract 1 from the result. Python reads `a / n - 1` as `(a / n) - 1`.",
            ),
            Mistake(
                "not_centred",
                lambda x: np.sum(x**2) / (len(x) - 1),
                "You square the values themselves, which measures spread around 0, not around "
                "their mean.",
            ),
            Mistake(
                "not_squared",
                lambda x: np.sum(np.abs(x - x.mean())) / (len(x) - 1),
                "You add up plain distances. A variance is built from squared ones.",
            ),
            Mistake(
                "sum_before_square",
                lambda x: np.sum(x - x.mean()) ** 2 / (len(x) - 1),
                "You get 0, because deviations from the mean cancel. Square each one before "
                "you add them up.",
            ),
            Mistake(
                "no_division",
                lambda x: np.var(x) * len(x),
                "That is the sum of the squared deviations. It still needs dividing.",
            ),
            Mistake(
                "averages_twice",
                lambda x: np.var(x) / (len(x) - 1),
                "You take a mean of the squares, which divides by n, and then divide again. Start "
                "from their sum.",
            ),
            Mistake(
                "mean_over_n_minus_one",
                lambda x: np.sum((x - x.sum() / (len(x) - 1)) ** 2) / (len(x) - 1),
                "Your mean divides by n - 1 too. Only the variance does.",
            ),
            Mistake(
                "squares_only_the_mean",
                lambda x: np.sum(x - x.mean() ** 2) / (len(x) - 1),
                "You square only the mean. Put brackets round the whole deviation.",
            ),
            Mistake(
                "shortcut_without_n",
                lambda x: (np.sum(x**2) - x.mean() ** 2) / (len(x) - 1),
                "You subtract the squared mean once, but it belongs to each of the n values.",
            ),
            Mistake(
                "last_value_left_out",
                lambda x: np.sum((x[:-1] - x.mean()) ** 2) / (len(x) - 1),
                "Your sum stops before the last value. The divisor is n - 1, but all n values "
                "count.",
            ),
            Mistake(
                "last_value_only",
                lambda x: (x[-1] - x.mean()) ** 2 / (len(x) - 1),
                "Your sum holds only the last value's term. Have you written `=` for `+=`?",
            ),
        ],
    ),
    Code(
        "mean_standard_error",
        estimation.mean_standard_error,
        sample_cases,
        topics="3.2 3.3",
        forbid="sem",
        hints=[
            "The variance of the mean is σ²/n. Put your estimate in place of σ².",
            "Divide `sample_variance(x)` by `len(x)`, then take the root.",
        ],
        mistakes=[
            Mistake(
                "spread_of_data",
                lambda x: np.std(x, ddof=1),
                "That is the spread of single values. Their mean varies less than they do.",
                "M3.1",
            ),
            Mistake(
                "variance_of_mean",
                lambda x: np.var(x, ddof=1) / len(x),
                "That is the variance of the mean. A standard error is in the units of the data.",
            ),
            Mistake(
                "sd_over_n",
                lambda x: np.std(x, ddof=1) / len(x),
                "It is the variance that falls like 1/n. The standard deviation falls more slowly.",
            ),
            Mistake(
                "variance_over_root_n",
                lambda x: np.var(x, ddof=1) / np.sqrt(len(x)),
                "You use S² where the formula has S.",
            ),
            Mistake(
                "biased_variance",
                lambda x: np.std(x) / np.sqrt(len(x)),
                "Your S divides by n, as `np.std` and `np.var` do unless you pass `ddof=1`.",
            ),
            Mistake(
                "corrects_twice",
                lambda x: np.std(x, ddof=1) / np.sqrt(len(x) - 1),
                "You divide by √(n - 1). The n - 1 belongs inside S², and the mean is still of n "
                "values.",
            ),
            Mistake(
                "times_root_n",
                lambda x: np.std(x, ddof=1) * np.sqrt(len(x)),
                "You multiply by √n, which gives the spread of the total. A mean gets steadier as "
                "n grows.",
            ),
            Mistake(
                "halves_for_root",
                lambda x: np.var(x, ddof=1) / len(x) / 2,
                "You halve the variance of the mean, and take no root. Python reads `a ** 1 / 2` "
                "as `(a ** 1) / 2`.",
            ),
            Mistake(
                "root_taken_twice",
                lambda x: np.sqrt(np.std(x, ddof=1) / len(x)),
                "You have S under the root, where S² belongs.",
            ),
        ],
    ),
]
