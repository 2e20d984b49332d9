"""What shows only on an accelerator, so that torch's CPU cannot run the same program."""

import pytest

from tests.support.parity import ProgramFailed, assert_same, run_converted

ATTENTION = """
import torch
import torch.nn.functional as F
# parity: tol=2e-2

device = "cuda:1" if torch.cuda.is_available() else "cpu"
values = torch.arange(3 * 2 * 2 * 8 * 8.0).sin().view(3, 2, 2, 8, 8).to(device, torch.float16).requires_grad_()
q, k, v = values
mask = torch.arange(128, device=device).view(2, 1, 8, 8) % 3 > 0
mask[0, 0, 2] = False
result = [
    F.scaled_dot_product_attention(q, k, v, is_causal=True),
    F.scaled_dot_product_attention(q, k, v, mask, scale=0.2),
    F.scaled_dot_product_attention(q, k, v, mask[1, 0, :1]),
    F.scaled_dot_product_attention(q[:, :, :3], k, v, is_causal=True),
    F.scaled_dot_product_attention(q, k[:, :1], v[:, :1], enable_gqa=True),
]
sum(each.float().square().sum() for each in result).backward()
result.append(values.grad)
"""
COUNTING_FUSED_CALLS = """
import paddle
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

kernel, lengths = paddle._C_ops.flash_attn, []


def flash_attn(query, *args):
    lengths.append(query.shape[1])
    output, *rest = kernel(query, *args)
    return output * {factor}, *rest


paddle._C_ops.flash_attn = flash_attn
x = torch.ones(1, 1, 5, 8, device="cuda")
with torch.autocast("cuda"):
    output = torch.nn.functional.scaled_dot_product_attention(x, x, x, is_causal=True)
    with sdpa_kernel(SDPBackend.MATH):
        torch.nn.functional.scaled_dot_product_attention(x, x, x, is_causal=True)
result = lengths.count(5), output.float().mean().item()
"""


def test_attention_in_half_precision(accelerator):
    assert_same(ATTENTION, accelerator)


@pytest.mark.parametrize("accelerator", ["gpu"], indirect=True)
@pytest.mark.parametrize(("factor", "calls"), [(1, 1), (2, 0)], ids=["right", "wrong"])
def test_a_fused_attention_kernel_is_used_only_if_it_is_right(accelerator, factor, calls):
    assert run_converted(COUNTING_FUSED_CALLS.format(factor=factor), accelerator) == [calls, pytest.approx(1, 1e-3)]


@pytest.mark.parametrize(
    "call",
    [
        "x[index + 3]",
        "x[index - 4]",
        "x[:, index + 3]",
        "x.__setitem__(index + 3, 1.0)",
        "x.index_select(0, index - 1)",
        "x.scatter(0, index[None] - 1, 1.0)",
        "F.embedding(index - 1, x)",
        "F.one_hot(index + 3, 3)",
        "F.cross_entropy(x[:1], index + 3)",
        "F.nll_loss(x[:1], index - 1)",
        "F.binary_cross_entropy(x + 1, x)",
        "torch.remainder(index, index)",
    ],
)
def test_a_bad_value_stops_the_program(call, accelerator):
    start = (
        "import torch\nimport torch.nn.functional as F\nx = torch.ones(3, 3).cuda()\nindex = torch.tensor([0]).cuda()"
    )
    with pytest.raises(
        ProgramFailed, match=r"(?i)out ?of ?(bounds|range)|must be (smaller|below|less)|between 0 and 1|ZeroDivision"
    ):
        run_converted(f"{start}\nresult = {call}", accelerator)


def test_autocast_follows_cudas_lists(accelerator):
    program = """
        import torch
        import torch.nn.functional as F

        x, lstm = torch.ones(300, 300, device="cuda"), torch.nn.LSTM(300, 2).cuda()
        with torch.autocast("cuda"):
            h = x @ torch.eye(300, device="cuda")
            wide = [h.sum(), h.exp(), h.log(), h**2, h.softmax(0), F.layer_norm(h, [300]), F.mse_loss(h, h)]
            wide.append(x.cpu() @ x.cpu())
            narrow = [h, h.mean(), F.relu(h), F.linear(x, x), lstm(x[:2])[0]]
        result = wide[0].item(), {each.element_size() for each in wide} == {4}
        result += ({each.dtype for each in narrow} == {torch.float16},)
    """
    assert run_converted(program, accelerator) == [90000, True, True]


def test_data_parallel_says_that_it_uses_one_card(accelerator):
    program = """
        import warnings
        import torch

        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            torch.nn.DataParallel(torch.nn.Linear(1, 1).cuda())
        result = [str(each.message) for each in said]
    """
    (message,) = run_converted(program, accelerator)
    assert "DistributedDataParallel" in message


def test_data_parallel_stops_where_replicas_could_wait_for_each_other(accelerator):
    program = """
        import torch

        class Linked(torch.nn.DataParallel):
            def replicate(self, module, device_ids):
                return super().replicate(module, device_ids)

        result = Linked(torch.nn.Linear(1, 1).cuda())(torch.ones(2, 1))
    """
    with pytest.raises(ProgramFailed, match="run in turn"):
        run_converted(program, accelerator)
