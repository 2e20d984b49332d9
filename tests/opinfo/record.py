"""Runs op_db's samples on torch and stores each call with torch's answer: `record.py FOLDER all|slice NAME...`."""

import contextlib
import fnmatch
import json
import pickle
import random
import sys
import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch.testing._internal.common_methods_invocations import op_db

from tests.support.values import freeze

from .cache import entry_file, store
from .calls import DTYPES, PRELUDE, Call, Input, changed_inputs, leaves, output_weights
from .spelling import forms
from .tolerances import INVARIANTS, UNINITIALISED

exec(PRELUDE, SCOPE := {})
REFUSED = Counter()
SAMPLES_WITH_EVERY_FORM = 3
LARGEST_IN_SLICE = 20_000


def as_input(tensor, whole_storage):
    if whole_storage:
        storage = torch.empty(0, dtype=tensor.dtype).set_(tensor.untyped_storage())
        layout = (list(tensor.shape), list(tensor.stride()), tensor.storage_offset())
        return Input(freeze(storage), tensor.requires_grad, layout)
    return Input(freeze(tensor), tensor.requires_grad)


def to_torch(array):
    return torch.from_numpy(array.values.copy()).to(getattr(torch, array.dtype))


def answer(call):
    """Fill in torch's answer; raises where torch refuses the call."""
    scope = dict(SCOPE)
    exec(call.definition("function"), scope)
    roots = [to_torch(given.array).requires_grad_(given.requires_grad) for given in call.inputs]
    tensors = [root.as_strided(*given.layout) if given.layout else root for root, given in zip(roots, call.inputs)]
    random_state = torch.get_rng_state()
    result = scope["function"](*tensors)
    call.shapes_only |= not torch.equal(random_state, torch.get_rng_state())
    call.result, call.changed_inputs = freeze(result), changed_inputs(call, tensors)
    outputs = leaves(result)
    call.differentiable = [n for n, output in enumerate(outputs) if getattr(output, "requires_grad", False)]
    if call.differentiable and not call.shapes_only:
        outputs = [outputs[n] for n in call.differentiable]
        try:
            torch.autograd.backward(outputs, [to_torch(output_weights(freeze(output))) for output in outputs])
        except RuntimeError:
            return result
        call.gradients = [freeze(root.grad) for root in roots if root.requires_grad]
    return result


def empty_outputs(result, resized):
    if isinstance(result, torch.Tensor):
        return f"torch.empty({[0] if resized else list(result.shape)}, dtype={result.dtype})"
    return f"({''.join(empty_outputs(item, resized) + ', ' for item in result)})"


def sample_calls(entry, dtype, sample, number, every_form):
    """The usual form of a sample, and the other forms in rotation."""
    tensors, found = forms(entry, sample)
    if any(tensor.layout != torch.strided for tensor in tensors):
        return
    inputs = [as_input(tensor, entry.name.startswith("as_strided")) for tensor in tensors]
    usual, *others = found
    if others and not every_form:
        others = [others[number % len(others)]]
    result = None
    for form in (usual, *others):
        annotation = ": torch.Tensor" if form == "annotated method" else ""
        parameters = ", ".join(f"t{n}{annotation}" for n in range(len(inputs)))
        given = [each._replace(requires_grad=False) for each in inputs] if form == "out" else inputs
        returned = INVARIANTS.get(entry.full_name, "r")
        for body in found[form]:
            if form == "out":
                if not all(isinstance(leaf, torch.Tensor) for leaf in leaves(result)):
                    break
                body = body.replace("OUT", empty_outputs(result, resized=number % 2 or returned != "r"))
                body = body if returned == "r" else body.replace("r = [r, o]", "r = o")
            call = Call(dtype, form, parameters, f"{body}; return {returned}", given, entry.name in UNINITIALISED)
            try:
                answered = answer(call)
            except Exception:
                if form == usual:  # op_db has a few samples that torch itself refuses
                    REFUSED[entry.full_name] += 1
                    return
                continue
            result = answered if form == usual else result
            yield call
            break


def entry_calls(entry, sliced, dtypes=DTYPES):
    for name in dtypes:
        dtype = getattr(torch, name)
        if dtype not in entry.supported_dtypes("cpu") or entry.name.startswith("jiterator"):
            continue
        gradients = entry.supports_autograd and dtype in entry.supported_backward_dtypes("cpu")
        gradients = gradients and (dtype.is_floating_point or dtype.is_complex)
        # entry.sample_inputs would seed every device before each sample, which takes most of the time.
        torch.default_generator.manual_seed(0)
        random.seed(0)
        np.random.seed(0)
        samples = list(enumerate(entry.sample_inputs_func(entry, "cpu", dtype, gradients)))
        if sliced:
            samples = [each for each in samples if getattr(each[1].input, "numel", int)() < LARGEST_IN_SLICE] or samples
            samples = random.Random(f"{entry.full_name} {name}").sample(samples, min(3, len(samples)))
        for position, (number, sample) in enumerate(samples):
            yield from sample_calls(entry, name, sample, number, position < (1 if sliced else SAMPLES_WITH_EVERY_FORM))


def second_order_calls(entry):
    """The slice's float64 calls that torch can differentiate twice."""
    for call in entry_calls(entry, True, ["float64"]) if entry.supports_gradgrad else ():
        if call.gradients and call.form not in ("out", "strided") and not call.changed_inputs:
            body, _, returned = call.body.rpartition("; return ")
            inputs = ", ".join(f"t{n}" for n in range(len(call.inputs)))
            twice = replace(call, body=f"{body}; return second_derivatives({returned}, {inputs})", gradients=None)
            with contextlib.suppress(RuntimeError):
                if all(each.isfinite().all() for each in answer(twice)):
                    yield twice


def main(folder, extent, *patterns):
    warnings.simplefilter("ignore")
    store(Path(folder, "names.json"), json.dumps([entry.full_name for entry in op_db]).encode())
    for entry in op_db:
        file = entry_file(Path(folder), entry.full_name, extent)
        if any(fnmatch.fnmatchcase(entry.full_name, pattern) for pattern in patterns) and not file.exists():
            calls = second_order_calls(entry) if extent == "second" else entry_calls(entry, extent == "slice")
            store(file, pickle.dumps(list(calls)))
    for name, count in REFUSED.items():
        print(f"torch refuses {count} samples of {name}", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
