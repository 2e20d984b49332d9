"""What each torch name becomes: plain Paddle, the runtime, or a mark.

Generated tables say what exists (index.py). Hand-written rows, one file to a namespace, say the rest.
"""

from __future__ import annotations

import functools
from typing import NamedTuple

from . import functions, nn, unsupported
from .index import RUNTIME_NAMES, is_runtime_module, torch_name
from .libraries import NEED_TORCH, SUPPLIED, convert_it_too, library_of
from .rows import Plain, Row

TENSOR_TYPE = "paddle.Tensor"

_NAMESPACES = {"torch": functions.ROWS, "torch.nn": nn.LAYERS, "torch.nn.functional": nn.FUNCTIONAL}
_MODULE_ATTRIBUTES = ("__name__", "__dict__", "__file__", "__path__", "__doc__", "__all__", "__spec__")


class Resolution(NamedTuple):
    """What the start of a dotted name stands for. What follows `written` are attributes of that object."""

    written: str
    name: str  # the same, with each module under its own name
    # Where the runtime has it. A name that torch lacks gets a path too, and fails there as it does in torch.
    path: str = ""
    why_marked: str = ""
    exists: bool = True

    @property
    def row(self) -> Row | None:
        namespace, _, last = self.name.rpartition(".")
        return _NAMESPACES.get(namespace, {}).get(last)

    def paddle_path(self, row: Plain) -> str:
        return f"paddle.{row.name or self.name.removeprefix('torch.')}"


def runtime_path(name: str) -> str:
    library = library_of(name)
    return SUPPLIED[library] + name[len(library) :]


def why_marked(name: str) -> str:
    while name and name not in unsupported.ROWS:
        name = name.rpartition(".")[0]
    return unsupported.ROWS.get(name, unsupported.DEFAULT).why


def _has_members(name: str) -> bool:
    path, known = runtime_path(name), torch_name(name)
    if path in RUNTIME_NAMES:
        return is_runtime_module(path)
    return known is None or known.category in ("module", "unlisted")


def _torch_lacks(name: str) -> bool:
    """Whether torch has no such name. False if the index cannot tell: in another library, or an unlisted module."""
    ancestor = name
    while ancestor and not torch_name(ancestor):
        ancestor = ancestor.rpartition(".")[0]
    known = torch_name(ancestor)
    return ancestor != name and known is not None and known.category != "unlisted"


@functools.cache
def resolve(dotted: str) -> Resolution:
    """For a name that is torch's, or in a library that needs torch."""
    written = name = library_of(dotted)
    if name not in SUPPLIED:
        return Resolution(dotted, dotted, why_marked=NEED_TORCH.get(name) or convert_it_too(dotted))
    for part in dotted[len(name) :].split(".")[1:]:
        if not _has_members(name) or part in _MODULE_ATTRIBUTES:
            break
        written, name = f"{written}.{part}", f"{name}.{part}"
        known = torch_name(name)
        if known and known.category == "module" and runtime_path(name) not in RUNTIME_NAMES:
            name = known.spellings[0]
    known = torch_name(name)
    for spelling in (name, *(known.spellings if known else ())):
        if runtime_path(spelling) in RUNTIME_NAMES:
            is_tensor = known and known.spellings[0] == "torch.Tensor"
            return Resolution(written, "torch.Tensor" if is_tensor else name, runtime_path(spelling))
    if _torch_lacks(name):
        return Resolution(written, name, runtime_path(name), exists=False)
    return Resolution(written, name, why_marked=why_marked(name))
