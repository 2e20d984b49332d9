"""A program gives torch's answer for NaN, infinities, kinks and ties, and stops at an index out of range."""

import pytest

from tests.support.parity import ProgramFailed, run_converted, run_text
from tests.support.values import difference

PROGRAM = """
import torch
import torch.nn.functional as F
from math import inf, nan

class Model(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)

def image(x):
    return x[None, None]

ramp = torch.arange(24.0).view(4, 6).cos()
special = torch.tensor([[nan, 0, 1, inf, -1, -inf], [6, -3, -inf, 0.5, 0, 2], [-inf] * 6, [-inf, -inf, inf, inf, 3, 4]])
kinks = torch.tensor([[0.0, 0, 1, 1, -1, -1], [6, -3, 3, 0.5, -0.5, 2], [2, 2, 2, 0, 1, 1], [0] * 6])
"""
PREPARED = {
    "eager": "def prepared(function, x):\n    return Model(function)",
    "static": """
import paddle

def prepared(function, x):
    spec = paddle.static.InputSpec(x.shape, x.dtype)
    return paddle.jit.to_static(Model(function), [spec], full_graph=True, backend=None)
""",
    "loaded": """
def prepared(function, x):
    torch.jit.trace(Model(function), x).save("model.pt")
    return torch.jit.load("model.pt")
""",
    "inference": """
import paddle, paddle.inference

def prepared(function, x):
    paddle.jit.save(Model(function).eval(), "model", [x])
    config = paddle.inference.Config("model.json", "model.pdiparams")
    config.disable_glog_info()
    predictor = paddle.inference.create_predictor(config)
    return lambda x: predictor.run([x])
""",
}
VALUES = """
def function(x):
    grid, pixels = x.view(1, 3, 4, 2) / 2, image(ramp)
    return [
        *(F.relu(x), F.relu(x * 2, inplace=True), F.relu6(x), F.hardsigmoid(x), x.clamp(0, 1), x.abs().sqrt()),
        *(F.max_pool2d(image(x), 2), *F.max_pool1d(x[None], 2, return_indices=True)),
        F.adaptive_max_pool2d(image(x), 2),
        *(F.grid_sample(pixels, grid, "bilinear", mode, False) for mode in ("zeros", "border")),
    ]

with torch.no_grad():
    result = list(prepared(function, ramp)(special))
"""
GRADIENTS = """
other = kinks.roll(1, 1)
functions = [
    *(F.relu, F.relu6, F.hardtanh, F.hardsigmoid, F.leaky_relu, torch.median, lambda x: x.prod(1)),
    lambda x: F.relu(x).sqrt() + F.hardtanh(x * 1, 0.0, 2.0, inplace=True).sqrt(),
    lambda x: torch.maximum(x, other) + torch.minimum(other, x * 2) + x.clamp(0, 1),
    lambda x: F.max_pool2d(image(x), 2),
    lambda x: torch.fmod(x, 0.7) + torch.fmod(ramp * 9, x + 7) + torch.nextafter(x, other),
    lambda x: torch.atan2(x, other) + torch.xlogy(x.abs() * (other > 0), other.abs()),
    lambda x: F.binary_cross_entropy(x.clamp(0, 1), other.clamp(0, 1)),
]
result = []
for function in functions:
    y = prepared(function, ramp.abs() / 2 + 0.1)(x := kinks.clone().requires_grad_())
    (y * torch.arange(1.0, y.numel() + 1).view(y.shape)).sum().backward()
    result.append([y.detach(), x.grad])
"""
INDICES = """
def each_row(ids):
    return ids[:, None]

functions = [
    lambda ids: ramp.t()[ids],
    lambda ids: ramp.gather(1, each_row(ids)),
    lambda ids: ramp.index_select(1, ids),
    lambda ids: ramp.scatter(1, each_row(ids), 2.0),
    lambda ids: ramp.clone().scatter_add_(1, each_row(ids), ramp),
    lambda ids: ramp.index_add(1, ids, ramp[:, :4]),
    lambda ids: ramp.index_fill(1, ids, 2.0),
    lambda ids: F.embedding(ids, ramp.t()),
    lambda ids: F.embedding_bag(ids[None], ramp.t()),
    lambda ids: F.one_hot(ids, 6),
    lambda ids: F.cross_entropy(ramp, ids, ignore_index=-7),
    lambda ids: F.nll_loss(ramp, ids),
    lambda ids: F.multi_margin_loss(ramp, ids),
    lambda ids: F.max_unpool1d(image(ramp[0, :4]), image(ids), 3, 1),
]
result = []
for function in functions:
    model = prepared(function, torch.tensor([0, 1, 2, 3]))
    for last in (5, 6, -1, -7):
        try:
            with torch.no_grad():
                result.append(model(torch.tensor([0, 1, 2, last])))
        except (IndexError, RuntimeError, ValueError):
            result.append("raised")
"""


@pytest.mark.parametrize(
    ("case", "engine"),
    [
        *(("VALUES", engine) for engine in ("static", "loaded", "inference")),
        *((case, engine) for case in ("GRADIENTS", "INDICES") for engine in ("static", "loaded")),
    ],
)
def test_gives_torchs_answer(case, engine):
    expected = run_text("torch", f"{PROGRAM}{PREPARED['eager']}{globals()[case]}")
    assert difference(expected, run_converted(f"{PROGRAM}{PREPARED[engine]}{globals()[case]}")) is None


def test_plain_kernels_are_saved_on_request():
    text = """
import paddle, pathlib
result = []
for plain in (False, True):
    paddle.jit.save(Model(F.relu).eval(), "model", [ramp], paddle_inference=False, plain_kernels=plain)
    result.append("1.relu" in pathlib.Path("model.json").read_text())
"""
    assert run_converted(PROGRAM + text) == [False, True]


AUTOCAST = """
weight = (ramp.t() * 2).contiguous()

def function(x):
    with torch.autocast("cpu"):
        y = x @ weight
        return {expression}

y = prepared(function, ramp)(x := ramp.clone().requires_grad_())
(y.float() * torch.arange(y.numel()).view(y.shape).sin()).sum().backward()
result = str(y.dtype).partition(".")[2], y.float().detach(), x.grad
"""


@pytest.mark.parametrize("engine", ["static", "loaded"])
def test_a_kernel_that_half_precision_lacks_is_widened(engine):
    text = AUTOCAST.format(expression="torch.cat([F.gelu(y / 4), F.relu(y / 8).tanh() * y.sigmoid()])")
    wanted = run_text("torch", PROGRAM + PREPARED["eager"] + text)
    found = run_converted(PROGRAM + PREPARED[engine] + text)
    assert wanted[0] == found[0] == "bfloat16"
    for one, other in zip(wanted[1:], found[1:]):  # bfloat16 has 8 bits, and each step rounds
        assert other.values == pytest.approx(one.values, abs=0.03 * float(abs(one.values).max()))


def test_one_that_cannot_be_widened_stops_while_tracing():
    with pytest.raises(ProgramFailed, match="a CPU cannot run concat or its gradient in bfloat16"):
        run_converted(PROGRAM + PREPARED["static"] + AUTOCAST.format(expression="paddle.concat([y, y])"))
