//! Gradle projects.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::maven::{adults, assert_findings, assert_switched_findings, assert_testng_findings};
use crate::support::{Project, installed};

const LATEST: &str = "9.3.1";
const SCRIPT: &str = "plugins { id 'java' }
    repositories { mavenCentral() }
    dependencies { testImplementation 'org.junit.jupiter:junit-jupiter:6.1.3' }
    test { useJUnitPlatform() }\n";
const LAUNCHER: &str = "dependencies { testRuntimeOnly 'org.junit.platform:junit-platform-launcher' }\n";

/// Makes it a build of this version of Gradle, with a wrapper that downloads nothing.
fn with_gradle(project: Project, version: &str) -> Project {
    let install = |options: &str| {
        installed(&format!("micromamba create -qy -p ./env -c conda-forge {options}")).join("env")
    };
    let gradle = install(&format!("--no-deps gradle={version}")).join("bin/gradle");
    // Gradle 8 does not run on Java 25. The older JDK trusts the certificates that the usual one does.
    let older = r#"openjdk=17 && usual=$(dirname "$(readlink -f "$(command -v javac)")") &&
        ln -sf "$usual/../lib/security/cacerts" env/lib/jvm/lib/security/cacerts"#;
    let jdk = (version != LATEST).then(|| format!("export JAVA_HOME={:?}\n", install(older).join("lib/jvm")));
    project.write("gradlew", format!("#!/bin/sh\n{}exec {gradle:?} \"$@\"\n", jdk.unwrap_or_default()));
    fs::set_permissions(project.dir.join("gradlew"), fs::Permissions::from_mode(0o755)).unwrap();
    let _ = fs::remove_file(project.dir.join("pom.xml"));
    project
}

#[test]
#[ignore = "slow"]
fn projects_are_judged_with_their_own_settings_and_their_siblings_tests() {
    let project = with_gradle(Project::fixture("gradle-modules"), LATEST);
    assert_findings(
        &project.run(&["--operators", "arithmetic,number", "--jobs", "2"]),
        &[
            ("return amount - 3;", "detected"),
            ("return amount - 7;", "detected"),
            ("public static final int CENTS = 101;", "detected"),
            ("return amount / 0;", "CompileError"),
            ("return Money.onlyForTheApp(getCount() / Money.CENTS);", "detected"),
            ("return amount - 9;", "undetected"),
            ("return getCount() - 2;", "undetected"),
            ("return getCount() - 4;", "undetected"),
        ],
    );
}

#[test]
#[ignore = "slow"]
fn the_engines_agree_on_an_older_gradle_with_a_kotlin_script() {
    let project = with_gradle(adults("true"), "8.11.1");
    project.write(
        "build.gradle.kts",
        r#"plugins { java }
        repositories { mavenCentral() }
        dependencies { testImplementation("org.junit.jupiter:junit-jupiter:5.9.2") }
        tasks.test { useJUnitPlatform() }"#,
    );
    project.write(
        "src/test/java/OtherTest.java",
        "class OtherTest { @org.junit.jupiter.api.Test void fails() { assert false; } }",
    );
    let command = "./gradlew test --tests AgeTest.thirty";
    let run =
        project.engines_agree(&["--operators", "boundary,negate-comparison", "--test-command", command]);
    assert_findings(&run, &[("return age > 18;", "undetected"), ("return age < 18;", "detected")]);
}

#[test]
#[ignore = "slow"]
fn testng_runs_as_the_test_task_says() {
    assert_testng_findings(
        &with_gradle(Project::fixture("maven-testng"), LATEST).run(&["--operators", "arithmetic"]),
    );
}

#[test]
#[ignore = "slow"]
fn a_task_that_no_worker_can_stand_for_runs_on_the_woven_text() {
    let project = with_gradle(adults("true"), LATEST);
    let smoke = "tasks.register('smoke', JavaExec) { classpath = sourceSets.test.runtimeClasspath; mainClass = 'Smoke' }
        check.dependsOn 'smoke'";
    project.write("build.gradle", [SCRIPT, LAUNCHER, smoke].concat());
    project.write(
        "src/test/java/Smoke.java",
        "class Smoke { public static void main(String[] none) { System.exit(Age.isAdult(18) ? 0 : 1); } }",
    );
    let run =
        project.run(&["--operators", "boundary,negate-comparison", "--test-command", "./gradlew check"]);
    assert!(run.stderr.contains(":smoke runs beside the tests"), "{}", run.stderr);
    assert_switched_findings(&run, &[("return age > 18;", "detected"), ("return age < 18;", "detected")]);
}
