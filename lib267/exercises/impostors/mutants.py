"""Small, plausible slips in a function's source.

Mutation tools for Python drive a test suite over files, and know nothing of axes or transposes.
"""

import ast
from collections.abc import Container, Iterator
from dataclasses import replace

from lib267.runtime.edits import slips
from lib267.runtime.trees import Place, places


def mutants(source: str, given: Container[int] = ()) -> Iterator[tuple[str, str]]:
    """Each mutant's description, "before -> after", and its whole source. `given` lines stay."""
    tree = ast.parse(source)
    seen = {ast.unparse(tree)}
    # Where two slips give one mutant, the outer one describes it.
    for place in sorted(places(Place(tree)), key=lambda place: len(list(place.outwards())))[1:]:
        node, parent = place.node, place.parent and place.parent.node
        if getattr(node, "lineno", 0) in given:
            continue
        for variant, _ in slips(node, _ignores_sign(parent)):
            if (mutated := ast.unparse(place.tree_with(variant))) in seen:
                continue
            seen.add(mutated)
            before, after = node, variant
            if isinstance(node, ast.Constant):  # a number alone would not say which
                before, after = parent, replace(place, parent=Place(parent)).tree_with(variant)
            yield f"{_first_line(before)} -> {_first_line(after)}", mutated


def _first_line(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def _ignores_sign(node: object) -> bool:
    """Under a square or an absolute value, a - b and b - a are the same."""
    match node:
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=2)):
            return True
        case ast.Call(func=ast.Name(id="abs") | ast.Attribute(attr="abs")):
            return True
    return False
