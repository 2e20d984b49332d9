"""The list of all checks for a device, and running them."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import paddle

from .. import cuda
from .._core.dtypes import dtype_name
from ..backends import cudnn
from . import behaviour, layers, operations
from .data import compare


def checks_on(device: str) -> dict[str, Callable[[], None]]:
    """Each is named `group: check`, and raises if it fails."""
    halves = [] if device == "cpu" else [paddle.float16, *[paddle.bfloat16] * cuda.is_bf16_supported()]
    compared = [
        ("operations", operations.OPERATIONS, halves),
        ("operations", operations.IN_FLOAT32, []),
        ("layers", layers.LAYERS, halves),
        ("layers", layers.IN_FLOAT32, []),
        ("training", layers.TRAINING, []),
    ]
    found: dict[str, Callable[[], None]] = {
        f"{group}: {name} in {dtype_name(dtype)}": partial(compare, check, device, dtype)
        for group, table, dtypes in compared
        for name, check in table.items()
        for dtype in (paddle.float32, *dtypes)
    }
    for group, listed in (("random numbers", behaviour.RANDOM_NUMBERS), ("autocast", behaviour.AUTOCAST)):
        found |= {f"{group}: {check.__name__}": partial(check, device) for check in listed}
    # The last card too, because a kernel may run on the card that was used before.
    for place in dict.fromkeys([device, f"cuda:{cuda.device_count() - 1}"] if halves else [device]):
        found |= {f"placement: {check.__name__} on {place}": partial(check, place) for check in behaviour.PLACEMENT}
        found[f"placement: training on {place}"] = partial(
            compare, layers.TRAINING["a transformer"], place, paddle.float32
        )
    return found


def run_checks(device: str, names: list[str], results: Any) -> None:
    """Send what is wrong with each check, and whether the device is still usable."""
    warnings.simplefilter("ignore")
    cudnn.allow_tf32 = False
    checks = checks_on(device)
    for name in names:
        try:
            checks[name]()
        except Exception as error:
            said = f"{'' if type(error) is AssertionError else f'{type(error).__name__}: '}{error}"
            results.send((" ".join(said.split())[:300], not isinstance(error, (OSError, SystemError, MemoryError))))
        else:
            results.send((None, True))
