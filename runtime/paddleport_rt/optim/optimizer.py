"""The base of all optimizers, torch's and the user's."""

from __future__ import annotations

import copy
import functools
import warnings
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from .._core.dtypes import FLOATING, Tensor, cast, is_tensor, kind
from .._core.grads import reset_grad
from .._core.kernels import map_tensors
from .._core.writes import refresh_copies
from ..autograd.grad_mode import set_grad_enabled
from ..utils._foreach_utils import _group_tensors_by_device_and_dtype
from ..utils.hooks import Hook, Hooks, RemovableHandle, add_hook

__all__ = [
    "Optimizer",
    "ParamsT",
    "StateDict",
    "_default_to_fused_or_foreach",
    "_get_capturable_supported_devices",
    "_use_grad_for_differentiable",
    "register_optimizer_step_post_hook",
    "register_optimizer_step_pre_hook",
    "required",
]

ParamsT: TypeAlias = Iterable[Tensor] | Iterable[dict[str, Any]] | Iterable[tuple[str, Tensor]]
StateDict: TypeAlias = dict[str, Any]

_HOOK_TABLES = [
    f"_optimizer_{event}_{when}_hooks"
    for event in ("step", "state_dict", "load_state_dict")
    for when in ("pre", "post")
]
_global_pre_hooks: Hooks = OrderedDict()
_global_post_hooks: Hooks = OrderedDict()


class _RequiredParameter:
    def __repr__(self) -> str:
        return "<required parameter>"


required = _RequiredParameter()


def _default_to_fused_or_foreach(
    params: list[Tensor], differentiable: bool, use_fused: bool = False
) -> tuple[bool, bool]:
    """Which faster path an optimizer should take. Here neither is faster than one tensor at a time."""
    return False, False


def _get_capturable_supported_devices(supports_xla: bool = True) -> list[str]:
    return ["cuda"]


def register_optimizer_step_pre_hook(hook: Hook) -> RemovableHandle:
    return add_hook(_global_pre_hooks, hook)


def register_optimizer_step_post_hook(hook: Hook) -> RemovableHandle:
    return add_hook(_global_post_hooks, hook)


def _with_hooks(step: Hook) -> Hook:
    @functools.wraps(step)
    def hooked(*args: Any, **kwargs: Any) -> Any:
        self = args[0]
        for hook in (*_global_pre_hooks.values(), *vars(self).get("_optimizer_step_pre_hooks", {}).values()):
            args, kwargs = hook(self, args, kwargs) or (args, kwargs)
        result = step(*args, **kwargs)
        for group in self.param_groups:  # the fused kernels write straight to memory
            for param in group["params"]:
                refresh_copies(param)
        for hook in (*vars(self).get("_optimizer_step_post_hooks", {}).values(), *_global_post_hooks.values()):
            hook(self, args, kwargs)
        return result

    hooked.hooked = True  # type: ignore[attr-defined]
    return hooked


def _use_grad_for_differentiable(func: Hook) -> Hook:
    @functools.wraps(func)
    def step(self: Optimizer, *args: Any, **kwargs: Any) -> Any:
        with set_grad_enabled(self.defaults["differentiable"]):
            return func(self, *args, **kwargs)

    return step


def _beside(param: Tensor, saved: Any) -> Any:
    """Saved state on the parameter's device and in its dtype. A step count stays as it is."""
    if isinstance(saved, dict):
        return {key: value if key == "step" else _beside(param, value) for key, value in saved.items()}

    def move(tensor: Tensor) -> Tensor:
        tensor = cast(tensor, param.dtype) if kind(param.dtype) == FLOATING else tensor
        return tensor if tensor.place._equals(param.place) else tensor._copy_to(param.place, True)

    return map_tensors(move, saved)


