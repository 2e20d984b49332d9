"""Writing results so that nothing is lost."""
