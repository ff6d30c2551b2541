"""Claude Code: hooks, statusline, transcript and installer."""
