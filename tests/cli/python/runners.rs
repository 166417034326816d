//! Other runners than plain pytest, and pytest with the plugins of real applications.

use std::os::unix::fs::symlink;

use super::{expect, project, with_packages};
use crate::support::{Project, installed};

const ARITHMETIC: [&str; 4] = ["--operators", "arithmetic", "--jobs", "2"];

pub fn without_packages(project: Project, python: &str) -> Project {
    let environment = installed(&format!("{python} -m venv --without-pip .venv"));
    symlink(environment.join(".venv"), project.dir.join(".venv")).unwrap();
    project
}

#[test]
fn unittest_needs_no_pytest() {
    let run = without_packages(Project::fixture("python-unittest"), "python3").engines_agree(&ARITHMETIC);
    let detected = [
        "LIMIT = 2 - 3",
        "return [count - 1]",
        "seen[name] = count - 4",
        "result = result - count",
        "return count / 2",
        "return count + 1",
    ];
    expect(&run, &detected, &["return count - 9"]);
    assert_eq!(run.mutant("return count / 2").judged_by, "warm");
    assert_eq!(run.mutant("return count - 9").status, "NoCoverage");
}

#[test]
fn any_other_command_runs_on_the_woven_text() {
    let project = project();
    let source = "def add(a, b):\n    return a + b\n\ndef half(a):\n    return a / 2\n";
    project.write("sums.py", source).write("check", "python -c 'import sums; assert sums.add(2, 2) == 4'\n");
    let options = [&ARITHMETIC[..], &["--test-command", "sh check"]].concat();
    let run = project.engines_agree(&options);
    expect(&run, &["return a - b"], &["return a * b", "return a * 2"]);
    assert_eq!(run.mutant("return a * 2").status, "NoCoverage");

    // A step that reads the text sees no switch.
    project.write(
        "check",
        "python -c 'import sums; assert sums.add(2, 2) == 4' && ! grep 'return a \\* b' sums.py\n",
    );
    let run = project.engines_agree(&options);
    assert_eq!(run.mutant("return a * b").status, "Killed");
    assert_eq!(run.mutant("return a - b").judged_by, "fresh");
}

#[test]
#[ignore = "slow"]
fn django_asyncio_and_hypothesis_stay_on_the_fast_engine() {
    let packages = "pytest==9.2.0 pytest-cov==7.1.0 pytest-xdist==3.9.0 \
        Django==6.1.4 hypothesis==6.179.0 pytest-asyncio==1.5.0 pytest-django==4.14.0";
    let project = with_packages(Project::fixture("python-django"), packages);
    let run = project.run(&ARITHMETIC);
    let detected = [
        "price = models.IntegerField(default=2 - 3)",
        "return self.price / 2",
        r#"return JsonResponse({"next": Item.objects.count() - 1})"#,
        "return number - 2",
        "return high + low",
    ];
    expect(&run, &detected, &["return self.price + 2", "return number * 2"]);
    assert_eq!(run.mutant("return number - 2").judged_by, "warm");
}
