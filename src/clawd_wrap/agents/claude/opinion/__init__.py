"""The second opinion: the only code that calls a model, and only with `opinion = true`."""
