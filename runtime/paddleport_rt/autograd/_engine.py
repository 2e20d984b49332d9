"""torch's backward passes on Paddle's engine."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import paddle
from paddle.base import core

from .._core import freezing, higher_order, reusable_nodes
from .._core.dtypes import COMPLEX, Tensor, cast, kind
from .._core.errors import refuse
from .._core.grads import add_sparse_grad, as_dense, assign_grad, in_torchs_layout
from .._core.nodes import graph_nodes, has_several_results, node_of, nodes_from
from .._core.passes import Pass, current_pass, running
from .._core.py_layers import PartialPass, reaches_freed_layer, whole_pass
from .._core.writes import store
from . import _complex, _convolutions, _dependence, _turns, anomaly_mode
from ._absent import AbsentGradients
from ._errors import SECOND_PASS, explain
from ._leaves import leaves, leaves_at
from .grad_mode import set_grad_enabled

Tensors: TypeAlias = Tensor | Sequence[Tensor]


class _Afterwards(threading.local):
    def __init__(self) -> None:
        self.callbacks: dict[Callable[[], None], None] = {}


_afterwards = _Afterwards()


def note_no_gradient(node_address: int) -> None:
    """The zeros that this node is about to receive stand for no gradient."""
    if (this := current_pass()).outputs:
        this.absent = this.absent or AbsentGradients(this.outputs)
        this.absent.remove_edge_to(node_address)


def after_backward(callback: Callable[[], None]) -> None:
    """Call it once, when the outermost backward pass has accumulated all its gradients."""
    _afterwards.callbacks[callback] = None


def _finish_backward(outputs: Sequence[Tensor]) -> None:
    """`outputs` are those from which every leaf was to get its gradient."""
    freezing.reset_frozen_gradients()
    if addresses := _dependence.reached_by_zeros(outputs):
        for leaf in leaves_at(addresses):
            if leaf.grad is None:
                assign_grad(leaf, paddle.zeros_like(leaf))
    if _afterwards.callbacks and not running.passes:
        callbacks, _afterwards.callbacks = _afterwards.callbacks, {}
        for callback in callbacks:
            callback()


def call_back(function: Callable[..., Any], *args: Any) -> Any:
    """Run the user's code from inside Paddle's engine, which would turn its exceptions into OSError."""
    current = current_pass()
    try:
        with set_grad_enabled(current.create_graph):
            return function(*args)
    except BaseException as error:
        current.error = error
        raise


def incoming(gradient: Tensor) -> Tensor:
    """A gradient that Paddle passes to a hook, with torch's `requires_grad`. Paddle sets that flag on all of them."""
    return gradient if current_pass().create_graph else gradient.detach()


def as_tuple(value: Any) -> tuple[Any, ...]:
    if isinstance(value, dict):
        return tuple(value.values())
    return (value,) if value is None or isinstance(value, paddle.Tensor) else tuple(value)


def _seeds(outputs: Sequence[Tensor], given: Any) -> list[Tensor]:
    gradients = (None,) * len(outputs) if given is None else as_tuple(given)
    if len(gradients) != len(outputs):
        raise RuntimeError(f"got {len(outputs)} tensors and {len(gradients)} gradients")
    seeds = []
    for position, (output, gradient) in enumerate(zip(outputs, gradients)):
        if output.stop_gradient:
            raise RuntimeError(f"output {position} does not require grad, so it has no grad_fn to differentiate")
        if gradient is None:
            if any(size != 1 for size in output.shape):
                raise RuntimeError("only scalar outputs have a default gradient; reduce this one, or pass its gradient")
            if kind(output.dtype) == COMPLEX:
                raise RuntimeError(f"a {output.dtype} output has no default gradient; pass one")
            gradient = paddle._C_ops.full_like(output, 1.0, output.dtype, output.place)
        elif not isinstance(gradient, paddle.Tensor):
            raise TypeError(f"a gradient is a tensor or None, not {type(gradient).__name__}")
        elif gradient.shape != output.shape:
            raise RuntimeError(
                f"Mismatch in shape: grad_output[{position}] has a shape of {list(gradient.shape)} "
                f"and output[{position}] has a shape of {list(output.shape)}."
            )
        elif (kind(gradient.dtype) == COMPLEX) != (kind(output.dtype) == COMPLEX):
            raise RuntimeError("an output and its gradient must both be complex, or both be real")
        seeds.append(cast(gradient, output.dtype))
    return seeds


