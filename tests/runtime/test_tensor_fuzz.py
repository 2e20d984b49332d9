"""Seeded random programs of subscripts, views and writes, converted and compared with torch one by one."""

import os
import random

import pytest

from tests.support.parity import run_converted, run_text
from tests.support.values import difference

COUNT = int(os.environ.get("PADDLEPORT_FUZZ_COUNT", "150"))
DTYPES = ["float32"] * 4 + ["float64", "int64", "bool", "uint8", "float16", "complex64"]


def subscript(draw, shape):
    items = []
    for size in shape[: draw.randint(1, len(shape))]:
        at, other = draw.randrange(size), -draw.randint(1, size)
        mask = [draw.random() < 0.6 for _ in range(size)]
        choices = [":", ":", f"{at}:", f":{other}", "::2", str(at), str(other), f"[{other}]", f"torch.tensor({at})"]
        choices += ["torch.tensor([0, -1])", f"torch.tensor([[{at}]])", f"torch.tensor({mask})"]
        items.append(f"torch.tensor([{size}])" if draw.random() < 0.02 else draw.choice(choices))
    for extra in ("None", "..."):
        if draw.random() < 0.25:
            items.insert(draw.randint(0, len(items)) if extra == "None" else len(items), extra)
    return ", ".join(items)


def indexing_program(draw):
    shape, dtype = [draw.randint(2, 4) for _ in range(draw.randint(1, 4))], draw.choice(DTYPES)
    key, grad = subscript(draw, shape), dtype in ("float32", "float64")
    lines = [f"w = numbers({shape}).to(torch.{dtype}).requires_grad_({grad})", "x = w.clone()", f"y = x[{key}]"]
    if draw.random() < 0.5:
        value = draw.choice(["1", "y.clone()", "torch.ones(1, dtype=x.dtype)", "y * y"])
        lines += ["y = y.clone()", f"x[{key}] = {value}", "y = x"]
    if grad:
        lines.append("(y * numbers(y.shape)).sum().backward()")
    return [*lines, "return y, w.grad"]


VIEWS = [
    *(
        "{}.detach()",
        "{}.data",
        "{}.unfold(-1, 1, 2)",
        "{}[None].expand(1, *{}.shape)",
        "{}.T",
        "{}[:1].unflatten(0, (1, 1))",
    ),
    *("{}[0]", "{}[..., 1:]", "{}[None]", "{}[..., ::2]", "{}.transpose(0, -1)", "{}.unsqueeze(1)", "{}.squeeze()"),
    *("{}.narrow(0, 0, 1)", "{}.select(-1, 0)", "{}.diagonal()", "{}.movedim(0, -1)", "{}.mT", "{}.view_as({})"),
    *("torch.transpose({}, 0, -1)", "torch.unsqueeze({}, 0)", "torch.squeeze({})", "{}.swapaxes(0, -1)"),
]
WRITES = [
    *("{}.unsqueeze_(0)", "{}.transpose_(0, -1)", "{}.data.mul_(1)", "{}[{} > 3] = s", "{}.clamp_(max=4.5)"),
    *("{}.add_(s)", "{}.mul_(2)", "{} += s", "{} *= 3", "{}.zero_()", "{}.copy_(s)", "{}[...] = s", "{}[0] = s * 2"),
    *("{}[-1] += s", "{}[torch.tensor([0])] = s", "{}.fill_(2)", "{}.sub_(torch.ones(()))", "{}.neg_()"),
]


def aliasing_program(draw):
    start = draw.choice(["w * 2", "numbers([2, 3, 4])", "(w + 1).view(6, 4)", "torch.flatten(w + 1, 1)"])
    lines = ["w = numbers([2, 3, 4]).requires_grad_()", "s = torch.tensor(3.0, requires_grad=True)", f"v0 = {start}"]
    names = ["v0"]
    for _ in range(draw.randint(2, 7)):
        name = draw.choice(names)
        if draw.random() < 0.5:
            names.append(f"v{len(names)}")
            lines.append(f"{names[-1]} = {draw.choice(VIEWS).replace('{}', name)}")
        else:
            lines.append(draw.choice(WRITES).replace("{}", name))
    loss = " + ".join(f"({name} * numbers({name}.shape)).sum()" for name in names)
    return [*lines, f"({loss} + w.sum() + s).backward()", f"return {', '.join(names)}, w.grad, s.grad"]


HEAD = """
import math
import torch

def numbers(shape):
    return (torch.arange(math.prod(shape)) % 7).float().reshape(list(shape))

def attempt(program):
    try:
        return program()
    except Exception as error:
        return type(error).__name__

result = []
"""


@pytest.mark.parametrize("generate", [indexing_program, aliasing_program])
def test_random_programs_match_torch(generate):
    programs = ["\n    ".join(["def program():", *generate(random.Random(seed))]) for seed in range(COUNT)]
    source = HEAD + "".join(f"{program}\nresult.append(attempt(program))\n" for program in programs)
    expected, actual = run_text("torch", source), run_converted(source)
    # Where torch refuses a program, only an index out of range has to fail in the same way.
    compared = [
        (program, difference(want, got))
        for program, want, got in zip(programs, expected, actual, strict=True)
        if not isinstance(want, str) or (want == "IndexError" and generate is indexing_program)
    ]
    assert len(compared) > COUNT // 2
    wrong = sorted((f"{program}\n{why}" for program, why in compared if why), key=len)
    assert not wrong, f"{len(wrong)} differ:\n" + "\n".join(wrong[:6])
