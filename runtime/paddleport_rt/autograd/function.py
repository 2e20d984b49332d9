"""Operations whose gradient the user writes.

A PyLayer with several inputs or outputs fails under `paddle.grad`, so a call is built from PyLayers that have one of
each: an `_Input` for each argument and an `_Output` for each result, joined by a scalar token. The token carries only
the order of execution; the gradients travel through the `_Call`.
"""

from __future__ import annotations

import copy
import functools
import inspect
import itertools
import weakref
from collections.abc import Callable
from typing import Any

import paddle

from .._core.dtypes import FLOATING, Tensor, cast, is_tensor, kind
from .._core.errors import refuse
from .._core.passes import current_pass, is_outside_pass
from .._core.py_layers import PyLayer
from .._core.writes import write
from . import grad_mode
from ._engine import call_back, incoming, note_no_gradient
from .grad_mode import is_grad_enabled, no_grad, set_grad_enabled
from .graph import active_hooks

__all__ = ["BackwardCFunction", "Function", "FunctionCtx", "InplaceFunction", "once_differentiable"]


class FunctionCtx:
    needs_input_grad: tuple[bool, ...] = ()
    materialize_grads = True
    to_save: tuple[Tensor | None, ...] = ()
    dirty_tensors: tuple[Tensor, ...] = ()
    non_differentiable: tuple[Tensor, ...] = ()
    _saved: list[Callable[[], Tensor | None]] | None = None
    saved_for_forward: tuple[Tensor, ...] = ()

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        for position, tensor in enumerate(tensors):
            if tensor is not None and not is_tensor(tensor):
                raise TypeError(f"save_for_backward takes tensors and None, and argument {position} is neither")
        self.to_save = tensors

    def save_for_forward(self, *tensors: Tensor) -> None:
        self.saved_for_forward = tensors

    def mark_dirty(self, *args: Tensor) -> None:
        self.dirty_tensors = args

    def mark_non_differentiable(self, *args: Tensor) -> None:
        self.non_differentiable = args

    def set_materialize_grads(self, value: bool) -> None:
        self.materialize_grads = value

    @property
    def saved_tensors(self) -> tuple[Tensor | None, ...]:
        if self._saved is None:
            raise RuntimeError("backward reached this Function a second time, after it freed its saved tensors")
        return tuple(restore() for restore in self._saved)

    saved_variables = saved_tensors


BackwardCFunction = FunctionCtx


def _token() -> Tensor:
    return paddle._C_ops.full([], 0.0, paddle.float32, paddle.framework._current_expected_place())


def _fit(gradient: Tensor, shape: list[int], dtype: Any, name: str) -> Tensor:
    """Undo broadcasting and promotion, as torch does for the user."""
    given = list(gradient.shape)
    if given != shape:
        extra = len(given) - len(shape)
        if extra < 0 or any(size not in (1, other) for size, other in zip(shape, given[extra:])):
            raise RuntimeError(f"Function {name} returned an invalid gradient - got {given} but expected {shape}")
        axes = [axis for axis, size in enumerate([1] * extra + shape) if size == 1]
        gradient = paddle.reshape(paddle.sum(gradient, axes, keepdim=True), shape)
    return cast(gradient, dtype)


