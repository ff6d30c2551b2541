"""Each target takes any bytes, and raises if a parser breaks a promise."""

import gzip
import io
import json
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from clawd_wrap.agents.claude.opinion.recent_turns import read_recent_turns
from clawd_wrap.agents.claude.transcript import ClaudeTranscripts, was_interrupted
from clawd_wrap.agents.hook import respond
from clawd_wrap.base import faults
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.cmdline.detect import detect_line
from clawd_wrap.logs.log import Log
from clawd_wrap.output.lines import plain
from clawd_wrap.output.scanner import Scanner
from clawd_wrap.registry.plugins import installed
from clawd_wrap.sdk.outcome import Outcome
from clawd_wrap.sdk.selection import Invocation

TESTS = Path(__file__).resolve().parents[1] / "tests"
SEED_BYTES = 6000


def command_line(data: bytes) -> None:
    line = data.decode(errors="surrogateescape")
    for invocation in detect_line(line):
        assert invocation.offset is None or 0 <= invocation.offset <= len(line)


def terminal(data: bytes) -> None:
    """After the output may come, each led by a NUL, the command that printed it and a 0 if that passed."""
    output, command, status, *_ = *data.split(b"\0"), b"", b""
    invocations, exit_code = detect_line(command.decode(errors="surrogateescape")), int(status != b"0")
    whole, in_parts = Scanner(invocations), Scanner(invocations)
    whole.feed(output)
    outcomes = whole.finish(exit_code)
    for start in range(0, len(output), step := len(output) // 3 + 1):
        in_parts.feed(output[start : start + step])
        in_parts.progress()
    assert in_parts.finish(exit_code) == outcomes
    for outcome in outcomes:
        _follow_up(outcome, invocations, plain(output.decode(errors="replace")).splitlines())


def _follow_up(outcome: Outcome, invocations: Sequence[Invocation], lines: Sequence[str]) -> None:
    if failures := outcome.failures[:2]:
        installed().excerpt(outcome.boss, failures[-1], lines)
        for invocation in invocations:
            installed().rematch(outcome.boss, invocation, failures)


def log(data: bytes) -> None:
    reader = Log()
    try:
        reader.read(io.BytesIO(data))
        runs = reader.finish()
    except ClawdError:
        return
    for outcome in (run.outcome for run in runs if run.report):
        assert len(outcome.failures) <= (outcome.failed or 0)
        assert outcome.verdict != "passed" or not (outcome.failed or outcome.unloaded or reader.unread)
        "".join(outcome.failing).encode()  # no half characters, which the store refuses


def transcript(data: bytes) -> None:
    with _file_of(data) as path:
        ClaudeTranscripts().activity(path, 0, 0, time.time())
        ClaudeTranscripts().entries(path, 0)
        read_recent_turns(path, 3)
        was_interrupted(path, 0)


def hooks(data: bytes) -> None:
    """The same through whole hooks and the store: too slow for the fuzzer, so it only gets seeded mutations."""
    with _file_of(data + b'\n{"usage": {}}') as path:  # Stop waits for a last reply
        event = {"session_id": os.urandom(8).hex(), "transcript_path": path, "cwd": os.environ["CLAWD_HOME"]}
        for name in ("Stop", "UserPromptSubmit", "SessionEnd"):
            respond(json.dumps(event | {"hook_event_name": name, "prompt": "go"}).encode())


@contextmanager
def _file_of(rows: bytes) -> Iterator[str]:
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as file:
        file.write(rows + b"\n")
        file.flush()
        yield file.name


def check(target: Callable[[bytes], None], data: bytes) -> None:
    """clawd logs the faults that it survives, and those count too."""
    target(data)
    assert not os.path.exists(faults.log_path()), Path(faults.log_path()).read_text()


def _commands() -> Iterator[bytes]:
    return (
        json.loads(line)["command"].encode() for line in (TESTS / "corpus/commands.jsonl").read_bytes().splitlines()
    )


def _recordings() -> list[Path]:
    return sorted(TESTS.glob("corpus/runs/*/*.out"))


def _runs() -> Iterator[bytes]:
    for number, path in enumerate(_recordings()):
        truth = json.loads(path.with_suffix(".json").read_bytes())
        command = ("", truth["command"], "make test", truth["command"])[number % 4]
        yield path.read_bytes()[-SEED_BYTES:] + f"\0{command}\0{truth['exit']}".encode()


def _rows() -> Iterator[bytes]:
    for path in sorted(TESTS.glob("agents/claude/payloads/*.jsonl")):
        rows = path.read_bytes().splitlines()
        yield from (b"\n".join(rows[at : at + 2]) for at in range(len(rows)))


def _logs() -> Iterator[bytes]:
    for number, text in enumerate(path.read_bytes()[-SEED_BYTES:] for path in _recordings()):
        prefix = (b"2026-01-02T03:04:05.1234567Z ", b"#8 1.234 ", b"web-1  | ", b"[2026-01-02T03:04:05.123Z] ")[
            number % 4
        ]
        text = b"".join(prefix + line for line in text.splitlines(keepends=True))
        yield (text, text, gzip.compress(text, mtime=0), text.decode(errors="replace").encode("utf-16"), text)[
            number % 5
        ]


def _reports(pattern: str) -> Callable[[], Iterator[bytes]]:
    return lambda: map(Path.read_bytes, sorted(Path(__file__).with_name("reports").glob(pattern)))


TARGETS = {
    "command-line": (command_line, _commands),
    "terminal": (terminal, _runs),
    "log": (log, _logs),
    "xml-report": (log, _reports("*.xml")),
    "json-report": (log, _reports("*.json*")),
    "transcript": (transcript, _rows),
}
