"""The hook after an ordinary Bash call, as `clawd install` writes it for each agent."""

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
from clawd_wrap.agents.install.hook_commands import after_tool_command, hook_command
from clawd_wrap.base.bundled import launcher_argv
print(after_tool_command(launcher_argv()), hook_command(launcher_argv()), sep="\\n")
"""
_OTHER_COMMANDS = """
import json
from clawd_wrap.agents.install.hook_commands import harmless_command
from clawd_wrap.agents.install.installer import OTHER_AGENTS
from clawd_wrap.base.bundled import launcher_argv
print(json.dumps({name: harmless_command(launcher_argv(), name, after_tool=True) for name in OTHER_AGENTS}))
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
    for agent, command in json.loads(subprocess.check_output([site.python, "-c", _OTHER_COMMANDS])).items():
        call = probe(command, agent)._replace(stdin=_other_payload(site, agent))
        yield cost(f"  in {agent}", call, 0.5)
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


def _other_payload(site: Site, agent: str) -> bytes:
    """The same call as each of the other clients reports it."""
    fields = json.loads(_payload(site, Path(agent), 1000))
    output = fields.pop("tool_response")["stdout"]
    own = {
        "codex": {"tool_response": output},
        "gemini": {
            "hook_event_name": "AfterTool",
            "tool_name": "run_shell_command",
            "tool_response": {"llmContent": f"Output: {output}\nProcess Group PGID: 54", "returnDisplay": output},
        },
        "copilot": {"tool_result": {"text_result_for_llm": f"{output}\n<shellId: 1 completed with exit code 0>"}},
        "opencode": {"tool_name": "bash", "tool_response": {"exit": 0, "truncated": False, "output": output}},
    }
    return json.dumps(fields | own[agent]).encode()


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
