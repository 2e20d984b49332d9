"""Sound, video, meshes and embeddings, as TensorBoard reads them."""

from __future__ import annotations

import io
import json
import math
import wave
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.plugins.mesh import metadata as mesh_metadata
from tensorboard.plugins.mesh.plugin_data_pb2 import MeshPluginData
from tensorboard.util.tensor_util import make_tensor_proto

from ._summaries import Array, as_array, pixels


def audio(tag: str, values: Any, rate: int) -> Any:
    samples = as_array(values).squeeze()
    if samples.ndim != 1:
        raise AssertionError(f"a sound has one channel, and this has the shape {samples.shape}")
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, rate, len(samples), "NONE", ""))
        sound.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    about = {"sample_rate": rate, "num_channels": 1, "length_frames": len(samples), "content_type": "audio/wav"}
    return Summary(value=[{"tag": tag, "audio": {**about, "encoded_audio_string": file.getvalue()}}])


def video(tag: str, values: Any, fps: float) -> Any:
    clips = as_array(values)
    columns = math.ceil(math.sqrt(len(clips)))
    first, *rest = (Image.fromarray(pixels(frames, "NCHW", columns)) for frames in clips.swapaxes(0, 1))
    first.save(file := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=1000 / fps, loop=0)
    image = {"height": first.height, "width": first.width, "colorspace": 3, "encoded_image_string": file.getvalue()}
    return Summary(value=[{"tag": tag, "image": image}])


def with_boxes(picture: Array, boxes: Any, labels: Any, scale: float) -> Array:
    drawing = ImageDraw.Draw(image := Image.fromarray(picture))
    for at, (left, top, right, bottom) in enumerate(as_array(boxes).tolist()):
        drawing.rectangle((left, top, right, bottom), outline="red", width=2)
        if labels:
            drawing.text((left + 3, bottom - 3), labels if isinstance(labels, str) else labels[at], "red", anchor="lb")
    return np.asarray(image.resize((int(image.width * scale), int(image.height * scale))))


def mesh(tag: str, vertices: Any, faces: Any, colors: Any, settings: Any) -> Any:
    given = zip((MeshPluginData.VERTEX, MeshPluginData.FACE, MeshPluginData.COLOR), (vertices, faces, colors))
    parts = {content: as_array(values).astype(np.float32) for content, values in given if values is not None}
    present, summary = mesh_metadata.get_components_bitmask(list(parts)), Summary()
    for content, values in parts.items():
        options = json.dumps(settings or {}, sort_keys=True)
        about = mesh_metadata.create_summary_metadata(tag, None, content, present, values.shape, None, options)
        summary.value.add(
            tag=mesh_metadata.get_instance_name(tag, content), tensor=make_tensor_proto(values), metadata=about
        )
    return summary


def _write_rows(path: Path, rows: Any) -> None:
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")


def write_embedding(entry: Any, root: Path, folder: str, points: Any, labels: Any, header: Any, pictures: Any) -> None:
    """Write the projector's files, and name them in its entry."""
    points = as_array(points)
    if points.ndim != 2 or any(each is not None and len(each) != len(points) for each in (labels, pictures)):
        raise AssertionError("an embedding is a matrix, with one label and one picture for each row")
    (root / folder).mkdir(parents=True, exist_ok=True)
    entry.tensor_path = f"{folder}/tensors.tsv"
    _write_rows(root / entry.tensor_path, points.tolist())
    if labels is not None:
        entry.metadata_path = f"{folder}/metadata.tsv"
        _write_rows(root / entry.metadata_path, [header, *labels] if header else ([each] for each in labels))
    if pictures is not None:
        entry.sprite.image_path, (height, width) = f"{folder}/sprite.png", pictures.shape[2:]
        entry.sprite.single_image_dim.extend([width, height])
        grid = Image.fromarray(pixels(pictures, "NCHW", math.ceil(math.sqrt(len(points)))))
        grid.crop((0, 0, max(grid.size), max(grid.size))).save(
            root / entry.sprite.image_path
        )  # the projector wants a square
