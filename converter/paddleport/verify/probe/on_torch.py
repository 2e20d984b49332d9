"""The original's side: reading torch's tensors, and watching its operations for draws, choices and rounding."""

from __future__ import annotations

import contextlib
import functools
import importlib
from collections.abc import Callable
from functools import cache
from time import perf_counter
from typing import Any

import numpy as np
import torch
import torch.nn.attention.flex_attention
import torch.utils.checkpoint
from torch.utils._python_dispatch import TorchDispatchMode, _get_current_dispatch_mode, _pop_mode_temporarily

from . import shadows
from .choices import ANGLES, ORDERINGS, Choice
from .frameworks import Framework, announce_writes, wrap
from .observer import Observer
from .recording import Array
from .sketches import Snapshot

_DISTRIBUTIONS = {"rand": "uniform", "randn": "normal", "randint": "random"}
_PARAMETER_NAMES = {"from": "low", "to": "high"}
_DEFAULTS = {"uniform": {"low": 0.0, "high": 1.0}, "normal": {"mean": 0.0, "std": 1.0}}
_UNINITIALISED = ("empty", "empty_like", "empty_strided", "new_empty", "new_empty_strided")
_COMPARISONS = ("gt", "ge", "lt", "le", "eq", "ne")
_ROUNDINGS = ("floor", "ceil", "round", "trunc", "sign", "_to_copy")
# Their many small operations draw nothing, so they are not watched.
_PLAIN_OPTIMIZERS = ("sgd", "adam", "rmsprop", "adagrad", "adadelta", "adamax", "nadam", "radam")
# Draws whose first operand is the weights or the rate.
_WEIGHTED = ("multinomial", "poisson", "bernoulli")
_KEYS, _EXCLUDING = torch._C.DispatchKey, torch._C._SetExcludeDispatchKeyGuard
_COMPOSITE = _KEYS.CompositeImplicitAutograd
# Kernels whose inner products obey autocast, which torch switches off while an operation is watched.
_AUTOCAST_INSIDE = ("affine_grid_generator", "_trilinear", "linalg_pinv")
# The shape of a generator's state, which is of another kind on Paddle.
_GENERATOR_STATE = torch.get_rng_state().shape

# The distribution, its numbers, what was drawn, and the tensor that it was drawn from.
OnDraw = Callable[[str, dict[str, float], Snapshot, Any], None]


def _array(tensor: Any) -> Array:
    # Through DLPack, because memory that `numpy()` has seen cannot be resized.
    readable = tensor.detach() if tensor.layout == torch.strided else tensor.detach().to_dense()
    readable = readable.clone() if readable._is_zerotensor() else readable  # it has no memory
    readable = readable.float() if readable.dtype == torch.bfloat16 else readable
    return np.from_dlpack(readable.resolve_conj().resolve_neg().cpu())


def _arguments(operator: Any, args: Any, kwargs: Any) -> dict[str, Any]:
    declared = operator._schema.arguments
    defaults = {each.name: each.default_value for each in declared}
    return {**defaults, **dict(zip(defaults, args)), **kwargs}


def _uncompiled(model: Any = None, *, disable: bool = False, **options: Any) -> Any:
    """A module still gets its wrapper, whose `_orig_mod` shows in the names of its weights."""
    if model is None:
        return functools.partial(_uncompiled, disable=disable)
    is_wrapped = isinstance(model, torch.nn.Module) and not disable
    return importlib.import_module("torch._dynamo").disable(model) if is_wrapped else model


