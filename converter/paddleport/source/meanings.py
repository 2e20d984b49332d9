"""What an imported name means once its import has been converted."""

from __future__ import annotations

import ast
import functools

from paddleport_mappings import TENSOR_TYPE, resolve
from paddleport_mappings.index import is_runtime_module, torch_name
from paddleport_mappings.libraries import RUNTIME
from paddleport_mappings.rows import Plain

from .job import Job
from .names import Origin
from .scopes import Variable

PLACEHOLDER = "<placeholder>"


def is_replaced(name: str) -> bool:
    """Whether importing it gives way to importing Paddle and the runtime, so that each use is spelled anew."""
    return name in ("torch", "torchvision")


def replaceable(job: Job, origin: Origin) -> Variable | None:
    return origin.variable if is_replaced(origin.name) and origin.variable not in job.kept else None


@functools.cache
def counterpart(name: str) -> str:
    """What a local name that was bound to `name` is bound to in converted code."""
    found = resolve(name)
    if found.name == "torch.Tensor":
        return TENSOR_TYPE
    if found.why_marked:
        return PLACEHOLDER
    if isinstance(row := found.row, Plain) and (known := torch_name(found.name)) and known.sort == "dtype":
        return found.paddle_path(row)
    return found.path + name[len(found.written) :]


def new_meaning(job: Job, origin: Origin) -> str:
    """What a local name means after conversion; "" if it is gone or still torch's."""
    if origin not in job.meanings:
        job.meanings[origin] = _new_meaning(job, origin)
    return job.meanings[origin]


def _new_meaning(job: Job, origin: Origin) -> str:
    variable = origin.variable
    if origin.from_torch_star:  # it brings only what the runtime's module lists
        meaning = counterpart(origin.name)
        listed = origin.name.count(".") > 1 and meaning == RUNTIME + origin.name.removeprefix("torch")
        return meaning if listed and not is_runtime_module(meaning) else ""
    if variable in job.kept or (is_replaced(origin.name) and not (variable and is_still_bound(job, variable))):
        return ""
    return counterpart(origin.name)


def is_still_bound(job: Job, variable: Variable) -> bool:
    """Whether the name `torch` has to stay: it is also assigned, is listed in `__all__`, or `eval` may need it."""
    if (
        job.evaluates_text
        or variable not in job.names.imported
        or not all(isinstance(node, ast.alias) for node, _ in variable.bindings)
    ):
        return True
    exported = variable.scope.variables.get("__all__")
    lists = [getattr(job.parents[node], "value", None) for node, _ in exported.bindings] if exported else []
    return any(getattr(each, "value", 0) == variable.name for names in lists for each in getattr(names, "elts", ()))
