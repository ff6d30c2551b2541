"""The user's files and their git repository. Knows no store."""
