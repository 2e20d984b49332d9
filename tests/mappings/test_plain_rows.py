"""Each plain row, tried against torch on awkward inputs. tests/opinfo does the same over torch's own samples."""

import functools
import subprocess
import sys
import textwrap

import pytest

from paddleport.source import convert_source
from paddleport_mappings import attributes, functions, methods
from paddleport_mappings.index import torch_name
from paddleport_mappings.rows import Plain
from tests.support.parity import run_converted, run_text
from tests.support.values import difference

CALLS = """
    x.size(-1); x.dim(); x.ndimension(); x.item(); x.tolist(); x.element_size(); x.is_floating_point(); x.is_complex()
    x.is_contiguous(); x.view(-1); x.view(2, -1); x.reshape(-1); x.reshape((3, -1)); x.permute(2, 0, 1)
    x.transpose(0, -1); x.t(); x.flatten(); x.flatten(start_dim=1); x.unflatten(0, (1, -1)); x.squeeze(); x.squeeze(0)
    x.unsqueeze(dim=-1); x.expand(2, *x.shape); x.clone(); x.detach(); x.float()
    x.double(); x.half(); x.bfloat16(); x.type_as(wide); x.cpu(); x.to(torch.float64); x.to("cpu"); x.to(wide)
    x.to(device=x.device, dtype=wide.dtype); x.repeat(2, 1, 1); x.masked_fill(x == 3, 2)
    x.new_zeros(2, 3); x.new_ones((2,)); x.new_empty(0); x.mean(); x.mean((0, -1), keepdim=True)
    x.amax(-1); x.amin(dim=0, keepdim=True); x.any(); x.all(dim=0); x.log(); x.sin(); x.cos(); x.tanh()
    x.sigmoid(); x.rsqrt(); x.square(); x.neg(); x.floor(); x.isnan(); x.isfinite(); x.flip(0)
    x.flip([0, -1]); x.float().sum(); x.float().sum(dim=0, keepdim=True); x.isnan().sum(); [*x.unbind(0)]
    x.isnan().long(); x.isnan().int(); x.isnan().byte(); x.isnan().bool()
    x.T; x.mT; x.data; x.ndim; x.dtype == wide.dtype; x.device.type; x.is_cuda; x.itemsize; x.shape == (2, 3, 2)
    x.transpose(0, -1).contiguous(); x.permute(2, 0, 1).contiguous().view(-1); [*x.size()]; (x / 2).sum()
    x.grad; x.requires_grad; x.is_leaf
    torch.is_tensor(x); torch.is_complex(x)
    torch.is_floating_point(x)
"""
EXPRESSIONS = [each.strip() for line in CALLS.strip().splitlines() for each in line.split(";")]
# They need a GPU, a sparse tensor or a program of their own, and have tests beside their runtime code.
TRIED_ELSEWHERE = {"cuda", "values", "indices", "backward"}

PROGRAM = """
import numpy as np
import torch

VALUES = np.array([1.5, 2.5, 0.25, 9, 8, 0.5, 3, 3, 0.75, 7, 6, 2]).reshape(2, 3, 2)
wide = torch.tensor([1.0], dtype=torch.float64)
inputs = {{name: VALUES.astype(name) for name in ("float32", "float16", "int64", "uint8", "bool", "complex64")}}
inputs.update(scalar=np.array(2.5, "float32"), empty=np.zeros((2, 0, 3), "float32"), matrix=inputs["float32"][0])
inputs.update(nan=np.array([np.nan, np.inf, -np.inf, 1], "float32"))


def derivatives(function):
    leaf = torch.tensor(VALUES, requires_grad=True)
    (first,) = torch.autograd.grad((function(leaf * leaf) ** 2).sum(), leaf, create_graph=True)
    return first.detach(), torch.autograd.grad(first.sum(), leaf)


def attempt(function, *args):
    try:
        return function(*args)
    except Exception as error:
        return f"raised {{error}}"


result = {{}}
for label, function in {table}.items():
    result[label] = {{name: attempt(function, torch.tensor(array)) for name, array in inputs.items()}}
    # Second derivatives of amax and amin are a known gap.
    if not any(word in label for word in ("half", "bfloat16", "amax", "amin")):
        result[label]["derivatives"] = attempt(derivatives, function)
"""


@functools.cache
def outcomes():
    program = PROGRAM.format(table="{" + ", ".join(f"{each!r}: lambda x: {each}" for each in EXPRESSIONS) + "}")
    return run_text("torch", program), run_converted(program)


def uses(expression):
    return convert_source(f"import torch\nlambda x: {expression}").uses


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_a_plain_use_gives_torchs_result(expression):
    assert {use.outcome for use in uses(expression)} == {"paddle"}
    expected, actual = (each[expression] for each in outcomes())
    accepted = [name for name, value in expected.items() if not str(value).startswith("raised")]
    assert accepted
    assert {name: found for name in accepted if (found := difference(expected[name], actual[name]))} == {}


def test_a_plain_use_needs_no_runtime():
    """On ordinary floats at least, so that "plain Paddle" is not the runtime's fallback in disguise."""
    converted = [convert_source(f"import torch\n{each}").text.splitlines()[-1] for each in EXPRESSIONS]
    program = f"""
        import numpy as np
        import paddle

        wide = paddle.ones([1], "float64")
        def works(expression, shape):
            x = paddle.ones(shape)
            try:
                eval(expression)
            except Exception:
                return False
            return True
        print([each for each in {converted!r} if not any(works(each, shape) for shape in ([2, 3, 2], [1, 1]))])
    """
    # A process of its own, because `run_text` runs where the runtime is already imported.
    assert subprocess.check_output([sys.executable, "-c", textwrap.dedent(program)], text=True) == "[]\n"


def test_every_plain_row_is_tried():
    rows = {f"torch.Tensor.{name}": row for name, row in {**methods.ROWS, **attributes.READ}.items()}
    rows |= {
        f"torch.{name}": row for name, row in functions.ROWS.items() if torch_name(f"torch.{name}").category != "dtype"
    }
    tried = {use.name for each in EXPRESSIONS for use in uses(each)}
    untried = {name for name, row in rows.items() if isinstance(row, Plain)} - tried
    assert untried == {f"torch.Tensor.{name}" for name in TRIED_ELSEWHERE}
