"""The pinned packages, and the programs that use each."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..support import python_with_torchvision
from ..two_sides import Library, chosen
from ..two_sides.comparing import compare, compare_roughly
from . import nflows, others, torch_optimizer, vit_pytorch, x_transformers
from .programs import Definition, compared, optimizing

VIT_PYTORCH = "vit-pytorch==1.26.14"
EINOPS = "einops==0.8.2"
EINX = "einx==0.4.3", "frozendict==2.5.1", "loguru==0.8.0", "torch-einops-utils==0.2.11"
EMA, TQDM = "ema-pytorch==0.8.3", "tqdm==4.70.2"
HUB = "huggingface_hub==2.9.0", "httpx2==2.18.4", "httpcore2==2.18.4", TQDM, "truststore==0.10.5"
MATPLOTLIB = """
contourpy==1.3.3 cycler==0.12.1 fonttools==4.69.1 kiwisolver==1.5.1 matplotlib==3.11.2 pyparsing==3.3.4
python-dateutil==4.0.0
"""
DIFFUSION_NEEDS = """
accelerate==1.16.0 packaging==26.4 psutil==7.2.2 pyyaml==6.0.5 safetensors==0.8.0 scipy==1.17.1
"""


class Package(NamedTuple):
    # Called only when one of its programs is chosen, because it installs.
    library: Callable[[], Library]
    programs: dict
    definitions: dict


def of_models(library, prefix, definitions):
    named = {f"{prefix}.{name}": definition for name, definition in definitions.items()}
    return Package(library, {name: partial(compared, definition) for name, definition in named.items()}, named)


def of_other(prefix, entry, requirement, make=Library, **options):
    preamble, models = entry
    definitions = {name: Definition(preamble, *model) for name, model in models.items()}
    return of_models(partial(make, requirement, **options), f"other.{prefix}", definitions)


def with_torchvision(requirement, **options):
    return Library(requirement, reference_python=python_with_torchvision(), **options)


def vit_pytorch_library():
    return with_torchvision(VIT_PYTORCH, needs=[EINOPS, "packaging==26.4", "torchaudio==2.11.1"])


def x_transformers_library():
    needs = "assoc-scan==0.1.0", *EINX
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
    of_other(
        "diffusion",
        others.DIFFUSION,
        "denoising-diffusion-pytorch==2.3.4",
        with_torchvision,
        needs=[EINOPS, EMA, *EINX, *HUB, *DIFFUSION_NEEDS.split()],
        along=["ema_pytorch", "torch_einops_utils"],
    ),
    of_other("vq", others.QUANTIZERS, "vector-quantize-pytorch==1.34.5", needs=EINX, along=["torch_einops_utils"]),
    of_other("rotary", others.ROTARY, "rotary-embedding-torch==0.9.2"),
    of_other("ode", others.DIFFERENTIAL_EQUATIONS, "torchdiffeq==0.2.5"),
    of_other("msssim", others.SIMILARITY, "pytorch-msssim==1.0.0"),
    of_other("efficientnet", others.EFFICIENTNET, "efficientnet-pytorch==0.7.1"),
    of_other("ema", others.AVERAGES, EMA),
    of_other(
        "transformers",
        others.TRANSFORMERS,
        "transformers==5.27.1",
        needs=[*HUB, "regex==2026.12.32", "tokenizers==0.23.3"],
    ),
]


def judge(patterns):
    verdicts = {}
    for library, programs, _ in PACKAGES:
        if names := chosen(programs, patterns):
            single, double = ({name: programs[name](dtype) for name in names} for dtype in ("float32", "float64"))
            verdicts |= library().judge_settling_rounding(single, double, compare, compare_roughly)
    return verdicts
