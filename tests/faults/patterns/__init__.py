"""Finds every regular expression of the product, and tries each on text made to cause backtracking."""
