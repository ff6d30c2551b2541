"""Which tool wrote a JUnit report, and so how to name its tests as that tool's console output does."""

import re

from clawd_wrap.logs.project_files import ProjectFiles
from clawd_wrap.logs.reports.xml_stream import Attributes

_PYTEST_FIXTURE = re.compile(r'failed on (?:setup|teardown) with "(.*)')


class Tool:
    """Any tool whose console names cannot be rebuilt from its report. Its tests are a boss of their own."""

    boss = "JUNIT"
    after_file = ""
    """What follows the file in a test's name."""

    def __init__(self, files: ProjectFiles) -> None:
        self.files = files

    def name(self, case: Attributes, suite: Attributes) -> str:
        owner, title = (case.get("classname") or suite.get("name", "")).strip(), case.get("name", "").strip()
        return title if title.startswith(owner) else owner if owner.endswith(f" {title}") else f"{owner}.{title}"

    def unloaded(self, case: Attributes, suite: Attributes, problem: Attributes) -> str | None:
        """The file or package, if the case only stands for one that did not load."""
        return case.get("name", "") if case.get("classname") == "Test suite failed to run" else None

    def message(self, problem: Attributes, trace: str) -> str:
        """Empty where the trace says it better."""
        message, kind = problem.get("message", ""), problem.get("type", "")
        return "" if message in ("Failed", "failed") or (kind and trace.lstrip().startswith(kind)) else message


class _Vitest(Tool):
    boss, after_file = "VITEST", " > "

    def name(self, case: Attributes, suite: Attributes) -> str:
        return f"{suite.get('name', '')} > {case.get('name', '')}"

    def unloaded(self, case: Attributes, suite: Attributes, problem: Attributes) -> str | None:
        return case.get("name") if case.get("name") == case.get("classname") else None


class _Pytest(Tool):
    boss, after_file = "PYTEST", "::"

    def name(self, case: Attributes, suite: Attributes) -> str:
        return f"{self.files.pytest_owner(case.get('classname', ''))}::{case.get('name', '')}"

    def unloaded(self, case: Attributes, suite: Attributes, problem: Attributes) -> str | None:
        if problem.get("message") == "collection failure":
            dotted = ".".join(filter(None, (case.get("classname"), case.get("name"))))
            return self.files.pytest_owner(dotted)
        return "" if problem.get("message") == "internal error" else None

    def message(self, problem: Attributes, trace: str) -> str:
        message = problem.get("message", "").partition("\n")[0]
        if message == "collection failure":
            return next((line[1:] for line in reversed(trace.split("\n")) if line.startswith("E ")), message)
        return wrapped[1].removesuffix('"') if (wrapped := _PYTEST_FIXTURE.match(message)) else message


class _Go(Tool):
    boss = "GO"

    def name(self, case: Attributes, suite: Attributes) -> str:
        return f"{suite.get('name', '')}.{case.get('name', '')}"

    def unloaded(self, case: Attributes, suite: Attributes, problem: Attributes) -> str | None:
        return suite.get("name", "") if case.get("name") in ("TestMain", "[build failed]", "[setup failed]") else None


_BY_NAME = {"pytest": _Pytest, "pytest tests": _Pytest, "vitest tests": _Vitest, "go.version": _Go}


def tool_of(attributes: Attributes, so_far: Tool) -> Tool:
    """`attributes` are those of a suite or a property, before the first case."""
    kind = _BY_NAME.get(attributes.get("name", ""))
    return kind(so_far.files) if kind and type(so_far) is Tool else so_far
