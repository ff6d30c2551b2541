"""The examples in a function's documentation, which Python and Rust run as tests."""

import itertools

from clawd_wrap.sdk.outcome import Failure
from clawd_wrap.testcode import names
from clawd_wrap.testcode.languages import language_of


def examples(path: str, source: str, failure: Failure) -> list[str]:
    """The pieces of this test that a later version must still have, as `condensed` spells them."""
    found = _in_comment(source, failure.line) if path.endswith(".rs") else _in_docstring(path, source, failure.name)
    return [condensed(example) for example in found]


def condensed(source: str) -> str:
    lines = ("".join(line.split()).removeprefix("///").removeprefix("//!") for line in source.splitlines())
    return "".join(line.replace('"""', "") + "\n" for line in lines)


def _in_comment(source: str, line: int | None) -> list[str]:
    fence, *rest = source.split("\n")[(line or 1) - 1 :] or [""]
    code = itertools.takewhile(lambda text: "```" not in text, rest) if "```" in fence else ()
    return [text for text in code if "assert" in text]


def _in_docstring(path: str, source: str, name: str) -> list[str]:
    language, data = language_of(path), source.encode()
    if not path.endswith(".py") or language is None or (root := language.tree(data)) is None:
        return []
    spans = (span for key, span in language.inline_tests(root, ()).items() if key.endswith(f".{names.title(name)}"))
    docstring = next((data[start:end].decode().rstrip("\"' \n") for start, end in spans), "")
    return [">>> " + example.partition("\n\n")[0].rstrip() for example in docstring.split(">>> ")[1:]]
