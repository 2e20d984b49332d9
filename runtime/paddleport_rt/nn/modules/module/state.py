"""Saving a module's tensors to a state dict, and loading them from one."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Mapping
from typing import Any, NamedTuple

import paddle

from .... import method
from ...._core.dtypes import Tensor
from ....utils.hooks import Hook, RemovableHandle, add_hook
from ...parameter import Parameter, is_lazy
from .tree import TreeMixin

_EXTRA_STATE_KEY_SUFFIX = "_extra_state"


class _IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not any(self):
            return "<All keys matched successfully>"
        return f"_IncompatibleKeys(missing_keys={self.missing_keys}, unexpected_keys={self.unexpected_keys})"


class _LoadPreHook(NamedTuple):
    """An object rather than a closure, so that a module with such a hook can be copied and pickled."""

    hook: Hook
    with_module: bool


def _own_state(module: Any) -> dict[str, Tensor]:
    transient = module._non_persistent_buffers_set
    buffers = {name: buffer for name, buffer in module._buffers.items() if name not in transient}
    return {name: tensor for name, tensor in {**module._parameters, **buffers}.items() if tensor is not None}


def _overrides(module: Any, name: str) -> bool:
    return isinstance(module, StateMixin) and getattr(type(module), name) is not getattr(StateMixin, name)


def _save_child(child: Any, destination: Any, prefix: str, keep_vars: bool) -> None:
    if isinstance(child, StateMixin):
        child.state_dict(destination=destination, prefix=prefix, keep_vars=keep_vars)
    elif child is not None:  # a plain Paddle layer
        StateMixin._save_to_state_dict(child, destination, prefix, keep_vars)
        for name, grandchild in child._modules.items():
            _save_child(grandchild, destination, f"{prefix}{name}.", keep_vars)


def _load_tensor(module: Any, name: str, key: str, current: Tensor, value: Any, assign: bool) -> str | None:
    """Load one entry, or say what is wrong with it."""
    if not isinstance(value, paddle.Tensor):
        return (
            f'While copying the parameter named "{key}", expected a Tensor from checkpoint but received {type(value)}'
        )
    if is_lazy(current):
        return None
    if current.ndim == 0 and value.shape == [1]:  # torch before 0.4 had no 0-d tensors
        value = paddle.reshape(value, [])
    if value.shape != current.shape:
        return (
            f"size mismatch for {key}: the checkpoint has torch.Size({list(value.shape)}), "
            f"and the model has torch.Size({list(current.shape)})."
        )
    if not assign:
        with paddle.no_grad():
            method.copy_(current, value)
        return None
    if isinstance(current, Parameter):
        value = value if isinstance(value, Parameter) else Parameter(value, not current.stop_gradient)
        value.stop_gradient = current.stop_gradient
    setattr(module, name, value)
    return None


class StateMixin(TreeMixin):
    def get_extra_state(self) -> Any:
        raise RuntimeError(f"{type(self).__name__} does not define get_extra_state()")

    def set_extra_state(self, state: Any) -> None:
        raise RuntimeError(f"{type(self).__name__} does not define set_extra_state()")

    def register_state_dict_pre_hook(self, hook: Hook) -> RemovableHandle:
        return add_hook(self._state_dict_pre_hooks, hook)

    def register_state_dict_post_hook(self, hook: Hook) -> RemovableHandle:
        return add_hook(self._state_dict_hooks, hook)

    _register_state_dict_hook = register_state_dict_post_hook

    def _register_load_state_dict_pre_hook(self, hook: Hook, with_module: bool = False) -> RemovableHandle:
        entry: Any = _LoadPreHook(hook, with_module)
        return add_hook(self._load_state_dict_pre_hooks, entry)

    def register_load_state_dict_pre_hook(self, hook: Hook) -> RemovableHandle:
        return self._register_load_state_dict_pre_hook(hook, with_module=True)

    def register_load_state_dict_post_hook(self, hook: Hook) -> RemovableHandle:
        return add_hook(self._load_state_dict_post_hooks, hook)

    def _save_to_state_dict(self, destination: Any, prefix: str, keep_vars: bool) -> None:
        for name, tensor in _own_state(self).items():
            destination[prefix + name] = tensor if keep_vars or is_lazy(tensor) else tensor.detach()
        if _overrides(self, "get_extra_state"):
            destination[prefix + _EXTRA_STATE_KEY_SUFFIX] = self.get_extra_state()

    def state_dict(self, destination: Any = None, prefix: str = "", keep_vars: bool = False) -> Any:
        if destination is None:
            destination = OrderedDict()
            destination._metadata = OrderedDict()
        metadata = {"version": self._version}
        if hasattr(destination, "_metadata"):
            destination._metadata[prefix[:-1]] = metadata
        for hook in self._state_dict_pre_hooks.values():
            hook(self, prefix, keep_vars)
        self._save_to_state_dict(destination, prefix, keep_vars)
        for name, child in self._modules.items():
            _save_child(child, destination, f"{prefix}{name}.", keep_vars)
        for hook in self._state_dict_hooks.values():
            replacement = hook(self, destination, prefix, metadata)
            destination = destination if replacement is None else replacement
        return destination

    def _load_from_state_dict(
        self,
        state_dict: Any,
        prefix: str,
        local_metadata: dict[str, Any],
        strict: bool,
        missing_keys: list[str],
        unexpected_keys: list[str],
        error_msgs: list[str],
    ) -> None:
        arguments = (state_dict, prefix, local_metadata, strict, missing_keys, unexpected_keys, error_msgs)
        for hook, with_module in list(getattr(self, "_load_state_dict_pre_hooks", {}).values()):
            hook(self, *arguments) if with_module else hook(*arguments)
        expected = _own_state(self)
        assign = local_metadata.get("assign_to_params_buffers", False)
        for name, tensor in expected.items():
            key = prefix + name
            if key in state_dict and (error := _load_tensor(self, name, key, tensor, state_dict[key], assign)):
                error_msgs.append(error)
        if _overrides(self, "set_extra_state"):
            expected[_EXTRA_STATE_KEY_SUFFIX] = None
            if prefix + _EXTRA_STATE_KEY_SUFFIX in state_dict:
                self.set_extra_state(state_dict[prefix + _EXTRA_STATE_KEY_SUFFIX])
        if strict:
            missing_keys.extend(prefix + name for name in expected if prefix + name not in state_dict)
            for key in state_dict:
                name, dot, _ = key.removeprefix(prefix).partition(".")
                if key.startswith(prefix) and name not in (self._modules if dot else expected):
                    unexpected_keys.append(key)

    def load_state_dict(self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False) -> Any:
        if not isinstance(state_dict, Mapping):
            raise TypeError(f"Expected state_dict to be dict-like, got {type(state_dict)}.")
        metadata = getattr(state_dict, "_metadata", None) or {}
        keys = _IncompatibleKeys([], [])
        errors: list[str] = []

        def load(module: Any, entries: dict[str, Any], prefix: str) -> None:
            local_metadata = {**metadata.get(prefix[:-1], {}), **({"assign_to_params_buffers": True} if assign else {})}
            loader = getattr(module, "_load_from_state_dict", None) or StateMixin._load_from_state_dict.__get__(module)
            loader(entries, prefix, local_metadata, True, *keys, errors)
            by_child: dict[str, dict[str, Any]] = {}
            for key, value in entries.items():
                if key.startswith(prefix):
                    name, dot, _ = key[len(prefix) :].partition(".")
                    by_child.setdefault(name + dot, {})[key] = value
            for name, child in module._modules.items():
                if child is not None:
                    path = f"{prefix}{name}."
                    # setattr, unlike add_module, lets a child's name contain a dot.
                    group = by_child.get(name.partition(".")[0] + ".", {})
                    load(child, {key: value for key, value in group.items() if key.startswith(path)}, path)
            for hook in getattr(module, "_load_state_dict_post_hooks", {}).values():
                hook(module, keys)

        load(self, OrderedDict(state_dict), "")
        for label, names in zip(("Unexpected", "Missing"), reversed(keys)):
            if strict and names:
                listed = ", ".join(f'"{name}"' for name in names)
                errors.insert(0, f"{label} key(s) in state_dict: {listed}. ")
        if errors:
            raise RuntimeError("\n\t".join([f"Error(s) in loading state_dict for {type(self).__name__}:", *errors]))
        return keys
