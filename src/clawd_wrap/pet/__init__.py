"""The pet in the store: feeding, the roster and notes."""
