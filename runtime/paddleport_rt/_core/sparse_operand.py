"""How dense operations recognise a sparse tensor without loading the sparse package."""

from __future__ import annotations

from typing import Any


class SparseOperand:
    """Base class of sparse tensors.

    No Paddle kernel accepts one, so the dense operation fails and then delegates to it.
    """

    _data: Any  # its values, as a dense tensor
    layout: Any

    def _take_over(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        raise NotImplementedError


def sparse_among(*values: Any) -> SparseOperand | None:
    return next((value for value in values if isinstance(value, SparseOperand)), None)
