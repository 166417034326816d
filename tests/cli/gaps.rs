//! Why a mutant survived: each kind of gap, in each language.

use crate::support::{Project, Run};

const OPERATORS: [&str; 2] = ["--operators", "boundary,arithmetic,condition,negate-comparison"];

fn gap(run: &Run, line: &str) -> (String, String) {
    let json = &run.mutant(line).json;
    let word = |field: &str| json[field].as_str().unwrap_or_default().to_owned();
    (word("gap"), word("statusReason"))
}

/// The project has `qty > 10`, `price * qty` and an unreached `qty + 1`, and two tests that check nothing.
fn explains(project: &Project, [boundary, arithmetic, forced, unreached]: [&str; 4]) {
    let run = project.run(&OPERATORS);
    let input = "2 tests reach this, and none has `qty` equal to 10 (seen: 2, 20)";
    assert_eq!(gap(&run, boundary), ("input".into(), input.into()));
    let (kind, reason) = gap(&run, arithmetic);
    assert!(
        kind == "assertion" && reason.starts_with("this changed 6 to 1.5 in ") && reason.contains("few"),
        "{reason}"
    );
    let (kind, reason) = gap(&run, forced);
    assert!(kind == "assertion" && reason.contains("true to false") && reason.contains("many"), "{reason}");
    assert_eq!(gap(&run, unreached).0, "unreached");
    assert!(run.stdout.contains(input), "{}", run.stdout);
}

#[test]
fn javascript() {
    let project = crate::node::project();
    project.write(
        "shop.js",
        "exports.total = (price, qty) => {\n  if (qty > 10) {\n    return 0;\n  }\n  return price * qty;\n};\n\
        exports.next = (qty) => {\n  return qty + 1;\n};\n",
    );
    project.write(
        "test/shop.js",
        "const { total } = require('../shop');\nit('few', () => { total(3, 2) });\nit('many', () => { total(3, 20) });\n",
    );
    explains(&project, ["if (qty >= 10) {", "return price / qty;", "if (false) {", "return qty - 1;"]);
}

#[test]
fn python() {
    let project = crate::python::project();
    project.write(
        "shop.py",
        "def total(price, qty):\n    if qty > 10:\n        return 0\n    return price * qty\n\n\
        def more(qty):\n    return qty + 1\n",
    );
    project.write(
        "test_shop.py",
        "from shop import total\n\ndef test_few():\n    total(3, 2)\n\ndef test_many():\n    total(3, 20)\n",
    );
    explains(&project, ["if qty >= 10:", "return price / qty", "if False:", "return qty - 1"]);
}

#[test]
fn rust() {
    let project = crate::cargo::project();
    project.write(
        "src/lib.rs",
        "pub fn total(price: f64, qty: u32) -> f64 {\n    if qty > 10 {\n        return 0.0;\n    }\n\
        let qty = f64::from(qty);\n    price * qty\n}\npub fn next(qty: u32) -> u32 {\n    qty + 1\n}\n\
        #[test]\nfn few() { total(3.0, 2); }\n#[test]\nfn many() { total(3.0, 20); }\n",
    );
    explains(&project, ["if qty >= 10 {", "price / qty", "if false {", "qty - 1"]);
}

#[test]
fn go() {
    let project = crate::go::project();
    project.write(
        "shop.go",
        "package shop\nfunc Total(price, qty float64) float64 {\n\tif qty > 10 {\n\t\treturn 0\n\t}\n\
        return price * qty\n}\nfunc Next(qty int) int {\n\treturn qty + 1\n}\n",
    );
    project.write(
        "shop_test.go",
        "package shop\nimport \"testing\"\nfunc Test_few(*testing.T) { Total(3, 2) }\nfunc Test_many(*testing.T) { Total(3, 20) }\n",
    );
    explains(&project, ["if qty >= 10 {", "return price / qty", "if false {", "return qty - 1"]);
}

#[test]
fn java() {
    let project = crate::maven::project();
    project.write(
        "src/main/java/Shop.java",
        "class Shop {\n  static double total(double price, int qty) {\n    if (qty > 10) {\n      return 0;\n    }\n\
        return price * qty;\n  }\n  static int next(int qty) {\n    return qty + 1;\n  }\n}\n",
    );
    project.write(
        "src/test/java/ShopTest.java",
        "import org.junit.jupiter.api.Test;\n\
        class ShopTest { @Test void few() { Shop.total(3, 2); } @Test void many() { Shop.total(3, 20); } }",
    );
    explains(&project, ["if (qty >= 10) {", "return price / qty;", "if (false) {", "return qty - 1;"]);
}

#[test]
fn no_string_is_recorded_and_no_code_of_the_project_is_run_for_it() {
    let project = crate::python::project();
    project.write(
        "vault.py",
        "class Count:\n    asked = 0\n    def __bool__(self):\n        Count.asked += 1\n        return True\n\n\
        def is_late(key, count):\n    if count:\n        print(key)\n    return key > 'm'\n",
    );
    project.write(
        "test_vault.py",
        "from vault import *\n\ndef test_runs():\n    Count.asked = 0\n    is_late('hunter' + str(2), Count())\n    assert Count.asked <= 1\n",
    );
    let run = project.run(&OPERATORS);
    assert!(!run.report.to_string().contains("hunter2"));
    assert_eq!([gap(&run, "return key >= 'm'").0, gap(&run, "if True:").0], ["unknown", "unknown"]);
}
