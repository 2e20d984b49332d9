"""`torch.load`."""

from __future__ import annotations

import _compat_pickle
import contextlib
import functools
import importlib
import io
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from typing import IO, Any

import paddle

from .. import _functions as ops
from .. import cuda, method
from .._core import constants
from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._core.registry import RUNTIME
from .._core.sizes import Size
from .._tensor import classes
from ..nn.parameter import Parameter
from ..sparse import sparse_coo_tensor
from ._tensors import Loader
from .formats import safetensors, torch_reader
from .formats.pickles import UnsafeGlobal, refuse_global, skim
from .formats.stored import ELEMENTS, FormatError

_safe_globals: list[Any] = []


def add_safe_globals(safe_globals: list[Any]) -> None:
    _safe_globals.extend(each for each in safe_globals if each not in _safe_globals)


def get_safe_globals() -> list[Any]:
    return list(_safe_globals)


def clear_safe_globals() -> None:
    _safe_globals.clear()


@contextlib.contextmanager
def safe_globals(safe_globals: list[Any]) -> Iterator[None]:
    add_safe_globals(safe_globals)
    try:
        yield
    finally:
        _safe_globals[:] = [each for each in _safe_globals if each not in safe_globals]


def runtime_global(module: str, name: str) -> Any:
    """What stands for a torch name. The runtime may keep it in a package above the module that torch has it in."""
    path = ("torch.nn.functional" if module == "torch._C._nn" else module).split(".")[1:]
    for depth in range(len(path), -1, -1):
        with contextlib.suppress(ModuleNotFoundError, AttributeError):
            home = importlib.import_module(".".join([RUNTIME, *path[:depth]]))
            return functools.reduce(getattr, name.split("."), home)
    refuse(f"{module}.{name}", "the checkpoint refers to it, and the runtime does not have it")


def _python_3_name(module: str, name: str) -> tuple[str, str]:
    """torch's pickle protocol spells built-in names as Python 2 did."""
    return _compat_pickle.NAME_MAPPING.get((module, name), (_compat_pickle.IMPORT_MAPPING.get(module, module), name))


def _any_global(pickle_module: Any, module: str, name: str) -> Any:
    if (module, name) == ("torch._C", "_VariableFunctionsClass"):
        return sys.modules[RUNTIME]
    if module.partition(".")[0] == "torch":
        return runtime_global(module, name)
    return pickle_module.Unpickler(io.BytesIO(), fix_imports=False).find_class(*_python_3_name(module, name))


def allowed_global(module: str, name: str) -> Any:
    in_torch = module.partition(".")[0] == "torch"
    for each in _safe_globals:
        allowed, path = each if isinstance(each, tuple) else (each, f"{each.__module__}.{each.__qualname__}")
        if path == "{}.{}".format(*_python_3_name(module, name)):
            return allowed
        if in_torch and path.startswith(f"{RUNTIME}.") and path.endswith(f".{name}"):
            return allowed
    return refuse_global(module, name)


def is_allowed(module: str, name: str) -> bool:
    with contextlib.suppress(UnsafeGlobal):
        return allowed_global(module, name) is not None
    return False


def _with_fields(tensor: Tensor, state: Any) -> Tensor:
    for fields in state if isinstance(state, tuple) else [state]:
        vars(tensor).update(fields or {})
    return tensor


def _parameter(data: Tensor, requires_grad: bool, hooks: Any, state: Any = None) -> Tensor:
    return _with_fields(Parameter(data, requires_grad), state)


def _of_type(rebuild: Any, kind: Any, arguments: Any, state: Any) -> Tensor:
    tensor = rebuild(*arguments)
    if kind is not classes.Tensor:
        tensor = Parameter._make_subclass(kind, tensor, not tensor.stop_gradient)
    return _with_fields(tensor, state)


def _layout(name: str) -> Any:
    return next(
        (each for each in vars(constants).values() if isinstance(each, constants.layout) and str(each) == name), name
    )


