"""The one place that knows what a secret looks like, and masks it."""

import functools
import os
import re
from collections.abc import Collection, Iterable, Mapping

MARK = "[redacted]"

_NAME = r"(?:passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|access|private|account)[_-]?key|_key|_pass|_pwd)"
_VARIABLE_NAME = (
    r"(?i)passw(?:or)?d|passphrase|secret|token(?!s|iz)|credential|(?:api|access|private|account)[_-]?key"
    r"|(?:^|[_.-])(?:key|pass|pw|auth|dsn|cookie|salt|pat|jwt|webhook|webhook_url)$|[_.-]pwd$"
)
_TOKEN_STARTS = (
    r"[sr]k[-_](?:ant|proj|live|test)[-_]|sk-|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_|pypi-|hf_|AIza|ya29\.|eyJ"
)
_VALUE = r"""("[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s,;&]+)"""

# In each pattern, the first group stays and the second is the secret.
_URL_PASSWORD = r"(://[^\s:/@]{0,100}:)([^\s/]{1,200})(?=@)"
_FORMATS = (
    r"(?s)()(-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}-----|\Z))",
    rf"()(?<![\w.-])((?:{_TOKEN_STARTS})[\w.-]{{16,}})",
    r"()\b((?:AKIA|ASIA)[A-Z0-9]{16})\b",
    _URL_PASSWORD,
    r"(https?://)([\w.~%-]{12,200})(?=@)",
    r"""(?i)(\b(?:authorization|cookie|x-[a-z-]{0,20}(?:key|token))["']?: {0,3}["']?)([^\n"']+)""",
    r"(?i)(\bbearer )([\w.~+/=-]{12,})",
    r"((?:\s-u|--user) [\w.@-]{1,100}:)(\S+)",
)
_SURE = (*_FORMATS, rf"""(?i)({_NAME}=|{_NAME}": ?")(?!=)([^\s,;&"']+)""")
_LIKELY = (
    *_FORMATS,
    rf"""(?i)({_NAME}(?:[_-]\w{{1,20}})?["']? {{0,3}}(?:=>|:=|=(?!=)|:(?!:)) {{0,3}}){_VALUE}""",
    rf"(?i)(--[\w-]{{0,20}}?{_NAME} |\b(?:password|passphrase) is ){_VALUE}",
)
_LONG_WORD = r"[A-Za-z0-9+_=]{32,}"
_SHELL_WORD = r"""(?s)(?:[^\s'"\\;&|()]|\\.?|'[^']*'?|"(?:[^"\\]|\\.?)*"?)+"""
_QUOTED = r"""(?s)'([^']*)'?|"((?:[^"\\]|\\.?)*)"?|\\(.)"""
_SHORTEST = 6
"""A shorter value, such as "true", would mask half of any text."""
_SCRIPT_DEPTH = 3


def mask(text: str) -> str:
    """Masks what is surely a secret, and leaves prose as it is."""
    return _mask_patterns(hide(text, secret_values(os.environ)), _SURE, [])


def mask_eagerly(text: str) -> str:
    """For free text that a model reads: also what only may be a secret."""
    text = _mask_patterns(hide(text, secret_values(os.environ)), _LIKELY, [])
    return re.sub(_LONG_WORD, lambda word: MARK if _looks_random(word[0]) else word[0], text)


def mask_command(line: str) -> str:
    return line and hide(_mask_line(line, []), secret_values(os.environ))


def mask_urls(text: str) -> str:
    return _mask_patterns(text, (_URL_PASSWORD,), [])


def secrets_in(line: str) -> list[str]:
    """The values that a command line gives as secrets, less those that it also uses in the open."""
    found: list[str] = []
    masked = _mask_line(line, found)
    return [value for value in found if value not in masked]


def secret_values(environment: Mapping[str, str], command: str = "") -> list[str]:
    """What to hide in a run's output. A value counts line by line, since a terminal changes line ends."""
    values = secrets_in(command) if command else []
    for name, value in environment.items():
        if _names_a_secret(name) and not (value.startswith("/") and os.path.exists(value)):
            values.append(value)
        if "@" in value:
            values += [password for _, password in re.findall(_URL_PASSWORD, value)]
    lines = {line.strip() for value in values for line in value.splitlines()}
    return [line for line in lines if len(line) >= _SHORTEST]


