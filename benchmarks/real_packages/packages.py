"""The pinned packages, and the programs that use each."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..support import environment
from ..two_sides import Library, chosen
from ..two_sides.comparing import compare, compare_roughly
from . import nflows, torch_optimizer, vit_pytorch, x_transformers
from .programs import compared, optimizing

VIT_PYTORCH = "vit-pytorch==1.26.14"
EINOPS = "einops==0.8.2"
MATPLOTLIB = """
contourpy==1.3.3 cycler==0.12.1 fonttools==4.69.1 kiwisolver==1.5.1 matplotlib==3.11.2 pyparsing==3.3.4
python-dateutil==4.0.0
"""


class Package(NamedTuple):
    # Called only when one of its programs is chosen, because it installs.
    library: Callable[[], Library]
    programs: dict
    definitions: dict


def of_models(library, prefix, definitions):
    named = {f"{prefix}.{name}": definition for name, definition in definitions.items()}
    return Package(library, {name: partial(compared, definition) for name, definition in named.items()}, named)


def vit_pytorch_library():
    # It imports torchvision, which does not load beside the CPU build of torch that the tests use.
    python = environment("reference", "torch==2.14.1", "torchvision==0.29.1") / "python"
    return Library(VIT_PYTORCH, needs=[EINOPS, "packaging==26.4", "torchaudio==2.11.1"], reference_python=python)


def x_transformers_library():
    needs = "assoc-scan==0.1.0", "einx==0.4.3", "frozendict==2.5.1", "loguru==0.8.0", "torch-einops-utils==0.2.11"
    return Library("x-transformers==2.35.31", needs=needs, along=["assoc_scan", "torch_einops_utils"])


PACKAGES = [
    of_models(vit_pytorch_library, "vit", vit_pytorch.DEFINITIONS),
    of_models(x_transformers_library, "x", x_transformers.DEFINITIONS),
    of_models(partial(Library, "nflows==0.14", needs=MATPLOTLIB.split()), "nflows", nflows.DEFINITIONS),
    Package(
        partial(Library, "torch-optimizer==0.3.0", needs=["pytorch-ranger==0.1.1"], along=["pytorch_ranger"]),
        {f"optim.{name}": partial(optimizing, name, given) for name, given in torch_optimizer.ARGUMENTS.items()},
        {},
    ),
]


def judge(patterns):
    verdicts = {}
    for library, programs, _ in PACKAGES:
        if names := chosen(programs, patterns):
            single, double = ({name: programs[name](dtype) for name in names} for dtype in ("float32", "float64"))
            verdicts |= library().judge_settling_rounding(single, double, compare, compare_roughly)
    return verdicts
