"""Under `to_static`, where nothing is checked afterwards, converted code gives torch's answer or stops."""

import textwrap

import pytest

from tests.support.parity import ProgramFailed, run_converted, run_text
from tests.support.values import difference

PROGRAM = """
import random
import torch
from torch import nn

SHIFT = torch.tensor([1.0, 2.0, 3.0])

class Doubling(torch.autograd.Function):
    forward = staticmethod(lambda ctx, x: x * 2)
    backward = staticmethod(lambda ctx, grad: grad)

class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(torch.tensor([0.5, -2.0, 3.0]))
        self.register_buffer("total", torch.ones(3))
        self.plain, self.cache, self.steps, self.scale = torch.arange(6.0).view(3, 2).t()[1], None, 0, 2.0

    def forward(self, x):
{body}

def rows(count):
    return torch.arange(count * 3.0).view(count, 3).cos() * count

model, result = Model(), []
{program}
"""
CALLS = """
for count in (2, 1, 4):
    x = rows(count)
    y = model(x)
    if y.requires_grad:
        y.sum().backward()
    result.append([y.detach(), x, model.total.clone(), model.weight.detach().clone(), model.weight.grad])
    model.zero_grad()
    model.scale += count == 1
"""
SPEC = "[paddle.static.InputSpec([None, 3])]"
STATIC = f"import paddle\npaddle.jit.to_static(model, {SPEC}, full_graph=True, backend=None)"


def program(body, text):
    return PROGRAM.format(body=textwrap.indent(textwrap.dedent(body), " " * 8), program=text)


def assert_torchs(body, preparation, calls=CALLS):
    expected = run_text("torch", program(body, calls))
    assert difference(expected, run_converted(program(body, f"{preparation}\n{calls}"))) is None


