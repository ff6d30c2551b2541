"""dotnet test."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from clawd_runners._selecting import Answer, all_of, any_of, decided, from_root, holds, negated, values
from clawd_runners._shared import split_before
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Selection, hookimpl, untwinned

_PLATFORM_FILTERS = ("--filter-class", "--filter-method", "--filter-namespace")
_CONDITION = re.compile(r"(?:(?P<property>\w++) *+(?P<operator>!?[=~]))? *+(?P<value>[\w.+]++)")


def _select(arguments: Arguments) -> Selection:
    projects = [word for word in arguments.operands if not word.endswith((".sln", ".slnx")) and not _is_switch(word)]
    by_property = [word for word in arguments.words if "vstesttestcasefilter=" in word.lower()]
    return arguments.selection(paths=(), filters=[word for word in (*projects, *by_property) if word != "."])


def _is_switch(word: str) -> bool:
    """MSBuild's /p:Name=Value, or a run setting."""
    return "=" in word or (word.startswith("/") and ":" in word)


DOTNET = Command(
    "DOTNET",
    "dotnet",
    example="dotnet test",
    manifests="*.sln *.slnx *.csproj *.fsproj *.vbproj",
    verbs=("test",),
    forwards="options",
    options="""
        -c|--configuration= -l|--logger= -v|--verbosity= -r|--runtime= -o|--output= -s|--settings= -a|--arch=
        -d|--diag= -e|--environment= -p|--property= --os= --collect= --results-directory= --test-adapter-path=
        --artifacts-path= --solution= --blame-hang-timeout= --blame-hang-dump-type= --blame-crash-dump-type=
    """,
    filters="""
        --filter= -f|--framework= --project= --test-modules= --filter-class= --filter-method= --filter-namespace=
        --filter-trait= --treenode-filter= --filter-not-class= --filter-not-method= --filter-not-namespace=
        --filter-not-trait= --filter-query= --filter-uid=
    """,
    idle="-t|--list-tests",
    variables="VSTestTestCaseFilter",
    clusters=False,
    select=_select,
)


@hookimpl
def clawd_commands() -> list[Command]:
    return [DOTNET]


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == DOTNET.boss:
        return None
    arguments = Arguments.of(DOTNET, invocation)
    if arguments.has(*_PLATFORM_FILTERS):
        # xUnit 3 on the testing platform, which refuses --filter.
        methods = dict.fromkeys(map(_method, failures))
        picks = [word for method in methods for word in ("--filter-method", method)]
        words = [*arguments.without(*_PLATFORM_FILTERS), *picks]
        return [[*invocation.argv[: invocation.arguments_at], *words]] if all(methods) else None
    conditions = dict.fromkeys(map(_condition, failures))
    own, settings = split_before(arguments.without("--filter"))
    words = [*own, "--filter", "|".join(conditions), *settings]
    return [[*invocation.argv[: invocation.arguments_at], *words]] if all(conditions) else None


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != DOTNET.boss:
        return None
    projects = [
        word.removeprefix("--project=") for word in selection.filters if re.match(r"--project=|[^-][^=]*+$", word)
    ]
    expressions = [_alternatives(expression) for expression in values(selection, "--filter")]
    groups = {option: given for option in _PLATFORM_FILTERS if (given := values(selection, option))}
    known = len(projects) + len(expressions) + sum(map(len, groups.values()))
    if known < len(selection.filters) or selection.target or len(expressions) > 1:
        return {}

    def picked(failure: Failure) -> Answer:
        return all_of(
            [
                *(_in_project(from_root(folder, project), failure) for project in projects),
                *(any_of(all_of(_meets(one, failure) for one in part) for part in parts) for parts in expressions),
                *(any_of(_fits(option, pattern, failure) for pattern in given) for option, given in groups.items()),
            ]
        )

    return decided(failures, picked)


def _method(failure: Failure) -> str:
    """Frameworks print the whole name or only the method's, and any arguments after it. "" for a display name."""
    match = re.match(r"([\w.+]++)(?: ?[(<]|$)", untwinned(failure.name)[0])
    return match[1] if match else ""


def _file_stem(failure: Failure) -> str:
    return re.split(r"[\\/]", failure.file or "")[-1].partition(".")[0]


def _condition(failure: Failure) -> str:
    """A display name cannot be picked, which leaves the class that its file is named after."""
    if method := _method(failure):
        is_whole = "." in method and method == untwinned(failure.name)[0]
        return f"FullyQualifiedName{'=' if is_whole else '~'}{method}"
    return f"FullyQualifiedName~{stem}." if (stem := _file_stem(failure)).isidentifier() else ""


def _alternatives(expression: str) -> list[list[re.Match[str] | None]]:
    """The conditions between `|` and `&`, with None for one that is not understood."""
    if "(" in expression or "\\" in expression:
        return [[None]]
    return [[_CONDITION.fullmatch(one.strip()) for one in part.split("&")] for part in expression.split("|")]


def _meets(condition: re.Match[str] | None, failure: Failure) -> Answer:
    if not condition or (condition["property"] or "FullyQualifiedName").lower() != "fullyqualifiedname":
        return None
    operator, value = condition["operator"] or "~", condition["value"].lower()
    method, owner = _method(failure).lower(), _file_stem(failure).lower()
    answer: Answer
    if "." in method:
        answer = value in method if "~" in operator else value == method
    else:
        # The start of the name is not printed, so a value that is not found may be there.
        tail = f"{owner}.{method}" if owner else method
        found = "~" in operator and value in tail
        answer = found or bool(owner and method and f".{value}".endswith(f".{tail}")) or None
    return negated(answer) if operator.startswith("!") else answer


def _fits(option: str, pattern: str, failure: Failure) -> Answer:
    levels = _method(failure).split(".")
    name = ".".join(levels[: len(levels) - {"--filter-method": 0, "--filter-class": 1}.get(option, 2)])
    return fnmatchcase(name.lower(), pattern.lower()) if len(levels) > 1 and "[" not in pattern else None


def _in_project(project: str, failure: Failure) -> Answer:
    """A project may also compile files from elsewhere."""
    folder = posixpath.dirname(project) if project.endswith("proj") else project
    return bool(failure.file and holds(folder or ".", failure.file)) or None
