"""Faults to plant in the programs beside this file. `python -m benchmarks.planted_faults` runs them all."""

import contextlib
import shutil
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import paddleport
from paddleport.verify import alignment

PROGRAMS = Path(__file__).with_name("programs")


class Fault(NamedTuple):
    kind: str
    old: str
    new: str
    # For a setting: the statement that uses it, where the fault may be placed instead.
    used_at: str = ""
    program: str = "train.py"


def simulation(kind, old, new):
    return Fault(kind, old, new, program="simulate.py")


FAULTS = [
    Fault("constant", "** -0.5", "** -0.45"),
    Fault("constant", "x.pow(2)", "x.pow(4)"),
    Fault("constant", "* 0.02", "* 0.021"),
    Fault("constant", "0.05 * penalty", "0.051 * penalty"),
    Fault("constant", "label_smoothing=0.1", "label_smoothing=0.11"),
    Fault("constant", "weight, 0.3)", "weight, 0.31)"),
    Fault("constant", ".triu(1)", ".triu(2)"),
    Fault("constant", "-1e9", "-1.0"),
    Fault("constant", "parameters(), 0.5)", "parameters(), 0.4)"),
    simulation("constant", "25.0", "26.0"),
    simulation("constant", "0.1 * weight.grad", "0.101 * weight.grad"),
    simulation("constant", "0.01, 0.99", "0.01, 0.7"),
    Fault("axis", ".softmax(-1)", ".softmax(-2)"),
    Fault("axis", ".mean(1)", ".mean(2)"),
    Fault("axis", "roll(1, 1)", "roll(1, 2)"),
    Fault("axis", "mean(-1, keepdim", "mean(1, keepdim"),
    Fault("axis", "flatten(2).transpose(1, 2)", "flatten(2)"),
    Fault("axis", "logsumexp(1)", "logsumexp(0)"),
    Fault("axis", "argmax(1)", "argmax(0)"),
    simulation("axis", "rfft(field, dim=1)\nres", "rfft(field.T, dim=1)\nres"),
    Fault("dtype", "8, 8))).float()", "8, 8))).half().float()"),
    Fault("dtype", "torch.zeros(4, WIDTH)", "torch.zeros(4, WIDTH).double()"),
    Fault("dtype", "torch.randint(4, (24,))", "torch.randint(4, (24,)).int()"),
    simulation("dtype", "zeros(8, dtype=torch.int64)", "zeros(8, dtype=torch.int32)"),
    Fault("epsilon", "self.eps = 1e-3", "self.eps = 1e-4", "+ self.eps"),
    Fault("epsilon", "+ self.eps)", "+ self.eps + 1e-4)"),
    Fault("epsilon", "eps=1e-4", "eps=1e-5", "self.last_norm(x)"),
    Fault("epsilon", "eps=1e-8", "eps=1e-6", "optimizer.step()"),
    Fault("detached gradient", "F.gelu(x) * gate", "F.gelu(x) * gate.detach()"),
    Fault("detached gradient", "x + self.position", "x + self.position.detach()"),
    Fault("detached gradient", "rsqrt(mean_square +", "rsqrt(mean_square.detach() +"),
    Fault("detached gradient", "q @ k.transpose", "q @ k.detach().transpose"),
    Fault("detached gradient", ".square().mean()", ".square().mean().detach()"),
    simulation("detached gradient", "(inner * weight)", "(inner * weight.detach())"),
    Fault("optimizer setting", "lr=1e-2", "lr=1.1e-2", "optimizer.step()"),
    Fault("optimizer setting", "(0.9, 0.99)", "(0.9, 0.999)", "optimizer.step()"),
    Fault("optimizer setting", "weight_decay=0.1", "weight_decay=0.01", "optimizer.step()"),
    Fault("optimizer setting", "optim.AdamW", "optim.Adam", "optimizer.step()"),
    Fault("optimizer setting", "gamma=0.5", "gamma=0.6", "optimizer.step()"),
    Fault("layer setting", "momentum=0.2", "momentum=0.8", "self.stem(image)"),
    Fault("layer setting", "LeakyReLU(0.1)", "LeakyReLU(0.2)", "self.stem(image)"),
    Fault("layer setting", "padding=1", "padding=1, padding_mode='reflect'", "self.stem(image)"),
    Fault("layer setting", "nn.MaxPool2d(2)", "nn.AvgPool2d(2)", "self.stem(image)"),
    Fault("random draw", "nn.Dropout(0.25)", "nn.Dropout(0.3)", "self.drop(pooled)"),
    Fault("random draw", "weights, 0.1,", "weights, 0.2,"),
    Fault("random draw", "rand_like", "randn_like"),
    Fault("random draw", "std=0.3", "std=0.2"),
    Fault("function", "F.gelu(x)", "F.gelu(x, approximate='tanh')"),
    Fault("function", "torch.sigmoid(", "F.hardsigmoid("),
    Fault("statement", "model.eval()", "model.train()"),
    Fault("statement", "optimizer.zero_grad()", "len(optimizer.state)"),
    Fault("crash", "3, self.heads, -1)", "5, self.heads, -1)"),
]


