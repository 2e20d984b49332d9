import re
import shlex
import shutil
import subprocess
import sys

from paddleport.source import convert_source
from tests.support import ROOT
from tests.support.native import convert_natively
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
    before, after, native = blocks("python")
    assert convert_source(before).text == after
    assert convert_natively(before).text == native
    use = "pool = Pool(3)\nfor p in pool.parameters():\n    nn.init.ones_(p)\n"
    assert_same(f"{before}{use}result = pool(torch.arange(24.0).sin().view(2, 4, 3))\n")


def test_the_two_columns_of_the_manual_are_a_conversion():
    rows = re.findall(r"```python\n(.*?)```", (ROOT / "docs/converted-code.md").read_text(), re.DOTALL)[0].splitlines()
    column = rows[0].index("import paddle")
    before, after = (
        "".join(f"{row[part].rstrip()}\n" for row in rows) for part in (slice(column), slice(column, None))
    )
    assert convert_source(before).text.split() == after.split()


def test_links_between_pages_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for link, anchor in re.findall(r"\]\(([\w/.-]+\.md)?(?:#([\w-]+))?\)", page.read_text()):
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (link or page.name)).read_text())
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, f"{page.name}: {link}#{anchor}"
