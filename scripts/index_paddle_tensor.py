"""Write the list of what Paddle's own tensor has, for the NumPy engine. Run it when the target version changes."""

from __future__ import annotations

import sys
from pathlib import Path

import paddle

LIST = Path(__file__).parents[1] / "runtime" / "paddleport_rt" / "_engine" / "tensor_members.txt"

if __name__ == "__main__":
    members = {name: getattr(paddle.Tensor, name) for name in dir(paddle.Tensor) if not name.startswith("__")}
    text = "".join(f"{name} {'method' if callable(member) else 'attribute'}\n" for name, member in members.items())
    (Path(sys.argv[1]) if sys.argv[1:] else LIST).write_text(text, encoding="utf-8")
