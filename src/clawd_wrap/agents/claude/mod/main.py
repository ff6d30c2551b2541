"""The entry point of `clawd mod`."""

import json
import sys

from clawd_wrap.agents.claude.mod.answers import answer
from clawd_wrap.agents.claude.mod.request import parse_request

_REQUEST_LIMIT = 1 << 20


def main() -> None:
    request = parse_request(b"" if sys.stdin.isatty() else sys.stdin.buffer.read(_REQUEST_LIMIT))
    print(json.dumps({"schema": 1, **answer(request)}))
