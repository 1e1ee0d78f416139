"""Chapter 4's exercises on choosing the step size."""

from typing import Any

import numpy as np

from lib267 import optimize
from lib267.arguments import Array
from lib267.course.cases import balanced, numbers, positive, variants
from lib267.course.ch04_optimization.newton import curvature_cases
from lib267.course.ch04_optimization.objectives import SQUARE, Function, bowl, described
from lib267.exercises import Cases, Code, Mistake, Rng


def exact_step_size(H: Array, g: Array) -> float:
    return (g @ g) / (g @ H @ g)


def backtracking_step(
    c: Function, w: Array, g: Array, eta_max: float, tau: float, kappa: float, tries: int
) -> float:
    return optimize.Backtracking(c, eta_max, tau, kappa, tries).step_size(w, g)


def backtracking_cases(rng: Rng) -> Cases:
    w, g = np.array([1.0]), np.array([2.0])
    for eta_max, kappa, tries in ((2.0, 0.0, 9), (0.9, 0.0, 9), (0.9, 0.3, 9), (6.0, 0.1, 4)):
        yield SQUARE, w, g, eta_max, 0.5, kappa, tries
    yield SQUARE, w, g, 6.0, 0.5, 0.1, 3  # one try too few
    yield SQUARE, w, g, 0.25, 0.5, 0.1, 5
    yield SQUARE, w / 8, g / 8, 0.9, 0.5, 0.3, 9
    # With a second valley, a step that is longer still can pass.
    yield described("c(w) = -cos w", lambda w: -np.cos(w).sum()), w, np.sin(w), 4.0, 0.5, 0.0, 9
    yield SQUARE, 0 * w, 0 * g, 1.0, 0.5, 0.1, 5
    yield SQUARE, np.array([3.0, -4.0]), np.array([6.0, -8.0]), 1.5, 0.9, 0.5, 30
    for d, tau, kappa in ((2, 0.5, 0.0), (3, 0.8, 0.4), (4, 0.9, 0.6), (5, 0.7, 0.2)):
        (c, grad), w = bowl(rng, d), numbers(rng, d, mean=3)
        yield c, w, grad(w), round(rng.uniform(2, 5), 1), tau, kappa, 40
    w = balanced(rng, 6)
    yield SQUARE, w, 2 * w, 1.0, 0.5, 0.0, 9  # the first try lands at the same height


def _faulty_search(
    c: Function,
    w: Array,
    g: Array,
    eta_max: float,
    tau: float,
    kappa: float,
    tries: int,
    fault: str,
) -> Any:
    eta, passed = eta_max, 0.0
    for i in range(tries - (fault == "one_try_short")):
        trial = {"searches_uphill": w + eta * g, "gradient_missing": w - eta}.get(
            fault, w - eta * g
        )
        fall = c(trial) - c(w) if fault == "fall_reversed" else c(w) - c(trial)
        wanted = {
            "length_not_squared": kappa * eta * np.linalg.norm(g),
            "squares_the_sum": kappa * eta * g.sum() ** 2,
            "eta_missing": kappa * (g @ g),
            "promise_never_shrinks": kappa * eta_max * (g @ g),
            "length_missing": kappa * eta,
        }.get(fault, kappa * eta * (g @ g))
        if {
            "accepts_a_tie": fall >= wanted,
            "either_test": fall > 0 or fall >= wanted,
            "rule_reversed": 0 < fall <= wanted,
        }.get(fault, fall > 0 and fall >= wanted):
            if fault != "keeps_searching":
                return {"returns_weights": trial, "shrinks_after_passing": eta * tau}.get(
                    fault, eta
                )
            passed = eta
        w = trial if fault == "moves_while_searching" else w
        tried, eta = (
            eta,
            {
                "one_try_only": eta,
                "shrinks_once": eta_max * tau,
                "grows": eta / tau,
                "powers_pile_up": eta * tau ** (i + 1),
            }.get(fault, eta * tau),
        )
    unfound = {"keeps_a_failed_step": eta, "keeps_the_last_try": tried, "nothing_returned": None}
    return w if fault == "returns_weights" else unfound.get(fault, passed)


def heuristic_update(w: Array, g: Array, eps: float) -> Array:
    return optimize.Heuristic(eps)(w, g, None)[0]


def heuristic_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 1.0]), np.array([3.0, -4.0]), 1.0
    yield np.array([2.0, 5.0, 1.0]), np.zeros(3), 1.0
    for d in (1, 3, 6):
        yield numbers(rng, d), numbers(rng, d), round(rng.uniform(0.1, 0.9), 3)
    for w in (np.zeros(6), balanced(rng, 6)):
        yield w, balanced(rng, 6), 0.5


