"""Chapter 3's questions."""

from lib267.exercises import Choice, Mistake, Number, Right, Wrong

EXERCISES = [
    Number(
        "variance_of_average",
        "One draw has variance $\\sigma^2 = 4$. What is the variance of the mean of 16 "
        "independent draws?",
        0.25,
        "4/16 = 0.25. Each draw still has variance 4. Only their mean is steadier.",
        topics="3.2",
        hints=[
            "The sum has 16 times the variance of one draw. The mean is the sum times 1/16.",
            "Multiplying a random variable by c multiplies its variance by c². Use c = 1/16 on the "
            "variance of the sum.",
        ],
        mistakes=[
            Mistake("same_as_data", 4, "That is one draw's variance. A mean varies less.", "M3.1"),
            Mistake("standard_error", 0.5, "That is the standard error, the root of the variance."),
            Mistake("over_root_n", 1, "√n divides the standard deviation, not the variance."),
            Mistake("variance_of_sum", 64, "That is the variance of the sum."),
        ],
    ),
    Choice(
        "root_of_unbiased",
        "$S^2$ is unbiased for $\\sigma^2$, and varies from sample to sample. As an estimator "
        "of $\\sigma$, its root $S$ is",
        [
            Wrong(
                "root_commutes",
                "unbiased, like its square.",
                "Expectation passes through sums and constant factors, but not through a root.",
            ),
            Right(
                "too low on average.",
                "Var[S] = E[S²] - E[S]² is positive, so E[S]² is less than σ².",
            ),
            Wrong(
                "root_runs_high",
                "too high on average.",
                "Suppose that S² is 0 or 2, equally often. Compare the mean of S with √1.",
            ),
        ],
        topics="3.1 3.3",
        hints=[
            "Write Var[S] = E[S²] - E[S]², and use the fact that it is positive.",
            "Unbiased means that E[S²] = σ². So E[S]² = σ² - Var[S]. Is that more or less than σ²? "
            "Now take roots.",
        ],
    ),
    Choice(
        "meaning_of_interval",
        "A method with 95% coverage gives you the interval $[2.1, 3.3]$. Which statement follows?",
        [
            Wrong(
                "probability_of_this_interval",
                "The true mean lies between 2.1 and 3.3 with probability 0.95.",
                "μ, 2.1 and 3.3 are all fixed numbers, so this interval holds μ or it does not. "
                "What was random?",
                "M3.2",
            ),
            Wrong(
                "holds_the_data",
                "About 95% of the individual records lie between 2.1 and 3.3.",
                "The interval is about the mean. It narrows as n grows, and the records do not.",
                "M3.1",
            ),
            Right(
                "About 95% of intervals made this way hold the true mean.",
                "The 95% describes the method. We cannot tell whether this interval is a hit.",
            ),
            Wrong(
                "holds_future_means",
                "About 95% of further surveys would have a mean between 2.1 and 3.3.",
                "Further means cluster around μ, not around your estimate, which may be well off.",
                "M3.2",
            ),
        ],
        topics="3.4",
        hints=[
            "In the explorer, what moved from survey to survey, and what stayed still?",
            "The true mean is a fixed number, and the interval is what is random. So the 95% must "
            "count something over many surveys. What did the explorer count as a hit?",
        ],
    ),
    Choice(
        "first_draw_only",
        "You flip a fair coin 1,000 times, recording 0 or 1, and estimate its mean by the "
        "*first flip alone*. What is the probability of missing by 0.1 or more?",
        [
            Wrong(
                "hoeffding_for_anything",
                "At most $2e^{-20}$, by Hoeffding",
                "That bound is for the mean of the 1,000 flips. Which values can this estimate take?",
                "M3.3",
            ),
            Wrong(
                "chebyshev_for_anything",
                "At most 0.025, by Chebyshev",
                "That uses σ²/n, the variance of a mean of 1,000. This estimator averages nothing.",
                "M3.3",
            ),
            Wrong(
                "right_half_the_time",
                "Exactly 0.5",
                "The true mean is 0.5. Is either side of the coin within 0.1 of it?",
            ),
            Right(
                "Exactly 1",
                "The estimate is 0 or 1, so it always misses by 0.5, however many flips follow.",
            ),
        ],
        topics="3.5 3.6",
        hints=[
            "List the values that the estimate can take, and their distances from 0.5.",
            "Both bounds are about the mean of n flips. How many flips does this estimate use? Add "
            "the probabilities of those of its values that miss by 0.1 or more.",
        ],
    ),
    Number(
        "chebyshev_survey_size",
        "Draws have variance $\\sigma^2 = 20$. What is the least $n$ for which Chebyshev "
        "guarantees a margin of $\\varepsilon = 0.3$ with $\\delta = 0.05$?",
        4445,
        "20 / (0.05 × 0.09) = 4444.4, and 4444 would fall just short.",
        topics="3.6 3.8",
        hints=[
            "Solve σ²/(nε²) ≤ δ for n.",
            "That gives n ≥ σ²/(δε²). If the right side is not a whole number, ask which way of "
            "rounding keeps the inequality true.",
        ],
        mistakes=[
            Mistake("rounds_down", 4444, "With that n the bound is still just above δ."),
            Mistake("margin_not_squared", 1334, "The margin ε is squared in the bound."),
            Mistake("squares_variance", 88889, "20 is σ² already."),
            Mistake("gaussian_size", 854, "That is the Gaussian approximation, not a guarantee."),
        ],
    ),
    Choice(
        "rare_event_bound",
        "A machine is known to spoil at most 1% of its parts, so a 0-or-1 record of spoilage has "
        "variance at most 0.0099. You want its rate within $\\varepsilon = 0.002$, guaranteed, "
        "with $\\delta = 0.05$. Which bound asks for fewer parts?",
        [
            Right(
                "Chebyshev, since the variance is so small.",
                "49,500 against 461,110. Hoeffding knows only the range, and must allow for a "
                "variance of ¼.",
            ),
            Wrong(
                "chebyshev_needs_unbounded",
                "Hoeffding, since Chebyshev is only for unbounded data.",
                "Chebyshev needs only a finite variance, which all bounded data have.",
                "M3.4",
            ),
            Wrong(
                "exponential_always_wins",
                "Hoeffding, since an exponential bound is always tighter.",
                "It wins once δ is small enough. But work out both sizes here: which one "
                "profits from the small variance?",
                "M3.4",
            ),
            Wrong(
                "variance_always_wins",
                "Chebyshev, since a known variance always wins.",
                "For a fair coin the variance was known, and yet Hoeffding asked for fewer flips.",
            ),
        ],
        topics="3.5 3.6 3.8",
        hints=[
            "Compute σ²/(δε²), and compare it with `hoeffding_samples(0.002, 0.05, 0, 1)`.",
            "Hoeffding needs ln(2/δ)/(2ε²) parts. Both sizes have ε² below the line, so compare "
            "σ²/δ with ln(2/δ)/2. Then ask whether the same bound would win if σ² were ¼ and δ "
            "were 0.001.",
        ],
    ),
    Choice(
        "biased_yet_consistent",
        "Which of these estimators of $\\mu$ is biased for every $n$, and yet consistent?",
        [
            Wrong(
                "first_draw",
                "$X_1$",
                "That is the reverse: right on average, but no better for a larger n.",
            ),
            Wrong("plain_mean", "$\\bar X$", "The sample mean is consistent, but it has no bias."),
            Right(
                "$\\bar X + 1/n$",
                "Its bias is 1/n and its variance σ²/n. Both vanish as n grows.",
            ),
            Wrong(
                "lasting_bias",
                "$\\bar X + 1/100$",
                "That settles on μ + 0.01, so it ends up missing every margin smaller than 0.01.",
            ),
        ],
        topics="3.1 3.7",
        hints=[
            "For each, find the expectation, and then the value on which it settles.",
            "The bias is the expectation minus μ, and it must not be 0 for any n. Here an "
            "estimator is consistent if its bias and its variance both tend to 0.",
        ],
    ),
    Number(
        "halved_mean_error",
        "Let $\\mu = 1$, $\\sigma^2 = 4$ and $n = 4$, so that $\\bar X$ has an MSE of 1. What is "
        "the MSE of $\\bar X / 2$?",
        0.5,
        "The variance falls from 1 to 0.25, at the price of a bias² of 0.25.",
        topics="3.9",
        hints=[
            "Halving a random variable halves its expectation, and quarters its variance.",
            "The sample mean has expectation μ and variance σ²/n. Halve it, and find the new bias "
            "and variance. Then MSE = variance + bias².",
        ],
        mistakes=[
            Mistake(
                "bias_only_hurts",
                1.25,
                "You added bias² to the old variance, but halving changes the variance too.",
                "M3.5",
            ),
            Mistake(
                "variance_rises",
                4.25,
                "Halving pulls the estimates closer together, so their variance cannot rise.",
                "M3.5",
            ),
            Mistake("one_part_only", 0.25, "That is only one of the two parts of the MSE."),
            Mistake("not_squared", 0.75, "Both the factor ½ and the bias should be squared."),
        ],
    ),
]
