"""A hook's output. It has no way to grant a permission."""

import json
from collections.abc import Callable


class Reply:
    def __init__(self, event: str = "") -> None:
        self.event = event
        self.toasts: list[str] = []
        """For the user only."""
        self.context: list[str] = []
        """For the model only. On Stop, it makes the model take another turn."""
        self.updated_input: dict[str, object] | None = None
        self.chores: list[Callable[[], object]] = []
        """Called once the reply has been sent."""

    def encode(self) -> bytes:
        specific = _filled(additionalContext="\n".join(self.context), updatedInput=self.updated_input)
        fields = _filled(
            systemMessage="\n".join(self.toasts),
            hookSpecificOutput=specific and {"hookEventName": self.event, **specific},
        )
        return f"{json.dumps(fields)}\n".encode() if fields else b""


def _filled(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
