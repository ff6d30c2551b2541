"""A command's output in, outcomes out."""
