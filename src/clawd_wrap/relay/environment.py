"""The environment as the caller gave it. In the C locale, Python sets LC_CTYPE to a UTF-8 one as it starts."""

import os
import sys

PROC_FILE = "/proc/self/environ"
_COERCED_LOCALES = (b"C.UTF-8", b"C.utf8", b"UTF-8")


def original_environment() -> dict[bytes, bytes]:
    try:
        with open(PROC_FILE, "rb") as file:
            entries = [entry.partition(b"=") for entry in file.read().split(b"\0")]
    except OSError:
        return without_coercion(dict(os.environb))
    return {name: value for name, equals, value in entries if name and equals}


def without_coercion(environment: dict[bytes, bytes]) -> dict[bytes, bytes]:
    """An LC_CTYPE that Python replaced had the effect of "C", which is all that can still be known of it."""
    if environment.get(b"LC_CTYPE") not in _COERCED_LOCALES or environment.get(b"LC_ALL") or not _was_coerced():
        return environment
    # A variable that Python added comes last, and it adds none while LANG works.
    if list(environment)[-1] != b"LC_CTYPE" or _is_installed(os.fsdecode(environment.get(b"LANG", b""))):
        return {**environment, b"LC_CTYPE": b"C"}
    return {name: value for name, value in environment.items() if name != b"LC_CTYPE"}


def _was_coerced() -> bool:
    if sys.version_info >= (3, 14):
        import ctypes

        ctypes.pythonapi.PyConfig_Get.restype = ctypes.py_object
        return bool(ctypes.pythonapi.PyConfig_Get(b"coerce_c_locale"))
    # Older ones do not say, but only the C locale makes them turn on UTF-8 mode unasked.
    asked = os.environ.get("PYTHONUTF8") and not sys.flags.ignore_environment
    return bool(sys.flags.utf8_mode) and not asked


def _is_installed(name: str) -> bool:
    import locale

    if name in ("", "C", "POSIX"):
        return False
    ours = locale.setlocale(locale.LC_CTYPE)
    try:
        locale.setlocale(locale.LC_CTYPE, name)
    except locale.Error:
        return False
    locale.setlocale(locale.LC_CTYPE, ours)
    return True
