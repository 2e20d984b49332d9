"""Try many random programs, and print the shortest form of each fault."""

import argparse
import sys

from .programs import program, shortened, try_seeds, verdicts

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--count", type=int, default=20000)
parser.add_argument("--first", type=int, default=0, help="the first seed")
parser.add_argument("--show", type=int, default=10, help="how many faults to print")
options = parser.parse_args()

counts, faults = try_seeds(range(options.first, options.first + options.count))
for seed, verdict in faults[: options.show]:
    lines = shortened(program(seed), verdict)
    print(f"seed {seed}: {verdict}: {next(verdicts([lines]))[1][:200]}", *lines[:-1], sep="\n    ")
print(dict(counts))
sys.exit(bool(faults))
