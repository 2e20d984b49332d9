"""The one walk over a module. It records scopes, what binds each name, and the nodes that may need an edit."""

from __future__ import annotations

import ast
from collections import defaultdict
from typing import Any, Literal

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_NOT_NODES = {"ctx", "op", "ops", "name", "arg", "attr", "type_comment", "conversion", "simple", "is_async", "kind"}
_NOT_NODES |= {"kwd_attrs", "rest", "type_ignores", "str"}


class Variable:
    """A name in a scope, or an attribute of `self` in a class."""

    __slots__ = ("bindings", "kind", "name", "scope", "settled")

    def __init__(self, name: str, scope: Scope) -> None:
        self.name = name
        self.scope = scope
        # Each node that binds it, with the scope in which that node stands.
        self.bindings: list[tuple[ast.AST, Scope]] = []
        # Inference fills these in.
        self.kind = 0
        self.settled = False


class Scope:
    def __init__(
        self, category: Literal["module", "class", "function", "comprehension"], node: ast.AST, parent: Scope | None
    ) -> None:
        self.category = category
        self.node = node
        self.parent = parent
        self.children: list[Scope] = []
        if parent:
            parent.children.append(self)
        self.variables: dict[str, Variable] = {}
        self.declared: dict[str, ast.Global | ast.Nonlocal] = {}
        self.loads: list[ast.Name] = []
        self.attributes: list[ast.Attribute] = []
        self.subscripts: list[ast.Subscript] = []
        self.operators: list[ast.BinOp | ast.AugAssign | ast.Compare] = []
        self.annotations: list[ast.expr] = []
        self.exits: list[ast.Return | ast.Yield | ast.YieldFrom] = []
        self.fields: list[ast.expr] = []  # of f-strings, with no conversion or format

    def bind(self, name: str, node: ast.AST, where: Scope | None = None) -> None:
        variable = self.variables.get(name) or self.variables.setdefault(name, Variable(name, self))
        variable.bindings.append((node, where or self))

    def find(self, name: str, line: int) -> Variable | None:
        variable = self.variables.get(name)
        # A class body reads the outer name until it has bound its own.
        if variable and (
            self.category != "class" or any(getattr(at, "lineno", 0) < line for at, _ in variable.bindings)
        ):
            return variable
        only_global = isinstance(self.declared.get(name), ast.Global)
        scope = self.parent
        while scope:
            if name in scope.variables and scope.category != "class" and not (only_global and scope.parent):
                return scope.variables[name]
            scope = scope.parent
        return None


class _ChildFields(dict[type[ast.AST], tuple[str, ...]]):
    def __missing__(self, node_type: type[ast.AST]) -> tuple[str, ...]:
        self[node_type] = tuple(field for field in node_type._fields if field not in _NOT_NODES)
        return self[node_type]


_CHILD_FIELDS = _ChildFields({ast.MatchSingleton: ()})


