"""Small changes to one piece of a function's syntax tree, each with a remark on that piece.

The audit makes slips in right code with them, and `check` looks for the one that mends wrong code.
A remark says where to look, and never what to write. `{}` in it stands for the piece.
"""

import ast
import functools
import re
from collections.abc import Iterator, Sequence
from typing import Any

from lib267.runtime.trees import (
    Place,
    called_name,
    changed,
    fill,
    is_module_or_function,
    places,
    replaced,
)

Edits = Iterator[tuple[Any, str]]
OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
_PAIRS = "sum mean, min max, argmin argmax, minimum maximum, var std, floor ceil, zeros ones, "
_PAIRS += "zeros_like ones_like, sin cos, any all, cdf sf, exp log"
LOOKALIKES = {a: b for pair in _PAIRS.split(", ") for a, b in (pair.split(), pair.split()[::-1])}
DROPPABLE = {"abs", "sqrt", "exp", "log", "tanh", "ceil", "floor", "sort", "sorted", "cumsum"}
#: To move one of these on to a constant is to drop it, which has a remark of its own.
IDLE_ON_A_CONSTANT = {
    "float",
    "int",
    "round",
    "abs",
    "array",
    "asarray",
    "sum",
    "mean",
    "max",
    "min",
}
SYMMETRIC = {"min", "max", "minimum", "maximum", "logaddexp", "isclose", "allclose", "hypot"}
REDUCTIONS = {"sum", "mean", "var", "std", "min", "max", "argmin", "argmax", "prod", "norm"}
REDUCTIONS |= {"concatenate", "stack", "cumsum", "sort", "any", "all", "logsumexp"}
EARLY = "is it indented too far, so that the loop ends in its first round"
FALSE_ZERO = "is it meant that the number 0 counts as false there"
#: As `not _`, but for 0. A truth value stays what it was.
IS_ABSENT = "_ is None or _ is False or _ is __np.False_"
NEEDLESS = "does the exercise ask for this special case at all"
FIXED = "should the number `{}` be fixed, whatever the inputs are"
USUAL = "are the values that go into this step the right ones"
#: These round a value or keep it in bounds. A change to the bound may only switch them off.
ROUNDINGS, BOUNDS = {"int", "round"}, {"min", "max", "minimum", "maximum", "clip"}
ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div)
ALTERNATIVES = {
    "sum": "prod cumsum max",
    "prod": "sum",
    "mean": "median",
    "median": "mean",
    "log10": "log",
    "log2": "log",
    "argmin": "min",
    "argmax": "max",
    "min": "argmin minimum",
    "max": "argmax maximum",
    "cdf": "ppf pdf",
    "pdf": "cdf ppf",
    "ppf": "cdf",
    "pmf": "cdf",
    "round": "ceil floor",
    "sort": "argsort",
    "dot": "outer multiply",
    "hstack": "vstack column_stack",
    "vstack": "hstack column_stack",
}
#: What an edit may rename a called function to.
FUNCTION_NAMES = sorted({*LOOKALIKES, *" ".join(ALTERNATIVES.values()).split()})
STEPS = {
    # First, since every other step makes a copy too.
    "is `{}` changed later, so that you need a copy": ["_.copy()"],
    "is a square or a square root missing from `{}`": ["_ ** 2", "__np.sqrt(_)"],
    "is the sign of `{}` right": ["-_", "abs(_)"],
    "is a constant factor missing from `{}`": ["2 * _", "_ / 2"],
    "is `{}` off by one": ["_ + 1", "_ - 1"],
    "is it `{}` that you need there, or its complement or reciprocal": ["1 - _", "1 / _"],
    "is a log or an exp missing from `{}`": ["__np.log(_)", "__np.exp(_)"],
    "do the axes of `{}` line up as you intend": ["_.T", "_[..., None]"],
    "should the entries of `{}` be summed or averaged": ["__np.sum(_)", "__np.mean(_)"],
}


def _renamed(call: ast.Call, name: str) -> ast.Call:
    field = "attr" if isinstance(call.func, ast.Attribute) else "id"
    return changed(call, func=changed(call.func, **{field: name}))


