"""Let a statement fail alone inside an `if`, a helper module, or a script or notebook under `%run`."""

import ast
import builtins
import copy
import sys
from collections.abc import Callable, Iterator
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

#: Told of each error that is passed over, and of the names that its statement would have defined.
Listener = Callable[[BaseException, list[str]], None]
LISTENER = "__lib267_passed_over__"
GUARD = f"try: pass\nexcept (Exception, SystemExit): {LISTENER}({{!r}})"


class Tolerant(ast.NodeTransformer):
    def __init__(self, cells: bool) -> None:
        self._cells = cells

    def visit_Module(self, node: ast.Module) -> ast.Module:
        # The grader sees a lone statement fail, and `%time` needs it as it is.
        lone = self._cells and len(node.body) == 1 and not isinstance(node.body[0], ast.If)
        return node if lone else ast.fix_missing_locations(ast.Module(_guarded(node.body), []))


def _guarded(block: list[ast.stmt]) -> list[ast.stmt]:
    guarded: list[ast.stmt] = []
    for statement in (part for whole in block for part in apart(whole)):
        if isinstance(statement, ast.If):
            statement.body, statement.orelse = _guarded(statement.body), _guarded(statement.orelse)
        match statement:
            case ast.ImportFrom(module="__future__") | ast.Expr(ast.Constant()):
                guarded.append(statement)  # these must open a module, just as they are
                continue
        guard: Any = ast.parse(GUARD.format(_defined(statement))).body[0]
        for node in ast.walk(guard):
            ast.copy_location(node, statement)
        guard.body = [statement]
        guarded.append(guard)
    return guarded


def apart(statement: ast.stmt) -> Iterator[ast.stmt]:
    """An import of several names, as an import of each."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        for alias in statement.names:
            single = copy.copy(statement)
            single.names = [alias]
            yield single
    else:
        yield statement


def _defined(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name.partition(".")[0] for alias in statement.names]
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _compiled(source: Any, path: Any) -> CodeType:
    tree = Tolerant(cells=False).visit(ast.parse(source, path))
    return compile(tree, path, "exec", dont_inherit=True)


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return _compiled(self.get_data(self.path), self.path)


def tolerate(shell: Any, root: Path, listener: Listener) -> None:
    """From now on, in this shell and in modules under `root`."""
    finder = FileFinder.path_hook((_Loader, [".py"]))

    def own_finder(path: str) -> Any:
        if not Path(path).resolve().is_relative_to(root):
            raise ImportError(path)
        return finder(path)

    def run_script(path: Any, *namespaces: dict[str, Any], **_: Any) -> None:
        path = Path(path).resolve()
        sys.path.insert(0, str(path.parent))
        try:
            exec(_compiled(path.read_bytes(), str(path)), *namespaces)
        finally:
            sys.path.remove(str(path.parent))

    setattr(builtins, LISTENER, lambda names: listener(sys.exception(), names))  # type: ignore[arg-type]
    sys.path_hooks.insert(0, own_finder)
    sys.path_importer_cache.pop(str(root), None)
    shell.ast_transformers.append(Tolerant(cells=True))
    shell.safe_execfile = run_script
