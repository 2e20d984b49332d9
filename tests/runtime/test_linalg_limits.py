"""What linear algebra and sparse tensors refuse, and einsum against NumPy's."""

import gc

import numpy as np
import paddle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import paddleport_rt as rt
from paddleport_rt._core.errors import UnsupportedError

SIZES = {"a": 2, "b": 3, "c": 1, "d": 4, "E": 2}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(list(SIZES), max_size=4), min_size=1, max_size=4), st.data())
def test_einsum_agrees_with_numpy(terms, data):
    labels = data.draw(st.permutations(sorted(set("".join(terms)))))
    equation = f"{','.join(terms)}->{''.join(labels[: data.draw(st.integers(0, len(labels)))])}"
    rng = np.random.default_rng(0)
    arrays = [np.asarray(rng.normal(size=[SIZES[label] for label in term])) for term in terms]
    result = rt.einsum(equation, *map(paddle.to_tensor, arrays))
    np.testing.assert_allclose(result.numpy(), np.einsum(equation, *arrays), atol=1e-9, strict=True)


@pytest.mark.parametrize("function", [lambda z: z * z, lambda z: rt.matmul(z, z), rt.exp])
def test_create_graph_stops_at_complex_products(function):
    x = paddle.to_tensor([[1.0, 2], [3, 4]], stop_gradient=False)
    with pytest.raises(UnsupportedError, match="complex"):
        rt.autograd.grad(rt.fft.irfft(function(rt.fft.fft(x))).sum(), x, create_graph=True)


@pytest.mark.parametrize(
    "use",
    [rt.exp, rt.cumsum, lambda s: rt.softmax(s, 0), lambda s: s.cos(), lambda s: s[1:], lambda s: s.grad, np.asarray],
)
def test_other_uses_of_a_sparse_tensor_stop(use):
    with pytest.raises(UnsupportedError, match="to_dense"):
        use(rt.eye(2).to_sparse())


@pytest.mark.parametrize("index", [-1, 2, 10**9])
def test_sparse_indices_are_checked(index):
    with pytest.raises(RuntimeError, match="inconsistent"):
        rt.sparse_coo_tensor([[index], [0]], [1.0], (2, 2))


def test_an_unused_decomposition_frees_its_graph():
    def contexts():
        gc.collect()
        return sum(type(each).__name__ == "_WithAdjoint_backward" for each in gc.get_objects())

    matrix, before = rt.eye(2, requires_grad=True), contexts()
    result = rt.linalg.inv(rt.linalg.inv(matrix))
    assert contexts() == before + 2
    del result
    assert contexts() == before
