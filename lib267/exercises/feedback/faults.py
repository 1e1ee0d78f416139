"""Faults that any function could have, as edits of the reference.

Each has words for what it does. They name the arguments, and never quote the reference.
"""

import ast
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lib267.exercises.feedback.evidence import listed
from lib267.runtime.trees import Place, called_name, changed, fill, places

STEPS = {
    "sqrt": "a square root", "abs": "an absolute value", "exp": "an exponential",
    "log": "a logarithm", "sum": "a sum", "mean": "a mean", "max": "a maximum", "min": "a minimum",
    "maximum": "a maximum", "minimum": "a minimum", "var": "a variance", "prod": "a product",
    "std": "a standard deviation", "median": "a median", "cumsum": "a running sum",
    "ceil": "rounding up", "floor": "rounding down", "round": "rounding to the nearest",
    "sort": "sorting", "sorted": "sorting", "unique": "the removal of repeats", "sign": "a sign",
    "lower": "the change to small letters", "inv": "an inverse", "sin": "a sine", "cos": "a cosine",
    "argmin": "the place of the least", "argmax": "the place of the greatest", "tanh": "a tanh",
    "log2": "a logarithm to base 2", "log10": "a logarithm to base 10", "norm": "a length",
    "cdf": "the lower tail", "sf": "the upper tail", "any": '"any"', "all": '"all"',
    "sigmoid": "a sigmoid",
}  # fmt: skip
CONFUSIONS = {
    "sum": "mean max", "mean": "sum median", "max": "min sum argmax", "min": "max argmin",
    "maximum": "minimum", "minimum": "maximum", "var": "std", "std": "var", "prod": "sum",
    "ceil": "floor round", "floor": "ceil round", "log": "log2 log10", "log2": "log", "sin": "cos",
    "cos": "sin", "argmin": "argmax min", "argmax": "argmin max", "cdf": "sf", "sf": "cdf",
    "any": "all", "all": "any", "sigmoid": "exp tanh",
}  # fmt: skip
INSIDE = {
    "exp": "the exponent",
    "sqrt": "what is under the square root",
    "log": "what is inside the logarithm",
    "sin": "the angle",
    "cos": "the angle",
}
#: `__n` is the number of points. Both factors are floats, or a list could double in a loop.
SCALINGS = {
    "2.0 * _": "is twice what it should be",
    "_ / 2": "is half what it should be",
    "-_": "has the wrong sign",
    "_ * __n": "is too large by a factor of the number of points",
    "_ / __n": "is divided by the number of points once too often",
}
ROUNDS = {
    "list(_)[:1]": "a loop ends after its first round, as when `return` is inside it",
    "list(_)[:-1]": "a loop stops one round short",
    "list(_)[1:]": "a loop skips its first round",
    "list(_)[-1:]": "only the last round of a loop counts",
}
SUMMARIES = {
    "__np.sum(_)": "the right values are added up into one number",
    "__np.mean(_)": "the right values are averaged into one number",
    "__np.prod(_)": "the right values are multiplied into one number",
    "_[0]": "only the first part of the right result is returned",
    "_[-1]": "only the last part of the right result is returned",
    "_[1:]": "the first part of the right result is left out",
    "_[:-1]": "the last part of the right result is left out",
    "__np.diag(_)": "a vector and the matrix with that diagonal are confused",
}
EXTRAS = {"abs(_)": "the absolute values", "_ ** 2": "the squares", "_ ** 0.5": "the square roots"}
COLUMN = "_.reshape(len(_), 1)"
BROADCAST = "shapes (n, 1) and (n,) are combined, which pairs every entry with every other"
BELOW = " in a denominator"
STRICTNESS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
REVERSED = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}

Edits = Iterator[tuple[Any, str]]


class Fault(NamedTuple):
    place: Place
    new: Any
    #: A clause that says what is wrong.
    words: str
    #: Something is missing, which is the commonest kind of fault.
    omits: bool


