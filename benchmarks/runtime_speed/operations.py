"""The operations that are timed on large inputs, and why some are slow. The rows are in operations.txt."""

from pathlib import Path

# x, y: a million floats; p: positive; u: in (0, 1); k: integers; b: a mask; masked: scores under a causal mask.
_INPUTS = """
import numpy as np
random = np.random.default_rng(0)
def normal(*shape):
    return tensor(random.standard_normal(shape).astype("float32"))
x, y, z, v, long = normal(1024, 1024), normal(1024, 1024), normal(1024, 1024), normal(1024), normal(2**20)
u = tensor(random.uniform(0.01, 0.99, (1024, 1024)).astype("float32"))
p, b = u * 9, x > 0
k, rows = tensor(random.integers(1, 1024, (1024, 1024))), tensor(random.integers(0, 1024, 1024))
masked = x + tensor(np.triu(np.full((1024, 1024), -np.inf, "float32"), 1))
image, kernel, channel, spread = normal(16, 16, 64, 64), normal(16, 16, 3, 3), normal(16), u[0, :16] + 1
grid, heads, cloud = normal(16, 64, 64, 2), normal(4, 4, 256, 64), normal(512, 32)
m, tiny = normal(256, 256), normal(4096, 3, 3)
spd = m @ m.T + tensor(np.eye(256, dtype="float32"))
w, trained_image, trained_heads = (trained(each + 0) for each in (x, image, heads))
def back(result):
    result.sum().backward()
def fill(target, source):
    for n in range(100):
        target[n, n] = source[n]
def fill_rows(target, source):
    for n in range(100):
        target[n] = source
def assign(target, index, value):
    target[index] = value
optimizers = {}
def step(kind, **options):
    key = kind, *options
    if key not in optimizers:
        weight = parameter(x + 0)
        back(weight * y)
        optimizers[key] = optimizer(kind, [weight], **options)
    optimizers[key].step()
trained_v = trained(v + 0)
"""
_TORCH = """
import torch
import torch.nn.functional as F
from torch import optim
tensor, parameter = torch.tensor, torch.nn.Parameter
def trained(each):
    return each.requires_grad_()
def optimizer(kind, parameters, **options):
    return kind(parameters, lr=1e-3, **options)
"""
_PADDLE = """
import paddle
import paddle.nn.functional as F
from paddle import optimizer as optim
tensor, parameter = paddle.to_tensor, paddle.nn.Parameter
def trained(each):
    each.stop_gradient = False
    return each
def optimizer(kind, parameters, **options):
    return kind(1e-3, parameters=parameters, **options)
"""


def _rows():
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines():
        if line and not line.startswith("#"):
            call, nearest, reason, *_ = (*map(str.strip, line.split("|")), "", "")
            yield call, nearest or call.replace("torch.", "paddle."), reason


TABLE = {call: nearest for call, nearest, _ in _rows()}
REASONS = {call: reason for call, _, reason in _rows() if reason}


def programs():
    """The torch program and the Paddle program."""
    return [
        start + _INPUTS + "CASES = {\n" + "".join(f"{name!r}: lambda: ({call}),\n" for name, call in calls) + "}\n"
        for start, calls in ((_TORCH, zip(TABLE, TABLE)), (_PADDLE, TABLE.items()))
    ]
