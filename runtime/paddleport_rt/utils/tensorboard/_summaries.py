"""Values as the messages that TensorBoard reads."""

from __future__ import annotations

import io
from typing import Any

import numpy as np
import paddle
from PIL import Image
from tensorboard.compat.proto.summary_pb2 import HistogramProto, Summary, SummaryMetadata
from tensorboard.plugins.custom_scalar import layout_pb2
from tensorboard.plugins.hparams import api_pb2, metadata, plugin_data_pb2
from tensorboard.plugins.pr_curve import metadata as pr_metadata
from tensorboard.util.tensor_util import make_tensor_proto

from ..._core.dtypes import is_tensor

Array = np.ndarray[Any, Any]


def as_array(value: Any) -> Array:
    if is_tensor(value):
        return (value.float() if value.dtype == paddle.bfloat16 else value).detach().numpy()
    if not isinstance(value, np.ndarray) and not np.isscalar(value):
        raise NotImplementedError(f"cannot log {type(value)}; pass a number, an array or a tensor")
    return np.asarray(value)


def _summary(tag: str, plugin: str = "", **fields: Any) -> Any:
    about = SummaryMetadata(plugin_data={"plugin_name": plugin}) if plugin else fields.pop("metadata", None)
    return Summary(value=[Summary.Value(tag=tag, metadata=about, **fields)])


def scalar(tag: str, value: Any, new_style: bool = False, double_precision: bool = False) -> Any:
    array = as_array(value)
    if array.size != 1:
        raise AssertionError(f"a scalar summary takes one element, not {array.size}")
    if not new_style:
        return _summary(tag, simple_value=float(array.item()))
    return _summary(
        tag, "scalars", tensor=make_tensor_proto(array.reshape(()).astype("f8" if double_precision else "f4"))
    )


def text(tag: str, string: str) -> Any:
    return _summary(f"{tag}/text_summary", "text", tensor=make_tensor_proto([string.encode()]))