class Outline:
    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.module = Scope("module", tree, None)
        self.scopes = [self.module]
        self.parents: dict[ast.AST, Any] = {}
        self.imports: list[tuple[ast.Import | ast.ImportFrom, Scope]] = []
        self.formatted: list[ast.expr] = []  # the expressions in f-strings
        self._reads: dict[Scope, dict[str, list[ast.Name]]] = {}
        self._pending: list[tuple[Scope, list[Any]]] = [(self.module, list(tree.body))]
        self.parents.update(dict.fromkeys(tree.body, tree))
        while self._pending:
            self._walk(*self._pending.pop())
        for scope in self.scopes:
            self._move_declared(scope)
        self.imports.sort(key=lambda each: (each[0].lineno, each[0].col_offset))

    def reads(self, scope: Scope) -> dict[str, list[ast.Name]]:
        if scope not in self._reads:
            self._reads[scope] = defaultdict(list)
            for node in scope.loads:
                self._reads[scope][node.id].append(node)
        return self._reads[scope]

    def read_from_inside(self, scope: Scope) -> set[str]:
        """The names that functions and comprehensions within a scope read."""
        inner = list(scope.children)
        for each in inner:
            inner += each.children
        return {name for each in inner for name in self.reads(each)}

    def release(self) -> None:
        """Break the cycles, so that the tree is freed at once and not by the garbage collector."""
        for scope in self.scopes:
            vars(scope).clear()

    def _move_declared(self, scope: Scope) -> None:
        for name in scope.declared if scope.parent else ():
            if variable := scope.variables.pop(name, None):
                outer = scope.find(name, 0)
                for node, where in variable.bindings:
                    (outer.scope if outer else self.module).bind(name, node, where)

    def _walk(self, scope: Scope, stack: list[Any]) -> None:
        # The converter's hottest loop: the commonest nodes come first, and take no call.
        parents, pop, push, load = self.parents, stack.pop, stack.append, scope.loads.append
        name_type, constant_type, attribute_type, call_type = ast.Name, ast.Constant, ast.Attribute, ast.Call
        load_type, special = ast.Load, _SPECIAL
        while stack:
            node = pop()
            node_type = type(node)
            if node_type is name_type:
                if type(node.ctx) is load_type:
                    load(node)
                else:
                    self._bind_name(node, scope)
            elif node_type is attribute_type:
                scope.attributes.append(node)
                parents[node.value] = node
                push(node.value)
            elif node_type is call_type:
                for child in (node.func, *node.args):
                    if type(child) is not constant_type:
                        parents[child] = node
                        push(child)
                for keyword in node.keywords:
                    if type(keyword.value) is not constant_type:
                        parents[keyword], parents[keyword.value] = node, keyword
                        push(keyword.value)
            elif node_type is constant_type:
                continue
            elif node_type in special and special[node_type](self, node, scope, stack):
                pass
            else:
                for field in _CHILD_FIELDS[node_type]:
                    value = getattr(node, field)
                    for child in value if type(value) is list else (value,):
                        if child is not None and type(child) is not constant_type:
                            parents[child] = node
                            push(child)

    def _bind_name(self, node: ast.Name, scope: Scope) -> None:
        owner = scope
        while owner.category == "comprehension" and owner.parent and isinstance(self.parents[node], ast.NamedExpr):
            owner = owner.parent
        owner.bind(node.id, node, scope)

    def _adopt(self, parent: ast.AST, children: list[Any]) -> list[Any]:
        children = [child for child in children if child is not None]
        self.parents.update(dict.fromkeys(children, parent))
        return children

    def _open(self, inner: Scope, body: list[Any]) -> None:
        self.scopes.append(inner)
        self._pending.append((inner, body))

    # Each of the following returns whether it has seen to the node's children itself.

    def _function(self, node: ast.FunctionDef | ast.Lambda, scope: Scope, stack: list[Any]) -> bool:
        inner, given = Scope("function", node, scope), node.args
        for parameter in self._adopt(
            node, [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
        ):
            inner.bind(parameter.arg, parameter)
            if parameter.annotation:
                self.parents[parameter.annotation] = parameter
                scope.annotations.append(parameter.annotation)
                stack.append(parameter.annotation)
        stack += self._adopt(node, [*given.defaults, *given.kw_defaults])
        if isinstance(node, ast.Lambda):
            self._open(inner, self._adopt(node, [node.body]))
            return True
        scope.bind(node.name, node)
        scope.annotations += [node.returns] if node.returns else []
        stack += self._adopt(node, [*node.decorator_list, node.returns, *getattr(node, "type_params", ())])
        self._open(inner, self._adopt(node, node.body))
        return True

    def _class(self, node: ast.ClassDef, scope: Scope, stack: list[Any]) -> bool:
        scope.bind(node.name, node)
        stack += self._adopt(
            node, [*node.decorator_list, *node.bases, *node.keywords, *getattr(node, "type_params", ())]
        )
        self._open(Scope("class", node, scope), self._adopt(node, node.body))
        return True

    def _comprehension(self, node: ast.ListComp, scope: Scope, stack: list[Any]) -> bool:
        first, *others = self._adopt(node, node.generators)
        stack += self._adopt(first, [first.iter])
        results = [getattr(node, field, None) for field in ("elt", "key", "value")]
        body = [*self._adopt(node, results), *self._adopt(first, [first.target, *first.ifs]), *others]
        self._open(Scope("comprehension", node, scope), body)
        return True

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope, stack: list[Any]) -> bool:
        self.imports.append((node, scope))
        for alias in self._adopt(node, node.names):
            scope.bind(bound_name(alias), alias)
        return True

    def _declaration(self, node: ast.Global | ast.Nonlocal, scope: Scope, stack: list[Any]) -> bool:
        scope.declared.update(dict.fromkeys(node.names, node))
        return True

    def _capture(self, node: ast.AST, scope: Scope, stack: list[Any]) -> bool:
        if name := getattr(node, "name", None) or getattr(node, "rest", None):
            scope.bind(name, node)
        return False

    def _subscript(self, node: ast.Subscript, scope: Scope, stack: list[Any]) -> bool:
        scope.subscripts.append(node)
        return False

    def _operator(self, node: ast.BinOp | ast.AugAssign | ast.Compare, scope: Scope, stack: list[Any]) -> bool:
        scope.operators.append(node)
        return False

    def _formatted(self, node: ast.FormattedValue, scope: Scope, stack: list[Any]) -> bool:
        self.formatted.append(node.value)
        if node.conversion == -1 and node.format_spec is None and type(node.value) is not ast.Constant:
            scope.fields.append(node.value)
        return False

    def _exit(self, node: ast.Return | ast.Yield | ast.YieldFrom, scope: Scope, stack: list[Any]) -> bool:
        scope.exits.append(node)
        return False

    def _annotated(self, node: ast.AnnAssign, scope: Scope, stack: list[Any]) -> bool:
        scope.annotations.append(node.annotation)
        return False


_SPECIAL: dict[type[ast.AST], Any] = {
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda), Outline._function),
    **dict.fromkeys(_COMPREHENSIONS, Outline._comprehension),
    **dict.fromkeys((ast.Import, ast.ImportFrom), Outline._import),
    **dict.fromkeys((ast.Global, ast.Nonlocal), Outline._declaration),
    **dict.fromkeys((ast.ExceptHandler, ast.MatchAs, ast.MatchStar, ast.MatchMapping), Outline._capture),
    **dict.fromkeys((ast.BinOp, ast.AugAssign, ast.Compare), Outline._operator),
    **dict.fromkeys((ast.Return, ast.Yield, ast.YieldFrom), Outline._exit),
    ast.ClassDef: Outline._class,
    ast.Subscript: Outline._subscript,
    ast.FormattedValue: Outline._formatted,
    ast.AnnAssign: Outline._annotated,
}


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def imported_name(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    """What the statement loads, as written: `a.b` for both `import a.b` and `from a import b`."""
    if isinstance(statement, ast.Import):
        return alias.name
    return "." * statement.level + (f"{statement.module}." if statement.module else "") + alias.name
