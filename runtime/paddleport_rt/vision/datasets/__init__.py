"""`torchvision.datasets`."""

from .folder import DatasetFolder, ImageFolder
from .vision import VisionDataset

__all__ = ["DatasetFolder", "ImageFolder", "VisionDataset"]
