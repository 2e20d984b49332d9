"""A slice of benchmarks/real_packages: installed packages, converted with no edit, give torch's numbers."""

import pytest

from benchmarks.real_packages import vit_pytorch, x_transformers
from benchmarks.real_packages.packages import VIT_PYTORCH, judge, x_transformers_library
from benchmarks.real_packages.programs import compared
from benchmarks.two_sides import MATCH, Library, Verdict
from benchmarks.two_sides.comparing import compare


def assert_all_match(verdicts, names):
    assert verdicts == dict.fromkeys(names, Verdict(MATCH))


def test_vit_and_simple_vit():
    # The two files stand alone here, because the package's __init__ needs torchvision on torch's side.
    files = Library(VIT_PYTORCH)
    files.original, files.name, files.along = files.original / "vit_pytorch", "vit", ["simple_vit"]
    files.work /= "two files"
    programs = {
        name: compared(vit_pytorch.DEFINITIONS[name], "float32").replace("vit_pytorch.", "")
        for name in ("vit", "simple_vit")
    }
    assert_all_match(files.judge(programs, compare), programs)


@pytest.mark.parametrize(
    "names",
    [
        ["nflows.glow", "nflows.spline_coupling"],
        ["optim.Adahessian", "optim.AdamP", "optim.Lookahead", "optim.Ranger", "optim.Shampoo"],
    ],
    ids=["nflows", "torch-optimizer"],
)
def test_package(names):
    assert_all_match(judge(names), names)


EINX = """
import einx
import numpy as np
import torch
from einx import get_at

share_draws()
x, y, picks = torch.randn(2, 3, 4, requires_grad=True), torch.rand(4) + 1, torch.randint(3, (2, 5))
results = {}
for name in "add subtract multiply true_divide floor_divide divide maximum minimum less equal logaddexp".split():
    results[name] = getattr(einx, name)("a b c, c -> c a b", x.detach() if name == "floor_divide" else x, y)
for name in "sum mean var std prod max min logsumexp count_nonzero any all argmax argmin".split():
    results[name] = getattr(einx, name)("a [b] c", x)
for name in "softmax log_softmax sort argsort flip".split():
    results[name] = getattr(einx, name)("a [b] c", x)
results["id"] = einx.id("a b (c d) -> (d a) b c 2", x, d=2)
results["roll"] = einx.roll("a [b] c", x, shift=1)
results["dot"] = einx.dot("a b c, c -> b a", x, y)
results["where"] = einx.where("c, a b c, -> a b c", y > 1.5, x, 0.0)
results["get_at"] = get_at("a [b] c, a n -> a n c", x, picks)
results["add_at"] = einx.add_at("a [b] c, a n, c -> a [b] c", x.clone(), picks, y)
results["promoted"] = einx.multiply("a n, c -> a n c", picks, y)
sum((each * torch.randn_like(each)).sum() for each in results.values() if each.requires_grad).backward()
keep("results", (results, x.grad, einx.sum("[a]", np.arange(3.0)), einx.matches("a b c", x)))
"""


def test_x_transformers_and_einx():
    programs = {name: compared(x_transformers.DEFINITIONS[name], "float32") for name in ("llama", "t5")}
    programs["einx"] = EINX
    assert_all_match(x_transformers_library().judge(programs, compare), programs)
