"""Each complete example in docs/known-gaps.md still does what its row says. Delete the row when it no longer does."""

import re

import pytest

from paddleport.source import convert_source
from tests.support import ROOT
from tests.support.parity import ProgramFailed, run_converted, run_text
from tests.support.values import difference

PAGE = (ROOT / "docs/known-gaps.md").read_text()
NAMES = re.search(r"(?s)```python\n(.*?)```", PAGE)[1]
ROWS = re.findall(r"(?m)^\| `([^`]*)` \| \**(Marked|Raises|Varies|Differs|Accepted)", PAGE)


@pytest.mark.parametrize(("code", "claim"), [row for row in ROWS if "..." not in row[0]])
def test_gap(code, claim):
    *statements, last = code.split("; ")
    program = "\n".join([NAMES, *statements, f"result = {last}\n"])
    assert ("TODO(paddleport)" in convert_source(program).text) == (claim == "Marked")
    if claim == "Accepted":
        with pytest.raises(ProgramFailed):
            run_text("torch", program)
        run_converted(program)
    elif claim in ("Differs", "Varies"):
        assert difference(run_text("torch", program), run_converted(program))
    else:
        run_text("torch", program)
        with pytest.raises(ProgramFailed, match="on paddle:"):
            run_converted(program)
