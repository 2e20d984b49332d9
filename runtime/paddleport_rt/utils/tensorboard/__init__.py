"""`torch.utils.tensorboard`. Like torch's, it writes through the `tensorboard` package."""

import importlib.util

if not importlib.util.find_spec("tensorboard"):
    raise ModuleNotFoundError("SummaryWriter needs TensorBoard: pip install tensorboard", name="tensorboard")

from .writer import SummaryWriter

__all__ = ["SummaryWriter"]
