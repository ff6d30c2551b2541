"""Tells failing tests that were deleted or skipped from those that were fixed."""

from clawd_wrap.compare.suite import Round, Suite


def vanished(suite: Suite, run: Round, gone: list[str], unnamed_gone: int) -> tuple[list[str], int]:
    """As many as the smaller of the failures gone and the drop in tests that ran, and any that plainly went."""
    unproven = [name for name in gone if name not in run.outcome.passed_names]
    previous = suite.attempts.get(run.selection)
    if previous is None or previous.ran is None or run.ran is None:
        return [name for name in unproven if is_removed(suite, run, name)], 0
    certain = {name for name in unproven if _plainly_went(suite, run, name)}
    drop = max(previous.ran - run.ran, len(certain))
    unproven.sort(key=lambda name: (name not in certain, not is_removed(suite, run, name)))
    return unproven[:drop], min(unnamed_gone, max(drop - len(unproven), 0))


def is_removed(suite: Suite, run: Round, name: str) -> bool:
    """The runner skipped it, or it was in its file and is now skipped there or missing."""
    then, now = suite.failing[name].in_source, run.in_source.get(name)
    return name in run.outcome.skipped_names or bool(then and now and then.live and not now.live)


def _plainly_went(suite: Suite, run: Round, name: str) -> bool:
    """A missing test may have been renamed as it was fixed, unless its file now has fewer tests."""
    then, now = suite.failing[name].in_source, run.in_source.get(name)
    if name in run.outcome.skipped_names or not (then and now):
        return name in run.outcome.skipped_names
    return is_removed(suite, run, name) and (now.state == "skipped" or now.tests_in_file < then.tests_in_file)
