"""Gives a scratch copy its own virtual environments, whose editable installs lead into the copy.

Each is real folders with a link for every file. An installer that removes or replaces a file changes only the link.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from clawd_wrap.worktree.scratch.relocation import Relocation

_PATIENCE = 30
_POINTERS = ("*.pth", "*.egg-link", "__editable__*.py", "_*editable*.py", "*.dist-info/direct_url.json")
_NAMING_VARIABLES = ("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT")
# These find their environment by the project's path, and would make a new one for the copy's.
_MANAGERS = {
    "poetry": (("env", "info", "--path"), "VIRTUAL_ENV"),
    "pipenv": (("--venv",), "VIRTUAL_ENV"),
    "hatch": (("env", "find"), "HATCH_ENV_TYPE_VIRTUAL_PATH"),
}
_LIST_IMPORT_FOLDERS = """
import json, os, sys
finders = [module for name, module in list(sys.modules.items()) if name.startswith("__editable__")]
mapped = [os.path.dirname(path) for module in finders for path in getattr(module, "MAPPING", {}).values()]
print(json.dumps([os.path.realpath(path) for path in sys.path + mapped if path]))
"""


def is_environment(folder: Path) -> bool:
    return os.path.isfile(folder / "pyvenv.cfg")


def managed_environment(cwd: str, argv: Sequence[str], variables: Mapping[str, str]) -> dict[str, str]:
    """The variable that tells a launcher such as `poetry run` to use the environment that it has for `cwd`."""
    for word in argv:
        if manager := _MANAGERS.get(os.path.basename(word)):
            question, variable = manager
            folder = _last_line([word, *question], cwd, variables)
            return {variable: folder} if folder and is_environment(Path(folder)) else {}
    return {}


def outside_environments(top: str, cwd: str, argv: Sequence[str], variables: Mapping[str, str]) -> set[str]:
    """Those that the command may use or change. One that is merely on the PATH counts if it has the project in it."""
    names = (*_NAMING_VARIABLES, *(variable for _, variable in _MANAGERS.values()))
    named = [Path(cwd, variables[name]) for name in names if variables.get(name)]
    named += [Path(cwd, word).parent.parent for word in argv if "/bin/" in word]
    named += [Path(top, name) for name in (".venv", "venv") if os.path.islink(Path(top, name))]
    on_path = [Path(cwd, folder).parent for folder in variables.get("PATH", "").split(os.pathsep)]
    used = [*filter(is_environment, named), *(each for each in on_path if _has_installed(each, top))]
    return {os.path.normpath(each) for each in used if not each.resolve().is_relative_to(top)}


def mirror_environment(source: Path, target: Path, relocation: Relocation) -> None:
    rewritten = {str(path) for path in (source / "pyvenv.cfg", *source.glob("bin/*"), *_pointers(source))}
    pending = [(str(source), str(target))]
    while pending:
        original, copy = pending.pop()
        os.makedirs(copy, exist_ok=True)
        for entry in os.scandir(original):
            mirrored = os.path.join(copy, entry.name)
            if entry.is_symlink():
                relocation.copy_link(Path(entry), Path(mirrored))
            elif entry.is_dir():
                pending.append((entry.path, mirrored))
            elif entry.path in rewritten:
                relocation.copy_file(Path(entry), Path(mirrored))
            else:
                os.symlink(entry.path, mirrored)


def import_folders_in(top: str, cwd: str, variables: Mapping[str, str]) -> list[str]:
    """The folders of the real project that Python would still import from, as under conda or `pip install --user`."""
    found = (shutil.which(name, path=variables.get("PATH")) for name in ("python", "python3"))
    if python := next(filter(None, found), None):
        with suppress(ValueError):
            folders = json.loads(_last_line([python, "-c", _LIST_IMPORT_FOLDERS], cwd, variables))
            return [folder for folder in dict.fromkeys(folders) if Path(folder).is_relative_to(top)]
    return []


def _pointers(environment: Path) -> Iterator[Path]:
    """The files through which an installation can lead to a project's folder."""
    for packages in environment.glob("lib/*/site-packages"):
        for pattern in _POINTERS:
            yield from packages.glob(pattern)


def _has_installed(environment: Path, top: str) -> bool:
    with suppress(OSError):
        return is_environment(environment) and any(
            os.fsencode(top) in path.read_bytes() for path in _pointers(environment)
        )
    return False


def _last_line(command: list[str], cwd: str, variables: Mapping[str, str]) -> str:
    with suppress(OSError, subprocess.SubprocessError, IndexError):
        printed = subprocess.check_output(
            command, cwd=cwd, env=variables, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=_PATIENCE
        )
        return os.fsdecode(printed).splitlines()[-1]
    return ""
