"""One module for each signal of a repository. A signal that cannot be had is None."""
