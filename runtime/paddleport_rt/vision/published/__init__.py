"""Facts that torchvision publishes, as written by scripts/index_torchvision.py."""

from __future__ import annotations

import functools
import json
from pathlib import Path
from typing import Any


@functools.cache
def table(name: str) -> dict[str, Any]:
    return json.loads(Path(__file__).with_name(f"{name}.json").read_bytes())
