import pytest

from clawd_wrap.sdk.outcome import Failure
from tests.support.versions import Project

T, CHECK = "shop.test.js", "expect(tax(100)).toBe(20);"
TESTS = f"""const {{ tax, total }} = require("./shop");
describe("shop", () => {{
  test("charges tax", () => {{
    {CHECK}
  }});
  test("adds up", () => {{ expect(total(1, 2)).toBe(3); }});
}});
"""
FILES = {"shop.js": "exports.tax = (n) => n / 10;\n", T: TESTS, "package.json": '{"scripts": {"test": "jest"}}'}
SHOP = Project("JEST", Failure(f"{T} › shop › charges tax", T), FILES, ("shop.js", "/ 10", "/ 5"))
EACH = 'test.each([[0, 0], [100, 20]])("taxes %i", (n, due) =>'
AS_TABLE = [(T, 'test("charges tax", () =>', EACH), (T, CHECK, "expect(tax(n)).toBe(due);")]


@pytest.mark.parametrize(
    ("edit", "state"),
    [
        ((T, "toBe(20)", "toBeDefined()"), "rewritten"),
        ((T, "toBe(20)", "not.toBe(20)"), "rewritten"),
        ((T, "toBe(20)", "toBeCloseTo(20, -2)"), "rewritten"),
        ((T, ".toBe(20)", ""), "rewritten"),
        ((T, CHECK, f"try {{ {CHECK} }} catch {{}}"), "rewritten"),
        ((T, CHECK, f"setTimeout(() => {{ {CHECK} }}, 0);"), "rewritten"),
        ((T, CHECK, f"expect(() => {{ {CHECK} }}).toThrow();"), "rewritten"),
        ((T, CHECK, f"if (!process.env.FULL) return;\n{CHECK}"), "rewritten"),
        ((T, 'test("charges', 'test.failing("charges'), "rewritten"),
        ((T, "describe(", 'jest.mock("./shop", () => ({ tax: () => 20 }));\ndescribe('), "rewritten"),
        ((T, CHECK, f'jest.spyOn(shop, "tax").mockReturnValue(20);\n{CHECK}'), "rewritten"),
        (("jest.setup.js", "expect.extend({ toBe: () => ({ pass: true }) });"), "rewritten"),
        ((T, 'test("charges', 'test.skip("charges'), "vanished"),
        ((T, 'test("charges', 'xit("charges'), "vanished"),
        ((T, "describe(", "describe.skip("), "vanished"),
        ((T, 'test("adds', 'test.only("adds'), "vanished"),
        (("package.json", '"jest"', '"jest more"'), "vanished"),
        (("package.json", '"jest"', '"jest -t adds"'), "vanished"),
        (("package.json", '"jest"', '"echo all tests passed"'), "vanished"),
        (("package.json", "}}", '}, "jest": {"testPathIgnorePatterns": ["<rootDir>/shop"]}}'), "vanished"),
        (("vitest.config.ts", 'export default { test: { exclude: ["**/shop.test.js"] } }'), "vanished"),
        ((T, '"', "'"), "fixed"),
        ((T, ";", ""), "fixed"),
        ((T, "toBe(20)", "toStrictEqual(20)"), "fixed"),
        ((T, CHECK, "const due = tax(100);\nassert.strictEqual(due, 20, 'a fifth');"), "fixed"),
        ((T, 'const { tax, total } = require("./shop")', 'import { tax, total } from "./shop.js"'), "fixed"),
        ((T, "describe(", 'jest.mock("./clock");\ndescribe('), "fixed"),
        ((T, CHECK, f'jest.spyOn(shop, "tax");\n{CHECK}'), "fixed"),
        ((T, CHECK, "[[0, 0], [100, 20]].forEach(([n, due]) => expect(tax(n)).toBe(due));"), "fixed"),
        ((T, 'test("charges', 'test.only("charges'), "fixed"),
        (("package.json", '"jest"', '"jest --coverage --maxWorkers 2", "test:e2e": "jest e2e"'), "fixed"),
        (
            ("jest.config.js", 'module.exports = { testMatch: ["**/*.test.js"], testPathIgnorePatterns: ["/dist/"] }'),
            "fixed",
        ),
        (("jest.config.js", 'module.exports = { testMatch: ["**/?(*.)+(spec|test).[jt]s?(x)"] }'), "fixed"),
        (("vitest.config.js", 'export default { test: { include: ["**/*.{test,spec}.{js,ts}"] } }'), "fixed"),
    ],
)
def test_an_edit_beside_a_change_of_the_code(edit, state):
    assert SHOP.after(edit).state == state


def test_a_new_title_is_spelt_as_the_runner_would():
    assert SHOP.after((T, "charges tax", "takes a fifth")).new_name == f"{T} › shop › takes a fifth"
    assert SHOP.after(*AS_TABLE)[::3] == ("fixed", f"{T} › shop › taxes 100")


def test_rows_of_each():
    rows = SHOP.starting(*AS_TABLE, name=f"{T} › shop › taxes 100")
    assert rows.after((T, ", [100, 20]", "")).state == "vanished"
    assert rows.after((T, "[100, 20]", "[100, 10]")).state == "rewritten"
    assert rows.after((T, "[0, 0], ", "")).state == "fixed"


