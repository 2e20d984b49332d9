"""Converting weights between torch's files, safetensors and Paddle's, with neither framework installed."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import json
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from .output.runtime_copy import runtime_folder
from .project.project import StrPath

_SUFFIXES = {
    **dict.fromkeys((".pt", ".pth", ".bin", ".ckpt", ".tar"), "torch"),
    ".safetensors": "safetensors",
    ".pdparams": "paddle",
}
_FORMATS_PACKAGE = "paddleport._formats"


@functools.cache
def _format_module(name: str) -> Any:
    """Load one of the runtime's file format modules without the runtime itself, which would import Paddle."""
    if _FORMATS_PACKAGE not in sys.modules:
        location = runtime_folder() / "serialization" / "formats" / "__init__.py"
        spec = importlib.util.spec_from_file_location(_FORMATS_PACKAGE, location)
        assert spec
        sys.modules[_FORMATS_PACKAGE] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"{_FORMATS_PACKAGE}.{name}")


def _format_of(path: Path) -> str:
    if path.suffix.lower() not in _SUFFIXES:
        raise ValueError(f"{path}: cannot tell the format from the name; use one of {', '.join(_SUFFIXES)}")
    return _SUFFIXES[path.suffix.lower()]


def _read_torch(file: IO[bytes], **options: Any) -> Any:
    reader, pdparams = _format_module("torch_reader"), _format_module("pdparams")
    known = {
        **reader.tensor_globals(lambda stored: stored),
        **pdparams.NUMPY_GLOBALS,
        **{f"torch.{name}": f"torch.{name}" for name in (*_format_module("stored").ELEMENTS, "Tensor")},
        "torch.Size": tuple,
        "torch.device": lambda *parts: ":".join(map(str, parts)),
        "torch._tensor._rebuild_from_type_v2": lambda rebuild, kind, arguments, fields: rebuild(*arguments),
        "torch._utils._rebuild_parameter": lambda data, *rest: data,
        "torch._utils._rebuild_parameter_with_state": lambda data, *rest: data,
    }
    return pdparams.map_values(pdparams.as_stored, reader.read(file, known, **options))


def _read(file: IO[bytes], kind: str) -> tuple[Any, dict[str, str]]:
    """The saved object, and the file's notes about it."""
    if kind == "safetensors":
        reader = _format_module("safetensors").Reader(file)
        return {name: reader.tensor(name) for name in reader.names()}, reader.metadata or {}
    return _read_torch(file) if kind == "torch" else _format_module("pdparams").read(file), {}


def _flattened(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Tensors, and the largest parts that hold none, by their dotted names."""
    if isinstance(value, (dict, list, tuple)):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        parts = [part for key, item in items for part in _flattened(item, (*path, key))]
        if not path or any(isinstance(item, _format_module("stored").Stored) for _, item in parts):
            yield from parts
            return
    yield ".".join(map(str, path)) or "tensor", value


class _Object:
    """Stands in for any pickled class or function. It keeps the fields, and does nothing."""

    state: Any = None

    def __new__(cls, *args: Any, **kwargs: Any) -> _Object:
        return super().__new__(cls)

    def __call__(self, *args: Any, **kwargs: Any) -> _Object:
        return self

    def __setstate__(self, state: Any) -> None:
        self.state = state

    __setitem__ = append = extend = add = __call__


def _arrays(value: Any, name: str, seen: set[int]) -> Iterator[tuple[str, tuple[str, Any]]]:
    import numpy as np

    value = _format_module("pdparams").as_stored(value)
    if isinstance(value, _format_module("stored").Stored):
        values = value.array()
        widened = (values.astype(np.uint32) << 16).view(np.float32) if value.dtype == "bfloat16" else values
        yield name or "tensor", (value.dtype, widened)
    elif isinstance(value, float):
        yield name, ("number", np.array(value))
    elif isinstance(value, (dict, list, tuple, _Object)) and id(value) not in seen:
        seen.add(id(value))
        if isinstance(value, _Object):
            yield from _arrays(value.state, f"{name}·", seen)
        else:
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from _arrays(item, f"{name}.{key}" if name else str(key), seen)


def arrays_in(path: Path) -> dict[str, tuple[str, Any]]:
    """The tensors and floats of a checkpoint or a pickle by name, each with its dtype. No code in the file is run.

    `·` in a name stands for the inside of an object.
    """

    def stand_in(module: str, name: str) -> Any:
        return type("Object", (_Object,), {})

    with path.open("rb") as file:
        if path.suffix == ".safetensors":
            saved = _read(file, "safetensors")[0]
        elif path.suffix in (".pkl", ".pickle"):
            pickles = _format_module("pickles")
            saved = pickles.Unpickler(
                file, pickles.PLAIN_DATA | _format_module("pdparams").NUMPY_GLOBALS, stand_in
            ).load()
        elif not zipfile.is_zipfile(path) and file.peek(2)[:2] == b"\x80\x04":  # torch pickles with protocol 2
            saved = _read(file, "paddle")[0]
        else:
            saved = _read_torch(file, find_other=stand_in)
    return dict(_arrays(saved, "", set()))


def _write_safetensors(saved: Any, file: IO[bytes], notes: dict[str, str]) -> None:
    tensors: dict[str, Any] = {}
    for name, value in _flattened(saved):
        if name in tensors or name in notes:
            raise ValueError(f"two entries would both be named {name!r}")
        if isinstance(value, _format_module("stored").Stored):
            tensors[name] = value
        else:
            notes[name] = json.dumps(value, default=repr)
    _format_module("safetensors").write(tensors, file, {"format": "pt", **notes})


def convert_weights(source: StrPath, target: StrPath) -> None:
    """Names, shapes, dtypes and values stay as they are. No code in the source file is run."""
    source, target = Path(source), Path(target)
    source_kind, target_kind = _format_of(source), _format_of(target)
    if source.resolve() == target.resolve():
        raise ValueError(f"{target}: the output would replace the input")
    try:
        with source.open("rb") as file:
            saved, notes = _read(file, source_kind)
    except OSError as error:
        raise ValueError(f"cannot read {source}: {error.strerror}") from error
    except _format_module("pickles").UnsafeGlobal as error:
        raise ValueError(f"cannot read {source}: {error}; save only the state_dict()") from error
    except _format_module("stored").FormatError as error:
        raise ValueError(f"cannot read {source}: {error}") from error
    except Exception as error:  # a damaged pickle can fail in any way
        raise ValueError(f"cannot read {source}: it is damaged, or is not a {source_kind} file ({error})") from error
    try:
        with _format_module("stored").replacing(target) as file:
            if target_kind == "safetensors":
                _write_safetensors(saved, file, notes)
            else:
                _format_module("torch_writer" if target_kind == "torch" else "pdparams").write(saved, file)
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        raise ValueError(f"cannot write {target}: {getattr(error, 'strerror', None) or error}") from error
