"""Convert Python's standard library and twenty large packages, to see that no file meets a fault in the converter.

Every converted file must compile, and converting it again must change nothing.
"""

import shutil
import sys
import sysconfig
import tempfile
import time
import warnings
from pathlib import Path

import paddleport
from tests.support import CACHE

from .support import installed

PACKAGES = """
    accelerate==1.10.1 albumentations==2.0.8 diffusers==0.31.0 django==5.2.6 fairseq2==0.4.6 gpytorch==1.14
    kornia==0.8.1 lightning==2.5.5 mmengine==0.10.7 monai==1.5.0 peft==0.17.1 pyro-ppl==1.9.1
    sentence-transformers==5.1.0 speechbrain==1.0.3 sympy==1.14.0 timm==1.0.32 torch-geometric==2.6.1
    torchmetrics==1.8.2 transformers==4.56.1 ultralytics==8.3.200
"""


def compiles(file):
    try:
        compile(file.read_bytes(), file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    return True


def standard_library():
    folder = CACHE / "packages" / f"python{sysconfig.get_python_version()}"
    if not folder.exists():
        others = shutil.ignore_patterns("site-packages", "__pycache__", "*.so", "*.a")
        shutil.copytree(sysconfig.get_path("stdlib"), folder, ignore=others)
    return folder


def faults_in(name, source):
    with tempfile.TemporaryDirectory() as folder:
        once, twice, start = Path(folder, "once"), Path(folder, "twice"), time.perf_counter()
        report = paddleport.convert(source, once, runtime="installed")
        seconds = time.perf_counter() - start
        findings = [each for file in report.files for each in file.findings]
        faults = [f"{each.path}:{each.line}: {each.message}" for each in findings if "a fault in" in each.message]
        changed = [file.path for file in report.files if file.changed and file.path.endswith(".py")]
        faults += [
            f"{path} does not compile" for path in changed if not compiles(once / path) and compiles(source / path)
        ]
        again = paddleport.convert(once, twice, runtime="installed")
        faults += [f"{file.path} changes again" for file in again.files if file.changed]
    print(f"{name}: {len(changed)} files changed in {seconds:.1f} s, {len(faults)} faults", *faults[:5], sep="\n    ")
    return len(faults)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sources = {"standard library": standard_library}
    sources |= {each: lambda each=each: installed(each) for each in PACKAGES.split()}
    chosen = [name for name in sources if not sys.argv[1:] or name.startswith(tuple(sys.argv[1:]))]
    sys.exit(bool(sum(faults_in(name, sources[name]()) for name in chosen)))
