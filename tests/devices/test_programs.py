"""The examples, `verify`, and slices of the large comparisons, with their tensors on the second card."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from tests.distributed.running import prepare, run_isolated
from tests.modules.compare import compare, module_programs
from tests.support import ROOT
from tests.support.parity import run_converted, run_text
from tests.test_examples import TRAIN_FROM_FIXED_WEIGHTS

from .stand_in import environment

DEVICE = '\ndevice = "cuda:1" if torch.cuda.is_available() else "cpu"\n'
TRAINING = TRAIN_FROM_FIXED_WEIGHTS.replace("train(model)", "train(model.to(device))")
# The end of each program, and the edits by which a user moves its data.
EXAMPLES = {
    "cnn.py": (TRAINING, {"in loader": "in ((x.to(device), y.to(device)) for x, y in loader)"}),
    "transformer.py": (TRAINING, {"% VOCABULARY)": "% VOCABULARY).to(device)", "mask(length)": "mask(length, device)"}),
    "wave_packet.py": ("with torch.device(device):\n    result = simulate().tolist()", {}),
}
TWO_RANKS = Path(__file__).with_name("two_ranks.py")
VERIFIED = """
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

model = nn.Sequential(nn.Conv1d(2, 4, 3), nn.BatchNorm1d(4), nn.Dropout(0.2), nn.Flatten(), nn.Linear(24, 3))
if torch.cuda.is_available():
    model = model.cuda(1)
optimizer = torch.optim.Adam(model.parameters(), 1e-2)
for x, y in DataLoader(TensorDataset(torch.randn(16, 2, 8), torch.randint(3, (16,))), 8, True, num_workers=1):
    x, y = x.to(model[0].weight), y.to(model[0].weight.device)
    if x.device.type == "cuda":
        torch.cuda.synchronize()
    optimizer.zero_grad()
    loss = F.cross_entropy(model(x + torch.randn_like(x).transpose(1, 2).mean() * 0.5), y)
    loss.backward()
    optimizer.step()
torch.save(model.state_dict(), "model.pt")
"""


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name, accelerator):
    ending, edits = EXAMPLES[name]
    source = (ROOT / "examples" / name).read_text().partition('if __name__ == "__main__":')[0]
    for old, new in edits.items():
        assert old in source
        source = source.replace(old, new)
    source += DEVICE + ending
    # Rounding differences grow with each step of training.
    assert run_converted(source, accelerator) == pytest.approx(run_text("torch", source), rel=1e-3)


@pytest.mark.parametrize("accelerator", ["gpu"], indirect=True)
def test_verify_compares_torch_on_the_cpu_with_paddle_on_a_card(work, accelerator):
    work.write({"src/train.py": VERIFIED})
    work.convert()
    work.run("verify", "src", "out", "--record", "recording", "--", "train.py")
    command = "verify", "src", "out", "--against", "recording", "--", "train.py"
    assert "2 steps" in work.run(*command, env=environment(accelerator))
    work.replace("out/train.py", "* 0.5", "* 0.51")
    assert "Not the same" in work.run(*command, env=environment(accelerator), status=1)


@pytest.fixture(scope="module")
def two_ranks_on_torch(tmp_path_factory):
    run_isolated(folder := prepare(TWO_RANKS, tmp_path_factory.mktemp("ranks"), "torch"), TWO_RANKS.name, "cpu")
    return folder


def test_each_rank_trains_on_its_own_card(two_ranks_on_torch, tmp_path, accelerator):
    folder, variables = prepare(TWO_RANKS, tmp_path, "paddle"), environment(accelerator) | {"TMPDIR": str(tmp_path)}
    run_isolated(folder, TWO_RANKS.name, accelerator, variables=variables)
    for name in ("rank0", "rank1"):
        (names, values), found = (pickle.loads((side / name).read_bytes()) for side in (two_ranks_on_torch, folder))
        assert found == [names, pytest.approx(values, abs=1e-5)]


def test_a_slice_of_op_db(accelerator):
    shard = "1/24" if accelerator == "gpu" else "13/24"
    command = [sys.executable, "-m", "tests.opinfo", "--slice", "--shard", shard, "--device", accelerator, "-v"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr[-2000:]


@pytest.mark.parametrize("accelerator", ["gpu"], indirect=True)
def test_a_sample_of_every_module_db_entry(tmp_path, accelerator):
    harness = (Path(__file__).parents[1] / "modules/harness.py").read_text()
    programs = module_programs(["*"], 1, tmp_path).values()
    count, faults = compare(harness + "".join(program.removeprefix(harness) for program in programs), accelerator)
    assert (count, faults) == (len(programs), [])