def slips(node: object, any_sign: bool = False) -> Edits:
    """Another operator, constant or function; operands swapped; a term dropped."""
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        for other in OPERATORS.get(type(node.op), ()):
            yield changed(node, op=other()), "is the operator in `{}` the one you mean"
    match node:
        case ast.BinOp(left, op, right):
            yield from ((side, "does every part of `{}` belong there") for side in (left, right))
            if isinstance(op, ast.Div) or (isinstance(op, ast.Sub) and not any_sign):
                yield changed(node, left=right, right=left), "is `{}` the right way round"
        case ast.Compare(ops=[op]):
            for other in OPERATORS.get(type(op), ()):
                yield changed(node, ops=[other()]), "is `{}` the comparison you mean, ties included"
        case ast.UnaryOp(operand=inner):
            yield inner, "is the sign, or the negation, in `{}` right"
        case ast.Attribute(value=inner, attr="T"):
            yield inner, "does `{}` need its transpose"
        case ast.Constant(value=bool(flag)):
            yield ast.Constant(not flag), "is `{}` the right way round"
        case ast.Constant(value=int(number)):
            yield from ((ast.Constant(number + k), "is the number `{}` right") for k in (1, -1))
        case ast.Constant(value=float(number)):
            yield ast.Constant(2 * number or 1.0), "is the number `{}` right"
        case ast.Call():
            yield from _call_slips(node)


def _call_slips(call: ast.Call) -> Edits:
    name, args = called_name(call), call.args
    if name in LOOKALIKES:
        yield _renamed(call, LOOKALIKES[name]), f"is `{name}` the function you need"
    if name in DROPPABLE and len(args) == 1:
        yield args[0], f"does `{name}` belong there"
    if name == "len":
        yield fill("_ - 1", call), "is `{}` off by one"
    if name in ("range", "arange") and len(args) == 1:
        yield changed(call, args=[ast.Constant(1), *args]), "does `{}` start in the right place"
        yield changed(call, args=[fill("_ + 1", args[0])]), "does `{}` stop in the right place"
    if len(args) > 1 and name not in SYMMETRIC:
        swapped = changed(call, args=[args[1], args[0], *args[2:]])
        yield swapped, "are the arguments of `{}` in the right order"
    for keyword in call.keywords:
        if keyword.arg in ("axis", "ddof", "keepdims", "replace", "p", "size"):
            rest = [other for other in call.keywords if other is not keyword]
            yield changed(call, keywords=rest), f"does `{keyword.arg}` belong there"


def brackets(node: object) -> Edits:
    """The same symbols, grouped another way."""
    remark = "where do the brackets belong in `{}`, and so what is worked out first"
    if isinstance(node, ast.BinOp):
        yield from ((new, remark) for new in _sink(node.left, node, "left", "right"))
        yield from ((new, remark) for new in _sink(node.right, node, "right", "left"))
        factors, head = [], node
        while isinstance(head, ast.BinOp) and isinstance(head.op, ast.Mult):
            factors.append(head.right)
            head = head.left  # type: ignore[assignment]
        if len(factors) > 1 and isinstance(head, ast.BinOp):  # a / b * c * d
            product = functools.reduce(
                lambda a, b: ast.BinOp(a, ast.Mult(), b), factors, head.right
            )
            yield changed(head, right=product), remark
    match node:
        case ast.Call(args=[ast.BinOp() as inner, *rest]):
            for side, part in (("left", inner.left), ("right", inner.right)):
                if not (isinstance(part, ast.Constant) and called_name(node) in IDLE_ON_A_CONSTANT):
                    yield changed(inner, **{side: changed(node, args=[part, *rest])}), remark
        case ast.Call(args=[ast.Call(args=[innermost]) as call]):
            yield (
                changed(call, args=[changed(node, args=[innermost])]),
                "is the order of the steps in `{}` right",
            )
        case ast.UnaryOp(operand=ast.BinOp() as inner):
            yield changed(inner, left=changed(node, operand=inner.left)), remark


