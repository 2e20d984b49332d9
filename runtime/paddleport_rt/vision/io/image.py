"""Reading and writing image files, through Pillow."""

from __future__ import annotations

import enum
import io
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from PIL import Image, ImageOps, ImageSequence

from ... import _functions as ops
from ... import method
from ..._core.dtypes import Tensor, is_tensor
from ..._core.errors import refuse
from ..transforms.functional import pil_to_tensor, to_pil_image

__all__ = [
    "ImageReadMode",
    "decode_image",
    "decode_jpeg",
    "decode_png",
    "encode_jpeg",
    "encode_png",
    "read_file",
    "read_image",
    "write_file",
    "write_jpeg",
    "write_png",
]


class ImageReadMode(enum.Enum):
    UNCHANGED = 0
    GRAY = 1
    GRAY_ALPHA = 2
    RGB = 3
    RGB_ALPHA = 4
    RGBA = 4  # noqa: PIE796


_UNCHANGED = ImageReadMode.UNCHANGED


def _as_tensor(data: bytes) -> Tensor:
    return ops.tensor(np.frombuffer(data, np.uint8))


def read_file(path: Any) -> Tensor:
    try:
        return _as_tensor(Path(path).read_bytes())
    except OSError as error:
        raise RuntimeError(str(error)) from error


def write_file(filename: Any, data: Tensor) -> None:
    Path(filename).write_bytes(data.numpy().tobytes())


def _png_gray(image: Image.Image, mode: str) -> Image.Image:
    """libpng weighs the channels in 15 bits and rounds down, where Pillow rounds to the nearest."""
    rgba = image.convert("RGBA")
    gray = Image.fromarray((np.asarray(rgba)[..., :3] @ np.array([9794, 19234, 3740]) >> 15).astype(np.uint8))
    return gray if mode == "L" else Image.merge("LA", (gray, rgba.getchannel("A")))


def _decode(data: Tensor, mode: Any, upright: bool, formats: tuple[str, ...]) -> Tensor:
    wanted = (None, "L", "LA", "RGB", "RGBA")[(ImageReadMode[mode.upper()] if isinstance(mode, str) else mode).value]
    encoded = data.numpy().tobytes()
    try:
        image: Image.Image = Image.open(io.BytesIO(encoded), formats=formats)
        kind = image.format
        if kind == "GIF":
            frames = [pil_to_tensor(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]
            return ops.stack(frames) if len(frames) > 1 else frames[0]
        if wanted == "L":
            image.draft("L", None)  # a JPEG's own luminance
        image.load()
    except OSError as error:
        raise RuntimeError(f"Unsupported or damaged image; expected one of {formats}: {error}") from error
    if kind == "PNG" and encoded[24] == 16:
        refuse("torchvision.io.decode_image", "16-bit PNGs decode to uint16, which Paddle lacks; read it with Pillow")
    image = ImageOps.exif_transpose(image) if upright else image
    if kind == "PNG" and wanted in ("L", "LA"):
        return pil_to_tensor(_png_gray(image, wanted))
    return pil_to_tensor(image.convert(wanted or "L") if wanted or image.mode == "1" else image)


def decode_image(input: Any, mode: Any = _UNCHANGED, apply_exif_orientation: bool = False) -> Tensor:
    data = input if is_tensor(input) else read_file(input)
    return _decode(data, mode, apply_exif_orientation, ("JPEG", "PNG", "GIF", "WEBP"))


def read_image(path: Any, mode: Any = _UNCHANGED, apply_exif_orientation: bool = False) -> Tensor:
    return decode_image(read_file(path), mode, apply_exif_orientation)


def decode_png(input: Tensor, mode: Any = _UNCHANGED, apply_exif_orientation: bool = False) -> Tensor:
    return _decode(input, mode, apply_exif_orientation, ("PNG",))


def decode_jpeg(input: Any, mode: Any = _UNCHANGED, device: Any = "cpu", apply_exif_orientation: bool = False) -> Any:
    if isinstance(input, list):
        return [decode_jpeg(each, mode, device, apply_exif_orientation) for each in input]
    return method.to(_decode(input, mode, apply_exif_orientation, ("JPEG",)), device)


def _encode(input: Tensor, kind: str, **options: int) -> Tensor:
    if input.dtype != paddle.uint8 or input.ndim != 3 or input.shape[0] not in (1, 3):
        raise RuntimeError(
            f"expected a uint8 image of 1 or 3 channels, got {input.dtype} of shape {tuple(input.shape)}"
        )
    to_pil_image(input).save(encoded := io.BytesIO(), kind, **options)
    return _as_tensor(encoded.getvalue())


def encode_png(input: Tensor, compression_level: int = 6) -> Tensor:
    return _encode(input, "PNG", compress_level=compression_level)


def encode_jpeg(input: Any, quality: int = 75) -> Any:
    if not 1 <= quality <= 100:
        raise ValueError("a JPEG's quality runs from 1 to 100")
    return (
        [encode_jpeg(each, quality) for each in input]
        if isinstance(input, list)
        else _encode(input, "JPEG", quality=quality)
    )


def write_png(input: Tensor, filename: Any, compression_level: int = 6) -> None:
    write_file(filename, encode_png(input, compression_level))


def write_jpeg(input: Tensor, filename: Any, quality: int = 75) -> None:
    write_file(filename, encode_jpeg(input, quality))
