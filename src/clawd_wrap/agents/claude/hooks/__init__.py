"""What clawd does on each of Claude Code's hook events."""
