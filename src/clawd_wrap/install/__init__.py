"""Changes to a user's files that can be undone."""
