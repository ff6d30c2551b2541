"""Claude Code: its payloads, transcripts, replies, settings and displays, and the second opinion."""
