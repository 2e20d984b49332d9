"""torch's top-level functions and tensor methods, one family to a module."""
