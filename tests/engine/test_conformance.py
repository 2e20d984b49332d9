import sys

from paddleport.verify.api import engine_folder
from tests.support import ROOT
from tests.support.workspace import Workspace


def test_every_primitive_agrees_with_paddle():
    said = Workspace(ROOT).command(sys.executable, "-m", "tests.engine.conformance")
    assert "the same answer" in said


def test_the_list_of_paddles_tensor_members_is_current(work):
    work.command(sys.executable, ROOT / "scripts" / "index_paddle_tensor.py", "members.txt")
    assert work.read("members.txt") == Workspace(ROOT).read(f"{engine_folder()}/tensor_members.txt")
