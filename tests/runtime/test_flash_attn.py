"""flash_attn needs a GPU, so its documented formula, run on torch, stands in for it."""

from tests.support.parity import run_converted, run_text
from tests.support.values import difference

FORMULA = """
import torch

def flash_attn_func(q, k, v, softmax_scale=None, causal=False, window_size=(-1, -1), softcap=0, alibi_slopes=None):
    output = torch.zeros_like(q)
    for head in range(q.shape[2]):
        shared = head // (q.shape[2] // k.shape[2])
        for i in range(q.shape[1]):
            own, (left, right) = i + k.shape[1] - q.shape[1], window_size
            near = [j for j in range(k.shape[1]) if not (0 <= left < own - j or 0 <= right < j - own)]
            seen = [j for j in near if j <= own or not causal]
            scores = (k[:, seen, shared] * q[:, i, None, head]).sum(-1) * (softmax_scale or q.shape[-1] ** -0.5)
            scores = softcap * (scores / softcap).tanh() if softcap else scores
            if alibi_slopes is not None:
                scores = scores - alibi_slopes[head] * (own - torch.tensor(seen)).abs()
            output[:, i, head] = (scores.softmax(-1)[..., None] * v[:, seen, shared]).sum(1)
    return output

def flash_attn_qkvpacked_func(qkv, **options):
    return flash_attn_func(*qkv.unbind(2), **options)

def flash_attn_kvpacked_func(q, kv, **options):
    return flash_attn_func(q, *kv.unbind(2), **options)

def flash_attn_varlen_func(q, k, v, rows, columns, longest_q, longest_k, **options):
    spans = [(slice(*rows[n : n + 2]), slice(*columns[n : n + 2])) for n in range(len(rows) - 1)]
    return torch.cat([flash_attn_func(q[None, a], k[None, b], v[None, b], **options)[0] for a, b in spans])

def padded_attention(qkv, mask):
    output = torch.zeros_like(qkv[:, :, 0])
    for n, kept in enumerate(mask):
        output[n, kept] = flash_attn_qkvpacked_func(qkv[n, kept][None], causal=True)[0]
    return output
"""
LIBRARY = """
import torch
from flash_attn import flash_attn_func, flash_attn_kvpacked_func, flash_attn_qkvpacked_func, flash_attn_varlen_func
from flash_attn.bert_padding import pad_input, unpad_input
from flash_attn.flash_attn_interface import flash_attn_varlen_qkvpacked_func

def padded_attention(qkv, mask):
    packed, places, starts, longest, _ = unpad_input(qkv, mask)
    return pad_input(flash_attn_varlen_qkvpacked_func(packed, starts, longest, causal=True), places, *mask.shape)
"""
CALLS = """
import numpy as np
rng, result = np.random.default_rng(0), []

def check(function, shapes, *args, **options):
    inputs = [torch.tensor(rng.standard_normal(shape), dtype=torch.float32, requires_grad=True) for shape in shapes]
    output = function(*inputs, *args, **options)
    output.view(-1).square().sum().backward()
    result.append([output, [each.grad for each in inputs]])

for options in (
    {},
    {"causal": True, "softmax_scale": 0.2},
    {"window_size": (1, 2)},
    {"window_size": (2, -1), "causal": True, "softcap": 0.8},
    {"alibi_slopes": torch.tensor([0.1, 0.2, 0.3, 0.4])},
):
    for queries, keys in ((2, 5), (5, 3)):
        check(flash_attn_func, [(2, queries, 4, 3), (2, keys, 2, 3), (2, keys, 2, 3)], **options)
    check(flash_attn_qkvpacked_func, [(2, 4, 3, 4, 2)], **options)
    check(flash_attn_kvpacked_func, [(1, 3, 4, 2), (1, 4, 2, 1, 2)], **options)
    ends = torch.tensor([[0, 2, 2, 5], [0, 3, 4, 6]], dtype=torch.int32)
    check(flash_attn_varlen_func, [(5, 4, 2), (6, 2, 2), (6, 2, 2)], *ends, 3, 3, **options)
check(padded_attention, [(2, 3, 3, 2, 2)], torch.tensor([[True, True, False], [False, True, True]]))
"""


def test_functions_follow_the_documented_formula():
    assert difference(run_text("torch", FORMULA + CALLS), run_converted(LIBRARY + CALLS)) is None
