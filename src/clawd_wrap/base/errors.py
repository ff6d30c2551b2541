class ClawdError(Exception):
    """A fault that the user can act on. Its message is shown as one line, without a traceback."""
