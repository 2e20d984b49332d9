"""The operations that are timed one by one, and why some are slow on large inputs. The rows are in operations.txt."""

from pathlib import Path

LARGE = "n, side, pixels, batch, writes = 1024, 256, 64, 16, 100"
SMALL = "n, side, pixels, batch, writes = 16, 16, 8, 2, 8"

# x, y: n by n floats; p: positive; u: in (0, 1); k: integers; b: a mask; masked: scores under a causal mask.
_INPUTS = """
import numpy as np
random = np.random.default_rng(0)
def normal(*shape):
    return tensor(random.standard_normal(shape).astype("float32"))
x, y, z, v, long = normal(n, n), normal(n, n), normal(n, n), normal(n), normal(n * n)
u = tensor(random.uniform(0.01, 0.99, (n, n)).astype("float32"))
p, b = u * 9, x > 0
k, rows = tensor(random.integers(1, n, (n, n))), tensor(random.integers(0, n, n))
masked = x + tensor(np.triu(np.full((n, n), -np.inf, "float32"), 1))
image, kernel, channel, spread = normal(batch, 16, pixels, pixels), normal(16, 16, 3, 3), normal(16), u[0, :16] + 1
grid, heads, cloud = normal(batch, pixels, pixels, 2), normal(4, 4, side, pixels), normal(2 * side, 32)
m, tiny = normal(side, side), normal(4 * n, 3, 3)
spd = m @ m.T + tensor(np.eye(side, dtype="float32"))
w, trained_image, trained_heads = (trained(each + 0) for each in (x, image, heads))
def back(result):
    result.sum().backward()
def fill(target, source):
    for at in range(writes):
        target[at, at] = source[at]
def fill_rows(target, source):
    for at in range(writes):
        target[at] = source
def filled_rows(target, source):
    fill_rows(target, source)
    return target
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


def programs(sizes, repeats=1):
    """The torch program and the Paddle program."""
    return [
        f"{start}{sizes}{_INPUTS}CASES = {{\n" + "".join(_case(name, call, repeats) for name, call in calls) + "}\n"
        for start, calls in ((_TORCH, zip(TABLE, TABLE)), (_PADDLE, TABLE.items()))
    ]


def _case(name, call, repeats):
    return f"{name!r}: lambda: [({call}) for _ in range({repeats})],\n"
