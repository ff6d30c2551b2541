"""Full names for tests that a reporter prints indented under their groups."""


class Tree:
    def __init__(self, separator: str) -> None:
        self.groups: list[str] = []
        self.leads = [""]
        """What a name starts with at each depth."""
        self._separator = separator

    def open(self, depth: int, title: str) -> None:
        """Start a group, unless the ones around it were not seen."""
        if depth <= len(self.groups):
            self.groups[depth:] = [title]
            self.leads[depth + 1 :] = [self.leads[depth] + title + self._separator]

    def close(self, depth: int) -> None:
        del self.groups[depth:], self.leads[depth + 1 :]

    def name(self, depth: int, title: str) -> str:
        return self.leads[min(depth, len(self.groups))] + title
