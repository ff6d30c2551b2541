"""The shell functions that send test commands through the wrapper."""
