"""`torchvision.models`: models with torchvision's parameter names and initial values."""

import importlib

from ..._core.submodules import lazy_submodules
from . import _api, detection, segmentation
from ._api import *  # noqa: F403

_FAMILIES = """
    alexnet convnext densenet efficientnet googlenet inception mnasnet mobilenetv2 mobilenetv3 regnet resnet
    shufflenetv2 squeezenet swin_transformer vgg vision_transformer
"""
globals().update(
    _NAMES := _api.exported(*(importlib.import_module(f".{name}", __name__) for name in _FAMILIES.split()))
)

__all__ = [*_api.__all__, *_NAMES, "detection", "segmentation"]
__getattr__ = lazy_submodules(__name__)
