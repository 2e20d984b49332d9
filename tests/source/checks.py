"""What every conversion must satisfy, and the tables of before and after that the tests are written in."""

import collections
import io
import re
import textwrap
import tokenize

import pytest

from paddleport.source import convert_source

HEADER = "import numpy as np\nimport torch\nimport torch.nn.functional as F\nfrom torch import nn\n"


def comments(text):
    tokens = tokenize.generate_tokens(io.StringIO(text, newline=None).readline)
    return collections.Counter(token.string for token in tokens if token.type == tokenize.COMMENT)


def convert(before, module=None):
    """The converted text, which compiles, has every comment, and is changed no further by converting it."""
    after = convert_source(before, module).text
    compile(after, "converted", "exec", dont_inherit=True)
    lost = [comment for comment in comments(before) if not any(comment in kept for kept in comments(after))]
    assert not lost
    assert convert_source(after, module).text == after
    return after


def without_reasons(text):
    """Tests of layout do not repeat the wording of marks."""
    text = re.sub(r"(# TODO\(paddleport\): [\w.]+): [^\r\n]*", r"\1", text)
    return re.sub(r"""(unsupported\((["'])[\w.]+\2), \2.*?\2\)""", r"\1)", text)


def convert_body(body):
    """The converted statements, without the usual imports above them."""
    return without_reasons(convert(f"{HEADER}pass\n{body}\n").partition("\npass\n")[2][:-1])


def lines(table):
    """One case to a line: `before  ->  after`, or only `before` for code that must stay as written."""
    rows = [line.strip().split("  ->  ") for line in table.strip().splitlines()]
    return pytest.mark.parametrize(("before", "after"), [(row[0].strip(), row[-1].strip()) for row in rows])


def blocks(table):
    """Cases apart by `====`, each with `----` between before and after, or with none for code that must stay."""
    cases = [case.split("----\n") for case in textwrap.dedent(table).lstrip("\n").split("====\n")]
    return pytest.mark.parametrize(("before", "after"), [(case[0], case[-1]) for case in cases], ids=range(len(cases)))
