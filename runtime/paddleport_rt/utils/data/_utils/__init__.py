"""The parts of a DataLoader, at the paths that programs import them from."""

__all__: list[str] = []
