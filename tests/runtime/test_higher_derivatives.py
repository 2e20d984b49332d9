"""A derivative that Paddle cannot give stops, and is not silently short of a term."""

import pytest

import paddleport_rt as rt
from paddleport_rt._core.errors import UnsupportedError


def test_a_third_derivative_of_a_convolution_stops():
    x = rt.linspace(0, 1, 7).view(1, 1, 7).requires_grad_()
    (first,) = rt.autograd.grad(rt.nn.Conv1d(1, 2, 3)(x).tanh().sum(), x, create_graph=True)
    (second,) = rt.autograd.grad(first.sin().sum(), x, create_graph=True)
    with pytest.raises(UnsupportedError, match="third derivative of a convolution"):
        second.square().sum().backward()
