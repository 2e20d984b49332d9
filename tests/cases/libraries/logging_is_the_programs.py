"""Importing Paddle would otherwise take the root logger, and this log would stay empty."""
import io
import logging

import torch

untouched = logging.root.level, len(logging.root.handlers)
log = io.StringIO()
logging.basicConfig(stream=log, level=logging.DEBUG, format="%(levelname)s %(message)s")
logging.debug("loss %.1f", torch.ones(3).sum().item())
result = untouched, log.getvalue()