def _drop_failed_graph() -> None:
    """Release the graph of a failed `paddle.grad`.

    Paddle keeps it until the next call, which can crash while freeing its hooks.
    """
    leaf = paddle.ones([])
    leaf.stop_gradient = False
    core._set_has_grad(True)
    paddle.grad(paddle.assign(leaf), leaf)


def _run(this: Pass, outputs: Sequence[Tensor], start: Callable[[], Any]) -> Any:
    with _turns.lock:
        return _run_alone(this, outputs, start)


def _run_alone(this: Pass, outputs: Sequence[Tensor], start: Callable[[], Any]) -> Any:
    this.outputs = outputs
    checks = anomaly_mode.watch(graph_nodes(outputs), this) if anomaly_mode.stops_at_nan() else []
    if this.create_graph:
        higher_order.expect()
        checks += _complex.watch(outputs, this)
    elif not this.partial:
        higher_order.in_inner_loop = False
    decomposing, recording = core._is_eager_prim_enabled(), core._has_grad()
    # Decomposed into primitives, many more gradients have gradients of their own.
    if this.create_graph != decomposing:
        core.set_prim_eager_enabled(this.create_graph)
    core._set_has_grad(True)
    running.passes.append(this)
    try:
        result = start()
        if this.error is not None:  # a node's hook leaves its error here: raising in one crashes the next pass
            raise this.error
        if this.absent and not this.partial:
            this.absent.reset_unreached_gradients()
        return result
    except Exception as error:
        if checks and this.partial:
            _drop_failed_graph()
        if this.error is not None:
            raise this.error from None
        explain(error, outputs)
        raise
    finally:
        running.passes.pop()
        core._set_has_grad(recording)
        if this.create_graph != decomposing:
            core.set_prim_eager_enabled(decomposing)
        for check in checks:
            check.remove()


def has_py_layers(outputs: Sequence[Tensor]) -> bool:
    """Paddle frees a PyLayer's node after one pass, and crashes on the next.

    `paddle.grad` is safe, as it copies the nodes.
    """
    return any(node.name().startswith("GradNodePyLayer") for node in graph_nodes(outputs))


def run_whole(outputs: Sequence[Tensor], retain_graph: bool | None, start: Callable[[], Any]) -> None:
    _run(Pass(bool(retain_graph), False, False), outputs, start)
    _finish_backward(outputs)


def _is_one_of_several_results(tensor: Tensor) -> bool:
    """Whether it is one of several results of an operation, which Paddle confuses when a pass ends there."""
    return not tensor.is_leaf and has_several_results(node_of(tensor))


def _before_hooks(inputs: Sequence[Tensor], this: Pass) -> Iterator[tuple[int, Tensor]]:
    """Where the pass goes on beyond an input, torch gives that input's gradient as it was before its hooks."""
    wanted = {node_of(each).node_ptr() for each in inputs}
    for tensor in inputs:
        gradient = this.unhooked.get(id(vars(tensor).get("_gradient_hooks")))
        if gradient is not None and any(at.node_ptr() in wanted for at in nodes_from(node_of(tensor).next_functions)):
            yield id(tensor), gradient


def _pass_to_inputs(outputs: Sequence[Tensor], seeds: list[Tensor], inputs: list[Tensor], this: Pass) -> list[Any]:
    found: dict[int, Tensor | None] = {id(tensor): None for tensor in inputs}
    siblings = [tensor for tensor in inputs if _is_one_of_several_results(tensor)]
    targets = {id(tensor): tensor for tensor in inputs if not _is_one_of_several_results(tensor)}
    for tensor in siblings:  # the pass runs on to a leaf beyond it, and a hook sees its gradient go by
        if (beyond := next(leaves([tensor]), None)) is None:
            refuse(
                "torch.autograd.grad",
                "Paddle cannot stop at one of several results of an operation; clone() that input before using it",
            )
        targets[id(beyond)] = beyond
        this.retain_graph = True
    is_last = False
    this.pruning = asked = PartialPass(outputs, list(targets.values()))
    if this.create_graph:
        is_last = _convolutions.takes_second_derivative(asked)
        for beyond in _convolutions.extra_leaves_needed(asked):
            targets[id(beyond)] = beyond
            this.retain_graph = True
            # As in MAML: later steps of an inner loop will differentiate through this gradient.
            higher_order.in_inner_loop = True

    def note(key: int, gradient: Tensor) -> None:
        found[key] = paddle.assign(gradient) if this.create_graph else gradient.detach().clone()

    hooks = [tensor._register_grad_hook(functools.partial(note, id(tensor))) for tensor in siblings]
    ends, options = list(targets.values()), (this.retain_graph, this.create_graph)
    if len(ends) > len(asked.inputs):
        this.pruning = PartialPass(outputs, ends)
    try:
        with this.pruning:
            results = _run(this, outputs, lambda: paddle.grad(outputs, ends, seeds, *options, allow_unused=True))
    finally:
        for tensor, hook in zip(siblings, hooks):
            tensor._remove_grad_hook(hook)
    found.update(zip(targets, results))
    if this.unhooked and not this.accumulates:
        found.update(_before_hooks(inputs, this))
    if this.absent:
        found.update({id(tensor): None for tensor in inputs if this.absent.is_unreached(node_of(tensor).node_ptr())})
    gradients = [found[id(tensor)] for tensor in inputs]
    return [_convolutions.without_further_derivative(each, outputs) for each in gradients] if is_last else gradients


