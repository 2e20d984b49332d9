"""The differential test over torch's module_db: `python -m tests.modules [NAME_OR_GLOB...]`.

Each sample is written as source text, converted, run on Paddle, and compared with torch in repr, settings, output,
gradients and state_dict, in train and eval mode. The status is 1 if an entry differs or raises.
"""

import argparse
import sys
import tempfile

from tests.devices.stand_in import MODES

from .compare import compare, module_programs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"])
    parser.add_argument("--samples", type=int, help="at most this many samples of each entry")
    parser.add_argument("--device", choices=MODES, default="paddle", help="run on the stand-in accelerator")
    options = parser.parse_args()
    matching = total = 0
    with tempfile.TemporaryDirectory() as folder:
        programs = module_programs(options.patterns, options.samples, folder)
        for name, program in programs.items():
            count, faults = compare(program, options.device)
            matching, total = matching + (not faults), total + count
            if faults:
                print(f"{name}: {len(faults)} of {count} samples fail", *faults[:2], sep="\n    ", flush=True)
    print(f"{matching} of {len(programs)} entries match, over {total} samples")
    return matching < len(programs) or not programs


sys.exit(main())
