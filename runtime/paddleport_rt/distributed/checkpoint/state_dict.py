"""A model's state under names that do not depend on what wraps it. accelerate loads every checkpoint this way."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..._core.dtypes import is_tensor
from ..._core.errors import refuse
from ...nn.parallel import DistributedDataParallel
from .. import distributed_c10d as c10d

__all__ = ["StateDictOptions", "get_model_state_dict", "set_model_state_dict"]


@dataclass
class StateDictOptions:
    full_state_dict: bool = False  # every state is whole here
    cpu_offload: bool = False
    ignore_frozen_params: bool = False
    keep_submodule_prefixes: bool = True
    strict: bool = True
    broadcast_from_rank0: bool = False
    flatten_optimizer_state_dict: bool = False


def _plain_names(model: Any) -> dict[str, str]:
    """For each key of the model's state, the same without the parts that DDP and `compile` add."""
    names = {}
    for key in model.state_dict():
        owner, kept = model, []
        for part in key.split("."):
            if not (part == "_orig_mod" or isinstance(owner, DistributedDataParallel)):
                kept.append(part)
            owner = getattr(owner, part, None)
        names[key] = ".".join(kept)
    return names


def get_model_state_dict(model: Any, *, submodules: Any = None, options: StateDictOptions | None = None) -> Any:
    if submodules is not None:
        refuse("get_model_state_dict", "submodules is not supported; filter the result by name")
    options, names = options or StateDictOptions(), _plain_names(model)
    if options.full_state_dict and options.cpu_offload and c10d.is_initialized() and c10d.get_rank():
        return {}
    frozen = {key for key, each in model.named_parameters() if options.ignore_frozen_params and each.stop_gradient}
    state = {names[key]: value for key, value in model.state_dict().items() if key not in frozen}
    return {key: value.cpu() if options.cpu_offload and is_tensor(value) else value for key, value in state.items()}


def set_model_state_dict(model: Any, model_state_dict: Any, *, options: StateDictOptions | None = None) -> Any:
    options = options or StateDictOptions()
    if options.broadcast_from_rank0:
        c10d.broadcast_object_list(held := [model_state_dict], 0)
        model_state_dict = held[0]
    keys = {plain: key for key, plain in _plain_names(model).items()}
    is_empty = any(is_tensor(each) and each.is_meta for each in model.state_dict().values())
    state = {keys.get(name, name): value for name, value in model_state_dict.items()}
    assign = is_empty and (options.full_state_dict or options.broadcast_from_rank0)
    return model.load_state_dict(state, strict=options.strict, assign=assign)