def _faulty_heuristic(w: Array, g: Array, eps: float, fault: str) -> Array:
    total = np.abs(g).sum()
    eta = {
        "brackets_missing": 1 / eps + total,
        "not_inverted": eps + total,
        "epsilon_for_each": 1 / (eps + np.abs(g)).sum(),
        "mean_size": 1 / (eps + total / len(g)),
        "sum_of_squares": 1 / (eps + g @ g),
        "sizes_of_weights": 1 / (eps + np.abs(w).sum()),
    }.get(fault, 1 / (eps + total))
    return {
        "climbs": w + eta * g,
        "gradient_missing": w - eta,
        "direction_lost": w - eta * np.abs(g),
        "move_for_weights": -eta * g,
    }.get(fault, w - eta * g)


def heuristic_cycle(h: float, eps: float) -> float:
    return 1 / 2 - eps / h


def cycle_cases(rng: Rng) -> Cases:
    yield 10.0, 1.0
    for eps in (0.5, 2.0, round(rng.uniform(0.1, 0.9), 1)):
        yield round(eps * rng.uniform(5, 12), 1), eps


def _wrong_starts(h: float, eps: float) -> dict[str, float]:
    return {
        "lands_on_minimum": 1 - eps / h,
        "ignores_epsilon": 1 / 2,
        "epsilon_sign": 1 / 2 + eps / h,
        "returns_gradient": h / 2 - eps,
        "times_h": (h - 2 * eps) / 2 * h,
        "twice_too_far": 1 - 2 * eps / h,
        "epsilon_not_doubled": (h - eps) / (2 * h),
        "returns_step_size": 2 / h,
        "divides_one_term": h - eps / h,
    }


def verify_cycle(w: float, h: float, eps: float) -> str | None:
    if abs(w) < 1e-6:
        return "at_the_minimum"
    eta = 1 / (eps + h * abs(w))
    if abs(eta * h - 2) < 1e-6:
        return None
    for name, start in _wrong_starts(h, eps).items():
        if np.isclose(abs(w), start):
            return name
    return (
        f"From w = {w:.4g}, one step leads to {w - eta * h * w:.4g}, not to {-w:.4g}. There "
        f"ηh = h / (ε + h|w|) is {eta * h:.3g}. What must it be, for 1 - ηh to flip the sign?"
    )


