"""Whether a value is new, so that no other name can see a write to it."""

from __future__ import annotations

import ast

from paddleport_mappings.methods import COMMON_ELSEWHERE
from paddleport_mappings.signatures import tensor_members

from ..job import Job
from ..scopes import Scope
from ..usage import callee
from .aliasing import SHARING

_READERS = (ast.BinOp, ast.Compare, ast.Return, ast.FormattedValue, ast.AugAssign)
_READING_FUNCTIONS = ("print", "float", "int", "len", "str", "format", "round")
_READING_MEMBERS = ("item", "backward", "shape", "size", "dim", "ndim", "dtype", "device", "sum", "mean")
_CONVERSIONS = """type type_as cuda double half bfloat16 long int bool byte short char dropout dropout1d
dropout2d dropout3d
conj resolve_conj einsum atleast_1d atleast_2d atleast_3d broadcast_tensors meshgrid as_strided adjoint swapdims
tensor_split hsplit vsplit dsplit asarray pin_memory checkpoint positive sum_to_size new"""
_MAY_RETURN_INPUT = frozenset(_CONVERSIONS.split())
_LAYERS = ("Conv", "Linear", "BatchNorm", "GroupNorm", "LayerNorm", "InstanceNorm")


def _computes(job: Job, call: ast.AST) -> bool:
    """Whether it is a function of torch or a tensor's method that neither keeps its operands nor returns one."""
    name, function = callee(call), getattr(call, "func", None)
    is_method = isinstance(function, ast.Attribute) and name in tensor_members()[0] and name not in COMMON_ELSEWHERE
    is_new = name[:1].islower() and name not in SHARING and name not in _MAY_RETURN_INPUT and not name.endswith("_")
    is_new = is_new and not any(each.arg in ("out", "inplace") for each in getattr(call, "keywords", ()))
    return is_new and (function in job.claimed or is_method)


def _is_made(job: Job, value: ast.expr, scope: Scope) -> bool:
    if not isinstance(value, ast.Call):
        return isinstance(value, (ast.Constant, ast.BinOp, ast.Compare)) or isinstance(
            getattr(value, "op", 0), ast.USub
        )
    if _computes(job, value) or job.inference.is_layer(value.func, scope):
        return True
    if value.func in job.claimed:  # as `torch.Tensor([0])`
        return callee(value).endswith("Tensor") and all(isinstance(each, ast.List) for each in value.args)
    is_kept = callee(value) in SHARING or callee(value) in _MAY_RETURN_INPUT
    return is_kept and isinstance(value.func, ast.Attribute) and _is_made(job, value.func.value, scope)


def _only_reads(job: Job, user: ast.AST) -> bool:
    if isinstance(user, ast.Attribute):
        return user.attr in _READING_MEMBERS or _computes(job, job.parents[user])
    if isinstance(user, ast.Tuple):
        return isinstance(job.parents[user], ast.Return)
    return isinstance(user, _READERS) or callee(user) in _READING_FUNCTIONS or _computes(job, user)


def holds_own_value(job: Job, name: ast.expr, scope: Scope) -> bool:
    """Whether a local variable holds a new value here, which it has not handed on."""
    whole = scope.variables.get(name.id) if isinstance(name, ast.Name) else None
    if not whole or whole.name in job.outline.read_from_inside(scope):
        return False
    flow = job.inference.flow
    reaching = set(flow.at(name, whole, scope).bindings)
    for statement in (job.parents[bound] for bound, _ in reaching):
        if isinstance(statement, ast.AugAssign):
            is_own = statement.lineno >= name.lineno or holds_own_value(job, statement.target, scope)
        else:
            is_own = (
                isinstance(statement, ast.Assign)
                and not statement.targets[1:]
                and _is_made(job, statement.value, scope)
            )
        if not is_own:
            return False
    # A later read gets the old value only by way of a loop, and then this place is among what reaches itself.
    is_repeated = any(bound is name for bound, _ in reaching)
    reads = (each for each in job.outline.reads(scope).get(whole.name, ()) if each is not name)
    earlier = (each for each in reads if is_repeated or each.lineno <= name.lineno)
    return all(
        _only_reads(job, job.parents[each]) for each in earlier if reaching & {*flow.at(each, whole, scope).bindings}
    )


def _is_given_up(job: Job, call: ast.AST, scope: Scope) -> bool:
    """Whether nothing can read a call's only argument afterwards, as in `x = f(x)`."""
    if not isinstance(call, ast.Call) or len(call.args) != 1:
        return False
    given, statement = call.args[0], job.parents[call]
    targets = [getattr(each, "id", None) for each in getattr(statement, "targets", ())]
    is_last_read = isinstance(statement, ast.Return) or getattr(given, "id", "") in targets
    return _is_made(job, given, scope) or (is_last_read and holds_own_value(job, given, scope))


def gets_only_new_inputs(job: Job, layer: ast.expr) -> bool:
    """For the call that makes a layer: whether it makes no difference if that layer writes to its input."""
    parent = job.parents[layer]
    if callee(parent) == "Sequential" and layer in parent.args[1:]:
        before = parent.args[parent.args.index(layer) - 1]
        return getattr(before, "func", None) in job.claimed and callee(before).startswith(_LAYERS)
    if (
        not isinstance(parent, ast.Assign)
        or len(parent.targets) > 1
        or not isinstance(parent.targets[0], ast.Attribute)
    ):
        return False
    uses = [each for each in job.mentions[parent.targets[0].attr] if isinstance(each[0], ast.Attribute)]
    reads = [(node, scope) for node, scope in uses if isinstance(node.ctx, ast.Load) and node not in job.claimed]
    return bool(reads) and all(_is_given_up(job, job.parents[node], scope) for node, scope in reads)
