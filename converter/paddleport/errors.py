class CannotStart(Exception):
    """The request is wrong or unsafe, and nothing was changed. The command line exits with 2."""