class Torch(Framework):
    package, tensor_type = "torch", torch.Tensor
    description = f"torch {torch.__version__}"
    unwatched = torch._C._DisableTorchDispatch

    def __init__(self) -> None:
        super().__init__()
        # Whether operations are run on shadows too, and the epsilon of the coarsest dtype among their results.
        self.is_shadowing, self.coarsest = False, 0.0
        self.on_write: Callable[[str, list[Any], Any], None] | None = None
        self.last_choice: tuple[Any, Any, Any, Any] | None = None

    def snapshot(self, tensor: Any) -> Snapshot | None:
        if tensor.is_nested or (tensor.dtype == torch.uint8 and tensor.shape == _GENERATOR_STATE):
            return None
        dtype = str(tensor.dtype).removeprefix("torch.")
        tracked = tensor.requires_grad if torch.is_grad_enabled() else None
        try:
            with self.unwatched():
                if shadow := shadows.shadow_of(tensor):
                    return Snapshot(dtype, _array(tensor), tracked, _array(shadow.values), shadow.precision)
                return Snapshot(dtype, _array(tensor), tracked)
        except (RuntimeError, TypeError, ValueError, BufferError):  # meta, batched by vmap, not yet materialised
            return None

    def requires_grad(self, tensor: Any) -> bool:
        try:
            return bool(tensor.requires_grad) and tensor.is_leaf is not None
        except RuntimeError:  # a view from `no_grad` whose base was written to since
            return False

    def attach(self, observer: Observer) -> None:
        super().attach(observer)
        announce_writes(torch, "save")
        torch.compile = _uncompiled
        wrap(torch.autograd, "_engine_run_backward", self._run_backward)
        for name in _PLAIN_OPTIMIZERS:
            wrap(self.module(f"optim.{name}"), name, self._call_unwatched)
        with contextlib.suppress(ImportError):
            announce_writes(importlib.import_module("safetensors.torch"), "save_file")
        if torch.cuda.is_available():  # these kernels draw their dropout masks inside, where they cannot be recorded
            torch.backends.cudnn.enabled = False
            for kernel in ("flash", "mem_efficient", "cudnn"):
                getattr(torch.backends.cuda, f"enable_{kernel}_sdp")(False)
        # Stopping early would skip statements that Paddle runs.
        torch.utils.checkpoint._enable_checkpoint_early_stop = False

    def catch_draws(self, on_draw: OnDraw) -> None:
        # It would insist on being compiled, which torch does not do while draws are watched.
        torch.nn.attention.flex_attention._FLEX_ATTENTION_DISABLE_COMPILE_DEBUG = True
        self._operations = _Operations(self, on_draw).__enter__()

    def _run_backward(self, _: Any, call: Callable[[], Any]) -> Any:
        """Without shadows only Python's calls are watched, since only hooks and recomputed blocks can draw."""
        if self.is_shadowing or _get_current_dispatch_mode() is not self._operations:
            return call()
        with _pop_mode_temporarily(), _PythonCalls(self._operations):
            return call()

    def _call_unwatched(self, _: Any, call: Callable[[], Any]) -> Any:
        with self.unwatched():
            return call()

    def catch_exits(self, on_exit: Callable[[Any], None]) -> None:
        """Call `on_exit` when Python or NumPy reads the values of a tensor that has a shadow."""

        def leaving(usual: Callable[..., Any]) -> Callable[..., Any]:
            @functools.wraps(usual)
            def method(tensor: Any, *args: Any, **kwargs: Any) -> Any:
                if self.is_shadowing and shadows.has_shadow(tensor):
                    on_exit(tensor)
                return usual(tensor, *args, **kwargs)

            return method

        for name in ("item", "tolist", "numpy", "__float__"):
            setattr(torch.Tensor, name, leaving(getattr(torch.Tensor, name)))

    def choice_behind(self, tensor: Any) -> Choice | None:
        """The operation that just made this tensor, if a rounding error or a tie could change its result."""
        if not self.last_choice:
            return None
        (operator, args, kwargs, result), self.last_choice = self.last_choice, None
        name, results = operator.overloadpacket.__name__, result if isinstance(result, tuple) else (result,)
        if not any(tensor is each for each in results) or (name in ORDERINGS and tensor.dtype != torch.int64):
            return None
        if name in ANGLES:
            return Choice(name, [])
        given = args[: 1 + (name in _COMPARISONS)]
        if name not in ORDERINGS and not any(shadows.has_shadow(each) for each in given if torch.is_tensor(each)):
            return None
        if (name == "_to_copy" and (tensor.is_floating_point() or tensor.dtype == torch.bool)) or args[0].is_complex():
            return None
        operands = [self.snapshot(each) if torch.is_tensor(each) else float(each) for each in given]
        options = _arguments(operator, args, kwargs)
        if None in operands or options.get("decimals"):
            return None
        is_stable = name in ("argmax", "argmin", "max", "min") or bool(options.get("stable"))
        return Choice(name, operands, options.get("dim"), is_stable, options.get("sorted", True))  # type: ignore[arg-type]

    def seconds_per_operation(self) -> float:
        self.is_shadowing, one = False, torch.ones(1)

        def cost() -> float:
            start, watched = perf_counter(), self.stopwatch.watching
            for _ in range(50):
                one + one
            return (perf_counter() - start - self.stopwatch.watching + watched) / 50

        watching = sorted(cost() for _ in range(5))[2]
        with self.unwatched():
            return max(watching - sorted(cost() for _ in range(5))[2], 0.0)


def _has_kernel(operator: Any, key: Any) -> bool:
    """Queries such as `sym_size` arrive as operators, though the dispatcher does not know them."""
    return bool(torch._C._dispatch_has_kernel(operator.name()) and operator.has_kernel_for_dispatch_key(key))


