"""Calling a module with other tensors in place of its own."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from ..._core.dtypes import Tensor
from ..modules.module import Module

__all__ = ["_reparametrize_module", "functional_call"]


def _with_ties(own: dict[str, Tensor], given: dict[str, Tensor]) -> dict[str, Tensor]:
    """A value given for one name of a tied tensor holds for its other names."""
    by_tensor: dict[int, Tensor] = {}
    for name in given.keys() & own.keys():
        if by_tensor.setdefault(id(own[name]), given[name]) is not given[name]:
            raise ValueError(f"functional_call got multiple values for {name!r} and a key that is tied to it")
    return {name: by_tensor[id(tensor)] for name, tensor in own.items() if id(tensor) in by_tensor} | given


def _swap(module: Module, target: str, value: Any) -> Any:
    """Put in a value, and return the one it replaces. An Ellipsis stands for no attribute."""
    path, _, name = target.rpartition(".")
    owner = module.get_submodule(path)
    table = next((table for table in (owner._parameters, owner._buffers) if name in table), vars(owner))
    previous, table[name] = table.get(name, ...), value
    if value is ...:
        del table[name]
    return previous


@contextlib.contextmanager
def _reparametrize_module(
    module: Module, parameters_and_buffers: dict[str, Tensor], tie_weights: bool = False, strict: bool = False
) -> Iterator[None]:
    own = dict([*module.named_parameters(remove_duplicate=False), *module.named_buffers(remove_duplicate=False)])
    given = _with_ties(own, parameters_and_buffers) if tie_weights else parameters_and_buffers
    if strict and given.keys() != own.keys():
        unexpected, missing = sorted(given.keys() - own.keys()), sorted(own.keys() - given.keys())
        raise RuntimeError(f"Error(s) in reparametrizing: Unexpected key(s): {unexpected}. Missing key(s): {missing}.")
    originals = {}
    try:
        for name, value in given.items():
            originals[name] = _swap(module, name, value)
        yield
    finally:
        for name, original in reversed(originals.items()):
            latest = _swap(module, name, original)
            if name in parameters_and_buffers and latest is not given[name]:  # the module assigned to it
                parameters_and_buffers[name] = latest


def functional_call(
    module: Module,
    parameters_and_buffers: dict[str, Tensor],
    args: Any = None,
    kwargs: dict[str, Any] | None = None,
    *,
    tie_weights: bool = True,
    strict: bool = False,
) -> Any:
    args = args if isinstance(args, tuple) else () if args is None else (args,)
    with _reparametrize_module(module, parameters_and_buffers, tie_weights, strict):
        return module(*args, **(kwargs or {}))
