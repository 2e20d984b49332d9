"""Paddle's recurrent layers with torch's settings, keys and initial values."""

from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import nn

from .initial_values import _reset_uniform


class _Recurrent(nn.Layer):
    """Runs one of Paddle's for each layer of the stack, and holds their weights under torch's names."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        **options: Any,
    ) -> None:
        super().__init__()
        self.input_size, self.hidden_size, self.num_layers, self.bias = input_size, hidden_size, num_layers, bias
        self.batch_first, self.dropout, self.bidirectional = batch_first, dropout, bidirectional
        options |= {"direction": "bidirect" if bidirectional else "forward", "time_major": True}
        options |= {} if bias else {"bias_ih_attr": False, "bias_hh_attr": False}
        sizes = [input_size, *[hidden_size * (1 + bidirectional)] * (num_layers - 1)]
        self._stack = [self.kind(size, hidden_size, **options) for size in sizes]
        for number, layer in enumerate(self._stack):
            layer.could_use_cudnn = bias  # the fused kernel crashes without biases
            for name, parameter in layer.named_parameters(include_sublayers=False):
                self.add_parameter(name.replace("_l0", f"_l{number}"), parameter)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        _reset_uniform(self.hidden_size, *self.parameters())

    def flatten_parameters(self) -> None:
        """Paddle's layers did this when they were made."""

    def _run(self, steps: Any, states: list[Any], lengths: Any = None) -> tuple[Any, list[Any]]:
        """With time first."""
        count, finals = 1 + self.bidirectional, []
        for number, layer in enumerate(self._stack):
            start = [each[number * count : (number + 1) * count] for each in states]
            steps = F.dropout(steps, self.dropout, training=self.training) if number else steps
            steps, final = layer(steps, (start if start[1:] else start[0]) if start else None, lengths)
            finals.append(final if self.kind is nn.LSTM else [final])
        return steps, [paddle.concat(each) for each in zip(*finals)]

    def forward(self, input: Any, hx: Any = None) -> tuple[Any, Any]:
        states = [] if hx is None else list(hx) if self.kind is nn.LSTM else [hx]
        if isinstance(input, tuple):
            output, states = input.passed_through(self._run, states)  # type: ignore[attr-defined]
        elif input.ndim == 2:
            output, states = self._run(input.unsqueeze(1), [each.unsqueeze(1) for each in states])
            output, states = output.squeeze(1), [each.squeeze(1) for each in states]
        else:
            order = [1, 0, 2] if self.batch_first else [0, 1, 2]
            output, states = self._run(input.transpose(order), states)
            output = output.transpose(order)
        return output, tuple(states) if self.kind is nn.LSTM else states[0]


class LSTM(_Recurrent):
    kind = nn.LSTM


class GRU(_Recurrent):
    kind = nn.GRU


class RNN(_Recurrent):
    kind = nn.SimpleRNN

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(input_size, hidden_size, num_layers, *args, activation=nonlinearity, **kwargs)


class _Cell(nn.Layer):
    """Paddle's gives its output beside the state, which holds it already."""

    def __init__(self, input_size: int, hidden_size: int, bias: bool = True) -> None:
        super().__init__(input_size, hidden_size)
        if not bias:
            self.bias_ih = self.bias_hh = None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        _reset_uniform(self.hidden_size, *self.parameters())

    def forward(self, input: Any, hx: Any = None) -> Any:
        forward = super(_Cell, self).forward  # noqa: UP008 (`to_static` misreads a bare super())
        if input.ndim > 1:
            return forward(input, hx)[1]
        hx = None if hx is None else paddle.utils.map_structure(lambda each: each.unsqueeze(0), hx)
        return paddle.utils.map_structure(lambda each: each.squeeze(0), forward(input.unsqueeze(0), hx)[1])


class LSTMCell(_Cell, nn.LSTMCell):
    pass


class GRUCell(_Cell, nn.GRUCell):
    pass


class RNNCell(_Cell, nn.SimpleRNNCell):
    pass
