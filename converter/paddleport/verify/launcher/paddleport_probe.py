"""The folder `probe` as a package of its own, so that paddleport's environment stays off the program's path.

Run as a script, it starts one side. A spawned loader worker imports it.
"""

import importlib
import os
import sys

__path__ = [os.path.join(os.path.dirname(os.path.dirname(__file__)), "probe")]

if __name__ == "__main__":
    sys.path.append(sys.path.pop(0))
    importlib.import_module("paddleport_probe.main").main(sys.argv[1])
