"""`--with`: following imports, metadata, compiled modules, requirements and marks."""

import sys

import pytest

from paddleport.formats.requirements import NOTE


def _distribution(name, version, files, requires=()):
    info = f"site/{name}-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    return {
        **{f"site/{path}": text for path, text in files.items()},
        f"{info}/METADATA": metadata + "".join(f"Requires-Dist: {each}\n" for each in requires),
        f"{info}/RECORD": "".join(f"{path},,\n" for path in (*files, f"{info[5:]}/METADATA")),
    }


MAIN = """\
import importlib.metadata
import top, plain
print(top.run(), importlib.metadata.version("middle"), top.is_fast)
"""
SITE = {
    **_distribution(
        "top",
        "1.0",
        {
            "top/__init__.py": "import torch\nfrom middle import roll\n"
            "try:\n    from . import _fast\n    is_fast = True\nexcept ImportError:\n    is_fast = False\n"
            "def run():\n    import lazy\n    return lazy.twice(roll(torch.arange(3))).tolist()\n"
            "def never():\n    return torch.fx.symbolic_trace(run)\n",
            "top/_fast.so": "links to libtorch_cpu.so",
        },
        ["torch>=2", "middle", "plain>=1", 'rich; extra == "pretty"', 'unused; extra == "other"'],
    ),
    **_distribution(
        "middle",
        "2.5",
        {"middle/__init__.py": "import torch\ndef roll(x):\n    return torch.roll(x, 1)\n"},
        ["plain<9"],
    ),
    **_distribution(
        "lazy",
        "3.0",
        {"lazy/__init__.py": "def twice(x):\n    import torch\n    return torch.add(x, x)\n"},
        ['torch; extra == "torch"'],
    ),
    **_distribution("plain", "1.0", {"plain/__init__.py": ""}),
}


def test_auto_follows_imports_and_the_output_runs_from_any_folder(work):
    work.write({**SITE, "src/scripts/main.py": MAIN})
    printed = work.convert("--with", "auto", env=work.with_site())
    assert "Library top: 1 file converted; 1 marked use" in printed and "PP001" not in printed
    assert "top/_fast.so" in printed and not (work.root / "out/plain").exists()
    assert work.read("out/requirements.txt").splitlines()[2:] == ["plain<9,>=1"]
    work.write({"out/scripts/plain.py": ""})
    assert "[4, 0, 2] 2.5 False" in work.command(sys.executable, "out/scripts/main.py")

    written = (work.root / "out/top/__init__.py").stat().st_mtime_ns
    assert work.convert("--with", "auto", env=work.with_site()) == printed
    assert (work.root / "out/top/__init__.py").stat().st_mtime_ns == written


@pytest.mark.parametrize(
    ("file", "before", "after"),
    [
        (
            "requirements.txt",
            "top[pretty]==1.0  # ours\r\nnumpy",
            f"numpy\r\n# What the converted libraries need\r\n{NOTE}\r\nplain<9,>=1\r\nrich\r\n",
        ),
        (
            "pyproject.toml",
            '[project]\ndependencies = ["middle", "plain==1.0", "torch"]\n',
            f'{NOTE}\n[project]\ndependencies = ["plain==1.0"]\n',
        ),
    ],
)
def test_converted_libraries_leave_the_requirements_and_their_needs_enter(work, file, before, after):
    work.write({**SITE, "src/main.py": MAIN, f"src/{file}": before.encode()})
    work.convert("--with", "top", env=work.with_site())
    assert (work.root / "out" / file).read_bytes().decode() == after


def test_a_template_that_is_not_python_is_reported(work):
    work.write({"src/model.j2": "import torch\nx = {% if a %}torch.ones(1){% else %}None{% endif %}\n"})
    assert "model.j2:1:8: PP101" in work.convert()
