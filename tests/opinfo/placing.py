"""Running a recorded call with its tensors on another device, and checking where each result lies."""

import re
import sys

import paddle

from tests.devices import stand_in
from tests.support.values import difference, freeze

from .calls import leaves

# The second card, while the first is the active one: an operation has to follow its inputs.
CARD = "cuda:1"


def device_name(mode):
    return "meta" if mode == "meta" else CARD


def placed_text(definition, mode):
    """Each device that the sample names, and each `out=` tensor, becomes the device under test."""
    name = device_name(mode)
    definition = re.sub(r"'cpu'|type='cpu'", repr(name), definition)
    return re.sub(r"(torch\.empty\(\[[\d, ]*\], dtype=[\w.]+)\)", rf"\1, device={name!r})", definition)


def placed(tensors, mode):
    runtime = sys.modules["paddleport_rt"]
    return [runtime.method.to(tensor, device_name(mode)) for tensor in tensors]


def activate_first_card():
    sys.modules["paddleport_rt"].cuda.set_device(0)


def misplaced(call, tensors, mode, what="result"):
    """Which of the tensors lies elsewhere than torch would put it, or None."""
    expected = device_name(mode) if call.inputs or "'cpu'" in call.body or "out=" in call.body else "cpu"
    for number, tensor in enumerate(leaves(tensors)):
        if isinstance(tensor, paddle.Tensor) and str(tensor.device) != expected:
            return f"{what} {number} is on {tensor.device}, expected {expected}"
    return None


def with_no_failed_kernel(judge):
    """The runtime may not catch a kernel's error and go on: on a GPU it can be an abort, after which nothing runs."""
    with stand_in.watching("kernel failed") as failed:
        verdict, detail = judge()
    return ("wrong", f"went on after {next(iter(failed))}") if failed and verdict == "match" else (verdict, detail)


def meta_difference(call, result):
    """A meta result has only torch's shapes and dtypes."""

    def with_memory(value):
        if isinstance(value, paddle.Tensor):
            return sys.modules["paddleport_rt"].zeros_like(value, device="cpu")
        return [with_memory(item) for item in value] if isinstance(value, (list, tuple)) else value

    return difference(call.result, freeze(with_memory(result)), shapes_only=True)
