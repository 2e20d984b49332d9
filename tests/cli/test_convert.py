import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest

import paddleport
from tests.cli.programs import ROLL, UNSUPPORTED


@pytest.fixture(scope="module")
def only_paddle(tmp_path_factory):
    """A command for a Python that has Paddle, but neither torch nor paddleport."""
    folder = tmp_path_factory.mktemp("packages")
    for entry in Path(pytest.__file__).parents[1].iterdir():
        if not entry.name.startswith(("torch", "paddleport", "_paddleport")):
            os.symlink(entry, folder / entry.name)
    return ["env", f"PYTHONPATH={folder}", sys.executable, "-S", "-W", "ignore"]


def test_summary_counts_uses_and_places_marks(work):
    work.write({"src/a.py": ROLL, "src/b.py": UNSUPPORTED})
    before = work.snapshot("src")
    said = work.convert(status=1)
    assert "b.py:5:12: PP001 torch.fx.symbolic_trace" in said
    assert "1 marked" in said
    assert "\r" not in said
    assert work.snapshot("src") == before


def test_a_file_that_does_not_parse_is_copied_and_reported(work):
    work.write(
        {"src/a.py": ROLL, "src/bad.py": "import torch\n\nprint 'x'\n", "src/worse.py": b"import torch\n#\n'\xff'\n"}
    )
    said = work.convert(status=1)
    assert "bad.py:3:1: PP003" in said
    assert "worse.py:3:1: PP003" in said
    assert work.read("out/bad.py") == work.read("src/bad.py")
    assert "rt.roll" in work.read("out/a.py")


@pytest.mark.parametrize("output, written", [("out", "out/a.py"), ("new/b.py", "new/b.py")])
def test_one_file(work, output, written):
    work.write({"a.py": ROLL, "other.py": ROLL})
    work.run("convert", "a.py", "-o", output)
    assert "rt.roll" in work.read(written)
    assert (work / written).with_name("paddleport_rt").is_dir()
    assert not (work / written).with_name("other.py").exists()


def test_a_moved_output_runs_with_only_paddle_from_any_folder(work, only_paddle):
    work.write({"src/tools/deep/run.py": ROLL, "src/lib/pkg/__init__.py": "", "src/lib/pkg/model.py": ROLL})
    work.run("convert", "src", "-o", "out")
    (work / "out").rename(work / "moved")
    assert len(list((work / "moved").rglob("paddleport_rt/__init__.py"))) == 1
    assert "[2, 0, 1]" in work.command(*only_paddle, work / "moved/tools/deep/run.py", cwd="/")
    assert "[2, 0, 1]" in work.command(*only_paddle, "-m", "pkg.model", cwd=work / "moved/lib")


def test_a_converted_package_and_its_library_import_from_outside(work, only_paddle):
    work.write(
        {
            "src/__init__.py": '"""Doc."""\nfrom __future__ import annotations\nfrom . import model\n',
            "src/model.py": "import torch\nfrom rolling import rolled\n\nprint(rolled(torch.arange(3)).tolist())\n",
            "site/rolling/__init__.py": "import torch\n\n\ndef rolled(x):\n    return torch.roll(x, 1)\n",
            "site/rolling-1.0.dist-info/METADATA": "Name: rolling\nVersion: 1.0\n",
            "site/rolling-1.0.dist-info/licenses/LICENSE": "terms",
            "site/rolling-1.0.dist-info/RECORD": "rolling/__init__.py,,\nrolling-1.0.dist-info/licenses/LICENSE,,\n",
        }
    )
    work.run("convert", "src", "-o", "out", "--with", "rolling", env=work.with_site())
    assert work.read("out/rolling-1.0.dist-info/licenses/LICENSE") == "terms"
    assert "[2, 0, 1]\nDoc." in work.command(*only_paddle, "-c", "import out; print(out.__doc__)")
    assert "pip install --no-deps absent" in work.convert("--with", "absent", status=2)


def test_an_installed_library_is_marked_if_importing_it_imports_torch(work):
    work.write(
        {
            "src/main.py": "import flows, mixed, single\nfrom mixed.layers import Block\nimport documented, optional\n",
            "site/flows/__init__.py": "from . import base\n",
            "site/flows/base.py": "from flows.nets import Net\n",
            "site/flows/nets.py": "from torch import nn\n",
            "site/single.py": "import torch\n",
            "site/mixed/__init__.py": "",
            "site/mixed/layers.py": "import torch.nn as nn\n",
            "site/documented.py": '"""\nimport torch\n"""\n',
            "site/optional.py": "try:\n    import torch\nexcept ImportError:\n    pass\n",
        }
    )
    printed = work.convert(env=work.with_site(), status=1)
    assert sorted(re.findall(r"PP001 (\S+): .*`--with", printed)) == ["flows", "mixed.layers", "single"]
    assert "import mixed\n" in work.read("out/main.py")


def test_a_suffix_in_capitals_is_the_same_suffix(work):
    work.write({"src/TRAIN.PY": ROLL})
    work.convert()
    assert "rt.roll" in work.read("out/TRAIN.PY")


def test_converting_an_output_changes_nothing(work):
    work.write({"src/__init__.py": "", "src/a.py": ROLL, "src/tools/b.py": ROLL, "src/requirements.txt": "torch\n"})
    work.run("convert", "src", "-o", "out")
    work.run("convert", "out", "-o", "again")
    assert work.snapshot("again") == work.snapshot("out")


def test_parallel_and_serial_runs_agree(work):
    work.write({f"src/m{n}.py": ROLL + f"# {'x' * 50_000}\n" for n in range(6)})
    work.convert("--jobs", "2")
    work.run("convert", "src", "-o", "serial", "--runtime", "installed", "--jobs", "1")
    assert work.snapshot("serial") == work.snapshot("out") != work.snapshot("src")


