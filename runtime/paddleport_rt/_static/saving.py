"""`paddle.jit.save` for converted models: the files are kept only if they give the eager model's answers."""

from __future__ import annotations

import contextlib
import os
import tempfile
import time
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import paddle
from paddle.jit.api import save as paddles_save
from paddle.jit.dy2static.convert_call_func import convert_call
from paddle.jit.dy2static.program_translator import StaticFunction
from paddle.jit.dy2static.utils import patch_method_guard
from paddle.static import InputSpec

from .._core import tracing
from .._core.aliases import native_is_contiguous
from .._core.dtypes import Tensor
from .._core.errors import UnsupportedError, refuse
from ..nn.modules.module import Module
from . import forms, inference, probes
from .probes import Probe

_NAME = "paddle.jit.save"


class FunctionModule(Module):
    def __init__(self, function: Any) -> None:
        super().__init__()
        self.function = function
        self.eval()

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        rewriting = tracing.current and tracing.current.rewriting
        return (convert_call(self.function) if rewriting else self.function)(*args, **kwargs)


def _remembered_specs(function: Any) -> Any:
    if not isinstance(function, StaticFunction):
        return None
    last_key = function._program_cache._recent_cache_key
    last_call = getattr(function, "last_call_input_spec", None) or (last_key and last_key.input_args_with_spec)
    return function._function_spec.input_spec or last_call


def _packed(tensor: Tensor) -> Tensor:
    """Paddle writes a view's memory, not its elements."""
    if native_is_contiguous(tensor) and not tensor.offset:
        return tensor
    with paddle.base.dygraph.guard():
        packed = paddle.assign(tensor.detach()).contiguous()
    packed.name = tensor.name
    return packed


@contextlib.contextmanager
def _ready_to_save(layer: Any, specs: Any) -> Iterator[None]:
    """Paddle saves only parameters and buffers, but a program also reads tensors from attributes and globals."""
    static = paddle.jit.to_static(layer.forward, input_spec=specs, full_graph=True, backend=None)
    if (signature := static._function_spec).varargs_name:  # Paddle wants a name for each argument
        signature._arg_names += [f"{signature.varargs_name}_{n}" for n in range(len(signature._arg_names), len(specs))]

    def tensors() -> dict[str, Tensor]:
        others = [each for each in vars(layer).values() if isinstance(each, StaticFunction)]
        programs = [program for each in (static, *others) for program in each.program_cache.concrete_programs()]
        used = {tensor.name: _packed(tensor) for program in programs for tensor in program.parameters[0]}
        return {tensor.name: tensor for tensor in type(layer).to_static_state_dict(layer).values()} | used

    with patch_method_guard(layer, "forward", static), patch_method_guard(layer, "to_static_state_dict", tensors):
        yield


def _write(layer: Any, path: Path, specs: Any, configs: dict[str, Any], gradients: bool) -> None:
    with probes.undisturbed(layer), paddle.set_grad_enabled(gradients), _ready_to_save(layer, specs):
        paddles_save(layer, str(path), **{"skip_prune_program": True, **configs})


def _check(path: Path, layer: Any, expected: list[Probe], is_random: bool) -> None:
    loaded = paddle.jit.load(str(path))
    loaded.eval()
    for arguments, outputs in expected:
        inputs = probes.leaves(arguments)
        try:
            with probes.undisturbed(None):
                problem = probes.difference(outputs, probes.run(loaded, inputs), values=not is_random)
        except Exception as error:
            problem = f"it fails: {error}"
        if problem:
            advice = "; the model is in training mode, so call eval() first" if layer.training else ""
            shapes = ", ".join(str(list(tensor.shape)) for tensor in inputs)
            refuse(
                _NAME,
                f"the program differs from the eager model, so it was not saved. Given {shapes}, {problem}{advice}",
            )


def _check_inference(path: Path, layer: Any, expected: list[Probe], is_random: bool, seconds: float) -> None:
    if inference.problem_of(path, expected, is_random, seconds) is None:
        return
    inference.keep_from_onednn(path)
    _check(path, layer, expected, is_random)
    if problem := inference.problem_of(path, expected, is_random, seconds):
        refuse(
            _NAME,
            f"the program was not saved, because with Paddle Inference's default settings {problem}. "
            "Pass paddle_inference=False if only paddle.jit.load, or a Config that you have checked, will run it",
        )


def save_checked(
    layer: Any, path: Any, specs: Any, calls: Sequence[Any], paddle_inference: bool = False, **configs: Any
) -> None:
    """Save, and compare on the arguments of these calls."""
    with probes.undisturbed(None):
        expected = probes.answers(layer, [*calls, *calls[:1]])
        paddle.rand([1])  # on to other numbers
        is_random = any(
            probes.difference(first.outputs, second.outputs)
            for first, second in zip(expected, probes.answers(layer, list(calls[:1])))
        )
    if is_random and any(each.training for each in paddle.nn.Layer.sublayers(layer, include_self=True)):
        refuse(_NAME, "the model is in training mode, where its outputs are random; call eval() first")
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        try:
            _write(layer, Path(folder, target.name), specs, configs, gradients=True)
        except UnsupportedError:  # such as an autograd.Function, whose forward pass alone can be traced
            _write(layer, Path(folder, target.name), specs, configs, gradients=False)
        start = time.monotonic()
        _check(Path(folder, target.name), layer, expected, is_random)
        if paddle_inference and expected:
            patience = 30 + 20 * (time.monotonic() - start)  # some of its kernels hang
            _check_inference(Path(folder, target.name), layer, expected, is_random, patience)
        for file in Path(folder).iterdir():
            file.replace(target.parent / file.name)


def save(layer: Any, path: Any, input_spec: Any = None, *, plain_kernels: bool = False, **configs: Any) -> None:
    with forms.using({} if plain_kernels else forms.FOR_DEPLOYMENT):
        _save(layer, path, input_spec, **configs)


def _save(layer: Any, path: Any, input_spec: Any, *, paddle_inference: bool = True, **configs: Any) -> None:
    function = layer.forward if isinstance(layer, paddle.nn.Layer) else layer
    given = _remembered_specs(function) if input_spec is None else input_spec
    # Paddle says what is missing, or saves a part of the model, for which there is no eager answer.
    if (
        not isinstance(given, (list, tuple))
        or not os.path.basename(path)
        or {"output_spec", "skip_forward"} & {*configs}
    ):
        return paddles_save(layer, path, input_spec, **configs)
    eager = function.dygraph_function if isinstance(function, StaticFunction) else function
    layer = layer if isinstance(layer, paddle.nn.Layer) else FunctionModule(eager)
    specs = paddle.utils.map_structure(lambda x: InputSpec.from_tensor(x) if isinstance(x, Tensor) else x, list(given))
    with patch_method_guard(layer, "forward", layer.forward if isinstance(layer, FunctionModule) else eager):
        is_example = not any(isinstance(each, InputSpec) for each in paddle.utils.flatten(given))
        calls = [list(given)] if is_example else probes.made_for(layer, specs)
        save_checked(layer, path, specs, calls, paddle_inference, **configs)
    if not calls:
        warnings.warn(
            f"{path} was not compared with the eager model, which took none of the inputs tried", stacklevel=4
        )
    return None
