"""The Python side of the mod in plugins/claude-code: one JSON request in, one JSON answer out."""