EXERCISES = [
    Code(
        "exact_step_size",
        exact_step_size,
        curvature_cases,
        topics="4.7",
        hints=[
            "gᵀg and gᵀHg are just numbers, so this is a parabola in η. Where is its slope zero?",
            "The slope is -gᵀg + η gᵀHg. In numpy, gᵀHg is `g @ H @ g`.",
        ],
        mistakes=[
            Mistake(
                "returns_the_fall",
                lambda H, g: -((g @ g) ** 2) / (2 * g @ H @ g),
                "That is the change in c at the best step: the min. We want the η that achieves it.",
                "M4.3",
            ),
            Mistake(
                "upside_down",
                lambda H, g: (g @ H @ g) / (g @ g),
                "That is the curvature along g. More curvature should mean a shorter step.",
            ),
            Mistake(
                "half_kept",
                lambda H, g: 2 * exact_step_size(H, g),
                "Your step crosses the valley and comes back up to the same height. The ½ "
                "cancels when you differentiate η².",
            ),
            Mistake(
                "half_missed",
                lambda H, g: exact_step_size(H, g) / 2,
                "Your step goes only half-way. The η² term has a ½ in front of it.",
            ),
            Mistake(
                "negative_step",
                lambda H, g: -exact_step_size(H, g),
                "Your η is negative. The minus sign is in w - ηg already.",
            ),
            Mistake(
                "brackets_missing",
                lambda H, g: g @ g / g @ H @ g,
                "Python reads `a / g @ H @ g` as `(a / g) @ H @ g`. The denominator needs brackets.",
            ),
            Mistake(
                "length_not_squared",
                lambda H, g: np.linalg.norm(g) / (g @ H @ g),
                "Your numerator is ‖g‖, but gᵀg is its square.",
            ),
            Mistake(
                "numerator_missing",
                lambda H, g: 1 / (g @ H @ g),
                "Your numerator is 1. The gᵀg in the slope does not cancel.",
            ),
            Mistake(
                "entrywise",
                lambda H, g: g * g / (g * H * g),
                "`*` multiplies entry by entry. gᵀg and gᵀHg are single numbers, made with `@`.",
            ),
            Mistake(
                "entrywise_numerator",
                lambda H, g: g * g / (g @ H @ g),
                "`g * g` is a vector of squares. gᵀg is their sum, `g @ g`.",
            ),
            Mistake(
                "entrywise_denominator",
                lambda H, g: g @ g / (g * H * g),
                "`g * H * g` multiplies entry by entry. gᵀHg is one number, made with `@`.",
            ),
            Mistake(
                "sums_entrywise",
                lambda H, g: g @ g / np.sum(g * H * g),
                "In `g * H * g`, both factors g run along the rows. gᵀHg needs matrix products.",
            ),
            Mistake(
                "one_g_missing",
                lambda H, g: g @ g / (H @ g),
                "Your denominator is the vector Hg. gᵀHg has a g on both sides.",
            ),
            Mistake(
                "diagonal_only",
                lambda H, g: g @ g / (np.diag(H) @ g**2),
                "You use only the diagonal of H. The other entries count in gᵀHg too.",
            ),
            Mistake(
                "largest_curvature",
                lambda H, g: 1 / np.linalg.eigvalsh(H).max(),
                "That is the ideal step along the most curved direction. We move along g.",
            ),
            Mistake(
                "returns_the_move",
                lambda H, g: exact_step_size(H, g) * g,
                "That is ηg. Return the number η alone.",
            ),
        ],
    ),
    Code(
        "backtracking_step",
        backtracking_step,
        backtracking_cases,
        equivalent={
            "fall >= kappa * eta * (g @ g) -> fall > kappa * eta * (g @ g)": "rounding decides a tie"
        },
        topics="4.7",
        forbid="Backtracking",
        hints=[
            "Loop `tries` times. Return η as soon as it passes, and otherwise shrink it.",
            "The fall is `c(w) - c(w - eta * g)`, and ‖g‖² is `g @ g`.",
            "The test is `fall > 0 and fall >= kappa * eta * (g @ g)`. After the loop, return 0.",
        ],
        mistakes=[
            Mistake(
                "any_fall",
                lambda c, w, g, eta, tau, kappa, tries: backtracking_step(
                    c, w, g, eta, tau, 0, tries
                ),
                "You accept any fall, however small. Armijo's rule asks for a share κ of the "
                "fall that the tangent promises.",
            ),
            Mistake(
                "shrinks_first",
                lambda c, w, g, eta, tau, kappa, tries: backtracking_step(
                    c, w, g, eta * tau, tau, kappa, tries
                ),
                "You shrink η before testing it, so `eta_max` itself never gets a try.",
            ),
            Mistake(
                "one_try_extra",
                lambda c, w, g, eta, tau, kappa, tries: backtracking_step(
                    c, w, g, eta, tau, kappa, tries + 1
                ),
                "You test one step size too many. `eta_max` counts as the first try.",
            ),
            *variants(
                _faulty_search,
                accepts_a_tie="You accept a step that leaves c exactly as it was. Even when κ = 0, "
                "c must fall.",
                either_test="You accept a step that passes either test. It must pass both: `and`, not `or`.",
                rule_reversed="You accept a fall that is less than Armijo's share. It must be at "
                "least that much.",
                length_not_squared="Your test uses ‖g‖. The promised fall is the slope ‖g‖ times "
                "the distance η‖g‖.",
                squares_the_sum="You square the sum of the entries of g. ‖g‖² is the sum of their squares.",
                eta_missing="The fall that you ask for has no η in it. A shorter step promises less.",
                promise_never_shrinks="You work out the required fall from `eta_max`. It should "
                "shrink with the η being tried.",
                length_missing="The fall that you ask for has no ‖g‖² in it. A steeper slope promises more.",
                fall_reversed="You accept steps that raise c. The fall is the old value minus the new.",
                searches_uphill="None of your tries passes. Is the trial point downhill from `w`, at w - ηg?",
                gradient_missing="Your trial point is w - η. The move is η times the gradient.",
                moves_while_searching="You move `w` after a failed try. Every try starts from the "
                "same point.",
                one_try_only="You only ever test `eta_max`. Is `return 0` inside the loop, or does "
                "η never shrink?",
                shrinks_once="You never get below τ × `eta_max`. Shrink the latest η, not the first.",
                grows="You divide η by τ, which makes it larger, since τ is below 1.",
                powers_pile_up="You multiply the latest η by a growing power of τ. Each try is "
                "just τ times the last.",
                one_try_short="You test one step size too few. There are `tries` in all.",
                keeps_searching="You go on after a step size has passed, and return the last that "
                "does. We want the first.",
                shrinks_after_passing="You shrink η once more after it has passed. Return the "
                "value that you tested.",
                keeps_a_failed_step="When the tries run out, you return a step size that never "
                "passed the test.",
                keeps_the_last_try="When the tries run out, you return the last one, though it "
                "failed. Return 0.",
                nothing_returned="When the tries run out, you return nothing. Return 0 after the loop.",
                returns_weights="You return the new weights. We want the step size.",
            ),
        ],
    ),
    Code(
        "heuristic_update",
        heuristic_update,
        heuristic_cases,
        topics="4.8",
        forbid="Heuristic",
        hints=[
            "Work out one number η, then take an ordinary descent step with it.",
            "Σ|g_j| is `np.sum(np.abs(g))`.",
        ],
        mistakes=[
            Mistake(
                "no_epsilon",
                lambda w, g, eps: w - g / np.abs(g).sum(),
                "Without ε, nothing keeps the denominator away from zero as the gradient vanishes.",
                "M4.5",
            ),
            Mistake(
                "entries_cancel",
                lambda w, g, eps: w - g / (eps + g.sum()),
                "You add the entries with their signs, so they can cancel or even make η negative.",
            ),
            Mistake(
                "absolute_value_last",
                lambda w, g, eps: w - g / (eps + abs(g.sum())),
                "You take the absolute value after adding, when the entries have cancelled already.",
            ),
            Mistake(
                "one_size_each",
                lambda w, g, eps: w - g / (eps + np.abs(g)),
                "Each weight gets its own step size. This rule has one η, from the whole gradient.",
            ),
            Mistake(
                "euclidean_length",
                lambda w, g, eps: w - g / (eps + np.linalg.norm(g)),
                "You use the Euclidean length of g. This rule adds up the absolute values.",
            ),
            Mistake(
                "returns_step_size",
                lambda w, g, eps: 1 / (eps + np.abs(g).sum()),
                "That is the step size. Go on to take the step, and return the new weights.",
            ),
            *variants(
                _faulty_heuristic,
                climbs="You step along the gradient, which points uphill.",
                gradient_missing="You subtract η itself. The move is η times the gradient.",
                direction_lost="You step by η|g|, so every weight goes down. The absolute values "
                "belong only in η.",
                move_for_weights="That is the move -ηg. Add it to the weights.",
                brackets_missing="Python reads `1 / eps + total` as `(1 / eps) + total`. The "
                "denominator needs brackets.",
                not_inverted="You multiply by ε + Σ|g_j|. A steeper slope should mean a smaller step size.",
                epsilon_for_each="You add ε to every entry. It is added once, outside the sum.",
                mean_size="You average the absolute values. This rule adds them up.",
                sum_of_squares="You add up the squares of the entries. This rule adds up their "
                "absolute values.",
                sizes_of_weights="Your η comes from the weights. It should come from the gradient.",
            ),
        ],
    ),
    Code(
        "heuristic_cycle",
        heuristic_cycle,
        cycle_cases,
        verify=verify_cycle,
        equivalent={"1 / 2 - eps / h -> eps / h - 1 / 2": "that is the other end of the cycle"},
        inapplicable=positive("h eps"),
        topics="4.6 4.8",
        hints=[
            "A step multiplies w by 1 - ηh. What must ηh be, to turn w into -w?",
            "For w > 0 the gradient is hw, so η = 1 / (ε + hw). Solve ηh = 2 for w.",
        ],
        mistakes=[
            Mistake(
                "at_the_minimum",
                lambda h, eps: 0.0,
                "That is the minimum, where descent is right to stay. We want a start that never "
                "gets there.",
            ),
            *variants(
                lambda h, eps, fault: _wrong_starts(h, eps)[fault],
                lands_on_minimum="From there one step lands exactly on 0. To reach -w it must go "
                "twice as far.",
                ignores_epsilon="That would cycle if ε were 0. The ε in the denominator shortens every step.",
                epsilon_sign="Check the sign of ε as you rearrange. Your start is more than ½ from "
                "0, and no step is long enough to reach its mirror image.",
                returns_gradient="That is h times too large: it is the gradient hw at the cycling "
                "point. The denominator of η holds |hw|, not |w|.",
                times_h="You multiply by h where you should divide. Python reads `a / 2 * h` as "
                "`(a / 2) * h`.",
                twice_too_far="That is the distance from w to -w. The start is half as far from 0.",
                epsilon_not_doubled="In h = 2(ε + hw), the 2 multiplies ε as well.",
                returns_step_size="That is the step size η at which descent bounces. At which w "
                "does the heuristic choose it?",
                divides_one_term="You divide only the term in ε. The whole numerator needs brackets.",
            ),
        ],
    ),
]
