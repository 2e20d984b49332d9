"""Evidence that a value is a tensor, where inference cannot prove it.

Some differences arise in code as common as `a // b`. Rewriting it wherever an operand might be a tensor would make the
output unreadable, so it is rewritten only on evidence.
"""

from __future__ import annotations

import ast
import itertools
from collections.abc import Iterator

from paddleport_mappings.kinds import ANNOTATED_TENSOR, NONE, TENSOR, only
from paddleport_mappings.methods import SHARED_WITH_OTHERS
from paddleport_mappings.signatures import tensor_members

from .job import Job
from .scopes import Scope
from .usage import MAX_READS, callee

_MAX_STEPS = 24
_MAX_BINDINGS = 8


def assigned_values(job: Job, node: ast.expr, scope: Scope) -> Iterator[ast.expr]:
    """The expressions that a variable is assigned, its default if it is a parameter, and last the node itself."""
    variable = scope.find(node.id, node.lineno) if isinstance(node, ast.Name) else None
    for bound, _ in variable.bindings[:_MAX_BINDINGS] if variable else ():
        owner = job.parents[bound]
        if isinstance(owner, ast.Assign):
            yield owner.value
        elif isinstance(owner, ast.Tuple) and isinstance(values := getattr(job.parents[owner], "value", 0), ast.Tuple):
            yield from values.elts[owner.elts.index(bound) :][:1]  # type: ignore[arg-type]
        elif isinstance(bound, ast.arg):
            given = owner.args
            defaults = (
                *zip(reversed(given.posonlyargs + given.args), reversed(given.defaults)),
                *zip(given.kwonlyargs, given.kw_defaults),
            )
            yield from (default for parameter, default in defaults if parameter is bound and default)
    yield node


def _only_tensors_have(name: str) -> bool:
    return name in tensor_members()[0] and name not in SHARED_WITH_OTHERS


def looks_like_tensor(job: Job, node: ast.expr, scope: Scope) -> bool:
    """Whether a value comes from a tensor, or is used as only a tensor can be."""
    trail, seen = [(node, scope)], {node}
    for value, where in itertools.islice(trail, _MAX_STEPS):
        if job.inference.kind(value, where) & TENSOR:
            if _shows_tensor(job, value, where):
                return True
            for source, its_scope in sources_of(job, value, where):
                if source not in seen:
                    seen.add(source)
                    trail.append((source, its_scope))
    return False


def _shows_tensor(job: Job, node: ast.expr, scope: Scope) -> bool:
    if only(job.inference.kind(node, scope), ANNOTATED_TENSOR | NONE):
        return True
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        is_torchs = node.func in job.claimed and node.func.attr in tensor_members()[0]
        if is_torchs or _only_tensors_have(node.func.attr):
            return True
    if isinstance(node, ast.Name) and (variable := scope.find(node.id, node.lineno)):
        users = (job.parents[read] for read in job.outline.reads(scope).get(node.id, [])[:MAX_READS])
        if any(_only_tensors_have(getattr(user, "attr", "")) for user in users):
            return True
        if any(_is_input_of_layer(job, bound) for bound, _ in variable.bindings[:1]):
            return True
    return False


def _is_input_of_layer(job: Job, bound: ast.AST) -> bool:
    """A parameter of `forward` with no default."""
    if not isinstance(bound, ast.arg):
        return False
    given = job.parents[bound].args
    required = given.args[: len(given.args) - len(given.defaults)]
    return getattr(job.parents[bound], "name", "") == "forward" and bound in required


def sources_of(job: Job, node: ast.expr, scope: Scope) -> Iterator[tuple[ast.expr, Scope]]:
    """The expressions that this value comes from. If one of them is a tensor, this one probably is too."""
    if isinstance(node, ast.Name) and (variable := scope.find(node.id, node.lineno)):
        for bound, where in variable.bindings[:_MAX_BINDINGS]:
            if isinstance(bound, ast.arg):
                yield from _passed_for(job, bound)
            elif source := _bound_from(job, bound):
                yield source, where
    elif isinstance(node, ast.BinOp):
        yield from ((node.left, scope), (node.right, scope))
    elif isinstance(node, ast.UnaryOp):
        yield node.operand, scope
    elif isinstance(node, ast.Subscript) or getattr(node, "attr", "") in ("data", "T", "values", "indices"):
        yield node.value, scope  # type: ignore[attr-defined]
    elif isinstance(node, ast.Attribute):
        for stored, where in job.mentions.get(node.attr, ())[:MAX_READS]:
            if isinstance(stored.ctx, ast.Store) and (source := _bound_from(job, stored)):
                yield source, where
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in tensor_members()[0]:
        yield node.func.value, scope
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        variable = scope.find(node.func.id, node.lineno)
        for inner in variable.scope.children if variable else ():
            if variable and inner.node is variable.bindings[0][0] and isinstance(inner.node, ast.FunctionDef):
                last = inner.node.body[-1]
                if isinstance(last, ast.Return) and last.value:
                    yield last.value, inner


def _passed_for(job: Job, parameter: ast.arg) -> Iterator[tuple[ast.expr, Scope]]:
    """What this file's calls of a function of that name pass for one of its parameters."""
    function = job.parents[parameter]
    positional = [each for each in function.args.args if each.arg not in ("self", "cls")]
    for mention, where in job.mentions.get(getattr(function, "name", ""), ())[:_MAX_BINDINGS]:
        if getattr(call := job.parents[mention], "func", None) is mention:
            yield from ((given, where) for given, each in zip(call.args, positional) if each is parameter)
            yield from ((each.value, where) for each in call.keywords if each.arg == parameter.arg)


def _bound_from(job: Job, target: ast.AST) -> ast.expr | None:
    """What a target is assigned from, or is an element of."""
    owner = job.parents[target]
    if isinstance(owner, (ast.Assign, ast.NamedExpr)):
        return owner.value
    if isinstance(owner, (ast.For, ast.comprehension)):
        return owner.iter
    if not isinstance(owner, ast.Tuple) or not (whole := _bound_from(job, owner)):
        return None
    parts: list[ast.expr | None] = [*getattr(whole, "elts", ())]
    if isinstance(whole, ast.Call) and callee(whole) in ("zip", "enumerate"):
        parts = [*whole.args] if callee(whole) == "zip" else [None, *whole.args[:1]]
    return parts[owner.elts.index(target)] if len(parts) == len(owner.elts) else whole  # type: ignore[arg-type]
