"""The base of every reader of test output. docs/plugins.md has an example, and points here for the details."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from typing import ClassVar, Literal

from clawd_wrap.sdk.parsing import summary_counts
from clawd_wrap.sdk.rules import Patterns, Rule, each, marked_rules
from clawd_wrap.sdk.tally import FAILING_CHARACTERS, PASSING_CHARACTERS, Room, Tally

RUN_LIMIT = 10_000
_DECLARED = ("start", "summary", "failure", "passing", "skipping", "empty", "crash", "stop")


class Reader:
    r"""Reads one output format. Declare patterns for a simple one; add `@on` methods for the rest.

    A pattern is a string, or a tuple of them. It matches from column 0 of one line that has no colour, and must not
    be able to match a newline: write ` +` and `[^:\n]`, not `\s+` and `[^:]`. Only the first that matches a line is
    used: `@on` methods in their written order, then the attributes in the order below. Override `read_summary`,
    `read_failure` and so on to change what an attribute does. A redrawn line arrives once for each drawing.

    Under a command that calls the runner directly, once this reader knows the output, other formats are only text.
    A reader that was woken counts only if its run started, finished, was empty or crashed.
    """

    boss: ClassVar[str]
    """The boss of this format."""
    also: ClassVar[tuple[str, ...]] = ()
    """Other bosses whose commands print this format, and keep their own name."""
    outranks: ClassVar[tuple[str, ...]] = ()
    """Bosses whose output this runner echoes: their readers are ignored when this one has a result."""
    wake: ClassVar[Patterns] = ()
    """Starts of lines, after any indentation, from which to read when the command is not known to be this runner.

    Cover the first line that the reader needs. Begin each with a literal, a set or digits and a space, and put
    alternatives in the tuple, since all readers' patterns are joined into one search.
    """
    sleeps_again: ClassVar[bool] = False
    """For speed, where printed text can match `wake`: it is dropped if 256,000 more characters show no run."""
    silent_pass: ClassVar[bool] = False
    """A passing run may print no summary."""

    start: ClassVar[Patterns] = ()
    """The line that opens a run; after a finished run, it opens the next."""
    summary: ClassVar[Patterns] = ()
    """Groups `failed`, `passed`, `skipped` and `total`; `failed_errors` and the like are added to theirs.

    `total` gives whichever of passed and failed has no group.
    """
    summaries: ClassVar[Literal["last", "sum"]] = "last"
    """Whether a run's last summary stands, or all of them add up."""
    failure: ClassVar[Patterns] = ()
    """Groups `name` and, if printed, `file`, `line` and `unit`."""
    passing: ClassVar[Patterns] = ()
    """A test that passed, with the groups that `name_format` needs."""
    skipping: ClassVar[Patterns] = ()
    """A test that was skipped, with the same groups."""
    name_format: ClassVar[str] = "{name}"
    """Builds a test's name from the groups of `failure`, `passing` and `skipping`."""
    empty: ClassVar[Patterns] = ()
    """There was nothing to run."""
    crash: ClassVar[Patterns] = ()
    """Part of the suite did not load or build."""
    stop: ClassVar[Patterns] = ()
    """The run ended early."""
    routine: ClassVar[str] = ""
    """For speed: the start of the commonest lines, which are offered to the `@on_all` methods and to nothing else."""

    def __init__(self, argv: Sequence[str] = ()) -> None:
        self.argv = tuple(argv)
        """The command, if it calls this runner itself and only once."""
        self.position = 0
        """Where the current line is in the output."""
        self.runs: list[Tally] = []
        self.rounds: deque[Tally] = deque(maxlen=100)
        self.shields: deque[range] = deque(maxlen=1000)
        self.follower: Callable[[str], bool] | None = None
        self._make_room()
        self._open()

    def begin(self) -> None:
        """Set up whatever state the reader keeps for a run. Called before each."""

    def end(self) -> None:
        """Settle `self.run` from that state. Called after each run, also one whose output just stops."""

    def next_run(self) -> None:
        """Close the run and open another."""
        self.end()
        if len(self.runs) >= RUN_LIMIT:
            self.runs[-1].stopped = True
        elif self.run.recognised or self.run.failures:
            self.runs.append(self.run)
        self._open()

    def next_round(self) -> None:
        """Close the run as a cycle of a watch mode."""
        self.end()
        if self.run.recognised:
            self.rounds.append(self.run)
        self._make_room()
        self._open()

    def discard_run(self) -> None:
        """Start afresh: what was read so far was printed by a test."""
        self._open()

    def follow(self, handler: Callable[[str], bool]) -> None:
        """Give `handler` the next lines while it returns True. The line that it refuses goes to the patterns."""
        self.follower = handler

    def shield(self, since: int) -> None:
        """Tests were running from that `position` to here, so other runners' output in between is only text."""
        self.shields.append(range(since, self.position))

    def skim(self, lines: int) -> bool:
        """Offered a stretch of `routine` lines as their number alone. Return True if that is all that is needed."""
        return False

    def so_far(self, unfinished_line: str) -> tuple[int, int]:
        """Failed and passed tests of the run that is going. Override it to give live counts that `self.run` lacks."""
        run = self.run
        return max(run.failed or 0, run.failed_so_far), max(run.passed or 0, run.passed_so_far)

    def test_name(self, match: re.Match[str]) -> str:
        """The name in a line that `failure`, `passing` or `skipping` matched."""
        return self.name_format.format_map(match.groupdict("")).strip()

    @classmethod
    def rules(cls) -> list[Rule]:
        declared = [Rule(pattern, f"read_{kind}") for kind in _DECLARED for pattern in each(getattr(cls, kind))]
        return marked_rules(cls) + declared

    def read_start(self, match: re.Match[str]) -> None:
        if self.run.finished or self.run.empty or self.run.crashed:
            self.next_run()
        self.run.started = True

    def read_summary(self, match: re.Match[str]) -> None:
        take = self.run.add if self.summaries == "sum" else self.run.count
        take(*summary_counts(match))

    def read_failure(self, match: re.Match[str]) -> None:
        groups = match.groupdict()
        line = int(groups["line"]) if groups.get("line") else None
        self.run.fail(self.test_name(match), groups.get("file"), line, groups.get("unit"))

    def read_passing(self, match: re.Match[str]) -> None:
        self.run.passes([self.test_name(match)])

    def read_skipping(self, match: re.Match[str]) -> None:
        self.run.skips([self.test_name(match)])

    def read_empty(self, match: re.Match[str]) -> None:
        self.run.empty = True

    def read_crash(self, match: re.Match[str]) -> None:
        self.run.crashed = True

    def read_stop(self, match: re.Match[str]) -> None:
        self.run.stopped = True

    def _make_room(self) -> None:
        self._rooms = Room(FAILING_CHARACTERS), Room(PASSING_CHARACTERS)

    def _open(self) -> None:
        self.run = Tally(*self._rooms)
        """The run that is being read."""
        self.run.trusts_exit = self.silent_pass
        self.begin()

    def share_room(self, passing: Room) -> None:
        """Keep passing names out of a room that other readers use too."""
        self._rooms, self.run.passing_room = (self._rooms[0], passing), passing