class Optimizer:
    _optimizer_step_pre_hooks: Hooks
    _optimizer_step_post_hooks: Hooks
    _optimizer_state_dict_pre_hooks: Hooks
    _optimizer_state_dict_post_hooks: Hooks
    _optimizer_load_state_dict_pre_hooks: Hooks
    _optimizer_load_state_dict_post_hooks: Hooks

    def __init__(self, params: ParamsT, defaults: dict[str, Any]) -> None:
        if is_tensor(params):
            raise TypeError("an optimizer takes a list of tensors or of groups, not one tensor")
        self.defaults = defaults
        self.state: defaultdict[Tensor, Any] = defaultdict(dict)
        self.param_groups: list[dict[str, Any]] = []
        self._prepare_hooks()
        groups: list[Any] = list(params)
        if not groups:
            raise ValueError("optimizer got an empty parameter list")
        for group in groups if isinstance(groups[0], dict) else [{"params": groups}]:
            self.add_param_group(group)

    def _prepare_hooks(self) -> None:
        for table in _HOOK_TABLES:
            vars(self).setdefault(table, OrderedDict())
        self._patch_step_function()

    # Wrappers of optimizers, which skip `__init__`, call these by torch's names.
    profile_hook_step = staticmethod(_with_hooks)

    def _patch_step_function(self) -> None:
        if not getattr(type(self).step, "hooked", False):
            type(self).step = _with_hooks(type(self).step)  # type: ignore[method-assign]

    _group_tensors_by_device_and_dtype = staticmethod(_group_tensors_by_device_and_dtype)

    def __getstate__(self) -> dict[str, Any]:
        return {"defaults": self.defaults, "state": self.state, "param_groups": self.param_groups}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._prepare_hooks()
        self.defaults.setdefault("differentiable", False)

    def __repr__(self) -> str:
        lines = [f"{type(self).__name__} ("]
        for index, group in enumerate(self.param_groups):
            lines += [""] * bool(index) + [f"Parameter Group {index}"]
            lines += [f"    {key}: {group[key]}" for key in sorted(group) if key != "params"]
        return "\n".join([*lines, ")"])

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        if not isinstance(param_group, dict):
            raise TypeError(f"param_group must be a dict, but got {type(param_group)}")
        given = param_group["params"]
        if isinstance(given, set):
            raise TypeError("a set has no fixed order; give the optimizer a list of parameters")
        given = [given] if is_tensor(given) else list(given)
        params = param_group["params"] = [each[1] if isinstance(each, tuple) else each for each in given]
        if names := [each[0] for each in given if isinstance(each, tuple)]:
            if len(names) != len(params):
                raise ValueError("name every parameter of a group, or none of them")
            param_group["param_names"] = names
        for param in params:
            if not is_tensor(param):
                raise TypeError(f"an optimizer updates tensors, and was given {type(param).__name__}")
            if not (param.is_leaf or param.stop_gradient or vars(param).get("_retains_grad")):
                raise ValueError("can't optimize a non-leaf Tensor")
        for name, default in self.defaults.items():
            if param_group.setdefault(name, default) is required:
                raise ValueError(f"a parameter group lacks {name}, which has no default")
        distinct = set(map(id, params))
        if len(distinct) != len(params):
            warnings.warn("a parameter group lists one parameter twice", stacklevel=3)
        for group in self.param_groups:
            if ("param_names" in group) != ("param_names" in param_group):
                raise ValueError("name the parameters of every group, or of none")
            if not distinct.isdisjoint(map(id, group["params"])):
                raise ValueError("a parameter is in more than one parameter group")
        self.param_groups.append(param_group)

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        raise NotImplementedError

    def zero_grad(self, set_to_none: bool = True) -> None:
        for group in self.param_groups:
            for param in group["params"]:
                reset_grad(param, set_to_none)

    def state_dict(self) -> StateDict:
        for hook in vars(self).get("_optimizer_state_dict_pre_hooks", {}).values():
            hook(self)
        numbers: dict[int, int] = {}
        groups, count = [], 0
        for group in self.param_groups:
            own = [numbers.setdefault(id(param), number) for number, param in enumerate(group["params"], count)]
            groups.append({**{key: value for key, value in group.items() if key != "params"}, "params": own})
            count += len(own)
        state = {numbers[id(key)] if is_tensor(key) else key: value for key, value in self.state.items()}
        result = {"state": state, "param_groups": groups}
        for hook in vars(self).get("_optimizer_state_dict_post_hooks", {}).values():
            result = hook(self, result) or result
        return result

    def load_state_dict(self, state_dict: StateDict) -> None:
        state_dict = dict(state_dict)
        for hook in vars(self).get("_optimizer_load_state_dict_pre_hooks", {}).values():
            state_dict = hook(self, state_dict) or state_dict
        groups = copy.deepcopy(state_dict["param_groups"])
        if len(groups) != len(self.param_groups):
            raise ValueError("the loaded state dict and the optimizer differ in their number of parameter groups")
        params: dict[int, Tensor] = {}
        for saved, own in zip(groups, self.param_groups):
            if len(saved["params"]) != len(own["params"]):
                raise ValueError("a parameter group of the loaded state dict differs in size from the optimizer's")
            params.update(zip(saved["params"], own["params"]))
            saved["params"] = own["params"]
            if "param_names" in own:
                saved.setdefault("param_names", own["param_names"])
        state: defaultdict[Any, Any] = defaultdict(dict)
        for key, values in state_dict["state"].items():
            if key in params:
                state[params[key]] = _beside(params[key], values)
            else:
                state[key] = values
        self.__setstate__({"state": state, "param_groups": groups})
        for hook in self._optimizer_load_state_dict_post_hooks.values():
            hook(self)

    def register_step_pre_hook(self, hook: Hook) -> RemovableHandle:
        return add_hook(self._optimizer_step_pre_hooks, hook)

    def register_step_post_hook(self, hook: Hook) -> RemovableHandle:
        return add_hook(self._optimizer_step_post_hooks, hook)

    def register_state_dict_pre_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        return add_hook(self._optimizer_state_dict_pre_hooks, hook, prepend=prepend)

    def register_state_dict_post_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        return add_hook(self._optimizer_state_dict_post_hooks, hook, prepend=prepend)

    def register_load_state_dict_pre_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        return add_hook(self._optimizer_load_state_dict_pre_hooks, hook, prepend=prepend)

    def register_load_state_dict_post_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        return add_hook(self._optimizer_load_state_dict_post_hooks, hook, prepend=prepend)

    def _cuda_graph_capture_health_check(self) -> None:
        """Optimizers modelled on torch's call this; converted code never captures a CUDA graph."""

    _accelerator_graph_capture_health_check = _cuda_graph_capture_health_check
