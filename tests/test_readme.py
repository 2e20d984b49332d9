import re
import shlex
import sys

from paddleport.source import convert_source
from tests.support import ROOT

README = (ROOT / "README.md").read_text(encoding="utf-8")
CHINESE = (ROOT / "README.zh-CN.md").read_text(encoding="utf-8")
PROGRAMS = {"paddleport": [sys.executable, "-m", "paddleport"], "python": [sys.executable]}
BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)


def test_the_commands_turn_the_before_into_the_after(work):
    commands, before, after = (text for _, text in BLOCK.findall(README))
    work.write({"project/train.py": before})
    install, *commands = map(shlex.split, commands.splitlines())
    assert install[:2] == ["pip", "install"]  # tests/cli/test_installed.py installs
    printed = "".join(work.command(*PROGRAMS[program], *words) for program, *words in commands)
    assert printed.count("The same on Paddle") == 2
    assert work.read("native/train.py") == after


def test_the_chinese_readme_has_the_same_commands_figures_and_links():
    def facts(text):
        """For each paragraph, item or row that has any: its numbers, its code and its links."""
        pieces = re.split(r"\n\n|\n(?=- |\d\. |\| )", BLOCK.sub("", text))
        found = (re.findall(r"`[^`]+`|\]\((?!README)[^)]+\)|\d+(?:[.,]\d+)*%?", piece) for piece in pieces)
        return [sorted(each) for each in found if each]

    assert BLOCK.findall(CHINESE) == BLOCK.findall(README)
    assert facts(CHINESE) == facts(README)


def test_the_two_columns_of_the_manual_are_a_conversion():
    rows = re.findall(r"```python\n(.*?)```", (ROOT / "docs/converted-code.md").read_text(), re.DOTALL)[0].splitlines()
    column = rows[0].index("import paddle")
    before, after = (
        "".join(f"{row[part].rstrip()}\n" for row in rows) for part in (slice(column), slice(column, None))
    )
    assert convert_source(before).text.split() == after.split()


def test_links_between_pages_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")):
        for link, anchor in re.findall(r"\]\(([\w/.-]+\.md)?(?:#([\w-]+))?\)", page.read_text()):
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (link or page.name)).read_text())
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, f"{page.name}: {link}#{anchor}"