def _nested(outputs: Sequence[Tensor], seeds: list[Tensor], inputs: Sequence[Tensor], this: Pass) -> list[Any]:
    """Paddle runs one partial pass at a time. So this runs a whole one, and puts back the `.grad` of each leaf."""
    ends, inner = list(leaves(outputs)), list({id(each): each for each in inputs if not each.is_leaf}.values())
    retain = this.retain_graph or bool(inner)  # the outer pass has yet to run what lies behind those
    behind = {each.node_ptr() for each in nodes_from([n for each in inner for n in node_of(each).next_functions])}
    if (
        this.create_graph
        or (retain and has_py_layers(outputs))
        or any(vars(each).get("_accumulation_hooks") for each in ends)
        or any(node_of(each).node_ptr() in behind for each in inputs)
    ):
        refuse("torch.autograd.grad", "Paddle cannot run it inside another one; start the outer pass with backward()")
    found: dict[int, Tensor | None] = {}

    def stop(key: int, gradient: Tensor) -> Tensor:
        found[key] = gradient.detach().clone()
        return paddle.zeros_like(gradient)

    before = [each.grad for each in ends]
    hooks = [each._register_grad_hook(functools.partial(stop, id(each))) for each in inner]
    try:
        for each in ends:
            assign_grad(each, None)
        with whole_pass():
            start = functools.partial(core.eager.run_backward, list(outputs), seeds, retain, None)
            _run(Pass(retain, False, False), outputs, start)
        found |= {id(each): each.grad for each in ends}
        return [found.get(id(each)) for each in inputs]
    finally:
        for each, hook in zip(inner, hooks):
            each._remove_grad_hook(hook)
        for each, gradient in zip(ends, before):
            assign_grad(each, gradient)


def _zeros(like: Tensor, create_graph: bool) -> Tensor:
    zeros = paddle.zeros_like(like)
    zeros.stop_gradient = not create_graph
    return zeros


def _with_leaf_hooks(tensor: Tensor, gradient: Tensor | None, this: Pass) -> Any:
    """A partial pass of Paddle's skips them."""
    if gradient is None or not (tensor.is_leaf and (hooks := vars(tensor).get("_gradient_hooks"))):
        return gradient
    return as_dense(hooks.changed(in_torchs_layout(tensor, gradient, this)))


def _partial(outputs: Sequence[Tensor], seeds: list[Tensor], inputs: Sequence[Tensor], this: Pass) -> list[Any]:
    for tensor in inputs:
        if tensor.stop_gradient:
            raise RuntimeError("an input of autograd.grad does not require grad")
    if reaches_freed_layer(outputs):
        raise RuntimeError(SECOND_PASS)
    if any(outer.partial for outer in running.passes):
        return _nested(outputs, seeds, inputs, this)
    distinct = list({id(tensor): tensor for tensor in inputs}.values())
    # Paddle mishandles an output that is repeated or is an input too; a copy is neither.
    if len(outputs) > 1 or any(outputs[0] is tensor for tensor in distinct):
        with set_grad_enabled(True):
            outputs = [paddle.assign(output) for output in outputs]
    results = _pass_to_inputs(outputs, seeds, distinct, this)
    if any(each is None for each in results) and (zeros := _dependence.reached_by_zeros(outputs)):
        results = [
            _zeros(tensor, this.create_graph) if each is None and node_of(tensor).node_ptr() in zeros else each
            for tensor, each in zip(distinct, results)
        ]
    with set_grad_enabled(this.create_graph):
        unhooked = results  # kept alive, because a leaf counts only while it is
        results = [_with_leaf_hooks(tensor, each, this) for tensor, each in zip(distinct, unhooked)]
        if this.create_graph and this.pruning:
            forward = {node.node_ptr(): node for node in graph_nodes(seeds)} | this.pruning.nodes
            results = _dependence.settled(results, distinct, forward, this.flat_nodes)
    found = {
        id(tensor): each if each is None else in_torchs_layout(tensor, each, this)
        for tensor, each in zip(distinct, results)
    }
    return [found[id(tensor)] for tensor in inputs]


