"""Tells by its path whether a file belongs to the tests or to what they test."""

import enum
import re


class Role(enum.Enum):
    TEST = "test"
    """Tests, and their helpers, fixtures and data."""
    EXPECTATION = "expectation"
    """A stored snapshot or golden file."""
    CONFIGURATION = "configuration"
    MANIFEST = "manifest"
    """May configure the tests beside the build or the dependencies."""
    SUBJECT = "subject"
    DOCUMENT = "document"
    """Neither breaks nor fixes a test."""


_TEST_FOLDERS = frozenset(
    ["test", "tests", "__tests__", "__mocks__", "__fixtures__", "spec", "specs", "testdata", "e2e", "cypress", "t"]
)
_EXPECTATION_FOLDERS = frozenset(["__snapshots__", "__image_snapshots__", "golden", "goldens"])
_EXPECTATION = r"\.(?:snap|snapshot|ambr|golden)$|\.(?:approved|verified)\."
_EXPECTATION_AMONG_TESTS = r"(?i)expect|golden|snapshot|baseline|\bwant|\.(?:out|stdout|stderr)$"
_TEST = (
    r"^(?:tests?[._](?!.*go$)|conftest\.py$|setupTests\.|(?:jest|vitest)[.-]setup\.|spec_helper\.)|[._-]tests?\.\w+$|Tests?\.(?:cs|php)$|\.bats$"
    r"|[._-](?:spec|cy)\.(?:[cm]?[jt]sx?|rb|lua|cr)$"
)
_SOURCE = (".py", ".js", ".ts", ".go", ".rs", ".rb", ".java", ".php", ".cs")
_CONFIGURATION = (
    r"^(?:\.?pytest\.(?:ini|toml)|tox\.(?:ini|toml)|noxfile\.py|\.rspec|\.mocharc\.\w+|nextest\.toml|jasmine\.\w+"
    r"|phpunit[\w.]*|testng\.xml|junit-platform\.properties|xunit\.runner\.json|(?:run[_-]?)?tests?\.sh)$"
    r"|^(?:jest|vitest|playwright|cypress|karma|ava)[.-](?:conf|workspace)|\.runsettings$"
)
_MANIFEST = (
    r"^(?:pyproject\.toml|setup\.cfg|package\.json|composer\.json|deno\.json|Cargo\.toml|(?:GNUm|M|m)akefile|[Jj]ustfile"
    r"|Rakefile|pom\.xml|build\.gradle(?:\.kts)?|vite\.config\.\w+)$|\.csproj$"
)
_DEPENDENCIES = r"requirements|\.lock$|-lock\.|^go\.(?:mod|sum)$|^Gemfile|^Dockerfile|compose\.ya?ml$"
_LEFT_BY_RUNS = r"\.pyc$|^\.coverage$|^(?:coverage|junit)\.xml$|^coverage\.out$|^lcov\.info$|\.result\.cache$"
_TOOL_FOLDERS = frozenset([".claude", ".vscode", ".idea", ".pytest_cache", ".phpunit.cache", ".nyc_output", "htmlcov"])
_DOCUMENT = r"\.(?:md|rst|adoc|log)$|^(?:README|CHANGE|LICEN[CS]E|NOTES|TODO|AUTHORS)|^\.(?:git|editorconfig|prettier)"


def role_of(path: str, root: str = "") -> Role:
    """`root` is the suite's folder, whose own name says nothing of what is in it."""
    *above, name = path.removeprefix(f"{root}/").split("/")
    if re.search(_LEFT_BY_RUNS, name) or not _TOOL_FOLDERS.isdisjoint(above):
        return Role.DOCUMENT
    if re.search(_MANIFEST, name):
        return Role.MANIFEST
    if re.search(_CONFIGURATION, name):
        return Role.CONFIGURATION
    if re.search(_EXPECTATION, name) or not _EXPECTATION_FOLDERS.isdisjoint(above):
        return Role.EXPECTATION
    if re.search(_DEPENDENCIES, name) and not re.search(_TEST, name):
        return Role.SUBJECT
    if _is_among_tests(above):
        is_stored = re.search(_EXPECTATION_AMONG_TESTS, "/".join([*above[-1:], name])) and not name.endswith(_SOURCE)
        is_stored = is_stored and not re.search(_TEST, name.removeprefix("test"))
        return Role.EXPECTATION if is_stored else Role.TEST
    if re.search(_DOCUMENT, name) or above[:1] == [".github"]:
        return Role.DOCUMENT
    return Role.TEST if re.search(_TEST, name) else Role.SUBJECT


def _is_among_tests(folders: list[str]) -> bool:
    if folders[:1] in (["spec"], ["specs"], ["t"]):  # deeper down, these are as often code
        return True
    return any(folder.lower() in _TEST_FOLDERS or folder.endswith(("Tests", ".Test", "_tests")) for folder in folders)


def belongs_to_tests(path: str, root: str = "") -> bool:
    """The whole file does. One of another role may still hold some tests or their settings."""
    return role_of(path, root) in (Role.TEST, Role.EXPECTATION, Role.CONFIGURATION)


def folders(path: str) -> list[str]:
    """Those that hold it, outermost first."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:depth]) for depth in range(len(parts) + 1)]


def stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