def scaled(kind, program, expressions):
    """Each expression made 1% and 10% too large."""
    return [
        Fault(kind, old, old.replace(part, f"({part} * {factor})", 1), program=program)
        for old, part in expressions
        for factor in (1.01, 1.1)
    ]


# `verify` is never told which line these are on, as if the converter had made them.
SMALL_FAULTS = [
    *scaled(
        "mixed precision",
        "mixed.py",
        [
            ("stem(sequences)", "sequences"),
            ("self.qkv(self.norm(x))", "self.norm(x)"),
            ("* 0.125", "0.125"),
            ("scores.softmax(-1)", "scores.softmax(-1)"),
            ("F.gelu(self.up(x))", "F.gelu(self.up(x))"),
            ("return x + self.down(hidden)", "x"),
            ("blocks(embedded).mean(1)", "blocks(embedded).mean(1)"),
            ("logits = head(pooled)", "head(pooled)"),
            ("F.cross_entropy(logits, labels)", "F.cross_entropy(logits, labels)"),
            ("head.weight.square().sum()", "head.weight.square().sum()"),
            ("pooled.detach().half()", "pooled.detach()"),
            ("F.normalize(cached.float(), dim=1)", "F.normalize(cached.float(), dim=1)"),
            ("similarity.abs().mean()", "similarity.abs()"),
        ],
    ),
    *scaled(
        "after large values",
        "prices.py",
        [
            ("torch.tensor([0.031, 0.034, 0.029]).mean()", "torch.tensor([0.031, 0.034, 0.029]).mean()"),
            ("rooms / 2", "rooms"),
            ("table.std(0)", "table.std(0)"),
            ("model(standard[:, 1:]).squeeze(1)", "model(standard[:, 1:]).squeeze(1)"),
            ("(predicted - standard[:, 0])", "standard[:, 0]"),
            ("errors.median()", "errors.median()"),
            ("(rate * 100)", "rate"),
        ],
    ),
]


@contextlib.contextmanager
def edits_hidden():
    usual = alignment.Alignment._match_edits

    def match(self):
        found = usual(self)
        self.edited.clear()
        return found

    with mock.patch.object(alignment.Alignment, "_match_edits", match):
        yield


def plant(fault, folder):
    """The conversion of the programs, with the fault in it."""
    shutil.copytree(PROGRAMS, folder / "faulty")
    text = (PROGRAMS / fault.program).read_text()
    assert text.count(fault.old) == 1, fault
    (folder / "faulty" / fault.program).write_text(text.replace(fault.old, fault.new))
    paddleport.convert(folder / "faulty", folder / "out", runtime="installed")
    return folder / "out"


def is_placed_rightly(fault, divergence):
    text = (PROGRAMS / fault.program).read_text()
    lines = [text.count("\n", 0, text.index(part)) + 1 for part in (fault.old, fault.used_at) if part]
    return divergence.original is not None and divergence.original.line in lines
