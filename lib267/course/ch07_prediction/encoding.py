"""Chapter 7's exercises on turning raw objects into features and targets."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, numbers
from lib267.exercises import Cases, Code, Mistake, Rng

WORDS = ["pain", "painful", "back", "backache", "no", "not", "cough", "fever", "ache", "sleep"]


def bag_of_words(text: str, vocabulary: list[str]) -> Array:
    words = text.lower().split()
    return np.array([words.count(word) for word in vocabulary])


def text_cases(rng: Rng) -> Cases:
    yield "Pain and painful back pain", ["pain", "cough", "back"]
    yield "No backache and no fever", ["no", "ache", "sleep", "fever"]
    for length, size in [(1, 4), (9, 5), (25, 7)]:
        words = [str(word) for word in rng.choice(WORDS, length)]
        text = " ".join(word.capitalize() if rng.random() < 0.3 else word for word in words)
        yield text, [str(word) for word in rng.permutation(WORDS)[:size]]
    yield "Sleep and more sleep", ["pain", "cough", "no", "fever"]


def lagged_pairs(series: Array, k: int) -> tuple[Array, Array]:
    X = np.array([series[t - k : t] for t in range(k, len(series))])
    return X, series[k:]


def series_cases(rng: Rng) -> Cases:
    yield np.array([10.0, 20.0, 30.0, 40.0, 50.0]), 2
    for n, k in [(5, 1), (8, 3), (6, 4), (12, 5)]:
        yield numbers(rng, n), k
    yield balanced(rng, 7), 2
    yield np.zeros(6), 2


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
                'You miss words with capitals. "Pain" should count as "pain". If you call '
                "`lower()`, keep its result: it leaves the old string as it was.",
            ),
            Mistake(
                "raw_text",
                lambda text, vocabulary: [text.count(word) for word in vocabulary],
                'You search the raw text, which finds "pain" inside "painful" and misses "Pain".',
            ),
            Mistake(
                "presence_only",
                lambda text, vocabulary: np.minimum(bag_of_words(text, vocabulary), 1),
                "No count of yours passes 1. Do you write `= 1` for `+= 1`, or only test whether "
                "a word occurs?",
            ),
            Mistake(
                "absent_words_dropped",
                lambda text, vocabulary: [n for n in bag_of_words(text, vocabulary) if n],
                "Words that do not occur need a 0, so that entry j means the same for every text.",
            ),
            Mistake(
                "loops_over_letters",
                lambda text, vocabulary: [0] * len(vocabulary),
                "You find no words at all. Do you loop over `text` itself, which gives single "
                "letters, or never store the counts?",
            ),
            Mistake(
                "contains_only",
                lambda text, vocabulary: [int(word in text.lower()) for word in vocabulary],
                "`word in text` says only whether those letters occur somewhere. Split the text, "
                "and count whole words.",
            ),
            Mistake(
                "order_of_the_text",
                lambda text, vocabulary: [vocabulary.count(word) for word in text.lower().split()],
                "You make an entry for each word of the text. We want one for each word of the "
                "vocabulary.",
            ),
            Mistake(
                "counts_the_texts_words",
                lambda text, vocabulary: bag_of_words(text, text.lower().split()),
                "You count each word of the text. We want an entry for each word of the "
                "vocabulary.",
            ),
            Mistake(
                "vocabulary_sorted",
                lambda text, vocabulary: bag_of_words(text, sorted(vocabulary)),
                "Your counts are in alphabetical order. Keep the order of the vocabulary.",
            ),
            Mistake(
                "count_never_reset",
                lambda text, vocabulary: np.cumsum(bag_of_words(text, vocabulary)),
                "Each count includes those of the words before it. Start from 0 for every word.",
            ),
            Mistake(
                "first_word_only",
                lambda text, vocabulary: bag_of_words(text.split()[0], vocabulary),
                "Only the text's first word is counted. Is your `return` inside the loop?",
            ),
            Mistake(
                "returns_dictionary",
                lambda text, vocabulary: dict(
                    zip(vocabulary, bag_of_words(text, vocabulary), strict=True)
                ),
                "The counts are right, but we want a vector of them, in the vocabulary's order.",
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
            Mistake(
                "target_one_step_on",
                lambda series, k: (lagged_pairs(series, k)[0], series[1 : len(series) - k + 1]),
                "Each target is one step after the start of its window, which is right only for k "
                "= 1. It should follow the window's end.",
            ),
            Mistake(
                "target_starts_window",
                lambda series, k: (lagged_pairs(series, k)[0], series[:-k]),
                "Each target is the first of its own features. It should be the value after them.",
            ),
            Mistake(
                "first_pair_missing",
                lambda series, k: lagged_pairs(series[1:], k),
                "You start one pair late. `series[k]` has k values before it already.",
            ),
            Mistake(
                "window_one_short",
                lambda series, k: (lagged_pairs(series, k)[0][:, :-1], series[k:]),
                "Each row lacks its newest value. A slice stops before its end already.",
            ),
            Mistake(
                "window_holds_target",
                lambda series, k: (np.column_stack(lagged_pairs(series, k)), series[k:]),
                "Each row has k + 1 values, and the last is the target itself.",
            ),
            Mistake(
                "window_without_target",
                lambda series, k: (lagged_pairs(np.append(series, 0), k)[0], series[k:]),
                "X has one row too many. The last k values have no target after them.",
            ),
            Mistake(
                "lags_in_rows",
                lambda series, k: (lagged_pairs(series, k)[0].T, series[k:]),
                "Your X has a column for each pair. We want a row for each.",
            ),
            Mistake(
                "all_values_as_targets",
                lambda series, k: (lagged_pairs(series, k)[0], series),
                "Your y is the whole series, but the first k values have too few before them to "
                "be targets.",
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
                "Every row holds everybody's labels. Are your rows all one object, made once "
                "before the loop or repeated by `[row] * n`?",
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
            Mistake(
                "last_label_only",
                lambda lists, L: indicator_vectors([labels[-1:] for labels in lists], L),
                "You keep only each instance's last label. Does each label start a new row, or is "
                "the assignment outside the inner loop?",
            ),
            Mistake(
                "positions_for_labels",
                lambda lists, L: indicator_vectors([list(range(len(row))) for row in lists], L),
                "You mark each label's position in its list. The label itself is the column.",
            ),
            Mistake(
                "empty_lists_dropped",
                lambda lists, L: indicator_vectors([labels for labels in lists if labels], L),
                "An instance with no labels still needs its row, of zeros.",
            ),
            Mistake(
                "row_for_each_label",
                lambda lists, L: indicator_vectors([[j] for labels in lists for j in labels], L),
                "You make a row for each label. All the labels of one instance share a row.",
            ),
            Mistake(
                "first_instance_only",
                lambda lists, L: indicator_vectors(lists[:1] + [[]] * (len(lists) - 1), L),
                "Only the first row is filled. Is your `return` inside the loop?",
            ),
            Mistake(
                "width_from_the_data",
                lambda lists, L: indicator_vectors(
                    lists, max(max(row, default=0) for row in lists) + 1
                ),
                "Your columns stop at the largest label that occurs. There should be `L` of them.",
            ),
        ],
    ),
]
