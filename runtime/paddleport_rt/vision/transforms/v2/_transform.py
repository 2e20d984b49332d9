"""How a v2 transform finds the images in a sample and gives them all the same parameters."""

from __future__ import annotations

from typing import Any

from PIL import Image

from .... import nn
from ...._core.dtypes import TENSOR_TYPES, is_tensor
from ....utils._pytree import tree_flatten, tree_unflatten
from . import functional
from .functional import as_image, is_pure_tensor

IMAGES = (*TENSOR_TYPES, Image.Image)


class Transform(nn.Module):
    _transformed_types: tuple[type, ...] = IMAGES

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        return {}

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        raise NotImplementedError

    def forward(self, *inputs: Any) -> Any:
        leaves, structure = tree_flatten(inputs if len(inputs) > 1 else inputs[0])
        # A plain tensor is taken for the image only if it is the first and there is no other image.
        plain = [n for n, leaf in enumerate(leaves) if is_pure_tensor(leaf)]
        has_image = sum(isinstance(leaf, IMAGES) for leaf in leaves) > len(plain)
        passed = plain if has_image else plain[1:]
        chosen = [n for n, leaf in enumerate(leaves) if isinstance(leaf, self._transformed_types) and n not in passed]
        params = self.make_params([leaves[n] for n in chosen])
        for n in chosen:
            was_image, leaves[n] = hasattr(leaves[n], "is_tv_image"), self.transform(leaves[n], params)
            if was_image and is_tensor(leaves[n]):
                as_image(leaves[n])
        return tree_unflatten(leaves, structure)


class Ported(Transform):
    """Goes before a transform of the first version."""

    _functions = functional

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        return {"drawn": self._draw(flat_inputs[0]) if flat_inputs else None}

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return inpt if params["drawn"] is None else self._change(inpt, *params["drawn"])
