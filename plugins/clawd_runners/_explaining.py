"""For runners that print each failure as a block of lines, which is read once it is whole."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from clawd_wrap.api import Reader

Place = tuple[str, int | None]

_LINES_AT_EACH_END = 200
_HELD_CHARACTERS = 4_000_000
_MESSAGE_LIMIT = 400
_FRAME_LIMIT = 60
_NAMES_COUNTED = 100_000


class Explanation(NamedTuple):
    """The arguments of `run.explain` and `run.fail_to_load` after the name."""

    message: str
    frames: Sequence[Place] = ()
    report: Sequence[str] = ()


class _Block:
    def __init__(self, heading: str, then: Callable[[list[str]], None]) -> None:
        self.head, self.then = [heading], then
        self.tail: deque[str] = deque(maxlen=_LINES_AT_EACH_END)
        self.left_out = False

    def add(self, line: str) -> None:
        self.left_out = len(self.tail) == _LINES_AT_EACH_END
        (self.head if len(self.head) < _LINES_AT_EACH_END else self.tail).append(line)

    def close(self) -> None:
        self.then([*self.head, *["[...]"] * self.left_out, *self.tail])


class ExplainingReader(Reader):
    def __init__(self, argv: Sequence[str] = ()) -> None:
        self._block: _Block | None = None
        self._room = _HELD_CHARACTERS
        self._namesakes: Counter[int] = Counter()
        super().__init__(argv)

    def gather(self, heading: str, ends: Callable[[str], object], then: Callable[[list[str]], None]) -> None:
        """Give `then` the heading and the lines before the next that `ends`. No pattern sees those."""
        self.close_block()
        block = self._block = _Block(heading, then)

        def take(line: str) -> bool:
            if ends(line):
                self.close_block()
                return False
            block.add(line)
            return True

        self.follow(take)

    def close_block(self) -> None:
        if block := self._block:
            self._block = self.follower = None
            block.close()

    def held(self, explanation: Explanation) -> Explanation:
        """A bounded copy, to keep until the test's name is known."""
        message, frames, report = explanation
        self._room -= sum(map(len, report))
        return Explanation(message[:_MESSAGE_LIMIT], frames[:_FRAME_LIMIT], report if self._room > 0 else ())

    def explain(self, name: str, message: str, frames: Iterable[Place] = (), report: Sequence[str] = ()) -> None:
        """As `run.explain`, for runners that report a test once: a second report of a name is another test's."""
        if len(self._namesakes) < _NAMES_COUNTED:
            self._namesakes[hash(name)] += 1
        number = self._namesakes[hash(name)]
        self.run.explain(f"{name} #{number}" if number > 1 else name, message, dict.fromkeys(frames), report)

    def next_run(self) -> None:
        self.close_block()
        super().next_run()
        self._namesakes.clear()

    def next_round(self) -> None:
        self.close_block()
        super().next_round()
        self._namesakes.clear()

    def discard_run(self) -> None:
        super().discard_run()
        self._namesakes.clear()


def places(find: Callable[[str], re.Match[str] | None], lines: Iterable[str]) -> list[Place]:
    """The groups `file` and `line` of the lines that `find` matches."""
    return [(match["file"].removeprefix("./"), int(match["line"])) for match in map(find, lines) if match]


def first_text(lines: Iterable[str]) -> str:
    return next((text for line in lines if (text := line.strip())), "")


def first_paragraph(lines: Iterable[str], most: int = 4) -> str:
    """On one line, for messages such as "expected: 3" above "got: 2"."""
    found: list[str] = []
    for text in map(str.strip, lines):
        if (found and not text) or len(found) == most:
            break
        found += [text] if text else []
    return " ".join(found)
