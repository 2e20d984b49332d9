"""Each rule against torch, on drawn arguments: `python -m tests.native [--count N] [PATTERN...]`

What a rule writes runs on Paddle with neither torch nor the runtime imported. Paddle may refuse a call, but not answer
in another way.
"""

import argparse
import pickle
import subprocess
import sys
import tempfile
from collections import Counter

from tests.opinfo.replay import replay_natively

# docs/known-gaps.md lists these.
DIFFER_WHEN_EMPTY = {
    "torch.stack": "Paddle's backward pass crashes if only some of the tensors need a gradient",
    "torch.nn.functional.pixel_unshuffle": "torch returns the input as it is",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"])
    parser.add_argument("--count", default="100", help="calls drawn for each name; torch refuses many")
    parser.add_argument("--blind", action="store_true", help="convert without the facts of a run")
    parser.add_argument("-v", "--verbose", action="store_true", help="show a call that Paddle refuses, too")
    options = parser.parse_args()
    with tempfile.NamedTemporaryFile() as file:
        subprocess.run(
            [sys.executable, "-m", "tests.native.drawing", file.name, options.count, *options.patterns], check=True
        )
        drawn = pickle.load(file)
    total, matched = Counter(), 0
    for name, calls in drawn.items():
        calls = [each for each in calls if not (each.has_no_elements and name in DIFFER_WHEN_EMPTY)]
        judged = list(zip(*replay_natively(name, calls, not options.blind)))
        counts = Counter(verdict for _, (verdict, _) in judged)
        total, matched = total + counts, matched + bool(counts["match"])
        shown = ("wrong", "crashed", *["raised"] * options.verbose)
        for call, (verdict, why) in [each for each in judged if each[1][0] in shown][:2]:
            inputs = " ".join(f"{each.array.dtype}{list(each.array.values.shape)}" for each in call.inputs)
            print(
                f"{verdict} ({counts[verdict]} of {len(judged)}): {call.body} | {call.form} {inputs} | {why}",
                flush=True,
            )
    assert not {"torch", "paddleport_rt"} & sys.modules.keys()
    print(
        f"{matched} of {len(drawn)} names were compared:", ", ".join(f"{n} {verdict}" for verdict, n in total.items())
    )
    return bool(total["wrong"] or total["crashed"] or not total["match"])


if __name__ == "__main__":
    sys.exit(main())
