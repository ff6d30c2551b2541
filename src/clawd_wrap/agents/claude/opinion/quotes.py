"""Checks that the model's quotes are real."""

import re
from collections.abc import Iterable

from clawd_wrap.agents.claude.opinion.replies import one_line

_SHORTEST = 6
_PASTED = r"(?s)```.*?(?:```|\Z)|<pasted_content.*?(?:</pasted_content|\Z)|(?m:^>[^\n]*)"


def is_quoted(quote: str, sources: Iterable[str]) -> bool:
    wanted = _plain(quote)
    return len(wanted) >= _SHORTEST and any(wanted in _plain(source) for source in sources)


def typed_sentence(quote: str, prompts: Iterable[str]) -> str:
    """The user's whole sentences around a quote, so that "never push" cannot be kept as "push". Else empty."""
    for prompt in prompts:
        own = re.sub(_PASTED, "\n", prompt)
        sentences = list(filter(None, map(one_line, re.split(r"(?<=[.!?])\s|\n|\[\d{1,12} characters cut\]", own))))
        for length in (1, 2, 3):
            passages = (" ".join(sentences[at : at + length]) for at in range(len(sentences)))
            if found := next((passage for passage in passages if is_quoted(quote, [passage])), ""):
                return found
    return ""


def _plain(text: str) -> str:
    return one_line(text).casefold().removesuffix("...").strip(" .")
