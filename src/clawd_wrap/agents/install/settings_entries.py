"""Puts clawd's entries into a client's settings file, and takes them out again so that the file is as it was."""

from abc import ABC, abstractmethod
from pathlib import Path

from clawd_wrap.agents.install import settings_file
from clawd_wrap.agents.install.settings_file import SettingsFile, Syntax, Values
from clawd_wrap.install import changes
from clawd_wrap.install.changes import Change, Receipt

ABSENT = object()


class SettingsEntries(ABC):
    """Plans the changes to one file. A subclass knows one kind of entry."""

    def __init__(self, path: Path, syntax: Syntax = "strict") -> None:
        self.path = path
        self._syntax = syntax

    def plan_addition(self, wanted: Values) -> Change:
        """`wanted` replaces any earlier entries of clawd's."""
        file = self._parse(changes.read(self.path))
        values = self.added(file.values, wanted)
        after, earlier = file.holding(values), self._receipt(file)
        receipt = changes.receipt_for(self.path, self._without_ours(file, earlier), after, earlier)
        return Change(self.path, file.data, after, _changed(self.additions(values), file.values, values), receipt)

    def plan_removal(self) -> list[Change]:
        if (data := settings_file.read_if_ours(self.path)) is None:
            return []
        file = self._parse(data)
        receipt = self._receipt(file)
        after = self._without_ours(file, receipt)
        left = self._parse(after).values
        return [Change(self.path, data, after, _changed(self.removals(left), file.values, left), receipt, removes=True)]

    def installed(self) -> Values:
        """The file's values, or none if clawd is not in it."""
        values = self._parse(settings_file.read_if_ours(self.path)).values
        return values if self.are_in(values) else {}

    def home(self, values: Values) -> str | None:
        """The CLAWD_HOME that the file names, where its receipt may be."""
        return None

    @abstractmethod
    def are_in(self, values: Values) -> bool: ...

    @abstractmethod
    def added(self, values: Values, wanted: Values) -> Values: ...

    @abstractmethod
    def removed(self, values: Values, original: Values | None) -> Values:
        """`original` is what the file held before clawd came, if that is known."""

    @abstractmethod
    def additions(self, values: Values) -> dict[str, str]:
        """What to tell the user about each key, should it change."""

    @abstractmethod
    def removals(self, values: Values) -> dict[str, str]: ...

    def _parse(self, data: bytes | None) -> SettingsFile:
        return settings_file.parse(self.path, data, self._syntax)

    def _receipt(self, file: SettingsFile) -> Receipt | None:
        return changes.load_receipt(self.path, self.home(file.values)) if self.are_in(file.values) else None

    def _without_ours(self, file: SettingsFile, receipt: Receipt | None) -> bytes | None:
        if not self.are_in(file.values):
            return file.data
        if receipt and receipt.installed == changes.digest(file.data):
            return receipt.original
        values = self.removed(file.values, self._parse(receipt.original).values if receipt else None)
        return None if receipt and receipt.original is None and not values else file.holding(values)


def _changed(lines: dict[str, str], old: Values, new: Values) -> list[str]:
    return [line for key, line in lines.items() if old.get(key) != new.get(key)]


def empty(before: Values, key: str) -> object:
    """What stands for a table with nothing left in it."""
    return ABSENT if before.get(key, True) else before[key]


def put(values: Values, key: str, value: object) -> None:
    if value is ABSENT:
        del values[key]
    else:
        values[key] = value
