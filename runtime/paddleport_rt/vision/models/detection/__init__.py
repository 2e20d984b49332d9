"""`torchvision.models.detection`."""

from .._api import exported
from . import faster_rcnn, fcos, keypoint_rcnn, mask_rcnn, retinanet, ssd, ssdlite

globals().update(_NAMES := exported(faster_rcnn, fcos, keypoint_rcnn, mask_rcnn, retinanet, ssd, ssdlite))
__all__ = list(_NAMES)
