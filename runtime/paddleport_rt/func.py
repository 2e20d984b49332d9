"""`torch.func`: transforms of functions. `vmap` is a loop, so it gives torch's values without its speed."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import paddle

from . import _functions as ops
from ._batching import Batched, SampleDraws, check_randomness, joined
from ._core import higher_order, random
from ._core.dtypes import COMPLEX, Tensor, is_tensor, kind
from ._core.errors import refuse
from ._core.nodes import node_of
from .autograd._leaves import leaf_addresses
from .autograd._linearization import Linearization, track
from .autograd.grad_mode import enable_grad, flagged, is_grad_enabled
from .autograd.variable import Variable
from .nn.utils import stateless
from .utils._pytree import TreeSpec, tree_flatten, tree_leaves, tree_map, tree_map_only

__all__ = [
    "functional_call",
    "grad",
    "grad_and_value",
    "hessian",
    "jacfwd",
    "jacrev",
    "jvp",
    "stack_module_state",
    "vjp",
    "vmap",
]

Function = Callable[..., Any]
Argnums = int | tuple[int, ...]


class _Evaluation:
    """`func(*primals)`, ready to be differentiated."""

    def __init__(self, func: Function, primals: tuple[Any, ...], has_aux: bool) -> None:
        recording = is_grad_enabled()
        given, self.input_spec = tree_flatten(primals)
        with enable_grad():
            inputs = [track(each, recording) for each in given]
            result = func(*self.input_spec.unflatten(inputs))
        if has_aux and not (isinstance(result, tuple) and len(result) == 2):
            raise RuntimeError("with has_aux=True, the function must return a pair: its output and the auxiliary value")
        outputs, self.output_spec = tree_flatten(result[0] if has_aux else result)
        if not all(map(is_tensor, outputs)):
            raise RuntimeError("Expected the function to return only Tensors")
        # The results need a graph only if something outside this transform could ask for their gradients.
        own = {node_of(each).node_ptr() for each in inputs if each.is_leaf}
        self.point = Linearization(inputs, outputs, recording and not leaf_addresses(_recorded(result)) <= own)
        result = tree_map_only(Tensor, self.point.settle, result)
        self.value = result[0] if has_aux else result
        self.aux: list[Any] = [result[1]] if has_aux else []

    def along(self, vectors: Sequence[Tensor], create_graph: bool | None = None) -> Linearization:
        wanted = is_grad_enabled() if create_graph is None else create_graph
        graph = wanted and (self.point.graph or bool(_recorded(vectors)))
        return Linearization(self.point.inputs, self.point.outputs, graph)


def _recorded(tree: Any) -> list[Tensor]:
    return [each for each in tree_leaves(tree) if is_tensor(each) and not each.stop_gradient]


def _evaluate(func: Function, argnums: Argnums, has_aux: bool, args: Any, kwargs: Any) -> _Evaluation:
    positions = (argnums,) if isinstance(argnums, int) else argnums

    def call(chosen: Any) -> Any:
        arguments = list(args)
        for position, value in zip(positions, (chosen,) if isinstance(argnums, int) else chosen):
            arguments[position] = value
        return func(*arguments, **kwargs)

    chosen = args[argnums] if isinstance(argnums, int) else tuple(args[position] for position in positions)
    return _Evaluation(call, (chosen,), has_aux)


def grad_and_value(func: Function, argnums: Argnums = 0, has_aux: bool = False) -> Function:
    @functools.wraps(func)
    def call(*args: Any, **kwargs: Any) -> Any:
        run = _evaluate(func, argnums, has_aux, args, kwargs)
        if not is_tensor(run.value) or run.value.ndim:
            raise RuntimeError("grad needs a function whose result is a 0-d tensor")
        return run.input_spec.unflatten(run.point.vjp([None]))[0], (run.value, *run.aux) if has_aux else run.value

    return call


def grad(func: Function, argnums: Argnums = 0, has_aux: bool = False) -> Function:
    @functools.wraps(func)
    def call(*args: Any, **kwargs: Any) -> Any:
        gradient, value = grad_and_value(func, argnums, has_aux)(*args, **kwargs)
        return (gradient, value[1]) if has_aux else gradient

    return call


def vjp(func: Function, *primals: Any, has_aux: bool = False) -> Any:
    run = _Evaluation(func, primals, has_aux)

    def pull_back(cotangents: Any, retain_graph: bool = True, create_graph: bool | None = None) -> Any:
        vectors = run.output_spec.flatten_up_to(cotangents)
        return run.input_spec.unflatten(run.along(vectors, create_graph).vjp(vectors))

    return run.value, pull_back, *run.aux


def jvp(func: Function, primals: Any, tangents: Any, *, strict: bool = False, has_aux: bool = False) -> Any:
    with higher_order.likely_if(is_grad_enabled()):
        run = _Evaluation(func, primals, has_aux)
    vectors = run.input_spec.flatten_up_to(tangents)
    point = run.along(vectors)
    point.strict = strict
    return run.value, run.output_spec.unflatten(point.jvp(vectors, forward_mode=True)), *run.aux


def _jacobian(func: Function, argnums: Argnums, has_aux: bool, forward_mode: bool) -> Function:
    @functools.wraps(func)
    def call(*args: Any, **kwargs: Any) -> Any:
        with higher_order.likely_if(forward_mode and is_grad_enabled()):
            run = _evaluate(func, argnums, has_aux, args, kwargs)
        if any(kind(each.dtype) == COMPLEX for each in (*run.point.inputs, *run.point.outputs)):
            raise RuntimeError("Expected all inputs and outputs of a Jacobian to be real, but one is complex")
        with flagged("is_batched"):
            rows = run.point.jacobian(forward_mode)
        jacobian = run.output_spec.unflatten(run.input_spec.unflatten(row)[0] for row in rows)
        return (jacobian, *run.aux) if has_aux else jacobian

    return call


def jacrev(func: Function, argnums: Argnums = 0, *, has_aux: bool = False, chunk_size: int | None = None) -> Function:
    return _jacobian(func, argnums, has_aux, forward_mode=False)


def _refuse_own_draws(outer: random.Source, request: random.Draw) -> NoReturn:
    refuse("torch.func.jacfwd", "the function runs once, so all columns share a draw; pass randomness='same'")


def jacfwd(func: Function, argnums: Argnums = 0, has_aux: bool = False, *, randomness: str = "error") -> Function:
    @functools.wraps(func)
    def watched(*args: Any, **kwargs: Any) -> Any:
        with random.watched_by(_refuse_own_draws if randomness == "different" else SampleDraws(randomness).answer):
            return func(*args, **kwargs)

    return _jacobian(watched, argnums, has_aux, forward_mode=True)


def hessian(func: Function, argnums: Argnums = 0) -> Function:
    return jacfwd(jacrev(func, argnums), argnums)


def _dim_of_each_leaf(dims: Any, spec: TreeSpec) -> list[int | None]:
    given, outline = tree_flatten(dims)
    parts = outline.flatten_up_to(spec.unflatten([0] * spec.num_leaves))
    return [dim for dim, part in zip(given, parts) for _ in tree_leaves(part)]


def vmap(
    func: Function, in_dims: Any = 0, out_dims: Any = 0, randomness: str = "error", *, chunk_size: int | None = None
) -> Function:
    check_randomness(randomness)
    drops_a_dim = None in tree_leaves(out_dims)

    @functools.wraps(func)
    def call(*args: Any, **kwargs: Any) -> Any:
        inputs, spec = tree_flatten(args)
        dims = _dim_of_each_leaf(in_dims, spec)
        if any(dim is not None and not (is_tensor(each) and each.ndim) for each, dim in zip(inputs, dims)):
            raise ValueError("vmap: an input with an in_dim must be a Tensor that has that dimension")
        sizes = {each.shape[dim] for each, dim in zip(inputs, dims) if dim is not None}
        if len(sizes) != 1:
            raise ValueError(f"vmap: the mapped dimensions differ in size: {sizes}")
        if not (count := sizes.pop()):
            refuse("torch.vmap", "the mapped dimension is empty")
        draws, results = SampleDraws(randomness), []
        for index in range(count):
            sample = [each if dim is None else ops.select(each, dim, index) for each, dim in zip(inputs, dims)]
            if not index:
                batched = Batched([each for each, dim in zip(sample, dims) if dim is not None])
            following = batched if drops_a_dim and not index else contextlib.nullcontext()
            with draws.for_next_sample(), following, flagged("is_batched"):
                outputs, output_spec = tree_flatten(func(*spec.unflatten(sample), **kwargs))
            results.append(outputs)
        targets = _dim_of_each_leaf(
            out_dims[0] if output_spec.is_leaf() and type(out_dims) is tuple else out_dims, output_spec
        )
        return output_spec.unflatten(joined(column, dim, batched) for column, dim in zip(zip(*results), targets))

    return call


def functional_call(
    module: Any,
    parameter_and_buffer_dicts: Any,
    args: Any = None,
    kwargs: dict[str, Any] | None = None,
    *,
    tie_weights: bool = True,
    strict: bool = False,
) -> Any:
    tables = (
        [parameter_and_buffer_dicts] if isinstance(parameter_and_buffer_dicts, dict) else parameter_and_buffer_dicts
    )
    merged = {name: tensor for table in tables for name, tensor in table.items()}
    if len(merged) != sum(map(len, tables)):
        raise ValueError("functional_call was given two dictionaries that hold the same name")
    tensors = tables[0] if len(tables) == 1 else merged
    args = () if args is None else args
    return stateless.functional_call(module, tensors, args, kwargs, tie_weights=tie_weights, strict=strict)


def stack_module_state(models: Sequence[Any]) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    def stack(*tensors: Tensor) -> Tensor:
        return Variable(paddle.stack(tensors), not tensors[0].stop_gradient)

    parameters = tree_map(stack, *(dict(model.named_parameters()) for model in models))
    return parameters, tree_map(stack, *(dict(model.named_buffers()) for model in models))
