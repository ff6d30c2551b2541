"""Which tool wrote a JUnit report, and so how to name its tests as that tool's console output does."""

from collections.abc import Iterable

Attributes = dict[str, str]


class Tool:
    """Any tool whose console names cannot be rebuilt from its report. Its tests are a boss of their own."""

    boss = "JUNIT"
    after_file = ""
    """What follows the file in a test's name."""
    reruns = True
    """Two cases of one name in a suite are attempts, not tests."""

    def name(self, case: Attributes, suite: Attributes) -> str:
        owner, title = (case.get("classname") or suite.get("name", "")).strip(), case.get("name", "").strip()
        return title if title.startswith(owner) else owner if owner.endswith(f" {title}") else f"{owner}.{title}"

    def did_not_load(self, case: Attributes, problem: Attributes) -> bool:
        return False

    def parents(self, cases: Iterable[tuple[str, bool]]) -> set[tuple[str, bool]]:
        """Of (name, failed) pairs, those that only stand for their subtests."""
        return set()


class _JavaScript(Tool):
    reruns = False

    def did_not_load(self, case: Attributes, problem: Attributes) -> bool:
        return case.get("classname") == "Test suite failed to run"


class _Vitest(_JavaScript):
    boss, after_file = "VITEST", " > "

    def name(self, case: Attributes, suite: Attributes) -> str:
        return f"{suite.get('name', '')} > {case.get('name', '')}"

    def did_not_load(self, case: Attributes, problem: Attributes) -> bool:
        return case.get("name") == case.get("classname")


class _Pytest(Tool):
    boss, after_file = "PYTEST", "::"

    def name(self, case: Attributes, suite: Attributes) -> str:
        parts = case.get("classname", "").split(".")
        end = len(parts)
        while end > 1 and parts[end - 1][:1].isupper():
            end -= 1
        return "::".join(["/".join(parts[:end]) + ".py", *parts[end:], case.get("name", "")])

    def did_not_load(self, case: Attributes, problem: Attributes) -> bool:
        return problem.get("message") in ("collection failure", "internal error")


class _Go(Tool):
    boss = "GO"

    def name(self, case: Attributes, suite: Attributes) -> str:
        return f"{suite.get('name', '')}.{case.get('name', '')}"

    def did_not_load(self, case: Attributes, problem: Attributes) -> bool:
        return case.get("name") in ("TestMain", "[build failed]", "[setup failed]")

    def parents(self, cases: Iterable[tuple[str, bool]]) -> set[tuple[str, bool]]:
        found = set()
        for name, failed in cases:
            while (name := name.rpartition("/")[0]) and (name, failed) not in found:
                found |= {(name, failed), (name, False)}
        return found


_BY_NAME = {
    "pytest": _Pytest,
    "pytest tests": _Pytest,
    "vitest tests": _Vitest,
    "jest tests": _JavaScript,
    "Mocha Tests": _JavaScript,
    "bun test": _JavaScript,
    "go.version": _Go,
}


def tool_of(attributes: Attributes, so_far: Tool) -> Tool:
    """`attributes` are those of a suite or a property, before the first case."""
    kind = _BY_NAME.get(attributes.get("name", ""))
    return kind() if kind and type(so_far) is Tool else so_far
