"""`torch.jit.trace`. A traced module runs as ordinary Python, and becomes a Paddle program when it is saved."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Iterator
from typing import Any

import paddle

from .._core.dtypes import Tensor, cast
from .._core.kernels import map_tensors
from .._static import probes
from .._static.saving import FunctionModule
from ..nn.modules.module import Module
from ._modules import Facade, needs_facade
from ._script import ScriptFunction


class TracerWarning(Warning):
    pass


class ByPosition(Module):
    """Takes by position what the module was traced with by keyword."""

    def __init__(self, module: Module, keywords: list[str], first: int = 0) -> None:
        super().__init__()
        self.module, self.keywords, self.first, self.training = module, keywords, first, module.training

    def forward(self, *args: Any) -> Any:
        if not self.keywords:
            return self.module(*args)
        return self.module(*args[: self.first], **dict(zip(self.keywords, args[self.first :])))


class TracedModule(Facade):
    """Runs its source in the mode that it was traced in."""

    def __init__(self, source: Module) -> None:
        super().__init__(source, lambda child: TracedModule(child) if needs_facade(child) else child)
        self.__dict__["_modes"] = [(module, module.training) for module in source.modules()]

    @contextlib.contextmanager
    def _as_traced(self) -> Iterator[None]:
        """As in torch, `train()` and `eval()` do not change what was traced."""
        now = [(module, module.training) for module, _ in self._modes]
        for module, training in self._modes:
            vars(module)["training"] = training
        try:
            yield
        finally:
            for module, training in now:
                vars(module)["training"] = training

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        with self._as_traced():
            return self._source(*args, **kwargs)


class TopLevelTracedModule(TracedModule):
    """Keeps the examples, from which saving builds a program."""

    def __init__(self, source: Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        super().__init__(source)
        function = source.function if isinstance(source, FunctionModule) else source.forward
        self.__dict__.update(
            _by_position=ByPosition(source, list(kwargs)),
            _examples=map_tensors(lambda tensor: tensor.detach().clone(), [*args, *kwargs.values()]),
            _dtypes={name: tensor.dtype for name, tensor in _named_tensors(source)},
            _names=list(kwargs) or _positional_names(function)[: len(args)],
        )
        probes.answers(self._by_position, [self._examples])

    def _present_examples(self) -> list[Any]:
        """The examples follow the weights into another dtype, as after `double()`."""
        changes = {self._dtypes.get(name): tensor.dtype for name, tensor in _named_tensors(self._source)}
        return map_tensors(lambda tensor: cast(tensor, changes.get(tensor.dtype, tensor.dtype)), self._examples)


class TracedFunction(ScriptFunction):
    def __init__(self, module: TopLevelTracedModule) -> None:
        self._traced_module, self.save = module, module.save

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._traced_module(*args, **kwargs)


def _named_tensors(module: Module) -> list[tuple[str, Tensor]]:
    """In reverse order, so that in a dict by dtype the first weight wins: it is the one that the input meets."""
    return [*module.named_parameters(), *module.named_buffers()][::-1]


def _positional_names(function: Any) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]


def trace(
    func: Any,
    example_inputs: Any = None,
    optimize: bool | None = None,
    # torch checks what it recorded. Here the module is its own source, and saving always checks.
    check_trace: bool = True,
    check_inputs: Any = None,
    check_tolerance: float = 1e-5,
    strict: bool = True,
    *,
    example_kwarg_inputs: dict[str, Any] | None = None,
) -> Any:
    if isinstance(func, (TracedModule, TracedFunction)):
        return func
    if example_inputs is None and example_kwarg_inputs is None:
        raise RuntimeError("example_kwarg_inputs should be a dict")
    if inspect.ismethod(func) and isinstance(func.__self__, Module) and func.__name__ == "forward":
        func = func.__self__
    single = isinstance(example_inputs, (paddle.Tensor, dict))
    args = () if example_inputs is None else (example_inputs,) if single else tuple(example_inputs)
    source = func if isinstance(func, Module) else FunctionModule(func)
    traced = TopLevelTracedModule(source, args, {} if args else example_kwarg_inputs or {})
    return traced if source is func else TracedFunction(traced)


def trace_module(mod: Module, inputs: dict[str, Any], *options: Any, **more: Any) -> Any:
    """The other methods can be called, and are not saved."""
    if "forward" not in inputs:
        raise NotImplementedError(
            "torch.jit.trace_module: only forward can be saved; trace a module that calls the method"
        )
    if more.pop("example_inputs_is_kwarg", False):
        return trace(mod, None, *options, example_kwarg_inputs=inputs["forward"], **more)
    return trace(mod, inputs["forward"], *options, **more)