class Faults:
    def __init__(self, function: ast.FunctionDef, parameters: Sequence[str]) -> None:
        self._function = function
        #: The arguments that each variable is worked out from.
        self._sources = {name: {name} for name in parameters}
        self._parameters = parameters
        for node in ast.walk(function):
            if isinstance(node, ast.Assign):
                for name in _names(*node.targets) - {*parameters}:
                    self._sources.setdefault(name, set()).update(self._from(node.value))

    def __iter__(self) -> Iterator[Fault]:
        everywhere = list(places(Place(self._function)))
        for omits, kind in ((True, self._omissions), (False, self._slips)):
            for place in reversed(everywhere):
                for new, words in kind(place):
                    yield Fault(place, new, words + _where(place), omits)
        yield from self._early_returns(everywhere)
        yield from extras(self._function)

    def _from(self, node: ast.AST) -> set[str]:
        return {source for name in _names(node) for source in self._sources.get(name, ())}

    def _called(self, node: ast.expr, kind: str, beside: ast.expr | None = None) -> str:
        """Words for an operand, by the arguments that it has and its neighbour lacks."""
        match node:
            case ast.Name(name) if name in self._parameters:
                return f"the {kind} `{name}`"
            case ast.Call(ast.Name("len"), [ast.Name(name)]) if name in self._parameters:
                return f"the {kind} `len({name})`"
        if not (own := self._from(node)):
            return f"a constant {kind}"
        own = (own - self._from(beside) if beside else own) or own
        names = [f"`{name}`" for name in self._parameters if name in own]
        return f"a {kind} that depends on {listed(names)}" if len(names) < 3 else f"one {kind}"

    def _omissions(self, place: Place) -> Edits:
        match node := place.node:
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
                yield left, f"{self._called(right, 'term', left)} is missing"
                rest = fill("-_", right) if isinstance(op, ast.Sub) else right
                yield rest, f"{self._called(left, 'term', right)} is missing"
            case ast.BinOp(left, ast.Mult() | ast.MatMult(), right):
                yield left, f"{self._called(right, 'factor', left)} is missing"
                yield right, f"{self._called(left, 'factor', right)} is missing"
            case ast.BinOp(left, ast.Div(), right):
                yield left, f"the division by {self._called(right, 'number')} is missing"
            case ast.BinOp(left, ast.Pow(), right):
                raised = "squared" if getattr(right, "value", None) == 2 else "raised to its power"
                yield left, f"{self._called(left, 'number')} is not {raised}"
            case ast.UnaryOp(ast.USub(), inner):
                yield inner, "a minus sign is missing"
            case ast.Attribute(inner, "T"):
                yield inner, "a transpose is missing"
            case ast.Subscript(inner, ctx=ast.Load()) if getattr(inner, "attr", "") != "shape":
                whole = getattr(inner, "id", "")
                whole = f"`{whole}`" if whole in self._parameters else "an array"
                yield inner, f"all of {whole} is used where only a part of it belongs"
            case ast.Assign([ast.Subscript()]):
                yield ast.Pass(), "an entry that needs its own treatment is treated like the rest"
            case ast.If(orelse=[]):
                yield ast.Pass(), "a special case is not handled"
            case ast.Call(func, args, keywords):
                if (name := called_name(node)) in STEPS:
                    inner = func.value if _is_method(func) else [*args, node][0]  # type: ignore[attr-defined]
                    yield inner, f"{STEPS[name]} is missing"
                for keyword in keywords:
                    if keyword.arg in ("axis", "ddof"):
                        others = [other for other in keywords if other is not keyword]
                        words = "a variance divides by n, and not by n - 1"
                        if keyword.arg == "axis":
                            words = "a step works on the whole array, and not along one axis"
                        yield changed(node, keywords=others), words

    def _slips(self, place: Place) -> Edits:
        match node := place.node:
            case ast.BinOp(left, ast.Add() | ast.Sub(), right):
                if isinstance(right, ast.BinOp) and isinstance(right.op, ast.Div):
                    first = self._called(left, "term", right)
                    words = (
                        f"a bracket is misplaced, so that {first} is divided along with the next"
                    )
                    yield changed(right, left=changed(node, right=right.left)), words
                for side, term, other in (("right", right, left), ("left", left, right)):
                    for template, words in SCALINGS.items():
                        new = changed(node, **{side: fill(template, term)})
                        yield new, f"{self._called(term, 'term', other)} {words}"
                    yield changed(node, **{side: fill(COLUMN, term)}), BROADCAST
            case ast.BinOp(left, ast.Div(), right):
                divisor = self._called(right, "number")
                yield changed(node, op=ast.Mult()), f"it multiplies by {divisor}, and should divide"
                yield changed(node, left=right, right=left), "a fraction is upside down"
                yield changed(node, op=ast.FloorDiv()), "a division is rounded down"
                for step in ("_ - 1", "_ + 1"):
                    yield changed(node, right=fill(step, right)), "a denominator is off by one"
            case ast.BinOp(left, ast.Mult(), right):
                below = _where(place) == BELOW
                words = (
                    "it multiplies by a factor that belongs"
                    if below
                    else "it divides where it should multiply"
                )
                yield changed(node, op=ast.Div()), words
                yield changed(node, op=ast.Add()), "it adds where it should multiply"
                yield changed(node, left=fill(COLUMN, left)), BROADCAST
            case ast.BinOp(left, ast.MatMult(), right):
                yield changed(node, op=ast.Mult()), "a matrix product is taken entry by entry"
                yield changed(node, left=right, right=left), "a product is the wrong way round"
            case ast.BinOp(left, ast.Pow(), _):
                yield fill("abs(_)", left), "it takes an absolute value in place of a power"
                yield changed(node, op=ast.Mult()), "it multiplies in place of taking a power"
            case ast.Compare(ops=[op]) if type(op) in STRICTNESS:
                yield changed(node, ops=[STRICTNESS[type(op)]()]), "a tie goes to the wrong side"
                yield changed(node, ops=[REVERSED[type(op)]()]), "a comparison is reversed"
            case ast.If(test):
                words = "a test is the wrong way round, so that it holds just when it should not"
                yield changed(node, test=fill("not _", test)), words
            case ast.For() | ast.comprehension():
                for template, words in ROUNDS.items():
                    yield changed(node, iter=fill(template, node.iter)), words
            case ast.Call():
                yield from _call_slips(node)

    def _early_returns(self, everywhere: Sequence[Place]) -> Iterator[Fault]:
        *_, root = everywhere
        body = self._function.body
        for place in reversed(everywhere[:-1]):
            *_, statement, _ = place.outwards()
            if statement.field != "body" or not isinstance(statement.node, ast.Assign | ast.Return):
                continue
            edits = {}
            if place.parent is statement and isinstance(statement.node, ast.Return):
                edits = SUMMARIES
            elif isinstance(place.node, ast.BinOp | ast.Call):
                unused = [f"`{n}`" for n in self._parameters if n not in self._from(place.node)]
                rest = f"the step that uses {listed(unused)}" if unused else "a later step"
                edits = {
                    "_": f"it returns a value that is needed on the way, and {rest} is missing"
                }
            for template, words in edits.items():
                ending = ast.Return(fill(template, place.node))
                new = changed(self._function, body=[*body[: statement.index], ending])
                yield Fault(root, new, words, False)
            if "_" in edits and isinstance(last := body[-1], ast.Return) and last.value:
                product = ast.Return(ast.BinOp(last.value, ast.Mult(), place.node))
                factor = self._called(place.node, "value")
                words = (
                    f"the right result is multiplied by {factor}, which is only a step on the way"
                )
                yield Fault(root, changed(self._function, body=[*body[:-1], product]), words, False)


