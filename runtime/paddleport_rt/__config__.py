"""`torch.__config__`: how the framework underneath was built."""

import paddle

from ._settings import get_num_threads

__all__ = ["parallel_info", "show"]


def show() -> str:
    return f"PaddlePaddle {paddle.__version__}, commit {paddle.version.commit}\n"


def parallel_info() -> str:
    return f"PaddlePaddle threads: {get_num_threads()}\n"
