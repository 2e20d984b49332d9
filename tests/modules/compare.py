"""Running module_db's programs on torch and, converted, on Paddle."""

from tests.support.parity import ProgramFailed, run_converted, run_text
from tests.support.values import difference

# In float32, CTC's gradients are differences of log-probabilities near 150, so three digits are left on either side.
LOOSER = {"nn.CTCLoss": 3e-3}


def tolerance_for(label):
    return next((value for name, value in LOOSER.items() if name in label and "float32" in label), None)


def module_programs(patterns, limit, folder):
    arguments = list(patterns), limit, str(folder)
    return run_text("torch", f"from tests.modules.programs import programs\nresult = programs(*{arguments})")


def compare(program, on="paddle"):
    """How many samples torch can run, and what goes wrong with each that fails."""
    expected = {label: seen for label, seen in run_text("torch", program).items() if not isinstance(seen, str)}
    try:
        actual = run_converted(program, on)
    except ProgramFailed as error:
        return len(expected), [str(error)]
    faults = [] if expected else ["torch ran no sample"]
    for label, seen in expected.items():
        found = actual[label]
        if isinstance(found, dict):  # a layer may keep more settings than torch's, but not fewer
            found["settings"] = {name: value for name, value in found["settings"].items() if name in seen["settings"]}
        if problem := found if isinstance(found, str) else difference(seen, found, tolerance=tolerance_for(label)):
            faults.append(f"{label:.300}\n      {problem:.300}")
    return len(expected), faults
