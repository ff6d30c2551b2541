"""Claude Code shows a command's answer as Markdown."""

import re


def as_typed(text: str) -> str:
    """Markdown that shows `text` as it is."""
    if "\n" not in text:
        return re.sub(r"[\\`*_\[\]<>~&#]", r"\\\g<0>", text)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"\n{fence}\n{text}\n{fence}"
