"""Finding a project's files and settings, and converting them in parallel."""