def _retains(outputs: Sequence[Tensor], retain_graph: bool | None, create_graph: bool) -> bool:
    return bool(create_graph if retain_graph is None else retain_graph) or reusable_nodes.is_any_in_graph_of(outputs)


def _accumulate(leaf: Tensor, gradient: Tensor, create_graph: bool) -> None:
    if leaf._grad_ivar() is None and not gradient.is_dense():
        add_sparse_grad(leaf, gradient)
        return
    # A sparse `.grad` is added in when it is next read.
    old, gradient = None if leaf._grad_ivar() is None else leaf.grad, as_dense(gradient)
    if old is None or create_graph or not old.stop_gradient:
        leaf.grad_ = gradient.clone() if old is None else old + gradient  # unlike `grad`, it keeps the graph
    else:  # in place, because the program may hold the old gradient
        store(old, old + gradient)


def backward(
    tensors: Tensors,
    grad_tensors: Tensors | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    grad_variables: Tensors | None = None,
    inputs: Tensors | None = None,
) -> None:
    outputs = as_tuple(tensors)
    seeds = _seeds(outputs, grad_variables if grad_tensors is None else grad_tensors)
    retain = _retains(outputs, retain_graph, create_graph)
    if inputs is None and not create_graph and not (retain and has_py_layers(outputs)):
        run_whole(outputs, retain, lambda: core.eager.run_backward(list(outputs), seeds, retain, None))
        return
    targets = list(leaves(outputs)) if inputs is None else list({id(each): each for each in as_tuple(inputs)}.values())
    if not targets:
        if inputs is None:
            return
        raise RuntimeError("`inputs` argument to `backward()` cannot be empty.")
    for target in targets:
        if not target.is_leaf:
            target.retain_grad()
    this = Pass(retain, bool(create_graph), True, accumulates=True, seems_whole=inputs is None)
    gradients = _partial(outputs, seeds, targets, this)
    with set_grad_enabled(create_graph):
        for target, gradient in zip(targets, gradients):
            if gradient is not None and target.is_leaf:
                _accumulate(target, gradient, create_graph)
                for hook in list(vars(target).get("_accumulation_hooks", {}).values()):
                    hook(target)
    _finish_backward(outputs if inputs is None else ())


def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: Tensors | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool | None = None,
    is_grads_batched: bool = False,
    materialize_grads: bool = False,
) -> Any:
    if materialize_grads and allow_unused is False:
        raise ValueError("materialize_grads=True contradicts allow_unused=False")
    outputs, targets = tuple(map(as_dense, as_tuple(outputs))), as_tuple(inputs)
    if not targets:
        raise RuntimeError("`inputs` argument to `grad()` cannot be empty.")
    if is_grads_batched:
        rows = [
            grad(outputs, targets, row, True, create_graph, True, allow_unused, False, materialize_grads)
            for row in zip(*map(paddle.unbind, as_tuple(grad_outputs)))
        ]
        results = [None if column[0] is None else paddle.stack(column) for column in zip(*rows)]
    else:
        this = Pass(_retains(outputs, retain_graph, create_graph), bool(create_graph), True)
        results = _partial(outputs, _seeds(outputs, grad_outputs), targets, this)
    for position, target in enumerate(targets):
        if results[position] is None and materialize_grads:
            results[position] = _zeros(target, create_graph)
        elif results[position] is None and not allow_unused:
            raise RuntimeError(
                f"input {position} may not have been used in the graph; allow_unused=True gives None for it"
            )
    return dict(zip(inputs, results)) if isinstance(inputs, dict) else tuple(results)
