"""A repository's vitals."""
