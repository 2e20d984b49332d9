"""The v2 transforms that work on a whole sample or batch."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

from .... import _functions as ops
from .... import distributions
from ...._core.dtypes import Tensor, is_tensor
from ...._tensor.assignments import at
from ....nn import functional as F
from ....utils._pytree import tree_flatten, tree_unflatten
from ...tv_tensors import Video
from ...tv_tensors._tv_tensor import plain
from .._base import chance, integer
from .._combining import Transforms, listing
from ._kernels import ANNOTATIONS, rewrapped
from ._queries import has_any, labels_finder
from ._transform import Transform
from .functional import get_size


class Compose(Transform):
    def __init__(self, transforms: Transforms) -> None:
        super().__init__()
        if not len(transforms):
            raise ValueError("Pass at least one transform")
        self.transforms = transforms

    def _chosen(self) -> Transforms:
        return self.transforms

    def forward(self, *inputs: Any) -> Any:
        sample = inputs if len(inputs) > 1 else inputs[0]
        for transform in self._chosen():
            sample = transform(*sample) if len(inputs) > 1 else transform(sample)
        return sample

    __repr__ = listing


class RandomApply(Compose):
    def __init__(self, transforms: Transforms, p: float = 0.5) -> None:
        super().__init__(transforms)
        self.p = p

    def _chosen(self) -> Transforms:
        return self.transforms if chance(self.p) else ()


class RandomChoice(Compose):
    def __init__(self, transforms: Transforms, p: Sequence[float] | None = None) -> None:
        super().__init__(transforms)
        weights = p or [1] * len(transforms)
        if len(weights) != len(transforms):
            raise ValueError(f"there are {len(weights)} probabilities for {len(transforms)} transforms")
        self.p = [weight / sum(weights) for weight in weights]

    def _chosen(self) -> Transforms:
        return [self.transforms[ops.multinomial(ops.tensor(self.p), 1).item()]]


class RandomOrder(Compose):
    def _chosen(self) -> Transforms:
        return [self.transforms[n] for n in ops.randperm(len(self.transforms)).tolist()]


def _is_batch(images: Any, count: int) -> bool:
    return is_tensor(images) and images.ndim == 4 + isinstance(images, Video) and len(images) == count


def _blended(share: float, batch: Tensor) -> Tensor:
    return batch * share + ops.roll(batch, 1, 0) * (1 - share)


class MixUp(Transform):
    def __init__(
        self,
        *,
        alpha: float = 1.0,
        num_classes: int | None = None,
        labels_getter: Callable[[Any], Any] | str = "default",
    ) -> None:
        super().__init__()
        self.alpha, self.num_classes = float(alpha), num_classes
        self._labels_getter = labels_finder(labels_getter)
        self._dist = distributions.Beta(ops.tensor([self.alpha]), ops.tensor([self.alpha]))

    def _mixer(self, share: float, batch: Tensor) -> tuple[Callable[[Tensor], Tensor], float]:
        """What mixes each item of a batch with the one before, and the share that the item really keeps."""
        return functools.partial(_blended, share), share

    def forward(self, *inputs: Any) -> Any:
        sample = inputs if len(inputs) > 1 else inputs[0]
        (leaves, structure), labels = tree_flatten(sample), self._labels_getter(sample)
        if has_any(leaves, *ANNOTATIONS):
            raise ValueError(f"{type(self).__name__} mixes class labels, and cannot take masks, boxes or keypoints")
        places = self._places(leaves)
        batches = {n: leaves[n] for n in places if leaves[n] is not labels}
        if not is_tensor(labels) or not all(_is_batch(batch, len(labels)) for batch in batches.values()):
            raise ValueError(f"{type(self).__name__} needs a batch of images and a tensor with a label for each")
        if labels.ndim == 1 and self.num_classes is None:
            raise ValueError("labels that are class indices need num_classes")
        mix, share = self._mixer(self._dist.sample(()).item(), leaves[places[0]])
        for n, batch in batches.items():
            leaves[n] = rewrapped(batch, mix(plain(batch)))
        scores = F.one_hot(labels, self.num_classes) if labels.ndim == 1 else labels
        scores = _blended(share, scores if scores.dtype.is_floating_point else scores.float())
        return tree_unflatten([scores if leaf is labels else leaf for leaf in leaves], structure)


class CutMix(MixUp):
    def _mixer(self, share: float, batch: Tensor) -> tuple[Callable[[Tensor], Tensor], float]:
        height, width = get_size(batch)
        spans = []
        for side in (width, height):
            middle, reach = integer(0, side), int(0.5 * math.sqrt(1 - share) * side)
            spans.append(slice(max(middle - reach, 0), min(middle + reach, side)))

        def paste(images: Tensor) -> Tensor:
            mixed = ops.clone(images)
            at(mixed)[..., spans[1], spans[0]] = ops.roll(images, 1, 0)[..., spans[1], spans[0]]
            return mixed

        return paste, 1 - math.prod(span.stop - span.start for span in spans) / (height * width)
