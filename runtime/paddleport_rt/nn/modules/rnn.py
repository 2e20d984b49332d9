"""Recurrent layers and cells."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import paddle

from ... import _functions as ops
from ..._core.autocast import state as autocast_state
from ..._core.devices import device_of
from ..._core.dtypes import Tensor, is_tensor
from ..._core.errors import refuse
from ..._core.scattering import joined
from .. import functional as F
from ..utils.rnn import PackedSequence
from ._recurrence import Stack, State, Weights, scan, scan_packed, step
from ._shared import describe_changed, new_parameter, reset_uniformly, store
from .module import Module

__all__ = ["GRU", "LSTM", "RNN", "GRUCell", "LSTMCell", "PackedSequence", "RNNBase", "RNNCell", "RNNCellBase"]


_GATES = {"RNN_TANH": 1, "RNN_RELU": 1, "GRU": 3, "LSTM": 4}
_WRONG_STATE = "Expected hidden size {}, got {}"


def _elman_mode(nonlinearity: str) -> str:
    if nonlinearity not in ("tanh", "relu"):
        raise ValueError(f"Unknown nonlinearity '{nonlinearity}'. Select from 'tanh' or 'relu'.")
    return f"RNN_{nonlinearity.upper()}"


def _check_features(input: Tensor, layer: Any) -> None:
    if input.shape[-1] != layer.input_size:
        raise RuntimeError(f"input_size is {layer.input_size}, and the input has {input.shape[-1]} features")


def _check_state(state: Tensor, shape: list[int], message: str = _WRONG_STATE) -> None:
    if paddle.in_dynamic_mode() and state.shape != shape:
        raise RuntimeError(message.format(tuple(shape), list(state.shape)))


def _initial_state(hx: Any, shapes: list[list[int]], input: Tensor, batch_dim: int, batched: bool) -> State:
    """The tensors of `hx`, checked and with a batch dimension."""
    if hx is None:
        return [ops.zeros(shape, dtype=input.dtype, device=device_of(input)) for shape in shapes]
    state = list(hx) if len(shapes) > 1 else [hx]
    if len(state) != len(shapes) or not all(map(is_tensor, state)):
        raise RuntimeError(f"Expected the hidden state to be {len(shapes)} tensor(s)")
    state = state if batched else [paddle.unsqueeze(each, batch_dim) for each in state]
    for each, shape in zip(state, shapes):
        _check_state(each, shape)
    return state


def _as_result(state: State, batch_dim: int, batched: bool) -> Any:
    state = state if batched else [paddle.squeeze(each, batch_dim) for each in state]
    return tuple(state) if len(state) > 1 else state[0]


def _reordered(state: State, order: Tensor | None) -> State:
    return state if order is None else [ops.index_select(each, 1, order) for each in state]


class RNNBase(Module):
    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        if isinstance(dropout, bool) or not 0 <= dropout <= 1:
            raise ValueError("dropout should be a number in range [0, 1]")
        if not (isinstance(bias, bool) and isinstance(batch_first, bool) and isinstance(input_size, int)):
            raise TypeError("bias and batch_first take True or False, and input_size takes an int")
        if input_size <= 0 or operator.index(hidden_size) <= 0 or num_layers <= 0:
            raise ValueError("input_size, hidden_size and num_layers must be greater than zero")
        if not 0 <= proj_size < hidden_size or (proj_size and mode != "LSTM"):
            raise ValueError("proj_size must be zero or, for an LSTM, a positive integer smaller than hidden_size")
        if mode not in _GATES:
            raise ValueError(f"Unrecognized RNN mode: {mode}")
        store(self, mode=mode, input_size=input_size, hidden_size=hidden_size, num_layers=num_layers, bias=bias)
        store(self, batch_first=batch_first, dropout=float(dropout), bidirectional=bidirectional, proj_size=proj_size)
        suffixes = ["", "_reverse"] if bidirectional else [""]
        gates, width = _GATES[mode] * hidden_size, proj_size or hidden_size
        self._all_weights: list[list[str]] = []
        for layer, suffix in itertools.product(range(num_layers), suffixes):
            shapes = {"weight_ih": [gates, width * len(suffixes) if layer else input_size], "weight_hh": [gates, width]}
            shapes |= {"bias_ih": [gates], "bias_hh": [gates]} if bias else {}
            shapes |= {"weight_hr": [proj_size, hidden_size]} if proj_size else {}
            named = {f"{name}_l{layer}{suffix}": shape for name, shape in shapes.items()}
            store(self, **{name: new_parameter(*shape, device=device, dtype=dtype) for name, shape in named.items()})
            self._all_weights.append(list(named))
        self._flat_weights_names = list(itertools.chain(*self._all_weights))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_uniformly(self.hidden_size, *self.parameters())

    @property
    def all_weights(self) -> list[list[Tensor]]:
        return [[getattr(self, name) for name in names] for names in self._all_weights]

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_flat_weights": self._flat_weights}  # torch reads it from a saved module

    @property
    def _flat_weights(self) -> list[Tensor | None]:
        return [getattr(self, name, None) for name in self._flat_weights_names]

    @_flat_weights.setter
    def _flat_weights(self, weights: list[Tensor | None]) -> None:
        if list(map(id, weights)) != list(map(id, self._flat_weights)):
            refuse("torch.nn.RNNBase._flat_weights", "the layer reads its weights by name; assign those attributes")

    def flatten_parameters(self) -> None:
        """There is no flat copy to refresh: each call reads the weights by name."""

    _init_flat_weights = _update_flat_weights = flatten_parameters

    def _read_as_torch_does(self) -> None:
        """torch reads parametrized weights extra times to see if they changed.

        Do the same, as each read advances a spectral norm.
        """
        computed = [name for name in self._flat_weights_names if name in self.parametrizations]
        for name in (*computed[:1], *computed[:1], *computed):
            getattr(self, name)

    def forward(self, input: Any, hx: Any = None) -> tuple[Any, Any]:
        if "parametrizations" in self._modules:
            self._read_as_torch_does()
        if isinstance(input, PackedSequence):
            sizes = input.batch_sizes.tolist()
            state = _initial_state(hx, self._state_shapes(sizes[0]), input.data, 1, True)
            data, state = self._layer_by_layer(
                partial(scan_packed, sizes), input.data, _reordered(state, input.sorted_indices)
            )
            return input._replace(data=data), _as_result(_reordered(state, input.unsorted_indices), 1, True)
        if input.ndim not in (2, 3):
            raise ValueError(f"{self._get_name()} takes 3 dimensions, or 2 with no batch, not {input.ndim}")
        batched = input.ndim == 3
        swap = batched and self.batch_first
        input = paddle.transpose(input, [1, 0, 2]) if swap else input if batched else paddle.unsqueeze(input, 1)
        if input.shape[0] == 0:
            raise RuntimeError("a recurrent layer cannot run on a sequence of no steps")
        state = _initial_state(hx, self._state_shapes(input.shape[1]), input, 1, batched)
        if self.training and self.dropout:
            output, state = self._layer_by_layer(scan, input, state)
        else:
            output, state = scan(self._stack_for(input), input, state)
        output = paddle.transpose(output, [1, 0, 2]) if swap else output if batched else paddle.squeeze(output, 1)
        return output, _as_result(state, 1, batched)

    def check_input(self, input: Tensor, batch_sizes: Tensor | None) -> None:
        """This and the public methods below are for subclasses that write their own `forward`."""
        if input.ndim != (ndim := 3 if batch_sizes is None else 2):
            raise RuntimeError(f"input must have {ndim} dimensions, got {input.ndim}")
        self._stack_for(input)

    def _expected_sizes(self, input: Tensor, batch_sizes: Tensor | None) -> list[tuple[int, ...]]:
        batch = input.shape[0 if self.batch_first else 1] if batch_sizes is None else int(batch_sizes[0])
        return list(map(tuple, self._state_shapes(batch)))

    def get_expected_hidden_size(self, input: Tensor, batch_sizes: Tensor | None) -> tuple[int, ...]:
        return self._expected_sizes(input, batch_sizes)[0]

    def check_hidden_size(self, hx: Tensor, expected_hidden_size: Sequence[int], msg: str = _WRONG_STATE) -> None:
        _check_state(hx, list(expected_hidden_size), msg)

    def check_forward_args(self, input: Tensor, hidden: Any, batch_sizes: Tensor | None) -> None:
        self.check_input(input, batch_sizes)
        for place, size in enumerate(self._expected_sizes(input, batch_sizes)):
            self.check_hidden_size(hidden[place] if self.mode == "LSTM" else hidden, size)

    def permute_hidden(self, hx: Any, permutation: Tensor | None) -> Any:
        if permutation is None:
            return hx
        return _as_result(_reordered(list(hx) if self.mode == "LSTM" else [hx], permutation), 1, True)

    def _state_shapes(self, batch: int) -> list[list[int]]:
        widths = [self.proj_size or self.hidden_size, self.hidden_size] if self.mode == "LSTM" else [self.hidden_size]
        return [[len(self._all_weights), batch, width] for width in widths]

    def _stack_for(self, input: Tensor) -> Stack:
        _check_features(input, self)
        no_biases = [] if self.bias else [None, None]
        weights = [Weights(*each[:2], *no_biases, *each[2:]) for each in self.all_weights]
        dtype = weights[0].input.dtype
        if input.dtype is not dtype and input.dtype != dtype and not autocast_state.enabled:
            raise ValueError(f"the input is {input.dtype}, and the recurrent layer's weights are {dtype}")
        return Stack(self.mode, len(weights) // self.num_layers, weights)

    def _layer_by_layer(self, scanner: Callable[..., Any], input: Tensor, state: State) -> tuple[Tensor, State]:
        stack, finals = self._stack_for(input), []
        for first in range(0, len(stack.weights), stack.directions):
            rows = slice(first, first + stack.directions)
            input = F.dropout(input, self.dropout, self.training) if first else input
            input, final = scanner(stack._replace(weights=stack.weights[rows]), input, [each[rows] for each in state])
            finals.append(final)
        return input, [joined(each) for each in zip(*finals)]

    def extra_repr(self) -> str:
        usual = {"proj_size": 0, "num_layers": 1, "bias": True, "batch_first": False, "dropout": 0}
        return f"{self.input_size}, {self.hidden_size}{describe_changed(self, **usual, bidirectional=False)}"


class RNN(RNNBase):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(_elman_mode(nonlinearity), input_size, hidden_size, num_layers, *args, **kwargs)
        self.nonlinearity = nonlinearity


class LSTM(RNNBase):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("LSTM", *args, **kwargs)

    def get_expected_cell_size(self, input: Tensor, batch_sizes: Tensor | None) -> tuple[int, ...]:
        return self._expected_sizes(input, batch_sizes)[1]


class GRU(RNNBase):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("GRU", *args, **kwargs)


class RNNCellBase(Module):
    def __init__(
        self, input_size: int, hidden_size: int, bias: bool, num_chunks: int, device: Any = None, dtype: Any = None
    ) -> None:
        super().__init__()
        store(self, input_size=input_size, hidden_size=hidden_size, bias=bias)
        gates = num_chunks * hidden_size
        self.weight_ih = new_parameter(gates, input_size, device=device, dtype=dtype)
        self.weight_hh = new_parameter(gates, hidden_size, device=device, dtype=dtype)
        for name in ("bias_ih", "bias_hh"):
            self.register_parameter(name, new_parameter(gates, device=device, dtype=dtype, present=bias))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_uniformly(self.hidden_size, *self.parameters())

    def _step_in_mode(self, mode: str, input: Tensor, hx: Any) -> Any:
        if input.ndim not in (1, 2):
            raise ValueError(f"{self._get_name()} takes 2 dimensions, or 1 with no batch, not {input.ndim}")
        for given in hx if isinstance(hx, (tuple, list)) else [hx]:
            if is_tensor(given) and given.ndim not in (1, 2):
                raise ValueError(f"a state has 2 dimensions, or 1 with no batch, not {given.ndim}")
        _check_features(input, self)
        batched = input.ndim == 2
        input = input if batched else paddle.unsqueeze(input, 0)
        shapes = [[input.shape[0], self.hidden_size]] * (2 if mode == "LSTM" else 1)
        state = _initial_state(hx, shapes, input, 0, batched)
        projections = F.linear(input, self.weight_ih, self.bias_ih), F.linear(state[0], self.weight_hh, self.bias_hh)
        return _as_result(step(mode, *projections, state), 0, batched)

    def extra_repr(self) -> str:
        return f"{self.input_size}, {self.hidden_size}{describe_changed(self, bias=True)}"


class RNNCell(RNNCellBase):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity = nonlinearity

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        return self._step_in_mode(_elman_mode(self.nonlinearity), input, hx)

    def extra_repr(self) -> str:
        return super().extra_repr() + describe_changed(self, nonlinearity="tanh")


class LSTMCell(RNNCellBase):
    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, device: Any = None, dtype: Any = None
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 4, device, dtype)

    def forward(self, input: Tensor, hx: tuple[Tensor, Tensor] | None = None) -> tuple[Tensor, Tensor]:
        return self._step_in_mode("LSTM", input, hx)


class GRUCell(RNNCellBase):
    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, device: Any = None, dtype: Any = None
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 3, device, dtype)

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        return self._step_in_mode("GRU", input, hx)
