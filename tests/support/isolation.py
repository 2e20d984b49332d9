"""Keeping the Paddle side honest: torch cannot be imported there."""

import sys


class _NoTorch:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] in ("torch", "torchvision"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def forbid_torch():
    assert "torch" not in sys.modules
    sys.meta_path.insert(0, _NoTorch())
