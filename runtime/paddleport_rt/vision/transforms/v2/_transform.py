"""How a v2 transform finds the items of a sample and gives them all the same parameters."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import PIL.Image

from .... import nn
from ...._core.dtypes import TENSOR_TYPES
from ....utils._pytree import tree_flatten, tree_unflatten
from . import functional
from ._kernels import by_kind, is_image, is_pure_tensor, kernel_for
from ._queries import Kind, check_type, query_size


def _applied(function: Callable[..., Any], inpt: Any, *args: Any, **kwargs: Any) -> Any:
    """An item that the function is not meant for stays as it is, as a mask does when colours change."""
    kernel = kernel_for(function, inpt)
    return inpt if kernel is None else kernel(inpt, *args, **kwargs)


class Transform(nn.Module):
    _transformed_types: tuple[Kind, ...] = (*TENSOR_TYPES, PIL.Image.Image)
    _refused_types: tuple[type, ...] = ()

    def check_inputs(self, flat_inputs: list[Any]) -> None:
        for each in flat_inputs:
            if isinstance(each, self._refused_types):
                raise TypeError(f"{type(self).__name__} cannot take a sample with {type(each).__name__}")

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        return {}

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        raise NotImplementedError

    _call_kernel = staticmethod(_applied)

    def _places(self, leaves: list[Any]) -> list[int]:
        """The positions of the items to transform.

        A plain tensor counts as the image only if it is first and there is no other.
        """
        plain = [n for n, leaf in enumerate(leaves) if is_pure_tensor(leaf)]
        passed = plain if sum(map(is_image, leaves)) > len(plain) else plain[1:]
        return [n for n, leaf in enumerate(leaves) if check_type(leaf, self._transformed_types) and n not in passed]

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


class _Functions:
    """v2's functions as a transform calls them. An argument that is a dict has a fill for each kind of item."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return functools.partial(self._call, getattr(functional, name))

    @staticmethod
    def _call(function: Callable[..., Any], inpt: Any, *args: Any, **kwargs: Any) -> Any:
        options = {key: by_kind(value, inpt) for key, value in kwargs.items()}
        return _applied(function, inpt, *(by_kind(each, inpt) for each in args), **options)


class Ported(Transform):
    """Comes first among the bases of a `Step`, whose `_draw` and `_change` it applies to a whole sample."""

    _functions: Any = _Functions()

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        return {"drawn": self._draw(next(filter(is_image, flat_inputs), flat_inputs[0])) if flat_inputs else None}

    def _is_skipped(self, params: dict[str, Any]) -> bool:
        return params.get("drawn", ()) is None

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return inpt if self._is_skipped(params) else self._change(inpt, *params["drawn"])


class Sized(Ported):
    """One that draws for a size, which all items must have. The sample may hold no image."""

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        return {"drawn": self._draw(PIL.Image.new("1", query_size(flat_inputs)[::-1], None))}  # type: ignore[arg-type]
