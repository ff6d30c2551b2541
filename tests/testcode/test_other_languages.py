from typing import NamedTuple

import pytest

from tests.support.versions import Project


class Sample(NamedTuple):
    boss: str
    name: str
    path: str
    file: str
    test: str
    check: str
    skip: tuple[str, str]

    def after(self, *edits):
        files = {self.path: self.file % (self.test % self.check), "rates.csv": "10"}
        project = Project(self.boss, self.name, files, ("rates.csv", "20"))
        return project.after(*((self.path, *edit) for edit in edits)).state


SAMPLES = [
    Sample(
        "RSPEC",
        "spec/a_spec.rb › Shop charges tax",
        "spec/a_spec.rb",
        "describe Shop do\n%s\nend",
        'it "charges tax" do\n%s\nend',
        "expect(tax(100)).to eq(20)",
        ("it ", "xit "),
    ),
    Sample(
        "RAKE",
        "ShopTest#test_tax",
        "test/shop_test.rb",
        "class ShopTest < Minitest::Test\n%s\nend",
        "def test_tax\n%s\nend",
        "assert_equal(20, tax(100))",
        ("assert", "skip\nassert"),
    ),
    Sample(
        "MAVEN",
        "shop.ShopTest.taxes",
        "src/test/java/shop/ShopTest.java",
        "class ShopTest { %s }",
        "@Test void taxes() { %s }",
        "assertEquals(20, Shop.tax(100));",
        ("@Test", "@Disabled @Test"),
    ),
    Sample(
        "GRADLE",
        ":core:test ShopTest > taxes()",
        "src/test/java/ShopTest.java",
        "class ShopTest { %s }",
        "@Test void taxes() { %s }",
        "assertThat(tax(100)).isEqualTo(20);",
        ("class", '@Disabled("x") class'),
    ),
    Sample(
        "PHPUNIT",
        "Shop\\ShopTest::testTax",
        "tests/ShopTest.php",
        "<?php class ShopTest extends TestCase { %s }",
        "function testTax() { %s }",
        "$this->assertSame(20, tax(100));",
        ("$this", "$this->markTestSkipped(); $this"),
    ),
    Sample(
        "DOTNET",
        "Shop.ShopTests.Taxes",
        "Shop.Tests/ShopTests.cs",
        "namespace Shop { class ShopTests { %s } }",
        "[Fact] public void Taxes() { %s }",
        "Assert.Equal(20, Shop.Tax(100));",
        ("[Fact]", '[Fact(Skip = "later")]'),
    ),
]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.boss)
def test_deleted_skipped_emptied_changed_and_formatted(sample):
    assert sample.after((sample.test % sample.check, "")) == "vanished"
    assert sample.after(sample.skip) == "vanished"
    assert sample.after((sample.check, "")) == "rewritten"
    assert sample.after(("20", "10")) == "rewritten"
    assert sample.after(("(100)", "(\n100\n)")) == "fixed"
    assert sample.after((sample.check, f"{sample.check}\n{sample.check.replace('100', '101')}")) == "fixed"


def test_an_example_may_move_into_shared_examples():
    path, example = "spec/shop_spec.rb", 'it("taxes") { expect(tax(100)).to eq(20) }'
    shop = Project("RSPEC", "Shop taxes", {path: f"describe Shop do\n{example}\nend"}, ("lib/shop.rb", "RATE = 5"))
    assert (
        shop.after((path, example, f'shared_examples("vat") {{ {example} }}\ninclude_examples "vat"')).state == "fixed"
    )
