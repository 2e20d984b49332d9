"""Importing Paddle configures the root logger, after which a program's `logging.basicConfig` does nothing."""

import logging

_PADDLES_FORMAT = "[%(asctime)-15s] [%(levelname)8s] %(filename)s:%(lineno)s - %(message)s"


def undo_paddles_setup() -> None:
    root = logging.getLogger()
    for handler in list(root.handlers):
        if getattr(handler.formatter, "_fmt", None) == _PADDLES_FORMAT:
            root.removeHandler(handler)
            root.setLevel(logging.WARNING)
