"""The arithmetic of recurrent layers: one step, and stacked layers over a whole sequence."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import paddle
from paddle import _C_ops

from ..._core.aliases import native_detach
from ..._core.autocast import state as autocast_state
from ..._core.dtypes import Tensor, cast
from ..._core.kernels import map_tensors
from ..._core.places import on_place_of_inputs
from ..._core.promotion import promote_types
from ..._core.py_layers import PyLayer
from ..._core.scattering import joined, on_any_dtype
from ..._core.second_order import is_recording
from ..._core.values import is_on_card
from .. import functional as F
from ..functional._shared import HALVES, widened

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


def step(mode: str, from_input: Tensor, from_hidden: Tensor, state: State) -> State:
    """A cell's next state. Paddle lacks half-precision kernels for its parts."""
    dtype = from_input.dtype
    if dtype is paddle.float32 or dtype not in HALVES:
        return STEPS[mode](from_input, from_hidden, *state)[0]
    dtype = promote_types(dtype, state[-1].dtype) if mode in ("GRU", "LSTM") else dtype
    return [cast(each, dtype) for each in STEPS[mode](*map(widened, (from_input, from_hidden, *state)))[0]]


class Stack(NamedTuple):
    """Consecutive layers. Inputs are (time, batch, features), and each state tensor has a row for each direction."""

    mode: str
    directions: int
    weights: list[Weights]


def _unroll_direction(mode: str, inputs: Tensor, state: State, weights: Weights) -> tuple[Tensor, State, Any]:
    """The outputs, the last state, and a function that propagates their gradients back through time."""
    history, pullbacks = [state[0]], []
    for from_input in paddle.unbind(F.linear(inputs, weights.input, weights.input_bias)):
        state, pullback = STEPS[mode](from_input, F.linear(state[0], weights.hidden, weights.hidden_bias), *state)
        if weights.projection is not None:
            state = (F.linear(state[0], weights.projection), state[1])
        history.append(state[0])
        pullbacks.append(pullback)

    def backward(grad: Tensor, carried: list[Tensor]) -> tuple[Tensor, State, Weights]:
        found = []
        for pullback, step_grad in zip(pullbacks[::-1], paddle.unbind(grad)[::-1]):
            to_input, to_hidden, carried = pullback(step_grad + carried[0], *carried[1:])
            carried[0] = paddle.matmul(to_hidden, weights.hidden) + carried[0]
            found.append((to_input, to_hidden))
        to_inputs, to_hiddens = (paddle.concat(parts[::-1]) for parts in zip(*found))
        to_weights = Weights(
            paddle.matmul(to_inputs, paddle.flatten(inputs, 0, 1), transpose_x=True),
            paddle.matmul(to_hiddens, paddle.concat(history[:-1]), transpose_x=True),
            paddle.sum(to_inputs, 0),
            paddle.sum(to_hiddens, 0),
        )
        return paddle.reshape(paddle.matmul(to_inputs, weights.input), inputs.shape), carried, to_weights

    return paddle.stack(history[1:]), state, backward


def _facing(direction: int, sequence: Tensor) -> Tensor:
    return on_any_dtype(lambda steps: paddle.flip(steps, [0]), sequence) if direction else sequence


def _joined(states: Sequence[State]) -> State:
    return [paddle.stack(rows) for rows in zip(*states)]


def _unroll(stack: Stack, inputs: Tensor, state: State) -> tuple[Tensor, State, list[Any]]:
    """The stack in ordinary operations, one step at a time."""
    finals, backwards = [], []
    for first in range(0, len(stack.weights), stack.directions):
        outputs = []
        for direction in range(stack.directions):
            initial, weights = [each[first + direction] for each in state], stack.weights[first + direction]
            output, final, backward = _unroll_direction(stack.mode, _facing(direction, inputs), initial, weights)
            outputs.append(_facing(direction, output))
            finals.append(final)
            backwards.append(backward)
        inputs = paddle.concat(outputs, -1)
    return inputs, _joined(finals), backwards


def _in_kernel_order(weights: Sequence[Weights]) -> list[Tensor]:
    matrices = [tensor for each in weights for tensor in (each.input, each.hidden)]
    return matrices + [tensor for each in weights for tensor in (each.input_bias, each.hidden_bias)]


def _differentiable_gradients(stack: Stack, inputs: Tensor, state: State, grad: Tensor, *to_final: Tensor) -> list[Any]:
    backwards = _unroll(stack, inputs, state)[2]
    to_states, to_weights = {}, {}
    for first in reversed(range(0, len(backwards), stack.directions)):
        parts, grad = paddle.split(grad, stack.directions, -1), 0
        for row, part in enumerate(parts, first):
            carried = [each[row] for each in to_final]
            to_input, to_states[row], to_weights[row] = backwards[row](_facing(row - first, part), carried)
            grad = _facing(row - first, to_input) + grad
    rows = range(len(backwards))
    return [grad, *_joined([to_states[row] for row in rows]), *_in_kernel_order([to_weights[row] for row in rows])]


def _side_by_side(weights: Sequence[Tensor]) -> list[Tensor]:
    """Copies in one block of memory. Given others, cuDNN's kernel warns, and may move them away from their views."""
    block = paddle.concat([_C_ops.reshape(native_detach(each), [-1]) for each in weights])
    ends = list(itertools.accumulate(math.prod(each.shape) for each in weights))
    return [_C_ops.reshape(block[start:end], each.shape) for start, end, each in zip([0, *ends], ends, weights)]