class _Call:
    """One application of a Function."""

    def __init__(self, function: type[Function], ctx: FunctionCtx, args: Any, outputs: Any) -> None:
        self.function, self.ctx, self.name = function, ctx, f"{function.__name__}Backward"
        self.inputs = [(list(arg.shape), arg.dtype, arg.place, arg.is_leaf) if is_tensor(arg) else None for arg in args]
        self.outputs = [(list(each.shape), 0, each.dtype, each.place) if is_tensor(each) else None for each in outputs]
        self.output_gradients: dict[int, Tensor] = {}
        self.input_gradients: dict[int, Tensor | None] = {}

    def receive(self, position: int, gradient: Tensor) -> None:
        earlier = self.output_gradients.get(position)
        self.output_gradients[position] = gradient if earlier is None else earlier + gradient

    def _run_backward(self) -> None:
        received, self.output_gradients = self.output_gradients, {}
        for position, form in enumerate(self.outputs):
            if form and position not in received and self.ctx.materialize_grads:
                received[position] = paddle._C_ops.full(*form)
        backward = self.function.vjp if self.function.backward is Function.backward else self.function.backward
        if grad_mode.state.in_jvp and self.function.jvp is not Function.jvp:
            backward = self._transposed_jvp
        results = backward(self.ctx, *map(received.get, range(len(self.outputs))))
        results = results if isinstance(results, tuple) else (results,)
        if len(results) < len(self.inputs) or any(extra is not None for extra in results[len(self.inputs) :]):
            raise RuntimeError(
                f"function {self.name} returned an incorrect number of gradients "
                f"(expected {len(self.inputs)}, got {len(results)})"
            )
        for position, (argument, result) in enumerate(zip(self.inputs, results)):
            if argument is None and result is not None:
                raise RuntimeError(
                    f"{self.name}: argument {position + 1} of forward is not a tensor, so its gradient must be None"
                )
        self.input_gradients = {at: results[at] for at, needed in enumerate(self.ctx.needs_input_grad) if needed}
        if self.ctx._saved and not current_pass().retain_graph:
            self.ctx._saved = None

    def _transposed_jvp(self, ctx: FunctionCtx, *gradients: Any) -> Any:
        found = iter(_TransposedJvp.apply(self, *gradients))
        return tuple(next(found) if needed else None for needed in ctx.needs_input_grad)

    def run_jvp(self, tangents: Any) -> tuple[Any, ...]:
        given, ctx = iter(tangents), copy.copy(self.ctx)
        ctx._saved = [_save(tensor) for tensor in ctx.saved_for_forward]
        arguments = [
            next(given) if needed else form and paddle._C_ops.full(form[0], 0, *form[1:3])
            for form, needed in zip(self.inputs, ctx.needs_input_grad)
        ]
        results = self.function.jvp(ctx, *arguments)
        return results if isinstance(results, tuple) else (results,)

    def gradient(self, position: int, source: int) -> Tensor | None:
        if self.output_gradients:
            self._run_backward()
        shape, dtype, place, is_leaf = self.inputs[position]  # type: ignore[misc]
        gradient = self.input_gradients.pop(position, None)
        if gradient is None and is_leaf:
            return None
        if gradient is None:
            note_no_gradient(source)
            return paddle._C_ops.full(shape, 0, dtype, place)
        # Paddle adds later gradients into this one's memory, which may be a tensor that the user keeps.
        return paddle.assign(_fit(gradient, shape, dtype, self.name))


class _Input(PyLayer):
    @staticmethod
    def forward(ctx: Any, tensor: Tensor, call: _Call, position: int) -> Tensor:
        ctx.call, ctx.position = call, position
        return _token()

    @staticmethod
    def backward(ctx: Any, token: Tensor) -> Any:
        return call_back(ctx.call.gradient, ctx.position, ctx.sources[0])


class _Output(PyLayer):
    @staticmethod
    def forward(ctx: Any, token: Tensor, call: _Call, position: int, value: Callable[[], Tensor]) -> Tensor:
        ctx.call, ctx.position, ctx.token = call, position, token  # saved results hold the token only weakly
        return value()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        if not is_outside_pass(ctx.sources[0]):
            ctx.call.receive(ctx.position, incoming(gradient))
        return _token()


def _save(tensor: Tensor | None) -> Callable[[], Tensor | None]:
    if tensor is None:
        return lambda: None
    if active_hooks and active_hooks[-1].covers_functions:
        hooks, constant = active_hooks[-1], tensor.stop_gradient
        packed = hooks.pack_hook(tensor)

        def unpack() -> Tensor:
            if is_grad_enabled() and not constant:
                refuse("torch.autograd.Function", "create_graph=True does not reach through saved_tensors_hooks")
            return hooks.unpack_hook(packed)

        return unpack
    version = tensor.inplace_version

    def restore() -> Tensor:
        if tensor.inplace_version != version:
            raise RuntimeError("a tensor that backward needs was modified by an inplace operation")
        return tensor

    return restore


