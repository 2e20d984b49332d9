"""Every configuration in torch's `optim_db`, for ten steps, as source text through the converter."""

import functools
import re

import pytest

from tests.support.parity import ProgramFailed, assert_same, run_converted, run_text

PROGRAM = """
import copy
import numpy as np
import torch

def train(options, dtype):
    numbers = np.random.RandomState(0)

    def sample(shape):
        values = numbers.randn(*shape) + (1j * numbers.randn(*shape) if "complex" in str(dtype) else 0)
        return torch.tensor(values, dtype=dtype)

    params = [torch.nn.Parameter(sample(shape)) for shape in {shapes}]
    goals = [(sample(tuple(p.shape)), sample(tuple(p.shape))) for p in params[:-1]]  # the last gets no gradient
    optimizer = torch.optim.{name}(params, **options)

    def closure():
        optimizer.zero_grad()
        errors = [(p * weight - goal).abs() for p, (weight, goal) in zip(params, goals)]
        loss = sum((error * error + (error * error + 1).sqrt()).sum() for error in errors)
        loss.backward()
        return loss

    for step in range(10):
        optimizer.step(closure)
        if step == 4:
            saved = copy.deepcopy(optimizer.state_dict())
            optimizer = torch.optim.{name}(params)
            optimizer.load_state_dict(saved)
    state = optimizer.state_dict()
    if "{name}" == "LBFGS":  # its history is made of differences at the level of rounding
        state["state"] = sorted(state["state"][0])
    return params, state

configurations = {options}
result = [train(options, dtype) for dtype in {dtypes} for options in configurations]
result += [train(options, dtype) for dtype in {complex_dtypes} for options in configurations[{complex_from}:]]
{note}
"""
NAMES = "Adadelta Adafactor Adagrad Adam Adamax AdamW ASGD LBFGS Muon NAdam RAdam RMSprop Rprop SGD"
NOTES = {
    "LBFGS": "# parity: tol=1e-4 because near the minimum each iteration magnifies rounding errors about tenfold",
    "Muon": "# parity: tol=5e-3 because it iterates in bfloat16, where one rounding the other way moves 1 part in 256",
}


@functools.cache
def optim_db():
    return run_text(
        "torch",
        """
        from torch.testing._internal.common_optimizers import optim_db

        result = {}
        for info in optim_db:
            options = [each.kwargs for each in info.optim_inputs_func("cpu")]
            result[info.optim_cls.__name__] = info.supports_complex, repr(options)
        """,
    )


def test_every_entry_is_covered():
    assert set(optim_db()) == {*NAMES.split(), "SparseAdam"}


@pytest.mark.parametrize("name", NAMES.split())
def test_ten_steps_match(name):
    supports_complex, options = optim_db()[name]
    # Past convergence, single-precision LBFGS wanders with rounding errors, in torch too.
    real, complex_ = ("float64", "complex128") if name == "LBFGS" else ("float32, torch.float64", "complex64")
    assert_same(
        PROGRAM.format(
            name=name,
            options=re.sub(r"\btensor\(", "torch.tensor(", options),
            dtypes=f"[torch.{real}]",
            complex_dtypes=f"[torch.{complex_}]" if supports_complex else "[]",
            complex_from=-1 if name == "LBFGS" else 0,  # each of its steps is twenty iterations
            shapes=[(3, 4), (5, 2), (2, 2)] if name == "Muon" else [(3, 4), (5,), (), (2, 1, 3), (2,)],
            note=NOTES.get(name, ""),
        )
    )


def test_sparse_adam_refuses_dense_gradients():
    with pytest.raises(ProgramFailed, match="does not support dense gradients"):
        run_converted("""
            import torch
            table = torch.nn.Parameter(torch.ones(3, 2))
            table.sum().backward()
            torch.optim.SparseAdam([table]).step()
        """)
