"""From a module to a checked ONNX file."""

from __future__ import annotations

import importlib.util
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import paddle
from paddle.static import InputSpec

from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._static import forms, probes
from .._static.saving import save_checked
from ..jit._open_sizes import for_each_tensor, resized
from ..jit._trace import ByPosition
from ..serialization.formats.stored import writing

_NAME = "torch.onnx.export"
# They choose torch's exporter, or steer its logging and optimizing. The file's answers do not depend on them.
_WITHOUT_EFFECT = {"verbose", "do_constant_folding", "dynamo", "optimize", "verify", "external_data", "fallback"}
_DEFAULTS = {"export_params": True, "keep_initializers_as_inputs": False}
# In a process of its own, because paddle2onnx ends the process on some programs.
_CONVERT = """
import pathlib, sys, paddle2onnx
model = paddle2onnx.export("model.json", "model.pdiparams", opset_version=int(sys.argv[1]), auto_upgrade_opset=False)
pathlib.Path("model.onnx").write_bytes(model)
"""


def _converted(folder: str, opset: int) -> Any:
    import onnx

    run = subprocess.run([sys.executable, "-c", _CONVERT, str(opset)], cwd=folder, capture_output=True, text=True)
    if run.returncode or not Path(folder, "model.onnx").stat().st_size:
        errors = [line.strip() for line in (run.stdout + run.stderr).splitlines() if "error" in line.lower()]
        refuse(_NAME, f"paddle2onnx cannot convert this model at opset {opset}. {' '.join(errors[:4])}")
    return onnx.load(Path(folder, "model.onnx"))


def _name_ends(graph: Any, outputs: list[str], axes: dict[str, Any]) -> None:
    import onnx

    for value, name in zip(graph.output, outputs):
        graph.node.append(onnx.helper.make_node("Identity", [value.name], [name]))
        value.name = name
    for value in (*graph.input, *graph.output):
        named = axes.get(value.name, ())
        for axis in named:
            label = named[axis] if isinstance(named, dict) else f"{value.name}_dynamic_axes_{axis}"
            value.type.tensor_type.shape.dim[axis].dim_param = label


def _check(model: bytes, names: list[str], expected: list[probes.Probe]) -> None:
    import onnxruntime

    for arguments, outputs in expected:
        inputs = dict(zip(names, probes.leaves(arguments)))
        try:
            session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
            found = session.run(None, {each.name: inputs[each.name].numpy() for each in session.get_inputs()})
            problem = probes.difference(outputs, [paddle.to_tensor(each) for each in found])
        except Exception as error:
            problem = f"it fails: {error}"
        if problem:
            shapes = ", ".join(str(list(each.shape)) for each in inputs.values())
            refuse(_NAME, f"the file is not the eager model, and was not written. Given {shapes}, {problem}")


def _calls(model: Any, examples: list[Any], opened: dict[tuple[int, int], str]) -> list[Any]:
    """The examples, and the same with each named size changed, as far as the model takes that."""
    calls = [examples]
    for label in dict.fromkeys(opened.values()):
        group = frozenset(place for place in opened if opened[place] == label)
        size = max(probes.leaves(examples)[number].shape[dim] for number, dim in group)
        others = (resized(examples, group, other) for other in (size + 1, 2 * size))
        calls += [call for call in others if probes.accepts(model, call)][:1]
    return calls


def export_checked(
    module: Any,
    args: Any,
    kwargs: dict[str, Any],
    file: Any,
    inputs: list[str],
    outputs: list[str],
    opset: int | None,
    axes: dict[str, Any],
    options: dict[str, Any],
) -> None:
    for name, value in options.items():
        if name not in _WITHOUT_EFFECT and value is not None and _DEFAULTS.get(name) is not value:
            refuse(_NAME, f"{name} is not supported; leave it out, and name open sizes with dynamic_axes")
    if file is None:
        refuse(_NAME, "it gives no ONNXProgram here; pass the file to write")
    if missing := [name for name in ("paddle2onnx", "onnxruntime") if not importlib.util.find_spec(name)]:
        raise ModuleNotFoundError(f"{_NAME} needs more packages: pip install {' '.join(missing)}", name=missing[0])
    args = list(args) if isinstance(args, tuple) else [args]
    if args and isinstance(args[-1], dict):
        kwargs = {**args.pop(), **kwargs}
    model, examples = ByPosition(module, list(kwargs), len(args)), [*args, *kwargs.values()]
    tensors = probes.leaves(examples)
    inputs += [f"input_{number}" for number in range(len(inputs), len(tensors))]
    opened = {
        (number, axis % tensor.ndim): named[axis] if isinstance(named, dict) else f"axis {axis}"
        for number, tensor in enumerate(tensors)
        for named in [axes.get(inputs[number], ())]
        for axis in named
    }

    def spec(number: int, tensor: Tensor) -> InputSpec:
        shape = [None if (number, dim) in opened else size for dim, size in enumerate(tensor.shape)]
        return InputSpec(shape, tensor.dtype, inputs[number])

    modes = {each: each.training for each in module.modules()}
    model.eval()
    try:
        # As in the file that torch writes, ONNX's own operators decide about NaN and about indices out of range.
        with tempfile.TemporaryDirectory() as folder, forms.using({}):
            calls = _calls(model, examples, opened)
            save_checked(model, Path(folder, "model"), for_each_tensor(examples, spec), calls)
            converted = _converted(folder, opset or 18)
        _name_ends(converted.graph, outputs, axes)
        _check(data := converted.SerializeToString(), inputs, probes.answers(model, calls))
    finally:
        for each, training in modes.items():
            each.training = training
    with writing(file) as opened_file:
        opened_file.write(data)