def extras(function: ast.FunctionDef) -> Iterator[Fault]:
    """A step too many, on the terms of a sum."""
    for place in places(Place(function)):
        call = place.node
        if isinstance(call, ast.Call) and call.args and called_name(call) in ("sum", "mean"):
            for template, step in EXTRAS.items():
                new = changed(call, args=[fill(template, call.args[0]), *call.args[1:]])
                yield Fault(place, new, f"it takes {step} of the terms before adding them", False)


def _call_slips(call: ast.Call) -> Edits:
    name = called_name(call)
    for other in CONFUSIONS.get(name, "").split():
        if isinstance(call.func, ast.Attribute):
            func: ast.expr = changed(call.func, attr=other)
        else:
            func = fill(other if other in ("min", "max") else f"__np.{other}", None)
        yield changed(call, func=func), f"it takes {STEPS[other]} in place of {STEPS[name]}"
    if name in INSIDE and call.args:
        for template, words in SCALINGS.items():
            yield changed(call, args=[fill(template, call.args[0])]), f"{INSIDE[name]} {words}"
    if name in ("var", "std"):
        keywords = [*call.keywords, ast.keyword("ddof", ast.Constant(1))]
        yield changed(call, keywords=keywords), "a variance divides by n - 1, and not by n"
    if name in ("sum", "mean", "var", "std", "max", "min", "argmax", "argmin", "norm"):
        others = [keyword for keyword in call.keywords if keyword.arg != "axis"]
        for axis in (0, 1):
            keywords = [*others, ast.keyword("axis", ast.Constant(axis))]
            new = changed(call, args=call.args[: not _is_method(call.func)], keywords=keywords)
            yield new, f"{STEPS[name]} is taken along the wrong axis"
        if _is_method(call.func) and call.args:
            yield changed(call, args=[]), f"{STEPS[name]} is over the whole array, and not one axis"


def _is_method(func: ast.expr) -> bool:
    root = func
    while isinstance(root, ast.Attribute):
        root = root.value
    return root is not func and getattr(root, "id", "") not in ("np", "math", "scipy", "stats")


def _names(*nodes: ast.AST) -> set[str]:
    return {n.id for node in nodes for n in ast.walk(node) if isinstance(n, ast.Name)}


def _where(place: Place) -> str:
    for at in place.outwards():
        outer = at.parent and at.parent.node
        if isinstance(outer, ast.Call) and at.field == "args" and called_name(outer) in INSIDE:
            return f" in {INSIDE[called_name(outer)]}".replace("in what is ", "")
        if isinstance(outer, ast.BinOp) and isinstance(outer.op, ast.Div) and at.field == "right":
            return BELOW
    return ""
