"""clawd's entries in Claude Code's settings."""
