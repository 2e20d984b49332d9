"""The `paddle` package, put together from the table."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from . import conversions, dtypes, kernels, operators, subscripts  # noqa: F401 (they fill the table)
from .kernels.sampling import DEFAULT_GENERATOR, Generator
from .missing import Namespace, base_class, stopping
from .places import CPU, Device, Place, place_of
from .table import FUNCTIONS, KERNELS, METHODS
from .tensor import Size, Tensor, from_dlpack

PADDLE_VERSION = "3.3.1"
# The runtime adds torch's version of a method that it does not find, so each of Paddle's has to be there.
_MEMBERS = Path(__file__).with_name("tensor_members.txt")
_FEATURES = {"backward": "autograd", "register_hook": "autograd", "cuda": "devices", "bfloat16": "dtype bfloat16"}
_grad_mode = threading.local()


def _has_grad() -> bool:
    return getattr(_grad_mode, "enabled", True)


def _set_has_grad(enabled: bool) -> None:
    _grad_mode.enabled = enabled


@contextlib.contextmanager
def _no_grad() -> Iterator[None]:
    before = _has_grad()
    _set_has_grad(False)
    try:
        yield
    finally:
        _set_has_grad(before)


def _nothing_to_do(*args: Any, **kwargs: Any) -> None:
    """For settings of tracing, printing and threads, none of which changes a value here."""


class Value:
    """What `to_static` traces with. The engine makes none; the runtime only adds to the class."""

    __neg__ = __pos__ = __abs__ = __invert__ = stopping("tracing")
    shape = property(stopping("tracing"))


def _contents() -> dict[str, dict[str, Any]]:
    return {
        "paddle": {
            **FUNCTIONS,
            **dtypes.DTYPES,
            **{
                name: getattr(dtypes, name)
                for name in ["dtype", "finfo", "iinfo", "get_default_dtype", "set_default_dtype"]
            },
            "__file__": __file__,
            "__version__": PADDLE_VERSION,
            "Tensor": Tensor,
            "Size": Size,
            "CPUPlace": Place,
            "CUDAPlace": stopping("devices"),
            "from_dlpack": from_dlpack,
            "get_device": lambda: "cpu",
            "set_device": place_of,
            "is_compiled_with_cuda": lambda: False,
            "is_compiled_with_xpu": lambda: False,
            "in_dynamic_mode": lambda: True,
            "is_grad_enabled": _has_grad,
            "no_grad": _no_grad,
            "seed": DEFAULT_GENERATOR.manual_seed,
            "set_printoptions": _nothing_to_do,
        },
        "paddle._C_ops": KERNELS,
        "paddle.autograd": {"PyLayer": base_class("autograd", "apply")},
        "paddle.base": {},
        "paddle.base.core": {
            "DataType": dtypes.dtype,
            "Place": Place,
            "Generator": Generator,
            "default_cpu_generator": lambda: DEFAULT_GENERATOR,
            "size_of_dtype": dtypes.size_of_dtype,
            "get_all_custom_device_type": list,
            "set_num_threads": _nothing_to_do,
            "_has_grad": _has_grad,
            "_set_has_grad": _set_has_grad,
        },
        "paddle.base.framework": {
            "_current_expected_place": lambda: CPU,
            "EagerParamBase": base_class("layers", bases=(Tensor,)),
        },
        "paddle.device": {"Device": Device},
        "paddle.device.cuda": {"device_count": stopping("devices")},
        "paddle.framework": {"_current_expected_place": lambda: CPU},
        "paddle.framework.core": {"eval_frame_skip_file_prefix": _nothing_to_do},
        "paddle.jit": {"ignore_module": _nothing_to_do},
        "paddle.jit.marker": {"unified": _nothing_to_do},
        "paddle.nn": {"Layer": base_class("layers")},
        "paddle.pir": {"Value": Value},
    }


def build() -> dict[str, ModuleType]:
    """Each module that has something in it, by name."""
    for name, kind in (line.split() for line in _MEMBERS.read_text().splitlines()):
        if not hasattr(Tensor, name):
            what = stopping(_FEATURES.get(name, f"Tensor.{name}"))
            setattr(Tensor, name, what if kind == "method" else property(what, what))
    for name, member in METHODS.items():
        setattr(Tensor, name, member)
    modules: dict[str, ModuleType] = {}
    for name, members in _contents().items():
        vars(modules.setdefault(name, Namespace(name))).update(members)
        if parent := name.rpartition(".")[0]:
            setattr(modules[parent], name.rpartition(".")[2], modules[name])
    return modules


class Finder:
    """Answers every import of `paddle`, so that no part of an installed one is mixed in."""

    def __init__(self, modules: dict[str, ModuleType]) -> None:
        self._modules = modules

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.partition(".")[0] == "paddle" else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._modules.setdefault(spec.name, Namespace(spec.name))

    def exec_module(self, module: ModuleType) -> None:
        pass
