"""Paddle's tools that know a layer by its class, and so would pass over the runtime's layers without a word."""

from __future__ import annotations

import functools
from typing import Any

import paddle
from paddle.hapi import dynamic_flops

from ._core.errors import refuse


def install() -> None:
    paddles_convert = paddle.nn.SyncBatchNorm.convert_sync_batchnorm
    paddles_count = dynamic_flops.dynamic_flops

    @functools.wraps(paddles_convert)
    def convert_sync_batchnorm(layer: Any) -> Any:
        from .nn.modules.batchnorm import SyncBatchNorm, _BatchNorm

        if not isinstance(layer, _BatchNorm):
            return paddles_convert(layer)
        from . import distributed

        if paddle.distributed.get_world_size() > 1 and not distributed.is_initialized():
            refuse("convert_sync_batchnorm", "a converted batch norm needs distributed.init_process_group() first")
        return SyncBatchNorm.convert_sync_batchnorm(layer)

    @functools.wraps(paddles_count)
    def count(model: Any, inputs: Any, custom_ops: Any = None, print_detail: bool = False) -> int:
        from .nn.modules.module import Module

        for layer in paddle.nn.Layer.sublayers(model, include_self=True):
            if isinstance(layer, Module) and not list(layer.children()) and type(layer) not in (custom_ops or {}):
                why = f"it would count a converted {type(layer).__name__} as 0"
                refuse("paddle.flops", f"{why}; use utils.flop_counter.FlopCounterMode, or pass custom_ops")
        return paddles_count(model, inputs, custom_ops, print_detail)

    paddle.nn.SyncBatchNorm.convert_sync_batchnorm = staticmethod(convert_sync_batchnorm)
    dynamic_flops.dynamic_flops = count
