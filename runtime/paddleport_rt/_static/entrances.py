"""Where a trace passes from one role to another. The entrances stand in for the functions only while tracing."""

from __future__ import annotations

import contextlib
import functools
import inspect
import sys
from collections.abc import Iterator
from types import FunctionType
from typing import Any

import paddle

from .._core import overriding
from .._core.registry import DEFINITIONS, RUNTIME
from .._core.tracing import read_traced
from ..nn.modules.module.hooks import HooksMixin
from .forms import call_form, has_form
from .roles import EINOPS, MODEL, OPERATION, PADDLE, Entrance, Function, Role, call_as, role, running_as

Value = paddle.pir.Value
Replacement = tuple[Any, str, Any]  # a module or a class, a name in it, and what stands there meanwhile

_LIBRARIES = (
    "einops paddle paddle.compat paddle.compat.nn.functional paddle.fft paddle.incubate.nn.functional paddle.linalg "
    "paddle.nn.functional paddle.nn.utils paddle.signal paddle.sparse paddle.static paddle.static.nn paddle.tensor "
    "paddle.utils paddle.vision.ops"
)
# The parts of the runtime that are entered only through the namespaces of other parts.
_INNER = "_core _cpu _late_ops _ops _static _tensor"
# The parts whose functions are operations. The rest, and every class, may call the model's code, and runs as that does.
_OPERATIONS = (
    "_core _cpu _late_ops _ops distributions._covariance distributions._tensors distributions.utils fft linalg masked "
    "libraries.flash_attn nn.functional nn.init nn.modules._recurrence nn.utils.rnn signal special vision.ops "
    "vision.transforms.functional vision.transforms.v2._images vision.transforms.v2.functional"
)
# Members of the other parts that check sizes, or take a short cut by them, as an operation does.
COMPARING_SIZES = {
    "distributions.categorical": "Categorical.log_prob",
    "distributions.distribution": "Distribution._validate_sample",
    "distributions.lowrank_multivariate_normal": "LowRankMultivariateNormal.__init__",
    "distributions.mixture_same_family": "MixtureSameFamily.__init__",
    "distributions.transformed_distribution": "TransformedDistribution.__init__",
    "nn.modules.adaptive": "AdaptiveLogSoftmaxWithLoss.forward",
    "nn.modules.conv": "_ConvTransposeNd._output_padding",
    "nn.modules.rnn": "RNNBase.forward _check_features",
    "nn.modules.transformer": "Transformer.forward",
}

_take_over = overriding.take_over
_isinstance = running_as(OPERATION, isinstance)
_made: dict[Function, Function] = {}


def _is_within(module: str, packages: str, prefix: str = "") -> bool:
    return f"{module}.".startswith(tuple(f"{prefix}{package}." for package in packages.split()))


@functools.cache
def _role_in(module: str) -> Role:
    if _is_within(module, "paddle"):
        return PADDLE
    if _is_within(module, "einops"):
        return EINOPS
    # A method's receiver may be any object of the model's. For a tensor, the call goes on to `_through_gate`.
    is_operation = _is_within(module, _OPERATIONS, f"{RUNTIME}.") and not module.endswith(".method_calls")
    return OPERATION if is_operation else MODEL


def entrance_to(function: Any) -> Any:
    """What stands for a function while tracing. It is the same each time, so that `is` keeps its answer."""
    if type(function) is not FunctionType or function in DEFINITIONS:
        return function
    module = str(getattr(inspect.unwrap(function), "__globals__", {}).get("__name__"))
    if (own := _role_in(module)) is MODEL or _is_within(module, "paddle.jit"):  # which reads the functions it is given
        return function
    if function not in _made:
        _made[function] = Entrance(own, function)
    return _made[function]


def _replaced_in(owner: Any, replace: Function) -> Iterator[Replacement]:
    for name, member in list(vars(owner).items()):
        if (new := replace(member)) is not member:
            yield owner, name, new


def _in_runtime(is_inner: bool, function: Any) -> Any:
    """What stands for a member of one of the runtime's modules."""
    if type(function) is not FunctionType or function in DEFINITIONS:
        return function
    if has_form(function):  # a helper, which does not ask at the gate
        return Entrance(OPERATION, functools.partial(call_form, function))
    return function if is_inner and _role_in(str(function.__module__)) is not PADDLE else entrance_to(function)


