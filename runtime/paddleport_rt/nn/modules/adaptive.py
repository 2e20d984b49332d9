"""A softmax over many classes that spends less on the rare ones."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import paddle

from ... import _functions as ops
from ..._core.dtypes import Tensor
from .. import functional as F
from ._shared import store
from .container import ModuleList, Sequential
from .linear import Linear
from .module import Module

__all__ = ["AdaptiveLogSoftmaxWithLoss", "_ASMoutput"]


class _ASMoutput(NamedTuple):
    output: Tensor
    loss: Tensor


class AdaptiveLogSoftmaxWithLoss(Module):
    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        div_value: float = 4.0,
        head_bias: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        if not cutoffs or any(
            low >= high or int(low) != low for low, high in itertools.pairwise([0, *cutoffs, n_classes])
        ):
            raise ValueError("cutoffs should be a non-empty, increasing sequence of integers between 1 and n_classes-1")
        store(self, in_features=in_features, n_classes=n_classes, cutoffs=[*cutoffs, n_classes], div_value=div_value)
        store(self, head_bias=head_bias, shortlist_size=cutoffs[0], n_clusters=len(cutoffs))
        self.head_size = self.shortlist_size + self.n_clusters
        self.head = Linear(in_features, self.head_size, head_bias, device, dtype)
        self.tail = ModuleList()
        for depth, (low, high) in enumerate(itertools.pairwise(self.cutoffs), 1):
            sizes = in_features, int(in_features // div_value**depth), high - low
            self.tail.append(Sequential(*(Linear(*pair, False, device, dtype) for pair in itertools.pairwise(sizes))))

    def reset_parameters(self) -> None:
        for linear in (self.head, *itertools.chain(*self.tail)):
            linear.reset_parameters()

    def forward(self, input_: Tensor, target_: Tensor) -> _ASMoutput:
        if target_.ndim > 1 or list(input_.shape[:-1]) != list(target_.shape):
            raise RuntimeError(f"input of size {list(input_.shape)} does not fit target of size {list(target_.shape)}")
        input, target = ops.atleast_2d(input_), ops.atleast_1d(target_)
        if ops.any((target < 0) | (target >= self.n_classes)):
            raise RuntimeError(f"Target values should be in [0, {self.n_classes - 1}]")
        head_class, output = target, ops.zeros(target.shape, dtype=input.dtype)
        for cluster, (low, high) in enumerate(itertools.pairwise(self.cutoffs)):
            inside = (target >= low) & (target < high)
            rows = paddle.flatten(paddle.nonzero(inside))
            if rows.shape[0]:
                head_class = ops.where(inside, self.shortlist_size + cluster, head_class)
                logits = self.tail[cluster](ops.index_select(input, 0, rows))
                output = ops.index_add(output, 0, rows, _log_probability(logits, target[rows] - low))
        output = output + _log_probability(self.head(input), head_class)
        return _ASMoutput(ops.reshape(output, target_.shape), -ops.mean(output))

    def log_prob(self, input: Tensor) -> Tensor:
        head = F.log_softmax(self.head(input), 1)
        clusters = ops.split(head[:, self.shortlist_size :], 1, 1)
        tails = [F.log_softmax(tail(input), 1) + cluster for tail, cluster in zip(self.tail, clusters)]
        return ops.cat([head[:, : self.shortlist_size], *tails], 1)

    def predict(self, input: Tensor) -> Tensor:
        return ops.argmax(self.log_prob(input), 1)


def _log_probability(logits: Tensor, classes: Tensor) -> Tensor:
    return -F.cross_entropy(logits, classes, reduction="none")
