"""Finds the suite that a run belongs to, and rebases the run onto that suite's root."""

import functools
import glob
import os
from typing import NamedTuple

from clawd_wrap.cmdline.declarations import manifests
from clawd_wrap.pet.projects import upwards, work_tree
from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.sdk.selection import Selection
from clawd_wrap.worktree.position import Location, location_of


class Place(NamedTuple):
    project: str
    root: str
    folder: str
    """Where the runner worked."""
    has_manifest: bool

    @property
    def location(self) -> Location:
        return location_of(self.project)


def locate(folder: str, boss: str) -> Place:
    folder = os.path.realpath(folder)
    tree = work_tree(folder)
    root = _nearest_manifest(folder, manifests(boss), tree)
    return Place(tree or root or folder, root or tree or folder, folder, root is not None)


def _nearest_manifest(folder: str, patterns: tuple[str, ...], tree: str | None) -> str | None:
    home = os.path.realpath(os.path.expanduser("~"))
    for above in upwards(folder):
        if above == home != folder and not tree:
            break  # a stray manifest in the home must not join all the folders under it
        if any(glob.glob(pattern, root_dir=above) for pattern in patterns):
            return above
        if above == tree:
            break
    return None


def rebase_selection(selection: Selection, place: Place) -> Selection:
    paths = {_rebase(path, place) for path in selection.paths}
    return selection._replace(
        paths=() if "." in paths else tuple(sorted(paths)), filters=tuple(sorted(selection.filters))
    )


def rebase_outcome(outcome: Outcome, place: Place) -> Outcome:
    """Runners print paths from where they were started; a test must have one name wherever that is."""

    @functools.cache
    def moved(file: str) -> str:
        return _rebase(file, place) if os.path.isfile(os.path.join(place.folder, file)) else file

    def rename(name: str) -> str:
        file = name.partition("::")[0].partition(" › ")[0].partition(" > ")[0]
        return moved(file) + name[len(file) :]

    def rebase_failure(failure: Failure) -> Failure:
        name, file = failure.name, failure.file
        name = moved(file) + name[len(file) :] if file and name.startswith(file) else name
        return failure._replace(name=name, file=file and moved(file), unit=failure.unit and moved(failure.unit))

    def rebase_part(part: Failure) -> Failure:
        is_file = os.path.isfile(os.path.join(place.folder, part.name))
        return part._replace(name=moved(part.name), file=moved(part.name)) if is_file else part

    outcome = outcome._replace(failures=tuple(map(rebase_failure, outcome.failures)))
    outcome = outcome._replace(unloaded=tuple(map(rebase_part, outcome.unloaded)))
    outcome = outcome._replace(finished_units=frozenset(map(moved, outcome.finished_units)))
    if place.folder == place.root:
        return outcome
    return outcome._replace(
        passed_names=frozenset(map(rename, outcome.passed_names)),
        skipped_names=frozenset(map(rename, outcome.skipped_names)),
        unreached=tuple(map(rename, outcome.unreached)),
        retried=tuple(map(rename, outcome.retried)),
    )


def _rebase(path: str, place: Place) -> str:
    absolute = os.path.join(place.folder, os.path.expanduser(path.replace("\0", "")))
    return os.path.relpath(os.path.realpath(absolute) if os.path.isabs(path) else absolute, place.root)
