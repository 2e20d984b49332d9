"""`torch.distributed.checkpoint`. No model is sharded here, so only its `state_dict` module has a counterpart."""

from ..._core.submodules import lazy_submodules

__all__: list[str] = []
__getattr__ = lazy_submodules(__name__)
