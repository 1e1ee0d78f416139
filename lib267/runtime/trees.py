"""Walk a syntax tree, and make copies of it that differ in one place."""

import ast
import functools
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)

NOWHERE = {"lineno": 1, "col_offset": 0, "end_lineno": 1, "end_col_offset": 0}


def changed(node: Node, **fields: object) -> Node:
    other = type(node).__new__(type(node))  # several times faster than `copy.copy`
    vars(other).update(vars(node), **fields)
    return other


@dataclass(frozen=True)
class Place:
    """A node, and where it is in its tree."""

    node: Any
    parent: "Place | None" = None
    field: str = ""
    #: Its position, if the field holds a list.
    index: int | None = None

    def outwards(self) -> Iterator["Place"]:
        """This place, and each that holds it."""
        yield self
        if self.parent:
            yield from self.parent.outwards()

    def tree_with(self, new: Any) -> Any:
        """The whole tree with `new` in this place. It shares all else with the original."""
        if not self.parent:
            return new
        if self.index is not None:
            row = getattr(self.parent.node, self.field)
            new = [*row[: self.index], new, *row[self.index + 1 :]]
        return self.parent.tree_with(changed(self.parent.node, **{self.field: new}))


def places(at: Place, skip: Callable[[Place], bool] = lambda _: False) -> Iterator[Place]:
    """Every place at or below this one, from left to right, and each after those inside it."""
    for field, value in ast.iter_fields(at.node):
        children: Any = enumerate(value) if isinstance(value, list) else [(None, value)]
        for index, child in children:
            if isinstance(child, ast.AST) and not skip(inner := Place(child, at, field, index)):
                yield from places(inner, skip)
    yield at


def compiled(tree: Any, mode: str, original: Container[ast.AST]) -> CodeType:
    """Compile an edited tree. The nodes of the `original` have their positions already."""
    # `ast.fix_missing_locations` would walk the whole function, and take most of the time.
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if type(node) is list:
            waiting += node
        elif isinstance(node, ast.AST) and node not in original:
            waiting += vars(node).values()
            if node._attributes and not hasattr(node, "lineno"):
                vars(node).update(NOWHERE)
    code: CodeType = compile(tree, "<guess>", mode, dont_inherit=True)
    return code


def fill(template: str, piece: Any) -> ast.expr:
    """The expression `template`, with `piece` in place of its `_`."""

    def put(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(put, node))
        if isinstance(node, ast.Name) and node.id == "_":
            return piece
        if isinstance(node, ast.AST) and node._fields:
            return changed(node, **{name: put(getattr(node, name)) for name in node._fields})
        return node

    filled: ast.expr = put(_parsed(template))
    return filled


@functools.cache
def _parsed(template: str) -> ast.expr:
    return ast.parse(template, mode="eval").body


def called_name(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def replaced(node: Any, olds: Container[ast.AST], new: ast.AST) -> Any:
    if isinstance(node, list):
        return [replaced(item, olds, new) for item in node]
    if not isinstance(node, ast.AST) or isinstance(node, ast.arguments):
        return node
    fields = {name: replaced(value, olds, new) for name, value in ast.iter_fields(node)}
    return new if node in olds else changed(node, **fields)


def is_module_or_function(func: ast.expr) -> bool:
    """The `f` of `f(x)` and the `np` of `np.exp(x)` are not values to vary."""
    root = func
    while isinstance(root, ast.Attribute):
        root = root.value
    return isinstance(root, ast.Name) and (
        root is func or root.id in ("np", "math", "rng", "stats")
    )
