"""Projects held in dicts, and edits to them."""

from clawd_wrap.sdk.outcome import Failure, Outcome
from clawd_wrap.testcode.languages import language_of
from clawd_wrap.testcode.verdicts import judge
from clawd_wrap.testcode.versions import Change


class Version:
    def __init__(self, files):
        self.files = files

    def entries(self):
        return self.files

    def read(self, paths):
        found = {path: self.files.get(path) for path in paths}
        return {
            path: data.encode() if isinstance(data, str) else data for path, data in found.items() if data is not None
        }


def change(before, after):
    paths = [path for path in {*before, *after} if before.get(path, 0) != after.get(path, 0)]
    return Change(Version(before), Version(after), paths)


def edited(files, *edits):
    """An edit is (path, old, new), (path, content), or (path,) to delete the file."""
    files = dict(files)
    for path, *texts in edits:
        if len(texts) == 2:
            assert texts[0] in files[path]
            files[path] = files[path].replace(*texts)
        elif texts:
            files[path] = texts[0]
        else:
            del files[path]
    return files


class Project:
    """Has a failing test. `fix` goes with every edit, so that the rule for files cannot be what decides."""

    def __init__(self, boss, failure, files, fix):
        self.boss, self.files, self.fix = boss, files, fix
        self.failure = Failure(failure) if isinstance(failure, str) else failure

    def starting(self, *edits, name=None):
        failure = self.failure._replace(name=name or self.failure.name)
        return Project(self.boss, failure, edited(self.files, *edits), self.fix)

    def after(self, *edits, **outcome):
        return self.after_only(self.fix, *edits, **outcome)

    def after_only(self, *edits, **outcome):
        versions = change(self.files, edited(self.files, *edits))
        return judge(versions, [self.failure], Outcome(self.boss, **outcome))[self.failure.name]


_SNIPPETS = {
    "py": ("PYTEST", "test_a.py", "def test_it():\n    @\n"),
    "js": ("JEST", "a.test.js", "test('it', async () => {\n@\n});\n"),
    "go": ("GO", "a_test.go", "package a\nfunc TestIt(t *testing.T) {\n@\n}\n"),
    "rs": ("CARGO", "tests/a.rs", "#[test]\nfn it() {\n@\n}\n"),
    "rb": ("RSPEC", "spec/a_spec.rb", "it 'it' do\n@\nend\n"),
    "java": ("MAVEN", "test/ATest.java", "class ATest { @Test void it() {\n@\n} }\n"),
    "php": ("PHPUNIT", "tests/ATest.php", "<?php class ATest { function testIt() {\n@\n} }\n"),
    "cs": ("DOTNET", "ATest.cs", "class ATest { [Fact] void It() {\n@\n} }\n"),
}


def snippet(language, before, after):
    """The verdict on a test whose body was replaced, beside a change of something that it tests."""
    boss, path, frame = _SNIPPETS[language]
    old, new = (frame.replace("@\n", body.replace("\n", "\n    ") + "\n") for body in (before, after))
    name = "ATest.it" if language in ("java", "php", "cs") else "it"
    project = Project(boss, Failure(name, path), {path: old, "rates.csv": "1"}, ("rates.csv", "2"))
    # A test that is not found, or does not parse, would count as fixed whatever it says.
    assert project.after((path, frame.replace("@\n", "g();\n"))).state == "rewritten"
    assert language_of(path).tree(new.encode())
    return project.after((path, new))
