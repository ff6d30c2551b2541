import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import pytest

from clawd_wrap.worktree.scratch import ignored
from clawd_wrap.worktree.scratch.copy import Command, ScratchCopy, scratch_folder
from clawd_wrap.worktree.scratch.relocation import Relocation
from clawd_wrap.worktree.scratch.tree import LINK, PLAIN, File, Tree
from tests.support.programs import need

PRINT_TAX = "import shop; print(shop.TAX)"
FINDER = """
import importlib.util, sys
MAPPING = {{"shop": {!r}}}
class Finder:
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, MAPPING[name] + "/__init__.py") if name in MAPPING else None
sys.meta_path.append(Finder)
"""


@pytest.fixture
def shop(folder):
    shop = folder.beside("my shop").init()
    shop.commit({"src/shop/__init__.py": "TAX = 2\n", ".gitignore": "node_modules\n.venv\n*.db\n.env\ndata\n"})
    return shop


def copy_of(repo, *argv, **variables):
    today = Tree.load(repo.location, repo.snapshot())
    scratch = tempfile.mkdtemp(dir=os.environ["HOME"])
    return ScratchCopy(os.path.realpath(scratch), today, [Command(repo.top, argv, os.environ | variables)]), today


def run(copy):
    ((cwd, argv, variables),) = copy.commands
    return subprocess.check_output(argv, cwd=cwd, env=variables, text=True).strip()


def tax_in_the_copy(shop, *argv, **variables):
    copy, today = copy_of(shop, *argv, **variables)
    copy.check_out(today.replacing({"src/shop/__init__.py": File(PLAIN, b"TAX = 7\n")}))
    return run(copy)


def environment_in(folder):
    venv.create(folder, symlinks=True)
    return next(folder.glob("lib/*/site-packages"))


def install_editable(shop, packages, how="pth"):
    packages.mkdir(parents=True, exist_ok=True)
    if how == "pth":
        (packages / "shop.pth").write_text(f"{shop.top}/src\n")
    else:
        (packages / "shop.pth").write_text("import __editable___shop_finder\n")
        (packages / "__editable___shop_finder.py").write_text(FINDER.format(f"{shop.top}/src/shop"))


def test_a_copy_has_the_modes_and_links(repo):
    repo.write({"bin/test": "#!/bin/sh\n"})
    (repo.path / "bin/test").chmod(0o755)
    (repo.path / "link").symlink_to("../nowhere")
    copy, today = copy_of(repo)
    for tree in (today, Tree.load(repo.location, repo.commit())):
        copy.check_out(tree)
        assert type(repo)(copy.top).snapshot() == today.origin


def test_the_next_tree_undoes_a_run_and_leaves_equal_files_alone(shop):
    shop.write({"same.txt": "same", "spoilt.txt": "good", "old/only.txt": "x", "test.db": "empty"})
    copy, today = copy_of(shop, "sh", "-c", "echo evil >spoilt.txt; echo rows >test.db; mkdir out; touch out/x stray")
    before = (copy.top / "same.txt").stat().st_ctime_ns
    run(copy)
    copy.check_out(today.replacing({"old/only.txt": None}))
    assert set(os.listdir(copy.top)) == {".git", ".gitignore", "src", "same.txt", "spoilt.txt", "test.db"}
    assert [(copy.top / name).read_text() for name in ("spoilt.txt", "test.db")] == ["good", "empty"]
    assert (copy.top / "same.txt").stat().st_ctime_ns == before
    assert (shop.path / "test.db").read_text() == "empty"


def test_nothing_is_written_through_a_link(shop):
    copy, today = copy_of(shop)
    outside = shop.beside("outside")
    with pytest.raises(OSError, match="no path for a file"):
        copy.check_out(today.replacing({"way": File(LINK, outside.top.encode()), "way/x": File(PLAIN, b"")}))
    assert not os.listdir(outside.top)


@pytest.mark.parametrize("how", ["pth", "finder"])
@pytest.mark.parametrize("where", [".venv", "../environment"])
def test_an_editable_install_leads_into_the_copy(shop, where, how):
    folder = Path(os.path.normpath(shop.path / where))
    install_editable(shop, environment_in(folder), how)
    assert tax_in_the_copy(shop, f"{where}/bin/python", "-c", PRINT_TAX) == "7"
    assert tax_in_the_copy(shop, "python", "-c", PRINT_TAX, PATH=f"{folder}/bin") == "7"


