"""`clawd doctor`: the check of every link between a test command and the pet."""
