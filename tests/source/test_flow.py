"""A variable's kind at one place depends on the bindings that reach it, and is never narrower than the truth."""

import ast
import itertools
import textwrap

from hypothesis import given, settings
from hypothesis import strategies as st

from paddleport.source import ModuleContext
from paddleport.source.inference import Inference
from paddleport.source.names import Names
from paddleport.source.scopes import Outline
from paddleport_mappings import kinds

from .checks import blocks, convert_body

KINDS = {int: kinds.INT, float: kinds.FLOAT, str: kinds.STRING, type(None): kinds.NONE}
SIMPLE = ["x = 1", "x = 'a'", "x = None", "x = y", "y = 2.0", "x, y = y, x", "see(x)", "see(x)", "see(y)", "fail()"]
SIMPLE += ["see(x := 1.5)", "x = see(x) or 'b'", "return", "if flip(): raise KeyError"]
COMPOUND = [
    "if flip():\n@",
    "if flip():\n@\nelse:\n@",
    "if (y := flip()):\n@\nelif flip():\n@",
    "for x in range(flip() * 2):\n@",
    "for _ in range(2):\n@\n    if flip(): continue\n@\n    if flip(): break\nelse:\n@",
    "while see(x) or flip():\n@",
    "try:\n@\nexcept KeyError:\n@\nelse:\n@",
    "try:\n@\nfinally:\n@",
    "with suppress(KeyError):\n@",
    "match flip():\n    case 0:\n        x = 'c'\n    case _:\n        see(x)",
]


def nested(form, bodies):
    for body in bodies:
        form = form.replace("@", textwrap.indent(body, "    "), 1)
    return form


def compounds(inner):
    block = st.lists(inner, min_size=1, max_size=3).map("\n".join)
    return st.builds(nested, st.sampled_from(COMPOUND), st.lists(block, min_size=3, max_size=3))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.recursive(st.sampled_from(SIMPLE), compounds, max_leaves=12), min_size=2, max_size=5), st.randoms())
def test_every_value_that_a_run_sees_is_foreseen(statements, chance):
    body = textwrap.indent("\n".join(["x, y = 0, 'y'", *statements, "see(x)"]), "    ")
    tree = ast.parse(f"def f():\n{body}")
    outline = Outline(tree)
    inference, foreseen, turns = Inference(Names(outline, ModuleContext())), [], itertools.count()
    for call in (node for node in ast.walk(tree) if getattr(getattr(node, "func", None), "id", "") == "see"):
        foreseen.append(inference.kind(call.args[0], outline.scopes[1]))
        call.args.append(ast.Constant(len(foreseen) - 1))

    def see(value, place):
        assert KINDS[type(value)] & foreseen[place], body

    def flip():
        return int(chance.random() < 0.5 and next(turns) < 200)

    def fail():
        if flip():
            raise KeyError

    scope = {"see": see, "flip": flip, "fail": fail}
    exec("from contextlib import suppress", scope)
    exec(compile(ast.fix_missing_locations(tree), "drawn", "exec"), scope)
    exec("for _ in range(8):\n    with suppress(KeyError): f()", scope)


@blocks("""
    def f(x, score):
        x = x.float()
        score = score.item()
        score += 1.0
        return x.sum()
    ====
    def f(x, wanted):
        if wanted:
            x = x.float()
        return x.sum()
    ----
    def f(x, wanted):
        if wanted:
            x = x.float()
        return rt.method.sum(x)
    ====
    def halves(x):
        return x.float() / 2
    def f(x):
        return halves(x).sum()
    ====
    class Net:
        def __init__(self):
            self.fc = nn.Linear(2, 2)
        def forward(self, x):
            return self.fc(x).sum()
    """)
def test_what_is_proved_stays_as_written(before, after):
    assert convert_body(before) == after
