"""What DistributedDataParallel exchanges: starting values and gradients, many tensors to a message."""

from __future__ import annotations

import functools
import math
import weakref
from collections.abc import Iterator

import paddle

from .._core.dtypes import Tensor
from .._core.grads import SPARSE_GRAD, assign_grad
from ..autograd._engine import after_backward
from ..autograd._hooks import register_post_accumulate_grad_hook
from ._groups import ProcessGroup
from ._transport import ReduceOp, broadcast_bytes, byte_count, fill, pack, reduce_sparse, reduced, unpack


def _buckets(tensors: list[Tensor], capacity: int) -> Iterator[list[Tensor]]:
    for dtype in dict.fromkeys(tensor.dtype for tensor in tensors):
        bucket, size = [], 0
        for tensor in tensors:
            if tensor.dtype == dtype and 0 not in tensor.shape:
                bucket.append(tensor)
                if (size := size + byte_count(tensor)) >= capacity:
                    yield bucket
                    bucket, size = [], 0
        if bucket:
            yield bucket


def copy_from_first(group: ProcessGroup, tensors: list[Tensor], capacity: int) -> None:
    for bucket in _buckets(tensors, capacity) if group.native else ():
        data = broadcast_bytes(group, pack(bucket), 0)
        if group.rank():
            unpack(data, bucket)


def _note(owner: weakref.ref[Averager], position: int, parameter: Tensor) -> None:
    if averager := owner():
        averager.used.add(position)
        if averager.expected:
            after_backward(averager.average)


class Averager:
    """Averages gradients when the backward pass that follows a synchronizing forward pass has ended."""

    def __init__(self, group: ProcessGroup, parameters: list[Tensor], capacity: int) -> None:
        self.group, self.parameters, self.capacity = group, parameters, capacity
        self.buckets = list(_buckets(parameters, capacity))
        self.expected = False
        self.used: set[int] = set()
        self.missed: list[int] = []
        for position, parameter in enumerate(parameters):
            register_post_accumulate_grad_hook(parameter, functools.partial(_note, weakref.ref(self), position))

    def average(self) -> None:
        used = [position in self.used for position in range(len(self.parameters))]
        self.expected, self.used, self.missed = False, set(), [at for at, each in enumerate(used) if not each]
        if not self.group.native:
            return
        sparse = [SPARSE_GRAD in vars(each) and not each.grad.is_dense() for each in self.parameters]
        counts = reduced(self.group, paddle.to_tensor(used + sparse, "int32"), ReduceOp.SUM).tolist()
        # A parameter that no process has used keeps the gradient that it has, or none.
        dense = set()
        with paddle.no_grad():
            for parameter, is_used, is_sparse in zip(self.parameters, counts, counts[len(used) :]):
                if is_used and is_sparse:
                    self._average_sparse(parameter)
                elif is_used:
                    dense.add(id(parameter))
            for bucket in self.buckets:
                if bucket := [parameter for parameter in bucket if id(parameter) in dense]:
                    self._average_bucket(bucket)

    def _average_sparse(self, parameter: Tensor) -> None:
        if (gradient := parameter.grad) is None or gradient.is_dense():
            assign_grad(parameter, (paddle.zeros_like(parameter) if gradient is None else gradient).to_sparse(1))
        reduce_sparse(self.group, parameter.grad, ReduceOp.AVG)

    def _average_bucket(self, parameters: list[Tensor]) -> None:
        for parameter in parameters:
            if parameter.grad is None:
                assign_grad(parameter, paddle.zeros_like(parameter))
        gradients = [parameter.grad for parameter in parameters]
        flat = paddle.concat([paddle._C_ops.reshape(gradient, [-1]) for gradient in gradients])
        sizes = [math.prod(gradient.shape) for gradient in gradients]
        for gradient, mean in zip(gradients, paddle.split(reduced(self.group, flat, ReduceOp.AVG), sizes)):
            fill(gradient, mean)
