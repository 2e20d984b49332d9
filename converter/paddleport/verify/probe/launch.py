"""Run as a script: loads this folder as a package without putting paddleport's environment on the path."""

import importlib
import importlib.machinery
import importlib.util
import os
import sys

if __name__ == "__main__":
    spec = importlib.machinery.ModuleSpec("paddleport_probe", None, is_package=True)
    spec.submodule_search_locations = [os.path.dirname(__file__)]
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    del sys.path[0]
    importlib.import_module("paddleport_probe.main").main(sys.argv[1])
