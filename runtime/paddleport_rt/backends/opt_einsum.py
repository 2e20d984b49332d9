"""`torch.backends.opt_einsum`. The order of contraction is the runtime's own."""

__all__ = ["enabled", "is_available", "strategy"]

enabled = False
strategy = None


def is_available() -> bool:
    return False
