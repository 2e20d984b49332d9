"""Parameters that are computed from others each time they are read, with torch's keys."""

import contextlib
from collections.abc import Iterator
from typing import Any

import paddle
from paddle import nn

from .reparametrized import _length


class ParametrizationList(nn.LayerList):
    # While `cached` is open: the value of each list that has been read.
    cache: Any = None

    def __init__(self, first: Any, tensor: Any) -> None:
        super().__init__([first])
        stored = self._inverted(tensor)
        self.names = ["original"] if paddle.is_tensor(stored) else [f"original{at}" for at in range(len(stored))]
        if paddle.is_tensor(stored):  # an optimizer may hold the tensor already
            tensor.data = stored
        for name, each in zip(self.names, [tensor] if paddle.is_tensor(stored) else stored):
            if isinstance(tensor, nn.Parameter):
                self.add_parameter(name, each if each is tensor else nn.Parameter(each, not tensor.stop_gradient))
            else:
                self.register_buffer(name, each)

    def _inverted(self, value: Any) -> Any:
        for step in reversed(list(self)):
            with paddle.no_grad(), contextlib.suppress(NotImplementedError):
                value = step.right_inverse(value) if hasattr(step, "right_inverse") else value
        return value

    def right_inverse(self, value: Any) -> None:
        stored = self._inverted(value)
        for name, each in zip(self.names, [stored] if paddle.is_tensor(stored) else stored):
            getattr(self, name).data = each

    def forward(self) -> Any:
        values = [getattr(self, name) for name in self.names]
        for step in self:
            values = [step(*values)]
        return values[0]

    def value(self) -> Any:
        if self.cache is not None and self not in self.cache:
            self.cache[self] = self()
        return self() if self.cache is None else self.cache[self]


class _Parametrized(nn.Layer):
    def __getattr__(self, name: str) -> Any:
        return self.parametrizations[name].value() if is_parametrized(self, name) else super().__getattr__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if is_parametrized(self, name):
            self.parametrizations[name].right_inverse(value)
        else:
            super().__setattr__(name, value)


def is_parametrized(module: Any, tensor_name: str | None = None) -> bool:
    names = vars(module).get("_sub_layers", {}).get("parametrizations", ())
    return len(names) > 0 if tensor_name is None else tensor_name in names


def register_parametrization(module: Any, tensor_name: str, parametrization: Any, *, unsafe: bool = False) -> Any:
    """torch checks the result by computing it once, which a parametrization with state can notice."""
    parametrization.train(module.training)
    if is_parametrized(module, tensor_name):
        module.parametrizations[tensor_name].append(parametrization)
        return module
    steps = ParametrizationList(parametrization, getattr(module, tensor_name))
    delattr(module, tensor_name)
    if not is_parametrized(module):
        module.parametrizations = nn.LayerDict()
        module.__class__ = type(f"Parametrized{type(module).__name__}", (_Parametrized, type(module)), {})
    module.parametrizations[tensor_name] = steps
    if not unsafe:
        steps()
    return module


def remove_parametrizations(module: Any, tensor_name: str, leave_parametrized: bool = True) -> Any:
    if not is_parametrized(module, tensor_name):
        raise ValueError(f"{type(module).__name__} has no parametrization on {tensor_name!r}")
    steps = module.parametrizations.pop(tensor_name)
    tensor = steps.original if steps.names == ["original"] else nn.Parameter(steps().detach())
    if leave_parametrized and steps.names == ["original"]:
        tensor.data = steps().detach()
    if not is_parametrized(module):
        del module.parametrizations
        module.__class__ = type(module).__bases__[1]
    (module.add_parameter if isinstance(tensor, nn.Parameter) else module.register_buffer)(tensor_name, tensor)
    return module


@contextlib.contextmanager
def cached() -> Iterator[None]:
    outer = ParametrizationList.cache
    ParametrizationList.cache = {} if outer is None else outer
    try:
        yield
    finally:
        ParametrizationList.cache = outer


class _WeightNorm(nn.Layer):
    def __init__(self, dim: int | None) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, weight_g: Any, weight_v: Any) -> Any:
        return weight_v * (weight_g / _length(weight_v, self.dim))

    def right_inverse(self, weight: Any) -> tuple[Any, Any]:
        return _length(weight, self.dim), weight


def parametrized_weight_norm(module: Any, name: str = "weight", dim: int | None = 0) -> Any:
    return register_parametrization(module, name, _WeightNorm(dim), unsafe=True)
