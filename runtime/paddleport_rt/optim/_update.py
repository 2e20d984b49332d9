"""What torch's own optimizers share: checking options, the loop over parameters, and Paddle's fused kernels."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeAlias

import paddle
from paddle import _C_ops

from .._core import overriding
from .._core.aliases import native_is_contiguous
from .._core.dtypes import COMPLEX, Tensor, cast, kind
from .._core.errors import refuse
from .._core.places import on_place_of_inputs
from .._core.writes import write
from ..autograd.grad_mode import enable_grad, no_grad
from .optimizer import Optimizer

State: TypeAlias = dict[str, Any]
Options: TypeAlias = dict[str, Any]

_NOT_NEGATIVE = ("lr", "eps", "weight_decay", "momentum", "momentum_decay", "alpha", "lr_decay", "rho")
_PLAIN = frozenset({float, int, bool, type(None)})
_FLOAT32, _FLOAT64 = paddle.zeros([], "float32").dtype, paddle.zeros([], "float64").dtype


def options_of(arguments: dict[str, Any]) -> Options:
    """The defaults of an optimizer, from the `locals()` of its constructor."""
    options = {name: value for name, value in arguments.items() if name not in ("self", "params", "__class__")}
    for name in (*_NOT_NEGATIVE, "initial_accumulator_value"):
        value = options.get(name, 0)
        if isinstance(value, paddle.Tensor) and value.size != 1:
            raise ValueError(f"Tensor {name} must be 1-element")
        if not isinstance(value, (tuple, list)) and not value >= 0:
            raise ValueError(f"Invalid {'learning rate' if name == 'lr' else f'{name} value'}: {value}")
    for index, beta in enumerate(options.get("betas", ())):
        if not 0 <= beta < 1:
            raise ValueError(f"Invalid beta parameter at index {index}: {beta}")
    if options.get("differentiable"):
        refuse("torch.optim", "differentiable=True is not supported; write the update with tensor operations")
    if options.get("fused") and options.get("foreach"):
        raise RuntimeError("`fused` and `foreach` cannot be `True` together.")
    return options


def number(value: Any) -> Any:
    """Options may be tensors or NumPy scalars."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, (tuple, list)):
        return [number(each) for each in value]
    return value.item() if hasattr(value, "item") and getattr(value, "size", None) == 1 else value


def counter(value: float = 0.0) -> Tensor:
    return _C_ops.full([], value, paddle.float64 if paddle.get_default_dtype() == "float64" else _FLOAT32, _CPU)


_CPU = paddle.CPUPlace()


def advance(state: State) -> float:
    """Count this step, and return its number."""
    return _C_ops.increment_(state["step"], 1.0)._getitem_from_offset().item()


def _place_of(tensor: Tensor) -> str:
    place = tensor.place
    return "cpu" if place.is_cpu_place() else str(place).removeprefix("Place(").removesuffix(")")


@functools.lru_cache(maxsize=64)
def _constants(value: float, single: bool, place: str) -> list[Tensor]:
    """The value and zero."""
    where = paddle.framework._get_paddle_place(place)
    return [_C_ops.full([1], each, _FLOAT32 if single else _FLOAT64, where) for each in (float(value), 0.0)]


def constant(value: float, like: Tensor) -> Tensor:
    """Fused kernels take their learning rate as a tensor."""
    return _constants(value, like.dtype is _FLOAT32, _place_of(like))[0]


def is_single(tensor: Tensor) -> bool:
    """Most fused kernels round their options to float32, which would spoil a float64 parameter."""
    return tensor.dtype is _FLOAT32


def scale_(tensor: Tensor, factor: float) -> Tensor:
    return _C_ops.scale_(tensor, factor, 0.0, True)


def average_(average: Tensor, value: Tensor, decay: float) -> Tensor:
    return _C_ops.add_(scale_(average, decay), value * (1 - decay))


def average_square_(average: Tensor, value: Tensor, decay: float) -> Tensor:
    return _C_ops.add_(scale_(average, decay), scale_(_C_ops.square(value), 1 - decay))


def shift_(tensor: Tensor, amount: float) -> Tensor:
    return _C_ops.scale_(tensor, 1.0, amount, True)


def descend_(param: Tensor, direction: Tensor, rate: float) -> None:
    _C_ops.sgd_(param, constant(rate, param), direction, None, False)


def adam_(
    param: Tensor,
    grad: Tensor,
    moments: tuple[Tensor, Tensor, Tensor | None],
    betas: Any,
    rate: float,
    eps: float,
    decay: float = 0.0,
) -> None:
    """Update both moments, then `param -= rate * (decay * param + first / (sqrt(second) + eps))`."""
    learning_rate, zero = _constants(rate, param.dtype is _FLOAT32, _place_of(param))
    arguments = param, grad, learning_rate, *moments, zero, zero, None, None, betas[0], betas[1], eps
    if decay:
        _C_ops.adamw_(*arguments, 1.0, decay, True, False, 1000, False, True, moments[2] is not None)
    else:
        _C_ops.adam_(*arguments, False, 1000, False, True, moments[2] is not None)


