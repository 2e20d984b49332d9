"""Batch normalization with the statistics of every process's batch."""

from __future__ import annotations

import math
from typing import Any

import paddle

from .._core.dtypes import Tensor, cast
from .._core.writes import write
from .nn.functional import all_reduce


def synchronized_batch_norm(
    group: Any,
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None,
    bias: Tensor | None,
    training: bool,
    momentum: float,
    eps: float,
) -> Tensor:
    values = input if input.dtype == paddle.float64 else cast(input, paddle.float32)
    dims = [0, *range(2, input.ndim)]

    def per_channel(tensor: Tensor) -> Tensor:
        return paddle.reshape(cast(tensor, values.dtype), [-1] + [1] * (input.ndim - 2))

    # Batches may differ in size.
    count = all_reduce(paddle.to_tensor(math.prod(input.shape[dim] for dim in dims)), group=group).item()
    if count < 2:
        raise ValueError(f"Expected more than 1 value per channel to train on; the shape is {list(input.shape)}")
    mean = all_reduce(paddle.sum(values, dims), group=group) / count
    centered = values - per_channel(mean)
    variance = all_reduce(paddle.sum(centered * centered, dims), group=group) / count
    with paddle.no_grad():
        for running, current in ((running_mean, mean), (running_var, variance * (count / (count - 1)))):
            if running is not None:
                write(running, running * (1 - momentum) + cast(current, running.dtype) * momentum)
    output = centered * per_channel(paddle.rsqrt(variance + eps))
    if weight is not None:
        output = output * per_channel(weight)
    return cast(output if bias is None else output + per_channel(bias), input.dtype)
