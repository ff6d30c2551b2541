"""How each family of shells quotes text and spells a choice between patterns."""

import re
from collections.abc import Iterable, Sequence

_PLAIN = re.compile(r"[A-Za-z0-9_./:+-]+")
Branch = tuple[Sequence[str], str]


class Sh:
    """bash and zsh."""

    suffix = "sh"
    first_argument = "${1-}"
    current_word = "$1"

    def quote(self, text: str) -> str:
        is_plain = _PLAIN.fullmatch(text) and text != "esac"  # which ends a list of patterns in bash 3.2
        return text if is_plain else "'" + text.replace("'", "'\\''") + "'"

    def words(self, texts: Iterable[str]) -> str:
        return " ".join(map(self.quote, texts))

    def assign(self, name: str, value: str) -> str:
        return f"{name}={value}"

    def branch(self, globs: Sequence[str], body: str) -> str:
        patterns = ("*".join(piece and self.quote(piece) for piece in glob.split("*")) for glob in globs)
        return f"({'|'.join(patterns)}) {body};;"

    def choice(self, subject: str, branches: Iterable[Branch]) -> str:
        return f"case {subject} in {' '.join(self.branch(*branch) for branch in branches)} esac"

    def listing(self, names: Sequence[str], saved: str) -> str:
        """For clawd_scan: takes `names` as the folder's programs, and fails if it has changed since `saved`."""
        return f'[[ ! $folder -nt {self.quote(saved)} ]] && set -- "$@" {self.words(names)}'

    def export_unless_set(self, name: str, value: str) -> str:
        return f'[ -n "${{{name}-}}" ] || export {name}={self.quote(value)}'

    def source_if_there(self, path: str) -> str:
        return f"[ ! -f {self.quote(path)} ] || . {self.quote(path)}"


class Fish(Sh):
    suffix = "fish"
    first_argument = '"$argv[1]"'
    current_word = '"$word"'

    def quote(self, text: str) -> str:
        return text if _PLAIN.fullmatch(text) else "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"

    def assign(self, name: str, value: str) -> str:
        return f"set {name} {value}"

    def branch(self, globs: Sequence[str], body: str) -> str:
        return f"case {self.words(globs)}; {body};"

    def choice(self, subject: str, branches: Iterable[Branch]) -> str:
        return f"switch {subject}; {' '.join(self.branch(*branch) for branch in branches)} end"

    def listing(self, names: Sequence[str], saved: str) -> str:
        return f'test 0"$times[2]" -lt 0"$times[1]"; and set -a found {self.words(names)}'

    def export_unless_set(self, name: str, value: str) -> str:
        return f'test -n "${name}"; or set -gx {name} {self.quote(value)}'

    def source_if_there(self, path: str) -> str:
        return f"not test -f {self.quote(path)}; or source {self.quote(path)}"


def dialect_of(shell: str) -> Sh:
    return Fish() if shell == "fish" else Sh()
