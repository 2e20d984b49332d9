"""What the standard datasets share."""

from __future__ import annotations

from typing import Any, TypeVar

from ..published import table
from .vision import VisionDataset

Class = TypeVar("Class", bound=type)


def published(cls: Class) -> Class:
    """Gives a dataset its addresses, checksums and class names."""
    for name, value in table("datasets")[cls.__name__].items():
        setattr(cls, name, value)
    return cls


class StoredDataset(VisionDataset):
    """A dataset that is read whole into `data`."""

    data: Any

    def __len__(self) -> int:
        return len(self.data)
