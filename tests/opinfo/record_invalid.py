"""Runs the invalid calls of op_db and module_db on torch, and stores each with its error: `record_invalid.py FILE`."""

import contextlib
import pickle
import sys
import warnings
from pathlib import Path

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.testing._internal.common_modules import module_db

from tests.modules.programs import spell_call

from .cache import store
from .calls import Call
from .record import answer, as_input
from .spelling import forms


def refused(form, body, tensors):
    """The call with the name of torch's error as its result, if it still fails once it is written as text."""
    inputs = [as_input(tensor, not tensor.is_contiguous()) for tensor in tensors]
    call = Call("", form, ", ".join(f"t{n}" for n in range(len(inputs))), f"{body}; return None", inputs)
    try:
        answer(call)
    except (NameError, SyntaxError):  # a value that has no spelling
        return
    except Exception as error:
        if "not resizable" in str(error):  # only because the input came from an array
            return
        call.result = type(error).__name__
        yield call


def operation_calls(entry):
    for invalid in entry.error_inputs_func(entry, "cpu"):
        with contextlib.suppress(TypeError, ValueError, RuntimeError):  # an input that Paddle cannot hold
            tensors, found = forms(entry, invalid.sample_input)
            skipped = {"out", "strided", "keywords", "annotated method"}
            skipped |= {"method", "in-place"} if "out" in invalid.sample_input.kwargs else set()
            for form in sorted(found.keys() - skipped):
                yield from refused(form, found[form][0], tensors)


def module_calls(entry):
    for invalid in entry.module_error_inputs_func(entry, "cpu", torch.float32, False, False):
        sample, tensors = invalid.module_error_input, []
        body = f"r = torch.{entry.name}({spell_call(sample.constructor_input, tensors)})"
        body += f"({spell_call(sample.forward_input, tensors)})" if sample.forward_input else ""
        yield from refused("module", body, tensors)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.manual_seed(0)
    calls = {entry.full_name: list(operation_calls(entry)) for entry in op_db if entry.error_inputs_func}
    calls |= {entry.name: list(module_calls(entry)) for entry in module_db if entry.module_error_inputs_func}
    store(Path(sys.argv[1]), pickle.dumps(calls))
