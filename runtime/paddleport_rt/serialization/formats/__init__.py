"""Checkpoint file formats, on NumPy alone.

`paddleport weights` loads this package by itself, where Paddle is not installed, so it imports nothing from above.
"""
