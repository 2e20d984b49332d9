"""The arithmetic of recurrent layers: one step, and one direction of one layer over a whole sequence."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import paddle
from paddle import _C_ops

from ..._core.autocast import state as autocast_state
from ..._core.dtypes import Tensor
from ..._core.second_order import fused_kernel, is_recording
from .. import functional as F

State = Sequence[Tensor]  # (h,), or (h, c) for an LSTM
# From the gradients of a step's new state to those of its two projections and of its old state.
Pullback = Callable[..., tuple[Tensor, Tensor, list[Any]]]


class Weights(NamedTuple):
    input: Tensor
    hidden: Tensor
    input_bias: Tensor | None = None
    hidden_bias: Tensor | None = None
    projection: Tensor | None = None


def _tanh_step(from_input: Tensor, from_hidden: Tensor, _: Tensor) -> tuple[State, Pullback]:
    h = paddle.tanh(from_input + from_hidden)
    return (h,), lambda dh: (gates := dh * (1 - h * h), gates, [0])


def _relu_step(from_input: Tensor, from_hidden: Tensor, _: Tensor) -> tuple[State, Pullback]:
    h = F.relu(from_input + from_hidden)
    return (h,), lambda dh: (gates := dh * paddle.sign(h.detach()), gates, [0])


def _gru_step(from_input: Tensor, from_hidden: Tensor, h: Tensor) -> tuple[State, Pullback]:
    (xr, xz, xn), (hr, hz, hn) = _C_ops.split_with_num(from_input, 3, 1), _C_ops.split_with_num(from_hidden, 3, 1)
    r, z = _C_ops.sigmoid(xr + hr), _C_ops.sigmoid(xz + hz)
    n = _C_ops.tanh(xn + r * hn)

    def pullback(dh: Tensor) -> tuple[Tensor, Tensor, list[Any]]:
        dn = dh * (1 - z) * (1 - n * n)
        shared = [dn * hn * r * (1 - r), dh * (h - n) * z * (1 - z)]
        return paddle.concat([*shared, dn], 1), paddle.concat([*shared, dn * r], 1), [dh * z]

    return (n + z * (h - n),), pullback


def _lstm_step(from_input: Tensor, from_hidden: Tensor, _: Tensor, c: Tensor) -> tuple[State, Pullback]:
    i, f, g, o = _C_ops.split_with_num(from_input + from_hidden, 4, 1)
    i, f, g, o = _C_ops.sigmoid(i), _C_ops.sigmoid(f), _C_ops.tanh(g), _C_ops.sigmoid(o)
    cell = f * c + i * g
    squashed = _C_ops.tanh(cell)

    def pullback(dh: Tensor, dc: Tensor) -> tuple[Tensor, Tensor, list[Any]]:
        dc = dc + dh * o * (1 - squashed * squashed)
        parts = [dc * g * i * (1 - i), dc * c * f * (1 - f), dc * i * (1 - g * g), dh * squashed * o * (1 - o)]
        gates = paddle.concat(parts, 1)
        return gates, gates, [0, dc * f]

    return (o * squashed, cell), pullback


STEPS: dict[str, Callable[..., tuple[State, Pullback]]] = {
    "RNN_TANH": _tanh_step,
    "RNN_RELU": _relu_step,
    "GRU": _gru_step,
    "LSTM": _lstm_step,
}


def _steps(mode: str, inputs: Tensor, state: State, weights: Weights) -> list[tuple[State, Pullback]]:
    steps = []
    for from_input in paddle.unstack(F.linear(inputs, weights.input, weights.input_bias)):
        state, pullback = STEPS[mode](from_input, F.linear(state[0], weights.hidden, weights.hidden_bias), *state)
        if weights.projection is not None:
            state = (F.linear(state[0], weights.projection), state[1])
        steps.append((state, pullback))
    return steps


def _kernel(mode: str, training: bool, inputs: Tensor, *tensors: Tensor) -> tuple[Tensor, State]:
    """Paddle's fused kernel. Its own masking gives wrong gradients in the reverse direction, so it gets none."""
    weights, state = list(tensors[:4]), [_C_ops.unsqueeze(each, [0]) for each in tensors[4:]]
    if training and paddle.in_dynamic_mode():  # its backward pass fails unless every weight wants a gradient
        weights = [paddle.nn.Parameter(weight.detach()) if weight.stop_gradient else weight for weight in weights]
    sizes = weights[0].shape[1], weights[1].shape[1]
    unused = _C_ops.empty([0], paddle.uint8, paddle.framework._current_expected_place_())
    output, _, final = _C_ops.rnn(inputs, state, weights, None, unused, 0.0, False, *sizes, 1, mode, 0, not training)
    return output, final


