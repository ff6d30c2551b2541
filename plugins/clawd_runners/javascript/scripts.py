"""Test scripts in package.json."""

import re
from fnmatch import fnmatchcase

from clawd_wrap.api import DEFAULT_TARGET, Arguments, Command, LauncherReader, Reader, Selection, hookimpl, on

TEST_SCRIPTS = "test tests test[:_-]* ci:test e2e e2e:* unit"

_ALIASES = ("test", "t", "tst", "it", "install-test", "cit", "install-ci-test")
_HINTS = f"{TEST_SCRIPTS} {' '.join(_ALIASES)}"


def is_test_script(name: str) -> bool:
    return any(fnmatchcase(name, glob) for glob in TEST_SCRIPTS.split())


def _npm(arguments: Arguments) -> Selection | None:
    """npm keeps every option before `--` for itself."""
    script, *rest = [DEFAULT_TARGET, *arguments.operands] if arguments.verb in _ALIASES else arguments.operands or [""]
    if not is_test_script(script):
        return None
    return arguments.selection(filters=arguments.passed_on(rest) or (), target=script)


def _script(arguments: Arguments) -> Selection | None:
    """The others hand the script every word after its name."""
    own, rest = arguments.split_at_operand()
    script = "".join(own.operands)
    target = DEFAULT_TARGET if script in ("t", "tst") else script
    filters = arguments.passed_on(rest)
    if not is_test_script(target) or filters is None:
        return None
    workspace = [own.verb.removesuffix(" run")] if own.verb and own.verb.startswith("workspace ") else []
    return own.selection(paths=(), filters=filters + workspace, target=target)


def _manager(boss: str, programs: str, example: str = "") -> Command:
    return Command(boss, programs, example, manifests="package.json", hints=_HINTS, launcher=True, select=_script)


NPM = _manager("NPM", "npm", "npm test")._replace(
    verbs=(*_ALIASES, "run", "run-script"),
    operands="ignored",
    forwards="script",
    options="--loglevel= --registry= --cache= --userconfig= --script-shell= -ws",
    filters="-w|--workspace=",
    idle="-v",
    chdir="-C|--prefix=",
    select=_npm,
)
PNPM = _manager("PNPM", "pnpm", "pnpm test")._replace(
    verbs=("", "run", "run-script", "recursive", "recursive run"),
    options="--reporter= --loglevel= --workspace-concurrency= --test-pattern= --changed-files-ignore-pattern=",
    filters="-F|--filter= --filter-prod= --resume-from=",
    fail_fast="-r|--recursive",
    keep_going="--no-bail",
    chdir="-C|--prefix|--dir=",
)
YARN = _manager("YARN", "yarn", "yarn test")._replace(
    verbs=(
        "",
        "run",
        "workspace *",
        "workspace * run",
        "workspaces run",
        "workspaces foreach",
        "workspaces foreach run",
    ),
    options="-j|--jobs=",
    filters="--include= --exclude= --from= --since",
    shifting="--since",
    chdir="--cwd=",
)
BUN = _manager("BUN", "bun")._replace(verbs=("", "run"), filters="-F|--filter=", chdir="--cwd=")
DENO = _manager("DENO", "deno")._replace(
    verbs=("task",), options="-c|--config=", filters="-f|--filter=", chdir="--cwd="
)


TEST_TASK = r"(?:[a-z]++:)??(?:test|e2e|unit)(?>(?:[:_-]?[\w-]++)*)"
_PACKAGE = r"(?P<member>@?[^\s@]++)@\S++"
_PLACEHOLDER = r"(?i:(?:error: |warning: )?no tests?(?: specified| yet| defined| configured)?\.?)$"


class Npm(LauncherReader):
    boss = "NPM"
    heading = rf"(?:>|npm notice run) {_PACKAGE} {TEST_TASK}(?: /.*)?$"
    wake = (rf"> {_PACKAGE} {TEST_TASK}(?: /.*)?$", rf"npm notice run {_PACKAGE} {TEST_TASK}$")
    empty = (_PLACEHOLDER, r"npm (?:error|ERR!) [Mm]issing script: ")
    red = r"npm (?:error|ERR!) Lifecycle script "

    def begin(self) -> None:
        self.names_lone_member = any(word.startswith(("-w", "--workspace")) for word in self.argv)


class Pnpm(LauncherReader):
    boss = "PNPM"
    wake = r"Scope: (?:all )?\d+ (?:of \d+ )?workspace projects"
    precedence = 1
    prefix = rf"(?P<folder>\S++) {TEST_TASK}: "
    heading = rf"(?P<folder>\S++) {TEST_TASK}\$ |{Npm.heading}|└─ (?:Done|Failed) in "
    margin = "│ "
    repaints = "└─ Running..."
    empty = (
        _PLACEHOLDER,
        r".?ERR_PNPM_(?:RECURSIVE_RUN_)?NO_SCRIPT",
        r"No projects matched the filters",
        r"None of the .*packages has a",
    )
    red = r"Summary: [1-9]\d* fails"

    names_lone_member = ran = False

    @on(wake)
    def scope(self, match: re.Match[str]) -> None:
        self.names_lone_member = True

    @on(heading)
    def script_started(self, match: re.Match[str]) -> None:
        self.ran = True

    @on(r".?ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL")
    def first_failure(self, match: re.Match[str]) -> None:
        self.is_red, self.run.started, self.run.stopped = True, True, self.names_lone_member

    def end(self) -> None:
        self.run.empty |= self.names_lone_member and not self.ran


class Yarn(LauncherReader):
    boss = "YARN"
    wake = r"yarn run v\d"
    empty = (_PLACEHOLDER, r'error Command "\S+" not found', r"Usage Error: Couldn't find a script named")


class YarnWorkspaces(LauncherReader):
    boss = "YARN"
    waits = True
    wake = (r"yarn workspaces v\d", r"\[[^\]\s]++\]: Process started")
    precedence = 1
    prefix = r"(?:➤ YN0000: )?\[(?P<member>[^\]\s]++)\]: "
    heading = r"> (?P<member>@?[\w./-]++)$"

    @on(r"Exit code: [1-9]")
    def workspace_failed(self, match: re.Match[str]) -> None:
        """The workspaces after it do not run."""
        self.is_red = self.run.started = self.run.stopped = True


class BunScripts(LauncherReader):
    boss = "BUN"
    wake = r"\$ bun (?:run )?(?:--filter|-F|--workspaces)"
    precedence = 1
    prefix = rf"(?P<member>\S++) {TEST_TASK}: "
    heading = rf"(?P<member>\S++) {TEST_TASK} \$ "
    margin = "│ "
    empty = (_PLACEHOLDER, r"error: (?:Script not found|No packages matched the filter)")


@hookimpl
def clawd_commands() -> list[Command]:
    return [NPM, PNPM, YARN, BUN, DENO]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Npm, Pnpm, Yarn, YarnWorkspaces, BunScripts]
