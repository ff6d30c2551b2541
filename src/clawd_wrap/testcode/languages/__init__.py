"""One module for each language that is read as syntax."""

import functools
import importlib
import posixpath

from clawd_wrap.testcode.language import Language

_BY_EXTENSION = {
    ".py": "python.PYTHON",
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "javascript.JAVASCRIPT"),
    **dict.fromkeys((".ts", ".mts", ".cts"), "javascript.TYPESCRIPT"),
    ".tsx": "javascript.TSX",
    ".go": "go.GO",
    ".rs": "rust.RUST",
    ".rb": "ruby.RUBY",
    ".java": "java.JAVA",
    ".php": "php.PHP",
    ".cs": "csharp.CSHARP",
}
_BOSSES = {
    "python": "PYTEST UNITTEST DJANGO NOSE2 HATCH TOX NOX",
    "javascript": "JEST VITEST MOCHA JASMINE NODE AVA BUN DENO KARMA PLAYWRIGHT CYPRESS",
    "go": "GO GOTESTSUM",
    "rust": "CARGO NEXTEST",
    "ruby": "RSPEC RAILS RAKE MINITEST",
    "java": "MAVEN GRADLE",
    "php": "PHPUNIT PEST ARTISAN",
    "csharp": "DOTNET",
}


def language_of(path: str) -> Language | None:
    place = _BY_EXTENSION.get(posixpath.splitext(path)[1])
    return _load(place) if place else None


def extensions_for(boss: str | None) -> tuple[str, ...]:
    """Those of the files that this runner's tests may be in: all, for one such as `make`."""
    module = next((module for module, bosses in _BOSSES.items() if boss in bosses.split()), "")
    return tuple(
        extension for extension, place in _BY_EXTENSION.items() if not module or place.startswith(f"{module}.")
    )


@functools.cache
def _load(place: str) -> Language:
    module, _, name = place.partition(".")
    language: Language = getattr(importlib.import_module(f"{__name__}.{module}"), name)
    return language
