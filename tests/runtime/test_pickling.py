"""A model may keep any function as an attribute, and still be saved whole or sent to another process."""

import inspect
import pickle

import pytest

import paddleport_rt as rt
from paddleport_rt._tensor.assignments import AUGMENTED


@pytest.mark.parametrize(
    "module", [rt, rt.nn.functional, rt.linalg, rt.special, rt.fft], ids=lambda each: each.__name__
)
def test_every_function_survives_pickling(module):
    names = [name for name in module.__all__ if name not in AUGMENTED]  # these stand only in statements
    functions = [each for name in names if inspect.isfunction(each := getattr(module, name)) or inspect.isclass(each)]
    assert pickle.loads(pickle.dumps(functions)) == functions
