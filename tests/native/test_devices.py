"""Native output on the stand-in accelerator gives the result that torch gives on its CPU."""

import pickle
import subprocess
import sys

import pytest

import paddleport
from tests.devices import stand_in
from tests.support import ROOT
from tests.support.parity import run_text
from tests.support.values import difference

CASES = (
    "collect_into_host_buffer host_model_manual_step loss_on_host new_tensors_start_on_host second_card type_as_moves"
)
TRAINING = """
import torch
import torch.nn.functional as F
from torch import nn

device = {device}
model = nn.Sequential(nn.Conv1d(2, 4, 3), nn.BatchNorm1d(4), nn.ReLU(inplace=True), nn.Flatten(), nn.Linear(24, 3))
for each in model.parameters():
    each.data.copy_(torch.linspace(-0.3, 0.4, each.numel()).sin().view(each.shape))
model.to(device)
optimizer = torch.optim.{optimizer}(model.parameters(), 1e-2)
for step in range(3):
    x = (torch.arange(64.0).view(4, 2, 8) ** 2).cos().to(device)
    y = torch.arange(4, device=x.device) % 3
    optimizer.zero_grad()
    loss = F.cross_entropy(model(x){scores}, y).cpu()
    loss.backward()
    optimizer.step()
result = [loss.item(), model[1].running_var.cpu(), model[4].weight.is_cuda == torch.cuda.is_available()]
"""
PROGRAMS = {name: (ROOT / f"tests/cases/device/{name}.py").read_text() for name in CASES.split()} | {
    name: TRAINING.format(device=device.format("torch.cuda.is_available()"), optimizer=optimizer, scores=scores)
    for name, (device, optimizer, scores) in {
        "default_card": ('torch.device("cuda" if {} else "cpu")', "AdamW", ""),
        "named_card": ('"cuda:1" if {} else "cpu"', "AdamW", ""),
        "helper_optimizer": ('torch.device("cuda:1" if {} else "cpu")', "RMSprop", ""),
        "with_the_runtime": ('torch.device("cuda" if {} else "cpu")', "AdamW", ".hardshrink(0.01)"),
    }.items()
}
# Each program runs in a fork, since it may change the default device or import the runtime.
RUN_ALL = """
import os, pickle, runpy, sys, paddle
from tests.support.values import freeze
for name in sys.argv[1:]:
    if not os.fork():
        sys.path.insert(0, name)
        with open(f"{name}.pickle", "wb") as file:
            pickle.dump(freeze(runpy.run_path(f"{name}/program.py")["result"]), file)
        os._exit(0)
    assert not os.wait()[1], name
"""


@pytest.mark.parametrize("mode", stand_in.MODES)
def test_programs(work, mode):
    if reason := stand_in.why_unavailable():
        pytest.skip(reason)
    for name, text in PROGRAMS.items():
        work.write({f"src/{name}/program.py": text})
        paddleport.convert(work / "src" / name, work / name, native=True)
    assert "paddle.get_device()" in work.read("default_card/program.py")
    assert [(work / name / "paddleport_rt").exists() for name in list(PROGRAMS)[-4:]] == [False] * 3 + [True]
    command = [sys.executable, "-c", RUN_ALL, *(work / name for name in PROGRAMS)]
    run = subprocess.run(command, cwd=ROOT, env=stand_in.environment(mode), capture_output=True, text=True, timeout=200)
    assert not run.returncode, run.stderr[-3000:]
    for name, text in PROGRAMS.items():
        found = pickle.loads((work / f"{name}.pickle").read_bytes())
        assert not difference(run_text("torch", text), found, tolerance=1e-3), name
