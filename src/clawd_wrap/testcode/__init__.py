"""Reads tests as syntax trees, to tell a test that was fixed from one that was rewritten or left out."""
