"""What a run changed in the set of failing tests. Pure, and apart from the game."""
