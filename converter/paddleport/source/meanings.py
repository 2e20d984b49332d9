"""What an imported name means once its import has been converted."""

from __future__ import annotations

import functools

from paddleport_mappings import TENSOR_TYPE, resolve
from paddleport_mappings.index import is_runtime_module, torch_name
from paddleport_mappings.libraries import RUNTIME
from paddleport_mappings.rows import Plain

from .job import Job
from .names import Origin
from .scopes import Variable

PLACEHOLDER = "<placeholder>"


def replaceable(job: Job, origin: Origin) -> Variable | None:
    return (
        origin.variable
        if job.is_replaced(origin.name, origin.variable) and origin.variable not in job.kept_imports
        else None
    )


@functools.cache
def counterpart(name: str) -> str:
    """What a local name that was bound to `name` is bound to in converted code."""
    found = resolve(name)
    if found.name == "torch.Tensor":
        return TENSOR_TYPE
    if found.why_marked:
        return PLACEHOLDER
    if isinstance(row := found.row, Plain) and (known := torch_name(found.name)) and known.category == "dtype":
        return found.paddle_path(row)
    return found.path + name[len(found.written) :]


def new_meaning(job: Job, origin: Origin) -> str:
    """What a local name means after conversion; "" if it is gone or still torch's."""
    if origin not in job.meanings:
        job.meanings[origin] = _new_meaning(job, origin)
    return job.meanings[origin]


def _new_meaning(job: Job, origin: Origin) -> str:
    variable = origin.variable
    if origin.from_torch_star and not job.context.native:  # it brings only what the runtime's module lists
        meaning = counterpart(origin.name)
        listed = origin.name.count(".") > 1 and meaning == RUNTIME + origin.name.removeprefix("torch")
        return meaning if listed and not is_runtime_module(meaning) else ""
    if variable in job.kept_imports or (
        job.is_replaced(origin.name, variable) and not (variable and job.is_still_bound(variable))
    ):
        return ""
    return counterpart(origin.name)
