"""Find the slip in a wrong answer: the one small change to the learner's code that makes it pass.

`Variants` runs in the learner's process and knows nothing of what is right. `locate` is the judge's.
"""

import ast
import functools
import inspect
import itertools
import textwrap
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from types import FunctionType
from typing import Any

from lib267.exercises import edits
from lib267.exercises.guarded import Guard
from lib267.exercises.inspection import Reach, is_learners
from lib267.exercises.judge import Exam
from lib267.exercises.result import Result
from lib267.exercises.running import Outcome, Request, run_cases

#: CPU seconds for the whole search, for one variant on one case, and for one on all the cases.
SEARCH_SECONDS, TRIAL_SECONDS, PROOF_SECONDS = 0.4, 0.02, 0.12
BATCH, MOST_VARIANTS, MOST_LINES = 50, 5_000, 60
HARMLESS_PACKAGES = {
    "numpy",
    "scipy",
    "math",
    "itertools",
    "functools",
    "statistics",
    "collections",
}
HARMLESS_PACKAGES |= {"fractions", "operator", "lib267"}
SIDE_EFFECTS = {
    "open",
    "exec",
    "eval",
    "getattr",
    "setattr",
    "globals",
    "__import__",
    "get_ipython",
}
SIDE_EFFECTS |= {
    "save",
    "savez",
    "savez_compressed",
    "savetxt",
    "savemat",
    "tofile",
    "dump",
    "memmap",
}

#: run(start, stop, cases) gives, for each of those variants, its remark and its outcomes.
Runner = Callable[[int, int, Sequence[int]], list[tuple[str, list[Outcome]]]]


def locate(result: Result, exam: Exam, run: Runner) -> Result:
    """The result, with a pointer to the slip if one change mends the answer on every case."""
    case = result.lead
    if case is None:
        return result
    everything = range(len(exam.expected))
    for start in range(0, MOST_VARIANTS, BATCH):
        batch = run(start, start + BATCH, [case])
        for number, (remark, (outcome,)) in enumerate(batch, start):
            if exam.is_right(case, outcome):
                for _, outcomes in run(number, number + 1, everything):
                    if all(exam.is_right(*pair) for pair in zip(everything, outcomes, strict=True)):
                        pointer = f"One small change would make it pass. {remark[:400]}"
                        return replace(result, message=f"{result.message} {pointer}")
        if len(batch) < BATCH:
            break
    return result


class Variants:
    """A Runner. It has no variants of a function that might touch anything but its inputs."""

    def __init__(self, answer: Any, request: Request) -> None:
        self._request, self._spent = request, 0.0
        self._made: list[tuple[ast.FunctionDef, ast.stmt, ast.AST, str]] = []
        self._more: Iterator[Any] = iter(())
        reach = Reach.of(answer)
        own = [item for item in reach.objects if _is_learners_function(item)]
        trees = list(map(_harmless_tree, own))
        packages = {
            str(item.__name__ if inspect.ismodule(item) else getattr(item, "__module__", "numpy"))
            for item in reach.objects
            if not _is_learners_function(item)
        }
        safe = "lib267.notebook" not in packages and {
            name.partition(".")[0] for name in packages
        } <= HARMLESS_PACKAGES | {"builtins"}
        if own and own[0] is answer and safe and not reach.variables and None not in trees:
            self._guard = Guard(answer.__globals__)
            for helper in filter(None, trees[1:]):
                self._guard.define(helper)
            self._more = _variants_of(trees[0])

    def __call__(
        self, start: int, stop: int, cases: Sequence[int]
    ) -> list[tuple[str, list[Outcome]]]:
        request = Request([self._request.cases[i] for i in cases], self._request.driver)
        found, began = [], time.thread_time()
        self._made += itertools.islice(self._more, max(stop - len(self._made), 0))
        for tree, statement, piece, remark in self._made[start:stop]:
            now = time.thread_time()
            if len(cases) == 1 and self._spent + now - began > SEARCH_SECONDS:
                break
            self._guard.deadline = now + (TRIAL_SECONDS if len(cases) == 1 else PROOF_SECONDS)
            try:
                with warnings.catch_warnings(action="ignore"):
                    outcomes = run_cases(self._guard.define(tree), request)
            except (SyntaxError, ValueError, TypeError):  # such as `break` outside a loop
                outcomes = [Outcome() for _ in cases]
            found.append((_sentence(statement, piece, remark), outcomes))
        self._spent += time.thread_time() - began
        return found if self._spent < 1.5 * SEARCH_SECONDS else found[:1] * (len(cases) > 1)


