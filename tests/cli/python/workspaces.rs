//! A library's mutants, judged by the tests of the packages that use it.

use crate::support::sh;

#[test]
fn siblings_judge_too_where_the_repository_tests_them_all() {
    let project = super::project();
    project
        .write("pyproject.toml", "[tool.uv.workspace]\nmembers = ['packages/*']\n")
        .write("packages/money/pyproject.toml", "[project]\nname = 'shop_money'\n")
        .write("packages/money/money.py", "def add(a, b):\n    return a + b\n")
        .write("packages/money/test_money.py", "import money\n\ndef test_adds():\n    money.add(1, 2)\n")
        .write(
            "packages/till/pyproject.toml",
            "[project]\nname = 'till'\ndependencies = ['shop-money>=1']\n[tool.pytest.ini_options]\npythonpath = ['../money']\n",
        )
        .write("packages/till/test_till.py", "import money\n\ndef test_pays():\n    assert money.add(1, 2) == 3\n");
    sh(&project.dir, "git init -q");
    let run = project.run(&["--operators", "arithmetic"]);
    let killer = &run.mutant("return a - b").json["killedBy"][0];
    assert_eq!(
        &run.report["testFiles"]["packages/till/test_till.py"]["tests"][0]["id"], killer,
        "{}",
        run.stderr
    );
}
