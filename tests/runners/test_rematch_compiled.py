"""`clawd rematch`, `clawd last TEST` and the ledger on the real go and cargo."""

import json

import pytest

from tests.support.programs import TOOLS, need

AWKWARD = ["two words", "a[0] (b)", 'it\'s "so"', "^a.*+$ | {1}?", "-x", "a/b", "tab\t\\d"]
INNOCENT = ["two words more", "a0 b", "x", "a/bb"]

GO = """package PACKAGE

import ("os"; "slices"; "testing")

func check(t *testing.T, broken bool) {
    ran, _ := os.OpenFile(os.Getenv("RAN"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
    ran.WriteString("PACKAGE " + t.Name() + "\\n")
    if _, err := os.Stat(os.Getenv("FIXED")); broken && err != nil {
        t.Error("broken in PACKAGE:", t.Name())
    }
}

func TestNew(t *testing.T) { check(t, "PACKAGE" != "util") }
func TestNewer(t *testing.T) { check(t, false) }
func TestTable(t *testing.T) {
    for _, title := range append(AWKWARD, INNOCENT...) {
        t.Run(title, func(t *testing.T) { check(t, "PACKAGE" == "api" && slices.Contains(AWKWARD, title)) })
    }
}
"""
RUST = """
#[cfg(test)]
fn check(name: &str, broken: bool) {
    use std::{env::var, io::Write};
    let mut ran = std::fs::OpenOptions::new().append(true).create(true).open(var("RAN").unwrap()).unwrap();
    ran.write_all(format!("PLACE {name}\\n").as_bytes()).unwrap();
    assert!(!broken || std::path::Path::new(&var("FIXED").unwrap()).exists(), "broken in PLACE");
}
#[test] fn new() { check("new", "PLACE" != "net/tests/it.rs") }
#[test] fn newer() { check("newer", false) }
"""


def write(project, path, text):
    (project / path).parent.mkdir(parents=True, exist_ok=True)
    (project / path).write_text(text)


def last(clawd):
    return json.loads(clawd("last", "--json").stdout)


@pytest.fixture(autouse=True)
def rematch(clawd, suite, monkeypatch):
    """Fixes the tests and reruns them; returns those that ran."""
    monkeypatch.setenv("GOCACHE", str(TOOLS / "go-cache"))  # a cold cache compiles the standard library

    def run():
        suite.mend()
        result = clawd("rematch")
        assert result.returncode == 0, result
        # Every step clears its own tests. The boss is down, and the K.O. is left to the whole suite.
        assert [boss["hp"] for boss in json.loads(clawd("status", "--json").stdout)["bosses"]] == [0]
        return suite.ran()

    return run


def test_go(clawd, project, rematch):
    write(project, "go.mod", "module example.com/shop\n\ngo 1.22\n")
    source = GO
    for name, titles in {"AWKWARD": AWKWARD, "INNOCENT": INNOCENT}.items():
        source = source.replace(name, f"[]string{{{json.dumps(titles)[1:-1]}}}")
    for package in ("api", "store", "util"):
        write(project, f"{package}/a_test.go", source.replace("PACKAGE", package))
    clawd("run", "--", need("go"), "test", "-vet=off", "./...", timeout=600)
    failing = last(clawd)["failing"]
    assert len(failing) == len(AWKWARD) + 2
    report = clawd("last", "example.com/shop/store.TestNew").stdout
    assert ("broken in store" in report, "broken in api" in report) == (True, False)
    assert rematch() == sorted(name.removeprefix("example.com/shop/").replace(".", " ", 1) for name in failing)


def test_cargo(clawd, project, rematch):
    write(project, "Cargo.toml", '[workspace]\nmembers = ["core-x", "net"]\nresolver = "2"\n')
    for package in ("core-x", "net"):
        write(project, f"{package}/Cargo.toml", f'[package]\nname = "{package}"\nversion = "0.1.0"\nedition = "2021"\n')
        for place in (f"{package}/src/lib.rs", f"{package}/tests/it.rs"):
            write(project, place, RUST.replace("PLACE", place))
    clawd("run", "--", need("cargo"), "test", "-q", "--no-fail-fast", timeout=600)
    report = clawd("last", "net::new").stdout
    assert ("broken in net/src" in report, "broken in core-x" in report) == (True, False)
    assert rematch() == ["core-x/src/lib.rs new", "core-x/tests/it.rs new", "net/src/lib.rs new"]


def test_a_red_cargo_run_tells_fixed_from_deleted_at_any_verbosity(clawd, project):
    write(project, "Cargo.toml", '[package]\nname = "my-crate"\nversion = "0.1.0"\nedition = "2021"\n')
    kept = "#[test]\nfn still() { panic!() }\n#[test]\nfn mended() { assert_eq!(rate(), 2) }\n"
    write(project, "src/lib.rs", kept + "pub fn rate() -> u8 { 1 }\n#[test]\nfn dropped() { panic!() }\n")
    clawd("run", "--", need("cargo"), "test", timeout=600)
    write(project, "src/lib.rs", kept + "pub fn rate() -> u8 { 2 }\n")
    clawd("run", "--", "cargo", "test", "-q", timeout=600)
    changes = [last(clawd)[key] for key in ("failing", "fixed", "vanished", "broke")]
    assert changes == [["still"], ["mended"], ["dropped"], []]
