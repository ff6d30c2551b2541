import subprocess

from clawd_wrap.shells.saved import saved_code
from tests.support.programs import CHECKOUT, need


def shellcheck(*arguments, **options):
    done = subprocess.run([need("shellcheck"), *arguments], cwd=CHECKOUT, capture_output=True, **options)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


def test_the_repositorys_shell_files():
    folders = ("shell", "action", ".ci", "plugins", "benchmarks", "scripts")
    files = [path for folder in folders for path in (CHECKOUT / folder).rglob("*") if _is_shell(path)]
    assert CHECKOUT / ".ci" / "run" in files
    shellcheck("--external-sources", *files)


def test_the_generated_bash():
    shellcheck("--shell=bash", "-", input=saved_code("bash"))


def _is_shell(path):
    if not path.is_file() or "node_modules" in path.parts:
        return False
    first_line = path.read_bytes().partition(b"\n")[0]
    return path.suffix in (".sh", ".bash") or (first_line.startswith(b"#!") and first_line.endswith((b"/sh", b"bash")))
