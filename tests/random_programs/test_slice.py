from .programs import try_seeds


def test_no_random_program_is_wrong_or_crashes():
    counts, faults = try_seeds(range(500))
    assert faults == []
    assert counts["match"] > 480
