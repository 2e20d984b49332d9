"""A configuration names its layers, and the program asks which packages it has."""
import importlib
import importlib.metadata
import importlib.util

import torch


def build(target, **params):
    module, name = target.rsplit(".", 1)
    return getattr(importlib.import_module(module), name)(**params)


def major_version(package):
    return importlib.util.find_spec(package) and importlib.metadata.version(package).split(".")[0]


layer = build("torch.nn.LeakyReLU", negative_slope=0.5)
space = "functional"
result = [
    layer(torch.tensor([-2.0, 1.0])),
    importlib.import_module(f"torch.nn.{space}").softplus(torch.zeros(1)),
    str(build("fractions.Fraction", numerator=1, denominator=3)),
    [major_version(package) for package in ("torch", "numpy", "absent_package")],
]
