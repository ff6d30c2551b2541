"""Finds out more about failing tests than one run tells."""
