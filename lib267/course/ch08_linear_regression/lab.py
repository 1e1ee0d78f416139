"""Chapter 8's exercise on scaling, and its lab."""

import numpy as np

from lib267 import datasets
from lib267.arguments import Array
from lib267.course.cases import balanced, distinct, numbers
from lib267.course.ch08_linear_regression.feature_maps import monomial_features
from lib267.course.ch08_linear_regression.fitting import least_squares
from lib267.course.ch08_linear_regression.model import predict
from lib267.course.structured import negative_split, structured_splits
from lib267.exercises import Cases, Rng, code


def leaky_standardize(train: Array, new: Array) -> Array:
    mean = new.mean(axis=0)
    sd = new.std(axis=0)
    return (new - mean) / sd


def scaling_cases(rng: Rng) -> Cases:
    yield np.array([[0.0], [4.0]]), np.array([[2.0], [6.0], [10.0]])
    for n, m, d in [(5, 3, 2), (6, 1, 3), (9, 4, 5)]:
        yield numbers(rng, n, d, mean=5), numbers(rng, m, d, mean=7, sd=3)
    yield balanced(rng, 7, 2), balanced(rng, 6, 2)
    yield numbers(rng, 4, 70), numbers(rng, 3, 70)
    yield distinct(rng, 9).reshape(3, 3), numbers(rng, 3, 3)  # square tables
    # A binary input is scaled like any other, and so is a far value.
    yield np.array([[0.0, 1.0], [1.0, 2.0], [1.0, 6.0]]), np.array([[1.0, 40.0], [0.0, -30.0]])


@code(cases=scaling_cases, topics="8.7", starter=leaky_standardize, forbid="StandardScaler")
def standardize(train: Array, new: Array) -> Array:
    """The rows of new, with each column scaled as the training data would be.

    train: shape (n, d). new: shape (m, d). Neither has a column of ones. Returns shape (m, d).
    """
    mean = train.mean(axis=0)
    sd = train.std(axis=0)
    return (new - mean) / sd


def lab_cases(rng: Rng) -> Cases:
    birds = datasets.load("penguins")
    columns = ["flipper_length_mm", "bill_depth_mm", "bill_length_mm"]
    inputs, mass = np.column_stack([birds[name] for name in columns]), birds["body_mass_g"] / 1000
    for n, m, d, degree in [(8, 3, 1, 1), (60, 25, 2, 2), (200, 70, 3, 3)]:
        train, test = np.split(rng.permutation(len(mass))[: n + m], [n])
        yield inputs[train, :d], mass[train], inputs[test, :d], mass[test], degree
    for split, degree in zip(structured_splits(rng), (2, 1, 1), strict=True):
        yield *split, degree
    yield *negative_split(rng), 1
    yield np.array([[1.0], [3.0]]), np.array([2.0, 5.0]), np.array([[4.0]]), np.array([6.0]), 1
    train, y_train = np.array([[1.0], [2.0], [3.0], [5.0]]), np.array([1.0, 4.0, 2.0, 6.0])
    yield train, y_train, np.array([[4.0], [30.0]]), np.array([3.0, 9.0]), 2  # a far test input


@code(
    cases=lab_cases,
    topics="8.4 8.6 8.7",
    points=5,
    rtol=1e-4,
    inapplicable={"zero in degree": "that is the mean predictor, which the model is to beat"},
)
def held_out_errors(
    train: Array, y_train: Array, test: Array, y_test: Array, degree: int
) -> tuple[float, float]:
    """The test RMSE of polynomial regression, and that of the mean predictor.

    train: shape (n, d). y_train: shape (n,). test: shape (m, d). y_test: shape (m,).
    Returns two numbers: (model, baseline).
    """
    X_train = monomial_features(standardize(train, train), degree)
    X_test = monomial_features(standardize(train, test), degree)
    w = least_squares(X_train, y_train)
    model = np.sqrt(np.mean((predict(w, X_test) - y_test) ** 2))
    baseline = np.sqrt(np.mean((y_train.mean() - y_test) ** 2))
    return model, baseline
