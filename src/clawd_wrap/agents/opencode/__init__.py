"""OpenCode, which clawd reaches through the plugin in plugins/opencode."""
