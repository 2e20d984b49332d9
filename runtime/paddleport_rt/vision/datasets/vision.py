"""The base class of torchvision's datasets."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, TypeAlias

from ...utils.data import Dataset

__all__ = ["StandardTransform", "VisionDataset"]

Transform: TypeAlias = Callable[..., Any] | None


class StandardTransform:
    def __init__(self, transform: Transform = None, target_transform: Transform = None) -> None:
        self.transform, self.target_transform = transform, target_transform

    def __call__(self, input: Any, target: Any) -> tuple[Any, Any]:
        return transformed(self, input, target)


def transformed(owner: Any, sample: Any, target: Any) -> tuple[Any, Any]:
    """Reads the owner's transforms at each call, because programs replace them."""
    sample = sample if owner.transform is None else owner.transform(sample)
    return sample, target if owner.target_transform is None else owner.target_transform(target)


class VisionDataset(Dataset[Any]):
    def __init__(
        self,
        root: Any = None,
        transforms: Transform = None,
        transform: Transform = None,
        target_transform: Transform = None,
    ) -> None:
        separate = transform is not None or target_transform is not None
        if separate and transforms is not None:
            raise ValueError("with transforms, leave out transform and target_transform")
        self.root = os.path.expanduser(root) if isinstance(root, str) else root
        self.transform, self.target_transform = transform, target_transform
        self.transforms = StandardTransform(transform, target_transform) if separate else transforms

    def __len__(self) -> int:
        raise NotImplementedError

    def _missing(self, path: Any) -> RuntimeError:
        return RuntimeError(f"Dataset not found or corrupted: {path}. Pass download=True to fetch it.")

    def extra_repr(self) -> str:
        return ""

    def __repr__(self) -> str:
        lines = [f"Number of datapoints: {len(self)}", f"Root location: {self.root}", *self.extra_repr().splitlines()]
        lines += [] if self.transform is None else [f"Transform: {self.transform}"]
        return "\n    ".join([f"Dataset {type(self).__name__}", *lines])


class JointDataset(VisionDataset):
    """One whose `transforms` takes an image and its target together."""

    def _sample(self, index: int) -> tuple[Any, Any]:
        raise NotImplementedError

    def __getitem__(self, index: int) -> Any:
        sample = self._sample(index)
        return sample if self.transforms is None else self.transforms(*sample)
