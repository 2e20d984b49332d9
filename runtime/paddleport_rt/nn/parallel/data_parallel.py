"""`DataParallel`, with torch's results: the batch is split for the cards, and the first card runs each piece."""

from __future__ import annotations

import contextlib
import itertools
import warnings
from collections.abc import Sequence
from typing import Any

import paddle

from ... import _functions as ops
from ..._core.errors import refuse
from ..._core.kernels import map_tensors
from ..._core.moves import on_card
from ..._core.places import tensor_card
from ...amp.autocast_mode import autocast, is_autocast_enabled
from ...cuda._devices import device, device_count, index_of
from ..modules.module import Module
from ._replicas import gathered, replica_of, scattered

__all__ = ["DataParallel", "data_parallel"]


class DataParallel(Module):
    def __init__(
        self, module: Module, device_ids: Sequence[Any] | None = None, output_device: Any = None, dim: int = 0
    ) -> None:
        super().__init__()
        self.module, self.dim, count = module, dim, device_count()
        self.device_ids = [index_of(each) for each in (range(count) if device_ids is None or not count else device_ids)]
        if not count:
            return
        self.output_device = self.device_ids[0] if output_device is None else output_device
        self.src_device_obj = ops.device("cuda", self.device_ids[0])
        if len(self.device_ids) == 1:
            module.to(self.src_device_obj)
        else:
            warnings.warn(
                f"torch.nn.DataParallel runs each card's piece of the batch in turn on {self.src_device_obj}: Paddle "
                "drives one card from each process. To use them all, launch a process for each and use "
                "DistributedDataParallel.",
                stacklevel=2,
            )

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if not (cards := self.device_ids):
            return self.module(*inputs, **kwargs)
        pieces, keywords = self.scatter(inputs, kwargs, cards)
        if not pieces and not keywords:
            pieces, keywords = ((),), ({},)
        if len(cards) == 1:
            return self.module(*pieces[0], **keywords[0])
        if any(tensor_card(each) != cards[0] for each in (*self.module.parameters(), *self.module.buffers())):
            raise RuntimeError(f"DataParallel needs all of its module on cuda:{cards[0]}, the first of device_ids")
        if getattr(self.replicate, "__func__", None) is not DataParallel.replicate:
            # Synchronized batch norm links its replicas there, and the first would wait for the others for ever.
            why = "the replicas run in turn, so they cannot work together; use DistributedDataParallel"
            refuse("overriding torch.nn.DataParallel.replicate", why)
        replicas = self.replicate(self.module, cards[: len(pieces)])
        return self.gather(self.parallel_apply(replicas, pieces, keywords), self.output_device)

    def scatter(self, inputs: tuple[Any, ...], kwargs: dict[str, Any] | None, device_ids: Sequence[Any]) -> Any:
        cards = [index_of(each) for each in device_ids]
        pieces, keywords = (scattered(each, cards, self.dim) if each else [] for each in (inputs, kwargs))
        pairs = list(itertools.zip_longest(pieces, keywords))
        return tuple(piece or () for piece, _ in pairs), tuple(named or {} for _, named in pairs)

    def replicate(self, module: Module, device_ids: Sequence[Any]) -> list[Module]:
        return [replica_of(module, is_first=not at) for at in range(len(device_ids))]

    def parallel_apply(self, replicas: Sequence[Module], inputs: Sequence[Any], kwargs: Any) -> list[Any]:
        card, outputs = self.device_ids[0], []
        with contextlib.ExitStack() as entered:
            entered.enter_context(device(card))
            if len(replicas) > 1 and is_autocast_enabled():  # torch's threads forget its dtype
                entered.enter_context(autocast("cuda", paddle.float16))
            for replica, piece, named in zip(replicas, inputs, kwargs or [{}] * len(replicas), strict=True):
                args = piece if isinstance(piece, (list, tuple)) else (piece,)
                if type(self).scatter is not DataParallel.scatter:  # it may have used the other cards
                    args, named = map_tensors(lambda tensor: on_card(tensor, card), (args, named))
                outputs.append(replica(*args, **named))
        return outputs

    def gather(self, outputs: Any, output_device: Any) -> Any:
        is_cpu = output_device == -1 or str(output_device) == "cpu"
        return gathered(outputs, None if is_cpu else index_of(output_device), self.dim)


def data_parallel(
    module: Module,
    inputs: Any,
    device_ids: Sequence[Any] | None = None,
    output_device: Any = None,
    dim: int = 0,
    module_kwargs: dict[str, Any] | None = None,
) -> Any:
    args = inputs if isinstance(inputs, tuple) else () if inputs is None else (inputs,)
    return DataParallel(module, device_ids, output_device, dim).forward(*args, **(module_kwargs or {}))
