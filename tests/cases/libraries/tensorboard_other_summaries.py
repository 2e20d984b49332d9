import pathlib
import tempfile

import torch
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader
from tensorboard.util.tensor_util import make_ndarray
from torch.utils.tensorboard import SummaryWriter

points = torch.arange(12.0).view(1, 4, 3) / 16
with SummaryWriter(folder := pathlib.Path(tempfile.mkdtemp())) as writer:
    writer.add_audio("tone", points.flatten(), 1, 8000)
    writer.add_histogram_raw("spread", 0, 2, 3, 3, 5, [1, 2], [2, 1], 2)
    writer.add_pr_curve_raw("curve", *torch.arange(18.0).view(6, 3), 3, num_thresholds=3)
    writer.add_tensor("points", points)
    writer.add_custom_scalars({"losses": {"both": ["Multiline", ["a", "b"]], "band": ["Margin", ["a", "b", "c"]]}})
    writer.add_mesh("cloud", points, colors=(points * 255).int())
    writer.add_image_with_boxes("found", torch.zeros(3, 9, 12), torch.tensor([[1, 1, 6, 6]]))
    writer.add_embedding(points[0], list("abcd"), torch.ones(4, 3, 2, 2), 5, "words")


def contents(value):
    kind = value.WhichOneof("value")
    if kind == "tensor":
        return repr(make_ndarray(value.tensor).tolist()), value.metadata.plugin_data.plugin_name
    return (value.image.height, value.image.width) if kind == "image" else str(getattr(value, kind))


events = LegacyEventFileLoader(str(next(folder.glob("events*")))).Load()
result = [(value.tag, event.step, contents(value)) for event in events for value in event.summary.value]
result += [(path.name, path.read_text()) for path in sorted(folder.rglob("*.*")) if path.suffix in (".tsv", ".pbtxt")]
