"""Detectors and the transforms of boxes make their constants on the device of their inputs."""

import shutil
from pathlib import Path

from tests.support.converting import convert_text
from tests.support.parity import run_converted

PROGRAMS = Path(__file__).parents[1] / "vision" / "programs"
PROGRAM = """
import copy, sys
import torch
from torch.utils._pytree import tree_flatten, tree_map

sys.path.insert(0, {folder!r})
import annotations, detectors

def moved(value):
    return tree_map(lambda each: each.to("cuda:1") if torch.is_tensor(each) else each, value)

def on_both(work, *inputs):
    results = []
    for given in (inputs, moved(inputs)):
        torch.manual_seed(0)
        results.append([each for each in tree_flatten(work(*given))[0] if torch.is_tensor(each)])
    return all(str(b.device) == "cuda:1" and torch.allclose(a, b.cpu(), 1e-3, 1e-3) for a, b in zip(*results))

def detecting(model):
    def work(images, targets):
        placed = copy.deepcopy(model).to(images[0].device)
        losses = placed(images, targets)
        sum(losses.values()).backward()
        # The samples that a device draws are its own, so the losses may differ.
        return [each * 0 for each in losses.values()], [each["scores"] for each in placed.eval()(images)]
    return on_both(work, *detectors.batch((3, 0), torch.float32))

wrong = [make.__name__ for make in detectors.SMALL if not detecting(make())]
steps = [(name, step) for name, steps in annotations.TRANSFORMS.items() for step in steps]
result = wrong + [name for name, step in steps if not on_both(step, *annotations.usual())]
"""


def test_results_are_those_of_the_cpu_and_stay_on_the_card(accelerator, tmp_path):
    folder = shutil.copytree(PROGRAMS, tmp_path / "programs")
    for program in folder.glob("*.py"):
        program.write_text(convert_text(program.read_text()))
    assert run_converted(PROGRAM.format(folder=str(folder)), accelerator) == []
