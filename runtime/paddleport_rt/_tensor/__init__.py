"""What the runtime adds to Paddle's tensor. `replaced.py` lists the members that it replaces."""
