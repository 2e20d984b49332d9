"""Wall time of converting, beside PaConvert: `python -m benchmarks.convert_speed [peer|scaling|daily]...`."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .support import cost, environment, installed

PACKAGES = {
    "timm": "timm==1.0.32",
    "monai": "monai==1.4.0",
    "diffusers": "diffusers==0.31.0",
    "kornia": "kornia==0.8.1",
}
PADDLEPORT = (sys.executable, "-m", "paddleport")


def package(name):
    return installed(PACKAGES[name]) / name


def lines(source):
    return sum(path.read_bytes().count(b"\n") for path in ([source] if source.is_file() else source.rglob("*.py")))


def cold(command, source, repeats):
    """The best of several runs, each into a new folder."""
    costs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as scratch:
            output = Path(scratch, "out", source.name)
            output.parent.mkdir()
            costs.append(cost(*command, source, "-o", output, statuses=(0, 1), cwd=scratch))
    return min(costs)


def ours(source, repeats=3):
    return cold((*PADDLEPORT, "convert"), source, repeats)


def beside_paconvert(scratch):
    tools = environment("paconvert", "paconvert==3.3.1")
    os.environ["PATH"] += f"{os.pathsep}{tools}"
    small = scratch / "small.py"
    shutil.copyfile(installed("vit-pytorch==1.26.14") / "vit_pytorch/mae.py", small)
    for source, repeats in ((small, 9), *((package(name), 1) for name in PACKAGES)):
        mine = ours(source, max(repeats, 3))
        native = cold((*PADDLEPORT, "convert", "--native"), source, max(repeats, 3))
        default = cold((tools / "paconvert", "-i"), source, repeats)
        unformatted = cold((tools / "paconvert", "--no_format", "-i"), source, repeats)
        print(
            f"{source.name}, {lines(source):,} lines: {mine.seconds:.2f} s, {mine.megabytes:.0f} MB; "
            f"{default.seconds / mine.seconds:.1f}x PaConvert, {unformatted.seconds / mine.seconds:.1f}x --no_format; "
            f"with --native {native.seconds:.2f} s, {default.seconds / native.seconds:.1f}x PaConvert",
            flush=True,
        )


def scaling(scratch):
    for copies in (1, 7):
        for n in range(copies):
            shutil.copytree(package("timm"), scratch / f"{copies} copies" / f"timm{n}")
    model = (package("timm") / "models/resnet.py").read_bytes()
    for copies in (1, 10):
        (scratch / f"{copies} times.py").write_bytes(model * copies)
    for small, large in (("1 copies", "7 copies"), ("1 times.py", "10 times.py")):
        first, second = ours(scratch / small), ours(scratch / large)
        sizes = f"{lines(scratch / large):,} lines against {lines(scratch / small):,}"
        print(f"{sizes}: {second.seconds / first.seconds:.1f}x the time, {second.megabytes:.0f} MB")


def daily(scratch):
    source = shutil.copytree(package("timm"), scratch / "repository/timm").parent
    whole = ours(source).seconds
    convert = (*PADDLEPORT, "convert", source, "-o", scratch / "out")
    cost(*convert, statuses=(0, 1))
    files = [source / "timm" / name for name in ("layers/mlp.py", "models/vgg.py", "optim/lamb.py")]
    again, hook = [], []
    for n in range(5):
        files[1].write_text(f"{files[1].read_text()}# {n}\n")
        again.append(cost(*convert, statuses=(0, 1)).seconds)
    texts = [file.read_bytes() for file in files]
    subprocess.run(["git", "init", "-q"], cwd=source, check=True)
    for _ in range(5):
        for file, text in zip(files, texts):
            file.write_bytes(text)
        subprocess.run(["git", "add", "."], cwd=source, check=True)
        hook.append(cost(*PADDLEPORT, "convert", "--in-place", *files, statuses=(0, 1)).seconds)
    print(f"of a cold run: {min(again) / whole:.2f} after one change, {min(hook) / whole:.2f} for the hook on 3 files")


if __name__ == "__main__":
    parts = {"peer": beside_paconvert, "scaling": scaling, "daily": daily}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
