"""What native output looks like."""

import pytest

from tests.source.checks import HEADER, blocks, lines
from tests.support.native import convert_natively, word

FLOATS = word("float32", 2, has_gradient=True)


def convert(body, **variables):
    after = convert_natively(f"{HEADER}pass\n{body}\n", variables).text
    assert convert_natively(after).text == after
    return after.partition("\npass\n")[2][:-1]


@lines("""
    y = torch.index_add(x, 0, i, source=s, alpha=2)  ->  y = paddle.index_add(x, i, 0, value=s, alpha=2)
    y = torch.roll(x, 1, dims=(0, 1))  ->  y = paddle.roll(x, 1, axis=(0, 1))
    y = torch.view_as_complex(x)  ->  y = paddle.as_complex(x)
    y = torch.view_as_real(x.detach())  ->  y = paddle.as_real(x.detach())
    y = torch.full((2,), 3)  ->  y = paddle.full((2,), 3, dtype=paddle.int64)
    y = torch.full((2,), fill)  ->  y = helpers.full((2,), fill)
    x.copy_(s, non_blocking=True)  ->  helpers.copy_(x, s, non_blocking=True)
    y = iou.detach().clamp(0).type(torch.float16)  ->  y = iou.detach().clip(0).astype(paddle.float16)
    y = torch.zeros(2, n, dtype=torch.long)  ->  y = paddle.zeros([2, n], dtype=paddle.int64)
    y = F.dropout(x, 0.1, self.training)  ->  y = F.dropout(x, 0.1, training=self.training)
    y = x.mul(a + b).mean(dim=1)  ->  y = (x * (a + b)).mean(axis=1)
    y = torch.index_add(x, dim(), index(), s)  ->  y = paddle.index_add(x, axis=dim(), index=index(), value=s)
    y = text.split(","), np.ones(2).max(axis=0), table.get(key)
    y = x.size(-1), queue.size(), torch.ones(2).size()  ->  y = x.shape[-1], queue.size(), paddle.ones([2]).shape
    y = torch.add(x, z, alpha=2)  ->  y = x + z * 2
    y = x.dtype.is_floating_point  ->  y = x.is_floating_point()
    y = nn.SiLU if hasattr(nn, "SiLU") else None  ->  y = helpers.SiLU if True else None
    y = torch.full((2,), len(a), dtype=torch.long)  ->  y = paddle.full((2,), len(a), dtype=paddle.int64)
    y = torch.ones(2).type(dtype)  ->  y = paddle.ones([2]).astype(dtype)
    y = torch.ones(2).type("torch.LongTensor")  ->  y = helpers.cast(paddle.ones([2]), "torch.LongTensor")
    torch.backends.cuda.matmul.allow_tf32 = True  ->  helpers.matmul.allow_tf32 = True
    y = pad_mask.cumsum(1), x.cumsum(1)  ->  y = helpers.cumsum(pad_mask, 1), x.cumsum(1)
    k = torch.tensor([]); k = torch.cat([k, x])  ->  k = paddle.to_tensor([]); k = helpers.concat([k, x])
    y = torch.tensor([1, 2]) * x.exp()  ->  y = helpers.mul(paddle.to_tensor([1, 2]), x.exp())
    y = torch.rfft(x, 2)  ->  y = helpers.absent("torch.rfft")(x, 2)
    """)
def test_with_no_run(before, after):
    assert convert(before) == after


@pytest.mark.parametrize(
    ("before", "seen", "after"),
    [
        ("y = x * m", word("bool", 2), 'y = x * m.astype("float32")'),
        ("y = x * m", FLOATS, "y = x * m"),
        ("y = F.cross_entropy(x, m)", word("int64", 1), "y = F.cross_entropy(x, m)"),
        ("y = F.cross_entropy(x, m)", FLOATS, "y = helpers.cross_entropy(x, m)"),
        ("y = m.roll(1)", word("uint8", 1), "y = helpers.roll(m, 1)"),
        ("x.mul_(0.9)", FLOATS, "x.scale_(0.9)"),
        ("torch.exp(x.add_(m, alpha=0.1))", FLOATS, "paddle.exp(x.add_(m * 0.1))"),
        ("y = m.long()", FLOATS, "y = m.detach().long()"),
    ],
)
def test_with_what_a_run_saw(before, seen, after):
    assert convert(before, x=FLOATS, m=seen) == after


@blocks("""
    class Block(nn.Module):
        def __init__(self):
            self.norm, self.skip = make(), nn.Identity()
            self.conv = nn.Conv2d(2, 2, 1)
            self.relu = nn.ReLU(inplace=True)
            self.shared = nn.ReLU(inplace=True)
        def forward(self, x):
            out = self.conv(x)
            out += x
            x += out
            return self.relu(out * 2), self.shared(x)
    ----
    class Block(nn.Layer):
        def __init__(self):
            self.norm, self.skip = make(), nn.Identity()
            self.conv = helpers.Conv2d(2, 2, 1)
            self.relu = nn.ReLU()
            self.shared = helpers.ReLU(inplace=True)
        def forward(self, x):
            out = self.conv(x)
            out += x
            x = helpers.iadd(x, out)
            return self.relu(out * 2), self.shared(x)
    """)
def test_a_write_stays_a_write_only_where_another_name_may_see_it(before, after):
    assert convert(before) == after


@blocks("""
    import torch
    import torch.nn as nn
    from torch import Tensor, cat
    from torch.nn import functional as F
    def f(x: Tensor, layer: "nn.Module"):
        return F.relu(cat([x, x]))
    ----
    import paddle
    import paddle.nn.functional as F
    from paddle import nn
    def f(x: paddle.Tensor, layer: "nn.Layer"):
        return F.relu(paddle.concat([x, x]))
    ====
    from torch.utils.data import Dataset
    class Dataset(Dataset): ...
    ----
    from paddle.io import Dataset
    class Dataset(Dataset): ...
    ====
    import os

    import numpy as np
    import torch
    import tqdm
    from torch import nn

    from . import own
    layer = nn.Sequential(nn.Linear(1, 1)), torch.ones(1)
    ----
    import os

    import numpy as np
    import paddle
    import tqdm
    from paddle import nn

    import paddleport_helpers as helpers

    from . import own
    layer = nn.Sequential(helpers.Linear(1, 1)), paddle.ones([1])
    """)
def test_imports(before, after):
    assert convert_natively(before).text == after


@pytest.mark.parametrize(("chosen", "keeps_torch"), [('"Net"', False), ('"torch.optim.SGD"', True)])
def test_eval_keeps_an_import_only_if_a_string_names_it(chosen, keeps_torch):
    before = f'"""Like torch.nn."""\nimport torch\nx = torch.ones(1)\nmade = eval({chosen})\n'
    assert ("as torch" in convert_natively(before).text) == keeps_torch


def test_a_method_of_what_may_be_no_tensor_keeps_torchs_keywords():
    assert convert("self.mean = 1\ny = x.mean(dim=1)").endswith("y = x.mean(dim=1)")
