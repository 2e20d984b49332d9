import subprocess
import sys

from tests.support import ROOT

IMPORT = "import paddle; paddle.__version__ = {!r}; import paddleport_rt"


def run(program):
    return subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)


def test_an_old_release_is_refused_before_anything_else_is_imported(tmp_path):
    (tmp_path / "paddle.py").write_text("__version__ = '3.2.2'")
    error = run(f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import paddleport_rt").stderr.splitlines()[-1]
    assert error.startswith("ImportError: Converted code needs Paddle 3.3, and this is 3.2.2")
    assert "pip install" in error


def test_a_newer_release_warns_once_for_a_program_and_its_children():
    newer = IMPORT.format("3.10.0rc1")
    done = run(f"{newer}; import subprocess, sys; subprocess.run([sys.executable, '-c', {newer!r}], check=True)")
    assert done.returncode == 0
    assert done.stderr.count("is tested on Paddle 3.3, and this is 3.10.0rc1") == 1


def test_a_later_patch_of_the_tested_release_is_silent():
    done = run(IMPORT.format("3.3.9"))
    assert done.returncode == 0
    assert "is tested on" not in done.stderr
