"""RSpec."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial

from clawd_runners._line_filters import at_lines, line_filters
from clawd_runners._selecting import Answer, all_of, any_of, decided, in_paths, other_filters, searches, values
from clawd_runners.ruby.rake import passed_through_rake
from clawd_runners.ruby.rspec_output import ADDRESS
from clawd_wrap.api import Arguments, Command, Failure, Invocation, Selection, excerpt, hookimpl, untwinned

RSPEC = Command(
    "RSPEC",
    "rspec",
    example="bundle exec rspec",
    locations="bin/rspec",
    manifests="Gemfile .rspec",
    options="""
        -f|--format= -o|--out= -r|--require= -I= --order= --seed= -p|--profile=#
        --failure-exit-code= --error-exit-code= --deprecation-out= --drb-port=
    """,
    filters="""
        -e|--example= -E|--example-matches= -t|--tag= -P|--pattern= --exclude-pattern= --only-failures
        -n|--next-failure --default-path=
    """,
    shifting="--only-failures --next-failure",
    variants="-O|--options=",
    idle="-v --init --dry-run --bisect",
    fail_fast="--fail-fast",
    options_variable="SPEC_OPTS",
    stops_early=lambda arguments: arguments.has("--next-failure"),
)


_GENERATED = re.compile(r" (?:is expected (?:not )?to|should) ")
_WHOLE = r"\A\s*(?:{})\s*\z"
_LITERALS = re.compile(r"\\A\\s\*\(\?:((?>(?:\\\W|\\h\+|[^\\()\[.*+?{^$])*))\)\\s\*\\z")
_KNOWN = ("--example", "--example-matches", "--only-failures", "--next-failure")


def _title(failure: Failure) -> str:
    return untwinned(failure.name)[0].partition(" › ")[2]


def _descriptions(failure: Failure) -> list[str]:
    """What filters may see. Until it runs, an example without a description has just its group's."""
    title = _title(failure)
    return [title, failure.name.partition(" › ")[2], *(title[: cut.start()] for cut in _GENERATED.finditer(title))]


def _pattern(description: str) -> str:
    return re.escape(description).replace(ADDRESS, r"0x\h+")


def _picks(selection: Selection, folder: str, failure: Failure) -> Answer:
    located = line_filters(selection, folder)
    file = failure.file or failure.name
    if file in located:  # which overrules the other filters
        return at_lines(located[file], failure)
    unknown = any(word.startswith(("-", "$")) for word in other_filters(selection, *_KNOWN))
    described = {_is_described(selection, description) for description in _descriptions(failure)}
    return all_of(
        [in_paths(selection, file), described.pop() if len(described) == 1 else None, None if unknown else True]
    )


def _is_described(selection: Selection, description: str) -> Answer:
    answers: list[Answer] = [text in description for text in values(selection, "--example")]
    answers += [_matches(pattern, description) for pattern in values(selection, "--example-matches")]
    return any_of(answers) if answers else True


def _matches(pattern: str, description: str) -> Answer:
    if (literals := _literals(pattern)) is not None:
        return _pattern(description) in literals
    return searches(pattern, description)


@lru_cache(maxsize=8)
def _literals(pattern: str) -> frozenset[str] | None:
    """The choices of a pattern such as a rematch's, which may be thousands."""
    listed = _LITERALS.fullmatch(pattern)
    return frozenset(re.findall(r"(?>(?:\\.|[^\\|])+)", listed[1])) if listed else None


@hookimpl
def clawd_commands() -> list[Command]:
    return [RSPEC]


@hookimpl
def clawd_selected(boss: str, selection: Selection, folder: str, failures: Sequence[Failure]) -> dict[str, bool] | None:
    if boss != RSPEC.boss:
        return None
    own = passed_through_rake(RSPEC, selection, folder, "SPEC", "SPEC_OPTS")
    return decided(failures, partial(_picks, own, folder)) if own else {}


@hookimpl
def clawd_rematch(boss: str, invocation: Invocation, failures: Sequence[Failure]) -> list[list[str]] | None:
    if not boss == invocation.boss == RSPEC.boss:
        return None
    if not all(failure.name for failure in failures):
        return [list(invocation.argv)]
    kept = Arguments.of(RSPEC, invocation).without_selection("--fail-fast", "--format", "--out")
    start = [*invocation.argv[: invocation.arguments_at], *kept, "--format=documentation"]
    unloaded = [failure.name for failure in failures if not _title(failure) and failure.name.endswith(".rb")]
    examples = [failure for failure in failures if (failure.file or failure.name) not in unloaded]
    if not all(failure.file for failure in examples):
        return None
    titles = dict.fromkeys(_pattern(description) for failure in examples for description in _descriptions(failure))
    chosen = f"--example-matches={_WHOLE.format('|'.join(titles))}"
    by_title = [[*start, chosen, *_operands(failure.file or "" for failure in examples)]] if examples else []
    return [[*start, *_operands(unloaded)], *by_title] if unloaded else by_title


def _operands(files: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(posixpath.join(".", file) for file in files))


@hookimpl
def clawd_excerpt(boss: str, failure: Failure, lines: Sequence[str]) -> list[str] | None:
    if boss != RSPEC.boss or "Failures:" not in lines:
        return None
    start = rf"  \d+\) {re.escape(_title(failure)).replace(ADDRESS, '0x[0-9a-f]+')} *(?:FIXED)?$"
    return excerpt(lines[lines.index("Failures:") :], start, r"  \d+\) |\S", nth=untwinned(failure.name)[1])
