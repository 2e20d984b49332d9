"""Speed on the CPU: settings of the libraries that Paddle bundles, and kernels for where Paddle's own are slow."""

from . import settings

settings.choose()
