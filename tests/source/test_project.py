import pytest

from paddleport.source import ProjectIndex, convert_cells, convert_source

METHOD = "def best(x):\n    return x.max(1)\n"


def convert_project(files, **options):
    def once(texts):
        index = ProjectIndex(texts, texts.__getitem__, **options)
        return {path: convert_source(text, index.context(path)).text for path, text in texts.items()}

    converted = once(files)
    assert once(converted) == converted
    return converted


@pytest.mark.parametrize(
    ("files", "package"),
    [
        ({"main.py": "import torch, ops", "ops.py": METHOD}, ""),
        ({"model.py": "import torch", "ops.py": "from model import net\n" + METHOD}, ""),
        ({"main.py": "import model, ops", "model.py": "import torch", "ops.py": METHOD}, ""),
        ({"run/main.py": "import torch\nfrom ops import best", "run/ops.py": METHOD}, ""),
        ({"t/test.py": "import torch\nimport lib.ops", "src/lib/__init__.py": "", "src/lib/ops.py": METHOD}, ""),
        ({"__init__.py": "", "a/b.py": "import torch\nfrom .. import (\n x,  # (a)\n ops)", "ops.py": METHOD}, "lib"),
        ({"__init__.py": "import torch\nfrom lib.ops import *", "ops.py": METHOD}, "lib"),
        ({"main.py": "import paddleport_rt\nimport ops", "ops.py": METHOD}, ""),
        ({"main.py": "import torch, ops", "by_hand.py": "import paddle, ops", "ops.py": METHOD}, ""),
        ({"main.py": "import torch", "ops.py": METHOD}, ""),
        ({"ops.py": METHOD}, ""),
    ],
)
def test_a_file_that_does_not_import_torch_is_converted(files, package):
    converted = convert_project(files, package=package)
    assert any("rt.method.max(x, 1)" in text for text in converted.values())


def test_modules_that_all_import_a_name_from_each_other_still_give_its_origin():
    files = {f"m{n}.py": "".join(f"from m{other} import nn\n" for other in range(12)) for n in range(12)}
    files["m11.py"] += "from torch import nn\n"
    assert (
        "rt.unsupported" in convert_project({**files, "main.py": "from m0 import nn\nnn.quantized.Linear"})["main.py"]
    )


def test_a_library_inside_the_project_may_import_itself_by_name():
    files = {"timm/__init__.py": 'import importlib\nimport torch\nimportlib.import_module("timm")\n'}
    assert 'importlib.import_module("timm")' in convert_project(files)["timm/__init__.py"]


@pytest.mark.parametrize("main", ["import paddle, ops", "import paddleport_helpers, ops"])
def test_a_file_that_serves_only_paddle_code_stays_as_it_is(main):
    assert convert_project({"main.py": main, "ops.py": METHOD, "other.py": "import torch"})["ops.py"] == METHOD


def test_a_build_script_stays_as_it_is():
    script = "from setuptools import setup\nextras = read()\nextras[name] += more\nsetup(extras_require=extras)\n"
    assert convert_project({"setup.py": script, "main.py": "import torch"})["setup.py"] == script


def test_names_are_followed_through_the_project():
    converted = convert_project(
        {
            "base.py": "import torch\nimport torch.nn.functional as F\nfrom torch import Tensor, sort\n",
            "prelude.py": "from base import *\n",
            "starred.py": "from prelude import *\ny = F.softmax(torch.rand(1), 0), Tensor([1])\n",
            "named.py": "from prelude import F, torch\ny = F.softmax(torch.rand(1), 0)\n",
            "dotted.py": "import base\ny = base.torch.rand(1), base.split(x), base.F.softmax(x)\n",
        }
    )
    assert converted["starred.py"].endswith("as rt\ny = F.softmax(rt.rand(1), 0), rt.Tensor([1])\n")
    assert converted["named.py"] == "import paddleport_rt as rt\nfrom prelude import F\ny = F.softmax(rt.rand(1), 0)\n"
    assert converted["dotted.py"].endswith("y = rt.rand(1), base.split(x), base.F.softmax(x)\n")


def test_a_library_that_is_part_of_the_project_is_not_marked():
    files = {"main.py": "import timm\nimport kornia\n", "timm/__init__.py": "import torch\n"}
    converted = convert_project(files)["main.py"]
    assert "import timm\n" in converted
    assert "--with kornia" in converted
    assert convert_project(files, keep_imports=["kornia"])["main.py"] == files["main.py"]


def test_only_the_files_that_matter_are_read():
    files = {"a.py": "import torch\nfrom b import f\n", "b.py": "def f(): ...\n", "c.py": "import torch\n"}
    read = set()
    ProjectIndex(files, lambda path: read.add(path) or files[path]).context("a.py")
    assert read == {"a.py", "b.py"}


def test_the_fingerprint_follows_what_a_result_depends_on():
    def fingerprint(prelude):
        files = {"a.py": "from prelude import nn\n", "prelude.py": prelude}
        return ProjectIndex(files, files.__getitem__).context("a.py").fingerprint

    assert fingerprint("from torch import nn\n") == fingerprint("from torch import nn\nx = 1\n")
    assert len({fingerprint(text) for text in ("from torch import nn", "import torch\nnn = 1", "import paddle")}) == 3


def test_cells_are_one_module():
    cells = ["", "import os", "import torch\nimport torch.nn", "x = torch.rand(2)\n", "y = x.max(0)  # last"]
    converted = convert_cells(cells)
    assert [cell.text for cell in converted] == [
        "",
        "import os",
        "import paddleport_rt as rt",
        "x = rt.rand(2)\n",
        "y = rt.max(x, 0)  # last",
    ]
    assert [(use.name, use.line) for use in converted[4].uses] == [("torch.Tensor.max", 1)]


def test_an_import_lands_in_the_cell_that_needs_it():
    converted = convert_cells(["setup()", "y = x.max(0)", "import torch"])
    assert [cell.text for cell in converted[:2]] == ["setup()", "import paddleport_rt as rt\n\ny = rt.method.max(x, 0)"]
