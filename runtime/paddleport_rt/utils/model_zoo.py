"""The older name for loading a checkpoint from a URL."""

from ..hub import load_state_dict_from_url as load_url

__all__ = ["load_url"]
