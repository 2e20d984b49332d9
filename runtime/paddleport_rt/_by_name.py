"""Converted code that handles torch's name as text: in `sys.modules`, in `__module__` and in package metadata."""

from __future__ import annotations

import importlib
import importlib.util
from types import ModuleType
from typing import Any

import paddle

# Where the runtime keeps its counterpart of each. The converter has the same table for names that it can see.
COUNTERPARTS = {
    "torch": "",
    "torchvision": ".vision",
    "einops.layers.torch": ".libraries.einops",
    "functorch": ".func",
    "safetensors.torch": ".libraries.safetensors",
}


def module_name(name: Any) -> Any:
    """The name to import in place of `name`."""
    for library, path in COUNTERPARTS.items():
        if isinstance(name, str) and f"{name}.".startswith(f"{library}."):
            return f"{__package__}{path}{name.removeprefix(library)}"
    return name


def has_module(name: str) -> bool:
    """Whether the runtime has a module of this full name."""
    parent = name.rpartition(".")[0]
    if parent and not (has_module(parent) and hasattr(importlib.import_module(parent), "__path__")):
        return False
    return importlib.util.find_spec(name) is not None


def module_key(name: Any) -> Any:
    """The key of `sys.modules` to use in place of `name`. As after `import torch`, its public modules are there."""
    key = module_name(name)
    if key is not name and name.startswith("torch.") and "._" not in name and has_module(key):
        importlib.import_module(key)
    return key


def _in_torch(name: Any) -> Any:
    for library in ("torchvision", "torch"):
        home = f"{__package__}{COUNTERPARTS[library]}"
        if isinstance(name, str) and f"{name}.".startswith(f"{home}."):
            return library + name.removeprefix(home)
    return name


def module_of(value: Any, /) -> Any:
    """`value.__module__`, as torch spells it."""
    is_torchs = (
        value is paddle.Tensor or value is paddle.base.core.DataType or type(value) in (paddle.Tensor, paddle.dtype)
    )
    return "torch" if is_torchs else _in_torch(value.__module__)


def name_of(value: Any, /) -> Any:
    """`value.__name__`, as torch spells it."""
    return _in_torch(value.__name__) if isinstance(value, ModuleType) else value.__name__
