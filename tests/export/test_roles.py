"""While tracing, the model, the runtime's operations and Paddle's own code each see a value as they need to."""

import pytest

from tests.support.parity import run_converted, run_text
from tests.support.values import difference

PROGRAM = """
import functools
import torch
import torch.nn.functional as F
from torch import distributions as D, nn, zeros

def as_the_model_sees(x):
    is_eager = isinstance(x, torch.Tensor) and isinstance(x.shape[0], int)
    return x * x.shape[0] if is_eager else -x

class Scaling(D.Transform):
    domain = codomain = D.constraints.real
    _call = _inverse = staticmethod(as_the_model_sees)
    log_abs_det_jacobian = staticmethod(lambda x, y: x)

class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.act, self.pad = F.relu, functools.partial(F.pad, pad=(1, 1))
        self.block = nn.TransformerEncoderLayer(3, 1, 4, 0.0, as_the_model_sees, batch_first=True)
        self.hooked = nn.Identity()
        self.hooked.register_forward_hook(lambda module, args, result: as_the_model_sees(result))
        for parameter in self.parameters():
            parameter.data = torch.arange(float(parameter.numel())).view(parameter.shape).cos()

    def forward(self, x):
        return {expression}

model = Model()
{preparation}
with torch.no_grad():
    result = [model(torch.arange(count * 3.0).view(count, 3).cos()) for count in (2, 1, 4)]
"""
STATIC = "import paddle\npaddle.jit.to_static(model, [paddle.static.InputSpec([None, 3])], full_graph=True)"
EXPRESSIONS = {
    "held functions": "self.pad(self.act(x)) + zeros(x.shape[0], 1) + (self.act is F.relu)",
    "a layer's function": "self.block(x[:, None])",
    "a hook": "self.hooked(x)",
    "a function passed on": "torch.utils.checkpoint.checkpoint(as_the_model_sees, x, use_reentrant=False)",
    "an override": "D.TransformedDistribution(D.Normal(x, 1.0), [Scaling()]).log_prob(x)",
    "checks on sizes": "D.MixtureSameFamily(D.Categorical(logits=x), D.Normal(x, 1.0)).log_prob(x[:, 0])",
    "a short cut by sizes": "D.Categorical(logits=x).log_prob(x.argmax(1))",
    "a Size with an open size": "D.Categorical(logits=x * 1e4).sample()",
    "integer division": "(x > 0).long() / 2",
}


@pytest.mark.parametrize("name", EXPRESSIONS)
def test_gives_torchs_answer(name):
    expected = run_text("torch", PROGRAM.format(expression=EXPRESSIONS[name], preparation=""))
    assert difference(expected, run_converted(PROGRAM.format(expression=EXPRESSIONS[name], preparation=STATIC))) is None


BESIDE_PADDLE = """
import paddle, torch
from paddle.nn.functional import interpolate

class Own(paddle.nn.Layer):
    def forward(self, x):
        return x * x.shape[0] if isinstance(x, paddle.Tensor) else -x

class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = paddle.nn.Sequential(paddle.nn.Conv2D(2, 2, 1), Own(), paddle.nn.Flatten(2))
        self.attention = paddle.nn.MultiHeadAttention(36, 2)

    def forward(self, x):
        return self.attention(self.layers(interpolate(x, scale_factor=2)))

def members():
    owners = paddle, paddle.nn.functional, paddle.nn.Conv2D, paddle.Tensor, paddle.pir.Value, torch, torch.nn.functional
    return [(type(owner), {name: id(each) for name, each in vars(owner).items()}) for owner in owners], id(interpolate)

model, x = Model(), torch.randn(3, 2, 3, 3)
eager = model(x)
paddle.jit.to_static(model, [paddle.static.InputSpec([None, 2, 3, 3])], full_graph=True)
with torch.no_grad():
    model(x)
before = members()
result = torch.allclose(model(x), eager, atol=1e-5), members() == before
"""


def test_paddles_own_layers_are_traced_as_they_are_and_left_as_they_were():
    assert run_converted(BESIDE_PADDLE) == [True, True]


def test_each_member_that_compares_sizes_exists():
    assert run_converted("""
import importlib, operator, torch
from paddleport_rt._static.entrances import COMPARING_SIZES

modules = {importlib.import_module(f"paddleport_rt.{part}"): names.split() for part, names in COMPARING_SIZES.items()}
result = all(callable(operator.attrgetter(name)(module)) for module, names in modules.items() for name in names)
""")
