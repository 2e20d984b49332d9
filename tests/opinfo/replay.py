"""Converts recorded calls, runs them on Paddle and judges each against torch's answer."""

import fnmatch
import functools
import multiprocessing
import signal
import sys
import traceback
from pathlib import Path

import numpy as np
import paddle

from tests.devices import stand_in
from tests.support.converting import convert_text
from tests.support.native import convert_natively, self_contained, word
from tests.support.values import difference, freeze

from . import placing
from .calls import PRELUDE, changed_inputs, leaves, output_weights
from .tolerances import TOLERANCES

CALL_SECONDS = 120


def to_paddle(array):
    tensor = paddle.to_tensor(array.values)
    return tensor.astype("bfloat16") if array.dtype == "bfloat16" else tensor


def as_argument(root, given, form):
    if given.layout:
        return sys.modules["paddleport_rt"].as_strided(root, *given.layout)
    if form != "strided" or not (root.ndim and given.array.values.size) or given.array.dtype == "bfloat16":
        return root
    if runtime := sys.modules.get("paddleport_rt"):
        return runtime.select(runtime.stack([root, root], -1), -1, 1)
    return paddle.stack([root, root], -1)[..., 1]


def gradient_difference(call, result, roots, tolerance, device):
    outputs, expected = leaves(result), leaves(call.result)
    linked = [n for n in call.differentiable if not outputs[n].stop_gradient]
    if not linked:
        return "the result does not require a gradient"
    copies = [outputs[n].clone() for n in linked]  # Paddle refuses the same tensor twice
    weights = [to_paddle(output_weights(expected[n])) for n in linked]
    paddle.autograd.backward(copies, placing.placed(weights, device) if device else weights)
    if device and (problem := placing.misplaced(call, [root.grad for root in roots], device, "gradient")):
        return problem
    actual = [freeze(root.grad) for root, given in zip(roots, call.inputs) if given.requires_grad]
    # No gradient and a gradient of zeros say the same.
    pairs = [
        pair for pair in zip(call.gradients, actual) if all(pair) or any(each and np.any(each.values) for each in pair)
    ]
    return difference([p[0] for p in pairs], [p[1] for p in pairs], tolerance=tolerance, where="gradient")


def judge(function, call, tolerance, gradients, device=None):
    roots = [to_paddle(given.array) for given in call.inputs]
    roots = placing.placed(roots, device) if device else roots
    for root, given in zip(roots, call.inputs):
        if given.requires_grad and gradients:
            root.stop_gradient = False
    try:
        tensors = [as_argument(root, given, call.form) for root, given in zip(roots, call.inputs)]
        if device in stand_in.MODES:
            placing.activate_first_card()
        result = function(*tensors)
        if device and (problem := placing.misplaced(call, [result, tensors], device)):
            return "wrong", problem
        if device == "meta":
            return ("wrong", problem) if (problem := placing.meta_difference(call, result)) else ("match", "")
        options = {"tolerance": tolerance, "shapes_only": call.shapes_only}
        problem = difference(call.result, freeze(result), **options)
        if not problem and not call.shapes_only:
            changed = changed_inputs(call, tensors)
            before = {n: call.inputs[int(n)].array for n in (*changed, *call.changed_inputs)}
            problem = difference(before | call.changed_inputs, before | changed, where="input afterwards", **options)
        if not problem and gradients and call.gradients is not None:
            problem = gradient_difference(call, result, roots, tolerance, device)
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "paddleport_rt" in frame.filename]
        place = f" [{Path(frames[-1].filename).name}:{frames[-1].lineno}]" if frames else ""
        return "raised", f"{type(error).__name__}: {' '.join(str(error).split()):.220}{place}"
    except BaseException as error:
        if type(error).__name__ != "Unavailable":  # the NumPy engine's
            raise
        return "unchecked", str(error).partition(";")[0]
    return ("wrong", problem) if problem else ("match", "")


def _judge_in_child(name, calls, functions, gradients, device, pipe):
    paddle.seed(0)
    loosened = next((by_dtype for key, (by_dtype, _) in TOLERANCES.items() if fnmatch.fnmatchcase(name, key)), {})
    for call, function in zip(calls, functions):
        signal.alarm(CALL_SECONDS)
        verdict = functools.partial(judge, function, call, loosened.get(call.dtype), gradients, device)
        pipe.send(placing.with_no_failed_kernel(verdict) if device in stand_in.MODES else verdict())


def replay(name, calls, gradients=True, device=None):
    """A verdict and its detail for each call. A crash fails that call, and a new process takes the rest."""
    names = {text: f"call_{n}" for n, text in enumerate(dict.fromkeys(call.definition("{}") for call in calls))}
    source = PRELUDE + "".join(text.replace("{}", function, 1) for text, function in names.items())
    source, scope = placing.placed_text(source, device) if device else source, {}
    exec(compile(convert_text(source), name, "exec"), scope)
    return _judge_all(name, calls, [scope[names[call.definition("{}")]] for call in calls], gradients, device)


def replay_natively(name, calls, with_facts):
    """The calls whose native output needs no runtime, and the verdict on each. The runtime is never imported."""
    kept, functions = [], []
    for call in (each for each in calls if not any(given.layout for given in each.inputs)):
        inputs = [(given.array.dtype, given.array.values.ndim, given.requires_grad) for given in call.inputs]
        if function := _native_function(call.definition("call"), tuple(inputs), with_facts):
            kept.append(call)
            functions.append(function)
    return kept, _judge_all(name, kept, functions, gradients=True)


@functools.lru_cache(4096)
def _native_function(definition, inputs, with_facts):
    variables = {f"t{number}": word(*each) for number, each in enumerate(inputs)}
    named = " ".join(dtype for dtype, *_ in inputs)
    converted = convert_natively("import torch\n" + definition, variables if with_facts else None, named).text
    if "paddleport_rt" in converted:
        return None
    exec(self_contained(converted), scope := {})
    return scope["call"]


def _judge_all(name, calls, functions, gradients, device=None):
    context, verdicts = multiprocessing.get_context("fork"), []
    while (done := len(verdicts)) < len(calls):
        receiver, sender = context.Pipe(duplex=False)
        child = context.Process(
            target=_judge_in_child, args=(name, calls[done:], functions[done:], gradients, device, sender)
        )
        child.start()
        sender.close()
        try:
            while len(verdicts) < len(calls):
                verdicts.append(receiver.recv())
        except EOFError:
            verdicts.append(("crashed", "the process died or timed out"))
        child.join()
    return verdicts