def histogram(tag: str, values: Any, bins: Any, max_bins: int | None) -> Any:
    array = as_array(values).astype(float).ravel()
    if isinstance(bins, str) and bins == "tensorflow":  # a tenth wider each, from 1e-12 to 1e20
        edges = np.cumprod([1e-12] + [1.1] * 773)
        bins = np.concatenate([-edges[::-1], [0], edges])
    counts, limits = np.histogram(array, bins)
    if not counts.any():
        raise ValueError("The input has no element that falls into a bin.")
    if max_bins is not None and len(counts) > max_bins:
        starts = np.arange(0, len(counts), len(counts) // max_bins)
        counts, limits = np.add.reduceat(counts, starts), np.append(limits[starts], limits[-1])
    # A bucket is known by its right edge, so an empty one comes first.
    first, last = np.flatnonzero(counts)[[0, -1]]
    buckets = {"bucket": [0, *counts[first : last + 1]], "bucket_limit": limits[first : last + 2]}
    moments = {
        "min": array.min(),
        "max": array.max(),
        "num": len(array),
        "sum": array.sum(),
        "sum_squares": array @ array,
    }
    return _summary(tag, histo=HistogramProto(**moments, **buckets))


def raw_histogram(tag: str, moments: dict[str, Any], limits: Any, counts: Any) -> Any:
    return _summary(tag, histo=HistogramProto(**moments, bucket_limit=limits, bucket=counts))


def tensor(tag: str, values: Any) -> Any:
    return _summary(tag, "tensor", tensor=make_tensor_proto(as_array(values)))


def charts(layout: dict[str, dict[str, Any]]) -> Any:
    categories = []
    for title, named in layout.items():
        categories.append(category := layout_pb2.Category(title=title))
        for name, (style, tags) in named.items():
            if style == "Margin":
                category.chart.add(
                    title=name, margin={"series": [dict(zip(("value", "lower", "upper"), tags, strict=True))]}
                )
            else:
                category.chart.add(title=name, multiline={"tag": tags})
    described = make_tensor_proto(layout_pb2.Layout(category=categories).SerializeToString())
    return _summary("custom_scalars__config__", "custom_scalars", tensor=described)


def pixels(values: Any, layout: str, columns: int = 8) -> Array:
    """One picture of bytes. A batch becomes a grid."""
    array, layout = as_array(values), layout.upper()
    if array.ndim != len(layout):
        raise AssertionError(f"an image of shape {array.shape} does not have the format {layout}")
    missing = "".join(axis for axis in "NHWC" if axis not in layout)
    array = np.einsum(f"{missing}{layout}->NHWC", array[(None,) * len(missing)])
    array = np.repeat(array, 3, -1) if array.shape[-1] == 1 else array
    if array.dtype != np.uint8:
        array = (array.astype(np.float32) * 255).clip(0, 255).astype(np.uint8)
    columns = min(len(array), columns)
    array = np.concatenate([array, np.zeros((-len(array) % columns, *array.shape[1:]), np.uint8)])
    return np.vstack([np.hstack(list(array[start : start + columns])) for start in range(0, len(array), columns)])


def image(tag: str, values: Any, layout: str) -> Any:
    Image.fromarray(grid := pixels(values, layout)).save(png := io.BytesIO(), "PNG")
    sizes = dict(zip(("height", "width", "colorspace"), grid.shape))
    return _summary(tag, image=Summary.Image(**sizes, encoded_image_string=png.getvalue()))


def pr_curve(tag: str, labels: Any, predictions: Any, thresholds: int, weights: Any) -> Any:
    thresholds, truth = min(thresholds, 127), as_array(labels).astype(float)
    buckets, weights = np.floor(as_array(predictions) * (thresholds - 1)), 1 if weights is None else as_array(weights)
    hits, alarms = (
        np.histogram(buckets, thresholds, (0, thresholds - 1), weights=share * weights)[0][::-1].cumsum()[::-1]
        for share in (truth, 1 - truth)
    )
    rates = (hits / np.maximum(total, 1e-7) for total in (hits + alarms, hits[0]))
    return raw_pr_curve(tag, [hits, alarms, alarms[0] - alarms, hits[0] - hits, *rates], thresholds)


def raw_pr_curve(tag: str, rows: list[Any], thresholds: int) -> Any:
    curve = np.stack([as_array(np.array(row) if isinstance(row, list) else row) for row in rows]).astype(np.float32)
    about = pr_metadata.create_summary_metadata(None, None, min(thresholds, 127))
    return _summary(tag, metadata=about, tensor=make_tensor_proto(curve))


def hparams(values: dict[str, Any], metrics: dict[str, Any], domains: dict[str, list[Any]]) -> list[Any]:
    experiment = api_pb2.Experiment(metric_infos=[{"name": {"tag": name}} for name in metrics])
    start = plugin_data_pb2.SessionStartInfo()
    for name, value in values.items():
        if value is None:
            continue
        value = as_array(value).flat[0].item() if is_tensor(value) else value
        is_text = isinstance(value, str)
        if not is_text and not isinstance(value, (int, float)):
            raise ValueError("a hyperparameter is a number, a bool, a string or a tensor")
        setattr(start.hparams[name], "string_value" if is_text else "number_value", value if is_text else float(value))
        info = experiment.hparam_infos.add(name=name, type="DATA_TYPE_STRING" if is_text else "DATA_TYPE_FLOAT64")
        if name in domains:
            info.domain_discrete.extend(each if is_text else float(each) for each in domains[name])
    parts = {
        metadata.EXPERIMENT_TAG: {"experiment": experiment},
        metadata.SESSION_START_INFO_TAG: {"session_start_info": start},
        metadata.SESSION_END_INFO_TAG: {"session_end_info": {"status": "STATUS_SUCCESS"}},
    }
    return [
        _summary(tag, metadata=metadata.create_summary_metadata(plugin_data_pb2.HParamsPluginData(**part)))
        for tag, part in parts.items()
    ]
