"""Calls that must stop, and the neighbouring forms of hand-written Paddle that must not."""

import operator

import paddle
import pytest

import paddleport_rt as rt
from paddleport_rt._core.errors import UnsupportedError


@pytest.mark.parametrize(
    "function", [operator.mul, operator.add, operator.sub, operator.truediv, rt.mul, rt.result_type]
)
@pytest.mark.parametrize("make", [complex, rt.tensor], ids=["number", "0-d"])
def test_a_result_in_complex32(function, make):
    half, scalar = rt.ones(2).half(), make(1j)
    for operands in ((half, scalar), (scalar, half)):
        with pytest.raises(UnsupportedError, match="complex32"):
            function(*operands)


def test_paddles_documented_forms_keep_their_meaning():
    x = paddle.to_tensor([[1.0, 2, 3], [4, 5, 6]], stop_gradient=False)
    (x * 2).backward()
    assert x.grad.tolist() == [[2] * 3] * 2
    assert x.reshape([0, 3, 1]).shape == [2, 3, 1]
    assert x[0, ::-1].tolist() == [3, 2, 1]
    assert (1 - (x[0] > 1)).tolist() == [1, 0, 0]