@cache
def _role(operator: Any) -> str | None:
    if not hasattr(operator, "overloadpacket"):  # flex_attention, cond: operators that take functions
        return None
    name = operator.overloadpacket.__name__
    if name in _UNINITIALISED:
        return "empty"
    is_random = torch.Tag.nondeterministic_seeded in operator.tags
    if _has_kernel(operator, _COMPOSITE) and (is_random or not _has_kernel(operator, _KEYS.CPU)):
        return "composite"
    if name in _AUTOCAST_INSIDE:
        return "autocast"
    if not is_random or "attention" in name or "rnn" in name:
        return "choice" if name in (*ANGLES, *ORDERINGS, *_COMPARISONS, *_ROUNDINGS) else None
    name = name.removesuffix("_like").removesuffix("_")
    return str(_DISTRIBUTIONS.get(name, name))


def _with_autocast(operator: Any) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        with torch.overrides.enable_reentrant_dispatch():  # the program's own state
            on_cpu, on_cuda = map(torch.is_autocast_enabled, ("cpu", "cuda"))
        with _EXCLUDING(_KEYS.AutocastCPU, not on_cpu), _EXCLUDING(_KEYS.AutocastCUDA, not on_cuda):
            return operator(*args, **kwargs)

    return call


class _PythonCalls(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    def __init__(self, operations: _Operations) -> None:
        super().__init__()
        self._operations = operations

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        with contextlib.nullcontext() if _get_current_dispatch_mode() is self._operations else self._operations:
            return function(*args, **(kwargs or {}))


class _Operations(TorchDispatchMode):  # type: ignore[misc]
    supports_higher_order_operators = True

    def __init__(self, framework: Torch, on_draw: OnDraw) -> None:
        super().__init__()
        self._framework, self._on_draw, self._shadows = framework, on_draw, shadows.Shadows()

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # otherwise torch imports its compiler, which takes seconds

    def __torch_dispatch__(self, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        entered, framework, kwargs = perf_counter(), self._framework, kwargs or {}
        role, plan, stopwatch = _role(operator), shadows.plan_of(operator), framework.stopwatch
        if role == "composite" and (types or any(getattr(each, "is_nested", False) for each in args)):
            return operator(*args, **kwargs)
        if role == "composite":  # in inference mode, dropout and its like arrive whole
            with self:
                return operator._op_dk(_COMPOSITE, *args, **kwargs)
        watched = stopwatch.watching
        is_followed = framework.is_shadowing and plan.is_followed and not types and role in (None, "choice", "autocast")
        # torch switches these off in here, and a kernel that conjugates lazily, as `pinv` does, then answers wrongly.
        with _EXCLUDING(_KEYS.Conjugate, False), _EXCLUDING(_KEYS.Negative, False):
            written = shadows.written_by(plan, args, kwargs) if plan.written else []
            if written and framework.on_write:
                framework.on_write(operator.overloadpacket.__name__, written, args)
            computed = self._shadows.before_write(operator, plan, args, kwargs, written) if is_followed else None
            started = perf_counter()
            result = (_with_autocast(operator) if role == "autocast" else operator)(*args, **kwargs)
            spent = perf_counter() - started
            if computed:
                self._shadows.give(plan, result, *computed)
            elif is_followed and not written:
                self._shadows.after(operator, plan, args, kwargs, result)
            else:
                shadows.forget(*written)
        if type(result) is torch.Tensor:
            framework.coarsest = max(framework.coarsest, shadows.PRECISIONS.get(result.dtype, 0.0))
        if role == "choice":
            framework.last_choice = operator, args, kwargs, result
        elif role == "empty":
            result.zero_()
        elif role and role != "autocast":
            self._note_draw(role, _arguments(operator, args, kwargs), result, plan)
        elif plan.is_followed:
            framework.last_choice = None
        stopwatch.watching, stopwatch.operations = watched + perf_counter() - entered - spent, stopwatch.operations + 1
        return result

    def _note_draw(self, role: str, given: dict[str, Any], drawn: Any, plan: shadows.Plan) -> None:
        numbers = {_PARAMETER_NAMES.get(name, name): value for name, value in given.items()}
        parameters = _DEFAULTS.get(role, {}) | {n: v for n, v in numbers.items() if type(v) in (int, float)}
        weights = given["self"] if role in _WEIGHTED and not plan.written and "p" not in parameters else None
        if role == "native_dropout":  # what dropout calls on a GPU
            role, drawn, parameters = "bernoulli", drawn[1].to(drawn[0].dtype), {"p": 1 - parameters["p"]}
        elif role == "rrelu_with_noise":  # it leaves its slopes in an argument, and draws only in training
            role, drawn = "uniform", numbers["noise"] if numbers["training"] else None
            parameters = {"low": numbers["lower"], "high": numbers["upper"]}
        if isinstance(drawn, torch.Tensor) and (snapshot := self._framework.snapshot(drawn)):
            self._on_draw(role, parameters, snapshot, weights)
