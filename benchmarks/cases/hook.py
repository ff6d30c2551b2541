"""The hook after an ordinary Bash call, as `clawd install` writes it."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.homes import growth, inside
from benchmarks.installation import Site
from benchmarks.measure import Figure, Probe, Sample, bare_python

_LONG_TRANSCRIPT = 200 << 20
_LONG_OUTPUT = 30_000
_COMMANDS = """
from clawd_wrap.agents.hook_commands import after_tool_command, hook_command
from clawd_wrap.launcher import launcher_argv
print(after_tool_command(launcher_argv()), hook_command(launcher_argv()), sep="\\n")
"""


def figures(site: Site) -> Iterator[Figure]:
    installed, in_python = subprocess.check_output([site.python, "-c", _COMMANDS], text=True).splitlines()
    short, long = _transcript(site, "short", 20_000), _transcript(site, "long", _LONG_TRANSCRIPT)

    def probe(command: str, home: str, transcript: Path = short, output: int = 1000) -> Probe:
        """Each has a home of its own, so that none enters another's spool."""
        payload = _payload(site, transcript, output)
        return Probe(("/bin/sh", "-c", command), stdin=payload, environment=inside(site.folder / f"hook-{home}"))

    def cost(name: str, hook: Probe, target: float | None) -> Figure:
        return Figure(name, (hook, bare_python(site)), _ratio, "B", target)

    yield cost("hook after an ordinary Bash call", probe(installed, "usual"), 0.5)
    yield cost("  with 30 KB of output", probe(installed, "output", output=_LONG_OUTPUT), 0.5)
    yield cost("the same hook when it starts Python", usual := probe(in_python, "python"), None)
    yield growth(site, "hook", usual)
    probes = usual, probe(in_python, "long", long)
    yield Figure("  CPU with a 200 MB transcript", probes, lambda small, large: large.cpu / small.cpu, "x", 1.1)


def _payload(site: Site, transcript: Path, output: int) -> bytes:
    """Without a tool_use_id, so that every round is paid and written like a new call."""
    fields = {
        "hook_event_name": "PostToolUse",
        "session_id": transcript.stem,
        "transcript_path": str(transcript),
        "cwd": str(site.project),
        "tool_name": "Bash",
        "tool_input": {"command": "git status --short && ls -la src"},
        "tool_response": {"stdout": ('a line of "output"\n' * output)[:output], "stderr": ""},
        "duration_ms": 40,
    }
    return json.dumps(fields).encode()


def _transcript(site: Site, name: str, size: int) -> Path:
    usage = {"input_tokens": 3, "cache_read_input_tokens": 50_000}
    path = site.folder / f"{name}.jsonl"
    with path.open("w") as file:
        while (at := file.tell()) < size:
            message = {"id": f"{name}{at}", "usage": usage, "content": "word " * 1000}
            print(json.dumps({"type": "assistant", "message": message}), file=file)
    return path


def _ratio(hook: Sample, bare: Sample) -> float:
    return hook.wall / bare.wall
