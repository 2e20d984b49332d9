"""The higher derivatives of conv2d that Paddle cannot give stop, and those before them do not."""

import numpy as np
import paddle
import pytest

import paddleport_rt as rt
from paddleport_rt._core.errors import UnsupportedError


def test_a_third_derivative_stops():
    x = rt.ones(1, 1, 2, 2, requires_grad=True)
    y = rt.sum(rt.nn.functional.conv2d(x, paddle.ones([1, 1, 2, 2])) ** 3)
    (first,) = rt.autograd.grad(y, x, create_graph=True)
    (second,) = rt.autograd.grad(rt.sum(first), x, create_graph=True)
    np.testing.assert_allclose(second.numpy(), np.full([1, 1, 2, 2], 96.0))
    with pytest.raises(UnsupportedError, match="third derivative"):
        rt.autograd.grad(rt.sum(second) + y, x, retain_graph=True)
    with pytest.raises(UnsupportedError, match="third derivative"):
        rt.autograd.backward(rt.sum(second) + y)
