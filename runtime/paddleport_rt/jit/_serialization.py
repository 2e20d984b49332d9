"""`torch.jit.save` and `load`. The file is a zip archive that holds what `paddle.jit.save` writes."""

from __future__ import annotations

import contextlib
import io
import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import paddle

from .. import serialization
from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._core.kernels import map_tensors
from .._core.second_order import is_recording
from .._static import probes
from .._static.saving import save_checked
from ..nn.modules.module import Module
from ..serialization.formats.stored import writing
from ._modules import FrozenModule, RecursiveScriptModule, ScriptModule
from ._open_sizes import attempts
from ._trace import TopLevelTracedModule, TracedFunction
from ._unpickling import unpickle_module

_MANIFEST, _PICKLED, _PROGRAM, _WEIGHTS = "paddleport.json", "module.pt", "model.json", "model.pdiparams"
_FORMAT = 1


def _outline(result: Any) -> Any:
    """How the flat outputs of a program are nested."""
    if isinstance(result, dict):
        return {"dict": [[key, _outline(item)] for key, item in result.items()]}
    if isinstance(result, (list, tuple)):
        return {"list" if isinstance(result, list) else "tuple": list(map(_outline, result))}
    return "tensor" if isinstance(result, Tensor) else {"constant": result}


def _nested(outline: Any, outputs: Iterator[Tensor]) -> Any:
    if outline == "tensor":
        return next(outputs)
    ((kind, parts),) = outline.items()
    if kind == "dict":  # Paddle orders outputs by key
        filled = {key: _nested(part, outputs) for key, part in sorted(parts, key=lambda pair: pair[0])}
        return {key: filled[key] for key, _ in parts}
    if kind == "constant":
        return parts
    return (list if kind == "list" else tuple)(_nested(part, outputs) for part in parts)


def _export(traced: TopLevelTracedModule) -> tuple[dict[str, bytes], dict[str, Any]]:
    """The files, and what the manifest says of them."""
    model, examples = traced._by_position, traced._present_examples()
    with traced._as_traced(), tempfile.TemporaryDirectory() as folder:
        *hopeful, last = attempts(model, examples)
        for specs, calls in hopeful:
            with contextlib.suppress(Exception):
                save_checked(model, Path(folder, "model"), specs, calls)
                break
        else:
            specs, calls = last
            save_checked(model, Path(folder, "model"), specs, calls)
        with probes.undisturbed(model):
            outline = _outline(model(*map_tensors(paddle.clone, examples)))
        files = {file.name: file.read_bytes() for file in Path(folder).iterdir()}
    inputs = [each for each in paddle.utils.flatten(specs) if isinstance(each, paddle.static.InputSpec)]
    state = traced.state_dict(keep_vars=True)
    manifest = {
        "names": traced._names,
        "inputs": [[list(each.shape), str(tensor.dtype)] for each, tensor in zip(inputs, probes.leaves(examples))],
        "outputs": outline,
        "parameters": {key: tensor.name for key, tensor in traced.named_parameters(remove_duplicate=False)},
        "buffers": {key: tensor.name for key, tensor in traced.named_buffers(remove_duplicate=False) if key in state},
        "modules": {
            path: {"training": each.training, "original_name": getattr(each, "original_name", type(each).__name__)}
            for path, each in traced.named_modules(remove_duplicate=False)
        },
    }
    return files, manifest


