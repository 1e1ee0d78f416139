"""Small, plausible slips in a function's source.

Mutation tools for Python drive a test suite over files, and know nothing of axes or transposes.
"""

import ast
import copy
from collections.abc import Iterator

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
SYMMETRIC = {"min", "max", "minimum", "maximum", "logaddexp", "isclose", "allclose", "hypot"}


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Each mutant's description, "before -> after", and its whole source."""
    tree = ast.parse(source)
    seen = {ast.unparse(tree)}
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            children = value if isinstance(value, list) else [value]
            for i, node in enumerate(children):
                for variant in _variants(node, _ignores_sign(parent)):
                    shown = parent if isinstance(node, ast.Constant) else node
                    before = _first_line(shown)
                    changed = [*children[:i], variant, *children[i + 1 :]]
                    setattr(parent, field, changed if isinstance(value, list) else variant)
                    after = _first_line(variant if shown is node else shown)
                    mutated = ast.unparse(tree)
                    setattr(parent, field, value)
                    if mutated not in seen:
                        seen.add(mutated)
                        yield f"{before} -> {after}", mutated


def _first_line(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _ignores_sign(node: ast.AST) -> bool:
    """Under a square or an absolute value, a - b and b - a are the same."""
    match node:
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=2)):
            return True
        case ast.Call(func=ast.Name(id="abs") | ast.Attribute(attr="abs")):
            return True
    return False


def _variants(node: object, any_sign: bool) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (_with(node, op=other()) for other in OPERATORS.get(type(node.op), ()))
    match node:
        case ast.BinOp(left, op, right):
            yield from (left, right)
            if isinstance(op, ast.Div) or (isinstance(op, ast.Sub) and not any_sign):
                yield _with(node, left=right, right=left)
        case ast.Compare(ops=[op]):
            yield from (_with(node, ops=[other()]) for other in OPERATORS.get(type(op), ()))
        case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="T"):
            yield inner
        case ast.Constant(value=bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(value=int(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.Constant(value=float(number)):
            yield ast.Constant(2 * number or 1.0)
        case ast.Call():
            yield from _call_variants(node)


def _call_variants(call: ast.Call) -> Iterator[ast.AST]:
    field = "attr" if isinstance(call.func, ast.Attribute) else "id"
    name, args = getattr(call.func, field, ""), call.args
    if name in LOOKALIKES:
        yield _with(call, func=_with(call.func, **{field: LOOKALIKES[name]}))
    if name in DROPPABLE and len(args) == 1:
        yield args[0]
    if name == "len":
        yield ast.BinOp(call, ast.Sub(), ast.Constant(1))
    if name in ("range", "arange") and len(args) == 1:
        yield _with(call, args=[ast.Constant(1), *args])
        yield _with(call, args=[ast.BinOp(args[0], ast.Add(), ast.Constant(1))])
    if len(args) > 1 and name not in SYMMETRIC:
        yield _with(call, args=[args[1], args[0], *args[2:]])
    for keyword in call.keywords:
        if keyword.arg in ("axis", "ddof", "keepdims", "replace", "p", "size"):
            yield _with(call, keywords=[other for other in call.keywords if other is not keyword])