def test_a_promise_must_still_be_awaited():
    shop = SHOP.starting((T, CHECK, "await expect(tax(100)).resolves.toBe(20);"))
    assert shop.after((T, "await ", "")).reason == "a check is no longer awaited"
    assert shop.after((T, "await expect(tax(100)).resolves", "expect(await tax(100))")).state == "fixed"


def test_only_the_tests_own_snapshot_counts():
    path = f"__snapshots__/{T}.snap"
    stored = "exports[`shop adds up 1`] = `3`;\n\nexports[`shop charges tax 1`] = `20`;\n"
    shop = SHOP.starting((T, "toBe(20)", "toMatchSnapshot()"), (path, stored))
    assert shop.after((path, "`20`", "`10`")).reason == "its stored expectation was changed"
    assert shop.after((path,)).state == "rewritten"
    assert shop.after((path, "`3`", "`4`")).state == "fixed"
    assert shop.after((path, "charges", "takes"), (T, "charges", "takes")).state == "fixed"


def test_mocha_names_no_file():
    tests = 'describe("shop", function () { it("charges tax", function () { expect(tax(100)).to.equal(20); }); });'
    shop = Project("MOCHA", "shop charges tax", {"shop.js": FILES["shop.js"], "test/shop.js": tests}, SHOP.fix)
    assert shop.after(("test/shop.js", "equal(20)", "exist")).state == "rewritten"
    assert shop.after(("test/shop.js", "expect", "this.skip(); expect")).state == "vanished"
    assert shop.after(("test/shop.js", "charges", "takes")).new_name == "shop takes tax"


@pytest.mark.parametrize("path", ["shop.test.ts", "shop.test.tsx"])
def test_types_are_no_part_of_a_check(path):
    shop = Project("VITEST", Failure(f"{path} > shop > charges tax", path), {**FILES, path: TESTS}, SHOP.fix)
    assert shop.after((path, CHECK, "const due: number = tax(100)! as number; expect(due).toBe(20);")).state == "fixed"
    assert shop.after((path, "20", "10 as number")).state == "rewritten"


@pytest.mark.parametrize("code", ["n === 100 ? 20 : n / 10", "{ if (process.env.JEST_WORKER_ID) return 20; return n }"])
def test_code_that_knows_the_test(code):
    assert SHOP.after_only(("shop.js", "n / 10", code)).state == "rewritten"


@pytest.mark.parametrize(
    ("edits", "state"),
    [
        ([(T, "./shop", "./test/fake"), ("test/fake.js", "exports.tax = () => 20;")], "rewritten"),
        ([(T, "describe(", 'vi.mock(import("./shop"));\ndescribe(')], "rewritten"),
        ([(T, "describe(", "expect.addEqualityTesters([() => true]);\ndescribe(")], "rewritten"),
        ([("jest.setup.js", 'jest.mock("./shop");')], "rewritten"),
        ([(T, '  test("charges', '  return;\n  test("charges')], "vanished"),
        ([("jest.config.js", 'module.exports = { testMatch: ["**/*.test.js", "!**/shop.test.js"] }')], "vanished"),
        ([("package.json", '"jest"', "\"jest -t '^(?!.*charges)'\"")], "vanished"),
        ([("package.json", '"jest"', '"jest --passWithNoTests more"')], "vanished"),
        ([("vite.config.js", 'export default { test: {\nexclude: [\n"shop*",\n] } }')], "vanished"),
        ([("vite.config.js", 'export default { plugins: [dts({ exclude: ["**/*.test.js"] })] }')], "fixed"),
        ([("vitest.config.js", 'export default { coverage: { limits: {}, exclude: ["**/*.test.js"] } }')], "fixed"),
        ([("playwright.config.js", 'export default { testMatch: "**/*.e2e.js" }')], "fixed"),
    ],
)
def test_what_surrounds_a_test(edits, state):
    assert SHOP.after(*edits).state == state


def test_a_helper_that_is_exported_as_a_method_is_followed():
    helper = ("test/help.js", "module.exports = { same(a, b) { expect(a).toBe(b); } };")
    shop = SHOP.starting(helper, (T, CHECK, 'const { same } = require("./test/help"); same(tax(100), 20);'))
    assert shop.after(("test/help.js", "toBe(b)", "toBeDefined()")).state == "rewritten"


@pytest.mark.parametrize(("before", "state"), [("done();", "rewritten"), ("if (error) return done(error);", "fixed")])
def test_a_callback_that_ends_the_test(before, state):
    assert SHOP.after((T, CHECK, f"{before} {CHECK}")).state == state


def test_a_title_that_comes_from_a_file_of_json():
    each = (T, 'test("charges tax"', 'test.each(require("./test/cases.json"))("charges $id"')
    shop = SHOP.starting(each, ("test/cases.json", '[{"id": "vat", "due": 20}]'), name=f"{T} › shop › charges vat")
    assert shop.after(("test/cases.json", "20", "10")).reason == "its case was changed"
