"""`python -m benchmarks.libraries programs|suites [NAME...]`"""

import argparse

from . import suites, verifying

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("part", choices=("programs", "suites"))
parser.add_argument("names", nargs="*")
parser.add_argument("--failed", action="store_true", help="run only the tests that did not pass last time")
options = parser.parse_args()
if options.part == "programs":
    verifying.report(options.names)
else:
    suites.report(options.names, options.failed)
