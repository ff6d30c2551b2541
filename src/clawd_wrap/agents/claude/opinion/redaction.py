"""Cuts text to a marked length, without its secrets, before a model reads it."""

from clawd_wrap.base.secrets import mask_eagerly

_MARGIN = 10_000
"""Text this far from a cut is searched too, so that a secret across the cut is still recognised."""


def excerpt(text: str, limit: int) -> str:
    """The start and the end of the text, redacted, with a mark for what is left out."""
    reach = limit + _MARGIN
    unread = max(len(text) - 2 * reach, 0)
    text = f"{mask_eagerly(text[:reach])} {mask_eagerly(text[-reach:])}" if unread else mask_eagerly(text)
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]} [{len(text) - 2 * half + unread} characters cut] {text[-half:]}"
