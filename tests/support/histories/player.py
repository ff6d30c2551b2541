"""Plays one seeded history: a developer edits, uses git and runs tests, and the model hears what clawd says."""

import os
import random
import shlex
import subprocess
import time

from clawd_wrap.cmdline.detect import detect_argv
from clawd_wrap.ledger.commands import with_invocation
from clawd_wrap.ledger.run import Run
from clawd_wrap.ledger.snapshots import snapshot_now
from clawd_wrap.output.scanner import Scanner
from clawd_wrap.render.look import Look
from clawd_wrap.render.news import news
from clawd_wrap.store import reading, suites
from clawd_wrap.worktree.position import locate, position_at
from tests.support.fights import enter_run
from tests.support.git import init_repository
from tests.support.histories import runner, shop
from tests.support.histories.model import Model, Truth
from tests.support.histories.runner import Command

_SECONDS_A_STEP = 10
_STOP_AT_EACH_COMMIT = "perl -pi -e s/^pick/edit/"
_MOVES = {
    "run": 30, "start_slow_run": 3, "end_slow_run": 6, "rerun_unchanged": 1,
    "break_code": 12, "fix_code": 8, "edit_test": 4, "edit_import": 2,
    "commit": 8, "fork": 3, "branch_off": 3, "switch": 6, "rename": 1, "merge": 3, "cherry_pick": 2, "rebase": 3,
    "stash": 4, "discard": 1, "detach": 1, "change_worktree": 2,
}  # fmt: skip


def read_output(command, text, exit_code):
    scanner = Scanner(detect_argv(command.argv))
    scanner.feed(text.encode())
    (outcome,) = scanner.finish(exit_code)
    return outcome


