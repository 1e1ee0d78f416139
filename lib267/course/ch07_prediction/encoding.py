"""Chapter 7's exercises on turning raw objects into features and targets."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.exercises import Cases, Code, Mistake, Rng

WORDS = ["pain", "painful", "back", "backache", "no", "not", "cough", "fever", "ache", "sleep"]


def bag_of_words(text: str, vocabulary: list[str]) -> Array:
    words = text.lower().split()
    return np.array([words.count(word) for word in vocabulary])


def text_cases(rng: Rng) -> Cases:
    yield "Pain and painful back pain", ["pain", "cough", "back"]
    for length, size in [(1, 4), (9, 5), (25, 7)]:
        words = [str(word) for word in rng.choice(WORDS, length)]
        text = " ".join(word.capitalize() if rng.random() < 0.3 else word for word in words)
        yield text, [str(word) for word in rng.permutation(WORDS)[:size]]


def lagged_pairs(series: Array, k: int) -> tuple[Array, Array]:
    X = np.array([series[t - k : t] for t in range(k, len(series))])
    return X, series[k:]


def series_cases(rng: Rng) -> Cases:
    yield np.array([10.0, 20.0, 30.0, 40.0, 50.0]), 2
    for n, k in [(5, 1), (8, 3), (6, 4), (12, 5)]:
        yield numbers(rng, n), k


def indicator_vectors(label_lists: list[list[int]], L: int) -> Array:
    Y = np.zeros((len(label_lists), L))
    for i, labels in enumerate(label_lists):
        for label in labels:
            Y[i, label] = 1
    return Y


def label_cases(rng: Rng) -> Cases:
    yield [[1], [0, 2]], 4
    for sizes, L in [((1, 1, 1, 1), 3), ((2, 0, 3), 5), ((1, 4, 0, 2, 2), 6)]:
        yield [rng.choice(L, size, replace=False).tolist() for size in sizes], L


EXERCISES = [
    Code(
        "bag_of_words",
        bag_of_words,
        text_cases,
        topics="7.3",
        forbid="CountVectorizer",
        hints=[
            "Make a list of the text's words in lower case, then look up each vocabulary word.",
            "`text.lower().split()` makes the list, and a list has a `count` method.",
        ],
        mistakes=[
            Mistake(
                "counts_inside_words",
                lambda text, vocabulary: [text.lower().count(word) for word in vocabulary],
                'You find "pain" inside "painful". Split the text, and count whole words.',
            ),
            Mistake(
                "case_matters",
                lambda text, vocabulary: [text.split().count(word) for word in vocabulary],
                'You miss words with capitals. "Pain" should count as "pain".',
            ),
            Mistake(
                "raw_text",
                lambda text, vocabulary: [text.count(word) for word in vocabulary],
                'You search the raw text, which finds "pain" inside "painful" and misses "Pain".',
            ),
            Mistake(
                "presence_only",
                lambda text, vocabulary: np.minimum(bag_of_words(text, vocabulary), 1),
                "You record whether each word occurs. We want how many times.",
            ),
            Mistake(
                "absent_words_dropped",
                lambda text, vocabulary: [n for n in bag_of_words(text, vocabulary) if n],
                "Words that do not occur need a 0, so that entry j means the same for every text.",
            ),
        ],
    ),
    Code(
        "lagged_pairs",
        lagged_pairs,
        series_cases,
        topics="7.1 7.2 7.3",
        hints=[
            "The first value with k others before it is `series[k]`, and the last is the end.",
            "For each t in `range(k, len(series))`, the features are `series[t - k : t]` and the "
            "target is `series[t]`.",
        ],
        mistakes=[
            Mistake(
                "target_in_window",
                lambda series, k: (lagged_pairs(series, k)[0], series[k - 1 : -1]),
                "Each target is the last of its own features, so the answer leaks into the input. "
                "It should be the value after them.",
            ),
            Mistake(
                "window_reaches_target",
                lambda series, k: (lagged_pairs(np.roll(series, -1), k)[0], series[k:]),
                "Your features run up to the target itself, which is not known yet. They should "
                "stop one step before it.",
            ),
            Mistake(
                "newest_first",
                lambda series, k: (lagged_pairs(series, k)[0][:, ::-1], series[k:]),
                "Your rows run from newest to oldest. That would work too, but we want time order.",
            ),
            Mistake(
                "last_pair_missing",
                lambda series, k: lagged_pairs(series[:-1], k),
                "You stop one pair early. The last value of the series is a target too.",
            ),
            Mistake(
                "windows_do_not_overlap",
                lambda series, k: tuple(part[::k] for part in lagged_pairs(series, k)),
                "You jump k steps at a time. The windows should overlap, moving on by one.",
            ),
        ],
    ),
    Code(
        "indicator_vectors",
        indicator_vectors,
        label_cases,
        topics="7.5",
        forbid="MultiLabelBinarizer",
        hints=[
            "Start from a table of zeros, with a row for each instance and a column for each label.",
            "Loop with `enumerate(label_lists)`, and set `Y[i, label] = 1` for each of its labels.",
        ],
        mistakes=[
            Mistake(
                "first_label_only",
                lambda lists, L: indicator_vectors([labels[:1] for labels in lists], L),
                "You keep only the first label, as in a multi-class problem. Here an instance may "
                "have several, or none.",
            ),
            Mistake(
                "labels_from_one",
                lambda lists, L: np.roll(indicator_vectors(lists, L), -1, axis=1),
                "Your ones are one column too far left. Labels start at 0, as columns do.",
            ),
            Mistake(
                "shared_row",
                lambda lists, L: [indicator_vectors(lists, L).max(axis=0)] * len(lists),
                "Every row holds everybody's labels. Are your rows all one list, as in `[row] * n`?",
            ),
            Mistake(
                "row_never_cleared",
                lambda lists, L: np.maximum.accumulate(indicator_vectors(lists, L)),
                "Each row keeps the labels of the rows above. Start each one from zeros.",
            ),
            Mistake(
                "stores_label",
                lambda lists, L: indicator_vectors(lists, L) * np.arange(L),
                "You store the label's number. The column says which label it is, and the entry "
                "only says yes or no.",
            ),
        ],
    ),
]
