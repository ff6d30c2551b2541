"""A reader of formats that print each failure's report under a line with its name."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from clawd_wrap.api import Reader

_REPORT_CHARACTERS = 64_000
_NAMESAKES_KEPT = 100_000


class ReportingReader(Reader):
    def begin(self) -> None:
        self._report: tuple[Callable[[list[str]], None], list[str]] | None = None
        self._explained: Counter[int] = Counter()

    def read_report(self, heading: str, ends: Callable[[str], object], take: Callable[[list[str]], None]) -> None:
        """Give `take` the heading and the lines up to one that `ends`, or up to the end of the output."""
        lines, room = [heading], _REPORT_CHARACTERS
        self._report = take, lines

        def gather(line: str) -> bool:
            nonlocal room
            if ends(line):
                self._close_report()
                return False
            if (room := room - len(line) - 1) > 0:
                lines.append(line)
            return True

        self.follow(gather)

    def explain(self, name: str, message: str, frames: Iterable[tuple[str, int | None]], report: Sequence[str]) -> None:
        """As `run.explain`, but a second report under one name is that of the second test of the name."""
        if len(self._explained) < _NAMESAKES_KEPT:
            self._explained[hash(name)] += 1
        nth = self._explained[hash(name)]
        self.run.explain(f"{name} #{nth}" if nth > 1 else name, message, frames, report)

    def next_run(self) -> None:
        self._close_report()
        super().next_run()

    def _close_report(self) -> None:
        if self._report:
            (take, lines), self._report = self._report, None
            take(lines)


def first_text(lines: Iterable[str]) -> str:
    """The first line that is not blank."""
    return next(filter(None, map(str.strip, lines)), "")
