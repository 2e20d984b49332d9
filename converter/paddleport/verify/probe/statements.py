"""Numbering a module's statements, and rewriting them to report their values."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

SEE = "_paddleport_see"

_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SIMPLE = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Return, ast.Expr, ast.Assert)
_HEADERS = (ast.If, ast.While, ast.For, ast.With)
# Calls through which a tensor's values leave for Python.
_READING_METHODS = ("item", "tolist")
_READING_FUNCTIONS = ("float", "int", "bool", "print")
_COLLECTING_METHODS = ("append", "extend")


class Statement(NamedTuple):
    node: Any
    scope: str
    block: list[ast.stmt]


def statements(tree: ast.Module) -> list[Statement]:
    """The statements that compute something, in the order they are written."""
    found = []
    pending: list[Statement] = [Statement(tree, "", [])]
    while pending:
        node, scope, _ = statement = pending.pop()
        if isinstance(node, _HEADERS) or (isinstance(node, _SIMPLE) and not _is_inert(node)):
            found.append(statement)
        if isinstance(node, _DEFINITIONS):
            scope = f"{scope}.{node.name}"
        blocks = [getattr(node, name, ()) for name in _BLOCKS]
        pending += reversed([Statement(child, scope, block) for block in blocks for child in block])  # type: ignore[arg-type]
    return found


def _is_inert(node: Any) -> bool:
    value = getattr(node, "value", node)
    return value is None or (isinstance(node, ast.Expr) and isinstance(value, ast.Constant))


def targets(node: Any) -> list[ast.expr]:
    return getattr(node, "targets", None) or ([node.target] if hasattr(node, "target") else [])


def own_expressions(node: Any) -> list[ast.expr]:
    """A statement's expressions, without those of the statements inside it."""
    if isinstance(node, ast.With):
        return [item.context_expr for item in node.items]
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


def holder(target: ast.expr) -> str | None:
    """The plain name, such as `self.cache`, of what an assignment to this target changes."""
    while isinstance(target, ast.Subscript):
        target = target.value
    names = []
    while not isinstance(target, ast.Name):
        if isinstance(target, ast.Attribute):
            names.append(target.attr)
            target = target.value
        elif (
            isinstance(target, ast.Call)
            and getattr(target.func, "attr", "") in ("at", "update")
            and len(target.args) == 1
        ):
            target = target.args[0]  # the runtime's proxy, rt.at(x)
        else:
            return None
    return ".".join([target.id, *reversed(names)])


def parts(node: Any) -> list[tuple[ast.expr, bool]]:
    """Inner expressions worth seeing, and whether their value is known to have come out of a tensor."""
    found: list[tuple[ast.expr, bool]] = []
    for inner in (inner for expression in own_expressions(node) for inner in ast.walk(expression)):
        if isinstance(inner, ast.Call):
            method = getattr(inner.func, "attr", "")
            if method in _READING_METHODS:
                found.append((inner, True))
            elif method in _COLLECTING_METHODS or getattr(inner.func, "id", "") in _READING_FUNCTIONS:
                found += [(each, False) for each in inner.args if not isinstance(each, (ast.Starred, ast.Constant))]
        elif isinstance(inner, (ast.FormattedValue, ast.Yield)) and inner.value:
            found.append((inner.value, False))
        elif isinstance(inner, ast.Lambda):
            found.append((inner.body, False))
    unique = {id(expression): (expression, exact) for expression, exact in sorted(found, key=lambda part: part[1])}
    return sorted(unique.values(), key=lambda part: (part[0].end_lineno, part[0].end_col_offset, -part[0].col_offset))


def _seeing(value: ast.expr, place: Any, where: Any) -> ast.Call:
    call = ast.Call(ast.Name(SEE, ast.Load()), [ast.Constant(where), value], [])
    for node in (call, call.func, call.args[0]):
        ast.copy_location(node, place)
    return call


def _seeing_names(names: list[str], place: Any, where: Any) -> ast.stmt:
    value = ast.parse(", ".join(names) or "None", mode="eval").body
    for node in ast.walk(value):
        ast.copy_location(node, place)
    return ast.copy_location(ast.Expr(_seeing(value, place, where)), place)


def _unpacked_names(target: ast.expr) -> Iterator[str]:
    return (node.id for node in ast.walk(target) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))


class _PartWrapper(ast.NodeTransformer):
    def __init__(self, wanted: dict[int, tuple[Any, ...]]) -> None:
        self._wanted = wanted

    def visit(self, node: Any) -> Any:
        self.generic_visit(node)
        return _seeing(node, node, self._wanted[id(node)]) if id(node) in self._wanted else node


def instrument(tree: ast.Module, file: str) -> None:
    """Each statement calls SEE((file, statement, part, exact), value); part 0 is the statement's own result."""
    followers: dict[int, ast.stmt] = {}
    blocks: dict[int, list[ast.stmt]] = {}
    for number, (node, _, block) in enumerate(statements(tree)):
        where = (file, number, 0, False)
        wanted = {id(part): (file, number, n, exact) for n, (part, exact) in enumerate(parts(node), 1)}
        field = "test" if hasattr(node, "test") else "iter" if isinstance(node, ast.For) else "value"
        if wanted and hasattr(node, field):
            setattr(node, field, _PartWrapper(wanted).visit(getattr(node, field)))

        target = next(iter(targets(node)), None)
        is_update = isinstance(node, ast.AugAssign) or isinstance(target, ast.Subscript)
        if isinstance(node, (ast.For, ast.With)):
            names = list(_unpacked_names(target)) if target else []
            node.body.insert(
                0, _seeing_names(names, node.iter if isinstance(node, ast.For) else node.items[0].context_expr, where)
            )
        elif target and is_update and (name := holder(target)):
            followers[id(node)], blocks[id(block)] = _seeing_names([name], node, where), block
        elif isinstance(target, (ast.Tuple, ast.List)) and all(isinstance(each, ast.Name) for each in target.elts):
            followers[id(node)], blocks[id(block)] = _seeing_names(list(_unpacked_names(target)), node, where), block
        else:
            setattr(node, field, _seeing(getattr(node, field), node, where))
    for block in blocks.values():
        block[:] = [each for node in block for each in (node, followers.get(id(node))) if each]
