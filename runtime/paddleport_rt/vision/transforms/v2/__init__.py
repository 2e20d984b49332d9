"""`torchvision.transforms.v2`, for images. Masks, boxes and keypoints as `tv_tensors` are not covered."""

from .. import transforms as _v1
from ..autoaugment import AutoAugmentPolicy, InterpolationMode
from ._images import (
    RGB,
    AutoAugment,
    ConvertImageDtype,
    GaussianNoise,
    Identity,
    Lambda,
    PILToTensor,
    RandAugment,
    RandomChannelPermutation,
    RandomCrop,
    RandomErasing,
    ToDtype,
    ToImage,
    ToPILImage,
    ToPureTensor,
    ToTensor,
    TrivialAugmentWide,
)
from ._samples import Compose, CutMix, MixUp, RandomApply, RandomChoice, RandomOrder
from ._transform import Ported, Transform

__all__ = [
    "RGB",
    "AutoAugment",
    "AutoAugmentPolicy",
    "Compose",
    "ConvertImageDtype",
    "CutMix",
    "GaussianNoise",
    "Identity",
    "InterpolationMode",
    "Lambda",
    "MixUp",
    "PILToTensor",
    "RandAugment",
    "RandomApply",
    "RandomChannelPermutation",
    "RandomChoice",
    "RandomCrop",
    "RandomErasing",
    "RandomOrder",
    "ToDtype",
    "ToImage",
    "ToPILImage",
    "ToPureTensor",
    "ToTensor",
    "Transform",
    "TrivialAugmentWide",
]

_AS_IN_V1 = """
    CenterCrop ColorJitter ElasticTransform FiveCrop GaussianBlur Grayscale LinearTransformation Normalize Pad
    RandomAdjustSharpness RandomAffine RandomAutocontrast RandomEqualize RandomGrayscale RandomHorizontalFlip
    RandomInvert RandomPerspective RandomPosterize RandomResizedCrop RandomRotation RandomSolarize RandomVerticalFlip
    Resize TenCrop
"""
for _name in _AS_IN_V1.split():
    globals()[_name] = type(_name, (Ported, getattr(_v1, _name)), {"__module__": __name__})
    __all__ += [_name]