class LoadedModule(ScriptModule):
    def __init__(self, files: dict[str, bytes]) -> None:
        super().__init__()
        with tempfile.TemporaryDirectory() as folder:
            for name in {_PROGRAM, _WEIGHTS} & files.keys():
                Path(folder, name).write_bytes(files[name])
            program = paddle.jit.load(os.path.join(folder, "model"))
        self.__dict__.update(_manifest=json.loads(files[_MANIFEST]), _program=program)
        for path, attributes in self._manifest.get("modules", {}).items():
            self._descendant(path).__dict__.update({name: attributes[name] for name in ("training", "original_name")})
        # Paddle adds a number to each name, and drops what the program does not read.
        tensors = {tensor.name.rpartition("_")[0]: tensor for tensor in program.parameters()}
        for registry in ("parameters", "buffers"):
            for key, name in self._manifest[registry].items():
                if name in tensors:
                    path, _, member = key.rpartition(".")
                    vars(self._descendant(path))[f"_{registry}"][member] = tensors[name]
        if "modules" not in self._manifest:  # the first release did not store the modes
            self.eval()

    def _descendant(self, path: str) -> Module:
        module: Module = self
        for name in path.split(".") if path else ():
            module = module._modules.setdefault(name, ScriptModule())
        return module

    def __getstate__(self) -> dict[str, Any]:
        refuse("torch.jit.load", "a loaded program cannot be copied or pickled; load its file again")

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        if not paddle.in_dynamic_mode():
            refuse("torch.jit.load", "a loaded program cannot be exported as part of another; use its source")
        names, wanted = self._manifest["names"][len(args) :], self._manifest["inputs"]
        inputs = probes.leaves([*args, *(kwargs[name] for name in names if name in kwargs)])
        if len(inputs) != len(wanted) or kwargs.keys() - set(names):
            raise RuntimeError(f"forward() was traced with {len(wanted)} tensors, as {self._manifest['names']}")
        for number, (tensor, (shape, dtype)) in enumerate(zip(inputs, wanted)):
            fits = tensor.ndim == len(shape) and all(want in (-1, have) for want, have in zip(shape, tensor.shape))
            if not fits or str(tensor.dtype) != dtype:
                raise RuntimeError(
                    f"input {number} is {tensor.dtype} {list(tensor.shape)}, but the saved program takes {dtype} "
                    f"{shape}, where -1 is any size"
                )
        is_recorded = is_recording(*inputs) if "frozen" in self._manifest else paddle.is_grad_enabled()
        self._program.train() if is_recorded else self._program.eval()  # only decides about gradients
        outputs = probes.leaves(self._program(*inputs))
        return _nested(self._manifest["outputs"], iter(outputs if is_recorded else [each.detach() for each in outputs]))


def _contents(m: Any) -> tuple[dict[str, bytes], dict[str, Any]]:
    if isinstance(m, FrozenModule):
        files, manifest = _contents(m._source)
        return files, {**manifest, "frozen": m._preserved}
    if isinstance(m, (TopLevelTracedModule, TracedFunction)):
        return _export(m._traced_module if isinstance(m, TracedFunction) else m)
    if isinstance(m, LoadedModule):
        refuse("torch.jit.save", "a loaded program cannot be saved again; copy its file, or save its state_dict()")
    if not isinstance(m, ScriptModule):
        raise AttributeError(f"{type(m).__name__!r} object has no attribute 'save'; pass it to torch.jit.trace first")
    # There are no example inputs to build a program from.
    serialization.save(m._source if isinstance(m, RecursiveScriptModule) else m, pickled := io.BytesIO())
    return {_PICKLED: pickled.getvalue()}, {}


def save(m: Any, f: Any, _extra_files: dict[str, Any] | None = None) -> None:
    files, manifest = _contents(m)
    files[_MANIFEST] = json.dumps({"format": _FORMAT, **manifest}).encode()
    files |= {f"extra/{name}": content for name, content in (_extra_files or {}).items()}
    with writing(f) as file, zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def _read(f: Any, label: str) -> dict[str, bytes]:
    if isinstance(f, (str, os.PathLike)) and not os.path.isfile(f):
        raise ValueError(f"The provided filename {label} does not exist, or is a directory")
    try:
        with zipfile.ZipFile(f) as archive:
            names = archive.namelist()
            files = {name: archive.read(name) for name in names} if _MANIFEST in names else {}
    except zipfile.BadZipFile as error:
        raise RuntimeError(f"{label} is damaged, or was not written by torch.jit.save ({error})") from None
    if any(name.endswith("/constants.pkl") for name in names) and not files:
        refuse(
            "torch.jit.load",
            f"{label} is a TorchScript program, which only torch can run. Convert the model's source, load its "
            "state_dict(), and trace and save it again",
        )
    if not files:
        raise RuntimeError(f"{label} was not written by torch.jit.save; if it is a checkpoint, use torch.load")
    if json.loads(files[_MANIFEST])["format"] > _FORMAT:
        raise RuntimeError(f"{label} was written by a newer paddleport")
    return files


def _opened(files: dict[str, bytes], label: str, map_location: Any) -> Any:
    if _PICKLED not in files:
        return LoadedModule(files) if map_location is None else LoadedModule(files).to(map_location)
    try:
        return RecursiveScriptModule.of(unpickle_module(files[_PICKLED], label, map_location))
    except (AttributeError, ImportError) as error:
        refuse("torch.jit.load", f"a scripted module needs its classes ({error}); one from torch.jit.trace does not")


def load(f: Any, map_location: Any = None, _extra_files: dict[str, Any] | None = None) -> Any:
    label = str(f) if isinstance(f, (str, os.PathLike)) else "the file"
    files = _read(f, label)
    for name in _extra_files or ():
        _extra_files[name] = files.get(f"extra/{name}", b"")  # type: ignore[index]
    module, preserved = _opened(files, label, map_location), json.loads(files[_MANIFEST]).get("frozen")
    return module if preserved is None else FrozenModule(module.requires_grad_(False), preserved)
