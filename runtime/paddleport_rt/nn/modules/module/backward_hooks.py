"""Calling a module's backward hooks, from identity nodes placed around its forward pass."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import paddle

from ...._core.dtypes import Tensor
from ...._core.errors import refuse
from ...._core.passes import is_outside_pass
from ...._core.py_layers import PyLayer
from ....autograd._engine import note_no_gradient
from ....utils.hooks import Hook

Gradients = tuple[Tensor | None, ...]


class _Tap(PyLayer):
    """The identity, whose gradients pass through a function."""

    @staticmethod
    def forward(ctx: Any, on_gradients: Callable[[Gradients], Gradients], *tensors: Tensor) -> Any:
        ctx.on_gradients = on_gradients
        ctx.forms = [(tensor.shape, 0, tensor.dtype, tensor.place) for tensor in tensors]
        ctx.set_materialize_grads(False)
        # Paddle would take detach() for an in-place result; this is a new tensor on the same memory.
        return tuple(map(paddle._C_ops.share_data, tensors))

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Any:
        changed = gradients if all(map(is_outside_pass, ctx.sources)) else ctx.on_gradients(gradients)
        for source, gradient in zip(ctx.sources, changed):
            if gradient is None:  # Paddle crashes on a missing one
                note_no_gradient(source)
        return tuple(paddle._C_ops.full(*form) if each is None else each for each, form in zip(changed, ctx.forms))


def _tapped(values: tuple[Any, ...], on_gradients: Callable[[Gradients], Gradients]) -> tuple[Any, ...] | None:
    """`on_gradients` gets one entry for each value, None where there is no gradient."""
    places = [
        place for place, value in enumerate(values) if isinstance(value, paddle.Tensor) and not value.stop_gradient
    ]
    if not places or not paddle.is_grad_enabled():
        return None
    count = len(values)

    def spread(entries: Sequence[Any], others: Sequence[Any]) -> tuple[Any, ...]:
        by_place = dict(zip(places, entries))
        return tuple(by_place.get(place, other) for place, other in enumerate(others))

    def relay(gradients: Gradients) -> Gradients:
        changed = on_gradients(spread(gradients, [None] * count))
        return tuple(changed[place] for place in places)

    return spread(_Tap.apply(relay, *(values[place] for place in places)), values)


def _replaced(gradients: Gradients, returned: Any) -> Gradients:
    if returned is None or isinstance(returned, _LastOperationGradients):
        return gradients
    if len(returned) != len(gradients):
        raise RuntimeError(f"Backward hook returned {len(returned)} gradients, but expected {len(gradients)}")
    return tuple(returned)


class _LastOperationGradients:
    """What `register_backward_hook` passes as `grad_input`: in torch, the gradients of the module's last operation."""

    def __init__(self, first: Gradients) -> None:
        self._first = first

    def __getitem__(self, index: Any) -> Any:
        return self._first[0] if self._first and index == 0 else self.__len__()

    def __len__(self) -> NoReturn:
        refuse(
            "torch.nn.Module.register_backward_hook",
            "grad_input depends on how torch splits this module into operations; use register_full_backward_hook",
        )


def with_last_operation_gradients(hook: Hook) -> Hook:
    """Adapt a hook from `register_backward_hook`, so that it reads only the gradients that are torch's."""

    def adapted(module: Any, grad_input: Gradients, grad_output: Gradients) -> Any:
        package, _, family = type(module).forward.__module__.rpartition(".")
        if package != __name__.rsplit(".", 2)[0]:
            family = ""
        if family in ("activation", "pooling") and not module._parameters:
            return hook(module, grad_input, grad_output)
        known = grad_input if family in ("conv", "batchnorm") else ()
        return hook(module, _LastOperationGradients(known), grad_output)

    return adapted


class BackwardHooks:
    """The backward hooks of one call."""

    def __init__(self, module: Any, pre_hooks: list[Hook], hooks: list[Hook]) -> None:
        self.module, self.pre_hooks, self.hooks = module, pre_hooks, hooks
        self.grad_output: Gradients = ()
        self.input_count = 0
        self.inputs_tapped = False

    def watch_inputs(self, args: tuple[Any, ...]) -> tuple[Any, ...]:
        tapped = _tapped(args, self._on_input_gradients)
        self.input_count, self.inputs_tapped = len(args), tapped is not None
        return tapped or args

    def watch_result(self, result: Any) -> Any:
        tapped = _tapped(result if isinstance(result, tuple) else (result,), self._on_output_gradients)
        if tapped is None:
            return result
        return getattr(result, "_make", type(result))(tapped) if isinstance(result, tuple) else tapped[0]

    def _on_output_gradients(self, gradients: Gradients) -> Gradients:
        for hook in self.pre_hooks:
            gradients = _replaced(gradients, hook(self.module, gradients))
        self.grad_output = gradients
        if not self.inputs_tapped:
            self._on_input_gradients((None,) * self.input_count)
        return gradients

    def _on_input_gradients(self, gradients: Gradients) -> Gradients:
        grad_output, self.grad_output = self.grad_output, ()
        for hook in self.hooks if grad_output else ():
            gradients = _replaced(gradients, hook(self.module, gradients, grad_output))
        return gradients