def hide(text: str, values: Collection[str]) -> str:
    """A plain word or a short value goes only where it stands alone: a password "postgres" leaves test_postgres."""
    for value in sorted(values, key=len, reverse=True):
        if value in text and is_distinctive(value):
            text = text.replace(value, MARK)
        elif value in text and value not in MARK:
            text = re.sub(rf"(?<![A-Z_a-z]){re.escape(value)}(?!\w)", MARK, text)
    for value in filter(is_distinctive, values if "..." in text else ()):
        text = _hide_ends(text, value)
    return text


def ends_of(value: str) -> tuple[str, str]:
    """A text that has neither holds nothing of the value that `hide` would take out."""
    return value[:_SHORTEST], value[-_SHORTEST:]


def _hide_ends(text: str, value: str) -> str:
    """Runners shorten a long value to its start and its end, with dots between."""
    start, end = ends_of(value)
    if start not in text and end not in text:
        return text
    pieces = text.split("...")
    for place, piece in enumerate(pieces):
        if place + 1 < len(pieces) and start in piece[-len(value) :]:
            size = next((n for n in range(len(value), _SHORTEST - 1, -1) if piece.endswith(value[:n])), 0)
            piece = piece[:-size] + MARK if size else piece
        if place and end in piece[: len(value)]:
            size = next((n for n in range(len(value), _SHORTEST - 1, -1) if piece.startswith(value[-n:])), 0)
            piece = MARK + piece[size:] if size else piece
        pieces[place] = piece
    return "...".join(pieces)


def is_distinctive(value: str) -> bool:
    """Text that holds it does not do so by chance."""
    return len(value) >= 2 * _SHORTEST or (len(value) >= _SHORTEST and not value.isalpha())


def may_be_secret(name: str, value: str) -> bool:
    is_long_hex = re.fullmatch(r"[0-9a-fA-F]{32,}", value)
    return bool(_names_a_secret(name) or is_long_hex or _is_random(value) or _mask_line(value, []) != value)


def _mask_line(line: str, found: list[str], depth: int = 0) -> str:
    previous = ""

    def mask_word(match: re.Match[str]) -> str:
        nonlocal previous
        word, option, previous = _unquoted(match[0]), previous, match[0]
        if re.fullmatch(r"-[a-z]{0,3}c", option) and " " in word and depth < _SCRIPT_DEPTH:
            script = _mask_line(word, found, depth + 1)
            return match[0] if script == word else "'" + script.replace("'", "'\\''") + "'"
        if kept_and_secret := _split_secret(word, option):
            found.append(kept_and_secret[1])
            return kept_and_secret[0] + MARK
        return match[0]

    return _mask_patterns(re.sub(_SHELL_WORD, mask_word, line), _SURE, found)


def _split_secret(word: str, previous: str) -> tuple[str, str] | None:
    takes_secret = previous.startswith("-") and "=" not in previous and not previous.startswith("--no-")
    if takes_secret and word and not word.startswith("--") and _names_a_secret(previous):
        return "", word
    name, _, value = word.partition("=")
    if value and re.fullmatch(r"[\w.-]+", name) and (_names_a_secret(name) or (name.isupper() and _is_random(value))):
        return f"{name}=", value
    return None


def _unquoted(word: str) -> str:
    return re.sub(_QUOTED, lambda quoted: "".join(quoted.groups("")), word)


def _mask_patterns(text: str, patterns: Iterable[str], found: list[str]) -> str:
    def replace(match: re.Match[str]) -> str:
        found.append(match[2])
        return match[1] + MARK

    for pattern in patterns:
        text = re.sub(pattern, replace, text)
    return text


@functools.lru_cache(4096)
def _names_a_secret(name: str) -> bool:
    is_about_one = name.lower().endswith(("_file", "-file", "_path", "_dir", "_store"))
    return not is_about_one and re.search(_VARIABLE_NAME, name) is not None


def _is_random(value: str) -> bool:
    return re.fullmatch(_LONG_WORD, value) is not None and _looks_random(value)


def _looks_random(word: str) -> bool:
    """Mixed case with digits all through it. Commit ids and long names have one or the other."""
    return word not in (word.lower(), word.upper()) and len(re.findall("[0-9]+", word)) >= 3
