"""Checks whose answer is known without a second run: placement, random numbers and autocast."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import Any

import paddle

from .. import _functions as ops
from .. import amp, method, nn, optim, random, serialization
from .._core.random import Generator
from ..nn import functional as F


def _expect(what: str, found: Any, expected: Any, tolerance: float = 0.0) -> None:
    if not (abs(found - expected) <= tolerance if tolerance else found == expected):
        raise AssertionError(f"{what}: {found}, not {expected}")


def new_tensors(device: str) -> None:
    x = ops.ones(2, device=device)
    _expect("with no device named", [str(each.device) for each in (ops.zeros(1), nn.Linear(1, 1).weight)], ["cpu"] * 2)
    made = x, ops.zeros_like(x), x.new_ones([1]), ops.randn_like(x), ops.ones(2).type_as(x), x * ops.tensor(2.0)
    _expect("made from a tensor", [str(each.device) for each in made], [device] * len(made))


def moves(device: str) -> None:
    weight, table = ops.ones(3, requires_grad=True), ops.zeros(2, 3)
    far = weight.to(device) * 2
    ops.sum(far.cpu() * 3).backward()
    _expect("gradient", (weight.grad.tolist(), str(weight.grad.device)), ([6] * 3, "cpu"))
    method.copy_(table[1], far.detach())
    _expect("write to the CPU", table.tolist(), [[0] * 3, [2] * 3])
    _expect("strided move", ops.arange(6, device=device).view(2, 3).T[1:].cpu().tolist(), [[1, 4], [2, 5]])


def checkpoints(device: str) -> None:
    serialization.save([ops.arange(3, device=device), ops.arange(2)], file := io.BytesIO())
    loaded = [(each.tolist(), str(each.device)) for each in serialization.load(io.BytesIO(file.getvalue()))]
    _expect("loaded", loaded, [([0, 1, 2], device), ([0, 1], "cpu")])


def seeds(device: str) -> None:
    def draws(seed: int, own_seed: int) -> list[Any]:
        random.manual_seed(seed)
        own = ops.randn(9, device=device, generator=Generator(device).manual_seed(own_seed))
        return [F.dropout(ops.rand(9, device=device)).tolist(), own.tolist()]

    for given, expected in (((1, 1), [True, True]), ((2, 1), [False, True]), ((1, 2), [True, False])):
        _expect(f"draws repeat with seeds {given}", [a == b for a, b in zip(draws(1, 1), draws(*given))], expected)


def distributions(device: str) -> None:
    random.manual_seed(0)
    count = 100_000  # the tolerances are six standard errors or more
    _expect("deviation of randn", ops.std(ops.randn(count, device=device)).item(), 1, 0.02)
    _expect("mean of rand", ops.mean(ops.rand(count, device=device)).item(), 0.5, 0.01)
    _expect("mean of randint", ops.mean(ops.randint(5, (count,), device=device).float()).item(), 2, 0.03)
    _expect("mean after dropout", ops.mean(F.dropout(ops.ones(count, device=device), 0.2)).item(), 1, 0.01)
    _expect("randperm", sorted(ops.randperm(99, device=device).tolist()), list(range(99)))


def autocast(device: str) -> None:
    x, on_cuda = ops.ones(300, 300, device=device), device != "cpu"
    with amp.autocast(device.partition(":")[0]):
        product = x @ ops.eye(300, device=device)
        wide = [F.mse_loss(product, x), *([ops.softmax(product, 0), ops.exp(product), product.sum()] * on_cuda)]
    _expect("dtype of a product", product.dtype, paddle.float16 if on_cuda else paddle.bfloat16)
    _expect("dtypes of losses and sums", [each.dtype for each in wide], [paddle.float32] * len(wide))
    _expect("value", wide[-1].item(), 90_000 * on_cuda)


def scaled_training(device: str) -> None:
    random.manual_seed(0)
    model, x = nn.Sequential(nn.Linear(8, 32), nn.ReLU(), nn.Linear(32, 8)).to(device), ops.randn(64, 8, device=device)
    kind, losses = device.partition(":")[0], []
    optimizer, scaler = optim.Adam(model.parameters(), 0.02), amp.GradScaler(kind, 2.0**24)  # it overflows at first
    for _ in range(80):
        optimizer.zero_grad()
        with amp.autocast(kind):
            loss = F.mse_loss(model(x), x)
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
        losses.append(loss.item())
    _expect("last loss, as a share of the first", losses[-1] / losses[0], 0, 0.1)


PLACEMENT: list[Callable[[str], None]] = [new_tensors, moves, checkpoints]
RANDOM_NUMBERS: list[Callable[[str], None]] = [seeds, distributions]
AUTOCAST: list[Callable[[str], None]] = [autocast, scaled_training]
