from pathlib import Path

from .compare import compare, module_programs


def test_two_samples_of_every_module_db_entry_match(tmp_path):
    harness = Path(__file__).with_name("harness.py").read_text()
    programs = module_programs(["*"], 2, tmp_path)
    count, faults = compare(harness + "".join(program.removeprefix(harness) for program in programs.values()))
    assert not faults
    assert count == 2 * len(programs) == 228
