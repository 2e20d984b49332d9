"""Native output of the examples loads a torch checkpoint, and works with Paddle's own tools."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from paddleport.helpers import helpers_text, helpers_used
from tests.support import ROOT

SAVE = """
import torch, {name}
torch.manual_seed(0)
model, inputs = {name}.Model(), {inputs}
model(inputs)  # moves the running statistics
outputs = model.eval()(inputs)
outputs.square().mean().backward()
gradients = {{name: each.grad for name, each in model.named_parameters()}}
saved = dict(state=model.state_dict(), inputs=inputs, outputs=outputs.detach(), gradients=gradients)
torch.save(saved | dict(parameters=sum(each.numel() for each in model.parameters())), "../saved.pt")
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.mark.parametrize(
    ("name", "inputs"), [("cnn", "torch.randn(4, 1, 12, 12)"), ("transformer", "torch.randint(8, (4, 6))")]
)
def test_example(work, name, inputs):
    work.write(
        {
            f"src/{name}.py": (ROOT / f"examples/{name}.py").read_text(),
            "src/loading.py": "import torch\nload = torch.load\n",
        }
    )
    work.command(sys.executable, "-c", SAVE.format(name=name, inputs=inputs), cwd=work / "src")
    said = work.run("convert", "src", "-o", "out", "--native", "--steps", "3", "--", f"{name}.py")
    assert "No line needs the runtime" in said
    shutil.copytree(Path(__file__).with_name("paddle_tools"), work / "out", dirs_exist_ok=True)
    work.command(sys.executable, "out/use_tools.py", name, "saved.pt", timeout=200)

    endpoints = [f"127.0.0.1:{free_port()}" for _ in range(2)]
    shared = {
        "PADDLE_TRAINERS_NUM": "2",
        "PADDLE_TRAINER_ENDPOINTS": ",".join(endpoints),
        "PADDLE_DISTRI_BACKEND": "gloo",
    }
    processes = [
        subprocess.Popen(
            [sys.executable, "out/use_two_processes.py", name, "saved.pt"],
            cwd=work.root,
            env=os.environ | shared | {"PADDLE_TRAINER_ID": str(rank), "PADDLE_CURRENT_ENDPOINT": endpoint},
        )
        for rank, endpoint in enumerate(endpoints)
    ]
    try:
        assert [each.wait(100) for each in processes] == [0, 0]
    finally:
        for each in processes:
            each.kill()


def test_helper_layers_become_static_graphs(work):
    script = Path(__file__).with_name("paddle_tools") / "use_static_layers.py"
    work.write(
        {"paddleport_helpers.py": helpers_text(helpers_used(script.read_text())), script.name: script.read_text()}
    )
    work.command(sys.executable, script.name, timeout=200)
