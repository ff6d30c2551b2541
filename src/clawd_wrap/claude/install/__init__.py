"""`clawd install`, `uninstall` and `doctor`."""
