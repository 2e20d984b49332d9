"""Counterparts of libraries that are built on torch."""