def _sink(inner: Any, outer: ast.BinOp, side: str, edge: str) -> Iterator[ast.AST]:
    """`inner`, with `outer`'s operation applied to just some part along its `edge`."""
    if isinstance(inner, ast.BinOp | ast.UnaryOp):
        field = edge if isinstance(inner, ast.BinOp) else "operand"
        part = getattr(inner, field)
        for new in (changed(outer, **{side: part}), *_sink(part, outer, side, edge)):
            yield changed(inner, **{field: new})
    elif isinstance(inner, ast.Call) and inner.args:
        part, *rest = inner.args
        for new in (changed(outer, **{side: part}), *_sink(part, outer, side, edge)):
            yield changed(inner, args=[new, *rest])


def two_factors(node: object) -> Edits:
    match node:
        case ast.BinOp(ast.BinOp(rest, ast.Mult()), ast.Mult()):
            yield rest, "does every part of `{}` belong there"


def fixed_numbers(function: ast.FunctionDef) -> Iterator[tuple[Place, ast.AST]]:
    """Where an unusual number first stands, and the function with an input or a size for it."""
    names = [argument.arg for argument in function.args.args]
    found: dict[float, list[Place]] = {}
    for place in places(Place(function), lambda at: isinstance(at.node, ast.arguments)):
        match place.node:
            case ast.Constant(int(number) | float(number)) if number not in (0, 0.5, 1, 2):
                found.setdefault(number, []).append(place)
    for number, (first, *_) in found.items():
        for template in ("_", "len(_)", "_.shape[1]", "len(_) - 1")[: 4 if number > 2 else 1]:
            for name in names:
                new = fill(template, ast.Name(name, ast.Load()))
                yield first, replaced(function, {at.node for at in found[number]}, new)


def other_variable(node: object, names: Sequence[str]) -> Edits:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in names:
        for name in names:
            if name != node.id:
                yield ast.Name(name, ast.Load()), "is `{}` the variable you mean there"


def details(node: object) -> Edits:
    """Axes, indices, counts and starting values."""
    match node:
        case ast.Call(func=ast.Name(id="len"), args=[counted]):
            for other in (
                "_.size",
                "_.shape[1]",
                "__np.sum(_)",
                "__np.linalg.norm(_)",
                "len(_) + 1",
            ):
                yield fill(other, counted), "is `{}` what you mean to count"
        case ast.Attribute(value=counted, attr="size"):
            yield fill("len(_)", counted), "is `{}` what you mean to count"
        case ast.Call():
            yield from _call_details(node)
        case ast.Subscript(slice=ast.Tuple(elts=[first, second, *rest]) as index):
            swapped = changed(index, elts=[second, first, *rest])
            yield changed(node, slice=swapped), "are the indices of `{}` in the right order"
        case ast.Subscript(slice=ast.Call() as position, ctx=ast.Load()):
            yield position, "is it the entry `{}` that you need, or its position"
        case ast.Slice(lower, upper):
            yield changed(node, lower=upper, upper=lower), "is `{}` the part that you want"
            for end, bound in (("lower", lower), ("upper", upper)):
                shifted = [fill(f"_ {sign} 1", bound) for sign in "+-"] if bound else []
                for new in (*shifted, None if bound else ast.Constant(1 if end == "lower" else -1)):
                    yield changed(node, **{end: new}), "does `{}` start and stop where it should"
        case ast.Assign(value=start):
            for new in _without_bound(start):
                yield changed(node, value=new), "is that the right value to start from"
        case ast.Constant(value=float(number)):
            yield from (
                (ast.Constant(number * k), "is the number `{}` right") for k in (10, 0.1, 0.5)
            )
        case ast.BinOp(ast.List(elts=[ast.List() | ast.BinOp() as row]), ast.Mult(), count):
            rows = changed(fill("[0 for __row in range(_)]", count), elt=row)
            yield rows, "are the rows of `{}` separate lists, or one list repeated"
        case ast.BinOp(op=ast.Mult() | ast.BitXor()):
            for op in (ast.MatMult, ast.Pow):
                yield changed(node, op=op()), "is the operator in `{}` the one you mean"
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            yield changed(node, op=ast.Mult()), "is the operator in `{}` the one you mean"
        case ast.BinOp(left, ast.MatMult(), right):
            yield changed(node, left=right, right=left), "is `{}` the right way round"
        case ast.UnaryOp(ast.Invert(), inner):
            yield (
                fill("1 - _", inner),
                "does `{}` do what you think, given that `~` negates only booleans",
            )


