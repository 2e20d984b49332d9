import ast
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paddleport.source import UnreadableSource, convert_source

from .checks import HEADER, convert

ATOMS = ["x", "é", "1", "torch.rand(2)", "torch.qint8", "torch.long", "F.relu", "torch.Tensor", "[]", "'#'"]
# `~` stands for a place where brackets allow a comment and a line break.
FORMS = [
    "(~@~).max(~@~)",
    "(@~.~max~(~))",
    "(@)~.split(~@,~dim~=~@~,~)",
    "(@).split(n for n in (@))",
    "(~(@)~.~real)",
    "(@).shape",
    "(@).max(*(@), **(@))",
    "torch~.~zeros(~(@)~,~(@)~,~dtype=(@))",
    "(@)[~(@), None, (@)~]",
    "((@)~/~(@))",
    "(lambda x=(@): (@))",
    "[(@) for x in (@) if (@)]",
    "(@).view(@)",
]
STATEMENTS = [
    "y = (@)",
    "x += (@)",
    "(@).a.b -= (@)",
    "(@)[0] *= (@)",
    "(@).data = (@)",
    "if (@): import torch.nn; y = (@)",
    "def f(x: (@) = (@)):\n\timport torch\n\treturn (@)",
    "@(@)\nclass A((@)): pass",
]


@st.composite
def programs(draw):
    count = iter(range(10**6))

    def fill(template, depth):
        text = ""
        for at, character in enumerate(template):
            if character == "~":
                text += draw(st.sampled_from(["", "", "", " ", "\n", f"  # note {next(count)}.\n "]))
            elif character == "@" and not (at == 0 and template.startswith("@(")):
                text += "(" + fill(draw(st.sampled_from(FORMS + ATOMS if depth else ATOMS)), depth - 1) + ")"
            else:
                text += character
        return text

    body = [fill(draw(st.sampled_from(STATEMENTS)), 2) for _ in range(draw(st.integers(1, 2)))]
    return HEADER + "\n".join(body) + draw(st.sampled_from(["", "\n"]))


quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@quick
@given(programs())
def test_output_compiles_keeps_comments_and_is_stable(program):
    names = {node.id for node in ast.walk(ast.parse(convert(program))) if isinstance(node, ast.Name)}
    assert "torch" not in names


@quick
@given(programs(), st.sampled_from(["\r\n", "\r"]))
def test_line_ends_make_no_difference(program, line_end):
    assert convert_source(program.replace("\n", line_end)).text == convert_source(program).text.replace("\n", line_end)


@quick
@given(programs())
def test_a_file_without_torch_is_untouched(program):
    program = program.replace("torch", "jax") + "\n# not torch"
    assert convert_source(program).text == program


@pytest.mark.parametrize("module", ["statistics", "textwrap"])
def test_look_alikes_in_the_standard_library_survive(module):
    convert(Path(__import__(module).__file__).read_text(encoding="utf-8") + "\nimport torch\n")


def test_long_chains_convert_up_to_what_python_can_parse():
    assert convert(HEADER + "y = x" + ".max(1)" * 150).count("rt.method.max(") == 150
    assert convert(HEADER + "y = torch.rand(1)" + " + x" * 600 + "\ny += 1").endswith("rt.iadd(y, 1)")
    aliases = "".join(f"x{n + 1} = x{n}\n" for n in range(3000))
    assert convert(f"{HEADER}x0 = torch.rand(1)\n{aliases}y = x3000.max(0)").endswith("rt.max(x3000, 0)")


@pytest.mark.parametrize("code", ["x" + ".max(1)" * 300, "(" * 300 + ")" * 300, "-" * 50_000 + "x"], ids=len)
def test_deeper_nesting_is_refused(code):
    with pytest.raises(UnreadableSource, match="nested more deeply"):
        convert_source(HEADER + code)


def test_a_syntax_error_names_its_line():
    with pytest.raises(UnreadableSource) as raised:
        convert_source("import torch\nprint 'old'\n")
    assert raised.value.line == 2


@pytest.mark.parametrize(
    ("code", "version"),
    [("type Pair[T] = tuple[T, T]", (3, 12)), ('f"{d["k"]}"', (3, 12)), ("def f[T = int](x: T): ...", (3, 13))],
)
def test_newer_syntax_converts_or_names_the_python_it_needs(code, version):
    if sys.version_info >= version:
        assert code in convert(f"{HEADER}{code}\n")
    else:
        with pytest.raises(UnreadableSource, match=f"needs Python 3.{version[1]}"):
            convert_source(f"{HEADER}{code}\n")


def test_output_that_python_would_refuse_is_not_given(monkeypatch):
    monkeypatch.setattr("paddleport.source.job.Job.local_name", lambda self, package: "not valid")
    with pytest.raises(UnreadableSource, match="a fault in paddleport"):
        convert_source("import torch\ny = torch.rand(1)\n")
