"""One call to the model, through the user's own Claude Code client."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from clawd_wrap.agents.claude.opinion import replies, usage
from clawd_wrap.agents.claude.opinion.redaction import excerpt
from clawd_wrap.agents.claude.opinion.replies import Json, one_line
from clawd_wrap.agents.claude.transcript import usage_of
from clawd_wrap.agents.fields import Fields
from clawd_wrap.base.errors import ClawdError
from clawd_wrap.base.folders import state_path
from clawd_wrap.settings import Settings
from clawd_wrap.store import writing

_PROMPTS = Path(__file__).with_name("prompts")
# No hooks, plugins, tools, servers, commands or saved session.
_ISOLATION = (
    "--safe-mode",
    "--tools",
    "",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
)
_OF_THE_CHAT = ("CLAUDE_CODE_SESSION_", "CLAUDE_CODE_MESSAGING_", "CLAUDE_CODE_EFFORT_LEVEL", "CLAUDE_EFFORT")


def consult(kind: str, briefing: Json, settings: Settings) -> Json:
    """The checked reply. Raises ClawdError for any failure, having changed nothing but the usage."""
    if not settings.flag("opinion"):
        raise ClawdError("this calls a model, which is off; turn it on with `clawd config set opinion true`")
    argv, started, spent = _command(kind, settings), time.time(), usage.Spent()
    with writing() as db:
        usage.reserve(db, kind, settings, started)
    try:
        done = _run(argv, _encoded(briefing), settings.number("opinion_timeout"))
        report = _report(done.stdout)
        spent = _spent(report)
        return replies.parse(kind, _result(report, done))
    except ClawdError:
        spent = spent._replace(failed=1)
        raise
    finally:
        with writing() as db:
            usage.add(db, kind, spent, started)


def _command(kind: str, settings: Settings) -> list[str]:
    client = shutil.which(os.environ.get("CLAUDE_CODE_EXECPATH", "")) or shutil.which("claude") or _running_client()
    if client is None:
        raise ClawdError("the claude command is not on PATH")
    prompt = "\n".join((_PROMPTS / f"{name}.md").read_text(encoding="utf-8") for name in ("common", kind))
    effort = settings.text("opinion_effort")
    choices = [f"--model={settings.text('opinion_model')}", *([] if effort == "default" else ["--effort", effort])]
    return [os.path.abspath(client), "-p", *_ISOLATION, *choices, "--output-format", "json", "--system-prompt", prompt]


def _running_client() -> str | None:
    """Hooks are not told the client's path, and one that an alias starts is not on PATH. Linux only."""
    pid = os.environ.get("CLAUDE_PID") or str(os.getppid())  # the mod starts clawd itself, and sets no variable
    program = os.path.realpath(f"/proc/{pid}/exe") if pid.isdecimal() else ""
    is_client = os.path.basename(program).startswith("claude") or "/claude/versions/" in program
    return shutil.which(program) if is_client else None


def _encoded(briefing: Json) -> bytes:
    # The client would attach the file that an @path names.
    return json.dumps(briefing, ensure_ascii=False).replace("@", "\\u0040").encode(errors="replace")


def _run(argv: list[str], prompt: bytes, timeout: float) -> subprocess.CompletedProcess[bytes]:
    variables = {name: value for name, value in os.environ.items() if not name.startswith(_OF_THE_CHAT)}
    variables["CLAWD_DISABLE"] = "1"  # for hooks that an organisation installs, which no flag turns off
    variables["CLAUDE_CODE_MAX_RETRIES"] = "0"  # or it retries a bad key or a rate limit, silently, past our timeout
    pipe = subprocess.PIPE
    try:
        child = subprocess.Popen(
            argv, stdin=pipe, stdout=pipe, stderr=pipe, cwd=state_path(), env=variables, start_new_session=True
        )
    except (OSError, ValueError) as error:
        raise ClawdError(f"claude did not start: {error}") from error
    with child:
        try:
            out, errors = child.communicate(prompt, timeout)
        except subprocess.TimeoutExpired as error:
            raise ClawdError(f"the model did not answer in {timeout:g} s (opinion_timeout)") from error
        finally:
            if child.returncode is None:
                with suppress(OSError):
                    os.killpg(child.pid, signal.SIGKILL)
    return subprocess.CompletedProcess(argv, child.returncode, out, errors)


def _report(output: bytes) -> Fields:
    try:
        report = json.loads(output)
    except (ValueError, RecursionError):
        return Fields(None)
    return Fields(report[-1] if report and isinstance(report, list) else report)  # a list with `verbose` set


def _spent(report: Fields) -> usage.Spent:
    tokens = usage_of(report)
    return usage.Spent(input_tokens=tokens.sent, output_tokens=tokens.output, dollars=report.number("total_cost_usd"))


def _result(report: Fields, done: subprocess.CompletedProcess[bytes]) -> str:
    if not done.returncode and not report.flag("is_error"):
        return report.text("result")
    reason = report.text("result") or done.stderr.decode(errors="replace").strip() or f"exit status {done.returncode}"
    raise ClawdError(f"claude failed: {one_line(excerpt(reason, 160))}")
