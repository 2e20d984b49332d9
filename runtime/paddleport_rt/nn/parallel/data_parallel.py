"""Data parallelism on one device, where it is a plain call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._core.errors import refuse
from ..._core.kernels import map_tensors
from ..._root import rt
from ..modules.module import Module

__all__ = ["DataParallel", "data_parallel"]


def _single_device(device_ids: Sequence[Any] | None) -> list[Any]:
    count = rt.cuda.device_count()
    devices = list(range(count) if device_ids is None or not count else device_ids)
    if len(devices) > 1:
        refuse("torch.nn.DataParallel", "one process drives one GPU; pass one device id, or launch a process for each")
    return devices


def _call_on(devices: list[Any], module: Module, args: Any, kwargs: dict[str, Any]) -> Any:
    if devices:
        args, kwargs = map_tensors(lambda tensor: rt.method.cuda(tensor, devices[0]), (args, kwargs))
    return module(*args, **kwargs)


class DataParallel(Module):
    def __init__(
        self, module: Module, device_ids: Sequence[Any] | None = None, output_device: Any = None, dim: int = 0
    ) -> None:
        super().__init__()
        self.device_ids = _single_device(device_ids)
        self.module = module.cuda(self.device_ids[0]) if self.device_ids else module
        self.output_device, self.dim = output_device, dim

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return _call_on(self.device_ids, self.module, inputs, kwargs)


def data_parallel(
    module: Module,
    inputs: Any,
    device_ids: Sequence[Any] | None = None,
    output_device: Any = None,
    dim: int = 0,
    module_kwargs: dict[str, Any] | None = None,
) -> Any:
    args = inputs if isinstance(inputs, tuple) else () if inputs is None else (inputs,)
    return _call_on(_single_device(device_ids), module, args, module_kwargs or {})
