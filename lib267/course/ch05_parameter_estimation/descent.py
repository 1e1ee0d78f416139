"""Chapter 5's exercise on finding a MAP estimate by descent."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import non_negative, positive
from lib267.course.ch05_parameter_estimation.likelihood import waits
from lib267.exercises import Cases, Rng, code


def descent_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 3.0]), 0.0, 2.0, 0.5, 2
    for n, eta, steps in [(3, 0.3, 1), (5, 0.2, 4), (8, 0.1, 7), (4, 0.5, 60)]:
        mu, var = round(rng.uniform(-3.5, -2.5), 1), round(rng.uniform(0.4, 0.8), 1)
        yield waits(rng, n, 3), mu, var, eta, steps
    yield np.array([2.0, 0.0, 2.0, 7.0]), -1.0, 0.5, 0.2, 0
    yield np.zeros(3), -1.0, 0.5, 0.2, 3
    yield waits(rng, 4, 400) + 800, -6.0, 0.5, 0.1, 5
    yield np.array([2.0, 0.0, 2.0, 7.0]), 0.0, 0.5, 1e-9, 60  # every move is tiny, but they add up
    yield np.array([2.5]), -1, 2, 0.2, 3  # one wait, and a start that is an integer
    yield np.array([30.0, 50.0]), 0.0, 1.5, 0.01, 3  # a steep start


@code(
    cases=descent_cases,
    topics="5.6 5.11",
    inapplicable=non_negative("x")
    | positive("var")
    | {"large negative": "no rate is as small as exp(-750)"}
    | positive("eta"),
)
def log_rate_map(x: Array, mu: float, var: float, eta: float, steps: int) -> float:
    """The log rate u after gradient descent on c, under the prior N(mu, var).

    x: waiting times, shape (n,). mu, var, eta: numbers. steps: a whole number. Returns a number.
    """
    u = mu
    for _ in range(steps):
        # The derivative of c, term by term. The square's 2 cancels the 2 below it.
        gradient = x.mean() * np.exp(u) - 1 + (u - mu) / (len(x) * var)
        u = u - eta * gradient
    return u
