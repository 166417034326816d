//! What a build can say of its compiler and its tests, and builds that cannot be judged.

use super::{POM, adults, assert_findings, assert_switched_findings, fixture, project};

#[test]
fn modules_are_judged_with_their_own_settings_and_their_siblings_tests() {
    let run = fixture("maven-modules").run(&["--operators", "arithmetic,number"]);
    assert_findings(
        &run,
        &[
            ("return \"£é\" + (amount - 1);", "detected"),
            ("return amount - 7;", "detected"),
            ("return 20;", "detected"),
            ("public static final int CENTS = 101;", "detected"),
            ("return amount / 0;", "CompileError"),
            ("return Money.onlyForTheApp(getCount() / Money.CENTS);", "detected"),
            ("return getCount() - 2;", "undetected"),
        ],
    );
}

#[test]
fn the_pit_preset_gets_types_from_javac() {
    let project = adults("true");
    project.write(
        "src/main/java/Age.java",
        "class Age {
            static String note(java.util.List<String> notes, int age) {
                notes.clear();
                notes.add(\"age \" + age);
                age++;
                return notes.get(60 - 60);
            }
        }",
    );
    project.write("src/test/java/AgeTest.java", "");
    let run = project.list(&["--operators", "pit"]);
    let found: Vec<_> = run
        .mutants
        .iter()
        .map(|mutant| (mutant.line, mutant.json["mutatorName"].as_str().unwrap()))
        .collect();
    assert_eq!(found, [(3, "VOID_METHOD_CALLS"), (5, "INCREMENTS"), (6, "EMPTY_RETURNS")]);
}

#[test]
fn a_failing_test_is_named() {
    let stderr = adults("false").fails(3, &["run"]);
    assert!(
        stderr.contains("AgeTest.thirty") && stderr.contains("expected: <false> but was: <true>"),
        "{stderr}"
    );
}

#[test]
fn a_project_with_no_tests_is_told_so() {
    let stderr = project()
        .write("src/main/java/One.java", "class One { int one() { return 1 + 0; } }")
        .fails(3, &["run"]);
    assert!(stderr.contains("no test is found"), "{stderr}");
}

#[test]
fn a_build_that_fails_shows_the_compilers_error() {
    let project = adults("true");
    project.write("src/main/java/Broken.java", "class Broken { int size = missing; }");
    let stderr = project.fails(3, &["run", "--operators", "pit"]);
    assert!(stderr.contains("Broken.java") && stderr.contains("cannot find symbol"), "{stderr}");
}

#[test]
#[ignore = "slow"]
fn what_a_worker_cannot_honour_is_left_to_the_command() {
    let run = adults("true").run(&[
        "--operators",
        "boundary",
        "--test-command",
        "mvn -B -q test -Dtest=AgeTest#thirty",
    ]);
    assert!(run.stderr.contains("single methods"), "{}", run.stderr);
    assert_switched_findings(&run, &[("return age > 18;", "undetected")]);
}

#[test]
#[ignore = "slow"]
fn a_script_compiles_the_project_once() {
    let project = adults("true");
    project.write(
        "src/main/java/shop/Fee.java",
        "/* Ours. */ package shop;\nclass Fee { boolean isDue(int day) { return day > 3; } }",
    );
    // A run that compiles for a mutant fails.
    project.write(
        "check.sh",
        r#"touch "$TMPDIR/started"
        mvn -B -q test && [ -z "$POLYMUT_ON" -o target/classes/Age.class -ot "$TMPDIR/started" ]"#,
    );
    let run = project.run(&["--operators", "boundary", "--test-command", "sh check.sh"]);
    assert_switched_findings(&run, &[("return age > 18;", "undetected")]);
    assert_eq!(run.mutant("return age > 18;").judged_by, "fresh");
    assert_eq!(run.mutant("class Fee { boolean isDue(int day) { return day >= 3; } }").status, "NoCoverage");
}

#[test]
#[ignore = "slow"]
fn each_version_of_the_plugins_and_of_junit_stays_fast() {
    for (compiler, surefire, junit) in [
        ("3.8.1", "2.22.2", "5.5.2"),
        ("3.11.0", "3.0.0-M5", "5.10.3"),
        ("3.14.1", "3.5.4", "6.0.0"),
        ("3.15.0", "3.6.1", "5.14.1"),
    ] {
        let project = adults("true");
        project.write(
            "pom.xml",
            POM.replace("3.16.0", compiler).replace("3.7.0", surefire).replace("6.1.3", junit),
        );
        let run = project.run(&["--operators", "boundary,negate-comparison"]);
        assert_findings(&run, &[("return age > 18;", "undetected"), ("return age < 18;", "detected")]);
    }
}

#[test]
#[ignore = "slow"]
fn the_engines_agree_on_children_exits_and_mocks() {
    fixture("maven-processes").engines_agree(&["--operators", "arithmetic,boundary"]);
}

#[test]
#[ignore = "slow"]
fn a_style_check_is_skipped_unless_the_users_command_runs_it() {
    let plugin = "<plugins><plugin><artifactId>maven-checkstyle-plugin</artifactId><version>3.3.1</version>
        <executions><execution><phase>validate</phase><goals><goal>check</goal></goals></execution></executions>
        <configuration><checkstyleRules><module name='Checker'><module name='RegexpSingleline'>
        <property name='format' value='age > 18'/></module></module></checkstyleRules></configuration></plugin>";
    let project = adults("true");
    project.write("pom.xml", POM.replace("<plugins>", plugin));
    assert_findings(
        &project.engines_agree(&["--operators", "boundary"]),
        &[("return age > 18;", "undetected")],
    );
    let run = project.run(&["--operators", "boundary", "--test-command", "mvn -B -q test"]);
    assert_eq!(run.mutant("return age > 18;").status, "CompileError", "{}", run.stderr);

    let pit =
        "<plugin><groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>1.30.2</version>
        <configuration><excludedTestClasses>*Slow*</excludedTestClasses></configuration></plugin>";
    project.write("pom.xml", POM.replace("<plugins>", &format!("{plugin}{pit}")));
    assert_findings(&project.run(&["--operators", "boundary"]), &[("return age > 18;", "undetected")]);
}