class Player:
    def __init__(self, folder, seed):
        self.story, self.model = [], Model()
        self._random, self._folder = random.Random(seed), init_repository(folder)
        self._clock = int(time.time()) - 6 * 3600  # git counts in seconds, and a step takes less
        self._last_failed, self._slow_runs, self._count = {folder: set()}, [], 0
        shop.create(folder)
        self.commit()

    def play(self, steps):
        for move in self._random.choices(list(_MOVES), list(_MOVES.values()), k=steps):
            getattr(self, move)()
        while self._slow_runs:
            self.end_slow_run()

    def run(self, command=None):
        self._end(*self._start(command or self._some_command()))

    def start_slow_run(self):
        self._slow_runs.append(self._start(self._some_command()))
        self.story.append(f"(run {self._slow_runs[-1][0].number} starts)")

    def end_slow_run(self):
        if self._slow_runs:
            self._end(*self._slow_runs.pop(self._random.randrange(len(self._slow_runs))))

    def rerun_unchanged(self):
        self._set_value(self._some_test("pass", "fail"), "LUCK")
        for _ in range(4):
            self.run(Command())

    def break_code(self):
        self._set_value(self._some_test("pass"), "False")

    def fix_code(self):
        for _ in range(self._random.randint(1, 3)):
            self._set_value(self._some_test("fail", "luck"), "True")

    def edit_test(self):
        form = self._random.choice(["plain", "plain", "skip", "absent"])
        if test := self._some_test("absent", "skip") if form == "plain" else self._some_test("fail"):
            self.story.append(f"make {test} {form}")
            shop.write_test(self._folder, test, form)
            self._set_value(test if form == "plain" and self._chance(0.6) else None, "False")

    def edit_import(self):
        module = self._random.choice(list(shop.MODULES))
        for loads in (False, True):
            self.story.append(f"{'mend' if loads else 'break'} the import in {module}.py")
            shop.set_loading(self._folder, module, loads)
            for _ in range(self._random.randint(0, 2)):
                self._random.choice([self.run, self.run, self.fix_code])()

    def commit(self):
        self._git("add", "-A", quiet=True)
        self._git("commit", "-m", f"Work {self._next()}")

    def fork(self):
        parent, name = self._line(), f"topic{self._next()}"
        self._git("switch", "-c", name)
        self.model.forked(name, parent, self._folder)
        self._maybe(self.fix_code, self.commit, self.run, self.run)

    def branch_off(self):
        self._maybe(self.commit)
        parent, name, commit = self._line(), f"topic{self._next()}", self._ask("rev-parse", "HEAD")
        if self._git("switch", "-c", name, self._some_commit()) and self._ask("rev-parse", "HEAD") == commit:
            self.model.forked(name, parent, self._folder)
        self._maybe(self.run, self.run)

    def switch(self):
        if self._chance(0.7):
            self.commit()
        self._git("switch", self._some_branch())
        self.model.check_shown(self._line(), self._shown())

    def rename(self):
        old, new = self._line(), f"topic{self._next()}"
        if old.startswith("topic") and not self._slow_runs and self._git("branch", "-m", new):
            self.model.forked(new, old, self._folder)

    def merge(self):
        self.commit()
        if not self._git("merge", "--no-edit", "-X", "theirs", self._some_branch()):
            self._git("reset", "--hard")
        self._maybe(self.run)

    def cherry_pick(self):
        self.commit()
        if not self._git("cherry-pick", "-X", "theirs", self._some_branch()):
            self._git("reset", "--hard")

    def rebase(self):
        self.commit()
        line, onto, tip = self._line(), self._some_branch(), shop.read(self._folder)
        if line.startswith("detached"):
            return
        going = self._git("rebase", "-i", "-X", "theirs", onto)
        while going and self._is_rebasing():
            to_come = self._patches(line, "--not", "REBASE_HEAD", onto)
            broken = {test for test in shop.TESTS if tip.state(test) == "fail" and f"+{tip.line(test)}\n" in to_come}
            if self._chance(0.4):
                broken = set()
                self.fix_code()
                self._git("commit", "-a", "--amend", "--no-edit", "--allow-empty")
            if self._chance(0.6):
                self._end(*self._start(self._some_command(), rebased=line, to_break=broken))
            going = self._git("rebase", "--continue")
        if self._is_rebasing():
            self._git("rebase", "--abort")

    def stash(self):
        edited = shop.read(self._folder)
        self._git("stash", *self._random.choice([[], ["-u"]]))
        if shop.read(self._folder) != edited:
            for _ in range(self._random.randint(1, 2)):
                self._end(*self._start(self._some_command(), stashed=edited))
            self._git("stash", "pop")

    def discard(self):
        self._git("reset", "--hard")

    def detach(self):
        self.commit()
        line = self._line()
        if not line.startswith("detached") and self._git("switch", "--detach", self._some_commit()):
            self.run()
            self._git("switch", line)

    def change_worktree(self):
        if len(self._last_failed) == 1:
            linked = self._folder.with_name("linked")
            self._git("worktree", "add", "-b", f"topic{self._next()}", f"../{linked.name}")
            self._last_failed[linked] = set()
        self._folder = next(folder for folder in self._last_failed if folder != self._folder)
        self.story.append(f"cd ../{self._folder.name}")

    def _start(self, command, rebased=None, to_break=frozenset(), stashed=None):
        folder, code, started_at = self._folder, shop.read(self._folder), self._tick()
        session = runner.play(code, command, self._last_failed[folder], lambda: self._chance(0.5))
        ancestors = self._ask("rev-list", "HEAD")
        is_edited = bool(self._ask("status", "--porcelain"))
        line = rebased or self._line()
        patches = "" if self.model.knows(line) else self._patches("HEAD")
        place = (folder, line, ancestors, is_edited, bool(rebased), to_break, stashed, patches)
        outcome, location = read_output(command, runner.output(session, command), session.exit), locate(str(folder))
        run = Run(outcome, "wrapper", str(folder), 0, shlex.join(command.argv), tuple(command.argv))._replace(
            started_at=started_at,
            position=position_at(location),
            snapshot=snapshot_now(location, 60),
            interrupted=session.interrupted,
        )
        return Truth(self._next(), code, command, session, *place), with_invocation(run, detect_argv(command.argv))

    def _end(self, truth, run):
        record = enter_run(run._replace(finished_at=self._tick()))
        ending = runner.counts(truth.session) + ", Ctrl-C" * truth.session.interrupted
        failed = " ".join(sorted(test.partition("::")[2] for test in truth.failed))
        self.story.append(f"run {truth.number} on {truth.line}: {run.command} -> {ending} {failed}")
        self.story.append(f"        clawd: {news(record.outcome, record.result, Look(colour=False))}")
        with reading() as db:
            known = {key: suites.load(db, key).suite for key in suites.every_key(db)}
        self.model.hear(truth, record.result, {key.branch: suite for key, suite in known.items()})

    def _shown(self):
        with reading() as db:
            keys = suites.keys_in(db, str(self._folder))
            return {test for key in keys for test in suites.load(db, key).suite.failing}

    def _some_command(self):
        return some_command(self._random, shop.read(self._folder), self._last_failed[self._folder])

    def _some_test(self, *states):
        code = shop.read(self._folder)
        return self._random.choice([test for test in shop.TESTS if code.state(test) in states] or [None])

    def _some_branch(self):
        names = self._ask("for-each-ref", "--format=%(refname:short)", "refs/heads")
        others = [name for name in names if name != self._line()] or names
        return "main" if "main" in others and self._chance(0.4) else self._random.choice(others)

    def _some_commit(self):
        return self._some_branch() + self._random.choice(["", "", "~"])

    def _set_value(self, test, value):
        if test:
            self.story.append(f"set the code of {test} to {value}")
            shop.set_value(self._folder, test, value, self._next())

    def _line(self):
        return "".join(self._ask("branch", "--show-current")) or f"detached in {self._folder}"

    def _is_rebasing(self):
        return (self._folder / self._ask("rev-parse", "--git-path", "rebase-merge")[0]).exists()

    def _git(self, *arguments, quiet=False):
        """Whether git agreed. It may refuse, as it does a switch that would lose edits."""
        date = f"{self._tick()} +0000"
        variables = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date, "GIT_SEQUENCE_EDITOR": _STOP_AT_EACH_COMMIT}
        environment = os.environ | variables | {"GIT_EDITOR": "true"}
        done = subprocess.run(["git", *arguments], cwd=self._folder, env=environment, capture_output=True)
        if not quiet and (not done.returncode or arguments[0] == "rebase"):
            self.story.append(shlex.join(["git", *arguments]) + " (fails)" * bool(done.returncode))
        return not done.returncode

    def _ask(self, *arguments):
        return subprocess.check_output(["git", *arguments], cwd=self._folder, text=True).splitlines()

    def _patches(self, *commits):
        return "".join(f"{line}\n" for line in self._ask("log", "--patch", "--ignore-missing", *commits))

    def _maybe(self, *moves):
        for move in moves:
            if self._chance(0.5):
                move()

    def _chance(self, share):
        return self._random.random() < share

    def _tick(self):
        self._clock += _SECONDS_A_STEP
        return self._clock

    def _next(self):
        self._count += 1
        return self._count


def some_command(chooser, code, last_failed):
    """People mostly rerun what has just failed."""
    tests = [test for test in shop.TESTS if code.state(test) != "absent"]
    if not tests:
        return Command()
    test, other = (chooser.choice([each for each in tests if each in last_failed] or tests), chooser.choice(tests))
    word, other_word = (shop.TESTS[each][1] for each in (test, other))
    commands = [
        *[Command()] * 6,
        Command(flag="-v"),
        Command(flag="-x"),
        Command(shop.file_of(test), flag=chooser.choice(["", "", "-x", "-v"])),
        Command(keyword=chooser.choice([word, f"{word} or {other_word}", f"not test_{other_word}"])),
        Command(shop.file_of(other), keyword=f"{word} or {other_word}"),
        Command(interrupt_after=chooser.randrange(1, 5)),
    ]
    if all(map(code.loads, code.test_files)):
        commands += [Command(test), Command(test), Command(flag="--lf"), Command(flag="--lf")]
    return chooser.choice(commands)
