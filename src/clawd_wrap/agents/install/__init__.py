"""clawd's entries in a client's settings: what the installers of all agents share."""
