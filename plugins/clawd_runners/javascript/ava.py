"""AVA."""

import re
from collections import Counter, deque
from collections.abc import Sequence

from clawd_wrap.api import Command, Failure, Reader, counted, excerpt, hookimpl, on, on_all, untwinned

AVA = Command(
    "AVA",
    "ava",
    example="npx ava",
    locations="node_modules/.bin/ava",
    manifests="package.json",
    idle_verbs="reset-cache",
    forwards="script",
    options="-c|--concurrency= -T|--timeout= --node-arguments=",
    filters="-m|--match=",
    variants="--config=",
    fail_fast="--fail-fast",
)


_COUNT = (
    r"  \d+ (?:tests? (?:passed|failed|skipped|todo|remained)|hooks? failed|known failure|uncaught exc|unhandled rej)"
)


class Ava(Reader):
    """Titles are led by their file only when several files run, so names leave it out."""

    boss = "AVA"
    wake = (r"[✘✖] ", r"─$", r"Uncaught exception in ")
    empty = (r"  [✘✖] Couldn.t find any (?:files to test|matching tests)", r"  [✘✖] No tests found in ")

    def begin(self) -> None:
        self.announced: deque[str] = deque(maxlen=100_000)
        self.counts: Counter[str] = Counter()
        self.ruled = False

    @on_all(r"  ✔ (?!\[expected fail\])")
    def ticks(self, marks: list[str]) -> None:
        self._open_run()
        self.run.passed_so_far += len(marks)

    @on(r"  (?:✘ \[fail\]:|✖(?! Couldn| No tests| Timed out| \S+ exited| \d+ tests? remaining)) (?P<text>.+)")
    def failed_test(self, match: re.Match[str]) -> None:
        self._open_run()
        self.announced.append(match["text"][:1000])
        self.run.failed_so_far += 1

    @on(r"  ─$")
    def rule(self, match: re.Match[str]) -> None:
        if not self.ruled:
            self.run.forget_failures()
        self.ruled = True
        self.counts.clear()
        self.follow(self._report_line)

    def _report_line(self, line: str) -> bool:
        """Only a report's title shows where the title ends and the message starts in the line that announced it."""
        if self.announced and line.strip() and f"  {self.announced[0]} ".startswith(f"{line[:1002]} "):
            self.announced.popleft()
            self.run.fail(line.rpartition(" › ")[2].strip())
        elif place := re.fullmatch(r"  ([^\s:]++):(\d{1,9})", line):
            self.run.locate(place[1], int(place[2]))
        return line != "  ─" and not re.match(_COUNT, line)

    @on(rf"{_COUNT}.*")
    def count_line(self, match: re.Match[str]) -> None:
        if not self.ruled:
            return
        counts = self.counts
        counts.update(counted(re.sub(r"s\b", "", match[0])))
        ticks = self.run.passed_so_far if self.argv else None
        passed = counts["test passed"] or (ticks if counts["test failed"] else 0)
        self.run.count(
            counts["test failed"] + counts["hook failed"], passed, counts["test skipped"] + counts["test todo"]
        )
        self.run.crashed |= bool(counts["uncaught exception"] or counts["unhandled rejection"])
        self.run.stopped |= bool(counts["hook failed"]) or " remained" in match[0]
        if self.announced:
            self.follow(self._report_line)

    def _open_run(self) -> None:
        if self.run.finished:
            self.next_run()


@hookimpl
def clawd_commands() -> list[Command]:
    return [AVA]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Ava]


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != AVA.boss:
        return None
    name, nth = untwinned(failure.name)
    found = excerpt(lines, rf"  (?![✘✖✔])(?:.* › )?{re.escape(name)}$", "  ─$", nth=nth)
    # Three blank lines part one report from the next.
    return found and "\n".join(found).partition("\n\n\n\n")[0].split("\n")
