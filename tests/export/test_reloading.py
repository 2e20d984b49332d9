"""A slice of `python -m benchmarks.export`: saved programs, run by plain Paddle and by Paddle Inference."""

import shutil

from benchmarks.export.__main__ import judge, judge_operations
from benchmarks.two_sides import MATCH
from tests.support import ROOT

MODELS = """
import handwritten
from torch import nn

MODELS = {
    "lstm": (lambda: handwritten.Tagger(nn.LSTM), [None, None]),
    "rotary_decoder": (handwritten.RotaryDecoder, [None, None]),
    "transformer": (handwritten.Translator, [None, None], [None, None]),
    "unet": (handwritten.UNet, (None, 3, None, None)),
    "detector": (handwritten.Detector, (None, 3, None, None)),
    "experts": (handwritten.Experts, (None, 8)),
}
"""


def failures(verdicts):
    assert verdicts
    return {name: verdict for name, verdict in verdicts.items() if verdict.outcome != MATCH}


def test_models_give_the_eager_result_at_other_sizes(tmp_path):
    shutil.copy(ROOT / "benchmarks/export/programs/handwritten.py", tmp_path)
    (tmp_path / "models.py").write_text(MODELS)
    assert failures(judge(tmp_path)) == {}


def test_operations_give_the_eager_result_at_other_sizes():
    assert failures(judge_operations(all_open=True, patterns=["line*8", "line12?", "line13?"])) == {}
