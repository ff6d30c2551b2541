"""`clawd rematch` and `clawd last TEST` on the real rspec, PHPUnit, mix and Bats."""

import json

import pytest

from tests.support.programs import need

AWKWARD = ["two words", "a[0] (b)", 'it\'s "so"', "^a.*+ | {1}?", "-x", "a/b: c", "x › y #3"]
INNOCENT = ["two words more", "a0 b", "x", "more two words"]
TITLES, PASSING = json.dumps(AWKWARD + INNOCENT, ensure_ascii=False), json.dumps(INNOCENT)

RSPEC = f"""
RSpec.describe "-cart (1)" do
  {TITLES}.each do |title|
    it title do
      File.write(ENV["RAN"], title + "\\n", mode: "a")
      raise "broken: " + title unless {PASSING}.include?(title) || (title != "-x" && File.exist?(ENV["FIXED"]))
    end
  end
end
"""
ONE_LINERS = """
RSpec.describe File do
  describe(".exist?") do
    subject { File.write(ENV["RAN"], "one-liner\\n", mode: "a") && File.exist?(ENV["FIXED"]) }
    it { is_expected.to be true }
    it("is innocent") { subject }
  end
end
"""
PHPUNIT = f"""<?php
namespace Shop;
class CartTest extends \\PHPUnit\\Framework\\TestCase {{
  public static function titles() {{ foreach ({TITLES} as $title) yield $title => [$title]; }}
  /** @dataProvider titles */
  #[\\PHPUnit\\Framework\\Attributes\\DataProvider("titles")]
  public function testIt($title) {{
    file_put_contents(getenv("RAN"), $title . "\\n", FILE_APPEND);
    $this->assertTrue(in_array($title, {PASSING}) || file_exists(getenv("FIXED")), "broken: " . $title);
  }}
}}
"""
MIX = """
defmodule Shop.MixProject do
  use Mix.Project
  def project, do: [app: :shop, version: "0.1.0"]
end
"""
EXUNIT = f"""
defmodule CartTest do
  use ExUnit.Case
  for title <- {TITLES} do
    test title do
      File.write!(System.get_env("RAN"), unquote(title) <> "\\n", [:append])
      fixed = unquote(title) != "-x" and File.exists?(System.get_env("FIXED"))
      assert unquote(title) in {PASSING} or fixed, "broken: " <> unquote(title)
    end
  end
end
"""
BATS_BODY = """{
  echo "$BATS_TEST_DESCRIPTION" | tee -a "$RAN" | sed 's/^/broken: /'
  %s
}
"""


@pytest.fixture
def fight(clawd, project, suite):
    """Fails a command, fixes tests, moves their lines and reruns them; returns those that ran."""

    def run(command, file, source, shown="a[0]", status=1):
        path = project / file
        path.parent.mkdir(exist_ok=True)
        path.write_text(source)
        first = clawd("run", "--", need(command[0]), *command[1:])
        assert first.returncode in (1, 2), first
        report = clawd("last", shown)
        assert shown in report.stdout, report
        assert report.stdout.count("broken: a[0]") >= (shown == "a[0]"), report
        assert "broken: two words" not in report.stdout
        suite.mend()
        path.write_text(source.replace("\n", "\n\n\n"))
        rerun = clawd("rematch", cwd=path.parent)
        assert rerun.returncode == status, rerun
        return suite.ran()

    return run


def still_failing(clawd):
    return [name for boss in json.loads(clawd("status", "--json").stdout)["bosses"] for name in boss["failing"]]


def test_rspec(fight, clawd, project):
    (project / "spec").mkdir()
    (project / "spec/other_spec.rb").write_text(RSPEC.replace("unless", "unless true ||"))
    assert fight(["rspec", "--order", "rand", "-fp"], "spec/-my cart_spec.rb", RSPEC) == sorted(AWKWARD)
    assert still_failing(clawd) == ["spec/-my cart_spec.rb › -cart (1) -x"]


def test_rspec_finds_an_example_that_has_no_description(fight):
    assert fight(["rspec"], "spec/file_spec.rb", ONE_LINERS, "is expected to", status=0) == ["one-liner"]


def test_phpunit(fight):
    assert fight(["phpunit", "tests"], "tests/CartTest.php", PHPUNIT, status=0) == sorted(AWKWARD)


def test_phpunit_reruns_data_sets_whose_labels_have_several_lines(fight):
    source = PHPUNIT.replace('"-x"', r'"-x\nlow", "-x\nhigh"')
    ran = fight(["phpunit", "tests"], "tests/CartTest.php", source, status=0)
    assert ran == sorted([*AWKWARD, "-x", "low", "high"])


def test_mix(fight, clawd, project):
    (project / "mix.exs").write_text(MIX)
    (project / "test").mkdir()
    (project / "test/test_helper.exs").write_text("ExUnit.start()")
    assert fight(["mix", "test"], "test/cart_test.exs", EXUNIT, status=2) == sorted(AWKWARD)
    assert still_failing(clawd) == ["test -x (CartTest)"]


def test_bats(fight, clawd):
    tests = (
        f"@test {json.dumps(title, ensure_ascii=False)} "
        + BATS_BODY % ("true" if title in INNOCENT else "false" if title == "-x" else 'test -e "$FIXED"')
        for title in AWKWARD + INNOCENT
    )
    assert fight(["bats", "test"], "test/cart.bats", "".join(tests)) == sorted(AWKWARD)
    assert still_failing(clawd) == ["-x"]
