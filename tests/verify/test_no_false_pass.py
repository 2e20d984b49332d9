"""Each program verifies as it is, and not once a fault is edited in."""

import pytest

from tests.verify.faults import edits_hidden


@pytest.fixture(autouse=True)
def _blind():
    with edits_hidden():
        yield


def test_what_leaves_a_statement_in_any_form_is_compared(program):
    run = program("""
        import dataclasses
        import numpy as np
        import torch

        @dataclasses.dataclass(slots=True)
        class Output:
            scores: torch.Tensor
            count: int

        class Box:
            def __init__(self, content):
                vars(self).update(content=content)

        x = torch.linspace(0, 1, 40)
        output = Output(x * 11, 12)
        box = Box([x * 13])
        array = np.cumsum(x.numpy()) * 14
        number = float(x.sum()) * 15
        listed = [each + 16 * (n > 30) for n, each in enumerate(x.tolist())]
        picked = torch.multinomial(x + 17, 1)
        mixed = torch.tensor([9e5, 18.0])
        scratch = np.empty(1000)
    """)
    assert run.assert_same().compared["arrays"] == 4
    said = {11: "value.scores", 12: "value.count", 13: "value.content[0]", 14: "value differs", 15: "value is"}
    for number, text in (said | {16: "value[16:]", 17: "multinomial draws from", 18: "one element is 19"}).items():
        found = run.divergence(f" {number}", f" {number + 1}")
        assert text in found.text
        assert str(number) in found.original.text


def test_each_kind_of_branch_is_compared(program):
    run = program("""
        import torch

        x, mode = torch.ones(1), "a"
        for turn in range(500):
            name = "late" if turn == 400 else "early"
        try:
            {"key": ""}["key"]
        except KeyError:
            name = "missing"
        match mode:
            case "a":
                name = "first"
    """)
    run.assert_same()
    assert "the condition is False on Paddle" in run.divergence("== 400", "== 401").text
    assert "Paddle enters this branch" in run.divergence('["key"]', '["other"]').text
    assert "torch enters this branch" in run.divergence('case "a"', 'case "b"').text


def test_saved_files_are_compared(program):
    run = program("""
        import argparse, json, os
        import numpy as np
        import torch
        from PIL import Image

        x = torch.randn(50, 60).exp()
        torch.save({"args": argparse.Namespace(lr=1 / 11), "x": x, "rng": torch.get_rng_state()}, "best.pt")
        np.savez("arrays.npz", x=x.numpy() * 12)
        table = open("log.csv", "w")
        table.write("%s,%.4f\\n" % (os.getcwd(), x.mean().item() * 13))
        pid = os.getpid()
        json.dump({"pid": pid, "f": 14}, open("meta.json", "w"))
        Image.fromarray((x.numpy() * 15).clip(0, 255).astype("uint8")).save("sample.png")
        open("other.bin", "wb").write(os.urandom(64))
    """)
    verification = run.assert_same()
    assert (verification.compared["saved files"], verification.files_not_compared) == (5, ["other.bin"])
    for number, file in enumerate(["best.pt", "arrays.npz", "log.csv", "meta.json", "sample.png"], 11):
        assert f"in the saved file {file}" in run.divergence(f" {number}", f" {number + 1}").text


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_batches_are_compared_as_the_workers_deliver_them(program, start):
    run = program(f"""
        import random
        import numpy as np
        import torch
        from torch.utils import data

        class Noise(data.IterableDataset):
            def __iter__(self):
                for _ in range(3):
                    yield torch.rand(2) * 11 + data.get_worker_info().id + random.random() + np.random.rand()

        def seed(worker):
            np.random.seed(torch.initial_seed() % 2**32)

        if __name__ == "__main__":
            loader = data.DataLoader(Noise(), 2, num_workers=2, worker_init_fn=seed, multiprocessing_context="{start}")
            for epoch in range({2 if start == "fork" else 1}):
                total = sum(map(len, loader))
    """)
    verification = run.assert_same()
    assert verification.compared["tensors in batches"] == (8 if start == "fork" else 4)
    assert not verification.traces.outside
    found = run.divergence(" 11", " 12")
    assert ("* 11" if start == "fork" else "loader") in found.original.text
    assert bool(verification.never_ran) == (start == "spawn")


def test_a_gradient_that_is_one_percent_too_large_is_found_in_half_precision(program):
    run = program("""
        import torch

        class Scaled(torch.autograd.Function):
            @staticmethod
            def forward(ctx, x):
                return x.clone()

            @staticmethod
            def backward(ctx, gradient):
                return gradient * 1.0

        torch.manual_seed(0)
        first, second = torch.nn.Linear(32, 32), torch.nn.Linear(32, 8)
        with torch.autocast("cpu"):
            loss = second(Scaled.apply(first(torch.randn(16, 32)).tanh())).float().square().mean()
        loss.backward()
    """)
    run.assert_same()
    assert "off by a factor" in run.divergence("* 1.0", "* 1.01").text
