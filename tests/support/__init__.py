"""What the tests share."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Installed packages and torch's answers, kept between runs.
CACHE = Path(os.environ.get("PADDLEPORT_TEST_CACHE", ROOT / ".cache"))