def _working_copy(tensor: Tensor) -> Tensor:
    tensor = paddle.assign(tensor)
    if kind(tensor.dtype) == COMPLEX:
        tensor = paddle.stack([paddle.real(tensor), paddle.imag(tensor)], -1)
    return tensor if tensor.dtype is _FLOAT64 else cast(tensor, _FLOAT32)


def _write_back(target: Tensor, copy: Tensor) -> None:
    write(target, cast(paddle.as_complex(copy) if kind(target.dtype) == COMPLEX else copy, target.dtype))


class PerParameter(Optimizer):
    """An optimizer that updates each parameter from its own gradient and state.

    `_update` works in place, and sees only contiguous float32 or float64 tensors.
    """

    _counters: tuple[str, ...] = ("step",)

    def _initial_state(self, param: Tensor, options: Options) -> State:
        raise NotImplementedError

    def _update(self, param: Tensor, grad: Tensor, state: State, options: Options) -> None:
        raise NotImplementedError

    def _decay(self, param: Tensor, grad: Tensor, options: Options) -> Tensor:
        """Apply weight decay to the parameter, or return the gradient with it added."""
        if not (decay := options["weight_decay"]):
            return grad
        if options.get("decoupled_weight_decay"):
            scale_(param, 1 - options["lr"] * decay)
            return grad
        return _C_ops.add_(param * decay, grad)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """State saved by an older torch lacks the newer options, and holds counters as numbers."""
        super().__setstate__(state)
        for group in self.param_groups:
            for name, default in self.defaults.items():
                if name != "differentiable" and (default is None or isinstance(default, bool)):
                    group.setdefault(name, None if default is None else False)
        for values in self.state.values():
            for name in self._counters:
                if name in values and not (
                    isinstance(values[name], paddle.Tensor) and values[name].place.is_cpu_place()
                ):
                    values[name] = counter(float(values[name]))

    def _has_state(self, options: Options) -> bool:
        return True

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = None
        if closure is not None:
            with enable_grad():
                loss = closure()
        with no_grad(), overriding.suspended():
            for group in self.param_groups:
                options = {name: number(value) for name, value in group.items() if not name.startswith("param")}
                for param in group["params"]:
                    if (grad := param.grad) is not None:
                        (self._step_one if grad.is_dense() else self._step_sparse)(param, grad, options)
        return loss

    def _step_sparse(self, param: Tensor, grad: Any, options: Options) -> None:
        raise RuntimeError(f"{type(self).__name__} does not support sparse gradients; use SparseAdam or to_dense()")

    @on_place_of_inputs
    def _step_one(self, param: Tensor, grad: Tensor, options: Options) -> None:
        state = self.state[param] if self._has_state(options) else {}
        if not state:
            state.update(self._initial_state(param, options))
        if 0 in param.shape:
            if "step" in state:
                advance(state)
            return
        if options.get("maximize"):
            grad = -grad
        dtype = param.dtype
        if (dtype is _FLOAT32 or dtype is _FLOAT64) and native_is_contiguous(param):
            self._update(param, grad, state, options)
            return
        stored = {
            name: each for name, each in state.items() if isinstance(each, paddle.Tensor) and name not in self._counters
        }
        copy, copies = _working_copy(param), {**state, **{name: _working_copy(each) for name, each in stored.items()}}
        self._update(copy, _working_copy(grad), copies, options)
        _write_back(param, copy)
        for name, each in copies.items():
            if each is not None and state.get(name) is None:  # made in this step
                stored[name] = state[name] = zeros(param)
        for name, each in stored.items():
            _write_back(each, copies[name])


def check_suits_sparse(optimizer: Optimizer, options: Options) -> None:
    for name in ("weight_decay", "fused"):
        if options.get(name):
            raise RuntimeError(f"the {name} option of {type(optimizer).__name__} does not go with sparse gradients")


def zeros(param: Tensor) -> Tensor:
    return _C_ops.full(param.shape, 0.0, param.dtype, param.place)


def filled(param: Tensor, value: float) -> Tensor:
    """The parts of a complex parameter count as two real ones."""
    return _C_ops.full(
        param.shape, complex(value, value) if kind(param.dtype) == COMPLEX else value, param.dtype, param.place
    )


def fresh_state(param: Tensor, *names: str) -> State:
    return {"step": counter(), **{name: zeros(param) for name in names}}
