"""Pruning: a tensor becomes its original times a mask."""

from __future__ import annotations

import math
import numbers
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ... import _functions as ops
from ..._core.dims import wrap_dim
from ..._core.dtypes import Tensor, cast
from ..._core.new_memory import replace_memory
from ..modules.module import Module
from ._weight_hooks import find_hook, take_hook
from .convert_parameters import parameters_to_vector

__all__ = [
    "BasePruningMethod", "CustomFromMask", "Identity", "L1Unstructured", "LnStructured", "PruningContainer",
    "RandomStructured", "RandomUnstructured", "custom_from_mask", "global_unstructured", "identity", "is_pruned",
    "l1_unstructured", "ln_structured", "random_structured", "random_unstructured", "remove",
]  # fmt: skip


class BasePruningMethod(ABC):
    PRUNING_TYPE: str
    _tensor_name: str

    @property
    def name(self) -> str:
        return self._tensor_name

    @abstractmethod
    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor: ...

    def apply_mask(self, module: Module) -> Tensor:
        original = getattr(module, f"{self._tensor_name}_orig")
        return original * cast(getattr(module, f"{self._tensor_name}_mask"), original.dtype)

    def __call__(self, module: Module, inputs: Any) -> None:
        setattr(module, self._tensor_name, self.apply_mask(module))

    @classmethod
    def apply(
        cls, module: Module, name: str, *args: Any, importance_scores: Tensor | None = None, **kwargs: Any
    ) -> Any:
        method: Any = cls(*args, **kwargs)
        method._tensor_name = name
        tensor, earlier = getattr(module, name), find_hook(module, BasePruningMethod, name)
        scores = tensor if importance_scores is None else importance_scores
        if scores.shape != tensor.shape:
            raise AssertionError(f"importance_scores needs one score for each element of {name}, in its shape")
        if earlier is None:
            mask = method.compute_mask(scores, default_mask=ops.ones_like(tensor))
            module.register_parameter(f"{name}_orig", tensor)
            delattr(module, name)
        else:
            method = PruningContainer(module._forward_pre_hooks[earlier], method)
            mask = method.compute_mask(scores, getattr(module, f"{name}_mask"))
            del module._forward_pre_hooks[earlier]
        module.register_buffer(f"{name}_mask", mask)
        module.register_forward_pre_hook(method)
        method(module, ())
        return method

    def prune(self, t: Tensor, default_mask: Tensor | None = None, importance_scores: Tensor | None = None) -> Tensor:
        scores = t if importance_scores is None else importance_scores
        return t * self.compute_mask(scores, default_mask=ops.ones_like(t) if default_mask is None else default_mask)

    def remove(self, module: Module) -> None:
        name = self._tensor_name
        parameter = getattr(module, f"{name}_orig")
        replace_memory(parameter, self.apply_mask(module))
        delattr(module, f"{name}_orig")
        delattr(module, f"{name}_mask")
        setattr(module, name, parameter)


class PruningContainer(BasePruningMethod):
    """Several rounds of pruning; each sees only what the earlier ones left."""

    def __init__(self, *args: BasePruningMethod) -> None:
        self._pruning_methods: tuple[Any, ...] = ()
        for method in args:
            self.add_pruning_method(method)

    def add_pruning_method(self, method: BasePruningMethod) -> None:
        self._pruning_methods += tuple(method) if isinstance(method, PruningContainer) else (method,)
        self._tensor_name = method._tensor_name

    def __len__(self) -> int:
        return len(self._pruning_methods)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._pruning_methods)

    def __getitem__(self, idx: int) -> Any:
        return self._pruning_methods[idx]

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        method, mask = self[-1], cast(default_mask, t.dtype)
        if method.PRUNING_TYPE == "global":
            return method.compute_mask(t, default_mask=mask)
        if method.PRUNING_TYPE == "structured":
            dim = wrap_dim(method.dim, t.ndim)
            left = ops.any(_by_channel(mask, dim) != 0, 1)
        elif method.PRUNING_TYPE == "unstructured":
            dim, t, mask = 0, ops.flatten(t), ops.flatten(mask)
            left = mask == 1
        else:
            raise ValueError(f"Unrecognized PRUNING_TYPE {method.PRUNING_TYPE}")
        index = ops.flatten(ops.nonzero(left))
        part = method.compute_mask(ops.index_select(t, dim, index), default_mask=ops.index_select(mask, dim, index))
        return ops.reshape(ops.index_copy(mask, dim, index, cast(part, mask.dtype)), default_mask.shape)


def _by_channel(tensor: Tensor, dim: int) -> Tensor:
    if tensor.ndim < 2:
        raise ValueError("pruning whole channels needs two dimensions or more")
    return ops.flatten(ops.movedim(tensor, dim, 0), 1)


