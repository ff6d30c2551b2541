"""The user's settings: one TOML file, checked against the catalog and cached."""

from __future__ import annotations

import os
from typing import Any

from clawd_wrap.base.cache import file_stamp, remember
from clawd_wrap.base.folders import config_path

_CATALOG = os.path.join(os.path.dirname(__file__), "catalog")


class Settings:
    """Every setting's value. A bad one is named in `problems` and has its default, or keeps and sends nothing."""

    def __init__(self, values: dict[str, Any], problems: list[str]) -> None:
        self.values = values
        self.problems = problems

    def flag(self, key: str) -> bool:
        return bool(self.values[key])

    def text(self, key: str) -> str:
        return str(self.values[key])

    def number(self, key: str) -> float:
        return float(self.values[key])

    def whole(self, key: str) -> int:
        return int(self.values[key])


def settings_path() -> str:
    return config_path("config.toml")


def load_settings() -> Settings:
    path = settings_path()
    stamp = (path, file_stamp(path), os.path.islink(path), os.access(path, os.R_OK), file_stamp(_CATALOG))
    return Settings(*remember("settings", stamp, lambda: _read(path)))


def _read(path: str) -> tuple[dict[str, Any], list[str]]:
    from clawd_wrap.settings.reader import read_settings

    return read_settings(path)
