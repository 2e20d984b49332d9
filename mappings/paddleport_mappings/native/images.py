"""torchvision's usual transforms and datasets."""

from __future__ import annotations

from ..rows import Condition
from . import habits
from .conditions import family, gets, has
from .rules import rule, table
from .traits import IMAGES

_OWN = family(IMAGES), Condition("it is called", lambda call: call.is_called)
_GETS_PICTURES = has(habits.PRECEDES_TO_TENSOR), gets("the run saw it get PIL images", "object")
_FOR_PICTURES = "Resize CenterCrop RandomCrop RandomResizedCrop RandomRotation Grayscale ColorJitter"
_OTHERWISE = "Paddle's transforms have other arguments, and draw from Python's generator"

RULES = table(
    "torchvision.",
    {
        **{
            f"transforms.{name}": rule(f"helpers.{name}", *_OWN, why=_OTHERWISE)
            for name in ("Compose", "Lambda", "ToTensor", "Normalize", "RandomHorizontalFlip", "RandomVerticalFlip")
        },
        **{
            f"transforms.{name}": [rule(f"helpers.{name}", *_OWN, each, why=_OTHERWISE) for each in _GETS_PICTURES]
            for name in _FOR_PICTURES.split()
        },
        **{
            f"transforms.InterpolationMode.{name}": rule(f"helpers.InterpolationMode.{name}", family(IMAGES))
            for name in ("NEAREST", "BILINEAR", "BICUBIC", "BOX", "HAMMING", "LANCZOS")
        },
        **{
            f"datasets.{name}": rule(f"helpers.{name}", *_OWN, why="Paddle's keeps other files, and gives arrays")
            for name in ("MNIST", "FashionMNIST", "CIFAR10", "CIFAR100", "ImageFolder")
        },
        **{f"utils.{name}": rule(f"helpers.{name}", _OWN[1]) for name in ("make_grid", "save_image")},
    },
)
