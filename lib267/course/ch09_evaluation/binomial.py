"""Chapter 9's exercises on the binomial test and its power."""

import math
from collections.abc import Callable

import numpy as np
import scipy

from lib267 import evaluation
from lib267.arguments import Array
from lib267.course.cases import balanced, positive
from lib267.exercises import Cases, Code, Mistake, Rng


def win_cases(rng: Rng) -> Cases:
    yield np.array([3.0, 2.0, 5.0, 1.0]), np.array([1.0, 2.0, 4.0, 6.0])
    yield np.array([1, 1, 0, 1, 0, 1]), np.array([0, 1, 1, 0, 0, 0])
    yield np.array([0.5, 0.2]), np.array([0.5, 0.2])
    for m in (9, 30):
        yield rng.integers(0, 5, m) / 4, rng.integers(0, 4, m) / 4
    yield balanced(rng, 7), np.zeros(7)
    yield np.zeros(6), balanced(rng, 6)
    yield (
        np.array([1.0, 1.0, 1e-9, 3.0]),
        np.array([0.999999, 1.000001, 0.0, 3.0]),
    )  # near, not tied


def binomial_cases(rng: Rng) -> Cases:
    yield from [(3, 4), (9, 10), (5, 5), (0, 6), (2, 7), (1, 1)]
    for m in (25, 100):
        yield m // 2 + int(rng.integers(1, 10)), m
    yield 0, 0  # every point was a tie


def _chances(m: int, rate: float = 0.5) -> Array:
    """The binomial probabilities of 0, 1, ..., m wins."""
    return np.array([math.comb(m, i) * rate**i * (1 - rate) ** (m - i) for i in range(m + 1)])


def _sequences(wins: int, m: int) -> int:
    """How many sequences of m tosses have at least this many wins."""
    return sum(math.comb(m, i) for i in range(wins, m + 1))


def least_significant_wins(m: int, alpha: float) -> int:
    """The fewest wins that reject the null hypothesis, or m + 1 if none do."""
    wins = np.arange(1, m + 1)
    return 1 + int(np.sum(scipy.special.betainc(wins, m - wins + 1, 0.5) > alpha))


def binomial_power(m: int, rate: float, alpha: float) -> float:
    return scipy.special.bdtrc(least_significant_wins(m, alpha) - 1, m, rate)


def power_cases(rng: Rng) -> Cases:
    yield from [(5, 0.8, 0.05), (10, 0.5, 0.05), (4, 0.9, 0.05), (6, 0.3, 0.99)]
    for m, alpha in [(17, 0.1), (40, 0.01)]:
        yield m, round(rng.uniform(0.6, 0.8), 2), alpha
    # p equals alpha, at a value that every way of computing p gets exactly.
    yield 1, 0.7, 0.5
    yield 8, 0.0, 0.05


def _power_with_shifted_null(m: int, rate: float, alpha: float) -> float:
    chances = _chances(m, rate)
    return chances[np.cumsum(chances[::-1])[::-1] <= alpha].sum()


def _summing(term: Callable[[int, int, float], float]) -> Callable[[int, float, float], float]:
    """The sum of `term(m, s, rate)` over the counts s that reject."""
    return lambda m, rate, alpha: sum(
        term(m, s, rate) for s in range(least_significant_wins(m, alpha), m + 1)
    )


NO_SUCH_COUNT = "comb(m, m + 1) is 0"

