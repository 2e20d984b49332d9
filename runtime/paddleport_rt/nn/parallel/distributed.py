"""One copy of a model in each process, kept equal by averaging gradients."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import paddle

from ..._core.dtypes import Tensor
from ..._core.errors import refuse
from ..._core.kernels import map_tensors
from ..._core.moves import on_card
from ..._core.places import ONLY_CPU
from ...cuda._devices import index_of
from ..modules.module import Module
from ..parameter import is_lazy

__all__ = ["DistributedDataParallel"]

_NAME = "torch.nn.parallel.DistributedDataParallel"


class DistributedDataParallel(Module):
    def __init__(
        self,
        module: Module,
        device_ids: Sequence[Any] | None = None,
        output_device: Any = None,
        dim: int = 0,
        broadcast_buffers: bool | None = None,
        init_sync: bool = True,
        process_group: Any = None,
        bucket_cap_mb: float | None = None,
        find_unused_parameters: bool = False,
        check_reduction: bool = False,
        gradient_as_bucket_view: bool = False,
        static_graph: bool = False,
        *,
        forward_sync_buffers: bool | None = None,
        **options: Any,
    ) -> None:
        super().__init__()
        if chosen := [name for name, value in options.items() if value]:
            refuse(_NAME, f"{chosen[0]} has no counterpart in Paddle")
        from ... import distributed

        self.process_group = process_group or distributed._get_default_group()
        self.module, self.output_device, self.dim = module, output_device, dim
        if device_ids and len(device_ids) > 1:
            raise ValueError("each process drives one device, so device_ids has one entry at most")
        self.device_ids = [index_of(device_ids[0])] if device_ids and not ONLY_CPU else None
        self.broadcast_buffers = broadcast_buffers is None or broadcast_buffers
        self.forward_sync_buffers = self.broadcast_buffers if forward_sync_buffers is None else forward_sync_buffers
        self.find_unused_parameters, self.static_graph = find_unused_parameters, static_graph
        self.bucket_bytes_cap = int((bucket_cap_mb or 25) * 2**20)
        self.require_backward_grad_sync = self.require_forward_param_sync = True
        self.parameters_to_ignore = set(getattr(module, "_ddp_params_and_buffers_to_ignore", ()))
        if any(map(is_lazy, module.parameters())):
            raise RuntimeError("run a lazy module once before wrapping it in DistributedDataParallel")
        self._watch_gradients()
        if init_sync:
            parameters = self._shared(module.named_parameters())
            layouts = [None] * self.process_group.size()
            layout = [(tuple(each.shape), str(each.dtype)) for each in parameters]
            from ... import distributed

            distributed.all_gather_object(layouts, layout, self.process_group)
            if any(other != layout for other in layouts):
                raise RuntimeError("the ranks hold different models: the shapes of their parameters differ")
            self._copy_from_first(parameters + self._shared(module.named_buffers()) * self.broadcast_buffers)

    def _shared(self, named: Iterator[tuple[str, Tensor]]) -> list[Tensor]:
        return [tensor for name, tensor in named if name not in self.parameters_to_ignore]

    def _watch_gradients(self) -> None:
        from ...distributed._averaging import Averager

        trained = [each for each in self._shared(self.module.named_parameters()) if not each.stop_gradient]
        if not trained:
            raise RuntimeError(f"{_NAME} has nothing to average: no parameter requires grad")
        self._averager = Averager(self.process_group, trained, self.bucket_bytes_cap)

    def _copy_from_first(self, tensors: list[Tensor]) -> None:
        from ...distributed._averaging import copy_from_first

        copy_from_first(self.process_group, tensors, self.bucket_bytes_cap)

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        synchronizing = paddle.is_grad_enabled() and self.require_backward_grad_sync
        if synchronizing and self._averager.missed and not (self.find_unused_parameters or self.static_graph):
            raise RuntimeError(
                f"Expected to have finished reduction, but the parameters at {self._averager.missed} "
                "got no gradient in the last step; pass find_unused_parameters=True"
            )
        if self.forward_sync_buffers and self.require_forward_param_sync:
            self._copy_from_first(self._shared(self.module.named_buffers()))
        if cards := self.device_ids:
            inputs, kwargs = map_tensors(lambda tensor: on_card(tensor, cards[0]), (inputs, kwargs))
        output = self.module(*inputs, **kwargs)
        self.require_forward_param_sync = synchronizing
        self._averager.expected |= synchronizing
        return output

    @contextlib.contextmanager
    def no_sync(self) -> Iterator[None]:
        before, self.require_backward_grad_sync = self.require_backward_grad_sync, False
        try:
            yield
        finally:
            self.require_backward_grad_sync = before

    def _set_static_graph(self) -> None:
        self.static_graph = True

    @staticmethod
    def _set_params_and_buffers_to_ignore_for_model(module: Module, params_and_buffers_to_ignore: Any) -> None:
        module._ddp_params_and_buffers_to_ignore = params_and_buffers_to_ignore

    def join(self, *args: Any, **kwargs: Any) -> None:
        refuse(f"{_NAME}.join", "every process must run as many batches; DistributedSampler sees to that")

    def register_comm_hook(self, state: Any, hook: Any) -> None:
        refuse(f"{_NAME}.register_comm_hook", "gradients are always averaged in full")

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "process_group": None, "_averager": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        from ... import distributed

        self.process_group = distributed._get_default_group()
        self._watch_gradients()
