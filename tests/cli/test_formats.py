import json
import os

import pytest

from paddleport.formats.requirements import NOTE as PADDLE
from tests.cli.programs import ROLL


def test_stubs_and_scripts_convert_and_all_else_is_copied(work):
    work.write(
        {
            "src/a.pyi": "import torch\n\ndef f(x: torch.Tensor) -> None: ...\n",
            "src/bin/train": f"#!/usr/bin/env python3\n{ROLL}",
            "src/bin/shell": "#!/bin/sh\nimport torch\n",
            "src/.env": "A=1",
            "src/data.bin": b"\0\xff",
            **{f"src/{name}": "" for name in (".git/HEAD", "env/pyvenv.cfg", "__pycache__/a.pyc")},
        }
    )
    (work / "src/bin/train").chmod(0o755)
    (work / "src/.env").chmod(0o600)
    (work / "src/empty").mkdir()
    os.mkfifo(work / "src/pipe")
    links = {"loop": ".", "dangling": "nowhere", "self": "self", "b.pyi": "a.pyi"}
    for name, target in links.items():
        (work / "src" / name).symlink_to(target)
    said = work.convert()
    assert "paddle.Tensor" in work.read("out/a.pyi")
    assert work.read("out/bin/train").startswith("#!/usr/bin/env python3\nimport paddle")
    assert work.read("out/bin/shell") == work.read("src/bin/shell")
    assert (work / "out/data.bin").read_bytes() == b"\0\xff"
    assert [(work / "out" / name).stat().st_mode & 0o777 for name in ("bin/train", ".env")] == [0o755, 0o600]
    assert {name: os.readlink(work / "out" / name) for name in links} == links
    assert (work / "out/empty").is_dir()
    for skipped in (".git", "env", "__pycache__", "pipe"):
        assert f"Skipped {skipped} (" in said
        assert not (work / "out" / skipped).exists()


@pytest.mark.parametrize(
    "encoding, newline, header",
    [("utf-8-sig", "\n", ""), ("utf-8", "\r\n", ""), ("gbk", "\r\n", "# coding: gbk\n"), ("utf-8", "\r", "")],
)
def test_a_file_keeps_its_encoding_and_line_ends(work, encoding, newline, header):
    text = f"{header}import torch\n名 = '猫'; y = torch.roll(x, 1)  # 注\n"
    work.write(
        {"src/saved.py": text.replace("\n", newline).encode(encoding), "src/clean.py": text.removeprefix(header)}
    )
    work.convert()
    assert "rt.roll" in work.read("out/clean.py")
    assert (work / "out/saved.py").read_bytes() == (header + work.read("out/clean.py")).replace("\n", newline).encode(
        encoding
    )


def test_limits_refuse_clearly(work):
    work.write(
        {"src/big.py": ROLL + "#" * 17 * 2**20, "src/deep.py": f"import torch\nx = {'torch.abs(' * 500}1{')' * 500}\n"}
    )
    said = work.convert(status=1)
    assert "big.py:1:1: PP003 not converted: larger than the limit of 16 MiB" in said
    assert "deep.py:2:1: PP003" in said
    assert work.snapshot("out") == work.snapshot("src")
    assert "Kept" not in work.convert(status=1)


def notebook(*sources):
    cells = [
        {
            "cell_type": "code",
            "metadata": {"tags": ["é"]},
            "outputs": [{"text": ["torch.roll"]}],
            "source": source.splitlines(True),
        }
        for source in sources
    ]
    markdown = {"cell_type": "markdown", "source": ["import torch"]}
    return json.dumps({"cells": [*cells, markdown], "metadata": {}, "nbformat": 4}, indent=1, ensure_ascii=False) + "\n"


def test_notebook_cells_convert_as_one_module_around_magics(work):
    rest = [
        "%%time\ny = {}.roll(x,\n  1\n  % 2)",
        "for _ in range(2):\n    !ls\n    %timeit -n 3 {}.roll(x, 1)\nfiles = !ls\nlen?",
        "%%bash\necho torch_free",
    ]
    first = "!pip install torch\n%matplotlib inline\n"
    work.write({"src/n.ipynb": notebook(f"{first}import torch", *(cell.format("torch") for cell in rest))})
    work.write({"src/plain.ipynb": notebook("x = 1").replace("\n", "\r\n")})
    assert "n.ipynb:cell 1:1:14: PP101" in work.convert()
    assert work.read("out/n.ipynb") == notebook(
        f"{first}import paddleport_rt as rt", *(cell.format("rt") for cell in rest)
    )
    assert work.read("out/plain.ipynb") == work.read("src/plain.ipynb")


