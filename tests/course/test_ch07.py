"""Chapter 7's prose agrees with its data, and its questions with their working."""

import re
from itertools import product

import numpy as np
import pytest
from scipy import stats

from lib267 import check, decisions
from lib267.course.ch07_prediction import costs, explorers, numeric_targets

from support import COURSE, caption, quoted, solved

ANSWERS = {name: getattr(e, "answer", None) for name, e in COURSE.chapter(7).exercises.items()}


def test_the_clinic():
    names, printed = solved(7).names, solved(7).printed
    assert np.array_equal(names["clinic"], costs.CLINIC)
    assert printed.count("-> [1 1 1]") == 2
    home, treat = costs.CLINIC @ [0.8, 0.2]
    quoted(7, f"costs {home:.1f} a patient", f"of the time, and costs {treat:.1f}")
    home, treat = costs.CLINIC @ [0.7, 0.3]
    quoted(7, f"home has an expected cost of {home:.0f}")
    assert ANSWERS["cost_of_treating"] == pytest.approx(treat)
    bills = {rule: float(bill) for rule, bill in re.findall(r"^\((.*)\) (\S+)$", printed, re.M)}
    assert min(bills, key=bills.get) == "0, 1, 1"
    assert "at a time: [0 1 1]" in printed
    quoted(7, f"expected cost of {bills['0, 1, 1']}", f"and cost {bills['0, 0, 1']}")


def test_costs_move_the_penguin_decisions():
    def changes(**settings):
        text = caption(explorers.costs_move_decisions, **settings)
        return [int(length) for length in re.findall(r"from (\d+) mm", text)]

    before, after = changes(), changes(chinstrap=5)
    quoted(
        7,
        f"from {np.ptp(before)} mm to {np.ptp(after)} mm",
        "from {} to {} mm".format(*changes(test=0.3)),
    )
    joint = []
    for name in explorers.SPECIES:
        flippers = explorers.BIRDS["flipper_length_mm"][explorers.BIRDS["species"] == name]
        joint.append(len(flippers) * stats.norm.pdf(190, flippers.mean(), flippers.std()))
    (probs,) = explorers.species_probabilities(np.array([190.0]))
    assert probs == pytest.approx(joint / sum(joint))
    assert probs[0] > 0.5
    assert after[0] < 190


def test_mean_median_and_quantile():
    days, visits = explorers.DAYS, explorers.VISITS
    stretched = (days.sum() - days.max() + 1016) / len(days)
    quoted(
        7,
        f"same {len(days)} strikes, one cost says {days.mean():.0f} days",
        f"the other says {np.median(days):.0f}",
        f"lasted {days.max():.0f} days",
        f"from {days.mean():.1f} to {stretched:.1f} days. The median stays at {np.median(days):.0f}",
        f"whose mean is {visits.mean():.2f}",
        f"More: {np.quantile(visits, 0.8):.0f} slots",
        f"reserve only {np.median(visits):.0f}, the median",
    )
    assert "squared cost:  43.0\nabsolute cost: 27.0" in solved(7).printed
    assert "Mean 55.6 days, median 27." in caption(explorers.mean_against_median, longest=1016)
    assert 0.799 < np.mean(visits <= 4) < 0.8
    for under, over, slots in [(4, 1, 5), (8, 2, 5), (1, 1, 1)]:
        assert f"Reserve {slots}," in caption(explorers.reserving_slots, under=under, over=over)


def gaussian_split(f, truth, var):
    """The split for X ~ N(0, 1), by a quadrature that is exact for these polynomials."""
    x, weights = np.polynomial.hermite_e.hermegauss(5)
    values = np.concatenate([truth(x) - np.sqrt(var), truth(x) + np.sqrt(var)])
    probs = np.hstack([np.eye(5), np.eye(5)]) / 2
    return decisions.split_squared_error(f(x), weights / weights.sum(), probs, values)


