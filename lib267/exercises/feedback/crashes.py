"""What a beginner can do about an exception."""

import re

from lib267.runtime.observations import Raised

SHAPES = "The shapes do not fit together. Print each array's `.shape`"
#: Numpy also has the word in its list of what an index may be.
PLACEHOLDER = r"ellipsis(?! \()"
#: Names that older books and answers use, and what took their place.
SUCCESSORS = {
    "numpy.math": "`math`, after `import math`",
    "numpy.asscalar": "the array's `.item()`",
    "scipy.stats.binom_test": "`scipy.stats.binomtest`",
    **{f"numpy.{name}": f"`{name}`" for name in ("float", "int", "complex", "object", "str")},
    **{
        f"scipy.misc.{name}": f"`scipy.special.{name}`"
        for name in ("comb", "factorial", "logsumexp")
    },
    **{
        f"numpy.{old}": f"`np.{new}`"
        for old, new in re.findall(
            r"(\w+):(\w+)",
            "product:prod cumproduct:cumprod alltrue:all sometrue:any round_:round trapz:trapezoid"
            " in1d:isin row_stack:vstack mat:asmatrix NaN:nan Inf:inf Infinity:inf infty:inf",
        )
    },
}
#: Advice that holds only if the line has the second pattern in it.
FOR_LINES = [
    (
        r"interpreted as an integer|only integer scalar arrays",
        r"np\.a?(max|min)\(.*,",
        "The second input of `np.max` or `np.min` is an axis. To compare entry by entry, use"
        " `np.maximum` or `np.minimum`.",
    ),
    (
        r"interpreted as an integer|indices must be|only integers",
        r"(\[[^\]]*|(range|zeros|ones|empty|reshape)\(.*)[^/]/[^/]",
        "A count or a position must be a whole number. `/` always gives a float, and `//` does not.",
    ),
    (
        r"only integers, slices",
        r"\[\w+\]",
        "A position must be a whole number, and here it is not.",
    ),
    (
        r"as a data type|data type not understood",
        r"(zeros|ones|empty)\(.*,",
        "The sizes of a new array go in one tuple, with its own brackets: `np.zeros((n, d))`.",
    ),
    (r"positional argument|missing.* required", "^$", "Keep the `def` line as it was given."),
    (r"NameError.*'xrange'", "", "That is from Python 2. Use `range`."),
]
ADVICE = [
    (
        r"truth value of a (Series|DataFrame)",
        "`if`, `and` and `or` need one truth value. Join masks with `&` and `|`, each in brackets.",
    ),
    (r"KeyError.*(not in index|are in the \[|not found)", "The table has no such label."),
    (
        r"NameError",
        "That name is not defined: it is not an argument, and no earlier line assigns or"
        " imports it.",
    ),
    (r"UnboundLocalError", "The variable is read before anything is assigned to it."),
    (r"can only concatenate", "`+` joins one list to another. It does no arithmetic on a list."),
    (r"matmul|not aligned", f"{SHAPES}: `A @ B` needs as many columns in A as rows in B."),
    (r"solve.*core dimension", f"{SHAPES}, and trace which input gave the matrix its size."),
    (r"broadcast", f"{SHAPES}: `*`, `+` and `-` work entry by entry, and `@` is a product."),
    (r"at least one array", "The list of arrays to join is empty on this input."),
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
    (r"NoneType", "Something there is `None`. A call that returns nothing gives that."),
    (PLACEHOLDER, "A `...` placeholder is still there."),
    (r"Cannot cast ufunc", "The array holds whole numbers, so `+=` and `-=` cannot store this."),
    (r"not callable", "Round brackets call a function. Multiply with `*`, and index with `[ ]`."),
    (
        r"positional argument|missing.* required",
        "That call gives a function too many or too few inputs.",
    ),
    (r"keyword argument", "That function has no option of that name. `help` lists those it has."),
    (r"IndexError.*(bounds|range)", "Positions run from 0 to the length minus 1."),
    (r"too many indices|invalid index to scalar", "It is indexed along more axes than it has."),
    (r"AxisError", "The array does not have that axis: a vector has only axis 0."),
    (r"values to unpack", "There are not as many items on the right as names on the left."),
    (
        r"(float|int)\d*' object (is not (iterable|subscriptable)|has no len)|type '\S*(float|int)",
        "A single number is used as if it were a list or an array.",
    ),
    (
        r"interpreted as an integer|indices must be|only integers|arrays used as indices",
        "A count or a position must be a whole number, and not a float.",
    ),
    (
        r"only integer scalar arrays",
        "A whole array is given where an axis, a size or a position belongs. Look at which call"
        " each input goes to.",
    ),
    (
        r"inhomogeneous",
        "The items are not all of one size, so they make no array. Look at where they are made.",
    ),
    (r"element with a sequence", "A whole array is stored where one number belongs."),
    (r"empty sequence|zero-size array|arg is an empty", "There is nothing there to choose from."),
    (r"equal division", "`np.split` makes only equal parts, and here there is a remainder."),
    (r"cannot reshape", "Reshaping cannot change how many entries there are."),
    (r"'list' object has no|for [-+*/@].*'list'|multiply sequence", "A list is not an array."),
    (r"module .* has no attribute", "The library has nothing of that name: check its spelling."),
    (
        r"has no attribute",
        "A full stop asks an object for one of its own parts, and it has none of that name.",
    ),
    (r"KeyError", "The dictionary or table has no such key yet."),
    (r"ZeroDivisionError", "The number that it divides by is 0 on this input."),
    (r"math domain error|expected a \w+ input", "It takes a log or a root of too small a number."),
    (r"must be square|must be at least two-dim", "That needs a square matrix."),
    (r"positive definite", "That factorisation needs all eigenvalues to be positive."),
    (r"larger sample than", "Without replacement, there is too little to draw from."),
    (r"AssertionError", "Your own `assert` refuses an input that the exercise allows."),
    (r"Singular matrix", "That matrix has no inverse here: some of its columns repeat others."),
    (r"OverflowError", "A step gives a number too large for a float."),
    (r"negative integer powers", "Numpy refuses that for whole numbers. Make the base a float."),
    (r"negative dimensions", "A size comes out below 0 on this input."),
    (r"support item assignment", "Only a list or an array can have an entry replaced."),
    (r"unhashable", "A list, a set or an array cannot be a key, or a member of a set."),
    (r"not sum to 1", "The probabilities to draw with must add up to 1."),
    (r"boolean index did not match", f"{SHAPES}: a mask needs one entry for each entry."),
    (r"RecursionError", "The function calls itself without end: no case stops it on this input."),
    (r"MemoryError", "It asks for more memory than there is."),
]
#: After these, a search for a slip would add nothing, or would only make the error go away.
PLAIN = (
    r"NameError|OverflowError|keyword argument|has no attribute|for \^|bitwise_xor|" + PLACEHOLDER
)
#: What a warning says about a result that is not finite.
CURES = [
    (r"overflow", "A step gives a number too large for a float."),
    (r"empty slice", "A slice or a mask selects too few entries to average."),
    (r"[Dd]egrees of freedom", "A variance is taken of no entries, or of one with `ddof=1`."),
    (r"in log", "It takes the logarithm of 0, or of a negative number."),
    (r"in sqrt", "It takes the square root of a negative number."),
    (r"divide", "A division there has no finite result."),
]


def advice(raised: Raised) -> str:
    missing = re.match(r"module '([\w.]+)' has no attribute '(\w+)'", raised.text)
    if missing and (successor := SUCCESSORS.get(".".join(missing.groups()))):
        return f"Older versions had that name, but it has been removed. Use {successor}."
    fitting = [(error, tip) for error, line, tip in FOR_LINES if re.search(line, raised.line)]
    return _looked_up(fitting + ADVICE, f"{raised.kind} {raised.text}")


def speaks_for_itself(raised: Raised) -> bool:
    return bool(re.search(PLAIN, f"{raised.kind} {raised.text}"))


def cure(warning: str) -> str:
    return _looked_up(CURES, warning)


def _looked_up(table: list[tuple[str, str]], text: str) -> str:
    return next((tip for pattern, tip in table if re.search(pattern, text)), "")
