"""Changing the memory format of a model's convolution weights."""

from __future__ import annotations

from typing import Any

from ..modules.conv import _ConvNd
from ..modules.module import Module

__all__ = ["convert_conv2d_weight_memory_format", "convert_conv3d_weight_memory_format"]


def _convert(module: Module, memory_format: Any, ndim: int) -> Module:
    for layer in module.modules():
        if isinstance(layer, _ConvNd) and layer.weight.ndim == ndim:
            layer.to(memory_format=memory_format)
    return module


def convert_conv2d_weight_memory_format(module: Module, memory_format: Any) -> Module:
    return _convert(module, memory_format, 4)


def convert_conv3d_weight_memory_format(module: Module, memory_format: Any) -> Module:
    return _convert(module, memory_format, 5)
