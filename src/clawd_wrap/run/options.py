"""The options of `clawd run`, parsed by hand because importing click would delay the child."""

_SWITCHES = {"--pty": ("pty", True), "--no-pty": ("pty", False), "--quiet": ("quiet", True), "-q": ("quiet", True)}
_VALUED = {"--runner": "runner", "--report": "report", "--added": "added"}


class Options:
    """Not a NamedTuple, which would import typing."""

    def __init__(
        self,
        argv: list[str],
        *,
        pty: bool | None = None,
        quiet: bool = False,
        runner: str | None = None,
        report: str | None = None,
    ) -> None:
        self.argv = argv
        self.pty = pty
        self.quiet = quiet
        self.runner = runner
        self.report = report
        self.nested = False
        self.added = ""  # START:STOP, the words of `argv` that a rematch added for this once

    def lasting_argv(self) -> tuple[str, ...]:
        start, _, stop = self.added.partition(":")
        if start.isdecimal() and stop.isdecimal():
            return (*self.argv[: int(start)], *self.argv[int(stop) :])
        return tuple(self.argv)


def parse(arguments: list[str]) -> Options | None:
    """None if the arguments ask for help or are wrong."""
    options = Options(list(arguments))
    rest = options.argv
    while rest and rest[0].startswith("-") and rest[0] != "-":
        word = rest.pop(0)
        name, equals, value = word.partition("=")
        if word == "--":
            break
        if word in _SWITCHES:
            setattr(options, *_SWITCHES[word])
        elif name in _VALUED and (equals or rest):
            setattr(options, _VALUED[name], value if equals else rest.pop(0))
        else:
            return None
    return options if rest else None
