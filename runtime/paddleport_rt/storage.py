"""`torch.storage`, and the classes such as `torch.FloatStorage`."""

from __future__ import annotations

import io
from typing import Any

from ._core.dtypes import NAMED_DTYPES
from ._late_ops.storage import TypedStorage, UntypedStorage
from .serialization._loading import unpickle
from .serialization.formats.pickles import refuse_global
from .serialization.formats.stored import ELEMENTS

__all__ = ["TypedStorage", "UntypedStorage"]

for _name, _element in ELEMENTS.items():
    if _class := _element.torch_storage:
        globals()[_class] = type(_class, (TypedStorage,), {"dtype": NAMED_DTYPES[_name], "__module__": __package__})


def _load_from_bytes(data: bytes) -> Any:
    """A plain pickle of a tensor holds its storage as a small checkpoint."""
    return unpickle(io.BytesIO(data), None, refuse_global)
