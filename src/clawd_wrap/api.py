"""All that a plugin author imports."""

from clawd_wrap.sdk.cause import Cause, Frame
from clawd_wrap.sdk.command import Arguments, Command, Launcher
from clawd_wrap.sdk.hooks import hookimpl
from clawd_wrap.sdk.outcome import Failure, Outcome, Verdict
from clawd_wrap.sdk.parsing import counted, excerpt, json_string, untwinned
from clawd_wrap.sdk.reader import LauncherReader, Reader
from clawd_wrap.sdk.rules import on, on_all
from clawd_wrap.sdk.selection import DEFAULT_TARGET, Invocation, Selection

__all__ = [
    "DEFAULT_TARGET",
    "Arguments",
    "Cause",
    "Command",
    "Failure",
    "Frame",
    "Invocation",
    "Launcher",
    "LauncherReader",
    "Outcome",
    "Reader",
    "Selection",
    "Verdict",
    "counted",
    "excerpt",
    "hookimpl",
    "json_string",
    "on",
    "on_all",
    "untwinned",
]
