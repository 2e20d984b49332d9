"""A read waits for the device, and so does an upload from ordinary memory. torch's training step makes neither."""

from pathlib import Path

import pytest

from tests.support.converting import convert_text
from tests.support.parity import run_text

# Only CUDA's kernels are known to stop at a bad index. On other devices the host checks labels and embeddings' indices.
INDEX_CHECKS = {"resnet": 1, "gpt": 3, "lstm": 2}
COUNTING = """
from tests.devices.stand_in import watching

step = make_step({name!r}, {mixed_precision})
step()
with watching("read", "upload", "kernel failed") as in_step:
    loss = step()
with watching("read") as in_item:
    loss.item()
result = [f"{{kind}} {{lines}}" for kind, _, lines in in_step.elements()], sum(in_item.values())
"""


@pytest.mark.parametrize("mixed_precision", [False, True])
@pytest.mark.parametrize("name", ["resnet", "gpt", "lstm"])
def test_a_training_step_copies_nothing_to_or_from_the_host(name, mixed_precision, accelerator):
    program = convert_text(Path(__file__).with_name("steps.py").read_text(encoding="utf-8"))
    in_step, in_item = run_text(accelerator, program + COUNTING.format(name=name, mixed_precision=mixed_precision))
    assert len(in_step) == (0 if accelerator == "gpu" else INDEX_CHECKS[name]), in_step
    assert all(event.startswith("read _core/scattering.py") for event in in_step)
    assert in_item == 1