def test_the_error_split():
    assert gaussian_split(np.zeros_like, lambda x: x, 1) == pytest.approx((1, 1))
    reducible, _ = gaussian_split(np.zeros_like, lambda x: 2 * x, 1)
    assert ANSWERS["error_of_saying_zero"] == pytest.approx(reducible)
    assert gaussian_split(np.ones_like, np.square, 0) == pytest.approx(
        (ANSWERS["best_line_leftover"], 0)
    )
    parts = gaussian_split(lambda x: -0.4 + 1.7 * x, lambda x: x + 0.6 * x**2, 0.5)
    text = caption(explorers.error_floor, w0=-0.4, w1=1.7, bend=0.6, var=0.5)
    assert "reducible {:.2f} + irreducible {:.2f}".format(*parts) in text
    assert "Error 1.00 = reducible 0.00" in caption(explorers.error_floor, w1=1)
    assert "Error 2.00 = reducible 2.00" in caption(
        explorers.error_floor, w0=1, w1=1, bend=1, var=0
    )


def test_the_lab():
    names = solved(7).names
    rules, bills, (x, y) = names["rules"], names["bills"], names["train"]
    for g in range(4):
        own = y[x == g]
        summaries = [np.bincount(own).argmax(), np.median(own), round(own.mean())]
        summaries.append(np.quantile(own, 0.8, method="inverted_cdf"))
        assert [rule[g] for rule in rules.values()] == summaries
    gaps = round(y.mean()) - names["test"][1]
    flat = np.maximum(gaps, -4 * gaps).mean()
    within = np.mean([y[x == g].var() * np.mean(x == g) * 4 for g in range(4)])
    quoted(
        7,
        f"is only {y.var() - within:.1f}, beside an irreducible {within:.1f}",
        "reserve {}, {}, {} and {} slots".format(*rules["clinic"]),
        f"at a cost of {bills['clinic']:.2f} a patient",
        f"everybody, costs {flat:.2f}, which is {flat / bills['clinic'] - 1:.0%} more",
        f"own average costs {bills['squared']:.2f}",
        f"most often, costs {bills['0-1']:.2f}",
    )
    assert np.mean(rules["clinic"][x] > y) > 0.5


def test_neighbouring_records_come_in_runs():
    records, is_test = solved(7).names["records"], solved(7).names["is_test"]
    rows = np.column_stack([column for name, column in records.items() if name != "visits"])
    repeats = (rows[1:] == rows[:-1]).all(axis=1)
    _, copies = np.unique(rows, axis=0, return_counts=True)
    by_chance = np.sum((copies / len(rows)) ** 2)
    quoted(7, f"In {repeats.mean():.0%} of rows", f"match under {np.ceil(100 * by_chance):.0f}% of")
    assert np.corrcoef(records["visits"][1:], records["visits"][:-1])[0, 1] > 0.4
    runs_cut = np.sum(repeats & (is_test[1:] != is_test[:-1]))
    assert runs_cut < 0.02 * np.sum(~repeats)


def test_the_questions():
    assert ANSWERS["label_subsets"] == len(set(product([0, 1], repeat=5)))
    y, grid = np.repeat([0, 2, 3, 15], [8, 5, 3, 4]), np.arange(0, 15, 0.25)
    assert (
        ANSWERS["best_under_absolute_cost"] == grid[np.abs(y - grid[:, np.newaxis]).sum(1).argmin()]
    )
    assert check("best_under_absolute_cost", y.mean()).mistake == "mean"
    assert check("best_under_absolute_cost", np.abs(y - 2).mean()).mistake == "gives_cost"


def test_a_cost_with_a_jump_still_has_a_best_prediction():
    y = np.array([0.0, 4.0, 5.0, 6.0, 30.0])
    best = numeric_targets.cheapest_constant(y, np.arange(30.0), lambda a, y: np.abs(a - y) > 1)
    assert best == 5


def test_a_wrong_total_is_named_even_when_it_spoils_the_mode_or_median():
    for values in ([4, 4, 5, 6, 5], [4, 4, 5, 6, 2]):
        message = numeric_targets.verify_summaries(np.array(values), 4, 5, 6)
        assert f"add up to {sum(values)}, not 5 × 6" in message
