"""The original's side: reading torch's tensors and catching its random draws."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
import torch.nn.attention.flex_attention
import torch.utils.checkpoint
from torch.utils._python_dispatch import TorchDispatchMode

from .frameworks import Framework
from .observer import Observer
from .sketches import Snapshot

_DISTRIBUTIONS = {"rand": "uniform", "randn": "normal", "randint": "random"}
_PARAMETER_NAMES = {"from": "low", "to": "high"}
_DEFAULTS = {"uniform": {"low": 0.0, "high": 1.0}, "normal": {"mean": 0.0, "std": 1.0}}
_UNINITIALISED = ("empty", "empty_like", "empty_strided", "new_empty", "new_empty_strided")
_KEYS, _EXCLUDING = torch._C.DispatchKey, torch._C._SetExcludeDispatchKeyGuard
_COMPOSITE = _KEYS.CompositeImplicitAutograd
# The shape of a generator's state, which is of another kind on Paddle.
_GENERATOR_STATE = torch.get_rng_state().shape

OnDraw = Callable[[str, dict[str, float], Snapshot], None]


class Torch(Framework):
    package, tensor_type = "torch", torch.Tensor
    description = f"torch {torch.__version__}"

    def snapshot(self, tensor: Any) -> Snapshot | None:
        if tensor.is_nested or (tensor.dtype == torch.uint8 and tensor.shape == _GENERATOR_STATE):
            return None
        tracked = tensor.requires_grad if torch.is_grad_enabled() else None
        try:
            with torch._C._DisableTorchDispatch():
                readable = tensor.detach().to_dense().clone()  # memory that NumPy has seen cannot be resized
                values = (readable.float() if tensor.dtype == torch.bfloat16 else readable).numpy(force=True)
        except (RuntimeError, TypeError, ValueError):  # meta, batched by vmap, not yet materialised
            return None
        return Snapshot(str(tensor.dtype).removeprefix("torch."), values, tracked)

    def requires_grad(self, tensor: Any) -> bool:
        return bool(tensor.requires_grad)

    def attach(self, observer: Observer) -> None:
        super().attach(observer)
        # Stopping early would skip statements that Paddle runs.
        torch.utils.checkpoint._enable_checkpoint_early_stop = False

    def catch_draws(self, on_draw: OnDraw) -> None:
        # It would insist on being compiled, which torch does not do while draws are watched.
        torch.nn.attention.flex_attention._FLEX_ATTENTION_DISABLE_COMPILE_DEBUG = True
        _Draws(self, on_draw).__enter__()


@cache
def _role(operator: Any) -> str | None:
    if not hasattr(operator, "overloadpacket"):  # flex_attention, cond: operators that take functions
        return None
    name = operator.overloadpacket.__name__
    if name in _UNINITIALISED:
        return "empty"
    if torch.Tag.nondeterministic_seeded not in operator.tags:
        return None
    if operator.has_kernel_for_dispatch_key(_COMPOSITE):
        return "composite"
    if "attention" in name or "rnn" in name:
        return None
    name = name.removesuffix("_like").removesuffix("_")
    return str(_DISTRIBUTIONS.get(name, name))


class _Draws(TorchDispatchMode):  # type: ignore[misc]
    supports_higher_order_operators = True

    def __init__(self, framework: Torch, on_draw: OnDraw) -> None:
        super().__init__()
        self._framework, self._on_draw = framework, on_draw

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # otherwise torch imports its compiler, which takes seconds

    def __torch_dispatch__(self, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        role = _role(operator)
        if role == "composite":  # in inference mode, dropout arrives whole
            with self:
                return operator._op_dk(_COMPOSITE, *args, **(kwargs or {}))
        # torch switches these off in here, and a kernel that conjugates lazily, as `pinv` does, then answers wrongly.
        with _EXCLUDING(_KEYS.Conjugate, False), _EXCLUDING(_KEYS.Negative, False):
            result = operator(*args, **(kwargs or {}))
        if role == "empty":
            return result.zero_()
        if role is not None:
            drawn, declared = result, operator._schema.arguments
            given = {each.name: each.default_value for each in declared} | dict(
                zip((each.name for each in declared), args)
            )
            numbers = {_PARAMETER_NAMES.get(name, name): value for name, value in (given | (kwargs or {})).items()}
            parameters = _DEFAULTS.get(role, {}) | {n: v for n, v in numbers.items() if type(v) in (int, float)}
            if role == "native_dropout":  # what dropout calls on a GPU
                role, drawn, parameters = "bernoulli", result[1].to(result[0].dtype), {"p": 1 - parameters["p"]}
            elif role == "rrelu_with_noise":  # it leaves its slopes in an argument, and draws only in training
                role, drawn = "uniform", numbers["noise"] if numbers["training"] else None
                parameters = {"low": numbers["lower"], "high": numbers["upper"]}
            if isinstance(drawn, torch.Tensor) and (snapshot := self._framework.snapshot(drawn)):
                self._on_draw(role, parameters, snapshot)
        return result