class LauncherReader(Reader):
    """Reads a program that starts other runners, and says how their output is laid out.

    Its own result stands only if no runner is found; its `crash` and `stop` make the runners' results incomplete.
    The first launcher to wake that has a `prefix` or `heading` splits the output. Each member's lines then go to
    readers of their own. With exit status 0 and output that no reader knows, it has passed, unless it is `empty`.
    """

    merge: ClassVar[Literal["sum", "union"]] = "sum"
    """"sum" if each member has tests of its own, "union" if all run the same tests, which keep their names."""
    prefix: ClassVar[str] = ""
    """What leads each line of a member, with a group `member`, or `folder` if that is the member's path."""
    heading: ClassVar[str] = ""
    """The line after which the output is a member's, with the same groups. If they match nothing, it is nobody's."""
    margin: ClassVar[str] = ""
    """What to take off the start of the lines under a heading, unless a group `flush` of the heading matches."""
    precedence: ClassVar[int] = 0
    """A launcher that wakes later takes over the splitting only if this is higher: npm 0, pnpm 1, Nx 2."""
    waits: ClassVar[bool] = False
    """It sleeps until its `wake` even under its own command."""
    red: ClassVar[Patterns] = ()
    """The line that says that a member failed, which stands in for an unknown exit status."""
    names_lone_member: bool = True
    """Whether tests are named after their member even if the output has only one."""
    repaints: ClassVar[str] = ""
    """The literal start of a line from which the program edits the screen in place: only the final screen is read."""

    is_red = False

    @classmethod
    def rules(cls) -> list[Rule]:
        return super().rules() + [Rule(pattern, "read_red") for pattern in each(cls.red)]

    def read_red(self, match: re.Match[str]) -> None:
        self.is_red = True