def test_broken_notebooks_are_reported(work):
    work.write(
        {"src/cut.ipynb": notebook(ROLL)[:60], "src/list.ipynb": "[]", "src/cell.ipynb": notebook(ROLL, "x = (")}
    )
    said = work.convert(status=1)
    assert all(part in said for part in ("not valid JSON", "list.ipynb:1:1: PP003", "cell.ipynb:cell 2:1:1: PP003"))
    assert "rt.roll" in work.read("out/cell.ipynb")


REQUIREMENTS = {
    "numpy\nTorch >= 2.0  # why\ntorchvision==0.1\ntorchmetrics\n": f"numpy\n{PADDLE}  # why\ntorchmetrics\n",
    "torch[opt]==2.1+cu118 ; python_version < '3.12'\r\n-r x.txt": f"{PADDLE}\r\n-r x.txt",
    "torch==2.0 \\\n  --hash=sha256:aa \\\n  --hash=sha256:bb\nsix\n": f"{PADDLE}\nsix\n",
    "\ufefftorch @ https://example.com/t.whl#sha256=aa\n# torch\n": f"\ufeff{PADDLE}\n# torch\n",
    "torch==2.1.0+cu121\n": f"{PADDLE}\n",
    "paddlepaddle-gpu\ntorch\npytorch-lightning\n": "paddlepaddle-gpu\npytorch-lightning\n",
}


def test_requirements_are_parsed_and_the_rest_is_kept(work):
    work.write({f"src/requirements-{n}.txt": text for n, text in enumerate(REQUIREMENTS)})
    work.write({"src/requirements.txt": "torch\r\ntorchaudio\r\n".encode("utf-16")})
    assert "requirements.txt:2:1: PP101" in work.convert()
    assert [work.read(f"out/requirements-{n}.txt") for n in range(len(REQUIREMENTS))] == list(REQUIREMENTS.values())
    assert (work / "out/requirements.txt").read_text("utf-16") == f"{PADDLE}\ntorchaudio\n"


def test_pyproject_dependencies(work):
    template = (
        '[project]\nname = "torch"  # ours\ndependencies = [\n{}    "torch-fidelity",  # last\n]\n'
        "[project.optional-dependencies]\nextra = [{}]\n[tool.poetry.dependencies]\n{}six = '*'\n"
        "[tool.poetry.extras]\nml = [{}]\n"
    )
    poetry = 'torch = { version = "2.1.0+cu121", optional = true }\n'
    work.write({"src/pyproject.toml": template.format('    "torchvision>=0.2",\n', "'torch'", poetry, '"torch"')})
    assert "PP101" not in work.convert()
    assert work.read("out/pyproject.toml") == f"{PADDLE}\n" + template.format("", "", "", "")


def test_no_build_of_paddle_is_required():
    """Installing one would write over the user's own."""
    assert PADDLE.startswith("#")
    assert "\n" not in PADDLE


def test_torch_left_elsewhere_is_reported_with_advice(work):
    files = {
        "setup.py": ("setup(\n    install_requires=['torch>=2'])\n", "2:23", "remove it"),
        "run.sh": ("# torch\ntorchrun train.py\n", "2:1", "paddle.distributed.launch"),
        "Dockerfile": ("FROM pytorch/pytorch\n", "1:6", "build of Paddle"),
        "conf.yaml": ("name: torchlight\n_target_: torch.optim.Adam\n", "2:11", "paddleport_rt"),
        "op.cu": ("#include <torch/extension.h>\n", "1:1", "custom operator"),
    }
    work.write({f"src/{name}": text for name, (text, _, _) in files.items()})
    lines = work.convert().splitlines()
    for name, (_, place, advice) in files.items():
        (line,) = [line for line in lines if line.startswith(name)]
        assert line.startswith(f"{name}:{place}: PP101")
        assert advice in line
    assert work.snapshot("out") == work.snapshot("src")


def test_a_cell_of_an_unknown_type_is_reported(work):
    work.write({"src/n.ipynb": notebook(ROLL).replace('"code"', '"script"')})
    assert "no cells of type 'script'" in work.convert(status=1)
