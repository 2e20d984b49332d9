"""Type inference: which kinds of value an expression can have. When in doubt it answers UNKNOWN, which is safe."""

from __future__ import annotations

import ast
import functools
import operator
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from paddleport_mappings import results, signatures
from paddleport_mappings.kinds import (
    ANNOTATED_TENSOR,
    BOOL_TENSOR,
    DTYPE,
    FLOAT,
    FLOAT_TENSOR,
    FOREIGN,
    INT,
    NONE,
    NUMBER,
    OBJECT,
    SEQUENCE,
    SEQUENCES,
    SIZES,
    STRING,
    TENSOR,
    TENSORS,
    UNKNOWN,
    is_tensor,
    only,
)
from paddleport_mappings.libraries import HELPERS, RUNTIME
from paddleport_mappings.methods import FLOATING_DTYPES
from paddleport_mappings.rows import NOT_LITERAL, Argument

from .flow import Flow
from .names import Names
from .project import PROJECT_MODULE
from .scopes import Scope, Variable

_MAX_DEPTH = 40
_ANYTHING = Argument()
_CONSTANTS = {bool: INT, int: INT, float: FLOAT, complex: FLOAT, str: STRING, bytes: STRING, type(None): NONE}
_DISPLAYS = {
    ast.JoinedStr: STRING,
    **dict.fromkeys((ast.List, ast.ListComp), SEQUENCE),
    **dict.fromkeys((ast.Dict, ast.DictComp, ast.Set, ast.SetComp, ast.GeneratorExp, ast.Lambda, ast.Slice), OBJECT),
}


def _union(found: Iterable[int]) -> int:
    return functools.reduce(operator.or_, found, 0)


def _element(kind: int) -> int:
    """What iterating over a value, or indexing it once, gives."""
    if kind & (SEQUENCE | OBJECT):
        return UNKNOWN
    return kind & (TENSOR | STRING | FOREIGN) | (INT if kind & SIZES else 0) | (TENSOR if kind & TENSORS else 0)


def _arithmetic(left: int, op: ast.operator, right: int) -> int:
    both = left | right
    if not left or not right:
        return 0
    # True division always gives floats, and so does any operation with a floating tensor.
    floating = isinstance(op, ast.Div) or any(
        side & TENSOR == FLOAT_TENSOR and only(side, TENSOR) for side in (left, right)
    )
    tensors = FLOAT_TENSOR if floating or FLOAT in (left, right) else TENSOR
    for sure, other in ((left, right), (right, left)):
        if only(sure, STRING) or (only(sure, SEQUENCES) and isinstance(op, ast.Add)):
            return sure if only(sure, STRING) or sure == other else SEQUENCE
        if only(sure, TENSOR):
            return (
                BOOL_TENSOR if both == BOOL_TENSOR and isinstance(op, (ast.BitAnd, ast.BitOr, ast.BitXor)) else tensors
            )
    if both & (TENSOR | OBJECT):
        return UNKNOWN & ~TENSOR | tensors
    return both | (FLOAT if isinstance(op, (ast.Div, ast.Pow)) else 0)


def _argument_count(call: ast.Call) -> int | None:
    is_hidden = ast.Starred in map(type, call.args) or (call.keywords and not all(each.arg for each in call.keywords))
    return None if is_hidden else len(call.args) + len(call.keywords)