EXERCISES = [
    Code(
        "count_wins",
        evaluation.count_wins,
        win_cases,
        topics="9.8",
        hints=[
            "Each point is a win, a loss or a tie. Only the first two count towards m.",
            "`new < baseline` is True at each win, and `np.sum` counts the Trues.",
        ],
        mistakes=[
            Mistake(
                "ties_as_losses",
                lambda baseline, new: (np.sum(new < baseline), len(new)),
                "Your m includes the ties, which makes each of them a loss for the new model. "
                "Count only the points where the errors differ: `len` of a mask counts its "
                "Falses too.",
            ),
            Mistake(
                "ties_as_wins",
                lambda baseline, new: (np.sum(new <= baseline), np.sum(new != baseline)),
                "You count a tie as a win. A tie is evidence for neither model.",
            ),
            Mistake(
                "keeps_ties",
                lambda baseline, new: (np.sum(new <= baseline), len(new)),
                "You keep the ties, and give them to the new model. They belong in neither count.",
            ),
            Mistake(
                "higher_wins",
                lambda baseline, new: evaluation.count_wins(new, baseline),
                "You count the baseline's wins. These are errors, so the lower one wins.",
            ),
            Mistake(
                "wins_and_losses",
                lambda baseline, new: (np.sum(new < baseline), np.sum(new > baseline)),
                "Your second number counts the losses. It should count wins and losses together.",
            ),
            Mistake(
                "counts_ties",
                lambda baseline, new: (np.sum(new < baseline), np.sum(new == baseline)),
                "Your second number counts the ties. It should count the points that are not ties.",
            ),
            Mistake(
                "length_of_mask",
                lambda baseline, new: (len(new), len(new)),
                "Both numbers are the number of points. `len` of a mask counts every entry, True "
                "or False; `np.sum` counts the Trues.",
            ),
            Mistake(
                "length_of_where",
                lambda baseline, new: (1, 1),
                "Both numbers are always 1. `np.where(mask)` returns a tuple that holds one "
                "array, so its `len` is 1. Count with `np.sum(mask)`.",
            ),
            Mistake(
                "returns_masks",
                lambda baseline, new: (new < baseline, new != baseline),
                "Those say which points are wins, and which are untied. Return how many there are.",
            ),
            Mistake(
                "sums_the_gains",
                lambda baseline, new: (
                    np.sum((baseline - new)[new < baseline]),
                    np.sum(new != baseline),
                ),
                "You add up the sizes of the wins. Each win counts as 1.",
            ),
            Mistake(
                "higher_wins_keeps_ties",
                lambda baseline, new: (np.sum(new > baseline), len(new)),
                "You count the baseline's wins, but the lower error wins. And your m includes the "
                "ties.",
            ),
        ],
    ),
    Code(
        "binomial_p",
        evaluation.binomial_p,
        binomial_cases,
        topics="9.7 9.8",
        forbid="binomtest",
        equivalent={"m + 1 -> m + 2": NO_SUCH_COUNT},
        hints=[
            "Add up the chances of `wins`, `wins + 1`, and so on up to m heads in m fair tosses.",
            "Of the `2**m` equally likely sequences, `comb(m, i)` have exactly i heads. Sum over "
            "`range(wins, m + 1)`.",
        ],
        mistakes=[
            Mistake(
                "observed_rate_as_null",
                lambda wins, m: _chances(m, wins / m)[wins:].sum(),
                "You take the win rate from the data. The null hypothesis is that neither model "
                "is better, which fixes the rate before any data are seen.",
                "M9.9",
            ),
            Mistake(
                "exactly_that_many",
                lambda wins, m: _chances(m)[wins],
                "That is the chance of exactly this many wins. More extreme results count too.",
            ),
            Mistake(
                "strictly_more",
                lambda wins, m: _chances(m)[wins + 1 :].sum(),
                'You leave out the observed count. "At least" includes it, while `sf(k)` and '
                "`1 - cdf(k)` mean more than k.",
            ),
            Mistake(
                "stops_before_m",
                lambda wins, m: _chances(m)[wins:m].sum(),
                "The most extreme result, m wins, is missing: `range(wins, m)` stops before m.",
            ),
            Mistake(
                "lower_tail",
                lambda wins, m: _chances(m)[: wins + 1].sum(),
                "That is the chance of at most this many wins. More wins should make p smaller.",
            ),
            Mistake(
                "direction_from_data",
                lambda wins, m: _chances(m)[max(wins, m - wins) :].sum(),
                "You test for whichever model won, which doubles the false alarms. Few wins "
                "should give a large p.",
                "M9.10",
            ),
            Mistake(
                "two_sided",
                lambda wins, m: min(1, 2 * _chances(m)[max(wins, m - wins) :].sum()),
                "That is the two-sided p-value. Here only many wins count as extreme.",
            ),
            Mistake(
                "one_order",
                lambda wins, m: (m - wins + 1) / 2**m,
                "You count each number of wins once, but it can come about in many orders.",
            ),
            Mistake(
                "same_term_each_time",
                lambda wins, m: (m - wins + 1) * _chances(m)[wins],
                "Every term of your sum is the chance of exactly `wins` wins. Use the loop's own "
                "count in `comb`.",
            ),
            Mistake(
                "one_sequence",
                lambda wins, m: 0.5**m,
                "You count just one sequence. Is `comb(m, i)` the right way round, and does your "
                "loop add to its total?",
            ),
            Mistake(
                "not_divided",
                _sequences,
                "That is the number of sequences. Divide by the number of all sequences.",
            ),
            Mistake(
                "twice_m",
                lambda wins, m: _sequences(wins, m) / (2 * m),
                "You divide by 2m. Each toss doubles the number of sequences, so there are 2 to "
                "the power m.",
            ),
            Mistake(
                "m_squared",
                lambda wins, m: _sequences(wins, m) / m**2,
                "You divide by m². Each toss doubles the number of sequences, so there are 2 to "
                "the power m.",
            ),
            Mistake(
                "caret_for_power",
                lambda wins, m: _sequences(wins, m) / (2 ^ m),
                "In Python `2 ^ m` is not a power. Write `**`.",
            ),
            Mistake(
                "wins_as_exponent",
                lambda wins, m: _sequences(wins, m) / 2**wins,
                "You divide by 2 to the power `wins`. The losses are tosses too.",
            ),
            Mistake(
                "losses_are_free",
                lambda wins, m: sum(math.comb(m, i) / 2**i for i in range(wins, m + 1)),
                "Your terms have a factor ½ for each win, but each loss has chance ½ too.",
            ),
        ],
    ),
    Code(
        "binomial_power",
        binomial_power,
        power_cases,
        topics="9.10 9.11",
        equivalent={
            "range(m + 1) -> range(1, m + 1)": "0 wins have p = 1, and never reject",
            "range(m + 1) -> range(m + 1 + 1)": NO_SUCH_COUNT,
            "m + 1 -> m + 2": NO_SUCH_COUNT,
        },
        inapplicable=positive("m alpha"),
        hints=[
            "Two coins are involved. The fair one decides which counts reject; the one with "
            "chance `rate` decides how often they happen.",
            "Loop over s from 0 to m, and keep each s with `binomial_p(s, m) <= alpha`.",
            "For those s, add up `comb(m, s) * rate**s * (1 - rate) ** (m - s)`.",
        ],
        mistakes=[
            Mistake(
                "type_two_error",
                lambda *args: 1 - binomial_power(*args),
                "That is the chance of not rejecting. Power is the chance that the test rejects.",
                "M9.11",
            ),
            Mistake(
                "always_fair",
                lambda m, rate, alpha: binomial_power(m, 0.5, alpha),
                "You weigh the rejecting counts by a fair coin, which gives the type I error. "
                "They really occur according to `rate`.",
            ),
            Mistake(
                "true_rate_as_null",
                _power_with_shifted_null,
                "You use `rate` to decide which counts reject. The test does not know it: its "
                "p-values always assume ½.",
                "M9.9",
            ),
            Mistake(
                "strictly_below_alpha",
                lambda m, rate, alpha: binomial_power(m, rate, alpha - 1e-12),
                "A p-value that equals `alpha` rejects too.",
            ),
            Mistake(
                "skips_threshold",
                lambda m, r, alpha: _chances(m, r)[least_significant_wins(m, alpha) + 1 :].sum(),
                "You leave out the smallest count that rejects. Mind that `sf(k)` means more than k.",
            ),
            Mistake(
                "stops_before_m",
                lambda m, r, alpha: _chances(m, r)[least_significant_wins(m, alpha) : m].sum(),
                "You leave out m wins, the most convincing result: `range(m)` stops before m.",
            ),
            Mistake(
                "threshold_only",
                lambda m, r, alpha: _chances(m, r)[least_significant_wins(m, alpha) :][:1].sum(),
                "You count only the smallest number of wins that rejects. Larger ones reject too.",
            ),
            Mistake(
                "one_order",
                _summing(lambda m, s, rate: rate**s * (1 - rate) ** (m - s)),
                "Each term is the chance of one sequence, but s wins can come in many orders. The "
                "binomial coefficient is missing.",
            ),
            Mistake(
                "exponents_swapped",
                lambda m, rate, alpha: binomial_power(m, 1 - rate, alpha),
                "You give the wins the chance 1 - `rate`, or reject at few wins. Many wins "
                "reject, and each has chance `rate`.",
            ),
            Mistake(
                "losses_are_free",
                _summing(lambda m, s, rate: math.comb(m, s) * rate**s),
                "Your terms have a factor for the wins, but none for the m - s losses.",
            ),
            Mistake(
                "m_losses",
                _summing(lambda m, s, rate: math.comb(m, s) * rate**s * (1 - rate) ** m),
                "You raise 1 - `rate` to the power m. With s wins there are only m - s losses.",
            ),
            Mistake(
                "exponent_brackets",
                _summing(lambda m, s, rate: math.comb(m, s) * rate**s * (1 - rate) ** m - s),
                "Python reads `a ** m - s` as `(a ** m) - s`. The exponent needs brackets.",
            ),
            Mistake(
                "adds_p_values",
                _summing(lambda m, s, rate: _chances(m)[s:].sum()),
                "You add up the p-values. They only decide which counts reject; add the chances "
                "of those counts.",
            ),
            Mistake(
                "last_count_only",
                _summing(lambda m, s, rate: rate**m * (s == m)),
                "Only the term for m wins counts. Does your loop overwrite the total, and not add "
                "to it?",
            ),
            Mistake(
                "exact_count_as_p",
                lambda m, rate, alpha: _chances(m, rate)[_chances(m) <= alpha].sum(),
                "You compare `alpha` with the chance of exactly s wins. The p-value is the chance "
                "of at least s.",
            ),
            Mistake(
                "p_strictly_more",
                lambda m, r, alpha: _chances(m, r)[least_significant_wins(m, alpha) - 1 :].sum(),
                "You include one count that does not reject. The p-value of s includes s itself, "
                "while `sf(s)` means more than s.",
            ),
            Mistake(
                "p_at_least_alpha",
                lambda m, rate, alpha: 1 - binomial_power(m, rate, alpha - 1e-12),
                "You add up the counts with large p-values. It is the small ones that reject.",
            ),
            Mistake(
                "halves_alpha",
                lambda m, rate, alpha: binomial_power(m, rate, alpha / 2),
                "You compare p with half of `alpha`. A one-sided test puts all of it in one tail.",
            ),
            Mistake(
                "every_count_rejects",
                lambda m, rate, alpha: 1.0,
                "You always get 1, so every count rejects. Test `binomial_p(s, m)` against "
                "`alpha`, with its arguments in that order.",
            ),
        ],
    ),
]
