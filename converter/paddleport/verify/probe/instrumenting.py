"""Rewriting a module's statements to report their values and their branches."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from . import statements as roles
from .statements import Statement, holder, named_parts, numbered_parts, statements, targets

# A file, the number of a statement in it, a part of that (0 for its result), and the part's role.
Where = tuple[str, int, int | str, str]

# Each is the observer's method of that name, called as `hook(where, value)`, and gives the value to go on with.
HOOKS = {roles.CHOICE: "choose", roles.READING: "read", roles.UNINITIALISED: "clear", roles.BRANCH: "branch"}
HOOKS[roles.ITERATED] = "in_order"
PREFIX = "_paddleport_"

# The two frameworks call these methods a different number of times.
_PROTOCOL = """__getattr__ __getattribute__ __setattr__ __delattr__ __del__ __hash__ __eq__ __len__ __repr__ __str__
__copy__ __deepcopy__ __getstate__ __setstate__ __reduce__ __reduce_ex__ __torch_function__ _apply extra_repr"""
_CALLED_AT_WILL = frozenset(_PROTOCOL.split())


def placed(node: Any, place: Any, kept: ast.AST | None = None) -> Any:
    """The node, with the line number of `place` on each of its new nodes."""
    if node is not kept:
        ast.copy_location(node, place)
        for child in ast.iter_child_nodes(node):
            placed(child, place, kept)
    return node


def _seeing(value: ast.expr, place: Any, where: Where) -> ast.expr:
    # The truth is taken in the program's own frame, since the runtime answers by its caller.
    given = ast.IfExp(value, ast.Constant(True), ast.Constant(False)) if where[3] == roles.BRANCH else value
    hook = ast.Name(PREFIX + HOOKS.get(where[3], "see"), ast.Load())
    call: ast.expr = placed(ast.Call(hook, [ast.Constant(where), given], []), place, value)  # type: ignore[arg-type]
    return call


def _seeing_code(code: str, place: Any, where: Where) -> ast.stmt:
    value = placed(ast.parse(code, mode="eval").body, place)
    return ast.copy_location(ast.Expr(_seeing(value, place, where)), place)


def _unpacked_names(target: ast.expr | None) -> str:
    nodes = ast.walk(target) if target else ()
    return ", ".join(n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)) or "None"


class _PartWrapper(ast.NodeTransformer):
    def __init__(self, wanted: dict[int, list[Where]]) -> None:
        self._wanted = wanted

    def visit(self, node: Any) -> Any:
        self.generic_visit(node)
        wrapped = node
        for where in self._wanted.get(id(node), ()):
            wrapped = _seeing(wrapped, node, where)
        return wrapped


def _wanted_parts(node: Any, file: str, number: int, is_regular: bool) -> dict[int, list[Where]]:
    """For each inner expression, its hooks from the innermost out: a choice is settled before its result is seen."""
    found: list[tuple[int | str, ast.expr, str]] = [*named_parts(node)]
    found += [(part, *each) for part, each in enumerate(numbered_parts(node), 1)]
    wanted = defaultdict(list)
    for part, expression, role in sorted(found, key=lambda each: (each[2] == roles.BRANCH, each[2] not in HOOKS)):
        if is_regular or role != roles.BRANCH:
            wanted[id(expression)].append((file, number, part, role))
    return wanted


def _other_branches(tree: ast.Module, found: list[Statement]) -> Iterator[tuple[Any, int, str]]:
    """Handlers and cases, each with the number of the first statement in it."""
    numbers = {id(each.node): number for number, each in enumerate(found)}
    for node in ast.walk(tree):
        if isinstance(node, (ast.ExceptHandler, ast.match_case)):
            number = next((numbers[id(each)] for each in node.body if id(each) in numbers), None)
            caught = ast.unparse(node.type) if isinstance(node, ast.ExceptHandler) and node.type else ""
            if number is not None and _is_regular(found[number]):
                is_of_import = "ImportError" in caught or "ModuleNotFoundError" in caught
                yield node, number, roles.IMPORT_HANDLER if is_of_import else roles.ENTRY


def _is_regular(statement: Statement) -> bool:
    return _CALLED_AT_WILL.isdisjoint(statement.scope.split("."))


def instrument(tree: ast.Module, file: str) -> None:
    found = statements(tree)
    other_branches = list(_other_branches(tree, found))
    followers: dict[int, ast.stmt] = {}
    blocks: dict[int, list[ast.stmt]] = {}
    for number, statement in enumerate(found):
        node, is_regular = statement.node, _is_regular(statement)
        is_used = is_regular and not isinstance(node, (ast.Expr, ast.If, ast.While, ast.Assert))
        role = roles.ORDINARY if is_used else roles.TEST if hasattr(node, "test") else roles.TENSORS_ONLY
        where: Where = (file, number, 0, role)
        field = "test" if hasattr(node, "test") else "iter" if isinstance(node, ast.For) else "value"
        if hasattr(node, field) and (wanted := _wanted_parts(node, file, number, is_regular)):
            setattr(node, field, _PartWrapper(wanted).visit(getattr(node, field)))

        target = next(iter(targets(node)), None)
        is_update = isinstance(node, ast.AugAssign) or isinstance(target, ast.Subscript)
        if isinstance(node, (ast.For, ast.With)):
            header = node.iter if isinstance(node, ast.For) else node.items[0].context_expr
            node.body.insert(0, _seeing_code(_unpacked_names(target), header, where))
        elif target and is_update and (name := holder(target)):
            followers[id(node)], blocks[id(statement.block)] = _seeing_code(name, node, where), statement.block
        elif isinstance(target, (ast.Tuple, ast.List)) and all(isinstance(each, ast.Name) for each in target.elts):
            followers[id(node)] = _seeing_code(_unpacked_names(target), node, where)
            blocks[id(statement.block)] = statement.block
        else:
            setattr(node, field, _seeing(getattr(node, field), node, where))
        if isinstance(node, (ast.If, ast.While)) and is_regular:
            node.test = _seeing(node.test, node, (file, number, "test", roles.BRANCH))
    for block in blocks.values():
        block[:] = [each for node in block for each in (node, followers.get(id(node))) if each]
    for node, number, part in other_branches:
        node.body.insert(0, _seeing_code("True", found[number].node, (file, number, part, roles.BRANCH)))
