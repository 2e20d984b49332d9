"""Packages that a program asks for by a name that it computes, as from a configuration file."""

from __future__ import annotations

import importlib
import importlib.metadata
from typing import Any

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


def package_version(distribution_name: str) -> str:
    """`importlib.metadata.version`, which takes the runtime for the release of torch that it follows."""
    if distribution_name in ("torch", "torchvision"):
        return str(importlib.import_module(module_name(distribution_name)).__version__)
    return importlib.metadata.version(distribution_name)
