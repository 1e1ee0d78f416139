"""Chapter 7's exercises on turning raw objects into features and targets."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, numbers
from lib267.exercises import Cases, Rng, code

WORDS = ["pain", "painful", "back", "backache", "no", "not", "cough", "fever", "ache", "sleep"]


def text_cases(rng: Rng) -> Cases:
    yield "Pain and painful back pain", ["pain", "cough", "back"]
    yield "No backache and no fever", ["no", "ache", "sleep", "fever"]
    for length, size in [(1, 4), (9, 5), (25, 7)]:
        words = [str(word) for word in rng.choice(WORDS, length)]
        text = " ".join(word.capitalize() if rng.random() < 0.3 else word for word in words)
        yield text, [str(word) for word in rng.permutation(WORDS)[:size]]
    yield "Sleep and more sleep", ["pain", "cough", "no", "fever"]
    yield "not a cough", ["a", "fever", "cough"]


@code(cases=text_cases, topics="7.3", forbid="CountVectorizer")
def bag_of_words(text: str, vocabulary: list[str]) -> Array:
    """How often each vocabulary word occurs in the text, in the vocabulary's order.

    text: a string. vocabulary: a list of d strings. Returns shape (d,).
    """
    words = text.lower().split()
    return np.array([words.count(word) for word in vocabulary])


def series_cases(rng: Rng) -> Cases:
    yield np.array([10.0, 20.0, 30.0, 40.0, 50.0]), 2
    for n, k in [(5, 1), (8, 3), (6, 4), (12, 5)]:
        yield numbers(rng, n), k
    yield balanced(rng, 7), 2
    yield np.zeros(6), 2


@code(cases=series_cases, topics="7.1 7.2 7.3")
def lagged_pairs(series: Array, k: int) -> tuple[Array, Array]:
    """Each value as a target, with the k values before it as features, oldest first.

    series: shape (n,). k: a whole number from 1 to n - 1.
    Returns (X, y), of shapes (n - k, k) and (n - k,), with the rows in time order.
    """
    X = np.array([series[t - k : t] for t in range(k, len(series))])
    return X, series[k:]


def label_cases(rng: Rng) -> Cases:
    yield [[1], [0, 2]], 4
    for sizes, L in [((1, 1, 1, 1), 3), ((2, 0, 3), 5), ((1, 4, 0, 2, 2), 6)]:
        yield [rng.choice(L, size, replace=False).tolist() for size in sizes], L


@code(cases=label_cases, topics="7.5", forbid="MultiLabelBinarizer")
def indicator_vectors(label_lists: list[list[int]], L: int) -> Array:
    """One row for each instance, with 1 in the columns of its labels and 0 elsewhere.

    label_lists: a list of n lists of labels. L: the number of labels. Returns shape (n, L).
    """
    Y = np.zeros((len(label_lists), L))
    for i, labels in enumerate(label_lists):
        for label in labels:
            Y[i, label] = 1
    return Y
