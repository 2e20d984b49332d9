"""Layers that take their sizes from their first input, or from a state dict."""

from __future__ import annotations

from typing import Any

from ..parameter import is_lazy

__all__ = ["LazyModuleMixin"]


class LazyModuleMixin:
    cls_to_become: Any = None

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._load_hook = self.register_load_state_dict_pre_hook(_materialize_from_state)
        self._initialize_hook = self.register_forward_pre_hook(_materialize_from_input, with_kwargs=True)

    def initialize_parameters(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError(f"initialize_parameters is not implemented for {type(self).__name__}")

    def has_uninitialized_params(self: Any) -> bool:
        return any(map(is_lazy, [*self._parameters.values(), *self._buffers.values()]))


def _materialize_from_state(module: Any, state_dict: dict[str, Any], prefix: str, *_: Any) -> None:
    for name, tensor in {**module._parameters, **module._buffers}.items():
        saved = state_dict.get(prefix + name)
        if is_lazy(tensor) and saved is not None and not is_lazy(saved):
            tensor.materialize(saved.shape)


def _materialize_from_input(module: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    module.initialize_parameters(*args, **kwargs)
    if module.has_uninitialized_params():
        raise RuntimeError(f"module {module._get_name()} has not been fully initialized")
    vars(module).pop("_initialize_hook").remove()
    vars(module).pop("_load_hook").remove()
    if module.cls_to_become is not None:
        module.__class__ = module.cls_to_become
