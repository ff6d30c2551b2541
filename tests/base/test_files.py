import os
import uuid

from clawd_wrap.base.files import remove_older, write_atomically


def test_only_the_files_of_sessions_are_removed(tmp_path):
    for name in ("notes", "shot.png", str(uuid.uuid4()), f"{uuid.uuid4()}.frames"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    remove_older(str(tmp_path), 60)
    assert sorted(os.listdir(tmp_path)) == ["notes", "shot.png"]


def test_a_users_files_stay_theirs_when_root_writes(tmp_path):
    user = os.getuid() or 54321
    old, new = tmp_path / "settings.json", tmp_path / "a/b/new.json"
    old.touch()
    for path in (tmp_path, old):
        os.chown(path, user, -1)
    for path in (old, new):
        write_atomically(str(path), b"{}")
    assert {path.stat().st_uid for path in (old, new, new.parent, new.parent.parent)} == {user}
