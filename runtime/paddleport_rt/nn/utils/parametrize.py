"""Making a module's tensor the result of other modules applied to an unconstrained original."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import paddle

from ..._core.dtypes import Tensor, is_tensor
from ..._core.new_memory import replace_memory
from ..modules.container import ModuleDict, ModuleList
from ..modules.module import Module
from ..parameter import Parameter

__all__ = [
    "ParametrizationList", "cached", "is_parametrized", "register_parametrization", "remove_parametrizations",
    "transfer_parametrizations_and_params", "type_before_parametrizations",
]  # fmt: skip

_caches: list[dict[tuple[int, str], Tensor]] = []


@contextlib.contextmanager
def cached() -> Iterator[None]:
    _caches.append(_caches[0] if _caches else {})
    try:
        yield
    finally:
        _caches.pop()


def _register(module: Module, name: str, tensor: Tensor, as_parameter: bool) -> None:
    if as_parameter:
        setattr(module, name, tensor if isinstance(tensor, Parameter) else Parameter(tensor))
    else:
        module.register_buffer(name, tensor)


def _overwrite(tensor: Tensor, value: Tensor) -> None:
    """The tensor stays the same object, because an optimizer may hold it."""
    if value.dtype != tensor.dtype:
        raise ValueError(f"A parametrization may not change the dtype: expected {tensor.dtype}, got {value.dtype}")
    replace_memory(tensor, value)


def _check_unchanged(before: Tensor, after: Any) -> None:
    if not is_tensor(after):
        raise ValueError(f"A parametrization must return a tensor. Got {type(after).__name__}.")
    if after.dtype != before.dtype or after.shape != before.shape:
        raise ValueError(
            f"the parametrization turns {before.dtype} {list(before.shape)} into {after.dtype} "
            f"{list(after.shape)}; pass unsafe=True if that is meant"
        )


def _inverse_if_any(parametrization: Module, value: Any) -> Any:
    with contextlib.suppress(NotImplementedError):
        return parametrization.right_inverse(value) if hasattr(parametrization, "right_inverse") else value
    return value


class ParametrizationList(ModuleList):
    def __init__(self, modules: Sequence[Module], original: Tensor, unsafe: bool = False) -> None:
        if not len(modules):
            raise ValueError("ParametrizationList requires one or more modules.")
        super().__init__(modules)
        before, value = original.detach(), original
        with paddle.no_grad():
            for parametrization in reversed(list(self)):
                value = _inverse_if_any(parametrization, value)
        self.unsafe, self.is_tensor = unsafe, is_tensor(value)
        self.ntensors = 1 if self.is_tensor else len(value)
        if self.is_tensor:
            _overwrite(original, value)
        for name, tensor in zip(self._original_names(), [original] if self.is_tensor else value):
            _register(self, name, tensor if self.is_tensor else tensor.detach(), isinstance(original, Parameter))
            getattr(self, name).stop_gradient = original.stop_gradient
        if not unsafe:
            _check_unchanged(before, self())

    def _original_names(self) -> list[str]:
        return ["original"] if self.is_tensor else [f"original{index}" for index in range(self.ntensors)]

    def right_inverse(self, value: Tensor) -> None:
        with paddle.no_grad():
            for parametrization in reversed(list(self)):
                if not hasattr(parametrization, "right_inverse"):
                    raise RuntimeError(f"parametrization {type(parametrization).__name__} has no right_inverse.")
                value = parametrization.right_inverse(value)
        for name, tensor in zip(self._original_names(), [value] if self.is_tensor else value, strict=True):
            _overwrite(getattr(self, name), tensor)

    def forward(self) -> Tensor:
        values = [getattr(self, name) for name in self._original_names()]
        for parametrization in self:
            values = [parametrization(*values)]
        return values[0]


def _computed_property(name: str) -> property:
    def read(module: Module) -> Tensor:
        cache, key = _caches[0] if _caches else {}, (id(module), name)
        if key not in cache:
            cache[key] = module.parametrizations[name]()
        return cache[key]

    return property(read, lambda module, value: module.parametrizations[name].right_inverse(value))


def _set_class(module: Module, plain: type) -> None:
    """A new class each time, because copies of the module may still use the last one."""
    properties = {name: _computed_property(name) for name in module.parametrizations}
    if not properties:
        del module.parametrizations
    module.__class__ = type(f"Parametrized{plain.__name__}", (plain,), properties) if properties else plain


def is_parametrized(module: Module, tensor_name: str | None = None) -> bool:
    chains = getattr(module, "parametrizations", None)
    return isinstance(chains, ModuleDict) and (len(chains) > 0 if tensor_name is None else tensor_name in chains)


def type_before_parametrizations(module: Module) -> type:
    return type(module).__bases__[0] if is_parametrized(module) else type(module)


def register_parametrization(
    module: Module, tensor_name: str, parametrization: Module, *, unsafe: bool = False
) -> Module:
    parametrization.train(module.training)
    if is_parametrized(module, tensor_name):
        if not unsafe:
            value = getattr(module, tensor_name)
            result = parametrization(value)
            _check_unchanged(value, result)
            _check_unchanged(value, _inverse_if_any(parametrization, result))
        module.parametrizations[tensor_name].append(parametrization).unsafe |= unsafe
        return module
    if tensor_name not in module._parameters and tensor_name not in module._buffers:
        raise ValueError(f"Module '{module}' has no parameter, buffer or parametrized element named '{tensor_name}'")
    chain = ParametrizationList([parametrization], getattr(module, tensor_name), unsafe)
    plain = type_before_parametrizations(module)
    delattr(module, tensor_name)
    if not is_parametrized(module):
        module.parametrizations = ModuleDict()
    module.parametrizations[tensor_name] = chain
    _set_class(module, plain)
    return module


def remove_parametrizations(module: Module, tensor_name: str, leave_parametrized: bool = True) -> Module:
    if not is_parametrized(module, tensor_name):
        raise ValueError(f"Module {module} does not have a parametrization on {tensor_name}")
    chain, plain = module.parametrizations[tensor_name], type_before_parametrizations(module)
    if chain.is_tensor:
        tensor = chain.original
        if leave_parametrized:
            with paddle.no_grad():
                _overwrite(tensor, getattr(module, tensor_name))
    elif leave_parametrized:
        tensor = getattr(module, tensor_name)
    else:
        raise ValueError("leave_parametrized=False needs one original tensor to go back to, and there are several")
    del module.parametrizations[tensor_name]
    _set_class(module, plain)
    _register(
        module, tensor_name, tensor, isinstance(tensor, Parameter) or not (chain.is_tensor or tensor.stop_gradient)
    )
    return module


def transfer_parametrizations_and_params(
    from_module: Module, to_module: Module, tensor_name: str | None = None
) -> Module:
    if is_parametrized(from_module):
        for name in from_module.parametrizations if tensor_name is None else [tensor_name]:
            chain = from_module.parametrizations[name]
            if not hasattr(to_module, name):
                setattr(to_module, name, Parameter(getattr(from_module, name)))
            for parametrization in chain:
                register_parametrization(to_module, name, parametrization)
            for original in chain._original_names():
                setattr(to_module.parametrizations[name], original, getattr(chain, original))
    return to_module
