"""Creation, joining, gathering and sorting give the same under `to_static`, with a batch size it does not know."""

import numpy as np
import paddle
import pytest

import paddleport_rt as rt


def rows(x):
    return paddle.shape(x)[0]


CALLS = {
    "full": lambda x: [rt.full((rows(x), 2), fill) for fill in (True, 3, 0.1, 1 + 2j, 2**63 - 1, -(2**53) - 1)],
    "full from a tensor": lambda x: [rt.full((2,), rows(x)), rt.full((rows(x),), x[0, 0], dtype=rt.int32)],
    "full_like": lambda x: [rt.full_like(x, 2), rt.full_like(x, 0.1 + 2j, dtype=rt.complex128), rt.zeros_like(x)],
    "new": lambda x: [rt.method.new_full(x, (rows(x),), 3), rt.method.new_ones(x, 2), rt.full_like(x > 1, 2)],
    "data": lambda x: [rt.tensor([1, 2.5]), rt.tensor([2**62 + 1]), rt.tensor([rows(x), 2]), rt.as_tensor(np.ones(2))],
    "ranges": lambda x: [rt.arange(rows(x)), rt.arange(1, 2, 0.25), rt.linspace(0, 1, 5), rt.eye(2), rt.hann_window(4)],
    "random": lambda x: [
        rt.rand_like(x) < 1,
        rt.randn(rows(x), 2) < 99,
        rt.randint(1, (rows(x),)),
        rt.bernoulli(x * 0),
    ],
    "joining": lambda x: [rt.cat([x, x[:1]]), rt.cat([x, x > 1], 1), rt.stack([x, x], -1)],
    "rearranging": lambda x: [
        rt.roll(x, 1, 0),
        rt.flip(x, (1,)),
        rt.tril(x),
        rt.diag_embed(x),
        *rt.meshgrid(x[:, 0], x[0]),
    ],
    "repeating": lambda x: [rt.method.repeat(x[:1], rows(x), 1), rt.tile(x, (2, 1, 1)), rt.repeat_interleave(x, 2, 0)],
    "gathering": lambda x: [
        rt.gather(x, 1, rt.argsort(x)),
        rt.take_along_dim(x, rt.argsort(x)[:1], 1),
        rt.index_select(x, 1, rt.tensor([2, 0])),
        rt.masked_select(x, x > 1),
        rt.nonzero(x),
    ],
    "scattering": lambda x: [
        rt.scatter(x, 1, rt.argsort(x)[:, :1], 9),
        rt.scatter_add(x, 1, rt.argsort(x), x),
        rt.index_add(x, 1, rt.tensor([0, 0, 2]), x, alpha=2),
    ],
    "ordering": lambda x: [*rt.sort(x, 0), *rt.topk(x, 2), *rt.median(x, 1), rt.bucketize(x, rt.arange(4.0))],
}


@pytest.mark.parametrize("name", CALLS)
def test_traced_equals_eager(name):
    x = rt.tensor([[3.0, 0, 2], [1, 5, 4]])
    spec = [paddle.static.InputSpec([None, 3], "float32")]
    call = CALLS[name]

    def function(x):
        return call(x)

    traced = paddle.jit.to_static(function, input_spec=spec, full_graph=True)(x)
    for actual, expected in zip(traced, call(x), strict=True):
        np.testing.assert_array_equal(actual.numpy(), expected.numpy(), strict=True)
