from .compare import compare, module_programs


def test_a_few_samples_of_every_module_db_entry_match(tmp_path):
    programs = module_programs(["*"], 2, tmp_path)
    faults = {name: found for name, program in programs.items() if (found := compare(program)[1])}
    assert len(programs) == 114
    assert not faults
