"""paddleport as users install it: outside the checkout, with neither framework."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.cli.programs import ROLL, UNSUPPORTED
from tests.support import ROOT
from tests.support.workspace import Workspace

CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The files of this checkout, committed or not, as a git repository."""
    work = Workspace(tmp_path_factory.mktemp("repository"))
    for name in ("converter", "mappings", "runtime"):
        shutil.copytree(ROOT / name, work / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, work / name)
    work.git("init")
    work.git("add", ".")
    work.git("commit", "-m", "paddleport")
    return work


def test_a_wheel_built_from_a_git_url_converts_with_neither_framework(work, repository):
    work.command(sys.executable, "-m", "pip", "wheel", "--no-deps", f"git+file://{repository.root}", env=CLEAN)
    work.command(sys.executable, "-m", "venv", "--without-pip", "env")
    (wheel,) = work.root.glob("*.whl")
    work.command(sys.executable, "-m", "pip", "--python", "env/bin/python", "install", "--no-compile", wheel, env=CLEAN)
    for framework in ("torch", "paddle"):
        assert subprocess.run([work / "env/bin/python", "-c", f"import {framework}"], env=CLEAN).returncode
    work.write({"src/a.py": ROLL})
    work.command("env/bin/paddleport", "convert", "src", "-o", "out", "--report", "r.html", env=CLEAN)
    assert "rt.roll" in work.read("out/a.py")
    assert (work / "out/paddleport_rt/nn/__init__.py").exists()


def test_both_hooks_with_the_real_pre_commit(work, repository, tmp_path_factory):
    def pre_commit(status):
        environment = {**CLEAN, "PRE_COMMIT_HOME": str(tmp_path_factory.getbasetemp() / "hooks"), "PIP_NO_COMPILE": "0"}
        return work.command(sys.executable, "-m", "pre_commit", "run", env=environment, status=status)

    revision = repository.git("rev-parse", "HEAD").strip()
    hooks = "[{id: paddleport}, {id: paddleport-check}]"
    work.write(
        {".pre-commit-config.yaml": f"repos: [{{repo: '{repository.root}', rev: '{revision}', hooks: {hooks}}}]"}
    )
    work.write({"lib/prelude.py": "from torch import fx\n", "lib/main.py": "import torch\nimport ops\n"})
    work.git("init")
    work.git("add", ".")
    work.git("commit", "-m", "start")

    # Only the project around it shows that tensors reach ops.py.
    work.write({"lib/ops.py": "def best(x):\n    return x.max(1)\n", "skipped.py": f"# paddleport: skip\n{ROLL}"})
    work.git("add", ".")
    assert "files were modified" in pre_commit(status=1)
    assert "rt.method.max(x, 1)" in work.read("lib/ops.py")
    assert work.read("skipped.py").endswith(ROLL)
    assert work.read("lib/main.py").startswith("import torch")
    work.git("add", ".")
    pre_commit(status=0)

    work.write({"graph.py": UNSUPPORTED})
    work.git("add", ".")
    assert "graph.py:5:12: PP001" in pre_commit(status=1)
    work.git("add", ".")
    assert "PP002 mark left over: torch.fx.symbolic_trace" in pre_commit(status=1)