def _kernel(stack: Stack, tensors: Sequence[Tensor], for_backward: bool) -> list[Tensor]:
    """Paddle's fused kernel. Its own masking gives wrong gradients in the reverse direction, so it gets none."""
    inputs, count = tensors[0], 3 if stack.mode == "LSTM" else 2
    state, weights = list(tensors[1:count]), list(tensors[count:])
    if is_on_card(inputs) and not for_backward:
        weights = _side_by_side(weights)
    sizes = weights[0].shape[1], weights[1].shape[1], len(stack.weights) // stack.directions
    unused = _C_ops.empty([0], paddle.uint8, paddle.framework._current_expected_place_())
    settings = 0.0, stack.directions == 2, *sizes, stack.mode, 0, not for_backward
    output, _, final = _C_ops.rnn(inputs, state, weights, None, unused, *settings)
    return [output, *final]


class _Fused(PyLayer):
    """The kernel, run in a graph of its own because it has no second derivative and accepts no frozen weight."""

    @staticmethod
    def record(stack: Stack, tensors: Sequence[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        leaves, count = list(map(native_detach, tensors)), 3 if stack.mode == "LSTM" else 2
        if is_on_card(leaves[0]):
            leaves[count:] = _side_by_side(leaves[count:])
        for leaf in leaves:
            leaf.stop_gradient = False
        with paddle.enable_grad():
            return _kernel(stack, leaves, True), leaves

    @staticmethod
    def forward(ctx: Any, stack: Stack, *tensors: Tensor) -> Any:
        ctx.save_for_backward(*tensors)
        ctx.stack, ctx.graph = stack, _Fused.record(stack, tensors)
        ctx.frozen = [tensor.stop_gradient for tensor in tensors]
        output, *final = ctx.graph[0]
        # The kernel's backward pass reads its output, which the caller is free to overwrite.
        return output.clone(), *map(native_detach, final)

    @staticmethod
    @on_place_of_inputs
    def backward(ctx: Any, *grads: Tensor) -> Any:
        tensors = ctx.saved_tensor()
        if paddle.is_grad_enabled():
            found = _differentiable_gradients(ctx.stack, tensors[0], tensors[1 : len(grads)], *grads)
        else:
            (outputs, leaves), ctx.graph = ctx.graph or _Fused.record(ctx.stack, tensors), None
            paddle.base.core.eager.run_backward(outputs, list(grads), False, None)
            found = [leaf._grad_ivar() for leaf in leaves]
        return tuple(None if frozen else grad for grad, frozen in zip(found, ctx.frozen))


def _has_kernel(inputs: Tensor, weights: Weights) -> bool:
    usual = inputs.dtype in (paddle.float32, paddle.float64) and 0 not in inputs.shape
    return usual and weights.projection is None


@on_place_of_inputs
def scan(stack: Stack, inputs: Tensor, state: State) -> tuple[Tensor, State]:
    """The outputs and the last state. The kernel has no half precision on any device, so that is widened."""
    if not autocast_state.enabled and (inputs.dtype is paddle.float32 or inputs.dtype not in HALVES):
        return _scan(stack, inputs, state)
    dtype, enabled = inputs.dtype, autocast_state.enabled
    device = "cuda" if is_on_card(inputs) else "cpu"
    if device in enabled and dtype != paddle.float64:
        dtype = autocast_state.dtypes[device]
        if device == "cpu" and stack.mode == "GRU":  # torch mixes the old state into each step, which widens it
            dtype = promote_types(dtype, state[0].dtype)
    autocast_state.enabled = frozenset()
    try:
        output, final = _scan(*map_tensors(widened, (stack, inputs, state)))
    finally:
        autocast_state.enabled = enabled
    return cast(output, dtype), [cast(each, dtype) for each in final]


def _scan(stack: Stack, inputs: Tensor, state: State) -> tuple[Tensor, State]:
    first = stack.weights[0]
    if not _has_kernel(inputs, first):
        return _unroll(stack, inputs, state)[:2]
    weights = _in_kernel_order(stack.weights)
    if first.input_bias is None:
        zeros = paddle.zeros(first.input.shape[:1], inputs.dtype)
        weights = [zeros if weight is None else weight for weight in weights]
    tensors = inputs, *state, *weights
    if is_recording(*tensors):
        output, *final = _Fused.apply(stack, *tensors)
    else:
        output, *final = _kernel(stack, tensors, not paddle.in_dynamic_mode())
    return output, final


def _scan_stretches(stack: Stack, pieces: list[Tensor], state: State) -> tuple[list[Tensor], State]:
    """Sequences that a stretch leaves out keep their state."""
    outputs = []
    for piece in pieces:
        batch = piece.shape[1]
        if batch == state[0].shape[1]:
            output, state = scan(stack, piece, state)
        else:
            output, active = scan(stack, piece, [each[:, :batch] for each in state])
            state = [joined([new, cast(old[:, batch:], new.dtype)], 1) for new, old in zip(active, state)]
        outputs.append(output)
    return outputs, state


def scan_packed(batch_sizes: list[int], stack: Stack, data: Tensor, state: State) -> tuple[Tensor, State]:
    """Like `scan` for one layer, a direction and a stretch of equal batch size at a time."""
    shapes = [[len(list(run)), batch, data.shape[1]] for batch, run in itertools.groupby(batch_sizes)]
    pieces = list(map(paddle.reshape, paddle.split(data, [steps * batch for steps, batch, _ in shapes]), shapes))
    results, finals = [], []
    for direction, weights in enumerate(stack.weights):
        order = -1 if direction else 1
        inputs, initial = [_facing(direction, piece) for piece in pieces], [each[direction][None] for each in state]
        outputs, final = _scan_stretches(Stack(stack.mode, 1, [weights]), inputs[::order], initial)
        results.append(joined([paddle.flatten(_facing(direction, each), 0, 1) for each in outputs[::order]]))
        finals.append(final)
    return joined(results, 1), [joined(rows) for rows in zip(*finals)]
