"""Numbering a module's statements, and the sub-expressions of each whose values are compared."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SIMPLE = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Return, ast.Expr, ast.Assert)
_HEADERS = (ast.If, ast.While, ast.For, ast.With)
# Calls through which a tensor's values leave for Python.
_READING_METHODS = ("item", "tolist")
_READING_FUNCTIONS = ("float", "int", "bool", "print")
_COLLECTING_METHODS = ("append", "extend")

# What is known of a value from where it stands.
ORDINARY = ""
READ = "read"  # numbers that came out of a tensor
LEAVING = "leaving"  # a tensor whose values Python is about to use
TEST = "test"  # the same, for its truth
TENSORS_ONLY = "tensors only"  # nobody uses the value, or each framework asks for it as often as it likes
# Calls and comparisons whose result may rightly differ, and is then taken from torch.
CHOICE, READING, UNINITIALISED, BRANCH = "choice", "reading", "uninitialised", "branch"
ITERATED = "iterated"
# The parts that stand for entering a handler or a case.
ENTRIES = ENTRY, IMPORT_HANDLER = "entry", "except ImportError"

_ORDERINGS = "sort argsort topk argmax argmin max min median nanmedian kthvalue"
_THRESHOLDS = "gt ge lt le eq ne greater greater_equal less less_equal greater_than less_than not_equal"
_ROUNDINGS = "floor ceil round trunc sign long int short byte to type astype"
_DECOMPOSITIONS = "eigh eig svd qr pca_lowrank svd_lowrank"
_READINGS = """now utcnow today seed initial_seed get_num_threads elapsed_time timeit getsize getmtime
urandom randbits randbelow memory_allocated max_memory_allocated memory_reserved max_memory_reserved"""
# By the name of the call: its role, and the name under which both sides number it.
_CALLS = {
    **{name: (CHOICE, name) for name in (_ORDERINGS + " " + _DECOMPOSITIONS).split()},
    **dict.fromkeys(_THRESHOLDS.split(), (CHOICE, "threshold")),
    **dict.fromkeys(_ROUNDINGS.split(), (CHOICE, "rounding")),
    **dict.fromkeys(("angle", "atan2"), (CHOICE, "angle")),
    **{name: (READING, name) for name in _READINGS.split()},
    **dict.fromkeys(("empty", "empty_like", "ndarray"), (UNINITIALISED, "empty")),
}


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


def _inner(node: Any) -> Iterator[ast.AST]:
    return (inner for expression in own_expressions(node) for inner in ast.walk(expression))


def _in_running_order(found: list[tuple[ast.expr, str]]) -> list[tuple[ast.expr, str]]:
    return sorted(found, key=lambda part: (part[0].end_lineno, part[0].end_col_offset, -part[0].col_offset))


def numbered_parts(node: Any) -> list[tuple[ast.expr, str]]:
    """Inner expressions with their roles. Recordings know them by their place in this list, from 1."""
    found: list[tuple[ast.expr, str]] = []
    for inner in _inner(node):
        if isinstance(inner, ast.Call):
            method = getattr(inner.func, "attr", "")
            if method in _READING_METHODS:
                found.append((inner, READ))
            elif method in _COLLECTING_METHODS or getattr(inner.func, "id", "") in _READING_FUNCTIONS:
                given = (each for each in inner.args if not isinstance(each, (ast.Starred, ast.Constant)))
                found += [(each, ORDINARY if method else LEAVING) for each in given]
        elif isinstance(inner, (ast.FormattedValue, ast.Yield)) and inner.value:
            found.append((inner.value, ORDINARY if isinstance(inner, ast.Yield) else LEAVING))
        elif isinstance(inner, ast.Lambda):
            found.append((inner.body, ORDINARY))
    unique = {id(part[0]): part for part in sorted(found, key=lambda part: part[1] == READ)}
    return _in_running_order(list(unique.values()))


def _named(inner: ast.AST) -> Iterator[tuple[str, ast.expr, str]]:
    if isinstance(inner, ast.comprehension):
        yield ITERATED, inner.iter, ITERATED
    elif isinstance(inner, ast.IfExp):
        yield BRANCH, inner.test, BRANCH
    elif isinstance(inner, ast.Compare) and not isinstance(inner.ops[0], (ast.Is, ast.IsNot, ast.In, ast.NotIn)):
        yield "threshold", inner, CHOICE
    elif isinstance(inner, ast.Call):
        name = getattr(inner.func, "attr", None) or getattr(inner.func, "id", "")
        if name in _CALLS:
            yield _CALLS[name][1], inner, _CALLS[name][0]
        elif name in ("list", "tuple", "enumerate") and inner.args and not isinstance(inner.args[0], ast.Starred):
            yield ITERATED, inner.args[0], ITERATED
        elif name == "save" and inner.args and not isinstance(inner.args[0], (ast.Starred, ast.Constant)):
            yield name, inner.args[0], TENSORS_ONLY
        elif name in (*_READING_METHODS, "numpy") and isinstance(inner.func, ast.Attribute):
            tensor = inner.args[0] if inner.args else inner.func.value  # `x.item()` or `rt.method.item(x)`
            if not isinstance(tensor, ast.Starred):
                yield name, tensor, LEAVING


def named_parts(node: Any) -> Iterator[tuple[str, ast.expr, str]]:
    """More inner expressions, as name, expression and role. `sort 1/2` is the first of a statement's two sorts."""
    by_name = defaultdict(list, {ITERATED: [(node.iter, ITERATED)]} if isinstance(node, ast.For) else {})
    for name, expression, role in (each for inner in _inner(node) for each in _named(inner)):
        by_name[name].append((expression, role))
    for name, found in by_name.items():
        for number, (expression, role) in enumerate(_in_running_order(found), 1):
            yield f"{name} {number}/{len(found)}", expression, role