def _without_bound(start: ast.expr) -> Iterator[ast.expr]:
    """A 0 or 1 that is assigned, made infinite. Inside a formula that would only switch a part off."""
    match start:
        case ast.Constant(value=int(0 | 1)):
            yield from (ast.Constant(float(text)) for text in ("inf", "-inf"))
        case ast.Tuple(items) | ast.List(items):
            for i, item in enumerate(items):
                for new in _without_bound(item):
                    yield changed(start, elts=[*items[:i], new, *items[i + 1 :]])


def _call_details(call: ast.Call) -> Edits:
    name, given = called_name(call), {keyword.arg for keyword in call.keywords}
    for other in ALTERNATIVES.get(name, "").split():
        yield _renamed(call, other), f"is `{name}` the function you need"
    options: list[tuple[str, Any]] = [("axis", 0), ("axis", 1), ("keepdims", True)] * (
        name in REDUCTIONS
    )
    options += [("ddof", 1)] * (name in ("var", "std")) + [("lower", True)] * ("triangular" in name)
    options += [("dtype", "float")] * name.endswith("_like")
    for option, value in options:
        if option not in given:
            keywords = [*call.keywords, ast.keyword(option, ast.Constant(value))]
            yield changed(call, keywords=keywords), f"what should `{option}` be in `{{}}`"
    if len(call.args) == 1:
        yield call.args[0], f"does `{name}` belong there"
    if isinstance(call.func, ast.Attribute) and not call.args:
        yield call.func.value, f"does `{name}` belong there"
    for i in range(1, len(call.args) - 1):
        args = [*call.args[:i], call.args[i + 1], call.args[i], *call.args[i + 2 :]]
        yield changed(call, args=args), "are the arguments of `{}` in the right order"


def missing_step(node: object) -> Edits:
    if _is_value(node):
        yield from ((fill(step, node), remark) for remark, steps in STEPS.items() for step in steps)


def _is_value(node: object) -> bool:
    if isinstance(getattr(node, "left", None), ast.List):
        return False
    if isinstance(node, ast.Name):
        return isinstance(node.ctx, ast.Load)
    return isinstance(node, ast.BinOp | ast.Call) or (
        isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load)
    )


def special_cases(node: Any) -> Edits:
    """Tried first, because many another edit of a condition works only by making it never hold."""
    for field in {ast.comprehension: ["ifs"], ast.BoolOp: ["values"]}.get(type(node), ["test"]):
        tests = getattr(node, field, [])
        for i, test in enumerate(tests if isinstance(tests, list) else [tests]):
            if field == "values" and i == 0 and isinstance(getattr(node, "op", None), ast.Or):
                yield test, FALSE_ZERO
            negated = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
            if isinstance(value := test.operand if negated else test, ast.Name):
                new: Any = fill(IS_ABSENT if negated else f"not ({IS_ABSENT})", value)
                new = [*tests[:i], new, *tests[i + 1 :]] if isinstance(tests, list) else new
                yield changed(node, **{field: new}), FALSE_ZERO
    match node:
        case ast.If(test) | ast.IfExp(test):
            # The usual side of `==` or `!=` is no special case, but the work itself.
            op = type(getattr(test, "ops", [None])[0])
            for always in (False, True):
                is_usual = op is (ast.Eq if always else ast.NotEq)
                yield changed(node, test=ast.Constant(always)), USUAL if is_usual else NEEDLESS
        case ast.BoolOp(values=values):
            every = "all the" if values[2:] else "both"
            for i in reversed(range(len(values))):
                rest = [*values[:i], *values[i + 1 :]]
                new = changed(node, values=rest) if rest[1:] else rest[0]
                yield new, f"does the exercise ask for {every} conditions in `{{}}`"
        case ast.Call(args=args) if (name := called_name(node)) in ROUNDINGS or (
            name in BOUNDS and len(args) > 1
        ):
            for value in args[:2]:
                if not isinstance(value, ast.Constant):
                    yield value, f"does the exercise ask for `{name}` there at all"
        case ast.comprehension(ifs=[_, *_]):
            yield changed(node, ifs=[]), NEEDLESS
        case ast.Subscript(whole, ast.Compare(), ast.Load()):
            yield whole, "should `{}` leave anything out"


