"""What a report of any format may not exceed."""

from clawd_wrap.base.errors import ClawdError

DEPTH_LIMIT = 200
TOKEN_LIMIT = 8_000_000
TEXT_LIMIT = 32_000
"""Of a longer message or trace, only the two ends are kept."""


def too_deep(language: str) -> ClawdError:
    return ClawdError(f"the {language} is nested more than {DEPTH_LIMIT} deep")


def too_long(what: str) -> ClawdError:
    return ClawdError(f"{what} of more than {TOKEN_LIMIT // 10**6} MB")


def clipped(text: str) -> str:
    return text if len(text) <= TEXT_LIMIT else text[: TEXT_LIMIT // 2] + text[-TEXT_LIMIT // 2 :]