@pytest.mark.parametrize("how", ["pth", "finder"])
def test_so_does_one_outside_any_virtual_environment(shop, home, how):
    python = os.path.realpath(sys.executable)
    (home / "python").symlink_to(python)
    packages = subprocess.run([python, "-m", "site", "--user-site"], capture_output=True, text=True).stdout.strip()
    install_editable(shop, Path(packages), how)
    assert tax_in_the_copy(shop, "python", "-c", PRINT_TAX, PATH=str(home)) == "7"


def test_a_launcher_is_given_the_environment_that_it_keeps_for_the_real_folder(shop, home):
    install_editable(shop, environment_in(home / "kept"))
    (home / "poetry").write_text(f'#!/bin/sh\n[ $1 = env ] && echo {home}/kept || "$VIRTUAL_ENV/bin/$2" "$3" "$4"\n')
    (home / "poetry").chmod(0o755)
    assert tax_in_the_copy(shop, str(home / "poetry"), "run", "python", "-c", PRINT_TAX) == "7"


def test_an_installer_changes_only_the_copy(shop):
    packages = environment_in(shop.path / ".venv")
    install_editable(shop, packages)
    (packages / "library").mkdir()
    (packages / "library/code.py").touch()
    run(copy_of(shop, "sh", "-ec", "cd .venv/lib/*/site-packages; rm library/code.py; echo elsewhere >shop.pth")[0])
    assert (packages / "library/code.py").exists()
    assert (packages / "shop.pth").read_text() == f"{shop.top}/src\n"


def test_a_workspace_package_is_the_copy_and_others_are_borrowed(shop):
    shop.write({"tax/index.js": "module.exports = 2", "node_modules/ten/index.js": "module.exports = 10"})
    (shop.path / "node_modules/@shop").mkdir()
    (shop.path / "node_modules/@shop/near").symlink_to("../../tax")
    (shop.path / "node_modules/far").symlink_to(shop.path / "tax")
    copy, today = copy_of(shop, need("node"), "-p", "['@shop/near', 'far', 'ten'].map(require).join()")
    copy.check_out(today.replacing({"tax/index.js": File(PLAIN, b"module.exports = 7")}))
    assert run(copy) == "7,7,10"


def test_paths_in_variables_and_ignored_files_lead_into_the_copy(shop):
    shop.write({".env": f"URL=sqlite:///{shop.top}/test.db"})
    shop.beside("library").write({"name": "neighbour"})
    copy, _ = copy_of(shop, "sh", "-c", 'cat .env ../library/name; echo "$DATA"', DATA=f"{shop.top}/data")
    assert run(copy) == f"URL=sqlite:///{copy.top}/test.dbneighbour{copy.top}/data"


@pytest.mark.parametrize("text", ["/usr/src/app", "/apple", "/app.old", "http://app/x", "~/app"])
def test_other_paths_stay(text):
    assert Relocation("/scratch", ["/app"]).text(f"{text}:/app/x -I/app") == f"{text}:/scratch/app/x -I/scratch/app"


def test_a_command_typed_beside_the_project_cannot_reach_the_real_one(shop):
    beside, today = shop.beside("beside"), Tree.load(shop.location, shop.snapshot())
    command = Command(beside.top, ["sh", "-c", 'cd "../my shop" && pwd -P'], os.environ)
    copy = ScratchCopy(os.path.realpath(os.environ["HOME"]), today, [command])
    assert run(copy) == str(copy.top)


def test_cargo_never_builds_in_a_shared_folder(shop):
    shop.write({"Cargo.toml": "", "target/debug/old": ""})
    copy, _ = copy_of(shop, "cargo", "test", "--target-dir", "/shared", CARGO_TARGET_DIR="/shared")
    ((_, argv, variables),) = copy.commands
    assert argv[-1] == variables["CARGO_TARGET_DIR"] == str(copy.top / "target")
    assert not (copy.top / "target").exists()


def test_a_large_ignored_folder_is_left_out_and_named(shop, monkeypatch):
    monkeypatch.setattr(ignored, "FILE_LIMIT", 3)
    shop.write({f"{folder}/{number}": "" for number in range(5) for folder in ("data", "node_modules")})
    copy, _ = copy_of(shop)
    assert copy.ignored.too_large == ["data"]
    assert (copy.top / "node_modules/4").exists() and not (copy.top / "data").exists()


def test_a_folder_that_a_killed_process_left_goes_and_one_in_use_stays(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with scratch_folder() as in_use:
        abandoned = shutil.copytree(in_use, f"{in_use}-old")
        for folder in (in_use, abandoned):
            os.utime(folder, (0, 0))
        with scratch_folder():
            assert os.path.exists(in_use) and not os.path.exists(abandoned)
    assert not os.listdir(tmp_path)
