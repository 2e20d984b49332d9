"""`torchvision.transforms.v2`."""

from .. import transforms as _v1
from ..autoaugment import AutoAugmentPolicy, InterpolationMode
from ._detection import (
    ClampBoundingBoxes,
    ClampKeyPoints,
    ConvertBoundingBoxFormat,
    RandomIoUCrop,
    RandomPhotometricDistort,
    RandomResize,
    RandomShortestSize,
    RandomZoomOut,
    SanitizeBoundingBoxes,
    ScaleJitter,
    SetClampingMode,
)
from ._images import (
    RGB,
    AutoAugment,
    ConvertImageDtype,
    FiveCrop,
    GaussianNoise,
    Identity,
    Lambda,
    LinearTransformation,
    PILToTensor,
    RandAugment,
    RandomChannelPermutation,
    RandomCrop,
    RandomErasing,
    TenCrop,
    ToDtype,
    ToImage,
    ToPILImage,
    ToPureTensor,
    ToTensor,
    TrivialAugmentWide,
)
from ._queries import check_type, get_bounding_boxes, has_all, has_any, query_chw, query_size
from ._samples import Compose, CutMix, MixUp, RandomApply, RandomChoice, RandomOrder
from ._transform import Ported, Sized, Transform

__all__ = [
    "RGB",
    "AutoAugment",
    "AutoAugmentPolicy",
    "ClampBoundingBoxes",
    "ClampKeyPoints",
    "Compose",
    "ConvertBoundingBoxFormat",
    "ConvertImageDtype",
    "CutMix",
    "FiveCrop",
    "GaussianNoise",
    "Identity",
    "InterpolationMode",
    "Lambda",
    "LinearTransformation",
    "MixUp",
    "PILToTensor",
    "RandAugment",
    "RandomApply",
    "RandomChannelPermutation",
    "RandomChoice",
    "RandomCrop",
    "RandomErasing",
    "RandomIoUCrop",
    "RandomOrder",
    "RandomPhotometricDistort",
    "RandomResize",
    "RandomShortestSize",
    "RandomZoomOut",
    "SanitizeBoundingBoxes",
    "ScaleJitter",
    "SetClampingMode",
    "TenCrop",
    "ToDtype",
    "ToImage",
    "ToPILImage",
    "ToPureTensor",
    "ToTensor",
    "Transform",
    "TrivialAugmentWide",
    "check_type",
    "get_bounding_boxes",
    "has_all",
    "has_any",
    "query_chw",
    "query_size",
]

_AS_IN_V1 = {
    Ported: """
        CenterCrop ColorJitter GaussianBlur Grayscale Normalize Pad RandomAdjustSharpness RandomAutocontrast
        RandomEqualize RandomGrayscale RandomHorizontalFlip RandomInvert RandomPosterize RandomRotation RandomSolarize
        RandomVerticalFlip Resize
    """,
    Sized: "ElasticTransform RandomAffine RandomPerspective RandomResizedCrop",
}
for _base, _names in _AS_IN_V1.items():
    for _name in _names.split():
        globals()[_name] = type(_name, (_base, getattr(_v1, _name)), {"__module__": __name__})
        __all__ += [_name]
