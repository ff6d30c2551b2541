class ClawdError(Exception):
    """A fault that the user can act on. Its message is shown as one line, without a traceback."""


class ChoiceError(ClawdError):
    """What the user typed fits nothing, or several things. Each choice is shown on a line of its own."""

    def __init__(self, problem: str, choices: list[str]) -> None:
        super().__init__(problem)
        self.choices = choices
