"""What the runtime adds to Paddle's tensor: missing methods, and cases that Paddle refuses."""

from .methods import install_methods


def install() -> None:
    install_methods()
