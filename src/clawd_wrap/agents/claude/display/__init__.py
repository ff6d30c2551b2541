"""What the statusline and the mod draw with."""
