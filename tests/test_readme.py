import re
import shlex
import shutil
import subprocess
import sys

from paddleport.source import convert_source
from tests.support import ROOT
from tests.support.parity import assert_same

README = (ROOT / "README.md").read_text()
PROGRAMS = {"paddleport": [sys.executable, "-m", "paddleport"], "python": [sys.executable]}


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def test_the_commands_run(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    install, *commands = map(shlex.split, blocks("sh")[0].splitlines())
    assert install[:2] == ["pip", "install"]  # tests/cli/test_installed.py installs
    for program, *words in commands:
        run = subprocess.run([*PROGRAMS[program], *words], cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout.startswith("The same on Paddle")


def test_the_after_is_the_conversion_of_the_before_and_gives_torchs_answer():
    before, after = blocks("python")
    assert convert_source(before).text == after
    use = "pool = Pool(3)\nfor p in pool.parameters():\n    nn.init.ones_(p)\n"
    assert_same(f"{before}{use}result = pool(torch.arange(24.0).sin().view(2, 4, 3))\n")


def test_links_between_pages_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for link in re.findall(r"\]\(([\w/.-]+\.md)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
