"""The JSON events of `dart test` and `flutter test`, one to a line."""

import json
import re
from collections import OrderedDict
from collections.abc import Iterator

from clawd_wrap.logs.reports.json_stream import Entry
from clawd_wrap.logs.reports.limits import TOKEN_LIMIT, clipped, too_long
from clawd_wrap.logs.reports.results import HELD_LIMIT, Case, Results

START = re.compile(rb'^\{(?=[^\n]{0,200}"type": ?"start")[^\n]{0,200}"protocolVersion"', re.MULTILINE)
_FLUTTER_HEADING = "══╡ EXCEPTION CAUGHT"


def parse(chunks: Iterator[bytes], results: Results) -> bytes:
    """Reads up to the last event, and returns what follows it in its chunk."""
    events, held = _Events(results), b""
    for chunk in chunks:
        *lines, held = (held + chunk).replace(b"\r", b"\n").split(b"\n")
        if max(map(len, [*lines[:1], held])) > TOKEN_LIMIT:
            raise too_long("the JSON has an event")
        for at, line in enumerate(lines):
            if events.take(line):
                return b"\n".join([*lines[at + 1 :], held])
    if not events.take(held):
        events.close(stopped=True)
    return b""


class _Events:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._files: dict[int, str] = {}
        self._running: dict[int, Case] = {}
        self._done: OrderedDict[int, Case] = OrderedDict()
        """A test can still fail after it has ended."""
        results.boss = "FLUTTER" if results.files.is_flutter() else "DART"

    def take(self, line: bytes) -> bool:
        """Whether it was the last event. Other lines are what the tool or a test printed."""
        try:
            event = Entry(json.loads(line))
        except (ValueError, RecursionError):
            return False
        match event.text("type"):
            case "start" if self._files:  # the run before was cut short, and its numbers are used again
                self.close(stopped=True)
            case "suite":
                suite = event.part("suite")
                self._files[suite.count("id")] = self._results.files.relative(_whole(suite.text("path")))
            case "testStart":
                self._started(event.part("test"))
            case "print" | "error":
                self._printed(event)
            case "testDone":
                self._ended(event)
            case "done":
                self.close(stopped=event.flag("success") is None)
                if not event.flag("success"):
                    self._results.said_red()
                return True
        return False

    def close(self, *, stopped: bool) -> None:
        for case in [*self._done.values(), *(case for case in self._running.values() if case.state == "failed")]:
            self._add(case)
        self._results.add_unnamed()
        self._results.run.stopped |= stopped
        self._done.clear()
        self._running.clear()

    def _started(self, test: Entry) -> None:
        if test.text("url").startswith("package:flutter_test/"):
            self._results.boss = "FLUTTER"
        file, line = self._files.get(test.count("suiteID")), test.count("root_line") or test.count("line")
        self._running[test.count("id")] = Case(_whole(test.text("name")), "passed", file or None, line or None)

    def _printed(self, event: Entry) -> None:
        number = event.count("testID")
        cases = self._running if number in self._running else self._done
        if not (case := cases.get(number)):
            self._results.run.crashed |= "error" in event
        elif "error" in event:
            message, trace = _whole(event.text("error")), _whole(event.text("stackTrace"))
            explained = case if case.message else case._replace(message=message, trace=trace)
            cases[number] = explained._replace(state="failed")
        elif event.text("message").startswith(_FLUTTER_HEADING) and not case.message:
            # A widget test's error says only "See exception logs above".
            text = _whole(event.text("message"))
            message = text.partition(":\n")[2].partition("\n\n")[0]
            cases[number] = case._replace(message=message or text, trace=text)

    def _ended(self, event: Entry) -> None:
        case = self._running.pop(event.count("testID"), Case("", "passed"))
        if event.text("result") != "success":
            case = case._replace(state="failed")
        elif event.flag("hidden"):
            return
        else:
            case = case._replace(state="skipped" if event.flag("skipped") else "passed", retried=case.state == "failed")
        self._done[event.count("testID")] = case
        if len(self._done) > HELD_LIMIT:
            self._add(self._done.popitem(last=False)[1])

    def _add(self, case: Case) -> None:
        if case.state == "failed" and case.name.startswith("loading ") and case.name.endswith(".dart"):
            case = case._replace(name=case.file or "", state="unloaded")
        self._results.add(case)


def _whole(text: str) -> str:
    """Without the half characters that JSON can hold."""
    return clipped(text).encode(errors="replace").decode()
