"""Tells the engine which part of the output tests may have printed."""

from clawd_wrap.api import Reader


def shield_run(reader: Reader) -> None:
    """From the line that opened the reader's run up to here, another runner's output is only text."""
    if reader.run.position is not None:
        reader.shield(reader.run.position)
