"""All that is known at a site: from the source, from a run, and from the project as a whole."""

from __future__ import annotations

import ast
import functools
from typing import Any

from paddleport_mappings.kinds import FLOAT_TENSOR, TENSOR
from paddleport_mappings.rows import Argument, Call

from ..evidence import looks_like_tensor
from ..job import Job
from ..project import NativeContext
from ..scopes import Scope
from ..usage import callee, is_unpacked
from .aliasing import Aliases, label
from .freshness import gets_only_new_inputs
from .learned import TRUSTED, Statement, keyed_statements, own_nodes, parse_value

_FACTORIES = ("zeros", "ones", "empty", "eye", "arange", "linspace", "rand", "randn", "zeros_like", "ones_like")
_NOTHING: Statement = {}


def _picks_parameters(node: ast.expr) -> bool:
    """As `filter(is_trained, model.parameters())`, whose items a run cannot look at without using them up."""
    sources: list[ast.expr] = []
    if isinstance(node, ast.Call) and callee(node) in ("filter", "chain"):
        sources = node.args[callee(node) == "filter" :]
    elif isinstance(node, ast.GeneratorExp) and label(node.elt) == label(node.generators[-1].target) != "":
        sources = [node.generators[-1].iter]
    return bool(sources) and all(callee(each) == "parameters" or _picks_parameters(each) for each in sources)


