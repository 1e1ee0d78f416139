"""A private course of one function and one question, which each test alters."""

import json

from support import edited, run
from support.classroom import write

MARKERS = ("41.5", "86.25", "7319", "secret_spread", "5501")
RIGHT = "def spread(x):\n    return max(x) - min(x)"
EXERCISES = """
import numpy as np
from lib267.exercises import Code, Mistake, Number, Secret

def spread(x):
    secret_spread = np.max(x) - np.min(x)
    return secret_spread

def cases(rng):
    yield (np.array([2.0, 7.0, 3.0]),)
    yield (rng.uniform(1, 9, size=6).round(1),)

def private_cases(rng):
    yield (np.array([-86.25, -41.5]),)

OPTIONS = {}
MORE = []
# CHANGES
EXERCISES = [
    Code("spread", spread, cases, **{"private_cases": private_cases} | OPTIONS),
    Number("key", "Which?", 7319, "Yes."),
    *MORE,
]
"""
LESSON = """# %%
import numpy as np
from lib267 import check, setup
setup()

# %%
def spread(x):
    # BEGIN SOLUTION
    return np.ptp(x)
    # END SOLUTION

# %% question="key"
"""


def alter(folder, changes):
    write(folder, {"stats/ch01_hw/exercises.py": EXERCISES.replace("# CHANGES", changes)})
    return folder


def build(folder, changes="", lesson="", version="1"):
    files = {
        "stats/__init__.py": f"from lib267.exercises import Course\nCOURSE = Course(__name__, '{version}')",
        "stats/ch01_hw/__init__.py": "",
        "solutions/01_hw.py": LESSON + lesson,
    }
    env = {"PYTHONDONTWRITEBYTECODE": "1"}  # an edit may come within a second of the last
    done = run(
        alter(write(folder, files), changes), "lib267", "build", "--course", "stats", env=env
    )
    assert done.returncode == 0, done.stderr
    return folder


def answered(folder, source=RIGHT):
    blank = json.loads((folder / "notebooks" / "01_hw.ipynb").read_bytes())
    return edited(blank, spread=source, key="key = 1")


def hand_in(folder, **sources):
    write(folder, {f"class/{name}.ipynb": answered(folder, text) for name, text in sources.items()})
