"""Loading published files, which hold some layers under older names."""

from __future__ import annotations

from typing import Any

from ... import nn


class OlderKeys(nn.Module):
    def _renamed_layers(self) -> dict[str, str]:
        """For each older name, today's."""
        raise NotImplementedError

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any, **kwargs: Any) -> None:
        for old, new in self._renamed_layers().items():
            for leaf in ("weight", "bias"):
                if f"{prefix}{old}.{leaf}" in state_dict:
                    state_dict[f"{prefix}{new}.{leaf}"] = state_dict.pop(f"{prefix}{old}.{leaf}")
        super()._load_from_state_dict(state_dict, prefix, *args, **kwargs)
