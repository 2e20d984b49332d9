"""A model may keep any function as an attribute, and still be saved whole or sent to another process."""

import pickle

import pytest

import paddleport_rt as rt


@pytest.mark.parametrize(
    "module", [rt, rt.nn.functional, rt.linalg, rt.special, rt.fft], ids=lambda each: each.__name__
)
def test_every_function_survives_pickling(module):
    functions = [each for name in module.__all__ if callable(each := getattr(module, name))]
    assert pickle.loads(pickle.dumps(functions)) == functions
