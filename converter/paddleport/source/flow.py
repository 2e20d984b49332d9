"""Which of a variable's bindings can reach a place where it is read."""

from __future__ import annotations

import ast
from collections import defaultdict
from typing import Any

from .scopes import Outline, Scope, Variable

# With more bindings than this, the analysis would take quadratic time, so each is assumed to reach every read.
_MOST_BINDINGS = 64
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_ASSIGNMENTS = (ast.Assign, ast.AugAssign, ast.AnnAssign)
_EXITS = (ast.Return, ast.Raise)
_HOLDS_STATEMENTS = (ast.stmt, ast.ExceptHandler, ast.match_case)

Binding = tuple[ast.AST, Scope]


class _Paths:
    """One variable's bindings, by each statement that holds them."""

    def __init__(self, variable: Variable, parents: dict[ast.AST, Any]) -> None:
        self.parents, self.owner = parents, variable.scope.node
        self.within: dict[ast.AST, list[Binding]] = defaultdict(list)
        # The statements that hold a binding, by the statement around them, the last one first.
        self.children: dict[ast.AST, list[Any]] = defaultdict(list)
        self.parameters = [each for each in variable.bindings if type(each[0]) is ast.arg]
        self.always_binding: set[ast.AST] = set()
        for binding in variable.bindings:
            node, is_target = binding[0], type(binding[0]) is ast.Name
            while node is not self.owner:
                parent = parents[node]
                if isinstance(node, _HOLDS_STATEMENTS):
                    self.children[parent] += [] if node in self.within else [node]
                    self.within[node].append(binding)
                    is_assigned = isinstance(node, _ASSIGNMENTS) and node.value
                    self.always_binding.update(
                        [node] if is_target and (is_assigned or isinstance(node, ast.For)) else ()
                    )
                is_target, node = is_target and type(node) in (ast.Name, ast.Tuple, ast.List), parent
                is_target = is_target and type(parent) is not ast.NamedExpr
        for statements in self.children.values():
            statements.sort(key=_start, reverse=True)

    def _before(self, parent: ast.AST, block: list[Any], end: tuple[int, int], found: set[Binding]) -> bool:
        """Add to `found` the bindings in the block that reach `end`.

        True if one always runs, and so hides earlier ones.
        """
        first = _start(block[0])
        return any(first <= _start(each) < end and self._after(each, found) for each in self.children.get(parent, ()))

    def _after(self, statement: ast.stmt, found: set[Binding]) -> bool:
        if type(statement) is not ast.If or self._binds_in_header(statement):
            found.update(self.within[statement])
            return statement in self.always_binding and type(statement) is not ast.For
        branches = [each for each in (statement.body, statement.orelse) if not each or type(each[-1]) not in _EXITS]
        always_binding = [each and self._before(statement, each, _end(each[-1]), found) for each in branches]
        return all(always_binding)

    def _binds_in_header(self, statement: ast.AST) -> bool:
        """Whether the statement binds the variable outside its body, as in `for x in` or `if x := ...`."""
        inner = sum(len(self.within[each]) for each in self.children.get(statement, ()))
        return len(self.within.get(statement, ())) > inner

    def reaching(self, node: Any) -> set[Binding]:
        found: set[Binding] = set()
        while not isinstance(node, _HOLDS_STATEMENTS):
            part, node = node, self.parents[node]
        # In `x = x[0] = y` the second target reads what the first has bound.
        is_bound_later = (
            node in self.always_binding and len(self.within[node]) == 1 and part not in getattr(node, "targets", ())
        )
        if type(node) is ast.While or (not is_bound_later and self._binds_in_header(node)):
            found.update(self.within.get(node, ()))
        while node is not self.owner:
            parent = self.parents[node]
            blocks = (getattr(parent, name, None) for name in ("finalbody", "orelse", "body"))
            block = next((each for each in blocks if each and _start(each[0]) <= _start(node)), None)
            if block and isinstance(node, ast.stmt) and self._before(parent, block, _start(node), found):
                return found
            is_in_body = block is not None and block is parent.body and isinstance(node, ast.stmt)
            if is_in_body and type(parent) is ast.For and parent in self.always_binding:
                return found | (
                    set(self.within[parent]) - {b for each in self.children[parent] for b in self.within[each]}
                )
            is_first_pass = type(parent) is ast.If or (is_in_body and not isinstance(parent, _LOOPS))
            if not is_first_pass or self._binds_in_header(parent):
                found.update(self.within.get(parent, ()))
            node = parent
        return found | set(self.parameters)


def _start(node: Any) -> tuple[int, int]:
    node = getattr(node, "pattern", node) if type(node) is ast.match_case else node
    return node.lineno, node.col_offset


def _end(node: Any) -> tuple[int, int]:
    return node.end_lineno, node.end_col_offset


class Flow:
    def __init__(self, outline: Outline) -> None:
        self._parents = outline.parents
        self._paths: dict[Variable, _Paths | None] = {}
        self._parts: dict[frozenset[Binding], Variable] = {}
        self._at: dict[ast.AST, Variable] = {}

    def at(self, read: ast.AST, variable: Variable, scope: Scope) -> Variable:
        """The variable with only the bindings that can reach this read."""
        if not 1 < len(variable.bindings) <= _MOST_BINDINGS or scope is not variable.scope:
            return variable
        if read not in self._at:
            if variable not in self._paths:
                # Another scope, which binds it by `nonlocal` or `global`, may run at any time.
                is_local = isinstance(scope.node, (ast.FunctionDef, ast.Module))
                is_local = is_local and all(where is scope for _, where in variable.bindings)
                self._paths[variable] = _Paths(variable, self._parents) if is_local else None
            paths = self._paths[variable]
            found = frozenset(paths.reaching(read) if paths else ())
            if found and found not in self._parts:
                self._parts[found] = Variable(variable.name, scope)
                self._parts[found].bindings = [each for each in variable.bindings if each in found]
            self._at[read] = self._parts.get(found, variable)
        return self._at[read]
