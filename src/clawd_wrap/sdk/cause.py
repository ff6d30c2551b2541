"""Why a test failed, and where."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

MESSAGE_LIMIT = 300
REPORT_LIMIT = 8000
_FRAMES_KEPT = 6
_LIBRARY = re.compile(
    r"(?:^|/)(?:site-packages|dist-packages|node_modules|vendor|gems|\.cargo|\.rustup|pkg/mod|lib/python\d[\d.]*+)/"
    r"|^(?:node:|ext:|<|/rustc/|/usr/lib/|/usr/share/|/usr/local/go/)"
)


class Frame(NamedTuple):
    """One place in a stack trace."""

    file: str
    """As the runner printed it. The end of a path is enough, such as `com/shop/Cart.java`."""
    line: int | None = None


class Cause(NamedTuple):
    message: str
    """One line, such as "NameError: name 'rund' is not defined"."""
    frames: tuple[Frame, ...] = ()
    """The places that may be the user's own code, innermost first."""
    report: str = ""
    """What the runner printed about the failure."""


def cause_of(message: str, frames: Iterable[tuple[str, int | None]] = (), report: Sequence[str] = ()) -> Cause:
    """A cause of bounded size, without the frames that are plainly a library's."""
    own = (Frame(file, line) for file, line in frames if not _LIBRARY.search(file.replace("\\", "/")))
    text = "\n".join(report).strip("\n")
    if len(text) > REPORT_LIMIT:
        # Runners differ in which end holds the message.
        text = f"{text[: REPORT_LIMIT // 2]}\n[...]\n{text[-REPORT_LIMIT // 2 :]}"
    return Cause(" ".join(message[: 4 * MESSAGE_LIMIT].split())[:MESSAGE_LIMIT], tuple(islice(own, _FRAMES_KEPT)), text)
