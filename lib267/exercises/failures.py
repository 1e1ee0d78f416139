"""Put an exception into words for a beginner."""

import difflib
import re
from collections.abc import Iterable

from lib267.exercises.running import Raised

SHAPES = "The shapes do not fit together. Print each array's `.shape`"
ADVICE = [
    (r"NameError", "That name is not defined: check its spelling, and the function's arguments."),
    (r"UnboundLocalError", "The variable is read before anything is assigned to it."),
    (r"matmul|not aligned", f"{SHAPES}: `A @ B` needs as many columns in A as rows in B."),
    (r"broadcast", f"{SHAPES}: `*`, `+` and `-` work entry by entry, and `@` is a product."),
    (
        r"concatenat|same number of dimensions",
        f"{SHAPES}: joined arrays must agree along every other axis.",
    ),
    (r"truth value of an", "An `if` needs one truth value. For arrays use `np.where` or a mask."),
    (r"bitwise_xor|for \^", "In Python `^` is not a power. Write `**`."),
    (
        r"(0-dimensional|length-1|size-1) arrays",
        "That works on one number only. For arrays use numpy's function, such as `np.exp`.",
    ),
    (r"NoneType", "Something there is `None`. Does a function that you call lack a `return`?"),
    (r"ellipsis", "A `...` placeholder is still there."),
    (r"Cannot cast ufunc", "The array holds whole numbers, so `+=` and `-=` cannot store this."),
    (r"not callable", "Round brackets call a function. Multiply with `*`, and index with `[ ]`."),
    (r"positional argument", "Keep the `def` line as it was given, and check each call's inputs."),
    (r"IndexError.*(bounds|range)", "Positions run from 0 to the length minus 1."),
    (r"Singular matrix", "That matrix has no inverse on this input."),
    (r"OverflowError", "A number overflowed. Rearrange the formula, or work with logarithms."),
    (r"RecursionError", "The function calls itself without end."),
    (r"MemoryError", "It asks for more memory than there is."),
]
CAUSES = {
    "InputCalled": "calls `input()`, but nobody is there to type",
    "StdinNotImplementedError": "calls `input()`, but nobody is there to type",
    "SystemExit": "calls `exit()`",
}


def cause(raised: Raised, quote: bool = True) -> str:
    """The rest of a sentence that starts with "Your function" or "This cell"."""
    where = f" at `{raised.line}`" if raised.line else ""
    if raised.kind in CAUSES:
        return f"{CAUSES[raised.kind]}{where}."
    text = f": {raised.text.strip().rstrip('.')}" if quote and raised.text.strip() else ""
    return f"raises `{raised.kind}`{where}{text}."


def advice(raised: Raised) -> str:
    signature = f"{raised.kind} {raised.text}"
    return next((f" {tip}" for pattern, tip in ADVICE if re.search(pattern, signature)), "")


def broken_cell(name: str, what_happened: str, is_choice: bool) -> str:
    quotes = ' Put the letter in quotes, like `"a"`.' * (is_choice and "NameError" in what_happened)
    return f"The cell that defines `{name}` {what_happened}{quotes}"


def misspelling(name: str, defined: Iterable[str]) -> str:
    """A sentence on the name among `defined` that looks like a slip for this one, or ""."""
    spellings = {other.casefold(): other for other in defined if other != name}
    close = difflib.get_close_matches(name.casefold(), spellings, n=1, cutoff=0.75)
    return f"If `{spellings[close[0]]}` is your answer, rename it to `{name}`." if close else ""
