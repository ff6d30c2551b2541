"""Makes other people's text safe to show."""

# Invisible, but needed to spell Persian and Indic words and joined emoji.
_JOINERS = "\u200c\u200d"


def inert(text: str) -> str:
    """One line that can do nothing to a terminal: control and direction characters are spelt out."""
    if text.isprintable():
        return text
    return "".join(map(_visible, text))


def _visible(character: str) -> str:
    if character.isprintable() or character in _JOINERS:
        return character
    return " " if character.isspace() else character.encode("unicode_escape").decode()


def shorten(text: str, limit: int) -> str:
    """Inert text of at most `limit` characters."""
    text = inert(text[: limit + 1])
    return text if len(text) <= limit else text[: limit - 3] + "..."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
