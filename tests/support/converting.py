"""The converter, as the differential tests call it."""

import functools
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


@functools.cache
def refresh_runtime_index():
    """Without this, a name that was just added to the runtime would be marked as unsupported."""
    index = ROOT / "mappings/paddleport_mappings/generated/runtime_names.txt"
    if not os.environ.get("CI") and any(
        path.stat().st_mtime > index.stat().st_mtime for path in (ROOT / "runtime").rglob("*.py")
    ):
        subprocess.run([sys.executable, "-W", "ignore", ROOT / "scripts/index_runtime.py"], check=True)


def convert_text(text):
    if os.environ.get("PADDLEPORT_TEST_DIRECT"):
        text = re.sub(r"^(\s*)import torch$", r"\1import paddleport_rt as torch", text, flags=re.M)
        return re.sub(r"^(\s*(?:from|import)) torch\b", r"\1 paddleport_rt", text, flags=re.M)
    refresh_runtime_index()
    from paddleport.source import convert_source

    return convert_source(text).text