def _sparse(layout: Any, parts: Any) -> Tensor:
    if layout is not constants.sparse_coo:
        refuse("torch.load", f"tensors of layout {layout} are not supported")
    return sparse_coo_tensor(*parts[:3], is_coalesced=parts[3] if len(parts) > 3 else None)


def _known_globals(loader: Loader) -> dict[str, Any]:
    return {
        **torch_reader.tensor_globals(loader.tensor),
        **{f"torch.{name}": getattr(paddle, name, name) for name in ELEMENTS},
        "torch.Size": lambda sizes: Size(sizes),
        "torch.Tensor": classes.Tensor,
        "torch.device": lambda *parts: ops.device(*parts),
        "torch._tensor._rebuild_from_type_v2": _of_type,
        "torch._utils._rebuild_parameter": _parameter,
        "torch._utils._rebuild_parameter_with_state": _parameter,
        "torch._utils._rebuild_sparse_tensor": _sparse,
        "torch.serialization._get_layout": _layout,
    }


def _place(map_location: Any, tensor: Tensor, location: str) -> Tensor:
    if callable(map_location):
        if (placed := map_location(tensor, location)) is not None:
            return placed
    elif map_location is not None:
        location = str(map_location.get(location, location) if isinstance(map_location, dict) else map_location)
    if location.startswith("cuda") and not cuda.is_available():
        raise RuntimeError(
            "Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is False. "
            "Use map_location='cpu' to load it on the CPU."
        )
    return tensor if location == "cpu" else method.to(tensor, location)


def unpickle(file: IO[bytes], map_location: Any, find_other: Callable[[str, str], Any], **options: Any) -> Any:
    """The saved object. `find_other` decides about each name that is neither a tensor's part nor a plain container."""
    loader = Loader(functools.partial(_place, map_location))
    return torch_reader.read(file, _known_globals(loader), find_other, **options)


@contextlib.contextmanager
def _reading(f: Any) -> Iterator[IO[bytes]]:
    is_path = isinstance(f, (str, os.PathLike))
    name = os.fspath(f) if is_path else getattr(f, "name", "the checkpoint")
    try:
        with open(f, "rb") if is_path else contextlib.nullcontext(f) as file:
            yield file
    except FormatError as error:
        raise RuntimeError(f"cannot load {name}: {error}") from error
    except UnsafeGlobal as error:
        raise pickle.UnpicklingError(
            f"Weights only load failed for {name}: {error}. If you trust the file, pass weights_only=False, "
            f"or allow it with torch.serialization.add_safe_globals([{error.name}])."
        ) from None


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("1", "y", "yes", "true")


def load(
    f: Any,
    map_location: Any = None,
    pickle_module: Any = None,
    *,
    weights_only: bool | None = None,
    mmap: bool | None = None,
    **pickle_load_args: Any,
) -> Any:
    """`mmap` changes only how much memory is used; the file is always read whole."""
    if weights_only is None:
        weights_only = pickle_module is None and not _is_set("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD")
    weights_only = weights_only or _is_set("TORCH_FORCE_WEIGHTS_ONLY_LOAD")
    if weights_only and pickle_module is not None:
        raise RuntimeError("weights_only=True uses its own unpickler, so it takes no pickle_module")

    with _reading(f) as file:
        if isinstance(f, (str, os.PathLike)) and os.fspath(f).endswith(".safetensors"):
            reader, loader = safetensors.Reader(file), Loader(functools.partial(_place, map_location))
            return {name: loader.tensor(reader.tensor(name)) for name in reader.names()}
        find_other = allowed_global if weights_only else functools.partial(_any_global, pickle_module or pickle)
        return unpickle(file, map_location, find_other, **pickle_load_args)


def get_unsafe_globals_in_checkpoint(f: Any) -> list[str]:
    known = _known_globals(Loader(lambda tensor, location: tensor))
    with _reading(f) as file:
        names, _ = skim(io.BytesIO(torch_reader.open_checkpoint(file).pickled), {})
    return sorted(name for name in names if name not in known and not is_allowed(*name.rsplit(".", 1)))
