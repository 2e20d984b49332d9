"""The abridged output is valid exactly when the whole output is."""

import ast
import random

from paddleport.source.abridging import abridged
from paddleport.source.parsing import compiler_error
from paddleport.source.text import SourceText

SOURCE = """\
import a

@b.c
def first(x):
    return a.b(x, y)
class Holder:
    def second(self, x): return x + a

    @d
    def third(self):
        z = [e for e in self]
        return z
last = first(a)
def fourth():
    return a"""
REPLACEMENTS = ["n", "n.m", "None", "class", "n(", "n.", "(n)", "n, m", "", "1", "\n"]


def test_a_fault_is_never_left_out():
    chance, tree, shortened, faults = random.Random(0), ast.parse(SOURCE), 0, 0
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    for _ in range(500):
        text = SourceText(SOURCE)
        for name in chance.sample(names, 2):
            text.replace(text.start(name), text.end(name), chance.choice(REPLACEMENTS))
        (whole,), short = text.edited([0, len(SOURCE)]), abridged(text, tree)
        assert bool(compiler_error(short)) == bool(compiler_error(whole)), whole
        shortened, faults = shortened + (len(short) < len(whole)), faults + bool(compiler_error(whole))
    assert shortened > 400 and 100 < faults < 490