class Knowledge:
    def __init__(self, job: Job, context: NativeContext) -> None:
        self._job, self.traits = job, context.traits
        self.runtime_families = frozenset(family for family, _ in context.traits.runtime_families)
        self._statements: dict[Any, Statement] = {}
        self._seen: dict[ast.AST, Argument] = {}
        self._inputs: dict[ast.AST, frozenset[str]] = {}
        for key, statement in keyed_statements(job.outline.tree, job.text) if context.facts else ():
            if key in context.facts:
                self._learn(statement, context.facts[key])
        job.inference.assume({node: seen.kind for node, seen in self._seen.items()})
        self._has_no_grad = b"no_grad" in job.text.data or b"inference_mode" in job.text.data
        self.aliases = functools.cache(functools.partial(Aliases, job))

    def _learn(self, statement: ast.stmt, facts: Statement) -> None:
        self._statements[statement] = facts
        values, inputs = facts.get("values", {}), facts.get("inputs", {})
        for place, node in enumerate(own_nodes(statement)):
            if str(place) in values:
                self._seen[node] = parse_value(values[str(place)])
            if str(place) in inputs:
                self._inputs[node] = frozenset(inputs[str(place)].split())

    def _facts(self, node: ast.AST) -> Statement:
        while self._statements and not isinstance(node, ast.stmt):
            node = self._job.parents[node]
        return self._statements.get(node, _NOTHING)

    def level(self, node: ast.AST) -> int:
        return self._facts(node).get("level", TRUSTED)

    def difference(self, node: ast.AST) -> str:
        return self._facts(node).get("found", "")

    def has_flag(self, node: ast.AST, flag: str) -> bool:
        return flag in self._facts(node).get("flags", ())

    def reached_lines(self) -> set[int]:
        nodes = (node for statement in self._statements for node in own_nodes(statement))
        return {line for node in nodes for line in range(node.lineno, (node.end_lineno or 0) + 1)}

    def was_reached(self, node: ast.AST) -> bool:
        return node in self._seen

    def is_checked(self, node: ast.AST) -> bool:
        return node in self._seen and self.level(node) == TRUSTED

    def argument(self, node: ast.expr, scope: Scope) -> Argument:
        found = self._job.inference.argument(node, scope)
        if isinstance(node, (ast.List, ast.Tuple)):
            items = tuple(self.argument(each, scope) for each in node.elts)
            dtypes = frozenset().union(*(each.dtypes for each in items))
            return found._replace(items=items, dtypes=dtypes, sorts=frozenset({"list", "written list"}), node=node)
        if _picks_parameters(node):
            return found._replace(sorts=frozenset({"some parameters"}), node=node)
        if seen := self._seen.get(node):
            return seen._replace(literal=found.literal, node=node)
        if isinstance(node, ast.Constant):
            return found._replace(sorts=frozenset({type(node.value).__name__}), node=node)
        is_detached = callee(node) == "detach" or getattr(node, "attr", "") == "data" or self._is_constant(node)
        sorts = frozenset({"parameters"} if callee(node) == "parameters" else ())
        return found._replace(
            has_gradient=False if is_detached or self._records_nothing(node) else None, sorts=sorts, node=node
        )

    def _is_constant(self, node: ast.expr) -> bool:
        keywords = {each.arg for each in getattr(node, "keywords", ())}
        is_made = callee(node) in _FACTORIES and getattr(node, "func", None) in self._job.claimed
        return is_made and keywords.isdisjoint(("requires_grad", None))

    def _records_nothing(self, node: ast.AST) -> bool:
        """Whether it stands under `no_grad`."""
        if not self._has_no_grad:
            return False
        while (parent := self._job.parents.get(node)) and not isinstance(node, (ast.FunctionDef, ast.Lambda)):
            heads = [each.context_expr for each in getattr(parent, "items", ())] + getattr(parent, "decorator_list", [])
            names = {callee(each) or getattr(each, "attr", "") for each in heads}
            if names & {"no_grad", "inference_mode", "enable_grad", "set_grad_enabled"}:
                return not names & {"enable_grad", "set_grad_enabled"}
            node = parent
        return False

    def writes_a_view(self, target: ast.expr, scope: Scope, *values: ast.expr) -> bool:
        """Whether autograd would have to follow a write to `target` into its base or its views."""
        aliases = self.aliases(scope)
        operands = [self.argument(each, scope) for each in (target, *values)]
        if all(each.has_gradient is False or not each.kind & FLOAT_TENSOR for each in operands):
            return False
        if self.was_reached(target):  # `verify` moves it, if its gradients differ
            return False
        if self._ran_without_gradients(scope):
            return False
        is_tensor = operands[0].kind & TENSOR and looks_like_tensor(self._job, target, scope)
        return bool(is_tensor) and (aliases.is_view(target) or aliases.has_views(target))

    def _ran_without_gradients(self, scope: Scope) -> bool:
        """Whether the run saw this function with tensors, and none had a gradient."""
        tensors = [seen for node in scope.loads if (seen := self._seen.get(node)) and seen.dtypes]
        return bool(scope.parent and tensors) and not any(each.has_gradient for each in tensors)

    def _is_written(self, node: ast.expr, scope: Scope) -> bool:
        # A run does not see writes to NumPy's arrays.
        if self.is_checked(node) and callee(node) not in ("numpy", "from_numpy", "as_tensor"):
            return self.has_flag(node, "written") or self.has_flag(node, "rewritten")
        return self.has_flag(node, "written") or self.aliases(scope).is_written(node)

    def use(self, node: ast.expr, scope: Scope, is_called: bool) -> Call:
        """What surrounds a call, or a name that is not called. The arguments are bound later."""
        around, is_annotation = node, False
        while not is_called and isinstance(around, ast.expr) and not is_annotation:
            parent = self._job.parents[around]
            is_annotation = around in (getattr(parent, "annotation", None), getattr(parent, "returns", None))
            around = parent
        parent = self._job.parents[node]
        test = self._job.parents[parent] if isinstance(parent, ast.Tuple) else parent
        return Call(
            arguments={},
            keywords=frozenset(each.arg or "**" for each in getattr(node, "keywords", ())),
            complete=True,
            gets_new_inputs=is_called and callee(node)[:1].isupper() and gets_only_new_inputs(self._job, node),
            unpacked=is_unpacked(self._job, node),
            is_called=is_called,
            is_type=is_annotation or (not is_called and callee(test) in ("isinstance", "issubclass")),
            is_decorator=node in getattr(parent, "decorator_list", ()),
            is_annotation=is_annotation,
            is_dropped=isinstance(parent, ast.Expr),
            is_checked=self.is_checked(node),
            has_failed=self.level(node) != TRUSTED and bool(self.difference(node)),
            is_written=is_called and self._is_written(node, scope),
            is_of_one_shape=self.is_checked(node) and not self.has_flag(node, "broadcasts"),
            inputs=self._inputs.get(node, frozenset()) if self.is_checked(node) else frozenset(),
            named_dtypes=self.traits.named_dtypes,
            own_members=self.traits.members,
            habits=self.traits.habits,
            runtime_families=self.runtime_families,
        )
