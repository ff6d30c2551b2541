"""Cargo's test binaries, and the names of their tests.

A quiet run names only the red binaries, by the options that rerun each. So those options are a binary's identity, and
a name holds the package only where they do.
"""

import re
from typing import NamedTuple

TARGET = r"(?:-p (?P<package>\w[\w-]*+)\S*+ )?--(?P<kind>lib|doc|bin|test|example|bench)(?: (?P<name>\w[\w-]*+))?"
_DOC_TEST = r"(?P<file>\S++) - (?P<item>.*)\(line (?P<line>\d{1,9})\)"


class Target(NamedTuple):
    package: str
    kind: str
    name: str

    @classmethod
    def of(cls, match: re.Match[str]) -> "Target":
        return cls(*match.groups(""))

    @property
    def options(self) -> str:
        package = f"-p {self.package} " if self.package else ""
        return f"{package}--{self.kind} {self.name}".rstrip()

    @property
    def spellings(self) -> set[str]:
        """A binary's file name has underscores where the manifest may have hyphens."""
        packages, names = ({word, word.replace("_", "-")} for word in (self.package, self.name))
        return {Target(package, self.kind, name).options for package in packages for name in names}

    @property
    def lead(self) -> str:
        parts = self.package, self.name and f"{self.kind}/{self.name}"
        return "".join(f"{part}::" for part in parts if part).replace("-", "_")


def whole_file(name: str) -> Target | None:
    """The target of a name that is just the file of an integration test, as when it does not compile."""
    match = re.search(r"(?:^|/)tests/([\w-]++)\.rs$", name)
    return Target("", "test", match[1]) if match else None


def doc_test(name: str) -> re.Match[str] | None:
    return re.match(_DOC_TEST, name) if "(line " in name else None


def full_name(lead: str, name: str) -> str:
    """A doc test goes without its line, which every edit above it changes."""
    if doc := doc_test(name):
        return f"{doc['file']} - {doc['item']}".rstrip()
    return lead + name.removesuffix(" - should panic")