def _record(function: type[Function], ctx: FunctionCtx, args: Any, outputs: tuple[Any, ...]) -> tuple[Any, ...]:
    """Link the outputs to the arguments in Paddle's graph."""
    call = _Call(function, ctx, args, outputs)
    tokens = [_Input.apply(arg, call, at) for at, arg in enumerate(args) if ctx.needs_input_grad[at]]
    token = functools.reduce(paddle._C_ops.add, tokens)  # `paddle.grad` would follow every input of an `add_n`
    constant, dirty = set(map(id, ctx.non_differentiable)), set(map(id, ctx.dirty_tensors))
    results, positions = list(outputs), {}
    for at, output in enumerate(outputs):
        if not is_tensor(output):
            continue
        if id(output) in constant or kind(output.dtype) < FLOATING:
            results[at] = output if id(output) in dirty else output.detach()
        elif id(output) in dirty:
            write(output, _Output.apply(token, call, at, output.detach().clone))
        else:
            results[at] = _Output.apply(token, call, at, output.detach)
            positions[id(output)] = at

    def save(tensor: Tensor | None) -> Callable[[], Tensor | None]:
        restore: Callable[[], Any] = _save(tensor)
        if id(tensor) not in positions or any(tensor is arg for arg in args):
            return restore
        # A saved result gets its history only when asked: holding it would be a cycle that Python cannot collect.
        at, owner, link = positions[id(tensor)], weakref.ref(call), weakref.ref(token)
        return lambda: _Output.apply(link(), owner(), at, restore().detach) if is_grad_enabled() else restore()

    ctx._saved = [save(tensor) for tensor in ctx.to_save]
    ctx.to_save = ctx.dirty_tensors = ctx.non_differentiable = ()
    return tuple(results)


class Function:
    generate_vmap_rule = False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise RuntimeError("an autograd.Function is not called as an instance; write MyFunction.apply(...)")

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("this autograd.Function defines no forward")

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> Any:
        raise NotImplementedError("setup_context is not implemented.")

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        raise NotImplementedError("this autograd.Function defines neither backward nor vjp")

    vjp = backward

    @staticmethod
    def jvp(ctx: Any, *grad_inputs: Any) -> Any:
        raise NotImplementedError("this Function defines no jvp")

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        ctx, separate_context = FunctionCtx(), cls.setup_context is not Function.setup_context
        if separate_context or kwargs:
            bound = inspect.signature(cls.forward).bind(*(args if separate_context else (ctx, *args)), **kwargs)
            if separate_context:
                bound.apply_defaults()
            args, kwargs = bound.args[0 if separate_context else 1 :], bound.kwargs
        inputs = (*args, *kwargs.values())
        ctx.needs_input_grad = tuple(is_tensor(arg) and not arg.stop_gradient for arg in inputs)
        with set_grad_enabled(False):  # which, unlike `no_grad`, dual tensors allow
            if separate_context:
                result = cls.forward(*args, **kwargs)
                cls.setup_context(ctx, args, result)
            else:
                result = cls.forward(ctx, *args, **kwargs)
        if not (is_grad_enabled() and any(ctx.needs_input_grad)):
            return result
        if not paddle.in_dynamic_mode():
            refuse("torch.autograd.Function", "a traced graph cannot hold its backward; trace under no_grad()")
        outputs = _record(cls, ctx, inputs, result if isinstance(result, tuple) else (result,))
        return getattr(result, "_make", tuple)(outputs) if isinstance(result, tuple) else outputs[0]


class InplaceFunction(Function):
    def __init__(self, inplace: bool = False) -> None:
        self.inplace = inplace


class _TransposedJvp(Function):
    """Stands for `backward` in the first of forward mode's two passes, where all gradients are zero.

    The second pass differentiates it, and so runs the program's own `jvp`.
    """

    @staticmethod
    def forward(ctx: Any, call: _Call, *gradients: Any) -> Any:
        ctx.call = call
        forms = itertools.compress(call.inputs, call.ctx.needs_input_grad)
        return tuple(paddle._C_ops.full(form[0], 0, *form[1:3]) for form in forms if form)

    @staticmethod
    def backward(ctx: Any, *tangents: Any) -> Any:
        found = ctx.call.run_jvp(tangents)
        return None, *(each if needed else None for each, needed in zip(found, ctx.needs_input_grad[1:]))


class _Undifferentiable(Function):
    @staticmethod
    def forward(ctx: Any, value: Tensor, *sources: Tensor) -> Tensor:
        return value

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        raise RuntimeError("a backward under @once_differentiable has no second derivative")


def once_differentiable(fn: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(fn)
    def backward(ctx: Any, *gradients: Any) -> Any:
        with no_grad():
            results = fn(ctx, *gradients)
        if not is_grad_enabled():
            return results
        results = results if isinstance(results, tuple) else (results,)
        return tuple(None if each is None else _Undifferentiable.apply(each, *gradients) for each in results)

    return backward
