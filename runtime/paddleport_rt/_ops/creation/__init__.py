"""Functions that make new tensors."""
