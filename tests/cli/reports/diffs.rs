//! `--since` and `--in-diff`.

use std::fs::{self, File};

use super::samples::{committed_shop, function, functions, git, mutated, shop, succeeding, written};
use crate::support::Project;

/// A branch that adds `committed`, `staged`, `edited` and `untracked`, while `main` goes on.
fn branch() -> Project {
    let project = committed_shop();
    git(
        &project.dir,
        "git checkout -q main; sed -i.old s/10/11/ src/till.js; rm src/*.old; git commit -qam on; git checkout -q feature",
    );
    project.write("src/cart.js", functions("add committed drop"));
    git(&project.dir, "git commit -qam more");
    project.write("src/till.js", functions("staged pay refund"));
    git(&project.dir, "git add .");
    project.write("src/till.js", functions("staged pay refund edited"));
    project.write("src/ün tracked.js", function("untracked"));
    project.write("src/ignored.js", function("ignored")).write(".gitignore", "ignored.js");
    project
}

const NEW: &str = "committed staged edited untracked";

#[test]
fn since_judges_all_that_differs_from_the_merge_base() {
    assert_eq!(mutated(&branch().run(&["--since", "main"])), NEW);
}

#[test]
fn untracked_dependencies_and_caches_are_no_change() {
    let project = committed_shop();
    let disabled = "// polymut: disable\n";
    project.write("node_modules/a/index.js", disabled).write("kept/builds/a.js", disabled);
    let report = succeeding(&mut project.command(&["--cache-dir", "kept", "run", "--since", "main"]));
    assert!(report.starts_with("note: the diff changes no line that has a mutant\n0 mutants"), "{report}");
}

#[test]
fn git_settings_change_nothing() {
    let project = branch();
    let settings = "diff.noprefix=true diff.mnemonicPrefix=true diff.external=false diff.context=9 diff.renames=false \
        diff.relative=true color.ui=always core.quotePath=false core.autocrlf=true core.safecrlf=true \
        core.splitIndex=true status.showUntrackedFiles=no diff.any.textconv=false";
    git(&project.dir, &format!("for it in {settings}; do git config ${{it%=*}} ${{it#*=}}; done"));
    project.write(".gitattributes", "cart.js -diff\ntill.js diff=any\n");
    let before = project.contents();
    assert_eq!(mutated(&project.list(&["--since", "main"])), NEW);
    assert!(project.contents() == before, "the repository changed");
}

#[test]
fn renames_line_ends_and_comments_are_no_change() {
    let project = committed_shop();
    project.write("src/long.js", "export function long(a) {\n  f();\n  return a < 1;\n}\n");
    git(&project.dir, "git add .; git commit -qm long; git mv src/cart.js src/staged.js; rm src/till.js");
    project.write("src/moved.js", functions("pay refund edited"));
    project.write(
        "src/long.js",
        "export function long(a) {\r\n  f();\r\n\r\n  // Why.\r\n  return a < 1;\r\n}\r\n",
    );
    let found = project.list(&["--since", "HEAD", "--operators", "default"]);
    assert!(
        !found.mutants.is_empty() && mutated(&found).split(' ').all(|name| name == "edited"),
        "{}",
        mutated(&found)
    );
}

#[test]
fn a_mutant_counts_if_any_of_its_lines_changed() {
    let project = committed_shop();
    project.write("src/long.js", "export const long = (a, b) =>\n  a &&\n  b;\n");
    git(&project.dir, "git add .; git commit -qm long");
    project.write("src/long.js", "export const long = (a, b) =>\n  a &&\n  b.c;\n");
    assert_eq!(project.list(&["--since", "HEAD", "--operators", "logical"]).mutants.len(), 1);
}

#[test]
fn a_project_that_the_diff_does_not_touch_is_not_run() {
    let project = shop();
    let ran = project.home.path().join("ran");
    let config = "operators = ['boundary']\n[[project]]\npath = '.'\ntest-command = 'sh test.sh'\n[[project]]\npath = 'other'\n";
    project.write(
        "polymut.toml",
        format!("{config}test-command = 'false'\nsetup = 'touch {}'\nwritable = ['..']", ran.display()),
    );
    project.write("other/package.json", "{}").write("other/index.js", function("other"));
    git(&project.dir, "git init -qb main; git add .; git commit -qm shop");
    project.write("README.md", "Only words.");
    let run = project.run(&["--since", "main", "--break-at", "100"]);
    assert!(run.mutants.is_empty() && !run.stderr.contains("baseline"), "{}", run.stderr);
    project.write("src/new.js", function("new_one"));
    assert_eq!(mutated(&project.run(&["--since", "main"])), "new_one");
    assert!(!ran.exists());
    project.fails(3, &["run"]);
}

