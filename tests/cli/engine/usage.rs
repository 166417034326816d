//! Options, polymut.toml and exit statuses.

use std::collections::BTreeSet;

use super::{ENGINES, PRICE, PRICE_TESTS, only_replace, shop};
use crate::support::{Project, checkout};

#[test]
fn the_bundled_example_has_kills_and_survivors() {
    let example = checkout().join("example");
    let run = Project::empty().run(&["-C", example.to_str().unwrap()]);
    assert_eq!(run.mutant("if order_cents > 5_000 && !is_express {").status, "Survived");
    assert_eq!(run.mutant("let by_weight = 400 - 50 * kilos;").status, "Killed");
}

#[test]
fn a_score_under_the_threshold_exits_1() {
    let project = shop(PRICE, PRICE_TESTS);
    assert!(project.fails(1, &["run", "--break-at", "99"]).contains("99"));
    project.run(&["--break-at", "1"]);
}

#[test]
fn red_tests_exit_3_with_the_test_and_its_output() {
    let project = shop(PRICE, &PRICE_TESTS.replace("== 10", "== 11"));
    for engine in ENGINES {
        let error = project.fails(3, &["run", "--engine", engine]);
        assert!(error.contains("test_few") && error.contains("10 == 11"), "{error}");
    }
}

#[test]
fn no_tests_exit_3() {
    let project = shop(PRICE, "");
    for engine in ENGINES {
        assert!(project.fails(3, &["run", "--engine", engine]).contains("found"));
    }
}

#[test]
fn an_unknown_runner_is_judged_by_its_exit_status() {
    let project = Project::empty();
    project.write("shop.py", PRICE);
    only_replace(&project, "identifier", "count", "3");
    let command = "python3 -S -c 'import shop; assert shop.price(2) == 10'";
    let run = project.run(&["--test-command", command, "--mutate", "shop.py:3-4"]);
    assert_eq!(run.mutant("return 3 * 4").status, "NoCoverage");
    assert_eq!(run.mutant("return 3 * 5").status, "Killed");
    assert_eq!(run.judged_by("plain"), 0);
}

#[test]
fn mutate_takes_globs_exclusions_and_lines() {
    let project = Project::empty();
    for file in ["app/a.py", "app/b.py", "app/deep/[id].py", "tests/test_a.py", "ignored/c.py"] {
        project.write(file, PRICE);
    }
    project.write(".gitignore", "ignored/\n");
    let files = |options: &[&str]| {
        let names: BTreeSet<_> =
            project.list(options).mutants.into_iter().map(|mutant| mutant.file).collect();
        Vec::from_iter(names).join(" ")
    };
    assert_eq!(files(&[]), "app/a.py app/b.py app/deep/[id].py");
    assert_eq!(files(&["--mutate", "app/*.py", "--mutate", "!app/b.py"]), "app/a.py");
    assert_eq!(files(&["--mutate", "app/deep/[id].py"]), "app/deep/[id].py");
    let lines: BTreeSet<_> =
        project.list(&["--mutate", "app/a.py:3-4"]).mutants.iter().map(|mutant| mutant.line).collect();
    assert_eq!(lines, BTreeSet::from([3, 4]));
    assert!(project.fails(2, &["list", "--mutate", "src/**"]).contains("`src/**` matches no source file"));
}

#[test]
fn options_override_the_config() {
    let project = Project::empty();
    project.write("a.py", PRICE).write("b.py", PRICE).write("polymut.toml", "\u{feff}mutate = ['a.py']\r\n");
    assert!(project.list(&[]).mutants.iter().all(|mutant| mutant.file == "a.py"));
    assert_eq!(project.list(&["--mutate", "b.py"]).mutants[0].file, "b.py");
}

#[test]
fn an_unknown_key_names_the_nearest() {
    let project = Project::empty();
    project.write("a.py", PRICE).write("polymut.toml", "[[project]]\npath = '.'\ntest_command = 'x'\n");
    let error = project.fails(2, &["list"]);
    assert!(error.contains("line 3") && error.contains("did you mean `test-command`?"), "{error}");
}

#[test]
fn a_projects_own_paths_are_kept_and_lead_to_the_copy() {
    let tests = "import os, fees\n\ndef test_fee():\n    assert '/opt/tools' in os.environ['PATH']\n    assert fees.fee() == 5\n";
    let project = shop("", tests);
    only_replace(project.write("library/fees.py", "def fee():\n    return 5\n"), "integer", "5", "6");
    let (library, path) = (project.dir.join("library"), std::env::var("PATH").unwrap());
    let env = format!("env = {{ PYTHONPATH = {library:?}, PATH = '/opt/tools:{path}' }}");
    project.write("polymut.toml", format!("operators = ['only.scm']\n[[project]]\npath = '.'\n{env}"));
    assert_eq!(project.engines_agree(&[]).mutant("return 6").status, "Killed");
}
