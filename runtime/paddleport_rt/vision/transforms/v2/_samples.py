"""The v2 transforms that work on a whole sample or batch."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...._core.dtypes import Tensor, is_tensor
from ...._root import rt
from ....utils._pytree import tree_flatten, tree_unflatten
from .._base import chance, integer
from .._plumbing import Transforms, _listing
from ._transform import Transform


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

    __repr__ = _listing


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
            raise ValueError(f"Length of p doesn't match the number of transforms: {len(weights)} != {len(transforms)}")
        self.p = [weight / sum(weights) for weight in weights]

    def _chosen(self) -> Transforms:
        return [self.transforms[rt.multinomial(rt.tensor(self.p), 1).item()]]


class RandomOrder(Compose):
    def _chosen(self) -> Transforms:
        return [self.transforms[n] for n in rt.randperm(len(self.transforms)).tolist()]


def _labels_in(sample: Any) -> Any:
    found = sample[1] if isinstance(sample, (tuple, list)) else sample
    if not isinstance(found, Mapping):
        return found
    keys = sorted((key for key in found if "label" in key.lower()), key=lambda key: key.lower() != "labels")
    return found[keys[0]] if keys else None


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
        self._labels_getter = labels_getter if callable(labels_getter) else _labels_in
        self._dist = rt.distributions.Beta(rt.tensor([self.alpha]), rt.tensor([self.alpha]))

    def _mix(self, batch: Tensor, share: float) -> tuple[Tensor, float]:
        """Each item mixed with the one before, and the share that it really kept."""
        return batch * share + rt.roll(batch, 1, 0) * (1 - share), share

    def forward(self, *inputs: Any) -> Any:
        sample = inputs if len(inputs) > 1 else inputs[0]
        (leaves, structure), labels = tree_flatten(sample), self._labels_getter(sample)
        at = next((n for n, leaf in enumerate(leaves) if is_tensor(leaf) and leaf is not labels), None)
        if not is_tensor(labels) or at is None or leaves[at].ndim != 4 or len(leaves[at]) != len(labels):
            raise ValueError(f"{type(self).__name__} needs a batch of images and a tensor with a label for each")
        if labels.ndim == 1 and self.num_classes is None:
            raise ValueError("num_classes must be passed if the labels are index-based (1D)")
        leaves[at], share = self._mix(leaves[at], self._dist.sample(()).item())
        scores = rt.nn.functional.one_hot(labels, self.num_classes) if labels.ndim == 1 else labels
        scores = MixUp._mix(self, scores if scores.dtype.is_floating_point else scores.float(), share)[0]
        return tree_unflatten([scores if leaf is labels else leaf for leaf in leaves], structure)


class CutMix(MixUp):
    def _mix(self, batch: Tensor, share: float) -> tuple[Tensor, float]:
        height, width = batch.shape[-2:]
        spans = []
        for side in (width, height):
            middle, reach = integer(0, side), int(0.5 * math.sqrt(1 - share) * side)
            spans.append(slice(max(middle - reach, 0), min(middle + reach, side)))
        mixed = rt.clone(batch)
        rt.at(mixed)[..., spans[1], spans[0]] = rt.roll(batch, 1, 0)[..., spans[1], spans[0]]
        return mixed, 1 - math.prod(span.stop - span.start for span in spans) / (height * width)