class _ByAmount(BasePruningMethod):
    def __init__(self, amount: Any) -> None:
        if not isinstance(amount, numbers.Real):
            raise TypeError(f"amount is a count or a fraction, not {amount!r}")
        self._is_count = isinstance(amount, numbers.Integral)
        if float(amount) < 0 or (float(amount) > 1 and not self._is_count):
            raise ValueError(f"amount={amount} is neither a count nor a fraction from 0 to 1")
        self.amount: Any = amount

    def _without_lowest(self, mask: Tensor, dim: int, scores: Callable[[], Tensor]) -> Tensor:
        size = mask.shape[dim]
        count = self.amount if self._is_count else round(self.amount * size)
        if count > size:
            raise ValueError(f"cannot prune {count} of {size} elements")
        return ops.index_fill(mask, dim, ops.topk(scores(), count, largest=False).indices, 0) if count else mask.clone()


class L1Unstructured(_ByAmount):
    PRUNING_TYPE = "unstructured"

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        return ops.reshape(self._without_lowest(ops.flatten(default_mask), 0, lambda: ops.flatten(ops.abs(t))), t.shape)


class RandomUnstructured(_ByAmount):
    PRUNING_TYPE = "unstructured"

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        mask = self._without_lowest(ops.flatten(default_mask), 0, lambda: -ops.flatten(ops.rand_like(t)))
        return ops.reshape(mask, t.shape)


class RandomStructured(_ByAmount):
    PRUNING_TYPE = "structured"

    def __init__(self, amount: float, dim: int = -1) -> None:
        super().__init__(amount)
        self.dim = dim

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        return self._without_lowest(default_mask, self.dim, lambda: ops.rand(_by_channel(t, self.dim).shape[0]))


class LnStructured(_ByAmount):
    PRUNING_TYPE = "structured"

    def __init__(self, amount: float, n: Any, dim: int = -1) -> None:
        super().__init__(amount)
        self.n, self.dim = n, dim

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        return self._without_lowest(default_mask, self.dim, lambda: ops.norm(_by_channel(t, self.dim), self.n, 1))


class Identity(BasePruningMethod):
    PRUNING_TYPE = "unstructured"

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        return default_mask


class CustomFromMask(BasePruningMethod):
    PRUNING_TYPE = "global"

    def __init__(self, mask: Tensor) -> None:
        self.mask = mask

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        if self.mask.shape != default_mask.shape:
            raise AssertionError("The mask must have the shape of the tensor that it prunes")
        return default_mask * cast(self.mask, default_mask.dtype)


def identity(module: Module, name: str) -> Module:
    Identity.apply(module, name)
    return module


def random_unstructured(module: Module, name: str, amount: float) -> Module:
    RandomUnstructured.apply(module, name, amount)
    return module


def l1_unstructured(module: Module, name: str, amount: float, importance_scores: Tensor | None = None) -> Module:
    L1Unstructured.apply(module, name, amount, importance_scores=importance_scores)
    return module


def random_structured(module: Module, name: str, amount: float, dim: int) -> Module:
    RandomStructured.apply(module, name, amount, dim)
    return module


def ln_structured(
    module: Module, name: str, amount: float, n: Any, dim: int, importance_scores: Tensor | None = None
) -> Module:
    LnStructured.apply(module, name, amount, n, dim, importance_scores=importance_scores)
    return module


def custom_from_mask(module: Module, name: str, mask: Tensor) -> Module:
    CustomFromMask.apply(module, name, mask)
    return module


def global_unstructured(
    parameters: Iterable[tuple[Module, str]],
    pruning_method: Any,
    importance_scores: dict[Any, Tensor] | None = None,
    **kwargs: Any,
) -> None:
    parameters, method = list(parameters), pruning_method(**kwargs)
    if method.PRUNING_TYPE != "unstructured":
        raise TypeError(f'Only "unstructured" PRUNING_TYPE is supported, but found {method.PRUNING_TYPE}')
    method._tensor_name = ""
    scores = [(importance_scores or {}).get((module, name), getattr(module, name)) for module, name in parameters]
    masks = [getattr(module, f"{name}_mask", ops.ones_like(getattr(module, name))) for module, name in parameters]
    joined = PruningContainer(method).compute_mask(parameters_to_vector(scores), parameters_to_vector(masks))
    for (module, name), old, new in zip(
        parameters, masks, ops.split(joined, [math.prod(mask.shape) for mask in masks])
    ):
        custom_from_mask(module, name, ops.reshape(new, old.shape))


def remove(module: Module, name: str) -> Module:
    take_hook(module, BasePruningMethod, name).remove(module)
    return module


def is_pruned(module: Module) -> bool:
    hooks = (hook for each in module.modules() for hook in each._forward_pre_hooks.values())
    return any(isinstance(hook, BasePruningMethod) for hook in hooks)
