"""Random histories of work on real git, and a model that knows the truth about every run in them."""