def idle_statements(node: object) -> Edits:
    """A statement that does nothing, made to do what it seems to mean."""
    match node:
        case ast.Expr(ast.Name("next")):
            yield ast.Continue(), "does that line do anything"
        case ast.Expr(ast.Call(func, args) as call) if called_name(call) != "print":
            subject = [*args, None][0] if is_module_or_function(func) else func.value  # type: ignore[attr-defined]
            if isinstance(subject, ast.Name):
                kept = ast.Assign([ast.Name(subject.id, ast.Store())], call)
                yield kept, "is the result of that call kept anywhere"


def where_only(sentence: str) -> str:
    """Without its question, if that is whether something should be left out."""
    return re.sub(r"`: does .*(belong there|at all)\?$", "`.", sentence)


def is_sweeping(remark: str) -> bool:
    """Is this about a missing step, which would spoil nearly every case? A sign need not."""
    patterns = (re.escape(step).replace("`\\{\\}`", ".*") for step in STEPS if "sign" not in step)
    return any(re.search(pattern, remark) for pattern in patterns)


def needless_line(node: object) -> Edits:
    """Tried before a line is moved or changed, which may be only to switch it off."""
    if isinstance(node, ast.stmt) and not isinstance(node, ast.Return | ast.FunctionDef):
        yield ast.Pass(), "does that line belong there"


def statements(node: object) -> Edits:
    """A statement that accumulates when it should not, or the other way about."""
    match node:
        case ast.AugAssign(target=target, value=value):
            yield ast.Assign([target], value), "should this build on the old value, or replace it"
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            for op in ARITHMETIC:
                yield (
                    ast.AugAssign(target, op(), value),
                    "should this replace the old value, or build on it",
                )
        case ast.If(test=ast.Compare(left, _, [right]), body=body):
            for best, value in ((left, right), (right, left)):
                if isinstance(best, ast.Name):
                    update = ast.Assign([ast.Name(best.id, ast.Store())], value)
                    yield changed(node, body=[*body, update]), f"does `{best.id}` ever get updated"
    if isinstance(node, ast.If):
        yield changed(node, body=[*node.body, ast.Break()]), "should the loop go on once this holds"


def placements(block: list[ast.stmt]) -> Iterator[tuple[list[ast.stmt], ast.stmt, str]]:
    """The block with one statement moved, that statement, and the remark."""
    for i, here in enumerate(block):
        before, after = block[:i], block[i + 1 :]
        if isinstance(here, ast.For | ast.While | ast.If):
            *rest, last = here.body
            if isinstance(last, ast.Return) and not isinstance(here, ast.If):
                yield [*before, changed(here, body=rest or [ast.Pass()]), last, *after], last, EARLY
            elif rest:
                outside = [*before, changed(here, body=rest), last, *after]
                yield outside, last, "is it indented too far, so that it runs too soon or too often"
            if rest:
                outside = [*before, here.body[0], changed(here, body=here.body[1:]), *after]
                yield outside, here.body[0], "should it run on every round of the loop, or once"
            # A loop that returns in its first round is no loop, and passes only by accident.
            if after and (isinstance(here, ast.If) or not isinstance(after[0], ast.Return)):
                inside = [*before, changed(here, body=[*here.body, after[0]]), *after[1:]]
                yield inside, after[0], "is it indented far enough, so that it runs on every round"
            for earlier in before:
                again = [*before, changed(here, body=[earlier, *here.body]), *after]
                yield again, earlier, "should it run once, or afresh on every round of the loop"
        if after and not isinstance(after[0], ast.Return):  # or the line would only be left out
            yield (
                [*before, after[0], here, *after[1:]],
                here,
                "should it come before or after the next line",
            )
