//! TestNG, Spring Boot, and surefire's second tries.

use super::{POM, adults, assert_findings, assert_testng_findings, fixture};

#[test]
fn testng_runs_with_its_hooks_providers_dependencies_and_groups() {
    let run = fixture("maven-testng").run(&["--operators", "arithmetic"]);
    assert_testng_findings(&run);
    let rungs = ["return balance / rate;", "return amount - 4;", "rate = base - 1;"];
    assert_eq!(rungs.map(|line| run.mutant(line).judged_by.as_str()), ["warm", "warm", "fresh"]);
}

#[test]
#[ignore = "slow"]
fn a_suite_file_chooses_the_tests_of_an_older_testng() {
    let project = fixture("maven-testng");
    project.write(
        "pom.xml",
        include_str!("../../fixtures/maven-testng/pom.xml")
            .replace("7.13.0", "6.14.3")
            .replace("3.7.0", "3.5.4"),
    );
    let command = "mvn -B -q test -Dsurefire.suiteXmlFiles=suite.xml";
    let run = project.run(&["--operators", "arithmetic", "--test-command", command]);
    assert_findings(&run, &[("return amount - 6;", "detected"), ("return amount / 2;", "undetected")]);
}

const SPRING: [(&str, &str); 6] = [
    ("return cost - cost;", "detected"),
    ("return Quote.builder().total(unit / count + stock.shipping(count)).build();", "detected"),
    ("return Quote.builder().total(unit * count - stock.shipping(count)).build();", "detected"),
    ("return prices.quote(dozens / 12);", "detected"),
    ("int days = year * 5;", "detected"),
    ("return count - 9;", "undetected"),
];

#[test]
#[ignore = "slow"]
fn code_that_runs_as_a_spring_context_starts_is_judged_in_a_new_one() {
    assert_findings(&fixture("maven-spring").run(&["--operators", "arithmetic"]), &SPRING);
}

#[test]
#[ignore = "slow"]
fn the_engines_agree_exhaustively_on_spring_and_testng() {
    for name in ["maven-spring", "maven-testng"] {
        fixture(name).engines_agree(&["--operators", "all"]);
    }
}

#[test]
#[ignore = "slow"]
fn a_failure_that_a_second_try_mends_does_not_count() {
    let project = adults("true");
    let version = "<version>3.7.0</version>";
    let reruns =
        format!("{version}<configuration><rerunFailingTestsCount>1</rerunFailingTestsCount></configuration>");
    project.write("pom.xml", POM.replace(version, &reruns));
    project.write(
        "src/test/java/EdgeTest.java",
        "class EdgeTest {
            static int tries;
            @org.junit.jupiter.api.Test void eighteen() { assert Age.isAdult(18 + tries++); }
        }",
    );
    let run = project.run(&["--operators", "boundary,negate-comparison"]);
    assert_findings(&run, &[("return age > 18;", "undetected"), ("return age < 18;", "detected")]);
}
