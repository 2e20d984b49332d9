"""Which tensors of a function may share memory, and which of them it writes to, as far as its source shows."""

from __future__ import annotations

import ast
from collections import defaultdict

from paddleport_mappings.kinds import TENSOR

from ..job import Job
from ..scopes import Scope
from ..usage import callee

_VIEWS = """view view_as reshape reshape_as flatten unflatten squeeze unsqueeze permute transpose t expand expand_as
broadcast_to narrow select diagonal unfold chunk split unbind contiguous movedim moveaxis swapaxes view_as_real
view_as_complex real imag T mT ravel"""
# These share memory too, but no gradient.
_DETACHED = "detach data numpy from_numpy as_tensor cpu to float Tensor FloatTensor"
VIEWS = frozenset(_VIEWS.split())
SHARING = VIEWS | frozenset(_DETACHED.split())
_WRAP_ARRAYS = ("from_numpy", "as_tensor", "Tensor", "FloatTensor")
_NOT_WRITES = ("requires_grad_", "share_memory_", "detach_")


def label(node: ast.AST) -> str:
    """A variable, or a chain of attributes such as `self.cache`; "" for anything else."""
    if isinstance(node, ast.Attribute):
        return (base := label(node.value)) and f"{base}.{node.attr}"
    return getattr(node, "id", "")


def outermost_loop(job: Job, node: ast.expr) -> ast.expr | ast.stmt:
    """Within its function; the node itself if there is none."""
    found: ast.expr | ast.stmt = node
    around: ast.AST | None = node
    while around and not isinstance(around, ast.FunctionDef):
        found = around if isinstance(around, (ast.For, ast.While)) else found
        around = job.parents.get(around)
    return found


class Aliases:
    def __init__(self, job: Job, scope: Scope) -> None:
        self._job, self._scope = job, scope
        # Names that may share memory have the same set.
        self._groups: dict[str, set[str]] = {}
        # Where each name gets, or becomes, a view that keeps its gradient.
        self._viewed_at: dict[str, list[ast.expr]] = defaultdict(list)
        for target, value in self._assignments():
            source, steps = self.source_of(value)
            if (first := label(target)) and (second := label(source)) and first != second:
                group = self._group(first) | self._group(second)
                self._groups.update(dict.fromkeys(group, group))
                if any(step in VIEWS or step == "[]" for step in steps) and "detach" not in steps:
                    for name in (first, second):
                        self._viewed_at[name].append(value)
        written = [self.source_of(each)[0] for each in self._written()]
        self._written_nodes, self._written_names = set(self._written()), set(map(label, written)) - {""}

    def _group(self, name: str) -> set[str]:
        return self._groups.get(name, {name})

    def has_other_names(self, node: ast.expr) -> bool:
        return len(self._group(label(node))) > 1

    def _assignments(self) -> list[tuple[ast.AST, ast.expr]]:
        stores: list[ast.AST] = [node for each in self._scope.variables.values() for node, _ in each.bindings]
        stores += [node for node in self._scope.attributes if isinstance(node.ctx, ast.Store)]
        found = []
        for target in stores:
            whole, parent = target, self._job.parents.get(target)
            if isinstance(parent, (ast.Tuple, ast.List)):
                whole, parent = parent, self._job.parents[parent]
            value = getattr(parent, "iter" if isinstance(parent, ast.For) else "value", None)
            if isinstance(value, ast.Tuple) and isinstance(whole, ast.Tuple) and len(value.elts) == len(whole.elts):
                value = dict(zip(whole.elts, value.elts)).get(target, value)  # type: ignore[call-overload]
            if value and isinstance(parent, (ast.Assign, ast.AnnAssign, ast.For)):
                found.append((target, value))
        return found

    def _written(self) -> list[ast.expr]:
        scope = self._scope
        written = [node.value for node in scope.subscripts if isinstance(node.ctx, ast.Store)]
        written += [node.target for node in scope.operators if isinstance(node, ast.AugAssign)]
        methods = (node for node in scope.attributes if node.attr.endswith("_") and not node.attr.startswith("_"))
        for node in (each for each in methods if each.attr not in _NOT_WRITES):
            written += getattr(self._job.parents[node], "args", [])[:1] if node in self._job.claimed else [node.value]
        return written

    def source_of(self, node: ast.expr) -> tuple[ast.expr, list[str]]:
        """What a chain of views starts from, and its steps."""
        steps: list[str] = []
        while True:
            if isinstance(node, ast.Subscript):
                step, inner = "[]", node.value
            elif isinstance(node, ast.Attribute) and node.attr in SHARING:
                step, inner = node.attr, node.value
            elif isinstance(node, ast.Call) and callee(node) in SHARING:
                is_method = isinstance(node.func, ast.Attribute) and node.func not in self._job.claimed
                if not is_method and not node.args:
                    return node, steps
                step, inner = callee(node), node.func.value if is_method else node.args[0]  # type: ignore[attr-defined]
            else:
                return node, steps
            steps.append(step)
            node = inner

    def _chain_above(self, node: ast.expr) -> list[ast.expr]:
        chain = [node]
        while isinstance(parent := self._job.parents[chain[-1]], (ast.Attribute, ast.Subscript, ast.Call)):
            if getattr(parent, "func", getattr(parent, "value", None)) is not chain[-1]:
                break
            chain.append(parent)
        return [each for each in chain if self.source_of(each)[0] is self.source_of(node)[0]]

    def is_written(self, node: ast.expr) -> bool:
        """Whether the function writes through this result, or keeps it while it writes to its base."""
        if isinstance(self.source_of(node)[0], ast.BinOp) and callee(node) in _WRAP_ARRAYS:  # no name holds the array
            return False
        chain = self._chain_above(node)
        if not self._written_nodes.isdisjoint(chain):
            return True
        parent = self._job.parents[chain[-1]] if chain else None
        targets = [*getattr(parent, "targets", ()), *[getattr(parent, "target", None)] * isinstance(parent, ast.For)]
        names = [label(each) for target in targets for each in getattr(target, "elts", [target])]
        base = label(self.source_of(node)[0])
        if getattr(getattr(parent, "func", None), "attr", "") == "append":
            names.append(base)
        others = (self._group(name) - {name} if name == base else self._group(name) | {base} for name in names if name)
        return any(each & self._written_names for each in others) or (
            callee(parent) == "append" and base in self._written_names  # type: ignore[arg-type]
        )

    def is_view(self, node: ast.expr) -> bool:
        """Whether it is written as a view of something that has a name, with its gradient."""
        source, steps = self.source_of(node)
        is_of_tensor = steps != ["[]"] * len(steps) or self._job.inference.kind(source, self._scope) & TENSOR
        has_gradient = {"detach", "data"}.isdisjoint(steps) and not VIEWS.union(["[]"]).isdisjoint(steps)
        return bool(label(source) and has_gradient and is_of_tensor)

    def has_views(self, node: ast.expr) -> bool:
        source, steps = self.source_of(node)
        views = (each for name in self._group(label(source)) for each in self._viewed_at.get(name, ()))
        end = outermost_loop(self._job, node).end_lineno or 0  # a view that is made after this is up to date
        return {"detach", "data"}.isdisjoint(steps) and any(each.lineno <= end for each in views)
