"""The text that Copilot's shell tools give the model: the output, then a remark in angle brackets."""

import re

from clawd_wrap.agents.events import CommandResult

_ENDED = r"<shellId: (.{1,200}) completed with exit code ([0-9]{1,3})>"
_RUNNING = r"<command (?:started in [a-z ]{0,20}with shellId: (.{1,200})>|with shellId: (\S{1,200}) is still running)"
_TOO_LARGE = "Output too large to read at once"


def parse(text: str) -> CommandResult:
    output, remark = _split(text)
    status = re.fullmatch(_ENDED, remark)
    result = CommandResult(int(status[2]), output) if status else CommandResult(None, text)
    if not text.startswith(_TOO_LARGE):
        return result
    preview = result.text.partition("\n\n")[2].partition("\n")[2]
    return result._replace(text=preview, output_path=text.partition("\n")[0].partition("Saved to: ")[2], cut=True)


def ended(text: str) -> dict[str, CommandResult]:
    """The result under the id of its shell; empty while the command runs."""
    status = re.fullmatch(_ENDED, _split(text)[1])
    return {status[1]: parse(text)} if status else {}


def running_shell(text: str) -> str:
    """The id of the shell in which the command goes on, if it does."""
    status = re.match(_RUNNING, _split(text)[1])
    return status[1] or status[2] if status else ""


def _split(text: str) -> tuple[str, str]:
    output, _, remark = text.rstrip().rpartition("\n")
    return output, remark
