"""make."""

from clawd_wrap.api import DEFAULT_TARGET, Arguments, Command, LauncherReader, Reader, Selection, hookimpl

_USUAL = {"test", "tests", "check"}
_TEST_TARGET = r"[`'](?:tests?|check|[\w-]{0,40}tests?[-_:][\w:-]*+|[\w-]{1,40}tests?)'"
_SELECT_NOTHING = """
    V VERBOSE Q QUIET COLOR NO_COLOR CI DEBUG JOBS PYTHON PREFIX CC CXX CFLAGS CXXFLAGS LDFLAGS CTEST_OUTPUT_ON_FAILURE
"""


def _select(arguments: Arguments) -> Selection:
    """A Makefile may select tests by any variable."""
    settings = [word.partition("=") for word in arguments.operands if "=" in word]
    filters = [
        f"{name}={value}"
        for name, _, value in settings
        if name not in _SELECT_NOTHING.split() and arguments.passed_on(value.split())
    ]
    return arguments.selection(filters=filters, target=DEFAULT_TARGET if _USUAL.issuperset(arguments.tasks) else None)


def _select_cmake(arguments: Arguments) -> Selection | None:
    is_test = arguments.has("--build") and not _USUAL.isdisjoint(" ".join(arguments.values("--target")).split())
    return arguments.selection(paths=()) if is_test else None


MAKE = Command(
    "MAKE",
    "make gmake",
    example="make test",
    manifests="Makefile makefile GNUmakefile",
    tasks="test tests check test[-_:]* unittest unit[-_]test* integration[-_]test* e2e[-_]test*",
    operands="ignored",
    options="-j|--jobs=# -l=# -O=# -I|--include-dir= -o|--old-file= -W|--what-if=",
    variants="-f|--makefile|--file=",
    idle="-n|--just-print|--recon|--dry-run -q|--question -t|--touch -v",
    chdir="-C|--directory=",
    variables="TESTS TEST ARGS TESTSUITEFLAGS GTEST_FILTER GTEST_SHARD_INDEX",
    launcher=True,
    select=_select,
)
NINJA = Command(
    "MAKE",
    "ninja",
    tasks="test check check-*",
    operands="ignored",
    options="-C= -j= -k= -l= -d= -w= -f=",
    idle="-n -t=",
    launcher=True,
    select=_select,
)
CMAKE = Command("MAKE", "cmake", hints="test check", options="-t|--target=*", launcher=True, select=_select_cmake)


class Make(LauncherReader):
    boss = "MAKE"
    empty = rf"g?make: (?:{_TEST_TARGET} is up to date|Nothing to be done for {_TEST_TARGET})"


@hookimpl
def clawd_commands() -> list[Command]:
    return [MAKE, NINJA, CMAKE]


@hookimpl
def clawd_readers() -> list[type[Reader]]:
    return [Make]
