"""Names and commands as data, for text that the model reads."""

import json

from clawd_wrap.base.text import shorten
from clawd_wrap.compare.result import Tests

_NAMES_TOLD = 5
_NAME_LENGTH = 120


def quoted_names(tests: Tests) -> str:
    names = [quoted(name) for name in tests.names[:_NAMES_TOLD]]
    if names and tests.total > len(names):
        names.append(f"{tests.total - len(names)} more")
    return f" ({', '.join(names)})" if names else ""


def quoted(name: str, limit: int = _NAME_LENGTH) -> str:
    # The client puts context between tags, which a name must not be able to close.
    return json.dumps(shorten(name, limit), ensure_ascii=False).replace("<", "\\u003c")
