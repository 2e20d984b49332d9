"""Batch normalisation, and the running statistics that instance normalisation shares."""

from __future__ import annotations

from typing import Any

import paddle

from ... import _functions as ops
from ..._core.dtypes import Tensor
from .. import functional as F
from .. import init
from ..parameter import UninitializedBuffer, UninitializedParameter, is_lazy
from ._shared import add_weight_and_bias, describe, reset_to_identity, store
from .lazy import LazyModuleMixin
from .module import Module

__all__ = [
    "BatchNorm1d", "BatchNorm2d", "BatchNorm3d", "LazyBatchNorm1d", "LazyBatchNorm2d", "LazyBatchNorm3d",
    "SyncBatchNorm", "_BatchNorm", "_LazyNormBase", "_NormBase",
]  # fmt: skip


_STATE = ("weight", "bias", "running_mean", "running_var", "num_batches_tracked")


class _NormBase(Module):
    _version = 2
    _input_dims: tuple[int, ...] = ()

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__()
        store(self, num_features=num_features, eps=eps, momentum=momentum, affine=affine)
        self.track_running_stats = track_running_stats
        add_weight_and_bias(self, [num_features], affine, bias, device, dtype)
        statistics = {
            "running_mean": ops.zeros(num_features, device=device, dtype=dtype),
            "running_var": ops.ones(num_features, device=device, dtype=dtype),
            "num_batches_tracked": ops.zeros((), device=device, dtype=paddle.int64),
        }
        for name, statistic in statistics.items():
            self.register_buffer(name, statistic if track_running_stats else None)
        self.reset_parameters()

    def reset_running_stats(self) -> None:
        if self.track_running_stats:
            reset_to_identity(self.running_var, self.running_mean)
            init.zeros_(self.num_batches_tracked)

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        reset_to_identity(self.weight, self.bias)

    def _check_input_dim(self, input: Tensor) -> None:
        if not self._input_dims:
            raise NotImplementedError
        if input.ndim not in self._input_dims:
            expected = " or ".join(f"{ndim}D" for ndim in self._input_dims)
            raise ValueError(f"expected {expected} input (got {input.ndim}D input)")

    def extra_repr(self) -> str:
        settings = describe(self, "eps", "momentum", "affine")
        return f"{self.num_features}, {settings}, bias={self.bias is not None}, {describe(self, 'track_running_stats')}"

    def _load_from_state_dict(
        self, state_dict: Any, prefix: str, local_metadata: Any, *args: Any, **kwargs: Any
    ) -> None:
        # The counter came with version 2, and many published checkpoints lack it.
        if local_metadata.get("version", 1) < 2 and self.track_running_stats and self.num_batches_tracked is not None:
            state_dict.setdefault(f"{prefix}num_batches_tracked", self.num_batches_tracked)
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *args, **kwargs)


class _BatchNorm(_NormBase):
    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        mean, variance, momentum = self.running_mean, self.running_var, self.momentum
        use_batch = self.training or (mean is None and variance is None)
        if self.training and not self.track_running_stats:
            mean = variance = None
        elif self.training and (count := self.num_batches_tracked) is not None:
            paddle.increment(count)
            momentum = 1 / count.item() if momentum is None else momentum
        return self._normalize(input, mean, variance, self.weight, self.bias, use_batch, momentum or 0.0, self.eps)

    def _normalize(self, input: Tensor, *settings: Any) -> Tensor:
        return F.batch_norm(input, *settings)


class BatchNorm1d(_BatchNorm):
    _input_dims = (2, 3)


class BatchNorm2d(_BatchNorm):
    _input_dims = (4,)


class BatchNorm3d(_BatchNorm):
    _input_dims = (5,)


class SyncBatchNorm(_BatchNorm):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: Any = None,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)
        self.process_group = process_group

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim < 2:
            raise ValueError(f"the input needs shape (N, C, ...), and is {input.ndim}-d")

    def _normalize(self, input: Tensor, *settings: Any) -> Tensor:
        from ... import distributed  # most programs never need it

        if self.training and distributed.is_initialized() and distributed.get_world_size(self.process_group) > 1:
            from ...distributed._batch_norm import synchronized_batch_norm

            return synchronized_batch_norm(self.process_group, input, *settings)
        return super()._normalize(input, *settings)

    @classmethod
    def convert_sync_batchnorm(cls, module: Module, process_group: Any = None) -> Module:
        converted = module
        if isinstance(module, _BatchNorm):
            settings = module.num_features, module.eps, module.momentum, module.affine, module.track_running_stats
            converted = SyncBatchNorm(*settings, process_group)
            store(converted, **{name: getattr(module, name) for name in (*_STATE, "training")})
        for name, child in module.named_children():
            converted.add_module(name, cls.convert_sync_batchnorm(child, process_group))
        return converted


class _LazyNormBase(LazyModuleMixin, _NormBase):
    def __init__(
        self,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(0, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)
        for name, lazy in zip(_STATE, [UninitializedParameter] * 2 + [UninitializedBuffer] * 2):
            if getattr(self, name) is not None:
                setattr(self, name, lazy(device=device, dtype=dtype))

    def reset_parameters(self) -> None:
        if self.num_features and not self.has_uninitialized_params():
            super().reset_parameters()

    def initialize_parameters(self, input: Tensor) -> None:
        if self.has_uninitialized_params():
            self.num_features = input.shape[1]
            for tensor in filter(is_lazy, [getattr(self, name) for name in _STATE]):
                tensor.materialize((self.num_features,))
            self.reset_parameters()


class LazyBatchNorm1d(_LazyNormBase, _BatchNorm):
    cls_to_become, _input_dims = BatchNorm1d, (2, 3)


class LazyBatchNorm2d(_LazyNormBase, _BatchNorm):
    cls_to_become, _input_dims = BatchNorm2d, (4,)


class LazyBatchNorm3d(_LazyNormBase, _BatchNorm):
    cls_to_become, _input_dims = BatchNorm3d, (5,)
