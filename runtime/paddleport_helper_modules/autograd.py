"""Operations whose gradient the project writes, with torch's conventions."""

from typing import Any

import paddle


class FunctionCtx:
    needs_input_grad: tuple[bool, ...] = ()
    saved_tensors: tuple[Any, ...] = ()
    non_differentiable: tuple[Any, ...] = ()

    def save_for_backward(self, *tensors: Any) -> None:
        # Without their history, since a result that held its own graph would never be freed.
        self.saved_tensors = self.saved_variables = tuple(each if each is None else each.detach() for each in tensors)

    def mark_non_differentiable(self, *tensors: Any) -> None:
        self.non_differentiable = tensors


class _Recorded(paddle.autograd.PyLayer):
    """Links results that are already computed to the inputs that need a gradient."""

    @staticmethod
    def forward(ctx: Any, backward: Any, results: Any, *inputs: Any) -> Any:
        ctx.run, ctx.forms = backward, [(each.shape, each.dtype, each.is_leaf) for each in inputs]
        return results()

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        fitted: list[Any] = []
        for gradient, (shape, dtype, is_leaf) in zip(ctx.run(gradients), ctx.forms, strict=True):
            if gradient is None and is_leaf:  # so that an optimizer passes over it
                fitted.append(None)
                continue
            gradient = paddle.zeros(shape, dtype) if gradient is None else gradient.astype(dtype)
            padded = [1] * (gradient.ndim - len(shape)) + list(shape)
            spread = [axis for axis, size in enumerate(padded) if size != gradient.shape[axis]]
            fitted.append(gradient.sum(spread).reshape(shape) if spread else gradient.reshape(shape).clone())
        return tuple(fitted)


class Function:
    """Paddle's PyLayer wants a gradient for each tensor argument that needs one, and for no other."""

    forward: Any
    backward: Any

    @classmethod
    def apply(cls, *args: Any) -> Any:
        ctx = FunctionCtx()
        ctx.needs_input_grad = needs = tuple(paddle.is_tensor(each) and not each.stop_gradient for each in args)
        with paddle.no_grad():
            result = cls.forward(ctx, *args)
        outputs = list(result) if isinstance(result, tuple) else [result]
        constant = set(map(id, ctx.non_differentiable))
        tensors = {at: each.detach() for at, each in enumerate(outputs) if paddle.is_tensor(each)}
        inexact = (at for at, each in tensors.items() if each.is_floating_point() or each.is_complex())
        places, count = [at for at in inexact if id(outputs[at]) not in constant], len(outputs)
        if not (paddle.is_grad_enabled() and any(needs) and places):
            return result

        def backward(gradients: Any) -> list[Any]:
            given = {at: paddle.zeros_like(each) for at, each in tensors.items()} | dict(zip(places, gradients))
            found = cls.backward(ctx, *map(given.get, range(count)))
            return [each for each, need in zip(found if isinstance(found, tuple) else [found], needs) if need]

        inputs = [each for each, need in zip(args, needs) if need]
        linked = _Recorded.apply(backward, lambda: tuple(tensors[at].detach() for at in places), *inputs)
        linked = tensors | dict(zip(places, [linked] if paddle.is_tensor(linked) else linked))
        outputs = [linked.get(at, each) for at, each in enumerate(outputs)]
        return tuple(outputs) if isinstance(result, tuple) else outputs[0]


def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    allow_unused: bool = False,
) -> tuple[Any, ...]:
    """Paddle's gives a list, and takes no generator."""
    wanted = inputs if paddle.is_tensor(inputs) else list(inputs)
    return tuple(paddle.grad(outputs, wanted, grad_outputs, retain_graph, create_graph, allow_unused=allow_unused))
