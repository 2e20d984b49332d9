"""Each line of operations.txt as a model, in a torch program that defines `MODELS`."""

import ast
from pathlib import Path

HEADER = """
import math

import torch
import torch.nn.functional as F
from einops import pack, rearrange, reduce, repeat, unpack
from torch import nn

MODELS = {}
"""
MODEL = """

class Line{number}(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList([{layers}])

    def forward(self, x, im, ids):
        {body}


MODELS["line{number}"] = Line{number}, (None, {length}, 6), (None, 4, {height}, {width}), [None, {length}]
"""


class _Hoisting(ast.NodeTransformer):
    def __init__(self):
        self.layers = []

    def visit_Call(self, node):
        if getattr(node.func, "id", "") != "layer":
            return self.generic_visit(node)
        self.layers.append(ast.unparse(node.args[0]))
        return ast.parse(f"self.layers[{len(self.layers) - 1}]", mode="eval").body


def program(all_open):
    sizes = {name: None if all_open else size for name, size in {"length": 5, "height": 7, "width": 6}.items()}
    text = HEADER
    for number, line in enumerate(Path(__file__).with_suffix(".txt").read_text().splitlines(), 1):
        if not line.startswith("#"):
            *statements, last = (hoisting := _Hoisting()).visit(ast.parse(line)).body
            lines = ["ids = ids % 5", *map(ast.unparse, [*statements, ast.Return(last.value)])]
            text += MODEL.format(
                number=number, layers=", ".join(hoisting.layers), body="\n        ".join(lines), **sizes
            )
    return text
