//! Test commands, and the layouts of modules.

use super::project;
use crate::support::{Project, expect, sh};

const FEES: &str = "package shop\n\nfunc Fee(count int) int {\n\treturn count * 3\n}\n\nfunc Tip(count int) int {\n\treturn count * 5\n}\n";
const FEE: &str = "return count / 3";
const TIP: &str = "return count / 5";

fn test(heading: &str, failure: &str) -> String {
    format!("{heading}\nimport \"testing\"\nfunc TestIt(t *testing.T) {{ if {failure} {{ t.Fail() }} }}\n")
}

fn shop() -> Project {
    let project = project();
    project.write("shop.go", FEES).write("shop_test.go", test("package shop", "Fee(3) != 9"));
    project
}

fn options(command: &str) -> [&str; 4] {
    ["--operators", "arithmetic", "--test-command", command]
}

#[test]
fn flags_choose_the_files_and_the_tests() {
    let project = shop();
    project.write("shop.go", format!("\u{feff}{}", FEES.replace('\n', "\r\n")));
    project.write(
        "slow_test.go",
        test("//go:build slow\n\npackage shop", "Tip(5) != 25").replace("TestIt", "TestTip"),
    );
    let run = project.run(&options("go test -tags slow -cover -json -run 'Tip$' ./..."));
    expect(&run, &[(FEE, "undetected"), (TIP, "detected")]);
}

#[test]
fn any_other_command_runs_on_the_woven_text() {
    let run = shop().run(&options("go build ./... && go test ./..."));
    expect(&run, &[(FEE, "detected"), (TIP, "undetected")]);
    assert_eq!(run.mutant(TIP).status, "NoCoverage");
}

#[test]
fn code_that_vet_rejects_is_a_failing_baseline() {
    let project = shop();
    project.write("odd.go", "package shop\n\nfunc Odd(n int) bool { return n != 1 || n != 2 }\n");
    assert!(project.fails(3, &["run"]).contains("suspect or"));
}

#[test]
fn vet_knows_the_formats_of_a_package_in_which_it_rejects_a_mutant() {
    let project = shop();
    project.write(
        "say/say.go",
        "package say\n\nimport \"fmt\"\n\nfunc Printf(format string, values ...interface{}) { fmt.Printf(format, values...) }\n\n\
        func Count(count int) {\n\tfmt.Printf(\"%d\", count)\n}\n",
    );
    project.write("bill.go", "package shop\n\nimport \"example.test/shop/say\"\n\nfunc Bill(sum int) {\n\tsay.Printf(\"%d\", sum)\n}\n");
    let run = project.run(&["--operators", "string"]);
    expect(&run, &[("fmt.Printf(\"\", count)", "detected"), ("say.Printf(\"\", sum)", "detected")]);
}

#[test]
fn an_edit_to_a_helper_in_another_test_file_changes_the_verdicts() {
    let project = shop();
    let helper = |body: &str| {
        format!(
            "package shop\nimport \"testing\"\nfunc TestOther(*testing.T) {{}}\nfunc isWrong(fee int) bool {{ return {body} }}\n"
        )
    };
    project
        .write("shop_test.go", test("package shop", "isWrong(Fee(3))"))
        .write("other_test.go", helper("fee != 9"));
    expect(&project.run(&["--operators", "arithmetic"]), &[(FEE, "detected")]);
    project.write("other_test.go", helper("fee < 0"));
    expect(&project.run(&["--operators", "arithmetic"]), &[(FEE, "undetected")]);
}

#[test]
fn a_module_with_no_test_is_an_error() {
    assert!(project().write("shop.go", FEES).fails(3, &["run"]).contains("no test"));
}

#[test]
#[ignore = "slow"]
fn a_test_main_that_drops_the_status_kills_nothing() {
    let project = shop();
    project.write(
        "main_test.go",
        "package shop\nimport (\"os\"; \"testing\")\nfunc TestMain(m *testing.M) { m.Run(); os.Exit(0) }\n",
    );
    expect(&project.run(&["--operators", "arithmetic"]), &[(FEE, "undetected")]);
}

#[test]
#[ignore = "slow"]
fn the_modules_of_a_workspace_test_each_other() {
    let project = Project::empty();
    project.write("go.work", "go 1.21\n\nuse (\n\t./shop\n\ttill\n)\n");
    project.write("shop/go.mod", "module example.test/shop\n\ngo 1.21\n").write("shop/shop.go", FEES);
    project.write("shop/shop_test.go", test("package shop", "Fee(3) != 9"));
    project.write("till/go.mod", "module example.test/till\n\ngo 1.21\n");
    project
        .write("till/till_test.go", test("package till\nimport \"example.test/shop\"", "shop.Tip(5) != 25"));
    expect(&project.run(&["--operators", "arithmetic"]), &[(FEE, "detected"), (TIP, "detected")]);
}

#[test]
#[ignore = "slow"]
fn vendored_dependencies_generics_and_cgo() {
    let project = Project::empty();
    project.write("rates/go.mod", "module example.test/rates\n\ngo 1.21\n");
    project.write("rates/rates.go", "package rates\n\ntype Rate int\n\nfunc Usual() Rate { return 1 + 1 }\n");
    let manifest = "module example.test/shop\n\ngo 1.21\n\nrequire example.test/rates v0.0.0\n\nreplace example.test/rates => ../rates\n";
    project.write("shop/go.mod", manifest);
    project.write(
        "shop/shop.go",
        "package shop\n\nimport \"example.test/rates\"\n\ntype Box[T ~int] struct{ held T }\n\n\
        func (box Box[T]) Scaled() T {\n\tscaled := box.held * 3\n\treturn scaled\n}\n\n\
        func Fee() int {\n\trates := rates.Usual() * 4\n\treturn int(rates)\n}\n",
    );
    project.write(
        "shop/native.go",
        "package shop\n\n// static int two(void) { return 2; }\nimport \"C\"\n\nfunc Native() int {\n\treturn int(C.two() * 6)\n}\n",
    );
    project.write(
        "shop/shop_test.go",
        test("package shop", "(Box[int]{3}).Scaled() != 9 || Fee() != 8 || Native() != 12"),
    );
    sh(&project.dir.join("shop"), "go mod vendor");
    let run = project.run(&["--operators", "gremlins", "--mutate", "shop"]);
    let lines = ["scaled := box.held / 3", "rates := rates.Usual() / 4", "return int(C.two() / 6)"];
    expect(&run, &lines.map(|line| (line, "detected")));
    assert_eq!((run.mutants.len(), run.judged_by("warm")), (3, 2));
}

#[test]
#[ignore = "slow"]
fn the_race_detector_sees_the_mutant_and_not_the_switches() {
    let project = project();
    project.write(
        "shop.go",
        "package shop\n\nimport \"sync\"\n\nfunc Fill() {\n\tvar cells [2]int\n\tvar all sync.WaitGroup\n\
        for at := range cells {\n\t\tall.Add(1)\n\t\tgo func(at int) {\n\t\t\tcells[at%2]++\n\t\t\tall.Done()\n\t\t}(at)\n\t}\n\tall.Wait()\n}\n",
    );
    project.write("shop_test.go", test("package shop", "Fill(); false"));
    let run = project.run(&["--operators", "arithmetic,increment", "--test-command", "go test -race"]);
    expect(&run, &[("cells[at/2]++", "detected"), ("cells[at%2]--", "undetected")]);
}
