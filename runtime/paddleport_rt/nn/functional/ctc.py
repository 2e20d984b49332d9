"""Connectionist temporal classification. Paddle's warpctc takes logits, and so gives other values and gradients."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle

from ..._core.autocast import autocasts_to_float32
from ..._core.dtypes import Tensor, cast
from ..._core.errors import refuse
from ..._core.registry import operation
from ..._core.second_order import fused_kernel
from ._reduction import reduced
from ._shared import check_floating, fill_where

_NEVER = -1e30  # a finite log(0), which keeps NaN out of the recursion


def _lengths(lengths: Any, batch: int, limit: float, name: str) -> Any:
    values = np.array(lengths.tolist() if hasattr(lengths, "tolist") else [int(n) for n in lengths]).reshape(-1)
    if len(values) != batch or values.dtype.kind != "i" or values.min() < 0 or values.max() > limit:
        raise RuntimeError(f"{name} must be {batch} integers between 0 and {limit}, but got {values.tolist()}")
    return values


def _states(targets: Tensor, lengths: Any, blank: int, classes: int) -> Any:
    """The class of each state: the labels, with a blank before, between and after them."""
    given = cast(targets, paddle.int64).numpy()
    if given.ndim == 1 and len(given) != lengths.sum():
        raise RuntimeError(f"Expected {lengths.sum()} concatenated targets, but got {len(given)}")
    rows = np.split(given, lengths.cumsum()[:-1]) if given.ndim == 1 else given
    states = np.full((len(lengths), 2 * lengths.max() + 1), blank)
    for row, labels, length in zip(states, rows, lengths, strict=True):
        row[1 : 2 * length : 2] = labels[:length]
    if states.min() < 0 or states.max() >= classes:
        raise RuntimeError("blank and targets must be in label range")
    return states


def _emissions(log_probs: Tensor, states: Any) -> Tensor:
    classes = paddle.expand(paddle.to_tensor(states), [log_probs.shape[0], *states.shape])
    found = cast(paddle.take_along_axis(log_probs, classes, 2, False), paddle.float64)
    return fill_where(found < _NEVER, _NEVER, found)


def _path_sums(emissions: Tensor, states: Any) -> Tensor:
    """For each time, the log probability of all paths that are then in each state."""
    batch, count = states.shape
    may_skip = states != np.pad(states, ((0, 0), (2, 0)))[:, :count]
    skip_cost, edge = paddle.to_tensor(np.where(may_skip, 0, _NEVER)), paddle.full([batch, 2], _NEVER, paddle.float64)
    first, *later = paddle.unstack(emissions)
    sums = [fill_where(paddle.arange(count) > 1, _NEVER, first)]
    for emission in later:
        before = paddle.concat([edge, sums[-1]], 1)
        stay, step, skip = sums[-1], before[:, 1:-1], before[:, :-2] + skip_cost
        top = paddle.maximum(paddle.maximum(stay, step), skip)
        sums.append(
            paddle.log(paddle.exp(stay - top) + paddle.exp(step - top) + paddle.exp(skip - top)) + top + emission
        )
    return paddle.stack(sums)


class _Alignment:
    def __init__(self, states: Any, frames: Any, lengths: Any, zero_infinity: bool) -> None:
        self.states, self.frames, self.lengths, self.zero_infinity = states, frames, lengths, zero_infinity

    def losses(self, log_probs: Tensor) -> Tensor:
        self.forward = _path_sums(_emissions(log_probs, self.states), self.states)
        rows, last_frame, last_state = np.arange(len(self.states)), (self.frames - 1).clip(0), 2 * self.lengths
        on_blank, on_label = (
            paddle.gather_nd(self.forward, paddle.to_tensor(np.stack([last_frame, rows, state], 1)))
            for state in (last_state, (last_state - 1).clip(0))
        )
        total = paddle.logaddexp(on_blank, fill_where(paddle.to_tensor(self.lengths == 0), _NEVER, on_label))
        without_frames = paddle.to_tensor(np.where(self.lengths == 0, 0, _NEVER))
        self.total = paddle.where(paddle.to_tensor(self.frames == 0), without_frames, total)
        losses = fill_where(self.total < _NEVER / 2, 0.0 if self.zero_infinity else math.inf, -self.total)
        return cast(losses, log_probs.dtype)

    def _reversed(self, table: Tensor) -> Tensor:
        """Each sequence, back to front in time and in states."""
        times = (self.frames - 1 - np.arange(table.shape[0])[:, None]).clip(0)[:, :, None]
        for axis, places in ((0, times), (2, self._mirror()[None])):
            table = paddle.take_along_axis(table, paddle.expand(paddle.to_tensor(places), table.shape), axis, False)
        return table

    def _mirror(self) -> Any:
        return (2 * self.lengths[:, None] - np.arange(self.states.shape[1])).clip(0)

    def gradient(self, grad: Tensor, log_probs: Tensor) -> Tensor:
        """Like torch's, this is the gradient for the logits under a log_softmax."""
        emissions = _emissions(log_probs, self.states)
        mirrored = np.take_along_axis(self.states, self._mirror(), 1)
        backward = self._reversed(_path_sums(self._reversed(emissions), mirrored))
        visits = paddle.exp(self.forward + backward - emissions - paddle.unsqueeze(self.total, 1))
        unused = paddle.to_tensor(np.arange(self.states.shape[1]) > 2 * self.lengths[:, None])
        visits = cast(fill_where(unused, 0.0, visits), log_probs.dtype)
        classes = paddle.expand(paddle.to_tensor(self.states), visits.shape)
        slopes = paddle.put_along_axis(paddle.exp(log_probs), classes, -visits, 2, "add", broadcast=False)
        impossible = paddle.unsqueeze(self.total < _NEVER / 2, 1)
        slopes = fill_where(impossible, 0.0 if self.zero_infinity else math.nan, slopes * paddle.unsqueeze(grad, 1))
        return fill_where(
            paddle.to_tensor((np.arange(log_probs.shape[0])[:, None] >= self.frames)[..., None]), 0, slopes
        )


def _no_second_derivative(*_: Tensor) -> None:
    refuse("torch.nn.functional.ctc_loss", "it has no second derivative, so it cannot take create_graph=True")


@operation
@autocasts_to_float32
def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Tensor | Sequence[int],
    target_lengths: Tensor | Sequence[int],
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    check_floating(log_probs, "ctc_loss")
    if log_probs.ndim not in (2, 3) or 0 in log_probs.shape or targets.ndim not in (1, 2):
        raise RuntimeError(f"ctc_loss cannot take log_probs of size {log_probs.shape} and targets of {targets.shape}")
    batched = log_probs if log_probs.ndim == 3 else paddle.unsqueeze(log_probs, 1)
    steps, batch, classes = batched.shape
    frames = _lengths(input_lengths, batch, steps, "input_lengths")
    lengths = _lengths(target_lengths, batch, targets.shape[-1], "target_lengths")
    alignment = _Alignment(_states(targets, lengths, blank, classes), frames, lengths, zero_infinity)
    losses = fused_kernel(alignment.losses, _no_second_derivative, batched, grad_kernel=alignment.gradient)
    if reduction == "mean":
        losses = losses / paddle.to_tensor(lengths.clip(1), losses.dtype)
    return reduced(losses if log_probs.ndim == 3 else paddle.squeeze(losses, 0), None, None, reduction)
