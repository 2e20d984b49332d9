"""What a value seems to be, where no run has shown it.

Most hints choose a helper that is right for any value, so a false one costs only a plainer line. That a variable is a
number leaves `+=` as it is, which is the same for a tensor too unless another name sees it.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from paddleport_mappings.kinds import BOOL_TENSOR, FLOAT, INT, NUMBER, OTHER_TENSOR, TENSOR, only

from ..evidence import assigned_values, looks_like_tensor, sources_of
from ..job import Job
from ..scopes import Scope
from ..usage import MAX_READS, callee
from .aliasing import VIEWS

_MOST_STEPS = 6
_GIVE_INTEGERS = """arange randint randperm argmax argmin argsort nonzero bincount one_hot long int bool byte eq ne gt
ge lt le LongTensor IntTensor BoolTensor ByteTensor logical_not logical_and logical_or isnan isfinite"""
_KEEP_DTYPE = "repeat tile sum cumsum clamp clamp_min clip to cuda cpu clone detach abs max min tril triu flip gather"
_MAKERS, _KEEPERS = frozenset(_GIVE_INTEGERS.split()), VIEWS | frozenset(_KEEP_DTYPE.split())
_INTEGER_DTYPE = re.compile(r"\b(?:u?int\d*|long|bool)$")
_LISTED_INTEGERS = re.compile(r"\[+(?:[-\d]|True|False)(?:[-\d,\s\[\]]|True|False)*")
_EMPTY_VECTOR = re.compile(r"\.(?:\w*[tT]ensor\((?:\)|\[\])|(?:empty|zeros)\(0[,)](?!\s*[\w.]+[,)]))")
_MASK = re.compile(r"(?:^|_)(?:masks?|dones?|terminals?|terminated)$", re.IGNORECASE)
_COUNTED = re.compile(r"(?:^|_)(?:labels?|lengths|lens|counts|positions?|pos|ids|timesteps|valid)$")
_LAYER = re.compile(
    r"(?:^self|model|net|network|module|layer|coder|backbone|generator|discriminator)\d*$", re.IGNORECASE
)
_RETURN_THE_LAYER = ("to", "cuda", "cpu", "eval", "train", "float", "double", "half", "apply", "requires_grad_")
_COUNTER = re.compile(r"^[ijkn]$|(?:^|_)(?:idx|index|step|epoch|iter\w*|count|num|size|dim|len\w*|lr|seed)s?(?:$|_)")


def last_name(node: ast.AST) -> str:
    return getattr(node, "id", "") or getattr(node, "attr", "")


def reaching_values(job: Job, node: ast.Name, scope: Scope) -> Iterator[tuple[ast.expr, Scope]]:
    variable = scope.find(node.id, node.lineno)
    for bound, where in job.inference.flow.at(node, variable, scope).bindings[:_MOST_STEPS] if variable else ():
        if isinstance(statement := job.parents[bound], ast.Assign):
            yield statement.value, where


def seems_integral(job: Job, node: ast.expr, scope: Scope, by_name: bool = True, steps: int = _MOST_STEPS) -> bool:
    """Whether it seems to be a mask or a tensor of integers."""
    kind = job.inference.kind(node, scope)
    if not kind & (BOOL_TENSOR | OTHER_TENSOR) or not steps:
        return False
    if only(kind, BOOL_TENSOR | OTHER_TENSOR):
        return True

    def follow(inner: ast.expr, where: Scope = scope) -> bool:
        return seems_integral(job, inner, where, by_name, steps - 1)

    if isinstance(node, ast.Call):
        given = [*node.args, *(each.value for each in node.keywords if each.arg == "dtype")]
        if dtypes := [each for each in given if "dtype" in last_name(each) or each in job.claimed]:
            return bool(_INTEGER_DTYPE.search(last_name(dtypes[-1])))
        if callee(node) == "tensor" and node.func in job.claimed and node.args:
            return bool(_LISTED_INTEGERS.fullmatch(job.text.of(node.args[0])))
        if callee(node) in _MAKERS and isinstance(node.func, ast.Attribute):
            return not any(job.inference.kind(each, scope) == FLOAT for each in node.args)
        inner = node.args[:1] if node.func in job.claimed else [getattr(node.func, "value", node)]
        return callee(node) in _KEEPERS and any(each is not node and follow(each) for each in inner)
    if isinstance(node, ast.BinOp):
        sides = [each for each in (node.left, node.right) if job.inference.kind(each, scope) != INT]
        return not isinstance(node.op, ast.Div) and bool(sides) and all(map(follow, sides))
    if isinstance(node, (ast.UnaryOp, ast.Subscript)):
        return follow(node.operand if isinstance(node, ast.UnaryOp) else node.value)
    if isinstance(node, ast.Compare):
        return looks_like_tensor(job, node.left, scope)
    if isinstance(node, ast.Name) and (values := [*reaching_values(job, node, scope)]):
        is_opaque = all(isinstance(each, (ast.Subscript, ast.Attribute)) for each, _ in values)
        if (found := any(follow(*each) for each in values)) or not is_opaque:
            return found
    return by_name and bool(_MASK.search(name := last_name(node)) or _COUNTED.search(name))


def seem_to_mix_dtypes(job: Job, operands: list[ast.expr], scope: Scope, by_name: bool = True) -> bool:
    tensors = [each for each in operands if job.inference.kind(each, scope) & TENSOR]
    integral = [each for each in tensors if seems_integral(job, each, scope, by_name)] if tensors[1:] else []
    if not 0 < len(integral) < len(tensors):
        return False
    return any(_MASK.search(last_name(each)) or looks_like_tensor(job, each, scope) for each in integral)


def is_named_a_mask(node: ast.expr) -> bool:
    return bool(_MASK.search(last_name(node)))


def starts_empty(job: Job, node: ast.expr, scope: Scope) -> bool:
    """As `kept = torch.tensor([])`, which torch joins to tensors of any shape."""
    sources = (each for each, _ in sources_of(job, node, scope)) if last_name(node) else ()
    return any(_EMPTY_VECTOR.search(job.text.of(each)) for each in sources)


def seems_a_layer(job: Job, node: ast.expr, scope: Scope, steps: int = _MOST_STEPS) -> bool:
    if only(job.inference.kind(node, scope), TENSOR) or not steps:
        return False
    if isinstance(node, ast.Call):
        if callee(node) in _RETURN_THE_LAYER and isinstance(node.func, ast.Attribute):
            return seems_a_layer(job, node.func.value, scope, steps - 1)
        name = callee(node)
        if name == "deepcopy" and node.args:
            return seems_a_layer(job, node.args[0], scope, steps - 1)
        is_class = name[:1].isupper() and name[1:] != "" and not name.endswith(("Tensor", "Variable", "Parameter"))
        makes_one = name.startswith(("build", "create", "make", "get", "load")) and _LAYER.search(name)
        return is_class or bool(makes_one) or (len(node.args) == 1 and callee(node.args[0]) == "Sequential")
    values = reaching_values(job, node, scope) if isinstance(node, ast.Name) else ()
    return bool(_LAYER.search(last_name(node))) or any(seems_a_layer(job, *each, steps - 1) for each in values)


def starts_as_number(job: Job, attribute: ast.Attribute) -> bool:
    stores = (
        job.parents[each] for each, _ in job.mentions[attribute.attr][:MAX_READS] if isinstance(each.ctx, ast.Store)
    )
    values = (each.value for each in stores if isinstance(each, (ast.Assign, ast.AnnAssign)))
    return any(type(getattr(each, "value", None)) in (int, float) for each in values)


def seems_a_number(job: Job, name: ast.Name, scope: Scope) -> bool:
    """By its name, by what it starts as, or since it is an index, a bound or a condition."""
    starts = (job.inference.kind(each, scope) for each in assigned_values(job, name, scope))
    if _COUNTER.search(name.id) or any(only(each, NUMBER) for each in starts):
        return True
    for read in job.outline.reads(scope).get(name.id, [])[:MAX_READS]:
        user = job.parents[read]
        is_tested = isinstance(user, ast.Compare) and isinstance(job.parents[user], (ast.If, ast.While, ast.BoolOp))
        if is_tested or isinstance(user, ast.Slice) or callee(user) == "range":
            return True
    return False


def precedes_to_tensor(job: Job, transform: ast.expr) -> bool:
    """Whether `ToTensor()` follows it in a list, with nothing between them that could turn a tensor into an image."""
    while isinstance(parent := job.parents[transform], ast.IfExp):
        transform = parent
    steps = parent.elts if isinstance(parent, ast.List) else [transform]
    later = [callee(each) for each in steps[steps.index(transform) :]]
    return "ToTensor" in later and {"ToPILImage", "Lambda"}.isdisjoint(later[: later.index("ToTensor")])
