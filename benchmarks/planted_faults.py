"""How many planted faults `verify` catches and places: `python -m benchmarks.planted_faults [--blind] [WORD]`."""

import argparse
import contextlib
import tempfile
from pathlib import Path

from paddleport.verify import compare, record
from tests.verify.faults import FAULTS, PROGRAMS, SMALL_FAULTS, edits_hidden, is_placed_rightly, plant


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="run only the faults that mention this")
    parser.add_argument("--blind", action="store_true", help="as if each fault were the converter's, not a hand edit")
    options = parser.parse_args()
    faults = [fault for fault in FAULTS + SMALL_FAULTS if options.word in " ".join(fault)]
    caught = placed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for program in {fault.program for fault in faults}:
            record(PROGRAMS, [program], Path(scratch, program))
        for number, fault in enumerate(faults):
            output = plant(fault, Path(scratch, str(number)))
            with edits_hidden() if options.blind or fault in SMALL_FAULTS else contextlib.nullcontext():
                found = compare(PROGRAMS, output, Path(scratch, fault.program)).divergences
            caught += bool(found)
            if not found:
                print(f"{fault.kind}, {fault.new!r}: missed", flush=True)
            elif is_placed_rightly(fault, found[0]):
                placed += 1
            else:
                place = found[0].original and found[0].original.text
                print(f"{fault.kind}, {fault.new!r}: placed at `{place}`: {found[0].text}", flush=True)
    print(f"{len(faults)} faults: {caught} caught, {placed} placed at their line")


if __name__ == "__main__":
    main()
