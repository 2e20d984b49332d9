"""Saving memory by running part of a model again during the backward pass."""

from __future__ import annotations

import contextlib
import functools
import warnings
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import paddle

from .. import cuda
from .._core import higher_order
from .._core.dtypes import Tensor, is_tensor
from .._core.kernels import tensors_in
from .._core.passes import current_pass
from .._core.places import tensor_card
from ..amp.autocast_mode import current_state_context
from ..autograd import Function, backward, enable_grad
from ..autograd._engine import call_back
from ..autograd.grad_mode import is_grad_enabled
from ..autograd.graph import active_hooks, saved_tensors_hooks
from ..autograd.variable import Variable
from ..nn.modules import Sequential
from ..random import fork_rng, get_rng_state, set_rng_state

__all__ = [
    "CheckpointError",
    "CheckpointFunction",
    "check_backward_validity",
    "checkpoint",
    "checkpoint_sequential",
    "detach_variable",
    "get_device_states",
    "noop_context_fn",
    "set_device_states",
]


class CheckpointError(RuntimeError):
    pass


def detach_variable(inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(Variable(each, not each.stop_gradient) if is_tensor(each) else each for each in inputs)


def check_backward_validity(inputs: Sequence[Any]) -> None:
    if all(each.stop_gradient for each in inputs if is_tensor(each)):
        warnings.warn(
            "None of the inputs have requires_grad=True, so this checkpoint passes no gradient back", stacklevel=2
        )


def get_device_states(*args: Any) -> tuple[list[int], list[Tensor]]:
    devices = sorted({card for each in tensors_in(args) if (card := tensor_card(each)) is not None})
    return devices, [cuda.get_rng_state(device) for device in devices]


def set_device_states(devices: Sequence[int], states: Sequence[Tensor], *, device_type: str | None = None) -> None:
    for device, state in zip(devices, states):
        cuda.set_rng_state(state, device)


def noop_context_fn() -> tuple[Any, Any]:
    return contextlib.nullcontext(), contextlib.nullcontext()


def _present_conditions(args: Any, preserve_rng_state: bool) -> Callable[[], Any]:
    """Makes contexts in which a function runs as it would now, recording gradients."""
    precisions, forms = (current_state_context("cpu"), current_state_context("cuda")), higher_order.current_flags()
    streams = (get_rng_state(), get_device_states(args)) if preserve_rng_state else None

    @contextlib.contextmanager
    def conditions() -> Iterator[None]:
        with fork_rng(streams[1][0] if streams else [], enabled=preserve_rng_state):
            if streams:
                set_rng_state(streams[0])
                set_device_states(*streams[1])
            with enable_grad(), precisions[0], precisions[1], higher_order.with_flags(forms):
                yield

    return conditions


class CheckpointFunction(Function):
    """The reentrant kind: the whole function is one operation, whose backward runs a backward pass of its own."""

    @staticmethod
    def forward(ctx: Any, function: Callable[..., Any], preserve_rng_state: bool, *args: Any) -> Any:
        check_backward_validity(args)
        ctx.function, ctx.args, ctx.conditions = function, args, _present_conditions(args, preserve_rng_state)
        return function(*args)

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        if current_pass().partial and not current_pass().seems_whole:
            raise RuntimeError("With use_reentrant=True, checkpoint is incompatible with .grad() and with `inputs=`.")
        inputs = detach_variable(ctx.args)
        with ctx.conditions():
            outputs = ctx.function(*inputs)
        outputs = [outputs] if is_tensor(outputs) else outputs
        pairs = [(output, g) for output, g in zip(outputs, gradients) if is_tensor(output) and not output.stop_gradient]
        if not pairs:
            raise RuntimeError("no output of the checkpointed function requires grad")
        backward([output for output, _ in pairs], [gradient for _, gradient in pairs])
        return None, None, *(each._grad_ivar() if is_tensor(each) else None for each in inputs)


class _Dropped:
    """Takes the place of a saved tensor, and holds it again once it has been recomputed."""

    def __init__(self, tensor: Tensor) -> None:
        self.shape, self.value = tensor.shape, None


class _Hooks(saved_tensors_hooks):
    covers_functions = False  # what a Function saves needs its history


def _saved(argument: Any) -> Callable[[], Any]:
    """An enclosing checkpoint drops the arguments of this one too, and so is recomputed before it."""
    if is_tensor(argument) and active_hooks and isinstance(outer := active_hooks[-1], _Hooks):
        packed = outer.pack_hook(argument)
        if isinstance(packed, _Dropped):
            return functools.partial(outer.unpack_hook, packed)
    return lambda: argument


def _run_dropping_saved(run: Callable[..., Any], args: Sequence[Any], conditions: Callable[[], Any], again: Any) -> Any:
    dropped: list[weakref.ref[_Dropped]] = []
    saved_args = list(map(_saved, args))

    def drop(tensor: Tensor) -> _Dropped:
        placeholder = _Dropped(tensor)
        dropped.append(weakref.ref(placeholder))
        return placeholder

    def recompute() -> None:
        values: list[Tensor] = []

        def keep(tensor: Tensor) -> Tensor:
            values.append(tensor)  # with its history, which a PyLayer needs for a second derivative
            return tensor.detach()

        inputs = [restored() for restored in saved_args]
        with conditions(), again, _Hooks(keep, lambda tensor: tensor):
            run(*inputs)
        if len(values) != len(dropped):
            raise CheckpointError("the checkpointed function saved a different number of tensors when it ran again")
        for reference, value in zip(dropped, values):
            if placeholder := reference():
                if placeholder.shape != value.shape:
                    raise CheckpointError("Recomputed values have different shapes than during the forward pass.")
                placeholder.value = value
        values.clear()

    def restore(placeholder: _Dropped) -> Tensor:
        if placeholder.value is None:
            call_back(recompute)
        return placeholder.value

    with _Hooks(drop, restore):
        return run(*args)


def checkpoint(
    function: Callable[..., Any],
    *args: Any,
    use_reentrant: bool | None = None,
    context_fn: Callable[[], tuple[Any, Any]] = noop_context_fn,
    determinism_check: str = "default",
    debug: bool = False,
    early_stop: bool = True,
    **kwargs: Any,
) -> Any:
    preserve_rng_state = kwargs.pop("preserve_rng_state", True)
    if use_reentrant is None or use_reentrant:
        if kwargs or context_fn is not noop_context_fn:
            raise ValueError("Keyword arguments and context_fn are supported only with use_reentrant=False")
        if paddle.in_dynamic_mode():
            return CheckpointFunction.apply(function, preserve_rng_state, *args)
    first, again = context_fn()
    run = functools.partial(function, **kwargs)
    with first:
        if not (is_grad_enabled() and paddle.in_dynamic_mode()):
            return run(*args)
        return _run_dropping_saved(run, args, _present_conditions(args, preserve_rng_state), again)


def checkpoint_sequential(
    functions: Any, segments: int, input: Any, use_reentrant: bool | None = None, **kwargs: Any
) -> Any:
    stages = list(functions.children() if isinstance(functions, Sequential) else functions)
    size = len(stages) // segments

    def run(part: list[Any], value: Any) -> Any:
        return functools.reduce(lambda value, stage: stage(value), part, value)

    for start in range(0, size * (segments - 1), size):
        segment = functools.partial(run, stages[start : start + size])
        input = checkpoint(segment, input, use_reentrant=use_reentrant, **kwargs)
    return run(stages[size * (segments - 1) :], input)
