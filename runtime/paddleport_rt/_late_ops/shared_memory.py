"""The tensor methods of `torch.multiprocessing`."""

from __future__ import annotations

from .._core.dtypes import Tensor
from .._core.registry import op


@op(function=False)
def share_memory_(input: Tensor) -> Tensor:
    from ..multiprocessing import _sharing

    return _sharing.share(input)


@op(function=False)
def is_shared(input: Tensor) -> bool:
    from ..multiprocessing import _sharing

    return _sharing.is_shared(input)
