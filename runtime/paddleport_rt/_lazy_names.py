"""Top-level torch names that live in a module which loads on first use."""

LAZY_NAMES: dict[str, str] = {
    # Keep one name to a line.
}
