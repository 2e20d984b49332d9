"""Code that release 0.1.0 wrote runs on this runtime. The stored program uses each name that its manual showed."""

from pathlib import Path

from tests.support.parity import run_text
from tests.support.values import difference

STORED = Path(__file__).with_name("stored") / "output_0_1_0"


def test_released_output_gives_torchs_result():
    expected = run_text("torch", (STORED / "original.py").read_text())
    assert difference(expected, run_text("paddle", (STORED / "converted.py").read_text())) is None