class Inference:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._parents = names.outline.parents
        self._known: dict[ast.AST, int] = {}
        self._depth = 0
        # Native output assumes that annotations are true, and that a class alone sets its fields.
        self._may_assume = bool(names.context.native)
        self.flow = Flow(names.outline)
        self._fields: dict[tuple[Scope, str], Variable] = {}
        self._results: dict[tuple[Scope, ast.AST], Variable] = {}
        # Variables that depend on one another are solved together; see _variable.
        self._solving: Variable | None = None
        self._readers: dict[Variable, set[Variable]] = {}
        self._stale: OrderedDict[Variable, None] = OrderedDict()
        roots = {name.partition(".")[0] for name in names.imported.values()}
        # Beside torch, Paddle's tensors keep Paddle's meaning; in a converted file they stand for torch's.
        self._stand_ins = (RUNTIME, "paddle") if RUNTIME in roots or HELPERS in roots else ()

    def assume(self, kinds: dict[ast.AST, int]) -> None:
        """What a run saw these expressions give."""
        self._known |= kinds

    def _as_torch(self, name: str) -> str:
        root, dot, rest = name.partition(".")
        return f"torch{dot}{rest}" if root in self._stand_ins else name

    def _dotted(self, node: ast.expr, scope: Scope) -> str:
        name = self._names.dotted(node, scope)
        return self._as_torch(name) if self._stand_ins else name

    def kind(self, node: ast.expr, scope: Scope) -> int:
        node_type = type(node)
        if isinstance(node, ast.Constant):
            return _CONSTANTS.get(type(node.value), OBJECT)
        if node in self._known:
            return self._known[node]
        if node_type not in _RULES or self._depth > _MAX_DEPTH:
            return _DISPLAYS.get(node_type, UNKNOWN)
        self._depth += 1
        found = _RULES[node_type](self, node, scope)
        self._depth -= 1
        if not self._solving:
            found = self._known[node] = found or UNKNOWN
        return found

    def argument(self, node: ast.expr, scope: Scope, nested: bool = False) -> Argument:
        if isinstance(node, ast.Starred):
            return Argument(_element(self.kind(node.value, scope)) or UNKNOWN, starred=True)
        kind, literal = self.kind(node, scope) or UNKNOWN, NOT_LITERAL
        if isinstance(node, (ast.List, ast.Tuple)) and not nested:
            return Argument(kind, items=tuple(self.argument(item, scope, True) for item in node.elts))
        if isinstance(node, ast.Constant):
            literal = node.value
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub) and isinstance(node.operand, ast.Constant):
            literal = -node.operand.value if isinstance(node.operand.value, (int, float)) else literal
        elif kind == DTYPE:
            literal = self._dotted(node, scope) or literal
        return Argument(kind, literal)

    def bind(self, name: str, call: ast.Call, scope: Scope) -> list[signatures.Binding]:
        keywords = {each.arg: self.argument(each.value, scope) for each in call.keywords if each.arg}
        # A long argument list nearly always holds sizes, whose kinds do not choose the overload, so skip inferring
        # them.
        is_long = len(call.args) > 2
        positional = [
            _ANYTHING
            if is_long and isinstance(each, (ast.Name, ast.BinOp, ast.Attribute))
            else self.argument(each, scope)
            for each in call.args
        ]
        return signatures.bind(name, positional, keywords, len(keywords) < len(call.keywords))

    def _variable(self, variable: Variable) -> int:
        """The union of the kinds of its bindings, found by fixed-point iteration over the variables that they read."""
        if variable.settled:
            return variable.kind
        if variable not in self._readers:
            self._readers[variable] = set()
            self._stale[variable] = None
        if self._solving:
            self._readers[variable].add(self._solving)
            return variable.kind
        while self._stale:
            current = self._solving = self._stale.popitem(last=False)[0]
            found = current.kind
            for node, scope in current.bindings:
                if found != UNKNOWN:
                    found |= self._binding(node, scope, current)
            if found != current.kind:
                current.kind = found
                self._stale.update(dict.fromkeys(self._readers[current]))
        for solved in self._readers:
            solved.kind, solved.settled = solved.kind or UNKNOWN, True
        self._solving, self._readers = None, {}
        return variable.kind

    def _binding(self, node: ast.AST, scope: Scope, variable: Variable) -> int:
        parent = self._parents[node]
        if isinstance(node, ast.Return):
            return self.kind(node.value, scope) if node.value else NONE
        if isinstance(node, ast.arg):
            if node is parent.args.vararg or node is parent.args.kwarg:
                return SEQUENCE if node is parent.args.vararg else OBJECT
            if self._is_self(node, scope) and scope.parent:
                return self._instance(scope.parent.node)
            return self._declared(node.annotation, scope)
        if isinstance(node, ast.alias):
            return self._imported(self._as_torch(self._names.bound_by(node)), isinstance(parent, ast.Import))
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            return UNKNOWN if node.decorator_list and scope.category == "class" else OBJECT
        if not isinstance(node, (ast.Name, ast.Attribute)):
            return OBJECT if isinstance(node, (ast.ClassDef, ast.ExceptHandler)) else UNKNOWN
        if isinstance(parent, ast.AugAssign):
            return _arithmetic(
                self._variable(self._before(node, scope, variable)), parent.op, self.kind(parent.value, scope)
            )
        if isinstance(parent, ast.AnnAssign):
            declared = self._declared(parent.annotation, scope)
            is_open = declared == UNKNOWN or (declared & TENSOR and not self._may_assume)
            return (
                self.kind(parent.value, scope) if is_open and parent.value and scope.category != "class" else declared
            )
        return 0 if isinstance(parent, ast.Delete) else self._target(node, scope)

    def _before(self, target: ast.Name | ast.Attribute, scope: Scope, variable: Variable) -> Variable:
        whole = scope.find(target.id, target.lineno) if isinstance(target, ast.Name) else None
        return self.flow.at(target, whole, scope) if whole else variable

    def _target(self, node: ast.expr, scope: Scope) -> int:
        parent = self._parents[node]
        if isinstance(parent, (ast.Assign, ast.NamedExpr)):
            return self.kind(parent.value, scope)
        if isinstance(parent, (ast.For, ast.comprehension)):
            return _element(self.kind(parent.iter, self._scope_of_iterable(parent, scope)))
        if isinstance(parent, (ast.Tuple, ast.List)):
            whole = self._parents[parent]
            if isinstance(whole, ast.Assign) and isinstance(whole.value, ast.Tuple):
                values = whole.value.elts
                if len(values) == len(parent.elts) and not any(
                    isinstance(v, ast.Starred) for v in values + parent.elts
                ):
                    return self.kind(values[parent.elts.index(node)], scope)
            source = getattr(whole, "iter", None)
            if (
                isinstance(source, ast.Call)
                and getattr(source.func, "id", "") == "enumerate"
                and node is parent.elts[0]
            ):
                return INT
            return _element(self._target(parent, scope))
        return SEQUENCE if isinstance(parent, ast.Starred) else UNKNOWN

    @staticmethod
    def _scope_of_iterable(loop: ast.AST, scope: Scope) -> Scope:
        first = getattr(scope.node, "generators", [None])[0]
        return scope.parent if loop is first and scope.parent else scope

    def _declared(self, annotation: ast.expr | None, scope: Scope) -> int:
        """The kind that an annotation proves.

        Programs pass tensors where they declare numbers, sequences or arrays, and the reverse.
        """
        kind = self._annotation(annotation, scope)
        if self._may_assume or only(kind, STRING | NONE | DTYPE | OBJECT):
            return kind
        return ANNOTATED_TENSOR | kind & NONE if is_tensor(kind) else UNKNOWN

    def _annotation(self, node: ast.expr | None, scope: Scope) -> int:
        if isinstance(node, ast.Constant):
            return NONE if node.value is None else UNKNOWN
        if isinstance(node, ast.BinOp):
            return self._annotation(node.left, scope) | self._annotation(node.right, scope)
        head = node.value if isinstance(node, ast.Subscript) else node
        if not isinstance(head, (ast.Name, ast.Attribute)):
            return UNKNOWN
        name = self._dotted(head, scope) or getattr(head, "id", "")
        generic = name.rpartition(".")[2].lower()
        if isinstance(node, ast.Subscript):
            given = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            members = _union(self._annotation(each, scope) for each in given if getattr(each, "value", 0) is not ...)
            if generic in ("optional", "union", "final", "classvar"):
                return members | (NONE if generic == "optional" else 0)
            if generic in ("list", "tuple", "sequence"):
                return {INT: SIZES, TENSOR: TENSORS}.get(members, SEQUENCE)
        return results.of_annotation(name)

    def _imported(self, name: str, is_module: bool = False) -> int:
        if self._names.context.is_torch(name):
            return results.of_torch_value(name)
        root = name.partition(".")[0]
        if is_module or root in (RUNTIME, PROJECT_MODULE) or self._names.context.origins.get(name):
            return OBJECT
        return results.of_library_value(name)

    @staticmethod
    def _is_self(node: ast.AST, scope: Scope) -> bool:
        return (
            getattr(node, "arg", "") in ("self", "cls")
            and scope.parent is not None
            and scope.parent.category == "class"
        )

    @staticmethod
    def _instance(definition: Any) -> int:
        """An instance of a class defined here is an object, unless the class may extend the tensor."""
        bases = (getattr(base, "attr", None) or getattr(base, "id", "") for base in definition.bases)
        return UNKNOWN if any(base.endswith(("Tensor", "Parameter", "Buffer")) for base in bases) else OBJECT

    def _owner(self, node: ast.expr, scope: Scope) -> Scope | None:
        """The class whose instance a `self` is."""
        if isinstance(node, ast.Name) and node.id == "self" and (variable := scope.find("self", node.lineno)):
            return variable.scope.parent if self._is_self(*variable.bindings[0]) else None
        return None

    @functools.cached_property
    def _stores(self) -> dict[tuple[Scope | None, object], list[tuple[ast.AST, Scope]]]:
        """The assignments to each attribute of `self`, by class and name.

        The class is None for those to other objects.
        """
        stores: dict[tuple[Scope | None, object], list[tuple[ast.AST, Scope]]] = defaultdict(list)
        for scope in self._names.outline.scopes:
            for node in scope.attributes:
                if type(node.ctx) is ast.Store:
                    stores[self._owner(node.value, scope), node.attr].append((node, scope))
                elif node.attr in ("register_buffer", "register_parameter"):
                    for given in getattr(self._parents[node], "args", ())[:1]:
                        stores[self._owner(node.value, scope), getattr(given, "value", "")].append((node, scope))
        return stores

    @functools.cached_property
    def _subclasses(self) -> dict[str, list[Scope]]:
        """The file's classes, by the name of each base."""
        found = defaultdict(list)
        for scope in self._names.outline.scopes:
            for base in getattr(scope.node, "bases", ()):
                found[getattr(base, "id", "")].append(scope)
        return found

    def _descendants(self, owner: Scope) -> list[Scope]:
        family = [owner]
        for each in family:
            family += [
                subclass
                for subclass in self._subclasses.get(getattr(each.node, "name", ""), ())
                if subclass not in family
            ]
        return family[1:]

    def _field_of(self, owner: Scope, name: str) -> Variable:
        if (owner, name) not in self._fields:
            field = self._fields[owner, name] = Variable(name, owner)
            field.bindings += self._stores[owner, name]
            field.bindings += owner.variables[name].bindings if name in owner.variables else []
            # What the file stores on other objects may be stored on this one.
            field.bindings += self._stores[None, name] if field.bindings else []
            for subclass in self._descendants(owner) if field.bindings else ():
                field.bindings += self._stores[subclass, name]
        return self._fields[owner, name]

    def is_layer(self, node: ast.expr, scope: Scope) -> bool:
        """Whether it is always one of torch's layers that give a new floating tensor."""
        if isinstance(node, ast.Name):
            variable = scope.find(node.id, node.lineno)
            variable = variable and self.flow.at(node, variable, scope)
        else:
            owner = self._owner(node.value, scope) if isinstance(node, ast.Attribute) else None
            variable = self._field_of(owner, getattr(node, "attr", "")) if owner else None
        for bound, where in variable.bindings if variable else ():
            made = parent.value if type(parent := self._parents[bound]) is ast.Assign else None
            if not isinstance(made, ast.Call) or not results.is_floating_layer(self._dotted(made.func, where)):
                return False
        return bool(variable and variable.bindings)

    def _returned(self, definition: ast.FunctionDef, where: Scope) -> int:
        """What a function of this file gives, whatever it is passed."""
        if (where, definition) not in self._results:
            inner = next(each for each in where.children if each.node is definition)
            result = self._results[where, definition] = Variable(definition.name, inner)
            if type(definition.body[-1]) is ast.Return and all(type(each) is ast.Return for each in inner.exits):
                result.bindings += [(each, inner) for each in inner.exits]
        result = self._results[where, definition]
        return self._variable(result) if result.bindings else UNKNOWN

    def _field(self, owner: Scope, name: str) -> int:
        field = self._field_of(owner, name)
        found = self._variable(field) if field.bindings else UNKNOWN
        # What the class only ever sets to None is filled in from outside, or by register_buffer.
        if found & NONE and not found & ~NONE:
            return UNKNOWN
        # A subclass in another file may keep a tensor where this class keeps an array.
        return UNKNOWN if found & FOREIGN and not self._may_assume else found

    def _name(self, node: ast.Name, scope: Scope) -> int:
        if variable := scope.find(node.id, node.lineno):
            found = self._variable(self.flow.at(node, variable, scope))
            return UNKNOWN if found == NONE and not variable.scope.parent else found
        origin = self._names.origin(node.id, scope, node.lineno)
        return self._imported(origin.name) if origin else OBJECT if node.id in results.BUILTINS else UNKNOWN

    def _attribute(self, node: ast.Attribute, scope: Scope) -> int:
        if name := self._dotted(node, scope):
            return self._imported(name)
        if (owner := self._owner(node.value, scope)) and (found := self._field(owner, node.attr)) != UNKNOWN:
            return found
        return results.of_attribute(node.attr, self.kind(node.value, scope))

    def _call(self, node: ast.Call, scope: Scope) -> int:
        function, count = node.func, _argument_count(node)
        if name := self._dotted(function, scope):
            if name.startswith("torch.method.") and node.args:
                receiver = self.kind(node.args[0], scope)
                return receiver and results.of_method(name.rpartition(".")[2], receiver, count and count - 1)
            is_torch = self._names.context.is_torch(name)
            if is_torch:
                return results.of_torch_call(name, count)
            return self._library_call(name, node, scope)
        if self.is_layer(function, scope):
            return FLOAT_TENSOR
        if isinstance(function, ast.Attribute):
            receiver, given = self.kind(function.value, scope), [*node.args, *(each.value for each in node.keywords)]
            found = receiver and results.of_method(function.attr, receiver, count)
            if function.attr == "to" and any(self._dotted(each, scope) in FLOATING_DTYPES for each in given):
                return found & ~TENSOR | found & FLOAT_TENSOR
            return found
        if not isinstance(function, ast.Name):
            return UNKNOWN
        variable = scope.find(function.id, function.lineno)
        if variable is None:
            if function.id in ("min", "max", "abs", "round", "sum") and node.args:
                found = _union(self.kind(each, scope) for each in node.args)
                return found and (NUMBER if only(found, NUMBER | SIZES) else UNKNOWN)
            return results.BUILTINS.get(function.id, UNKNOWN)
        (definition, where), *others = variable.bindings[:2]
        if isinstance(definition, ast.ClassDef) and not others:
            return self._instance(definition)
        if isinstance(definition, ast.FunctionDef) and not others and not definition.decorator_list:
            declared = self._declared(definition.returns, where)
            return self._returned(definition, where) if declared == UNKNOWN else declared
        return UNKNOWN

    def _library_call(self, name: str, call: ast.Call, scope: Scope) -> int:
        found = results.of_library_call(name)
        if found != FOREIGN or not results.may_pass_tensors_on(name):
            return found
        given = [self.kind(each, scope) for each in (*call.args, *(each.value for each in call.keywords))]
        return 0 if 0 in given else UNKNOWN if _union(given) & (TENSOR | TENSORS | SEQUENCE | OBJECT) else FOREIGN

    def _subscript(self, node: ast.Subscript, scope: Scope) -> int:
        base = self.kind(node.value, scope)
        return base if isinstance(node.slice, ast.Slice) and not base & OBJECT else _element(base)

    def _compare(self, node: ast.Compare, scope: Scope) -> int:
        if isinstance(node.ops[0], (ast.Is, ast.IsNot, ast.In, ast.NotIn)):
            return INT
        sides = [self.kind(side, scope) for side in (node.left, *node.comparators)]
        if any(only(side, TENSOR) for side in sides):
            return BOOL_TENSOR
        either = all(sides) and _union(sides)  # 0 is a side that is not solved yet
        return either and INT | either & FOREIGN | (BOOL_TENSOR | OBJECT if either & (TENSOR | OBJECT) else 0)

    def _tuple(self, node: ast.Tuple, scope: Scope) -> int:
        members = [self.kind(each, scope) for each in node.elts[:16]]
        return 0 if 0 in members else SIZES if _union(members) == INT and len(node.elts) <= 16 else SEQUENCE


_RULES: dict[type[ast.expr], Callable[[Inference, Any, Scope], int]] = {
    ast.Name: Inference._name,
    ast.Attribute: Inference._attribute,
    ast.Call: Inference._call,
    ast.Subscript: Inference._subscript,
    ast.Compare: Inference._compare,
    ast.Tuple: Inference._tuple,
    ast.BinOp: lambda self, node, at: _arithmetic(self.kind(node.left, at), node.op, self.kind(node.right, at)),
    ast.UnaryOp: lambda self, node, at: INT if isinstance(node.op, ast.Not) else self.kind(node.operand, at),
    ast.BoolOp: lambda self, node, at: _union(self.kind(each, at) for each in node.values),
    ast.IfExp: lambda self, node, at: self.kind(node.body, at) | self.kind(node.orelse, at),
    ast.NamedExpr: lambda self, node, at: self.kind(node.value, at),
}
