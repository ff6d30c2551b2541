"""Command lines in, test commands out."""
