"""Git repositories of a given size."""

import subprocess
from pathlib import Path

from benchmarks.installation import Site

_SOURCE = "def total(items):\n    return sum(item.price * item.count for item in items)\n\n" * 50


def repository(site: Site, files: int) -> Path:
    """With that many committed files of 4 kB. Groups that ask for one size share it."""
    tree = site.folder / f"repository-{files}"
    if tree.exists():
        return tree
    for number in range(files):
        path = tree / f"package{number // 100}" / f"module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_SOURCE + ("# TODO round\n" if number % 20 == 0 else ""))
    author = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")
    for arguments in (("init", "-q"), ("add", "."), (*author, "commit", "-qm", "Add the modules")):
        subprocess.run(["git", *arguments], cwd=tree, env=site.environment, check=True)
    return tree
