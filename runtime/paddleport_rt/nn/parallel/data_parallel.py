"""Data parallelism on one card, where it is a plain call."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

from ..._core.kernels import map_tensors
from ..._core.moves import on_card
from ...cuda._devices import device_count, index_of
from ..modules.module import Module

__all__ = ["DataParallel", "data_parallel"]


def _first_card(device_ids: Sequence[Any] | None) -> list[int]:
    """As a list, which is empty where there is no accelerator."""
    count = device_count()
    cards = [index_of(each) for each in (range(count) if device_ids is None or not count else device_ids)]
    if len(cards) > 1:
        warnings.warn(
            f"torch.nn.DataParallel runs on one card, cuda:{cards[0]}, with the whole batch: Paddle drives one card "
            "from each process. To use them all, launch a process for each and use DistributedDataParallel.",
            stacklevel=3,
        )
    return cards[:1]


def call_on_card(card: int | None, output_device: Any, module: Module, args: Any, kwargs: dict[str, Any]) -> Any:
    if card is None:
        return module(*args, **kwargs)
    args, kwargs = map_tensors(lambda tensor: on_card(tensor, card), (args, kwargs))
    output = module(*args, **kwargs)
    if output_device is None or (target := index_of(output_device)) == card:
        return output
    return map_tensors(lambda tensor: on_card(tensor, target), output)


class DataParallel(Module):
    def __init__(
        self, module: Module, device_ids: Sequence[Any] | None = None, output_device: Any = None, dim: int = 0
    ) -> None:
        super().__init__()
        self.device_ids = _first_card(device_ids)
        self.module = module.cuda(self.device_ids[0]) if self.device_ids else module
        self.output_device, self.dim = output_device, dim

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return call_on_card(next(iter(self.device_ids), None), self.output_device, self.module, inputs, kwargs)


def data_parallel(
    module: Module,
    inputs: Any,
    device_ids: Sequence[Any] | None = None,
    output_device: Any = None,
    dim: int = 0,
    module_kwargs: dict[str, Any] | None = None,
) -> Any:
    args = inputs if isinstance(inputs, tuple) else () if inputs is None else (inputs,)
    return call_on_card(next(iter(_first_card(device_ids)), None), output_device, module, args, module_kwargs or {})
