"""A function's text, each small edit of it as code that can run, and the sentence about it."""

import ast
import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from lib267.runtime import edits, trees

MOST_LINES, LONGEST_LINE, LONGEST_PIECE = 60, 160, 50
#: These run when a function is defined, if at all. A guess changes only what a call runs.
NOT_RUN = {"annotation", "returns", "decorator_list", "type_params"}


@dataclass(frozen=True)
class Guess:
    tree: ast.FunctionDef
    statement: ast.stmt
    piece: Any
    remark: str


class Guesses:
    """The edits of the function that `code` was compiled from. The first changes nothing."""

    def __init__(self, source: str, code: CodeType) -> None:
        self._lines = re.split(r"\r\n?|\n", source)
        self._tree = _definition(source, code)
        self._original = set(ast.walk(self._tree))
        self._made = [Guess(self._tree, self._tree, self._tree, "")]
        self._more = itertools.starmap(Guess, _variants_of(self._tree))

    def between(self, start: int, stop: int) -> list[Guess]:
        self._made += itertools.islice(self._more, max(stop - len(self._made), 0))
        return self._made[start:stop]

    def apply(self, guess: Guess, function: FunctionType) -> None:
        """Edit the function in place, so that its decorators, closure and callers stay."""
        tree, free = guess.tree, list(function.__code__.co_freevars)
        outer = trees.changed(_EMPTY, body=[tree])
        if free:
            inner = trees.changed(tree, body=[ast.Nonlocal(free), *tree.body])
            outer.body = [ast.parse(f"{' = '.join(free)} = 0").body[0], inner]
        if tree.name not in free:
            outer.body.insert(0, ast.Global([tree.name]))
        function.__code__ = _last_code(_last_code(self._compiled(ast.Module([outer], []), "exec")))

        def default(value: Any, old: ast.expr | None, new: Any) -> Any:
            if new is old:
                return value
            return eval(self._compiled(ast.Expression(new), "eval"), function.__globals__)

        old, new = self._tree.args, tree.args
        if new is not old:
            values = function.__defaults__ or ()
            function.__defaults__ = tuple(map(default, values, old.defaults, new.defaults))
            named = function.__kwdefaults__ or {}
            for arg, *nodes in zip(old.kwonlyargs, old.kw_defaults, new.kw_defaults, strict=True):
                if arg.arg in named:
                    named[arg.arg] = default(named[arg.arg], *nodes)

    def _compiled(self, tree: Any, mode: str) -> CodeType:
        return trees.compiled(tree, mode, self._original)

    def sentence(self, guess: Guess) -> str:
        """Quotes the line and the piece just as the learner wrote them."""
        statement, piece = guess.statement, guess.piece
        line = self._quote(statement, piece.lineno)
        if len(line) > LONGEST_LINE:
            line = f"{line[:LONGEST_LINE]}…"
        part = self._quote(piece, piece.lineno)
        fits = piece.lineno == piece.end_lineno and len(part) < LONGEST_PIECE
        return f"Look at `{line}`: {guess.remark.replace('`{}`', f'`{part}`' if fits else 'it')}?"

    def _quote(self, node: Any, number: int) -> str:
        """The part of a node that lies on this line. Its columns count bytes."""
        start = node.col_offset if number == node.lineno else None
        stop = node.end_col_offset if number == node.end_lineno else None
        text = self._lines[number - 1].encode()[start:stop].decode(errors="ignore")
        return text.strip().replace("`", "'")


_EMPTY: Any = ast.parse("def outer(): pass").body[0]


def _last_code(code: CodeType) -> CodeType:
    """The last function that `code` defines. Those before it belong to its defaults."""
    return [value for value in code.co_consts if isinstance(value, CodeType)][-1]


def _definition(source: str, code: CodeType) -> ast.FunctionDef:
    """Raises ValueError unless exactly one short function starts where `code` says."""
    (node,) = (
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and [*getattr(node, "decorator_list", ()), node][0].lineno == code.co_firstlineno
    )
    if isinstance(node, ast.Lambda):
        body: list[ast.stmt] = [ast.copy_location(ast.Return(node.body), node)]
    else:
        body = node.body[bool(ast.get_docstring(node)) and len(node.body) > 1 :]
    if (node.end_lineno or 0) - body[0].lineno >= MOST_LINES:
        raise ValueError("too long")
    args = trees.changed(node.args)
    for arg in ast.walk(args):
        if isinstance(arg, ast.arg):
            arg.annotation = None
    bare = trees.changed(_EMPTY, name=code.co_name, args=args, body=body)
    return ast.copy_location(bare, node)


def _variants_of(tree: ast.FunctionDef) -> Iterator[Any]:
    """The likeliest kinds of slip first, since the first change that works is the one reported."""
    stored = [
        n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    ]
    names = list(dict.fromkeys([a.arg for a in ast.walk(tree) if isinstance(a, ast.arg)] + stored))
    # What is too much can often be cancelled by a change to what is right, so taking away is early.
    removals, others = (functools.partial(_slips, removing=flag) for flag in (True, False))
    kinds: list[Any] = [removals, edits.brackets, others, edits.two_factors, edits.details]
    kinds += [edits.needless_line, edits.statements, None]
    kinds += [functools.partial(edits.other_variable, names=names)]
    places = list(trees.places(trees.Place(tree), _is_not_varied))

    def of(kinds: list[Any]) -> Iterator[Any]:
        for kind, place in itertools.product(kinds, places):
            yield from _edits_at(place, kind) if kind else _moves_in(place)

    yield from (move for move in of([None]) if move[-1] == edits.EARLY)
    yield from of([edits.idle_statements, edits.special_cases])
    for place, whole in edits.fixed_numbers(tree):
        yield whole, _statement_at(place), place.node, edits.FIXED
    yield from of([*kinds, edits.missing_step])


def _slips(node: ast.AST, removing: bool) -> edits.Edits:
    parts = list(ast.iter_child_nodes(node))
    return ((new, remark) for new, remark in edits.slips(node) if (new in parts) == removing)


def _edits_at(place: trees.Place, kind: Any) -> Iterator[Any]:
    for new, remark in kind(place.node):
        statement = _statement_at(place)
        piece = place.node.iter if isinstance(place.node, ast.comprehension) else place.node
        if remark == edits.USUAL and statement is piece:  # the branch is in doubt, not the test
            statement = piece = [*(piece.orelse if new.test.value else piece.body), piece][0]
        yield place.tree_with(new), statement, piece, remark


def _statement_at(place: trees.Place) -> Any:
    return next(at.node for at in place.outwards() if isinstance(at.node, ast.stmt))


def _moves_in(place: trees.Place) -> Iterator[Any]:
    for field, block in ast.iter_fields(place.node):
        if isinstance(block, list) and block and isinstance(block[0], ast.stmt):
            for new, moved, remark in edits.placements(block):
                holder = trees.changed(place.node, **{field: new})
                yield place.tree_with(holder), moved, moved, remark


def _is_not_varied(place: trees.Place) -> bool:
    return place.field in NOT_RUN or (
        place.field == "func" and trees.is_module_or_function(place.node)
    )
