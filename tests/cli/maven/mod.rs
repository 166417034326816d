//! Maven projects, with JUnit 5, JUnit 4 and TestNG.

mod builds;
mod frameworks;
mod hazards;

use crate::support::{Project, Run, installed};

const POM: &str = include_str!("../../fixtures/maven-traps/pom.xml");

/// An empty project with JUnit 5, whose plugins and libraries have been downloaded.
pub fn project() -> Project {
    installed(&format!(
        "cat > pom.xml <<'POM'\n{POM}POM
        mkdir -p src/test/java src/test/resources
        echo 'class OneTest {{ @org.junit.jupiter.api.Test void passes() {{}} }}' > src/test/java/OneTest.java
        mvn -B -q test"
    ));
    let project = Project::empty();
    project.write("pom.xml", POM);
    project
}

/// Two Mavens that download the same files at once can spoil them, so what all fixtures share comes first.
fn fixture(name: &str) -> Project {
    project();
    Project::fixture(name)
}

/// One function, and a test that expects this of it.
pub fn adults(expected: &str) -> Project {
    let project = project();
    project.write(
        "src/main/java/Age.java",
        "class Age {\n    static boolean isAdult(int age) {\n        return age >= 18;\n    }\n}\n",
    );
    project.write(
        "src/test/java/AgeTest.java",
        format!(
            "class AgeTest {{
                @org.junit.jupiter.api.Test
                void thirty() {{ org.junit.jupiter.api.Assertions.assertEquals({expected}, Age.isAdult(30)); }}
            }}"
        ),
    );
    project
}

/// Checks the finding of the mutant that gives each line, and that nothing needed the plain rung.
pub fn assert_findings(run: &Run, expected: &[(&str, &str)]) {
    assert!(!run.stderr.contains("whole test command"), "{}", run.stderr);
    assert_switched_findings(run, expected);
}

/// The same where the test command itself may have run.
pub fn assert_switched_findings(run: &Run, expected: &[(&str, &str)]) {
    let found: Vec<_> = expected.iter().map(|&(line, _)| (line, run.mutant(line).finding())).collect();
    assert_eq!(found, expected, "{}", run.stderr);
    assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);
}

/// Of `maven-testng`, under either build tool.
pub fn assert_testng_findings(run: &Run) {
    assert_findings(
        run,
        &[
            ("rate = base - 1;", "detected"),
            ("return seed - 2;", "detected"),
            ("balance = gift - 3;", "detected"),
            ("balance = balance - amount;", "detected"),
            ("return balance / rate;", "detected"),
            ("return amount / 2;", "detected"),
            ("return amount - 4;", "detected"),
            ("return amount - 5;", "undetected"),
            ("return amount - 7;", "undetected"),
        ],
    );
}

#[test]
fn the_engines_agree() {
    let run = adults("true").engines_agree(&["--operators", "boundary,negate-comparison"]);
    assert_findings(&run, &[("return age > 18;", "undetected"), ("return age < 18;", "detected")]);
    let tests = &run.report["testFiles"]["src/test/java/AgeTest.java"]["tests"];
    assert_eq!(tests[0]["name"], "AgeTest.thirty()");
}
