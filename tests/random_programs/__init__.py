"""Seeded random programs of views, writes, indexing, mixed dtypes, hooks, autograd and freeing."""
