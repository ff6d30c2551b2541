"""Takes secrets out of text, and cuts it to a marked length, before a model reads it."""

import functools
import os
import re

MARK = "[redacted]"

_SECRET_NAME = (
    r"(?:passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|access|private|account)[_-]?key|_key|_pass|_pwd)"
)
_VALUE = r"""(?:"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s,;&]+)"""
_TOKEN_STARTS = (
    r"[sr]k[-_](?:ant|proj|live|test)[-_]|sk-|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_|pypi-|hf_|AIza|ya29\.|eyJ"
)
# What a group matches stays.
_SECRETS = (
    r"(?s)()-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}-----|\Z)",
    rf"()(?<![\w.-])(?:{_TOKEN_STARTS})[\w.-]{{16,}}",
    r"()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"(://[^\s:/@]{0,100}:)[^\s/]{1,200}(?=@)",
    r"""(?i)(\b(?:authorization|cookie)["']?: {0,3}["']?)[^\n"']+""",
    r"(?i)(\bbearer )[\w.~+/=-]{12,}",
    rf"""(?i)({_SECRET_NAME}(?:[_-]\w{{1,20}})?["']? {{0,3}}(?:=>|:=|=(?!=)|:(?!:)) {{0,3}}){_VALUE}""",
    rf"(?i)(--[\w-]{{0,20}}?{_SECRET_NAME} |\b(?:password|passphrase) is ){_VALUE}",
    r"((?:\s-u|--user) [\w.@-]{1,100}:)\S+",
)
_SHORTEST_VARIABLE = 8
_MARGIN = 10_000
"""Text this far from a cut is searched too, so that a secret across the cut is still recognised."""


def redact(text: str) -> str:
    for value in _secret_variables():
        text = text.replace(value, MARK)
    for pattern in _SECRETS:
        text = re.sub(pattern, rf"\1{MARK}", text)
    return re.sub(r"[A-Za-z0-9+_=]{32,}", lambda word: MARK if _looks_random(word[0]) else word[0], text)


def excerpt(text: str, limit: int) -> str:
    """The start and the end of the text, redacted, with a mark for what is left out."""
    reach = limit + _MARGIN
    unread = max(len(text) - 2 * reach, 0)
    text = f"{redact(text[:reach])} {redact(text[-reach:])}" if unread else redact(text)
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]} [{len(text) - 2 * half + unread} characters cut] {text[-half:]}"


def _secret_variables() -> list[str]:
    values = (value for name, value in os.environ.items() if _names_a_secret(name))
    return sorted((value for value in values if len(value) >= _SHORTEST_VARIABLE), key=len, reverse=True)


@functools.cache
def _names_a_secret(name: str) -> bool:
    return re.search(f"(?i){_SECRET_NAME}$", name) is not None


def _looks_random(word: str) -> bool:
    """Mixed case with digits all through it. Commit ids and long names have one or the other."""
    return word not in (word.lower(), word.upper()) and len(re.findall("[0-9]+", word)) >= 3
