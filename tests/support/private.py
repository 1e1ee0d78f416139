"""A private course of two chapters, with a telltale value in everything that must stay private."""

import json
import os
import re
import sys

from support import edited, need, run
from support.classroom import write

SECRETS = {
    "reference": "kept_in_the_reference",
    "solution": "kept_in_the_solution",
    "private case": "86425",
    "private case's result": "44908",
    "key": "73159",
    "explanation": "kept_in_the_explanation",
    "verify": "kept_in_verify",
    "error of a mistake": "kept_in_an_error",
    "warning of a mistake": "kept_in_a_warning",
    "chapter 2": "kept_in_chapter_two",
}
EXERCISES = """
import warnings

import numpy as np

from lib267.exercises import Choice, Code, Mistake, Number, Right, Wrong


def data_range(x):
    "kept_in_the_reference"
    return np.max(x) - np.min(x)


def cases(rng):
    yield (np.array([2.0, 7.0, 3.0]),)
    yield (rng.uniform(1, 9, size=6).round(2),)


def private_cases(rng):
    yield (np.array([-86425.0, -41517.0]),)


def only_max(x):
    warnings.warn("kept_in_a_warning")
    return x.max()


def raises(x):
    raise ValueError("kept_in_an_error")


def verify(got, x):
    return None if got > x.max() else f"kept_in_verify {x}" if x.min() < 0 else "Too low."


EXERCISES = [
    Code(
        "data_range",
        data_range,
        cases,
        private_cases=private_cases,
        hints=["Find both ends first."],
        mistakes=[
            Mistake("only_max", only_max, "That is only the upper end."),
            Mistake("raises", raises, "It gives up."),
            Mistake("from_zero", lambda x: max(0, *x) - min(x), "Try -86425 and -41517."),
        ],
    ),
    Code("above", lambda x: x.max() + 1, cases, private_cases=private_cases, verify=verify),
    Number("shifted", "What is the range?", 73159, "kept_in_the_explanation"),
    Choice("which", "Which?", [Wrong("no", "This", "Not so."), Right("That", "kept_in_the_explanation")]),
]
"""
SET_UP = "# %%\nimport numpy as np\n\nfrom lib267 import check, hint, setup\n\nsetup()\n\n"
SOURCE = f'''{SET_UP}# %%
def data_range(x):
    """x: shape (n,). Returns a number."""
    # BEGIN SOLUTION
    # kept_in_the_solution
    highest = np.max(x)
    return highest - np.min(x)
    # END SOLUTION


# %%
def above(x):
    # BEGIN SOLUTION
    return np.abs(x).sum() + 1
    # END SOLUTION


# %% question="shifted"

# %% question="which"
'''
LATER = """
from lib267.exercises import Code


def double(x):
    return 2 * x  # kept_in_chapter_two


EXERCISES = [Code("double", double, lambda rng: [(1,), (4,)], hints=["kept_in_chapter_two"])]
"""
FILES = {
    "stats/__init__.py": 'from lib267.exercises import Course\n\nCOURSE = Course(__name__, version="1")',
    "stats/ch01_spread/__init__.py": "",
    "stats/ch01_spread/exercises.py": EXERCISES,
    "stats/ch02_later/__init__.py": "",
    "stats/ch02_later/exercises.py": LATER,
    "solutions/01_spread.py": SOURCE,
    "solutions/02_later.py": (
        f"{SET_UP}# %% [markdown]\n# kept_in_chapter_two\n\n"
        "# %%\ndef double(x):\n    # SOLUTION FROM REFERENCE\n"
    ),
}
RIGHT = {
    "data_range": "def data_range(x):\n    return max(x) - min(x)",
    "above": "def above(x):\n    return max(x) + 5",
    "shifted": "shifted = 73000 + 159",
    "which": "which = 'b'",
}


def need_root():
    need(sys.platform == "linux" and os.geteuid() == 0, "only Linux's root can become another user")


def lib267(folder, *args):
    return run(folder, "lib267", *args, "--course", "stats")


def built_course(folder, files=None):
    done = lib267(write(folder, FILES | (files or {})), "build")
    assert done.returncode == 0, done.stderr
    return folder


def answered(folder, **answers):
    blank = json.loads((folder / "notebooks" / "01_spread.ipynb").read_bytes())
    return edited(blank, **RIGHT | answers)


def secrets_in(text):
    return [what for what, value in SECRETS.items() if re.search(rf"(?<![0-9a-f]){value}", text)]