def entered(member: Any) -> Any:
    """A method or property of a traced value, with its entrance."""
    if type(member) is property and type(member.fget) is FunctionType:
        return property(entered(member.fget), entered(member.fset))
    if type(member) is not FunctionType:
        return member
    return Entrance(PADDLE if _role_in(member.__module__) is PADDLE else OPERATION, member)


@functools.cache
def _with_entrances(base: Any) -> type:
    """A class for a library's module. Paddle's own code goes on getting the functions themselves."""

    def attribute(module: Any, name: str) -> Any:
        found = base.__getattribute__(module, name)
        return found if role() is PADDLE else entrance_to(found)

    return type(base.__name__, (base,), {"__getattribute__": attribute, "__slots__": ()})


@contextlib.contextmanager
def entrances_among(places: list[tuple[dict[Any, Any], Any]]) -> Iterator[None]:
    """For the functions that the model holds, as after `from paddle import pad`."""
    held = [(table, key, table[key]) for table, key in places if key in table]
    for table, key, function in held:
        table[key] = entrance_to(function)
    try:
        yield
    finally:
        for table, key, function in held:
            if table.get(key) is entrance_to(function):
                table[key] = function


def _traced(argument: Any) -> Any:
    """With a traced value for each eager tensor, such as one from a global."""
    if type(argument) in (list, tuple):
        return type(argument)(map(_traced, argument))
    is_eager = issubclass(type(argument), paddle.Tensor) and not overriding.overrides(argument)
    return read_traced(argument) if is_eager else argument


def _through_gate(function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
    """Each registered operation asks this first, so it is entered however the model holds it."""
    if role() is OPERATION:
        if has_form(function) and "out" not in kwargs:  # with `out`, it goes on to call itself without
            return call_form(function, *args, **kwargs)
        return _take_over(function, args, kwargs)
    has_mode = overriding.state.modes and not overriding.state.suspended
    result = _take_over(function, args, kwargs) if has_mode else NotImplemented
    if result is not NotImplemented:
        return result
    args, kwargs = _traced(args), {name: _traced(each) for name, each in kwargs.items()}
    return call_as(OPERATION, function, *args, **kwargs)


@contextlib.contextmanager
def gate_in_use() -> Iterator[None]:
    was, waiting, overriding.in_use = overriding.in_use, len(overriding.on_first_use), True
    try:
        yield
    finally:
        overriding.in_use = was or len(overriding.on_first_use) < waiting


def loaded_parts() -> list[str]:
    """The runtime's modules. One that is loaded during a trace has no entrances in it."""
    return [name for name in list(sys.modules) if _is_within(name, RUNTIME)]


def _comparing_sizes() -> Iterator[Replacement]:
    for part, members in COMPARING_SIZES.items():
        if module := sys.modules.get(f"{RUNTIME}.{part}"):
            for *path, name in (member.split(".") for member in members.split()):
                owner = functools.reduce(getattr, path, module)
                yield owner, name, running_as(OPERATION, vars(owner)[name])


def entrances() -> Iterator[Replacement]:
    for library in filter(None, map(sys.modules.get, _LIBRARIES.split())):
        yield library, "__class__", _with_entrances(type(library))  # type: ignore[arg-type]
    for name in loaded_parts():
        module, part = sys.modules[name], name.removeprefix(f"{RUNTIME}.")
        is_inner = _is_within(part, _INNER) and part != "_tensor.assignments"
        yield from _replaced_in(module, functools.partial(_in_runtime, is_inner))
        # Every part tells a traced value from an eager tensor, and an open size from an int.
        if "isinstance" not in vars(module) and not _is_within(part, "vision.models"):
            yield module, "isinstance", _isinstance
    yield from _replaced_in(Value, entered)
    layers = {base for each in vars(paddle.nn).values() if isinstance(each, type) for base in each.__mro__}
    for layer in (each for each in layers if "forward" in vars(each)):
        yield layer, "forward", running_as(PADDLE, vars(layer)["forward"])
    # One of Paddle's layers, such as a container, may call one of the model's.
    for layer in (paddle.nn.Layer, HooksMixin):
        yield layer, "__call__", running_as(MODEL, vars(layer)["__call__"])
    yield from _comparing_sizes()
    yield overriding, "take_over", _through_gate
    yield overriding, "first_answer", running_as(MODEL, overriding.first_answer)