RIGHT = {
    "write through a view": "y = x * self.weight; y[:, 0].mul_(3); v = y.t(); y += 1; return v",
    "write seen from a list": "y = x * self.weight; kept = [y]; y.relu_(); return kept[0]",
    "write to an argument": "x[:, 1] = 7; return x * 2",
    "write to a buffer after its use": "y = x + self.total; self.total.add_(x.sum(0)); return y",
    "write to a buffer's view": "self.total[1:] += x[0, :2]; return x + self.total",
    "buffer replaced": "old = self.total; self.total = old * 2; return x * self.weight * old",
    "write to a parameter's data": "self.weight.data.mul_(0.5); return x * self.weight",
    "write through detach": "y = x * self.weight; y.detach().clamp_(-1, 1); return y",
    "cache": "if self.cache is None:\n    self.cache = torch.arange(3)\nreturn x + self.cache",
    "attribute changed between calls": "return x * self.scale",
    "global tensor": "return x * SHIFT + SHIFT[1]",
    "global tensor in an operation": "return torch.cat([x, SHIFT.view(1, 3)]) * torch.flip(SHIFT, [0])",
    "parameters()": "return x.to(next(self.parameters()).dtype) * sum(each.sum() for each in self.parameters())",
    "open size in a lambda": "return (lambda t: t.sum(0) / t.shape[0] + min(t.size(0), 3))(x)",
    "isinstance": "return x if isinstance(x, torch.Tensor) and isinstance(x.size(0), int) else -x",
    "branch on a size": "if x.shape[0] > 2:\n    return x\nreturn -x",
    "branch on a value": "y = x * 2\nif y.max() > 3:\n    y = y - 1\nreturn y",
    "loop over a size": "y = x[0] * 0\nfor n in range(x.size(0)):\n    y = y * 2 + x[n]\nreturn y",
    "or, int and float": "return x * (x.size(0) - 1 or 5) + int(x.size(0) * -0.7) + float((x * self.weight).sum())",
    "large integers": "return (x.long() + 16777217) * 3 - 50331651",
    "gradient of scatter_reduce": "return x.scatter_reduce(1, (x > 0).long(), x * self.weight, 'amax')",
    "item": "return x * self.weight / x.abs().max().item()",
}
STOPPED = {
    "counter": ("self.steps += 1; return x * self.steps", "Model.steps"),
    "growing state": (
        "self.cache = x if self.cache is None else torch.cat([self.cache, x]); return self.cache",
        "cache",
    ),
    "attribute replaced": ("self.plain = self.plain + x.sum(0); return self.plain * 1", "Model.plain"),
    "write to a held view": ("self.plain.add_(1); return x + self.plain", "store a clone"),
    "global counter": ("global N; N = globals().get('N', 0) + 1; return x * N", "the global N"),
    "global counter beside a branch": (
        "global N; N = globals().get('N', 0) + 1\nreturn x * N if x.sum() > 0 else x",
        "the global N",
    ),
    "strides": ("return x.as_strided((2,), (2,))", "eager tensor's memory"),
    "lost gradient": ("return torch.distributions.Beta(self.weight.abs(), self.total).rsample()", "no gradient"),
    "Python's generator": ("return x * random.random()", "generator"),
    "view or copy": ("y = x * 2; y[:1].reshape(-1).add_(1); return y", "depending on strides"),
    "write in a branch": ("y = x * 2\nif y.max() > 3:\n    y += 1\nreturn y", "writes in place"),
    "squeeze": ("return x.squeeze()", "open size"),
    "tolist": ("return x * x.tolist()[0][0]", "no values"),
    "open size in Python": ("return torch.stack([row for row in x])", "not known until"),
    "own backward": ("return Doubling.apply(x * self.weight)", "cannot hold its backward"),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_static_model_gives_torchs_answer(name):
    assert_torchs(RIGHT[name], STATIC)


@pytest.mark.parametrize("name", STOPPED)
def test_what_a_program_cannot_do_stops(name):
    body, reason = STOPPED[name]
    with pytest.raises(ProgramFailed, match=rf"Error: [^\n]*{reason}"):
        run_converted(program(body, f"{STATIC}\n{CALLS}"))


def test_a_tensor_stored_by_a_static_call_is_not_stale():
    with pytest.raises(ProgramFailed, match=r"Model\.cache: a traced forward pass does not store"):
        run_converted(program("self.cache = x.sum(); return x", f"{STATIC}\nmodel(rows(2))\nfloat(model.cache)"))


def test_without_full_graph_even_a_counter_is_right():
    assert_torchs(STOPPED["counter"][0], "import paddle\npaddle.jit.to_static(model)")


SAVED = f"import paddle\npaddle.jit.save(model, 'saved/model', {SPEC})\n"
SAVED_FOR_LOADING = SAVED.replace(")])", ")], paddle_inference=False)")
OUTPUTS = "with torch.no_grad():\n    result = [model(rows(count)) for count in (2, 1, 4)]"


@pytest.mark.parametrize(
    "body",
    [
        "return x + 1",
        "return x * self.plain + SHIFT",
        "return Doubling.apply(x * self.weight)",
        *(RIGHT[name] for name in ("branch on a value", "cache")),
    ],
)
def test_a_saved_model_gives_torchs_answer(body):
    assert_torchs(body, f"{SAVED}model = paddle.jit.load('saved/model')", OUTPUTS)


def test_a_model_that_writes_to_a_buffer_is_saved_only_for_loading():
    body = RIGHT["write to a buffer after its use"]
    with pytest.raises(ProgramFailed, match="Paddle Inference's default settings"):
        run_converted(program(body, SAVED))
    assert_torchs(body, f"{SAVED_FOR_LOADING}model = paddle.jit.load('saved/model')", OUTPUTS)


@pytest.mark.parametrize("name", ["cache", "buffer replaced", "write to a parameter's data"])
def test_saving_leaves_the_model_as_it_was(name):
    assert_torchs(RIGHT[name], SAVED_FOR_LOADING)


def test_a_program_that_differs_is_not_saved():
    body = "try:\n    return x * len(x.tolist())\nexcept NotImplementedError:\n    return x"
    text = f"import os\ntry:\n{textwrap.indent(SAVED, '    ')}except Exception as error:\n"
    text += "    result = str(error), os.listdir('saved')"
    message, files = run_converted(program(body, text))
    assert "output 0 has other values" in message and not files


def test_a_program_that_paddle_inference_gets_wrong_is_saved_only_on_request():
    body = "return x[x > 0] * self.weight[0]"
    # Without its mending, Paddle Inference's fusions get this one wrong.
    unmended = """
import unittest.mock
with unittest.mock.patch("paddleport_rt._static.inference.keep_from_onednn"):
"""
    with pytest.raises(ProgramFailed, match="Paddle Inference's default settings"):
        run_converted(program(body, unmended + textwrap.indent(SAVED, "    ")))
    saved = unmended + textwrap.indent(SAVED_FOR_LOADING, "    ")
    assert_torchs(body, f"{saved}model = paddle.jit.load('saved/model')", OUTPUTS)


def test_dropout_left_on_is_refused():
    with pytest.raises(ProgramFailed, match=r"call eval\(\) first"):
        run_converted(program("return nn.functional.dropout(x, 0.5, self.training)", SAVED))


SURROUNDINGS = """
import argparse, os
import numpy as np

SCALE, TABLE, ARRAY, OPTIONS = 2, {"scales": [2]}, np.ones(3, "f"), argparse.Namespace(scale=2)
model.options = argparse.Namespace(inner=argparse.Namespace(scale=2))
os.environ["SCALE"] = "2"

class Settings:
    scale = 2

def helper(x):
    return x * SCALE

def closure():
    scale = 2
    def change():
        nonlocal scale
        scale += 1
    return lambda x: x * scale, change

scaled, change = closure()
"""
CHANGED = {
    "global": ("return x * SCALE", "SCALE += 1"),
    "global of a helper": ("return helper(x)", "SCALE += 1"),
    "global beside a branch": ("return helper(x) if x.sum() > 0 else x * SCALE", "SCALE += 1"),
    "function": ("return helper(x)", "helper = torch.cos"),
    "tensor": ("return x + SHIFT", "SHIFT = SHIFT * 2"),
    "container": ("return x * TABLE['scales'][0]", "TABLE['scales'][0] += 1"),
    "array": ("return x * torch.tensor(ARRAY)", "ARRAY += 1"),
    "object": ("return x * OPTIONS.scale", "OPTIONS.scale += 1"),
    "object of the module": ("return x * getattr(self.options.inner, 'scale')", "model.options.inner.scale += 1"),
    "class": ("return x * Settings.scale", "Settings.scale += 1"),
    "closure": ("return scaled(x)", "change()"),
    "closure beside a branch": ("return scaled(x) if x.sum() > 0 else -scaled(x)", "change()"),
    "environment": ("return x * int(os.environ['SCALE'])", "os.environ['SCALE'] += '1'"),
    "gradient mode": ("return x + torch.is_grad_enabled()", "torch.set_grad_enabled(not torch.is_grad_enabled())"),
    "default dtype": ("return torch.ones(3), x", "torch.set_default_dtype(torch.float64)"),
}


@pytest.mark.parametrize("name", CHANGED)
def test_a_static_model_follows_its_surroundings(name):
    body, change = CHANGED[name]
    calls = f"for x in [rows(2), -rows(2)] * 2:\n    result.append(model(x))\n    {change}"
    assert_torchs(body, STATIC, SURROUNDINGS + calls)


def test_a_name_that_the_model_does_not_read_causes_no_new_trace():
    calls = "for OPTIONS.step in range(3):\n    model(rows(2))\n    result.append(model.forward.main_program)"
    text = f"{STATIC}\n{SURROUNDINGS}{calls}\nresult = len(set(map(id, result)))"
    assert run_converted(program("return helper(x) * OPTIONS.scale", text)) == 1


@pytest.mark.parametrize("counter", ["OPTIONS.scale", "TABLE['scales'][0]", "Settings.scale", "ARRAY[0]"])
def test_a_counter_outside_the_model_stops(counter):
    with pytest.raises(ProgramFailed, match="each call changes"):
        run_converted(program(f"{counter} += 1; return x", f"{STATIC}\n{SURROUNDINGS}model(rows(2))"))


WRITING = """
def function(a, b):
    a.mul_(2)
    return a + b

class Holder(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("total", torch.ones(3))

    def forward(self, x):
        self.total.add_(1)
        return x * self.total

holder = Holder()
"""
ARGUMENTS = {
    "a view": "x = rows(3); result = function(x[:, 1], torch.ones(3)), function(x[1], torch.ones(3)), x",
    "a base": "x = rows(3); views = x[1], x[:1].expand(2, 3); result = function(x, rows(3)), views",
    "twice": "x = rows(3); result = function(x, x), function(x, x.t()), function(x, x.detach()), x",
    "a gradient": "y = rows(3) * model.weight; function(y, rows(3)); y.sum().backward(); result = model.weight.grad",
    "a buffer": "result = holder(holder.total), holder(rows(1)), holder.total",
}


@pytest.mark.parametrize("name", ARGUMENTS)
def test_a_write_reaches_all_that_shares_an_arguments_memory(name):
    static = (
        "import paddle\nfunction, holder = (paddle.jit.to_static(each, full_graph=True) for each in (function, holder))"
    )
    expected = run_text("torch", program("pass", WRITING + ARGUMENTS[name]))
    assert difference(expected, run_converted(program("pass", f"{WRITING}{static}\n{ARGUMENTS[name]}"))) is None