def _kernel_joined(mode: str, *tensors: Tensor) -> Tensor:
    """The outputs, followed by an LSTM's last cell state."""
    output, final = _kernel(mode, True, *tensors)
    return _C_ops.concat([output, final[1]], 0) if mode == "LSTM" else output


def _joined_gradients(mode: str, grad: Tensor, inputs: Tensor, *tensors: Tensor) -> list[Tensor]:
    """Back-propagation through time, in operations that can themselves be differentiated."""
    weights, state = Weights(*tensors[:4]), tensors[4:]
    steps, grads = _steps(mode, inputs, state, weights), paddle.unstack(grad)
    carried, found = [0, *grads[len(steps) :]], []
    for (_, pullback), step_grad in reversed(list(zip(steps, grads))):
        to_input, to_hidden, carried = pullback(step_grad + carried[0], *carried[1:])
        carried[0] = paddle.matmul(to_hidden, weights.hidden) + carried[0]
        found.append((to_input, to_hidden))
    to_inputs, to_hiddens = (paddle.concat(parts[::-1]) for parts in zip(*found))
    previous = paddle.concat([state[0], *(each[0] for each, _ in steps[:-1])])
    return [
        paddle.reshape(paddle.matmul(to_inputs, weights.input), inputs.shape),
        paddle.matmul(to_inputs, paddle.flatten(inputs, 0, 1), transpose_x=True),
        paddle.matmul(to_hiddens, previous, transpose_x=True),
        paddle.sum(to_inputs, 0),
        paddle.sum(to_hiddens, 0),
        *carried,
    ]


def _has_kernel(inputs: Tensor, weights: Weights) -> bool:
    usual = inputs.dtype in (paddle.float32, paddle.float64) and 0 not in inputs.shape
    return usual and weights.projection is None and not autocast_state.enabled


def scan(mode: str, inputs: Tensor, state: State, weights: Weights, reverse: bool) -> tuple[Tensor, State]:
    """The outputs and last state for inputs of shape (time, batch, features)."""
    if reverse:
        output, state = scan(mode, _C_ops.flip(inputs, [0]), state, weights, False)
        return _C_ops.flip(output, [0]), state
    if not _has_kernel(inputs, weights):
        states = [each for each, _ in _steps(mode, inputs, state, weights)]
        return paddle.stack([each[0] for each in states]), states[-1]
    biases = [paddle.zeros(weights.input.shape[:1], inputs.dtype) if bias is None else bias for bias in weights[2:4]]
    tensors = inputs, weights.input, weights.hidden, *biases, *state
    if not is_recording(*tensors):
        output, final = _kernel(mode, not paddle.in_dynamic_mode(), *tensors)
        return output, [_C_ops.squeeze(each, [0]) for each in final]
    joined = fused_kernel(functools.partial(_kernel_joined, mode), functools.partial(_joined_gradients, mode), *tensors)
    if mode != "LSTM":
        return joined.clone(), [joined[-1]]  # the kernel's backward pass reads its output, which the caller may change
    output, cell = _C_ops.split(joined, [inputs.shape[0], 1], 0)
    return output, [joined[-2], _C_ops.squeeze(cell, [0])]


def scan_packed(
    batch_sizes: list[int], mode: str, data: Tensor, state: State, weights: Weights, reverse: bool
) -> tuple[Tensor, State]:
    """Like `scan`, one stretch of equal batch size at a time. Sequences outside a stretch keep their state."""
    stretches = [(len(list(run)), batch) for batch, run in itertools.groupby(batch_sizes)]
    pieces = list(zip(stretches, paddle.split(data, [steps * batch for steps, batch in stretches])))
    outputs = []
    for (steps, batch), piece in reversed(pieces) if reverse else pieces:
        inputs = paddle.reshape(piece, [steps, batch, -1])
        output, active = scan(mode, inputs, [each[:batch] for each in state], weights, reverse)
        idle = batch < batch_sizes[0]
        state = [paddle.concat([new, old[batch:]]) for new, old in zip(active, state)] if idle else active
        outputs.append(paddle.flatten(output, 0, 1))
    return paddle.concat(outputs[::-1] if reverse else outputs), state
