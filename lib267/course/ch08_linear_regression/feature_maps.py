"""Chapter 8's exercises on polynomial features."""

from collections.abc import Callable, Iterable
from itertools import combinations, combinations_with_replacement

import numpy as np

from lib267 import features
from lib267.arguments import Array
from lib267.course.cases import TOY_X, balanced, distinct, negatives, numbers
from lib267.course.ch08_linear_regression.fitting import least_squares
from lib267.course.ch08_linear_regression.model import predict
from lib267.exercises import Cases, Rng, code


def power_cases(rng: Rng) -> Cases:
    yield np.array([2.0, 3.0]), 2
    for n, degree in [(4, 1), (3, 3), (7, 5), (5, 0)]:
        yield numbers(rng, n), degree
    yield balanced(rng, 6), 3
    yield np.zeros(2), 2


@code(cases=power_cases, topics="8.5", forbid="vander polyvander PolynomialFeatures")
def polynomial_features(x: Array, degree: int) -> Array:
    """One row (1, x, x^2, ..., x^degree) for each input.

    x: shape (n,). degree: a whole number, 0 or more. Returns shape (n, degree + 1).
    """
    x = x.astype(float)  # high powers of integers would overflow
    # A column of inputs against a row of exponents: broadcasting gives every pair.
    return x[:, np.newaxis] ** np.arange(degree + 1)


def curve_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_X**2, 2, np.array([4.0, 5.0])
    for n, degree, m in [(6, 1, 3), (9, 2, 25), (12, 3, 4), (8, 2, 8)]:
        x = rng.permutation(np.linspace(-2, 2, n)) + numbers(rng, n, sd=0.1)
        yield x.round(2), numbers(rng, n, mean=3), degree, np.linspace(-2, 2.5, m)
    yield balanced(rng, 8), balanced(rng, 8), 2, balanced(rng, 6)
    yield TOY_X, np.zeros(3), 1, numbers(rng, 2)
    yield np.zeros(4), numbers(rng, 4, mean=3), 0, np.zeros(2)
    yield numbers(rng, 5), numbers(rng, 5, mean=3), 0, numbers(rng, 3)
    yield -TOY_X, negatives(rng, 3), 1, negatives(rng, 2)
    yield np.array([2.0]), np.array([3.5]), 0, np.array([1.0, 4.0])
    yield TOY_X, np.array([1.0, 4.0, 2.0]), 2, np.array([-15.0, 20.0])  # far outside the data


@code(cases=curve_cases, topics="8.5", forbid="polyfit Polynomial")
def polynomial_predictions(x: Array, y: Array, degree: int, x_new: Array) -> Array:
    """The least-squares polynomial of this degree, evaluated at x_new.

    x, y: shape (n,). degree: a whole number. x_new: shape (m,). Returns shape (m,).
    """
    w = least_squares(polynomial_features(x, degree), y)
    return predict(w, polynomial_features(x_new, degree))


def monomial_cases(rng: Rng) -> Cases:
    yield np.array([[2.0, 3.0], [5.0, 7.0]]), 2
    for n, d, degree in [(3, 1, 3), (4, 3, 1), (5, 2, 3), (6, 3, 2), (5, 4, 3), (3, 2, 0)]:
        yield rng.uniform(1.1, 3, (n, d)).round(2) * rng.choice([-1, 1], (n, d)), degree
    yield balanced(rng, 8, 2), 2
    # The first input is binary, so it equals its square. Both are columns all the same.
    yield np.column_stack([np.arange(8) % 2, distinct(rng, 8)]), 2


def _matches(a: Array, b: Array) -> Array:
    """Entry [i, j] says whether column i of a equals column j of b."""
    return np.isclose(a[:, :, np.newaxis], b[:, np.newaxis, :]).all(axis=0)


def _powers_only(inputs: Array, degree: int) -> Array:
    return np.column_stack([np.ones(len(inputs)), *(inputs**k for k in range(1, degree + 1))])


def _name_the_gap(missing: Array, inputs: Array, degree: int) -> str:
    powers = _powers_only(inputs, degree)
    is_power = _matches(missing, powers).any(axis=1)
    if (missing == 1).all():
        return "no_constant"
    if not is_power.any():
        return "no_cross_terms"
    return f"Your result lacks {missing.shape[1]} of the products. Every degree from 0 up counts."


def _monomials(
    inputs: Array,
    degrees: Iterable[int],
    choose: Callable[..., Iterable[tuple[int, ...]]] = combinations_with_replacement,
    combine: Callable[[Array], Array] = lambda columns: columns.prod(axis=1),
) -> Array:
    choices = [list(c) for k in degrees for c in choose(range(inputs.shape[1]), k)]
    columns = [combine(inputs[:, c]) if c else np.ones(len(inputs)) for c in choices]
    return np.reshape(columns, (-1, len(inputs))).T


#: Recognised whatever the order of their columns.
FAULTY_MONOMIALS: dict[str, Callable[[Array, int], Array]] = {
    "stops_short": lambda X, p: _monomials(X, range(p)),
    "top_degree_only": lambda X, p: _monomials(X, [p]),
    "ones_and_top_degree": lambda X, p: _monomials(X, [0, p]),
    "no_repeated_inputs": lambda X, p: _monomials(X, range(p + 1), combinations),
    "adds_columns": lambda X, p: _monomials(X, range(p + 1), combine=lambda c: c.sum(axis=1)),
    "last_factor_only": lambda X, p: _monomials(X, range(p + 1), combine=lambda c: c[:, -1]),
}


def verify_monomials(got: Array, inputs: Array, degree: int) -> str | None:
    """Any order of columns is right."""
    wanted = features.monomial_features(inputs, degree)
    if len(got) != len(wanted):
        if got.shape == wanted.T.shape:
            return "transposed"
        return "Your result should have one row for each row of `inputs`."
    same = _matches(got, wanted)
    missing = ~same.any(axis=0)
    if missing.any():
        for mistake, build in FAULTY_MONOMIALS.items():
            alike = _matches(got, build(inputs, degree))
            if alike.any(axis=0).all() and alike.any(axis=1).all():
                return mistake
    if not same.any(axis=1).all():
        if not missing.any():
            return "degree_per_input"
        return "Some of your columns are not products of at most `degree` inputs."
    if missing.any():
        return _name_the_gap(wanted[:, missing], inputs, degree)
    if got.shape == wanted.shape:
        return None
    if got.shape[1] < wanted.shape[1]:
        return "merges_equal_columns"
    return "ones_twice" if (same[:, 1:].sum(axis=0) == 1).all() else "repeats_products"


@code(
    cases=monomial_cases,
    topics="8.6",
    verify=verify_monomials,
    any_size=True,
    forbid="PolynomialFeatures",
)
def monomial_features(inputs: Array, degree: int) -> Array:
    """Every product of at most `degree` input columns, the column of ones included.

    inputs: shape (n, d). degree: a whole number, 0 or more.
    Returns shape (n, C(d + degree, degree)).
    """
    inputs = inputs.astype(float)  # long products of integers would overflow
    # A monomial is a choice of k inputs, with repeats and in no order. So ab is never
    # listed again as ba. The only choice of no inputs has the empty product, which is one.
    columns = []
    for k in range(degree + 1):
        for chosen in combinations_with_replacement(range(inputs.shape[1]), k):
            columns.append(inputs[:, list(chosen)].prod(axis=1))
    return np.column_stack(columns)