@functools.lru_cache(maxsize=512)
def _text(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def _sentence(statement: ast.stmt, piece: ast.AST, remark: str) -> str:
    line, part = _text(statement), _text(piece)
    return f"Look at `{line}`: {remark.replace('`{}`', f'`{part}`' if len(part) < 50 else 'it')}?"


def _is_learners_function(item: Any) -> bool:
    return isinstance(item, FunctionType) and is_learners(item.__code__.co_filename)


def _harmless_tree(function: FunctionType) -> Any:
    try:
        source = textwrap.dedent(inspect.getsource(function))
        tree = ast.parse(source).body[0]
    except (OSError, SyntaxError, IndexError):
        return None
    if not isinstance(tree, ast.FunctionDef) or tree.name != function.__name__:
        return None
    if ast.get_docstring(tree) and len(tree.body) > 1:
        del tree.body[0]
    for node in ast.walk(tree):
        match node:
            case ast.Global() | ast.AugAssign(op=ast.Pow()):
                return None
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name) if (
                name in SIDE_EFFECTS
            ):
                return None
            case (
                ast.Import(names=[ast.alias(name=module), *_]) | ast.ImportFrom(module=str(module))
            ):
                if module.partition(".")[0] not in HARMLESS_PACKAGES:
                    return None
    too_long = len(source.splitlines()) > MOST_LINES
    return None if tree.decorator_list or function.__closure__ or too_long else tree


def _variants_of(tree: ast.FunctionDef) -> Iterator[Any]:
    """The likeliest kinds of slip first, since the first change that works is the one reported."""
    stored = [
        n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    ]
    names = list(dict.fromkeys([a.arg for a in ast.walk(tree) if isinstance(a, ast.arg)] + stored))
    kinds: list[Any] = [edits.brackets, edits.slips, edits.details, edits.statements, None]
    kinds += [functools.partial(edits.other_variable, names=names), edits.missing_step]
    for kind in [*kinds, functools.partial(edits.missing_term, names=names)]:
        yield from _rewrite(tree, tree, kind)


def _rewrite(node: Any, statement: ast.stmt, kind: Any) -> Iterator[Any]:
    """Each way of applying one edit of this kind (None: moving a statement) at or below `node`."""
    if isinstance(node, list):
        if kind is None and node and isinstance(node[0], ast.stmt):
            yield from (
                (new, moved, moved, remark) for new, moved, remark in edits.placements(node)
            )
        for i, child in enumerate(node):
            for new, *rest in _rewrite(child, statement, kind):
                yield [*node[:i], new, *node[i + 1 :]], *rest
    elif isinstance(node, ast.AST):
        statement = node if isinstance(node, ast.stmt) else statement
        for field, child in ast.iter_fields(node):
            if field == "func" and _is_module_or_function(child):
                continue
            for new, *rest in _rewrite(child, statement, kind):
                yield edits.changed(node, **{field: new}), *rest
        for new, remark in kind(node) if kind else ():
            yield new, statement, node, remark


def _is_module_or_function(func: ast.expr) -> bool:
    """The `f` of `f(x)` and the `np` of `np.exp(x)` are not values to vary."""
    return isinstance(func, ast.Name) or _text(func).startswith(("np.", "math.", "rng.", "stats."))
