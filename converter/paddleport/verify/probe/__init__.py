"""What runs inside the two programs. It needs only NumPy, so that either may run in another environment."""
