//! The configs of mutmut and Cosmic Ray.

use super::{converted, places};
use crate::support::Project;

fn with_sources(project: Project) -> Project {
    project.write("pyproject.toml", "");
    project.write("shop/cart.py", "def f(a):\n    a.log('a')\n    return a + 1\n");
    project
        .write("shop/old/cart.py", "def f(a):\n    return a + a\n")
        .write("tool.py", "def f(a):\n    return not a\n");
    project
}

#[test]
fn mutmut_has_its_scope_and_exclusions_in_either_file() {
    let toml = r#"[tool.mutmut]
        source_paths = ["shop"]
        do_not_mutate = ["*old*", "unused.py"]
        do_not_mutate_patterns = ['\.log\(', '(?<!a)b']
        disable_mutation_types = ["number"]
        max_stack_depth = 8"#;
    let ini = "[metadata]\nname = a\n\n[mutmut]\npaths_to_mutate=shop/\ndo_not_mutate=\n    *old*\n    unused.py\n\
        do_not_mutate_patterns=\n  \\.log\\(\n  (?<!a)b\ndisable_mutation_types=number\nmax_stack_depth=8\ndebug=True\n";
    for (name, config) in [("pyproject.toml", toml), ("setup.cfg", ini)] {
        let project = with_sources(Project::empty());
        let run = project.write(name, config).list(&[]);
        assert_eq!(places(&run), ["shop/cart.py:3:operator"]);
        assert!(run.stderr.contains("`max_stack_depth` is not") && run.stderr.contains("(?<!a)b` is not"));
        assert_eq!(run.stderr.lines().count(), 3, "{}", run.stderr);
        converted(&project);
    }
}

#[test]
fn mutmut_runs_only_the_tests_that_it_selects() {
    let project = with_sources(crate::python::project());
    project.write(
        "tests/test_a.py",
        "from tool import f\ndef test_a():\n    f(1)\ndef test_b():\n    assert f(0)\n",
    );
    let config = "[tool.mutmut]\nsource_paths = ['tool.py']\npytest_add_cli_args_test_selection = ['-k', 'not test_b']";
    let run = project.write("pyproject.toml", config).run(&[]);
    assert_eq!((run.mutant("return a").finding(), run.judged_by("plain")), ("undetected", 0));
    assert_eq!(project.run(&["--test-command", "python -m pytest"]).mutant("return a").finding(), "detected");
}

#[test]
fn cosmic_ray_has_its_scope_filters_and_command() {
    let project = with_sources(Project::empty());
    let config = r#"[cosmic-ray]
        module-path = "shop"
        excluded-modules = ["shop/old/*.py"]
        test-command = "pytest -x tests"
        timeout = 20.0
        distributor.name = "local"
        filters.operators-filter.exclude-operators = ["core/NumberReplacer", "core/RemoveDecorator"]
        filters.git-filter.branch = "main""#;
    let run = project.write("mutation.toml", config).list(&[]);
    assert_eq!(places(&run), ["shop/cart.py:3:arithmetic"]);
    assert!(
        run.stderr.contains("core/RemoveDecorator` is not")
            && run.stderr.contains("`filters.git-filter` is not")
    );
    let config = converted(&project);
    assert!(
        config.contains(r#"test-command = "pytest -x tests""#) && config.contains("timeout = 20"),
        "{config}"
    );
}
