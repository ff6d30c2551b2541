"""The plugins, and what they offer."""
