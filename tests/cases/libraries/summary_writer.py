"""What SummaryWriter writes, read back from its event files."""
import io
import tempfile
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader
from tensorboard.plugins.hparams import metadata
from tensorboard.util.tensor_util import make_ndarray
from torch.utils.tensorboard import SummaryWriter
from torch.utils.tensorboard.writer import SummaryWriter as Same

folder = tempfile.TemporaryDirectory()
values = torch.tensor(np.random.default_rng(0).standard_normal((10, 3, 4, 5)), dtype=torch.float32, requires_grad=True)
with SummaryWriter(folder.name, purge_step=1) as writer:
    writer.add_scalar("train loss (é)", values[0, 0, 0, 0], torch.tensor(3))
    writer.add_scalar("exact", 1 / 3, 4, new_style=True, double_precision=True)
    writer.add_scalars("by/split", {"a": 1, "b": np.float32(2)}, 5)
    writer.add_histogram("weights", values, 6)
    writer.add_histogram("few", values, 6, bins=10, max_bins=3)
    writer.add_histogram("auto", np.arange(9), 6, bins="auto")
    writer.add_image("one", values[0], 7)
    writer.add_image("gray", (values[0, 0].detach().abs() * 50).byte(), 7, dataformats="HW")
    writer.add_images("many", values[:, :1], 7)
    writer.add_pr_curve("curve", values[0].flatten() > 0, values[1].flatten().sigmoid(), 8, num_thresholds=9)
    writer.add_text("note", "**ünï**", 8)
    writer.add_hparams({"lr": 0.1, "net": "a", "bn": True, "no": None}, {"score": 0.5}, {"net": ["a", "b"]}, "run")
writer.add_scalar("after closing", 1)
writer.close()


def read(value):
    if value.metadata.plugin_data.plugin_name == "hparams":
        data = metadata.plugin_data_pb2.HParamsPluginData.FromString(value.metadata.plugin_data.content)
        return str(data)
    if value.metadata.plugin_data.plugin_name == "pr_curves":
        return make_ndarray(value.tensor), value.metadata.plugin_data.content
    if value.HasField("image"):
        return np.array(Image.open(io.BytesIO(value.image.encoded_image_string)))
    histogram, tensor = value.histo, value.tensor
    moments = [histogram.min, histogram.max, histogram.num, histogram.sum, histogram.sum_squares]
    listed = [list(each) for each in (histogram.bucket, histogram.bucket_limit, tensor.string_val, tensor.double_val)]
    return value.simple_value, value.metadata.plugin_data.plugin_name, moments, listed


result = {"same": Same is SummaryWriter}
for path in Path(folder.name).rglob("events.*"):
    for event in LegacyEventFileLoader(str(path)).Load():
        for value in event.summary.value:
            step = 0 if value.tag.startswith("_hparams_") else event.step
            result[f"{path.parent.relative_to(folder.name)}: {value.tag}"] = step, read(value)
