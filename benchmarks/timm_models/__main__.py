"""Do timm's models give torch's logits and gradients? `python -m benchmarks.timm_models [PATTERN...]`

timm is converted unedited, with `--with timm`. One small model stands for each architecture module. Its weights are
perturbed on torch's side, so that no branch is multiplied by zero, and reach Paddle through a checkpoint. Compared are
the logits, every gradient and the buffers of one training step, and then the logits in evaluation mode.
"""

import sys
from functools import partial

from ..support import python_with_torchvision
from ..two_sides import Library, chosen, report
from ..two_sides.comparing import compare, compare_roughly
from .programs import MODELS, OPTIMIZER, OPTIMIZERS, OTHER_PROGRAMS, STEP

# What loading from Hugging Face needs.
HUB = """
    huggingface_hub==2.9.0 httpx2==2.18.4 httpcore2==2.18.4 tqdm==4.70.2 truststore==0.10.5 h11==0.16.0
    anyio==4.11.0 sniffio==1.3.1 idna==3.22 pyyaml==6.0.3 click==8.4.2 safetensors==0.8.0
""".split()  # noqa: SIM905


def main(*patterns):
    timm = Library("timm==1.0.32", needs=HUB, reference_python=python_with_torchvision())
    groups = {
        "Models": {name: partial(STEP.format, name=name, side=side, options=options) for name, side, options in MODELS},
        "Optimizers": {f"optim.{name}": partial(OPTIMIZER.format, name=name) for name in OPTIMIZERS.split()},
        "Other uses": {f"use.{name}": text.format for name, text in OTHER_PROGRAMS.items()},
    }
    passed = True
    for title, programs in groups.items():
        if names := chosen(programs, patterns):
            print(title, flush=True)
            single, double = ({name: programs[name](dtype=dtype) for name in names} for dtype in ("float32", "float64"))
            passed &= report(timm.judge_settling_rounding(single, double, compare, compare_roughly))
    return passed


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
