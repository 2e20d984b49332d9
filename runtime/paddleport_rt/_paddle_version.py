"""Checking Paddle's release before anything relies on it. A copied runtime has no package metadata to do so."""

from __future__ import annotations

import os
import re
import warnings

# Importing Paddle warns about a tool that only its C++ extensions use.
warnings.filterwarnings("ignore", "No ccache found", UserWarning, r"paddle\.")

try:
    import paddle
except ModuleNotFoundError as error:
    if error.name != "paddle":
        raise
    advice = "install the build of Paddle 3.3 for your device. For a CPU: pip install 'paddlepaddle==3.3.*'"
    raise ModuleNotFoundError(f"No module named 'paddle': {advice}", name="paddle") from None

_TESTED = (3, 3)
# Holds the release that was warned about, so that worker processes do not repeat the warning.
_ACCEPTED = "PADDLEPORT_ACCEPT_PADDLE"


def check(version: str) -> None:
    release = tuple(map(int, re.findall(r"\d+", version)[:2]))
    tested = "{}.{}".format(*_TESTED)
    if (0, 0) < release < _TESTED:  # a build from source calls itself 0.0.0
        raise ImportError(
            f"Converted code needs Paddle {tested}, and this is {version}. Upgrade it with "
            f"`pip install 'paddlepaddle=={tested}.*'`, or the same release of your GPU build."
        )
    if release != _TESTED and os.environ.get(_ACCEPTED) != version:
        os.environ[_ACCEPTED] = version
        warnings.warn(
            f"paddleport's runtime is tested on Paddle {tested}, and this is {version}. Check your program with "
            f"`paddleport verify`; {_ACCEPTED}={version} then turns this warning off.",
            RuntimeWarning,
            stacklevel=2,
        )


check(paddle.__version__)