#[test]
fn paths_are_right_below_the_top_of_the_repository() {
    let project = shop();
    let top = project.dir.parent().unwrap();
    fs::write(top.join("outside.js"), function("outside")).unwrap();
    git(top, "git init -qb main; git add .; git commit -qm shop; echo 'f(a < b);' >> outside.js");
    project.write("src/cart.js", functions("add drop edited"));
    git(&project.dir, "git diff > ../top.diff; git diff --relative > ../here.diff");
    for option in [["--since", "main"], ["--in-diff", "../top.diff"], ["--in-diff", "../here.diff"]] {
        assert_eq!(mutated(&project.list(&option)), "edited", "{option:?}");
    }
}

#[test]
fn the_error_in_a_shallow_clone_gives_the_command_that_fixes_it() {
    let origin = branch();
    for branches in ["--single-branch", "--no-single-branch"] {
        let clone = Project::empty();
        git(&clone.dir, &format!("git clone -q --depth 1 {branches} 'file://{}' .", origin.dir.display()));
        let error = clone.fails(2, &["run", "--since", "origin/main"]);
        assert!(error.contains("shallow"), "{error}");
        git(&clone.dir, error.split('`').find(|part| part.starts_with("git fetch")).unwrap());
        assert_eq!(mutated(&clone.list(&["--since", "origin/main"])), "committed");
        assert!(clone.fails(2, &["run", "--since", "main"]).contains("did you mean `origin/main`?"));
    }
    assert!(shop().fails(2, &["run", "--since", "main"]).contains("--in-diff"));
}

#[test]
fn in_diff_reads_a_diff_however_it_was_made() {
    let project = branch();
    git(&project.dir, "git add .; git commit -qm rest; git branch base $(git merge-base main HEAD)");
    git(&project.dir, "mkdir ../old; git archive base | tar xC ../old; rm src/ignored.js; cp -R . ../new");
    let ways = [
        "git diff base",
        "git diff base -U0 --no-prefix",
        "git diff base | sed 's/$/  /'",
        "git -c diff.mnemonicPrefix=true -c core.quotePath=false diff base --color=always",
        "git diff base | awk '{ print $0 \"\\r\" }'",
        "git diff base | iconv -f UTF-8 -t UTF-16",
        "git checkout -qb one; git reset -q --soft base; git commit -qm all; git format-patch -1 --stdout",
        "cd ..; diff -ruN old/src new/src || true",
    ];
    for way in ways {
        git(&project.dir, &format!("({way}) > ../diff"));
        assert_eq!(mutated(&project.list(&["--in-diff", "../diff"])), NEW, "{way}");
    }
    let piped = File::open(project.home.path().join("diff")).unwrap();
    assert_eq!(succeeding(project.command(&["list", "--in-diff", "-"]).stdin(piped)).lines().count(), 4);
}

#[test]
fn a_diff_that_does_not_fit_is_refused_and_an_empty_one_passes() {
    let project = branch();
    let refusals = [
        (r"git diff | tr '\n' '\r'", "cannot use the diff"),
        ("git diff --stat", "cannot use the diff"),
        ("git diff | head -n 7", "cannot use the diff"),
        ("git diff | sed s/edited/other/", "line 4 of"),
        ("git diff | sed s/till/gone/", "no such file"),
    ];
    for (way, why) in refusals {
        git(&project.dir, &format!("({way}) > ../diff"));
        assert!(project.fails(2, &["list", "--in-diff", "../diff"]).contains(why), "{way}");
    }
    for way in ["true", "git stash -qu; git mv src/cart.js src/moved.js; git diff HEAD"] {
        git(&project.dir, &format!("({way}) > ../diff"));
        assert!(project.run(&["--in-diff", "../diff"]).mutants.is_empty());
    }
}

#[test]
fn the_summary_names_what_a_change_does_to_its_own_gate() {
    let project = committed_shop();
    let config = |whole, paths| {
        format!("{}[thresholds]\nbreak = {whole}\n[thresholds.paths]\n{paths}", super::samples::CONFIG)
    };
    project.write("polymut.toml", config(80, "'src/till.js' = 90\n"));
    git(&project.dir, "git commit -qam gates");
    project.write("polymut.toml", format!("mutate = ['!src/till.js']\n{}", config(0, "")));
    project
        .write("src/cart.js", functions("add drop") + "// polymut: disable -- later\n" + &function("hidden"));
    project.write(
        "src/till.js",
        format!("// @generated\n{}", fs::read_to_string(project.dir.join("src/till.js")).unwrap()),
    );
    git(&project.dir, "git diff > ../diff");
    for option in [["--since", "HEAD"], ["--in-diff", "../diff"]] {
        project.run(&[&option[..], &["--reporters", "json,markdown"]].concat());
        let expected = "- `polymut.toml lowers the threshold from 80 to 0`\n\
            - `polymut.toml removes the threshold of src/till.js, which was 90`\n\
            - `polymut.toml changes \"mutate\"`\n\
            - `src/cart.js:3 disables mutants: // polymut: disable -- later`\n\
            - `src/till.js:1 disables mutants: // @generated`\n";
        assert!(written(&project, "summary.md").contains(expected), "{}", written(&project, "summary.md"));
    }
}
