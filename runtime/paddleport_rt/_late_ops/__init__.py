"""torch's functions and methods that are built on the other operations, or on a namespace such as `autograd`.

A large namespace is imported inside the function that needs it, so that it loads on first use.
"""
