//! The config and the output folder of cargo-mutants.

use serde_json::Value;

use super::{converted, places, read, run_in_place};
use crate::support::Project;

const LIB: &str = "mod skipped;
pub struct Cart(pub u32);
impl Cart {
    pub fn is_large(&self) -> bool {
        self.0 >= 10
    }
}
impl std::ops::Neg for Cart {
    type Output = u32;
    fn neg(self) -> u32 {
        self.0.pow(1 + 1) - 2 * self.0 % 3
    }
}
#[cfg(feature = \"checks\")]
#[test]
fn large() {
    assert!(Cart(10).is_large());
}
";

fn with_config(config: &str) -> Project {
    let project = Project::empty();
    project.write("Cargo.toml", "[package]\nname = 'shop'\nedition = '2021'\n[features]\nchecks = []\n");
    project
        .write("src/lib.rs", LIB)
        .write("src/skipped.rs", "pub fn f() -> bool { g() }\nfn g() -> bool { true }\n");
    project.write(".cargo/mutants.toml", config);
    project
}

#[test]
fn a_run_has_its_features_gate_and_files() {
    let config = "exclude_globs = ['skipped.rs']\nexclude_re = ['neg -> u32', 'with [*/] in']\n\
        skip_calls = ['pow']\nfeatures = ['checks']\noutput = 'out'";
    let project = with_config(config);
    project.write("out/mutants.out/diff/old.diff", "");
    run_in_place(&project, 1);
    let list = |name: &str| read(&project, &format!("out/mutants.out/{name}"));
    let caught = "src/lib.rs:5:9: replace Cart::is_large -> bool with false\n\
        src/lib.rs:5:16: replace >= with < in Cart::is_large\n";
    assert_eq!(list("caught.txt"), caught);
    insta::assert_snapshot!("missed", list("missed.txt"));

    let lab: Value = serde_json::from_str(&list("outcomes.json")).unwrap();
    assert_eq!([&lab["total_mutants"], &lab["caught"], &lab["missed"]], [6, 2, 4]);
    let first = &lab["outcomes"][0];
    assert_eq!(
        (&first["summary"], &first["scenario"]["Mutant"]["package"]),
        (&"MissedMutant".into(), &"shop".into())
    );
    assert!(list(first["diff_path"].as_str().unwrap()).contains("\n-        self.0 >= 10\n+        true\n"));
    assert!(!project.dir.join("out/mutants.out/diff/old.diff").exists());
}

#[test]
fn code_that_is_not_compiled_is_missed() {
    let project = crate::cargo::project();
    project.write("src/lib.rs", "#[cfg(windows)]\npub fn on() -> bool { true }\n#[test]\nfn passes() {}\n");
    let status = |operators| {
        project.run(&["--operators", operators, "--mutate", "src/lib.rs"]).mutants.remove(0).status
    };
    assert_eq!([status("cargo-mutants"), status("boolean")], ["NoCoverage", "Ignored"]);
}

#[test]
fn its_flags_and_names_choose_mutants() {
    let project = with_config("examine_re = ['FnValue|-> bool']\nerror_values = ['E']");
    let run = project.list(&["--exclude", "skipped.rs"]);
    assert_eq!(places(&run), ["src/lib.rs:5:FnValue"]);
    assert!(run.stderr.contains("`error_values` is not supported"));
    assert_eq!(
        places(&project.list(&["--file", "skipped.rs", "-E", "replace g"])),
        ["src/skipped.rs:1:FnValue"]
    );
    assert!(project.fails(2, &["list", "--re", "("]).contains("is not a regular expression"));
    converted(&project);
}
