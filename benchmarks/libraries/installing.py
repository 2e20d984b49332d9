"""The libraries' environment, and the source archives that hold their tests."""

import shutil
import site
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import CACHE

LIBRARIES = """
    accelerate==1.16.0 diffusers==0.44.0 lightning==2.6.6 linear_operator==0.6.2 peft==0.22.0
    sentence-transformers==6.3.0 torch_geometric==2.8.1 torchaudio==2.11.1 transformers==5.27.1
"""
FOR_TESTS = "flaky matplotlib pandas parameterized pytorch_ranger scikit-learn tabulate torchtestcase trampoline"
FOR_ARCHIVES = "flit_core hatchling poetry-core setuptools_scm wheel"


def python_with_libraries():
    """Its environment also sees this one's packages, so pip finds the CPU build of torch and fetches no other."""
    folder = CACHE / "environments/libraries"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        beside = f"import site; site.addsitedir({site.getsitepackages()[0]!r})\n"
        (next(folder.glob("lib/*/site-packages")) / "beside.pth").write_text(beside)
        requirements = f"{LIBRARIES} {FOR_TESTS} {FOR_ARCHIVES}".split()
        subprocess.run([folder / "bin/pip", "install", "-q", *requirements], check=True)
        # PyPI's torchaudio links to CUDA, and does not import beside the CPU build of torch unless these are absent.
        for compiled in folder.glob("lib/*/site-packages/torchaudio/lib/*.so"):
            compiled.unlink()
        (folder / "ready").touch()
    return folder / "bin/python"


def source_of(requirement):
    """The unpacked source archive of a pinned package."""
    folder = CACHE / "sources" / requirement
    if not folder.exists():
        with tempfile.TemporaryDirectory() as scratch:
            options = ["-q", "--no-deps", "--no-build-isolation", "--no-binary", requirement.partition("=")[0]]
            subprocess.run(
                [python_with_libraries(), "-m", "pip", "download", *options, "-d", scratch, requirement], check=True
            )
            shutil.unpack_archive(next(Path(scratch).iterdir()), Path(scratch, "unpacked"))
            shutil.copytree(next(Path(scratch, "unpacked").iterdir()), folder)
    return folder