def test_diff_is_a_patch_and_writes_nothing(work):
    work.write({"src/a.py": ROLL.rstrip()})
    command = [sys.executable, "-m", "paddleport", "convert", "src", "--diff"]
    patch = subprocess.run(command, cwd=work.root, capture_output=True, check=True).stdout
    assert work.snapshot(".") == {"src/a.py": ROLL.rstrip().encode()}
    work.convert()
    work.command("git", "apply", input=patch.decode(), cwd=work / "src")
    assert work.read("src/a.py") == work.read("out/a.py")


def test_excluded_files_are_copied_as_they_are(work):
    work.write(dict.fromkeys(("src/a.py", "src/vendor/b.py", "src/c_old.py"), ROLL))
    work.write({"src/pyproject.toml": '\ufeff[tool.paddleport]\r\nexclude = ["vendor"]\r\nruntime = "installed"\r\n'})
    work.run("convert", "src", "-o", "out", "--exclude", "*_old.py")
    assert [work.read(f"out/{name}") == ROLL for name in ("a.py", "vendor/b.py", "c_old.py")] == [False, True, True]
    assert not (work / "out/paddleport_rt").exists()


@pytest.mark.parametrize(
    "setting, message", [("exlude = []", "no setting 'exlude'"), ("jobs = 0", "positive"), ("[", "line")]
)
def test_bad_settings_name_the_file_and_the_cause(work, setting, message):
    work.write({"src/pyproject.toml": f"[tool.paddleport]\n{setting}\n"})
    said = work.convert(status=2)
    assert "pyproject.toml" in said
    assert message in said


def test_reports_keep_source_text_as_text(work):
    work.write({"src/<b>.py": UNSUPPORTED.replace("None", '"</pre><script>alert(1)</script>"'), "src/a.py": ROLL})
    work.convert("--report", "r.json", "--report", "r.html", status=1)
    facts, page = json.loads(work.read("r.json")), work.read("r.html")
    assert [(api["name"], api["uses"]) for api in facts["remaining"]] == [("torch.fx.symbolic_trace", 1)]
    assert {"name": "torch.roll", "outcome": "runtime", "uses": 1} in facts["apis"]
    assert "&lt;script&gt;" in page
    assert "&lt;b&gt;.py" in page
    assert "<script" not in page


def test_a_terminal_gets_a_progress_bar(work):
    work.write({"src/a.py": ROLL})
    ours, theirs = pty.openpty()
    subprocess.run([sys.executable, "-m", "paddleport", "convert", "src"], cwd=work.root, stderr=theirs, check=True)
    assert b"Converting" in os.read(ours, 10_000)
    assert (work / "src_paddle/a.py").exists()


def test_version_help_explain_and_bad_requests(work):
    assert paddleport.__version__ in work.run("--version")
    assert all(command in work.run("--help") for command in ("convert", "check", "explain", "weights"))
    assert "rt.index_add" in work.run("explain", "torch.index_add")
    assert "torch.index_add" in work.run("explain", "torch.indx_add", status=2)
    assert "no such file" in work.run("convert", "missing", status=2)
    assert "choose one" in work.run("convert", ".", "--diff", "--in-place", status=2)


def test_paconvert_command_lines(work):
    work.write({"src/a.py": UNSUPPORTED, "src/old/b.py": ROLL})
    words = ["-e", "old/,nothing", "--log_dir", "log", "--log_level", "WARNING", "--no_format", "--show_unsupport_api"]
    said = work.run("--in_dir", "src", "--out_dir", "out", *words, status=1)
    assert "1  marked   torch.fx.symbolic_trace" in said
    assert work.read("log") == said
    assert work.read("out/old/b.py") == ROLL
    assert "torch.roll" in work.run("-i", "src/old", "--show_all_api")
    assert "rt.roll" in work.read("paddle_project/b.py")
    work.run("-i", "src/old", "-o", "kept", "--exclude_packages", "torch")
    assert work.read("kept/b.py") == ROLL
    assert "works" in work.run("--run_check")


def test_python_api(work):
    work.write({"src/a.py": ROLL, "src/b.py": UNSUPPORTED})
    report = paddleport.convert(work / "src", work / "out", runtime="installed", exclude=["b.py"])
    assert report.ok
    assert report.apis["torch.roll", "runtime"] == 1
    assert [finding.line for finding in paddleport.check(work / "src").findings] == [5]
    assert "+import paddleport_rt as rt" in paddleport.diff(work / "src/a.py").files[0].diff
    with pytest.raises(paddleport.CannotStart):
        paddleport.convert_in_place(work / "src")


def test_python_api_takes_one_pattern_and_refuses_bad_options(work):
    work.write({"src/a.py": ROLL, "src/b.py": UNSUPPORTED})
    assert paddleport.check(work / "src", exclude="b.py").ok
    with pytest.raises(TypeError, match="no option 'exlude'"):
        paddleport.check(work / "src", exlude=["b.py"])
    with pytest.raises(paddleport.CannotStart, match="'Copy'"):
        paddleport.convert(work / "src", work / "out", runtime="Copy")


@pytest.mark.parametrize(("source", "output"), [("lib-1.0", "lib-1.0_paddle"), ("lib-1.0/a.py", "a_paddle")])
def test_the_default_output_is_named_after_the_source(work, source, output):
    work.write({"lib-1.0/a.py": ROLL})
    work.run("convert", source, "--runtime", "installed")
    assert "rt.roll" in work.read(f"{output}/a.py")
