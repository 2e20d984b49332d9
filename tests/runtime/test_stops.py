"""Where torch goes on and Paddle cannot, the error says so."""

import pytest

import paddleport_rt as rt
from paddleport_rt._core.errors import UnsupportedError


def test_ten_dimensions():
    with pytest.raises(UnsupportedError, match="at most 9 dimensions"):
        rt.reshape(rt.ones(2), [2, *[1] * 9])


def test_a_second_pass_through_a_kept_sum():
    shifted = rt.ones(2, requires_grad=True) + rt.ones(2)
    (shifted * shifted).sum().backward()
    with pytest.raises(UnsupportedError, match="torch can pass through add again"):
        (shifted * 3).sum().backward()


def test_a_second_pass_that_torch_refuses_too_has_torchs_error():
    x = rt.ones(2, requires_grad=True)
    loss = (x * x).sum()
    loss.backward()
    with pytest.raises(RuntimeError, match="a second time") as caught:
        loss.backward()
    assert type(caught.value) is RuntimeError


def test_the_gradient_of_a_sparse_softmax_along_a_negative_dimension():
    values = rt.ones(2, requires_grad=True)
    result = rt.sparse.softmax(rt.sparse_coo_tensor([[0, 0], [0, 1]], values), -1).to_dense()
    with pytest.raises(UnsupportedError, match="pass dim=1"):
        result[0, 0].backward()
