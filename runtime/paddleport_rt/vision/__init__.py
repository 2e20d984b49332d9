"""`paddleport_rt.vision.X` stands for `torchvision.X`."""

from .._core.submodules import lazy_submodules

__all__ = ["__version__", "_is_tracing", "disable_beta_transforms_warning", "get_image_backend"]
__getattr__ = lazy_submodules(__name__)

# The release whose behaviour this follows.
__version__ = "0.29.1"


def get_image_backend() -> str:
    return "PIL"


def disable_beta_transforms_warning() -> None:
    """Does nothing, as in torchvision."""


def _is_tracing() -> bool:
    return False
