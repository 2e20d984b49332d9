"""How a v2 transform finds the images in a sample and gives them all the same parameters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from PIL import Image

from .... import nn
from ...._core.dtypes import TENSOR_TYPES
from ....utils._pytree import tree_flatten, tree_unflatten
from . import functional
from ._kinds import is_pure_tensor, of_same_kind

IMAGES = (*TENSOR_TYPES, Image.Image)


class Transform(nn.Module):
    _transformed_types: tuple[type | Callable[[Any], bool], ...] = IMAGES

    def check_inputs(self, flat_inputs: list[Any]) -> None:
        pass

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        return {}

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        raise NotImplementedError

    def _call_kernel(self, functional: Callable[..., Any], inpt: Any, *args: Any, **kwargs: Any) -> Any:
        return functional(inpt, *args, **kwargs) if isinstance(inpt, IMAGES) else inpt

    def _is_transformed(self, leaf: Any) -> bool:
        return any(isinstance(leaf, each) if isinstance(each, type) else each(leaf) for each in self._transformed_types)

    def _places(self, leaves: list[Any]) -> list[int]:
        """The positions of the items to transform.

        A plain tensor counts as the image only if it is first and there is no other.
        """
        plain = [n for n, leaf in enumerate(leaves) if is_pure_tensor(leaf)]
        has_image = sum(isinstance(leaf, IMAGES) for leaf in leaves) > len(plain)
        passed = plain if has_image else plain[1:]
        return [n for n, leaf in enumerate(leaves) if self._is_transformed(leaf) and n not in passed]

    def _is_skipped(self, params: dict[str, Any]) -> bool:
        return False

    def forward(self, *inputs: Any) -> Any:
        leaves, structure = tree_flatten(inputs if len(inputs) > 1 else inputs[0])
        self.check_inputs(leaves)
        places = self._places(leaves)
        params = self.make_params([leaves[n] for n in places])
        for n in () if self._is_skipped(params) else places:
            leaves[n] = self.transform(leaves[n], params)
        return tree_unflatten(leaves, structure)


class Ported(Transform):
    """Comes first among the bases of a `Step`, whose `_draw` and `_change` it applies to a whole sample."""

    _functions = functional

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        return {"drawn": self._draw(flat_inputs[0]) if flat_inputs else None}

    def _is_skipped(self, params: dict[str, Any]) -> bool:
        return params.get("drawn", ()) is None

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return inpt if self._is_skipped(params) else of_same_kind(inpt, self._change(inpt, *params["drawn"]))
